//! Tabu search (Glover 1989) from the best string, one bit at a time.
//!
//! When no flip has gained for a while, the walk takes the least bad one, and may not go back. On a
//! rugged function, better strings often lie just over such a ridge.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::claec::beats;
use crate::{State, flip, mix};

/// The share of the flips that must fail before a step uphill. More finds a smaller step, more slowly.
const PATIENCE: f64 = 0.6;
/// The number of strings that stay forbidden.
const TENURE: usize = 128;

#[derive(Clone, Serialize, Deserialize)]
pub struct Tabu {
    bits: usize,
    string: Vec<u64>,
    value: f64,
    /// The value of the search's best string when the walk last set out from it.
    origin: f64,
    /// The bit that was flipped last.
    flipped: usize,
    /// The trials since the latest gain, and the best of those that were worse.
    failures: usize,
    least_bad: Option<(Vec<u64>, f64)>,
    /// Digests of the strings that the walk left uphill.
    forbidden: VecDeque<u64>,
}

fn digest(genome: &[u64]) -> u64 {
    genome.iter().copied().fold(0, mix)
}

impl Tabu {
    pub fn new(bits: usize) -> Self {
        Self {
            bits,
            string: Vec::new(),
            value: f64::NAN,
            origin: f64::NAN,
            flipped: 0,
            failures: 0,
            least_bad: None,
            forbidden: VecDeque::new(),
        }
    }

    fn go_to(&mut self, string: Vec<u64>, value: f64) {
        (self.string, self.value, self.failures, self.least_bad) = (string, value, 0, None);
    }

    /// Writes copies of the walk's string, with the next bits flipped in turn.
    pub fn propose<'a>(&mut self, genomes: impl Iterator<Item = &'a mut [u64]>, search: &State) {
        if self.origin.is_nan() || beats(search.best_value, self.origin) {
            self.origin = search.best_value;
            self.go_to(search.best.clone(), search.best_value);
        }
        for genome in genomes {
            self.flipped = (self.flipped + 1) % self.bits;
            genome.copy_from_slice(&self.string);
            flip(genome, self.flipped);
        }
    }

    pub fn judge<'a>(&mut self, told: impl Iterator<Item = (&'a [u64], f64)>) {
        for (genome, value) in told {
            self.failures += 1;
            if self.forbidden.contains(&digest(genome)) {
                continue;
            }
            if beats(value, self.value) {
                self.go_to(genome.to_vec(), value);
            } else if value == self.value {
                self.string.copy_from_slice(genome);
            } else if beats(value, self.least_bad.as_ref().map_or(f64::NAN, |held| held.1)) {
                self.least_bad = Some((genome.to_vec(), value));
            }
        }
        let is_stuck = self.failures as f64 > PATIENCE * self.bits as f64;
        if let Some((string, value)) = self.least_bad.take_if(|_| is_stuck) {
            self.forbidden.push_front(digest(&self.string));
            self.forbidden.truncate(TENURE);
            self.go_to(string, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ClaEc, Settings};

    #[test]
    fn the_walk_crosses_a_ridge_without_falling_back() {
        // From 0000 the way to the minimum at 1111 leads uphill three times.
        let value = |genome: &[u64]| [1.0, 2.0, 3.0, 4.0, 0.0][genome[0].count_ones() as usize];
        let mut search = ClaEc::new(4, Settings::for_bits(4), 0).unwrap();
        let (mut trial, mut tabu) = (vec![0; search.words()], Tabu::new(4));
        search.note(&trial, 1.0);
        for _ in 0..200 {
            tabu.propose(std::iter::once(&mut trial[..]), search.state());
            search.note(&trial, value(&trial));
            tabu.judge(std::iter::once((&trial[..], value(&trial))));
        }
        assert_eq!(search.state().best[0], 0b1111);
    }
}
