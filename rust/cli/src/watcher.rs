//! Watches a run for the command or for Python: the bar, checkpoints, and whoever may stop it.

use claec_tsp_core::{Observer, Progress, StopReason};
use claec_tsp_io::{Checkpoint, Error};

use crate::bar::Bar;

/// The side that started a run.
pub trait Caller {
    /// Why the run must stop, if it must. Asked some twenty times a second, and after each round.
    fn poll(&mut self, progress: &Progress, round_ended: bool) -> Option<StopReason>;

    /// Hears of a checkpoint that failed after one that did not. The run goes on.
    fn checkpoint_failed(&mut self, _failure: &Error) {}
}

pub struct Watcher<'a, C> {
    pub caller: C,
    pub checkpoint: Option<Checkpoint<'a>>,
    bar: Option<Bar>,
}

impl<'a, C> Watcher<'a, C> {
    pub fn new(caller: C, progress: bool, checkpoint: Option<Checkpoint<'a>>) -> Self {
        Self { caller, checkpoint, bar: progress.then(Bar::default) }
    }
}

impl<C: Caller> Observer for Watcher<'_, C> {
    fn tick(&mut self, progress: &Progress) -> Option<StopReason> {
        self.bar.iter().for_each(|bar| bar.tick(progress));
        self.caller.poll(progress, false)
    }

    fn round(&mut self, progress: &Progress) -> Option<StopReason> {
        self.bar.iter().for_each(|bar| bar.round(progress));
        self.caller.poll(progress, true)
    }

    fn wants_checkpoint(&mut self) -> bool {
        self.checkpoint.as_ref().is_some_and(Checkpoint::is_due)
    }

    fn checkpoint(&mut self, tour: &[u32]) {
        let Some(checkpoint) = &mut self.checkpoint else { return };
        let failed_before = checkpoint.failure.is_some();
        checkpoint.save(tour);
        if let Some(failure) = checkpoint.failure.as_ref().filter(|_| !failed_before) {
            self.caller.checkpoint_failed(failure);
        }
    }
}
