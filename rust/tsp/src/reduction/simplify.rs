//! A smaller or plainer problem that stands in for a matrix.
//!
//! - Several jobs at one address are *twins*: equal rows and columns. One of them can stand for all,
//!   unless a detour through that address would gain.
//! - If `c(i, j) - c(j, i)` is `2 (h(j) - h(i))` for some *heights* `h`, as on a slope or under
//!   charges for leaving and entering, then every round trip costs the same both ways. The symmetric
//!   search then applies, which is faster and has more moves. Rounding errors are let pass.

use std::collections::HashMap;

use claec_cla::mix;

use crate::model::problem::{Cities, Problem};
use crate::model::route::Route;
use crate::source::Source;
use crate::source::matrix::Matrix;
use crate::support::memory;

/// Up to this many cities are solved exactly, as they stand.
const EXACT_CITIES: usize = 10;
/// Twins are merged if that leaves at most this share of the cities. It takes a copy of what is left.
const WORTH_MERGING: f64 = 0.75;
/// Columns by which rows are told apart before any is read whole.
const SAMPLED: usize = 16;
/// Detours are looked for between this many near cities, and as many others.
const WITNESSES: usize = 16;

pub struct Simplified<'a> {
    pub original: &'a Problem<'a>,
    pub problem: Problem<'a>,
    /// The original cities that each city stands for. Empty if each stands for itself.
    members: Vec<Vec<u32>>,
    /// Whether the best route of this problem is the original's too, as far as could be seen.
    pub is_faithful: bool,
    is_changed: bool,
}

impl<'a> Simplified<'a> {
    pub fn unchanged(original: &'a Problem<'a>) -> Self {
        let problem = Problem {
            cities: original.cities.borrowed(),
            route: original.route.clone(),
            display: None,
        };
        Self { original, problem, members: Vec::new(), is_faithful: true, is_changed: false }
    }

    pub fn new(original: &'a Problem<'a>) -> Self {
        let mut simple = Self::unchanged(original);
        if let Cities::Matrix(matrix) = &original.cities
            && matrix.size() > EXACT_CITIES
        {
            simple.merge_twins(matrix);
            simple.level();
        }
        simple
    }

    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    fn merge_twins(&mut self, matrix: &Matrix) {
        let route = &self.original.route;
        let mut named = vec![false; matrix.size()];
        let cities = route.fixed_edges.iter().flatten().chain(&route.start).chain(&route.end);
        cities.for_each(|&city| named[city] = true);
        let members = twins(matrix, &named);
        let size = members.len();
        if size as f64 > WORTH_MERGING * matrix.size() as f64
            || memory::require_room((8 * size * size) as u64, "").is_err()
        {
            return;
        }
        let leaders: Vec<u32> = members.iter().map(|class| class[0]).collect();
        let Ok(merged) = Matrix::new(matrix.cost_table(&leaders, &leaders), size) else { return };
        let place = |city: usize| leaders.partition_point(|&leader| (leader as usize) < city);
        self.problem.route = Route {
            open: route.open,
            start: route.start.map(place),
            end: route.end.map(place),
            fixed_edges: route.fixed_edges.iter().map(|edge| edge.map(place)).collect(),
        };
        let mut repeated = (0..).zip(&members).filter(|(_, class)| class.len() > 1);
        self.is_faithful =
            !repeated.any(|(at, class)| detour_gains(&merged, at, matrix.cost(class[0], class[1])));
        (self.problem.cities, self.members, self.is_changed) =
            (Cities::Matrix(merged), members, true);
    }

    fn level(&mut self) {
        let (Cities::Matrix(matrix), route) = (&mut self.problem.cities, &self.problem.route)
        else {
            return;
        };
        // A free end would rather lie low, so a path may have one only on flat ground.
        let ends_are_set = !route.is_path() || route.start.and(route.end).is_some();
        if !matrix.is_symmetric() && route.fixed_edges.is_empty() {
            self.is_changed |= matrix.level(ends_are_set);
        }
    }

    /// A route of the original as one of this problem.
    pub fn lower(&self, tour: &[u32]) -> Vec<u32> {
        if self.members.is_empty() {
            return tour.to_vec();
        }
        let place = |city: &u32| self.members.binary_search_by_key(city, |class| class[0]).ok();
        tour.iter().filter_map(place).map(|place| place as u32).collect()
    }

    /// A route of this problem as one of the original, in the shorter or the documented direction.
    pub fn lift(&self, tour: Vec<u32>) -> Vec<u32> {
        if !self.is_changed {
            return tour;
        }
        let each =
            |&city: &u32| self.members.get(city as usize).cloned().unwrap_or_else(|| vec![city]);
        let (tour, route): (Vec<u32>, _) =
            (tour.iter().flat_map(each).collect(), &self.original.route);
        let mut turned = tour.clone();
        turned[usize::from(!route.is_path())..].reverse();
        let is_pinned = route.is_path() && route.start.or(route.end).is_some();
        let length = |tour: &[u32]| self.original.length(tour, &[]).value();
        let turn = match self.original.is_directed() {
            _ if is_pinned => false,
            true => route.fixed_edges.is_empty() && length(&turned) < length(&tour),
            false => turned < tour,
        };
        if turn { turned } else { tour }
    }
}

/// The classes of twins, each in rising order, and those in the order of their first cities.
/// A city that the route names stays alone.
fn twins(matrix: &Matrix, named: &[bool]) -> Vec<Vec<u32>> {
    let cities = 0..matrix.size() as u32;
    let entry = |cost: f64, column: u32| mix((cost + 0.0).to_bits(), column.into());
    // Twins agree in every column but their own two. A row's own column is given the row's least
    // cost, which is what its twin has there.
    let least = |row: u32| {
        cities
            .clone()
            .filter(|&to| to != row)
            .map(|to| matrix.cost(row, to))
            .fold(f64::INFINITY, f64::min)
    };
    let hash = |row: u32, step: usize| {
        let cost = |to: u32| if to == row { least(row) } else { matrix.cost(row, to) };
        cities.clone().step_by(step).fold(0_u64, |sum, to| sum.wrapping_add(entry(cost(to), to)))
    };
    let mut leaders: Vec<u32> = cities.clone().collect();
    let mut suspects: Vec<u32> = cities.clone().filter(|&city| !named[city as usize]).collect();
    for step in [matrix.size().div_ceil(SAMPLED), 1] {
        let (mut first, mut has_twin) = (HashMap::new(), vec![false; matrix.size()]);
        for &city in &suspects {
            let leader = *first.entry(hash(city, step)).or_insert(city);
            leaders[city as usize] = leader;
            has_twin[leader as usize] |= leader != city;
        }
        suspects.retain(|&city| has_twin[leaders[city as usize] as usize]);
    }
    // The rows agree. The columns must too.
    for row in cities.clone().take_while(|_| !suspects.is_empty()) {
        for &city in &suspects {
            let leader = leaders[city as usize];
            if row != city && row != leader && matrix.cost(row, city) != matrix.cost(row, leader) {
                leaders[city as usize] = city;
            }
        }
    }
    let mut classes = vec![Vec::new(); matrix.size()];
    cities.for_each(|city| classes[leaders[city as usize] as usize].push(city));
    classes.retain(|class| !class.is_empty());
    classes
}

/// Whether a twin of `place` would shorten some edge by more than the step `between` two twins.
fn detour_gains(matrix: &Matrix, place: u32, between: f64) -> bool {
    let mut others: Vec<u32> = (0..matrix.size() as u32).filter(|&city| city != place).collect();
    others.sort_by(|&a, &b| matrix.cost(place, a).total_cmp(&matrix.cost(place, b)));
    let spread = others.iter().step_by(others.len().div_ceil(WITNESSES).max(1));
    let witnesses: Vec<u32> = others.iter().take(WITNESSES).chain(spread).copied().collect();
    let gains = |from: u32, to: u32| {
        let detour = matrix.cost(from, place) + matrix.cost(place, to);
        from != to && detour + 1e-12 * detour.abs() < matrix.cost(from, to) + between
    };
    between == f64::INFINITY
        || witnesses.iter().any(|&from| witnesses.iter().any(|&to| gains(from, to)))
}
