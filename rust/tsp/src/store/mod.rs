//! The coordinate-only store: every kind of problem as one closed tour over *nodes*.
//!
//! There is no matrix and no neighbour list, only the caller's coordinates and an array of nodes
//! in tour order.
//!
//! - A city is one node, or two where direction matters: its entry `2i` and its exit `2i + 1`.
//! - A path, or a route from a pen's home, gets two more nodes, the *terminals*, joined by a fixed
//!   edge. A free end is a terminal that lies nowhere, at no cost from any city.
//! - A chain of fixed edges shrinks to its two ends, which become *mates*. Repeats of a point are
//!   set aside too. So the search sees at most one fixed edge at a node.

mod chains;
mod expand;

use crate::error::Result;
use crate::geometry::{NOWHERE, curve, is_somewhere};
use crate::metric::{Metric, Point};
use crate::par;
use crate::problem::{Cities, Matrix, Points, Problem};

/// The mate of a node that has none.
pub const NONE: u32 = u32::MAX;

/// A set of nodes, a bit each.
#[derive(Default)]
pub struct NodeSet(Vec<u64>);

impl NodeSet {
    pub fn insert(&mut self, node: u32) {
        let word = node as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (node % 64);
    }

    #[inline]
    pub fn contains(&self, node: u32) -> bool {
        self.0.get(node as usize / 64).is_some_and(|word| word >> (node % 64) & 1 == 1)
    }
}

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

enum Source<'a> {
    Flat(&'a Points<'a>),
    /// Unit vectors, worked out once.
    Globe(Vec<Point>),
    Matrix(&'a Matrix<'a>),
}

pub struct Store<'a> {
    pub problem: &'a Problem<'a>,
    source: Source<'a>,
    pub metric: Metric,
    /// Whether a city is two nodes.
    paired: bool,
    pub directed: bool,
    /// The nodes that stand for cities. The terminals, entry then exit, come next.
    real: u32,
    terminals: Option<[Point; 2]>,
    /// Each node's mate; empty if nothing is fixed.
    mates: Vec<u32>,
    /// The nodes that were set aside, each after the node that it follows, sorted by that node.
    followers: Vec<(u32, u32)>,
    leaders: NodeSet,
    set_aside: NodeSet,
    /// The cost of the edges that every tour has.
    constant: Score,
}

impl<'a> Store<'a> {
    /// Reduces a problem. Also returns a first tour, along a space-filling curve, with mates side
    /// by side. Repeated points stay apart if there are at most `keep_repeats` nodes.
    pub fn new(problem: &'a Problem<'a>, keep_repeats: usize) -> Result<(Self, Vec<u32>)> {
        let source = match &problem.cities {
            Cities::Matrix(matrix) => Source::Matrix(matrix),
            Cities::Points(points) | Cities::Strokes { ends: points, .. } => {
                match points.metric().norm.radius() {
                    None => Source::Flat(points),
                    Some(_) => {
                        let mut vectors = vec![[0.0; 3]; points.len()];
                        par::fill(&mut vectors, |first, part| {
                            part.iter_mut()
                                .zip(first..)
                                .for_each(|(vector, i)| *vector = points.embedded(i));
                        });
                        Source::Globe(vectors)
                    }
                }
            }
        };
        let directed = problem.is_directed();
        let paired = directed || matches!(problem.cities, Cities::Strokes { .. });
        let terminals = match (problem.home(), problem.route.is_path()) {
            (Some(home), path) => Some([if path { NOWHERE } else { home }, home]),
            (None, path) => path.then_some([NOWHERE; 2]),
        };
        let mut store = Self {
            problem,
            source,
            metric: problem.points().map_or(Metric::EUCLIDEAN, Points::metric),
            paired,
            directed,
            real: (problem.len() << usize::from(paired)) as u32,
            terminals,
            mates: Vec::new(),
            followers: Vec::new(),
            leaders: NodeSet::default(),
            set_aside: NodeSet::default(),
            constant: Score::default(),
        };
        store.contract_chains()?;
        let order = store.first_tour(keep_repeats);
        store.followers.sort_by_key(|pair| pair.0);
        Ok((store, order))
    }

    fn first_tour(&mut self, keep_repeats: usize) -> Vec<u32> {
        // Of two mates the lower leads, so only a pair of terminals can lead from nowhere.
        let leads = |node: u32| !self.set_aside.contains(node) && node < self.mate(node);
        let mut order = Vec::with_capacity(self.real as usize + 2);
        order.extend((0..self.real).filter(|&node| leads(node)));
        let last = (self.terminals.is_some() && leads(self.real)).then_some(self.real);
        if self.matrix().is_none() && order.len() > keep_repeats {
            let mut leader = NONE;
            let mut repeats =
                curve::sort(&mut order, &|node| self.point(node)).into_iter().peekable();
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

    fn follow(&mut self, leader: u32, node: u32) {
        self.followers.push((leader, node));
        self.leaders.insert(leader);
        self.set_aside.insert(node);
    }

    pub fn matrix(&self) -> Option<&'a Matrix<'a>> {
        match self.source {
            Source::Matrix(matrix) => Some(matrix),
            _ => None,
        }
    }

    /// The city of a node, unless it is a terminal.
    #[inline]
    pub fn city(&self, node: u32) -> Option<u32> {
        (node < self.real).then_some(node >> u32::from(self.paired))
    }

    /// Where a node lies. The nodes of a matrix lie nowhere.
    #[inline(always)]
    pub fn point(&self, node: u32) -> Point {
        match &self.source {
            _ if node >= self.real => {
                self.terminals.map_or(NOWHERE, |at| at[(node - self.real) as usize])
            }
            Source::Flat(points) => points.embedded(node as usize),
            Source::Globe(vectors) => vectors[node as usize],
            Source::Matrix(_) => NOWHERE,
        }
    }

    /// The points of the nodes at `places`, counted round the tour.
    pub fn points(&self, order: &[u32], places: std::ops::Range<usize>) -> Vec<Point> {
        places
            .map(|at| self.point(order[if at < order.len() { at } else { at - order.len() }]))
            .collect()
    }

    #[inline]
    pub fn mate(&self, node: u32) -> u32 {
        self.mates.get(node as usize).copied().unwrap_or(NONE)
    }

    /// Whether points are tied by so many fixed edges that clusters cannot build the first tour.
    pub fn is_tangled(&self) -> bool {
        self.matrix().is_none()
            && (self.paired
                || self.problem.route.fixed_edges.len() > 100 + self.real as usize / 1_000)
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

    /// The distance between two of the store's points.
    #[inline]
    pub fn between(&self, a: Point, b: Point) -> f64 {
        if is_somewhere(a) && is_somewhere(b) { self.metric.distance(a, b) } else { 0.0 }
    }

    /// The length of a free edge.
    pub fn distance(&self, a: u32, b: u32) -> f64 {
        let Some(matrix) = self.matrix() else { return self.between(self.point(a), self.point(b)) };
        let (from, to) = if self.is_exit(b) { (b, a) } else { (a, b) };
        self.city(from)
            .zip(self.city(to))
            .map_or(0.0, |(from, to)| matrix.get(from as usize, to as usize))
    }

    /// The length of each free edge at `places`, and 0 for each fixed one.
    pub fn edge_lengths(&self, order: &[u32], places: std::ops::Range<usize>) -> Vec<f64> {
        let points = self.points(order, places.start..places.end + 1);
        let length = |(at, pair): (usize, &[Point])| match self.source {
            // Two mates alone have one fixed edge and one free one.
            _ if self.is_fixed(order, at) && (order.len(), at) != (2, 1) => 0.0,
            _ if self.problem.len() == 1 && order.len() == 1 => 0.0,
            Source::Matrix(_) => self.distance(order[at], order[(at + 1) % order.len()]),
            _ => self.between(pair[0], pair[1]),
        };
        places.zip(points.windows(2)).map(length).collect()
    }

    /// The length of the fixed edges, which every tour has.
    pub fn constant_length(&self) -> f64 {
        self.constant.length()
    }

    pub fn score(&self, order: &[u32]) -> Score {
        let sum = |places| {
            self.edge_lengths(order, places).into_iter().fold(Score::default(), Score::plus)
        };
        par::map_ranges(order.len(), sum).into_iter().fold(self.constant, |all, part| Score {
            missing: all.missing + part.missing,
            finite: all.finite + part.finite,
        })
    }
}
