//! The solver's one loop: cluster, cut, improve, merge.
//!
//! Wunsch and Mulder (2004) do this once, and the seams between their clusters stay in the tour.
//! Here each round draws new clusters, so one round's seams lie inside the next round's windows.

use std::sync::OnceLock;

use claec_cla::mix;

use crate::crew::Crew;
use crate::error::{Error, Result, require};
use crate::geometry::art::Clusters;
use crate::length::Length;
use crate::observer::Solution;
use crate::options::Options;
use crate::plan::{Planner, Round};
use crate::remote::{self, Executor};
use crate::rounds::cut::Cut;
use crate::rounds::scope::Scope;
use crate::rounds::{first, join, paper, uncross};
use crate::stop::{Stop, StopReason};
use crate::store::{Score, Store};
use crate::watch::Watch;
use crate::window::{self, Outcome};
use crate::{exact, par};

pub struct Run<'a, 'w, 'e> {
    pub crew: &'a Crew,
    pub store: &'a Store<'a>,
    pub options: &'a Options,
    pub watch: Watch<'w>,
    pub executor: Option<&'e mut dyn Executor>,
    /// The best tour seen, and its score.
    pub order: Vec<u32>,
    pub score: Score,
    /// The clusters of the last round over every edge. Their borders are the seams.
    pub borders: Option<Clusters>,
    /// If there are several initial tours, the successor of each node in each.
    pub guides: Vec<Vec<u32>>,
}

impl Run<'_, '_, '_> {
    pub fn search(&mut self) {
        let shortest = exact::solve(self.store, &self.order);
        let solved = shortest.is_some() || self.order.is_empty();
        shortest.into_iter().for_each(|order| self.offer(order));
        self.watch.finish_round(self.score.length());
        if solved {
            return;
        }
        let (store, order, stop) = (self.store, &self.order, self.watch.stop.clone());
        if let Some(order) =
            self.crew.run(|| first::tour(store, order, &stop), || self.watch.tick())
        {
            self.offer(order);
        }
        let mut planner = Planner::new(self.store, self.order.len(), self.options);
        while !self.watch.stop.is_due() {
            let Some((round, done)) =
                planner.next(self.score.length(), self.watch.stop.seconds_left())
            else {
                break;
            };
            self.round(round, done);
            self.watch.finish_round(self.score.length());
        }
    }

    /// Cluster, cut, improve, merge. The run is the share `done` done before and after.
    fn round(&mut self, round: Round, done: [f64; 2]) {
        let Self { crew, store, order, watch, guides, borders, .. } = self;
        watch.progress.phase = round.phase();
        let (seed, stop) =
            (mix(self.options.seed, watch.progress.round.into()), watch.stop.clone());

        let cut =
            crew.run(|| Cut::new(store, order, round, seed, borders.as_ref()), || watch.tick());

        let outcomes: Vec<OnceLock<Outcome>> = (0..cut.len()).map(|_| OnceLock::new()).collect();
        let task = |window: usize| cut.task(window, guides);
        let deliver = |window: usize, outcome: Outcome| drop(outcomes[window].set(outcome));
        let merge_order = self.options.merge_order.unwrap_or_default();
        let merge = || {
            let subtours = cut.assemble(&outcomes.iter().map(OnceLock::get).collect::<Vec<_>>());
            let merged = match round.vigilance {
                Some(_) => paper::merge(store, subtours, merge_order, seed),
                None => join::join(store, subtours),
            };
            (store.score(&merged), merged)
        };
        let tick = || {
            let finished =
                cut.sizes().zip(&outcomes).filter(|(_, outcome)| outcome.get().is_some());
            let share = finished.map(|(size, _)| size).sum::<usize>() as f64
                / cut.sizes().sum::<usize>() as f64;
            watch.advance(done[0] + share * (done[1] - done[0]));
            watch.tick();
            if watch.observer.wants_checkpoint() {
                let (score, merged) = merge();
                watch
                    .observer
                    .checkpoint(&store.expand(if score < self.score { &merged } else { order }).0);
            }
        };
        match &mut self.executor {
            Some(executor) => remote::dispatch(*executor, cut.len(), task, deliver, &stop, tick),
            None => {
                let improve = |window: usize| {
                    if !stop.is_due() {
                        deliver(window, window::improve(&task(window), &stop));
                    }
                };
                crew.run(|| drop(par::map_queued(cut.len(), improve)), tick);
            }
        }

        let (score, merged) = crew.run(merge, || watch.tick());
        if matches!(round.scope, Scope::Build | Scope::All) {
            *borders = cut.clusters;
        }
        watch.advance(done[1]);
        self.keep(merged, score);
    }

    pub fn uncross(&mut self, stop: &Stop) {
        let order = std::mem::take(&mut self.order);
        self.order =
            self.crew.run(|| uncross::uncross(self.store, order, stop), || self.watch.tick());
    }

    fn offer(&mut self, order: Vec<u32>) {
        let score = self.crew.run(|| self.store.score(&order), || self.watch.tick());
        self.keep(order, score);
    }

    /// Keeps a tour unless it is longer than the best.
    fn keep(&mut self, order: Vec<u32>, score: Score) {
        if score <= self.score {
            (self.order, self.score) = (order, score);
        }
    }

    pub fn admit_initial_tours(&mut self) {
        for tour in &self.options.initial {
            let order = self.store.reduce(tour);
            if self.options.initial.len() > 1 {
                let mut next = vec![0; order.iter().max().map_or(0, |&node| node as usize + 1)];
                order
                    .iter()
                    .zip(order.iter().cycle().skip(1))
                    .for_each(|(&a, &b)| next[a as usize] = b);
                self.guides.push(next);
            }
            self.offer(order);
        }
    }

    pub fn finish(mut self, stop_reason: StopReason) -> Result<Solution> {
        let (store, problem, order) = (self.store, self.store.problem, self.order);
        if self.score.missing > 0 && stop_reason != StopReason::Interrupted {
            return Err(Error::NoFiniteTour(self.score.missing));
        }
        let conclude = || {
            // Under rounding, a tour that keeps equal points apart can beat any that joins them.
            let routes = self.options.initial.iter().map(|tour| store.present(tour));
            let measure = |(tour, flipped): (Vec<u32>, Vec<bool>)| {
                (problem.length(&tour, &flipped), tour, flipped)
            };
            let shorter = |a: (Length, _, _), b: (Length, _, _)| {
                if b.0.value() < a.0.value() { b } else { a }
            };
            routes.map(measure).fold(measure(store.expand(&order)), shorter)
        };
        let (length, tour, flipped) = self.crew.run(conclude, || self.watch.tick());
        require!(
            length.value().is_finite() || self.score.missing > 0,
            "no finite tour was found: the length of the best one overflows"
        );
        self.watch.observer.checkpoint(&tour);
        let seconds = self.options.clock.seconds();
        let mut history = self.watch.history;
        if let Some(last) = history.last_mut() {
            last.length = length.value();
        }
        Ok(Solution { tour, flipped, length, seconds, stop_reason, history })
    }
}
