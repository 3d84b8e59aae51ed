//! Independent jobs, on the run's own threads or somewhere else: another process or machine.
//!
//! To an executor, a job is bytes in and bytes out. No answer of one is trusted until it is checked.

use std::collections::HashMap;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::control::{Moment, Run};
use super::pool::{Pool, TICK};
use crate::support::error::{Error, Result, require};
use crate::support::par;
use crate::support::stop::{Clock, Stop, StopReason};

/// The version, and a checksum of the solver's source. Both ends of a job must agree on it: other
/// code might misread the job, or find another tour than a local run would.
pub const JOB_FORMAT: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_CHECKSUM"));

/// The share of the time left that a worker may use, so that its answer arrives in time.
const WORKERS_SHARE: f64 = 0.9;

/// What an executor's method gives, or why it failed.
pub type Attempt<T> = std::result::Result<T, String>;

/// Carries jobs to workers that call `run_job` on them.
pub trait Executor {
    /// The most jobs that may be under way at once, with or without some `waiting` for a thread.
    /// It may change as workers come and go.
    fn capacity(&mut self, waiting: bool) -> Attempt<usize>;

    /// Starts a job.
    fn submit(&mut self, id: usize, job: Vec<u8>) -> Attempt<()>;

    /// Waits at most `timeout` for jobs to finish, and returns their ids and answers.
    fn collect(&mut self, timeout: Duration) -> Attempt<Vec<(usize, Vec<u8>)>>;

    /// Gives up every job under way, and stops those that are running.
    fn cancel(&mut self);
}

pub(crate) type Check<Answer> = Box<dyn Fn(&Answer) -> bool>;

/// A piece of work that holds all that it needs.
pub(crate) trait Job: Serialize + DeserializeOwned + Sync {
    /// What tells this kind of job from the others, on the way and in messages.
    const NAME: &str;
    type Answer: Serialize + DeserializeOwned + Send;

    fn run(&self, stop: &Stop) -> Self::Answer;

    /// A test for whether an answer fits this job. It is kept in place of the job, so it is small.
    fn check(&self) -> Check<Self::Answer>;
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("jobs that can be sent, and answers, always serialise")
}

fn broken(error: postcard::Error) -> Error {
    Error::Invalid(format!("not a claec-tsp job: {error}"))
}

/// A job as a worker receives it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Envelope<'a> {
    pub name: &'a str,
    seconds_left: Option<f64>,
    #[serde(skip)]
    job: &'a [u8],
}

impl<'a> Envelope<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let (format, rest) = postcard::take_from_bytes::<&str>(bytes).map_err(broken)?;
        require!(
            format == JOB_FORMAT,
            "the job is from claec-tsp {format}, but this worker has {JOB_FORMAT}; install the \
             same build on both"
        );
        let (envelope, job) = postcard::take_from_bytes(rest).map_err(broken)?;
        Ok(Self { job, ..envelope })
    }

    /// Does the job on this many threads, until it is done or `stop` fires.
    pub fn answer<J: Job>(&self, threads: usize, stop: &Stop) -> Result<Vec<u8>> {
        let stop = stop.with_deadline(&Clock::default(), self.seconds_left);
        let job: J = postcard::from_bytes(self.job).map_err(broken)?;
        let pool = Pool::new(if threads > 1 { threads } else { 0 })?;
        Ok(encode(&pool.run(|| job.run(&stop), || {})))
    }
}

/// Jobs `0..count`, which start in that order.
pub(crate) struct Jobs<'a, J: Job> {
    pub count: usize,
    /// Whether they hold their own numbers, so that an executor can take them.
    pub can_be_sent: bool,
    /// Makes a job. It also gets the number of jobs that may be under way at once.
    pub make: &'a (dyn Fn(usize, usize) -> J + Sync),
    pub deliver: &'a (dyn Fn(usize, J::Answer) + Sync),
}

impl<J: Job> Jobs<'_, J> {
    /// Runs them until all are delivered or the run is stopped. Meanwhile the calling thread does
    /// `look_in` before each tick.
    pub fn run(&self, run: &mut Run, mut look_in: impl FnMut(&mut Run)) {
        let Some(executor) = run.control.executor.take().filter(|_| self.can_be_sent) else {
            let one = |id: usize, stop: &Stop| {
                if !stop.is_due() {
                    (self.deliver)(id, (self.make)(id, par::threads()).run(stop));
                }
            };
            return run
                .work_with(|stop| drop(par::map_queued(self.count, |id| one(id, stop))), look_in);
        };
        let stop = run.stop.clone();
        let tick = || {
            look_in(run);
            run.tell(Moment::Tick);
        };
        run.executor_failure = self.feed(executor, &stop, tick).err();
        executor.cancel();
        if run.executor_failure.is_some() {
            stop.request(StopReason::BackendFailed);
        }
        run.control.executor = Some(executor);
    }

    fn feed(
        &self,
        executor: &mut dyn Executor,
        stop: &Stop,
        mut tick: impl FnMut(),
    ) -> Attempt<()> {
        let (mut sent, mut under_way) = (0, HashMap::new());
        // A job's time counts from its start, so under a time limit none may wait in a queue.
        let waiting = stop.seconds_left().is_none();
        while (sent < self.count || !under_way.is_empty()) && !stop.is_due() {
            let capacity = executor.capacity(waiting)?;
            while sent < self.count && under_way.len() < capacity && !stop.is_due() {
                let job = (self.make)(sent, capacity);
                let seconds_left = stop.seconds_left().map(|left| WORKERS_SHARE * left);
                let envelope = Envelope { name: J::NAME, seconds_left, job: &[] };
                under_way.insert(sent, job.check());
                executor.submit(sent, encode(&(JOB_FORMAT, envelope, job)))?;
                sent += 1;
            }
            for (id, answer) in executor.collect(TICK)? {
                let fits = under_way.remove(&id).ok_or("an answer came for no job")?;
                let answer = postcard::from_bytes(&answer).ok().filter(|answer| fits(answer));
                let refusal = || format!("a worker's answer is no tour of its {}", J::NAME);
                (self.deliver)(id, answer.ok_or_else(refusal)?);
            }
            tick();
        }
        Ok(())
    }
}
