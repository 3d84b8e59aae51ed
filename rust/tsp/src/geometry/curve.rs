//! Orders points along a space-filling curve: Hilbert's in the plane, Morton's in space.
//!
//! Points that share a cell of the curve's grid are ordered again on a grid of their own, so the
//! order holds at any density, and equal points end up side by side.

use super::Bounds;
use crate::geometry::metric::Point;
use crate::support::par;
use crate::support::radix::sort_by_top_bits;

/// Sorts `ids` along the curve. Returns the places whose point equals the one before.
pub fn sort(ids: &mut [u32], points: &(impl Fn(&[u32]) -> Vec<Point> + Sync)) -> Vec<u32> {
    let parts = par::map_ranges(ids.len(), |range| Bounds::around(points(&ids[range])));
    let bounds = parts.into_iter().fold(Bounds::EMPTY, Bounds::union);
    let Some(cell) = cells(bounds) else { return (1..ids.len() as u32).collect() };
    let mut keys = vec![0_u64; ids.len()];
    par::fill(&mut keys, |first, keys| {
        let ids = &ids[first..][..keys.len()];
        for ((key, &id), point) in keys.iter_mut().zip(ids).zip(points(ids)) {
            *key = u64::from(cell(point)) << 32 | u64::from(id);
        }
    });
    par::sort(&mut keys);
    par::fill(ids, |first, ids| {
        ids.iter_mut().zip(&keys[first..]).for_each(|(id, &key)| *id = key as u32)
    });

    let (mut crowds, mut rest, mut place) = (Vec::new(), ids, 0);
    for run in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
        let (cell, after) = rest.split_at_mut(run.len());
        if run.len() > 1 {
            crowds.push((place, cell));
        }
        (rest, place) = (after, place + run.len() as u32);
    }
    drop(keys);
    let repeats = par::map_mut(&mut crowds, |_, (place, cell)| {
        sort(cell, points).into_iter().map(|at| at + *place).collect::<Vec<_>>()
    });
    repeats.concat()
}

/// The places of some points along the curve, to one cell of its grid. That is quicker than [`sort`].
pub fn rough_order(points: &[Point]) -> Vec<u32> {
    let cell = cells(Bounds::around(points.iter().copied()));
    let key = |(&at, place)| u64::from(cell.as_ref().map_or(0, |cell| cell(at))) << 32 | place;
    let mut keys = points.iter().zip(0..).map(key).collect();
    sort_by_top_bits(&mut keys);
    keys.into_iter().map(|key| key as u32).collect()
}

/// How far along the curve each point in a box lies, unless the box is one point.
fn cells(bounds: Bounds) -> Option<impl Fn(Point) -> u32 + Sync> {
    let extent = bounds.extent();
    let side = extent.into_iter().fold(0.0, f64::max);
    (side > 0.0).then_some(move |at: Point| {
        let grid: [u16; 3] =
            std::array::from_fn(|i| ((at[i] - bounds.low[i]) / side * 65535.0) as u16);
        match extent[2] {
            0.0 => fast_hilbert::xy2h(grid[0], grid[1], 16),
            _ => (spread(grid[0]) << 2 | spread(grid[1]) << 1 | spread(grid[2])) << 2,
        }
    })
}

/// The top ten bits of `value`, two zeros between each.
fn spread(value: u16) -> u32 {
    (0..10).fold(0, |bits, bit| bits | (u32::from(value) >> (6 + bit) & 1) << (3 * bit))
}
