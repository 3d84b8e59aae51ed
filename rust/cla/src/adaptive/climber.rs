//! Hill climbing by macromutation (Jones 1995): each step changes a short run of adjacent bits.
//!
//! People often put related bits side by side. The pyramid needs many strings to find such a group,
//! and misses it if no pair of its bits shows it, as with a parity.

use std::ops::RangeInclusive;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::claec::{beats, is_no_worse};
use crate::{State, flip, mix};

/// The lengths of runs. Longer ones reach larger groups, and seldom guess them right.
const RUN: RangeInclusive<usize> = 2..=6;
/// The share of the runs in which every bit is flipped. In the others, about half are.
const INVERTED: f64 = 0.35;

#[derive(Clone, Serialize, Deserialize)]
pub struct Climber {
    bits: usize,
    string: Vec<u64>,
    value: f64,
    seed: u64,
}

impl Climber {
    pub fn new(bits: usize, seed: u64) -> Self {
        Self { bits, string: Vec::new(), value: f64::NAN, seed }
    }

    /// Writes changed copies of the search's best string, or of one that is as good.
    pub fn propose<'a>(&mut self, genomes: impl Iterator<Item = &'a mut [u64]>, search: &State) {
        if self.value.is_nan() || beats(search.best_value, self.value) {
            (self.string, self.value) = (search.best.clone(), search.best_value);
        }
        self.seed = mix(self.seed, 0);
        let mut rng = Rng::with_seed(self.seed);
        for genome in genomes {
            let (first, is_inverted) = (rng.usize(..self.bits), rng.f64() < INVERTED);
            genome.copy_from_slice(&self.string);
            (first..self.bits.min(first + rng.usize(RUN)))
                .filter(|&index| is_inverted || index == first || rng.bool())
                .for_each(|index| flip(genome, index));
        }
    }

    /// Goes on from the best of the strings, unless all are worse.
    pub fn judge<'a>(&mut self, told: impl Iterator<Item = (&'a [u64], f64)>) {
        for (genome, value) in told {
            if is_no_worse(value, self.value) {
                (self.string, self.value) = (genome.to_vec(), value);
            }
        }
    }
}
