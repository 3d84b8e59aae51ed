//! Finds a table's header and its first row of data among titles and comments.
//!
//! A line is passed over only if it cannot be a damaged row: losing a city silently is worse than
//! an error.

use csv::ByteRecord;

use super::columns::{self, Heading};
use super::dialect::{Dialect, Sample, filled_width, is_comment, numeric_cells, rough_number};
use crate::error::{Result, invalid, require};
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
        let rows: Vec<&ByteRecord> = sample.iter().map(|row| &row.1).collect();
        let is_data = |row: &ByteRecord| {
            numeric_cells(row) >= 2 && !(is_comment(row) && dialect == Dialect::Whitespace)
        };
        let mut widths: Vec<usize> =
            rows.iter().filter(|row| is_data(row)).map(|row| row.len()).collect();
        widths.sort_unstable();
        let width = widths.get(widths.len() / 2).copied();
        // A title may hold numbers, but not the same number of cells with the same first one.
        let opens_with_number = |row: &ByteRecord| row.get(0).and_then(rough_number).is_some();
        let regular = |row: &ByteRecord| {
            is_data(row)
                && (Some(row.len()) == width
                    || dialect != Dialect::Whitespace
                    || opens_with_number(row))
        };
        let mut first = rows.iter().position(|row| regular(row)).unwrap_or(rows.len());
        if rows.get(first).is_some_and(|row| is_frame_header(row)) {
            first += 1;
        }

        let names = |row: &ByteRecord| names_in(row, dialect);
        let spans_table = |at: &usize| {
            width.is_none_or(|width| {
                dialect != Dialect::Whitespace || names(rows[*at]).len() == width
            })
        };
        let named = (0..first)
            .rev()
            .filter(spans_table)
            .find(|&at| columns::recognises(&names(rows[at]), options));
        let header = named.or_else(|| {
            let at = first.checked_sub(1).filter(spans_table)?;
            let filled = rows[at].iter().filter(|cell| !cell.trim_ascii().is_empty()).count();
            let full = filled >= 2 && filled_width(rows[at]) + 1 >= filled_width(rows.get(first)?);
            (full && (numeric_cells(rows[at]) == 0 || is_frame_header(rows[at]))).then_some(at)
        });
        let mut stated_count = None;
        match header {
            Some(at) => first = at + 1,
            None if width.is_none() => {
                return Err(invalid!(
                    "line {}: found no header with x and y or lat and lon, and no row with two \
                     numbers",
                    sample[0].0
                ));
            }
            None => {
                let damaged = |row: &ByteRecord| {
                    !is_comment(row)
                        && numeric_cells(row) > 0
                        && (Some(row.len()) == width || opens_with_number(row))
                };
                while let Some(row) =
                    first.checked_sub(1).map(|at| rows[at]).filter(|row| damaged(row))
                {
                    let count = text::number(row[0].trim_ascii())
                        .and_then(text::index)
                        .filter(|_| row.len() == 1);
                    if let Some(count) = count {
                        stated_count = Some((sample[first - 1].0, count as usize));
                        break;
                    }
                    first -= 1;
                }
            }
        }

        let data: Vec<&ByteRecord> =
            rows[first..].iter().copied().filter(|row| is_data(row) || !is_comment(row)).collect();
        let mut names = header.map(|at| names(rows[at]));
        // R writes no name above its row labels.
        if let Some(names) = names.as_mut().filter(|names| {
            !data.is_empty() && data.iter().all(|row| filled_width(row) == names.len() + 1)
        }) && data.iter().zip(1..).all(|(row, number)| row[0] == *number.to_string().as_bytes())
        {
            names.insert(0, String::new());
        }
        require!(
            header.is_some() || !opens_with_a_preamble(&data),
            "line {} may be a header or a city; remove it, or write it with decimal points",
            sample[first].0
        );
        let usual_width = width.unwrap_or(0);
        let width = names.as_ref().map_or(usual_width, Vec::len);
        let heading = |column: usize| {
            let cells = data.iter().map(|row| row.get(column).and_then(rough_number));
            Heading::new(
                names.as_ref().map(|names| names[column].clone()),
                &cells.collect::<Vec<_>>(),
            )
        };
        Ok(Self {
            headings: (0..width).map(heading).collect(),
            header: header.map(|at| match dialect {
                Dialect::Separated(_) if rows[at].len() == width && !is_comment(rows[at]) => {
                    rows[at].clone()
                }
                _ => names.iter().flatten().collect(),
            }),
            first_line: header.map_or_else(|| sample[first].0, |at| sample[at].0 + 1),
            usual_width,
            stated_count,
        })
    }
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
