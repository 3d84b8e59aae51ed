//! A window's costs as the search sees them: those of its source, plus a penalty at each end.
//!
//! Costs fall into tiers that no move can bridge by adding up: real costs, then
//! [`MISSING`] far above, and [`FIXED`] far below.

use super::task::Task;
use crate::geometry::neighbours::Neighbours;
use crate::source::{MISSING, Piece, Prices};
use crate::support::node::{Cost, NO_NODE, Node, NodeMap};
use crate::support::stop::Stop;

/// What removing a fixed edge gains: so little that no move does it.
pub const FIXED: Cost = -(1 << 60);

pub struct Costs<'a> {
    pub source: &'a Piece<'a>,
    pub penalties: NodeMap<Cost>,
    /// The node at the other end of each node's fixed edge, or [`NO_NODE`].
    pub mates: NodeMap<Node>,
    exits: &'a [bool],
}

impl<'a> Costs<'a> {
    pub fn new(task: &'a Task<'a>) -> Self {
        let scaled = |penalty: &f64| penalty * task.source.scale();
        // The prices of an assignment that needs a "no road" entry are of no use at this scale.
        let fit =
            task.penalties.iter().all(|penalty| scaled(penalty).abs() < MISSING as f64 / 16.0);
        let given = task.penalties.iter().filter(|_| fit).map(|penalty| scaled(penalty) as Cost);
        let (penalties, mates) =
            (given.chain(std::iter::repeat(0)).take(task.len()).collect(), task.mates());
        Self { source: &task.source, penalties, mates, exits: &task.exits }
    }

    pub fn len(&self) -> usize {
        self.penalties.len()
    }

    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.len() as Node
    }

    /// Each fixed edge, once.
    pub fn fixed_edges(&self) -> impl Iterator<Item = [Node; 2]> {
        let pairs = self.nodes().map(|node| [node, self.mates[node]]);
        pairs.filter(|&[node, mate]| mate != NO_NODE && node < mate)
    }

    fn prices(&self) -> Prices<'_> {
        Prices { penalties: &self.penalties, mates: &self.mates, exits: self.exits }
    }

    /// The best neighbours of each of `nodes` among the same nodes, as indices into `nodes`.
    pub fn neighbours(&self, nodes: &[Node], stop: &Stop) -> Vec<Neighbours> {
        self.source.neighbours(nodes, self.prices(), stop)
    }

    /// Edges that lead out of groups of nodes, where neighbours may not.
    pub fn bridges(&self, groups: &NodeMap<Node>, stop: &Stop) -> Vec<[Node; 2]> {
        self.source.bridges(groups, self.prices(), stop)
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

    /// The cost of a free edge without penalties.
    #[inline(always)]
    pub fn plain(&self, a: Node, b: Node) -> Cost {
        self.source.cost(a, b)
    }

    /// The penalised cost of a free edge.
    #[inline(always)]
    pub fn get(&self, a: Node, b: Node) -> Cost {
        self.plain(a, b) + self.penalties[a] + self.penalties[b]
    }

    /// What a tour gains by losing this edge.
    #[inline(always)]
    pub fn in_tour(&self, a: Node, b: Node) -> Cost {
        if self.mates[a] == b { FIXED } else { self.get(a, b) }
    }
}
