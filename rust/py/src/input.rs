//! Cities held on the Rust side, whether they came from arrays or from a file.

use std::path::PathBuf;

use claec_tsp_core::{Cities, Matrix, Metric, Points, memory};
use claec_tsp_io::{Heading, Kind, Labelled, ReadOptions, Rows};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::OrRaise;

#[pyclass(frozen, module = "claec_tsp._core")]
pub struct Input(pub claec_tsp_io::Input);

type Labels = (String, usize, Vec<[usize; 2]>);
/// CSV, whether it has a header, and its separator.
type Table = (Vec<u8>, bool, u8);

pub fn metric(name: Option<&str>) -> PyResult<Option<Metric>> {
    name.map(str::parse).transpose().or_raise()
}

/// Joins blocks of numbers. Converting block by block makes this the input's only copy.
fn gather(blocks: &Bound<'_, PyAny>, count: usize) -> PyResult<Vec<f64>> {
    memory::require_room(8 * count as u64, "a copy of the input").or_raise()?;
    let mut values = Vec::with_capacity(count);
    for block in blocks.try_iter()? {
        values.extend_from_slice(block?.extract::<PyReadonlyArray1<f64>>()?.as_slice()?);
    }
    Ok(values)
}

fn read_options(
    kind: Option<&str>,
    name: Option<&str>,
    columns: Vec<String>,
) -> PyResult<ReadOptions> {
    let kind = kind.map(|kind| match kind {
        "matrix" => Kind::Matrix,
        "strokes" => Kind::Strokes,
        _ => Kind::Points,
    });
    Ok(ReadOptions { kind, metric: metric(name)?, columns, decimal: None, keep_rows: true })
}

#[pymethods]
impl Input {
    /// Points, or with `strokes` the start and the end of each stroke in turn.
    #[staticmethod]
    fn points(
        blocks: &Bound<'_, PyAny>,
        shape: (usize, usize),
        metric: &str,
        strokes: bool,
    ) -> PyResult<Self> {
        let points =
            Points::new(gather(blocks, shape.0 * shape.1)?, shape.1, metric.parse().or_raise()?)
                .or_raise()?;
        let cities = if strokes {
            Cities::Strokes { ends: points, reversible: true, home: None }
        } else {
            Cities::Points(points)
        };
        Ok(Self(cities.into()))
    }

    #[staticmethod]
    fn matrix(blocks: &Bound<'_, PyAny>, size: usize) -> PyResult<Self> {
        Matrix::check_size(size).or_raise()?;
        Ok(Self(Cities::Matrix(Matrix::new(gather(blocks, size * size)?, size).or_raise()?).into()))
    }

    /// A data frame's matrix, which may have blanks.
    #[staticmethod]
    fn labelled(blocks: &Bound<'_, PyAny>, top: Vec<String>, side: Vec<String>) -> PyResult<Self> {
        Matrix::check_size(top.len()).or_raise()?;
        let entries = gather(blocks, top.len() * top.len())?;
        let [top, side] = [top, side].map(|names| names.into_iter().map(Vec::from).collect());
        let finished =
            Labelled { entries, top, side }.finish(|row| format!("distances: row {row}"));
        let (matrix, names) = finished.or_raise()?;
        let rows = Some(Rows::of_names(&names, b','));
        Ok(Self(claec_tsp_io::Input { rows, ..Cities::Matrix(matrix).into() }))
    }

    #[staticmethod]
    fn condensed(values: PyReadonlyArray1<f64>) -> PyResult<Self> {
        let matrix = claec_tsp_io::from_condensed(values.as_array().iter().copied());
        Ok(Self(Cities::Matrix(matrix.or_raise()?).into()))
    }

    #[staticmethod]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        kind: Option<&str>,
        metric: Option<&str>,
        columns: Vec<String>,
        decimal: Option<char>,
    ) -> PyResult<Self> {
        let options = ReadOptions { decimal, ..read_options(kind, metric, columns)? };
        py.detach(|| claec_tsp_io::read(&path, &options)).map(Self).or_raise()
    }

    fn __len__(&self) -> usize {
        self.0.problem.len()
    }

    /// What a file adds to its numbers: a name, the first city's number, and fixed edges.
    #[getter]
    fn labels(&self) -> Labels {
        (self.0.name.clone(), self.0.base, self.0.problem.route.fixed_edges.clone())
    }

    /// A copy with these labels and this table, for unpickling.
    fn relabelled(&self, labels: Labels, table: Option<Table>) -> PyResult<Self> {
        let (name, base, mut problem) = (labels.0, labels.1, self.0.problem.clone());
        problem.route.fixed_edges = labels.2;
        let rows = table.map(|table| Rows::from_csv(&table.0, table.1, table.2));
        let rows = rows.transpose().or_raise()?;
        Ok(Self(claec_tsp_io::Input { problem, name, base, rows, planar: false, path: None }))
    }

    #[getter]
    fn kind(&self) -> &'static str {
        match self.0.problem.cities {
            Cities::Points(_) => "points",
            Cities::Matrix(_) => "matrix",
            Cities::Strokes { .. } => "strokes",
        }
    }

    #[getter]
    fn metric(&self) -> Option<&'static str> {
        self.0.problem.points().map(|points| points.metric().name(points.dimensions()))
    }

    #[getter]
    fn planar(&self) -> bool {
        self.0.planar
    }

    #[getter]
    fn coordinate_names(&self) -> Vec<String> {
        self.0.problem.coordinate_names()
    }

    /// A copy of the coordinates or of the matrix, row by row.
    fn values<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        match &self.0.problem.cities {
            Cities::Points(points) | Cities::Strokes { ends: points, .. } => {
                PyArray1::from_slice(py, points.coordinates())
            }
            Cities::Matrix(matrix) => PyArray1::from_slice(py, matrix.entries()),
        }
    }

    /// The table that was read, if one was.
    fn table(&self) -> PyResult<Option<Table>> {
        let table =
            |rows: &Rows| Ok((rows.to_csv().or_raise()?, rows.header.is_some(), rows.separator));
        self.0.rows.as_ref().map(table).transpose()
    }
}

/// Whether a metric takes latitude and longitude.
#[pyfunction]
pub fn is_globe(name: Option<&str>) -> PyResult<bool> {
    Ok(metric(name)?.is_some_and(|metric| metric.norm.radius().is_some()))
}

/// Which columns of a data frame hold the coordinates, their metric, and whether they are x and y.
#[pyfunction]
pub fn choose_columns(
    headings: Vec<(String, Vec<Option<f64>>)>,
    kind: Option<&str>,
    metric: Option<&str>,
    columns: Vec<String>,
) -> PyResult<(Vec<usize>, &'static str, bool)> {
    let headings: Vec<_> =
        headings.into_iter().map(|(name, cells)| Heading::new(Some(name), &cells)).collect();
    let chosen = claec_tsp_io::choose_columns(&headings, &read_options(kind, metric, columns)?)
        .or_raise()?;
    Ok((chosen.indices, chosen.metric.name(2), chosen.planar))
}

#[pyfunction]
pub fn generate<'py>(
    py: Python<'py>,
    kind: &str,
    cities: usize,
    seed: u64,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let layout = kind.parse().or_raise()?;
    Ok(py.detach(|| claec_tsp_core::generate(layout, cities, seed)).or_raise()?.into_pyarray(py))
}
