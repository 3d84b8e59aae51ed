//! The one search: improving a window is a pure function from a [`Task`] to an [`Outcome`].
//!
//! Cycles, paths, fixed edges, strokes and directed problems all arrive here as the same thing, a
//! closed tour in which some edges must stay.

mod ascent;
mod assignment;
mod candidates;
mod costs;
mod descent;
mod forest;
mod graph;
mod greedy;
mod kick;
mod lk;
mod memetic;
mod moats;
mod node;
mod scan;
mod stages;
mod task;
mod tour;

use claec_cla::mix;
use fastrand::Rng;

use self::ascent::Pace;
use self::candidates::Candidates;
use self::costs::Costs;
use self::descent::Descent;
use self::graph::Graph;
pub use self::lk::Reach;
pub(crate) use self::node::{MAX_NODES, Node, ordered};
pub(crate) use self::stages::{ExactTree, Stages, penalties};
pub(crate) use self::task::Places;
pub use self::task::{Outcome, Recipe, Task};
use self::tour::Tour;
use crate::par;
use crate::stop::Stop;

/// Below this, a window has too few edges for any move.
const MIN_NODES: usize = 4;

/// The search that makes a population's first tours: many weak ones beat a few strong ones.
const FOUNDERS: Reach = Reach { depth: 3, breadth: [1, 1, 1], margin: 0.12 };

/// Returns a tour of the window that is no longer than its present one.
pub fn improve(task: &Task, stop: &Stop) -> Outcome {
    let unchanged = || (0..task.len() as Node).collect();
    if task.len() < MIN_NODES || stop.is_due() {
        return Outcome { order: unchanged() };
    }
    let (recipe, mut rng) = (task.recipe, Rng::with_seed(task.seed));
    let (costs, candidates, assigned) = prepare(task, stop);
    if stop.is_due() {
        return Outcome { order: unchanged() };
    }
    let mut descent = Descent::new(&costs, &candidates, recipe.reach, stop);
    let mut tour = Tour::new(unchanged(), &costs);
    if recipe.restart {
        let mut fresh = greedy::tour(&costs, &candidates, &assigned);
        descent.descend(&mut fresh);
        tour = std::cmp::min_by_key(fresh, tour, Tour::total);
    } else if recipe.generations == 0 {
        descent.descend(&mut tour);
    }
    // No tour beats the assignment, and among its many ties a population would search for long.
    let floor: i128 = assigned.iter().map(|&[a, b]| i128::from(costs.get(a, b))).sum();
    if !assigned.is_empty() && tour.total() <= floor {
        return Outcome { order: tour.order };
    }
    if recipe.population > 0 {
        let seed = rng.u64(..);
        let raise = |guide: &[[Node; 2]], number: usize| {
            (!stop.is_due()).then(|| {
                let rng = &mut Rng::with_seed(mix(seed, number as u64));
                let mut founder = greedy::founder(&costs, &candidates, guide, &tour, rng);
                // The edges that the present tour has too are nearly always sound.
                Descent::new(&costs, &candidates, FOUNDERS, stop)
                    .descend_from(&mut founder, |a, b| !tour.has_edge(a, b));
                founder
            })
        };
        let founders = par::map(recipe.population as usize, |number| {
            raise(if number % 2 == 0 { &assigned } else { &[] }, number)
        });
        if let Some(founders) = founders.into_iter().collect() {
            let guided = task.guides.iter().filter_map(|guide| raise(guide, 0));
            let elders = std::iter::once(tour.clone()).chain(guided).collect();
            let best =
                memetic::evolve(founders, elders, &recipe, (&costs, &candidates), &mut rng, stop);
            tour = std::cmp::min_by_key(best, tour, Tour::total);
        }
        descent.descend(&mut tour);
    }
    kick::chain(&mut tour, &mut descent, (recipe.kicks * task.len() as f32) as usize, &mut rng);
    debug_assert!(tour.is_sound(&costs));
    Outcome { order: tour.order }
}

/// Penalises the window's costs and chooses its candidates. Also returns any edges to start from.
fn prepare<'a>(task: &'a Task, stop: &Stop) -> (Costs<'a>, Candidates, Vec<[Node; 2]>) {
    let (mut costs, mut pace) = (Costs::new(task), Pace::of_search(&task.recipe));
    let assigned = assignment::solve(&mut costs, stop).unwrap_or_default();
    let mut graph = Graph::new(&costs, !task.recipe.restart, stop);
    graph.extend(assigned.iter().copied(), &costs);
    if !assigned.is_empty() {
        pace = pace.gentler();
    }
    ascent::ascend(&graph, &mut costs, pace, stop);
    if costs.matrix().is_some() && !stop.is_due() {
        // A matrix need not be a metric: its near neighbours show only under the penalties.
        graph.rescan(&costs, stop);
        ascent::ascend(&graph, &mut costs, pace.gentler(), stop);
    }
    let candidates = Candidates::new(&graph, &ascent::alphas(&graph, &costs), &costs);
    (costs, candidates, assigned)
}
