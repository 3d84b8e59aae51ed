//! Runs branch and cut after the search, until the route is proven optimal or the run must end.

use super::incumbent::Incumbent;
use crate::construction::held_karp;
use crate::decomposition::uncross::uncross;
use crate::model::options::{Effort, Method, Options};
use crate::model::problem::Problem;
use crate::model::solution::Solution;
use crate::proof::Tree;
use crate::reduction::Instance;
use crate::reduction::simplify::Simplified;
use crate::runtime::control::Run;
use crate::support::error::{Error, Result, require};
use crate::support::memory;
use crate::support::stop::StopReason;

/// A proof looks at every edge many times, so its time grows at least with the square of this.
const MOST_NODES: usize = 20_000;
/// Peak memory of the linear programs and their cuts, beside the open subproblems.
const BYTES_PER_NODE: usize = 20_000;
/// Up to this many nodes, most proofs take no longer than the search.
const CHEAP_NODES: usize = 150;
/// At the default effort, and four times as many at each higher one. They prove most tours of 100 cities.
const CHEAP_PIVOTS: usize = 3_000;
/// Seconds between two reports of the bound alone.
const REPORT_INTERVAL: f64 = 0.5;

/// The pivots to spend on a proof that nobody asked for. It mends the few small tours that the search
/// leaves too long.
pub fn cheap_work(problem: &Problem, options: &Options) -> Option<usize> {
    let effort = options.effort.or(options.time_limit.is_none().then(Effort::default))?;
    let is_wanted = !options.exact && options.method == Method::Auto && effort > Effort::Fast;
    (is_wanted && problem.nodes() <= CHEAP_NODES)
        .then(|| CHEAP_PIVOTS << (2 * (effort as usize - 1)))
}

pub fn check(problem: &Problem, threads: usize) -> Result<()> {
    let cities = problem.len();
    require!(
        problem.nodes() <= MOST_NODES + 2,
        "a proof takes at most {MOST_NODES} cities, or half as many strokes or cities with \
         one-way costs; got {cities}"
    );
    let purpose = format_args!("a proof for {cities} cities");
    memory::require_room_with_threads((BYTES_PER_NODE * problem.nodes()) as u64, threads, purpose)
}

/// Starts from the route that the search found, if it found one, and makes at most about so many
/// pivots. The proof is of the problem as it stands: nothing is merged or levelled.
pub fn prove(
    problem: &Problem,
    found: Option<Solution>,
    most_pivots: usize,
    run: &mut Run,
) -> Result<Solution> {
    let simple = Simplified::unchanged(problem);
    let (instance, order) = Instance::new(problem, usize::MAX)?;
    let mut best = Incumbent::new(&simple, &instance, order, run);
    let mut given = Vec::new();
    if let Some(mut found) = found {
        if found.optimal {
            found.add_bound(found.length.value(), true);
        }
        if found.optimal
            || problem.implicit().is_some()
            || found.stop_reason != StopReason::Completed
        {
            return Ok(found);
        }
        (run.history, given) = (found.history, vec![found.tour]);
        best.admit(&given, run);
    }
    run.reserve_time(Some(0.0));
    let before = best.score;
    let (bound, is_proven) = close_gap(&mut best, most_pivots, run);
    if best.score < before && problem.forbids_crossings() {
        let order = best.order.clone();
        let order = run.work(|stop| uncross(&instance, order, None, stop));
        best.offer(order, run);
    }
    let reason = run.stop.reason().filter(|_| !is_proven).unwrap_or(StopReason::Completed);
    let has_no_tour = is_proven && best.score.missing > 0;
    match best.into_solution(&given, reason, run) {
        Err(Error::NoFiniteTour(why)) if has_no_tour => Err(Error::NoTourExists(why)),
        Err(error) => Err(error),
        Ok(solution) => {
            let lower_bound = if is_proven { Some(solution.length.value()) } else { bound };
            Ok(Solution { optimal: is_proven, lower_bound, ..solution })
        }
    }
}

/// Returns the bound that was reached, and whether the incumbent is proven optimal.
fn close_gap(best: &mut Incumbent, most_pivots: usize, run: &mut Run) -> (Option<f64>, bool) {
    let instance = best.instance;
    let shortest = held_karp::solve(instance, &best.order);
    if shortest.is_some() || best.order.is_empty() || instance.constant_length() == f64::INFINITY {
        shortest.into_iter().for_each(|order| best.offer(order, run));
        return (None, true);
    }
    run.progress.phase = "proof";
    let Some(mut tree) = run.work(|stop| Tree::new(instance, &best.order, stop)) else {
        return (None, false);
    };
    let mut reported = run.seconds();
    while tree.is_open() && tree.pivots < most_pivots && !run.stop.is_due() {
        let shorter = run.work(|stop| tree.step(stop));
        run.progress.lower_bound = Some(tree.bound());
        if shorter.is_some() || run.seconds() > reported + REPORT_INTERVAL {
            shorter
                .into_iter()
                .for_each(|order| best.offer(instance.started_between_chains(order), run));
            best.report(run);
            reported = run.seconds();
        }
    }
    (Some(tree.bound()), tree.is_proven())
}
