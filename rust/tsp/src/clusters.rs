//! ART's clusters of a set of points, for study and for pictures.

use crate::error::{Error, Result};
use crate::geometry::art::Clusters;
use crate::options::{Method, Options};
use crate::problem::{Cities, Problem};

/// The cluster of each city, numbered from 0, for clusters of about `size` cities. With a
/// `vigilance`, the first split is the paper's, and `size` only bounds its clusters.
pub fn clusters(
    problem: &Problem,
    size: usize,
    vigilance: Option<f64>,
    seed: u64,
) -> Result<Vec<u32>> {
    Options { method: Method::ArtLk, vigilance, ..Options::default() }.check()?;
    let Cities::Points(points) = &problem.cities else {
        return Err(Error::Invalid("only points can be clustered".into()));
    };
    let each = || (0..points.len()).map(|city| points.embedded(city));
    let mut sample: Vec<_> = each().collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut sample);
    let clusters = Clusters::learn(sample, size.max(1) as f64, vigilance);
    let mut walker = clusters.walker();
    Ok(each().map(|point| walker.locate(point, 0.0).0).collect())
}
