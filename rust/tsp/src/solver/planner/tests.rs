use super::*;
use crate::geometry::metric::Metric;
use crate::model::generate::{Layout, generate};
use crate::model::problem::Cities;
use crate::model::problem::Problem;
use crate::source::points::Points;

fn uniform(cities: usize) -> Problem<'static> {
    let points = Points::new(generate(Layout::Uniform, cities, 0).unwrap(), 2, Metric::EUCLIDEAN);
    Cities::Points(points.unwrap()).into()
}

/// The phase and the population of each round, on a tour that no round shortens.
fn plan(cities: usize, options: &Options) -> Vec<(&'static str, u32)> {
    let problem = uniform(cities);
    let instance = Instance::new(&problem, 0).unwrap().0;
    let mut planner =
        Planner::new(&instance, cities, options, Outline { largest_population: 240, share: 1.0 });
    let rounds = std::iter::from_fn(|| planner.next(1.0, &Stop::default()));
    rounds.map(|round| (round.phase(), round.parameters.population)).collect()
}

fn effort(effort: Effort) -> Options {
    Options { effort: Some(effort), ..Options::default() }
}

#[test]
fn only_a_tour_of_several_windows_has_seams() {
    assert_eq!(plan(30_000, &effort(Effort::Fast)), [("build", 4), ("coarse", 4)]);
    assert_eq!(plan(40_000, &effort(Effort::Fast)), [("build", 4), ("seams", 4), ("coarse", 4)]);
}

#[test]
fn a_pass_goes_from_the_longest_edges_to_the_seams() {
    let rounds = plan(100_000, &effort(Effort::Balanced));
    assert_eq!(rounds[3..], [("coarse", 22), ("population", 22), ("seams", 22)]);
}

#[test]
fn a_small_instance_gets_more_than_its_share() {
    // 300,000 / 3,000 = 100 tours, and the budget allows two passes.
    assert_eq!(plan(3_000, &effort(Effort::Balanced))[2..], [("population", 100); 2]);
}

#[test]
fn the_papers_method_is_one_round() {
    assert_eq!(
        plan(100_000, &Options { method: Method::ArtLk, ..Options::default() }),
        [("build", 0)]
    );
}

/// Under a time limit: the phase and the population of each round that is planned for some work.
fn filling(cities: usize) -> impl FnMut(f64) -> Vec<(&'static str, u32)> {
    let options = Options { time_limit: Some(1.0), ..Options::default() };
    let problem = uniform(cities);
    let instance = Instance::new(&problem, 0).unwrap().0;
    let mut planner =
        Planner::new(&instance, cities, &options, Outline { largest_population: 240, share: 1.0 });
    move |work| {
        planner.rounds.clear();
        planner.fill(work);
        planner.rounds.iter().map(|round| (round.phase(), round.parameters.population)).collect()
    }
}

#[test]
fn only_a_tour_with_borders_shares_its_time_among_passes() {
    // A node of a population of 240 takes about 350 units of work, and one of 80 about 80.
    assert_eq!(filling(60_000)(300.0 * 60_000.0), [("population", 240)]);
    let mut fill = filling(100_000);
    assert_eq!(fill(300.0 * 100_000.0)[1], ("population", 12));
    let first = fill(300.0 * 100_000.0);
    assert!(matches!(first[..], [("coarse", _), ("population", 70..=90), ("seams", _)]));
    assert_eq!(fill(200.0 * 100_000.0), first);
}

#[test]
fn ample_time_goes_to_ever_larger_tournaments() {
    let mut fill = filling(10_000);
    assert_eq!(fill(1e9), [("population", 56)]);
    for (rivals, last) in [(56, 224), (84, 240)] {
        assert_eq!(
            fill(1e9),
            [&[("rival", rivals); RIVALS][..], &[("recombination", last)]].concat()
        );
    }
    assert_eq!(fill(1e4)[0].0, "kicks");
}
