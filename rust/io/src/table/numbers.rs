//! A table's numbers, with a point or a comma as their decimal mark.

use csv::ByteRecord;

use super::dialect::Dialect;
use crate::error::{Result, invalid, require};
use crate::text;

/// A cell's value with either decimal mark; for telling numbers from text, not for reading them.
pub fn rough_number(cell: &[u8]) -> Option<f64> {
    let cell = cell.trim_ascii();
    let digits =
        || cell.iter().copied().filter(|&byte| byte != b'.' && byte != b',').collect::<Vec<_>>();
    let marked = || {
        with_point(cell, b',').or_else(|| {
            text::number(&digits()).filter(|_| cell.contains(&b'.') && cell.contains(&b','))
        })
    };
    text::number(cell).or_else(|| marked().filter(|_| cell.last().is_some_and(u8::is_ascii_digit)))
}

pub fn numeric_cells(row: &ByteRecord) -> usize {
    row.iter().filter(|cell| rough_number(cell).is_some()).count()
}

/// Reads a number whose decimal mark is `mark`, and whose thousands the other mark may group.
fn with_point(cell: &[u8], mark: u8) -> Option<f64> {
    let group = b'.' + b',' - mark;
    let (whole, fraction) = cell.split_at(memchr::memchr(mark, cell).unwrap_or(cell.len()));
    let mut plain = Vec::with_capacity(cell.len());
    for (index, digits) in whole.split(|&byte| byte == group).enumerate() {
        (index == 0 || digits.len() == 3).then(|| plain.extend_from_slice(digits))?;
    }
    plain.extend(fraction.iter().map(|&byte| if byte == mark { b'.' } else { byte }));
    text::number(&plain).filter(|_| !fraction.contains(&group))
}

/// Reads a table's numbers, and makes sure that they agree on one decimal mark.
pub struct Numbers {
    stated: Option<u8>,
    /// The first line with a point, and the first with a comma.
    marks: [Option<u64>; 2],
    /// Whether a comma can only be the decimal mark: `1,234` alone might be a thousand.
    comma_is_sure: bool,
    buffer: Vec<u8>,
}

impl Numbers {
    pub fn new(dialect: Dialect, stated: Option<char>) -> Result<Self> {
        require!(matches!(stated, None | Some('.' | ',')), "decimal must be \".\" or \",\"");
        let comma_is_sure = dialect == Dialect::Separated(b';');
        Ok(Self {
            stated: stated.map(|mark| mark as u8),
            marks: [None; 2],
            comma_is_sure,
            buffer: Vec::new(),
        })
    }

    #[inline]
    pub fn parse(&mut self, line: u64, cell: &[u8]) -> Result<Option<f64>> {
        if let Some(mark) = self.stated {
            return Ok(with_point(cell, mark));
        }
        if let Some(value) = text::number(cell) {
            if self.marks[0].is_none() && cell.contains(&b'.') {
                self.marks[0] = Some(line);
            }
            return Ok(Some(value));
        }
        let Some(comma) = cell.iter().rposition(|&byte| byte == b',') else { return Ok(None) };
        self.buffer.clear();
        self.buffer.extend_from_slice(cell);
        self.buffer[comma] = b'.';
        let Some(value) = text::number(&self.buffer) else {
            require!(
                rough_number(cell).is_none(),
                "line {line}: {} has two kinds of mark; name the decimal one with --decimal",
                text::shown(cell)
            );
            return Ok(None);
        };
        self.marks[1].get_or_insert(line);
        let whole = cell[..comma].strip_prefix(b"-").unwrap_or(&cell[..comma]);
        self.comma_is_sure |= cell.len() != comma + 4 || whole.len() > 3 || whole.starts_with(b"0");
        Ok(Some(value))
    }

    /// Refuses a table whose commas could be read in two ways.
    pub fn finish(&self) -> Result<()> {
        match self.marks {
            [Some(point), Some(comma)] => Err(invalid!(
                "line {point} has a number with a point and line {comma} one with a comma; name \
                 the decimal mark with --decimal"
            )),
            [_, Some(comma)] if !self.comma_is_sure => Err(invalid!(
                "line {comma}: the comma may mark decimals or thousands; name the decimal mark \
                 with --decimal"
            )),
            _ => Ok(()),
        }
    }
}
