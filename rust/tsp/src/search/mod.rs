//! The one search: improving a window is a pure function from a [`Task`] to a tour.
//!
//! Cycles, paths, fixed edges, strokes and directed problems all arrive here as the same thing, a
//! closed tour in which some edges must stay. Its steps are:
//!
//! 1. [`graph`]: a sparse graph of each node's neighbours.
//! 2. [`relaxation`]: penalties, from the Held-Karp ascent.
//! 3. [`candidates`]: the few edges at each node that a move may add, by α-nearness.
//! 4. [`lin_kernighan`]: a descent to a local optimum.
//! 5. [`eax`]: a population of such tours, bred by edge assembly crossover.
//! 6. [`lin_kernighan::kick`]: chained Lin-Kernighan on the best of them.

mod candidates;
mod costs;
mod eax;
mod graph;
mod greedy;
mod lin_kernighan;
pub mod parameters;
pub mod relaxation;
pub mod task;
#[cfg(test)]
mod testing;
mod tour;

use claec_cla::mix;
use fastrand::Rng;

use self::candidates::Candidates;
use self::costs::Costs;
use self::lin_kernighan::{Descent, kick};
use self::parameters::{Backtracking, SearchParameters};
use self::task::Task;
use self::tour::Tour;
use crate::support::node::Node;
use crate::support::pace::Pace;
use crate::support::par;
use crate::support::stop::Stop;

/// Under a time limit: the share of a window's remaining time for making the initial population,
/// and then the share for its generations. An effort's populations divide their time about so.
const INITIAL_SHARE: f64 = 0.33;
const GENERATIONS_SHARE: f64 = 0.75;
/// With more of its time spent than this, a window has too little left for even two more tours.
const LATEST_START: f32 = 0.7;

/// Below this, a window has too few edges for any move.
const MIN_NODES: usize = 4;

/// Returns the task's nodes in the order of a tour. Unless the search is independent, that is no
/// longer than the incumbent.
pub fn improve(task: &Task, stop: &Stop) -> Vec<Node> {
    let unchanged = || (0..task.len() as Node).collect();
    if task.len() < MIN_NODES || stop.is_due() {
        return unchanged();
    }
    let (mut parameters, mut rng) = (task.parameters, Rng::with_seed(task.seed));
    let (pace, mut costs) = (Pace::new(task.seconds, stop), Costs::new(task));
    let (graph, assigned) = (relaxation::penalise(&mut costs, task, stop), &task.assigned);
    if stop.is_due() {
        return unchanged();
    }
    let candidates = Candidates::new(&graph, &relaxation::alphas(&graph, &costs), &costs);
    drop(graph);

    let mut descent = Descent::new(&costs, &candidates, parameters.backtracking, stop);
    let mut tour = Tour::new(unchanged(), &costs);
    if parameters.restart {
        let mut fresh = greedy::tour(&costs, &candidates, assigned);
        descent.descend(&mut fresh);
        tour = std::cmp::min_by_key(fresh, tour, Tour::total);
    } else if parameters.generations == 0 {
        descent.descend(&mut tour);
    }
    // No tour beats the assignment, and among its many ties a population would search for long.
    let floor: i128 = assigned.iter().map(|&[a, b]| i128::from(costs.get(a, b))).sum();
    if 2 * assigned.len() == task.len() && tour.total() <= floor {
        return tour.order;
    }
    if parameters.population > 0 && pace.spent() < LATEST_START {
        let bred = breed(task, &mut parameters, &tour, &descent, pace, &mut rng);
        tour = bred
            .filter(|best| parameters.independent || best.total() <= tour.total())
            .unwrap_or(tour);
        descent.descend(&mut tour);
    }
    kick::chain(&mut tour, &mut descent, (parameters.kicks * task.len() as f32) as usize, &mut rng);
    debug_assert!(tour.is_sound(&costs));
    tour.order
}

/// Makes an initial population, and returns the best tour that EAX breeds from it; or nothing, if
/// there was no time for one. If time allows only a smaller one, the parameters follow it.
fn breed(
    task: &Task,
    parameters: &mut SearchParameters,
    incumbent: &Tour,
    &Descent { costs, candidates, stop, .. }: &Descent,
    pace: Pace,
    rng: &mut Rng,
) -> Option<Tour> {
    let seed = rng.u64(..);
    let member = |first_edges: &[[Node; 2]], number: usize| {
        (!stop.is_due()).then(|| {
            let rng = &mut Rng::with_seed(mix(seed, number as u64));
            let mut tour = greedy::randomised(costs, candidates, first_edges, incumbent, rng);
            // The edges that the incumbent has too are nearly always sound.
            Descent::new(costs, candidates, Backtracking::SHALLOW, stop)
                .descend_from(&mut tour, |a, b| !incumbent.has_edge(a, b));
            tour
        })
    };
    let making = pace.part(INITIAL_SHARE);
    let population = par::map_queued(parameters.population as usize, |number| {
        (!making.is_over())
            .then(|| member(if number % 2 == 0 { &task.assigned } else { &[] }, number))?
    });
    let mut population: Vec<Tour> = population.into_iter().flatten().collect();
    population.truncate(population.len() / 2 * 2);
    parameters.shrink_population(population.len() as u32);
    let seed_tours = task.seed_tours.iter().filter_map(|edges| member(edges, 0));
    let elite = std::iter::once(incumbent.clone()).chain(seed_tours);
    let elite = if parameters.independent { Vec::new() } else { elite.collect() };
    let evolve = || {
        eax::evolve(
            population,
            elite,
            parameters,
            (costs, candidates),
            rng,
            pace.part(GENERATIONS_SHARE),
        )
    };
    (parameters.population > 0).then(evolve)
}
