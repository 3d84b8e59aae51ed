//! Clustering by adaptive resonance (ART), after Wunsch and Mulder (2004).
//!
//! Each point of a shuffled sample either resonates with its nearest prototype, which then moves
//! a little towards it, or lies beyond the vigilance radius and founds a new one. A cluster that
//! comes out too large is clustered again at a higher vigilance, so prototypes form a tree.

use super::{Bounds, centroid, square_distance};
use crate::geometry::metric::Point;
use crate::support::par;

/// How far a prototype moves towards a point that resonates with it; the paper's value.
const LEARNING_RATE: f64 = 0.02;
/// The most clusters aimed for in one split: more make better shapes, fewer a faster look-up.
const FAN_OUT: usize = 16;
/// The most prototypes under a caller's vigilance. The paper's range, up to 0.97, needs under half.
const MAX_PROTOTYPES: usize = 2048;
/// Points that teach one prototype; more only repeat the lesson.
const LESSONS: usize = 256;
/// A cluster is split again above this multiple of the wanted size.
pub const OVERSIZE: f64 = 1.45;
/// A prototype is dropped below this share of the wanted size: small windows are mostly border.
const UNDERSIZE: f64 = 0.3;

/// A tree of prototypes whose leaves are the clusters.
pub struct Clusters {
    root: Category,
    count: u32,
}

enum Category {
    Cluster(u32),
    Split(Vec<Point>, Vec<Category>),
}

impl Clusters {
    /// Learns clusters of about `wanted` points each from a shuffled sample. With `vigilance`
    /// (0 to 1), the first split uses the paper's radius: `1 - vigilance` of the space.
    pub fn learn(sample: Vec<Point>, wanted: f64, vigilance: Option<f64>) -> Self {
        let mut root = match vigilance {
            Some(vigilance) => {
                let extent = Bounds::around(sample.iter().copied()).extent();
                let radius = (1.0 - vigilance) * extent.into_iter().fold(0.0, f64::max);
                let lesson = &sample[..sample.len().min(LESSONS * MAX_PROTOTYPES)];
                let prototypes = resonate(lesson, radius, MAX_PROTOTYPES).into_iter().map(|p| p.0);
                divide(&sample, prototypes.collect(), wanted)
            }
            None => split(&sample, wanted),
        };
        let mut count = 0;
        root.number(&mut count);
        Self { root, count }
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The cluster of a point, and how far the point is from that cluster's border.
    fn locate(&self, point: Point) -> (u32, f64) {
        let (mut cell, mut margin) = (&self.root, f64::INFINITY);
        loop {
            match cell {
                Category::Cluster(label) => return (*label, margin),
                Category::Split(prototypes, cells) => {
                    let (winner, own) = nearest(prototypes.iter().copied(), point);
                    for &rival in prototypes {
                        // The distance to the bisector; NaN, and so ignored, for the winner itself.
                        let apart = square_distance(rival, prototypes[winner]).sqrt();
                        let to_border = (square_distance(rival, point) - own) / (2.0 * apart);
                        margin = super::lesser(to_border, margin);
                    }
                    cell = &cells[winner];
                }
            }
        }
    }

    /// A look-up for points that come in runs of near neighbours, as they do along a tour.
    pub fn walker(&self) -> Walker<'_> {
        Walker { clusters: self, anchor: [0.0; 3], label: 0, margin: f64::NEG_INFINITY }
    }
}

/// Remembers a ball that lies inside one cluster, and skips the search for points within it.
pub struct Walker<'a> {
    clusters: &'a Clusters,
    anchor: Point,
    label: u32,
    margin: f64,
}

impl Walker<'_> {
    /// The cluster of a point, and whether its border is within `reach`.
    /// A point that is nowhere goes with the one before it.
    #[inline]
    pub fn locate(&mut self, point: Point, reach: f64) -> (u32, bool) {
        let room = self.margin - reach;
        if room > 0.0 && square_distance(point, self.anchor) < room * room {
            return (self.label, false);
        }
        if super::is_somewhere(point) {
            (self.label, self.margin) = self.clusters.locate(point);
            self.anchor = point;
        }
        (self.label, self.margin < reach)
    }
}

impl Category {
    fn number(&mut self, count: &mut u32) {
        match self {
            Self::Cluster(label) => (*label, *count) = (*count, *count + 1),
            Self::Split(_, cells) => cells.iter_mut().for_each(|cell| cell.number(count)),
        }
    }
}

/// The index of the nearest prototype, and its square distance.
#[inline]
fn nearest(prototypes: impl Iterator<Item = Point>, point: Point) -> (usize, f64) {
    let distances = prototypes.map(|prototype| square_distance(prototype, point)).enumerate();
    distances.fold((0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}

/// One ART pass. Returns at most `most` prototypes, each with the number of points that it won.
fn resonate(sample: &[Point], radius: f64, most: usize) -> Vec<(Point, usize)> {
    let mut prototypes: Vec<(Point, usize)> = Vec::new();
    for &point in sample {
        let (winner, distance) = nearest(prototypes.iter().map(|p| p.0), point);
        if distance > radius * radius && prototypes.len() < most {
            prototypes.push((point, 1));
        } else {
            let (prototype, wins) = &mut prototypes[winner];
            (0..3).for_each(|i| prototype[i] += LEARNING_RATE * (point[i] - prototype[i]));
            *wins += 1;
        }
    }
    prototypes
}

/// Clusters the sample, raising the vigilance until it falls into enough sizeable parts.
fn split(sample: &[Point], wanted: f64) -> Category {
    let size = sample.len() as f64;
    if size <= OVERSIZE * wanted {
        return Category::Cluster(0);
    }
    let parts = ((size / wanted).round() as usize).clamp(2, FAN_OUT);
    let lesson = &sample[..sample.len().min(LESSONS * parts)];
    let least = UNDERSIZE * lesson.len() as f64 / parts as f64;
    let middle = centroid(lesson.iter().copied());
    let mut spreads: Vec<f64> = lesson.iter().map(|&p| square_distance(p, middle)).collect();
    let median = spreads.select_nth_unstable_by(lesson.len() / 2, f64::total_cmp).1.sqrt();
    let mut radius = 2.0 * median / (parts as f64).sqrt();
    for _ in 0..12 {
        let mut prototypes = resonate(lesson, radius, parts);
        let full = prototypes.len() == parts;
        prototypes.retain(|&(_, wins)| wins as f64 >= least);
        if prototypes.len() >= 2 && (full || radius == 0.0) {
            return divide(sample, prototypes.into_iter().map(|p| p.0).collect(), wanted);
        }
        // Outliers that take every prototype are outrun by a much smaller radius.
        radius *= if full { 0.05 } else { 0.75 };
    }
    // Coincident points cannot be told apart by distance. The caller splits them by count.
    Category::Cluster(0)
}

/// Gives each point to its nearest prototype, and splits the parts that are still too large.
fn divide(sample: &[Point], prototypes: Vec<Point>, wanted: f64) -> Category {
    let mut parts = vec![Vec::new(); prototypes.len()];
    let winner = |at: usize| nearest(prototypes.iter().copied(), sample[at]).0 as u32;
    let winners = par::map_ranges(sample.len(), |range| range.map(winner).collect::<Vec<_>>());
    winners
        .iter()
        .flatten()
        .zip(sample)
        .for_each(|(&part, &point)| parts[part as usize].push(point));
    if parts.len() < 2 {
        return split(sample, wanted);
    }
    let cells = par::map(parts.len(), |part| match &parts[part] {
        all if all.len() == sample.len() => Category::Cluster(0),
        part => split(part, wanted),
    });
    Category::Split(prototypes, cells)
}
