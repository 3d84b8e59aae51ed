//! Who is whose neighbour.

use crate::{Result, require};

/// The most cells in a lattice.
const MAX_CELLS: usize = 1 << 24;

/// A torus of cells; with one row, the paper's ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Lattice {
    pub rows: usize,
    pub columns: usize,
    /// How far a neighbourhood reaches along each axis.
    pub radius: usize,
}

impl Lattice {
    pub fn ring(cells: usize, radius: usize) -> Self {
        Self { rows: 1, columns: cells, radius }
    }

    pub(crate) fn check(self) -> Result<()> {
        require((1..=MAX_CELLS).contains(&self.cells()), || {
            format!("cells must number from 1 to {MAX_CELLS}; got {}", self.cells())
        })
    }

    pub fn cells(self) -> usize {
        self.rows.saturating_mul(self.columns)
    }

    /// The cells of a neighbourhood along a side. A radius that wraps round counts each once.
    fn reach(self, side: usize) -> usize {
        side.min(self.radius.saturating_mul(2).saturating_add(1))
    }

    pub fn neighbourhood_size(self) -> usize {
        self.reach(self.rows) * self.reach(self.columns)
    }

    /// A cell itself, then the others in the square round it.
    pub fn neighbourhood(self, cell: usize) -> impl Iterator<Item = usize> {
        let along = move |at: usize, side: usize| {
            (0..self.reach(side)).map(move |step| {
                if step % 2 == 1 {
                    (at + side - step.div_ceil(2)) % side
                } else {
                    (at + step / 2) % side
                }
            })
        };
        let columns = along(cell % self.columns, self.columns);
        along(cell / self.columns, self.rows)
            .flat_map(move |row| columns.clone().map(move |column| row * self.columns + column))
    }
}
