//! A square table of costs, as a source.

use std::borrow::Cow;

use super::matrix_piece::MatrixPiece;
use super::sparse::Implicit;
use super::{FREE_END, Piece, Site, Source, Window};
use crate::support::error::{Result, require};
use crate::support::par;
use crate::support::stop::Stop;

/// The most cities in a matrix, which is searched as one window at up to two nodes a city.
pub const MAX_MATRIX_CITIES: usize = 32_000;

/// Costs from row to column. Infinity is a missing edge; the diagonal is ignored.
#[derive(Clone, Debug)]
pub struct Matrix<'a> {
    entries: Cow<'a, [f64]>,
    size: usize,
    symmetric: bool,
    /// If the matrix has been levelled, the height of each city; see [`Self::level`].
    heights: Vec<f64>,
}

/// Settles the two habits of writing a matrix that its numbers alone leave open.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    /// `true`: one triangle is given, and the other is zero. `false`: zeros are costs.
    pub symmetric: Option<bool>,
    /// The entry that stands for a missing edge.
    pub missing: Option<f64>,
}

impl Conventions {
    /// Every entry is the cost that it reads as.
    pub const LITERAL: Self = Self { symmetric: Some(false), missing: Some(f64::INFINITY) };
}

/// The row and the column of each cell below the diagonal. They come in strips that stay in cache
/// together with their mirror image.
fn cells(size: usize) -> impl Iterator<Item = [usize; 2]> {
    const STRIP: usize = 32;
    (0..size).step_by(STRIP).flat_map(move |left| {
        (left..size).flat_map(move |row| (left..row.min(left + STRIP)).map(move |at| [row, at]))
    })
}

/// Each pair of cities, as its index below the diagonal and its index above.
fn pairs(size: usize) -> impl Iterator<Item = [usize; 2]> {
    cells(size).map(move |[row, column]| [row * size + column, column * size + row])
}

impl<'a> Matrix<'a> {
    /// Refuses a size before anything is allocated for it.
    pub fn check_size(size: usize) -> Result<()> {
        require!(
            size <= MAX_MATRIX_CITIES,
            "a matrix may have at most {MAX_MATRIX_CITIES} cities, not {size}"
        );
        Ok(())
    }

    /// Checks row-major entries, and takes each as it stands.
    pub fn new(entries: impl Into<Cow<'a, [f64]>>, size: usize) -> Result<Self> {
        let entries = entries.into();
        Self::check_size(size)?;
        require!(entries.len() == size * size, "distances must be a square matrix");
        let is_bad =
            |entry: &f64| entry.partial_cmp(&f64::NEG_INFINITY).is_none_or(|order| order.is_eq());
        for (at, entry) in suspects(&entries, is_bad) {
            require!(
                at / size == at % size,
                "distances: row {}, column {} is {entry}; write a missing edge as inf, or say that \
                 it is one with missing={entry} (--missing)",
                at / size,
                at % size
            );
        }
        let symmetric = pairs(size).all(|[below, above]| entries[below] == entries[above]);
        Ok(Self { entries, size, symmetric, heights: Vec::new() })
    }

    /// The same for entries as people write them. Refuses what the conventions leave ambiguous.
    pub fn interpret(mut entries: Vec<f64>, size: usize, conventions: Conventions) -> Result<Self> {
        require!(entries.len() == size * size, "distances must be a square matrix");
        // Nobody who follows either habit writes varying numbers along the diagonal.
        let diagonal = || entries.iter().step_by(size + 1);
        let suspect = size > 2 && diagonal().all(|entry| entry.total_cmp(&entries[0]).is_eq());
        if conventions.symmetric.unwrap_or(suspect) {
            mirror_a_triangle(&mut entries, size, conventions)?;
        }
        if let Some(marker) = conventions.missing.filter(|&marker| marker != f64::INFINITY) {
            // The entries may have been kept in 32 bits.
            let forms = [marker, f64::from(marker as f32)];
            let is_marker =
                |entry: f64| forms.contains(&entry) || (entry.is_nan() && marker.is_nan());
            entries.iter_mut().filter(|at| is_marker(**at)).for_each(|at| *at = f64::INFINITY);
        }
        if suspect && conventions.missing != Some(f64::INFINITY) {
            refuse_a_marker(&entries, size)?;
        }
        let matrix = Self::new(entries, size)?;
        require!(
            matrix.symmetric || conventions.symmetric != Some(true),
            "symmetric=True (--symmetric) takes one triangle, but both are filled, and they differ"
        );
        Ok(matrix)
    }

    /// Works out every cost. Gives nothing if it was stopped.
    pub(crate) fn tabulate(costs: &dyn Implicit, stop: &Stop) -> Option<Self> {
        let (size, symmetric) = (costs.sites(), costs.is_symmetric());
        let mut entries = vec![0.0; size * size];
        par::map_mut(&mut Vec::from_iter(entries.chunks_mut(size.max(1))), |from, row| {
            if !stop.is_due() {
                costs.fill_row(from as Site, &mut row[..if symmetric { from } else { size }]);
                row[from] = 0.0;
            }
        });
        (!stop.is_due()).then_some(())?;
        if symmetric {
            pairs(size).for_each(|[below, above]| entries[above] = entries[below]);
        }
        Some(Self { entries: entries.into(), size, symmetric, heights: Vec::new() })
    }

    /// Whether all entries on one side of the diagonal are zero.
    pub fn is_triangle(entries: &[f64], size: usize) -> bool {
        (0..2).any(|side| pairs(size).all(|pair| entries[pair[side]] == 0.0))
    }

    pub(crate) fn borrowed(&self) -> Matrix<'_> {
        Matrix { entries: Cow::Borrowed(&self.entries), heights: self.heights.clone(), ..*self }
    }

    /// Makes the matrix symmetric: each cost becomes the mean of its two ways. `heights` are such
    /// that the entry below the diagonal, less the climb, is near that mean.
    pub(crate) fn level(&mut self, heights: Vec<f64>) {
        (self.heights, self.symmetric) = (heights, true);
    }

    /// What the costs from a city gain, and those to it lose, below the diagonal.
    #[inline]
    pub(super) fn height(&self, city: Site) -> f64 {
        self.heights.get(city as usize).copied().unwrap_or(0.0)
    }

    /// Whether each pair's costs pass a test, which gets their row, column, and the cost each way.
    pub(crate) fn all_pairs(&self, mut test: impl FnMut([usize; 2], [f64; 2]) -> bool) -> bool {
        cells(self.size).all(|[a, b]| {
            test([a, b], [a * self.size + b, b * self.size + a].map(|at| self.entries[at]))
        })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The entries, row by row.
    pub fn entries(&self) -> &[f64] {
        &self.entries
    }

    /// The costs from one city.
    #[inline]
    pub(super) fn row(&self, from: Site) -> &[f64] {
        &self.entries[from as usize * self.size..][..self.size]
    }
}

/// The entries that `is_suspect` accepts, with their indices. Blocks without any are passed quickly.
fn suspects(
    entries: &[f64],
    is_suspect: impl Fn(&f64) -> bool + Copy,
) -> impl Iterator<Item = (usize, f64)> {
    const BLOCK: usize = 64;
    let blocks = (0..).step_by(BLOCK).zip(entries.chunks(BLOCK));
    let suspect =
        blocks.filter(move |(_, block)| block.iter().fold(false, |any, at| any | is_suspect(at)));
    suspect.flat_map(move |(first, block)| {
        (first..).zip(block.iter().copied()).filter(move |at| is_suspect(&at.1))
    })
}

/// Refuses a matrix whose only negative entry is a number that people write for "no road".
fn refuse_a_marker(entries: &[f64], size: usize) -> Result<()> {
    // Without the first entry, each run of `size + 1` ends on the diagonal.
    let costs = || entries[1..].chunks(size + 1).flat_map(|run| &run[..size]).copied();
    let mut negative = suspects(entries, |cost| *cost < 0.0).filter(|at| at.0 % (size + 1) != 0);
    let Some((_, marker)) = negative.find(|at| at.1.is_finite()) else { return Ok(()) };
    let usual = marker == entries[0]
        || marker == -1.0
        || [99.0, 999.0, 9999.0, 99999.0].contains(&-marker.trunc());
    require!(
        !usual || negative.any(|at| at.1 != marker) || costs().all(|c| c.abs() == 1.0),
        "distances: {marker} is the only negative entry. If it marks a missing edge, give \
         missing={marker} (--missing {marker}); if it is a cost, give missing=inf (--missing inf)"
    );
    Ok(())
}

/// If one triangle holds only zeros or blanks, fills it from the other, where that is asked for.
fn mirror_a_triangle(entries: &mut [f64], size: usize, conventions: Conventions) -> Result<()> {
    let is_blank = |entry: f64| entry == 0.0 || (entry.is_nan() && conventions.symmetric.is_some());
    let is_empty = |&side: &usize| pairs(size).all(|pair| is_blank(entries[pair[side]]));
    let Some(empty) = (0..2).find(is_empty) else { return Ok(()) };
    if conventions.symmetric.is_some() {
        pairs(size).for_each(|pair| entries[pair[empty]] = entries[pair[1 - empty]]);
        return Ok(());
    }
    require!(
        pairs(size).all(|pair| is_blank(entries[pair[1 - empty]])),
        "distances: every entry {} the diagonal is 0. If the other triangle holds the costs both \
         ways, give symmetric=True (--symmetric); if those edges are free, give symmetric=False \
         (--no-symmetric)",
        ["below", "above"][empty]
    );
    Ok(())
}

/// City `i` is site `i`.
impl Source for Matrix<'_> {
    #[inline]
    fn cost(&self, from: Site, to: Site) -> f64 {
        match from.max(to) {
            FREE_END => 0.0,
            _ if self.heights.is_empty() => self.row(from)[to as usize],
            _ => self.row(from)[to as usize] / 2.0 + self.row(to)[from as usize] / 2.0,
        }
    }

    fn cost_table(&self, from: &[Site], to: &[Site]) -> Vec<f64> {
        let mut table = Vec::with_capacity(from.len() * to.len());
        for &from in from {
            if from == FREE_END || !self.heights.is_empty() {
                table.extend(to.iter().map(|&to| self.cost(from, to)));
            } else {
                let row = self.row(from);
                table.extend(to.iter().map(|&to| row.get(to as usize).copied().unwrap_or(0.0)));
            }
        }
        table
    }

    /// The mean of both ways would read a column, at a cache miss for each entry.
    fn rough_row(&self, from: Site, to: &[Site]) -> Vec<f64> {
        if from == FREE_END || self.heights.is_empty() {
            return self.cost_table(&[from], to);
        }
        let (row, height) = (self.row(from), self.height(from));
        let levelled = |to: Site| Some(row.get(to as usize)? + height - self.height(to));
        to.iter().map(|&to| levelled(to).unwrap_or(0.0)).collect()
    }

    fn is_whole(&self) -> bool {
        let is_whole = |row: usize| {
            let costs = self.row(row as Site).iter().enumerate();
            costs.fold(true, |all, (to, &cost)| {
                all & ((to == row) | (cost.abs() >= 2f64.powi(52)) | (cost == (cost as i64) as f64))
            })
        };
        self.heights.is_empty() && (0..self.size).all(is_whole)
    }

    fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    fn piece(&self, Window { sites, exits, .. }: Window, _stop: &Stop) -> Piece<'_> {
        Piece::Matrix(MatrixPiece::new(self.borrowed(), sites, exits))
    }
}
