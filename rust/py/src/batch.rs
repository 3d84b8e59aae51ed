//! Many instances in one call.

use claec_tsp_core::{Control, Metric, Options, Problem, RouteOptions, Vectors, memory};
use numpy::{
    PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods,
};
use pyo3::prelude::*;

use crate::errors::{OrRaise, from_keywords};
use crate::executor::StopSignal;
use crate::input::Input;
use crate::observer::Interpreter;

/// Instances taken in between two looks for Ctrl-C.
const POLL: usize = 1024;

/// Some of a batch's instances. Mirrors `claec_tsp._batch.Chunk`.
#[derive(FromPyObject)]
pub struct Chunk<'py> {
    /// An array of `float64` with three axes, or a list.
    instances: Bound<'py, PyAny>,
    /// The place of the first in the whole batch.
    first: usize,
    route: Bound<'py, PyAny>,
    options: Bound<'py, PyAny>,
    initial: Vec<PyReadonlyArray1<'py, u32>>,
    progress: bool,
}

#[derive(IntoPyObject)]
pub struct Answers<'py> {
    /// All tours end to end.
    tours: Bound<'py, PyArray1<i64>>,
    sizes: Bound<'py, PyArray1<i64>>,
    lengths: Bound<'py, PyArray1<f64>>,
    optimal: Bound<'py, PyArray1<bool>>,
    /// NaN where there is none.
    lower_bounds: Bound<'py, PyArray1<f64>>,
    /// What a signal handler raised.
    raised: Option<PyErr>,
}

enum Held {
    Points(Box<Problem<'static>>),
    Converted(Py<Input>),
}

impl Chunk<'_> {
    /// Takes arrays of `float64` as they are, and anything else as `convert(index, instance)` gives it.
    fn hold(&self, metric: Metric, convert: &Bound<'_, PyAny>) -> PyResult<Vec<Held>> {
        let points = |index: usize, rows: numpy::ndarray::ArrayView2<f64>| {
            let points = claec_tsp_core::Points::new(
                Vec::from_iter(rows.iter().copied()),
                rows.ncols(),
                metric,
            );
            let points = points.map_err(|error| error.about(&format!("instances[{index}]")));
            Ok(Held::Points(Box::new(claec_tsp_core::Cities::Points(points.or_raise()?).into())))
        };
        let are_points = |width: usize| !Vectors::suit(width, metric);
        if let Ok(array) = self.instances.extract::<PyReadonlyArray3<f64>>()
            && are_points(array.shape()[2])
        {
            let bytes = 8 * array.len() + 3 * size_of::<Problem>() * array.shape()[0];
            memory::require_room(bytes as u64, "a copy of the instances").or_raise()?;
            let array = array.as_array();
            return (self.first..)
                .zip(array.outer_iter())
                .map(|(at, rows)| points(at, rows))
                .collect();
        }
        let hold = |(index, instance): (usize, PyResult<Bound<'_, PyAny>>)| {
            let instance = instance?;
            if index % POLL == 0 {
                instance.py().check_signals()?;
            }
            let plain = instance.is_exact_instance_of::<numpy::PyUntypedArray>();
            match instance
                .extract::<PyReadonlyArray2<f64>>()
                .ok()
                .filter(|rows| plain && are_points(rows.shape()[1]))
            {
                Some(array) => points(index, array.as_array()),
                None => Ok(Held::Converted(convert.call1((index, instance))?.extract()?)),
            }
        };
        (self.first..).zip(self.instances.try_iter()?).map(hold).collect()
    }
}

#[pyfunction]
pub fn solve_batch<'py>(
    chunk: Chunk<'py>,
    convert: Bound<'py, PyAny>,
    stop: &StopSignal,
) -> PyResult<Answers<'py>> {
    let initial = chunk.initial.iter().map(|tour| tour.as_array().to_vec()).collect();
    let route: RouteOptions = from_keywords(&chunk.route)?;
    let options = Options { initial, ..from_keywords(&chunk.options)? };
    let (py, first) = (convert.py(), chunk.first);
    let held = chunk.hold(route.metric.unwrap_or(Metric::EUCLIDEAN), &convert)?;
    let mut problems = Vec::with_capacity(held.len());
    for (index, held) in (first..).zip(&held) {
        let about = |error: claec_tsp_io::Error| {
            claec_tsp_io::Error::Invalid(format!("instances[{index}]: {error}"))
        };
        match held {
            Held::Points(problem) => {
                problems.push(route.apply(problem).map_err(|e| about(e.into())).or_raise()?)
            }
            Held::Converted(input) => {
                problems.extend(input.get().0.all_routed(&route).map_err(about).or_raise()?)
            }
        }
    }
    let mut interpreter = Interpreter::new(None, chunk.progress);
    let solutions = py.detach(|| {
        let control = Control { stop: stop.0.clone(), ..interpreter.control() };
        claec_tsp_core::solve_batch(&problems, first, &options, control)
    });
    let solutions = solutions.or_raise()?;
    let cities = solutions.iter().flat_map(|solution| &solution.tour);
    Ok(Answers {
        tours: PyArray1::from_iter(py, cities.map(|&city| city.into())),
        sizes: PyArray1::from_iter(py, solutions.iter().map(|solution| solution.tour.len() as i64)),
        lengths: PyArray1::from_iter(py, solutions.iter().map(|solution| solution.length.value())),
        optimal: PyArray1::from_iter(py, solutions.iter().map(|solution| solution.optimal)),
        lower_bounds: PyArray1::from_iter(
            py,
            solutions.iter().map(|one| one.lower_bound.unwrap_or(f64::NAN)),
        ),
        raised: interpreter.raised,
    })
}
