//! What a run tells its caller, and what it returns.

use crate::length::Length;
use crate::stop::StopReason;

/// The state of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// Rounds finished; 0 is the first tour.
    pub round: u32,
    /// What the latest round does.
    pub phase: &'static str,
    /// The length of the best tour so far; NaN before there is one.
    pub length: f64,
    pub seconds: f64,
    /// An estimate of the share of the run that is done, from 0 to 1.
    pub done: f64,
}

/// Watches a run, always on the calling thread. Returning a reason stops the run.
pub trait Observer {
    /// Called some twenty times a second while work goes on.
    fn tick(&mut self, _progress: &Progress) -> Option<StopReason> {
        None
    }

    /// Called after each round.
    fn round(&mut self, _progress: &Progress) -> Option<StopReason> {
        None
    }

    /// Whether to call [`Self::checkpoint`] now.
    fn wants_checkpoint(&mut self) -> bool {
        false
    }

    /// Receives the best tour so far: when asked for, and at the end.
    fn checkpoint(&mut self, _tour: &[u32]) {}
}

/// Watches nothing.
impl Observer for () {}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Each city once. A closed tour starts at `start`, or else city 0; where direction is free it
    /// goes on to the lower-numbered neighbour. A path with two free ends starts at the lower one.
    pub tour: Vec<u32>,
    /// For strokes, whether each one, by its own index, is drawn from its end to its start.
    pub flipped: Vec<bool>,
    pub length: Length,
    pub seconds: f64,
    pub stop_reason: StopReason,
    /// The first tour, then each round that shortened it.
    pub history: Vec<Progress>,
}
