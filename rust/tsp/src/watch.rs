//! Keeps a run's observer informed, and turns its answers into the stop signal.

use crate::observer::{Observer, Progress};
use crate::options::Options;
use crate::stop::{Stop, StopReason};

pub struct Watch<'a> {
    pub observer: &'a mut dyn Observer,
    pub stop: Stop,
    pub progress: Progress,
    pub history: Vec<Progress>,
    options: &'a Options,
}

impl<'a> Watch<'a> {
    pub fn new(options: &'a Options, observer: &'a mut dyn Observer, stop: &Stop) -> Self {
        let progress =
            Progress { round: 0, phase: "start", length: f64::NAN, seconds: 0.0, done: 0.0 };
        Self { observer, stop: stop.clone(), progress, history: Vec::new(), options }
    }

    /// The progress now. A time limit may end the run before its work does.
    fn now(&self) -> Progress {
        let seconds = self.options.clock.seconds();
        let elapsed = self.options.time_limit.map_or(0.0, |limit| seconds / limit);
        Progress { seconds, done: self.progress.done.max(elapsed).min(1.0), ..self.progress }
    }

    /// Notes the share that is done. It never falls, though the plan may grow.
    pub fn advance(&mut self, done: f64) {
        self.progress.done = self.progress.done.max(done);
    }

    pub fn tick(&mut self) {
        let progress = self.now();
        if let Some(reason) = self.observer.tick(&progress) {
            self.stop.request(reason);
        }
    }

    /// Records the best length after a round.
    pub fn finish_round(&mut self, length: f64) {
        self.progress.length = length;
        let progress = self.now();
        if self.history.last().is_none_or(|last| length < last.length) {
            self.history.push(progress);
        }
        let reached = self.options.target.is_some_and(|target| length <= target);
        if let Some(reason) =
            self.observer.round(&progress).or(reached.then_some(StopReason::Target))
        {
            self.stop.request(reason);
        }
        self.progress.round += 1;
    }
}
