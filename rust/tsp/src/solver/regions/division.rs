//! The cities of a huge instance, dealt out to regions. One array holds all the regions' tours.
//!
//! A checkpoint is that array as a plain tour, yet it tells which regions are finished: it passes
//! through each region once, and a finished one has its lowest-numbered city at an end.

use std::ops::Range;

use super::job::{RegionAnswer, RegionJob, Start, unmark};
use crate::geometry::boxes::Boxes;
use crate::geometry::{Bounds, curve};
use crate::model::options::Options;
use crate::model::problem::Problem;
use crate::solver::planner::Outline;
use crate::source::Source;
use crate::source::points::Points;
use crate::support::par;

/// Sampled points for each region. So many even out the sizes to a few percent.
const SAMPLES_PER_REGION: usize = 2_000;
const MOST_SAMPLES: usize = 500_000;
/// The parts of the cities that are dealt out side by side.
const PARTS: usize = 128;

pub struct Region {
    /// Its stretch of [`Division::order`], which is a closed tour.
    pub places: Range<usize>,
    pub length: f64,
    pub start: Start,
    /// As in [`RegionAnswer`].
    pub open: Vec<u32>,
    bounds: Bounds,
}

pub struct Division<'a> {
    pub problem: &'a Problem<'a>,
    pub points: &'a Points,
    /// The regions one after another, and then the cities that the route [`pins`].
    pub order: Vec<u32>,
    pub regions: Vec<Region>,
}

/// The ends of a path and of the fixed edges, sorted. They join the tour only in the mending.
pub fn pins(problem: &Problem) -> Vec<u32> {
    let route = &problem.route;
    let ends = route.start.iter().filter(|_| route.is_path()).chain(&route.end);
    let mut pins: Vec<u32> =
        route.fixed_edges.iter().flatten().chain(ends).map(|&city| city as u32).collect();
    pins.sort_unstable();
    pins.dedup();
    pins
}

impl<'a> Division<'a> {
    /// Each region takes its cities in the order of the `initial` tour, or else along a curve.
    pub fn new(
        problem: &'a Problem,
        points: &'a Points,
        count: u16,
        initial: Option<&[u32]>,
    ) -> Self {
        let (source, cities) = (&*problem.source(false), problem.len());
        // The seed plays no part, so that any run knows the regions of a checkpoint again.
        let mut rng = fastrand::Rng::with_seed(0);
        let samples = (SAMPLES_PER_REGION * usize::from(count)).min(MOST_SAMPLES);
        let sample: Vec<u32> = (0..samples).map(|_| rng.u32(..cities as u32)).collect();
        let boxes = Boxes::learn(&mut source.positions(&sample), count);

        let sequence = |places: Range<usize>| match initial {
            Some(tour) => tour[places].to_vec(),
            None => (places.start as u32..places.end as u32).collect(),
        };
        let (pins, pinned, mut labels) =
            (pins(problem), boxes.bounds.len() as u16, vec![0; cities]);
        par::fill(&mut labels, |first, labels| {
            let cities = sequence(first..first + labels.len());
            for ((label, city), point) in
                labels.iter_mut().zip(&cities).zip(source.positions(&cities))
            {
                *label =
                    if pins.binary_search(city).is_ok() { pinned } else { boxes.locate(point) };
            }
        });
        let (mut order, sizes) = deal(&labels, usize::from(pinned) + 1, sequence);
        let visits = initial.map(|_| Visits::along(&labels, pinned));
        drop(labels);

        let (mut rest, mut stretches) = (&mut order[..], Vec::new());
        for ((&size, bounds), label) in sizes.iter().zip(boxes.bounds).zip(0..) {
            let first = cities - rest.len();
            let tour = rest.split_off_mut(..size).unwrap_or_default();
            if let Some(visits) = visits.filter(|visits| visits.wrapping.0 == label) {
                tour.rotate_left(visits.wrapping.1);
            }
            stretches.extend((size > 0).then_some((first..first + size, bounds, tour)));
        }
        let is_checkpoint = visits.is_some_and(|visits| visits.count <= stretches.len());
        let regions = par::map_mut(&mut stretches, |_, (places, bounds, tour)| {
            let marker = tour.iter().copied().min().unwrap_or_default();
            let start = match initial {
                None => Start::Curve,
                Some(_) if is_checkpoint && [tour[0], tour[tour.len() - 1]].contains(&marker) => {
                    Start::Finished
                }
                Some(_) => Start::Tour,
            };
            let length = lay_out(tour, source, start == Start::Curve);
            if start != Start::Finished {
                unmark(tour, marker);
            }
            Region { places: places.clone(), length, start, open: Vec::new(), bounds: *bounds }
        });
        Self { problem, points, order, regions }
    }

    /// A region's job, for a run that has this many threads for each region.
    pub fn job(
        &self,
        region: usize,
        options: Options,
        outline: Outline,
        threads: usize,
    ) -> RegionJob {
        let Region { ref places, bounds, start, .. } = self.regions[region];
        let cities = &self.order[places.clone()];
        let lowest = cities.iter().min();
        let marker = cities.iter().position(|city| Some(city) == lowest).unwrap_or(0);
        let points = self.points.select(cities);
        RegionJob { points, bounds, start, marker, options, outline, threads: Some(threads) }
    }

    /// Takes in a region's new tour.
    pub fn accept(&mut self, region: usize, mut answer: RegionAnswer) {
        let region = &mut self.regions[region];
        let cities = &mut self.order[region.places.clone()];
        answer.tour.iter_mut().for_each(|city| *city = cities[*city as usize]);
        cities.copy_from_slice(&answer.tour);
        (region.length, region.open) = (answer.length, answer.open);
        region.start = if answer.finished { Start::Finished } else { Start::Tour };
    }
}

/// Returns the length of a closed tour, which may first be sorted along a curve.
fn lay_out(tour: &mut [u32], source: &dyn Source, along_curve: bool) -> f64 {
    let Some(metric) = source.metric() else { return 0.0 };
    let points = source.positions(tour);
    let mut places: Vec<u32> =
        if along_curve { curve::rough_order(&points) } else { (0..tour.len() as u32).collect() };
    let (mut length, mut last) = (0.0, points[places[places.len() - 1] as usize]);
    for range in par::ranges(places.len()) {
        // Gathered in a loop of their own, the points' cache misses overlap.
        for point in Vec::from_iter(places[range].iter().map(|&at| points[at as usize])) {
            length += metric.distance(std::mem::replace(&mut last, point), point);
        }
    }
    places.iter_mut().for_each(|place| *place = tour[*place as usize]);
    tour.copy_from_slice(&places);
    length
}

/// A stable counting sort of a sequence by its labels. Also returns how many have each label.
fn deal(
    labels: &[u16],
    count: usize,
    sequence: impl Fn(Range<usize>) -> Vec<u32> + Sync,
) -> (Vec<u32>, Vec<usize>) {
    let size = labels.len().div_ceil(PARTS);
    let parts: Vec<&[u16]> = labels.chunks(size).collect();
    let counts = par::map(parts.len(), |part| {
        let mut counts = vec![0; count];
        parts[part].iter().for_each(|&label| counts[usize::from(label)] += 1);
        counts
    });
    let mut order = vec![0; labels.len()];
    let (mut rest, mut slots) = (&mut order[..], Vec::from_iter(parts.iter().map(|_| Vec::new())));
    for label in 0..count {
        for (own, counts) in slots.iter_mut().zip(&counts) {
            own.push(rest.split_off_mut(..counts[label]).unwrap_or_default().iter_mut());
        }
    }
    par::map_mut(&mut slots, |part, slots| {
        for range in par::ranges(parts[part].len()) {
            let cities = sequence(part * size + range.start..part * size + range.end);
            for (&label, city) in parts[part][range].iter().zip(cities) {
                slots[usize::from(label)].next().into_iter().for_each(|slot| *slot = city);
            }
        }
    });
    (order, (0..count).map(|label| counts.iter().map(|counts| counts[label]).sum()).collect())
}

/// How a closed tour passes through the regions.
#[derive(Clone, Copy)]
struct Visits {
    count: usize,
    /// The first region, and how many of its cities come before the first of another.
    wrapping: (u16, usize),
}

impl Visits {
    fn along(labels: &[u16], pinned: u16) -> Self {
        let free = || labels.iter().copied().filter(|&label| label != pinned);
        let first = free().next().unwrap_or(pinned);
        let count = free().zip(free().skip(1).chain([first])).filter(|(a, b)| a != b).count();
        Self { count, wrapping: (first, free().take_while(|&label| label == first).count()) }
    }
}
