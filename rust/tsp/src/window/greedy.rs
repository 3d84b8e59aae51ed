//! A window's starting tours, by greedy matching on penalised costs.

use fastrand::Rng;

use super::candidates::Candidates;
use super::costs::Costs;
use super::graph::neighbours_among;
use super::node::Node;
use super::tour::Tour;
use crate::fragments::Fragments;
use crate::stop::Stop;

/// How much a founder's weights are blurred, in local units. More gives variety, and worse tours.
const NOISE: f32 = 0.26;
/// What an edge of the present tour gains, in local units. More saves mending, and costs variety.
const FAVOUR: f32 = 0.03;

/// The greedy tour that takes the `guide` edges first.
pub fn tour(costs: &Costs, candidates: &Candidates, guide: &[[Node; 2]]) -> Tour {
    shifted(costs, candidates, guide, |_, _| 0.0)
}

/// The same on blurred weights, for a population.
pub fn founder(
    costs: &Costs,
    candidates: &Candidates,
    guide: &[[Node; 2]],
    present: &Tour,
    rng: &mut Rng,
) -> Tour {
    shifted(costs, candidates, guide, |a, b| {
        let unit = candidates.units[a].min(candidates.units[b]);
        let blur = NOISE * (f32::from(rng.u16(..)) / 65536.0 - 0.5);
        unit * (blur - FAVOUR * f32::from(present.has_edge(a, b)))
    })
}

fn shifted(
    costs: &Costs,
    candidates: &Candidates,
    guide: &[[Node; 2]],
    mut shift: impl FnMut(Node, Node) -> f32,
) -> Tour {
    let mut fragments = Fragments::new(costs.len());
    let first = costs.fixed_edges().chain(guide.iter().copied());
    first.for_each(|edge| fragments.offer(edge.map(u32::from)));
    let edges = &candidates.promising;
    let weights = edges.iter().map(|&([a, b], weight)| weight + shift(a, b));
    fragments.offer_by_weight(weights, |number| edges[number].0.map(u32::from));
    let narrow = |nodes: &[u32]| nodes.iter().map(|&node| node as Node).collect::<Vec<_>>();
    let order = fragments.finish(
        |ends| neighbours_among(costs, &narrow(ends), &Stop::default()),
        |a, b| costs.get(a as Node, b as Node) as f32,
        |a, b| costs.may_join(a as Node, b as Node),
    );
    Tour::new(narrow(&order), costs)
}
