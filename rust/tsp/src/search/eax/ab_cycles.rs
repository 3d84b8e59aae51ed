//! Splits the edges on which two tours differ into AB-cycles, whose edges come from parent A and
//! parent B in turn (Nagata and Kobayashi 2013).
//!
//! ```text
//! A   0 - 1 - 2 - 3 - 4 - 5          AB-cycle   1 -A- 2
//! B   0 - 1 - 4 - 3 - 2 - 5                     B     B
//!                                               4 -A- 5
//! ```

use fastrand::Rng;
use multiversion::multiversion;

use super::entropy::Swap;
use crate::search::tour::Tour;
use crate::support::node::{Cost, NO_NODE, Node, NodeMap};

/// Nodes `n0 n1 n2 n3 ...`: A has edges `n0-n1`, `n2-n3`, ..., and B the rest.
#[derive(Clone, Copy)]
pub struct AbCycle {
    start: u32,
    end: u32,
    /// The cost of A's edges less that of B's.
    pub gain: Cost,
}

/// The cycles of one pair of tours, and the buffers that find them.
pub struct AbCycles {
    pub list: Vec<AbCycle>,
    nodes: Vec<Node>,
    /// At each node, the unused edges that only A has, then those of B.
    unused: NodeMap<[[Node; 2]; 2]>,
    /// Where the walk last left each node by an edge of either parent.
    visits: NodeMap<[u32; 2]>,
    differing: Vec<Node>,
    walk: Vec<Node>,
}

const UNVISITED: u32 = u32::MAX;

/// Writes each node's edges that only A has, and those that only B has, with any gaps last.
/// It has no branch, so that one instruction serves many nodes.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn own_edges(links_a: &[[Node; 2]], links_b: &[[Node; 2]], edges: &mut [[[Node; 2]; 2]]) {
    let only = |own: [Node; 2], [c, d]: [Node; 2]| {
        let [a, b] = own.map(|to| if (to == c) | (to == d) { NO_NODE } else { to });
        [a.min(b), a.max(b)]
    };
    for ((edges, &a), &b) in edges.iter_mut().zip(links_a).zip(links_b) {
        *edges = [only(a, b), only(b, a)];
    }
}

impl AbCycles {
    pub fn new(nodes: usize) -> Self {
        Self {
            list: Vec::new(),
            nodes: Vec::new(),
            unused: NodeMap::filled([[NO_NODE; 2]; 2], nodes),
            visits: NodeMap::filled([UNVISITED; 2], nodes),
            differing: vec![0; nodes],
            walk: Vec::new(),
        }
    }

    pub fn nodes(&self, cycle: AbCycle) -> &[Node] {
        &self.nodes[cycle.start as usize..cycle.end as usize]
    }

    /// Finds one of the many splits, at random.
    pub fn split(&mut self, parent_a: &Tour, parent_b: &Tour, rng: &mut Rng) {
        self.list.clear();
        self.nodes.clear();
        own_edges(&parent_a.links, &parent_b.links, &mut self.unused);
        let mut count = 0;
        for (node, unused) in self.unused.iter().enumerate() {
            self.differing[count] = node as Node;
            count += usize::from(unused[0][0] != NO_NODE);
        }
        let offset = rng.usize(..=count);
        for index in (offset..count).chain(0..offset) {
            let start = self.differing[index];
            if self.unused[start][0][0] != NO_NODE {
                self.walk_from(start, [parent_a, parent_b], rng.u64(..));
            }
        }
    }

    /// Walks along the parents' edges in turn, and cuts off a cycle whenever the walk meets itself.
    fn walk_from(&mut self, start: Node, parents: [&Tour; 2], mut coins: u64) {
        let mut node = start;
        self.walk.clear();
        loop {
            let side = self.walk.len() % 2;
            let earlier = self.visits[node][side];
            if earlier != UNVISITED {
                self.cut_off(earlier as usize, parents);
            }
            let [first, second] = self.unused[node][side];
            if first == NO_NODE {
                return;
            }
            self.visits[node][side] = self.walk.len() as u32;
            self.walk.push(node);
            coins = coins.rotate_right(1);
            let next = if second == NO_NODE {
                first
            } else {
                // Short cycles make fewer subtours, so an edge that closes one goes first.
                let closing = |to: Node| self.visits[to][1 - side].wrapping_add(1);
                let takes_second = (closing(second), coins & 1) > (closing(first), 0);
                std::hint::select_unpredictable(takes_second, second, first)
            };
            self.unused[node][side] = [first ^ second ^ next, NO_NODE];
            let [a, b] = self.unused[next][side];
            self.unused[next][side] = [a ^ b ^ node, NO_NODE];
            node = next;
        }
    }

    fn cut_off(&mut self, from: usize, [parent_a, parent_b]: [&Tour; 2]) {
        let start = self.nodes.len();
        self.nodes.extend_from_slice(&self.walk[from + from % 2..]);
        if from % 2 == 1 {
            self.nodes.push(self.walk[from]);
        }
        self.walk.truncate(from);
        let (mut gain, mut before): (Cost, _) = (0, self.nodes[self.nodes.len() - 1]);
        for &[a, b] in self.nodes[start..].as_chunks().0 {
            (self.visits[a][0], self.visits[b][1]) = (UNVISITED, UNVISITED);
            gain = gain.saturating_add(parent_a.cost(a, b) - parent_b.cost(a, before));
            before = b;
        }
        self.list.push(AbCycle { start: start as u32, end: self.nodes.len() as u32, gain });
    }
}

/// The edges that a cycle removes, each with one that it adds.
pub fn swaps(cycle: &[Node]) -> impl Iterator<Item = Swap> {
    let mut before = cycle[cycle.len() - 1];
    cycle
        .as_chunks()
        .0
        .iter()
        .map(move |&[a, b]| Swap { removed: [a, b], added: [std::mem::replace(&mut before, b), a] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::costs::Costs;
    use crate::search::testing::{ladder, length};

    #[test]
    fn each_difference_is_one_ab_cycle_with_its_gain() {
        let task = ladder(6, 3);
        let costs = Costs::new(&task);
        // A has 1 and 2 the wrong way round, which costs 2. B has 7 to 9 so, which costs 4.
        let a = Tour::new(vec![0, 2, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11], &costs);
        let b = Tour::new(vec![0, 1, 2, 3, 4, 5, 6, 9, 8, 7, 10, 11], &costs);
        let mut cycles = AbCycles::new(12);
        cycles.split(&a, &b, &mut Rng::with_seed(0));
        let describe = |&cycle: &AbCycle| {
            let mut nodes = cycles.nodes(cycle).to_vec();
            nodes.sort_unstable();
            (nodes, length(cycle.gain, &costs))
        };
        let mut found: Vec<_> = cycles.list.iter().map(describe).collect();
        found.sort();
        assert_eq!(found, [(vec![0, 1, 2, 3], 2), (vec![6, 7, 9, 10], -4)]);
    }
}
