//! Linear programs in which every variable has two finite bounds, and the dual simplex method.
//!
//! Any basis of such a program can be made dual feasible, by moving variables to their other bound.
//! So the dual method alone serves after every change that branch and cut makes: new rows, new
//! columns, new bounds and new costs. Its results are floats, and no proof rests on them.

mod dual;
mod elimination;
mod factor;
#[cfg(test)]
mod tests;
mod vector;

pub use self::dual::{Outcome, Simplex};
use crate::support::lists::Lists;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    AtLower,
    AtUpper,
    /// With its steepest-edge weight, or 0 if that is not known yet.
    Basic(f64),
}

/// A column, or the value of a row.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub cost: f64,
    pub lower: f64,
    pub upper: f64,
    pub status: Status,
}

impl Variable {
    pub fn is_basic(&self) -> bool {
        matches!(self.status, Status::Basic(_))
    }
}

/// A program to minimise, and the basis that the next solve starts from.
#[derive(Clone, Default)]
pub struct Program {
    pub columns: Vec<Variable>,
    pub rows: Vec<Variable>,
    /// For each row, its columns and their coefficients.
    entries: Lists<(u32, f32)>,
}

impl Program {
    pub fn add_row(
        &mut self,
        [lower, upper]: [f64; 2],
        entries: impl IntoIterator<Item = (u32, f32)>,
    ) {
        self.rows.push(Variable { cost: 0.0, lower, upper, status: Status::Basic(0.0) });
        self.entries.push(entries);
    }

    /// Adds columns that are not basic. `entries` has a list of rows and coefficients for each.
    pub fn add_columns(&mut self, columns: Vec<Variable>, entries: &Lists<(u32, f32)>) {
        let (first, old) = (self.columns.len() as u32, std::mem::take(&mut self.entries));
        for (old, new) in old.iter().zip(entries.transposed(self.rows.len()).iter()) {
            let new = new.iter().map(|&(column, value)| (first + column, value));
            self.entries.push(old.iter().copied().chain(new));
        }
        self.columns.extend(columns);
    }

    /// Drops rows, which must be basic.
    pub fn keep_rows(&mut self, keep: &[bool]) {
        let old = std::mem::take(&mut self.entries);
        let kept = old.iter().zip(keep).filter(|row| *row.1);
        kept.for_each(|(entries, _)| self.entries.push(entries.iter().copied()));
        keep_marked(&mut self.rows, keep);
    }

    /// Drops columns, which must not be basic.
    pub fn keep_columns(&mut self, keep: &[bool]) {
        let count =
            |kept: &mut u32, &keep: &bool| Some(std::mem::replace(kept, *kept + u32::from(keep)));
        let places: Vec<u32> = keep.iter().scan(0, count).collect();
        for entries in std::mem::take(&mut self.entries).iter() {
            let kept = entries.iter().filter(|entry| keep[entry.0 as usize]);
            self.entries.push(kept.map(|&(column, value)| (places[column as usize], value)));
        }
        keep_marked(&mut self.columns, keep);
    }

    pub fn entry_count(&self) -> usize {
        self.entries.items().len()
    }

    /// Takes the basis at which a solve ended.
    pub fn set_basis(&mut self, basis: Vec<Status>) {
        let variables = self.columns.iter_mut().chain(&mut self.rows);
        variables.zip(basis).for_each(|(variable, status)| variable.status = status);
    }
}

pub fn keep_marked<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut marks = keep.iter();
    items.retain(|_| marks.next() == Some(&true));
}
