//! A table's numbers, with a point or a comma as their decimal mark.

use csv::ByteRecord;

use super::dialect::Dialect;
use super::places;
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

/// The numbers in a row. A place in one cell counts as two.
pub fn numeric_cells(row: &ByteRecord) -> usize {
    let count = |cell| {
        if places::parse(cell).is_some() { 2 } else { rough_number(cell).into_iter().count() }
    };
    row.iter().map(count).sum()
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
    /// The same for a point, which may group thousands where commas are not the separator.
    point_is_sure: bool,
    /// Whether some number has no mark, as those below a thousand would not.
    unmarked: bool,
    buffer: Vec<u8>,
}

/// Whether the mark at `at` may set off thousands, as in `1,234`.
fn may_group(cell: &[u8], at: usize) -> bool {
    let whole = cell[..at].strip_prefix(b"-").unwrap_or(&cell[..at]);
    cell.len() == at + 4 && matches!(whole, [b'1'..=b'9', rest @ ..] if rest.len() < 3)
}

impl Numbers {
    pub fn new(dialect: Dialect, stated: Option<char>) -> Result<Self> {
        require!(matches!(stated, None | Some('.' | ',')), "decimal must be \".\" or \",\"");
        let comma_is_sure = dialect == Dialect::Separated(b';');
        Ok(Self {
            stated: stated.map(|mark| mark as u8),
            marks: [None; 2],
            comma_is_sure,
            point_is_sure: matches!(dialect, Dialect::Separated(b',') | Dialect::Whitespace),
            unmarked: false,
            buffer: Vec::new(),
        })
    }

    #[inline]
    pub fn parse(&mut self, line: u64, cell: &[u8]) -> Result<Option<f64>> {
        if let Some(mark) = self.stated {
            return Ok(with_point(cell, mark));
        }
        if let Some(value) = text::number(cell) {
            if self.marks[0].is_none() || !self.point_is_sure {
                self.note_point(line, cell, value);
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
        self.comma_is_sure |= !may_group(cell, comma);
        Ok(Some(value))
    }

    #[inline]
    fn note_point(&mut self, line: u64, cell: &[u8], value: f64) {
        match cell.iter().position(|&byte| byte == b'.') {
            Some(point) => {
                self.marks[0].get_or_insert(line);
                self.point_is_sure |= !may_group(cell, point);
            }
            None => {
                self.unmarked = true;
                self.point_is_sure |= value.abs() >= 1000.0 && value.is_finite();
            }
        }
    }

    /// Refuses a table whose marks could be read in two ways.
    pub fn finish(&self) -> Result<()> {
        let ambiguous = |line: u64, mark: &str| {
            invalid!(
                "line {line}: the {mark} may mark decimals or thousands; name the decimal mark \
                 with --decimal"
            )
        };
        match self.marks {
            [Some(point), Some(comma)] => Err(invalid!(
                "line {point} has a number with a point and line {comma} one with a comma; name \
                 the decimal mark with --decimal"
            )),
            [_, Some(comma)] if !self.comma_is_sure => Err(ambiguous(comma, "comma")),
            [Some(point), _] if !self.point_is_sure && self.unmarked => {
                Err(ambiguous(point, "point"))
            }
            _ => Ok(()),
        }
    }
}
