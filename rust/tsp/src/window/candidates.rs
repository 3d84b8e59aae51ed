//! The few edges at each node that a move may add.
//!
//! They are those of least α, plus the bridges: α alone drops the edges between clusters.

use super::costs::Costs;
use super::graph::Graph;
use super::node::{Cost, Node, NodeMap, ordered};

/// Edges chosen by α at each node. More find better moves, more slowly.
const BY_ALPHA: usize = 5;
/// Bridges kept at each node, so that a hub cannot slow every search that passes it.
const BRIDGES: usize = 4;
/// Enough places for the candidates of nine nodes in ten.
const SURROUNDINGS: usize = 6;

/// The largest α of a greedy edge, in units of both its ends. More would only slow the sort.
const PROMISING: f32 = 0.12;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub to: Node,
    /// The penalised cost.
    pub cost: Cost,
}

pub struct Candidates {
    list: Vec<Candidate>,
    ranges: NodeMap<[u32; 2]>,
    /// Each node's candidates in a fixed size, padded with the node itself. A node with too many
    /// has the number of nodes in their place.
    pub surroundings: NodeMap<[Node; SURROUNDINGS]>,
    /// The edges that a greedy tour draws from, each once, with the weight that orders them.
    pub promising: Vec<([Node; 2], f32)>,
    /// About a local edge length at each node.
    pub units: NodeMap<f32>,
}

/// Keeps the least keys of a list sorted, without a branch.
#[inline(always)]
fn keep_least<const N: usize>(list: &mut [u64; N], mut key: u64) {
    list.iter_mut().for_each(|held| (*held, key) = (key.min(*held), key.max(*held)));
}

impl Candidates {
    pub fn new(graph: Graph, alphas: &[f32], costs: &Costs) -> Self {
        let mut least = NodeMap::filled([u64::MAX; BY_ALPHA], costs.len());
        let mut bridges = NodeMap::filled([u64::MAX; BRIDGES], costs.len());
        let mut promising = Vec::with_capacity(3 * costs.len());
        for (edge, &alpha) in graph.edges.iter().zip(alphas) {
            let [a, b] = edge.ends;
            let key = u64::from(ordered(alpha)) << 32;
            let unit = graph.units[a] + graph.units[b];
            for (from, to) in [(a, b), (b, a)] {
                keep_least(&mut least[from], key | u64::from(to));
                if edge.bridge {
                    keep_least(&mut bridges[from], key | u64::from(to));
                }
            }
            if alpha <= PROMISING * unit {
                let weight = edge.cost + (costs.penalty(a) + costs.penalty(b)) as f32;
                // Some α in the weight leaves fewer paths to be joined over long edges.
                promising.push((edge.ends, 0.7 * weight + 0.5 * alpha));
            }
        }
        let mut list = Vec::with_capacity((BY_ALPHA + 1) * costs.len());
        let mut choose = |node: Node| {
            let (first, least) = (list.len(), &least[node]);
            let bridges = bridges[node]
                .iter()
                .take_while(|&&key| key != u64::MAX)
                .filter(|key| !least.contains(key));
            let chosen =
                least.iter().filter(|&&key| key != u64::MAX).chain(bridges).map(|&key| key as Node);
            list.extend(chosen.map(|to| Candidate { to, cost: costs.get(node, to) }));
            list[first..].sort_unstable_by_key(|candidate| candidate.cost);
            [first as u32, list.len() as u32]
        };
        let ranges: NodeMap<[u32; 2]> = costs.nodes().map(&mut choose).collect();
        let surround = |node: Node| match &list[ranges[node][0] as usize..ranges[node][1] as usize]
        {
            own if own.len() > SURROUNDINGS => [costs.len() as Node; SURROUNDINGS],
            own => std::array::from_fn(|at| own.get(at).map_or(node, |near| near.to)),
        };
        let surroundings = costs.nodes().map(surround).collect();
        Self { list, ranges, surroundings, promising, units: graph.units }
    }

    /// A node's candidates, cheapest first.
    #[inline(always)]
    pub fn of(&self, node: Node) -> &[Candidate] {
        let [first, end] = self.ranges[node];
        &self.list[first as usize..end as usize]
    }
}
