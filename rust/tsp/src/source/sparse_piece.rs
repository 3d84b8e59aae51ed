//! The integer costs among a window's sites of a graph or of vectors.
//!
//! Working out a cost is slow, so each node remembers its latest. Costs keep 24 significant bits,
//! so that one fits in a word beside its key.

use std::sync::atomic::{AtomicU64, Ordering};

use super::neighbour_graph::{End, NeighbourGraph};
use super::{BRIDGES, FREE_END, LocalSource, Prices, Source, Window, quantise, spare_bits};
use crate::geometry::neighbours::{NEAREST, Neighbours};
use crate::support::lists::Lists;
use crate::support::node::{Cost, Node, NodeMap};
use crate::support::par;
use crate::support::stop::Stop;

/// Costs that a node remembers.
const MEMORY: usize = 16;
/// A usual edge costs about this power of two.
const USUAL_BITS: i32 = 24;
/// The nodes that stand for a group, when other groups look for a way to it.
const DELEGATES: usize = 8;

pub struct SparsePiece<'a> {
    graph: &'a NeighbourGraph,
    ends: NodeMap<End>,
    scale: f64,
    /// The true cost from each node to the next, unless that edge is fixed. An estimate could
    /// make the incumbent seem worse than it is.
    steps: NodeMap<Option<f32>>,
    /// Each node's neighbours and those that have it as one, with their costs.
    near: Lists<(Node, f32)>,
    memory: Vec<AtomicU64>,
}

impl<'a> SparsePiece<'a> {
    pub fn new(
        source: &dyn Source,
        graph: &'a NeighbourGraph,
        window: Window,
        stop: &Stop,
    ) -> Self {
        let Window { sites, exits, fixed } = window;
        let nodes = sites.len();
        let ends: Vec<End> = (0..nodes).map(|at| (sites[at], exits.get(at).copied())).collect();
        let lists = graph.among(&ends, usize::MAX, stop);
        let pairs = lists.iter().zip(0..).flat_map(|(list, a)| list.iter().map(move |&b| [a, b]));
        let pairs: Vec<[u32; 2]> =
            pairs.filter(|&[a, b]| a < b || !lists[b as usize].contains(&a)).collect();
        let estimate =
            |pair: &[u32; 2]| graph.estimate(ends[pair[0] as usize], ends[pair[1] as usize]);

        let sample = pairs.iter().step_by(pairs.len() / 256 + 1).map(|pair| estimate(pair).abs());
        let mut sample: Vec<f64> = sample.filter(|&cost| cost > 0.0 && cost.is_finite()).collect();
        sample.sort_unstable_by(f64::total_cmp);
        let scale =
            2f64.powi(spare_bits(USUAL_BITS, *sample.get(sample.len() / 4).unwrap_or(&1.0)));

        let scaled = |cost: f64| quantise(cost, scale) as f32;
        let steps = par::map(nodes, |a| {
            let b = (a + 1) % nodes;
            let [from, to] = if ends[b].1 == Some(true) { [b, a] } else { [a, b] };
            (!fixed[a] && !stop.is_due()).then(|| scaled(source.cost(sites[from], sites[to])))
        });
        let costs = par::map_ranges(pairs.len(), |range| {
            let cost = |pair| if stop.is_due() { 0.0 } else { scaled(estimate(pair)) };
            pairs[range].iter().map(cost).collect::<Vec<_>>()
        });
        let both = pairs.iter().zip(costs.iter().flatten());
        let both =
            both.flat_map(|(&[a, b], &cost)| [(a, (b as Node, cost)), (b, (a as Node, cost))]);
        Self {
            graph,
            scale,
            steps: steps.into_iter().collect(),
            near: Lists::grouped(nodes, both),
            ends: ends.into_iter().collect(),
            memory: (0..MEMORY * nodes).map(|_| AtomicU64::new(u64::MAX)).collect(),
        }
    }

    /// A node's best `N` neighbours under the penalties, one of each group that `group` names.
    fn best<const N: usize>(
        &self,
        node: Node,
        offers: impl Iterator<Item = (Node, f32)>,
        group: impl Fn(Node) -> Node,
        prices: Prices,
    ) -> Vec<Node> {
        let allowed =
            offers.filter(|&(to, _)| to != prices.mates[node] && group(to) != group(node));
        // A scrambled index breaks ties, or equal costs would send all to the same few.
        let key = |(to, cost): (Node, f32)| {
            (cost as Cost + prices.penalties[to], (node ^ to).wrapping_mul(0x9E37), to)
        };
        let mut keys: Vec<_> = allowed.map(key).collect();
        keys.sort_unstable();
        let mut best: Vec<Node> = Vec::new();
        for (_, _, to) in keys {
            if best.len() < N && best.iter().all(|&held| group(held) != group(to)) {
                best.push(to);
            }
        }
        best
    }

    fn ends_of(&self, nodes: &[Node]) -> Vec<End> {
        nodes.iter().map(|&node| self.ends[node]).collect()
    }

    /// A few nodes of each group, evenly spread along the tour.
    fn delegates(&self, groups: &NodeMap<Node>) -> Vec<Node> {
        let members = (0..).zip(groups.iter()).map(|(node, &group)| (group.into(), node));
        let members: Lists<Node> = Lists::grouped(groups.len(), members);
        // An odd stride sees both entries and exits.
        let spread = members.iter().flat_map(|all| all.iter().step_by((all.len() / DELEGATES) | 1));
        spread.copied().collect()
    }
}

impl LocalSource for SparsePiece<'_> {
    #[inline]
    fn cost(&self, a: Node, b: Node) -> Cost {
        let (a, b) = (a.min(b), a.max(b));
        let slot = (usize::from(b.wrapping_mul(0x9E37)) * MEMORY) >> Node::BITS;
        let slot = &self.memory[usize::from(a) * MEMORY + slot];
        let held = slot.load(Ordering::Relaxed);
        if held >> 32 == u64::from(b) {
            return f32::from_bits(held as u32) as Cost;
        }
        let step = match usize::from(b - a) {
            1 => self.steps[a],
            apart if apart + 1 == self.ends.len() => self.steps[b],
            _ => None,
        };
        let estimate =
            || quantise(self.graph.estimate(self.ends[a], self.ends[b]), self.scale) as f32;
        let cost = step.unwrap_or_else(estimate);
        slot.store(u64::from(b) << 32 | u64::from(cost.to_bits()), Ordering::Relaxed);
        cost as Cost
    }

    fn scale(&self) -> f64 {
        self.scale
    }

    fn is_free_end(&self, node: Node) -> bool {
        self.ends[node].0 == FREE_END
    }

    fn is_metric(&self) -> bool {
        false
    }

    fn neighbours(&self, nodes: &[Node], prices: Prices, stop: &Stop) -> Vec<Neighbours> {
        if nodes.len() < self.ends.len() {
            let lists = self.graph.among(&self.ends_of(nodes), NEAREST, stop);
            return lists.iter().map(|list| Neighbours::of(list.iter().copied())).collect();
        }
        par::map(nodes.len(), |node| {
            let best = self.best::<NEAREST>(
                node as Node,
                self.near[node].iter().copied(),
                |to| to,
                prices,
            );
            Neighbours::of(best.into_iter().map(u32::from))
        })
    }

    fn bridges(&self, groups: &NodeMap<Node>, prices: Prices, stop: &Stop) -> Vec<[Node; 2]> {
        let nodes = || (0..self.ends.len() as Node).filter(|&node| !self.is_free_end(node));
        let edges = |node: Node, offers: &mut dyn Iterator<Item = (Node, f32)>| {
            let best = self.best::<BRIDGES>(node, offers, |to| groups[to], prices);
            best.into_iter().map(move |to| [node, to])
        };
        let mut bridges: Vec<[Node; 2]> = nodes()
            .flat_map(|node| edges(node, &mut self.near[node.into()].iter().copied()))
            .collect();
        // A group that no neighbour leads out of looks among the delegates of the others.
        let mut is_open = NodeMap::filled(false, groups.len());
        bridges.iter().for_each(|edge| is_open[groups[edge[0]]] = true);
        let closed: Vec<Node> = nodes().filter(|&node| !is_open[groups[node]]).collect();
        if closed.first().is_some_and(|&first| nodes().any(|node| groups[node] != groups[first])) {
            let delegates = self.delegates(groups);
            let (ends, others) = (self.ends_of(&closed), self.ends_of(&delegates));
            let lists = self.graph.search(&ends, &others, 4 * DELEGATES, stop);
            for (&node, list) in closed.iter().zip(lists.iter()) {
                let offers = list.iter().map(|&at| delegates[at as usize]);
                let offers = offers.filter(|&to| groups[to] != groups[node]);
                bridges.extend(edges(node, &mut offers.map(|to| (to, self.cost(node, to) as f32))));
            }
        }
        bridges
    }
}
