//! ART's clusters of a set of points, for study and for pictures.

use crate::geometry::art::Clusters;
use crate::model::options::{Method, Options};
use crate::model::problem::Problem;
use crate::support::error::{Result, require};
use crate::support::memory;

/// The cluster of each city, numbered from 0, for clusters of about `size` cities. With a
/// `vigilance`, the first split is the paper's, and `size` only bounds its clusters.
pub fn clusters(
    problem: &Problem,
    size: usize,
    vigilance: Option<f64>,
    seed: u64,
) -> Result<Vec<u32>> {
    Options { method: Method::ArtLk, vigilance, ..Options::default() }.check()?;
    let source = problem.source(false);
    require!(source.metric().is_some() && !problem.has_strokes(), "only points can be clustered");
    // The sample, and a copy of it at each level of ART's tree.
    memory::require_room(150 * problem.len() as u64, "clustering the points")?;
    let each = || (0..problem.len() as u32).map(|city| source.position(city));
    let mut sample: Vec<_> = each().collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut sample);
    let clusters = Clusters::learn(sample, size.max(1) as f64, vigilance);
    let mut walker = clusters.walker();
    Ok(each().map(|point| walker.locate(point, 0.0).0).collect())
}
