//! Lin-Kernighan local search. A queue holds the nodes whose edges may be worth removing, as the
//! don't-look bits of Bentley (1992) do; [`moves`] searches from one of them.

pub mod kick;
mod moves;

use std::collections::VecDeque;

use self::moves::MoveFinder;
use super::candidates::Candidates;
use super::costs::Costs;
use super::parameters::Backtracking;
use super::tour::{Journal, Span, Tour};
use crate::support::node::{Cost, Node, NodeMap};
use crate::support::stop::Stop;

/// Nodes searched between two looks at the stop signal.
const POLL: usize = 1024;

pub struct Descent<'a> {
    pub costs: &'a Costs<'a>,
    pub candidates: &'a Candidates,
    pub journal: Journal,
    pub stop: &'a Stop,
    moves: MoveFinder,
    queue: VecDeque<Node>,
    queued: NodeMap<bool>,
    spans: Vec<Span>,
}

impl<'a> Descent<'a> {
    pub fn new(
        costs: &'a Costs,
        candidates: &'a Candidates,
        backtracking: Backtracking,
        stop: &'a Stop,
    ) -> Self {
        Self {
            costs,
            candidates,
            stop,
            journal: Journal::default(),
            moves: MoveFinder::new(backtracking),
            queue: VecDeque::new(),
            queued: NodeMap::filled(false, costs.len()),
            spans: Vec::new(),
        }
    }

    /// Improves the tour until no move from any node gains.
    pub fn descend(&mut self, tour: &mut Tour) {
        self.descend_from(tour, |_, _| true);
    }

    /// The same, starting moves only at the edges that `suspect` accepts.
    pub fn descend_from(&mut self, tour: &mut Tour, suspect: impl Fn(Node, Node) -> bool) {
        self.queue.extend(self.costs.nodes());
        self.queued.fill(true);
        self.settle(tour, suspect);
        self.journal.clear();
    }

    /// Applies a move, and wakes the nodes that it touches.
    pub fn apply(&mut self, tour: &mut Tour, spans: &[Span]) {
        let first = self.journal.touched.len();
        tour.rewrite(spans, self.costs, &mut self.journal);
        for &node in &self.journal.touched[first..] {
            if !std::mem::replace(&mut self.queued[node], true) {
                self.queue.push_back(node);
            }
        }
    }

    /// Empties the queue, starting moves at the edges that `suspect` accepts. Returns the gain.
    pub fn settle(&mut self, tour: &mut Tour, suspect: impl Fn(Node, Node) -> bool) -> i128 {
        let (mut total, mut searched) = (0, 0);
        while let Some(head) = self.queue.pop_front() {
            self.queued[head] = false;
            searched += 1;
            if searched % POLL == 0 && self.stop.is_due() {
                self.queue.drain(..).for_each(|node| self.queued[node] = false);
            }
            for way in [1, -1] {
                let anchor = tour.beside(head, -way);
                let gain = if suspect(head, anchor) { self.improve(tour, head, way) } else { 0 };
                if gain > 0 {
                    total += i128::from(gain);
                    break;
                }
            }
        }
        total
    }

    /// Looks for a move that removes the edge behind `head`, and makes it.
    fn improve(&mut self, tour: &mut Tour, head: Node, way: i32) -> Cost {
        let gain = self.moves.find(tour, (self.costs, self.candidates), head, way, &mut self.spans);
        if gain > 0 {
            let spans = std::mem::take(&mut self.spans);
            let before = (cfg!(debug_assertions) && tour.len() < 200).then(|| tour.total());
            self.apply(tour, &spans);
            debug_assert!(before.is_none_or(|before| before - tour.total() == i128::from(gain)));
            self.spans = spans;
        }
        gain
    }
}
