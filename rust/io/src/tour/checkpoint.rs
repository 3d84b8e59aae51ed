//! Saves the best tour at intervals, so that a killed run can go on from it.

use std::path::Path;

use claec_tsp_core::{Checkpoint, Problem};

use super::writer::TourFile;
use crate::error::{Error, Result, require};
use crate::input::Origin;
use crate::write::Output;

pub struct CheckpointFile<'a> {
    file: TourFile,
    origin: Origin<'a>,
    problem: &'a Problem<'a>,
    interval: f64,
    /// Hears of a save that fails after one that did not.
    pub on_failure: fn(&Error),
    /// Why the latest save failed, if it did. The one before it is then still whole.
    pub failure: Option<Error>,
}

impl<'a> CheckpointFile<'a> {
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
        Ok(Self { file, origin, problem, interval, on_failure: |_| {}, failure: None })
    }
}

impl Checkpoint for CheckpointFile<'_> {
    fn interval(&self) -> f64 {
        self.interval
    }

    fn save(&mut self, tour: &[u32]) {
        let flipped = self.problem.best_flips(tour);
        let failure = self.file.write(self.origin, self.problem, tour, &flipped).err();
        failure.iter().filter(|_| self.failure.is_none()).for_each(self.on_failure);
        self.failure = failure;
    }
}
