//! The bound of a matrix or of a few points, with Prim's algorithm over every pair.

use crate::error::Result;
use crate::exact;
use crate::plan::Round;
use crate::problem::Problem;
use crate::rounds::scope::Scope;
use crate::stop::Stop;
use crate::store::Store;
use crate::sum::Total;
use crate::window::{self, ExactTree, Node, Stages, Task};

const STAGES: Stages = Stages { count: 5, steps: 240, own: usize::MAX, toured: true };

pub fn bound(problem: &Problem, stop: &Stop) -> Result<f64> {
    // Repeated points stay: under rounding, a tour can gain by keeping them apart.
    let (store, nodes) = Store::new(problem, usize::MAX)?;
    if let Some(order) = exact::solve(&store, &nodes).or(nodes.is_empty().then(Vec::new)) {
        let length = store.score(&order).length();
        return Ok(if length.fract() == 0.0 { length } else { Total::of([length]).at_least() });
    }
    let task = |nodes: &[u32]| {
        Task::of(&store, nodes, (0..nodes.len()).map(|at| store.is_fixed(nodes, at)).collect())
    };
    let toured = window::improve(
        &Task { recipe: Round::descent(Scope::Build, 4).recipe, ..task(&nodes) },
        stop,
    );
    let nodes: Vec<u32> = toured.order.iter().map(|&node| nodes[usize::from(node)]).collect();
    Ok(window::penalties(&task(&nodes), STAGES, stop, |penalties| {
        one_tree(&store, &nodes, penalties, stop)
    })
    .0)
}

/// The minimum spanning tree that holds every fixed edge, plus the second-lightest edge at the
/// first node: a tour less the heavier of that node's edges is such a tree.
fn one_tree(store: &Store, nodes: &[u32], penalties: &[f64], stop: &Stop) -> ExactTree {
    const FIXED: f64 = f64::NEG_INFINITY;
    let weight = |a: usize, b: usize| match (nodes[a], nodes[b]) {
        (from, to) if store.mate(from) == to => FIXED,
        (from, to) if store.may_join(from, to) => {
            store.distance(from, to) + penalties[a] + penalties[b]
        }
        _ => f64::INFINITY,
    };
    let (mut total, mut edges) = (Total::default(), Vec::new());
    total.add(store.constant_length());
    penalties.iter().for_each(|penalty| total.add(-2.0 * penalty));
    let mut outside: Vec<(f64, usize, usize)> =
        (1..nodes.len()).map(|node| (weight(0, node), 0, node)).collect();
    let mut at_first: Vec<f64> = outside.iter().map(|item| item.0).collect();
    total.add(*at_first.select_nth_unstable_by(1, f64::total_cmp).1);
    while let Some(next) = (0..outside.len()).min_by(|&a, &b| outside[a].0.total_cmp(&outside[b].0))
    {
        let (cost, parent, node) = outside.remove(next);
        total.add(if cost == FIXED { penalties[parent] + penalties[node] } else { cost });
        edges.extend(cost.is_finite().then_some([parent as Node, node as Node]));
        if stop.is_due() {
            break;
        }
        for (cost, parent, other) in &mut outside {
            let through = weight(node, *other);
            if through < *cost {
                (*cost, *parent) = (through, node);
            }
        }
    }
    (total.at_least(), edges)
}
