//! A long ascent for the lower bound, in stages with an exact tree after each.

use super::ascent::{self, StepSchedule};
use crate::search::costs::Costs;
use crate::search::graph::Graph;
use crate::search::task::Task;
use crate::support::node::{Cost, Node};
use crate::support::stop::Stop;

/// The first step, in local edge lengths. A bolder one moves clusters faster, and leaves more
/// noise.
const FIRST_STEP: f32 = 0.28;
/// The last step is the first times this, over the number of steps.
const FINENESS: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Stages {
    pub count: u32,
    pub steps: u32,
    /// The first nodes, whose penalties are wanted. Clusters that reach beyond them stay put.
    pub own: usize,
    /// Whether the task's nodes are in the order of a good tour. Its edges keep the ascent of a
    /// matrix from running away, and the starting penalties are then judged too.
    pub toured: bool,
}

/// The bound that some penalties give, and their tree's edges over the complete graph.
pub type ExactTree = (f64, Vec<[Node; 2]>);

/// Raises the window's Held-Karp bound. Returns the best one and its penalties, in the caller's
/// units. Each exact tree joins the sparse graph, or the ascent would drift to where that graph
/// misleads it; a stage that did so is taken back.
pub fn penalties(
    task: &Task,
    stages: Stages,
    stop: &Stop,
    exact_tree: impl Fn(&[f64]) -> ExactTree,
) -> (f64, Vec<f64>) {
    let mut costs = Costs::new(task);
    let mut graph = Graph::new(&costs, stages.toured, stop);
    graph.extend(task.assigned.iter().copied(), false, &costs);
    let fall = (FINENESS / (stages.count * stages.steps) as f32).powf(1.0 / stages.count as f32);
    let (mut first, mut best) = (FIRST_STEP, (f64::NEG_INFINITY, vec![0.0; costs.len()]));
    for stage in u32::from(!stages.toured)..=stages.count {
        if stage > 0 {
            let schedule = StepSchedule {
                steps: stages.steps,
                first,
                last: first * fall,
                movable: stages.own,
            };
            ascent::ascend(&graph, &mut costs, schedule, stop);
            first *= fall;
        }
        let penalties: Vec<f64> =
            costs.nodes().map(|node| costs.penalties[node] as f64 / costs.source.scale()).collect();
        let (bound, edges) = exact_tree(&penalties);
        graph.extend(edges.into_iter(), false, &costs);
        if bound > best.0 {
            best = (bound, penalties);
        } else {
            costs.nodes().zip(&best.1).for_each(|(node, kept)| {
                costs.penalties[node] = (kept * costs.source.scale()) as Cost
            });
        }
    }
    best
}
