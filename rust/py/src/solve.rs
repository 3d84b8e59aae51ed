//! The long calls: they release the interpreter's lock, and come back for signals.

use std::path::PathBuf;

use claec_tsp_cli::Watcher;
use claec_tsp_core::{Clock, Options};
use claec_tsp_io::Checkpoint;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::executor::Dispatcher;
use crate::hooks::{self, Hooks};
use crate::route::{Routed, length_object};

/// Mirrors `claec_tsp._settings.SearchKeywords`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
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
    pub fn options(&self, spent: f64) -> PyResult<Options> {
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

    /// Watches a call that has no callback and no checkpoint.
    pub fn watcher(&self) -> Watcher<'static, Hooks> {
        Watcher::new(Hooks::default(), self.progress, None)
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
    let checkpoint = checkpoint.transpose().or_raise()?;
    let mut watcher = Watcher::new(Hooks::new(extras.callback), settings.progress, checkpoint);
    let mut dispatcher = extras.dispatcher.map(Dispatcher::new).transpose()?;
    let solved = py.detach(|| {
        claec_tsp_core::solve(&problem, &options, &mut watcher, dispatcher.as_mut().map(|d| d as _))
    });
    let mut raised = watcher.caller.raised.take().or(dispatcher.and_then(|own| own.raised));
    let solution = solved.or_raise().map_err(|error| raised.take().unwrap_or(error))?;
    let bound = match raised {
        None if extras.lower_bound => py
            .detach(|| claec_tsp_core::lower_bound(&problem, &options, &mut watcher))
            .or_raise()?,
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
        raised: raised.or(watcher.caller.raised),
        checkpoint_failure: watcher
            .checkpoint
            .and_then(|saver| saver.failure)
            .map(|failure| failure.to_string()),
    })
}

#[pyfunction]
pub fn lower_bound(py: Python<'_>, routed: &Routed, settings: Settings) -> PyResult<Option<f64>> {
    let (problem, options, mut watcher) =
        (routed.problem()?, settings.options(0.0)?, settings.watcher());
    let bound =
        py.detach(|| claec_tsp_core::lower_bound(&problem, &options, &mut watcher)).or_raise();
    watcher.caller.raised.map_or(bound, Err)
}
