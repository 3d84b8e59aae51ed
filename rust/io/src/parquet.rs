//! Parquet, by way of polars. This crate only says what it needs; the Python package supplies it.

use crate::error::{Result, invalid};
use crate::rows::Rows;
use crate::tour::itinerary::Itinerary;

pub trait Parquet: Send + Sync {
    /// The table in a file.
    fn read(&self, file: &[u8]) -> Result<Rows>;

    /// A file with a row for each stop: its row of the table, and then the itinerary's columns.
    fn write(&self, table: &Rows, itinerary: &Itinerary) -> Result<Vec<u8>>;
}

pub(crate) fn required(parquet: Option<&dyn Parquet>) -> Result<&dyn Parquet> {
    parquet.ok_or_else(|| invalid!("Parquet needs the command from the Python wheel"))
}
