//! A length that no route can beat (Held and Karp 1971).
//!
//! Give each city any penalty π and charge an edge its cost plus the penalties at its ends. Every
//! tour then costs `2 Σπ` more, and holds a spanning tree. So the minimum spanning tree of the
//! *complete* graph, less `2 Σπ`, is a bound whatever π is: the ascent only makes it tight.

mod dense;
mod spatial;
mod tiles;

use crate::crew::Crew;
use crate::error::{Result, require};
use crate::observer::Observer;
use crate::options::Options;
use crate::problem::{Cities, Problem};
use crate::stop::Stop;
use crate::watch::Watch;
use crate::{exact, memory};

/// Up to this many points, scanning every pair is quick, and takes fixed edges into account.
const DENSE_CITIES: usize = 1200;
/// Peak memory beyond the coordinates.
const BYTES_PER_CITY: u64 = 80;

/// The bound, or `None` if the observer stopped the work. Of the options, only the threads count.
pub fn lower_bound(
    problem: &Problem,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<Option<f64>> {
    problem.check_boundable()?;
    let options = Options { threads: options.threads, ..Options::default() };
    options.check()?;
    let stop = Stop::default();
    let mut watch = Watch::new(&options, observer, &stop);
    watch.progress.phase = "bound";
    let work = || match &problem.cities {
        Cities::Points(points) if points.len() > DENSE_CITIES => {
            Ok(tiles::bound(points, &problem.route, &stop))
        }
        _ => dense::bound(problem, &stop),
    };
    let threads = if problem.len() < exact::MAX_UNITS { 0 } else { options.thread_count() };
    let bound = Crew::new(threads)?.run(work, || watch.tick())?;
    let floor = if problem.points().is_some() { 0.0 } else { f64::NEG_INFINITY };
    Ok((!stop.is_due()).then_some(bound.max(floor)))
}

impl Problem<'_> {
    /// Refuses what [`lower_bound`] does not cover, or cannot hold in memory.
    pub fn check_boundable(&self) -> Result<()> {
        require!(
            !matches!(self.cities, Cities::Strokes { .. }),
            "the lower bound does not cover strokes"
        );
        self.check_route()?;
        memory::require_room(
            BYTES_PER_CITY * self.len() as u64,
            &format!("a bound for {} cities", self.len()),
        )
    }
}
