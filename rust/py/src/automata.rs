//! Learning automata, alone and on a lattice.

use claec_cla::{Cellular, Lattice, Rates};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::errors::{OrRaise, Raised};

/// A lone automaton is a lattice of one cell.
#[pyclass(module = "claec_tsp._core")]
pub struct Automata(Cellular);

#[pymethods]
impl Automata {
    #[new]
    fn new(
        shape: (usize, usize, usize),
        actions: usize,
        rates: (f64, f64),
        seed: u64,
    ) -> PyResult<Self> {
        let lattice = Lattice { rows: shape.0, columns: shape.1, radius: shape.2 };
        Cellular::new(lattice, actions, Rates { reward: rates.0, penalty: rates.1 }, seed)
            .map(Self)
            .or_raise()
    }

    fn probabilities<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_slice(py, self.0.automata.probabilities())
    }

    /// The state of the random numbers.
    fn seed(&self) -> u64 {
        self.0.automata.seed()
    }

    fn restore(&mut self, probabilities: Vec<f64>) -> PyResult<()> {
        self.0.automata.restore(probabilities).or_raise()
    }

    fn choose(&mut self) -> Vec<usize> {
        self.0.automata.choose()
    }

    fn update(&mut self, actions: Vec<usize>, penalised: Vec<bool>) -> PyResult<()> {
        self.0.automata.update(&actions, &penalised).or_raise()
    }

    /// `rule(own action, the neighbours' actions)` says whether a cell is rewarded.
    fn step<'py>(&mut self, rule: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<usize>>> {
        let actions =
            self.0.step(|near| Ok::<_, Raised>(!rule.call1((near[0], &near[1..]))?.is_truthy()?));
        Ok(actions.or_raise()?.into_pyarray(rule.py()))
    }
}
