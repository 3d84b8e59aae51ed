//! Points under a metric, as a source of costs.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::{FREE_END, Piece, PointPiece, Site, Source, Window, spare_bits};
use crate::geometry::metric::{Metric, Norm, Point, Rounding};
use crate::geometry::{NOWHERE, is_somewhere};
use crate::support::error::{Error, Result, require};
use crate::support::numbers::{Numbers, View, widen, with_numbers};
use crate::support::par;
use crate::support::stop::Stop;

/// The most cities in a problem of points. Indices are 32 bits, and a stroke takes two.
pub const MAX_CITIES: usize = 2_000_000_000;
/// The largest size of a coordinate. Beyond it, squares overflow.
pub const MAX_COORDINATE: f64 = 1e150;
/// The largest size of a coordinate under a rounded metric: distances stay exact integers.
pub const MAX_ROUNDED_COORDINATE: f64 = 1e15;

/// The coordinates of a point, or of both ends of a stroke.
pub type Row = ArrayVec<f64, 6>;

/// Rows of two or three finite coordinates in the caller's number type, and their metric. Copies
/// share the numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Points {
    coordinates: Numbers,
    dimensions: usize,
    metric: Metric,
}

impl Points {
    /// Checks row-major coordinates.
    pub fn new(coordinates: impl Into<Numbers>, dimensions: usize, metric: Metric) -> Result<Self> {
        let coordinates = coordinates.into();
        require!(
            matches!(dimensions, 2 | 3) && coordinates.count() % dimensions == 0,
            "points must have 2 or 3 coordinates each, not {dimensions}"
        );
        require!(coordinates.count() / dimensions <= MAX_CITIES, "more than {MAX_CITIES} points");
        let name = metric.name(dimensions);
        require!(
            dimensions == 2 || metric.norm.radius().is_none(),
            "the {name} metric takes latitude and longitude, not 3 coordinates"
        );
        require!(
            !metric.norm.needs_vectors(),
            "the {name} metric is for vectors; give it when the problem is made or read, and not for strokes"
        );
        let whole = metric.rounding != Rounding::None;
        let limit = if whole { MAX_ROUNDED_COORDINATE } else { MAX_COORDINATE };
        let on_globe = metric.norm == Norm::Haversine;
        let limits = if on_globe { [90.0, 360.0, 0.0] } else { [limit; 3] };
        let stray = with_numbers!(&coordinates, all => all.chunks_exact(dimensions).position(|row| {
            !row.iter().zip(limits).all(|(&value, limit)| widen(value).abs() <= limit)
        }));
        let points = Self { coordinates, dimensions, metric };
        let Some((row, point)) = stray.map(|row| (row, points.row(row))) else { return Ok(points) };
        require!(
            point.iter().all(|value| value.abs() <= limit),
            "points: row {row} is {point:?}; coordinates must be finite and within ±{limit:e}"
        );
        Err(Error::Invalid(format!(
            "points: row {row} is {point:?}; haversine takes latitude (±90), then longitude \
             (±360), in degrees"
        )))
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
        self.coordinates.count() / self.dimensions
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub fn metric(&self) -> Metric {
        self.metric
    }

    pub fn numbers(&self) -> &Numbers {
        &self.coordinates
    }

    /// The same coordinates under a metric that may be another.
    pub(crate) fn under(&self, metric: Metric) -> Result<Self> {
        if metric == self.metric {
            return Ok(self.clone());
        }
        self.metric.check_replacement(metric)?;
        Self::new(self.coordinates.clone(), self.dimensions, metric)
    }

    /// A copy of some of the points.
    pub fn select(&self, rows: &[u32]) -> Self {
        fn gather<T: Copy, const WIDTH: usize>(all: &[T], rows: &[u32]) -> Vec<T> {
            let all = all.as_chunks::<WIDTH>().0;
            rows.iter().map(|&row| all[row as usize]).collect::<Vec<_>>().into_flattened()
        }
        let coordinates = with_numbers!(&self.coordinates, all => match self.dimensions {
            2 => gather::<_, 2>(all, rows).into(),
            _ => gather::<_, 3>(all, rows).into(),
        });
        Self { coordinates, ..*self }
    }

    /// The coordinates of one point, as they were given.
    #[inline]
    pub fn row(&self, index: usize) -> Row {
        let view = self.coordinates.view();
        (0..self.dimensions).map(|axis| view.get(index * self.dimensions + axis)).collect()
    }

    /// Where a point lies in space. `view` is that of the coordinates.
    #[inline(always)]
    fn embedded(&self, view: View, index: usize) -> Point {
        let at = |axis: usize| view.get(index * self.dimensions + axis);
        self.metric.norm.embed(&[at(0), at(1), if self.dimensions == 3 { at(2) } else { 0.0 }])
    }
}

/// Point `i` is site `i`. A pen's home comes after the last.
pub struct PointSource<'a> {
    points: &'a Points,
    view: View<'a>,
    count: usize,
    home: Point,
    /// The positions, where working them out in advance pays: unit vectors on the globe, and tiny
    /// coordinates scaled up so that their squares do not vanish.
    vectors: Vec<Point>,
    /// The caller's length of one unit between positions.
    unit: f64,
}

impl<'a> PointSource<'a> {
    /// `often` says that each point will be read many times.
    pub fn new(points: &'a Points, home: Option<&Points>, often: bool) -> Self {
        const TINY: f64 = 1e-100;
        let (on_globe, rounded) =
            (points.metric.norm.radius().is_some(), points.metric.rounding != Rounding::None);
        let own = |largest: f64, points: &Points| {
            with_numbers!(&points.coordinates, all => all.iter().try_fold(largest, |largest, &at| {
                Some(widen(at).abs().max(largest)).filter(|&largest| often && largest < TINY)
            }))
        };
        let largest = std::iter::once(points).chain(home).try_fold(0.0, own);
        let tiny = largest.filter(|&largest| !on_globe && !rounded && largest > 0.0);
        let unit = tiny.map_or(1.0, |largest| 2f64.powi(-spare_bits(0, largest)));
        let position = |points: &Points, index: usize| {
            points.embedded(points.coordinates.view(), index).map(|at| at / unit)
        };
        let mut vectors =
            vec![[0.0; 3]; if often && (on_globe || unit != 1.0) { points.len() } else { 0 }];
        par::fill(&mut vectors, |first, part| {
            part.iter_mut()
                .zip(first..)
                .for_each(|(vector, index)| *vector = position(points, index));
        });
        let home = home.map_or(NOWHERE, |home| position(home, 0));
        Self { points, view: points.coordinates.view(), count: points.len(), home, vectors, unit }
    }

    #[inline(always)]
    fn between(&self, a: Point, b: Point) -> f64 {
        if is_somewhere(a) && is_somewhere(b) {
            self.unit * self.points.metric.distance(a, b)
        } else {
            0.0
        }
    }
}

impl Source for PointSource<'_> {
    fn cost(&self, from: Site, to: Site) -> f64 {
        self.between(self.position(from), self.position(to))
    }

    fn costs_along(&self, sites: &[Site]) -> Vec<f64> {
        self.positions(sites).windows(2).map(|pair| self.between(pair[0], pair[1])).collect()
    }

    fn cost_table(&self, from: &[Site], to: &[Site]) -> Vec<f64> {
        let mut table = Vec::with_capacity(from.len() * to.len());
        for from in self.positions(from) {
            table.extend(to.iter().map(|&to| self.between(from, self.position(to))));
        }
        table
    }

    fn is_whole(&self) -> bool {
        self.points.metric.rounding != Rounding::None
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn metric(&self) -> Option<Metric> {
        Some(self.points.metric)
    }

    #[inline(always)]
    fn position(&self, site: Site) -> Point {
        let index = site as usize;
        match self.vectors.get(index) {
            Some(&vector) => vector,
            None if index < self.count => self.points.embedded(self.view, index),
            None if site == FREE_END => NOWHERE,
            None => self.home,
        }
    }

    /// The coordinates are copied first. That loop is so short that many cache misses overlap.
    fn positions(&self, sites: &[Site]) -> Vec<Point> {
        if !self.vectors.is_empty() || sites.iter().any(|&site| site as usize >= self.count) {
            return sites.iter().map(|&site| self.position(site)).collect();
        }
        let near = self.points.select(sites);
        let view = near.coordinates.view();
        (0..sites.len()).map(|index| near.embedded(view, index)).collect()
    }

    fn piece(&self, Window { sites, .. }: Window, _stop: &Stop) -> Piece<'_> {
        Piece::Points(
            PointPiece::new(self.points.metric, self.positions(sites)).in_units_of(self.unit),
        )
    }

    fn can_be_sent(&self) -> bool {
        true
    }
}
