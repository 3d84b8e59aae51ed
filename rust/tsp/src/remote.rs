//! Work that runs somewhere else: another process, or another machine.
//!
//! A job is bytes in and bytes out, so any executor can carry it. Both ends must run one version.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::crew::TICK;
use crate::error::{Error, Result, require};
use crate::stop::{Clock, Stop, StopReason};
use crate::window::{self, Outcome, Task};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Carries jobs to workers that call [`run_job`] on them.
pub trait Executor {
    /// The most jobs that may be under way at once.
    fn capacity(&self) -> usize;

    /// Starts a job. `None` means that the executor has failed, and knows why.
    fn submit(&mut self, id: usize, job: Vec<u8>) -> Option<()>;

    /// Waits at most `timeout` for jobs to finish, and returns their ids and answers.
    fn collect(&mut self, timeout: Duration) -> Option<Vec<(usize, Vec<u8>)>>;

    /// Gives up every job under way.
    fn cancel(&mut self);
}

#[derive(Serialize, Deserialize)]
struct Job<'a> {
    seconds_left: Option<f64>,
    task: Task<'a>,
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("tasks of points and their outcomes always serialise")
}

/// Does one job, on the calling thread.
pub fn run_job(job: &[u8]) -> Result<Vec<u8>> {
    let broken = |error: postcard::Error| Error::Invalid(format!("not a claec-tsp job: {error}"));
    let (version, job) = postcard::take_from_bytes::<&str>(job).map_err(broken)?;
    require!(
        version == VERSION,
        "the job is from claec-tsp {version}, but this worker has {VERSION}"
    );
    let job: Job = postcard::from_bytes(job).map_err(broken)?;
    let stop = Stop::default().with_deadline(&Clock::default(), job.seconds_left);
    Ok(encode(&window::improve(&job.task, &stop)))
}

/// Runs tasks `0..count` on the executor, until all are delivered or the run is stopped.
pub(crate) fn dispatch<'a>(
    executor: &mut dyn Executor,
    count: usize,
    task: impl Fn(usize) -> Task<'a>,
    deliver: impl Fn(usize, Outcome),
    stop: &Stop,
    mut tick: impl FnMut(),
) {
    let mut feed = || {
        let (mut sent, mut received) = (0, 0);
        while received < count && !stop.is_due() {
            while sent < count && sent - received < executor.capacity() {
                // Workers stop a little early, so that their answers arrive in time.
                let seconds_left = stop.seconds_left().map(|left| 0.9 * left);
                executor
                    .submit(sent, encode(&(VERSION, Job { seconds_left, task: task(sent) })))?;
                sent += 1;
            }
            for (id, answer) in executor.collect(TICK)? {
                deliver(id, postcard::from_bytes(&answer).ok()?);
                received += 1;
            }
            tick();
        }
        Some(())
    };
    if feed().is_none() {
        stop.request(StopReason::BackendFailed);
    }
    executor.cancel();
}
