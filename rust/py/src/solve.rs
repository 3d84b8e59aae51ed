//! The long calls: they release the interpreter's lock, and come back for signals.

use std::path::PathBuf;

use claec_tsp_core::{Cities, Clock, Contours, Control, Length, Options, Solution};
use claec_tsp_io::CheckpointFile;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{OrRaise, from_keywords};
use crate::executor::Dispatcher;
use crate::input::Input;
use crate::observer::{self, Interpreter};
use crate::route::{Routed, length_object};

/// What only a single run takes. Mirrors `claec_tsp._settings.Extras`.
#[derive(FromPyObject)]
pub struct Extras<'py> {
    initial: Vec<PyReadonlyArray1<'py, u32>>,
    progress: bool,
    callback: Option<Py<PyAny>>,
    checkpoint: Option<PathBuf>,
    checkpoint_interval: Option<f64>,
    dispatcher: Option<Py<PyAny>>,
    /// Seconds since the call began.
    spent: f64,
}

#[derive(IntoPyObject)]
pub struct Answer<'py> {
    tour: Bound<'py, PyArray1<i64>>,
    flipped: Bound<'py, PyArray1<bool>>,
    length: Py<PyAny>,
    seconds: f64,
    stop_reason: &'static str,
    history: Vec<observer::Row>,
    lower_bound: Option<f64>,
    gap: Option<f64>,
    optimal: bool,
    /// What a signal handler, the callback or the executor raised. The tour is good all the same.
    raised: Option<PyErr>,
    executor_failure: Option<String>,
    checkpoint_failure: Option<String>,
}

#[pyfunction]
pub fn solve<'py>(
    routed: &Routed,
    options: &Bound<'py, PyAny>,
    extras: Extras<'py>,
) -> PyResult<Answer<'py>> {
    let problem = routed.problem()?;
    let interval = extras.checkpoint_interval.unwrap_or(CheckpointFile::INTERVAL);
    let open =
        |path: &PathBuf| CheckpointFile::new(path, interval, routed.input().origin(), &problem);
    let checkpoint = extras.checkpoint.as_ref().map(open).transpose().or_raise()?;
    let search = |options: &Options, control: Control| {
        Ok((claec_tsp_core::solve(&problem, options, control)?, ()))
    };
    Ok(run(options, extras, checkpoint, search)?.0)
}

/// Also gives the length of each route, and their total.
#[pyfunction]
pub fn solve_routes<'py>(
    routed: &Routed,
    options: &Bound<'py, PyAny>,
    extras: Extras<'py>,
) -> PyResult<(Answer<'py>, Vec<Py<PyAny>>, Py<PyAny>)> {
    let (py, problem) = (options.py(), routed.problem()?);
    let search = |options: &Options, control: Control| {
        claec_tsp_core::solve_routes(&problem, options, control)
    };
    let (answer, lengths) = run(options, extras, None, search)?;
    let each = lengths.iter().map(|&length| length_object(py, length)).collect::<PyResult<_>>()?;
    Ok((answer, each, length_object(py, Length::total(lengths))?))
}

/// Also gives each contour's entry, and their ends as strokes.
#[pyfunction]
pub fn solve_contours<'py>(
    vertices: &Input,
    sizes: Vec<usize>,
    route: &Bound<'py, PyAny>,
    options: &Bound<'py, PyAny>,
    extras: Extras<'py>,
) -> PyResult<(Answer<'py>, Bound<'py, PyArray1<i64>>, Input)> {
    let vertices = vertices
        .0
        .problem
        .points()
        .ok_or_else(|| PyValueError::new_err("contours need a metric for points"))?;
    let (contours, route) =
        (Contours::new(vertices.clone(), &sizes).or_raise()?, from_keywords(route)?);
    let search = |options: &Options, control: Control| {
        claec_tsp_core::solve_contours(&contours, &route, options, control)
    };
    let (answer, entries) = run(options, extras, None, search)?;
    let strokes =
        Input(Cities::Strokes { ends: contours.strokes(&entries), reversible: true }.into());
    Ok((answer, PyArray1::from_iter(options.py(), entries.into_iter().map(i64::from)), strokes))
}

/// Does a search that gives a solution and something more.
fn run<'py, T: Send>(
    options: &Bound<'py, PyAny>,
    extras: Extras<'py>,
    mut checkpoint: Option<CheckpointFile>,
    search: impl FnOnce(&Options, Control) -> claec_tsp_core::Result<(Solution, T)> + Send,
) -> PyResult<(Answer<'py>, T)> {
    let (py, wall, spent) = (options.py(), Clock::default(), extras.spent);
    let clock = Clock::new(move || spent + wall.seconds());
    let initial = extras.initial.iter().map(|tour| tour.as_array().to_vec()).collect();
    let options = Options { initial, ..from_keywords(options)? };
    let mut interpreter = Interpreter::new(extras.callback, extras.progress);
    let mut dispatcher = extras.dispatcher.map(Dispatcher::new);
    let solved = py.detach(|| {
        let control = Control {
            clock,
            checkpoint: checkpoint.as_mut().map(|file| file as _),
            executor: dispatcher.as_mut().map(|dispatcher| dispatcher as _),
            ..interpreter.control()
        };
        search(&options, control)
    });
    let mut raised = interpreter.raised.or(dispatcher.and_then(|own| own.raised));
    let (solution, more) = solved.or_raise().map_err(|error| raised.take().unwrap_or(error))?;
    let answer = Answer {
        gap: solution.gap(),
        tour: PyArray1::from_iter(py, solution.tour.into_iter().map(i64::from)),
        flipped: solution.flipped.into_pyarray(py),
        length: length_object(py, solution.length)?,
        seconds: solution.seconds,
        stop_reason: solution.stop_reason.name(),
        history: solution.history.iter().map(observer::row).collect(),
        lower_bound: solution.lower_bound,
        optimal: solution.optimal,
        raised,
        executor_failure: solution.executor_failure,
        checkpoint_failure: checkpoint.and_then(|file| file.failure).map(|why| why.to_string()),
    };
    Ok((answer, more))
}

#[pyfunction]
pub fn lower_bound(routed: &Routed, options: &Bound<'_, PyAny>) -> PyResult<Option<f64>> {
    let (py, problem, options) = (options.py(), routed.problem()?, from_keywords(options)?);
    let mut interpreter = Interpreter::new(None, false);
    let bound =
        py.detach(|| claec_tsp_core::lower_bound(&problem, &options, interpreter.control()));
    interpreter.raised.map_or(bound.or_raise(), Err)
}
