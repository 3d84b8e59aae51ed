//! Quick tours over the whole instance, for the problems that a space-filling curve serves badly.

use super::fragments::Fragments;
use crate::geometry::metric::Norm;
use crate::geometry::neighbours;
use crate::reduction::{Instance, NONE};
use crate::source::FREE_END;
use crate::support::bit_set::BitSet;
use crate::support::stop::Stop;

/// A first tour, if the problem needs one and there was time to finish it.
pub fn tour(instance: &Instance, order: &[u32], stop: &Stop) -> Option<Vec<u32>> {
    match instance.source.metric() {
        _ if stop.is_due() => None,
        None => nearest_neighbour_tour(instance, order, stop),
        Some(metric) => {
            instance.has_many_fixed_edges().then(|| greedy_tour(instance, metric.norm, order, stop))
        }
    }
}

/// Without positions: always on to the nearest node left, so that a run that ends early has a fair
/// tour.
fn nearest_neighbour_tour(instance: &Instance, order: &[u32], stop: &Stop) -> Option<Vec<u32>> {
    // The nodes by which a city not yet seen can be entered, and their sites.
    let is_entry = |&node: &u32| instance.site(node) != FREE_END && !instance.is_exit(node);
    let mut left: Vec<u32> = order.iter().copied().filter(is_entry).collect();
    left.sort_unstable();
    let mut sites = instance.sites(&left, 0..left.len());
    let (mut tour, mut next) = (Vec::with_capacity(order.len()), Some(order[0]));
    let mut seen = BitSet::default();
    while let Some(entry) = next {
        for node in [entry, instance.mate(entry)].into_iter().filter(|&node| node != NONE) {
            tour.push(node);
            seen.insert(node);
            if let Ok(at) = left.binary_search(&node) {
                left.remove(at);
                sites.remove(at);
            }
        }
        (!stop.is_due()).then_some(())?;
        let costs = instance.source.cost_table(&[instance.site(tour[tour.len() - 1])], &sites);
        let costs = costs.into_iter().zip(&left);
        next = costs.reduce(|a, b| if b.0 < a.0 { b } else { a }).map(|best| *best.1);
    }
    // A chain that can be entered only at a terminal is not reached on the way.
    tour.extend(order.iter().filter(|&&node| !seen.contains(node)));
    Some(tour)
}

/// For many fixed edges: the greedy heuristic. A cluster cannot build a good subtour when its nodes'
/// mates lie in other clusters.
fn greedy_tour(instance: &Instance, norm: Norm, order: &[u32], stop: &Stop) -> Vec<u32> {
    let (points, node) =
        (instance.points(order, 0..order.len()), |place: u32| order[place as usize]);
    let mut fragments = Fragments::new(order.len());
    let fixed = (0..order.len()).filter(|&place| instance.is_fixed(order, place));
    fixed.for_each(|place| fragments.offer([place as u32, ((place + 1) % order.len()) as u32]));
    let places = fragments.finish(
        |ends| {
            let site = |at: usize| (points[ends[at] as usize], instance.is_exit(node(ends[at])));
            neighbours::among(ends.len(), site, instance.directed, norm, stop)
        },
        |a, b| instance.distance(node(a), node(b)) as f32,
        |a, b| instance.may_join(node(a), node(b)),
    );
    places.into_iter().map(node).collect()
}
