//! Fills a matrix from TSPLIB's nine layouts, one of which is SciPy's condensed form.

use claec_tsp_core::{Conventions, Matrix, memory};

use crate::error::{Result, require};

/// Which entries a file lists, row by row.
#[derive(Clone, Copy)]
pub enum Layout {
    Full,
    Upper { diagonal: bool },
    Lower { diagonal: bool },
}

impl Layout {
    /// One triangle by columns lists the same numbers as the other by rows.
    pub fn named(name: &str) -> Option<Self> {
        let diagonal = name.contains("_DIAG");
        match name.replacen("_DIAG", "", 1).as_str() {
            "FULL_MATRIX" => Some(Self::Full),
            "UPPER_ROW" | "LOWER_COL" => Some(Self::Upper { diagonal }),
            "LOWER_ROW" | "UPPER_COL" => Some(Self::Lower { diagonal }),
            _ => None,
        }
    }

    fn columns(self, row: usize, size: usize) -> std::ops::Range<usize> {
        match self {
            Self::Full => 0..size,
            Self::Upper { diagonal } => row + usize::from(!diagonal)..size,
            Self::Lower { diagonal } => 0..row + usize::from(diagonal),
        }
    }

    /// How many numbers the layout lists.
    pub fn count(self, size: usize) -> usize {
        (0..size).map(|row| self.columns(row, size).len()).sum()
    }

    /// The symmetric matrix of a triangle.
    pub fn mirror(
        self,
        mut values: impl Iterator<Item = f64>,
        size: usize,
        conventions: Conventions,
    ) -> Result<Matrix<'static>> {
        reserve(size)?;
        let mut entries = vec![0.0; size * size];
        for row in 0..size {
            for (column, value) in self.columns(row, size).zip(&mut values) {
                (entries[row * size + column], entries[column * size + row]) = (value, value);
            }
        }
        Ok(Matrix::interpret(entries, size, conventions)?)
    }
}

/// Refuses a matrix that is past the limit, or would not fit.
pub fn reserve(size: usize) -> Result<()> {
    Matrix::check_size(size)?;
    Ok(memory::require_room(8 * (size * size) as u64, format_args!("a matrix of {size} cities"))?)
}

/// The matrix whose upper triangle is `values`, as `scipy.spatial.distance.pdist` gives it.
pub fn from_condensed(
    values: impl ExactSizeIterator<Item = f64>,
    conventions: Conventions,
) -> Result<Matrix<'static>> {
    let size = (2 * values.len()).isqrt() + 1;
    require!(
        size * (size - 1) / 2 == values.len(),
        "distances: a condensed matrix has n(n-1)/2 entries for some n, not {}",
        values.len()
    );
    Layout::Upper { diagonal: false }.mirror(values, size, conventions)
}
