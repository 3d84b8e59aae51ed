//! Python's own files, such as tables of runs, written as every other file is.

use std::path::PathBuf;

use claec_tsp_io::Rows;
use pyo3::prelude::*;

use crate::errors::OrRaise;

#[pyclass(frozen, module = "claec_tsp._core")]
pub struct Output(claec_tsp_io::Output);

#[pymethods]
impl Output {
    #[new]
    fn new(path: PathBuf, endings: Vec<String>) -> PyResult<Self> {
        let endings: Vec<&str> = endings.iter().map(String::as_str).collect();
        claec_tsp_io::Output::new(&path, &endings).map(Self).or_raise()
    }

    #[getter]
    fn ending(&self) -> &str {
        &self.0.ending
    }

    fn write(&self, py: Python<'_>, content: &[u8]) -> PyResult<()> {
        py.detach(|| self.0.write(|out| Ok(out.write_all(content)?))).or_raise()
    }

    /// Writes CSV with a header, so that no cell runs as a formula.
    fn write_csv(&self, py: Python<'_>, table: &[u8]) -> PyResult<()> {
        py.detach(|| Rows::from_csv(table, true, b',')?.save(&self.0)).or_raise()
    }
}
