//! Hands jobs to a Python executor, through `claec_tsp._remote.Dispatcher`.

use std::time::Duration;

use claec_tsp_core::{Executor, Stop, StopReason};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::errors::OrRaise;

pub struct Dispatcher {
    object: Py<PyAny>,
    /// The first exception that the executor or a job raised.
    pub raised: Option<PyErr>,
}

impl Dispatcher {
    pub fn new(object: Py<PyAny>) -> Self {
        Self { object, raised: None }
    }

    fn call<T: for<'a, 'py> FromPyObject<'a, 'py>>(
        &mut self,
        method: &str,
        args: impl for<'py> PyCallArgs<'py>,
    ) -> Result<T, String> {
        let answer = Python::attach(|py| {
            self.object.call_method1(py, method, args)?.extract(py).map_err(Into::into)
        });
        answer.map_err(|error: PyErr| self.raised.get_or_insert(error).to_string())
    }
}

impl Executor for Dispatcher {
    fn capacity(&mut self, waiting: bool) -> Result<usize, String> {
        self.call("capacity", (waiting,))
    }

    fn submit(&mut self, id: usize, job: Vec<u8>) -> Result<(), String> {
        self.call::<Py<PyAny>>("submit", (id, job)).map(drop)
    }

    fn collect(&mut self, timeout: Duration) -> Result<Vec<(usize, Vec<u8>)>, String> {
        self.call("collect", (timeout.as_secs_f64(),))
    }

    fn cancel(&mut self) {
        self.call::<Py<PyAny>>("cancel", ()).ok();
    }
}

/// Lets one thread of a worker stop the jobs that its others are running.
#[pyclass(frozen, weakref, module = "claec_tsp._core")]
#[derive(Default)]
pub struct StopSignal(pub Stop);

#[pymethods]
impl StopSignal {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn fire(&self) {
        self.0.request(StopReason::Interrupted);
    }
}

/// What a worker does with a job.
#[pyfunction]
pub fn run_job(py: Python<'_>, job: &[u8], threads: usize, stop: &StopSignal) -> PyResult<Vec<u8>> {
    py.detach(|| claec_tsp_core::run_job(job, threads, &stop.0)).or_raise()
}
