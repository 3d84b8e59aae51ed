//! The regions' tours with all but their open edges fixed, as a problem of a few percent of the size.
//!
//! ```text
//! a region's tour   a - b - c ~ d ~ e - f - g - h ~ (a)      ~ is open
//! the skeleton      a = = = c ~ d ~ e = = = = = h ~ (a)      = is a fixed edge, for a whole chain
//! ```

use super::division::{Division, Region, pins};
use crate::decomposition::join::join;
use crate::decomposition::weave::{Subtours, rearrange};
use crate::model::problem::{Cities, Problem};
use crate::model::route::Route;
use crate::reduction::{Instance, NONE};
use crate::support::bit_set::BitSet;
use crate::support::error::Result;
use crate::support::par;

pub struct Skeleton<'a> {
    division: &'a Division<'a>,
    pub problem: Problem<'static>,
    /// Where each of its cities stands in the division's array, rising.
    places: Vec<u32>,
    /// One past the last of its cities in each region. The pinned cities follow.
    ends: Vec<usize>,
    /// The cities that begin a chain, which the next one ends.
    chained: BitSet,
    /// Whether it has the regions' open edges, or only the one that closes each tour.
    has_open_edges: bool,
}

/// A route of the skeleton, as stretches of the division's array. It borrows from neither, so the
/// skeleton can be freed and the array used up.
pub struct Arrangement {
    stretches: Vec<[u32; 2]>,
    is_path: bool,
    /// The nodes at which mending made new edges.
    pub changed: BitSet,
}

impl Arrangement {
    /// Turns the division's array into a tour of all nodes of the unreduced problem.
    pub fn tour(&self, mut order: Vec<u32>) -> Vec<u32> {
        let terminals = self.is_path.then(|| [0, 1].map(|side| order.len() as u32 + side));
        order.extend(terminals.iter().flatten());
        rearrange(order, terminals.iter().chain(&self.stretches).copied())
    }
}

impl<'a> Skeleton<'a> {
    /// Each region as one chain.
    pub fn in_a_row(division: &'a Division) -> Self {
        Self::new(division, false)
    }

    pub fn of_open_edges(division: &'a Division) -> Self {
        Self::new(division, true)
    }

    fn new(division: &'a Division, has_open_edges: bool) -> Self {
        let (mut places, mut ends, mut chained) = (Vec::new(), Vec::new(), BitSet::default());
        let mut fixed_edges = Vec::new();
        for Region { places: own, open, .. } in &division.regions {
            let (mut first, last) = (own.start as u32, own.end as u32 - 1);
            let open = open.iter().filter(|_| has_open_edges).map(|at| at + own.start as u32);
            for end in open.filter(|&end| end < last).chain([last]) {
                if first < end {
                    chained.insert(places.len() as u32);
                    fixed_edges.push([places.len(), places.len() + 1]);
                    places.push(first);
                }
                places.push(end);
                first = end + 1;
            }
            ends.push(places.len());
        }
        let (pins, route, free) = (pins(division.problem), &division.problem.route, places.len());
        places
            .extend((division.order.len() - pins.len()..division.order.len()).map(|at| at as u32));
        let pinned = &division.order[division.order.len() - pins.len()..];
        let mut by_city: Vec<(u32, usize)> = pinned.iter().copied().zip(free..).collect();
        by_city.sort_unstable();
        let own = |city: usize| by_city[by_city.partition_point(|at| (at.0 as usize) < city)].1;
        fixed_edges.extend(route.fixed_edges.iter().map(|edge| edge.map(own)));
        let start = route.start.filter(|_| route.is_path()).map(own);
        let route = Route {
            open: route.open,
            start,
            end: route.end.map(own),
            fixed_edges,
            ..Route::default()
        };
        let cities: Vec<u32> = places.iter().map(|&at| division.order[at as usize]).collect();
        let problem = Problem { route, ..Cities::Points(division.points.select(&cities)).into() };
        Self { division, problem, places, ends, chained, has_open_edges }
    }

    /// The reduction, in which a tour is as long as the whole tour that it stands for; and the tour
    /// that takes the regions in a row.
    fn reduced(&self) -> Result<(Instance<'_>, Vec<u32>)> {
        let (mut instance, order) = Instance::new(&self.problem, usize::MAX)?;
        let hidden = par::map(self.ends.len(), |region| {
            let own =
                region.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[region];
            let round: Vec<u32> = own.clone().chain([own.start]).map(|city| city as u32).collect();
            let steps = instance.source.costs_along(&round);
            self.division.regions[region].length - steps.iter().sum::<f64>()
        });
        instance.add_constant(hidden.iter().sum());
        Ok((instance, order))
    }

    /// The length of the regions in a row.
    pub fn first_length(&self) -> Result<f64> {
        self.reduced().map(|(instance, order)| instance.score(&order).length())
    }

    /// The regions in a row.
    pub fn first_route(&self) -> Result<Arrangement> {
        self.reduced().map(|(instance, order)| self.arrangement(&instance.expand(&order).0))
    }

    /// The reduction, and its tour once the regions and the pinned cities are joined.
    pub fn joined(&self) -> Result<(Instance<'_>, Vec<u32>)> {
        let (instance, order) = self.reduced()?;
        let mut ends = self.ends.clone();
        // Each pinned city, or pair of mates, is a subtour of its own.
        while let Some((end, &node)) = ends.last().and_then(|&end| Some((end, order.get(end)?))) {
            ends.push(end + 1 + usize::from(instance.mate(node) != NONE));
        }
        let order = instance.started_between_chains(join(&instance, Subtours { order, ends }));
        Ok((instance, order))
    }

    /// The stretches that a route of the skeleton stands for, with its chains put back.
    pub fn arrangement(&self, route: &[u32]) -> Arrangement {
        let place = |city: u32| self.places[city as usize];
        let runs_on = |&a: &u32, &b: &u32| {
            a.abs_diff(b) == 1
                && (place(a).abs_diff(place(b)) == 1 || self.chained.contains(a.min(b)))
        };
        let ends = |run: &[u32]| [run[0], run[run.len() - 1]].map(place);
        let (stretches, mut changed) =
            (Vec::from_iter(route.chunk_by(runs_on).map(ends)), BitSet::default());
        if self.has_open_edges {
            changed.extend(stretches.iter().flatten().map(|&at| self.division.order[at as usize]));
        }
        Arrangement { stretches, is_path: self.problem.route.is_path(), changed }
    }
}
