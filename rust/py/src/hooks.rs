//! Watches a run on behalf of Python: signals, the callback, the bar and checkpoints.
//!
//! It runs on the calling thread only. Workers never touch the interpreter.

use claec_tsp_cli::Bar;
use claec_tsp_core::{Observer, Progress, StopReason};
use claec_tsp_io::Checkpoint;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

/// Seconds between two calls of the callback within a round.
const CALLBACK_INTERVAL: f64 = 0.25;

pub type Row = (u32, &'static str, f64, f64, f64);

pub fn row(progress: &Progress) -> Row {
    (progress.round, progress.phase, progress.length, progress.seconds, progress.done)
}

#[derive(Default)]
pub struct Hooks<'a> {
    pub callback: Option<Py<PyAny>>,
    pub bar: Option<Bar>,
    pub checkpoint: Option<Checkpoint<'a>>,
    /// What a signal handler or the callback raised.
    pub raised: Option<PyErr>,
    pub last_call: f64,
}

impl Hooks<'_> {
    fn ask(&mut self, progress: &Progress, call: bool) -> Option<StopReason> {
        if self.raised.is_some() {
            return None;
        }
        let callback = self.callback.as_ref().filter(|_| call && !progress.length.is_nan());
        if callback.is_some() {
            self.last_call = progress.seconds;
        }
        Python::attach(|py| {
            let answer = py.check_signals().and_then(|()| match callback {
                Some(callback) => callback.call1(py, row(progress))?.is_truthy(py),
                None => Ok(false),
            });
            match answer {
                Ok(stop) => stop.then_some(StopReason::Callback),
                Err(error) => {
                    let interrupted = error.is_instance_of::<PyKeyboardInterrupt>(py);
                    self.raised = Some(error);
                    Some(if interrupted { StopReason::Interrupted } else { StopReason::Callback })
                }
            }
        })
    }
}

impl Observer for Hooks<'_> {
    fn tick(&mut self, progress: &Progress) -> Option<StopReason> {
        self.bar.iter().for_each(|bar| bar.tick(progress));
        self.ask(progress, progress.seconds >= self.last_call + CALLBACK_INTERVAL)
    }

    fn round(&mut self, progress: &Progress) -> Option<StopReason> {
        self.bar.iter().for_each(|bar| bar.round(progress));
        self.ask(progress, true)
    }

    fn wants_checkpoint(&mut self) -> bool {
        self.checkpoint.as_ref().is_some_and(Checkpoint::is_due)
    }

    fn checkpoint(&mut self, tour: &[u32]) {
        self.checkpoint.iter_mut().for_each(|checkpoint| checkpoint.save(tour));
    }
}
