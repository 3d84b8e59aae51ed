//! A window as a value: everything that its search needs, and nothing else.

use serde::{Deserialize, Serialize};

use super::lk::Reach;
use super::node::Node;
use crate::metric::{Metric, Point};
use crate::problem::Matrix;
use crate::store::Store;

/// A small, self-contained TSP. Its nodes are numbered along its present tour.
#[derive(Serialize, Deserialize)]
pub struct Task<'a> {
    pub(crate) places: Places<'a>,
    /// Whether the edge from each node to the next must stay. No two such edges touch.
    pub(crate) fixed: Vec<bool>,
    /// In a directed problem, whether each node is an exit. Free edges join an exit to an entry.
    pub(crate) exits: Vec<bool>,
    /// The edges that other tours have inside the window. Each list seeds one more parent.
    pub(crate) guides: Vec<Vec<[Node; 2]>>,
    pub(crate) recipe: Recipe,
    pub(crate) seed: u64,
}

/// Where the costs come from.
#[derive(Serialize, Deserialize)]
pub(crate) enum Places<'a> {
    Points {
        metric: Metric,
        points: Vec<Point>,
    },
    /// A matrix is one window, so it is never sent anywhere. `None` is a free path end.
    #[serde(skip)]
    Matrix {
        matrix: &'a Matrix<'a>,
        cities: Vec<Option<u32>>,
    },
}

/// How hard to search one window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// Steps of the Held-Karp ascent.
    pub ascent: u32,
    /// Whether the ascent also moves whole clusters. In a short ascent they overshoot.
    pub moats: bool,
    /// Descend from a new greedy tour, not from the present one.
    pub restart: bool,
    /// How far the search for a move goes.
    pub reach: Reach,
    /// Double-bridge kicks for each node.
    pub kicks: f32,
    /// Tours in the population, an even number. Without generations, they are crossed only once.
    pub population: u32,
    pub generations: u32,
    /// Whether CLA-EC chooses sets of cycles in the last crossings.
    pub blend: bool,
}

/// The nodes of a task in the order of its improved tour.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub(crate) order: Vec<Node>,
}

impl<'a> Task<'a> {
    /// A task without directions, guides or a recipe.
    pub(crate) fn plain(fixed: Vec<bool>, places: Places<'a>) -> Self {
        Self {
            places,
            fixed,
            exits: Vec::new(),
            guides: Vec::new(),
            recipe: Recipe::default(),
            seed: 0,
        }
    }

    /// The task over some of a store's nodes, still without guides or a recipe.
    pub(crate) fn of(store: &Store<'a>, nodes: &[u32], fixed: Vec<bool>) -> Self {
        let each = || nodes.iter().copied();
        let places = match store.matrix() {
            Some(matrix) => {
                Places::Matrix { matrix, cities: each().map(|node| store.city(node)).collect() }
            }
            None => {
                Places::Points { metric: store.metric, points: store.points(nodes, 0..nodes.len()) }
            }
        };
        let exits = each().filter(|_| store.directed).map(|node| store.is_exit(node)).collect();
        Self { exits, ..Self::plain(fixed, places) }
    }

    pub(crate) fn len(&self) -> usize {
        self.fixed.len()
    }
}
