//! Spatial structures that know nothing of tours.

pub mod art;
pub mod boxes;
pub mod curve;
pub mod kdtree;
pub mod metric;
pub mod neighbours;

use self::metric::Point;

/// The position of a free path end: nowhere. Every distance to it is NaN, which counts as zero.
pub const NOWHERE: Point = [f64::NAN; 3];

#[inline(always)]
pub fn is_somewhere(point: Point) -> bool {
    !point[0].is_nan()
}

#[inline(always)]
pub fn square_distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
}

/// The mean of the points that are somewhere.
pub fn centroid(points: impl IntoIterator<Item = Point>) -> Point {
    let (mut sum, mut count) = ([0.0; 3], 0.0_f64);
    for point in points.into_iter().filter(|&point| is_somewhere(point)) {
        sum = [sum[0] + point[0], sum[1] + point[1], sum[2] + point[2]];
        count += 1.0;
    }
    sum.map(|total| total / count.max(1.0))
}

/// The smaller of two numbers, or `held` if `new` is NaN. Unlike `f64::min`, one instruction.
#[inline(always)]
pub fn lesser(new: f64, held: f64) -> f64 {
    if new < held { new } else { held }
}

/// The larger of two numbers, or `held` if `new` is NaN.
#[inline(always)]
pub fn greater(new: f64, held: f64) -> f64 {
    if new > held { new } else { held }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: [f64::INFINITY; 3], high: [f64::NEG_INFINITY; 3] };

    /// The box around the points that are somewhere.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, at| all.union(Self { low: at, high: at }))
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            low: std::array::from_fn(|axis| lesser(other.low[axis], self.low[axis])),
            high: std::array::from_fn(|axis| greater(other.high[axis], self.high[axis])),
        }
    }

    /// The side lengths; zero for an empty box.
    pub fn extent(&self) -> Point {
        std::array::from_fn(|axis| greater(self.high[axis] - self.low[axis], 0.0))
    }

    /// The axes from widest to narrowest.
    pub fn axes_by_width(&self) -> [usize; 3] {
        let (extent, mut axes) = (self.extent(), [0, 1, 2]);
        axes.sort_by(|&a, &b| extent[b].total_cmp(&extent[a]));
        axes
    }

    /// How far inside the box a point lies.
    #[inline]
    pub fn depth(&self, point: Point) -> f64 {
        let along =
            |axis: usize| lesser(point[axis] - self.low[axis], self.high[axis] - point[axis]);
        lesser(lesser(along(0), along(1)), along(2))
    }

    /// How far `point` lies outside the box along each axis.
    #[inline(always)]
    pub fn gap(&self, point: Point) -> Point {
        std::array::from_fn(|axis| {
            greater(greater(self.low[axis] - point[axis], point[axis] - self.high[axis]), 0.0)
        })
    }
}
