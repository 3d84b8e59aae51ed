//! Every kind of problem as one symmetric, closed tour over *nodes*, on top of any source.
//!
//! - A city is one node. Where direction matters it is two, its entry `2i` and its exit `2i + 1`,
//!   joined by a fixed edge (Jonker and Volgenant 1983). So is a stroke.
//! - A path, or a route from a pen's home, gets two more nodes, the *terminals*, joined by a fixed
//!   edge. A free end is a terminal that lies nowhere, at no cost from any city.
//! - A chain of fixed edges shrinks to its two ends, which become *mates*. Repeats of a point are
//!   set aside too. So the search sees at most one fixed edge at a node.
//!
//! A tour is an array of nodes, called `order`. Place `p` holds a node and the edge to the next.

mod chains;
mod expand;
pub mod simplify;
mod slope;
pub mod stuck;
mod twins;

use std::ops::Range;

pub use self::expand::present;
use crate::geometry::curve;
use crate::geometry::metric::Point;
use crate::model::problem::Problem;
use crate::source::neighbour_graph::End;
use crate::source::{Site, Source};
use crate::support::bit_set::BitSet;
use crate::support::error::Result;
use crate::support::par;
use crate::support::sum::KahanSum;

/// The mate of a node that has none.
pub const NONE: u32 = u32::MAX;

/// Orders tours: fewer missing edges first, then the length of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Score {
    pub missing: usize,
    finite: f64,
}

impl Score {
    fn plus(self, edge: f64) -> Self {
        match edge {
            f64::INFINITY => Self { missing: self.missing + 1, ..self },
            _ => Self { finite: self.finite + edge, ..self },
        }
    }

    pub fn length(self) -> f64 {
        if self.missing > 0 { f64::INFINITY } else { self.finite }
    }
}

/// A problem, reduced.
pub struct Instance<'a> {
    pub problem: &'a Problem<'a>,
    pub source: Box<dyn Source + 'a>,
    /// Whether a city is two nodes.
    paired: bool,
    pub directed: bool,
    /// A node's site is its number shifted down by this: 1 if two nodes share a site.
    site_shift: u32,
    /// The nodes that stand for cities. The terminals, entry then exit, come next.
    real: u32,
    terminals: Option<[Site; 2]>,
    /// Each node's mate; empty if nothing is fixed.
    mates: Vec<u32>,
    /// The nodes that were set aside, each after the node that it follows, sorted by that node.
    followers: Vec<(u32, u32)>,
    leaders: BitSet,
    set_aside: BitSet,
    /// The cost of the edges that every tour has.
    constant: Score,
}

impl<'a> Instance<'a> {
    /// Reduces a problem. Also returns a first tour, along a space-filling curve, with mates side
    /// by side. Repeated points stay apart if there are at most `keep_repeats` nodes.
    pub fn new(problem: &'a Problem<'a>, keep_repeats: usize) -> Result<(Self, Vec<u32>)> {
        let mut instance = Self::unreduced(problem, true);
        instance.contract_chains()?;
        let order = instance.first_tour(keep_repeats);
        instance.followers.sort_by_key(|pair| pair.0);
        Ok((instance, order))
    }

    /// The nodes of a problem, with none set aside and no mates yet.
    pub fn unreduced(problem: &'a Problem<'a>, searched: bool) -> Self {
        let directed = problem.is_directed();
        let paired = directed || problem.has_strokes();
        let terminals = problem.terminals();
        Self {
            problem,
            source: problem.source(searched),
            paired,
            directed,
            site_shift: u32::from(paired && !problem.has_strokes()),
            real: (problem.len() << usize::from(paired)) as u32,
            terminals,
            mates: Vec::new(),
            followers: Vec::new(),
            leaders: BitSet::default(),
            set_aside: BitSet::default(),
            constant: Score::default(),
        }
    }

    fn first_tour(&mut self, keep_repeats: usize) -> Vec<u32> {
        // Of two mates the lower leads, so only a pair of terminals can lead from nowhere.
        let leads = |node: u32| !self.set_aside.contains(node) && node < self.mate(node);
        let mut order = Vec::with_capacity(self.real as usize + 2);
        order.extend((0..self.real).filter(|&node| leads(node)));
        let last = (self.terminals.is_some() && leads(self.real)).then_some(self.real);
        if (self.is_spatial() || self.is_sparse()) && order.len() > keep_repeats {
            let mut leader = NONE;
            let mut repeats = self.arrange(&mut order).into_iter().peekable();
            let mut place = 0;
            order.retain(|&node| {
                if repeats.next_if_eq(&place).is_none() {
                    leader = NONE;
                }
                place += 1;
                let alone = self.mate(node) == NONE;
                if alone && leader != NONE {
                    self.constant = self.constant.plus(self.distance(leader, node));
                    self.follow(leader, node);
                    return false;
                }
                leader = if alone { node } else { leader };
                true
            });
        }
        order.extend(last);
        if self.mates.is_empty() {
            return order;
        }
        order
            .into_iter()
            .flat_map(|node| {
                if self.is_exit(node) { [self.mate(node), node] } else { [node, self.mate(node)] }
            })
            .filter(|&node| node != NONE)
            .collect()
    }

    /// Sorts nodes into a first tour. Returns the places whose site is the same as the one before.
    fn arrange(&self, nodes: &mut [u32]) -> Vec<u32> {
        if self.is_spatial() {
            return curve::sort(nodes, &|nodes| self.points(nodes, 0..nodes.len()));
        }
        let mut keys =
            par::map(nodes.len(), |at| (self.source.rank(self.site(nodes[at])), nodes[at]));
        par::sort(&mut keys);
        nodes.iter_mut().zip(&keys).for_each(|(node, key)| *node = key.1);
        let is_repeat = |pair: &[(_, u32)]| {
            pair[0].0 == pair[1].0 && self.distance(pair[0].1, pair[1].1) == 0.0
        };
        (1..).zip(keys.windows(2)).filter(|pair| is_repeat(pair.1)).map(|pair| pair.0).collect()
    }

    fn follow(&mut self, leader: u32, node: u32) {
        self.followers.push((leader, node));
        self.leaders.insert(leader);
        self.set_aside.insert(node);
    }

    /// Whether nodes have positions, by which they can be clustered into windows.
    pub fn is_spatial(&self) -> bool {
        self.source.metric().is_some()
    }

    /// Whether the search runs on one neighbour graph of the whole instance.
    pub fn is_sparse(&self) -> bool {
        self.problem.implicit().is_some()
    }

    /// A node as a neighbour graph knows it.
    pub fn end(&self, node: u32) -> End {
        (self.site(node), self.directed.then(|| self.is_exit(node)))
    }

    /// One more than the highest node.
    pub fn node_count(&self) -> usize {
        self.real as usize + self.terminals.map_or(0, |_| 2)
    }

    /// The city of a node, unless it is a terminal.
    #[inline]
    pub fn city(&self, node: u32) -> Option<u32> {
        (node < self.real).then_some(node >> u32::from(self.paired))
    }

    #[inline(always)]
    pub fn site(&self, node: u32) -> Site {
        match self.terminals {
            Some(sites) if node >= self.real => sites[(node - self.real) as usize],
            _ => node >> self.site_shift,
        }
    }

    /// The sites of the nodes at `places`, counted round the tour.
    pub fn sites(&self, order: &[u32], places: Range<usize>) -> Vec<Site> {
        let wrapped = |at: usize| if at < order.len() { at } else { at - order.len() };
        places.map(|at| self.site(order[wrapped(at)])).collect()
    }

    /// Where a node lies.
    #[inline]
    pub fn point(&self, node: u32) -> Point {
        self.source.position(self.site(node))
    }

    /// Where the nodes at `places` lie.
    pub fn points(&self, order: &[u32], places: Range<usize>) -> Vec<Point> {
        self.source.positions(&self.sites(order, places))
    }

    #[inline]
    pub fn mate(&self, node: u32) -> u32 {
        self.mates.get(node as usize).copied().unwrap_or(NONE)
    }

    /// See [`Problem::has_many_fixed_edges`]. It matters only where there are clusters.
    pub fn has_many_fixed_edges(&self) -> bool {
        self.is_spatial() && self.problem.has_many_fixed_edges()
    }

    pub fn has_mates(&self) -> bool {
        !self.mates.is_empty()
    }

    /// Whether the edge from a place of the tour to the next one is fixed.
    #[inline]
    pub fn is_fixed(&self, order: &[u32], place: usize) -> bool {
        self.has_mates() && self.mate(order[place]) == *order.get(place + 1).unwrap_or(&order[0])
    }

    #[inline]
    pub fn is_exit(&self, node: u32) -> bool {
        self.directed && node % 2 == 1
    }

    /// Whether the directions of two nodes allow a free edge between them.
    #[inline]
    pub fn may_join(&self, a: u32, b: u32) -> bool {
        !self.directed || self.is_exit(a) != self.is_exit(b)
    }

    /// The length of a free edge.
    pub fn distance(&self, a: u32, b: u32) -> f64 {
        let (from, to) = if self.is_exit(b) { (b, a) } else { (a, b) };
        self.source.cost(self.site(from), self.site(to))
    }

    /// The length of each free edge at `places`, and 0 for each fixed one.
    pub fn edge_lengths(&self, order: &[u32], places: Range<usize>) -> Vec<f64> {
        let mut lengths = if self.source.is_symmetric() {
            self.source.costs_along(&self.sites(order, places.start..places.end + 1))
        } else {
            places
                .clone()
                .map(|at| self.distance(order[at], order[(at + 1) % order.len()]))
                .collect()
        };
        // Two mates alone have one fixed edge and one free one. A lone city has no edge.
        let is_void = |at: usize| self.is_fixed(order, at) && (order.len(), at) != (2, 1);
        if self.has_mates() {
            lengths
                .iter_mut()
                .zip(places)
                .filter(|(_, at)| is_void(*at))
                .for_each(|(l, _)| *l = 0.0);
        } else if self.problem.len() == 1 {
            lengths.fill(0.0);
        }
        lengths
    }

    /// The length of the fixed edges, which every tour has.
    pub fn constant_length(&self) -> f64 {
        self.constant.length()
    }

    /// Lengthens every tour, for edges that the problem does not show.
    pub fn add_constant(&mut self, length: f64) {
        self.constant = self.constant.plus(length);
    }

    pub fn score(&self, order: &[u32]) -> Score {
        let sum = |places| {
            let mut lengths = self.edge_lengths(order, places);
            let count = lengths.len();
            lengths.retain(|&length| length != f64::INFINITY);
            Score { missing: count - lengths.len(), finite: KahanSum::of(lengths).value }
        };
        par::map_ranges(order.len(), sum).into_iter().fold(self.constant, |all, part| Score {
            missing: all.missing + part.missing,
            finite: all.finite + part.finite,
        })
    }
}
