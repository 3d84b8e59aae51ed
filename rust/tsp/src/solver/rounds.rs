//! The solver's one loop: cluster, cut, improve, merge.
//!
//! Wunsch and Mulder (2004) do this once, and the seams between their clusters stay in the tour.
//! Here each round draws new clusters, so one round's seams lie inside the next round's windows.

use std::sync::OnceLock;

use claec_cla::mix;

use super::incumbent::Incumbent;
use super::planner::Planner;
use crate::decomposition::cluster::cluster;
use crate::decomposition::cut::Windows;
use crate::decomposition::merge;
use crate::decomposition::scope::Scope;
use crate::runtime::control::Run;
use crate::runtime::executor::Jobs;
use crate::search::task::Task;
use crate::support::node::Node;

/// Runs the planner's rounds, until it has no more or the run is stopped.
pub fn improve(best: &mut Incumbent, mut planner: Planner, seed: u64, run: &mut Run) {
    let mut borders = None;
    while let Some(round) =
        planner.next(best.score.length(), &run.stop).filter(|_| !best.meets_bound())
    {
        run.progress.phase = round.phase();
        let (instance, order) = (best.instance, &best.order);
        let seed = mix(seed, run.progress.round.into());

        let grouping =
            run.work(|_| cluster(instance, order, round, seed, borders.as_ref(), &best.rivals));
        let windows = run.work(|_| Windows::cut(instance, order, round, seed, grouping));
        let tours = improve_windows(&windows, best, &planner, run);
        let merged = run.work(|_| merge(&windows, &tours.finished()));

        if round.scope.is_whole() {
            borders = windows.clusters;
        }
        if round.parameters.independent {
            best.challenge(merged, run);
        } else {
            best.offer(merged, run);
        }
        if round.scope == Scope::Disputed && !planner.needs_rivals() {
            best.rivals.clear();
        }
        best.report(run);
    }
}

/// The new tour of each window, once it has one.
struct WindowTours(Vec<OnceLock<Vec<Node>>>);

impl WindowTours {
    fn finished(&self) -> Vec<Option<&[Node]>> {
        self.0.iter().map(|tour| tour.get().map(Vec::as_slice)).collect()
    }
}

/// Searches each window, on the run's threads or on its executor. Meanwhile the calling thread
/// reports progress, from the share `before` to the share `after`, and saves checkpoints.
fn improve_windows(
    windows: &Windows,
    best: &Incumbent,
    planner: &Planner,
    run: &mut Run,
) -> WindowTours {
    let tours = WindowTours((0..windows.len()).map(|_| OnceLock::new()).collect());
    let ([before, after], stop) = (planner.share_done(), run.stop.clone());
    // Under a time limit, the seconds that are to be left when the round ends.
    let spared =
        planner.share_of_time().and_then(|share| Some((1.0 - share) * stop.seconds_left()?));
    let shared_threads = run.shared_threads;
    let task = |window: usize, workers: usize| {
        let workers = shared_threads.unwrap_or(workers);
        let seconds = spared.and_then(|spared| Some(stop.seconds_left()? - spared));
        let seconds = seconds.map(|seconds| seconds * windows.share_of_time(window, workers));
        Task { seconds, ..windows.task(window, &best.rivals, best.assignment.as_ref(), &stop) }
    };
    let deliver = |window: usize, tour: Vec<Node>| drop(tours.0[window].set(tour));
    let look_in = |run: &mut Run| {
        let finished = tours.finished();
        let nodes_done: usize = finished.iter().flatten().map(|tour| tour.len()).sum();
        run.advance(before + (after - before) * nodes_done as f64 / windows.nodes().max(1) as f64);
        run.checkpoint_if_due(|| {
            let (instance, merged) = (best.instance, merge(windows, &finished));
            let shorter = if instance.score(&merged) < best.score { &merged } else { &best.order };
            best.route(shorter).0
        });
    };
    let can_be_sent = best.instance.source.can_be_sent();
    Jobs { count: windows.len(), can_be_sent, make: &task, deliver: &deliver }.run(run, look_in);
    run.advance(after);
    tours
}
