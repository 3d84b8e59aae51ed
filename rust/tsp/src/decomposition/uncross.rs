//! Removes every crossing from a tour in the plane, with exact predicates.
//!
//! Crossings can hide between windows and below the resolution of a window's costs. Both ways of
//! undoing a crossing shorten the tour, so all can be undone at once, each in the way that keeps
//! the tour whole. New edges may cross again; the passes end because the tour keeps shrinking.

use std::collections::HashSet;

use robust::{Coord, orient2d};

use super::weave::{Exchange, Subtours};
use crate::geometry::metric::Point;
use crate::geometry::{Bounds, is_somewhere};
use crate::reduction::Instance;
use crate::support::bit_set::BitSet;
use crate::support::par;
use crate::support::stop::Stop;
use crate::support::union_find::UnionFind;

/// Consecutive edges under one box of the search tree. Fewer search faster, and take more memory.
const GROUP: usize = 24;
/// The same where only a few edges search.
const WIDE_GROUP: usize = 64;

/// With `changed`, only the edges at those nodes can cross any other.
pub fn uncross(
    instance: &Instance,
    mut order: Vec<u32>,
    mut changed: Option<BitSet>,
    stop: &Stop,
) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(0);
    while !stop.is_due() {
        let mut crossings = crossings(instance, &order, changed.as_ref(), stop);
        if crossings.is_empty() || stop.is_due() {
            break;
        }
        // An edge that crosses many others is halved, on average, by a random one of them.
        rng.shuffle(&mut crossings);
        let mut gone = HashSet::new();
        crossings.retain(|&[a, b]| {
            !gone.contains(&a) && !gone.contains(&b) && gone.insert(a) && gone.insert(b)
        });
        let changed = changed.insert(BitSet::default());
        changed.extend(
            gone.iter().flat_map(|&place| [place, place + 1]).map(|at| order[at % order.len()]),
        );
        order = Subtours::single(order).exchange(&keep_whole(&crossings)).order;
    }
    order
}

/// Chooses how to undo each crossing. Undoing all without reversal leaves several cycles; the other
/// way, at a crossing between two of them, joins the two.
fn keep_whole(crossings: &[[usize; 2]]) -> Vec<Exchange> {
    let mut cuts = crossings.concat();
    cuts.sort_unstable();
    let ending_at = |place: usize| cuts.partition_point(|&cut| cut < place);
    let mut cycles = UnionFind::new(cuts.len());
    for [a, b] in crossings.iter().map(|places| places.map(ending_at)) {
        cycles.unite(a, (b + 1) % cuts.len());
        cycles.unite(b, (a + 1) % cuts.len());
    }
    let choose = |&places: &[usize; 2]| Exchange {
        places,
        reversing: cycles.unite(ending_at(places[0]), ending_at(places[1])),
    };
    crossings.iter().map(choose).collect()
}

/// The places of edges that cross; if `changed` is given, at least those that touch its nodes.
fn crossings(
    instance: &Instance,
    order: &[u32],
    changed: Option<&BitSet>,
    stop: &Stop,
) -> Vec<[usize; 2]> {
    let size = if changed.is_some() { WIDE_GROUP } else { GROUP };
    let places = |group: usize| group * size..order.len().min((group + 1) * size);
    let points = |group: usize| instance.points(order, places(group).start..places(group).end + 1);
    let mut levels =
        vec![par::map(order.len().div_ceil(size), |group| Bounds::around(points(group)))];
    while let Some(level) = levels.last().filter(|level| level.len() > 1) {
        levels.push(level.chunks(2).map(|pair| pair[0].union(pair[pair.len() - 1])).collect());
    }
    let edges_within = |group: usize, points: &[Point], within: &Bounds| {
        let edges = places(group)
            .zip(points.windows(2))
            .map(|(at, ends)| (at, [ends[0], ends[1]], Bounds::around([ends[0], ends[1]])));
        let real = |at: usize, ends: [Point; 2]| {
            ends.into_iter().all(is_somewhere) && !instance.is_fixed(order, at)
        };
        edges.filter(|edge| overlap(&edge.2, within) && real(edge.0, edge.1)).collect::<Vec<_>>()
    };
    let search = |group: usize| {
        let mut found = Vec::new();
        if stop.is_due() {
            return found;
        }
        if changed
            .is_some_and(|changed| !order[places(group)].iter().any(|&node| changed.contains(node)))
        {
            return found;
        }
        // When every group searches, each need only look at those after it.
        let first = if changed.is_some() { 0 } else { group };
        let (own, own_points) = (&levels[0][group], points(group));
        let mut pending = vec![(levels.len() - 1, 0_usize)];
        while let Some((level, index)) = pending.pop() {
            let Some(bounds) = levels[level].get(index) else { continue };
            if (index + 1) << level <= first || !overlap(own, bounds) {
                continue;
            }
            if level > 0 {
                pending.extend([(level - 1, 2 * index), (level - 1, 2 * index + 1)]);
                continue;
            }
            let others = edges_within(index, &points(index), own);
            for (a, ends, around) in edges_within(group, &own_points, bounds) {
                let others = others.iter().filter(|other| index != group || other.0 > a);
                let near =
                    others.filter(|other| overlap(&around, &other.2) & (a.abs_diff(other.0) > 1));
                found.extend(near.filter(|other| cross(ends, other.1)).map(|other| [a, other.0]));
            }
        }
        found
    };
    par::map(levels[0].len(), search).concat()
}

#[inline]
fn overlap(a: &Bounds, b: &Bounds) -> bool {
    (a.low[0] <= b.high[0])
        & (b.low[0] <= a.high[0])
        & (a.low[1] <= b.high[1])
        & (b.low[1] <= a.high[1])
}

/// Whether two segments meet in one point inside both.
fn cross(a: [Point; 2], b: [Point; 2]) -> bool {
    let plane = |[x, y, _]: Point| Coord { x, y };
    let splits = |line: [Point; 2], ends: [Point; 2]| {
        let [one, other] = ends.map(|end| orient2d(plane(line[0]), plane(line[1]), plane(end)));
        (one < 0.0 && other > 0.0) || (one > 0.0 && other < 0.0)
    };
    splits(a, b) && splits(b, a)
}
