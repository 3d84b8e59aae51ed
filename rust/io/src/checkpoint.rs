//! Saves the best tour at intervals, so that a killed run can go on from it.

use std::path::Path;
use std::time::Instant;

use claec_tsp_core::Problem;

use crate::error::{Error, Result, require};
use crate::input::Origin;
use crate::output::Output;
use crate::tour_writer::TourFile;

pub struct Checkpoint<'a> {
    file: TourFile,
    origin: Origin<'a>,
    problem: &'a Problem<'a>,
    interval: f64,
    last: Instant,
    /// Why the latest save failed, if it did. The one before it is then still whole.
    pub failure: Option<Error>,
}

impl<'a> Checkpoint<'a> {
    /// Seconds between saves, unless the caller says otherwise.
    pub const INTERVAL: f64 = 10.0;

    pub fn new(
        path: &Path,
        interval: f64,
        origin: Origin<'a>,
        problem: &'a Problem,
    ) -> Result<Self> {
        require!(interval >= 0.0, "checkpoint_interval must be 0 or more seconds; got {interval}");
        let file = TourFile(Output::new(path, &[".tour", ".npy", ".cyc"])?);
        file.0.spare(origin)?;
        Ok(Self { file, origin, problem, interval, last: Instant::now(), failure: None })
    }

    pub fn is_due(&self) -> bool {
        self.last.elapsed().as_secs_f64() >= self.interval
    }

    /// Saves a tour. A failure, such as a full disk, is kept and does not end the run.
    pub fn save(&mut self, tour: &[u32]) {
        let flipped = self.problem.best_flips(tour);
        self.failure = self.file.write(self.origin, self.problem, tour, &flipped).err();
        self.last = Instant::now();
    }
}
