//! What a run tells its caller, and what it returns.

use super::length::Length;
use crate::support::stop::StopReason;

/// Unless all costs are whole, a proof shows that no route is shorter by more than this share.
pub const TOLERANCE: f64 = 1e-9;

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
    /// During a proof, a length that no route can beat.
    pub lower_bound: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Each city once. A closed tour starts at `start`, or else city 0; where direction is free it
    /// goes on to the lower-numbered neighbour. A path with two free ends starts at the lower one.
    pub tour: Vec<u32>,
    /// For strokes, whether each one, by its own index, is drawn from its end to its start.
    pub flipped: Vec<bool>,
    pub length: Length,
    /// A length that no route can beat, if it was asked for and nothing cut its work short.
    pub lower_bound: Option<f64>,
    /// Whether it is proven that no route is shorter: exactly if all costs are whole, and else by
    /// more than a billionth of the length.
    pub optimal: bool,
    pub seconds: f64,
    pub stop_reason: StopReason,
    /// Why the executor failed, if it did.
    pub executor_failure: Option<String>,
    /// The first tour, then each round that shortened it.
    pub history: Vec<Progress>,
}

impl Solution {
    /// Takes in a lower bound. One that meets the length proves the route optimal.
    pub(crate) fn add_bound(&mut self, bound: f64, is_whole: bool) {
        let length = self.length.value();
        let tolerance = if is_whole { 0.0 } else { TOLERANCE * length.abs() };
        self.optimal |= length.is_finite() && bound >= length - tolerance;
        let best = bound.max(self.lower_bound.unwrap_or(bound));
        self.lower_bound = Some(if self.optimal { length } else { best });
    }

    /// The most by which the route can be too long, as a share of the lower bound.
    pub fn gap(&self) -> Option<f64> {
        let length = self.length.value();
        self.lower_bound
            .map(|bound| if length == bound { 0.0 } else { (length - bound) / bound.abs() })
    }
}
