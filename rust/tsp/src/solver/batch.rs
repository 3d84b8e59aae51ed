//! Many problems at once, in parallel across them.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::solve_on;
use crate::model::options::Options;
use crate::model::problem::Problem;
use crate::model::solution::Solution;
use crate::runtime::control::{Control, Run};
use crate::support::error::{Result, require};
use crate::support::stop::Stop;
use crate::support::{memory, par};

/// What a solution takes beside its tour.
const BYTES_PER_SOLUTION: usize = 500;

/// Solves each problem exactly as [`super::solve`] would, with a clock and a target of its own.
/// If the batch is stopped, the problems not yet solved get their first tour.
/// `options.initial` is empty, or has one tour for each problem. Messages count problems from `first`.
pub fn solve_batch(
    problems: &[Problem],
    first: usize,
    options: &Options,
    control: Control,
) -> Result<Vec<Solution>> {
    options.check()?;
    let (tours, count) = (&options.initial, problems.len());
    require!(
        [0, count].contains(&tours.len()),
        "initial has {} tours for {count} instances",
        tours.len()
    );
    let shared = Options { initial: Vec::new(), ..options.clone() };
    let (threads, finished) = (options.thread_count(), AtomicUsize::new(0));
    let bytes: usize = problems.iter().map(|one| 12 * one.len() + BYTES_PER_SOLUTION).sum();
    let purpose = format_args!("a batch of {} problems", problems.len());
    memory::require_room_with_threads(bytes as u64, threads, purpose)?;
    let solve = |index: usize, stop: &Stop| {
        let control = Control { stop: stop.clone(), ..Control::default() };
        let options =
            Options { initial: Vec::from_iter(tours.get(index).cloned()), ..shared.clone() };
        let solution = solve_on(0, &problems[index], &options, control);
        finished.fetch_add(1, Ordering::Relaxed);
        solution.map_err(|error| error.about(&format!("instances[{}]", first + index)))
    };
    let mut run = Run::start(control, &Options::default(), threads)?;
    run.progress.phase = "batch";
    let solutions = run.work_with(
        |stop| par::map_queued(problems.len(), |index| solve(index, stop)),
        |run| run.advance(finished.load(Ordering::Relaxed) as f64 / problems.len() as f64),
    );
    solutions.into_iter().collect()
}
