//! The greedy, or multiple-fragment, heuristic (Bentley 1992): take edges from light to heavy for
//! as long as they form paths.

use crate::geometry::neighbours::{ABSENT, Neighbours};
use crate::support::node::ordered;
use crate::support::radix::sort_by_top_bits;

const NONE: u32 = u32::MAX;
/// Neighbours offered to each end of a path in one pass.
pub const OFFERS: usize = 4;

/// Disjoint paths that cover the nodes `0..n`.
pub struct Fragments {
    links: Vec<[u32; 2]>,
    /// For the end of a path, its other end; [`NONE`] inside a path.
    far_ends: Vec<u32>,
    count: usize,
}

impl Fragments {
    pub fn new(nodes: usize) -> Self {
        Self { links: vec![[NONE; 2]; nodes], far_ends: (0..nodes as u32).collect(), count: nodes }
    }

    /// Takes the edge if it joins the ends of two paths.
    #[inline]
    pub fn offer(&mut self, [a, b]: [u32; 2]) {
        let (i, j) = (a as usize, b as usize);
        let (far_a, far_b) = (self.far_ends[i], self.far_ends[j]);
        if (far_a != NONE) & (far_b != NONE) & (far_a != b) {
            (self.links[i], self.links[j]) = ([b, self.links[i][0]], [a, self.links[j][0]]);
            (self.far_ends[i], self.far_ends[j]) = (NONE, NONE);
            (self.far_ends[far_a as usize], self.far_ends[far_b as usize]) = (far_b, far_a);
            self.count -= 1;
        }
    }

    /// Joins the paths into one, over edges between near ends, and reads off its order. Also
    /// returns the number of paths that were left when near ends gave out.
    ///
    /// `ends` are all nodes, and are matched all at once or a `batch` at a time. `neighbours` lists the
    /// near ones as indices into the batch that it is given.
    pub fn finish(
        mut self,
        mut ends: Vec<u32>,
        batch: Option<usize>,
        neighbours: impl Fn(&[u32]) -> Vec<Neighbours>,
        weight: impl Fn(u32, u32) -> f32,
        may_join: impl Fn(u32, u32) -> bool,
    ) -> (Vec<u32>, usize) {
        let mut before = usize::MAX;
        loop {
            ends.retain(|&node| self.far_ends[node as usize] != NONE);
            // Ends that all have the same few neighbours would take a pass for every edge.
            if self.count == 1 || self.count >= before - before / 32 {
                break;
            }
            before = self.count;
            let batches = batch.map_or(1, |batch| ends.len().div_ceil(batch));
            let size = ends.len().div_ceil(batches);
            for ends in ends.chunks(size) {
                // A batch cannot see over its border, so its last eighth waits for a later pass.
                let fewest = if batches > 1 { self.count.saturating_sub(size * 7 / 16) } else { 1 };
                let edges = near_edges(ends, &neighbours(ends));
                for number in light_to_heavy(edges.iter().map(|&[a, b]| weight(a, b))) {
                    if self.count == fewest {
                        break;
                    }
                    self.offer(edges[number]);
                }
            }
        }
        // Any paths that are left follow one another in the order of their nodes.
        let (first, left) = (ends[0], self.count);
        for &end in &ends {
            let (last, other) = (self.far_ends[first as usize], self.far_ends[end as usize]);
            if other != NONE && end != first && end != last {
                self.offer([last, if may_join(last, end) { end } else { other }]);
            }
        }
        drop(ends);
        let mut previous = NONE;
        let step = |&node: &u32| {
            let [a, b] = self.links[node as usize];
            Some(a ^ b ^ std::mem::replace(&mut previous, node)).filter(|&next| next != NONE)
        };
        let mut order = Vec::with_capacity(self.links.len());
        order.extend(std::iter::successors(Some(first), step));
        (order, left)
    }
}

/// The numbers of some edges, in the order of their weights.
pub fn light_to_heavy(weights: impl Iterator<Item = f32>) -> impl Iterator<Item = usize> {
    let key = |(weight, number): (f32, u64)| u64::from(ordered(weight) >> 8) << 40 | number;
    let mut keys: Vec<u64> = weights.zip(0..).map(key).collect();
    sort_by_top_bits(&mut keys);
    keys.into_iter().map(|key| (key << 24 >> 24) as usize)
}

/// The edges from each end to its nearest few. An edge that both its ends offer stands once.
fn near_edges(ends: &[u32], lists: &[Neighbours]) -> Vec<[u32; 2]> {
    let offered = |at: u32| &lists[at as usize].nearest[..OFFERS];
    let mut edges = Vec::with_capacity(OFFERS * ends.len());
    for (&a, own) in ends.iter().zip(0..) {
        let is_new = |&&at: &&u32| at != ABSENT && (own < at || !offered(at).contains(&own));
        edges.extend(offered(own).iter().filter(is_new).map(|&at| [a, ends[at as usize]]));
    }
    edges
}
