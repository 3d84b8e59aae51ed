//! From a problem to a solution and its bound. The command, Python and batches all come here.

pub mod batch;
pub mod clusters;
pub mod contours;
mod incumbent;
pub mod jobs;
mod opening;
mod planner;
mod proving;
mod regions;
mod rounds;
pub mod salesmen;
mod tabulation;

use std::borrow::Cow;

use self::incumbent::Incumbent;
use self::planner::{Outline, Planner, region_count};
use self::tabulation::tabulate;
use crate::bound;
use crate::construction::held_karp;
use crate::decomposition::uncross::uncross;
use crate::model::length::Length;
use crate::model::options::{Effort, Method, Options};
use crate::model::problem::Problem;
use crate::model::solution::Solution;
use crate::reduction::Instance;
use crate::reduction::simplify::Simplified;
use crate::runtime::control::{Control, Run};
use crate::support::error::{Error, Result};
use crate::support::memory;
use crate::support::stop::StopReason;

/// A thread is worth starting for about this many cities.
const CITIES_PER_THREAD: usize = 32;

/// The time that the last steps need, in multiples of the time that the reduction took: like it,
/// they are a few passes over all cities. They are the last merge, the search for crossings, and
/// measuring and writing the tour.
const MERGE_PASSES: f64 = 0.5;
const UNCROSS_PASSES: f64 = 3.0;
const OUTPUT_PASSES: f64 = 1.5;

/// Finds a short route, and a lower bound if the options ask for one.
///
/// ```
/// use claec_tsp_core::{Cities, Control, Metric, Options, Points, solve};
///
/// let corners = Points::new(vec![0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0], 2, Metric::EUCLIDEAN)?;
/// let solution = solve(&Cities::Points(corners).into(), &Options::default(), Control::default())?;
/// assert_eq!((solution.tour, solution.length.value()), (vec![0, 2, 1, 3], 4.0));
/// # Ok::<(), claec_tsp_core::Error>(())
/// ```
pub fn solve(problem: &Problem, options: &Options, control: Control) -> Result<Solution> {
    options.check()?;
    solve_on(useful_threads(problem, options), problem, options, control)
}

/// A length that no route can beat, or `None` if the work was stopped. Of the options, only the
/// threads and the time limit count. What the Held-Karp bound leaves of that time goes to a proof.
pub fn lower_bound(problem: &Problem, options: &Options, control: Control) -> Result<Option<f64>> {
    let Options { threads, time_limit, .. } = *options;
    let options =
        &Options { threads, time_limit, effort: Some(Effort::Balanced), ..Options::default() };
    options.check()?;
    problem.require_one_route()?;
    problem.check_route()?;
    let threads = useful_threads(problem, options);
    tabulation::check(problem, "a lower bound")?;
    let (run, mut bound) = (&mut Run::start(control, options, threads)?, Some(0.0));
    let table = tabulate(problem, true, options, run)?;
    let problem = table.as_ref().unwrap_or(problem);
    let with_cuts = time_limit.is_some() && proving::check(problem, threads).is_ok();
    let with_trees = !with_cuts || bound::check(problem).is_ok();
    if with_trees {
        check_bound(problem, threads)?;
        bound = find_bound(problem, run)?;
    }
    let Some(bound) = bound.filter(|_| with_cuts) else { return Ok(bound) };
    match find_and_prove(problem, options, Outline::of(problem, options, threads)?, run) {
        Ok(solution) => Ok(Some(bound.max(solution.lower_bound.unwrap_or(bound)))),
        Err(Error::NoTourExists(_)) => Ok(Some(f64::INFINITY)),
        Err(Error::NoFiniteTour(_)) => Ok(Some(bound)),
        Err(error) => Err(error),
    }
}

fn find_and_prove(
    problem: &Problem,
    options: &Options,
    outline: Outline,
    run: &mut Run,
) -> Result<Solution> {
    match find_route(problem, options, outline, run) {
        Err(Error::NoFiniteTour(_)) if !run.stop.is_due() => {
            proving::prove(problem, None, usize::MAX, run)
        }
        found => proving::prove(problem, Some(found?), usize::MAX, run),
    }
}

fn useful_threads(problem: &Problem, options: &Options) -> usize {
    match problem.len() {
        cities if cities < held_karp::MAX_UNITS => 0,
        cities => options.thread_count().min(cities.div_ceil(CITIES_PER_THREAD)),
    }
}

/// Everything that can be refused is refused before the search begins.
fn solve_on(
    threads: usize,
    problem: &Problem,
    options: &Options,
    control: Control,
) -> Result<Solution> {
    problem.require_one_route()?;
    problem.check_route()?;
    // Before a proof, the search has its effort and not all the time.
    let effort = options.effort.or(options.exact.then(Effort::default));
    let options = &*if effort == options.effort {
        Cow::Borrowed(options)
    } else {
        Cow::Owned(Options { effort, ..options.clone() })
    };
    let outline = Outline::of(problem, options, threads)?;
    if options.exact {
        proving::check(problem, threads)?;
        tabulation::check(problem, "a proof")?;
    } else if options.lower_bound {
        tabulation::check(problem, "a lower bound")?;
        check_bound(problem, threads)?;
    }
    for (index, tour) in options.initial.iter().enumerate() {
        let name =
            if options.initial.len() > 1 { format!("initial[{index}]") } else { "initial".into() };
        problem.check_tour(tour, &name, 0)?;
    }
    let run = &mut Run::start(control, options, threads)?;
    run.reserve_time(Some(0.0));
    let table = tabulate(problem, options.exact || options.lower_bound, options, run)?;
    let (given, problem) = (problem, table.as_ref().unwrap_or(problem));
    let find = if options.exact { find_and_prove } else { find_route };
    let mut solution = find(problem, options, outline, run)?;
    if let Some(pivots) = proving::cheap_work(problem, options) {
        solution =
            Solution { lower_bound: None, ..proving::prove(problem, Some(solution), pivots, run)? };
    }
    if options.lower_bound && !run.is_broken_off() && bound::check(problem).is_ok() {
        let bound = if solution.optimal {
            Some(solution.length.value())
        } else {
            find_bound(problem, run)?
        };
        bound
            .into_iter()
            .for_each(|bound| solution.add_bound(bound, problem.source(false).is_whole()));
    }
    let length =
        if given.may_be_whole() { solution.length } else { Length::Real(solution.length.value()) };
    Ok(Solution { length, seconds: run.seconds(), ..solution })
}

/// Solves a simpler problem in place of the caller's, or failing that, before it.
fn find_route(
    problem: &Problem,
    options: &Options,
    outline: Outline,
    run: &mut Run,
) -> Result<Solution> {
    if let Some((count, points)) = region_count(problem, options).zip(problem.points()) {
        return regions::search((problem, points), count, options, outline, run);
    }
    let simple = run.work(|_| Simplified::new(problem));
    if simple.is_faithful {
        return search(&simple, options, outline, run);
    }
    let mut seeded = options.clone();
    // The simpler problem may lack a tour that the caller's has.
    if let Ok(first) = search(&simple, options, outline, run) {
        run.history = first.history;
        seeded.initial.push(first.tour);
    }
    search(&Simplified::unchanged(problem), &seeded, outline, run)
}

fn search(
    simple: &Simplified,
    options: &Options,
    outline: Outline,
    run: &mut Run,
) -> Result<Solution> {
    let (began, problem) = (run.seconds(), &simple.problem);
    let (instance, order) = run.work(|_| Instance::new(problem, held_karp::MAX_UNITS))?;
    let mut best = Incumbent::new(simple, &instance, order, run);
    let pass = run.seconds() - began;
    let uncrossing = problem.forbids_crossings() && options.method != Method::ArtLk;
    let uncross_passes = if uncrossing { UNCROSS_PASSES } else { 0.0 };
    // A search that is only a start leaves half the time to the next.
    let later = options
        .time_limit
        .filter(|_| !simple.is_faithful)
        .map_or(0.0, |limit| (limit - began) / 2.0);
    run.reserve_time(Some((MERGE_PASSES + uncross_passes + OUTPUT_PASSES) * pass + later));

    best.admit(&options.initial, run);
    let unstopped = run.control.stop.reason().is_none();
    let shortest = unstopped.then(|| held_karp::solve(&instance, &best.order)).flatten();
    let solved = shortest.is_some() || best.order.is_empty();
    shortest.into_iter().for_each(|order| best.offer(order, run));
    best.report(run);
    if !solved {
        opening::construct(&mut best, options, run);
        let planner = Planner::new(&instance, best.order.len(), options, outline);
        rounds::improve(&mut best, planner, options.seed, run);
    }

    let mut reason = run.stop.reason();
    if uncrossing && !solved && matches!(reason, None | Some(StopReason::TimeLimit)) {
        run.reserve_time(Some(OUTPUT_PASSES * pass));
        let order = std::mem::take(&mut best.order);
        best.order = run.work(|stop| uncross(&instance, order, None, stop));
        reason = run.stop.reason().or(reason);
    }
    let is_as_good_as_any = best.is_as_good_as_any();
    let solution =
        best.into_solution(&options.initial, reason.unwrap_or(StopReason::Completed), run)?;
    // In a larger problem, repeats were merged, and under rounding that may lose the optimum.
    let is_exact = solved && simple.original.len() < held_karp::MAX_UNITS;
    Ok(Solution { optimal: is_exact || is_as_good_as_any, ..solution })
}

fn check_bound(problem: &Problem, threads: usize) -> Result<()> {
    bound::check(problem)?;
    let cities = problem.len() as u64;
    let tiles = (bound::BYTES_PER_THREAD * threads as u64).min(1_000 * cities);
    let purpose = format_args!("a bound for {cities} cities");
    memory::require_room_with_threads(bound::BYTES_PER_CITY * cities + tiles, threads, purpose)
}

/// The bound comes after the search and its time limit, so it has a stop signal of its own.
fn find_bound(problem: &Problem, run: &mut Run) -> Result<Option<f64>> {
    (run.stop, run.progress.phase) = (run.control.stop.inner(), "bound");
    // Only a stop leaves implicit costs without their matrix.
    if problem.implicit().is_some() {
        return Ok(None);
    }
    let bound = run.work(|stop| bound::bound(problem, stop))?;
    Ok((!run.stop.is_due()).then_some(bound))
}
