//! Proofs of optimality, by branch and cut (Applegate, Bixby, Chvátal and Cook 2006).
//!
//! A linear program gives each edge a weight from 0 to 1, two in all at each node. Its value is a
//! lower bound. [`separation`] finds inequalities that every tour keeps and those weights break,
//! which raises it. When that stalls, [`branching`] splits the tours into those with an edge and
//! those without. A part is closed once its bound reaches the best tour's length.
//!
//! A proof rests on three things only: [`cut::Cut::new`] admits only valid inequalities, [`pricing`]
//! computes each bound in integers, and the two halves of a split hold all its tours.

mod branching;
mod cut;
mod graph;
mod pricing;
mod relaxation;
mod separation;
mod subproblem;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use self::cut::Cut;
use self::graph::{Exact, Graph};
use self::subproblem::{Context, Subproblem};
use crate::reduction::Instance;
use crate::support::par;
use crate::support::stop::Stop;

/// Subproblems that take a turn side by side. It is the same on any number of threads, and so is the
/// course of the search.
const WIDTH: usize = 8;
/// While the open subproblems take more memory than this, the deepest go first. That closes them.
const OPEN_BYTES: usize = 256 << 20;
/// The pool keeps its newest cuts, up to so many for each node.
const POOL_PER_NODE: usize = 5;

/// A search in progress.
pub struct Tree<'a> {
    instance: &'a Instance<'a>,
    graph: Graph<'a>,
    /// The best tour, in the graph's numbers.
    tour: Vec<u32>,
    open: Vec<Subproblem>,
    /// The least bound of any subproblem that was given up.
    abandoned: Option<Exact>,
    pool: Vec<Arc<Cut>>,
    /// The simplex pivots so far: a measure of work that is the same on any machine.
    pub pivots: usize,
}

impl<'a> Tree<'a> {
    /// Starts from a tour, which may use missing edges. Gives nothing if it was stopped, or if the costs
    /// are too extreme for a proof.
    pub fn new(instance: &'a Instance, order: &[u32], stop: &Stop) -> Option<Self> {
        let graph = Graph::new(instance, order, stop)?;
        let (tour, open) = ((0..order.len() as u32).collect(), vec![Subproblem::root(&graph)]);
        let mut tree =
            Self { instance, graph, tour, open, abandoned: None, pool: Vec::new(), pivots: 0 };
        tree.prune();
        Some(tree)
    }

    fn prune(&mut self) {
        let cutoff = self.graph.cutoff(&self.tour);
        self.open.retain(|subproblem| subproblem.bound < cutoff);
        self.abandoned = self.abandoned.filter(|&bound| bound < cutoff);
    }

    /// Whether another step could change anything.
    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether the best tour is proven optimal; or, if it is not finite, that no tour is.
    pub fn is_proven(&self) -> bool {
        self.open.is_empty() && self.abandoned.is_none()
    }

    /// A length that no tour can beat.
    pub fn bound(&self) -> f64 {
        let bounds = self.open.iter().map(|subproblem| subproblem.bound).chain(self.abandoned);
        self.graph.length_at_least(bounds.fold(self.graph.cutoff(&self.tour), Exact::min))
    }

    /// Gives the most pressing subproblems a turn each. Returns a shorter tour, if one turned up.
    pub fn step(&mut self, stop: &Stop) -> Option<Vec<u32>> {
        if self.open.iter().map(Subproblem::bytes).sum::<usize>() > OPEN_BYTES {
            self.open.sort_by_key(|subproblem| subproblem.depth);
        } else {
            self.open.sort_by_key(|subproblem| -subproblem.bound);
        }
        let chosen = self.open.drain(self.open.len().saturating_sub(WIDTH)..).rev();
        let chosen: Vec<_> = chosen.map(|subproblem| Mutex::new(Some(subproblem))).collect();
        let (graph, mut cutoff) = (&self.graph, self.graph.cutoff(&self.tour));
        let context = Context { graph, cutoff, pool: &self.pool, stop };
        let turns = par::map_queued(chosen.len(), |at| {
            let subproblem = chosen[at].lock().ok().and_then(|mut slot| slot.take());
            subproblem.expect("each subproblem has one turn").take_turn(context)
        });

        let mut shorter = None;
        for turn in turns {
            debug_assert!(turn.cuts.iter().all(|cut| cut.holds_for(&self.tour)));
            self.pool.extend(turn.cuts);
            self.open.extend(turn.open);
            self.abandoned = self.abandoned.into_iter().chain(turn.abandoned).min();
            self.pivots += turn.pivots;
            if let Some(tour) = turn.tour.filter(|tour| graph.cutoff(tour) < cutoff) {
                shorter =
                    Some(tour.iter().map(|&node| graph.nodes[node as usize]).collect::<Vec<_>>());
                (cutoff, self.tour) = (graph.cutoff(&tour), tour);
            }
        }
        let mut seen = HashSet::new();
        let newest = self.pool.drain(..).rev().filter(|cut| seen.insert(Arc::as_ptr(cut)));
        self.pool = newest.take(POOL_PER_NODE * graph.len()).collect();
        self.pool.reverse();

        // The tolerance is relative, and must hold in units that suit the new tour.
        let restart = shorter.as_ref().filter(|_| graph.is_too_coarse_for(&self.tour));
        match restart.map(|order| Self::new(self.instance, order, &Stop::default())) {
            Some(Some(tree)) => *self = Self { pivots: self.pivots, ..tree },
            Some(None) => (self.open, self.abandoned) = (Vec::new(), Some(graph.trivial_bound())),
            None => self.prune(),
        }
        shorter
    }
}
