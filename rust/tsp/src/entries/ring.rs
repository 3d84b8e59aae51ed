//! A tour of contours as a doubly linked list, in which one contour is moved in constant time.
//!
//! Contours are numbered by their places in the first tour, so that near ones are near in memory.

use super::contours::Contours;
use crate::geometry::metric::{Metric, Point};
use crate::model::problem::Problem;
use crate::model::solution::Solution;
use crate::source::points::PointSource;

/// A contour in the tour. One more, the last, stands for the pen's home or the path's free ends.
#[derive(Clone, Copy, Default)]
pub struct Stopover {
    /// The one before it, and the one after.
    pub links: [u32; 2],
    /// Where the pen comes down, and where it goes up.
    pub ends: [Point; 2],
    /// The nearest port to each of those.
    pub ports: [u32; 2],
    pub entry: u32,
    pub is_closed: bool,
}

pub struct Ring<'a> {
    pub all: Vec<Stopover>,
    pub contours: &'a Contours,
    /// The first tour: the caller's number of each contour.
    pub tour: &'a [u32],
    /// The contours' vertices.
    pub source: PointSource<'a>,
    pub metric: Metric,
}

impl<'a> Ring<'a> {
    /// From a solution of the strokes that the contours are with these entries.
    pub fn new(
        contours: &'a Contours,
        strokes: &Problem,
        start: &'a Solution,
        entries: &[u32],
    ) -> Self {
        let source = strokes.source(false);
        let between = |sites: [u32; 2]| Stopover {
            ends: sites.map(|site| source.position(site)),
            ..Stopover::default()
        };
        let stopover = |&stroke: &u32| {
            let (contour, first) = (stroke as usize, 2 * stroke);
            let sites = [0, 1].map(|end| first + (end ^ u32::from(start.flipped[contour])));
            Stopover {
                entry: entries[contour],
                is_closed: contours.is_closed(contour),
                ..between(sites)
            }
        };
        let mut ring = Self {
            all: start.tour.iter().map(stopover).chain(strokes.terminals().map(between)).collect(),
            contours,
            tour: &start.tour,
            source: PointSource::new(&contours.vertices, None, false),
            metric: contours.vertices.metric(),
        };
        let count = ring.all.len() as u32;
        (0..count).for_each(|before| ring.link(before, (before + 1) % count));
        ring
    }

    #[inline]
    pub fn travel(&self, from: Point, to: Point) -> f64 {
        // A free end is nowhere, and NaN is no maximum.
        self.metric.distance(from, to).max(0.0)
    }

    /// What passing a point adds to the way from one contour to the next.
    #[inline]
    pub fn detour(&self, [before, after]: [u32; 2], at: Point) -> f64 {
        let (from, to) = (self.all[before as usize].ends[1], self.all[after as usize].ends[0]);
        self.travel(from, at) + self.travel(at, to) - self.travel(from, to)
    }

    pub fn link(&mut self, before: u32, after: u32) {
        (self.all[before as usize].links[1], self.all[after as usize].links[0]) = (after, before);
    }

    /// Every stopover in order, ending with the last of [`Self::all`].
    pub fn order(&self) -> Vec<usize> {
        let next = |&at: &usize| Some(self.all[at].links[1] as usize);
        std::iter::successors(Some(self.all.len() - 1), next).skip(1).take(self.all.len()).collect()
    }

    /// The order and each contour's entry, by the caller's numbers.
    pub fn answer(&self) -> (Vec<u32>, Vec<u32>) {
        let mut entries = vec![0; self.tour.len()];
        self.tour.iter().zip(&self.all).for_each(|(&at, own)| entries[at as usize] = own.entry);
        (self.order().into_iter().filter_map(|at| self.tour.get(at).copied()).collect(), entries)
    }
}
