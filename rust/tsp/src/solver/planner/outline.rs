//! What is settled about a run before its problem is reduced: its regions, and that it fits in memory.

use serde::{Deserialize, Serialize};

use super::schedule::{POPULATIONS, Schedule, useful_population};
use super::{WIDE_WINDOW, WINDOW, cost_model};
use crate::geometry::art::OVERSIZE;
use crate::model::options::{Method, Options};
use crate::model::problem::Problem;
use crate::search::parameters::SearchParameters;
use crate::support::error::Result;
use crate::support::memory;
use crate::support::node::MAX_NODES;

/// Cities in a region. Larger ones have less border, take more memory, and feed fewer workers.
const REGION: usize = 1_000_000;
/// With fewer regions, windows share the work out better.
const FEWEST_REGIONS: usize = 4;
/// Labels have 16 bits.
const MOST_REGIONS: usize = 1 << 15;

/// The number of regions, if the problem is to be solved in regions. It is even, for two cores.
pub fn region_count(problem: &Problem, options: &Options) -> Option<u16> {
    let count = problem.len() / options.region_size.unwrap_or(REGION);
    let suits = problem.points().is_some()
        && !problem.has_many_fixed_edges()
        && problem.route.home.is_none()
        && options.method != Method::ArtLk
        && options.initial.len() <= 1;
    (suits && count >= FEWEST_REGIONS).then(|| count.next_multiple_of(2).min(MOST_REGIONS) as u16)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Outline {
    pub(super) largest_population: usize,
    /// The share of a small instance's extra work that this one gets, if it is part of a larger one.
    pub(super) share: f64,
}

impl Outline {
    pub fn of(problem: &Problem, options: &Options, threads: usize) -> Result<Self> {
        let (all, workers) = (problem.nodes().max(1), threads.max(1));
        let per_node = cost_model::bytes_per_node(problem, options);
        let (nodes, tours) = match region_count(problem, options).map(usize::from) {
            None => (all, all as u64 * per_node),
            Some(count) => {
                let at_work = (all / count * workers.min(count)) as u64 * (per_node + 24);
                (
                    all / count,
                    all as u64 * cost_model::bytes_over_regions(problem, options) + at_work,
                )
            }
        };
        let window = if options.is_open_ended() { WIDE_WINDOW } else { WINDOW };
        let in_windows = all.min(workers * MAX_NODES.min((OVERSIZE * window as f64) as usize));
        let bytes = |size| tours + in_windows as u64 * SearchParameters::eax(size).bytes_per_node();
        let fits = |size| {
            let purpose = format_args!("solving {} cities on {workers} thread(s)", problem.len());
            memory::require_room_with_threads(bytes(size), threads, purpose)
        };
        // An effort must give the same tour everywhere, but a time limit can make do with less.
        let (mut size, least) = match options.effort {
            _ if options.is_open_ended() => (useful_population(nodes).min(*POPULATIONS.end()), 8),
            effort => {
                (Schedule::of(effort.unwrap_or_default()).population(nodes, nodes), usize::MAX)
            }
        };
        while size > least && fits(size).is_err() {
            size = (size / 2).next_multiple_of(2);
        }
        fits(size).map(|()| Self { largest_population: size, share: 1.0 })
    }

    /// The same for a part of the problem, so that all parts together take as long as the whole.
    pub fn for_share(self, share: f64) -> Self {
        Self { share, ..self }
    }
}
