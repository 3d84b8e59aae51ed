//! Lines of many vertices, of which some end where they began.

use std::ops::Range;

use crate::source::points::Points;
use crate::support::error::{Result, require};

/// A contour is closed if its ends differ by less than this share of its coordinates.
const CLOSED: f64 = 1e-12;

pub struct Contours {
    pub(super) vertices: Points,
    /// Where each contour's vertices begin, and then their number.
    starts: Vec<u32>,
}

impl Contours {
    /// All vertices, one contour after another, and how many each has.
    pub fn new(vertices: Points, sizes: &[usize]) -> Result<Self> {
        require!(
            sizes.iter().sum::<usize>() == vertices.len(),
            "the sizes do not add up to the vertices"
        );
        let mut starts = vec![0];
        for (contour, &size) in sizes.iter().enumerate() {
            require!(size > 0, "contours: number {contour} has no vertices");
            starts.push(starts[contour] + size as u32);
        }
        Ok(Self { vertices, starts })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn own(&self, contour: usize) -> Range<u32> {
        self.starts[contour]..self.starts[contour + 1]
    }

    pub(super) fn is_closed(&self, contour: usize) -> bool {
        let own = self.own(contour);
        let [first, last] = [own.start, own.end - 1].map(|at| self.vertices.row(at as usize));
        let size = first.iter().fold(0.0, |size: f64, at| size.max(at.abs()));
        own.len() > 2 && first.iter().zip(&last).all(|(a, b)| (a - b).abs() <= CLOSED * size)
    }

    pub fn closed(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&contour| self.is_closed(contour))
    }

    /// The vertices at which a closed contour may be entered: all but the last, which repeats the first.
    pub(super) fn ways_in(&self, contour: usize) -> Range<u32> {
        self.starts[contour]..self.starts[contour + 1] - 1
    }

    /// Entries that lie furthest along the first axis. Those of nested contours are then in a row.
    pub fn aligned_entries(&self) -> Vec<u32> {
        let mut entries = vec![0; self.len()];
        for contour in self.closed() {
            let along = self.ways_in(contour).map(|at| self.vertices.row(at as usize)[0]).zip(0..);
            entries[contour] = along.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1);
        }
        entries
    }

    /// Both ends of each contour, when the closed ones are entered at these of their vertices.
    pub fn strokes(&self, entries: &[u32]) -> Points {
        let ends = |(contour, entry): (usize, &u32)| match self.own(contour) {
            own if self.is_closed(contour) => [own.start + entry; 2],
            own => [own.start, own.end - 1],
        };
        self.vertices.select(&Vec::from_iter(entries.iter().enumerate().flat_map(ends)))
    }
}
