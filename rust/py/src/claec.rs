//! CLA-EC by ask and tell.

use claec_cla::{Adaptive, ClaEc, Lattice, Memo, Rates, Settings, State, Variable, bit};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::OrRaise;

/// The settings that a caller has changed. Mirrors `claec_tsp.optimize._search.Changes`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Changes {
    paper: bool,
    adaptive: bool,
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
    adaptive: bool,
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
    search: Adaptive,
    settings: Settings,
    /// Empty if each bit stands for itself.
    variables: Vec<Variable>,
    memo: Option<Memo>,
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

/// A row for each genome: its variables, or else its bits.
fn rows<'py, 'a>(
    py: Python<'py>,
    genomes: impl ExactSizeIterator<Item = &'a [u64]>,
    bits: usize,
    variables: &[Variable],
) -> PyResult<Bound<'py, PyAny>> {
    fn table<'py, T: numpy::Element>(
        py: Python<'py>,
        cells: Vec<T>,
        shape: [usize; 2],
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        cells.into_pyarray(py).reshape(shape)
    }
    let count = genomes.len();
    Ok(match variables {
        [_, ..] => table(
            py,
            genomes.flat_map(|genome| Variable::decode(variables, genome)).collect(),
            [count, variables.len()],
        )?
        .into_any(),
        [] => {
            let mut cells = Vec::with_capacity(count * bits);
            genomes.for_each(|genome| cells.extend((0..bits).map(|index| bit(genome, index))));
            table(py, cells, [count, bits])?.into_any()
        }
    })
}

#[pymethods]
impl Search {
    #[new]
    fn new(bits: usize, codec: Option<&Codec>, changes: Changes, seed: u64) -> PyResult<Self> {
        let (settings, variables) =
            (changes.settings(bits), codec.map_or(Vec::new(), |codec| codec.0.clone()));
        let lattice = ClaEc::new(bits, settings, seed).or_raise()?;
        let search = match changes.adaptive {
            true => Adaptive::new(lattice, &variables, seed),
            false => Adaptive { lattice, adaptation: None },
        };
        Ok(Self { search, settings, variables, memo: None })
    }

    /// From now on, only candidates that are new are asked for.
    fn remember(&mut self) {
        self.memo = Some(Memo::default());
    }

    fn start_from(&mut self, values: Vec<f64>) -> PyResult<()> {
        let bits = vec![Variable::integer(0, 1).or_raise()?; self.search.lattice.bits()];
        let variables = if self.variables.is_empty() { &bits } else { &self.variables };
        let wrong = |message: String| PyValueError::new_err(format!("x0{message}"));
        if values.len() != variables.len() {
            return Err(wrong(format!(
                " must have {} values, not {}",
                variables.len(),
                values.len()
            )));
        }
        let share = |(at, variable): (usize, &Variable)| {
            variable.share_of(values[at]).ok_or_else(|| {
                wrong(format!("[{at}] is {}, which its bounds do not allow", values[at]))
            })
        };
        let mut shares =
            variables.iter().enumerate().map(share).collect::<PyResult<Vec<_>>>()?.into_iter();
        let mut genome = vec![0; self.search.lattice.words()];
        Variable::encode(variables, &mut genome, |_| shares.next());
        self.search.start_from(&genome);
        Ok(())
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
            adaptive: self.search.adaptation.is_some(),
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

    fn ask<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let bits = self.search.lattice.bits();
        let Some(memo) = &mut self.memo else {
            return rows(py, self.search.ask().into_iter(), bits, &self.variables);
        };
        let cells = memo.ask(&mut self.search, &self.variables).or_raise()?;
        let genomes = self.search.ask();
        rows(py, cells.into_iter().map(|cell| genomes[cell]), bits, &self.variables)
    }

    /// Returns the best value so far.
    fn tell(&mut self, values: PyReadonlyArray1<f64>) -> PyResult<f64> {
        match &mut self.memo {
            Some(memo) => memo.tell(&mut self.search, values.as_slice()?),
            None => self.search.tell(values.as_slice()?),
        }
        .or_raise()?;
        Ok(self.search.lattice.state().best_value)
    }

    /// The best string as a table of one row.
    fn best<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let lattice = &self.search.lattice;
        rows(py, std::iter::once(&lattice.state().best[..]), lattice.bits(), &self.variables)
    }

    fn probabilities<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_iter(py, self.search.lattice.probabilities())
    }

    fn has_converged(&self) -> bool {
        self.search.lattice.has_converged()
    }

    /// What the search holds beside its lattice. Its layout is part of the pickle's format.
    #[getter]
    fn adaptation(&self) -> PyResult<Vec<u8>> {
        postcard::to_stdvec(&self.search.adaptation)
            .map_err(|error| PyValueError::new_err(error.to_string()))
    }

    #[setter]
    fn set_adaptation(&mut self, saved: &[u8]) -> PyResult<()> {
        let damaged =
            |error| PyValueError::new_err(format!("the saved search is damaged: {error}"));
        self.search.adaptation = postcard::from_bytes(saved).map_err(damaged)?;
        Ok(())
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
        } = self.search.lattice.state().clone();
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
            .lattice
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
