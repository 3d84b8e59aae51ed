//! Cities together with the route wanted through them, and what can be done with a tour of those.

use std::path::PathBuf;

use claec_tsp_core::{Cities, Length, Metric, Points, Problem, Route};
use claec_tsp_io::{Picture, ReadOptions, Rows, TourFile};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::input::{self, Input};

/// Mirrors `claec_tsp._route.Route`.
#[derive(FromPyObject)]
pub struct Wanted {
    pub metric: Option<String>,
    open: bool,
    start: Option<usize>,
    end: Option<usize>,
    fixed_edges: Vec<[usize; 2]>,
    reversible: bool,
    home: Option<Vec<f64>>,
}

impl Wanted {
    /// The given problem with this route, and under this metric if one was named.
    pub fn apply<'a>(
        &self,
        given: &'a Problem,
        metric: Option<Metric>,
    ) -> claec_tsp_core::Result<Problem<'a>> {
        let mut cities = given.cities.borrowed();
        match (&mut cities, metric) {
            (Cities::Points(points) | Cities::Strokes { ends: points, .. }, Some(metric))
                if metric != points.metric() =>
            {
                points.metric().check_replacement(metric)?;
                *points = Points::new(
                    given.points().map_or(&[][..], Points::coordinates),
                    points.dimensions(),
                    metric,
                )?;
            }
            (Cities::Matrix(_), Some(_)) => {
                return Err(claec_tsp_core::Error::Invalid("a matrix takes no metric".into()));
            }
            _ => {}
        }
        if let Cities::Strokes { ends, reversible, home } = &mut cities {
            *reversible = self.reversible;
            *home = self.home.clone().map(|home| Points::home(home, ends)).transpose()?;
        }
        let fixed_edges = [&self.fixed_edges[..], &given.route.fixed_edges].concat();
        Ok(Problem {
            cities,
            route: Route { open: self.open, start: self.start, end: self.end, fixed_edges },
        })
    }
}

#[pyclass(frozen, module = "claec_tsp._core")]
pub struct Routed {
    input: Py<Input>,
    wanted: Wanted,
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
        self.wanted
            .apply(&self.input().problem, input::metric(self.wanted.metric.as_deref())?)
            .or_raise()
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
}

type Flat<'py, T> = Bound<'py, PyArray1<T>>;

#[pymethods]
impl Routed {
    #[new]
    fn new(input: Py<Input>, wanted: Wanted) -> Self {
        Self { input, wanted }
    }

    fn length(&self, py: Python<'_>, tour: Tour) -> PyResult<Py<PyAny>> {
        length_object(
            py,
            self.with(tour, |problem, tour, flipped| Ok(problem.length(tour, flipped)))?,
        )
    }

    /// The cost from each city of the tour to the next; for a path, one fewer.
    fn steps<'py>(&self, py: Python<'py>, tour: Tour) -> PyResult<Flat<'py, f64>> {
        let steps = self.with(tour, |problem, tour, flipped| {
            Ok(problem.steps(tour, flipped).collect::<Vec<_>>())
        })?;
        Ok(steps.into_pyarray(py))
    }

    /// The x and y of the route's corners on a flat map.
    fn outline<'py>(&self, py: Python<'py>, tour: Tour) -> PyResult<Flat<'py, f64>> {
        Ok(self.with(tour, claec_tsp_io::outline)?.into_flattened().into_pyarray(py))
    }

    fn thumbnail(&self, tour: Tour, side: u32) -> PyResult<Vec<u8>> {
        self.with(tour, |problem, tour, flipped| {
            Picture::new(problem, tour, flipped, Some(side))?.png()
        })
    }

    fn save_picture(&self, tour: Tour, path: PathBuf) -> PyResult<()> {
        let output = Picture::output(&path).or_raise()?;
        self.with(tour, |problem, tour, flipped| {
            Picture::new(problem, tour, flipped, None)?.save(&output, &self.input().name)
        })
    }

    /// Writes a tour file. `table` is the CSV of the data frame that the cities came from.
    fn save(&self, tour: Tour, path: PathBuf, table: Option<&[u8]>) -> PyResult<()> {
        let file = TourFile::new(&path).or_raise()?;
        self.with(tour, |problem, tour, flipped| {
            let rows = table.map(|table| Rows::from_csv(table, true, b',')).transpose()?;
            let mut origin = self.input().origin();
            origin.rows = rows.as_ref().or(origin.rows);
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
    ) -> PyResult<(Flat<'py, u32>, Flat<'py, bool>)> {
        let problem = self.problem()?;
        let options = ReadOptions {
            columns,
            decimal,
            metric: problem.points().map(Points::metric),
            ..ReadOptions::default()
        };
        let (tour, flipped) =
            py.detach(|| claec_tsp_io::read_tour(&path, &problem, &options)).or_raise()?;
        Ok((tour.into_pyarray(py), flipped.into_pyarray(py)))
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
