//! Simulated annealing of the closed contours, between the open ones.
//!
//! Some of each contour's vertices are *ports*. A trial takes a closed contour out of the tour, and
//! puts it back at one of its ports: either where it was, or beside a contour whose end lies near that
//! port. So the entries gather where many contours pass close by each other.

use fastrand::Rng;

use super::contours::Contours;
use crate::geometry::metric::{Metric, Point};
use crate::geometry::neighbours::{self, ABSENT, Neighbours};
use crate::model::problem::Problem;
use crate::model::solution::Solution;
use crate::source::Source;
use crate::source::points::PointSource;
use crate::support::pace::Pace;
use crate::support::par;
use crate::support::stop::Stop;

/// The distance between two ports, in mean edges of the tour; and the most ports of one contour.
const SPACING: f64 = 0.6;
const MOST_PORTS: usize = 64;
/// The share of the trials that leave a contour where it is in the tour.
const IN_PLACE: f32 = 0.3;
/// The last temperature, over the first.
const COOLING: f64 = 0.1;
/// Trials between two looks at the clock.
const BATCH: usize = 1_024;
/// Passes in which each contour takes the best of all its vertices. Later ones gain little.
const SETTLING: usize = 4;

#[derive(Clone, Copy)]
pub struct Cooling {
    /// At first, in mean edges of the tour.
    pub temperature: f64,
    pub trials: f64,
    /// Under a time limit, this takes the place of the trials.
    pub seconds: Option<f64>,
}

/// A contour in the tour. One more, the last, stands for the pen's home or the path's free ends.
#[derive(Clone, Copy, Default)]
struct Stopover {
    /// The one before it, and the one after.
    links: [u32; 2],
    /// Where the pen comes down, and where it goes up.
    ends: [Point; 2],
    /// The nearest port to each of those.
    ports: [u32; 2],
    entry: u32,
}

#[derive(Clone, Copy)]
struct Port {
    at: Point,
    contour: u32,
    vertex: u32,
}

struct Ring {
    all: Vec<Stopover>,
    metric: Metric,
}

impl Ring {
    #[inline]
    fn travel(&self, from: Point, to: Point) -> f64 {
        // A free end is nowhere, and NaN is no maximum.
        self.metric.distance(from, to).max(0.0)
    }

    /// What passing a point adds to the way from one contour to the next.
    #[inline]
    fn detour(&self, [before, after]: [u32; 2], at: Point) -> f64 {
        let (from, to) = (self.all[before as usize].ends[1], self.all[after as usize].ends[0]);
        self.travel(from, at) + self.travel(at, to) - self.travel(from, to)
    }

    fn link(&mut self, before: u32, after: u32) {
        (self.all[before as usize].links[1], self.all[after as usize].links[0]) = (after, before);
    }
}

/// From a solution and its entries, finds an order and entries that are likely to be shorter.
pub fn improve(
    contours: &Contours,
    strokes: &Problem,
    (start, entries): (&Solution, &[u32]),
    cooling: Cooling,
    seed: u64,
    stop: &Stop,
) -> (Vec<u32>, Vec<u32>) {
    let (source, metric) =
        (PointSource::new(&contours.vertices, None, false), contours.vertices.metric());
    let unit = start.length.value() / contours.len() as f64;
    let (ports, first_ports) = choose_ports(contours, &source, SPACING * unit);
    let near =
        neighbours::among(ports.len(), |port| (ports[port].at, false), false, metric.norm, stop);
    let mut ring = lay_out(strokes, start, metric);
    for (contour, (own, &entry)) in ring.all.iter_mut().zip(entries).enumerate() {
        let range = first_ports[contour]..first_ports[contour + 1];
        let nearest = |at: Point| {
            let away = |port: &u32| metric.distance(at, ports[*port as usize].at);
            range.clone().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default()
        };
        (own.ports, own.entry) = (own.ends.map(nearest), entry);
    }
    let is_closed: Vec<bool> =
        (0..contours.len()).map(|contour| contours.is_closed(contour)).collect();
    let mut trials =
        Trials { ring, ports, first_ports, near, is_closed, rng: Rng::with_seed(seed) };
    let (pace, mut made) = (Pace::new(cooling.seconds, stop), 0.0);
    while !stop.is_due() {
        let done = pace.by_clock().unwrap_or(made / cooling.trials);
        if !(0.0..1.0).contains(&done) {
            break;
        }
        let temperature = unit * cooling.temperature * COOLING.powf(done);
        // Trials sweep along the first tour, which keeps their memory in cache.
        for trial in 0..BATCH {
            let contour = start.tour[(made as usize + trial) / 8 % contours.len()];
            trials.make_one(contour, temperature);
        }
        made += BATCH as f64;
    }
    let mut ring = trials.ring;
    for _ in (0..SETTLING).take_while(|_| !stop.is_due()) {
        for contour in contours.closed() {
            let (own, links) = (contours.own(contour), ring.all[contour].links);
            let vertices = source.positions(&Vec::from_iter(own.start..own.end - 1));
            let detours = vertices.iter().map(|&at| ring.detour(links, at));
            let entry =
                detours.zip(0..).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1);
            (ring.all[contour].entry, ring.all[contour].ends) =
                (entry, [vertices[entry as usize]; 2]);
        }
    }
    let last = if ring.all.len() > contours.len() { contours.len() as u32 } else { start.tour[0] };
    let order = std::iter::successors(Some(last), |&at| Some(ring.all[at as usize].links[1]));
    let entries = ring.all[..contours.len()].iter().map(|own| own.entry);
    (order.skip(1).take(contours.len()).collect(), entries.collect())
}

/// The ports, contour by contour, and where each one's begin. An open contour has its two ends.
fn choose_ports(contours: &Contours, source: &PointSource, spacing: f64) -> (Vec<Port>, Vec<u32>) {
    let of = |contour: usize| {
        let own = contours.own(contour);
        let port = |vertex: u32| Port {
            at: source.position(own.start + vertex),
            contour: contour as u32,
            vertex,
        };
        if !contours.is_closed(contour) {
            return vec![port(0), port(own.len() as u32 - 1)];
        }
        let steps = source.costs_along(&Vec::from_iter(own.clone()));
        let (spacing, mut owed) = (spacing.max(steps.iter().sum::<f64>() / MOST_PORTS as f64), 0.0);
        let is_port = |&(_, step): &(u32, f64)| {
            let is_due = owed <= 0.0;
            owed = if is_due { spacing } else { owed } - step;
            is_due
        };
        (0..).zip(steps).filter(is_port).map(|(vertex, _)| port(vertex)).collect()
    };
    let (lists, mut firsts) = (par::map(contours.len(), of), vec![0]);
    lists.iter().for_each(|list| firsts.push(firsts[firsts.len() - 1] + list.len() as u32));
    (lists.concat(), firsts)
}

fn lay_out(strokes: &Problem, start: &Solution, metric: Metric) -> Ring {
    let (source, count) = (strokes.source(false), strokes.len() as u32);
    let stopover = |sites: [u32; 2]| Stopover {
        ends: sites.map(|site| source.position(site)),
        ..Stopover::default()
    };
    let sites = |(stroke, &flipped): (u32, &bool)| {
        [0, 1].map(|end| 2 * stroke + (end ^ u32::from(flipped)))
    };
    let mut ring =
        Ring { all: (0..).zip(&start.flipped).map(sites).map(stopover).collect(), metric };
    ring.all.extend(strokes.terminals().map(stopover));
    let order: Vec<u32> = start.tour.iter().copied().chain(count..ring.all.len() as u32).collect();
    order
        .iter()
        .zip(order.iter().cycle().skip(1))
        .for_each(|(&before, &after)| ring.link(before, after));
    ring
}

struct Trials {
    ring: Ring,
    ports: Vec<Port>,
    first_ports: Vec<u32>,
    near: Vec<Neighbours>,
    is_closed: Vec<bool>,
    rng: Rng,
}

impl Trials {
    /// Tries another port of this contour, or to bring another contour beside it.
    fn make_one(&mut self, contour: u32, temperature: f64) {
        let (own, side) = (self.ring.all[contour as usize], usize::from(self.rng.bool()));
        let (number, mut between) = if self.rng.f32() < IN_PLACE {
            let range = self.first_ports[contour as usize]..self.first_ports[contour as usize + 1];
            let shifted = (own.ports[0] + 2 * side as u32).wrapping_sub(1);
            let is_step = range.contains(&shifted) && self.rng.f32() < 0.8;
            (if is_step { shifted } else { self.rng.u32(range) }, own.links)
        } else {
            // One or two steps from port to port.
            let mut number = own.ports[side];
            for _ in 0..self.rng.usize(1..3) {
                let near = &self.near[number as usize].nearest;
                number = Some(near[self.rng.usize(..near.len())])
                    .filter(|&to| to != ABSENT)
                    .unwrap_or(number);
            }
            (number, if side == 0 { [own.links[0], contour] } else { [contour, own.links[1]] })
        };
        let Port { at, contour: mover, vertex } = self.ports[number as usize];
        let old = self.ring.all[mover as usize];
        if !self.is_closed[mover as usize] || old.links[0] == mover {
            return;
        }
        if between.contains(&mover) {
            between = old.links;
        }
        let rise = self.ring.detour(between, at) - self.ring.detour(old.links, old.ends[0]);
        if rise < 8.0 * temperature && rise < -temperature * (1.0 - self.rng.f64()).ln() {
            self.ring.link(old.links[0], old.links[1]);
            self.ring.all[mover as usize] =
                Stopover { links: between, ends: [at; 2], ports: [number; 2], entry: vertex };
            self.ring.link(between[0], mover);
            self.ring.link(mover, between[1]);
        }
    }
}
