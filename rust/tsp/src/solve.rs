//! The solver's one loop: cluster, cut, improve, merge.
//!
//! Wunsch and Mulder (2004) do this once, and the seams between their clusters stay in the tour.
//! Here each round draws new clusters, so one round's seams lie inside the next round's windows.

use std::sync::OnceLock;

use claec_cla::mix;

use crate::crew::Crew;
use crate::error::{Error, Result};
use crate::geometry::art::Clusters;
use crate::observer::{Observer, Solution};
use crate::options::{Method, Options};
use crate::plan::{Planner, Round};
use crate::problem::Problem;
use crate::remote::{self, Executor};
use crate::rounds::cut::Cut;
use crate::rounds::scope::Scope;
use crate::rounds::{join, matching, paper, uncross};
use crate::stop::{Stop, StopReason};
use crate::store::{Score, Store};
use crate::watch::Watch;
use crate::window::{self, Outcome};
use crate::{Metric, exact, memory, par};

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
        let (order, stop) = (std::mem::take(&mut run.order), deadline(1.5));
        run.order = crew.run(|| uncross::uncross(&store, order, &stop), || run.watch.tick());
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
    if matches!(problem.cities, crate::Cities::Strokes { .. }) {
        2 * per_node + 80
    } else {
        per_node
    }
}

/// Whether the result is promised to have no crossings.
fn must_not_cross(problem: &Problem, options: &Options) -> bool {
    let plane =
        |points: &crate::Points| points.dimensions() == 2 && points.metric() == Metric::EUCLIDEAN;
    matches!(&problem.cities, crate::Cities::Points(points) if plane(points) && points.len() > 3)
        && problem.route.fixed_edges.is_empty()
        && options.method != Method::ArtLk
}

struct Run<'a, 'w, 'e> {
    crew: &'a Crew,
    store: &'a Store<'a>,
    options: &'a Options,
    watch: Watch<'w>,
    executor: Option<&'e mut dyn Executor>,
    /// The best tour seen, and its score.
    order: Vec<u32>,
    score: Score,
    /// The clusters of the last round over every edge. Their borders are the seams.
    borders: Option<Clusters>,
    /// If there are several initial tours, the successor of each node in each.
    guides: Vec<Vec<u32>>,
}

impl Run<'_, '_, '_> {
    fn search(&mut self) {
        let shortest = exact::solve(self.store, &self.order);
        let solved = shortest.is_some() || self.order.is_empty();
        shortest.into_iter().for_each(|order| self.offer(order));
        self.watch.finish_round(self.score.length());
        if solved {
            return;
        }
        if self.store.is_tangled() && !self.watch.stop.is_due() {
            let order = self
                .crew
                .run(|| matching::greedy_tour(self.store, &self.order), || self.watch.tick());
            self.offer(order);
        }
        let mut planner = Planner::new(self.store, self.order.len(), self.options);
        while !self.watch.stop.is_due() {
            let Some((round, done)) = planner.next(self.watch.stop.seconds_left()) else { break };
            self.round(round, done);
            self.watch.finish_round(self.score.length());
        }
    }

    /// Cluster, cut, improve, merge. The run is the share `done` done before and after.
    fn round(&mut self, round: Round, done: [f64; 2]) {
        let Self { crew, store, order, watch, guides, borders, .. } = self;
        watch.progress.phase = round.phase();
        let (seed, stop) =
            (mix(self.options.seed, watch.progress.round.into()), watch.stop.clone());

        let cut =
            crew.run(|| Cut::new(store, order, round, seed, borders.as_ref()), || watch.tick());

        let outcomes: Vec<OnceLock<Outcome>> = (0..cut.len()).map(|_| OnceLock::new()).collect();
        let task = |window: usize| cut.task(window, guides);
        let deliver = |window: usize, outcome: Outcome| drop(outcomes[window].set(outcome));
        let merge_order = self.options.merge_order.unwrap_or_default();
        let merge = || {
            let subtours = cut.assemble(&outcomes.iter().map(OnceLock::get).collect::<Vec<_>>());
            let merged = match round.vigilance {
                Some(_) => paper::merge(store, subtours, merge_order, seed),
                None => join::join(store, subtours),
            };
            (store.score(&merged), merged)
        };
        let tick = || {
            let finished =
                cut.sizes().zip(&outcomes).filter(|(_, outcome)| outcome.get().is_some());
            let share = finished.map(|(size, _)| size).sum::<usize>() as f64
                / cut.sizes().sum::<usize>() as f64;
            watch.progress.done = done[0] + share * (done[1] - done[0]);
            watch.tick();
            if watch.observer.wants_checkpoint() {
                let (score, merged) = merge();
                watch
                    .observer
                    .checkpoint(&store.expand(if score < self.score { &merged } else { order }).0);
            }
        };
        match &mut self.executor {
            Some(executor) => remote::dispatch(*executor, cut.len(), task, deliver, &stop, tick),
            None => {
                let improve = |window: usize| {
                    if !stop.is_due() {
                        deliver(window, window::improve(&task(window), &stop));
                    }
                };
                crew.run(|| drop(par::map_queued(cut.len(), improve)), tick);
            }
        }

        let (score, merged) = crew.run(merge, || watch.tick());
        if matches!(round.scope, Scope::Build | Scope::All) {
            *borders = cut.clusters;
        }
        if score <= self.score {
            (self.order, self.score) = (merged, score);
        }
        watch.progress.done = done[1];
    }

    /// Keeps a tour unless it is longer than the best.
    fn offer(&mut self, order: Vec<u32>) {
        let score = self.crew.run(|| self.store.score(&order), || self.watch.tick());
        if score <= self.score {
            (self.order, self.score) = (order, score);
        }
    }

    fn admit_initial_tours(&mut self) {
        for tour in &self.options.initial {
            let order = self.store.reduce(tour);
            if self.options.initial.len() > 1 {
                let mut next = vec![0; order.iter().max().map_or(0, |&node| node as usize + 1)];
                order
                    .iter()
                    .zip(order.iter().cycle().skip(1))
                    .for_each(|(&a, &b)| next[a as usize] = b);
                self.guides.push(next);
            }
            self.offer(order);
        }
    }

    fn finish(mut self, stop_reason: StopReason) -> Result<Solution> {
        let (store, problem, order) = (self.store, self.store.problem, self.order);
        if self.score.missing > 0 && stop_reason != StopReason::Interrupted {
            return Err(Error::NoFiniteTour(self.score.missing));
        }
        let conclude = || {
            let (tour, flipped) = store.expand(&order);
            let found = (problem.length(&tour, &flipped), tour, flipped);
            // Under rounding, a tour that keeps equal points apart can beat any that joins them.
            self.options.initial.iter().fold(found, |best, tour| match problem.length(tour, &[]) {
                length if length.value() < best.0.value() => {
                    (length, store.present(tour), vec![false; best.2.len()])
                }
                _ => best,
            })
        };
        let (length, tour, flipped) = self.crew.run(conclude, || self.watch.tick());
        self.watch.observer.checkpoint(&tour);
        let seconds = self.options.clock.seconds();
        let mut history = self.watch.history;
        if let Some(last) = history.last_mut() {
            last.length = length.value();
        }
        Ok(Solution { tour, flipped, length, seconds, stop_reason, history })
    }
}
