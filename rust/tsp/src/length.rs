//! The exact length of a route, straight from the problem and in the caller's units.

use crate::metric::Rounding;
use crate::par;
use crate::problem::{Cities, Points, Problem};
use crate::sum::Total;

/// The length of a tour: an integer where every edge is one by definition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Whole(i128),
    Real(f64),
}

impl Length {
    /// How far above a bound this is, as a share of the bound.
    pub fn gap_over(self, bound: f64) -> f64 {
        if self.value() == bound { 0.0 } else { (self.value() - bound) / bound.abs() }
    }

    pub fn value(self) -> f64 {
        match self {
            Self::Whole(length) => length as f64,
            Self::Real(length) => length,
        }
    }
}

impl std::fmt::Display for Length {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Whole(length) => length.fmt(out),
            Self::Real(length) => length.fmt(out),
        }
    }
}

/// The point of a stroke where the pen comes down (`side = 0`) or goes up (`1`).
fn stroke_end(stroke: usize, side: usize, flipped: &[bool]) -> usize {
    2 * stroke + (side ^ usize::from(flipped.get(stroke) == Some(&true)))
}

impl Problem<'_> {
    /// The cost of going from one city to another. `flipped[i]` draws stroke `i` backwards, and
    /// may be empty.
    #[inline]
    pub fn distance(&self, from: usize, to: usize, flipped: &[bool]) -> f64 {
        let between = |points: &Points, a: usize, b: usize| {
            points.metric().distance(points.embedded(a), points.embedded(b))
        };
        match &self.cities {
            Cities::Strokes { ends, .. } => {
                between(ends, stroke_end(from, 1, flipped), stroke_end(to, 0, flipped))
            }
            _ if from == to => 0.0,
            Cities::Points(points) => between(points, from, to),
            Cities::Matrix(matrix) => matrix.get(from, to),
        }
    }

    /// The cost from each city of a tour to the next, and back to the first unless it is a path.
    pub fn steps(&self, tour: &[u32], flipped: &[bool]) -> impl ExactSizeIterator<Item = f64> {
        (0..self.step_count(tour)).map(|at| self.step(tour, flipped, at))
    }

    fn step_count(&self, tour: &[u32]) -> usize {
        tour.len().saturating_sub(usize::from(self.route.is_path() || self.home().is_some()))
    }

    #[inline]
    fn step(&self, tour: &[u32], flipped: &[bool], at: usize) -> f64 {
        self.distance(tour[at] as usize, *tour.get(at + 1).unwrap_or(&tour[0]) as usize, flipped)
    }

    /// The length of a permutation of the cities.
    pub fn length(&self, tour: &[u32], flipped: &[bool]) -> Length {
        let (edges, edge) = (self.step_count(tour), |at: usize| self.step(tour, flipped, at));
        // Gathering first lets the cache misses of a large instance overlap.
        let mut sums = par::map_ranges(edges, |places| Sum::of(&Vec::from_iter(places.map(edge))));
        if let (Some(home), Some(ends), [first, ..], [.., last]) =
            (self.home(), self.points(), tour, tour)
        {
            let trips =
                [stroke_end(*first as usize, 0, flipped), stroke_end(*last as usize, 1, flipped)];
            let trips = trips.into_iter().take(if self.route.is_path() { 1 } else { 2 });
            let trips = trips.map(|end| ends.metric().distance(home, ends.embedded(end)));
            sums.push(Sum::of(&Vec::from_iter(trips)));
        }
        let rounded = self.points().is_none_or(|points| points.metric().rounding != Rounding::None);
        match sums.iter().map(|sum| sum.whole).sum() {
            Some(whole) if rounded => Length::Whole(whole),
            _ => Length::Real(Total::of(sums.iter().map(|sum| sum.real)).value),
        }
    }
}

struct Sum {
    real: f64,
    /// Exact, if every term is an integer.
    whole: Option<i128>,
}

impl Sum {
    fn of(terms: &[f64]) -> Self {
        let whole = |&term: &f64| ((term as i64) as f64 == term).then_some(i128::from(term as i64));
        Self { real: Total::of(terms.iter().copied()).value, whole: terms.iter().map(whole).sum() }
    }
}
