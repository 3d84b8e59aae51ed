//! A window's starting tours, by greedy matching on penalised costs.

use fastrand::Rng;

use super::candidates::Candidates;
use super::costs::Costs;
use super::graph::neighbours_among;
use super::node::{NO_NODE, Node};
use super::tour::Tour;
use crate::fragments::Fragments;
use crate::stop::Stop;

/// A greedy tour that takes the `guide` edges first. Each other edge's weight is blurred by up to
/// `noise` local edge lengths.
pub fn tour(
    costs: &Costs,
    candidates: &Candidates,
    guide: &[[Node; 2]],
    noise: f32,
    rng: &mut Rng,
) -> Tour {
    let mut fragments = Fragments::new(costs.len());
    let fixed = costs
        .nodes()
        .filter(|&node| costs.mates[node] != NO_NODE)
        .map(|node| [node, costs.mates[node]]);
    fixed.chain(guide.iter().copied()).for_each(|edge| fragments.offer(edge.map(u32::from)));
    let blur = |&([a, b], weight): &([Node; 2], f32)| {
        let unit = candidates.units[a].min(candidates.units[b]);
        weight + noise * unit * (f32::from(rng.u16(..)) / 65536.0 - 0.5)
    };
    let edges = &candidates.promising;
    fragments.offer_by_weight(edges.iter().map(blur), |number| edges[number].0.map(u32::from));
    let narrow = |nodes: &[u32]| nodes.iter().map(|&node| node as Node).collect::<Vec<_>>();
    let order = fragments.finish(
        |ends| neighbours_among(costs, &narrow(ends), &Stop::default()),
        |a, b| costs.get(a as Node, b as Node) as f32,
        |a, b| costs.may_join(a as Node, b as Node),
    );
    Tour::new(narrow(&order), costs)
}
