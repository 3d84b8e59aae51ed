//! The two kinds of job that a worker may get: a window, or a region.

use super::regions::RegionJob;
use crate::runtime::executor::{Check, Envelope, Job};
use crate::search;
use crate::search::task::Task;
use crate::support::error::Result;
use crate::support::node::Node;
use crate::support::stop::Stop;

/// Does one job of an [`crate::Executor`] on this many threads, until it is done or `stop` fires.
pub fn run_job(job: &[u8], threads: usize, stop: &Stop) -> Result<Vec<u8>> {
    let envelope = Envelope::open(job)?;
    match envelope.name {
        RegionJob::NAME => envelope.answer::<RegionJob>(threads, stop),
        _ => envelope.answer::<Task>(threads, stop),
    }
}

impl Job for Task<'_> {
    const NAME: &'static str = "window";
    type Answer = Vec<Node>;

    fn run(&self, stop: &Stop) -> Vec<Node> {
        search::improve(self, stop)
    }

    fn check(&self) -> Check<Vec<Node>> {
        let is_tour = self.tour_check();
        Box::new(move |order| is_tour(order))
    }
}
