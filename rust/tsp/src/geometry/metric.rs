//! Distances between coordinates.
//!
//! Every metric is a [`Norm`] followed by a [`Rounding`]. Places on the globe are first embedded
//! as unit vectors, so the poles and the date line need no care anywhere else.
//! The TSPLIB formulas are those of Reinelt's TSPLIB95 documentation, section 2.

use serde::{Deserialize, Serialize};

/// A position in space. Plane points have `z = 0`.
pub type Point = [f64; 3];

/// How the gap between two points is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Norm {
    Euclidean,
    Manhattan,
    Chebyshev,
    /// TSPLIB's pseudo-Euclidean distance: Euclidean over √10.
    Att,
    /// Great circles in km, from decimal latitude and longitude.
    Haversine,
    /// TSPLIB's great circles in km, from DDD.MM latitude and longitude.
    Geo,
    /// The World TSP's great circles in metres, from decimal latitude and longitude.
    Geom,
    /// One less the cosine of the angle between two vectors.
    Cosine,
    /// The number of coordinates in which two vectors differ.
    Hamming,
}

/// What happens to the fraction of a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rounding {
    None,
    /// `floor(d + 0.5)`.
    Nearest,
    /// `ceil(d)`.
    Up,
    /// `floor(d + 1)`.
    Above,
}

/// A distance function on coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metric {
    pub norm: Norm,
    pub rounding: Rounding,
}

/// The metrics that users can name: the unrounded ones, then TSPLIB's.
const NAMED: [(&str, Norm, Rounding); 16] = [
    ("euclidean", Norm::Euclidean, Rounding::None),
    ("manhattan", Norm::Manhattan, Rounding::None),
    ("chebyshev", Norm::Chebyshev, Rounding::None),
    ("haversine", Norm::Haversine, Rounding::None),
    ("cosine", Norm::Cosine, Rounding::None),
    ("hamming", Norm::Hamming, Rounding::None),
    ("EUC_2D", Norm::Euclidean, Rounding::Nearest),
    ("EUC_3D", Norm::Euclidean, Rounding::Nearest),
    ("MAN_2D", Norm::Manhattan, Rounding::Nearest),
    ("MAN_3D", Norm::Manhattan, Rounding::Nearest),
    ("MAX_2D", Norm::Chebyshev, Rounding::Nearest),
    ("MAX_3D", Norm::Chebyshev, Rounding::Nearest),
    ("CEIL_2D", Norm::Euclidean, Rounding::Up),
    ("ATT", Norm::Att, Rounding::Up),
    ("GEO", Norm::Geo, Rounding::Above),
    ("GEOM", Norm::Geom, Rounding::Above),
];

impl Metric {
    pub const EUCLIDEAN: Self = Self { norm: Norm::Euclidean, rounding: Rounding::None };

    pub const HAVERSINE: Self = Self { norm: Norm::Haversine, rounding: Rounding::None };

    /// The name that parses back to this metric, for points of the given dimension.
    pub fn name(self, dimensions: usize) -> &'static str {
        let mut names = NAMED.iter().filter(|m| (m.1, m.2) == (self.norm, self.rounding));
        let found = if dimensions == 3 { names.next_back() } else { names.next() };
        found.map_or("custom", |m| m.0)
    }

    /// Refuses to read TSPLIB's DDD.MM coordinates as decimal degrees.
    pub fn check_replacement(self, by: Self) -> crate::Result<()> {
        crate::support::error::require!(
            self.norm != Norm::Geo || by.norm.radius().is_none() || by == self,
            "GEO coordinates are degrees and minutes, but {} takes decimal degrees",
            by.name(2)
        );
        Ok(())
    }

    /// The distance between two embedded points.
    #[inline(always)]
    pub fn distance(self, a: Point, b: Point) -> f64 {
        let exact = self.norm.of_any_gap([a[0] - b[0], a[1] - b[1], a[2] - b[2]]);
        if self.rounding == Rounding::None || exact >= 2f64.powi(52) {
            exact
        } else {
            self.rounding.apply(exact) as f64
        }
    }
}

impl std::str::FromStr for Metric {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        let found = NAMED.iter().find(|m| m.0.eq_ignore_ascii_case(name));
        found.map(|&(_, norm, rounding)| Self { norm, rounding }).ok_or_else(|| {
            let known = NAMED.map(|m| m.0).join(", ");
            crate::Error::Invalid(format!("metric must be one of {known}; got {name:?}"))
        })
    }
}

impl Rounding {
    /// Rounds a distance that is not negative. NaN gives 0.
    #[inline(always)]
    pub(crate) fn apply(self, distance: f64) -> i64 {
        match self {
            Self::None | Self::Nearest => (distance + 0.5) as i64,
            Self::Above => (distance + 1.0) as i64,
            Self::Up => {
                let whole = distance as i64;
                whole + i64::from((whole as f64) < distance)
            }
        }
    }
}

impl Norm {
    /// The radius of the globe, if coordinates are latitude and longitude.
    pub fn radius(self) -> Option<f64> {
        match self {
            Self::Haversine => Some(6371.0),
            Self::Geo => Some(6378.388),
            Self::Geom => Some(6_378_388.0),
            _ => None,
        }
    }

    /// Whether it is no distance between positions, so that even short rows count as vectors.
    pub fn needs_vectors(self) -> bool {
        matches!(self, Self::Cosine | Self::Hamming)
    }

    /// Where a row of coordinates lies in space.
    #[inline(always)]
    pub(crate) fn embed(self, row: &[f64]) -> Point {
        match self.radius() {
            None => [row[0], row[1], row.get(2).copied().unwrap_or(0.0)],
            Some(_) => self.unit_vector(row),
        }
    }

    /// A coordinate on the globe in decimal degrees.
    pub fn degrees(self, angle: f64) -> f64 {
        if self == Self::Geo { angle.trunc() + 5.0 * angle.fract() / 3.0 } else { angle }
    }

    fn unit_vector(self, row: &[f64]) -> Point {
        let radians = |angle: f64| {
            #[expect(clippy::approx_constant, reason = "TSPLIB defines GEO with this value")]
            const GEO_PI: f64 = 3.141592;
            match self {
                Self::Geo => GEO_PI * self.degrees(angle) / 180.0,
                _ => angle.to_radians(),
            }
        };
        let (latitude, longitude) = (radians(row[0]).sin_cos(), radians(row[1]).sin_cos());
        [latitude.1 * longitude.1, latitude.1 * longitude.0, latitude.0]
    }

    /// [`Self::of_gap`], also for a gap so small that its square would underflow.
    #[inline(always)]
    pub(crate) fn of_any_gap(self, gap: Point) -> f64 {
        match self.of_gap(gap) {
            tiny if tiny < 1e-145 && self == Self::Euclidean => gap[0].hypot(gap[1]).hypot(gap[2]),
            distance => distance,
        }
    }

    /// The unrounded distance between two embedded points, at a scale that keeps squares in range.
    #[inline(always)]
    pub(crate) fn distance(self, a: Point, b: Point) -> f64 {
        self.of_gap([a[0] - b[0], a[1] - b[1], a[2] - b[2]])
    }

    /// The distance across a difference of embedded points. It grows with each `|component|`.
    #[inline(always)]
    fn of_gap(self, [x, y, z]: Point) -> f64 {
        let square = x * x + y * y + z * z;
        match self {
            Self::Euclidean => square.sqrt(),
            Self::Manhattan => x.abs() + y.abs() + z.abs(),
            Self::Chebyshev => x.abs().max(y.abs()).max(z.abs()),
            Self::Att => (square / 10.0).sqrt(),
            Self::Haversine | Self::Geo | Self::Geom => self.radius().unwrap_or(1.0) * arc(square),
            Self::Cosine | Self::Hamming => f64::NAN,
        }
    }
}

/// The angle under a chord of the unit sphere, given the chord's square.
#[inline(always)]
fn arc(square: f64) -> f64 {
    let chord = square.sqrt();
    if square < 1e-4 {
        // The series of 2 asin(c/2); its next term is below 1e-19 of the sum.
        chord * (1.0 + square * (1.0 / 24.0 + square * (3.0 / 640.0 + square * (5.0 / 7168.0))))
    } else {
        2.0 * (chord / 2.0).clamp(0.0, 1.0).asin()
    }
}
