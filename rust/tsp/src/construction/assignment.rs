//! The assignment relaxation of a directed problem, by Bertsekas's (1988) auction.
//!
//! Each exit gets an entry, at the least total cost. Where costs tie in masses, or carry a large
//! share that belongs to a row or a column, nearest neighbours say nothing. The auction's prices
//! take that share out, and its cycles, once patched, are a good first tour (Karp 1979).
//!
//! An exit bids for the entry that is cheapest with its price, and raises that price by its lead
//! over the second cheapest, plus ε. The assignment is within ε an exit of the optimum, and ε falls
//! from phase to phase. Prices only rise. So an exit remembers its few best entries, and reads its
//! whole row of costs again only once they have all become dearer than the best of the others was.

use std::collections::VecDeque;

use super::patching;
use crate::reduction::{Instance, NONE};
use crate::source::Site;
use crate::support::stop::Stop;
use crate::support::sum::KahanSum;

/// Entries that an exit remembers. More save reading rows, and slow each bid.
const KEPT: usize = 16;
/// By how much ε falls in a phase. A larger step needs fewer phases, and more bids in each.
const SCALING: f64 = 6.0;
/// Bids for each exit after which the first phase takes a larger ε: prices have far to go.
const PATIENCE: usize = 6;
/// Unless all costs are whole, the auction ends this near the optimum, as a share of its costs.
const TOLERANCE: f64 = 1e-11;

/// Indexed by the instance's nodes.
pub struct Assignment {
    /// The other end of each node's free edge.
    pub partners: Vec<u32>,
    /// Added to the costs at each node, these make no edge negative, and those of the assignment
    /// next to nothing.
    pub penalties: Vec<f64>,
    /// A length that no tour can beat.
    pub bound: f64,
    /// For each exit, its cheapest entries under the penalties, each after its plain cost.
    pub(super) shortlists: Vec<Vec<(f64, u32)>>,
}

/// What an exit remembers of its row.
#[derive(Clone, Default)]
struct Shortlist {
    /// Costs without prices, and their entries.
    best: Vec<(f64, u32)>,
    /// No other entry costs less than this with its price.
    rest: f64,
}

struct Auction<'a> {
    instance: &'a Instance<'a>,
    exits: Vec<u32>,
    entries: Vec<u32>,
    entry_sites: Vec<Site>,
    prices: Vec<f64>,
    shortlists: Vec<Shortlist>,
    /// For each entry, the exit that holds it. For each exit, its entry and that edge's cost.
    holders: Vec<u32>,
    held: Vec<(f64, u32)>,
}

impl Assignment {
    /// The assignment among the nodes of `order`; none if missing edges allow none, or on a stop.
    /// In an undirected problem each node is both an exit and an entry, and only the penalties
    /// mean anything: there are no partners, and no bound.
    pub fn solve(instance: &Instance, order: &[u32], stop: &Stop) -> Option<Self> {
        let side = |exit: bool| {
            let is_own = |&node: &u32| !instance.directed || instance.is_exit(node) == exit;
            let mut nodes: Vec<u32> = order.iter().copied().filter(is_own).collect();
            nodes.sort_unstable();
            nodes
        };
        let (exits, entries) = (side(true), side(false));
        let size = exits.len();
        let mut auction = Auction {
            instance,
            entry_sites: instance.sites(&entries, 0..size),
            exits,
            entries,
            prices: vec![0.0; size],
            shortlists: vec![Shortlist { best: Vec::new(), rest: f64::NEG_INFINITY }; size],
            holders: vec![NONE; size],
            held: vec![(0.0, NONE); size],
        };
        auction.run(stop)?;
        Some(auction.finish())
    }

    /// Whether the search needs an assignment: for direction, or because many nodes have the same
    /// nearest one, as when each city adds a charge of its own to its edges.
    pub fn is_needed(instance: &Instance, order: &[u32]) -> bool {
        if instance.is_spatial() || instance.is_sparse() || instance.directed {
            return !instance.is_spatial() && !instance.is_sparse();
        }
        let cities: Vec<u32> =
            order.iter().copied().filter(|&node| instance.city(node).is_some()).collect();
        let sites = instance.sites(&cities, 0..cities.len());
        let nearest = |at: usize| {
            let costs = instance.source.cost_table(&sites[at..=at], &sites);
            (at + 1..sites.len()).chain(0..at).min_by(|&a, &b| costs[a].total_cmp(&costs[b]))
        };
        // Among about √n nodes of a plain problem, hardly two have the same.
        let mut sample: Vec<_> =
            (0..sites.len()).step_by(sites.len().isqrt().max(1)).map(nearest).collect();
        let count = sample.len();
        sample.sort_unstable();
        sample.dedup();
        3 * sample.len() < 2 * count
    }

    /// The assignment's cycles as one tour.
    pub fn patched(&self, instance: &Instance, order: &[u32]) -> Vec<u32> {
        let joins = (0..)
            .zip(&self.shortlists)
            .flat_map(|(exit, list)| list.iter().map(move |to| [exit, to.1]));
        patching::patch(instance, order, self.partners.clone(), joins)
    }
}

impl Auction<'_> {
    /// An exit's costs. It may not enter the city, or the chain, that it has just left.
    fn row(&self, exit: usize) -> Vec<f64> {
        let node = self.exits[exit];
        let mut costs = self.instance.source.rough_row(self.instance.site(node), &self.entry_sites);
        let own = [node, self.instance.mate(node)].map(|own| self.entries.binary_search(&own));
        own.into_iter().flatten().for_each(|own| costs[own] = f64::INFINITY);
        costs
    }

    fn read_row(&mut self, exit: usize) {
        const LANES: usize = 16;
        let (costs, mut best) = (self.row(exit), Vec::<(f64, u32)>::with_capacity(KEPT + 2));
        let (blocks, mut limit) = (costs.len().div_ceil(LANES), f64::INFINITY);
        // Each exit starts somewhere else, or ties would give them all the same entries.
        let first = exit.wrapping_mul(0x9E37_79B1) % blocks;
        for block in (first..blocks).chain(0..first) {
            let range = block * LANES..costs.len().min((block + 1) * LANES);
            let values =
                costs[range.clone()].iter().zip(&self.prices[range.clone()]).map(|(c, p)| c + p);
            if !values.clone().fold(false, |any, value| any | (value < limit)) {
                continue;
            }
            for (entry, value) in range.zip(values) {
                if value < limit {
                    best.insert(
                        best.partition_point(|held| held.0 <= value),
                        (value, entry as u32),
                    );
                    best.truncate(KEPT + 1);
                    limit = best.get(KEPT).map_or(limit, |last| last.0);
                }
            }
        }
        best.truncate(KEPT);
        best.iter_mut().for_each(|(value, entry)| *value = costs[*entry as usize]);
        self.shortlists[exit] = Shortlist { best, rest: limit };
    }

    /// An exit's cheapest remembered entry, its cost with its price, and that of the next.
    fn cheapest(&self, exit: usize) -> ((f64, u32), f64, f64) {
        let (mut choice, mut first, mut second) = ((0.0, NONE), f64::INFINITY, f64::INFINITY);
        for &(cost, entry) in &self.shortlists[exit].best {
            let value = cost + self.prices[entry as usize];
            second = second.min(value.max(first));
            if value < first {
                (choice, first) = ((cost, entry), value);
            }
        }
        (choice, first, second.min(self.shortlists[exit].rest))
    }

    /// The least that an exit could pay for any entry, price included.
    fn floor(&self, exit: usize) -> f64 {
        self.cheapest(exit).1.min(self.shortlists[exit].rest)
    }

    /// How much more than that it pays.
    fn regret(&self, exit: usize) -> f64 {
        let (cost, entry) = self.held[exit];
        cost + self.prices[entry as usize] - self.floor(exit)
    }

    /// The first ε: the usual spread of a row's few least costs, from a sample of rows.
    fn first_step(&self) -> f64 {
        let spread = |exit: usize| {
            let mut costs = self.row(exit);
            costs.retain(|cost| cost.is_finite());
            costs.sort_unstable_by(f64::total_cmp);
            costs.dedup();
            Some(costs.get(1)? - costs[0])
        };
        let sample = (0..self.exits.len()).step_by(self.exits.len().div_ceil(16));
        let mut spreads: Vec<f64> = sample.filter_map(spread).collect();
        spreads.sort_unstable_by(f64::total_cmp);
        spreads.get(spreads.len() / 4).map_or(1.0, |least| least * KEPT as f64)
    }

    fn run(&mut self, stop: &Stop) -> Option<()> {
        let size = self.exits.len();
        let (mut waiting, mut step): (VecDeque<usize>, _) =
            ((0..size).collect(), self.first_step());
        let (mut first_phase, mut bids, mut largest, mut cap) = (true, 0, step, step);
        let finest = step / KEPT as f64 / SCALING;
        loop {
            while let Some(exit) = waiting.pop_front() {
                if self.cheapest(exit).1 > self.shortlists[exit].rest + step {
                    (!stop.is_due()).then_some(())?;
                    self.read_row(exit);
                }
                let ((cost, entry), first, second) = self.cheapest(exit);
                // A lead without end, as over a missing edge, would swamp all other prices.
                *self.prices.get_mut(entry as usize)? += (second - first).clamp(0.0, cap) + step;
                self.held[exit] = (cost, entry);
                let outbid = std::mem::replace(&mut self.holders[entry as usize], exit as u32);
                waiting.extend((outbid != NONE).then_some(outbid as usize));
                (bids, largest) = (bids + 1, cost.abs().max(largest));
                if bids % (PATIENCE * size) == 0 {
                    (!stop.is_due()).then_some(())?;
                    if first_phase {
                        (step, cap) = (step * SCALING, step * SCALING);
                        // No chain of exits needs such prices, unless some are left without entries.
                        (step <= largest * (size * size) as f64 && step < 1e300).then_some(())?;
                    }
                }
            }
            let gap: f64 = (0..size).map(|exit| self.regret(exit)).sum();
            let total: f64 = self.held.iter().map(|held| held.0.abs()).sum();
            let whole =
                || self.shortlists.iter().flat_map(|list| &list.best).all(|e| e.0.fract() == 0.0);
            let resolution = 1e-14 * self.prices.iter().copied().fold(largest, f64::max);
            let tolerance = if self.instance.directed {
                TOLERANCE * total
            } else {
                0.01 * finest * size as f64
            };
            if gap <= tolerance || step <= resolution || (gap < 0.9 && whole()) {
                return Some(());
            }
            (first_phase, step) = (false, step / SCALING);
            waiting.extend((0..size).filter(|&exit| self.regret(exit) > 2.0 * step));
            waiting.iter().for_each(|&exit| self.holders[self.held[exit].1 as usize] = NONE);
        }
    }

    fn finish(self) -> Assignment {
        let nodes = self.instance.node_count();
        let (mut partners, mut penalties) = (vec![NONE; nodes], vec![0.0; nodes]);
        let mut shortlists = vec![Vec::new(); nodes];
        for (exit, &node) in self.exits.iter().enumerate() {
            let entry = self.held[exit].1 as usize;
            let other = self.entries[entry];
            (partners[node as usize], partners[other as usize]) = (other, node);
            penalties[node as usize] -= self.floor(exit);
            penalties[other as usize] += self.prices[entry];
            let list = self.shortlists[exit].best.iter();
            shortlists[node as usize]
                .extend(list.map(|&(cost, at)| (cost, self.entries[at as usize])));
        }
        if !self.instance.directed {
            penalties.iter_mut().for_each(|penalty| *penalty /= 2.0);
            return Assignment {
                bound: f64::NEG_INFINITY,
                partners: Vec::new(),
                penalties,
                shortlists,
            };
        }
        let terms =
            penalties.iter().map(|penalty| -penalty).chain([self.instance.constant_length()]);
        Assignment { bound: KahanSum::of(terms).at_least(), partners, penalties, shortlists }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::problem::{Cities, Problem};
    use crate::source::matrix::Matrix;

    fn solve(entries: Vec<f64>) -> Option<(Vec<u32>, f64, f64)> {
        let problem = Problem::from(Cities::Matrix(Matrix::new(entries, 4).unwrap()));
        let (instance, order) = Instance::new(&problem, 0).unwrap();
        let found = Assignment::solve(&instance, &order, &Stop::default())?;
        let successors = (0..4).map(|city| found.partners[2 * city + 1] / 2).collect();
        Some((
            successors,
            found.bound.ceil(),
            instance.score(&found.patched(&instance, &order)).length(),
        ))
    }

    #[test]
    fn two_cheap_cycles_are_found_and_patched() {
        #[rustfmt::skip]
        let entries = vec![
            0.0, 1.0, 9.0, 9.0,
            2.0, 0.0, 4.0, 9.0,
            9.0, 9.0, 0.0, 1.0,
            5.0, 9.0, 3.0, 0.0,
        ];
        // 0-1-0 and 2-3-2 cost 7. Trading 1-0 and 3-2 for 1-2 and 3-0 costs 4 more.
        assert_eq!(solve(entries), Some((vec![1, 0, 3, 2], 7.0, 11.0)));
    }

    #[test]
    fn two_cities_with_one_way_out_have_no_assignment() {
        let only_to_3 = |at: usize| if at < 8 && at % 4 != 3 { f64::INFINITY } else { at as f64 };
        assert_eq!(solve((0..16).map(only_to_3).collect()), None);
    }
}
