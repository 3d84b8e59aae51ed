//! Many instances in one call.

use claec_tsp_core::{Cities, Metric, Points, Problem};
use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::input::{self, Input};
use crate::route::Wanted;
use crate::solve::Settings;

/// All tours end to end, their sizes, their lengths, and what a signal handler raised.
type Batch<'py> = (
    Bound<'py, PyArray1<i64>>,
    Bound<'py, PyArray1<usize>>,
    Bound<'py, PyArray1<f64>>,
    Option<PyErr>,
);

/// Solves arrays of `float64` as they are, and anything else as `convert(index, instance)` gives
/// it.
#[pyfunction]
pub fn solve_batch<'py>(
    instances: Vec<Bound<'py, PyAny>>,
    first: usize,
    convert: Bound<'py, PyAny>,
    wanted: Wanted,
    settings: Settings,
) -> PyResult<Batch<'py>> {
    enum Held {
        Array(Problem<'static>),
        Converted(Py<Input>),
    }
    let (py, metric) = (convert.py(), input::metric(wanted.metric.as_deref())?);
    let name = |index: usize| format!("instances[{index}]");
    let hold = |(index, instance): (usize, &Bound<'py, PyAny>)| {
        let plain = instance.is_exact_instance_of::<numpy::PyUntypedArray>();
        let Some(array) = instance.extract::<PyReadonlyArray2<f64>>().ok().filter(|_| plain) else {
            return Ok(Held::Converted(convert.call1((index, instance))?.extract()?));
        };
        let points = Points::new(
            Vec::from_iter(array.as_array().iter().copied()),
            array.shape()[1],
            metric.unwrap_or(Metric::EUCLIDEAN),
        );
        Ok(Held::Array(
            Cities::Points(points.map_err(|error| error.about(&name(index))).or_raise()?).into(),
        ))
    };
    let held = (first..).zip(&instances).map(hold).collect::<PyResult<Vec<_>>>()?;
    let problems = (first..).zip(&held).map(|(index, held)| {
        let given = match held {
            Held::Array(problem) => problem,
            Held::Converted(input) => &input.get().0.problem,
        };
        wanted.apply(given, metric).map_err(|error| error.about(&name(index)))
    });
    let problems = problems.collect::<Result<Vec<_>, _>>().or_raise()?;
    let (options, mut watcher) = (settings.options(0.0)?, settings.watcher());
    let solutions = py
        .detach(|| claec_tsp_core::solve_batch(&problems, first, &options, &mut watcher))
        .or_raise()?;
    Ok((
        PyArray1::from_iter(
            py,
            solutions.iter().flat_map(|solution| &solution.tour).map(|&city| city.into()),
        ),
        PyArray1::from_iter(py, solutions.iter().map(|solution| solution.tour.len())),
        PyArray1::from_iter(py, solutions.iter().map(|solution| solution.length.value())),
        watcher.caller.raised,
    ))
}
