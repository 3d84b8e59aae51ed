//! Many problems at once, in parallel across them.

use crate::crew::Crew;
use crate::error::Result;
use crate::observer::{Observer, Solution};
use crate::options::Options;
use crate::par;
use crate::problem::Problem;
use crate::solve::solve_on;
use crate::stop::{Clock, Stop};
use crate::watch::Watch;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Solves each problem exactly as [`crate::solve`] would. A time limit holds for each by itself.
/// If the observer stops the batch, the problems not yet solved get their first tour.
/// Messages count problems from `first`.
pub fn solve_batch(
    problems: &[Problem],
    first: usize,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<Vec<Solution>> {
    options.check()?;
    let (stop, finished) = (Stop::default(), AtomicUsize::new(0));
    let solve = |index: usize| {
        let options = Options { clock: Clock::default(), ..options.clone() };
        let solution = solve_on(
            &Crew::new(0)?,
            &problems[index],
            &options,
            Watch::new(&options, &mut (), &stop),
            None,
        );
        finished.fetch_add(1, Ordering::Relaxed);
        solution.map_err(|error| error.about(&format!("instances[{}]", first + index)))
    };
    let mut watch = Watch::new(options, observer, &stop);
    watch.progress.phase = "batch";
    let tick = || {
        watch.progress.done = finished.load(Ordering::Relaxed) as f64 / problems.len() as f64;
        watch.tick();
    };
    let work = || par::map_queued(problems.len(), solve);
    Crew::new(options.thread_count())?.run(work, tick).into_iter().collect()
}
