//! CLA-EC by ask and tell.

use claec_cla::{ClaEc, Lattice, Rates, Settings, State, Variable, bit};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::OrRaise;

/// The settings that a caller has changed. Mirrors `claec_tsp.optimize._search.Changes`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Changes {
    paper: bool,
    cells: Option<(usize, usize)>,
    radius: Option<usize>,
    select: Option<usize>,
    reward: Option<f64>,
    penalty: Option<f64>,
    margin: Option<f64>,
    accept_ties: Option<bool>,
    /// 0 is no restarts.
    patience: Option<u64>,
}

impl Changes {
    fn settings(&self, bits: usize) -> Settings {
        let base = if self.paper { Settings::paper(5) } else { Settings::for_bits(bits) };
        let (rows, columns) = self.cells.unwrap_or((base.lattice.rows, base.lattice.columns));
        let lattice = Lattice { rows, columns, radius: self.radius.unwrap_or(base.lattice.radius) };
        let reward = self.reward.unwrap_or(base.rates.reward);
        Settings {
            lattice,
            select: self.select.unwrap_or(base.select.min(lattice.neighbourhood_size())),
            rates: Rates {
                reward,
                penalty: self.penalty.unwrap_or(reward * base.rates.penalty / base.rates.reward),
            },
            margin: self.margin.unwrap_or(base.margin),
            accept_ties: self.accept_ties.unwrap_or(base.accept_ties),
            patience: self
                .patience
                .map_or(base.patience, |patience| (patience > 0).then_some(patience)),
        }
    }
}

/// Every setting, so that a pickle does not depend on the defaults of the version that opens it.
#[derive(IntoPyObject)]
struct Resolved {
    cells: (usize, usize),
    radius: usize,
    select: usize,
    reward: f64,
    penalty: f64,
    margin: f64,
    accept_ties: bool,
    patience: u64,
}

/// Counters, probabilities, strings (kept, asked for, best) and values (kept, best).
type Saved = ((u64, u64, u64, bool), Vec<u16>, [Vec<u64>; 3], (Vec<f64>, f64));

#[pyclass(module = "claec_tsp._core")]
pub struct Search {
    search: ClaEc,
    settings: Settings,
}

/// Integer bounds, or real bounds with bits and a Gray flag.
#[derive(FromPyObject)]
enum Described {
    Real(f64, f64, u32, bool),
    Integer(i64, i64),
}

/// Reads numbers out of strings.
#[pyclass(frozen, module = "claec_tsp._core")]
pub struct Codec(Vec<Variable>);

#[pymethods]
impl Codec {
    #[new]
    fn new(variables: Vec<Described>) -> PyResult<Self> {
        let variable = |(index, described)| {
            let variable = match described {
                Described::Real(low, high, bits, gray) => Variable::real(low, high, bits, gray),
                Described::Integer(low, high) => Variable::integer(low, high),
            };
            variable.map_err(|error| claec_cla::Error(format!("bounds[{index}]: {error}")))
        };
        variables
            .into_iter()
            .enumerate()
            .map(variable)
            .collect::<Result<_, _>>()
            .map(Self)
            .or_raise()
    }

    #[getter]
    fn bits(&self) -> usize {
        self.0.iter().map(|variable| variable.bits()).sum()
    }
}

/// A row for each genome: its variables under a codec, or else its bits.
fn rows<'py, 'a>(
    py: Python<'py>,
    genomes: impl ExactSizeIterator<Item = &'a [u64]>,
    bits: usize,
    codec: Option<&Codec>,
) -> PyResult<Bound<'py, PyAny>> {
    fn table<'py, T: numpy::Element>(
        py: Python<'py>,
        cells: Vec<T>,
        shape: [usize; 2],
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        cells.into_pyarray(py).reshape(shape)
    }
    let count = genomes.len();
    Ok(match codec {
        Some(Codec(variables)) => table(
            py,
            genomes.flat_map(|genome| Variable::decode(variables, genome)).collect(),
            [count, variables.len()],
        )?
        .into_any(),
        None => {
            let mut cells = Vec::with_capacity(count * bits);
            genomes.for_each(|genome| cells.extend((0..bits).map(|index| bit(genome, index))));
            table(py, cells, [count, bits])?.into_any()
        }
    })
}

#[pymethods]
impl Search {
    #[new]
    fn new(bits: usize, changes: Changes, seed: u64) -> PyResult<Self> {
        let settings = changes.settings(bits);
        Ok(Self { search: ClaEc::new(bits, settings, seed).or_raise()?, settings })
    }

    fn settings(&self) -> Resolved {
        let Settings {
            lattice,
            select,
            rates: Rates { reward, penalty },
            margin,
            accept_ties,
            patience,
        } = self.settings;
        let (cells, patience) = ((lattice.rows, lattice.columns), patience.unwrap_or(0));
        Resolved {
            cells,
            radius: lattice.radius,
            select,
            reward,
            penalty,
            margin,
            accept_ties,
            patience,
        }
    }

    fn ask<'py>(&mut self, py: Python<'py>, codec: Option<&Codec>) -> PyResult<Bound<'py, PyAny>> {
        let bits = self.search.bits();
        rows(py, self.search.ask(), bits, codec)
    }

    /// Returns the best value so far.
    fn tell(&mut self, values: PyReadonlyArray1<f64>) -> PyResult<f64> {
        self.search.tell(values.as_slice()?).or_raise()?;
        Ok(self.search.state().best_value)
    }

    /// The best string as a table of one row.
    fn best<'py>(&self, py: Python<'py>, codec: Option<&Codec>) -> PyResult<Bound<'py, PyAny>> {
        rows(py, std::iter::once(&self.search.state().best[..]), self.search.bits(), codec)
    }

    fn probabilities<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_iter(py, self.search.probabilities())
    }

    fn has_converged(&self) -> bool {
        self.search.has_converged()
    }

    fn save(&self) -> Saved {
        let State {
            generation,
            age,
            stale,
            probabilities,
            kept,
            values,
            samples,
            asked,
            best,
            best_value,
        } = self.search.state().clone();
        (
            (generation, age, stale, asked),
            probabilities,
            [kept, samples, best],
            (values, best_value),
        )
    }

    fn restore(&mut self, saved: Saved) -> PyResult<()> {
        let (
            (generation, age, stale, asked),
            probabilities,
            [kept, samples, best],
            (values, best_value),
        ) = saved;
        self.search
            .restore(State {
                generation,
                age,
                stale,
                probabilities,
                kept,
                values,
                samples,
                asked,
                best,
                best_value,
            })
            .or_raise()
    }
}
