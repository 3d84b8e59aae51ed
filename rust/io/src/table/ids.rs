//! A tour as a table's `id` column, as that of a matrix is written.

use csv::ByteRecord;

use super::dialect::{Dialect, filled_width, is_comment};
use crate::error::{Result, invalid};
use crate::source::Stream;
use crate::text;

/// Rows in which the header is looked for.
const SEARCHED: usize = 50;

pub struct IdColumn {
    dialect: Dialect,
    header_line: u64,
    column: usize,
    /// Whether the table has no other column.
    pub alone: bool,
}

impl IdColumn {
    pub fn find(head: &[u8]) -> Option<Self> {
        Dialect::ALL.into_iter().find_map(|dialect| {
            let (mut records, mut row) = (dialect.records(Box::new(head)), ByteRecord::new());
            (0..SEARCHED).find_map(|_| {
                let header_line = records.next(&mut row).ok()?.filter(|_| !is_comment(&row))?;
                let column =
                    row.iter().position(|cell| cell.trim_ascii().eq_ignore_ascii_case(b"id"))?;
                Some(Self { dialect, header_line, column, alone: filled_width(&row) == 1 })
            })
        })
    }

    pub fn read(&self, stream: Stream<'_>) -> Result<Vec<f64>> {
        let (mut records, mut row) = (self.dialect.records(stream), ByteRecord::new());
        let mut ids = Vec::new();
        while let Some(line) = records.next(&mut row)? {
            let cell = row.get(self.column).unwrap_or_default().trim_ascii();
            match text::number(cell) {
                _ if line <= self.header_line => {}
                Some(id) => ids.push(id),
                None if is_comment(&row) => {}
                None => return Err(invalid!("line {line}: {} is not an id", text::shown(cell))),
            }
        }
        Ok(ids)
    }
}
