//! The wheel's console script.

use std::ffi::OsString;

use claec_tsp_cli::{Connection, Failure};
use pyo3::prelude::*;

use crate::executor::Dispatcher;

/// Runs the command. `connect(address, max_in_flight)` gives a dispatcher for `--scheduler`.
#[pyfunction]
pub fn command(py: Python<'_>, args: Vec<OsString>, connect: Py<PyAny>) -> u8 {
    let connect = |address: &str, most: Option<usize>| -> Result<Box<dyn Connection>, Failure> {
        Ok(Box::new(Python::attach(|py| {
            Dispatcher::new(connect.bind(py).call1((address, most))?)
        })?))
    };
    py.detach(|| claec_tsp_cli::run(args, Some(&connect)))
}
