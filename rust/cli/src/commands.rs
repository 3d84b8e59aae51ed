//! The small commands: `check`, `bound`, `generate` and `plot`.

use claec_tsp_core::{Clock, Layout, Options, Points, lower_bound};
use claec_tsp_io::{Picture, read_tour, write_points};
use serde_json::json;

use crate::args::{Bound, Check, Generate, Plot};
use crate::signals::Signals;
use crate::{Failure, report};

pub fn check(args: Check) -> Result<(), Failure> {
    let problem = args.problem.read(false)?.problem;
    let measure = || -> Result<_, Failure> {
        let (tour, flipped) = read_tour(&args.tour, &problem, &args.problem.read_options())?;
        Some(problem.length(&tour, &flipped))
            .filter(|length| length.value().is_finite())
            .ok_or("the tour uses a missing edge".into())
    };
    let length = measure();
    match &length {
        Ok(length) => report::print(
            &json!({"valid": true, "cities": problem.len(), "length": report::length(*length)}),
            args.json,
        )?,
        Err(why) if args.json => report::print(
            &json!({"valid": false, "cities": problem.len(), "error": why.to_string()}),
            true,
        )?,
        Err(_) => {}
    }
    length.map(drop)
}

pub fn bound(args: Bound, clock: &Clock) -> Result<(), Failure> {
    let problem = args.problem.read(false)?.problem;
    let bound =
        lower_bound(&problem, &Options { threads: args.threads, ..Options::default() }, &mut ())?;
    if bound == Some(f64::INFINITY) {
        return Err("no finite tour exists: too many edges are missing".into());
    }
    Ok(report::print(
        &json!({"cities": problem.len(), "lower_bound": bound, "seconds": clock.seconds()}),
        args.json,
    )?)
}

pub fn generate(args: Generate, signals: &Signals) -> Result<(), Failure> {
    let Generate { kind, cities, seed, .. } = args;
    let name = format!("{}-{cities}-{seed}", Layout::NAMES[kind as usize]);
    let points = || {
        let points =
            Points::new(claec_tsp_core::generate(kind, cities, seed)?, 2, "EUC_2D".parse()?)?;
        signals.defer();
        Ok(points)
    };
    Ok(write_points(&args.output, &name, points)?)
}

pub fn plot(args: Plot, signals: &Signals) -> Result<(), Failure> {
    let output = Picture::output(&args.output)?;
    let input = args.problem.read(false)?;
    let (tour, flipped) = read_tour(&args.tour, &input.problem, &args.problem.read_options())?;
    let picture = Picture::new(&input.problem, &tour, &flipped, args.size)?;
    signals.defer();
    Ok(picture.save(&output, &input.name)?)
}
