//! A table's rows as they were read, kept to be written out in tour order.

use csv::ByteRecord;

pub struct Rows {
    pub header: Option<ByteRecord>,
    pub separator: u8,
    /// Every cell of every row, one after another.
    cells: ByteRecord,
    width: usize,
}

impl Rows {
    pub fn new(header: Option<&ByteRecord>, separator: u8) -> Self {
        Self { header: header.cloned(), separator, cells: ByteRecord::new(), width: 0 }
    }

    /// The rows of a clean, comma-separated text with a header.
    pub fn from_csv(text: &[u8]) -> crate::Result<Self> {
        let mut reader = csv::Reader::from_reader(text);
        let mut rows = Self::new(Some(reader.byte_headers()?), b',');
        for row in reader.byte_records() {
            let row = row?;
            rows.push(&row, row.len());
        }
        Ok(rows)
    }

    /// Adds a row, padded with empty cells to the table's width.
    pub fn push(&mut self, row: &ByteRecord, width: usize) {
        self.width = width;
        (0..width).for_each(|column| self.cells.push_field(row.get(column).unwrap_or_default()));
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn row(&self, index: usize) -> impl DoubleEndedIterator<Item = &[u8]> {
        (index * self.width..(index + 1) * self.width).map(|cell| &self.cells[cell])
    }
}
