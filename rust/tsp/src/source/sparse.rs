//! Sources with too many pairs to look at them all: graphs and vectors.
//!
//! Such a source can find the sites that are near a site. The search then runs on one
//! [`NeighbourGraph`] of the whole problem, and asks for other costs only now and then.

use std::sync::OnceLock;

use super::neighbour_graph::NeighbourGraph;
use super::sparse_piece::SparsePiece;
use super::{FREE_END, Piece, Site, Source, Window};
use crate::support::lists::Lists;
use crate::support::stop::Stop;

/// Costs that are worked out when they are needed.
pub trait Implicit: Send + Sync {
    fn sites(&self) -> usize;

    fn cost(&self, from: Site, to: Site) -> f64;

    /// Writes the costs from a site to the first so many sites.
    fn fill_row(&self, from: Site, row: &mut [f64]) {
        row.iter_mut().zip(0..).for_each(|(cost, to)| *cost = self.cost(from, to));
    }

    fn is_whole(&self) -> bool;

    fn is_symmetric(&self) -> bool;

    /// Whether all edges that there are cost the same, so that any finite tour is the shortest.
    fn is_uniform(&self) -> bool {
        false
    }

    /// Whether there are so few sites that a matrix of all costs serves better. A `hurried`
    /// search is so short that it repays only a smaller one.
    fn is_small(&self, hurried: bool) -> bool;

    /// See [`Source::rank`].
    fn rank(&self, site: Site) -> u64;

    /// About the bytes that the [`Self::index`] and its making take for each site.
    fn bytes_per_site(&self) -> u64;

    /// Gives nothing if it was stopped.
    fn index(&self, care: Care, stop: &Stop) -> Option<Box<dyn Index>>;
}

/// How hard to look for near sites, where they cannot all be found.
#[derive(Clone, Copy)]
pub enum Care {
    /// From 0 up. Each step may take a few times as long.
    Level(u32),
    /// As hard as about this many seconds allow.
    Seconds(f64),
}

/// Finds near sites.
pub trait Index: Send + Sync {
    /// The cost, if the sites are near. Otherwise it may be somewhat more.
    fn estimate(&self, from: Site, to: Site) -> f64;

    /// For each of the `sites`, up to `count` near `others`, nearest first, as indices into those.
    /// A site is not near itself. After a stop, the lists may be short.
    fn nearest(&self, sites: &[Site], others: &[Site], query: Query, stop: &Stop) -> Lists<u32>;
}

#[derive(Clone, Copy)]
pub struct Query {
    pub count: usize,
    /// Whether the costs that count are those *from* the others.
    pub inward: bool,
}

pub struct SparseSource<'a> {
    costs: &'a dyn Implicit,
    graph: OnceLock<NeighbourGraph>,
}

impl<'a> SparseSource<'a> {
    pub fn new(costs: &'a dyn Implicit) -> Self {
        Self { costs, graph: OnceLock::new() }
    }
}

impl Source for SparseSource<'_> {
    fn cost(&self, from: Site, to: Site) -> f64 {
        if from == to || from.max(to) == FREE_END { 0.0 } else { self.costs.cost(from, to) }
    }

    fn is_whole(&self) -> bool {
        self.costs.is_whole()
    }

    fn is_symmetric(&self) -> bool {
        self.costs.is_symmetric()
    }

    fn rank(&self, site: Site) -> Option<u64> {
        Some(self.costs.rank(site))
    }

    fn prepare(&self, care: Care, stop: &Stop) {
        if let Some(index) = self.costs.index(care, stop) {
            self.graph.get_or_init(|| NeighbourGraph::new(self.costs, index, stop));
        }
    }

    fn neighbour_graph(&self) -> Option<&NeighbourGraph> {
        self.graph.get()
    }

    fn piece(&self, window: Window, stop: &Stop) -> Piece<'_> {
        let graph = self.graph.get().expect("a search starts only once its source is prepared");
        Piece::Sparse(SparsePiece::new(self, graph, window, stop))
    }
}
