//! A square table of distances, with or without names along its top and its side.

use claec_tsp_core::{Cities, Matrix};
use csv::ByteRecord;

use super::dialect::{Dialect, Numbers, filled_width, is_comment, numeric_cells, rough_number};
use super::rows::Rows;
use super::survey::is_frame_header;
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
    let is_data = |row: &ByteRecord| {
        !is_comment(row) && !is_frame_header(row) && 2 * numeric_cells(row) >= filled_width(row)
    };
    let mut first = sample
        .iter()
        .position(|row| is_data(&row.1) && row.1.len() > 1)
        .ok_or_else(|| invalid!("found no row of distances"))?;
    // Numbers along the top are names if the corner is blank and the same numbers run down the side.
    let names_below = |top: &ByteRecord| {
        top.iter().skip(1).zip(&sample[first + 1..]).all(|(name, row)| name == &row.1[0])
    };
    if sample.len() > first + 1
        && rough_number(&sample[first].1[0]).is_none()
        && names_below(&sample[first].1)
    {
        first += 1;
    }
    let (first_line, row) = &sample[first];
    let above =
        first.checked_sub(1).map(|at| &sample[at].1).filter(|above| above.len() == row.len());
    let is_text = rough_number(&row[0]).is_none() && !is_blank(&row[0]);
    let labelled = is_text
        || above.is_some_and(|above| is_blank(&above[0]) || above[1] == row[0] && row[0] != *b"0");
    let skip = usize::from(labelled);
    let size = filled_width(row) - skip;
    weights::reserve(size)?;

    let mut names = Rows::new(Some(&ByteRecord::from(vec!["name"])), dialect.separator());
    let (mut numbers, mut entries) = (Numbers::new(dialect, options.decimal)?, Vec::new());
    let (mut records, mut record, mut count) =
        (dialect.records(text.into_stream()), ByteRecord::new(), 0);
    while let Some(line) = records.next(&mut record)? {
        if line < *first_line || (is_comment(&record) && !labelled) {
            continue;
        }
        require!(
            count < size,
            "line {line}: more rows than the {size} columns; a matrix is square"
        );
        require!(
            dialect.fits(&record, size + skip),
            "line {line} has {} cells, not {}",
            record.len(),
            size + skip
        );
        for column in 0..size {
            let cell = record.get(column + skip).unwrap_or_default().trim_ascii();
            let entry = numbers.parse(line, cell)?.or((column == count).then_some(0.0));
            entries.push(entry.ok_or_else(|| {
                invalid!(
                    "line {line}: {} is not a distance; write a missing edge as inf",
                    shown(cell)
                )
            })?);
        }
        names.push(&record, skip);
        count += 1;
    }
    numbers.finish()?;
    require!(count == size, "{count} rows of {size} distances; a matrix is square");
    Ok(Input {
        rows: labelled.then_some(names),
        ..Cities::Matrix(Matrix::new(entries, size)?).into()
    })
}

fn is_blank(cell: &[u8]) -> bool {
    matches!(cell.trim_ascii(), b"" | b"-")
}
