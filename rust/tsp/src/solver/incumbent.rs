//! The best tour of a run so far.

use crate::construction::assignment::Assignment;
use crate::model::problem::Problem;
use crate::model::solution::Solution;
use crate::reduction::simplify::Simplified;
use crate::reduction::{Instance, Score, present, stuck};
use crate::runtime::control::Run;
use crate::support::error::{Error, Result};
use crate::support::stop::StopReason;

pub struct Incumbent<'a> {
    pub simple: &'a Simplified<'a>,
    /// The reduction of the simplified problem.
    pub instance: &'a Instance<'a>,
    pub order: Vec<u32>,
    pub score: Score,
    /// Other good tours, from the caller or from independent rounds: the successor of each node in each.
    pub rivals: Vec<Vec<u32>>,
    /// The assignment relaxation, where the search needs it.
    pub assignment: Option<Assignment>,
    /// The length of a tour that the run holds beside this one. No report is of a longer one.
    pub known_length: f64,
}

impl<'a> Incumbent<'a> {
    pub fn new(
        simple: &'a Simplified,
        instance: &'a Instance,
        order: Vec<u32>,
        run: &mut Run,
    ) -> Self {
        let score = run.work(|_| instance.score(&order));
        Self {
            simple,
            instance,
            order,
            score,
            rivals: Vec::new(),
            assignment: None,
            known_length: f64::INFINITY,
        }
    }

    /// Keeps a tour unless it is longer than the best.
    pub fn offer(&mut self, order: Vec<u32>, run: &mut Run) {
        self.keep_shorter(order, run);
    }

    /// The same, but the longer of the two stays as a rival.
    pub fn challenge(&mut self, order: Vec<u32>, run: &mut Run) {
        let longer = self.keep_shorter(order, run);
        self.rivals.push(self.successors(&longer));
    }

    /// Returns the tour that was not kept.
    fn keep_shorter(&mut self, mut order: Vec<u32>, run: &mut Run) -> Vec<u32> {
        let score = run.work(|_| self.instance.score(&order));
        if score <= self.score {
            (order, self.score) = (std::mem::replace(&mut self.order, order), score);
        }
        order
    }

    fn successors(&self, order: &[u32]) -> Vec<u32> {
        let mut next = vec![0; self.instance.node_count()];
        order.iter().zip(order.iter().cycle().skip(1)).for_each(|(&a, &b)| next[a as usize] = b);
        next
    }

    /// Takes in the caller's initial tours.
    pub fn admit(&mut self, tours: &[Vec<u32>], run: &mut Run) {
        for tour in tours {
            let order = self.instance.reduce(&self.simple.lower(tour));
            if tours.len() > 1 {
                self.rivals.push(self.successors(&order));
            }
            self.offer(order, run);
        }
    }

    /// Ends a round: tells the observers, and saves a checkpoint if one is due.
    pub fn report(&self, run: &mut Run) {
        let measured = || self.simple.original.length(&self.route(&self.order).0, &[]).value();
        let length = if self.simple.is_changed() { measured() } else { self.score.length() };
        run.finish_round(length.min(self.known_length));
        run.checkpoint_if_due(|| self.route(&self.order).0);
    }

    /// A tour of the instance as the caller's route, and which strokes it draws backwards.
    pub fn route(&self, order: &[u32]) -> (Vec<u32>, Vec<bool>) {
        let (tour, flipped) = self.instance.expand(order);
        (self.simple.lift(tour), flipped)
    }

    /// Whether the tour is finite, where all finite tours are equally long.
    pub fn is_as_good_as_any(&self) -> bool {
        self.score.missing == 0
            && self.instance.problem.implicit().is_some_and(|costs| costs.is_uniform())
    }

    /// Whether no search could gain: as above, or since the tour is as short as the assignment.
    pub fn meets_bound(&self) -> bool {
        let Some(assignment) = self.assignment.as_ref().filter(|_| self.instance.directed) else {
            return self.is_as_good_as_any();
        };
        let gap = self.score.length() - assignment.bound;
        gap <= 1e-10 * assignment.bound.abs() || (gap < 1.0 && self.instance.source.is_whole())
    }

    /// See [`conclude`].
    pub fn into_solution(
        self,
        initial: &[Vec<u32>],
        reason: StopReason,
        run: &mut Run,
    ) -> Result<Solution> {
        let route = run.work(|_| self.route(&self.order));
        conclude(self.simple.original, route, initial, reason, run)
    }
}

/// The solution for a route and its flips, measured afresh from the problem; or for one of the
/// caller's `initial` tours, if that is shorter.
pub fn conclude(
    problem: &Problem,
    route: (Vec<u32>, Vec<bool>),
    initial: &[Vec<u32>],
    stop_reason: StopReason,
    run: &mut Run,
) -> Result<Solution> {
    let (length, tour, flipped) = run.work(|_| {
        let measure = |(tour, flipped): (Vec<u32>, Vec<bool>)| {
            (problem.length(&tour, &flipped), tour, flipped)
        };
        // Under rounding, a tour that keeps equal points apart can beat any that joins them.
        let given = initial.iter().map(|tour| measure(present(problem, tour)));
        given.fold(measure(route), |a, b| if b.0.value() < a.0.value() { b } else { a })
    });
    let lacks_edges = || problem.steps(&tour, &flipped).any(|step| step == f64::INFINITY);
    if !length.value().is_finite() && (stop_reason != StopReason::Interrupted || !lacks_edges()) {
        return Err(Error::NoFiniteTour(stuck::describe(problem, &tour)));
    }
    run.checkpoint(&tour);
    let mut history = std::mem::take(&mut run.history);
    if let Some(last) = history.last_mut() {
        last.length = length.value();
    }
    Ok(Solution {
        tour,
        flipped,
        length,
        lower_bound: None,
        optimal: false,
        seconds: run.seconds(),
        stop_reason,
        executor_failure: run.executor_failure.take(),
        history,
    })
}
