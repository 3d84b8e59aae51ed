//! Makes a matrix of a square of distances with names and blanks, from a file or a data frame.

use std::collections::{HashMap, HashSet};

use claec_tsp_core::{Conventions, Matrix, memory};

use crate::error::{Result, invalid};
use crate::text::shown;

pub struct Labelled {
    /// Row by row, with NaN for a blank.
    entries: Vec<f64>,
    /// The names of the columns and of the rows. Either list may be empty.
    top: Vec<Vec<u8>>,
    side: Vec<Vec<u8>>,
}

fn key(name: &[u8]) -> Vec<u8> {
    name.trim_ascii().to_ascii_lowercase()
}

impl Labelled {
    /// Of several columns of labels, the one that has most of the names along the top names the rows.
    pub fn new(entries: Vec<f64>, top: Vec<Vec<u8>>, labels: Vec<Vec<Vec<u8>>>) -> Self {
        let names: HashSet<Vec<u8>> = top.iter().map(|name| key(name)).collect();
        let matches =
            |side: &Vec<Vec<u8>>| side.iter().filter(|name| names.contains(&key(name))).count();
        Self {
            entries,
            side: labels.into_iter().rev().max_by_key(matches).unwrap_or_default(),
            top,
        }
    }

    /// The matrix, and the names of its rows. `place` says where a given row stands, for messages.
    pub fn finish(
        mut self,
        conventions: Conventions,
        place: impl Fn(usize) -> String,
    ) -> Result<(Matrix<'static>, Vec<Vec<u8>>)> {
        let mut added_above = 0;
        if self.top.len() == self.side.len() && self.side.len() == self.size() {
            added_above = self.add_diagonal()?;
            self.align_columns()?;
        }
        self.fill_blanks();
        let size = self.size();
        let blanks_are_missing = conventions.missing.is_some_and(f64::is_nan);
        match self.entries.iter().position(|entry| entry.is_nan() && !blanks_are_missing) {
            Some(at) => Err(invalid!(
                "{}: distance {} is blank; write a missing edge as inf, or say that blanks are missing \
                 edges with missing=nan (--missing nan)",
                place((at / size).saturating_sub(added_above)),
                at % size + 1
            )),
            None => Ok((Matrix::interpret(self.entries, size, conventions)?, self.side)),
        }
    }

    fn size(&self) -> usize {
        self.entries.len().isqrt()
    }

    /// Each pair of cities: its place below the diagonal, and its place above.
    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let size = self.size();
        (0..size).flat_map(move |a| (0..a).map(move |b| [a * size + b, b * size + a]))
    }

    fn is_blank_triangle(&self, upper: bool) -> bool {
        self.pairs().all(|pair| self.entries[pair[usize::from(upper)]].is_nan())
    }

    /// A road atlas prints a triangle without its diagonal, so that the first city has no row and
    /// the last no column, or the reverse. Adds both, and returns the rows added at the top.
    fn add_diagonal(&mut self) -> Result<usize> {
        let size = self.size();
        let trails = |a: &[Vec<u8>], b: &[Vec<u8>]| size > 1 && a != b && a[1..] == b[..size - 1];
        let lower = trails(&self.top, &self.side) && self.is_blank_triangle(true);
        let upper = trails(&self.side, &self.top) && self.is_blank_triangle(false);
        if !lower && !upper {
            return Ok(0);
        }
        memory::require_room(8 * self.entries.len() as u64, "adding the diagonal")?;
        let mut wider = vec![f64::NAN; (size + 1) * (size + 1)];
        let rows = wider.chunks_mut(size + 1).skip(lower.into()).zip(self.entries.chunks(size));
        rows.for_each(|(to, from)| to[usize::from(!lower)..][..size].copy_from_slice(from));
        let (first, rest) = if lower { (&self.top, &self.side) } else { (&self.side, &self.top) };
        let names = [&first[..1], rest].concat();
        *self = Self { entries: wider, top: names.clone(), side: names };
        Ok(lower.into())
    }

    /// Puts the columns in the order of the rows. Names that do not all match are left as they
    /// stand, unless some show that the two orders differ.
    fn align_columns(&mut self) -> Result<()> {
        let mut columns: HashMap<Vec<u8>, Vec<usize>> = HashMap::new();
        for (column, name) in self.top.iter().enumerate().rev() {
            columns.entry(key(name)).or_default().push(column);
        }
        let found: Vec<Option<usize>> =
            self.side.iter().map(|name| columns.get_mut(&key(name))?.pop()).collect();
        if found.iter().enumerate().all(|(row, column)| column.is_none_or(|at| at == row)) {
            return Ok(());
        }
        if let Some(row) = found.iter().position(Option::is_none) {
            // A data frame numbers the rows that have no names.
            let numbered =
                self.side.iter().zip(0..).all(|(name, at)| *name == at.to_string().as_bytes());
            return numbered.then_some(()).ok_or_else(|| {
                invalid!(
                    "rows and columns are in different orders, and no column is called {}",
                    shown(&self.side[row])
                )
            });
        }
        for row in self.entries.chunks_mut(found.len()) {
            let aligned: Vec<f64> = found.iter().flatten().map(|&column| row[column]).collect();
            row.copy_from_slice(&aligned);
        }
        Ok(())
    }

    /// Gives a blank diagonal zeros, and a wholly blank triangle the entries of the other.
    fn fill_blanks(&mut self) {
        if let Some(blank) = (0..2).find(|&side| self.is_blank_triangle(side == 1)) {
            self.pairs().for_each(|pair| self.entries[pair[blank]] = self.entries[pair[1 - blank]]);
        }
        let step = self.size() + 1;
        let diagonal = self.entries.iter_mut().step_by(step);
        diagonal.filter(|entry| entry.is_nan()).for_each(|entry| *entry = 0.0);
    }
}
