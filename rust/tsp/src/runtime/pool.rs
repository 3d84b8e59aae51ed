//! Runs work on a thread pool of the call's own, while the calling thread stays free to report
//! progress and to notice signals.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::support::error::Result;

/// How often the calling thread wakes.
pub const TICK: Duration = Duration::from_millis(50);

pub struct Pool(Option<ThreadPool>);

impl Pool {
    /// With no threads, work runs on the caller's, and nothing ticks.
    pub fn new(threads: usize) -> Result<Self> {
        let pool = (threads > 0).then(|| ThreadPoolBuilder::new().num_threads(threads).build());
        Ok(Self(pool.transpose()?))
    }

    /// Does `work`, and calls `tick` every [`TICK`] until it is done.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send, mut tick: impl FnMut()) -> R {
        let Some(pool) = &self.0 else { return work() };
        let (sender, receiver) = channel();
        let result = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            loop {
                match receiver.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Timeout) => tick(),
                    finished => break finished,
                }
            }
        });
        result.expect("the scope passes on a worker's panic before this line")
    }
}
