//! The bound of a matrix or of a few points, with an exact tree over every pair.

use crate::construction::assignment::Assignment;
use crate::construction::held_karp;
use crate::model::problem::Problem;
use crate::reduction::Instance;
use crate::search;
use crate::search::parameters::SearchParameters;
use crate::search::relaxation::stages::{self, ExactTree, Stages};
use crate::search::task::Task;
use crate::spanning::prim;
use crate::support::error::Result;
use crate::support::node::Node;
use crate::support::stop::Stop;
use crate::support::sum::KahanSum;

/// More steps raise the bound by under a hundredth of a percent.
const STAGES: Stages = Stages { count: 5, steps: 240, own: usize::MAX, toured: true };

pub fn bound(problem: &Problem, stop: &Stop) -> Result<f64> {
    // Repeated points stay: under rounding, a tour can gain by keeping them apart.
    let (instance, nodes) = Instance::new(problem, usize::MAX)?;
    if let Some(order) = held_karp::solve(&instance, &nodes).or(nodes.is_empty().then(Vec::new)) {
        let length = instance.score(&order).length();
        return Ok(if length.fract() == 0.0 { length } else { KahanSum::of([length]).at_least() });
    }
    let parameters = SearchParameters { restart: true, ..SearchParameters::descent(4) };
    let assignment = Assignment::is_needed(&instance, &nodes)
        .then(|| Assignment::solve(&instance, &nodes, stop))
        .flatten();
    let task =
        |nodes: &[u32]| Task::whole(&instance, nodes).with_assignment(nodes, assignment.as_ref());
    let toured = search::improve(&Task { parameters, ..task(&nodes) }, stop);
    let nodes: Vec<u32> = toured.iter().map(|&node| nodes[usize::from(node)]).collect();
    let exact_tree = |penalties: &[f64]| one_tree(&instance, &nodes, penalties, stop);
    let held_karp = stages::penalties(&task(&nodes), STAGES, stop, exact_tree).0;
    Ok(assignment.as_ref().map_or(held_karp, |assignment| assignment.bound.max(held_karp)))
}

/// The minimum spanning tree that holds every fixed edge, plus the second-lightest edge at the
/// first node: a tour less the heavier of that node's edges is such a tree.
fn one_tree(instance: &Instance, nodes: &[u32], penalties: &[f64], stop: &Stop) -> ExactTree {
    const FIXED: f64 = f64::NEG_INFINITY;
    let weight = |a: usize, b: usize| match (nodes[a], nodes[b]) {
        (from, to) if instance.mate(from) == to => FIXED,
        (from, to) if instance.may_join(from, to) => {
            instance.distance(from, to) + penalties[a] + penalties[b]
        }
        _ => f64::INFINITY,
    };
    let (mut total, mut edges, mut spanned) = (KahanSum::default(), Vec::new(), 1);
    total.add(instance.constant_length());
    penalties.iter().for_each(|penalty| total.add(-2.0 * penalty));
    let mut at_first: Vec<f64> = (1..nodes.len()).map(|node| weight(0, node)).collect();
    total.add(*at_first.select_nth_unstable_by(1, f64::total_cmp).1);
    let weights_from = |a: usize| move |&b: &usize| weight(a, b);
    prim::span((0..nodes.len()).collect(), weights_from, stop, |a, b, cost| {
        total.add(if cost == FIXED { penalties[a] + penalties[b] } else { cost });
        edges.extend((cost != FIXED).then_some([a as Node, b as Node]));
        spanned += 1;
    });
    (if spanned == nodes.len() { total.at_least() } else { f64::INFINITY }, edges)
}
