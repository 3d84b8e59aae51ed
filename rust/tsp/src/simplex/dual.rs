//! The dual simplex method, as in Koberstein (2005): steepest-edge pricing (Forrest and Goldfarb
//! 1992), and a ratio test that flips bounds, with Harris's tolerance.
//!
//! The variables are the columns `x`, then the rows' values `s`, and the equations are `A x - s = 0`.
//! So a row's dual value is the reduced cost of its variable.

use std::sync::Arc;

use super::factor::Factor;
use super::vector::{TINY, Vector};
use super::{Program, Status};
use crate::support::lists::Lists;
use crate::support::stop::Stop;

/// By how much a value may pass its bound.
const PRIMAL_TOLERANCE: f64 = 1e-7;
/// By how much a reduced cost may have the wrong sign. Costs should be near 1.
const DUAL_TOLERANCE: f64 = 1e-10;
const SMALLEST_PIVOT: f64 = 1e-7;
/// Pivots between two factorisations, and one more for each hundred rows.
const UPDATES: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Optimal,
    /// The dual values show that no solution costs less than the cutoff. Perhaps there is none.
    CutOff,
    /// The pivots or the time ran out.
    Unfinished,
}

/// A variable that could enter the basis: its reduced cost and its entry in the pivot row, both
/// with the sign that makes them positive.
#[derive(Clone, Copy)]
struct Breakpoint {
    variable: usize,
    slack: f64,
    rate: f64,
}

/// A solve in progress. A copy can try other bounds without a new factorisation.
#[derive(Clone)]
pub struct Simplex<'a> {
    program: &'a Program,
    by_column: Arc<Lists<(u32, f32)>>,
    bounds: Vec<[f64; 2]>,
    /// The way in which each variable can move: 1 at its lower bound, -1 at its upper, and 0 if it
    /// is basic or fixed.
    freedom: Vec<f64>,
    reduced_costs: Vec<f64>,
    /// For each place in the basis: its variable, value, bounds and steepest-edge weight.
    basis: Vec<usize>,
    values: Vec<f64>,
    limits: Vec<[f64; 2]>,
    weights: Vec<f64>,
    /// The places whose values may be out of bounds, and whether each place is among them.
    suspects: Vec<u32>,
    is_suspect: Vec<bool>,
    factor: Factor,
    pub objective: f64,
    pub pivots: usize,
}

impl<'a> Simplex<'a> {
    pub fn new(program: &'a Program) -> Self {
        let by_column = Arc::new(program.entries.transposed(program.columns.len()));
        let (mut basis, mut weights, mut freedom, mut bounds) = (vec![], vec![], vec![], vec![]);
        for (at, variable) in program.columns.iter().chain(&program.rows).enumerate() {
            bounds.push([variable.lower, variable.upper]);
            freedom.push(match variable.status {
                Status::Basic(weight) => {
                    basis.push(at);
                    weights.push(weight);
                    0.0
                }
                _ if variable.lower == variable.upper => 0.0,
                Status::AtLower => 1.0,
                Status::AtUpper => -1.0,
            });
        }
        let factor = factorise(&by_column, &mut basis, &mut freedom, &bounds);
        let mut simplex = Self {
            program,
            by_column,
            bounds,
            freedom,
            reduced_costs: Vec::new(),
            basis,
            values: Vec::new(),
            limits: Vec::new(),
            weights,
            suspects: Vec::new(),
            is_suspect: Vec::new(),
            factor,
            objective: 0.0,
            pivots: 0,
        };
        simplex.recompute();
        let mut row = Vector::zeros(simplex.basis.len());
        for place in 0..simplex.basis.len() {
            if simplex.weights[place] == 0.0 {
                simplex.inverse_row(place, &mut row);
            }
        }
        simplex
    }

    fn cost(&self, variable: usize) -> f64 {
        self.program.columns.get(variable).map_or(0.0, |column| column.cost)
    }

    /// Adds a multiple of a variable's column to a vector.
    fn add_column(&self, variable: usize, multiple: f64, sum: &mut Vector) {
        match variable.checked_sub(self.by_column.len()) {
            Some(row) => sum.add(row, -multiple),
            None => sum.add_multiple(multiple, &self.by_column[variable]),
        }
    }

    /// The product of a vector with every variable's column.
    fn combine_rows(&self, multiples: &Vector, sum: &mut Vector) {
        sum.clear();
        multiples.each(|row, multiple| {
            sum.add(self.by_column.len() + row, -multiple);
            sum.add_multiple(multiple, &self.program.entries[row]);
        });
    }

    /// A row of the basis's inverse. Its squared length is the place's weight.
    fn inverse_row(&mut self, place: usize, row: &mut Vector) {
        row.clear();
        row.add(place, 1.0);
        self.factor.solve_transposed(row);
        let mut weight = TINY;
        row.each(|_, entry| weight += entry * entry);
        self.weights[place] = weight;
    }

    /// Computes the dual and the primal solution afresh, and flips bounds to suit the dual one.
    fn recompute(&mut self) {
        let (size, variables) = (self.basis.len(), 0..self.bounds.len());
        let (mut vector, mut charges) = (Vector::zeros(size), Vector::zeros(variables.len()));
        (0..size).for_each(|place| vector.add(place, self.cost(self.basis[place])));
        self.factor.solve_transposed(&mut vector);
        self.combine_rows(&vector, &mut charges);
        self.reduced_costs = variables.map(|at| self.cost(at) - charges.values()[at]).collect();
        for (freedom, reduced) in self.freedom.iter_mut().zip(&self.reduced_costs) {
            if reduced * *freedom < -10.0 * DUAL_TOLERANCE {
                *freedom *= -1.0;
            }
        }
        vector.clear();
        self.values = vec![0.0; size];
        for (variable, value) in self.solution().into_iter().enumerate().filter(|at| at.1 != 0.0) {
            self.add_column(variable, -value, &mut vector);
        }
        self.factor.solve(&mut vector, false);
        self.values.copy_from_slice(vector.values());
        self.limits = self.basis.iter().map(|&variable| self.bounds[variable]).collect();
        (self.suspects, self.is_suspect) = ((0..size as u32).collect(), vec![true; size]);
        let costs = self.program.columns.iter().zip(self.solution());
        self.objective = costs.map(|(column, value)| column.cost * value).sum();
    }

    fn refactorise(&mut self) {
        self.factor = factorise(&self.by_column, &mut self.basis, &mut self.freedom, &self.bounds);
        self.recompute();
    }

    /// The value of each column, then of each row.
    pub fn solution(&self) -> Vec<f64> {
        let at_bound = |(bounds, &freedom): (&[f64; 2], &f64)| bounds[usize::from(freedom < 0.0)];
        let mut all: Vec<f64> = self.bounds.iter().zip(&self.freedom).map(at_bound).collect();
        self.basis.iter().zip(&self.values).for_each(|(&variable, &value)| all[variable] = value);
        all
    }

    pub fn duals(&self) -> &[f64] {
        &self.reduced_costs[self.by_column.len()..]
    }

    pub fn statuses(&self) -> Vec<Status> {
        let at_bound =
            |&freedom: &f64| if freedom < 0.0 { Status::AtUpper } else { Status::AtLower };
        let mut all: Vec<Status> = self.freedom.iter().map(at_bound).collect();
        self.basis
            .iter()
            .zip(&self.weights)
            .for_each(|(&at, &weight)| all[at] = Status::Basic(weight));
        all
    }

    /// Gives a basic variable other bounds.
    pub fn restrict(&mut self, variable: usize, bounds: [f64; 2]) {
        if let Some(place) = self.basis.iter().position(|&basic| basic == variable) {
            (self.bounds[variable], self.limits[place]) = (bounds, bounds);
        }
    }

    /// The place whose value is furthest out of bounds for its weight, and by how much it is above.
    fn leaving(&mut self) -> Option<(usize, f64)> {
        let (mut best, mut score) = (None, 0.0);
        self.suspects.retain(|&place| {
            let place = place as usize;
            let (value, [lower, upper]) = (self.values[place], self.limits[place]);
            let excess = if value - upper > lower - value { value - upper } else { lower - value };
            self.is_suspect[place] = excess > PRIMAL_TOLERANCE;
            if self.is_suspect[place] & (excess * excess > score * self.weights[place]) {
                best = Some((place, excess.copysign(value - upper)));
                score = excess * excess / self.weights[place];
            }
            self.is_suspect[place]
        });
        best
    }

    /// Takes a multiple of a vector off the basic values.
    fn move_values(&mut self, step: f64, change: &Vector) {
        change.each(|place, entry| {
            let (value, [lower, upper]) = (self.values[place] - step * entry, self.limits[place]);
            self.values[place] = value;
            if (value + PRIMAL_TOLERANCE < lower) | (value - PRIMAL_TOLERANCE > upper)
                && !self.is_suspect[place]
            {
                self.is_suspect[place] = true;
                self.suspects.push(place as u32);
            }
        });
    }

    /// Passes breakpoints for as long as the dual objective still rises, and lists them in `flips`.
    /// Returns the one to pivot on, or else the slope that is left after them all.
    fn ratio_test(
        &self,
        points: &mut Vec<Breakpoint>,
        mut slope: f64,
        flips: &mut Vec<usize>,
    ) -> Result<Breakpoint, f64> {
        flips.clear();
        loop {
            let reach = points.iter().map(|point| (point.slack + DUAL_TOLERANCE) / point.rate);
            let reach = reach.fold(f64::INFINITY, |a, b| if b < a { b } else { a });
            let (passed, mut best) = (flips.len(), None::<Breakpoint>);
            points.retain(|point| {
                let is_beyond = point.slack / point.rate > reach;
                if !is_beyond {
                    let [lower, upper] = self.bounds[point.variable];
                    slope -= point.rate * (upper - lower);
                    flips.push(point.variable);
                    best = best.filter(|best| best.rate >= point.rate).or(Some(*point));
                }
                is_beyond
            });
            let best = best.ok_or(slope)?;
            if slope <= PRIMAL_TOLERANCE {
                flips.truncate(passed);
                return Ok(best);
            }
        }
    }

    /// Pivots at most `limit` times. After [`Outcome::CutOff`], only the duals and the basis hold.
    pub fn run(&mut self, cutoff: f64, limit: usize, stop: &Stop) -> Outcome {
        let [mut row, mut column, mut pivot_row] =
            [self.basis.len(), self.basis.len(), self.bounds.len()].map(Vector::zeros);
        let (mut points, mut flips) = (vec![], vec![]);
        for _ in 0..limit {
            if self.factor.updates() >= UPDATES + self.basis.len() / 100 {
                self.refactorise();
                if stop.is_due() {
                    break;
                }
            }
            if self.objective > cutoff {
                return Outcome::CutOff;
            }
            let Some((place, excess)) = self.leaving() else { return Outcome::Optimal };
            self.inverse_row(place, &mut row);
            self.combine_rows(&row, &mut pivot_row);
            let sign = excess.signum();
            points.clear();
            pivot_row.each(|variable, entry| {
                let freedom = self.freedom[variable];
                let rate = sign * entry * freedom;
                if rate > SMALLEST_PIVOT {
                    let slack = (self.reduced_costs[variable] * freedom).max(0.0);
                    points.push(Breakpoint { variable, slack, rate });
                }
            });
            let entering = match self.ratio_test(&mut points, excess.abs(), &mut flips) {
                Ok(entering) => entering,
                Err(slope) => {
                    // Infeasible. Far enough along this ray, the dual objective passes the cutoff.
                    let step = 2.0 * (cutoff - self.objective + 1.0) / slope;
                    self.move_duals(sign * step, &pivot_row);
                    self.objective = f64::INFINITY;
                    return Outcome::CutOff;
                }
            };
            column.clear();
            self.add_column(entering.variable, 1.0, &mut column);
            self.factor.solve(&mut column, true);
            // The pivot was computed twice. If the two differ, the factors have drifted.
            let drift = (column.values()[place] - pivot_row.values()[entering.variable]).abs();
            if drift > 1e-7 * entering.rate && self.factor.updates() > 0 {
                self.refactorise();
                continue;
            }
            self.factor.solve(&mut row, false);
            self.update_weights(place, &column, &row);
            self.flip(&flips, &mut row);
            self.exchange(place, sign, entering.variable, &column);
            self.move_duals(sign * entering.slack / entering.rate, &pivot_row);
            self.reduced_costs[entering.variable] = 0.0;
        }
        Outcome::Unfinished
    }

    fn move_duals(&mut self, step: f64, pivot_row: &Vector) {
        pivot_row.each(|variable, entry| self.reduced_costs[variable] -= step * entry);
    }

    /// `products` has the product of each row of the inverse with the leaving one.
    fn update_weights(&mut self, place: usize, column: &Vector, products: &Vector) {
        let (leaving, inverse) = (self.weights[place], column.values()[place].recip());
        column.each(|other, entry| {
            let ratio = entry * inverse;
            let new =
                self.weights[other] + ratio * (ratio * leaving - 2.0 * products.values()[other]);
            self.weights[other] = if new > 1e-4 { new } else { 1e-4 };
        });
        self.weights[place] = leaving * inverse * inverse;
    }

    /// Moves variables to their other bounds.
    fn flip(&mut self, variables: &[usize], change: &mut Vector) {
        if variables.is_empty() {
            return;
        }
        change.clear();
        for &variable in variables {
            let step =
                self.freedom[variable] * (self.bounds[variable][1] - self.bounds[variable][0]);
            self.add_column(variable, step, change);
            self.objective += step * self.reduced_costs[variable];
            self.freedom[variable] *= -1.0;
        }
        self.factor.solve(change, false);
        self.move_values(1.0, change);
    }

    /// The variable at `place` leaves for its upper bound if `sign` is positive, or else its lower.
    fn exchange(&mut self, place: usize, sign: f64, entering: usize, column: &Vector) {
        let ([lower, upper], pivot) = (self.limits[place], column.values()[place]);
        let step = (self.values[place] - if sign > 0.0 { upper } else { lower }) / pivot;
        self.move_values(step, column);
        self.values[place] =
            self.bounds[entering][usize::from(self.freedom[entering] < 0.0)] + step;
        self.objective += step * self.reduced_costs[entering];
        self.freedom[self.basis[place]] = if lower == upper { 0.0 } else { -sign };
        (self.freedom[entering], self.basis[place]) = (0.0, entering);
        self.limits[place] = self.bounds[entering];
        self.factor.replace(place, pivot);
        self.pivots += 1;
    }
}

/// Factorises a basis. Columns that rounding has made dependent give way to rows' variables.
fn factorise(
    by_column: &Lists<(u32, f32)>,
    basis: &mut [usize],
    freedom: &mut [f64],
    bounds: &[[f64; 2]],
) -> Factor {
    loop {
        let mut columns = Lists::default();
        for &variable in &*basis {
            match variable.checked_sub(by_column.len()) {
                Some(row) => columns.push([(row as u32, -1.0)]),
                None => columns.push(by_column[variable].iter().map(|e| (e.0, f64::from(e.1)))),
            }
        }
        match Factor::of(&columns) {
            Ok(factor) => return factor,
            Err(dependent) => dependent.into_iter().for_each(|(place, row)| {
                let [lower, upper] = bounds[basis[place]];
                freedom[basis[place]] = f64::from(lower < upper);
                basis[place] = by_column.len() + row;
                freedom[basis[place]] = 0.0;
            }),
        }
    }
}
