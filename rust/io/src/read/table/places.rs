//! A place written in one cell: `52.37, 4.89` as map sites give it, or WKT's `POINT (4.89 52.37)`.

use crate::text;

/// The two numbers in the order in which they stand, and whether the cell is WKT, which puts the
/// longitude first.
pub fn parse(cell: &[u8]) -> Option<([f64; 2], bool)> {
    let cell = cell.trim_ascii();
    let wkt = cell.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"point"));
    let cell = cell[if wkt { 5 } else { 0 }..].trim_ascii();
    let inner = cell.strip_prefix(b"(").and_then(|rest| rest.strip_suffix(b")")).unwrap_or(cell);
    let inner = inner.trim_ascii();
    let (first, second) = inner.split_at(memchr::memchr(if wkt { b' ' } else { b',' }, inner)?);
    // Without a space or a point, `52,37` is one number with a decimal comma.
    (wkt || second.starts_with(b", ") || first.contains(&b'.')).then_some(())?;
    Some(([text::number(first.trim_ascii())?, text::number(second[1..].trim_ascii())?], wkt))
}
