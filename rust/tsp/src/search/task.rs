//! A window as a value: everything that its search needs, and nothing else.

use serde::{Deserialize, Serialize};

use super::parameters::SearchParameters;
use crate::construction::assignment::Assignment;
use crate::reduction::Instance;
use crate::source::{Piece, Window};
use crate::support::node::{NO_NODE, Node, NodeMap};
use crate::support::stop::Stop;

/// A small, self-contained TSP. Its nodes are numbered along its present tour, the *incumbent*.
#[derive(Serialize, Deserialize)]
pub struct Task<'a> {
    pub source: Piece<'a>,
    /// Whether the edge from each node to the next must stay. No two such edges touch.
    pub fixed: Vec<bool>,
    /// In a directed problem, whether each node is an exit. Free edges join an exit to an entry.
    pub exits: Vec<bool>,
    /// The edges that rival tours have inside the window. Each list becomes one more
    /// parent in the population.
    pub seed_tours: Vec<Vec<[Node; 2]>>,
    /// If the assignment relaxation was solved: its edges, and its prices in the caller's units.
    pub assigned: Vec<[Node; 2]>,
    pub penalties: Vec<f64>,
    pub parameters: SearchParameters,
    pub seed: u64,
    /// Under a time limit, the seconds that the search should take.
    pub seconds: Option<f64>,
}

impl<'a> Task<'a> {
    /// A task without directions, seed tours or parameters.
    pub fn new(source: Piece<'a>, fixed: Vec<bool>) -> Self {
        let parameters = SearchParameters::default();
        Self {
            source,
            fixed,
            exits: Vec::new(),
            seed_tours: Vec::new(),
            assigned: Vec::new(),
            penalties: Vec::new(),
            parameters,
            seed: 0,
            seconds: None,
        }
    }

    /// The task over some of an instance's nodes, still without seed tours or parameters.
    pub fn of(instance: &'a Instance, nodes: &[u32], fixed: Vec<bool>, stop: &Stop) -> Self {
        let directed = nodes.iter().filter(|_| instance.directed);
        let exits: Vec<bool> = directed.map(|&node| instance.is_exit(node)).collect();
        let sites = &instance.sites(nodes, 0..nodes.len());
        let source = instance.source.piece(Window { sites, exits: &exits, fixed: &fixed }, stop);
        Self { exits, ..Self::new(source, fixed) }
    }

    /// The task over a whole tour.
    pub fn whole(instance: &'a Instance, order: &[u32]) -> Self {
        let fixed = (0..order.len()).map(|at| instance.is_fixed(order, at));
        Self::of(instance, order, fixed.collect(), &Stop::default())
    }

    /// Starts the task, which is over these of the instance's `nodes`, from the assignment.
    pub fn with_assignment(self, nodes: &[u32], assignment: Option<&Assignment>) -> Self {
        let Some(Assignment { partners, penalties, .. }) = assignment else { return self };
        let mut local = vec![NO_NODE; penalties.len()];
        nodes.iter().zip(0..).for_each(|(&node, at)| local[node as usize] = at);
        let edges = nodes
            .iter()
            .zip(0..)
            .filter_map(|(&node, at)| Some([at, local[*partners.get(node as usize)? as usize]]));
        Self {
            assigned: edges.filter(|edge| edge[0] < edge[1] && edge[1] != NO_NODE).collect(),
            penalties: nodes.iter().map(|&node| penalties[node as usize]).collect(),
            ..self
        }
    }

    pub fn len(&self) -> usize {
        self.fixed.len()
    }

    /// The node at the other end of each node's fixed edge, or [`NO_NODE`].
    pub fn mates(&self) -> NodeMap<Node> {
        let mut mates = NodeMap::filled(NO_NODE, self.len());
        for node in (0..self.len()).filter(|&node| self.fixed[node]) {
            let (node, next) = (node as Node, ((node + 1) % self.len()) as Node);
            (mates[node], mates[next]) = (next, node);
        }
        mates
    }

    /// A test for whether an order of nodes is a tour of this task. It does not need the costs.
    pub fn tour_check(&self) -> impl Fn(&[Node]) -> bool + use<> {
        let (mates, exits) = (self.mates(), self.exits.clone());
        move |order| {
            let mut unseen = vec![true; mates.len()];
            let is_new =
                |&node: &Node| unseen.get_mut(usize::from(node)).is_some_and(std::mem::take);
            let is_exit = |node: Node| exits.get(usize::from(node));
            let is_sound = |at: usize| {
                let [before, node, after] =
                    [order.len() - 1, 0, 1].map(|step| order[(at + step) % order.len()]);
                [NO_NODE, before, after].contains(&mates[node])
                    && (exits.is_empty() || is_exit(node) != is_exit(after))
            };
            order.len() == mates.len() && order.iter().all(is_new) && (0..order.len()).all(is_sound)
        }
    }
}
