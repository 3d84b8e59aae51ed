//! A tour as one column of a table: the column called `id`, or the only one, under any name.

use csv::ByteRecord;

use crate::error::{Result, invalid};
use crate::read::table::dialect::{Dialect, filled_width, is_comment};
use crate::rows::Rows;
use crate::stream::Stream;
use crate::text;

/// Rows in which the header is looked for.
const SEARCHED: usize = 50;

pub struct IdColumn {
    dialect: Dialect,
    header_line: u64,
    pub column: usize,
    /// Whether the table has no other column.
    pub alone: bool,
}

impl IdColumn {
    pub fn find(head: &[u8]) -> Option<Self> {
        let rows = |dialect: Dialect| {
            let rows =
                dialect.sample(head).into_iter().map(move |(line, row)| (dialect, line, row));
            rows.take(SEARCHED).filter(|row| !is_comment(&row.2))
        };
        let named =
            Dialect::ALL.into_iter().flat_map(rows).find_map(|(dialect, header_line, row)| {
                let column =
                    row.iter().position(|cell| cell.trim_ascii().eq_ignore_ascii_case(b"id"))?;
                Some(Self { dialect, header_line, column, alone: filled_width(&row) == 1 })
            });
        named.or_else(|| {
            let rows: Vec<_> = rows(Dialect::Separated(b',')).collect();
            let is_id = |row: &ByteRecord| {
                filled_width(row) == 1 && text::number(row[0].trim_ascii()).is_some()
            };
            let ids = rows.iter().position(|row| is_id(&row.2))?;
            let &(dialect, header_line, ref header) = rows[..ids].last()?;
            // A bare list may run over several lines, with many numbers on each.
            let is_name = header[0].trim_ascii().first().is_some_and(|&at| at > b'9' && at != b'[');
            is_name.then_some(Self { dialect, header_line, column: 0, alone: true })
        })
    }

    /// The cities' numbers. If the problem's own table has a column of this name, its cells count.
    pub fn read(&self, stream: Stream<'_>, problem: Option<&Rows>) -> Result<Vec<f64>> {
        let (mut records, mut row) = (self.dialect.records(stream), ByteRecord::new());
        let (mut ids, mut cities) = (Vec::new(), None);
        while let Some(line) = records.next(&mut row)? {
            let cell = row.get(self.column).unwrap_or_default().trim_ascii();
            if line == self.header_line {
                cities = problem.and_then(|rows| rows.by_cell(cell));
            }
            let id = match &cities {
                Some(cities) => cities.get(cell).map(|&city| f64::from(city)),
                None => text::number(cell),
            };
            claec_tsp_core::memory::grow(&mut ids, 1)?;
            match id {
                _ if line <= self.header_line => {}
                Some(id) => ids.push(id),
                None if is_comment(&row) => {}
                None => return Err(invalid!("line {line}: {} is not an id", text::shown(cell))),
            }
        }
        Ok(ids)
    }
}
