//! The long calls: they release the interpreter's lock, and come back for signals.

use std::path::PathBuf;

use claec_tsp_cli::Bar;
use claec_tsp_core::{Cities, Clock, Metric, Options, Points, Problem};
use claec_tsp_io::Checkpoint;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::executor::Dispatcher;
use crate::hooks::{self, Hooks};
use crate::input::{self, Input};
use crate::route::{Routed, Wanted, length_object};

/// Mirrors `claec_tsp._settings.Settings`.
#[derive(FromPyObject)]
pub struct Settings {
    effort: Option<String>,
    method: String,
    time_limit: Option<f64>,
    target: Option<f64>,
    vigilance: Option<f64>,
    merge_order: Option<String>,
    cla_ec: bool,
    seed: u64,
    threads: Option<usize>,
    progress: bool,
}

impl Settings {
    /// The options of a run whose call began `spent` seconds ago.
    fn options(&self, spent: f64) -> PyResult<Options> {
        let Self { time_limit, target, vigilance, seed, threads, .. } = *self;
        let effort = self.effort.as_deref().map(str::parse).transpose().or_raise()?;
        let merge_order = self.merge_order.as_deref().map(str::parse).transpose().or_raise()?;
        let (method, wall) = (self.method.parse().or_raise()?, Clock::default());
        let clock = Clock::new(move || spent + wall.seconds());
        Ok(Options {
            effort,
            method,
            time_limit,
            target,
            vigilance,
            merge_order,
            without_cla_ec: !self.cla_ec,
            seed,
            threads,
            clock,
            initial: Vec::new(),
        })
    }

    fn hooks<'a>(&self) -> Hooks<'a> {
        Hooks { bar: self.progress.then(Bar::default), ..Hooks::default() }
    }
}

/// What only a single run takes. Mirrors `claec_tsp._settings.Extras`.
#[derive(FromPyObject)]
pub struct Extras<'py> {
    initial: Vec<PyReadonlyArray1<'py, u32>>,
    callback: Option<Py<PyAny>>,
    checkpoint: Option<PathBuf>,
    checkpoint_interval: Option<f64>,
    dispatcher: Option<Bound<'py, PyAny>>,
    lower_bound: bool,
    spent: f64,
}

#[derive(IntoPyObject)]
pub struct Answer<'py> {
    tour: Bound<'py, PyArray1<i64>>,
    flipped: Bound<'py, PyArray1<bool>>,
    length: Py<PyAny>,
    seconds: f64,
    stop_reason: &'static str,
    history: Vec<hooks::Row>,
    lower_bound: Option<f64>,
    gap: Option<f64>,
    /// What a signal handler, the callback or the executor raised. The tour is good all the same.
    raised: Option<PyErr>,
    checkpoint_failure: Option<String>,
}

#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    routed: &Routed,
    settings: Settings,
    extras: Extras<'py>,
) -> PyResult<Answer<'py>> {
    let mut options = settings.options(extras.spent)?;
    let problem = routed.problem()?;
    options.initial = extras.initial.iter().map(|tour| tour.as_array().to_vec()).collect();
    if extras.lower_bound {
        problem.check_boundable().or_raise()?;
    }
    let interval = extras.checkpoint_interval.unwrap_or(Checkpoint::INTERVAL);
    let checkpoint = extras
        .checkpoint
        .map(|path| Checkpoint::new(&path, interval, routed.input().origin(), &problem));
    let mut hooks = Hooks {
        callback: extras.callback,
        checkpoint: checkpoint.transpose().or_raise()?,
        ..settings.hooks()
    };
    let mut dispatcher = extras.dispatcher.map(Dispatcher::new).transpose()?;
    let solved = py.detach(|| {
        claec_tsp_core::solve(&problem, &options, &mut hooks, dispatcher.as_mut().map(|d| d as _))
    });
    hooks.raised = hooks.raised.take().or(dispatcher.and_then(|dispatcher| dispatcher.raised));
    let solution = solved.or_raise().map_err(|error| hooks.raised.take().unwrap_or(error))?;
    let bound = match hooks.raised {
        None if extras.lower_bound => {
            py.detach(|| claec_tsp_core::lower_bound(&problem, &options, &mut hooks)).or_raise()?
        }
        _ => None,
    };
    Ok(Answer {
        tour: PyArray1::from_iter(py, solution.tour.into_iter().map(i64::from)),
        flipped: solution.flipped.into_pyarray(py),
        length: length_object(py, solution.length)?,
        seconds: options.clock.seconds(),
        stop_reason: solution.stop_reason.name(),
        history: solution.history.iter().map(hooks::row).collect(),
        lower_bound: bound,
        gap: bound.map(|bound| solution.length.gap_over(bound)),
        raised: hooks.raised,
        checkpoint_failure: hooks
            .checkpoint
            .and_then(|saver| saver.failure)
            .map(|failure| failure.to_string()),
    })
}

#[pyfunction]
pub fn lower_bound(py: Python<'_>, routed: &Routed, settings: Settings) -> PyResult<Option<f64>> {
    let (problem, options, mut hooks) =
        (routed.problem()?, settings.options(0.0)?, settings.hooks());
    let bound =
        py.detach(|| claec_tsp_core::lower_bound(&problem, &options, &mut hooks)).or_raise();
    hooks.raised.map_or(bound, Err)
}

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
    let (options, mut hooks) = (settings.options(0.0)?, settings.hooks());
    let solutions = py
        .detach(|| claec_tsp_core::solve_batch(&problems, first, &options, &mut hooks))
        .or_raise()?;
    Ok((
        PyArray1::from_iter(
            py,
            solutions.iter().flat_map(|solution| &solution.tour).map(|&city| city.into()),
        ),
        PyArray1::from_iter(py, solutions.iter().map(|solution| solution.tour.len())),
        PyArray1::from_iter(py, solutions.iter().map(|solution| solution.length.value())),
        hooks.raised,
    ))
}
