//! A long ascent for the lower bound, in stages with an exact tree after each.

use super::ascent::{self, Pace};
use super::costs::Costs;
use super::graph::{Edge, Graph};
use super::node::Node;
use super::task::Task;
use crate::stop::Stop;

/// The first step, in local edge lengths. A bolder one moves clusters faster, and leaves more noise.
const FIRST_STEP: f32 = 0.28;
/// The last step is the first times this, over the number of steps.
const FINENESS: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Stages {
    pub count: u32,
    pub steps: u32,
    /// The first nodes, whose penalties are wanted. Clusters that reach beyond them stay put.
    pub own: usize,
}

/// Raises the window's Held-Karp bound. After each stage, `exact_tree` receives the penalties in the
/// caller's units, and returns the edges of their tree over the complete graph. Those join the
/// sparse graph, or the ascent would drift to where that graph misleads it.
pub fn penalties(
    task: &Task,
    stages: Stages,
    stop: &Stop,
    mut exact_tree: impl FnMut(&[f64]) -> Vec<[Node; 2]>,
) {
    let mut costs = Costs::new(task);
    let mut graph = Graph::new(&costs, false);
    let mut first = FIRST_STEP;
    let fall = (FINENESS / (stages.count * stages.steps) as f32).powf(1.0 / stages.count as f32);
    for _ in 0..stages.count {
        ascent::ascend(
            &graph,
            &mut costs,
            Pace { steps: stages.steps, first, last: first * fall, movable: stages.own },
            stop,
        );
        first *= fall;
        let penalties: Vec<f64> =
            costs.nodes().map(|node| costs.penalty(node) as f64 / costs.scale).collect();
        let edge = |[a, b]: [Node; 2]| Edge {
            ends: [a, b],
            cost: costs.plain(a, b) as f32,
            bridge: false,
        };
        graph.edges.extend(exact_tree(&penalties).into_iter().map(edge));
        let key = |edge: &Edge| (edge.ends[0].min(edge.ends[1]), edge.ends[0].max(edge.ends[1]));
        graph.edges.sort_unstable_by_key(key);
        graph.edges.dedup_by_key(|edge| key(edge));
    }
}
