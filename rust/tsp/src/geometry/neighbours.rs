//! Each point's nearest neighbours, and its nearest in each quadrant.
//!
//! The eight points of a leaf walk the k-d tree together, one to a SIMD lane, as rays do in packet
//! tracing. A key is a distance whose low 32 bits are replaced by an id, so a chain of `min` and
//! `max` keeps each lane's list sorted without a branch. Lanes never mix, so the result is the
//! same at any vector width.

use multiversion::multiversion;

use super::kdtree::{KdTree, LANES, Leaf, Subtree};
use super::{Bounds, greater, is_somewhere, lesser};
use crate::geometry::metric::{Norm, Point};
use crate::support::par;
use crate::support::stop::Stop;

/// Nearest neighbours kept for a point.
pub const NEAREST: usize = 8;
/// The place of a neighbour that does not exist.
pub const ABSENT: u32 = u32::MAX;

/// Boxes that one packet looks at, at most. Among random points it needs about 60, and in space 200.
/// From the centre of a ring all points tie, and without a limit each query would read them all.
const MOST_LOOKS: usize = 600;

const ID_BITS: u64 = u32::MAX as u64;
const FAR: f64 = f64::MAX;

type Lanes = [f64; LANES];

/// The neighbours of one point. Quadrants lie in the plane of the first two axes.
#[derive(Clone, Copy)]
pub struct Neighbours {
    /// Nearest first.
    pub nearest: [u32; NEAREST],
    pub quadrants: [u32; 4],
}

impl Neighbours {
    pub const NONE: Self = Self { nearest: [ABSENT; NEAREST], quadrants: [ABSENT; 4] };

    /// The first few of a list, with no quadrants.
    pub fn of(mut nearest: impl Iterator<Item = u32>) -> Self {
        Self { nearest: std::array::from_fn(|_| nearest.next().unwrap_or(ABSENT)), ..Self::NONE }
    }
}

/// The neighbours of each of `count` sites, by index. A site is a point and a side; if `directed`,
/// its neighbours are on the other side. A point that is nowhere has none, and after a stop
/// neither have the rest.
pub fn among(
    count: usize,
    site: impl Fn(usize) -> (Point, bool),
    directed: bool,
    norm: Norm,
    stop: &Stop,
) -> Vec<Neighbours> {
    /// Leaves searched in one piece of work, and pieces whose answers are held at once.
    const PIECE: usize = 128;
    const PIECES: usize = 256;
    let index = |side: bool| {
        let sites = (0..count)
            .take(if stop.is_due() { 0 } else { count })
            .map(&site)
            .zip(0..)
            .filter(|((at, own), _)| *own == side && is_somewhere(*at));
        KdTree::new(sites.map(|((at, _), index)| (at, index)).collect())
    };
    let (trees, mut lists) = ([index(false), index(true)], vec![Neighbours::NONE; count]);
    for (side, queries) in trees.iter().enumerate() {
        for batch in queries.leaves.chunks(PIECE * PIECES).take_while(|_| !stop.is_due()) {
            let pieces: Vec<_> = batch.chunks(PIECE).collect();
            let search = |piece: usize| {
                find(pieces[piece], &trees[side ^ usize::from(directed)], norm).collect::<Vec<_>>()
            };
            par::map(pieces.len(), search)
                .into_iter()
                .flatten()
                .for_each(|(own, found)| lists[own as usize] = found);
        }
    }
    lists
}

/// For every point of `queries`, its id and its neighbours among the other ids in `tree`.
pub fn find(
    queries: &[Leaf],
    tree: &KdTree,
    norm: Norm,
) -> impl Iterator<Item = (u32, Neighbours)> {
    queries.iter().flat_map(move |leaf| {
        let packet = match norm {
            Norm::Manhattan => search::<1>(leaf, tree),
            Norm::Chebyshev => search::<0>(leaf, tree),
            _ => search::<2>(leaf, tree),
        };
        (0..leaf.len as usize).map(move |lane| {
            let own = leaf.ids[lane];
            let id = |keys: &Lanes| {
                if keys[lane] == FAR { ABSENT } else { keys[lane].to_bits() as u32 ^ own }
            };
            let (nearest, quadrants) = (packet.nearest.each_ref(), packet.quadrants.each_ref());
            (own, Neighbours { nearest: nearest.map(id), quadrants: quadrants.map(id) })
        })
    })
}

/// The best keys so far for each lane.
struct Packet {
    nearest: [Lanes; NEAREST],
    quadrants: [Lanes; 4],
}

/// A number that grows with the `P`-norm of a gap; `P = 0` stands for the maximum norm.
#[inline(always)]
fn size<const P: u8>([x, y, z]: Point) -> f64 {
    match P {
        0 => greater(greater(x.abs(), y.abs()), z.abs()),
        1 => x.abs() + y.abs() + z.abs(),
        _ => x * x + y * y + z * z,
    }
}

/// Which quadrants a box touches, given its low and high corners relative to the query.
/// Each half-axis belongs to one quadrant, and the query's own position to none.
#[inline(always)]
fn touched([left, bottom]: [f64; 2], [right, top]: [f64; 2]) -> [bool; 4] {
    [
        (right > 0.0) & (top >= 0.0),
        (left <= 0.0) & (top > 0.0),
        (left < 0.0) & (bottom <= 0.0),
        (right >= 0.0) & (bottom < 0.0),
    ]
}

impl Packet {
    /// Whether the box may hold a better neighbour for any lane.
    #[inline(always)]
    fn wants<const P: u8>(&self, own: &Leaf, bounds: &Bounds) -> bool {
        let mut wanted = [0_u64; LANES];
        for (lane, wanted) in wanted.iter_mut().enumerate() {
            let at = own.point(lane);
            let key = f64::from_bits(size::<P>(bounds.gap(at)).to_bits() | ID_BITS);
            let corner = |corner: Point| [corner[0] - at[0], corner[1] - at[1]];
            let sides = touched(corner(bounds.low), corner(bounds.high));
            let mut reach = self.nearest[NEAREST - 1][lane];
            for (side, best) in sides.into_iter().zip(&self.quadrants) {
                reach = greater(if side { best[lane] } else { 0.0 }, reach);
            }
            *wanted = u64::from(key < reach);
        }
        wanted.into_iter().fold(0, |any, lane| any | lane) != 0
    }

    /// Shows one point to every lane.
    #[inline(always)]
    fn offer<const P: u8>(&mut self, own: &Leaf, point: Point, id: u32) {
        for lane in 0..LANES {
            let at = own.point(lane);
            let gap = [point[0] - at[0], point[1] - at[1], point[2] - at[2]];
            // Mixing in the lane's own id makes a heap of equal points choose different neighbours.
            let tag = u64::from(id ^ own.ids[lane]);
            let key = f64::from_bits(size::<P>(gap).to_bits() & !ID_BITS | tag);
            let mut key = if tag == 0 { FAR } else { key };
            let sides = touched([gap[0], gap[1]], [gap[0], gap[1]]);
            for (side, best) in sides.into_iter().zip(&mut self.quadrants) {
                best[lane] = lesser(if side { key } else { FAR }, best[lane]);
            }
            for held in &mut self.nearest {
                (held[lane], key) = (lesser(key, held[lane]), greater(key, held[lane]));
            }
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn search<const P: u8>(own: &Leaf, tree: &KdTree) -> Packet {
    let mut packet = Packet { nearest: [[FAR; LANES]; NEAREST], quadrants: [[FAR; LANES]; 4] };
    let Some(root) = tree.root() else { return packet };
    let middle = own.point(LANES / 2);
    let reach = |subtree: Subtree| size::<P>(tree.boxes[subtree.index as usize].gap(middle));
    let (mut pending, mut count, mut looks) = ([root; 32], 1, 0);
    while count > 0 && looks < MOST_LOOKS {
        (count, looks) = (count - 1, looks + 1);
        let subtree = pending[count];
        if !packet.wants::<P>(own, &tree.boxes[subtree.index as usize]) {
            continue;
        }
        if let Some(children) = subtree.children() {
            // In a heap of equal points, each packet goes its own way, or all would find the same.
            let [left, right] = children.map(reach);
            let own_way = own.place * root.leaves as f32 >= children[1].first_leaf as f32;
            let nearer = usize::from((right < left) | ((right == left) & own_way));
            (pending[count], pending[count + 1]) = (children[1 - nearer], children[nearer]);
            count += 2;
        } else {
            let leaf = &tree.leaves[subtree.first_leaf as usize];
            for lane in 0..(leaf.len as usize).min(LANES) {
                packet.offer::<P>(own, leaf.point(lane), leaf.ids[lane]);
            }
        }
    }
    packet
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::square_distance;

    #[test]
    fn neighbours_are_those_of_a_scan() {
        let mut rng = fastrand::Rng::with_seed(0);
        for (count, side) in [(1, 5), (5, 5), (300, 6), (300, 500)] {
            let points: Vec<Point> =
                (0..count).map(|_| [rng.u32(..side).into(), rng.u32(..side).into(), 0.0]).collect();
            let tree = KdTree::new(points.iter().copied().zip(0..).collect());
            find(&tree.leaves, &tree, Norm::Euclidean).for_each(|(own, found)| {
                let at = points[own as usize];
                let distance = |id: u32| {
                    (id != ABSENT).then(|| square_distance(at, points[id as usize]) as u32)
                };
                let others = || (0..count).filter(|&id| id != own);
                let mut all: Vec<_> = others().map(distance).collect();
                all.sort_unstable();
                all.resize(NEAREST, None);
                assert_eq!(found.nearest.map(distance), all[..]);
                let north_east = others().filter(|&id| {
                    points[id as usize][0] > at[0] && points[id as usize][1] >= at[1]
                });
                assert_eq!(distance(found.quadrants[0]), north_east.filter_map(distance).min());
            });
        }
    }
}
