//! A k-d tree split by rank, so that equal coordinates cannot unbalance it.
//!
//! Points are packed eight to a leaf, one array per axis, which is the shape that SIMD wants.
//! A branch over `m` leaves is followed by its left subtree over `m / 2` leaves, then its right.

use super::{Bounds, square_distance};
use crate::geometry::metric::Point;
use crate::support::par;

/// Points in a leaf: one AVX-512 register of `f64`.
pub const LANES: usize = 8;
/// Subtrees with more leaves than this are built side by side.
const PARALLEL_LEAVES: usize = 4096;

/// Up to [`LANES`] points. The last leaf repeats its last point to fill the lanes.
#[derive(Clone, Copy, Default)]
pub struct Leaf {
    pub axes: [[f64; LANES]; 3],
    pub ids: [u32; LANES],
    pub len: u32,
    /// How far along the tree's leaves this one is, from 0 to 1.
    pub place: f32,
}

impl Leaf {
    #[inline(always)]
    pub fn point(&self, lane: usize) -> Point {
        [self.axes[0][lane], self.axes[1][lane], self.axes[2][lane]]
    }
}

/// A subtree: its place among the boxes, and its leaves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subtree {
    pub index: u32,
    pub first_leaf: u32,
    pub leaves: u32,
}

impl Subtree {
    /// The two halves, unless this is one leaf.
    #[inline(always)]
    pub fn children(self) -> Option<[Self; 2]> {
        let half = self.leaves / 2;
        let left = Self { index: self.index + 1, first_leaf: self.first_leaf, leaves: half };
        let (index, first_leaf) = (self.index + 2 * half, self.first_leaf + half);
        (half > 0).then_some([left, Self { index, first_leaf, leaves: self.leaves - half }])
    }
}

pub struct KdTree {
    pub boxes: Vec<Bounds>,
    pub leaves: Vec<Leaf>,
}

impl KdTree {
    /// Indexes points, each with the id that queries report.
    pub fn new(mut points: Vec<(Point, u32)>) -> Self {
        let count = points.len().div_ceil(LANES);
        let mut boxes = vec![Bounds::EMPTY; (2 * count).saturating_sub(1)];
        let place = |at: usize| (at as f32 + 0.5) / count as f32;
        let mut leaves: Vec<Leaf> =
            (0..count).map(|at| Leaf { place: place(at), ..Leaf::default() }).collect();
        if count > 0 {
            build(&mut points, &mut boxes, &mut leaves);
        }
        Self { boxes, leaves }
    }

    /// The whole tree, unless it is empty.
    pub fn root(&self) -> Option<Subtree> {
        let leaves = self.leaves.len() as u32;
        (leaves > 0).then_some(Subtree { index: 0, first_leaf: 0, leaves })
    }

    /// The slots of a subtree's points. Slots number all points in leaf order, without gaps.
    pub fn slots(&self, subtree: Subtree) -> std::ops::Range<usize> {
        let last = (subtree.first_leaf + subtree.leaves) as usize - 1;
        subtree.first_leaf as usize * LANES..last * LANES + self.leaves[last].len as usize
    }

    #[inline]
    pub fn point(&self, slot: usize) -> Point {
        self.leaves[slot / LANES].point(slot % LANES)
    }

    pub fn id(&self, slot: usize) -> u32 {
        self.leaves[slot / LANES].ids[slot % LANES]
    }

    /// For each subtree, by its index, the values of its slots combined.
    pub fn summarise<T: Copy + Default>(
        &self,
        value: impl Fn(usize) -> T,
        combine: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let mut preorder = Vec::with_capacity(self.boxes.len());
        let mut pending = Vec::from_iter(self.root());
        while let Some(subtree) = pending.pop() {
            let own = subtree
                .children()
                .map_or_else(|| self.slots(subtree).map(&value).reduce(&combine), |_| None);
            preorder.push((subtree.leaves / 2, own.unwrap_or_default()));
            pending.extend(subtree.children().into_iter().flatten().rev());
        }
        for index in (0..preorder.len()).rev() {
            if let half @ 1.. = preorder[index].0 as usize {
                preorder[index].1 = combine(preorder[index + 1].1, preorder[index + 2 * half].1);
            }
        }
        preorder.into_iter().map(|item| item.1).collect()
    }

    /// The ids of the `count` points nearest `to`, among those that `admit` accepts.
    pub fn nearest(&self, to: Point, count: usize, admit: impl Fn(u32) -> bool) -> Vec<u32> {
        let reach =
            |tree: Subtree| square_distance(self.boxes[tree.index as usize].gap(to), [0.0; 3]);
        let mut found: Vec<(f64, u32)> = Vec::with_capacity(count + 1);
        let mut pending = Vec::from_iter(self.root());
        while let Some(tree) = pending.pop() {
            if found.get(count - 1).is_some_and(|last| last.0 <= reach(tree)) {
                continue;
            }
            if let Some([left, right]) = tree.children() {
                pending.extend(if reach(left) < reach(right) {
                    [right, left]
                } else {
                    [left, right]
                });
                continue;
            }
            let leaf = &self.leaves[tree.first_leaf as usize];
            for lane in (0..leaf.len as usize).filter(|&lane| admit(leaf.ids[lane])) {
                let distance = square_distance(leaf.point(lane), to);
                found
                    .insert(found.partition_point(|f| f.0 <= distance), (distance, leaf.ids[lane]));
                found.truncate(count);
            }
        }
        found.into_iter().map(|(_, id)| id).collect()
    }
}

fn build(points: &mut [(Point, u32)], boxes: &mut [Bounds], leaves: &mut [Leaf]) {
    boxes[0] = Bounds::around(points.iter().map(|point| point.0));
    if let [leaf] = leaves {
        for lane in 0..LANES {
            let (point, id) = points[lane.min(points.len() - 1)];
            (0..3).for_each(|axis| leaf.axes[axis][lane] = point[axis]);
            leaf.ids[lane] = id;
        }
        leaf.len = points.len() as u32;
        return;
    }
    let (half, [x, y, z]) = (leaves.len() / 2, boxes[0].extent());
    let axis = if x >= y && x >= z { 0 } else { 1 + usize::from(z > y) };
    points.select_nth_unstable_by(half * LANES, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (points, boxes) =
        (points.split_at_mut(half * LANES), boxes[1..].split_at_mut(2 * half - 1));
    let leaves = leaves.split_at_mut(half);
    let mut left = || build(points.0, boxes.0, leaves.0);
    let mut right = || build(points.1, boxes.1, leaves.1);
    if half > PARALLEL_LEAVES {
        par::join(left, right);
    } else {
        left();
        right();
    }
}
