//! Quick tours over the whole instance, for the problems that a space-filling curve serves badly.

use crate::fragments::Fragments;
use crate::geometry::neighbours;
use crate::store::Store;

/// For a matrix: always on to the nearest node left, so that a run that ends early has a fair tour.
pub fn nearest_neighbour_tour(store: &Store, order: &[u32]) -> Vec<u32> {
    let mut left = order.to_vec();
    left.sort_unstable();
    let (mut tour, mut next) = (Vec::with_capacity(order.len()), Some(order[0]));
    while let Some(entry) = next {
        for node in [entry, store.mate(entry)] {
            if let Ok(at) = left.binary_search(&node) {
                tour.push(left.remove(at));
            }
        }
        let last = tour[tour.len() - 1];
        let reachable = left.iter().filter(|&&node| store.may_join(last, node));
        next = reachable
            .map(|&node| (store.distance(last, node), node))
            .reduce(|a, b| if b.0 < a.0 { b } else { a })
            .map(|best| best.1);
    }
    tour
}

/// For many fixed edges: greedy matching. A cluster cannot build a good subtour when its nodes'
/// mates lie in other clusters.
pub fn greedy_tour(store: &Store, order: &[u32]) -> Vec<u32> {
    let (points, node) = (store.points(order, 0..order.len()), |place: u32| order[place as usize]);
    let mut fragments = Fragments::new(order.len());
    let fixed = (0..order.len()).filter(|&place| store.is_fixed(order, place));
    fixed.for_each(|place| fragments.offer([place as u32, ((place + 1) % order.len()) as u32]));
    let places = fragments.finish(
        |ends| {
            let site = |at: usize| (points[ends[at] as usize], store.is_exit(node(ends[at])));
            neighbours::among(ends.len(), site, store.directed, store.metric.norm)
        },
        |a, b| store.between(points[a as usize], points[b as usize]) as f32,
        |a, b| store.may_join(node(a), node(b)),
    );
    places.into_iter().map(node).collect()
}
