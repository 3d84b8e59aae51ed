//! Tables of points or strokes, as people save them.
//!
//! The first lines tell the separator ([`dialect`]), where the header and the data begin
//! ([`survey`]), and which columns hold the coordinates ([`columns`]). The rest is streamed.

pub mod columns;
mod dialect;
pub mod matrix;
mod names;
pub mod rows;
mod survey;

use csv::ByteRecord;

use self::dialect::{Dialect, Numbers};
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
                        || dialect::numeric_cells(&record) == 0) =>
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
        let sums_up = || {
            let sum: f64 = values[..before].iter().step_by(chosen.indices.len()).sum();
            (sum - values[before]).abs() <= 1e-4 * sum.abs()
        };
        require!(
            !(dialect::is_total(&record[0]) && sums_up()),
            "line {line} holds the columns' totals; remove it"
        );
        if let Some(rows) = &mut rows {
            rows.push(&record, width);
        }
    }
    numbers.finish()?;
    let count = values.len() / chosen.indices.len();
    require!(count > 0, "the table has a header, but no rows");
    if let Some((line, stated)) = survey.stated_count {
        require!(stated == count, "line {line} announces {stated} rows, but {count} follow");
    }
    values.shrink_to_fit();
    Ok(Input { rows, ..input::cities(values, chosen.indices.len(), chosen.metric)?.into() })
}
