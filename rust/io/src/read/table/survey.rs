//! Finds a table's header and its first row of data among titles and comments.
//!
//! A line is passed over only if it cannot be a damaged row: losing a city silently is worse than
//! an error.

use csv::ByteRecord;

use super::columns::{self, Cell, Heading};
use super::dialect::{Dialect, Sample, filled_width, is_comment};
use super::numbers::{numeric_cells, rough_number};
use super::places;
use crate::error::{Result, require};
use crate::input::ReadOptions;
use crate::text;

pub struct Survey {
    pub header: Option<ByteRecord>,
    pub headings: Vec<Heading>,
    /// The number of cells in most rows.
    pub usual_width: usize,
    /// The line on which the data begin.
    pub first_line: u64,
    /// A line that holds only the number of rows, as in Concorde's `.dat` files.
    pub stated_count: Option<(u64, usize)>,
}

impl Survey {
    pub fn new(sample: &Sample, dialect: Dialect, options: &ReadOptions) -> Result<Self> {
        let top = Top::new(sample, dialect);
        let regular = top.first_regular_row();
        let header = top.header_above(regular, options);
        require!(
            header.is_some() || top.width.is_some(),
            "line {}: this is no format that claec-tsp reads: it is not TSPLIB, and has no header with \
             x and y or lat and lon, and no row with two numbers; an address needs its coordinates",
            sample[0].0
        );
        let (first, stated_count) = match header {
            Some(at) => (at + 1, None),
            None => top.reach_back(regular),
        };
        let mut data = top.rows[first..].to_vec();
        data.retain(|row| top.is_data(row) || !is_comment(row));
        require!(
            header.is_some() || !opens_with_a_preamble(&data),
            "line {} may be a header or a city; remove it, or write it with decimal points",
            sample[first].0
        );

        let names = header.map(|at| names_over(names_in(top.rows[at], dialect), &data));
        let usual_width = top.width.unwrap_or(0);
        let width = names.as_ref().map_or(usual_width, Vec::len);
        let heading = |column: usize| {
            let cell = |row: &&ByteRecord| {
                let cell = row.get(column).unwrap_or_default();
                rough_number(cell)
                    .filter(|_| places::parse(cell).is_none())
                    .map_or_else(|| Cell::text(cell), Cell::Number)
            };
            let cells: Vec<_> = data.iter().map(cell).collect();
            Heading::new(names.as_ref().map(|names| names[column].clone()), &cells)
        };
        let as_written = |row: &ByteRecord| match dialect {
            Dialect::Separated(_) if row.len() == width && !is_comment(row) => row.clone(),
            _ => names.iter().flatten().collect(),
        };
        Ok(Self {
            headings: (0..width).map(heading).collect(),
            header: header.map(|at| as_written(top.rows[at])),
            first_line: header.map_or_else(|| sample[first].0, |at| sample[at].0 + 1),
            usual_width,
            stated_count: stated_count.map(|count| (sample[first - 1].0, count)),
        })
    }
}

/// The first rows of a table.
struct Top<'a> {
    rows: Vec<&'a ByteRecord>,
    dialect: Dialect,
    /// The median number of cells in a row of data, if there is such a row.
    width: Option<usize>,
}

impl<'a> Top<'a> {
    fn new(sample: &'a Sample, dialect: Dialect) -> Self {
        let top = Self { rows: sample.iter().map(|row| &row.1).collect(), dialect, width: None };
        let mut widths: Vec<usize> =
            top.rows.iter().filter(|row| top.is_data(row)).map(|row| row.len()).collect();
        widths.sort_unstable();
        Self { width: widths.get(widths.len() / 2).copied(), ..top }
    }

    fn is_data(&self, row: &ByteRecord) -> bool {
        numeric_cells(row) >= 2 && !(is_comment(row) && self.dialect == Dialect::Whitespace)
    }

    /// A title may hold numbers, but it neither opens with one nor is as wide as the data.
    fn is_shaped_like_data(&self, row: &ByteRecord) -> bool {
        Some(row.len()) == self.width || row.get(0).and_then(rough_number).is_some()
    }

    /// The first row that is surely data.
    fn first_regular_row(&self) -> usize {
        let regular = |row: &&ByteRecord| {
            self.is_data(row)
                && (self.dialect != Dialect::Whitespace || self.is_shaped_like_data(row))
        };
        let first = self.rows.iter().position(regular);
        first.map_or(self.rows.len(), |at| at + usize::from(is_frame_header(self.rows[at])))
    }

    /// The nearest row above `first` that names coordinates, or else a full row of text just above.
    fn header_above(&self, first: usize, options: &ReadOptions) -> Option<usize> {
        let names = |at: usize| names_in(self.rows[at], self.dialect);
        let spans_table = |&at: &usize| {
            self.dialect != Dialect::Whitespace
                || self.width.is_none_or(|width| names(at).len() == width)
        };
        let mut above = (0..first).rev().filter(spans_table);
        above.find(|&at| columns::recognises(&names(at), options)).or_else(|| {
            let at = first.checked_sub(1).filter(spans_table)?;
            let row = self.rows[at];
            let filled = row.iter().filter(|cell| !cell.trim_ascii().is_empty()).count();
            let full = filled >= self.rows.get(first)?.len().min(2)
                && filled_width(row) + 1 >= filled_width(self.rows.get(first)?);
            (full && (numeric_cells(row) == 0 || is_frame_header(row))).then_some(at)
        })
    }

    /// Takes in the rows above `first` that may be damaged data, so that they are reported.
    /// Returns the new first row, and the row count if the line above it gives one.
    fn reach_back(&self, first: usize) -> (usize, Option<usize>) {
        for (at, row) in self.rows[..first].iter().enumerate().rev() {
            if is_comment(row) || numeric_cells(row) == 0 || !self.is_shaped_like_data(row) {
                return (at + 1, None);
            }
            let count = text::number(row[0].trim_ascii()).and_then(text::index);
            if let Some(count) = count.filter(|_| row.len() == 1) {
                return (at + 1, Some(count as usize));
            }
        }
        (0, None)
    }
}

/// A name for each column of the data. R writes none above its row numbers.
fn names_over(mut names: Vec<String>, data: &[&ByteRecord]) -> Vec<String> {
    let numbered = |(row, number): (&&ByteRecord, usize)| {
        filled_width(row) == names.len() + 1 && row[0] == *number.to_string().as_bytes()
    };
    if !data.is_empty() && data.iter().zip(1..).all(numbered) {
        names.insert(0, String::new());
    }
    names
}

/// Whether the only row without decimal points is the first, and reads `0,1` as pandas writes it,
/// or gives the table's size.
fn opens_with_a_preamble(rows: &[&ByteRecord]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let reads = |cell: &[u8], number: usize| cell == number.to_string().as_bytes();
    let numbers_columns = first.iter().zip(0..).all(|(cell, at)| reads(cell, at));
    let gives_size = first.len() == 2
        && reads(&first[1], 2)
        && (reads(&first[0], rest.len()) || rest.len() >= 150 && !first[0].contains(&b'.'));
    rest.len() >= 3
        && (numbers_columns || gives_size)
        && rest.iter().all(|row| row.iter().all(|cell| cell.contains(&b'.')))
}

/// The header that pandas writes for a frame without column names: `,0,1`.
fn is_frame_header(row: &ByteRecord) -> bool {
    row.len() > 2
        && row[0].is_empty()
        && row.iter().skip(1).zip(0..).all(|(cell, at)| cell == at.to_string().as_bytes())
}

/// A row's cells as column names, without the `#` that NumPy puts before a header.
fn names_in(row: &ByteRecord, dialect: Dialect) -> Vec<String> {
    let mut names: Vec<String> =
        row.iter().map(|cell| String::from_utf8_lossy(cell).trim().to_owned()).collect();
    match names[0].strip_prefix('#').map(str::trim_start) {
        Some("") if dialect == Dialect::Whitespace => drop(names.remove(0)),
        Some("") | None => {}
        Some(name) => names[0] = name.to_owned(),
    }
    names
}
