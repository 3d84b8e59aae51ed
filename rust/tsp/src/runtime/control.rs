//! The one object that ties a run to its caller.

use super::executor::Executor;
use super::pool::Pool;
use crate::model::options::Options;
use crate::model::solution::Progress;
use crate::support::error::Result;
use crate::support::stop::{Clock, Stop, StopReason};

/// Why an observer is being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Work goes on. This comes some twenty times a second.
    Tick,
    RoundEnded,
}

/// Watches a run, always on the calling thread.
pub trait Observer {
    /// Returning a reason stops the run.
    fn observe(&mut self, progress: &Progress, moment: Moment) -> Option<StopReason>;
}

/// Keeps the best tour so far, so that a killed run can go on from it.
pub trait Checkpoint {
    /// Seconds between two saves.
    fn interval(&self) -> f64;

    /// Saves a permutation of the cities. A failure does not end the run.
    fn save(&mut self, tour: &[u32]);
}

/// A run's clock, stop signal, observers, checkpoint and executor. Each run uses one up, so no two
/// share a clock by accident. The default starts its clock at once, and has none of the others.
#[derive(Default)]
pub struct Control<'a> {
    /// Time limits count on this clock, so a caller can include the time that it took to read.
    pub clock: Clock,
    /// Lets any thread stop the run.
    pub stop: Stop,
    pub observers: Vec<&'a mut dyn Observer>,
    pub checkpoint: Option<&'a mut dyn Checkpoint>,
    /// Improves windows elsewhere, in place of the run's own threads.
    pub executor: Option<&'a mut dyn Executor>,
}

/// A [`Control`] in use: it runs work on the run's threads, and keeps the caller informed.
pub(crate) struct Run<'a> {
    pub control: Control<'a>,
    /// The run's own signal, which fires with the caller's.
    pub stop: Stop,
    pub progress: Progress,
    /// The first tour, then each round that shortened it.
    pub history: Vec<Progress>,
    pub executor_failure: Option<String>,
    /// Where the run shares another's threads, how many of them it can count on.
    pub shared_threads: Option<usize>,
    pool: std::rc::Rc<Pool>,
    time_limit: Option<f64>,
    target: Option<f64>,
    last_checkpoint: f64,
}

impl<'a> Run<'a> {
    /// With no threads, work runs on the caller's, and observers hear only of finished rounds.
    pub fn start(control: Control<'a>, options: &Options, threads: usize) -> Result<Self> {
        Ok(Self {
            stop: control.stop.inner(),
            progress: Progress {
                round: 0,
                phase: "start",
                length: f64::NAN,
                seconds: 0.0,
                done: 0.0,
                lower_bound: None,
            },
            history: Vec::new(),
            executor_failure: None,
            shared_threads: None,
            pool: Pool::new(threads)?.into(),
            time_limit: options.time_limit,
            target: options.target,
            last_checkpoint: control.clock.seconds(),
            control,
        })
    }

    /// A run for a part of a problem, on the threads of the run whose signal is `stop`.
    pub fn within(stop: &Stop, options: &Options) -> Result<Self> {
        Self::start(Control { stop: stop.clone(), ..Control::default() }, options, 0)
    }

    pub fn seconds(&self) -> f64 {
        self.control.clock.seconds()
    }

    /// Makes the stop signal fire this many seconds before the time limit, or with `None` ignore it.
    pub fn reserve_time(&mut self, seconds: Option<f64>) {
        let deadline = self.time_limit.zip(seconds).map(|(limit, reserve)| limit - reserve);
        self.stop = self.stop.with_deadline(&self.control.clock, deadline);
    }

    /// Does some work on the run's threads, while this one tells the observers.
    pub fn work<R: Send>(&mut self, work: impl FnOnce(&Stop) -> R + Send) -> R {
        self.work_with(work, |_| {})
    }

    /// The same, with something to do before each tick.
    pub fn work_with<R: Send>(
        &mut self,
        work: impl FnOnce(&Stop) -> R + Send,
        mut before_tick: impl FnMut(&mut Self),
    ) -> R {
        let (pool, stop) = (self.pool.clone(), self.stop.clone());
        let tick = || {
            before_tick(self);
            self.tell(Moment::Tick);
        };
        pool.run(|| work(&stop), tick)
    }

    /// Notes the share that is done. It never falls, though the plan may grow.
    pub fn advance(&mut self, done: f64) {
        self.progress.done = self.progress.done.max(done);
    }

    /// Shows the observers the progress now, and returns it.
    pub fn tell(&mut self, moment: Moment) -> Progress {
        // A time limit may end the run before its work does.
        let seconds = self.seconds();
        let elapsed = self.time_limit.map_or(0.0, |limit| seconds / limit);
        let now =
            Progress { seconds, done: self.progress.done.max(elapsed).min(1.0), ..self.progress };
        let reasons = self.control.observers.iter_mut().filter_map(|one| one.observe(&now, moment));
        reasons.for_each(|reason| self.stop.request(reason));
        now
    }

    /// Records the best length after a round.
    pub fn finish_round(&mut self, length: f64) {
        self.progress.length = length;
        let now = self.tell(Moment::RoundEnded);
        if self.history.last().is_none_or(|last| length < last.length) {
            self.history.push(now);
        }
        if self.target.is_some_and(|target| length <= target) {
            self.stop.request(StopReason::Target);
        }
        self.progress.round += 1;
    }

    /// Whether the run ended against the caller's plan, so that nothing more should be begun.
    pub fn is_broken_off(&self) -> bool {
        matches!(self.stop.reason(), Some(StopReason::Interrupted | StopReason::BackendFailed))
    }

    /// Whether there is a checkpoint, and its interval has passed.
    pub fn is_checkpoint_due(&self) -> bool {
        let interval = self.control.checkpoint.as_ref().map(|checkpoint| checkpoint.interval());
        interval.is_some_and(|interval| self.seconds() >= self.last_checkpoint + interval)
    }

    /// Saves the tour that `best` makes, if that is due.
    pub fn checkpoint_if_due(&mut self, best: impl FnOnce() -> Vec<u32>) {
        if self.is_checkpoint_due() {
            self.checkpoint(&best());
        }
    }

    pub fn checkpoint(&mut self, tour: &[u32]) {
        /// Each second that a save takes beyond the first puts the next one off by this many.
        const PATIENCE: f64 = 10.0;
        let began = self.seconds();
        if let Some(checkpoint) = &mut self.control.checkpoint {
            checkpoint.save(tour);
            let now = self.seconds();
            self.last_checkpoint = now + PATIENCE * (now - began - 1.0).max(0.0);
        }
    }
}
