//! Rows of cells that pass on whole groups of bits, as in the parameter-less population pyramid
//! (Goldman and Punch 2014).
//!
//! A new cell climbs to a local optimum and joins the lowest row. It then tries each of that row's
//! [`linkage`] groups from a cell of the row, and keeps what is no worse. If it gained, it joins the next
//! row too, and so on. Several cells are under way at once, and each tries one string in a generation.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::linkage;
use crate::claec::{beats, is_no_worse};
use crate::{flip, mix};

/// A row's groups are learned from at most so many of its latest cells.
const LARGEST_ROW: usize = 1_024;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Row {
    strings: Vec<Vec<u64>>,
    groups: Vec<Vec<u64>>,
    /// The strings that have joined since the groups were learned.
    newcomers: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
enum Stage {
    #[default]
    New,
    /// Flips the bits in turn, until `left` more in a row have not gained.
    Climbing { order: Vec<usize>, next: usize, left: usize },
    /// The groups that are left to try in a row, last first; and the value on arriving there.
    Mixing { row: usize, groups: Vec<Vec<u64>>, arrived: f64 },
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Cell {
    string: Vec<u64>,
    value: f64,
    stage: Stage,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pyramid {
    bits: usize,
    rows: Vec<Row>,
    cells: Vec<Cell>,
    /// A string from elsewhere, for the next new cell.
    guest: Option<Vec<u64>>,
    seed: u64,
}

impl Pyramid {
    pub fn new(bits: usize, cells: usize, seed: u64) -> Self {
        Self { bits, rows: Vec::new(), cells: vec![Cell::default(); cells], guest: None, seed }
    }

    pub fn invite(&mut self, genome: &[u64]) {
        self.guest = Some(genome[..self.bits.div_ceil(64)].to_vec());
    }

    fn rng(&mut self) -> Rng {
        self.seed = mix(self.seed, 0);
        Rng::with_seed(self.seed)
    }

    /// Writes each cell's next string.
    pub fn propose<'a>(&mut self, genomes: impl Iterator<Item = &'a mut [u64]>) {
        let (mut cells, rng) = (std::mem::take(&mut self.cells), &mut self.rng());
        for (cell, genome) in cells.iter_mut().zip(genomes) {
            while !self.try_next(cell, &mut genome[..self.bits.div_ceil(64)], rng) {
                self.move_up(cell, rng);
            }
        }
        self.cells = cells;
    }

    /// Returns false if the cell's stage has nothing more to try.
    fn try_next(&mut self, cell: &mut Cell, trial: &mut [u64], rng: &mut Rng) -> bool {
        match &mut cell.stage {
            Stage::New => {
                trial.fill_with(|| rng.u64(..));
                trial[(self.bits - 1) / 64] &= u64::MAX >> (63 - (self.bits - 1) % 64);
                self.guest.take().into_iter().for_each(|guest| trial.copy_from_slice(&guest));
                true
            }
            Stage::Climbing { order, next, left } => {
                (*next, *left) = ((*next + 1) % order.len(), left.wrapping_sub(1));
                trial.copy_from_slice(&cell.string);
                flip(trial, order[*next]);
                *left != usize::MAX
            }
            Stage::Mixing { row, groups, .. } => std::iter::from_fn(|| groups.pop()).any(|group| {
                let (donors, own) = (&self.rows[*row].strings, &cell.string);
                let differs = |donor: &&Vec<u64>| {
                    (0..own.len()).any(|at| (donor[at] ^ own[at]) & group[at] != 0)
                };
                let (earlier, later) = donors.split_at(rng.usize(..donors.len()));
                let donor = later.iter().chain(earlier).find(differs);
                for (at, word) in trial.iter_mut().enumerate() {
                    *word = donor.map_or(0, |donor| own[at] ^ ((donor[at] ^ own[at]) & group[at]));
                }
                donor.is_some()
            }),
        }
    }

    /// Takes a cell to the next row, or after the last replaces it with a new one.
    fn move_up(&mut self, cell: &mut Cell, rng: &mut Rng) {
        let (row, has_gained) = match cell.stage {
            Stage::Mixing { row, arrived, .. } => (row + 1, beats(cell.value, arrived)),
            _ => (0, true),
        };
        if has_gained && !self.rows.iter().any(|row| row.strings.contains(&cell.string)) {
            self.rows.resize_with(self.rows.len().max(row + 1), Row::default);
            let Row { strings, newcomers, .. } = &mut self.rows[row];
            strings.drain(..(strings.len() + 1).saturating_sub(LARGEST_ROW));
            strings.push(cell.string.clone());
            *newcomers += 1;
        }
        cell.stage = self.rows.get_mut(row).map_or(Stage::New, |own| {
            // A few more strings hardly change the groups of a long row.
            if 8 * own.newcomers >= own.strings.len() {
                (own.groups, own.newcomers) = (linkage::groups(&own.strings, self.bits, rng), 0);
                own.groups.reverse();
            }
            Stage::Mixing { row, groups: own.groups.clone(), arrived: cell.value }
        });
    }

    /// Takes each cell's string with its value.
    pub fn judge<'a>(&mut self, told: impl Iterator<Item = (&'a [u64], f64)>) {
        let (bits, rng) = (self.bits, &mut self.rng());
        for (cell, (genome, value)) in self.cells.iter_mut().zip(told) {
            let is_kept = match &mut cell.stage {
                Stage::New => {
                    let mut order: Vec<usize> = (0..bits).collect();
                    rng.shuffle(&mut order);
                    cell.stage = Stage::Climbing { order, next: 0, left: bits };
                    true
                }
                Stage::Climbing { left, .. } if beats(value, cell.value) => {
                    *left = bits - 1;
                    true
                }
                Stage::Climbing { .. } => false,
                Stage::Mixing { .. } => is_no_worse(value, cell.value),
            };
            if is_kept {
                (cell.string, cell.value) = (genome[..bits.div_ceil(64)].to_vec(), value);
            }
        }
    }
}
