//! The bound of many points: penalties from overlapping windows, then one exact tree over all.
//!
//! A window's rim lacks its outer neighbours, so its penalties are wrong there. Each tile of the
//! k-d tree is therefore padded with a halo of the nearest points, whose penalties are dropped.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::geometry::kdtree::{KdTree, LANES, Subtree};
use crate::geometry::metric::{Metric, Point};
use crate::geometry::square_distance;
use crate::model::problem::Problem;
use crate::search::relaxation::stages::{self, Stages};
use crate::search::task::Task;
use crate::source::{Piece, PointPiece, Source};
use crate::spanning::spatial;
use crate::support::node::Node;
use crate::support::par;
use crate::support::stop::Stop;
use crate::support::sum::KahanSum;

/// The most points in a tile. With its halo it must fit a window.
const TILE: usize = 52_000;
/// A halo's points, as a share of its tile's. More make neighbouring tiles agree better.
const HALO: f64 = 0.125;
/// Up to this many points, four times the steps still take under a second.
const SMALL: usize = 10_000;

pub fn bound(source: &dyn Source, metric: Metric, problem: &Problem, stop: &Stop) -> f64 {
    let (route, cities) = (&problem.route, 0..problem.len() as u32);
    let tree = KdTree::new(cities.map(|city| (source.position(city), city)).collect());
    let (mut tiles, mut pending) = (Vec::new(), Vec::from_iter(tree.root()));
    while let Some(subtree) = pending.pop() {
        match subtree.children().filter(|_| subtree.leaves as usize * LANES > TILE) {
            Some([left, right]) => pending.extend([right, left]),
            None => tiles.push(subtree),
        }
    }
    let penalties =
        par::map_queued(tiles.len(), |tile| penalties(&tree, metric, tiles[tile], stop)).concat();

    let (mut total, mut heaviest) = (KahanSum::default(), f64::NEG_INFINITY);
    penalties.iter().for_each(|&penalty| total.add(-2.0 * f64::from(penalty)));
    spatial::span(&tree, metric, &penalties, stop, |_, weight| {
        total.add(weight);
        heaviest = heaviest.max(weight);
    });
    if route.is_path() {
        // A path is a spanning tree already, but pays the penalty of each end only once.
        let of_city = |city: usize| {
            (0..penalties.len())
                .find(|&slot| tree.id(slot) as usize == city)
                .map(|slot| penalties[slot])
        };
        let least = penalties.iter().copied().fold(f32::INFINITY, f32::min);
        [route.start, route.end]
            .into_iter()
            .for_each(|end| total.add(end.and_then(of_city).unwrap_or(least).into()));
    } else {
        // A tour less its heaviest edge is a spanning tree, and that edge is no lighter than any
        // here.
        total.add(heaviest);
    }
    total.at_least()
}

fn penalties(tree: &KdTree, metric: Metric, tile: Subtree, stop: &Stop) -> Vec<f32> {
    let own = tree.slots(tile);
    if stop.is_due() {
        return vec![0.0; own.len()];
    }
    let points: Vec<Point> = own
        .clone()
        .chain(halo(tree, tile).into_iter().flatten())
        .map(|slot| tree.point(slot))
        .collect();
    let local = KdTree::new(points.iter().copied().zip(0..).collect());
    let fixed = vec![false; points.len()];
    let task = Task::new(Piece::Points(PointPiece::new(metric, points)), fixed);
    let (count, steps) = if tree.leaves.len() * LANES <= SMALL { (3, 250) } else { (2, 90) };
    let exact_tree = |penalties: &[f64]| {
        let by_slot: Vec<f32> =
            (0..penalties.len()).map(|slot| penalties[local.id(slot) as usize] as f32).collect();
        // Penalties are kept as f32, which may not hold the input's scale. None at all still bound.
        if !by_slot.iter().all(|penalty| penalty.is_finite()) {
            return (f64::NEG_INFINITY, Vec::new());
        }
        let (mut bound, mut edges) = (-2.0 * penalties.iter().sum::<f64>(), Vec::new());
        spatial::span(&local, metric, &by_slot, stop, |slots, weight| {
            edges.push(slots.map(|slot| local.id(slot) as Node));
            bound += weight;
        });
        (bound, edges)
    };
    let stages = Stages { count, steps, own: own.len(), toured: false };
    stages::penalties(&task, stages, stop, exact_tree).1[..own.len()]
        .iter()
        .map(|&penalty| penalty as f32)
        .collect()
}

/// The slots of the leaves nearest to a tile's box.
fn halo(tree: &KdTree, tile: Subtree) -> Vec<Range<usize>> {
    let own = tree.boxes[tile.index as usize];
    let entry = |subtree: Subtree| {
        let other = tree.boxes[subtree.index as usize];
        let nearest =
            std::array::from_fn(|axis| own.low[axis].clamp(other.low[axis], other.high[axis]));
        Reverse((square_distance(own.gap(nearest), [0.0; 3]).to_bits(), subtree))
    };
    let (mut found, mut queue) = (Vec::new(), BinaryHeap::from_iter(tree.root().map(entry)));
    while let Some(Reverse((_, subtree))) =
        queue.pop().filter(|_| (found.len() as f64) < HALO * f64::from(tile.leaves))
    {
        match subtree.children() {
            _ if subtree == tile => {}
            Some(children) => queue.extend(children.map(entry)),
            None => found.push(tree.slots(subtree)),
        }
    }
    found
}
