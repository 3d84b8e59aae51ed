//! A node of the search tree: the tours that keep to some decisions, and the cutting-plane loop that
//! bounds them.

mod edges;

use std::sync::Arc;

use super::branching;
use super::cut::Cut;
use super::graph::{Edge, Exact, Graph};
use super::relaxation::Relaxation;
use super::separation::{self, Support};
use crate::simplex::{Outcome, Simplex};
use crate::support::stop::Stop;

/// Rounds of cuts in one turn. Between turns, the caller hears of the progress.
const ROUNDS_IN_A_TURN: usize = 8;
/// Rounds between two looks at the edges outside. A round of many pivots is followed by one at once.
const PRICING_INTERVAL: usize = 3;
/// Cutting has stalled if so many rounds closed less than this share of the gap. Cuts at the root
/// serve the whole tree.
const STALL_AT_ROOT: (usize, f64) = (8, 0.03);
const STALL_BELOW: (usize, f64) = (2, 0.1);
/// A subproblem that finds nothing to branch on is given up after so many rounds of cuts.
const MOST_ROUNDS: usize = 10_000;

#[derive(Clone)]
pub struct Subproblem {
    relaxation: Relaxation,
    /// The edges outside the linear program that a shorter tour might use; or `None` for all.
    outside: Option<Vec<Edge>>,
    /// No tour here that is below the cutoff is shorter than this.
    pub bound: Exact,
    pub depth: usize,
    /// The linear program's value before each round of cuts.
    values: Vec<f64>,
}

/// What one turn on a subproblem gave.
#[derive(Default)]
pub struct Turn {
    /// What is left to search: nothing, the same subproblem, or two halves of it.
    pub open: Vec<Subproblem>,
    /// The bound of a subproblem that rounding errors made it impossible to go on with.
    pub abandoned: Option<Exact>,
    pub tour: Option<Vec<u32>>,
    pub cuts: Vec<Arc<Cut>>,
    pub pivots: usize,
}

/// What all subproblems of a step share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub graph: &'a Graph<'a>,
    /// A subproblem with this bound holds no tour worth finding.
    pub cutoff: Exact,
    /// Cuts that have been of use anywhere.
    pub pool: &'a [Arc<Cut>],
    pub stop: &'a Stop,
}

struct Solved {
    outcome: Outcome,
    value: f64,
    solution: Vec<f64>,
    duals: Vec<f64>,
}

impl Subproblem {
    pub fn root(graph: &Graph) -> Self {
        let (relaxation, bound) = (Relaxation::new(graph), graph.trivial_bound());
        Self { relaxation, outside: None, bound, depth: 0, values: Vec::new() }
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        let Relaxation { program, edges, rows, .. } = &self.relaxation;
        let outside = self.outside.as_ref().map_or(0, Vec::len);
        8 * program.entry_count() + 100 * edges.len() + 500 * rows.len() + 16 * outside
    }

    /// Adds cuts and edges for some rounds. Branches if they have ceased to raise the bound.
    pub fn take_turn(mut self, mut context: Context) -> Turn {
        let (mut turn, graph) = (Turn::default(), context.graph);
        let mut early_cutoff = true;
        for round in 1.. {
            let before = turn.pivots;
            let solved = self.solve(context, early_cutoff, &mut turn);
            let is_feasible = solved.outcome == Outcome::Optimal;
            let support = Support::new(graph.len(), &self.relaxation.edges, &solved.solution);
            let tour = support.tour().filter(|_| is_feasible);
            if let Some(tour) = tour.as_ref().filter(|tour| graph.cutoff(tour) < context.cutoff) {
                (context.cutoff, turn.tour) = (graph.cutoff(tour), Some(tour.clone()));
            }
            let is_open = is_feasible && tour.is_none();
            let cuts =
                if is_open { self.separate(&support, solved.value, context) } else { vec![] };
            let edges = self.relaxation.edges.clone();
            let was_long = self.outside.is_none() && turn.pivots - before > 100 + graph.len() / 10;
            let is_first = self.values.len() == 1 && self.depth == 0;
            let is_due = cuts.is_empty() || round % PRICING_INTERVAL == 0 || was_long || is_first;
            let has_grown = is_due && self.price(&solved.duals, is_feasible, context);
            if self.bound >= context.cutoff {
                return turn;
            }
            if context.stop.is_due() {
                break;
            }
            if has_grown || !cuts.is_empty() {
                if !cuts.is_empty() {
                    self.relaxation.retire_cuts(false);
                    self.relaxation.add_cuts(cuts);
                }
                if round >= ROUNDS_IN_A_TURN {
                    break;
                }
            } else if is_open {
                turn.cuts = self.relaxation.cuts();
                return self.branch(&support, context, turn);
            } else if !self.relaxation.remove_perturbation(graph)
                && (is_feasible || !std::mem::take(&mut early_cutoff))
            {
                return self.branch_blindly(&edges, &solved.solution, tour, turn);
            }
        }
        turn.cuts = self.relaxation.cuts();
        turn.open.push(self);
        turn
    }

    fn solve(&mut self, context: Context, early_cutoff: bool, turn: &mut Turn) -> Solved {
        let program = &mut self.relaxation.program;
        let cutoff = context.graph.objective(context.cutoff);
        // The margin is for rounding. It is wide if a narrow one has failed to give an exact bound.
        let margin = if early_cutoff { 1e-9 } else { 1.0 } * (1.0 + cutoff.abs());
        let mut simplex = Simplex::new(program);
        let outcome = simplex.run(cutoff + margin, 1_000 + 50 * program.rows.len(), context.stop);
        turn.pivots += simplex.pivots;
        let (solution, duals) = (simplex.solution(), simplex.duals().to_vec());
        let solved = Solved { outcome, value: simplex.objective, solution, duals };
        let basis = simplex.statuses();
        program.set_basis(basis);
        solved
    }

    /// Violated cuts; but none, if there is an edge to branch on and the latest rounds have closed
    /// little of the gap.
    fn separate(&mut self, support: &Support, value: f64, context: Context) -> Vec<Arc<Cut>> {
        let gap = context.graph.objective(context.cutoff) - value;
        let (rounds, share) = if self.depth == 0 { STALL_AT_ROOT } else { STALL_BELOW };
        let latest = self.values.len().checked_sub(rounds).map(|at| &self.values[at..]);
        let is_near = |earlier: &f64| (value - earlier).abs() < share * gap;
        let has_stalled = latest.is_some_and(|latest| latest.iter().all(is_near));
        self.values.push(value);
        let seed = claec_cla::mix(value.to_bits(), self.values.len() as u64);
        let mut cuts = separation::subtours(support);
        // The root goes on until its bound is about Held and Karp's.
        let has_few_subtours = self.depth > 0 || cuts.len() <= support.len() / 100;
        let is_done = has_stalled && support.is_fractional() && has_few_subtours;
        if support.is_connected() && is_done {
            cuts.clear();
        } else if support.is_connected() {
            let present: Vec<&Cut> = self.relaxation.rows.iter().map(|row| &*row.cut).collect();
            cuts.extend(separation::others(support, &present, context.pool, seed));
        }
        cuts
    }

    fn branch(mut self, support: &Support, context: Context, mut turn: Turn) -> Turn {
        self.relaxation.retire_cuts(true);
        let cutoff = context.graph.objective(context.cutoff);
        match branching::choose(
            &mut self.relaxation,
            support,
            cutoff,
            context.stop,
            &mut turn.pivots,
        ) {
            Some(variable) => self.split(variable, turn),
            None if self.values.len() > MOST_ROUNDS => Turn { abandoned: Some(self.bound), ..turn },
            None => Turn { open: vec![self], ..turn },
        }
    }

    /// The linear program has ended, but its floats are too coarse for an exact bound. Settling its
    /// edges one by one still ends the search.
    fn branch_blindly(
        self,
        edges: &[Edge],
        solution: &[f64],
        tour: Option<Vec<u32>>,
        turn: Turn,
    ) -> Turn {
        let used = edges.iter().zip(solution).filter(|edge| *edge.1 > 0.5).map(|edge| edge.0.ends);
        let columns = || self.relaxation.edges.iter().zip(&self.relaxation.program.columns);
        let free =
            |ends| columns().position(|(edge, one)| edge.ends == ends && one.lower < one.upper);
        let is_settled = |tour: &Vec<u32>| {
            let fixed = columns().filter(|column| column.1.lower > 0.0).map(|column| column.0.ends);
            Support::of_edges(tour.len(), fixed.map(|ends| (ends, 1.0)).collect()).tour().as_ref()
                == Some(tour)
        };
        match used.clone().find_map(free) {
            Some(column) => self.split(column, turn),
            None if tour.as_ref().is_some_and(is_settled) => turn,
            None => Turn { abandoned: Some(self.bound), ..turn },
        }
    }

    fn split(mut self, variable: usize, turn: Turn) -> Turn {
        (self.depth, self.values) = (self.depth + 1, Vec::new());
        let mut upper = self.clone();
        upper.relaxation.decide(variable, true);
        self.relaxation.decide(variable, false);
        Turn { open: vec![self, upper], ..turn }
    }
}
