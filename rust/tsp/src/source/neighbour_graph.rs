//! The nearest few sites of every site, found once for a whole run.

use super::sparse::{Implicit, Index, Query};
use super::{FREE_END, Site};
use crate::support::lists::Lists;
use crate::support::stop::Stop;

/// Neighbours kept for a site. Among sentence embeddings, the 10 nearest hold 97% of a good tour's
/// edges, and the 20 nearest 99%.
const WIDE: usize = 24;
/// Beyond [`MANY_SITES`], memory counts for more than the last edges.
const NARROW: usize = 10;
const MANY_SITES: usize = 250_000;

pub struct NeighbourGraph {
    index: Box<dyn Index>,
    /// The sites that are nearest from each site; then, unless costs are symmetric, those to it.
    lists: Vec<Lists<Site>>,
    width: usize,
}

/// A site as the node of a tour: in a directed problem, it says whether the tour leaves there.
pub type End = (Site, Option<bool>);

impl NeighbourGraph {
    pub fn new(costs: &dyn Implicit, index: Box<dyn Index>, stop: &Stop) -> Self {
        let all = Vec::from_iter(0..costs.sites() as Site);
        let width = if all.len() <= MANY_SITES { WIDE } else { NARROW };
        let ways = [false, true].into_iter().take(2 - usize::from(costs.is_symmetric()));
        let lists =
            ways.map(|inward| index.nearest(&all, &all, Query { count: width, inward }, stop));
        Self { lists: lists.collect(), index, width }
    }

    pub fn sites(&self) -> usize {
        self.lists[0].len()
    }

    /// The sites that are nearest from a site, nearest first.
    pub fn of(&self, site: Site) -> &[Site] {
        &self.lists[0][site as usize]
    }

    /// The cost between two ends, or for far ones somewhat more.
    #[inline]
    pub fn estimate(&self, (a, _): End, (b, is_exit): End) -> f64 {
        match is_exit {
            _ if a == b || a.max(b) == FREE_END => 0.0,
            Some(true) => self.index.estimate(b, a),
            _ => self.index.estimate(a, b),
        }
    }

    /// For each of some ends, up to `count` of its nearest among them, as indices.
    pub fn among(&self, ends: &[End], count: usize, stop: &Stop) -> Lists<u32> {
        let side = |is_exit: Option<bool>| usize::from(is_exit == Some(false));
        // One more than the index of each site's end, on either side.
        let mut places = [vec![0_u32; self.sites()], vec![0_u32; self.sites()]];
        for (&(site, is_exit), place) in ends.iter().zip(1..).filter(|end| end.0.0 != FREE_END) {
            places[side(is_exit)][site as usize] = place;
        }
        let mut known = Lists::default();
        for &(site, is_exit) in ends {
            let lists = &self.lists[side(is_exit).min(self.lists.len() - 1)];
            let near = if site == FREE_END { &[] } else { &lists[site as usize] };
            let places = &places[side(is_exit.map(|is_exit| !is_exit))];
            known
                .push(near.iter().filter_map(|&to| places[to as usize].checked_sub(1)).take(count));
        }
        // Ends that lie far apart are not in each other's lists.
        if 2 * known.iter().filter(|list| list.len() >= 2).count() > ends.len() {
            return known;
        }
        self.search(ends, ends, count.min(self.width), stop)
    }

    /// For each of some ends, its nearest among some others, as indices. This looks afresh.
    pub fn search(&self, ends: &[End], others: &[End], count: usize, stop: &Stop) -> Lists<u32> {
        let on_side = |ends: &[End], side: Option<bool>| -> (Vec<u32>, Vec<Site>) {
            let own = (0..).zip(ends).filter(|(_, end)| end.1 == side && end.0 != FREE_END);
            own.map(|(at, end)| (at, end.0)).unzip()
        };
        let mut pairs = Vec::new();
        for side in [None, Some(true), Some(false)] {
            let ((from, sites), (to, targets)) =
                (on_side(ends, side), on_side(others, side.map(|is_exit| !is_exit)));
            if !from.is_empty() && !to.is_empty() {
                let query = Query { count, inward: side == Some(false) };
                for (&a, list) in
                    from.iter().zip(self.index.nearest(&sites, &targets, query, stop).iter())
                {
                    pairs.extend(list.iter().map(|&b| (a, to[b as usize])));
                }
            }
        }
        Lists::grouped(ends.len(), pairs.iter().copied())
    }
}
