//! Python's say in a run: its signal handlers, the callback, and the progress bar.
//!
//! It runs on the calling thread only. Workers never touch the interpreter.

use claec_tsp_core::{Control, Moment, Observer, Progress, StopReason};
use claec_tsp_io::ProgressBar;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

/// Seconds between two calls of the callback within a round.
const CALLBACK_INTERVAL: f64 = 0.25;

pub type Row = (u32, &'static str, f64, f64, f64, Option<f64>);

pub fn row(progress: &Progress) -> Row {
    (
        progress.round,
        progress.phase,
        progress.length,
        progress.seconds,
        progress.done,
        progress.lower_bound,
    )
}

pub struct Interpreter {
    bar: Option<ProgressBar>,
    callback: Option<Py<PyAny>>,
    last_call: f64,
    /// What a signal handler or the callback raised.
    pub raised: Option<PyErr>,
}

impl Interpreter {
    pub fn new(callback: Option<Py<PyAny>>, progress: bool) -> Self {
        Self { bar: progress.then(ProgressBar::default), callback, last_call: 0.0, raised: None }
    }

    /// The control of a run that this alone observes.
    pub fn control(&mut self) -> Control<'_> {
        Control { observers: vec![self], ..Control::default() }
    }
}

impl Observer for Interpreter {
    fn observe(&mut self, progress: &Progress, moment: Moment) -> Option<StopReason> {
        if let Some(bar) = &mut self.bar {
            bar.observe(progress, moment);
        }
        if self.raised.is_some() {
            return None;
        }
        let due =
            moment == Moment::RoundEnded || progress.seconds >= self.last_call + CALLBACK_INTERVAL;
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
