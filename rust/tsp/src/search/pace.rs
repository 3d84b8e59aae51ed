//! Fits a window's search into the time that it was given.

use crate::support::stop::Stop;

/// Without a budget, no time ever passes, and the search is the same on any machine.
#[derive(Clone, Copy)]
pub struct Pace<'a> {
    pub stop: &'a Stop,
    /// What the run's deadline was away when the budget began, and will be when it ends.
    span: Option<[f64; 2]>,
}

impl<'a> Pace<'a> {
    pub fn new(seconds: Option<f64>, stop: &'a Stop) -> Self {
        let span =
            seconds.and_then(|seconds| stop.seconds_left().map(|left| [left, left - seconds]));
        Self { stop, span }
    }

    /// A budget that starts now, of this share of what is left.
    pub fn part(self, share: f64) -> Self {
        Self::new(
            self.span.and_then(|[_, end]| Some(share * (self.stop.seconds_left()? - end))),
            self.stop,
        )
    }

    /// The share of the budget that is spent.
    pub fn spent(self) -> f32 {
        match self.span.and_then(|span| Some((span, self.stop.seconds_left()?))) {
            Some(([start, end], now)) if start > end => ((start - now) / (start - end)) as f32,
            Some(_) => 1.0,
            None => 0.0,
        }
    }

    pub fn is_over(self) -> bool {
        self.spent() >= 1.0 || self.stop.is_due()
    }
}
