//! The integer costs among a window's points.
//!
//! A rounded metric is rounded first and then shifted up, so the search optimises the length that
//! is reported and still has room for fractional penalties.

use serde::{Deserialize, Serialize};

use super::{LocalSource, Prices, RANGE_BITS, USUAL_BITS, quantise, spare_bits};
use crate::geometry::metric::{Metric, Norm, Point, Rounding};
use crate::geometry::neighbours::{self, Neighbours};
use crate::geometry::{Bounds, is_somewhere};
use crate::support::node::{Cost, Node, NodeMap};
use crate::support::stop::Stop;

#[derive(Serialize, Deserialize)]
pub struct PointPiece {
    /// Scaled, and with the two widest axes first.
    points: NodeMap<Point>,
    metric: Metric,
    /// Multiplies a distance before it is rounded, where the points themselves cannot be scaled.
    stretch: f64,
    /// Whether some edges are so much longer than the usual that their costs are compressed.
    compressed: bool,
    /// Doublings after rounding.
    shift: u32,
    scale: f64,
    unit: f64,
}

impl PointPiece {
    pub fn new(metric: Metric, mut points: Vec<Point>) -> Self {
        let bounds = Bounds::around(points.iter().copied());
        let fitting = spare_bits(RANGE_BITS, metric.norm.of_any_gap(bounds.extent()));
        let resolving =
            usual_gap(metric.norm, &points).map_or(fitting, |gap| spare_bits(USUAL_BITS, gap));
        // Once costs are compressed, they may as well be fine. A narrow range suits the ascent's floats.
        let compressed = resolving > fitting;
        let spare_bits = if compressed { (resolving + USUAL_BITS).min(1000) } else { fitting };
        let (rounding, scale, shift) = match metric.rounding {
            Rounding::None => (Rounding::Nearest, 2f64.powi(spare_bits), 0),
            _ if spare_bits < 0 => (Rounding::Nearest, 2f64.powi(spare_bits), 0),
            rounding => (rounding, 1.0, spare_bits.min(RANGE_BITS) as u32),
        };
        // Scaling a flat metric's points by a power of two is exact, and keeps squares in range.
        let (flat, axes) =
            (metric.norm.radius().is_none() && scale != 1.0 && !compressed, bounds.axes_by_width());
        for point in &mut points {
            *point = axes.map(|i| if flat { (point[i] - bounds.low[i]) * scale } else { point[i] });
        }
        Self {
            points: points.into_iter().collect(),
            metric: Metric { rounding, ..metric },
            stretch: if flat { 1.0 } else { scale },
            compressed,
            shift,
            unit: 1.0,
            scale: scale * 2f64.powi(shift as i32),
        }
    }

    /// The same piece, where one unit between its points is this much of the caller's length.
    pub(super) fn in_units_of(self, unit: f64) -> Self {
        Self { unit, ..self }
    }

    #[inline(always)]
    fn measure(&self, norm: Norm, stretch: f64, a: Node, b: Node) -> Cost {
        let distance = norm.distance(self.points[a], self.points[b]);
        self.metric.rounding.apply(distance * stretch) << self.shift
    }

    #[inline(always)]
    pub(super) fn is_euclidean(&self) -> bool {
        (self.metric.norm == Norm::Euclidean) & !self.compressed
    }

    /// The cost, with the norm known to the compiler.
    #[inline(always)]
    pub(super) fn euclidean_cost(&self, a: Node, b: Node) -> Cost {
        self.measure(Norm::Euclidean, 1.0, a, b)
    }
}

/// A short distance between two points in a row, which are often neighbours.
fn usual_gap(norm: Norm, points: &[Point]) -> Option<f64> {
    // An odd stride sees both the strokes and the travel between them.
    let pairs = points.windows(2).step_by((points.len() / 64) | 1);
    let mut gaps: Vec<f64> = pairs
        .map(|pair| norm.of_any_gap(std::array::from_fn(|i| pair[0][i] - pair[1][i])))
        .collect();
    gaps.retain(|&gap| gap > 0.0);
    gaps.sort_unstable_by(f64::total_cmp);
    gaps.get(gaps.len() / 3).copied()
}

impl LocalSource for PointPiece {
    #[inline]
    fn cost(&self, a: Node, b: Node) -> Cost {
        if !self.compressed {
            return self.measure(self.metric.norm, self.stretch, a, b);
        }
        let [a, b] = [a, b].map(|node| self.points[node]);
        let metric = if self.shift > 0 {
            self.metric
        } else {
            Metric { rounding: Rounding::None, ..self.metric }
        };
        if is_somewhere(a) && is_somewhere(b) {
            quantise(metric.distance(a, b), self.scale)
        } else {
            0
        }
    }

    fn scale(&self) -> f64 {
        self.scale / self.unit
    }

    fn is_free_end(&self, node: Node) -> bool {
        !is_somewhere(self.points[node])
    }

    fn is_metric(&self) -> bool {
        true
    }

    fn neighbours(&self, nodes: &[Node], prices: Prices, stop: &Stop) -> Vec<Neighbours> {
        let is_exit = |node: Node| prices.exits.get(usize::from(node)) == Some(&true);
        let site = |at: usize| (self.points[nodes[at]], is_exit(nodes[at]));
        neighbours::among(nodes.len(), site, !prices.exits.is_empty(), self.metric.norm, stop)
    }

    fn is_lengthwise(&self, a: Node, b: Node) -> bool {
        self.points[a][1..] == self.points[b][1..]
    }
}
