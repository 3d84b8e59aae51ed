//! Minimum spanning forests of a sparse graph, by Borůvka's algorithm (1926).
//!
//! Each phase lets every component pick its lightest edge, then contracts. That needs no sort and
//! hardly a branch. It also yields α-nearness (Helsgaun 2000) for free: the heaviest tree edge
//! between two nodes is the heaviest pick of their components before they met (King 1997).

use crate::support::node::{Node, ordered, unordered};

/// An edge between two components.
#[derive(Clone, Copy, Default)]
struct Live {
    weight: u32,
    ends: [Node; 2],
    index: u32,
}

/// Buffers that one forest after another reuses.
#[derive(Default)]
pub struct Boruvka {
    live: Vec<Live>,
    /// Each component's lightest edge: its weight, then its place in `live`.
    picks: Vec<u64>,
    labels: Vec<Node>,
    parents: Vec<Node>,
    /// The indices of the edges in the last forest.
    pub edges: Vec<u32>,
}

impl Boruvka {
    /// Spans the weighted edges.
    pub fn span(&mut self, nodes: usize, edges: impl Iterator<Item = ([Node; 2], f32)>) {
        self.grow::<false>(nodes, edges, &mut []);
    }

    /// Spans the edges, and returns by how much each is heavier than the tree edge it would oust.
    pub fn alphas(
        &mut self,
        nodes: usize,
        edges: impl ExactSizeIterator<Item = ([Node; 2], f32)> + Clone,
    ) -> Vec<f32> {
        let mut heaviest = vec![0; edges.len()];
        self.grow::<true>(nodes, edges.clone(), &mut heaviest);
        edges.zip(heaviest).map(|((_, weight), rival)| weight - unordered(rival)).collect()
    }

    fn grow<const ALPHA: bool>(
        &mut self,
        nodes: usize,
        edges: impl Iterator<Item = ([Node; 2], f32)>,
        heaviest: &mut [u32],
    ) {
        self.live.clear();
        let numbered = edges.enumerate();
        self.live.extend(numbered.map(|(i, (ends, weight))| Live {
            weight: ordered(weight),
            ends,
            index: i as u32,
        }));
        self.edges.clear();
        let mut components = nodes;
        while !self.live.is_empty() {
            self.picks.clear();
            self.picks.resize(components, u64::MAX);
            let picks = &mut self.picks[..];
            for (place, edge) in self.live.iter().enumerate() {
                let key = u64::from(edge.weight) << 32 | place as u64;
                for end in edge.ends.map(usize::from) {
                    picks[end] = picks[end].min(key);
                }
            }
            components = self.contract();
            let (live, labels, mut kept) = (&mut self.live[..], &self.labels[..], 0);
            for place in 0..live.len() {
                let edge = live[place];
                let [a, b] = edge.ends.map(usize::from);
                if ALPHA {
                    let pick = (self.picks[a].max(self.picks[b]) >> 32) as u32;
                    heaviest[edge.index as usize] = heaviest[edge.index as usize].max(pick);
                }
                live[kept] = Live { ends: [labels[a], labels[b]], ..edge };
                kept += usize::from(labels[a] != labels[b]);
            }
            self.live.truncate(kept);
        }
    }

    /// Adds every pick to the forest, labels the merged components, and returns their number.
    fn contract(&mut self) -> usize {
        let count = self.picks.len();
        self.parents.resize(count, 0);
        self.labels.resize(count, 0);
        let (parents, labels, picks) =
            (&mut self.parents[..], &mut self.labels[..], &self.picks[..]);
        let (mut taken, mut roots) = (self.edges.len(), 0);
        self.edges.resize(taken + count, 0);
        for (own, &pick) in picks.iter().enumerate() {
            let edge = self.live.get(pick as u32 as usize);
            let (other, index) =
                edge.map_or((own, 0), |e| (usize::from(e.ends[0] ^ e.ends[1]) ^ own, e.index));
            // Of two components that pick each other, the lower is the root.
            let root = (picks[other] == pick) & (own <= other);
            parents[own] = std::hint::select_unpredictable(root, own, other) as Node;
            (self.edges[taken], labels[own]) = (index, roots as Node);
            taken += usize::from(!root);
            roots += usize::from(root);
        }
        self.edges.truncate(taken);
        let up = |parents: &[Node], node: Node| parents[usize::from(node)];
        for own in 0..count {
            let mut top = up(parents, up(parents, up(parents, parents[own])));
            while up(parents, top) != top {
                top = up(parents, top);
            }
            parents[own] = top;
            labels[own] = labels[usize::from(top)];
        }
        roots
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alpha_is_the_excess_over_the_minimax_path() {
        const NODES: usize = 40;
        let mut rng = fastrand::Rng::with_seed(0);
        let mut edge = |_| {
            let a = rng.usize(..NODES);
            ([a as Node, ((a + rng.usize(1..NODES)) % NODES) as Node], f32::from(rng.i8(-9..9)))
        };
        let edges: Vec<_> = (0..90).map(&mut edge).collect();
        let mut minimax = [[f32::INFINITY; NODES]; NODES];
        for &(ends, weight) in &edges {
            let [a, b] = ends.map(usize::from);
            (minimax[a][b], minimax[b][a]) = (minimax[a][b].min(weight), minimax[a][b].min(weight));
        }
        for at in 0..NODES.pow(3) {
            let (via, a, b) = (at / NODES / NODES, at / NODES % NODES, at % NODES);
            minimax[a][b] = minimax[a][b].min(minimax[a][via].max(minimax[via][b]));
        }
        let alphas = Boruvka::default().alphas(NODES, edges.iter().copied());
        for (([a, b], weight), alpha) in edges.into_iter().zip(alphas) {
            assert_eq!(alpha, weight - minimax[usize::from(a)][usize::from(b)]);
        }
    }
}
