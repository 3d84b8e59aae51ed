//! What annealing minimises. The longest route alone would give no guidance to the others.
//!
//! So the energy is a soft maximum, the sum of `exp(offset + length / softness)` over the routes.
//! Each offset rises while its route is longer than the mean, as in the exponential method of
//! multipliers (Bertsekas 1982). Routes then stay even, and yet soft enough to trade long stretches.

use super::routes::{Route, Routes, rounding};

/// How far an offset could move in one run of annealing, and its range.
const LEARNING_RATE: f64 = 90.0;
const LARGEST_OFFSET: f64 = 2.0;
/// The weight of the plain total, which keeps short routes tidy. It fades below a softness of 10.
const THRIFT: f64 = 0.1;

#[derive(Clone, Copy, Default)]
pub struct Energy {
    /// Without any, no route may pass the longest, and only the total counts.
    softness: Option<f64>,
    /// The length at which the weights have a mean of 1; or without softness, the most allowed.
    level: f64,
    /// How far the longest route lies above the mean, in softnesses.
    pub imbalance: f64,
}

impl Energy {
    /// Fits the energy to the routes, and lets their offsets learn for a share `step` of a run.
    pub fn new(routes: &mut Routes, softness: Option<f64>, step: f64) -> Self {
        let (longest, count) = (routes.longest(), routes.all.len() as f64);
        let Some(soft) = softness else {
            return Self { softness, level: longest + rounding(longest), imbalance: 0.0 };
        };
        let (mean, mut weights) = (routes.lengths().sum::<f64>() / count, 0.0);
        for (offset, length) in routes.offsets.iter_mut().zip(routes.all.iter().map(Route::length))
        {
            *offset += LEARNING_RATE * step * ((length - mean) / soft).clamp(-1.0, 1.0);
            *offset = offset.clamp(-LARGEST_OFFSET, LARGEST_OFFSET);
            weights += (*offset + (length - longest) / soft).exp();
        }
        let level = longest + soft * (weights / count).ln();
        Self { softness, level, imbalance: (longest - mean) / soft }
    }

    /// What a route of this length adds to the energy, and what one more unit of it would.
    #[inline]
    pub fn of(self, offset: f64, length: f64) -> (f64, f64) {
        let Some(softness) = self.softness else {
            return (if length > self.level { f64::INFINITY } else { length }, 1.0);
        };
        let weight = (offset + (length - self.level) / softness).exp();
        (THRIFT * (softness / 10.0).min(1.0) * length + softness * weight, weight)
    }
}
