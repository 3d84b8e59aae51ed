//! Where costs come from. The rest of the solver asks a source four things, and never what it is:
//!
//! | Question | Method | Points | Matrix | Graph, vectors |
//! |---|---|---|---|---|
//! | The cost of a pair | [`Source::cost`] | A formula | A look-up | A shortest path, a formula |
//! | Groups of related sites | [`Source::position`] | Positions, for ART | None: one window | [`Source::neighbour_graph`] |
//! | A piece of itself | [`Source::piece`] | Scaled coordinates | Row numbers | Sites, and their latest costs |
//! | A node's best neighbours | [`LocalSource::neighbours`] | A k-d tree | Scans of the rows | The neighbour graph |
//!
//! A source knows *sites*: the things between which it can measure. A city is one site, and a pen
//! stroke is two. Paths, direction and fixed edges are no concern of a source, but of `reduction`.

pub mod graph;
pub mod matrix;
mod matrix_piece;
pub mod neighbour_graph;
mod point_piece;
pub mod points;
pub mod sparse;
mod sparse_piece;
pub mod vectors;

use serde::{Deserialize, Serialize};

use self::matrix_piece::MatrixPiece;
use self::neighbour_graph::NeighbourGraph;
pub use self::point_piece::PointPiece;
use self::sparse::Care;
use self::sparse_piece::SparsePiece;
use crate::geometry::NOWHERE;
use crate::geometry::metric::{Metric, Point};
use crate::geometry::neighbours::Neighbours;
use crate::support::node::{Cost, Node, NodeMap};
use crate::support::stop::Stop;

pub type Site = u32;

/// A site that every source has: it lies nowhere, at no cost from any other. A path starts there.
pub const FREE_END: Site = Site::MAX;

/// In a piece, the dearest real edge costs about this power of two. That leaves room in 64 bits
/// for penalties, and for the sum of a whole window's edges.
const RANGE_BITS: i32 = 44;
/// A usual edge of a tour keeps at least this many bits, even if the dearest must be compressed.
const USUAL_BITS: i32 = 14;
/// In a piece, the cost of an edge that the problem lacks. One less of them outweighs any move.
pub const MISSING: Cost = 1 << 52;

/// The other groups that a node has bridges to: as many as a point has quadrants.
const BRIDGES: usize = 4;

/// A window's nodes, in the order of its tour.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub sites: &'a [Site],
    /// In a directed problem, whether the tour leaves each node's site there. Otherwise empty.
    pub exits: &'a [bool],
    /// Whether the edge from each node to the next must stay.
    pub fixed: &'a [bool],
}

/// The costs of a whole problem, in the caller's units.
pub trait Source: Send + Sync {
    /// The cost of going from one site to another. Infinity is a missing edge.
    fn cost(&self, from: Site, to: Site) -> f64;

    /// The cost from each site to the next.
    fn costs_along(&self, sites: &[Site]) -> Vec<f64> {
        sites.windows(2).map(|pair| self.cost(pair[0], pair[1])).collect()
    }

    /// The costs from each of some sites to each of some others, row by row.
    fn cost_table(&self, from: &[Site], to: &[Site]) -> Vec<f64> {
        from.iter().flat_map(|&from| to.iter().map(move |&to| self.cost(from, to))).collect()
    }

    /// The costs from a site to some others; or nearly, where exact ones are far slower to read.
    fn rough_row(&self, from: Site, to: &[Site]) -> Vec<f64> {
        self.cost_table(&[from], to)
    }

    /// Whether every finite cost is an integer. Finding out may take a look at them all.
    fn is_whole(&self) -> bool;

    /// Whether each cost is the same both ways.
    fn is_symmetric(&self) -> bool;

    /// If costs are distances between positions, their metric. Only then can sites be clustered.
    fn metric(&self) -> Option<Metric> {
        None
    }

    /// Where a site lies, if the source has a [`Self::metric`].
    fn position(&self, _site: Site) -> Point {
        NOWHERE
    }

    /// The positions of many sites. One tight loop lets their cache misses overlap.
    fn positions(&self, sites: &[Site]) -> Vec<Point> {
        sites.iter().map(|&site| self.position(site)).collect()
    }

    /// If the source is [`sparse`], a key that orders its sites into a first tour. Sites that are
    /// the same have the same key.
    fn rank(&self, _site: Site) -> Option<u64> {
        None
    }

    /// Makes the neighbour graph of a sparse source. No window can be searched without it.
    fn prepare(&self, _care: Care, _stop: &Stop) {}

    fn neighbour_graph(&self) -> Option<&NeighbourGraph> {
        None
    }

    /// The costs among a window's nodes.
    fn piece(&self, window: Window, stop: &Stop) -> Piece<'_>;

    /// Whether a piece holds its own numbers, so that it can be sent to another machine.
    fn can_be_sent(&self) -> bool {
        false
    }
}

/// The state of a window that decides which nodes are neighbours.
#[derive(Clone, Copy)]
pub struct Prices<'a> {
    /// Added to the cost of each edge at a node.
    pub penalties: &'a NodeMap<Cost>,
    /// The other end of each node's fixed edge, which is no neighbour.
    pub mates: &'a NodeMap<Node>,
    /// As in [`Window`]. An exit's neighbours are entries, and the reverse.
    pub exits: &'a [bool],
}

/// The costs of one window: integers, the same both ways, at whatever scale the input has.
pub trait LocalSource: Sync {
    fn cost(&self, a: Node, b: Node) -> Cost;

    /// The cost of one unit of the caller's length.
    fn scale(&self) -> f64;

    /// Whether a node stands for [`FREE_END`].
    fn is_free_end(&self, node: Node) -> bool;

    /// Whether costs are distances. Then a node's best neighbours are its nearest under any likely
    /// penalties, and their cost tells the local scale. Other costs may carry any offset.
    fn is_metric(&self) -> bool;

    /// The best neighbours of each of `nodes` among the same nodes, as indices into `nodes`.
    fn neighbours(&self, nodes: &[Node], prices: Prices, stop: &Stop) -> Vec<Neighbours>;

    /// For each node, edges to its best neighbours in a few other `groups` than its own. A source
    /// whose [`Self::neighbours`] lead out of any cluster, as quadrants do, need give none.
    fn bridges(&self, _groups: &NodeMap<Node>, _prices: Prices, _stop: &Stop) -> Vec<[Node; 2]> {
        Vec::new()
    }

    /// Whether an edge runs along the window's widest axis. This breaks the ties of a lattice.
    fn is_lengthwise(&self, _a: Node, _b: Node) -> bool {
        false
    }
}

/// A [`LocalSource`] of any kind, as a value that can be sent to another machine.
#[derive(Serialize, Deserialize)]
pub enum Piece<'a> {
    Points(PointPiece),
    /// A matrix is one window, which is searched where the matrix is.
    #[serde(skip)]
    Matrix(MatrixPiece<'a>),
    #[serde(skip)]
    Sparse(SparsePiece<'a>),
}

impl Piece<'_> {
    /// [`LocalSource::cost`], with the most common case inlined into the search's loops.
    #[inline(always)]
    pub fn cost(&self, a: Node, b: Node) -> Cost {
        match self {
            Self::Points(points) if points.is_euclidean() => points.euclidean_cost(a, b),
            _ => self.cost_out_of_line(a, b),
        }
    }

    #[inline(never)]
    fn cost_out_of_line(&self, a: Node, b: Node) -> Cost {
        match self {
            Self::Points(points) => points.cost(a, b),
            Self::Matrix(matrix) => matrix.cost(a, b),
            Self::Sparse(sparse) => sparse.cost(a, b),
        }
    }
}

impl<'a> std::ops::Deref for Piece<'a> {
    type Target = dyn LocalSource + 'a;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Points(points) => points,
            Self::Matrix(matrix) => matrix,
            Self::Sparse(sparse) => sparse,
        }
    }
}

/// How many doublings bring `size` up to about `2^bits`. The limits keep `2^result` finite.
fn spare_bits(bits: i32, size: f64) -> i32 {
    (f64::from(bits) - size.log2()).floor().clamp(-1000.0, 1000.0) as i32
}

/// Scales a cost. Huge ones, as written for "no road", keep their order on a logarithmic scale.
#[inline]
fn quantise(cost: f64, scale: f64) -> Cost {
    const LIMIT: f64 = (1_u64 << RANGE_BITS) as f64;
    let scaled = cost * scale;
    if scaled.abs() <= LIMIT {
        scaled as Cost
    } else if cost == f64::INFINITY {
        MISSING
    } else {
        // A float's bits grow as its logarithm. Shifted so, the largest stays far below MISSING.
        let excess = (scaled.abs().to_bits() - LIMIT.to_bits()) >> 17;
        (LIMIT as Cost + excess as Cost) * scaled.signum() as Cost
    }
}
