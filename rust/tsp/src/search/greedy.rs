//! A window's starting tours, by the greedy heuristic on penalised costs.

use fastrand::Rng;

use super::candidates::Candidates;
use super::costs::Costs;
use super::tour::Tour;
use crate::construction::fragments::{Fragments, light_to_heavy};
use crate::support::node::Node;
use crate::support::stop::Stop;

/// How much noise is added to each weight, in local units. More gives variety, and worse tours.
const NOISE: f32 = 0.26;
/// What an edge of the incumbent gains, in local units. More saves mending, and costs variety.
const FAVOUR: f32 = 0.03;

/// The greedy tour that starts from some edges.
pub fn tour(costs: &Costs, candidates: &Candidates, first_edges: &[[Node; 2]]) -> Tour {
    shifted(costs, candidates, first_edges, |_, _| 0.0)
}

/// The same on noisy weights, for an initial population.
pub fn randomised(
    costs: &Costs,
    candidates: &Candidates,
    first_edges: &[[Node; 2]],
    incumbent: &Tour,
    rng: &mut Rng,
) -> Tour {
    shifted(costs, candidates, first_edges, |a, b| {
        let unit = candidates.units[a].min(candidates.units[b]);
        let blur = NOISE * (f32::from(rng.u16(..)) / 65536.0 - 0.5);
        unit * (blur - FAVOUR * f32::from(incumbent.has_edge(a, b)))
    })
}

fn shifted(
    costs: &Costs,
    candidates: &Candidates,
    first_edges: &[[Node; 2]],
    mut shift: impl FnMut(Node, Node) -> f32,
) -> Tour {
    let mut fragments = Fragments::new(costs.len());
    let first = costs.fixed_edges().chain(first_edges.iter().copied());
    first.for_each(|edge| fragments.offer(edge.map(u32::from)));
    let edges = &candidates.promising;
    let weights = edges.iter().map(|&([a, b], weight)| weight + shift(a, b));
    light_to_heavy(weights).for_each(|number| fragments.offer(edges[number].0.map(u32::from)));
    let narrow = |nodes: &[u32]| nodes.iter().map(|&node| node as Node).collect::<Vec<_>>();
    let (order, _) = fragments.finish(
        costs.nodes().map(u32::from).collect(),
        None,
        |ends| costs.neighbours(&narrow(ends), &Stop::default()),
        |a, b| costs.get(a as Node, b as Node) as f32,
        |a, b| costs.may_join(a as Node, b as Node),
    );
    Tour::new(narrow(&order), costs)
}
