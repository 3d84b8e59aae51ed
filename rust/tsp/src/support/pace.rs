//! Fits a part of the search into the time that it was given.

use super::stop::Stop;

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

    /// The share of the budget that is spent, if there is one.
    pub fn by_clock(self) -> Option<f64> {
        let ([start, end], now) = (self.span?, self.stop.seconds_left()?);
        Some(if start > end { (start - now) / (start - end) } else { 1.0 })
    }

    /// The same, or none of it.
    pub fn spent(self) -> f32 {
        self.by_clock().unwrap_or(0.0) as f32
    }

    pub fn is_over(self) -> bool {
        self.spent() >= 1.0 || self.stop.is_due()
    }
}
