//! The sparse graph that a window's search draws its edges from.
//!
//! Near neighbours alone never leave a tight cluster. So the graph also holds *bridges*: for
//! points, the nearest node in each quadrant; for other costs, the best edges from each node into
//! a few other clusters.

use super::costs::Costs;
use crate::geometry::neighbours::{ABSENT, NEAREST, Neighbours};
use crate::source::MISSING;
use crate::support::node::{Cost, NO_NODE, Node, NodeMap};
use crate::support::stop::Stop;
use crate::support::union_find::UnionFind;

/// Nodes offered to a free path end. Those far from their neighbours are the ones worth ending at.
const END_CHOICES: usize = 24;

#[derive(Clone, Copy)]
pub struct Edge {
    pub ends: [Node; 2],
    /// The cost under the graph's [`Graph::base`] penalties.
    pub cost: f32,
    pub bridge: bool,
}

pub struct Graph {
    /// Free edges, each once.
    pub edges: Vec<Edge>,
    /// The size of cost differences around each node: about a local edge length.
    pub units: NodeMap<f32>,
    /// Their median.
    pub usual_unit: f32,
    /// The penalties when the graph was made. They may be far larger than the differences between
    /// edges, which 32-bit floats would then lose; so only changes to them are kept as floats.
    pub base: NodeMap<Cost>,
}

impl Graph {
    /// Neighbours, bridges and, unless it is only a placeholder, the incumbent.
    pub fn new(costs: &Costs, with_tour: bool, stop: &Stop) -> Self {
        let nodes: Vec<Node> = costs.nodes().collect();
        let lists = &costs.neighbours(&nodes, stop);
        let has = |list: &[u32], node: Node| {
            list.iter().fold(false, |any, &n| any | (n == u32::from(node)))
        };
        let near = |a: Node, b: Node| has(&lists[usize::from(a)].nearest, b);
        let across = |a: Node, b: Node| has(&lists[usize::from(a)].quadrants, b);

        let mut edges = Vec::with_capacity(6 * nodes.len());
        let mut add = |a: Node, b: Node, bridge: bool| {
            let cost = costs.get(a, b);
            if costs.mates[a] != b && cost < MISSING / 2 {
                edges.push(Edge { ends: [a, b], cost: cost as f32, bridge });
            }
        };
        for (a, list) in costs.nodes().zip(lists) {
            for b in list.nearest.into_iter().filter(|&b| b != ABSENT).map(|b| b as Node) {
                if a < b || !near(b, a) {
                    add(a, b, false);
                }
            }
            for b in list.quadrants.into_iter().filter(|&b| b != ABSENT).map(|b| b as Node) {
                if !near(a, b) && !near(b, a) && (a < b || !across(b, a)) {
                    add(a, b, true);
                }
            }
            let b = if usize::from(a) + 1 == nodes.len() { 0 } else { a + 1 };
            if with_tour && !(near(a, b) || near(b, a) || across(a, b) || across(b, a)) {
                add(a, b, false);
            }
        }
        let (units, usual_unit) = units(costs, lists);
        let mut graph = Self { edges, units, usual_unit, base: costs.penalties.clone() };
        graph.connect_clusters(costs, lists, stop);
        graph.connect_free_ends(costs, lists);
        graph
    }

    /// Adds the edges that are nearest under the present penalties.
    pub fn rescan(&mut self, costs: &Costs, stop: &Stop) {
        let lists = costs.neighbours(&costs.nodes().collect::<Vec<_>>(), stop);
        let edges = costs.nodes().zip(&lists).flat_map(|(a, list)| {
            list.nearest.into_iter().filter(|&b| b != ABSENT).map(move |b| [a, b as Node])
        });
        self.extend(edges, false, costs);
        self.connect_clusters(costs, &lists, stop);
    }

    /// A node's penalty beyond the base.
    pub fn penalty(&self, node: Node, costs: &Costs) -> f32 {
        (costs.penalties[node] - self.base[node]) as f32
    }

    /// Adds bridges between the clusters that the nearest few neighbours form, then between the
    /// clusters that those bridges form, and so on.
    fn connect_clusters(&mut self, costs: &Costs, lists: &[Neighbours], stop: &Stop) {
        /// Neighbours that tie a node to its cluster. Fewer find smaller clusters, and take more scans.
        const TIES: usize = 3;
        if costs.source.is_metric() {
            return;
        }
        let mut clusters = UnionFind::new(costs.len());
        let near = costs.nodes().zip(lists).flat_map(|(a, list)| {
            list.nearest
                .into_iter()
                .take(TIES)
                .filter(|&b| b != ABSENT)
                .map(move |b| [a, b as Node])
        });
        let mut ties: Vec<[Node; 2]> = near.chain(costs.fixed_edges()).collect();
        while ties.iter().filter(|[a, b]| clusters.unite((*a).into(), (*b).into())).count() > 0 {
            ties = costs
                .bridges(&clusters.labels().iter().map(|&label| label as Node).collect(), stop);
            self.extend(ties.iter().copied(), true, costs);
            // Only each node's best bridge ties clusters together.
            ties.dedup_by_key(|edge| edge[0]);
        }
    }

    /// Adds free edges, unless it has them or they are missing.
    pub fn extend(&mut self, more: impl Iterator<Item = [Node; 2]>, bridge: bool, costs: &Costs) {
        let (before, base) = (self.edges.len(), &self.base);
        self.edges.extend(more.filter_map(|[a, b]| {
            let cost = Some(costs.plain(a, b)).filter(|&cost| cost < MISSING)?;
            Some(Edge { ends: [a, b], cost: (cost + base[a] + base[b]) as f32, bridge })
        }));
        if self.edges.len() > before {
            let key =
                |edge: &Edge| (edge.ends[0].min(edge.ends[1]), edge.ends[0].max(edge.ends[1]));
            self.edges.sort_by_key(key);
            self.edges.dedup_by_key(|edge| key(edge));
        }
    }

    fn connect_free_ends(&mut self, costs: &Costs, lists: &[Neighbours]) {
        let is_free_end = |&node: &Node| costs.source.is_free_end(node);
        for end in costs.nodes().filter(is_free_end) {
            // A node that has a fixed edge needs one neighbour, and the others two.
            let remoteness = |node: Node| {
                let needed =
                    lists[usize::from(node)].nearest[usize::from(costs.mates[node] == NO_NODE)];
                if needed == ABSENT {
                    MISSING
                } else {
                    costs.get(node, needed as Node) - 2 * costs.penalties[node]
                }
            };
            let eligible = |node: &Node| {
                !is_free_end(node) && costs.may_join(end, *node) && costs.mates[end] != *node
            };
            let mut choices: Vec<Node> = costs.nodes().filter(eligible).collect();
            choices.sort_by_cached_key(|&node| -remoteness(node));
            choices.truncate(END_CHOICES);
            self.units[end] = choices.iter().map(|&node| self.units[node]).fold(1.0, f32::max);
            self.edges.retain(|edge| {
                !(edge.ends.contains(&end) && edge.ends.iter().any(|n| choices.contains(n)))
            });
            self.edges.extend(choices.iter().map(|&node| Edge {
                ends: [end, node],
                cost: (self.base[end] + self.base[node]) as f32,
                bridge: true,
            }));
        }
    }
}

/// The factors make a unit about one edge of a good tour, among uniform points in the plane.
fn units(costs: &Costs, lists: &[Neighbours]) -> (NodeMap<f32>, f32) {
    let unit = |(node, list): (Node, &Neighbours)| {
        let known = list.nearest.partition_point(|&other| other != ABSENT);
        let cost = |rank: usize| costs.get(node, list.nearest[rank.min(known - 1)] as Node) as f32;
        match (known, costs.source.is_metric()) {
            (0, _) => 0.0,
            (_, true) => 0.3 * (cost(1) + cost(NEAREST - 1)),
            // Other costs may carry any offset, so only differences tell their scale.
            (_, false) => 0.6 * (cost(NEAREST - 1) - cost(0)),
        }
    };
    let mut units: NodeMap<f32> = costs.nodes().zip(lists).map(unit).collect();
    let mut sorted: Vec<f32> = units.iter().copied().filter(|&unit| unit > 0.0).collect();
    let middle = sorted.len() / 2;
    let typical = if sorted.is_empty() {
        1024.0
    } else {
        *sorted.select_nth_unstable_by(middle, f32::total_cmp).1
    };
    // Neighbours that all tie, or that include a "no road" entry, say nothing of the scale.
    let most = if costs.source.is_metric() { f32::INFINITY } else { 1000.0 * typical };
    units.iter_mut().filter(|unit| **unit <= 0.0 || **unit > most).for_each(|unit| *unit = typical);
    (units, typical)
}
