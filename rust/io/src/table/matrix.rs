//! A square table of distances, with or without names along its top and its side.

use std::collections::HashMap;

use claec_tsp_core::{Cities, Matrix};
use csv::ByteRecord;

use super::dialect::{
    Dialect, Numbers, Sample, filled_width, is_comment, is_total, numeric_cells, rough_number,
};
use super::rows::Rows;
use crate::error::{Result, invalid, require};
use crate::input::{Input, ReadOptions};
use crate::source::Text;
use crate::text::shown;
use crate::weights;

/// Where the distances lie in the table.
struct Frame {
    first_line: u64,
    size: usize,
    /// The names along the top, without the corner.
    top: Option<Vec<Vec<u8>>>,
    /// Whether each row starts with a name.
    named: bool,
}

impl Frame {
    fn find(sample: &Sample) -> Option<Self> {
        let uncommented = || sample.iter().filter(|row| !is_comment(&row.1));
        let width =
            uncommented().filter(|row| numeric_cells(&row.1) > 0).map(|row| row.1.len()).max()?;
        let is_title = |row: &ByteRecord| {
            (row.len() + 1 < width && &row[0] != b"0")
                || (filled_width(row) < 2 && numeric_cells(row) == 0)
        };
        let mut rows: Vec<_> = uncommented().skip_while(|row| is_title(&row.1)).collect();
        // Of several lines of text, the last names the columns.
        let texts = rows.iter().take_while(|row| numeric_cells(&row.1) == 0).count();
        rows.drain(..texts.saturating_sub(1));
        let (head, below) = (&rows.first()?.1, &rows[1..]);
        let worded = head.iter().skip(1).any(is_word) && 2 * numeric_cells(head) < head.len();
        let numbered = !worded && has_numbers_for_names(head, below);
        let data = if worded || numbered { below } else { &rows[..] };
        let cornered = worded && is_blank(&head[0]);
        let named = numbered || cornered || data.get(1).is_some_and(|row| is_word(&row.1[0]));
        let filled = rows.iter().map(|row| filled_width(&row.1)).max()?;
        // A blank diagonal leaves the last row short, and a lower triangle every row.
        let size =
            filled.checked_sub(named.into())?.max(data.len().min(width - usize::from(named)));
        let names =
            || head.iter().take(filled_width(head)).skip(filled_width(head).saturating_sub(size));
        let top =
            (worded || numbered).then(|| names().map(|name| name.trim_ascii().to_vec()).collect());
        Some(Self { first_line: data.first()?.0, size, top, named })
    }
}

/// Whether a first row of numbers names the columns. A symmetric matrix also has the same numbers
/// along its top and its side, but its corner is then like the rest of its diagonal.
fn has_numbers_for_names(head: &ByteRecord, below: &[&(u64, ByteRecord)]) -> bool {
    let names = || head.iter().take(filled_width(head)).skip(1);
    let counts = |from: usize| {
        names().zip(from..).all(|(name, number)| name == number.to_string().as_bytes())
    };
    let like_corner =
        below.iter().zip(1..).all(|(row, at)| row.1.get(at).is_none_or(|cell| cell == &head[0]));
    rough_number(&head[0]).is_none()
        && below.iter().all(|row| names().any(|name| name == &row.1[0]))
        && (!like_corner || counts(0) || counts(1))
}

fn is_word(cell: &[u8]) -> bool {
    rough_number(cell).is_none() && !is_blank(cell)
}

fn is_blank(cell: &[u8]) -> bool {
    matches!(cell.trim_ascii(), b"" | b"-" | b"NA")
}

pub fn read(text: Text<'_>, options: &ReadOptions) -> Result<Input> {
    require!(
        options.metric.is_none() && options.columns.is_empty(),
        "a matrix takes no metric and no columns"
    );
    let (dialect, sample) = Dialect::detect(text.head())?;
    let frame = Frame::find(&sample).ok_or_else(|| invalid!("found no row of plain numbers"))?;
    let (size, skip) = (frame.size, usize::from(frame.named));
    weights::reserve(size)?;

    let mut names = Rows::new(Some(&ByteRecord::from(vec!["name"])), dialect.separator());
    let (mut numbers, mut entries) = (Numbers::new(dialect, options.decimal)?, Vec::new());
    let (mut records, mut record, mut lines) =
        (dialect.records(text.into_stream()), ByteRecord::new(), Vec::new());
    while let Some(line) = records.next(&mut record)? {
        if line < frame.first_line || (is_comment(&record) && numeric_cells(&record) + 1 < size) {
            continue;
        }
        require!(
            lines.len() <= size,
            "line {line}: more rows than the {size} columns; a matrix is square"
        );
        require!(
            filled_width(&record) <= size + skip,
            "line {line} has {} cells, not {}",
            record.len(),
            size + skip
        );
        require!(
            !is_total(&record[0]),
            "line {line} looks like a row of totals; remove it and its column"
        );
        for column in 0..size {
            let cell = record.get(column + skip).unwrap_or_default().trim_ascii();
            let entry = numbers
                .parse(line, cell)?
                .or((is_blank(cell) || column == lines.len()).then_some(f64::NAN));
            entries.push(
                entry.ok_or_else(|| invalid!("line {line}: {} is not a distance", shown(cell)))?,
            );
        }
        names.push(&record, skip);
        lines.push(line);
    }
    numbers.finish()?;
    // pandas numbers the columns when it leaves out the index.
    if lines.len() == size + 1
        && entries.iter().take(size).zip(0..).all(|(&entry, at)| entry == f64::from(at))
    {
        entries.drain(..size);
        lines.remove(0);
    }
    require!(lines.len() == size, "{} rows of {size} distances; a matrix is square", lines.len());
    if let Some(top) = frame.top.filter(|_| frame.named) {
        align_columns(&mut entries, &top, &names);
    }
    fill_blanks(&mut entries, &lines)?;
    Ok(Input {
        rows: frame.named.then_some(names),
        ..Cities::Matrix(Matrix::new(entries, size)?).into()
    })
}

/// Puts the columns in the order of the rows, if the two have the same names.
fn align_columns(entries: &mut [f64], top: &[Vec<u8>], side: &Rows) {
    let mut columns: HashMap<&[u8], usize> = top.iter().map(Vec::as_slice).zip(0..).collect();
    let size = entries.len().isqrt();
    let order: Option<Vec<usize>> =
        (0..size).map(|row| columns.remove(side.row(row).next()?.trim_ascii())).collect();
    if let Some(order) = order.filter(|order| !order.is_sorted()) {
        for row in entries.chunks_mut(size) {
            let aligned: Vec<f64> = order.iter().map(|&column| row[column]).collect();
            row.copy_from_slice(&aligned);
        }
    }
}

/// Gives a blank diagonal zeros, and a wholly blank triangle the entries of the other.
fn fill_blanks(entries: &mut [f64], lines: &[u64]) -> Result<()> {
    let size = lines.len();
    let pairs = || {
        (0..size)
            .flat_map(|row| (0..row).map(move |column| [row * size + column, column * size + row]))
    };
    if let Some(blank) = (0..2).find(|&side| pairs().all(|pair| entries[pair[side]].is_nan())) {
        pairs().for_each(|pair| entries[pair[blank]] = entries[pair[1 - blank]]);
    }
    entries
        .iter_mut()
        .step_by(size + 1)
        .filter(|entry| entry.is_nan())
        .for_each(|entry| *entry = 0.0);
    match entries.iter().position(|entry| entry.is_nan()) {
        Some(at) => Err(invalid!(
            "line {}: distance {} is blank; write a missing edge as inf",
            lines[at / size],
            at % size + 1
        )),
        None => Ok(()),
    }
}
