//! Tables between Python and the core, and Parquet by way of `claec_tsp._tables`.

use claec_tsp_io::{ColumnType, Error, Itinerary, Parquet, Result, Rows};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::OrRaise;

/// CSV, whether it has a header, its separator, and the names of its columns' types, where known.
#[derive(FromPyObject, IntoPyObject)]
pub struct Table(Vec<u8>, bool, u8, Vec<String>);

impl Table {
    pub fn of(rows: &Rows) -> Result<Self> {
        let types = rows.types().into_iter().map(|kind| ColumnType::NAMES[kind as usize].into());
        Ok(Self(rows.to_csv()?, rows.header.is_some(), rows.separator, types.collect()))
    }

    pub fn rows(&self) -> Result<Rows> {
        let kind = |name: &String| {
            ColumnType::NAMES.iter().position(|own| own == name).map(|at| ColumnType::ALL[at])
        };
        let mut rows = Rows::from_csv(&self.0, self.1, self.2)?;
        rows.stated = self.3.iter().map(kind).collect();
        Ok(rows)
    }
}

/// Reads and writes with polars. A data frame, if there is one, stands for the problem's table.
pub struct Polars(pub Option<Py<PyAny>>);

pub static POLARS: Polars = Polars(None);

impl Parquet for Polars {
    fn read(&self, file: &[u8]) -> Result<Rows> {
        let read = |py: Python<'_>| {
            py.import("claec_tsp._tables")?.call_method1("read_parquet", (file,))?.extract()
        };
        let table: Table = Python::attach(read)
            .map_err(|error| Error::Invalid(format!("cannot read this Parquet: {error}")))?;
        table.rows()
    }

    fn write(&self, table: &Rows, itinerary: &Itinerary) -> Result<Vec<u8>> {
        let own = self.0.is_none() && table.parquet.is_none();
        let own = own.then(|| Table::of(table)).transpose()?.map(|own| (own, table.names()));
        let write = |py: Python<'_>| {
            let (Itinerary { cities, salesmen, stops, legs, totals, flipped }, columns) =
                (itinerary, PyDict::new(py));
            columns.set_item("salesman", PyArray1::from_slice(py, salesmen))?;
            columns.set_item("stop", PyArray1::from_slice(py, stops))?;
            columns.set_item("city", PyArray1::from_slice(py, cities))?;
            columns.set_item("leg", PyArray1::from_slice(py, legs))?;
            columns.set_item("total", PyArray1::from_slice(py, totals))?;
            columns.set_item("flipped", PyArray1::from_slice(py, flipped))?;
            let sources = (self.0.as_ref(), table.parquet.as_deref(), own, columns);
            py.import("claec_tsp._tables")?.call_method1("write_parquet", sources)?.extract()
        };
        Python::attach(write).map_err(|error: PyErr| Error::Invalid(error.to_string()))
    }
}

/// The row of a table for each of some names, unless no column has them.
#[pyfunction]
pub fn match_rows(names: Vec<String>, table: Table) -> PyResult<Option<Vec<u32>>> {
    let names: Vec<&[u8]> = names.iter().map(String::as_bytes).collect();
    claec_tsp_io::rows_by_name(&names, &table.rows().or_raise()?).transpose().or_raise()
}
