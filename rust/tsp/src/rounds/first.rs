//! Quick tours over the whole instance, for the problems that a space-filling curve serves badly.

use crate::fragments::Fragments;
use crate::geometry::neighbours;
use crate::problem::Matrix;
use crate::stop::Stop;
use crate::store::{NONE, NodeSet, Store};

/// A first tour, if the problem needs one and there was time to finish it.
pub fn tour(store: &Store, order: &[u32], stop: &Stop) -> Option<Vec<u32>> {
    match store.matrix() {
        _ if stop.is_due() => None,
        Some(matrix) => nearest_neighbour_tour(store, matrix, order, stop),
        None => store.is_tangled().then(|| greedy_tour(store, order, stop)),
    }
}

/// For a matrix: always on to the nearest node left, so that a run that ends early has a fair tour.
fn nearest_neighbour_tour(
    store: &Store,
    matrix: &Matrix,
    order: &[u32],
    stop: &Stop,
) -> Option<Vec<u32>> {
    // The nodes by which a city not yet seen can be entered. Terminals have no city.
    let entry = |&node: &u32| Some((node, store.city(node).filter(|_| !store.is_exit(node))?));
    let mut left: Vec<(u32, u32)> = order.iter().filter_map(entry).collect();
    left.sort_unstable();
    let (mut tour, mut next) = (Vec::with_capacity(order.len()), Some(order[0]));
    let mut seen = NodeSet::default();
    while let Some(entry) = next {
        for node in [entry, store.mate(entry)].into_iter().filter(|&node| node != NONE) {
            tour.push(node);
            seen.insert(node);
            if let Ok(at) = left.binary_search_by_key(&node, |item| item.0) {
                left.remove(at);
            }
        }
        (!stop.is_due()).then_some(())?;
        let row = matrix.row(store.city(tour[tour.len() - 1]).unwrap_or(0) as usize);
        let costs = left.iter().map(|&(node, city)| (row[city as usize], node));
        next = costs.reduce(|a, b| if b.0 < a.0 { b } else { a }).map(|best| best.1);
    }
    // A chain that can be entered only at a terminal is not reached on the way.
    tour.extend(order.iter().filter(|&&node| !seen.contains(node)));
    Some(tour)
}

/// For many fixed edges: greedy matching. A cluster cannot build a good subtour when its nodes'
/// mates lie in other clusters.
fn greedy_tour(store: &Store, order: &[u32], stop: &Stop) -> Vec<u32> {
    let (points, node) = (store.points(order, 0..order.len()), |place: u32| order[place as usize]);
    let mut fragments = Fragments::new(order.len());
    let fixed = (0..order.len()).filter(|&place| store.is_fixed(order, place));
    fixed.for_each(|place| fragments.offer([place as u32, ((place + 1) % order.len()) as u32]));
    let places = fragments.finish(
        |ends| {
            let site = |at: usize| (points[ends[at] as usize], store.is_exit(node(ends[at])));
            neighbours::among(ends.len(), site, store.directed, store.metric.norm, stop)
        },
        |a, b| store.between(points[a as usize], points[b as usize]) as f32,
        |a, b| store.may_join(node(a), node(b)),
    );
    places.into_iter().map(node).collect()
}
