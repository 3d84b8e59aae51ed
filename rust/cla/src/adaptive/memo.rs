//! The values that are known, so that no candidate is evaluated twice.

use std::collections::HashMap;

use super::Adaptive;
use crate::{Result, Variable, mix, require};

/// Generations in a row without a new candidate, after which there is taken to be none.
const FUTILE: usize = 3_000;
/// The most values that are held: about 400 MB. Beyond it, the memo starts afresh.
const CAPACITY: usize = 1 << 23;

/// A digest of a candidate. Two share one with a chance of 2⁻¹²⁸.
type Key = [u64; 2];

#[derive(Default)]
pub struct Memo {
    values: HashMap<Key, f64>,
    /// The keys of the strings that were asked for, and of those among them that are new.
    asked: Vec<Key>,
    new: Vec<Key>,
}

/// Several strings may code the same integer, so the key is of the variables.
fn key(genome: &[u64], bits: usize, variables: &[Variable]) -> Key {
    let add = |[a, b]: Key, word: u64| [mix(a, word), mix(word, b)];
    match variables {
        [] => genome[..bits.div_ceil(64)].iter().copied().fold([0, 1], add),
        _ => Variable::decode(variables, genome).map(f64::to_bits).fold([0, 1], add),
    }
}

impl Memo {
    /// Runs the search on known values until it asks for others, and returns those strings' cells.
    /// There are none if it has stopped finding any.
    pub fn ask(&mut self, search: &mut Adaptive, variables: &[Variable]) -> Result<Vec<usize>> {
        if self.values.len() >= CAPACITY {
            self.values.clear();
        }
        let (bits, mut cells) = (search.lattice.bits(), Vec::new());
        for _ in 0..FUTILE {
            self.asked =
                search.ask().into_iter().map(|genome| key(genome, bits, variables)).collect();
            self.new.clear();
            let mut seen = std::collections::HashSet::with_capacity(self.asked.len());
            for (cell, key) in self.asked.iter().enumerate() {
                if !self.values.contains_key(key) && seen.insert(key) {
                    self.new.push(*key);
                    cells.push(cell);
                }
            }
            if !cells.is_empty() {
                break;
            }
            self.tell(search, &[])?;
        }
        Ok(cells)
    }

    /// Takes the values of the new strings, or of the first few.
    pub fn tell(&mut self, search: &mut Adaptive, values: &[f64]) -> Result<()> {
        require(values.len() <= self.new.len(), || {
            format!("{} values for {} strings", values.len(), self.new.len())
        })?;
        self.values.extend(self.new.drain(..).zip(values.iter().copied()));
        search
            .tell(&Vec::from_iter(self.asked.iter().map_while(|key| self.values.get(key).copied())))
    }
}
