//! Easier problems whose solutions show which edges a good tour uses: the minimum 1-tree, and in a
//! directed problem the assignment. Their dual values become the *penalties* of the nodes.

mod ascent;
mod assignment;
mod moats;
pub mod stages;

use self::ascent::StepSchedule;
pub(super) use self::ascent::alphas;
use super::costs::Costs;
use super::graph::Graph;
use super::parameters::SearchParameters;
use crate::support::node::Node;
use crate::support::stop::Stop;

/// Sets the penalties. Returns the window's sparse graph, and the assignment's edges if it has one.
pub(super) fn penalise(
    costs: &mut Costs,
    parameters: &SearchParameters,
    stop: &Stop,
) -> (Graph, Vec<[Node; 2]>) {
    let mut schedule = StepSchedule::of_search(parameters);
    let assigned = assignment::solve(costs, stop).unwrap_or_default();
    let mut graph = Graph::new(costs, !parameters.restart, stop);
    graph.extend(assigned.iter().copied(), costs);
    if !assigned.is_empty() {
        schedule = schedule.gentler();
    }
    ascent::ascend(&graph, costs, schedule, stop);
    if !costs.source.is_metric() && !stop.is_due() {
        // The true neighbours show only under the penalties.
        graph.rescan(costs, stop);
        ascent::ascend(&graph, costs, schedule.gentler(), stop);
    }
    (graph, assigned)
}
