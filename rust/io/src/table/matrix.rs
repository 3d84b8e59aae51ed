//! A square table of distances, with or without names along its top and its side.

use claec_tsp_core::{Cities, Matrix, memory};
use csv::ByteRecord;

use super::dialect::{Dialect, filled_width, is_comment, is_total};
use super::frame::{Frame, is_blank};
use super::numbers::{Numbers, numeric_cells};
use super::rows::Rows;
use crate::error::{Result, invalid, require};
use crate::input::{Input, ReadOptions};
use crate::labelled::Labelled;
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

    let mut numbers = Numbers::new(dialect, options.decimal)?;
    let (mut records, mut record) = (dialect.records(text.into_stream()), ByteRecord::new());
    // The filled cells of each row, one row after another, and each row's line and width.
    let (mut entries, mut lines, mut widths) = (Vec::new(), Vec::new(), Vec::new());
    let (mut side, mut triangular) = (Vec::new(), true);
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
        side.extend(record.iter().take(skip).map(Vec::from));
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
    let labelled = Labelled { entries, top: frame.top.unwrap_or_default(), side };
    let (matrix, names) = labelled.finish(|row| format!("line {}", lines[row.min(size - 1)]))?;
    let rows = frame.named.then(|| Rows::of_names(&names, dialect.separator()));
    Ok(Input { rows, ..Cities::Matrix(matrix).into() })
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
