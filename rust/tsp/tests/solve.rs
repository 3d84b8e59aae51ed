//! The solver through its public interface, with debug assertions checking every window.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use claec_tsp_core::{
    Cities, Clock, Control, EdgeList, Effort, Graph, Layout, Matrix, Method, Metric, Moment,
    Observer, Options, Points, Problem, Progress, Route, Row, Solution, StopReason, Vectors,
    generate, lower_bound, solve,
};
use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn uniform(cities: usize) -> Problem<'static> {
    Cities::Points(
        Points::new(generate(Layout::Uniform, cities, 1).unwrap(), 2, Metric::EUCLIDEAN).unwrap(),
    )
    .into()
}

/// Any kind of problem, with ties, repeats and fixed edges that one hidden route satisfies.
fn any_problem(cities: usize, rng: &mut Rng) -> Problem<'static> {
    let side = [3, 30, 1_000_000][rng.usize(..3)];
    let metric: Metric = ["euclidean", "EUC_2D", "CEIL_2D", "manhattan", "MAX_2D", "GEOM"]
        [rng.usize(..6)]
    .parse()
    .unwrap();
    // On a graph, each fixed edge between random stops takes a long search.
    let kinds = match cities {
        ..=400 => 7,
        401..=8_000 => 5,
        _ => 4,
    };
    let (kind, reversible) = (rng.usize(..kinds), rng.bool());
    let mut numbers =
        |count: usize| (0..count).map(|_| f64::from(rng.u32(..side))).collect::<Vec<_>>();
    let cities_of_kind = match kind {
        0 => Cities::Points(Points::new(numbers(2 * cities), 2, metric).unwrap()),
        1 => Cities::Points(Points::new(numbers(3 * cities), 3, Metric::EUCLIDEAN).unwrap()),
        2 => {
            let ends = Points::new(numbers(4 * cities), 2, metric).unwrap();
            let home = (side > 3).then(|| Points::home(numbers(2), &ends).unwrap());
            let route = Route { open: rng.bool(), home, ..Route::default() };
            return Problem { route, ..Cities::Strokes { ends, reversible }.into() };
        }
        3 => {
            Cities::Vectors(Vectors::new(numbers(5 * cities).into(), 5, Metric::EUCLIDEAN).unwrap())
        }
        4 => {
            // A grid that is wound round a torus, so that each node can reach every other.
            let (nodes, costs) = (cities as u32 + 9, numbers(4 * cities + 36));
            let steps = [1, nodes - 1, nodes.isqrt(), nodes - nodes.isqrt()];
            let edge =
                |(at, cost): (u32, f64)| (at / 4, (at / 4 + steps[at as usize % 4]) % nodes, cost);
            let (edges, name) =
                ((0..).zip(costs).map(edge).collect(), &|node: u32| node.to_string());
            let list = EdgeList { nodes: nodes as usize, edges, directed: Some(!reversible), name };
            Cities::Graph(
                Graph::new(&list, Some((0..cities).map(|_| rng.u32(..nodes)).collect()), true)
                    .unwrap(),
            )
        }
        _ => {
            let entries = numbers(cities * cities);
            let mirrored = |at: usize| {
                entries[at]
                    .min(entries[if kind == 5 { at } else { at % cities * cities + at / cities }])
            };
            Cities::Matrix(
                Matrix::new((0..entries.len()).map(mirrored).collect::<Vec<_>>(), cities).unwrap(),
            )
        }
    };
    let mut hidden: Vec<usize> = (0..cities).collect();
    rng.shuffle(&mut hidden);
    let share = [0.0, 0.02, 0.7][rng.usize(..3)];
    let route = Route {
        open: rng.bool(),
        start: rng.bool().then_some(hidden[0]),
        end: (rng.usize(..3) == 0).then_some(hidden[cities - 1]),
        fixed_edges: hidden
            .windows(2)
            .filter(|_| rng.f64() < share)
            .map(|pair| [pair[0], pair[1]])
            .collect(),
        ..Route::default()
    };
    Problem { route, ..cities_of_kind.into() }
}

/// The length from the textbook formulas, sharing no code with the solver.
fn plain_length(problem: &Problem, Solution { tour, flipped, .. }: &Solution) -> f64 {
    let between = |a: &[f64], b: &[f64]| {
        let gaps = || a.iter().zip(b).map(|(a, b)| (a - b).abs());
        let straight = gaps().map(|gap| gap * gap).sum::<f64>().sqrt();
        match problem.metric_and_unit().0 {
            "euclidean" => straight,
            "EUC_2D" => (straight + 0.5).floor(),
            "CEIL_2D" => straight.ceil(),
            "manhattan" => gaps().sum(),
            "MAX_2D" => gaps().fold(0.0, f64::max),
            _ => {
                // Vincenty's formula for a sphere, by which the World TSP defines GEOM.
                let [(sin_a, cos_a), (sin_b, cos_b), (sin, cos)] =
                    [a[0], b[0], a[1] - b[1]].map(|angle| angle.to_radians().sin_cos());
                let across = (cos_b * sin).hypot(cos_a * sin_b - sin_a * cos_b * cos);
                (6_378_388.0 * across.atan2(sin_a * sin_b + cos_a * cos_b * cos) + 1.0).floor()
            }
        }
    };
    let cities = tour.iter().map(|&city| city as usize);
    let edges = |stops: usize| {
        (0..stops - usize::from(problem.route.is_path())).map(move |at| (at, (at + 1) % stops))
    };
    let stops: Vec<[Row; 2]> = match &problem.cities {
        _ if tour.len() == 1 && !problem.has_strokes() => return 0.0,
        Cities::Matrix(matrix) => {
            let entry = |(a, b): (usize, usize)| {
                matrix.entries()[tour[a] as usize * tour.len() + tour[b] as usize]
            };
            return edges(tour.len()).map(entry).sum();
        }
        Cities::Graph(graph) => {
            let arcs: HashMap<_, _> = graph.arcs().map(|(a, b, cost)| ([a, b], cost)).collect();
            let walk = graph.walk(tour, problem.route.is_path());
            return walk.array_windows().map(|ends| arcs[ends]).sum();
        }
        Cities::Vectors(vectors) => {
            let (all, width) = (vectors.numbers().widened(), vectors.dimensions());
            let row = |at: usize| &all[tour[at] as usize * width..][..width];
            return edges(tour.len()).map(|(a, b)| between(row(a), row(b))).sum();
        }
        Cities::Points(points) => cities.map(|city| [city; 2].map(|at| points.row(at))).collect(),
        Cities::Strokes { ends, .. } => {
            let stroke =
                |at: usize| [0, 1].map(|end| ends.row(2 * at + (end ^ usize::from(flipped[at]))));
            problem
                .route
                .home
                .iter()
                .map(|home| [0; 2].map(|at| home.row(at)))
                .chain(cities.map(stroke))
                .collect()
        }
    };
    edges(stops.len()).map(|(a, b)| between(&stops[a][1], &stops[b][0])).sum()
}

fn check(cities: usize, seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let problem = any_problem(cities, rng);
    let method = [Method::Auto, Method::ArtLk, Method::ChainedLk, Method::Memetic][rng.usize(..4)];
    let options = Options { effort: Some(Effort::Fast), method, seed, ..Options::default() };
    let solution = solve(&problem, &options, Control::default()).unwrap();
    problem.check_tour(&solution.tour, "the tour", 0).unwrap();
    let (stated, measured) = (solution.length.value(), plain_length(&problem, &solution));
    assert!((stated - measured).abs() <= 1e-9 * measured, "{stated} against {measured}");
    assert!(!problem.is_directed() || !solution.flipped.contains(&true));
    if cities < 100 && !problem.has_strokes() {
        assert!(
            lower_bound(&problem, &options, Control::default()).unwrap().unwrap()
                <= solution.length.value()
        );
    }
}

/// Debug builds hold each cut against the best tour, and compute each reduced cost in two ways.
#[test]
fn proofs_from_different_tours_agree() {
    let mut proven = 0;
    for seed in 0..60 {
        let problem = any_problem(20 + seed as usize, &mut Rng::with_seed(seed));
        let [one, other] = [Method::ArtLk, Method::Auto].map(|method| {
            // Masses of ties can make even a small proof endless.
            let (effort, time_limit) = (Some(Effort::Fast), Some(10.0));
            let options = Options {
                exact: true,
                effort,
                method,
                time_limit,
                threads: Some(1),
                ..Options::default()
            };
            solve(&problem, &options, Control { clock: counting_clock(), ..Control::default() })
                .unwrap()
        });
        let bound = one.lower_bound.unwrap().max(other.lower_bound.unwrap());
        let length = one.length.value().min(other.length.value());
        assert!(bound <= length * (1.0 + 1e-9), "seed {seed}: {bound} against {length}");
        proven += usize::from(one.optimal && other.optimal);
    }
    assert!(proven >= 50, "{proven}");
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]
    #[test]
    fn one_window_keeps_the_route(cities in prop_oneof![1..30_usize, 30..400_usize], seed: u64) {
        check(cities, seed);
    }
}

proptest! {
    #![proptest_config(seeded(24))]
    #[test]
    fn many_windows_keep_the_route(cities in 2_000..50_000_usize, seed: u64) {
        check(cities, seed);
    }
}

/// A clock that moves a millisecond whenever it is read.
fn counting_clock() -> Clock {
    let reads = AtomicU32::new(0);
    Clock::new(move || f64::from(reads.fetch_add(1, Ordering::Relaxed)) / 1000.0)
}

#[test]
fn a_time_limit_stops_the_run_at_any_point() {
    let problem = uniform(40_000);
    for limit in [0.0, 0.01, 0.03, 0.1, 0.5] {
        let options = Options { time_limit: Some(limit), ..Options::default() };
        let control = Control { clock: counting_clock(), ..Control::default() };
        let solution = solve(&problem, &options, control).unwrap();
        problem.check_tour(&solution.tour, "the tour", 0).unwrap();
        assert_eq!(solution.stop_reason, StopReason::TimeLimit);
    }
}

#[test]
fn an_effort_that_ends_first_is_unchanged_by_the_limit() {
    let (problem, fast) =
        (uniform(3_000), Options { effort: Some(Effort::Fast), ..Options::default() });
    let limited = Options { time_limit: Some(1.0), ..fast.clone() };
    let stopped = || Control { clock: Clock::new(|| 0.0), ..Control::default() };
    let [free, limited] =
        [fast, limited].map(|options| solve(&problem, &options, stopped()).unwrap());
    assert_eq!((limited.tour, limited.stop_reason), (free.tour, StopReason::Completed));
}

#[test]
fn reported_lengths_are_those_of_the_tour() {
    struct Last(f64);
    impl Observer for Last {
        fn observe(&mut self, progress: &Progress, moment: Moment) -> Option<StopReason> {
            self.0 = progress.length;
            (progress.round == 1 && moment == Moment::RoundEnded).then_some(StopReason::Callback)
        }
    }
    for seed in 0..40 {
        let (problem, mut last) = (any_problem(200, &mut Rng::with_seed(seed)), Last(f64::NAN));
        let control = Control { observers: vec![&mut last], ..Control::default() };
        let length = solve(&problem, &Options::default(), control).unwrap().length.value();
        assert!(
            (last.0 - length).abs() <= 1e-9 * length,
            "seed {seed}: {} against {length}",
            last.0
        );
    }
}

#[test]
fn options_can_be_used_twice() {
    let options = Options { time_limit: Some(0.5), threads: Some(1), ..Options::default() };
    for _ in 0..2 {
        let control = Control { clock: counting_clock(), ..Control::default() };
        assert!(solve(&uniform(300), &options, control).unwrap().history.len() > 1);
    }
}

#[test]
fn a_limit_that_ends_the_search_for_crossings_is_reported() {
    /// Moves the clock past the limit when the last round ends.
    struct Jump(Arc<AtomicU32>);
    impl Observer for Jump {
        fn observe(&mut self, progress: &Progress, moment: Moment) -> Option<StopReason> {
            if moment == Moment::RoundEnded && progress.done == 1.0 {
                self.0.store(1, Ordering::Relaxed);
            }
            None
        }
    }
    // The clock stands still for the look that follows the last round, and then jumps.
    let reads = Arc::new(AtomicU32::new(0));
    let mut jump = Jump(reads.clone());
    let step = |reads: u32| (reads > 0).then_some(reads + 1);
    let clock =
        Clock::new(move || match reads.try_update(Ordering::Relaxed, Ordering::Relaxed, step) {
            Ok(3..) => 9.0,
            _ => 0.0,
        });
    let options =
        Options { effort: Some(Effort::Fast), time_limit: Some(1.0), ..Options::default() };
    let control = Control { clock, observers: vec![&mut jump], ..Control::default() };
    assert_eq!(
        solve(&uniform(3_000), &options, control).unwrap().stop_reason,
        StopReason::TimeLimit
    );
}

/// Every kind of problem goes through rivals and their disputed edges. The clock stands still, so
/// only the observer ends the run.
#[test]
fn a_tournament_keeps_the_route() {
    struct UntilRecombined;
    impl Observer for UntilRecombined {
        fn observe(&mut self, progress: &Progress, moment: Moment) -> Option<StopReason> {
            let is_over = progress.phase == "recombination" && moment == Moment::RoundEnded;
            is_over.then_some(StopReason::Callback)
        }
    }
    let mut recombined = 0;
    for seed in 0..20 {
        let (problem, mut until) = (any_problem(160, &mut Rng::with_seed(seed)), UntilRecombined);
        let control = Control {
            clock: Clock::new(|| 0.0),
            observers: vec![&mut until],
            ..Control::default()
        };
        let options = Options { time_limit: Some(1.0), ..Options::default() };
        let solution = solve(&problem, &options, control).unwrap();
        problem.check_tour(&solution.tour, "the tour", 0).unwrap();
        let (stated, measured) = (solution.length.value(), plain_length(&problem, &solution));
        assert!((stated - measured).abs() <= 1e-9 * measured, "seed {seed}");
        assert!(solution.history.is_sorted_by(|a, b| a.length >= b.length), "seed {seed}");
        recombined += usize::from(solution.stop_reason == StopReason::Callback);
    }
    assert!(recombined >= 15);
}
