//! The top level of a huge instance: *regions* of about a million cities, each solved by itself.
//!
//! ```text
//! DIVIDE   deal the cities out to boxes, each along a curve                    division
//! SOLVE    a whole schedule in each region, on a thread or another machine     job
//! MEND     the usual rounds, on the borders and the longest edges alone        skeleton
//! ```
//!
//! So the calling process passes over all cities only a few times, whatever the effort, and holds
//! little more than one tour.

mod division;
mod job;
mod skeleton;

use std::sync::RwLock;

use claec_cla::mix;

use self::division::Division;
pub use self::job::RegionJob;
use self::job::Start;
use self::skeleton::{Arrangement, Skeleton};
use super::incumbent::{Incumbent, conclude};
use super::planner::{Outline, Planner};
use super::rounds;
use crate::decomposition::uncross::uncross;
use crate::model::options::{Method, Options};
use crate::model::problem::Problem;
use crate::model::solution::Solution;
use crate::reduction::Instance;
use crate::reduction::simplify::Simplified;
use crate::runtime::control::Run;
use crate::runtime::executor::Jobs;
use crate::source::points::Points;
use crate::support::error::Result;
use crate::support::stop::StopReason;

/// The share of the work, and of a time limit, that is for the regions. The rest mends.
const REGIONS_SHARE: f64 = 0.92;
/// The time that the last steps need, in multiples of the time that the division took: removing
/// crossings, and then measuring and writing the tour.
const UNCROSS_PASSES: f64 = 1.0;
const OUTPUT_PASSES: f64 = 1.0;

/// Solves a problem of points in `count` regions.
pub fn search(
    (problem, points): (&Problem, &Points),
    count: u16,
    options: &Options,
    outline: Outline,
    run: &mut Run,
) -> Result<Solution> {
    let (began, initial) = (run.seconds(), options.initial.first().map(Vec::as_slice));
    let division = run.work(|_| Division::new(problem, points, count, initial));
    let given =
        run.work(|_| initial.map_or(f64::INFINITY, |tour| problem.length(tour, &[]).value()));
    let pass = run.seconds() - began;
    let uncross_passes = if problem.forbids_crossings() { UNCROSS_PASSES } else { 0.0 };
    run.reserve_time(Some((uncross_passes + OUTPUT_PASSES) * pass));
    run.finish_round(given.min(Skeleton::in_a_row(&division).first_length()?));

    let division = solve_regions(division, given, options, outline, run);
    let cut_short = division.regions.iter().any(|region| region.start != Start::Finished);
    let arrangement = match run.stop.is_due() {
        true => run.work(|_| Skeleton::in_a_row(&division).first_route())?,
        false => mend(&division, options, outline, run)?,
    };
    let mut order = run.work(|_| arrangement.tour(division.order));
    let changed = arrangement.changed;

    let (whole, mut reason) = (Instance::unreduced(problem, false), run.stop.reason());
    if problem.forbids_crossings()
        && !changed.is_empty()
        && matches!(reason, None | Some(StopReason::TimeLimit))
    {
        run.reserve_time(Some(OUTPUT_PASSES * pass));
        order = run.work(|stop| uncross(&whole, order, Some(changed), stop));
        reason = run.stop.reason().or(reason);
    }
    let otherwise = if cut_short { StopReason::TimeLimit } else { StopReason::Completed };
    conclude(problem, whole.orient(order), &options.initial, reason.unwrap_or(otherwise), run)
}

/// Gives each region its tour. Checkpoints hold the regions in a row, unless the caller's own tour
/// is shorter: that is `given` long.
fn solve_regions<'a>(
    division: Division<'a>,
    given: f64,
    options: &Options,
    outline: Outline,
    run: &mut Run,
) -> Division<'a> {
    const UNPOISONED: &str = "a panic on another thread ends the run";
    run.progress.phase = "regions";
    let (count, stop) = (division.regions.len(), run.stop.clone());
    let spared = stop.seconds_left().map(|left| (1.0 - REGIONS_SHARE) * left);
    let (problem, shared) = (division.problem, RwLock::new(division));
    let make = |region: usize, workers: usize| {
        let division = shared.read().expect(UNPOISONED);
        let waiting = division.regions[region..].iter().filter(|one| one.start != Start::Finished);
        let turns = waiting.count().div_ceil(workers).max(1) as f64;
        let own = Options {
            time_limit: spared.and_then(|spared| Some((stop.seconds_left()? - spared) / turns)),
            seed: mix(options.seed, region as u64),
            ..options.of_search()
        };
        division.job(region, own, outline, (workers / count).max(1))
    };
    let deliver = |region, answer| shared.write().expect(UNPOISONED).accept(region, answer);
    let look_in = |run: &mut Run| {
        let division = shared.read().expect(UNPOISONED);
        let finished = division.regions.iter().filter(|one| one.start == Start::Finished).count();
        run.advance(REGIONS_SHARE * finished as f64 / count as f64);
        let row = Skeleton::in_a_row(&division);
        let Some(length) = row.first_length().ok().filter(|&length| length < given) else { return };
        run.progress.length = length;
        if run.is_checkpoint_due()
            && let Ok(arrangement) = row.first_route()
        {
            let order = arrangement.tour(division.order.clone());
            drop(division);
            run.checkpoint(&Instance::unreduced(problem, false).orient(order).0);
        }
    };
    Jobs { count, can_be_sent: true, make: &make, deliver: &deliver }.run(run, look_in);
    look_in(run);
    run.finish_round(run.progress.length);
    shared.into_inner().expect(UNPOISONED)
}

/// Joins the regions' tours, and improves the edges that they left open.
fn mend(
    division: &Division,
    options: &Options,
    outline: Outline,
    run: &mut Run,
) -> Result<Arrangement> {
    let skeleton = run.work(|_| Skeleton::of_open_edges(division));
    let (instance, order) = run.work(|_| skeleton.joined())?;
    let simple = Simplified::unchanged(&skeleton.problem);
    let mut best = Incumbent::new(&simple, &instance, order, run);
    // A tour of the skeleton is none of the caller's problem, so it is not saved.
    let checkpoint = run.control.checkpoint.take();
    (run.progress.phase, best.known_length) = ("join", run.progress.length);
    best.report(run);
    // The skeleton is so small that it repays a population at every effort.
    let method = if options.method == Method::Auto { Method::Memetic } else { options.method };
    let mending = Options { method, ..options.of_search() };
    let planner = Planner::new(&instance, best.order.len(), &mending, outline);
    rounds::improve(&mut best, planner, options.seed, run);
    run.control.checkpoint = checkpoint;
    Ok(run.work(|_| skeleton.arrangement(&best.route(&best.order).0)))
}
