//! What is to be solved: cities with their costs, and the shape of the route through them.

use std::borrow::Cow;

use crate::error::{Result, require};
use crate::metric::{Metric, Norm, Point};

/// The most cities in a problem of points. Indices are 32 bits, and a stroke takes two.
pub const MAX_CITIES: usize = 2_000_000_000;
/// The most cities in a matrix, which is searched as one window at up to two nodes a city.
pub const MAX_MATRIX_CITIES: usize = 32_000;
/// The largest size of a coordinate. Beyond it, squares overflow.
pub const MAX_COORDINATE: f64 = 1e150;
/// The largest size of a coordinate under a rounded metric: distances stay exact integers.
pub const MAX_ROUNDED_COORDINATE: f64 = 1e15;

/// Rows of two or three finite coordinates, and their metric.
#[derive(Clone, Debug)]
pub struct Points<'a> {
    coordinates: Cow<'a, [f64]>,
    dimensions: usize,
    metric: Metric,
}

impl<'a> Points<'a> {
    /// Checks row-major coordinates.
    pub fn new(
        coordinates: impl Into<Cow<'a, [f64]>>,
        dimensions: usize,
        metric: Metric,
    ) -> Result<Self> {
        let coordinates = coordinates.into();
        require!(
            matches!(dimensions, 2 | 3) && coordinates.len() % dimensions == 0,
            "points must have 2 or 3 coordinates each, not {dimensions}"
        );
        require!(coordinates.len() / dimensions <= MAX_CITIES, "more than {MAX_CITIES} points");
        let name = metric.name(dimensions);
        require!(
            dimensions == 2 || metric.norm.radius().is_none(),
            "the {name} metric takes latitude and longitude, not 3 coordinates"
        );
        let whole = metric.rounding != crate::Rounding::None;
        let limit = if whole { MAX_ROUNDED_COORDINATE } else { MAX_COORDINATE };
        let on_globe = metric.norm == Norm::Haversine;
        for (row, point) in coordinates.chunks_exact(dimensions).enumerate() {
            require!(
                point.iter().all(|value| value.abs() <= limit),
                "points: row {row} is {point:?}; coordinates must be finite and within ±{limit:e}"
            );
            require!(
                !on_globe || (point[0].abs() <= 90.0 && point[1].abs() <= 360.0),
                "points: row {row} is {point:?}; haversine takes latitude (±90), then longitude \
                 (±360), in degrees"
            );
        }
        Ok(Self { coordinates, dimensions, metric })
    }

    /// The one point where a pen starts, checked against the ends of its strokes.
    pub fn home(coordinates: Vec<f64>, ends: &Points) -> Result<Self> {
        require!(
            coordinates.len() == ends.dimensions,
            "home must be one point of {} coordinates",
            ends.dimensions
        );
        Self::new(coordinates, ends.dimensions, ends.metric).map_err(|error| error.about("home"))
    }

    pub fn len(&self) -> usize {
        self.coordinates.len() / self.dimensions
    }

    pub fn is_empty(&self) -> bool {
        self.coordinates.is_empty()
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub fn metric(&self) -> Metric {
        self.metric
    }

    pub fn coordinates(&self) -> &[f64] {
        &self.coordinates
    }

    fn borrowed(&self) -> Points<'_> {
        Points { coordinates: Cow::Borrowed(&self.coordinates), ..*self }
    }

    /// The coordinates of one point, as they were given.
    #[inline]
    pub fn row(&self, index: usize) -> &[f64] {
        &self.coordinates[index * self.dimensions..][..self.dimensions]
    }

    #[inline(always)]
    pub(crate) fn embedded(&self, index: usize) -> Point {
        self.metric.norm.embed(self.row(index))
    }
}

/// A square table of costs, row to column. Infinity is a missing edge; the diagonal is ignored.
#[derive(Clone, Debug)]
pub struct Matrix<'a> {
    entries: Cow<'a, [f64]>,
    size: usize,
    symmetric: bool,
}

impl<'a> Matrix<'a> {
    /// Refuses a size before anything is allocated for it.
    pub fn check_size(size: usize) -> Result<()> {
        require!(
            size <= MAX_MATRIX_CITIES,
            "a matrix may have at most {MAX_MATRIX_CITIES} cities, not {size}"
        );
        Ok(())
    }

    /// Checks row-major entries.
    pub fn new(entries: impl Into<Cow<'a, [f64]>>, size: usize) -> Result<Self> {
        /// The side of a block that stays in cache together with its mirror image.
        const TILE: usize = 32;
        let entries = entries.into();
        Self::check_size(size)?;
        require!(entries.len() == size * size, "distances must be a square matrix");
        for (at, &entry) in entries.iter().enumerate() {
            require!(
                entry > f64::NEG_INFINITY || at / size == at % size,
                "distances: row {}, column {} is {entry}; write a missing edge as inf",
                at / size,
                at % size
            );
        }
        let symmetric = (0..size).step_by(TILE).all(|left| {
            (left..size).all(|row| {
                (left..row.min(left + TILE))
                    .all(|column| entries[row * size + column] == entries[column * size + row])
            })
        });
        Ok(Self { entries, size, symmetric })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    /// The entries, row by row.
    pub fn entries(&self) -> &[f64] {
        &self.entries
    }

    /// The costs from one city.
    #[inline]
    pub fn row(&self, from: usize) -> &[f64] {
        &self.entries[from * self.size..][..self.size]
    }

    #[inline]
    pub fn get(&self, from: usize, to: usize) -> f64 {
        self.entries[from * self.size + to]
    }
}

/// The things to visit.
#[derive(Clone, Debug)]
pub enum Cities<'a> {
    Points(Points<'a>),
    Matrix(Matrix<'a>),
    /// Stroke `i` runs from point `2i` to point `2i + 1`. Only travel between strokes costs.
    /// The pen starts at `home`, if there is one.
    Strokes {
        ends: Points<'a>,
        reversible: bool,
        home: Option<Points<'a>>,
    },
}

/// Whether the route returns, and what it must contain.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// A path that does not return to its first city. `end` implies it.
    pub open: bool,
    pub start: Option<usize>,
    pub end: Option<usize>,
    /// Pairs that must be adjacent; from first to second where direction matters.
    pub fixed_edges: Vec<[usize; 2]>,
}

impl Route {
    pub fn is_path(&self) -> bool {
        self.open || self.end.is_some()
    }
}

/// Cities and the kind of route wanted through them.
#[derive(Clone, Debug)]
pub struct Problem<'a> {
    pub cities: Cities<'a>,
    pub route: Route,
}

impl<'a> From<Cities<'a>> for Problem<'a> {
    fn from(cities: Cities<'a>) -> Self {
        Self { cities, route: Route::default() }
    }
}

impl Problem<'_> {
    /// The number of cities, or of strokes.
    pub fn len(&self) -> usize {
        match &self.cities {
            Cities::Points(points) => points.len(),
            Cities::Matrix(matrix) => matrix.size(),
            Cities::Strokes { ends, .. } => ends.len() / 2,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether a tour and its reverse can differ in length.
    pub fn is_directed(&self) -> bool {
        match &self.cities {
            Cities::Points(_) => false,
            Cities::Matrix(matrix) => !matrix.is_symmetric(),
            Cities::Strokes { reversible, .. } => !reversible,
        }
    }

    /// The coordinates behind the cities, if there are any.
    pub fn points(&self) -> Option<&Points<'_>> {
        match &self.cities {
            Cities::Points(points) | Cities::Strokes { ends: points, .. } => Some(points),
            Cities::Matrix(_) => None,
        }
    }

    pub(crate) fn home(&self) -> Option<Point> {
        match &self.cities {
            Cities::Strokes { home: Some(home), .. } if !home.is_empty() => Some(home.embedded(0)),
            _ => None,
        }
    }

    /// The coordinates of a city, those of a stroke's start and then its end, or none.
    pub fn coordinates(&self, city: usize) -> &[f64] {
        let width = self.coordinate_count();
        self.points().map_or(&[], |points| &points.coordinates()[city * width..][..width])
    }

    fn coordinate_count(&self) -> usize {
        let ends = 1 + usize::from(matches!(self.cities, Cities::Strokes { .. }));
        self.points().map_or(0, |points| ends * points.dimensions)
    }

    /// A name for each of a city's [`Self::coordinates`].
    pub fn coordinate_names(&self) -> Vec<String> {
        let Some(points) = self.points() else { return Vec::new() };
        let axes = if points.metric.norm == Norm::Haversine {
            ["lat", "lon", ""]
        } else {
            ["x", "y", "z"]
        };
        let ends: &[&str] =
            if matches!(self.cities, Cities::Strokes { .. }) { &["1", "2"] } else { &[""] };
        ends.iter()
            .flat_map(|end| {
                axes[..points.dimensions].iter().map(move |axis| format!("{axis}{end}"))
            })
            .collect()
    }
}

impl Cities<'_> {
    /// The same cities, without a copy of their numbers.
    pub fn borrowed(&self) -> Cities<'_> {
        match self {
            Self::Points(points) => Cities::Points(points.borrowed()),
            Self::Matrix(matrix) => {
                Cities::Matrix(Matrix { entries: Cow::Borrowed(&matrix.entries), ..*matrix })
            }
            Self::Strokes { ends, reversible, home } => Cities::Strokes {
                ends: ends.borrowed(),
                reversible: *reversible,
                home: home.clone(),
            },
        }
    }
}
