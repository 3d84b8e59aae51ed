//! Exchanges that join subtours, where sites have no positions: each adds an edge of the neighbour graph.

use super::weave::{Exchange, Subtours};
use crate::reduction::{Instance, NONE};
use crate::source::FREE_END;
use crate::source::neighbour_graph::NeighbourGraph;
use crate::support::par;

/// The pairs of nodes that are tried for one subtour. More find a cheaper join.
const TRIED: usize = 2_000;

/// Exchanges with their costs; at least one for every subtour but the largest.
pub fn exchanges_by_neighbours(
    instance: &Instance,
    graph: &NeighbourGraph,
    subtours: &Subtours,
) -> Vec<(f64, Exchange)> {
    let order = &subtours.order;
    // The place of each site's entry.
    let mut places = vec![NONE; graph.sites()];
    let entries = order
        .iter()
        .zip(0..)
        .filter(|(node, _)| instance.city(**node).is_some() && !instance.is_exit(**node));
    entries.for_each(|(&node, place)| places[instance.site(node) as usize] = place);
    // The free edges at a place: where each starts, and its two nodes.
    let edges = |place: usize| {
        let whole = subtours.places(subtours.holding(place));
        let before = if place == whole.start { whole.end - 1 } else { place - 1 };
        let after = if place + 1 == whole.end { whole.start } else { place + 1 };
        let edges = [[before, place], [place, after]].map(|[a, b]| (a, [order[a], order[b]]));
        // Two mates alone have one fixed edge and one free one.
        let is_free = move |&(at, [a, b]): &(usize, [u32; 2])| {
            instance.mate(a) != b || (whole.len(), at) == (2, whole.start + 1)
        };
        edges.into_iter().filter(is_free)
    };
    // A missing edge must outweigh all others, and still cancel against another.
    let cost = |a: u32, b: u32| graph.estimate(instance.end(a), instance.end(b)).min(1e305);
    let exchanges = |[one, other]: [usize; 2]| {
        edges(one).flat_map(move |(first, [a, b])| {
            edges(other).flat_map(move |(second, [c, d])| {
                let ways = [(true, c, d), (false, d, c)].into_iter();
                ways.filter(move |way| instance.may_join(a, way.1)).map(move |(reversing, c, d)| {
                    let change = (cost(a, c) - cost(a, b)) + (cost(b, d) - cost(c, d));
                    (change, Exchange { places: [first, second], reversing })
                })
            })
        })
    };
    let largest = (0..subtours.count())
        .map(|at| subtours.places(at))
        .max_by_key(|at| at.len())
        .unwrap_or_default();
    let found = par::map(subtours.count(), |subtour| {
        let own = Some(subtours.places(subtour)).filter(|own| *own != largest).unwrap_or_default();
        let leaving = own.clone().filter(|&at| {
            instance.site(order[at]) != FREE_END && instance.is_exit(order[at]) == instance.directed
        });
        let near = leaving.flat_map(|at| {
            let near = graph.of(instance.site(order[at])).iter().map(|&to| places[to as usize]);
            near.filter(|&to| to != NONE && !own.contains(&(to as usize)))
                .map(move |to| [at, to as usize])
        });
        let mut pairs: Vec<[usize; 2]> = near.collect();
        if pairs.is_empty() {
            pairs.extend(largest.clone().zip(own.cycle()).map(|(to, at)| [at, to]));
        }
        let tried = pairs.iter().copied().step_by(pairs.len() / TRIED + 1);
        tried.flat_map(exchanges).collect::<Vec<_>>()
    });
    found.concat()
}
