//! Tables of points or strokes, as people save them.
//!
//! The first lines tell the separator ([`dialect`]), where the header and the data begin
//! ([`survey`]), and which columns hold the coordinates ([`columns`]). The rest is streamed.

pub mod columns;
pub mod dialect;
mod margins;
pub mod matrix;
mod names;
pub mod numbers;
pub mod places;
mod survey;

use claec_tsp_core::{Norm, memory};
use csv::ByteRecord;

use self::dialect::Dialect;
use self::numbers::{Numbers, numeric_cells, rough_number};
use self::survey::Survey;
use crate::error::{Result, invalid, require};
use crate::input::{Input, ReadOptions};
use crate::rows::Rows;
use crate::stream::Text;
use crate::text::shown;

pub fn read(text: Text<'_>, options: &ReadOptions) -> Result<Input> {
    let (dialect, sample) = Dialect::detect(&text)?;
    let survey = Survey::new(&sample, dialect, options)?;
    if options.kind.is_none() && options.columns.is_empty() && survey.header.is_none() {
        let cells = sample.iter().filter(|row| row.0 >= survey.first_line).flat_map(|row| &row.1);
        refuse_a_small_matrix(&cells.filter_map(rough_number).collect::<Vec<_>>())?;
    }
    let chosen = columns::choose(&survey.headings, options)?;
    let label = |column: usize| survey.headings[column].label(column);

    // A lone column has shown no separator. Written with commas, its cells get their quotes back.
    let separator = if survey.headings.len() == 1 { b',' } else { dialect.separator() };
    let mut rows = options.keep_rows.then(|| Rows::new(survey.header.as_ref(), separator));
    let (mut numbers, mut values) = (Numbers::new(dialect, options.decimal)?, Vec::new());
    let (mut records, mut record) = (dialect.records(text.into_stream()), ByteRecord::new());
    let (width, globe) = (survey.headings.len(), chosen.metric.norm == Norm::Haversine);
    let mut total = None;
    'rows: while let Some(line) = records.next(&mut record)? {
        if line < survey.first_line {
            continue;
        }
        let before = values.len();
        memory::grow(&mut values, chosen.indices.len())?;
        for (axis, &column) in chosen.indices.iter().enumerate() {
            let cell = record.get(column).unwrap_or_default().trim_ascii();
            let value = match chosen.parts {
                Some(parts) => places::parse(cell).map(|place| place.0[parts[axis]]),
                None => numbers.parse(line, cell)?,
            };
            match value.filter(|value| value.is_finite()) {
                Some(value) if globe && axis % 2 == 0 && value.abs() > 90.0 => {
                    return Err(invalid!(
                        "line {line}: {} is {value}, which is no latitude; for a plane, give the \
                         metric euclidean",
                        label(column)
                    ));
                }
                Some(value) => values.push(value),
                // A name may start with `#` too, and its row is then as wide as the others.
                None if dialect::is_comment(&record)
                    && (record.len() != width
                        || chosen.indices.contains(&0)
                        || numeric_cells(&record) == 0) =>
                {
                    values.truncate(before);
                    continue 'rows;
                }
                None => {
                    let (label, cell) = (label(column), shown(cell));
                    return Err(invalid!("line {line}: {label} is {cell}, not a finite number"));
                }
            }
        }
        require!(
            dialect.fits(&record, width, survey.usual_width),
            "line {line} has {} cells, but the table has {width} columns; quote text that holds \
             the separator",
            record.len()
        );
        if dialect::is_total(&record[0]) {
            total = Some((line, values.len()));
        }
        if let Some(rows) = &mut rows {
            rows.push(&record, width)?;
        }
    }
    numbers.finish()?;
    if let Some((line, end)) = total {
        let sums = ends_in_sums(&values[..end], chosen.indices.len());
        require!(!sums, "line {line} holds the columns' totals; remove it");
    }
    let count = values.len() / chosen.indices.len();
    require!(count > 0, "the table has a header, but no rows");
    if let Some((line, stated)) = survey.stated_count {
        require!(stated == count, "line {line} announces {stated} rows, but {count} follow");
    }
    values.shrink_to_fit();
    let input = match options.asks_for_vectors() {
        true => Input::of_coordinates(values.into(), chosen.indices.len(), chosen.metric)?,
        false => Input::of_rows(values, chosen.indices.len(), chosen.metric)?,
    };
    Ok(Input { rows, planar: chosen.planar, ..input })
}

/// Refuses three rows of three numbers with a zero diagonal: they may be points or distances.
pub fn refuse_a_small_matrix(values: &[f64]) -> Result<()> {
    require!(
        !matches!(values, [0.0, _, _, _, 0.0, _, _, _, 0.0]) || values.iter().all(|&at| at == 0.0),
        "three rows with a zero diagonal may be distances or points; say which with --matrix or \
         --points (kind= in Python)"
    );
    Ok(())
}

/// Whether the last row is the sum of two or more before it. A city may be called Total, too.
fn ends_in_sums(values: &[f64], width: usize) -> bool {
    let (rows, last) = values.split_at(values.len() - width);
    let sums_up = |(axis, stated): (usize, &f64)| {
        let sum: f64 = rows[axis..].iter().step_by(width).sum();
        (sum - stated).abs() <= 1e-3 * sum.abs()
    };
    rows.len() >= 2 * width && last.iter().enumerate().all(sums_up)
}
