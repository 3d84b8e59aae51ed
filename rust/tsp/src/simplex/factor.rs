//! The LU factors of a basis, kept up to date as by Forrest and Tomlin (1972).
//!
//! Each pivot has a *slot*, in which both factors are triangular. When a column of the basis is
//! replaced, its slot dies and a new one is added at the end. Entries in a dead slot stay where they
//! are and are ignored, so an update only appends.

use std::sync::Arc;

use super::elimination::Elimination;
use crate::support::lists::Lists;

/// Smaller values in a solve are rounding errors, and are not passed on.
const TINY: f64 = 1e-13;

/// The factors as they were computed. Copies of a basis share them.
struct Base {
    row_of_slot: Vec<u32>,
    /// The slots whose column of L has entries, and those entries.
    lower_slots: Vec<u32>,
    lower: Lists<(u32, f64)>,
    upper_rows: Lists<(u32, f64)>,
    upper_columns: Lists<(u32, f64)>,
}

#[derive(Clone)]
pub struct Factor {
    base: Arc<Base>,
    /// One over each slot's pivot, or 0 if the slot is dead.
    inverses: Vec<f64>,
    slot_of_column: Vec<u32>,
    /// For each update: the new column of U, and the slots that add up to the new slot's row.
    spikes: Lists<(u32, f64)>,
    etas: Lists<(u32, f64)>,
    work: Vec<f64>,
    /// The half-way results of the latest solves, from which an update is made.
    spike: Vec<(u32, f64)>,
    eta: Vec<(u32, f64)>,
}

#[inline]
fn dot(entries: &[(u32, f64)], values: &[f64]) -> f64 {
    entries.iter().map(|&(at, entry)| entry * values[at as usize]).sum()
}

#[inline]
fn subtract(entries: &[(u32, f64)], multiple: f64, values: &mut [f64]) {
    entries.iter().for_each(|&(at, entry)| values[at as usize] -= multiple * entry);
}

impl Factor {
    /// The factors of a square matrix. If it is singular: columns to drop, each with a row whose
    /// unit vector can take its place.
    pub fn of(columns: &Lists<(u32, f64)>) -> Result<Self, Vec<(usize, usize)>> {
        let (Elimination { pivots, lower: all, mut upper }, size) =
            (Elimination::of(columns), columns.len());
        let (mut slot_of_row, mut slot_of_column) = (vec![u32::MAX; size], vec![u32::MAX; size]);
        for (&(row, column, _), slot) in pivots.iter().zip(0..) {
            (slot_of_row[row as usize], slot_of_column[column as usize]) = (slot, slot);
        }
        if pivots.len() < size {
            let left = |slots: Vec<u32>| (0..size).filter(move |&at| slots[at] == u32::MAX);
            return Err(left(slot_of_column).zip(left(slot_of_row)).collect());
        }
        upper.items_mut().iter_mut().for_each(|entry| entry.0 = slot_of_column[entry.0 as usize]);
        let (mut lower, mut lower_slots) = (Lists::default(), Vec::new());
        for (entries, slot) in all.iter().zip(0..).filter(|step| !step.0.is_empty()) {
            lower.push(entries.iter().map(|&(row, value)| (slot_of_row[row as usize], value)));
            lower_slots.push(slot);
        }
        let row_of_slot = pivots.iter().map(|pivot| pivot.0).collect();
        let upper_columns = upper.transposed(size);
        Ok(Self {
            base: Arc::new(Base {
                row_of_slot,
                lower_slots,
                lower,
                upper_rows: upper,
                upper_columns,
            }),
            inverses: pivots.iter().map(|pivot| pivot.2.recip()).collect(),
            slot_of_column,
            spikes: Lists::default(),
            etas: Lists::default(),
            work: Vec::new(),
            spike: Vec::new(),
            eta: Vec::new(),
        })
    }

    pub fn updates(&self) -> usize {
        self.etas.len()
    }

    /// Solves `B x = values` in place. With `entering`, these values may be the next new column.
    pub fn solve(&mut self, values: &mut [f64], entering: bool) {
        let (base, work, size) = (&*self.base, &mut self.work, values.len());
        work.clear();
        work.extend(base.row_of_slot.iter().map(|&row| values[row as usize]));
        for (&slot, entries) in base.lower_slots.iter().zip(base.lower.iter()) {
            let value = work[slot as usize];
            if value.abs() > TINY {
                subtract(entries, value, work);
            }
        }
        self.etas.iter().for_each(|eta| work.push(dot(eta, work)));
        if entering {
            let live = (0..).zip(work.iter().zip(&self.inverses));
            let live = live.filter(|(_, (value, inverse))| (**value * **inverse).abs() > TINY);
            self.spike.clear();
            self.spike.extend(live.map(|(slot, (&value, _))| (slot, value)));
        }
        for slot in (0..work.len()).rev() {
            let value = work[slot] * self.inverses[slot];
            work[slot] = value;
            if value.abs() > TINY {
                let column =
                    if slot < size { &base.upper_columns[slot] } else { &self.spikes[slot - size] };
                subtract(column, value, work);
            }
        }
        let slots = values.iter_mut().zip(&self.slot_of_column);
        slots.for_each(|(value, &slot)| *value = work[slot as usize]);
    }

    /// Solves `y B = values` in place. If they are the unit vector of a column, that column may be
    /// the next to leave.
    pub fn solve_transposed(&mut self, values: &mut [f64]) {
        let (base, work, size) = (&*self.base, &mut self.work, values.len());
        work.clear();
        work.resize(self.inverses.len(), 0.0);
        let slots = values.iter().zip(&self.slot_of_column);
        slots.for_each(|(&value, &slot)| work[slot as usize] = value);
        self.eta.clear();
        for slot in 0..size {
            let value = work[slot] * self.inverses[slot];
            work[slot] = value;
            if value.abs() > TINY {
                subtract(&base.upper_rows[slot], value, work);
                self.eta.push((slot as u32, value));
            }
        }
        for (slot, spike) in (size..).zip(self.spikes.iter()) {
            let inverse = self.inverses[slot];
            work[slot] =
                if inverse == 0.0 { 0.0 } else { (work[slot] - dot(spike, work)) * inverse };
            self.eta.extend((work[slot].abs() > TINY).then_some((slot as u32, work[slot])));
        }
        for slot in (size..work.len()).rev() {
            if work[slot].abs() > TINY {
                subtract(&self.etas[slot - size], -work[slot], work);
            }
        }
        for (step, &slot) in base.lower_slots.iter().enumerate().rev() {
            work[slot as usize] -= dot(&base.lower[step], work);
        }
        base.row_of_slot.iter().zip(work).for_each(|(&row, value)| values[row as usize] = *value);
    }

    /// Replaces a column, after both solves for it. `pivot` is the entering solve's value there.
    pub fn replace(&mut self, column: usize, pivot: f64) {
        let old = std::mem::replace(&mut self.slot_of_column[column], self.inverses.len() as u32);
        let inverse = std::mem::take(&mut self.inverses[old as usize]);
        self.etas.push(self.eta.iter().map(|&(slot, value)| (slot, value / inverse)));
        self.spikes.push(self.spike.iter().copied().filter(|entry| entry.0 != old));
        self.inverses.push(inverse / pivot);
    }
}
