//! Points under a metric, as a source of costs.

use std::borrow::Cow;

use super::{FREE_END, Piece, PointPiece, Site, Source, Window, spare_bits};
use crate::geometry::metric::{Metric, Norm, Point, Rounding};
use crate::geometry::{NOWHERE, is_somewhere};
use crate::support::error::{Result, require};
use crate::support::par;
use crate::support::stop::Stop;

/// The most cities in a problem of points. Indices are 32 bits, and a stroke takes two.
pub const MAX_CITIES: usize = 2_000_000_000;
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
        require!(
            !metric.norm.needs_vectors(),
            "the {name} metric is for vectors; give it when the problem is made or read, and not for strokes"
        );
        let whole = metric.rounding != Rounding::None;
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

    pub(crate) fn borrowed(&self) -> Points<'_> {
        Points { coordinates: Cow::Borrowed(&self.coordinates), ..*self }
    }

    /// The same coordinates under a metric that may be another.
    pub(crate) fn under(&self, metric: Metric) -> Result<Points<'_>> {
        if metric == self.metric {
            return Ok(self.borrowed());
        }
        self.metric.check_replacement(metric)?;
        Points::new(self.coordinates(), self.dimensions, metric)
    }

    /// The coordinates of one point, as they were given.
    #[inline]
    pub fn row(&self, index: usize) -> &[f64] {
        &self.coordinates[index * self.dimensions..][..self.dimensions]
    }

    #[inline(always)]
    fn embedded(&self, index: usize) -> Point {
        self.metric.norm.embed(self.row(index))
    }
}

/// Point `i` is site `i`. A pen's home comes after the last.
pub struct PointSource<'a> {
    points: &'a Points<'a>,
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
        let mut all =
            points.coordinates.iter().chain(home.iter().flat_map(|home| home.coordinates()));
        let largest =
            all.try_fold(0.0, |largest, at| (at.abs() < TINY).then_some(at.abs().max(largest)));
        let tiny = largest.filter(|&largest| often && !on_globe && !rounded && largest > 0.0);
        let unit = tiny.map_or(1.0, |largest| 2f64.powi(-spare_bits(0, largest)));
        let position = |points: &Points, index: usize| points.embedded(index).map(|at| at / unit);
        let mut vectors =
            vec![[0.0; 3]; if often && (on_globe || unit != 1.0) { points.len() } else { 0 }];
        par::fill(&mut vectors, |first, part| {
            part.iter_mut()
                .zip(first..)
                .for_each(|(vector, index)| *vector = position(points, index));
        });
        Self { points, home: home.map_or(NOWHERE, |home| position(home, 0)), vectors, unit }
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
            None if index * self.points.dimensions < self.points.coordinates.len() => {
                self.points.embedded(index)
            }
            None if site == FREE_END => NOWHERE,
            None => self.home,
        }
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
