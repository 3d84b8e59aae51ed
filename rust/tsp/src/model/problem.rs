//! What is to be solved: cities with their costs, and the shape of the route through them.

use std::sync::Arc;

use super::route::Route;
use crate::geometry::metric::{Metric, Norm, Rounding};
use crate::source::graph::Graph;
use crate::source::matrix::Matrix;
use crate::source::points::{PointSource, Points, Row};
use crate::source::sparse::{Implicit, SparseSource};
use crate::source::vectors::Vectors;
use crate::source::{FREE_END, Site, Source};
use crate::support::error::Result;
use crate::support::memory;

/// The things to visit.
#[derive(Clone, Debug)]
pub enum Cities<'a> {
    Points(Points),
    Matrix(Matrix<'a>),
    Vectors(Vectors),
    /// The cities are its stops.
    Graph(Graph),
    /// Stroke `i` runs from point `2i` to point `2i + 1`. Only travel between strokes costs.
    Strokes {
        ends: Points,
        reversible: bool,
    },
}

/// Cities and the kind of route wanted through them.
#[derive(Clone, Debug)]
pub struct Problem<'a> {
    pub cities: Cities<'a>,
    pub route: Route,
    /// Where the cities lie, for pictures and maps. They have no part in any cost.
    pub display: Option<Points>,
    /// What messages call the cities, if not by their numbers.
    pub names: Option<Arc<[String]>>,
    /// The unit of a matrix's costs, if its file says.
    pub unit: Option<&'static str>,
}

impl<'a> From<Cities<'a>> for Problem<'a> {
    fn from(cities: Cities<'a>) -> Self {
        let names = if let Cities::Graph(graph) = &cities { Some(graph.names()) } else { None };
        Self { cities, route: Route::default(), display: None, names, unit: None }
    }
}

impl Problem<'_> {
    /// The number of cities, or of strokes.
    pub fn len(&self) -> usize {
        match &self.cities {
            Cities::Points(points) => points.len(),
            Cities::Matrix(matrix) => matrix.size(),
            Cities::Vectors(vectors) => vectors.sites(),
            Cities::Graph(graph) => graph.sites(),
            Cities::Strokes { ends, .. } => ends.len() / 2,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether a tour and its reverse can differ in length.
    pub fn is_directed(&self) -> bool {
        match &self.cities {
            Cities::Points(_) | Cities::Vectors(_) => false,
            Cities::Graph(graph) => !graph.is_symmetric(),
            Cities::Matrix(matrix) => !matrix.is_symmetric(),
            Cities::Strokes { reversible, .. } => !reversible,
        }
    }

    /// The coordinates behind the cities, if there are any.
    pub fn points(&self) -> Option<&Points> {
        match &self.cities {
            Cities::Points(points) | Cities::Strokes { ends: points, .. } => Some(points),
            _ => None,
        }
    }

    /// The costs, if they are worked out only when they are needed.
    pub(crate) fn implicit(&self) -> Option<&dyn Implicit> {
        match &self.cities {
            Cities::Vectors(vectors) => Some(vectors),
            Cities::Graph(graph) => Some(graph),
            _ => None,
        }
    }

    /// About the number of nodes that the search sees: two a city where direction matters.
    pub(crate) fn nodes(&self) -> usize {
        self.len() << usize::from(self.has_strokes() || self.is_directed())
    }

    /// Whether so many edges are fixed that a cluster cannot build a good subtour of its own: too
    /// many of its cities have their mates in other clusters. One in a thousand does no harm.
    pub(crate) fn has_many_fixed_edges(&self) -> bool {
        self.has_strokes() || self.route.fixed_edges.len() > 100 + self.len() / 1_000
    }

    /// Whether each city is a stroke, which is entered at one site and left at another.
    pub fn has_strokes(&self) -> bool {
        matches!(self.cities, Cities::Strokes { .. })
    }

    /// The costs between sites. `often` says that each site will be asked about many times.
    pub(crate) fn source(&self, often: bool) -> Box<dyn Source + '_> {
        match &self.cities {
            Cities::Points(points) | Cities::Strokes { ends: points, .. } => {
                Box::new(PointSource::new(points, self.route.home.as_ref(), often))
            }
            Cities::Matrix(matrix) => Box::new(matrix.borrowed()),
            Cities::Vectors(vectors) => Box::new(SparseSource::new(vectors)),
            Cities::Graph(graph) => Box::new(SparseSource::new(graph)),
        }
    }

    /// The site of the route's home.
    pub(crate) fn home(&self) -> Option<Site> {
        self.route.home.as_ref().and(self.points()).map(|points| points.len() as Site)
    }

    /// The sites that a route goes on to after its last city, and comes from before its first.
    pub(crate) fn terminals(&self) -> Option<[Site; 2]> {
        match (self.home(), self.route.is_path()) {
            (Some(home), path) => Some([if path { FREE_END } else { home }, home]),
            (None, path) => path.then_some([FREE_END; 2]),
        }
    }

    /// The same problem, without a copy of its numbers.
    pub(crate) fn borrowed(&self) -> Problem<'_> {
        let Self { cities, route, display, names, unit } = self;
        Problem {
            cities: cities.borrowed(),
            route: route.clone(),
            display: display.clone(),
            names: names.clone(),
            unit: *unit,
        }
    }

    /// Some of the cities: their points, or else a matrix of their costs.
    pub(crate) fn select(&self, cities: &[u32]) -> Result<Cities<'_>> {
        if let Cities::Points(points) = &self.cities {
            return Ok(Cities::Points(points.select(cities)));
        }
        memory::require_room(8 * (cities.len() * cities.len()) as u64, "a part of the matrix")?;
        Matrix::new(self.source(false).cost_table(cities, cities), cities.len()).map(Cities::Matrix)
    }

    /// Whether the shortest route is sure to have no two edges that cross.
    pub(crate) fn forbids_crossings(&self) -> bool {
        let plane = |at: &Points| at.dimensions() == 2 && at.metric() == Metric::EUCLIDEAN;
        matches!(&self.cities, Cities::Points(points) if plane(points) && points.len() > 3)
            && self.route.fixed_edges.is_empty()
    }

    /// Whether a length counts as an integer if each of its edges is one.
    pub(crate) fn may_be_whole(&self) -> bool {
        match &self.cities {
            Cities::Vectors(vectors) => vectors.is_whole(),
            _ => self.points().is_none_or(|points| points.metric().rounding != Rounding::None),
        }
    }

    /// The name of what measures the edges, and the unit of a length.
    pub fn metric_and_unit(&self) -> (&'static str, &'static str) {
        let points = match &self.cities {
            Cities::Points(points) | Cities::Strokes { ends: points, .. } => points,
            Cities::Matrix(_) => return ("matrix", self.unit.unwrap_or("matrix units")),
            Cities::Graph(graph) if graph.is_symmetric() => return ("two-way graph", "edge units"),
            Cities::Graph(_) => return ("one-way graph", "edge units"),
            Cities::Vectors(vectors) => {
                let unit = match vectors.metric().norm {
                    Norm::Cosine => "cosine distances",
                    Norm::Hamming => "differing coordinates",
                    _ => "coordinate units",
                };
                return (vectors.metric().name(2), unit);
            }
        };
        let unit = match points.metric().norm {
            Norm::Haversine | Norm::Geo => "km",
            Norm::Geom => "m",
            _ => "coordinate units",
        };
        (points.metric().name(points.dimensions()), unit)
    }

    /// The coordinates of a city, those of a stroke's start and then its end, or none.
    pub fn coordinates(&self, city: usize) -> Row {
        let ends = 1 + usize::from(self.has_strokes());
        let of =
            |points: &Points| (0..ends).flat_map(|end| points.row(ends * city + end)).collect();
        self.points().map_or_else(Row::new, of)
    }

    /// A name for each of a city's [`Self::coordinates`].
    pub fn coordinate_names(&self) -> Vec<String> {
        let Some(points) = self.points() else { return Vec::new() };
        let axes = if points.metric().norm == Norm::Haversine {
            ["lat", "lon", ""]
        } else {
            ["x", "y", "z"]
        };
        let ends: &[&str] = if self.has_strokes() { &["1", "2"] } else { &[""] };
        ends.iter()
            .flat_map(|end| {
                axes[..points.dimensions()].iter().map(move |axis| format!("{axis}{end}"))
            })
            .collect()
    }
}

impl Cities<'_> {
    /// The same cities, without a copy of their numbers.
    pub fn borrowed(&self) -> Cities<'_> {
        match self {
            Self::Points(points) => Cities::Points(points.clone()),
            Self::Matrix(matrix) => Cities::Matrix(matrix.borrowed()),
            Self::Vectors(vectors) => Cities::Vectors(vectors.clone()),
            Self::Graph(graph) => Cities::Graph(graph.clone()),
            Self::Strokes { ends, reversible } => {
                Cities::Strokes { ends: ends.clone(), reversible: *reversible }
            }
        }
    }
}
