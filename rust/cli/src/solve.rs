//! `claec-tsp solve`. Everything that can be refused is refused before the search begins.

use std::io::IsTerminal;

use claec_tsp_core::{Clock, Control, Observer, Solution};
use claec_tsp_io::{
    BatchFile, CheckpointFile, Drawing, Input, Origin, Picture, ProgressBar, TourFile, WalkFile,
};
use serde_json::{Value, json};

use crate::args::Solve;
use crate::signals::Signals;
use crate::{Connect, Failure, report};

pub fn solve(
    mut args: Solve,
    clock: Clock,
    signals: &Signals,
    connect: Option<Connect>,
) -> Result<(), Failure> {
    args.options.check()?;
    // Reading may take long, so the paths are tried first. What may be written depends on the input.
    let mut endings = TourFile::ENDINGS.to_vec();
    endings.extend(BatchFile::ENDINGS.iter().filter(|ending| !TourFile::ENDINGS.contains(ending)));
    args.output.iter().try_for_each(|path| claec_tsp_io::Output::new(path, &endings).map(drop))?;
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
    let input = args.problem.read(args.output.iter().chain(&args.initial))?;
    if !input.more.is_empty() {
        return solve_batch(&args, &input, &clock, signals);
    }

    let (problem, origin) = (
        input.routed(&args.problem.route(&input)?)?,
        Origin { parquet: args.problem.parquet, ..input.origin() },
    );
    if problem.route.salesmen.is_some()
        && (args.checkpoint.is_some() || args.scheduler.is_some() || args.walk.is_some())
    {
        return Err("several salesmen take no --checkpoint, --scheduler or --walk".into());
    }
    for path in &args.initial {
        let saved = claec_tsp_io::read_tour(path, origin, &problem, &args.problem.read_options())?;
        args.options.initial.push(saved.tour);
    }
    let output = args.output.as_deref().map(TourFile::new).transpose()?;
    output.iter().try_for_each(|file| {
        file.check(origin, &problem).and_then(|()| file.spare(args.problem.coordinates()))
    })?;
    plot.iter().try_for_each(|file| Drawing::points(&problem).and_then(|_| file.spare(origin)))?;
    let walk = args.walk.as_deref().map(|path| WalkFile::new(path, &input)).transpose()?;
    let checkpoint = args.checkpoint.as_deref();
    let checkpoint = checkpoint
        .map(|path| CheckpointFile::new(path, args.checkpoint_interval, origin, &problem));
    let mut checkpoint = checkpoint.transpose()?;
    if let Some(file) = &mut checkpoint {
        file.on_failure = |why| report::note("warning", format!("no checkpoint was saved: {why}"));
    }

    let (solution, lengths) = watched(&args, signals, |observers| {
        let control = Control {
            clock: clock.clone(),
            observers: observers.iter_mut().map(|one| &mut **one as _).collect(),
            checkpoint: checkpoint.as_mut().map(|file| file as _),
            executor: executor.as_deref_mut().map(|executor| executor as _),
            ..Control::default()
        };
        match problem.route.salesmen {
            Some(_) => claec_tsp_core::solve_routes(&problem, &args.options, control),
            None => claec_tsp_core::solve(&problem, &args.options, control).map(|found| {
                let lengths = vec![found.length];
                (found, lengths)
            }),
        }
    })?;

    output.iter().try_for_each(|file| {
        file.write_somewhere(origin, &problem, &solution.tour, &solution.flipped)
    })?;
    walk.iter().try_for_each(|file| file.write(&solution.tour, problem.route.is_path()))?;
    if let Some(file) = plot.filter(|_| !signals.arrived()) {
        let drawing = Drawing::new(&problem, &solution.tour, &solution.flipped)?;
        Picture::new(&drawing, None).save(&file, &input.name)?;
    }
    let mut summary = json!({
        "name": input.name,
        "cities": problem.len()});
    report::measure(&mut summary, &problem, &lengths);
    report::describe(&mut summary, &problem);
    summary["seconds"] = clock.seconds().into();
    summary["stop_reason"] = solution.stop_reason.name().into();
    summary["optimal"] = solution.optimal.into();
    if let Some(bound) = solution.lower_bound {
        summary["lower_bound"] = bound.into();
        summary["gap"] = solution.gap().into();
    }
    print(&args, &summary)?;
    solution.executor_failure.map_or(Ok(()), |why| {
        Err(format!("the scheduler failed, so the tour is the best found until then: {why}").into())
    })
}

/// A file with many instances.
fn solve_batch(
    args: &Solve,
    input: &Input,
    clock: &Clock,
    signals: &Signals,
) -> Result<(), Failure> {
    let files = args.plot.is_some() || args.checkpoint.is_some() || !args.initial.is_empty();
    if files || args.walk.is_some() || args.scheduler.is_some() {
        return Err(
            "a batch takes no --plot, --walk, --checkpoint, --initial or --scheduler".into()
        );
    }
    let problems = input.all_routed(&args.problem.route(input)?)?;
    let output = args.output.as_deref().map(|path| BatchFile::new(path, input.origin(), &problems));
    let output = output.transpose()?;
    let solutions = watched(args, signals, |observers| {
        let observers = observers.iter_mut().map(|one| &mut **one as _).collect();
        claec_tsp_core::solve_batch(
            &problems,
            0,
            &args.options,
            Control { observers, ..Control::default() },
        )
    })?;
    output.iter().try_for_each(|file| file.write(&problems, &solutions))?;

    let each = |value: fn(&Solution) -> Value| solutions.iter().map(value).collect::<Value>();
    let total: f64 = solutions.iter().map(|solution| solution.length.value()).sum();
    let mut summary = json!({
        "name": input.name,
        "instances": problems.len(),
        "mean_length": total / problems.len() as f64,
    });
    report::describe(&mut summary, &problems[0]);
    summary["seconds"] = clock.seconds().into();
    if let Some(bounds) = solutions.iter().map(|one| one.lower_bound).sum::<Option<f64>>() {
        summary["mean_bound"] = (bounds / problems.len() as f64).into();
    }
    if args.json {
        summary["lengths"] = each(|solution| report::length(solution.length));
        summary["optimal"] = each(|solution| solution.optimal.into());
        if args.options.lower_bound || args.options.exact {
            summary["lower_bounds"] = each(|solution| solution.lower_bound.into());
        }
    }
    print(args, &summary)
}

/// Runs a search with the signals, and perhaps a progress bar, as its observers.
fn watched<T>(
    args: &Solve,
    mut signals: &Signals,
    search: impl FnOnce(&mut [&mut dyn Observer]) -> T,
) -> T {
    signals.defer();
    if args.progress || (!args.quiet && std::io::stderr().is_terminal()) {
        search(&mut [&mut signals, &mut ProgressBar::default()])
    } else {
        search(&mut [&mut signals])
    }
}

fn print(args: &Solve, summary: &Value) -> Result<(), Failure> {
    if args.json || !args.quiet {
        report::print(summary, args.json)?;
    }
    Ok(())
}
