//! The small commands: `check`, `bound`, `generate` and `plot`.

use claec_tsp_core::{Clock, Control, Layout, Options, lower_bound};
use claec_tsp_io::{Drawing, Picture, write_points};
use serde_json::json;

use crate::args::{Bound, Check, Generate, Plot};
use crate::signals::Signals;
use crate::{Failure, report};

pub fn check(args: Check) -> Result<(), Failure> {
    let input = args.problem.read([&args.tour])?;
    let cities = input.routed(&args.problem.route(&input)?)?.len();
    let measured = args.problem.read_tour(&input, &args.tour).and_then(|(problem, saved)| {
        let routes = problem.routes(&saved.tour).into_iter();
        let lengths: Vec<_> = routes.map(|route| problem.length(route, &saved.flipped)).collect();
        let mut summary = json!({"valid": true, "cities": cities});
        report::measure(&mut summary, &problem, &lengths);
        report::describe(&mut summary, &problem);
        lengths
            .iter()
            .all(|length| length.value().is_finite())
            .then_some(summary)
            .ok_or("the tour uses a missing edge".into())
    });
    match &measured {
        Ok(summary) => report::print(summary, args.json)?,
        Err(why) if args.json => report::print(
            &json!({"valid": false, "cities": cities, "error": why.to_string()}),
            true,
        )?,
        Err(_) => {}
    }
    measured.map(drop)
}

pub fn bound(args: Bound, clock: &Clock) -> Result<(), Failure> {
    let input = args.problem.read([])?;
    let problem = input.routed(&args.problem.route(&input)?)?;
    let options =
        Options { threads: args.threads, time_limit: args.time_limit, ..Options::default() };
    let bound =
        lower_bound(&problem, &options, Control { clock: clock.clone(), ..Control::default() })?;
    if bound == Some(f64::INFINITY) {
        return Err("no finite tour exists: too many edges are missing".into());
    }
    let mut summary = json!({"cities": problem.len(), "lower_bound": bound});
    report::describe(&mut summary, &problem);
    summary["seconds"] = clock.seconds().into();
    Ok(report::print(&summary, args.json)?)
}

pub fn generate(args: Generate, signals: &Signals) -> Result<(), Failure> {
    let Generate { kind, cities, seed, .. } = args;
    let name = format!("{}-{cities}-{seed}", Layout::NAMES[kind as usize]);
    let points = claec_tsp_core::generated(kind, cities, seed)?;
    signals.defer();
    let single = args.dtype.as_deref() == Some("float32");
    Ok(write_points(&args.output, &name, (cities, single), points, &|| signals.arrived())?)
}

pub fn plot(args: Plot, signals: &Signals) -> Result<(), Failure> {
    let output = Picture::output(&args.output)?;
    let input = args.problem.read([&args.tour])?;
    output.spare(input.origin())?;
    let (problem, saved) = args.problem.read_tour(&input, &args.tour)?;
    let picture = Picture::new(&Drawing::new(&problem, &saved.tour, &saved.flipped)?, args.size);
    signals.defer();
    Ok(picture.save(&output, &input.name)?)
}
