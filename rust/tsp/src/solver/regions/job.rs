//! One region as a job: its points go out, and its tour comes back.

use serde::{Deserialize, Serialize};

use crate::geometry::metric::{Metric, Point};
use crate::geometry::{Bounds, greater, lesser};
use crate::model::options::Options;
use crate::model::problem::{Cities, Problem};
use crate::reduction::simplify::Simplified;
use crate::runtime::control::Run;
use crate::runtime::executor::{Check, Job};
use crate::solver::planner::Outline;
use crate::source::points::Points;
use crate::support::bit_set::BitSet;
use crate::support::par;
use crate::support::stop::{Stop, StopReason};

/// How far from a border, in local edge lengths, edges stay open. More gives a shorter tour, and
/// more work to the calling process.
const BORDER: f32 = 8.0;
/// Among clusters, a border spoils the tour up to so many times as far. Many long edges show that.
const UNEVEN: f32 = 5.0;
/// At most one edge in so many is open for lying near a border. In space, far more lie near one.
const MOST_AT_BORDER: usize = 8;
/// The longest edges stay open, so that far-apart clusters can change their order: at least one in the
/// first number, and at most one in the second. Between those, edges of so many times the mean length.
const LONGEST: [usize; 2] = [400, 50];
const LONG: f64 = 3.0;

/// What the order of a region's cities is worth.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Start {
    /// It follows a space-filling curve.
    Curve,
    /// It is a tour to improve.
    Tour,
    Finished,
}

#[derive(Serialize, Deserialize)]
pub struct RegionJob {
    pub points: Points,
    pub bounds: Bounds,
    pub start: Start,
    /// The city at which a finished tour begins, and an unfinished one neither begins nor ends.
    pub marker: usize,
    pub options: Options,
    pub outline: Outline,
    /// The threads that it can count on, where it shares a pool with other regions.
    #[serde(skip)]
    pub threads: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct RegionAnswer {
    pub tour: Vec<u32>,
    pub length: f64,
    pub finished: bool,
    /// The places whose edge to the next city the mending may change, rising.
    pub open: Vec<u32>,
}

impl Job for RegionJob {
    const NAME: &str = "region";
    type Answer = RegionAnswer;

    fn run(&self, stop: &Stop) -> RegionAnswer {
        let mut problem = Problem::from(Cities::Points(self.points.clone()));
        problem.route.start = Some(self.marker);
        let as_given = || ((0..problem.len() as u32).collect(), self.start == Start::Finished);
        let (mut tour, finished) = self.solve(&problem, stop).unwrap_or_else(as_given);
        if !finished {
            unmark(&mut tour, self.marker as u32);
        }
        let (length, open) =
            (problem.length(&tour, &[]).value(), self.open_places(&problem, &tour));
        RegionAnswer { tour, length, finished, open }
    }

    fn check(&self) -> Check<RegionAnswer> {
        let cities = self.points.len() as u32;
        Box::new(move |RegionAnswer { tour, open, length, .. }| {
            let mut seen = BitSet::default();
            tour.len() == cities as usize
                && tour.iter().all(|&city| city < cities && seen.insert(city))
                && open.is_sorted_by(|a, b| a < b)
                && open.last().is_none_or(|&place| place < cities)
                && length.is_finite()
        })
    }
}

/// Turns a closed tour until the marker is at neither end.
pub fn unmark(tour: &mut [u32], marker: u32) {
    if [tour.first(), tour.last()].contains(&Some(&marker)) {
        tour.rotate_left(tour.len() / 2);
    }
}

impl RegionJob {
    /// A tour, and whether all its work was done.
    fn solve(&self, problem: &Problem, stop: &Stop) -> Option<(Vec<u32>, bool)> {
        let initial = match self.start {
            Start::Curve => Vec::new(),
            Start::Tour => vec![(0..problem.len() as u32).collect()],
            Start::Finished => return None,
        };
        let options = Options { initial, ..self.options.clone() };
        let run = &mut Run::within(stop, &options).ok()?;
        run.shared_threads = self.threads;
        let found =
            crate::solver::search(&Simplified::unchanged(problem), &options, self.outline, run)
                .ok()?;
        let had_its_time = options.effort.is_none() && !stop.is_due();
        Some((found.tour, found.stop_reason == StopReason::Completed || had_its_time))
    }

    /// The edges near a border, and the longest.
    fn open_places(&self, problem: &Problem, tour: &[u32]) -> Vec<u32> {
        let source = problem.source(false);
        let measure = |places: std::ops::Range<usize>| {
            let next = *tour.get(places.end).unwrap_or(&tour[0]);
            let (points, mut local) = (source.positions(&[&tour[places], &[next]].concat()), 0.0);
            let edge = |ends: &[Point]| {
                let length = Metric::EUCLIDEAN.distance(ends[0], ends[1]);
                // The local edge length is a moving average over about eight edges.
                local += (length - local) / 8.0;
                let depth = lesser(self.bounds.depth(ends[0]), self.bounds.depth(ends[1]));
                ((depth / greater(local, length)) as f32, length)
            };
            points.windows(2).map(edge).collect::<Vec<_>>()
        };
        let edges = par::map_ranges(tour.len(), measure).concat();
        let mut lengths: Vec<f64> = edges.iter().map(|edge| edge.1).collect();
        let mean = lengths.iter().sum::<f64>() / tour.len() as f64;
        let [most, least] = LONGEST.map(|share| {
            *lengths.select_nth_unstable_by(tour.len() / share, |a, b| b.total_cmp(a)).1
        });
        let long = (LONG * mean).clamp(least, most);
        let long_edges = lengths.iter().filter(|&&length| length > long).count();
        let border =
            BORDER * ((LONGEST[0] * long_edges) as f32 / tour.len() as f32).clamp(1.0, UNEVEN);
        let mut near: Vec<f32> =
            edges.iter().map(|edge| edge.0).filter(|&at| at < border).collect();
        let reach = match tour.len() / MOST_AT_BORDER {
            most if most < near.len() => *near.select_nth_unstable_by(most, f32::total_cmp).1,
            _ => border,
        };
        // An edge between equal points is in some shortest tour.
        let is_open =
            |&(depth, length): &(f32, f64)| length > 0.0 && (depth <= reach || length > long);
        (0..).zip(&edges).filter(|edge| is_open(edge.1)).map(|edge| edge.0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A row of cities leads away from a border in steps of 1, and further in, some steps are of 100.
    /// Returns how many of its first edges are open.
    fn open_at_border(long_steps: usize) -> usize {
        const CITIES: usize = 4_000;
        let x = |city: usize| (city + 99 * city.saturating_sub(1_000).min(long_steps)) as f64;
        let row = (0..CITIES).flat_map(|city| [x(city), 0.0]).collect::<Vec<_>>();
        let points = Points::new(row, 2, Metric::EUCLIDEAN).unwrap();
        let (problem, options) =
            (Problem::from(Cities::Points(points.clone())), Options::default());
        let bounds = Bounds { low: [0.0, -1e9, -1e9], high: [1e9; 3] };
        let outline = Outline::of(&problem, &options, 1).unwrap();
        let job = RegionJob {
            points,
            bounds,
            start: Start::Finished,
            marker: 0,
            options,
            outline,
            threads: None,
        };
        let open = job.run(&Stop::default()).open;
        open.into_iter().zip(0..).take_while(|(place, count)| place == count).count()
    }

    #[test]
    fn many_long_edges_widen_the_border() {
        // With the edge that closes the row, 1, 30 and 70 edges are long. An even tour may have 10.
        assert_eq!([0, 29, 69].map(open_at_border), [9, 25, 41]);
    }
}
