//! Python's say in a run: its signal handlers, and the callback.
//!
//! It runs on the calling thread only. Workers never touch the interpreter.

use claec_tsp_cli::Caller;
use claec_tsp_core::{Progress, StopReason};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

/// Seconds between two calls of the callback within a round.
const CALLBACK_INTERVAL: f64 = 0.25;

pub type Row = (u32, &'static str, f64, f64, f64);

pub fn row(progress: &Progress) -> Row {
    (progress.round, progress.phase, progress.length, progress.seconds, progress.done)
}

#[derive(Default)]
pub struct Hooks {
    callback: Option<Py<PyAny>>,
    last_call: f64,
    /// What a signal handler or the callback raised.
    pub raised: Option<PyErr>,
}

impl Hooks {
    pub fn new(callback: Option<Py<PyAny>>) -> Self {
        Self { callback, ..Self::default() }
    }
}

impl Caller for Hooks {
    fn poll(&mut self, progress: &Progress, round_ended: bool) -> Option<StopReason> {
        if self.raised.is_some() {
            return None;
        }
        let due = round_ended || progress.seconds >= self.last_call + CALLBACK_INTERVAL;
        let callback = self.callback.as_ref().filter(|_| due && !progress.length.is_nan());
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
