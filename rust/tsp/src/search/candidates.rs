//! The few edges at each node that a move may add.
//!
//! They are those of least α-nearness (Helsgaun 2000), plus the bridges: α alone drops the edges
//! between clusters. An edge's α is what the minimum 1-tree would lose by having to contain it.

use super::costs::Costs;
use super::graph::{Edge, Graph};
use crate::support::node::{Cost, Node, NodeMap, ordered, unordered};

/// Edges chosen by α at each node. More find better moves, more slowly.
const BY_ALPHA: usize = 5;
/// Bridges kept at each node, so that a hub cannot slow every search that passes it.
const BRIDGES: usize = 4;
/// Enough places for the candidates of nine nodes in ten.
const SURROUNDINGS: usize = 6;

/// The largest α of a greedy edge, in the units of both its ends. More would only slow the sort.
const PROMISING: f32 = 0.15;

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
    /// The size of a gain that matters at each node: somewhat under a local edge length.
    pub units: NodeMap<f32>,
}

/// Keeps the least keys of a list sorted, without a branch.
#[inline(always)]
fn keep_least<const N: usize>(list: &mut [u64; N], mut key: u64) {
    list.iter_mut().for_each(|held| (*held, key) = (key.min(*held), key.max(*held)));
}

/// Scales local edge lengths to the choices that the window offers. In space, or among evenly
/// spread points, rival edges differ by far less than they do among random points in the plane.
fn search_units(lengths: &NodeMap<f32>, least: &NodeMap<[u64; BY_ALPHA]>) -> NodeMap<f32> {
    /// The scale is the square of a node's mean fourth-least α, in local edge lengths, over this.
    const WIDE: f32 = 0.3;
    /// Its range. A smaller scale polishes finely, and a larger one shakes structure loose.
    const SCALES: [f32; 2] = [0.15, 0.65];
    let rival = |(keys, length): (&[u64; BY_ALPHA], &f32)| {
        // A node that lacks a fourth edge gives NaN, and so the cap.
        (unordered((keys[3] >> 32) as u32) / length).min(1.0)
    };
    let mean = least.iter().zip(lengths.iter()).map(rival).sum::<f32>() / lengths.len() as f32;
    let scale = (mean / WIDE).powi(2).clamp(SCALES[0], SCALES[1]);
    lengths.iter().map(|length| length * scale).collect()
}

/// The edges of small α, each with the weight by which greedy matching takes it.
fn promising(
    graph: &Graph,
    alphas: &[f32],
    units: &NodeMap<f32>,
    costs: &Costs,
) -> Vec<([Node; 2], f32)> {
    /// Enough of an edge's cost to break a tie.
    const TILT: f32 = 1e-3;
    let weigh = |(edge, &alpha): (&Edge, &f32)| {
        let [a, b] = edge.ends;
        (alpha <= PROMISING * (units[a] + units[b])).then(|| {
            let weight = match [costs.penalties[a], costs.penalties[b]] {
                // On a lattice, ties that all go one way make long rows rather than loose ends.
                [0, 0] if costs.source.is_lengthwise(a, b) => edge.cost * (1.0 - TILT),
                [one, other] => edge.cost + (one + other - graph.base[a] - graph.base[b]) as f32,
            };
            // Some α in the weight leaves fewer paths to be joined over long edges.
            (edge.ends, 0.7 * weight + 0.5 * alpha)
        })
    };
    graph.edges.iter().zip(alphas).filter_map(weigh).collect()
}

impl Candidates {
    pub fn new(graph: &Graph, alphas: &[f32], costs: &Costs) -> Self {
        let mut least = NodeMap::filled([u64::MAX; BY_ALPHA], costs.len());
        let mut bridges = NodeMap::filled([u64::MAX; BRIDGES], costs.len());
        for (edge, &alpha) in graph.edges.iter().zip(alphas) {
            let ([a, b], key) = (edge.ends, u64::from(ordered(alpha)) << 32);
            for (from, to) in [(a, b), (b, a)] {
                keep_least(&mut least[from], key | u64::from(to));
                if edge.bridge {
                    keep_least(&mut bridges[from], key | u64::from(to));
                }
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
        let units = search_units(&graph.units, &least);
        let promising = promising(graph, alphas, &units, costs);
        Self { list, ranges, surroundings, promising, units }
    }

    /// A node's candidates, cheapest first.
    #[inline(always)]
    pub fn of(&self, node: Node) -> &[Candidate] {
        let [first, end] = self.ranges[node];
        &self.list[first as usize..end as usize]
    }
}
