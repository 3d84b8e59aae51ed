//! Finds the distances of a matrix table among its titles and names.

use csv::ByteRecord;

use super::dialect::{Sample, filled_width, is_comment};
use super::numbers::{numeric_cells, rough_number};

/// Where the distances lie in the table.
pub struct Margins {
    pub first_line: u64,
    /// The number of cities. A lower triangle may have more than its first rows show.
    pub size: usize,
    /// The names along the top, without the corner.
    pub top: Option<Vec<Vec<u8>>>,
    /// The columns of names with which each row starts.
    pub labels: usize,
}

impl Margins {
    pub fn find(sample: &Sample) -> Option<Self> {
        let (rows, width) = below_titles(sample)?;
        let (head, below) = (&rows.first()?.1, &rows[1..]);
        let worded = head.iter().skip(1).any(is_word) && 2 * numeric_cells(head) < head.len();
        let numbered = !worded && has_numbers_for_names(head, below);
        let data = if worded || numbered { below } else { &rows[..] };
        let cornered = worded && is_blank(&head[0]);
        // Labels end where the header starts to name the rows, or else where the rows' text ends.
        // Text on the diagonal, such as an x, is no label.
        let names_rows =
            |name: &[u8]| data.iter().any(|row| row.1.iter().take(3).any(|cell| cell == name));
        let before_names =
            head.iter().take(4).position(|name| worded && is_word(name) && names_rows(name));
        let ends_labels = |at: usize| {
            filled_width(head) - at == data.len()
                || data.iter().all(|row| row.1.get(at - 1).is_some_and(is_word))
        };
        let words =
            |row: &&(u64, ByteRecord)| row.1.iter().take_while(|cell| is_word(cell)).count();
        let text = data.get(1).map_or(0, words).min(data.iter().map(words).min()?.max(1));
        let labels = before_names
            .filter(|&at| at > 1 && ends_labels(at))
            .unwrap_or(text)
            .max((numbered || cornered).into());
        let filled = rows.iter().map(|row| filled_width(&row.1)).max()?;
        // A blank diagonal leaves the last row short, and a lower triangle every row.
        let size = filled.checked_sub(labels)?.max(data.len().min(width.checked_sub(labels)?));
        let names =
            || head.iter().take(filled_width(head)).skip(filled_width(head).saturating_sub(size));
        let top =
            (worded || numbered).then(|| names().map(|name| name.trim_ascii().to_vec()).collect());
        Some(Self { first_line: data.first()?.0, size, top, labels })
    }
}

/// The rows from the header or the first distances on, and the table's width.
fn below_titles(sample: &Sample) -> Option<(Vec<&(u64, ByteRecord)>, usize)> {
    let uncommented = || sample.iter().filter(|row| !is_comment(&row.1));
    let width =
        uncommented().filter(|row| numeric_cells(&row.1) > 0).map(|row| row.1.len()).max()?;
    let is_title = |row: &ByteRecord| {
        let opens_triangle = row.iter().take(2).any(|cell| rough_number(cell) == Some(0.0));
        (row.len() + 1 < width && !opens_triangle)
            || (filled_width(row) < 2 && numeric_cells(row) == 0)
    };
    let mut rows: Vec<_> = uncommented().skip_while(|row| is_title(&row.1)).collect();
    // Of several lines of text, the last names the columns.
    let texts = rows.iter().take_while(|row| numeric_cells(&row.1) == 0).count();
    rows.drain(..texts.saturating_sub(1));
    Some((rows, width))
}

/// Whether a first row of numbers names the columns. A symmetric matrix also has the same numbers
/// along its top and its side, but its corner is then like the rest of its diagonal.
fn has_numbers_for_names(head: &ByteRecord, below: &[&(u64, ByteRecord)]) -> bool {
    let names = || head.iter().take(filled_width(head)).skip(1);
    let counts = |from: usize| {
        names().zip(from..).all(|(name, number)| name == number.to_string().as_bytes())
    };
    let like_corner =
        below.iter().zip(1..).all(|(row, at)| row.1.get(at).is_none_or(|cell| cell == &head[0]));
    let repeated = below.iter().all(|row| names().any(|name| name == &row.1[0]))
        && (!like_corner || counts(0) || counts(1));
    let alone_unnamed = is_blank(&head[0]) && below.iter().all(|row| is_word(&row.1[0]));
    rough_number(&head[0]).is_none() && (repeated || alone_unnamed)
}

fn is_word(cell: &[u8]) -> bool {
    rough_number(cell).is_none() && !is_blank(cell)
}

pub fn is_blank(cell: &[u8]) -> bool {
    matches!(cell.trim_ascii(), b"" | b"-" | b"NA")
}
