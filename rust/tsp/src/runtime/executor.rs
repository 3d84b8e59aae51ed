//! Work that runs somewhere else: another process, or another machine.
//!
//! A job is bytes in and bytes out, so any executor can carry it. No answer is trusted until it has
//! been checked to be a tour of its window.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::pool::TICK;
use crate::search;
use crate::search::task::Task;
use crate::support::error::{Error, Result, require};
use crate::support::node::Node;
use crate::support::stop::{Clock, Stop};

/// The version, and a checksum of the solver's source. Both ends of a job must agree on it: other
/// code might misread the job, or find another tour than a local run would.
pub const JOB_FORMAT: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_CHECKSUM"));

/// The share of the time left that a worker may use, so that its answer arrives in time.
const WORKERS_SHARE: f64 = 0.9;

/// What an executor's method gives, or why it failed.
pub type Attempt<T> = std::result::Result<T, String>;

/// Carries jobs to workers that call [`run_job`] on them.
pub trait Executor {
    /// The most jobs that may be under way at once. It may change as workers come and go.
    fn capacity(&mut self) -> Attempt<usize>;

    /// Starts a job.
    fn submit(&mut self, id: usize, job: Vec<u8>) -> Attempt<()>;

    /// Waits at most `timeout` for jobs to finish, and returns their ids and answers.
    fn collect(&mut self, timeout: Duration) -> Attempt<Vec<(usize, Vec<u8>)>>;

    /// Gives up every job under way, and stops those that are running.
    fn cancel(&mut self);
}

#[derive(Serialize, Deserialize)]
struct Job<'a> {
    seconds_left: Option<f64>,
    task: Task<'a>,
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("a piece that can be sent, and a tour, always serialise")
}

/// Does one job, on the calling thread, until it is done or `stop` fires.
pub fn run_job(job: &[u8], stop: &Stop) -> Result<Vec<u8>> {
    let broken = |error: postcard::Error| Error::Invalid(format!("not a claec-tsp job: {error}"));
    let (format, job) = postcard::take_from_bytes::<&str>(job).map_err(broken)?;
    require!(
        format == JOB_FORMAT,
        "the job is from claec-tsp {format}, but this worker has {JOB_FORMAT}; install the same \
         build on both"
    );
    let job: Job = postcard::from_bytes(job).map_err(broken)?;
    let stop = stop.with_deadline(&Clock::default(), job.seconds_left);
    Ok(encode(&search::improve(&job.task, &stop)))
}

/// Runs tasks `0..count` on the executor, until all are delivered or the run is stopped.
/// `task` also gets the number of tasks that may be under way at once.
pub(crate) fn dispatch<'a>(
    executor: &mut dyn Executor,
    count: usize,
    task: impl Fn(usize, usize) -> Task<'a>,
    deliver: impl Fn(usize, Vec<Node>),
    stop: &Stop,
    mut tick: impl FnMut(),
) -> Attempt<()> {
    let mut feed = || {
        let (mut sent, mut under_way) = (0, HashMap::new());
        while (sent < count || !under_way.is_empty()) && !stop.is_due() {
            while sent < count && under_way.len() < executor.capacity()? {
                let seconds_left = stop.seconds_left().map(|left| WORKERS_SHARE * left);
                let job = Job { seconds_left, task: task(sent, executor.capacity()?) };
                under_way.insert(sent, job.task.tour_check());
                executor.submit(sent, encode(&(JOB_FORMAT, job)))?;
                sent += 1;
            }
            for (id, answer) in executor.collect(TICK)? {
                let is_tour = under_way.remove(&id).ok_or("an answer came for no job")?;
                let tour = postcard::from_bytes(&answer).ok().filter(|t: &Vec<Node>| is_tour(t));
                deliver(id, tour.ok_or("a worker's answer is no tour of its window")?);
            }
            tick();
        }
        Ok(())
    };
    let fed = feed();
    executor.cancel();
    fed
}
