//! A table's rows as they were read, kept to be written out in tour order.

use std::collections::HashMap;

use claec_tsp_core::{Problem, memory};
use csv::ByteRecord;

use crate::column_types::ColumnType;
use crate::error::Result;
use crate::text::{as_text, utf8, write_number};
use crate::write::Output;

#[derive(Clone)]
pub struct Rows {
    pub header: Option<ByteRecord>,
    pub separator: u8,
    /// The types of some first columns, where the source says what their cells cannot show.
    pub stated: Vec<Option<ColumnType>>,
    /// The Parquet file that has the same rows, with types of its own.
    pub parquet: Option<Vec<u8>>,
    /// Every cell of every row, one after another, and where each begins and ends.
    text: Vec<u8>,
    borders: Vec<usize>,
    width: usize,
}

impl Rows {
    pub fn new(header: Option<&ByteRecord>, separator: u8) -> Self {
        let (stated, text) = Default::default();
        Self {
            header: header.cloned(),
            separator,
            stated,
            parquet: None,
            text,
            borders: vec![0],
            width: 1,
        }
    }

    /// A table of one column: the names of a matrix's cities, or of a graph's nodes.
    pub fn of_names(names: &[impl AsRef<[u8]>], separator: u8) -> Result<Self> {
        let mut rows = Self::new(Some(&ByteRecord::from(vec!["name"])), separator);
        names.iter().try_for_each(|name| rows.push(&ByteRecord::from(vec![name]), 1))?;
        Ok(rows)
    }

    /// The rows of a clean CSV text.
    pub fn from_csv(text: &[u8], has_header: bool, separator: u8) -> Result<Self> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(has_header)
            .from_reader(text);
        let mut rows = Self::new(has_header.then_some(reader.byte_headers()?), separator);
        for row in reader.byte_records() {
            let row = row?;
            rows.push(&row, row.len())?;
        }
        Ok(rows)
    }

    /// The header and the rows, as [`Self::from_csv`] reads them.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.separator).from_writer(Vec::new());
        self.header.iter().try_for_each(|header| writer.write_record(header))?;
        (0..self.len()).try_for_each(|row| writer.write_record(self.row(row)))?;
        Ok(writer.into_inner().map_err(|error| error.into_error())?)
    }

    /// Writes the table as CSV in which no cell runs as a formula.
    pub fn save(&self, output: &Output) -> Result<()> {
        output.write(|out| {
            let mut writer = csv::WriterBuilder::new().delimiter(self.separator).from_writer(out);
            self.header.iter().try_for_each(|row| writer.write_record(row.iter().map(as_text)))?;
            (0..self.len()).try_for_each(|row| writer.write_record(self.row(row).map(as_text)))?;
            Ok(writer.flush()?)
        })
    }

    /// The row of each cell in the column of this name, if there is one and no cell stands twice.
    pub(crate) fn by_cell(&self, name: &[u8]) -> Option<HashMap<&[u8], u32>> {
        let column = self
            .header
            .as_ref()?
            .iter()
            .position(|own| own.trim_ascii().eq_ignore_ascii_case(name))?;
        self.by_column(column)
    }

    /// The row of each cell in a column, if no cell stands twice.
    pub(crate) fn by_column(&self, column: usize) -> Option<HashMap<&[u8], u32>> {
        let cells = self.column(column)?.into_iter().map(<[u8]>::trim_ascii);
        Some(cells.zip(0..).collect::<HashMap<_, _>>()).filter(|rows| rows.len() == self.len())
    }

    pub(crate) fn column(&self, column: usize) -> Option<Vec<&[u8]>> {
        (0..self.len()).map(|row| self.row(row).nth(column)).collect()
    }

    pub(crate) fn len(&self) -> usize {
        (self.borders.len() - 1) / self.width
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// Refuses a table whose text would lose letters in any format but CSV.
    pub fn require_utf8(&self) -> Result<()> {
        let cells = self.borders.windows(2).map(|cell| &self.text[cell[0]..cell[1]]);
        self.header.iter().flatten().chain(cells).try_for_each(|cell| utf8(cell).map(drop))
    }

    /// A name of its own for every column.
    pub fn names(&self) -> Vec<String> {
        let (mut names, mut taken) = (Vec::new(), std::collections::HashSet::new());
        for column in 0..self.width {
            let own =
                self.header.as_ref().and_then(|header| header.get(column)).unwrap_or_default();
            let own = String::from_utf8_lossy(own.trim_ascii()).into_owned();
            let name = if own.is_empty() || taken.contains(&own) {
                format!("column_{column}")
            } else {
                own
            };
            names.push(Self::unused_name(&name, |name| taken.contains(name)));
            taken.insert(names[column].clone());
        }
        names
    }

    /// A name for one more column, with underscores in front for as long as it is taken.
    pub(crate) fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
        std::iter::successors(Some(name.to_owned()), |name| Some(format!("_{name}")))
            .find(|name| !is_taken(name))
            .unwrap_or_default()
    }

    pub fn types(&self) -> Vec<ColumnType> {
        let found = |column: usize| ColumnType::of(&self.column(column).unwrap_or_default());
        (0..self.width)
            .map(|column| {
                self.stated.get(column).copied().flatten().unwrap_or_else(|| found(column))
            })
            .collect()
    }

    /// For cities that came without a table: each one's id, counted from `base`, and its coordinates.
    pub(crate) fn made_up(problem: &Problem, base: usize) -> Result<Self> {
        let header = ["id".to_owned()].into_iter().chain(problem.coordinate_names()).collect();
        let (mut rows, mut record, mut number) =
            (Self::new(Some(&header), b','), ByteRecord::new(), Vec::new());
        for city in 0..problem.len() {
            record.clear();
            for value in [(city + base) as f64].into_iter().chain(problem.coordinates(city)) {
                number.clear();
                write_number(&mut number, value);
                record.push_field(&number);
            }
            rows.push(&record, header.len())?;
        }
        Ok(rows)
    }

    /// Adds a row, cut or padded with empty cells to the table's width.
    #[inline]
    pub fn push(&mut self, row: &ByteRecord, width: usize) -> Result<()> {
        memory::grow(&mut self.borders, width)?;
        memory::grow(&mut self.text, row.as_slice().len())?;
        let (start, mut end) = (self.text.len(), 0);
        self.width = width;
        self.borders.extend((0..width).map(|column| {
            end = row.range(column).map_or(end, |cell| cell.end);
            start + end
        }));
        self.text.extend_from_slice(&row.as_slice()[..end]);
        Ok(())
    }

    /// A copy of some rows, in the given order.
    pub fn select(&self, indices: &[u32]) -> Self {
        let mut chosen = Self {
            width: self.width,
            stated: self.stated.clone(),
            ..Self::new(self.header.as_ref(), self.separator)
        };
        let borders = |&index: &u32| &self.borders[index as usize * self.width..][..=self.width];
        // Gathering the starts first lets their cache misses overlap.
        let starts: Vec<usize> = indices.iter().map(|index| borders(index)[0]).collect();
        for (borders, start) in indices.iter().map(borders).zip(starts) {
            let offset = chosen.text.len();
            chosen.borders.extend(borders[1..].iter().map(|border| border - start + offset));
            chosen.text.extend_from_slice(&self.text[start..borders[self.width]]);
        }
        chosen
    }

    pub fn row(&self, index: usize) -> impl DoubleEndedIterator<Item = &[u8]> {
        let borders = &self.borders[index * self.width..][..=self.width];
        borders.windows(2).map(|cell| &self.text[cell[0]..cell[1]])
    }
}
