//! A first tour by greedy matching over the whole instance, for problems of many fixed edges.
//!
//! A cluster cannot build a good subtour when its nodes' mates lie in other clusters.

use crate::fragments::Fragments;
use crate::geometry::neighbours;
use crate::store::Store;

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
