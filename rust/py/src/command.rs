//! The wheel's console script.

use std::ffi::OsString;

use claec_tsp_cli::{Extras, Failure};
use claec_tsp_core::Executor;
use pyo3::prelude::*;

use crate::executor::Dispatcher;
use crate::tables::POLARS;

/// Runs the command. `connect(address, max_in_flight)` gives a dispatcher for `--scheduler`.
#[pyfunction]
pub fn command(py: Python<'_>, args: Vec<OsString>, connect: Py<PyAny>) -> u8 {
    let connect = |address: &str, most: Option<usize>| -> Result<Box<dyn Executor>, Failure> {
        Ok(Box::new(Dispatcher::new(Python::attach(|py| connect.call1(py, (address, most)))?)))
    };
    py.detach(|| {
        claec_tsp_cli::run(args, Extras { connect: Some(&connect), parquet: Some(&POLARS) })
    })
}
