//! Integer edge costs inside a window, at whatever scale and offset the input has.
//!
//! A rounded metric is rounded first and then shifted up, so the search optimises the length that
//! is reported and still has room for fractional penalties. Costs fall into tiers that no move can
//! bridge by adding up: real costs, then [`MISSING`], with [`FIXED`] far below.

use super::node::{Cost, NO_NODE, Node, NodeMap};
use super::task::{Places, Task};
use crate::geometry::Bounds;
use crate::metric::{Metric, Norm, Point, Rounding};
use crate::problem::Matrix;

/// The longest real edge of a window costs about this power of two.
const RANGE_BITS: i32 = 44;
/// The cost of an edge that the problem lacks. One less of them outweighs any real move.
pub const MISSING: Cost = 1 << 52;
/// What removing a fixed edge gains: so little that no move does it.
pub const FIXED: Cost = -(1 << 60);

#[derive(Clone, Copy)]
struct Site {
    at: Point,
    penalty: Cost,
}

enum Rule<'a> {
    /// The Euclidean norm, the common case: adding `lift` before truncation rounds it.
    Straight {
        lift: f64,
    },
    Metric {
        metric: Metric,
        scale: f64,
    },
    Matrix {
        matrix: &'a Matrix<'a>,
        cities: &'a [Option<u32>],
        scale: f64,
    },
}

pub struct Costs<'a> {
    sites: NodeMap<Site>,
    rule: Rule<'a>,
    shift: u32,
    /// The cost of one unit of the caller's length.
    pub scale: f64,
    /// The node at the other end of each node's fixed edge, or [`NO_NODE`].
    pub mates: NodeMap<Node>,
    exits: &'a [bool],
}

impl<'a> Costs<'a> {
    pub fn new(task: &'a Task<'a>) -> Self {
        let nodes = task.len();
        let mut mates = NodeMap::filled(NO_NODE, nodes);
        for node in (0..nodes).filter(|&node| task.fixed[node]) {
            let (node, next) = (node as Node, ((node + 1) % nodes) as Node);
            (mates[node], mates[next]) = (next, node);
        }
        let mut sites = NodeMap::filled(Site { at: [0.0; 3], penalty: 0 }, nodes);
        let (rule, shift, scale) = match &task.places {
            Places::Points { metric, points } => place(&mut sites, *metric, points),
            Places::Matrix { matrix, cities } => {
                let scale = matrix_scale(matrix);
                (Rule::Matrix { matrix, cities, scale }, 0, scale)
            }
        };
        Self {
            sites,
            rule,
            shift,
            scale: scale * 2f64.powi(shift as i32),
            mates,
            exits: &task.exits,
        }
    }

    pub fn len(&self) -> usize {
        self.sites.len()
    }

    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.len() as Node
    }

    /// Each fixed edge, once.
    pub fn fixed_edges(&self) -> impl Iterator<Item = [Node; 2]> {
        let pairs = self.nodes().map(|node| [node, self.mates[node]]);
        pairs.filter(|&[node, mate]| mate != NO_NODE && node < mate)
    }

    /// The norm that orders the neighbours of points.
    pub fn norm(&self) -> Norm {
        match self.rule {
            Rule::Metric { metric, .. } => metric.norm,
            _ => Norm::Euclidean,
        }
    }

    pub fn matrix(&self) -> Option<&'a Matrix<'a>> {
        match self.rule {
            Rule::Matrix { matrix, .. } => Some(matrix),
            _ => None,
        }
    }

    /// A node's scaled position, with the window's two widest axes first.
    pub fn point(&self, node: Node) -> Point {
        self.sites[node].at
    }

    /// A node's row in the matrix.
    pub fn row(&self, node: Node) -> Option<u32> {
        match self.rule {
            Rule::Matrix { cities, .. } => cities[usize::from(node)],
            _ => None,
        }
    }

    pub fn is_directed(&self) -> bool {
        !self.exits.is_empty()
    }

    #[inline(always)]
    pub fn is_exit(&self, node: Node) -> bool {
        self.exits.get(usize::from(node)) == Some(&true)
    }

    /// Whether the directions of two nodes allow a free edge between them.
    #[inline(always)]
    pub fn may_join(&self, a: Node, b: Node) -> bool {
        !self.is_directed() || self.is_exit(a) != self.is_exit(b)
    }

    pub fn penalty(&self, node: Node) -> Cost {
        self.sites[node].penalty
    }

    pub fn set_penalty(&mut self, node: Node, penalty: Cost) {
        self.sites[node].penalty = penalty;
    }

    /// The cost of a free edge without penalties.
    #[inline(always)]
    pub fn plain(&self, a: Node, b: Node) -> Cost {
        match self.rule {
            Rule::Straight { lift } => {
                let square = crate::geometry::square_distance(self.point(a), self.point(b));
                ((square.sqrt() + lift) as Cost) << self.shift
            }
            _ => self.by_rule(a, b),
        }
    }

    fn by_rule(&self, a: Node, b: Node) -> Cost {
        match self.rule {
            Rule::Straight { .. } => self.plain(a, b),
            Rule::Metric { metric, scale } => {
                let distance = metric.norm.distance(self.point(a), self.point(b));
                metric.rounding.apply(distance * scale) << self.shift
            }
            Rule::Matrix { matrix, scale, .. } => {
                let (from, to) = if self.is_exit(b) { (b, a) } else { (a, b) };
                let ends = self.row(from).zip(self.row(to));
                ends.map_or(0, |(from, to)| quantise(matrix.get(from as usize, to as usize), scale))
            }
        }
    }

    /// The penalised cost of a free edge.
    #[inline(always)]
    pub fn get(&self, a: Node, b: Node) -> Cost {
        self.plain(a, b) + self.sites[a].penalty + self.sites[b].penalty
    }

    /// What a tour gains by losing this edge.
    #[inline(always)]
    pub fn in_tour(&self, a: Node, b: Node) -> Cost {
        if self.mates[a] == b { FIXED } else { self.get(a, b) }
    }
}

/// Fills in the positions. Returns the rule that measures them, the shift after rounding, and the
/// scale before it.
fn place<'a>(sites: &mut [Site], metric: Metric, points: &[Point]) -> (Rule<'a>, u32, f64) {
    let bounds = Bounds::around(points.iter().copied());
    let spare_bits = spare_bits(RANGE_BITS, metric.norm.of_gap(bounds.extent()));
    let (rounding, scale, shift) = match metric.rounding {
        Rounding::None => (Rounding::Nearest, 2f64.powi(spare_bits), 0),
        _ if spare_bits < 0 => (Rounding::Nearest, 2f64.powi(spare_bits), 0),
        rounding => (rounding, 1.0, spare_bits.min(RANGE_BITS) as u32),
    };
    // Scaling a flat metric's points by a power of two is exact, and keeps squares in range.
    let flat = metric.norm.radius().is_none() && scale != 1.0;
    let axes = bounds.axes_by_width();
    for (site, point) in sites.iter_mut().zip(points) {
        site.at = axes.map(|i| if flat { (point[i] - bounds.low[i]) * scale } else { point[i] });
    }
    let rule = match (metric.norm, rounding) {
        (Norm::Euclidean, Rounding::Nearest) => Rule::Straight { lift: 0.5 },
        // This errs only on a fraction below a billionth, which no pair of near whole points has.
        (Norm::Euclidean, Rounding::Up) => Rule::Straight { lift: 1.0 - 1e-9 },
        (norm, rounding) => {
            let scale = if flat { 1.0 } else { scale };
            Rule::Metric { metric: Metric { norm, rounding }, scale }
        }
    };
    (rule, shift, scale)
}

/// How many doublings bring `size` up to about `2^bits`.
fn spare_bits(bits: i32, size: f64) -> i32 {
    (f64::from(bits) - size.log2()).floor().clamp(-1000.0, 1000.0) as i32
}

/// A scale that fits the large entries if it can, and resolves the small ones in any case.
fn matrix_scale(matrix: &Matrix) -> f64 {
    const SAMPLED_ROWS: usize = 64;
    const SMALL_ENTRY_BITS: i32 = 14;
    let (size, mut largest, mut smallest) = (matrix.size(), 0.0_f64, Vec::new());
    for row in (0..size).step_by(size.div_ceil(SAMPLED_ROWS)) {
        let entries = (0..size).filter(|&to| to != row).map(|to| matrix.get(row, to).abs());
        let entries = entries.filter(|&entry| entry > 0.0 && entry.is_finite());
        largest = entries.clone().fold(largest, f64::max);
        smallest.extend(entries.reduce(f64::min));
    }
    smallest.sort_by(f64::total_cmp);
    let typical = smallest.get(smallest.len() / 4).copied().unwrap_or(1.0);
    let bits = spare_bits(RANGE_BITS - 2, largest.max(typical));
    2f64.powi(bits.max(spare_bits(SMALL_ENTRY_BITS, typical)))
}

/// Scales an entry. Huge ones, as written for "no road", keep their order on a logarithmic scale.
#[inline]
fn quantise(entry: f64, scale: f64) -> Cost {
    const LIMIT: f64 = (1_u64 << RANGE_BITS) as f64;
    let scaled = entry * scale;
    if scaled.abs() <= LIMIT {
        scaled as Cost
    } else if entry == f64::INFINITY {
        MISSING
    } else {
        let excess = (scaled.abs().to_bits() - LIMIT.to_bits()) >> 17;
        (LIMIT as Cost + excess as Cost) * scaled.signum() as Cost
    }
}
