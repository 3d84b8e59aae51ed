//! Cities together with the route wanted through them, and what can be done with a tour of those.

use std::path::PathBuf;

use claec_tsp_core::{Cities, Length, Points, Problem, RouteOptions};
use claec_tsp_io::{Drawing, Origin, Picture, ReadOptions, Rows, TourFile};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::{OrRaise, from_keywords};
use crate::input::Input;
use crate::sketch::{SceneObject, Sketch};
use crate::tables::{Polars, Table};

#[pyclass(frozen, module = "claec_tsp._core")]
pub struct Routed {
    input: Py<Input>,
    route: RouteOptions,
    /// Where the cities lie, if Python was told so beside their costs.
    display: Option<Points>,
}

pub fn length_object(py: Python<'_>, length: Length) -> PyResult<Py<PyAny>> {
    match length {
        Length::Whole(whole) => whole.into_py_any(py),
        Length::Real(real) => real.into_py_any(py),
    }
}

/// A tour, and which strokes it flips.
#[derive(FromPyObject)]
pub struct Tour<'py>(PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, bool>);

impl Routed {
    pub fn input(&self) -> &claec_tsp_io::Input {
        &self.input.get().0
    }

    pub fn problem(&self) -> PyResult<Problem<'_>> {
        let problem = self.input().routed(&self.route).or_raise()?;
        Ok(Problem { display: self.display.clone().or(problem.display), ..problem })
    }

    /// Where the cities came from. `rows` are those of a data frame, which Python holds.
    fn origin<'a>(&'a self, rows: &'a Option<Rows>) -> Origin<'a> {
        let origin = self.input().origin();
        Origin { rows: rows.as_ref().or(origin.rows), ..origin }
    }

    /// Checks a tour, then does `work` on it without the interpreter's lock.
    fn with<T: Send>(
        &self,
        tour: Tour,
        work: impl FnOnce(&Problem, &[u32], &[bool]) -> claec_tsp_io::Result<T> + Send,
    ) -> PyResult<T> {
        let (problem, order, flipped) = (self.problem()?, tour.0.as_slice()?, tour.1.as_slice()?);
        let checked = || {
            problem.check_tour(order, "tour", 0)?;
            work(&problem, order, flipped)
        };
        tour.0.py().detach(checked).or_raise()
    }

    fn drawn<T: Send>(
        &self,
        tour: Tour,
        work: impl FnOnce(Drawing) -> claec_tsp_io::Result<T> + Send,
    ) -> PyResult<T> {
        self.with(tour, |problem, tour, flipped| work(Drawing::new(problem, tour, flipped)?))
    }
}

fn frame_rows(table: Option<Table>) -> claec_tsp_io::Result<Option<Rows>> {
    table.map(|table| table.rows()).transpose()
}

type Flat<'py, T> = Bound<'py, PyArray1<T>>;

#[pymethods]
impl Routed {
    #[new]
    fn new(input: Py<Input>, route: &Bound<'_, PyAny>, places: Option<&Input>) -> PyResult<Self> {
        let display = places.and_then(|places| places.0.problem.points().cloned());
        Ok(Self { input, route: from_keywords(route)?, display })
    }

    fn metric_and_unit(&self) -> PyResult<(&'static str, &'static str)> {
        Ok(self.problem()?.metric_and_unit())
    }

    fn can_be_drawn(&self) -> bool {
        self.problem().is_ok_and(|problem| Drawing::points(&problem).is_ok())
    }

    fn length(&self, py: Python<'_>, tour: Tour) -> PyResult<Py<PyAny>> {
        length_object(
            py,
            self.with(tour, |problem, tour, flipped| {
                problem.require_one_route()?;
                Ok(problem.length(tour, flipped))
            })?,
        )
    }

    /// The cost from each city of the tour to the next; for a path, one fewer.
    fn steps<'py>(&self, py: Python<'py>, tour: Tour) -> PyResult<Flat<'py, f64>> {
        let steps = self.with(tour, |problem, tour, flipped| {
            Ok(problem.steps(tour, flipped).collect::<Vec<_>>())
        })?;
        Ok(steps.into_pyarray(py))
    }

    /// The number of every node that a route on a graph passes.
    fn walk<'py>(&self, py: Python<'py>, tour: Tour) -> PyResult<Flat<'py, u32>> {
        let walk = self.with(tour, |problem, tour, _| match &problem.cities {
            Cities::Graph(graph) => Ok(graph.walk(tour, problem.route.is_path())),
            _ => Ok(Vec::new()),
        });
        Ok(walk?.into_pyarray(py))
    }

    /// The x and y of the route's corners on a flat map.
    fn outline<'py>(&self, py: Python<'py>, tour: Tour) -> PyResult<Flat<'py, f64>> {
        Ok(self.drawn(tour, |drawing| drawing.outline())?.into_flattened().into_pyarray(py))
    }

    /// `view` is left, right, bottom and top.
    fn sketch(&self, py: Python<'_>, tour: Tour, view: Option<[f64; 4]>) -> PyResult<Sketch> {
        let parts = |drawing: Drawing| Ok((drawing.scene(view), drawing.caption(), drawing.globe));
        let (scene, caption, globe) = self.drawn(tour, parts)?;
        Ok(Sketch { caption, globe, scene: SceneObject::new(py, scene)? })
    }

    fn thumbnail(&self, tour: Tour, side: u32) -> PyResult<Vec<u8>> {
        self.drawn(tour, |drawing| Picture::new(&drawing, Some(side)).png())
    }

    fn save_picture(&self, tour: Tour, path: PathBuf) -> PyResult<()> {
        let output = Picture::output(&path).or_raise()?;
        output.spare(self.input().origin()).or_raise()?;
        self.drawn(tour, |drawing| Picture::new(&drawing, None).save(&output, &self.input().name))
    }

    /// Writes a tour file. If the cities came from a data frame, that is given, or its `table`.
    fn save(
        &self,
        tour: Tour,
        path: PathBuf,
        table: Option<Table>,
        frame: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let (file, polars) = (TourFile::new(&path).or_raise()?, Polars(frame));
        self.with(tour, |problem, tour, flipped| {
            let rows = frame_rows(table)?;
            let origin = Origin { parquet: Some(&polars), ..self.origin(&rows) };
            file.check(origin, problem)?;
            file.write(origin, problem, tour, flipped)
        })
    }

    fn read_tour<'py>(
        &self,
        py: Python<'py>,
        path: PathBuf,
        columns: Vec<String>,
        decimal: Option<char>,
        table: Option<Table>,
    ) -> PyResult<(Flat<'py, u32>, Flat<'py, bool>)> {
        let problem = self.problem()?;
        let options = ReadOptions {
            columns,
            decimal,
            metric: problem.points().map(Points::metric),
            ..ReadOptions::default()
        };
        let read =
            || claec_tsp_io::read_tour(&path, self.origin(&frame_rows(table)?), &problem, &options);
        let saved = py.detach(read).or_raise()?;
        Ok((saved.tour.into_pyarray(py), saved.flipped.into_pyarray(py)))
    }

    /// The ART cluster of each city, for clusters of about `size` cities.
    fn clusters<'py>(
        &self,
        py: Python<'py>,
        size: usize,
        vigilance: Option<f64>,
        seed: u64,
    ) -> PyResult<Flat<'py, u32>> {
        let problem = self.problem()?;
        Ok(py
            .detach(|| claec_tsp_core::clusters(&problem, size, vigilance, seed))
            .or_raise()?
            .into_pyarray(py))
    }
}
