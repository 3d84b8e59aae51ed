//! The experiment of Rastegar and Meybodi (2004): CLA-EC against a simple GA.

use claec_cla::functions::Function;
use claec_cla::{ClaEc, Settings, genetic};
use pyo3::prelude::*;

use crate::errors::OrRaise;

/// One run, by CLA-EC or by the simple GA. Returns the noise-free value,
/// the evaluations, and whether it converged within `generations`.
#[pyfunction]
pub fn paper_run(
    name: &str,
    genetic: bool,
    cells: usize,
    generations: u64,
    seed: u64,
) -> PyResult<(f64, u64, bool)> {
    let function = Function::named(name, None, false).or_raise()?;
    let mut search = ClaEc::new(
        function.bits,
        Settings { select: function.select(), ..Settings::paper(cells) },
        seed,
    )
    .or_raise()?;
    if genetic {
        let outcome = genetic::minimize(&function, function.bits, cells, generations, seed);
        return Ok((function.exact(&outcome.genome), outcome.evaluations, outcome.converged));
    }
    while search.state().generation < generations && !search.has_converged() {
        search.step(&function);
    }
    Ok((
        function.exact(&search.state().best),
        search.state().generation * cells as u64,
        search.has_converged(),
    ))
}
