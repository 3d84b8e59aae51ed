//! `claec-tsp solve`.

use std::io::IsTerminal;

use claec_tsp_core::{Clock, Executor, Options, Progress, StopReason, lower_bound};
use claec_tsp_io::{Checkpoint, Picture, TourFile, outline, read_tour};
use serde_json::json;

use crate::args::Solve;
use crate::signals::Signals;
use crate::watcher::{Caller, Watcher};
use crate::{Failure, INTERRUPTED, report};

/// An executor that can say why it failed.
pub trait Connection: Executor {
    fn failure(&self) -> String;
}

/// Opens a scheduler's address, with a bound on the jobs under way.
pub type Connect<'a> = &'a dyn Fn(&str, Option<usize>) -> Result<Box<dyn Connection>, Failure>;

impl Caller for &Signals {
    fn poll(&mut self, _: &Progress, _: bool) -> Option<StopReason> {
        self.arrived().then_some(StopReason::Interrupted)
    }

    fn checkpoint_failed(&mut self, failure: &claec_tsp_io::Error) {
        report::note("warning", format!("no checkpoint was saved: {failure}"));
    }
}

fn options(args: &Solve, clock: Clock) -> Options {
    Options {
        effort: args.effort,
        method: args.method,
        time_limit: args.time_limit,
        target: args.target,
        vigilance: args.vigilance,
        merge_order: args.merge_order,
        without_cla_ec: args.no_cla_ec,
        seed: args.seed,
        threads: args.threads,
        clock,
        initial: Vec::new(),
    }
}

/// Everything that can be refused is refused before the search begins.
pub fn solve(
    args: Solve,
    clock: Clock,
    signals: &Signals,
    connect: Option<Connect>,
) -> Result<u8, Failure> {
    let mut options = options(&args, clock);
    options.check()?;
    let output = args.output.as_deref().map(TourFile::new).transpose()?;
    let plot = args.plot.as_deref().map(Picture::output).transpose()?;
    let mut executor = match (&args.scheduler, connect) {
        (None, _) => None,
        (Some(address), Some(connect)) => Some(connect(address, args.max_in_flight)?),
        (Some(_), None) => {
            return Err(
                "--scheduler needs the command from the Python wheel, with its dask extra".into()
            );
        }
    };

    let input = args.problem.read(output.as_ref().is_some_and(TourFile::needs_rows))?;
    let problem = &input.problem;
    for path in &args.initial {
        options.initial.push(read_tour(path, problem, &args.problem.read_options())?.0);
    }
    let checkpoint = args
        .checkpoint
        .as_deref()
        .map(|path| Checkpoint::new(path, args.checkpoint_interval, input.origin(), problem))
        .transpose()?;
    output.iter().try_for_each(|file| file.check(input.origin(), problem))?;
    plot.iter().try_for_each(|_| outline(problem, &[], &[]).map(drop))?;
    if args.lower_bound {
        problem.check_boundable()?;
    }

    signals.defer();
    let progress = args.progress || (!args.quiet && std::io::stderr().is_terminal());
    let mut watcher = Watcher::new(signals, progress, checkpoint);
    let solution = claec_tsp_core::solve(
        problem,
        &options,
        &mut watcher,
        executor.as_deref_mut().map(|e| e as _),
    )?;

    if let Some(file) = output {
        file.write(input.origin(), problem, &solution.tour, &solution.flipped)?;
    }
    if let Some(file) = plot.filter(|_| !signals.arrived()) {
        Picture::new(problem, &solution.tour, &solution.flipped, None)?.save(&file, &input.name)?;
    }
    let wanted = args.lower_bound && !signals.arrived();
    let bound = wanted.then(|| lower_bound(problem, &options, &mut watcher)).transpose()?.flatten();
    drop(watcher);
    let mut summary = json!({
        "name": input.name,
        "cities": problem.len(),
        "length": report::length(solution.length),
        "seconds": options.clock.seconds(),
        "stop_reason": solution.stop_reason.name(),
    });
    if let Some(bound) = bound {
        summary["lower_bound"] = bound.into();
        summary["gap"] = solution.length.gap_over(bound).into();
    }
    if args.json || !args.quiet {
        report::print(&summary, args.json)?;
    }
    match executor.filter(|_| solution.stop_reason == StopReason::BackendFailed) {
        Some(lost) => Err(format!(
            "the scheduler failed, so the tour is the best found until then: {}",
            lost.failure()
        )
        .into()),
        None => Ok(if signals.arrived() { INTERRUPTED } else { 0 }),
    }
}
