//! Cities held on the Rust side, whether they came from arrays or from a file.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use claec_tsp_core::{
    Cities, Conventions, EdgeList, Graph, Matrix, Metric, Numbers, Points, Vectors, memory,
};
use claec_tsp_io::{Cell, GraphOptions, Heading, Kind, Labelled, Origin, ReadOptions, Rows};
use numpy::{Element, IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::lent;
use crate::tables::{POLARS, Table};

#[pyclass(frozen, module = "claec_tsp._core")]
pub struct Input(pub claec_tsp_io::Input);

/// How long reading may go on between two looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

/// A name, the first city's number, and fixed edges.
type Labels = (String, usize, Vec<[usize; 2]>);
/// `symmetric` and `missing`.
type Habits = (Option<bool>, Option<f64>);

/// What else a pickle must keep: the file, where a matrix is drawn, and a batch's other instances.
type Attachments = (Option<PathBuf>, Option<(Vec<f64>, usize)>, Vec<Vec<f64>>);

fn conventions((symmetric, missing): Habits) -> Conventions {
    Conventions { symmetric, missing }
}

/// `weight`, `directed`, `stops` and `revisit`.
type GraphKeywords = (Option<String>, Option<bool>, Option<Vec<String>>, Option<bool>);
type Flat<'py, T> = Bound<'py, PyArray1<T>>;
type GraphParts<'py> = ((Flat<'py, u32>, Flat<'py, u32>, Flat<'py, f64>), Flat<'py, u32>, bool);

/// What some files say: the salesmen, the unit of a matrix, and whether it is drawn on the globe.
type Facts = (Option<usize>, Option<String>, bool);

fn metric(name: Option<&str>) -> PyResult<Option<Metric>> {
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
        "vectors" => Kind::Vectors,
        "graph" => Kind::Graph,
        _ => Kind::Points,
    });
    Ok(ReadOptions {
        kind,
        metric: metric(name)?,
        columns,
        keep_rows: true,
        parquet: Some(&POLARS),
        ..ReadOptions::default()
    })
}

#[pymethods]
impl Input {
    /// Points, or with `strokes` the start and the end of each stroke in turn. They are rows of a
    /// flat array, which is not copied.
    #[staticmethod]
    fn points(
        values: &Bound<'_, PyAny>,
        width: usize,
        metric: &str,
        strokes: bool,
        planar: bool,
    ) -> PyResult<Self> {
        let (numbers, metric) = (lent::numbers(values)?, metric.parse().or_raise()?);
        let points = values.py().detach(|| Points::new(numbers, width, metric)).or_raise()?;
        let cities = if strokes {
            Cities::Strokes { ends: points, reversible: true }
        } else {
            Cities::Points(points)
        };
        Ok(Self(claec_tsp_io::Input { planar, ..cities.into() }))
    }

    /// Rows of a flat array, which is not copied.
    #[staticmethod]
    fn vectors(values: &Bound<'_, PyAny>, width: usize, metric: &str) -> PyResult<Self> {
        let vectors = Vectors::new(lent::numbers(values)?, width, metric.parse().or_raise()?);
        Ok(Self(Cities::Vectors(vectors.or_raise()?).into()))
    }

    /// `one_way` holds a table's cells that say so of each edge, if there are any. `name` says what a
    /// node is called in a message.
    #[staticmethod]
    fn graph(
        nodes: usize,
        edges: (PyReadonlyArray1<u32>, PyReadonlyArray1<u32>, PyReadonlyArray1<f64>),
        one_way: Vec<String>,
        stops: Option<PyReadonlyArray1<u32>>,
        directed: Option<bool>,
        revisit: bool,
        name: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let (from, to, costs) = (edges.0.as_slice()?, edges.1.as_slice()?, edges.2.as_slice()?);
        memory::require_room(16 * costs.len() as u64, "a copy of the edges").or_raise()?;
        let mut edges =
            from.iter().zip(to).zip(costs).map(|((&a, &b), &cost)| (a, b, cost)).collect();
        let one_way =
            one_way.iter().map(|cell| claec_tsp_io::is_one_way(cell.as_bytes()).or_raise());
        claec_tsp_io::add_ways_back(&mut edges, &one_way.collect::<PyResult<Vec<_>>>()?);
        let name =
            &|node: u32| name.call1((node,)).map_or(node.to_string(), |name| name.to_string());
        let stops = stops.map(|stops| stops.as_array().to_vec());
        let graph = Graph::new(&EdgeList { nodes, edges, directed, name }, stops, revisit);
        Ok(Self(Cities::Graph(graph.or_raise()?).into()))
    }

    /// What makes a graph again: its arcs, its stops, and `revisit`.
    fn graph_parts<'py>(&self, py: Python<'py>) -> Option<GraphParts<'py>> {
        let Cities::Graph(graph) = &self.0.problem.cities else { return None };

        let (from, to, costs): (Vec<_>, Vec<_>, Vec<_>) = graph.arcs().collect();
        let arcs = (from.into_pyarray(py), to.into_pyarray(py), costs.into_pyarray(py));
        Some((arcs, self.stops(py)?, graph.revisits()))
    }

    /// The node of each of a graph's stops.
    fn stops<'py>(&self, py: Python<'py>) -> Option<Flat<'py, u32>> {
        let Cities::Graph(graph) = &self.0.problem.cities else { return None };
        Some(PyArray1::from_iter(py, graph.stops()))
    }

    /// The labels that a file gives a graph's nodes.
    fn node_labels(&self) -> Vec<String> {
        self.0.nodes.clone()
    }

    #[staticmethod]
    fn matrix(blocks: &Bound<'_, PyAny>, size: usize, habits: Habits) -> PyResult<Self> {
        Matrix::check_size(size).or_raise()?;
        Ok(Self(
            Cities::Matrix(
                Matrix::interpret(gather(blocks, size * size)?, size, conventions(habits))
                    .or_raise()?,
            )
            .into(),
        ))
    }

    /// A data frame's matrix, which may have blanks.
    #[staticmethod]
    fn labelled(
        blocks: &Bound<'_, PyAny>,
        top: Vec<String>,
        labels: Vec<Vec<String>>,
        habits: Habits,
    ) -> PyResult<Self> {
        Matrix::check_size(top.len()).or_raise()?;
        let entries = gather(blocks, top.len() * top.len())?;
        let bytes = |names: Vec<String>| names.into_iter().map(Vec::from).collect();
        let finished = Labelled::new(entries, bytes(top), labels.into_iter().map(bytes).collect())
            .finish(conventions(habits), |row| format!("distances: row {row}"));
        let (matrix, names) = finished.or_raise()?;
        let rows = Some(Rows::of_names(&names, b',').or_raise()?);
        Ok(Self(claec_tsp_io::Input { rows, ..Cities::Matrix(matrix).into() }))
    }

    #[staticmethod]
    fn condensed(values: PyReadonlyArray1<f64>, habits: Habits) -> PyResult<Self> {
        let matrix =
            claec_tsp_io::from_condensed(values.as_array().iter().copied(), conventions(habits));
        Ok(Self(Cities::Matrix(matrix.or_raise()?).into()))
    }

    #[staticmethod]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        kind: Option<&str>,
        metric: Option<&str>,
        columns: Vec<String>,
        layout: (Option<char>, Option<String>),
        habits: (Habits, GraphKeywords),
    ) -> PyResult<Self> {
        let (conventions, (weight, directed, stops, revisit)) = (conventions(habits.0), habits.1);
        let (graph, (decimal, sheet)) = (GraphOptions { weight, directed, stops, revisit }, layout);
        let options = ReadOptions {
            decimal,
            sheet,
            conventions,
            graph,
            ..read_options(kind, metric, columns)?
        };
        let state = Mutex::new((Instant::now(), None));
        let interrupted = || {
            let Ok(mut state) = state.lock() else { return true };
            if state.1.is_none() && state.0.elapsed() >= POLL {
                *state = (Instant::now(), Python::attach(|py| py.check_signals().err()));
            }
            state.1.is_some()
        };
        let input = py.detach(|| claec_tsp_io::read(&path, &options, &interrupted));
        state.into_inner().ok().and_then(|state| state.1).map_or(input.map(Self).or_raise(), Err)
    }

    fn __len__(&self) -> usize {
        self.0.problem.len()
    }

    /// What a file adds to its numbers.
    #[getter]
    fn labels(&self) -> Labels {
        (self.0.name.clone(), self.0.base, self.0.problem.route.fixed_edges.clone())
    }

    #[getter]
    fn instances(&self) -> usize {
        1 + self.0.more.len()
    }

    fn attachments(&self) -> Attachments {
        let display = self.0.problem.display.as_ref();
        let more = self.0.more.iter().filter_map(|one| one.points());
        (
            self.0.path.clone(),
            display.map(|points| (points.numbers().widened(), points.dimensions())),
            more.map(|points| points.numbers().widened()).collect(),
        )
    }

    #[getter]
    fn facts(&self) -> Facts {
        let problem = &self.0.problem;
        let on_globe =
            problem.display.as_ref().is_some_and(|points| points.metric() == Metric::HAVERSINE);
        (problem.route.salesmen, problem.unit.map(String::from), on_globe)
    }

    /// A copy with all that a pickle keeps beside the numbers.
    fn restored(
        &self,
        labels: Labels,
        table: Option<Table>,
        planar: bool,
        attachments: Attachments,
        facts: Facts,
    ) -> PyResult<Self> {
        let (path, display, more) = attachments;
        let (name, base, mut problem) = (labels.0, labels.1, self.0.problem.clone());
        problem.route.fixed_edges = labels.2;
        let display = display.map(|(values, width)| {
            Points::new(values, width, if facts.2 { Metric::HAVERSINE } else { Metric::EUCLIDEAN })
        });
        problem.route.salesmen = facts.0;
        problem.unit =
            claec_tsp_io::ROUTER_UNITS.into_iter().find(|&unit| Some(unit) == facts.1.as_deref());
        problem.display = display.transpose().or_raise()?;
        let like = |values: Vec<f64>| {
            let first = self.0.problem.points()?;
            Some(
                Cities::Points(Points::new(values, first.dimensions(), first.metric()).ok()?)
                    .into(),
            )
        };
        let rows = table.map(|table| table.rows());
        let (rows, more) =
            (rows.transpose().or_raise()?, more.into_iter().filter_map(like).collect());
        Ok(Self(claec_tsp_io::Input {
            problem,
            more,
            name,
            base,
            rows,
            nodes: Vec::new(),
            planar,
            path,
        }))
    }

    #[getter]
    fn kind(&self) -> &'static str {
        match self.0.problem.cities {
            Cities::Points(_) => "points",
            Cities::Matrix(_) => "matrix",
            Cities::Vectors(_) => "vectors",
            Cities::Graph(_) => "graph",
            Cities::Strokes { .. } => "strokes",
        }
    }

    #[getter]
    fn metric(&self) -> Option<&'static str> {
        (!matches!(self.kind(), "matrix" | "graph")).then(|| self.0.problem.metric_and_unit().0)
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
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        fn copy<'py, T: Element>(py: Python<'py>, values: &[T]) -> PyResult<Bound<'py, PyAny>> {
            memory::require_room(size_of_val(values) as u64, "a copy of the input").or_raise()?;
            Ok(PyArray1::from_slice(py, values).into_any())
        }
        let numbers = |numbers: &Numbers| match numbers {
            Numbers::Single(held) => copy(py, (**held).as_ref()),
            Numbers::Double(held) => copy(py, (**held).as_ref()),
        };
        match &self.0.problem.cities {
            Cities::Points(at) | Cities::Strokes { ends: at, .. } => numbers(at.numbers()),
            Cities::Matrix(matrix) => copy(py, matrix.entries()),
            Cities::Graph(_) => copy::<f64>(py, &[]),
            Cities::Vectors(vectors) => numbers(vectors.numbers()),
        }
    }

    /// The numbers that each city has: its coordinates, or none.
    #[getter]
    fn width(&self) -> usize {
        match &self.0.problem.cities {
            Cities::Vectors(vectors) => vectors.dimensions(),
            _ => self.0.problem.coordinate_names().len(),
        }
    }

    /// The table that was read, if one was.
    fn table(&self) -> PyResult<Option<(Table, Vec<String>)>> {
        self.0.rows.as_ref().map(|rows| Ok((Table::of(rows).or_raise()?, rows.names()))).transpose()
    }

    /// The Parquet file that was read, if it has the same rows as the table.
    fn parquet(&self) -> Option<&[u8]> {
        self.0.rows.as_ref()?.parquet.as_deref()
    }

    fn require_utf8(&self) -> PyResult<()> {
        self.0.rows.as_ref().map_or(Ok(()), Rows::require_utf8).or_raise()
    }

    /// The cities with these ids, names or numbers. `table` is that of a data frame, which Python holds.
    fn find_cities(&self, wanted: Vec<Wanted>, table: Option<Table>) -> PyResult<Vec<usize>> {
        let (rows, origin) =
            (table.map(|table| table.rows()).transpose().or_raise()?, self.0.origin());
        let (origin, problem) =
            (Origin { rows: rows.as_ref().or(origin.rows), ..origin }, &self.0.problem);
        let find = |wanted: Wanted| match wanted {
            Wanted::Text(name) => claec_tsp_io::find_city(origin, problem.len(), &name),
            Wanted::Number(number) => claec_tsp_io::find_numbered(origin, problem, number),
        };
        wanted.into_iter().map(|wanted| find(wanted).or_raise()).collect()
    }
}

#[derive(FromPyObject)]
pub enum Wanted {
    Text(String),
    Number(usize),
}

/// A cell of a data frame.
#[derive(FromPyObject)]
pub enum FrameCell {
    Number(f64),
    Text(String),
}

/// The columns of the coordinates, which number of a cell each is if both share one, their metric,
/// and whether they are x and y.
type Chosen = (Vec<usize>, Option<[usize; 2]>, &'static str, bool);

/// Finds the coordinates in a data frame, from each column's name and first cells.
#[pyfunction]
pub fn choose_columns(
    headings: Vec<(String, Vec<FrameCell>)>,
    kind: Option<&str>,
    metric: Option<&str>,
    columns: Vec<String>,
) -> PyResult<Chosen> {
    let cell = |cell: &FrameCell| match cell {
        FrameCell::Number(number) => Cell::Number(*number),
        FrameCell::Text(text) => Cell::text(text.as_bytes()),
    };
    let heading = |(name, cells): (String, Vec<FrameCell>)| {
        Heading::new(Some(name), &cells.iter().map(cell).collect::<Vec<_>>())
    };
    let headings: Vec<_> = headings.into_iter().map(heading).collect();
    let chosen = claec_tsp_io::choose_columns(&headings, &read_options(kind, metric, columns)?)
        .or_raise()?;
    Ok((chosen.indices, chosen.parts, chosen.metric.name(2), chosen.planar))
}

/// The columns of a data frame that hold an edge's ends, and any for its cost and for being one-way.
#[pyfunction]
pub fn choose_edge_columns(
    names: Vec<String>,
    numeric: Vec<bool>,
    weight: Option<&str>,
) -> PyResult<([usize; 2], Option<usize>, Option<usize>)> {
    let chosen = claec_tsp_io::choose_edge_columns(&names, &numeric, weight).or_raise()?;
    Ok((chosen.ends, chosen.cost, chosen.one_way))
}

/// The two numbers in each cell, or NaN where it holds no place.
#[pyfunction]
pub fn parse_places(py: Python<'_>, cells: Vec<String>) -> Bound<'_, PyArray1<f64>> {
    let place =
        |cell: &String| claec_tsp_io::parse_place(cell.as_bytes()).map_or([f64::NAN; 2], |at| at.0);
    PyArray1::from_iter(py, cells.iter().flat_map(place))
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

/// Raises `MemoryError` unless so many more bytes can be had.
#[pyfunction]
pub fn require_room(bytes: u64, purpose: &str) -> PyResult<()> {
    memory::require_room(bytes, purpose).or_raise()
}
