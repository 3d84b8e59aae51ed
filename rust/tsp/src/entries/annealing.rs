//! Simulated annealing of the closed contours, between the open ones.
//!
//! Some of each contour's vertices are *ports*. A trial takes a closed contour out of the tour, and
//! puts it back at one of its ports: either where it was, or beside a contour whose end lies near that
//! port. So the entries gather where many contours pass close by each other.

use fastrand::Rng;

use super::ring::{Ring, Stopover};
use crate::geometry::metric::Point;
use crate::geometry::neighbours::{self, ABSENT, Neighbours};
use crate::source::Source;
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

#[derive(Clone, Copy)]
pub struct Cooling {
    /// At first, in mean edges of the tour.
    pub temperature: f64,
    pub trials: f64,
    /// Under a time limit, this takes the place of the trials.
    pub seconds: Option<f64>,
}

#[derive(Clone, Copy)]
struct Port {
    at: Point,
    contour: u32,
    vertex: u32,
}

/// Anneals a ring whose mean edge is `unit` long.
pub fn anneal(ring: &mut Ring, unit: f64, cooling: Cooling, seed: u64, stop: &Stop) {
    let (metric, count) = (ring.metric, ring.tour.len());
    let (ports, first_ports) = choose_ports(ring, SPACING * unit);
    let near =
        neighbours::among(ports.len(), |port| (ports[port].at, false), false, metric.norm, stop);
    for (own, range) in ring.all.iter_mut().zip(first_ports.windows(2)) {
        own.ports = own.ends.map(|at| {
            let away = |port: &u32| metric.distance(at, ports[*port as usize].at);
            (range[0]..range[1]).min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default()
        });
    }
    let mut trials = Trials { ring, ports, first_ports, near, rng: Rng::with_seed(seed) };
    let (pace, mut made) = (Pace::new(cooling.seconds, stop), 0.0);
    while !stop.is_due() {
        let done = pace.by_clock().unwrap_or(made / cooling.trials);
        if !(0.0..1.0).contains(&done) {
            break;
        }
        let temperature = unit * cooling.temperature * COOLING.powf(done);
        // Trials sweep along the first tour, which keeps their memory in cache.
        for trial in 0..BATCH {
            trials.make_one(((made as usize + trial) / 8 % count) as u32, temperature);
        }
        made += BATCH as f64;
    }
}

/// The ports, contour by contour, and where each one's begin. An open contour has its two ends.
fn choose_ports(ring: &Ring, spacing: f64) -> (Vec<Port>, Vec<u32>) {
    let Ring { contours, tour, source, .. } = ring;
    let of = |place: usize| {
        let contour = tour[place] as usize;
        let own = contours.own(contour);
        let port = |vertex: u32| Port {
            at: source.position(own.start + vertex),
            contour: place as u32,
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

struct Trials<'a, 'b> {
    ring: &'a mut Ring<'b>,
    ports: Vec<Port>,
    first_ports: Vec<u32>,
    near: Vec<Neighbours>,
    rng: Rng,
}

impl Trials<'_, '_> {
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
        if !old.is_closed || old.links[0] == mover {
            return;
        }
        if between.contains(&mover) {
            between = old.links;
        }
        let rise = self.ring.detour(between, at) - self.ring.detour(old.links, old.ends[0]);
        if rise < 8.0 * temperature && rise < -temperature * (1.0 - self.rng.f64()).ln() {
            self.ring.link(old.links[0], old.links[1]);
            self.ring.all[mover as usize] = Stopover {
                links: between,
                ends: [at; 2],
                ports: [number; 2],
                entry: vertex,
                ..old
            };
            self.ring.link(between[0], mover);
            self.ring.link(mover, between[1]);
        }
    }
}
