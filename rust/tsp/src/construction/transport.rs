//! A first tour of directed strokes: each exit is matched to an entry, from coarse to fine.
//!
//! In a cross-hatch all exits have the same few nearest entries, so no greedy rule helps. Here the
//! exits, and apart from them the entries, are sorted along a space-filling curve and merged in
//! pairs, level by level. The matching of each level starts from that of the level above, and is
//! improved by letting neighbours trade partners. Its cycles are then patched.

use std::collections::VecDeque;

use super::patching;
use crate::geometry::metric::{Metric, Point};
use crate::geometry::neighbours::{self, ABSENT};
use crate::geometry::{centroid, curve};
use crate::reduction::{Instance, NONE};
use crate::support::par;
use crate::support::stop::Stop;

/// Neighbours that a point trades with. More find more trades, more slowly.
const NEAR: usize = 6;
/// The most looks at each point of a level, on average.
const LOOKS: usize = 12;

/// The points of one level on one side, and the nearest to each.
struct Side {
    points: Vec<Point>,
    near: Vec<[u32; NEAR]>,
}

impl Side {
    /// All levels, from the points themselves up to a single one.
    fn levels(points: Vec<Point>, metric: Metric, stop: &Stop) -> Vec<Self> {
        let halve = |points: &Vec<Point>| {
            (points.len() > 1)
                .then(|| points.chunks(2).map(|pair| centroid(pair.iter().copied())).collect())
        };
        let side = |points: Vec<Point>| {
            let lists =
                neighbours::among(points.len(), |at| (points[at], false), false, metric.norm, stop);
            Self {
                near: lists.iter().map(|list| std::array::from_fn(|at| list.nearest[at])).collect(),
                points,
            }
        };
        std::iter::successors(Some(points), halve).map(side).collect()
    }

    fn near(&self, at: u32) -> impl Iterator<Item = u32> {
        self.near[at as usize].into_iter().filter(|&other| other != ABSENT)
    }
}

/// The tour, unless the run stops first.
pub fn tour(instance: &Instance, metric: Metric, order: &[u32], stop: &Stop) -> Option<Vec<u32>> {
    let points = |nodes: &[u32]| instance.points(nodes, 0..nodes.len());
    let side = |exit: bool| {
        let is_own = |&node: &u32| instance.city(node).is_some() && instance.is_exit(node) == exit;
        let mut nodes: Vec<u32> = order.iter().copied().filter(is_own).collect();
        curve::sort(&mut nodes, &points);
        (Side::levels(points(&nodes), metric, stop), nodes)
    };
    let ((exit_levels, exits), (entry_levels, entries)) = par::join(|| side(true), || side(false));
    let mut matched = Vec::new();
    for (from, to) in exit_levels.iter().zip(&entry_levels).rev() {
        matched = refine(&matched, from.points.len());
        trade(&mut matched, from, to, metric, stop)?;
    }
    let mut partners = vec![NONE; instance.node_count()];
    for (&exit, entry) in exits.iter().zip(matched.iter().map(|&entry| entries[entry as usize])) {
        (partners[exit as usize], partners[entry as usize]) = (entry, exit);
    }
    // An exit may take the entry of the exit beside it, or the entry beside its own. Neighbours
    // along the curve count too, since they lead out of a heap of equal points.
    let joins = (0..exits.len() as u32).flat_map(|exit| {
        let (from, to, own) = (&exit_levels[0], &entry_levels[0], matched[exit as usize]);
        let next = |at: u32| (at + 1) % exits.len() as u32;
        let beside =
            from.near(exit).take(2).chain([next(exit)]).map(|other| matched[other as usize]);
        let others = beside.chain(to.near(own).take(2)).chain([next(own)]);
        others.map(move |entry| [exit, entry])
    });
    let joins = joins.map(|[exit, entry]| [exits[exit as usize], entries[entry as usize]]);
    Some(patching::patch(instance, order, partners, joins))
}

/// The matching of `size` points that follows that of their parents. Point `i` has the parent
/// `i / 2`, so one point on each side may be left over.
fn refine(parents: &[u32], size: usize) -> Vec<u32> {
    let mut matched: Vec<u32> =
        (0..size).map(|at| parents.get(at / 2).map_or(0, |to| 2 * to + at as u32 % 2)).collect();
    if let Some(left_over) = matched.iter().position(|&entry| entry as usize >= size) {
        matched[left_over] = matched[size - 1] + 1;
    }
    matched
}

/// Lets neighbours trade partners for as long as that gains.
fn trade(matched: &mut [u32], from: &Side, to: &Side, metric: Metric, stop: &Stop) -> Option<()> {
    let size = matched.len() as u32;
    let cost = |exit: u32, entry: u32| {
        metric.norm.distance(from.points[exit as usize], to.points[entry as usize])
    };
    let mut holders = vec![0; matched.len()];
    (0..size).for_each(|exit| holders[matched[exit as usize] as usize] = exit);
    let mut costs: Vec<f64> = (0..size).map(|exit| cost(exit, matched[exit as usize])).collect();
    let (mut queue, mut queued) = (VecDeque::from_iter(0..size), vec![true; matched.len()]);
    for look in 0..LOOKS * matched.len() + 10_000 {
        let Some(exit) = queue.pop_front() else { break };
        (look % 4096 != 0 || !stop.is_due()).then_some(())?;
        queued[exit as usize] = false;
        let (own, mut best) = (matched[exit as usize], (0.0, NONE));
        for other in from.near(exit).chain(to.near(own).map(|entry| holders[entry as usize])) {
            let before = costs[exit as usize] + costs[other as usize];
            // A gain of mere rounding would let two trade for ever.
            let gain =
                (1.0 - 1e-14) * before - cost(exit, matched[other as usize]) - cost(other, own);
            best = if gain > best.0 { (gain, other) } else { best };
        }
        if best.1 != NONE {
            matched.swap(exit as usize, best.1 as usize);
            for exit in [exit, best.1] {
                (holders[matched[exit as usize] as usize], costs[exit as usize]) =
                    (exit, cost(exit, matched[exit as usize]));
                queue
                    .extend((!std::mem::replace(&mut queued[exit as usize], true)).then_some(exit));
            }
        }
    }
    Some(())
}
