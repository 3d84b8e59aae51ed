//! Rows of any number of coordinates, as a source.

mod cells;
mod kernels;

use std::sync::Arc;

use ndarray::Array2;

use self::cells::InvertedFile;
use super::Site;
use super::points::{MAX_CITIES, MAX_COORDINATE};
use super::sparse::{Care, Implicit, Index};
use crate::geometry::metric::{Metric, Norm, Rounding};
use crate::support::error::{Error, Result, require};
use crate::support::memory;
use crate::support::numbers::{Numbers, widen, with_numbers};
use crate::support::stop::Stop;

/// Up to this many rows, a matrix of all costs takes about as long as finding neighbours; in a usual
/// search, and in a hurried one.
const FEW_ROWS: [usize; 2] = [1_500, 600];

/// Row `i` is site `i`. Copies share their numbers.
#[derive(Clone, Debug)]
pub struct Vectors {
    numbers: Numbers,
    dimensions: usize,
    norm: Norm,
    /// Under the cosine, one over each row's length. Otherwise empty.
    factors: Arc<[f64]>,
}

impl Vectors {
    /// Whether rows of this width, under this metric, are vectors and not points.
    pub fn suit(dimensions: usize, metric: Metric) -> bool {
        !matches!(dimensions, 2 | 3) || metric.norm.needs_vectors()
    }

    /// Checks row-major numbers. They are not copied.
    pub fn new(numbers: Numbers, dimensions: usize, metric: Metric) -> Result<Self> {
        let (norm, name) = (metric.norm, metric.name(2));
        require!(
            metric.rounding == Rounding::None && norm != Norm::Haversine,
            "the {name} metric does not take {dimensions} coordinates; vectors take euclidean, \
             cosine, manhattan, chebyshev or hamming"
        );
        require!(
            dimensions > 0 && numbers.count().is_multiple_of(dimensions),
            "points must have at least one coordinate each"
        );
        let rows = numbers.count() / dimensions;
        require!(rows <= MAX_CITIES, "more than {MAX_CITIES} points");
        memory::require_room(16 * rows as u64, "the lengths of the vectors")?;
        // From here on, neighbouring integers may have been rounded to the same float.
        let limit = if norm == Norm::Hamming { 2f64.powi(53) - 1.0 } else { MAX_COORDINATE };
        let mut factors = Vec::new();
        with_numbers!(&numbers, all => for (row, values) in all.chunks_exact(dimensions).enumerate() {
            let sizes = || values.iter().map(|&value| widen(value).abs());
            if !sizes().fold(true, |all, size| all & (size <= limit)) {
                let column = sizes().take_while(|&size| size <= limit).count();
                return Err(Error::Invalid(format!(
                    "points: row {row}, column {column} is {:?}; coordinates must be finite and \
                     within ±{limit:e}",
                    values[column]
                )));
            }
            if norm == Norm::Cosine {
                factors.push(kernels::distance(Norm::Euclidean, [values; 2], [1.0, 0.0]).recip());
                require!(factors[row].is_finite(), "points: row {row} is zero, and has no direction for the cosine");
            }
        });
        Ok(Self { numbers, dimensions, norm, factors: factors.into() })
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub fn metric(&self) -> Metric {
        Metric { norm: self.norm, rounding: Rounding::None }
    }

    pub fn numbers(&self) -> &Numbers {
        &self.numbers
    }

    /// The same rows under a metric that may be another.
    pub(crate) fn under(&self, metric: Metric) -> Result<Self> {
        if metric == self.metric() {
            return Ok(self.clone());
        }
        Self::new(self.numbers.clone(), self.dimensions, metric)
    }

    fn factor(&self, site: Site) -> f64 {
        self.factors.get(site as usize).copied().unwrap_or(1.0)
    }

    fn columns(&self, site: Site) -> std::ops::Range<usize> {
        site as usize * self.dimensions..(site as usize + 1) * self.dimensions
    }

    /// One row, of length 1 under the cosine.
    fn row(&self, site: Site) -> Vec<f64> {
        let scaled = |value| widen(value) * self.factor(site);
        with_numbers!(&self.numbers, all => all[self.columns(site)].iter().map(|&at| scaled(widen(at))).collect())
    }

    /// Some rows as seen from an origin, scaled and in 32 bits. Products of them cannot overflow.
    fn gather(
        &self,
        sites: impl ExactSizeIterator<Item = Site>,
        origin: &[f64],
        scale: f64,
    ) -> Array2<f32> {
        const LARGEST: f32 = 1e15;
        let mut rows = Array2::zeros((sites.len(), self.dimensions));
        let out =
            rows.as_slice_mut().expect("rows are contiguous").chunks_exact_mut(self.dimensions);
        with_numbers!(&self.numbers, all => for (out, site) in out.zip(sites) {
            let (values, factor) = (all[self.columns(site)].iter().zip(origin), self.factor(site));
            for (out, (&value, origin)) in out.iter_mut().zip(values) {
                *out = (((widen(value) * factor - origin) * scale) as f32).clamp(-LARGEST, LARGEST);
            }
        });
        rows
    }
}

impl Implicit for Vectors {
    fn sites(&self) -> usize {
        self.numbers.count() / self.dimensions
    }

    fn cost(&self, from: Site, to: Site) -> f64 {
        let factors = [self.factor(from), self.factor(to)];
        with_numbers!(&self.numbers, all => {
            kernels::distance(self.norm, [from, to].map(|site| &all[self.columns(site)]), factors)
        })
    }

    fn is_whole(&self) -> bool {
        self.norm == Norm::Hamming
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn is_small(&self, hurried: bool) -> bool {
        self.sites() <= FEW_ROWS[usize::from(hurried)]
    }

    fn rank(&self, site: Site) -> u64 {
        let mix = |hash: u64, value: f64| {
            (hash.rotate_left(23) ^ (value + 0.0).to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        with_numbers!(&self.numbers, all => all[self.columns(site)].iter().fold(0, |hash, &at| mix(hash, widen(at))))
    }

    fn bytes_per_site(&self) -> u64 {
        200
    }

    fn index(&self, care: Care, _stop: &Stop) -> Option<Box<dyn Index>> {
        Some(Box::new(InvertedFile::new(self.clone(), care)))
    }
}
