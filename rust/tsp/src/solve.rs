//! From a problem to a solution: checks, set-up, deadlines, and the hand-over to [`Run`].

use crate::crew::Crew;
use crate::error::Result;
use crate::observer::{Observer, Solution};
use crate::options::{Method, Options};
use crate::problem::{Cities, Points, Problem};
use crate::remote::Executor;
use crate::run::Run;
use crate::stop::{Stop, StopReason};
use crate::store::Store;
use crate::watch::Watch;
use crate::{Metric, exact, memory};

/// A thread is worth starting for about this many cities.
const CITIES_PER_THREAD: usize = 32;

/// Finds a short route. With an `executor`, windows of points are improved there.
///
/// ```
/// use claec_tsp_core::{Cities, Metric, Options, Points, solve};
///
/// let corners = Points::new(vec![0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0], 2, Metric::EUCLIDEAN)?;
/// let solution = solve(&Cities::Points(corners).into(), &Options::default(), &mut (), None)?;
/// assert_eq!((solution.tour, solution.length.value()), (vec![0, 2, 1, 3], 4.0));
/// # Ok::<(), claec_tsp_core::Error>(())
/// ```
pub fn solve(
    problem: &Problem,
    options: &Options,
    observer: &mut dyn Observer,
    executor: Option<&mut dyn Executor>,
) -> Result<Solution> {
    options.check()?;
    let threads = match problem.len() {
        cities if cities < exact::MAX_UNITS => 0,
        cities => options.thread_count().min(cities.div_ceil(CITIES_PER_THREAD)),
    };
    let watch = Watch::new(options, observer, &Stop::default());
    solve_on(&Crew::new(threads)?, problem, options, watch, executor)
}

pub(crate) fn solve_on(
    crew: &Crew,
    problem: &Problem,
    options: &Options,
    mut watch: Watch,
    executor: Option<&mut dyn Executor>,
) -> Result<Solution> {
    problem.check_route()?;
    let bytes = problem.len() as u64 * bytes_per_city(problem, options);
    memory::require_room(bytes, &format!("solving {} cities", problem.len()))?;
    for (index, tour) in options.initial.iter().enumerate() {
        let name =
            if options.initial.len() > 1 { format!("initial[{index}]") } else { "initial".into() };
        problem.check_tour(tour, &name, 0)?;
    }
    let began = options.clock.seconds();
    let (store, order) = crew.run(|| Store::new(problem, exact::MAX_UNITS), || watch.tick())?;
    let score = crew.run(|| store.score(&order), || watch.tick());
    // The last merge and the output are passes over the data, as the set-up was.
    let set_up = options.clock.seconds() - began;
    let unhurried = watch.stop.clone();
    let deadline = |passes: f64| {
        unhurried.with_deadline(&options.clock, options.time_limit.map(|at| at - passes * set_up))
    };
    let smooth = must_not_cross(problem, options);
    watch.stop = deadline(if smooth { 5.0 } else { 2.0 });

    let executor = executor.filter(|_| store.matrix().is_none());
    let mut run = Run {
        crew,
        store: &store,
        options,
        watch,
        executor,
        order,
        score,
        borders: None,
        guides: Vec::new(),
    };
    run.admit_initial_tours();
    run.search();
    let stop_reason = run.watch.stop.reason().unwrap_or(StopReason::Completed);
    if smooth && matches!(stop_reason, StopReason::Completed | StopReason::TimeLimit) {
        run.uncross(&deadline(1.5));
    }
    let stop_reason = unhurried.reason().unwrap_or(stop_reason);
    run.finish(stop_reason)
}

/// The peak memory of a run beyond its input, from measurements.
fn bytes_per_city(problem: &Problem, options: &Options) -> u64 {
    let on_globe = problem.points().is_some_and(|points| points.metric().norm.radius().is_some());
    let per_node = 20
        + 24 * u64::from(on_globe)
        + 4 * options.initial.len() as u64
        + 60 * u64::from(options.method == Method::ArtLk);
    if matches!(problem.cities, Cities::Strokes { .. }) { 2 * per_node + 80 } else { per_node }
}

/// Whether the result is promised to have no crossings.
fn must_not_cross(problem: &Problem, options: &Options) -> bool {
    let plane = |points: &Points| points.dimensions() == 2 && points.metric() == Metric::EUCLIDEAN;
    matches!(&problem.cities, Cities::Points(points) if plane(points) && points.len() > 3)
        && problem.route.fixed_edges.is_empty()
        && options.method != Method::ArtLk
}
