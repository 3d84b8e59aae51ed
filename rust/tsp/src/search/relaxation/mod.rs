//! The Held-Karp relaxation: *penalties* on the nodes, under which the minimum 1-tree shows which
//! edges a good tour uses. In a directed matrix they start from the assignment's prices.

mod ascent;
mod moats;
pub mod stages;

use self::ascent::StepSchedule;
pub(super) use self::ascent::alphas;
use super::costs::Costs;
use super::graph::Graph;
use super::task::Task;
use crate::support::stop::Stop;

/// Sets the penalties, and returns the window's sparse graph.
pub(super) fn penalise(costs: &mut Costs, task: &Task, stop: &Stop) -> Graph {
    let mut schedule = StepSchedule::of_search(&task.parameters);
    let mut graph = Graph::new(costs, !task.parameters.restart, stop);
    graph.extend(task.assigned.iter().copied(), false, costs);
    if !task.assigned.is_empty() {
        schedule = schedule.gentler();
    }
    ascent::ascend(&graph, costs, schedule, stop);
    if !costs.source.is_metric() && !stop.is_due() {
        // The true neighbours show only under the penalties.
        graph.rescan(costs, stop);
        ascent::ascend(&graph, costs, schedule.gentler(), stop);
    }
    graph
}
