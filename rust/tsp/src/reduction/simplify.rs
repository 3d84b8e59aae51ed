//! A smaller or plainer problem that stands in for a matrix.
//!
//! - Several jobs at one address are *twins*: equal rows and columns. One of them can stand for all,
//!   unless a detour through that address would gain.
//! - Where direction matters little, the mean of both ways stands in for each cost. The symmetric
//!   search then applies, which is faster and has more moves.
//!
//! If the stand-in is not *faithful*, its tour is only a start for the search on the matrix itself.

use super::slope::Slope;
use super::twins::{detour_gains, twins};
use crate::model::problem::{Cities, Problem};
use crate::model::route::Route;
use crate::source::Source;
use crate::source::matrix::Matrix;
use crate::support::memory;

/// Up to this many cities are solved exactly, as they stand.
const EXACT_CITIES: usize = 10;
/// Twins are merged if that leaves at most this share of the cities. It takes a copy of what is left.
const WORTH_MERGING: f64 = 0.75;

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
        let problem =
            Problem { route: original.route.clone(), ..original.cities.borrowed().into() };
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
            ..Route::default()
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
        // A free end would rather lie low, so with one, only flat ground is faithful.
        let ends_are_set = !route.is_path() || route.start.and(route.end).is_some();
        if matrix.is_symmetric() || !route.fixed_edges.is_empty() || matrix.size() <= EXACT_CITIES {
            return;
        }
        let Some(slope) = Slope::of(matrix) else { return };
        self.is_faithful &= slope.is_exact(matrix) && (ends_are_set || slope.is_flat());
        self.is_changed = true;
        matrix.level(slope.heights);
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
