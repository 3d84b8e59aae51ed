//! A length that no route can beat (Held and Karp 1971).
//!
//! Give each city any penalty π and charge an edge its cost plus the penalties at its ends. Every
//! tour then costs `2 Σπ` more, and holds a spanning tree. So the minimum spanning tree of the
//! *complete* graph, less `2 Σπ`, is a bound whatever π is: the ascent only makes it tight.

mod dense;
mod tiles;

use crate::model::problem::Problem;
use crate::support::error::{Result, require};
use crate::support::stop::Stop;

/// Up to this many points, scanning every pair is quick, and takes fixed edges into account.
const DENSE_CITIES: usize = 1200;
/// Peak memory beyond the coordinates, as measured on ten million points.
pub const BYTES_PER_CITY: u64 = 80;
/// Peak memory of each thread: one tile and its graph.
pub const BYTES_PER_THREAD: u64 = 40 << 20;

/// Refuses what [`bound`] does not cover.
pub fn check(problem: &Problem) -> Result<()> {
    require!(
        !problem.has_strokes() && problem.home().is_none(),
        "the lower bound does not cover strokes or a home, but `exact` and a bound with a time limit do"
    );
    Ok(())
}

/// The bound. It means nothing if `stop` fired meanwhile.
pub fn bound(problem: &Problem, stop: &Stop) -> Result<f64> {
    let source = problem.source(false);
    let bound = match source.metric().filter(|_| problem.len() > DENSE_CITIES) {
        Some(metric) => tiles::bound(&*source, metric, problem, stop),
        None => dense::bound(problem, stop)?,
    };
    let bound = if source.is_whole() { bound.ceil() } else { bound };
    // No distance is negative.
    Ok(if source.metric().is_some() { bound.max(0.0) } else { bound })
}
