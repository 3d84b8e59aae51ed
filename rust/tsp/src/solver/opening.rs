//! The first tours of the problems that a space-filling curve serves badly.

use super::incumbent::Incumbent;
use crate::construction::assignment::Assignment;
use crate::construction::{branching, descending, first, hamilton};
use crate::model::options::{Effort, Options};
use crate::runtime::control::Run;
use crate::source::sparse::Care;
use crate::support::stop::Stop;

/// Visits to a node in the search for any finite tour, at `fast`: about a tenth of a second. Each
/// higher effort has four times as many.
const HAMILTON_WORK: usize = 10_000_000;
/// Under a time limit, the share for finding neighbours, where more time finds better ones.
const NEIGHBOURS_SHARE: f64 = 0.4;

/// Offers each construction that applies. Later ones may start from the best of the earlier.
pub fn construct(best: &mut Incumbent, options: &Options, run: &mut Run) {
    let (instance, before, seed) = (best.instance, best.score, options.seed);
    let care = match run.stop.seconds_left().filter(|_| options.effort.is_none()) {
        Some(seconds) => Care::Seconds(NEIGHBOURS_SHARE * seconds),
        None => Care::Level(options.effort.unwrap_or_default() as u32),
    };
    run.work(|stop| instance.source.prepare(care, stop));
    offer(best, run, |best, stop| first::tour(instance, &best.order, stop));
    if Assignment::is_needed(instance, &best.order) {
        best.assignment = run.work(|stop| Assignment::solve(instance, &best.order, stop));
    }
    if instance.directed {
        offer(best, run, |best, _| Some(best.assignment.as_ref()?.patched(instance, &best.order)));
        offer(best, run, |best, stop| {
            let assignment = best.assignment.as_ref().filter(|_| !best.meets_bound())?;
            branching::tour(instance, &best.order, assignment, best.score.length(), seed, stop)
        });
    }
    if best.score.missing > 0 {
        offer(best, run, |_, stop| descending::tour(instance, stop));
    }
    if best.score.missing > 0 {
        let effort = options.effort.or(options.time_limit.map(|_| Effort::Max)).unwrap_or_default();
        let work = HAMILTON_WORK << (2 * effort as usize);
        offer(best, run, |best, stop| hamilton::tour(instance, &best.order, work, seed, stop));
    }
    if best.score < before {
        best.report(run);
    }
}

fn offer(
    best: &mut Incumbent,
    run: &mut Run,
    make: impl FnOnce(&Incumbent, &Stop) -> Option<Vec<u32>> + Send,
) {
    if let Some(order) = run.work(|stop| make(best, stop)) {
        best.offer(order, run);
    }
}
