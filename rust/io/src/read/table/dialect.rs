//! How a table separates its rows and its cells.

use std::io::Read;

use csv::ByteRecord;

use super::numbers::numeric_cells;
use crate::error::{Result, invalid, require};
use crate::stream::{Stream, Text};
use crate::text::{self, Lines};

/// Rows looked at to tell a table's layout.
const SAMPLE: usize = 200;

/// Follows the text. A row that holds it began a quote and never closed it.
const END: &[u8] = b"\n\0\n";

/// Rows that are not blank, each with its line number.
pub type Sample = Vec<(u64, ByteRecord)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Separated(u8),
    Whitespace,
}

pub enum Records<'a> {
    Separated(Box<csv::Reader<Stream<'a>>>),
    Whitespace(Lines<'a>),
}

impl Records<'_> {
    /// Reads the next row that is not blank, and returns its line number.
    #[inline]
    pub fn next(&mut self, record: &mut ByteRecord) -> Result<Option<u64>> {
        match self {
            Self::Separated(reader) => {
                while reader.read_byte_record(record)? {
                    let cells = record.as_slice();
                    if !matches!(cells.trim_ascii_start(), b"" | b"\0") {
                        // The reader stands just past the row's own line break.
                        let breaks = cells.iter().filter(|&&byte| byte == b'\n').count() as u64;
                        let line = reader.position().line() - breaks;
                        require!(!cells.ends_with(END), "line {line}: a quote is never closed");
                        return Ok(Some(line - 1));
                    }
                }
                Ok(None)
            }
            Self::Whitespace(lines) => Ok(lines.next()?.map(|(number, line)| {
                record.clear();
                text::words(line).for_each(|word| record.push_field(word));
                number
            })),
        }
    }
}

/// Turns CRLF and CR into LF, so that the CSV reader counts lines as an editor does.
struct Unix<'a> {
    stream: Stream<'a>,
    after_cr: bool,
}

impl Read for Unix<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        loop {
            let len = self.stream.read(buffer)?;
            if len == 0 || (!self.after_cr && memchr::memchr(b'\r', &buffer[..len]).is_none()) {
                return Ok(len);
            }
            let mut kept = 0;
            for at in 0..len {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(
                    !(std::mem::replace(&mut self.after_cr, byte == b'\r') & (byte == b'\n')),
                );
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

impl Dialect {
    /// In order of preference.
    pub const ALL: [Self; 5] = [
        Self::Separated(b'\t'),
        Self::Separated(b';'),
        Self::Separated(b','),
        Self::Separated(b'|'),
        Self::Whitespace,
    ];

    /// The dialect under which the most rows hold two numbers, with the least text left over.
    pub fn detect(text: &Text) -> Result<(Self, Sample)> {
        let mut best = None;
        for dialect in Self::possible(text) {
            let sample = dialect.sample(text.head());
            let data = sample.iter().map(|row| &row.1).filter(|row| numeric_cells(row) >= 2);
            let leftovers: usize =
                data.clone().map(|row| row.len().saturating_sub(numeric_cells(row))).sum();
            let split = sample.iter().filter(|row| row.1.len() >= 2).count();
            let score = (data.count(), std::cmp::Reverse(leftovers), split);
            if best.as_ref().is_none_or(|(held, _, _)| score > *held) {
                best = Some((score, dialect, sample));
            }
        }
        let found =
            best.filter(|best| !best.2.is_empty()).ok_or_else(|| invalid!("the file is empty"))?;
        Ok((found.1, found.2))
    }

    fn possible(text: &Text) -> impl Iterator<Item = Self> {
        Self::ALL
            .into_iter()
            .filter(|&own| text.separator.is_none_or(|known| own == Self::Separated(known)))
    }

    /// The first rows.
    pub fn sample(self, head: &[u8]) -> Sample {
        let (mut records, mut record) = (self.records(Box::new(head)), ByteRecord::new());
        let next = || Some((records.next(&mut record).ok()??, record.clone()));
        std::iter::from_fn(next).take(SAMPLE).collect()
    }

    pub fn records<'a>(self, stream: Stream<'a>) -> Records<'a> {
        let Self::Separated(separator) = self else {
            return Records::Whitespace(Lines::new(stream));
        };
        let stream: Stream =
            Box::new(Unix { stream: Box::new(stream.chain(END)), after_cr: false });
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(1 << 16);
        Records::Separated(Box::new(builder.from_reader(stream)))
    }

    /// The separator to write the table with.
    pub fn separator(self) -> u8 {
        match self {
            Self::Separated(separator) => separator,
            Self::Whitespace => b',',
        }
    }

    /// Whether a row's cells line up with a table of `width` columns, whose rows may end in empty
    /// cells up to `padded`.
    #[inline]
    pub fn fits(self, row: &ByteRecord, width: usize, padded: usize) -> bool {
        row.len() == width
            || (self != Self::Whitespace
                && row.len() <= padded.max(width)
                && filled_width(row) <= width)
    }
}

/// A row's width without the empty cells at its end.
pub fn filled_width(row: &ByteRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.trim_ascii().is_empty()).count()
}

/// Whether a row starts with `#`, other than in a spreadsheet's error such as `#N/A` or `#DIV/0!`.
pub fn is_comment(row: &ByteRecord) -> bool {
    let Some(rest) = row[0].trim_ascii().strip_prefix(b"#") else { return false };
    let is_error = rest.len() > 1
        && rest.iter().all(|byte| byte.is_ascii_uppercase() || b"#/0!?.".contains(byte))
        && !rest.starts_with(b"0");
    !is_error || row.len() == 1
}

/// Whether a cell labels a row of sums.
#[inline]
pub fn is_total(cell: &[u8]) -> bool {
    cell.last().is_some_and(|byte| !byte.is_ascii_digit())
        && ["total", "totals", "grand total", "sum"]
            .iter()
            .any(|word| cell.trim_ascii().eq_ignore_ascii_case(word.as_bytes()))
}
