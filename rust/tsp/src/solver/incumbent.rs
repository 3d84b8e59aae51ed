//! The best tour of a run so far.

use crate::model::solution::Solution;
use crate::reduction::{Instance, Score};
use crate::runtime::control::Run;
use crate::support::error::{Error, Result, require};
use crate::support::stop::StopReason;

pub struct Incumbent<'a> {
    pub instance: &'a Instance<'a>,
    pub order: Vec<u32>,
    pub score: Score,
    /// If the caller gave several initial tours, the successor of each node in each.
    pub seed_tours: Vec<Vec<u32>>,
}

impl<'a> Incumbent<'a> {
    pub fn new(instance: &'a Instance, order: Vec<u32>, run: &mut Run) -> Self {
        let score = run.work(|_| instance.score(&order));
        Self { instance, order, score, seed_tours: Vec::new() }
    }

    /// Keeps a tour unless it is longer than the best.
    pub fn offer(&mut self, order: Vec<u32>, run: &mut Run) {
        let score = run.work(|_| self.instance.score(&order));
        if score <= self.score {
            (self.order, self.score) = (order, score);
        }
    }

    /// Takes in the caller's initial tours.
    pub fn admit(&mut self, tours: &[Vec<u32>], run: &mut Run) {
        for tour in tours {
            let order = self.instance.reduce(tour);
            if tours.len() > 1 {
                let mut next = vec![0; order.iter().max().map_or(0, |&node| node as usize + 1)];
                let edges = order.iter().zip(order.iter().cycle().skip(1));
                edges.for_each(|(&a, &b)| next[a as usize] = b);
                self.seed_tours.push(next);
            }
            self.offer(order, run);
        }
    }

    /// Ends a round: tells the observers, and saves a checkpoint if one is due.
    pub fn report(&self, run: &mut Run) {
        run.finish_round(self.score.length());
        run.checkpoint_if_due(|| self.instance.expand(&self.order).0);
    }

    /// The caller's route, measured afresh from the problem.
    pub fn into_solution(
        self,
        initial: &[Vec<u32>],
        stop_reason: StopReason,
        run: &mut Run,
    ) -> Result<Solution> {
        let Self { instance, order, score, .. } = self;
        if score.missing > 0 && stop_reason != StopReason::Interrupted {
            return Err(Error::NoFiniteTour(instance.describe_missing_edges(&order)));
        }
        let (length, tour, flipped) = run.work(|_| {
            let measure = |(tour, flipped): (Vec<u32>, Vec<bool>)| {
                (instance.problem.length(&tour, &flipped), tour, flipped)
            };
            // Under rounding, a tour that keeps equal points apart can beat any that joins them.
            let given = initial.iter().map(|tour| measure(instance.present(tour)));
            let found = measure(instance.expand(&order));
            given.fold(found, |a, b| if b.0.value() < a.0.value() { b } else { a })
        });
        require!(
            length.value().is_finite() || score.missing > 0,
            "no finite tour was found: the length of the best one overflows"
        );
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
            seconds: run.seconds(),
            stop_reason,
            executor_failure: run.executor_failure.take(),
            history,
        })
    }
}
