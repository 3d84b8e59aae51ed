//! Thin bindings. Arguments arrive checked and converted by the `claec_tsp` package.

mod automata;
mod batch;
mod claec;
mod command;
mod errors;
mod executor;
mod input;
mod lent;
mod observer;
mod output;
mod paper;
mod route;
mod sketch;
mod solve;
mod tables;

use pyo3::prelude::*;

#[pymodule(name = "_core")]
fn core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<input::Input>()?;
    module.add("JOB_FORMAT", claec_tsp_core::JOB_FORMAT)?;
    module.add("LEAST_MAPPED_BYTES", claec_tsp_io::LEAST_MAPPED_BYTES)?;
    module.add_function(wrap_pyfunction!(input::require_room, module)?)?;
    module.add_class::<executor::StopSignal>()?;
    module.add_class::<output::Output>()?;
    module.add_class::<route::Routed>()?;
    module.add_class::<automata::Automata>()?;
    module.add_class::<claec::Codec>()?;
    module.add_class::<claec::Search>()?;
    module.add_function(wrap_pyfunction!(paper::paper_run, module)?)?;
    module.add_function(wrap_pyfunction!(input::choose_columns, module)?)?;
    module.add_function(wrap_pyfunction!(input::choose_edge_columns, module)?)?;
    module.add_function(wrap_pyfunction!(input::parse_places, module)?)?;
    module.add_function(wrap_pyfunction!(input::generate, module)?)?;
    module.add_function(wrap_pyfunction!(solve::solve, module)?)?;
    module.add_function(wrap_pyfunction!(solve::solve_routes, module)?)?;
    module.add_function(wrap_pyfunction!(solve::solve_contours, module)?)?;
    module.add_function(wrap_pyfunction!(tables::match_rows, module)?)?;
    module.add_function(wrap_pyfunction!(batch::solve_batch, module)?)?;
    module.add_function(wrap_pyfunction!(solve::lower_bound, module)?)?;
    module.add_function(wrap_pyfunction!(executor::run_job, module)?)?;
    module.add_function(wrap_pyfunction!(command::command, module)?)
}
