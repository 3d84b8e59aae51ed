//! The exact length of a route, straight from the problem and in the caller's units.

use super::problem::Problem;
use crate::source::{Site, Source};
use crate::support::par;
use crate::support::sum::KahanSum;

/// The length of a tour: an integer where every edge is one by definition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Whole(i128),
    Real(f64),
}

impl Length {
    pub fn value(self) -> f64 {
        match self {
            Self::Whole(length) => length as f64,
            Self::Real(length) => length,
        }
    }

    pub fn longest(lengths: impl IntoIterator<Item = Self>) -> Self {
        lengths.into_iter().max_by(|a, b| a.value().total_cmp(&b.value())).unwrap_or(Self::Whole(0))
    }

    pub fn total(lengths: impl IntoIterator<Item = Self>) -> Self {
        lengths.into_iter().fold(Self::Whole(0), |total, length| match (total, length) {
            (Self::Whole(total), Self::Whole(length)) => Self::Whole(total + length),
            _ => Self::Real(total.value() + length.value()),
        })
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

impl Problem<'_> {
    /// The site at which a route enters (`side = 0`) or leaves (`1`) a city. `flipped[i]` draws
    /// stroke `i` backwards, and may be empty.
    #[inline]
    fn site(&self, city: u32, side: u32, flipped: &[bool]) -> Site {
        let flip = u32::from(flipped.get(city as usize) == Some(&true));
        if self.has_strokes() { 2 * city + (side ^ flip) } else { city }
    }

    /// The cost from each city of a tour to the next, and back to the first unless it is a path.
    pub fn steps(&self, tour: &[u32], flipped: &[bool]) -> impl Iterator<Item = f64> {
        let source = self.source(false);
        par::ranges(self.step_count(tour))
            .flat_map(move |at| self.steps_at(&*source, tour, flipped, at))
    }

    /// The cost from home to the first city, if there is a home.
    pub fn way_out(&self, tour: &[u32], flipped: &[bool]) -> f64 {
        let ends = self.home().zip(tour.first());
        ends.map_or(0.0, |(home, &first)| {
            self.source(false).cost(home, self.site(first, 0, flipped))
        })
    }

    /// Each salesman's route, from a tour in which every one begins at the depot.
    pub fn routes<'t>(&self, tour: &'t [u32]) -> Vec<&'t [u32]> {
        match self.route.salesmen {
            Some(2..) => tour.chunk_by(|_, &next| next != tour[0]).collect(),
            _ => vec![tour],
        }
    }

    /// How many [`Self::steps`] there are.
    pub fn step_count(&self, tour: &[u32]) -> usize {
        tour.len().saturating_sub(usize::from(self.route.is_path() || self.home().is_some()))
    }

    fn steps_at(
        &self,
        source: &dyn Source,
        tour: &[u32],
        flipped: &[bool],
        places: std::ops::Range<usize>,
    ) -> Vec<f64> {
        let next = |at: usize| *tour.get(at + 1).unwrap_or(&tour[0]);
        if self.has_strokes() {
            let ends = |at| [self.site(tour[at], 1, flipped), self.site(next(at), 0, flipped)];
            let sites: Vec<Site> = places.flat_map(ends).collect();
            source.costs_along(&sites).into_iter().step_by(2).collect()
        } else if tour.len() == 1 {
            vec![0.0]
        } else {
            source.costs_along(&[&tour[places.clone()], &[next(places.end - 1)]].concat())
        }
    }

    /// The length of a permutation of the cities.
    pub fn length(&self, tour: &[u32], flipped: &[bool]) -> Length {
        let source = &*self.source(false);
        let sum = |places| Sum::of(&self.steps_at(source, tour, flipped, places));
        let mut sums = par::map_ranges(self.step_count(tour), sum);
        if let Some((home, &last)) = self.home().zip(tour.last()) {
            let out = self.way_out(tour, flipped);
            let back = source.cost(self.site(last, 1, flipped), home);
            sums.push(Sum::of(&[out, if self.route.is_path() { 0.0 } else { back }]));
        }
        match sums.iter().map(|sum| sum.whole).sum() {
            Some(whole) if self.may_be_whole() => Length::Whole(whole),
            _ => Length::Real(KahanSum::of(sums.iter().map(|sum| sum.real)).value),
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
        Self {
            real: KahanSum::of(terms.iter().copied()).value,
            whole: terms.iter().map(whole).sum(),
        }
    }
}
