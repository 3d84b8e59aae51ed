//! Quick tours over the whole instance, for the problems that a space-filling curve serves badly.

use super::fragments::{Fragments, OFFERS};
use super::{patching, transport};
use crate::geometry::curve;
use crate::geometry::metric::Metric;
use crate::geometry::neighbours::{self, Neighbours};
use crate::reduction::{Instance, NONE};
use crate::source::FREE_END;
use crate::source::neighbour_graph::NeighbourGraph;
use crate::support::bit_set::BitSet;
use crate::support::par;
use crate::support::stop::Stop;

/// The greedy heuristic has stalled if it leaves a loose path for every so many nodes.
const STALLED: usize = 1_000;
/// Below this many nodes that sign is unreliable, and a second tour takes only milliseconds.
const FEW_NODES: usize = 5_000;
/// Points whose neighbours are held at once, at 150 bytes each. With fewer, more lie at a border.
const BATCH: usize = 1 << 16;

/// A first tour, if the problem needs one and there was time to finish it.
pub fn tour(instance: &Instance, order: &[u32], stop: &Stop) -> Option<Vec<u32>> {
    match instance.source.metric() {
        _ if stop.is_due() => None,
        None => match instance.source.neighbour_graph() {
            Some(graph) => Some(sparse_greedy_tour(instance, graph, order, stop)),
            None => nearest_neighbour_tour(instance, order, stop),
        },
        Some(_) if !instance.has_many_fixed_edges() => None,
        Some(metric) => {
            let (greedy, left) = greedy_tour(instance, metric, order, true, stop);
            let other = match () {
                () if stop.is_due() || !instance.problem.has_strokes() => None,
                () if instance.directed => (STALLED * left > order.len()
                    || order.len() < FEW_NODES)
                    .then(|| transport::tour(instance, metric, order, stop)),
                () => has_stray_edges(instance, &greedy)
                    .then(|| alternating_tour(instance, metric, order, stop)),
            };
            other
                .flatten()
                .filter(|other| instance.score(other) < instance.score(&greedy))
                .or(Some(greedy))
        }
    }
}

/// Greedy matching leaves long edges where the ends lie along lines, and only a change to every
/// edge in between would mend them. Taking every other edge of a path through all the ends leaves
/// none. Two ends may be passed over, and go to the terminals or to each other.
fn alternating_tour(
    instance: &Instance,
    metric: Metric,
    order: &[u32],
    stop: &Stop,
) -> Option<Vec<u32>> {
    let (ends, terminals): (Vec<u32>, Vec<u32>) =
        order.iter().partition(|&&node| instance.city(node).is_some());
    let path = greedy_tour(instance, metric, &ends, false, stop).0;
    (!stop.is_due()).then_some(())?;
    let steps = instance.source.costs_along(&instance.sites(&path, 0..path.len()));
    let rest = |a: u32, b: u32| match terminals[..] {
        [one, other] => instance.distance(a, one) + instance.distance(b, other),
        _ => instance.distance(a, b),
    };
    // `change` is what taking the odd steps in place of the even ones costs, up to a place.
    let (mut change, mut from, mut best) = (0.0, (0.0, 0), (0.0, None));
    for even in (0..path.len()).step_by(2) {
        from = if change > from.0 { (change, even) } else { from };
        change -= steps[even];
        let cost = change - from.0 + rest(path[from.1], path[even + 1]);
        best = if cost < best.0 { (cost, Some([from.1, even + 1])) } else { best };
        change += steps.get(even + 1).unwrap_or(&0.0);
    }
    let mut partners = vec![NONE; instance.node_count()];
    let mut pair = |a: u32, b: u32| (partners[a as usize], partners[b as usize]) = (b, a);
    let matched = (0..path.len()).filter(|at| best.1.is_none_or(|passed| !passed.contains(at)));
    matched
        .map(|at| path[at])
        .collect::<Vec<_>>()
        .as_chunks()
        .0
        .iter()
        .for_each(|&[a, b]| pair(a, b));
    match (best.1.map(|passed| passed.map(|at| path[at])), &terminals[..]) {
        (Some([a, b]), &[one, other]) => {
            [[a, one], [b, other]].into_iter().for_each(|[a, b]| pair(a, b))
        }
        (Some([a, b]), _) => pair(a, b),
        (None, _) => {}
    }
    let joins = path.windows(3).flat_map(|near| [[near[0], near[1]], [near[0], near[2]]]);
    Some(patching::patch(instance, order, partners, joins))
}

/// Whether much of a tour's length is in a few long edges. Among random strokes, the longest share
/// `q` of a greedy tour's edges holds a little over `√q` of it.
fn has_stray_edges(instance: &Instance, order: &[u32]) -> bool {
    let lengths = par::ranges(order.len()).flat_map(|places| instance.edge_lengths(order, places));
    let mut lengths: Vec<f64> = lengths.filter(|&length| length > 0.0).collect();
    let (total, count) = (lengths.iter().sum::<f64>(), lengths.len());
    [count / 20, count / 1_000].into_iter().filter(|&longest| longest > 0).any(|longest| {
        let edges = lengths.select_nth_unstable_by(longest, |a, b| b.total_cmp(a)).0;
        edges.iter().sum::<f64>() > 1.7 * (longest as f64 / count as f64).sqrt() * total
    })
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
        let costs = instance.source.rough_row(instance.site(tour[tour.len() - 1]), &sites);
        let costs = costs.into_iter().zip(&left);
        next = costs.reduce(|a, b| if b.0 < a.0 { b } else { a }).map(|best| *best.1);
    }
    // A chain that can be entered only at a terminal is not reached on the way.
    tour.extend(order.iter().filter(|&&node| !seen.contains(node)));
    Some(tour)
}

/// For many fixed edges: the greedy heuristic, with those edges or without. A cluster cannot build
/// a good subtour when its nodes' mates lie in other clusters.
fn greedy_tour(
    instance: &Instance,
    metric: Metric,
    order: &[u32],
    with_fixed: bool,
    stop: &Stop,
) -> (Vec<u32>, usize) {
    let points = |places: &[u32]| {
        let nodes: Vec<u32> = places.iter().map(|&place| order[place as usize]).collect();
        instance.points(&nodes, 0..nodes.len())
    };
    let (mut places, free_ends): (Vec<u32>, Vec<u32>) =
        (0..order.len() as u32).partition(|&at| instance.site(order[at as usize]) != FREE_END);
    curve::sort(&mut places, &points);
    places.extend(free_ends);
    let neighbours = |ends: &[u32]| {
        let points = points(ends);
        let site = |at: usize| (points[at], instance.is_exit(order[ends[at] as usize]));
        neighbours::among(ends.len(), site, instance.directed, metric.norm, stop)
    };
    let cost = |a: u32, b: u32| instance.distance(order[a as usize], order[b as usize]);
    greedy(instance, order, with_fixed, places, Some(BATCH), neighbours, cost)
}

/// The greedy heuristic on a neighbour graph.
fn sparse_greedy_tour(
    instance: &Instance,
    graph: &NeighbourGraph,
    order: &[u32],
    stop: &Stop,
) -> Vec<u32> {
    let end = |place: u32| instance.end(order[place as usize]);
    let neighbours = |places: &[u32]| {
        let lists = graph.among(&Vec::from_iter(places.iter().copied().map(end)), OFFERS, stop);
        lists.iter().map(|list| Neighbours::of(list.iter().copied())).collect()
    };
    let all = (0..order.len() as u32).collect();
    greedy(instance, order, true, all, None, neighbours, |a, b| graph.estimate(end(a), end(b))).0
}

/// A greedy tour, from the neighbours and the costs among places of `order`; and the number of
/// paths that were left when near ends gave out. See [`Fragments::finish`].
fn greedy(
    instance: &Instance,
    order: &[u32],
    with_fixed: bool,
    ends: Vec<u32>,
    batch: Option<usize>,
    neighbours: impl Fn(&[u32]) -> Vec<Neighbours>,
    cost: impl Fn(u32, u32) -> f64,
) -> (Vec<u32>, usize) {
    let mut fragments = Fragments::new(order.len());
    let fixed = (0..order.len()).filter(|&place| with_fixed && instance.is_fixed(order, place));
    fixed.for_each(|place| fragments.offer([place as u32, ((place + 1) % order.len()) as u32]));
    // The top bits of a cost sort as it does, at any scale.
    let weight =
        |cost: f64| f32::from_bits((cost.abs().to_bits() >> 33) as u32).copysign(cost as f32);
    let may_join = |a: u32, b: u32| instance.may_join(order[a as usize], order[b as usize]);
    let (places, left) =
        fragments.finish(ends, batch, neighbours, |a, b| weight(cost(a, b)), may_join);
    (places.into_iter().map(|place| order[place as usize]).collect(), left)
}
