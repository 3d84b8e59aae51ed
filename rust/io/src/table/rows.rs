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
        Self { header: header.cloned(), separator, cells: ByteRecord::new(), width: 1 }
    }

    /// The rows of a clean CSV text.
    pub fn from_csv(text: &[u8], has_header: bool, separator: u8) -> crate::Result<Self> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(has_header)
            .from_reader(text);
        let mut rows = Self::new(has_header.then_some(reader.byte_headers()?), separator);
        for row in reader.byte_records() {
            let row = row?;
            rows.push(&row, row.len());
        }
        Ok(rows)
    }

    /// The header and the rows, as [`Self::from_csv`] reads them.
    pub fn to_csv(&self) -> crate::Result<Vec<u8>> {
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.separator).from_writer(Vec::new());
        self.header.iter().try_for_each(|header| writer.write_record(header))?;
        (0..self.cells.len() / self.width)
            .try_for_each(|row| writer.write_record(self.row(row)))?;
        Ok(writer.into_inner().map_err(|error| error.into_error())?)
    }

    /// Adds a row, padded with empty cells to the table's width.
    pub fn push(&mut self, row: &ByteRecord, width: usize) {
        self.width = width;
        (0..width).for_each(|column| self.cells.push_field(row.get(column).unwrap_or_default()));
    }

    pub fn row(&self, index: usize) -> impl DoubleEndedIterator<Item = &[u8]> {
        (index * self.width..(index + 1) * self.width).map(|cell| &self.cells[cell])
    }
}
