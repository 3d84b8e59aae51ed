//! Estimates of a round's time and of a run's memory.
//!
//! Time is in *descents of one node*, about a microsecond each on the benchmarks' machine. Only
//! ratios matter: under a time limit, the planner measures the speed as it goes. The weights are the
//! times of each step on 100,000 uniform points, over the time of one descent.

use super::schedule::RIVALS;
use crate::decomposition::round::Round;
use crate::decomposition::scope::Scope;
use crate::model::options::{Method, Options};
use crate::model::problem::Problem;
use crate::search::parameters::SearchParameters;

/// The graph, the candidates and one descent.
const WINDOW: f64 = 0.8;
const ASCENT_STEP: f64 = 0.025;
/// One tour of an initial population, and one generation of it.
const INITIAL_TOUR: f64 = 0.3;
const GENERATION: f64 = 0.015;
/// How many times longer a generation takes on average, if there is a second stage.
const SECOND_STAGE: f64 = 1.5;
pub const KICK: f64 = 12.0;
/// About the share of the nodes that lie at disputed edges.
const DISPUTED: f64 = 0.35;

/// The work of a round on a tour of this size.
pub fn work(round: &Round, nodes: usize) -> f64 {
    let touched = match round.scope {
        Scope::Build | Scope::All => nodes as f64,
        // A window of `w` nodes has a border of about `3 √w` edge lengths.
        Scope::Seams(width) => 3.0 * f64::from(width) * nodes as f64 / (round.window as f64).sqrt(),
        Scope::Disputed => DISPUTED * nodes as f64,
        Scope::Longest(edges) => 2.0 * edges as f64,
    };
    let SearchParameters { ascent, population, generations, kicks, second_stage, .. } =
        round.parameters;
    let generation = GENERATION * if second_stage { SECOND_STAGE } else { 1.0 };
    let breeding = f64::from(population) * (INITIAL_TOUR + generation * f64::from(generations));
    touched * (WINDOW + ASCENT_STEP * f64::from(ascent) + breeding + KICK * f64::from(kicks))
}

/// The peak bytes of a run for each node, beyond its input and its windows, from measurements at a
/// million cities and more.
pub fn bytes_per_node(problem: &Problem, options: &Options) -> u64 {
    let on_globe = problem.points().is_some_and(|points| points.metric().norm.radius().is_some());
    let rivals = if options.is_open_ended() { RIVALS } else { 0 };
    let per_node = 24
        + 24 * u64::from(on_globe)
        + 4 * (options.initial.len() + rivals) as u64
        + 110 * u64::from(options.method == Method::ArtLk);
    // The first tour among many fixed edges may keep a list of neighbours for every node.
    let among_fixed = problem.has_strokes() || problem.route.fixed_edges.len() > 100;
    let index = problem.implicit().map_or(0, |costs| costs.bytes_per_site());
    per_node + 140 * u64::from(among_fixed) + (index >> u32::from(problem.is_directed()))
}

/// The same for a run in regions, beyond those at work: a tour, and a checkpoint's copy or the
/// skeleton. That is larger in space, where more cities lie near a border.
pub fn bytes_over_regions(problem: &Problem, options: &Options) -> u64 {
    let in_space = problem.points().is_some_and(|points| points.dimensions() == 3);
    9 + 4 * u64::from(in_space) + 4 * options.initial.len() as u64
}
