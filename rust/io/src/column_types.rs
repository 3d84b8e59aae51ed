//! Whether a column of a table is text or numbers, for the formats that tell the two apart.

use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnType {
    Text,
    Whole,
    Real,
    /// True and false, lists or objects.
    Json,
}

impl ColumnType {
    pub const NAMES: [&str; 4] = ["text", "whole", "real", "json"];
    pub const ALL: [Self; 4] = [Self::Text, Self::Whole, Self::Real, Self::Json];

    /// Numbers, unless that would change a cell such as 01234, 1E14 or +4420.
    pub fn of(cells: &[&[u8]]) -> Self {
        let mut cells = cells.iter().map(|cell| str::from_utf8(cell.trim_ascii()).unwrap_or("?"));
        let is_whole = |cell: &str| {
            cell.parse::<i64>().is_ok_and(|whole| itoa::Buffer::new().format(whole) == cell)
        };
        let is_real = |cell: &str| {
            let digits = cell.trim_start_matches(['-', '+']);
            let (front, rest) =
                digits.split_at(digits.bytes().take_while(u8::is_ascii_digit).count());
            let is_marked = match rest.as_bytes() {
                [b'.', b'0'..=b'9', ..] => true,
                [] | [b'e' | b'E', b'-' | b'+', ..] => !cell.starts_with('+'),
                _ => false,
            };
            is_marked
                && front.len() <= 15
                && (front.len() < 2 || !front.starts_with('0'))
                && text::number(cell.as_bytes()).is_some()
        };
        match () {
            () if cells.clone().any(is_whole)
                && cells.clone().all(|cell| cell.is_empty() || is_whole(cell)) =>
            {
                Self::Whole
            }
            () if cells.all(|cell| cell.is_empty() || is_real(cell)) => Self::Real,
            () => Self::Text,
        }
    }
}
