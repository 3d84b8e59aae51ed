//! Tables of points or strokes, as people save them.
//!
//! The first lines tell the separator ([`dialect`]), where the header and the data begin
//! ([`survey`]), and which columns hold the coordinates ([`columns`]). The rest is streamed.

pub mod columns;
mod dialect;
mod frame;
pub mod ids;
pub mod matrix;
mod names;
mod numbers;
pub mod rows;
mod survey;

use csv::ByteRecord;

use self::dialect::Dialect;
use self::numbers::{Numbers, numeric_cells};
use self::rows::Rows;
use self::survey::Survey;
use crate::error::{Result, invalid, require};
use crate::input::{self, Input, ReadOptions};
use crate::source::Text;
use crate::text::shown;

pub fn read(text: Text<'_>, options: &ReadOptions) -> Result<Input> {
    let (dialect, sample) = Dialect::detect(text.head())?;
    let survey = Survey::new(&sample, dialect, options)?;
    let chosen = columns::choose(&survey.headings, options)?;
    let label = |column: usize| survey.headings[column].label(column);

    let mut rows =
        options.keep_rows.then(|| Rows::new(survey.header.as_ref(), dialect.separator()));
    let (mut numbers, mut values) = (Numbers::new(dialect, options.decimal)?, Vec::new());
    let (mut records, mut record) = (dialect.records(text.into_stream()), ByteRecord::new());
    let (width, globe) =
        (survey.headings.len(), chosen.metric.norm == claec_tsp_core::Norm::Haversine);
    let mut total = None;
    'rows: while let Some(line) = records.next(&mut record)? {
        if line < survey.first_line {
            continue;
        }
        let before = values.len();
        for (axis, &column) in chosen.indices.iter().enumerate() {
            let cell = record.get(column).unwrap_or_default().trim_ascii();
            match numbers.parse(line, cell)? {
                Some(value) if value.is_finite() => {
                    require!(
                        !globe || axis % 2 == 1 || value.abs() <= 90.0,
                        "line {line}: {} is {value}, which is no latitude",
                        label(column)
                    );
                    values.push(value);
                }
                // A name may start with `#` too, and its row is then as wide as the others.
                _ if dialect::is_comment(&record)
                    && (record.len() != width
                        || chosen.indices.contains(&0)
                        || numeric_cells(&record) == 0) =>
                {
                    values.truncate(before);
                    continue 'rows;
                }
                _ => {
                    return Err(invalid!(
                        "line {line}: {} is {}, not a finite number",
                        label(column),
                        shown(cell)
                    ));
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
            rows.push(&record, width);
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
    let cities = input::cities(values, chosen.indices.len(), chosen.metric)?;
    Ok(Input { rows, planar: chosen.planar, ..cities.into() })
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
