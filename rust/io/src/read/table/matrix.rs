//! A square table of distances, with or without names along its top and its side.

use claec_tsp_core::{Cities, Matrix, memory};
use csv::ByteRecord;

use super::dialect::{Dialect, filled_width, is_comment, is_total};
use super::margins::{Margins, is_blank};
use super::numbers::{Numbers, numeric_cells};
use crate::error::{Result, invalid, require};
use crate::input::{Input, ReadOptions};
use crate::read::labelled::Labelled;
use crate::read::weights;
use crate::rows::Rows;
use crate::stream::Text;
use crate::text::shown;

pub fn read(text: Text<'_>, options: &ReadOptions) -> Result<Input> {
    require!(
        options.metric.is_none() && options.columns.is_empty(),
        "a matrix takes no metric and no columns"
    );
    let (dialect, sample) = Dialect::detect(&text)?;
    let margins = Margins::find(&sample).ok_or_else(|| {
        invalid!("found no row of plain numbers; write a time such as 1:05 as 65")
    })?;
    let (mut size, skip) = (margins.size, margins.labels);
    weights::reserve(size)?;

    let mut numbers = Numbers::new(dialect, options.decimal)?;
    let (mut records, mut record) = (dialect.records(text.into_stream()), ByteRecord::new());
    // The filled cells of each row, one row after another, and each row's line and width.
    let (mut entries, mut lines, mut widths) = (Vec::new(), Vec::new(), Vec::new());
    let (mut labels, mut triangular) = (vec![Vec::new(); skip], true);
    while let Some(line) = records.next(&mut record)? {
        if line < margins.first_line || (is_comment(&record) && numeric_cells(&record) + 1 < size) {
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
        memory::grow(&mut entries, width)?;
        for (column, cell) in record.iter().skip(skip).take(width).enumerate() {
            let cell = cell.trim_ascii();
            let blank = || (is_blank(cell) || column == row).then_some(f64::NAN);
            let entry = numbers.parse(line, cell)?.or_else(blank);
            entries.push(
                entry.ok_or_else(|| invalid!("line {line}: {} is not a distance", shown(cell)))?,
            );
        }
        labels.iter_mut().zip(&record).for_each(|(column, cell)| column.push(cell.to_vec()));
        lines.push(line);
        widths.push(width);
    }
    numbers.finish()?;
    // pandas numbers the columns when it leaves out the index.
    let numbered = || entries[..widths[0]].iter().copied().eq((0..size).map(|at| at as f64));
    if lines.len() == size + 1 && skip == 0 && numbered() {
        entries.drain(..widths.remove(0));
        lines.remove(0);
    }
    require!(lines.len() == size, "{} rows of {size} distances; a matrix is square", lines.len());
    pad_rows(&mut entries, &widths)?;
    let labelled = Labelled::new(entries, margins.top.unwrap_or_default(), labels);
    let (matrix, names) =
        labelled.finish(options.conventions, |row| format!("line {}", lines[row.min(size - 1)]))?;
    let rows = (skip > 0).then(|| Rows::of_names(&names, dialect.separator())).transpose()?;
    Ok(Input { rows, ..Cities::Matrix(matrix).into() })
}

/// Makes rows of these widths square, with NaN in the cells that they lack.
fn pad_rows(entries: &mut Vec<f64>, widths: &[usize]) -> Result<()> {
    let (size, mut end) = (widths.len(), entries.len());
    memory::grow(entries, size * size - end)?;
    entries.resize(size * size, f64::NAN);
    for (row, &width) in widths.iter().enumerate().rev() {
        entries.copy_within(end - width..end, row * size);
        entries[row * size..][width..size].fill(f64::NAN);
        end -= width;
    }
    Ok(())
}
