//! Pen-up travel between contours, where a closed one may be entered at any of its vertices.
//!
//! That is a generalised travelling salesman problem. It takes turns between ordering the contours
//! as strokes, and [`entries`], which chooses their vertices and moves them to where they pass by.

use claec_cla::mix;

use super::planner::Outline;
use super::{find_route, useful_threads};
use crate::entries::{self, Contours};
use crate::model::options::{Effort, Method, Options};
use crate::model::problem::{Cities, Problem};
use crate::model::route::RouteOptions;
use crate::model::solution::Solution;
use crate::runtime::control::{Control, Run};
use crate::support::error::{Result, require};
use crate::support::stop::StopReason;

/// Trials of annealing for each closed contour, at each effort.
const TRIALS: [f64; 4] = [300.0, 8_000.0, 40_000.0, 200_000.0];
/// The most trials in all, as for so many contours. A larger drawing gets those of `fast` for each.
const FULLY_ANNEALED: f64 = 1_000.0;
/// Each turn's share of the trials, and its first temperature in mean edges of the tour.
const TURNS: [(f64, f64); 3] = [(0.7, 0.25), (0.25, 0.07), (0.05, 0.01)];

/// Orders contours for the least pen-up travel. Also returns the vertex at which each is entered,
/// counted from its own first. The solution is one of the strokes that [`Contours::strokes`] gives.
pub fn solve_contours(
    contours: &Contours,
    route: &RouteOptions,
    options: &Options,
    control: Control,
) -> Result<(Solution, Vec<u32>)> {
    options.check()?;
    require!(
        !options.exact && !options.lower_bound && options.method != Method::ArtLk,
        "contours take no exact, lower_bound or art-lk"
    );
    let mut entered = vec![0; contours.len()];
    let strokes = |entered: &[u32]| {
        Problem::from(Cities::Strokes { ends: contours.strokes(entered), reversible: true })
    };
    let mut ends = strokes(&entered);
    let problem = route.apply(&ends)?;
    problem.check_route()?;
    let threads = useful_threads(&problem, options).max(1);
    let outline = Outline::of(&problem, options, threads)?;
    let run = &mut Run::start(control, options, threads)?;
    run.reserve_time(Some(0.0));
    let effort = options.effort.unwrap_or_default();
    let order = |problem: &Problem, initial: Vec<Vec<u32>>, is_last: bool, run: &mut Run| {
        let time_limit = run.stop.seconds_left().map(|left| 0.95 * left);
        let effort = if is_last { options.effort } else { Some(Effort::Fast) };
        let options = Options { effort, time_limit, initial, ..options.of_search() };
        run.work(|stop| find_route(problem, &options, outline, &mut Run::within(stop, &options)?))
    };

    let closed = contours.closed().count() as f64;
    let mut best = order(&problem, Vec::new(), closed == 0.0, run)?;
    if closed > 1.0 && !run.stop.is_due() {
        // Annealing moves one entry at a time, and cannot line up those of many nested contours.
        let aligned = contours.aligned_entries();
        let moved = strokes(&aligned);
        let found = order(&route.apply(&moved)?, Vec::new(), false, run)?;
        if found.length.value() < best.length.value() {
            (best, entered, ends) = (found, aligned, moved);
        }
    }
    run.finish_round(best.length.value());
    let span = run.stop.seconds_left().filter(|_| options.effort.is_none());
    let trials = (TRIALS[effort as usize] * closed.min(FULLY_ANNEALED)).max(TRIALS[0] * closed);
    for (turn, (share, temperature)) in TURNS.into_iter().enumerate().filter(|_| closed > 0.0) {
        if run.stop.is_due() {
            break;
        }
        run.progress.phase = "entries";
        let cooling = entries::Cooling {
            temperature,
            trials: share * trials,
            seconds: span.map(|span| 0.6 * share * span),
        };
        let (problem, seed) = (route.apply(&ends)?, mix(options.seed, turn as u64));
        let (tour, chosen) = run.work(|stop| {
            entries::improve(contours, &problem, (&best, &entered), cooling, seed, stop)
        });
        let moved = strokes(&chosen);
        let found = order(&route.apply(&moved)?, vec![tour], turn + 1 == TURNS.len(), run)?;
        if found.length.value() <= best.length.value() {
            (best, entered, ends) = (found, chosen, moved);
        }
        run.finish_round(best.length.value());
    }
    let stop_reason = run
        .stop
        .reason()
        .or(span.filter(|_| closed > 0.0).map(|_| StopReason::TimeLimit))
        .unwrap_or(best.stop_reason);
    // A closed contour keeps its direction.
    contours.closed().for_each(|contour| best.flipped[contour] = false);
    let (history, optimal) = (std::mem::take(&mut run.history), best.optimal && closed == 0.0);
    Ok((Solution { stop_reason, history, optimal, seconds: run.seconds(), ..best }, entered))
}
