//! A square table of distances, with or without names along its top and its side.

use std::collections::HashMap;

use claec_tsp_core::{Cities, Matrix, memory};
use csv::ByteRecord;

use super::dialect::{Dialect, filled_width, is_comment, is_total};
use super::frame::{Frame, is_blank};
use super::numbers::{Numbers, numeric_cells};
use super::rows::Rows;
use crate::error::{Result, invalid, require};
use crate::input::{Input, ReadOptions};
use crate::source::Text;
use crate::text::shown;
use crate::weights;

pub fn read(text: Text<'_>, options: &ReadOptions) -> Result<Input> {
    require!(
        options.metric.is_none() && options.columns.is_empty(),
        "a matrix takes no metric and no columns"
    );
    let (dialect, sample) = Dialect::detect(text.head())?;
    let frame = Frame::find(&sample).ok_or_else(|| invalid!("found no row of plain numbers"))?;
    let (mut size, skip) = (frame.size, usize::from(frame.named));
    weights::reserve(size)?;

    let mut names = Rows::new(Some(&ByteRecord::from(vec!["name"])), dialect.separator());
    let mut numbers = Numbers::new(dialect, options.decimal)?;
    let (mut records, mut record) = (dialect.records(text.into_stream()), ByteRecord::new());
    // The filled cells of each row, one row after another, and each row's line and width.
    let (mut entries, mut lines, mut widths) = (Vec::new(), Vec::new(), Vec::new());
    let mut triangular = true;
    while let Some(line) = records.next(&mut record)? {
        if line < frame.first_line || (is_comment(&record) && numeric_cells(&record) + 1 < size) {
            continue;
        }
        let (row, width) = (lines.len(), filled_width(&record).saturating_sub(skip));
        triangular &= width <= row + 1;
        if triangular && row >= size && width >= row {
            size = row + 1;
            Matrix::check_size(size)?;
        }
        require!(row <= size, "line {line}: more rows than the {size} columns; a matrix is square");
        require!(width <= size, "line {line} has {} cells, not {}", record.len(), size + skip);
        require!(
            !is_total(&record[0]),
            "line {line} looks like a row of totals; remove it and its column"
        );
        for (column, cell) in record.iter().skip(skip).take(width).enumerate() {
            let cell = cell.trim_ascii();
            let blank = || (is_blank(cell) || column == row).then_some(f64::NAN);
            let entry = numbers.parse(line, cell)?.or_else(blank);
            entries.push(
                entry.ok_or_else(|| invalid!("line {line}: {} is not a distance", shown(cell)))?,
            );
        }
        names.push(&record, skip);
        lines.push(line);
        widths.push(width);
    }
    numbers.finish()?;
    // pandas numbers the columns when it leaves out the index.
    let numbered = || entries[..widths[0]].iter().copied().eq((0..size).map(|at| at as f64));
    if lines.len() == size + 1 && !frame.named && numbered() {
        entries.drain(..widths.remove(0));
        lines.remove(0);
    }
    require!(lines.len() == size, "{} rows of {size} distances; a matrix is square", lines.len());
    pad_rows(&mut entries, &widths)?;
    if let Some(top) = frame.top.filter(|_| frame.named) {
        align_columns(&mut entries, &top, &names);
    }
    fill_blanks(&mut entries, &lines)?;
    Ok(Input {
        rows: frame.named.then_some(names),
        ..Cities::Matrix(Matrix::new(entries, size)?).into()
    })
}

/// Makes rows of these widths square, with NaN in the cells that they lack.
fn pad_rows(entries: &mut Vec<f64>, widths: &[usize]) -> Result<()> {
    let (size, mut end) = (widths.len(), entries.len());
    memory::require_room(8 * (size * size - end) as u64, &format!("a matrix of {size} cities"))?;
    entries.resize(size * size, f64::NAN);
    for (row, &width) in widths.iter().enumerate().rev() {
        entries.copy_within(end - width..end, row * size);
        entries[row * size..][width..size].fill(f64::NAN);
        end -= width;
    }
    Ok(())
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
