//! The LU factors of a basis, kept up to date as by Forrest and Tomlin (1972).
//!
//! Each pivot has a *slot*, in which both factors are triangular. When a column of the basis is
//! replaced, its slot dies and a new one is added at the end. Entries in a dead slot stay where they
//! are and are ignored, so an update only appends.

use std::sync::Arc;

use super::elimination::Elimination;
use super::vector::{TINY, Vector};
use crate::support::lists::Lists;

/// The factors as they were computed. Copies of a basis share them.
struct Base {
    row_of_slot: Vec<u32>,
    slot_of_row: Vec<u32>,
    lower_rows: Lists<(u32, f64)>,
    lower_columns: Lists<(u32, f64)>,
    upper_rows: Lists<(u32, f64)>,
    upper_columns: Lists<(u32, f64)>,
}

#[derive(Clone)]
pub struct Factor {
    base: Arc<Base>,
    /// One over each slot's pivot, or 0 if the slot is dead.
    inverses: Vec<f64>,
    slot_of_column: Vec<u32>,
    column_of_slot: Vec<u32>,
    /// For each update: the new column of U, and the slots that add up to the new slot's row.
    spikes: Lists<(u32, f64)>,
    etas: Lists<(u32, f64)>,
    /// The input and the output of a solve's first half, by slots. Zero between solves.
    work: [Vector; 2],
    /// The half-way results of the latest solves, from which an update is made.
    spike: Vec<(u32, f64)>,
    eta: Vec<(u32, f64)>,
}

impl Factor {
    /// The factors of a square matrix. If it is singular: columns to drop, each with a row whose
    /// unit vector can take its place.
    pub fn of(columns: &Lists<(u32, f64)>) -> Result<Self, Vec<(usize, usize)>> {
        let (Elimination { pivots, mut lower, mut upper }, size) =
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
        lower.items_mut().iter_mut().for_each(|entry| entry.0 = slot_of_row[entry.0 as usize]);
        Ok(Self {
            base: Arc::new(Base {
                row_of_slot: pivots.iter().map(|pivot| pivot.0).collect(),
                slot_of_row,
                lower_rows: lower.transposed(size),
                lower_columns: lower,
                upper_columns: upper.transposed(size),
                upper_rows: upper,
            }),
            inverses: pivots.iter().map(|pivot| pivot.2.recip()).collect(),
            slot_of_column,
            column_of_slot: pivots.iter().map(|pivot| pivot.1).collect(),
            spikes: Lists::default(),
            etas: Lists::default(),
            work: [Vector::zeros(size), Vector::zeros(size)],
            spike: Vec::new(),
            eta: Vec::new(),
        })
    }

    pub fn updates(&self) -> usize {
        self.etas.len()
    }

    /// Solves `B x = values` in place. With `entering`, these values may be the next new column.
    pub fn solve(&mut self, values: &mut Vector, entering: bool) {
        let (base, [given, half], size) = (&*self.base, &mut self.work, self.slot_of_column.len());
        values.drain::<true>(|_, row, value| given.add(base.slot_of_row[row] as usize, value));
        given.drain::<true>(|given, slot, value| {
            given.add_multiple(-value, &base.lower_columns[slot]);
            half.add(slot, value);
        });
        (size..).zip(self.etas.iter()).for_each(|(slot, eta)| half.add(slot, half.dot(eta)));
        if entering {
            self.spike.clear();
            half.each(|slot, value| {
                let is_live = (value * self.inverses[slot]).abs() > TINY;
                self.spike.extend(is_live.then_some((slot as u32, value)));
            });
        }
        half.drain::<false>(|half, slot, value| {
            let value = value * self.inverses[slot];
            if value != 0.0 {
                let column =
                    if slot < size { &base.upper_columns[slot] } else { &self.spikes[slot - size] };
                half.add_multiple(-value, column);
                values.add(self.column_of_slot[slot] as usize, value);
            }
        });
    }

    /// Solves `y B = values` in place. If they are the unit vector of a column, that column may be
    /// the next to leave.
    pub fn solve_transposed(&mut self, values: &mut Vector) {
        let (base, [given, half], size) = (&*self.base, &mut self.work, self.slot_of_column.len());
        values.drain::<true>(|_, at, value| given.add(self.slot_of_column[at] as usize, value));
        self.eta.clear();
        given.drain::<true>(|given, slot, value| {
            if slot >= size {
                half.add(slot, value);
            } else if self.inverses[slot] != 0.0 {
                let value = value * self.inverses[slot];
                given.add_multiple(-value, &base.upper_rows[slot]);
                half.add(slot, value);
                self.eta.push((slot as u32, value));
            }
        });
        for (slot, spike) in
            (size..).zip(self.spikes.iter()).filter(|at| self.inverses[at.0] != 0.0)
        {
            let old = half.values()[slot];
            let value = (old - half.dot(spike)) * self.inverses[slot];
            half.set(slot, value);
            self.eta.extend((value.abs() > TINY).then_some((slot as u32, value)));
        }
        half.drain::<false>(|half, slot, value| match slot.checked_sub(size) {
            Some(update) => half.add_multiple(value, &self.etas[update]),
            None => {
                half.add_multiple(-value, &base.lower_rows[slot]);
                values.add(base.row_of_slot[slot] as usize, value);
            }
        });
    }

    /// Replaces a column, after both solves for it. `pivot` is the entering solve's value there.
    pub fn replace(&mut self, column: usize, pivot: f64) {
        let old = std::mem::replace(&mut self.slot_of_column[column], self.inverses.len() as u32);
        let inverse = std::mem::take(&mut self.inverses[old as usize]);
        self.etas.push(self.eta.iter().map(|&(slot, value)| (slot, value / inverse)));
        self.spikes.push(self.spike.iter().copied().filter(|entry| entry.0 != old));
        self.inverses.push(inverse / pivot);
        self.column_of_slot.push(column as u32);
        self.work.iter_mut().for_each(Vector::lengthen);
    }
}
