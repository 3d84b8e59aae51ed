//! Thin bindings. Arguments arrive checked and converted by the `claec_tsp` package.

mod automata;
mod claec;
mod errors;
mod executor;
mod hooks;
mod input;
mod route;
mod solve;

use pyo3::prelude::*;

#[pymodule(name = "_core")]
fn core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<input::Input>()?;
    module.add_class::<route::Routed>()?;
    module.add_class::<automata::Automata>()?;
    module.add_class::<claec::Codec>()?;
    module.add_class::<claec::Search>()?;
    module.add_function(wrap_pyfunction!(claec::paper_run, module)?)?;
    module.add_function(wrap_pyfunction!(input::choose_columns, module)?)?;
    module.add_function(wrap_pyfunction!(input::generate, module)?)?;
    module.add_function(wrap_pyfunction!(solve::solve, module)?)?;
    module.add_function(wrap_pyfunction!(solve::solve_batch, module)?)?;
    module.add_function(wrap_pyfunction!(solve::lower_bound, module)?)?;
    module.add_function(wrap_pyfunction!(executor::run_job, module)?)?;
    module.add_function(wrap_pyfunction!(executor::command, module)?)
}
