//! The solver through its public interface, with debug assertions checking every window.

use std::sync::atomic::{AtomicU32, Ordering};

use claec_tsp_core::{
    Cities, Clock, Effort, Layout, Matrix, Method, Metric, Observer, Options, Points, Problem,
    Progress, Route, StopReason, generate, lower_bound, solve,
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
    let (kind, reversible) = (rng.usize(..if cities > 400 { 3 } else { 5 }), rng.bool());
    let mut numbers =
        |count: usize| (0..count).map(|_| f64::from(rng.u32(..side))).collect::<Vec<_>>();
    let cities_of_kind = match kind {
        0 => Cities::Points(Points::new(numbers(2 * cities), 2, metric).unwrap()),
        1 => Cities::Points(Points::new(numbers(3 * cities), 3, Metric::EUCLIDEAN).unwrap()),
        2 => {
            let ends = Points::new(numbers(4 * cities), 2, metric).unwrap();
            let home = (side > 3).then(|| Points::home(numbers(2), &ends).unwrap());
            let route = Route { open: rng.bool(), ..Route::default() };
            return Problem { cities: Cities::Strokes { ends, reversible, home }, route };
        }
        _ => {
            let entries = numbers(cities * cities);
            let mirrored = |at: usize| {
                entries[at]
                    .min(entries[if kind == 3 { at } else { at % cities * cities + at / cities }])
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
    };
    Problem { cities: cities_of_kind, route }
}

fn check(cities: usize, seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let problem = any_problem(cities, rng);
    let method = [Method::Auto, Method::ArtLk, Method::ChainedLk, Method::Memetic][rng.usize(..4)];
    let options = Options { effort: Some(Effort::Fast), method, seed, ..Options::default() };
    let solution = solve(&problem, &options, &mut (), None).unwrap();
    problem.check_tour(&solution.tour, "the tour", 0).unwrap();
    assert_eq!(problem.length(&solution.tour, &solution.flipped), solution.length);
    assert!(!problem.is_directed() || !solution.flipped.contains(&true));
    if cities < 100 && problem.check_boundable().is_ok() {
        assert!(
            lower_bound(&problem, &options, &mut ()).unwrap().unwrap() <= solution.length.value()
        );
    }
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
        let options =
            Options { time_limit: Some(limit), clock: counting_clock(), ..Options::default() };
        let solution = solve(&problem, &options, &mut (), None).unwrap();
        problem.check_tour(&solution.tour, "the tour", 0).unwrap();
        assert_eq!(solution.stop_reason, StopReason::TimeLimit);
    }
}

#[test]
fn an_effort_that_ends_first_is_unchanged_by_the_limit() {
    let (problem, fast) =
        (uniform(3_000), Options { effort: Some(Effort::Fast), ..Options::default() });
    let limited = Options { time_limit: Some(1.0), clock: Clock::new(|| 0.0), ..fast.clone() };
    let [free, limited] =
        [fast, limited].map(|options| solve(&problem, &options, &mut (), None).unwrap());
    assert_eq!((limited.tour, limited.stop_reason), (free.tour, StopReason::Completed));
}

#[test]
fn reported_lengths_are_those_of_the_tour() {
    struct Last(f64);
    impl Observer for Last {
        fn round(&mut self, progress: &Progress) -> Option<StopReason> {
            self.0 = progress.length;
            (progress.round == 1).then_some(StopReason::Callback)
        }
    }
    for seed in 0..40 {
        let (problem, mut last) = (any_problem(200, &mut Rng::with_seed(seed)), Last(f64::NAN));
        let length = solve(&problem, &Options::default(), &mut last, None).unwrap().length.value();
        assert!(
            (last.0 - length).abs() <= 1e-9 * length,
            "seed {seed}: {} against {length}",
            last.0
        );
    }
}
