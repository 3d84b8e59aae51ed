//! Hands windows to a Python executor, through `claec_tsp._remote.Dispatcher`.

use std::time::Duration;

use claec_tsp_cli::Connection;
use claec_tsp_core::Executor;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::errors::OrRaise;

pub struct Dispatcher {
    object: Py<PyAny>,
    capacity: usize,
    /// The first exception that the executor or a job raised.
    pub raised: Option<PyErr>,
}

impl Dispatcher {
    pub fn new(object: Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self {
            capacity: object.getattr("capacity")?.extract()?,
            object: object.unbind(),
            raised: None,
        })
    }

    fn call<T: for<'a, 'py> FromPyObject<'a, 'py>>(
        &mut self,
        method: &str,
        args: impl for<'py> PyCallArgs<'py>,
    ) -> Option<T> {
        let answer = Python::attach(|py| {
            self.object.call_method1(py, method, args)?.extract(py).map_err(Into::into)
        });
        answer.map_err(|error: PyErr| self.raised.get_or_insert(error)).ok()
    }
}

impl Executor for Dispatcher {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn submit(&mut self, id: usize, job: Vec<u8>) -> Option<()> {
        self.call::<Py<PyAny>>("submit", (id, job)).map(drop)
    }

    fn collect(&mut self, timeout: Duration) -> Option<Vec<(usize, Vec<u8>)>> {
        self.call("collect", (timeout.as_secs_f64(),))
    }

    fn cancel(&mut self) {
        self.call::<Py<PyAny>>("cancel", ());
    }
}

impl Connection for Dispatcher {
    fn failure(&self) -> String {
        self.raised
            .as_ref()
            .map_or_else(|| "a worker's answer was unreadable".into(), PyErr::to_string)
    }
}

/// What a worker does with a job.
#[pyfunction]
pub fn run_job(py: Python<'_>, job: &[u8]) -> PyResult<Vec<u8>> {
    py.detach(|| claec_tsp_core::run_job(job)).or_raise()
}
