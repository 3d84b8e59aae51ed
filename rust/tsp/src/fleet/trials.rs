//! One trial of annealing: the search for an [`exchange`] that the temperature allows.
//!
//! Most are sought as in Lin-Kernighan, along near neighbours and only while the gain so far is
//! enough. Near neighbours do not show a long edge that passes by, so some trials look for those.

use arrayvec::ArrayVec;
use fastrand::Rng;

use super::energy::Energy;
use super::exchange::{self, Cut};
use super::routes::{Place, Route, Routes};
use super::terrain::Terrain;
use crate::source::Site;

/// The share of the trials that move cities into a long edge, the edges that each looks at, and the
/// most cities that it moves.
const PICK_UPS: f32 = 0.15;
const LONG_EDGES: usize = 12;
const PICKED_UP: f32 = 8.0;
/// From this many usual units, an edge is long.
const LONG: f64 = 4.0;
/// The most local units by which the total may grow, to even the routes out. More takes more time.
const EVENING: f64 = 6.0;
/// At a long edge, the local unit is this share of its length. Otherwise whole clusters could never
/// change hands.
const HEAT_OF_LENGTH: f64 = 0.5;
/// Up to this many cities, trials start anywhere, and not only at the borders.
const FEW_CITIES: usize = 300;
/// The time of pricing one exchange, and of moving one stop, in trials.
const PRICING: f64 = 0.2;
const MOVING: f64 = 0.004;

/// About the trials that go into one exchange that is made, among routes of this many cities.
pub fn trials_per_exchange(cities: f64) -> f64 {
    10.0 + MOVING * cities
}

pub struct Trials<'a> {
    terrain: &'a Terrain<'a>,
    pub routes: Routes,
    pub energy: Energy,
    pub temperature: f64,
    /// In trials.
    pub work: f64,
    rng: Rng,
    /// The cities at which a trial may start, and those at long edges. Each gets more as they change.
    active: Vec<Site>,
    remote: Vec<Site>,
    spare: [Route; 3],
}

impl<'a> Trials<'a> {
    pub fn new(terrain: &'a Terrain, routes: Routes, seed: u64) -> Self {
        let (energy, active, remote, spare) = Default::default();
        Self {
            terrain,
            routes,
            energy,
            temperature: 0.0,
            work: 0.0,
            rng: Rng::with_seed(seed),
            active,
            remote,
            spare,
        }
    }

    /// Finds the cities near another route, or at an edge that is longer than those round it.
    pub fn find_borders(&mut self) {
        let (terrain, routes) = (self.terrain, &self.routes);
        let longer = |city: Site| routes.edge_cost(routes.longer_edge(city));
        let is_active = |&city: &Site| {
            let (route, near) = (routes.places[city as usize].route, terrain.near(city));
            near.last().is_none_or(|last| longer(city) >= last.cost.into())
                || near.iter().any(|near| routes.places[near.to as usize].route != route)
        };
        let cities = || (0..terrain.cities() as Site).filter(|&city| city != terrain.depot);
        self.active = cities().filter(is_active).collect();
        self.remote = self.active.iter().copied().filter(|&city| longer(city) > LONG).collect();
        if self.active.is_empty() || terrain.cities() < FEW_CITIES {
            self.active = cities().collect();
        }
    }

    /// Looks for one exchange that the temperature allows, and makes it.
    pub fn make_one(&mut self) {
        self.work += 1.0;
        let (city, coins) = (self.active[self.rng.usize(..self.active.len())], self.rng.u32(..));
        let place = self.routes.places[city as usize];
        let edge = Place { stop: place.stop - (coins & 1), ..place };
        let unit = self.terrain.unit(city).max(HEAT_OF_LENGTH * self.routes.edge_cost(edge));
        let allowed = -self.temperature * unit * (1.0 - self.rng.f64()).ln();
        let slack =
            allowed + EVENING * self.energy.imbalance.min(1.0) * unit * self.rng.f64().powi(3);
        if self.rng.f32() < PICK_UPS {
            return self.pick_up(slack, allowed);
        }
        let entry = (coins >> 1 & 1) | u32::from(self.terrain.directed);
        let mut cuts = ArrayVec::from_iter([Cut { edge, entry, link: 0.0 }]);
        if self.extend(&mut cuts, self.routes.edge_cost(edge) + slack, allowed) {
            let last = cuts[cuts.len() - 1].end(coins >> 2 & 1);
            let touched = self.routes.all[last.route as usize].stops.get(last.stop as usize);
            self.active.extend(
                touched.filter(|site| ![self.terrain.depot, self.terrain.end].contains(site)),
            );
        }
    }

    /// Tries to move a few cities into a long edge.
    fn pick_up(&mut self, slack: f64, allowed: f64) {
        let (terrain, routes, rng) = (self.terrain, &self.routes, &mut self.rng);
        let first = rng.u32(..terrain.cities() as u32);
        if first == terrain.depot || self.remote.is_empty() {
            return;
        }
        let Place { route, stop } = routes.places[first as usize];
        let furthest = routes.all[route as usize].stops.len() as u32 - 2;
        let stops = [stop - 1, (stop + (rng.f32().powi(2) * PICKED_UP) as u32).min(furthest)];
        let [before, after] =
            stops.map(|stop| Cut { edge: Place { route, stop }, entry: 1, link: 0.0 });
        let (last, shortcut) = (
            routes.site(after.edge),
            terrain.cost(routes.site(before.edge), routes.site(after.end(1))),
        );
        let mut best =
            (routes.edge_cost(before.edge) + routes.edge_cost(after.edge) - shortcut + slack, None);
        for _ in 0..LONG_EDGES {
            let edge = routes.longer_edge(self.remote[rng.usize(..self.remote.len())]);
            let cut = Cut { edge, entry: u32::from(terrain.directed || rng.bool()), link: 0.0 };
            let [from, to] = [1 - cut.entry, cut.entry].map(|side| routes.site(cut.end(side)));
            let detour =
                terrain.cost(from, first) + terrain.cost(last, to) - routes.edge_cost(edge);
            if detour < best.0
                && (edge.route != route || !(stops[0]..=stops[1]).contains(&edge.stop))
            {
                best = (detour, Some(cut));
            }
        }
        if best.1.is_some_and(|into| self.close(&mut [after, into, before], allowed)) {
            self.active.extend([first, last]);
            self.remote.push(first);
        }
    }

    /// Tries each way to go on from the last cut, with `gain` in hand. Returns whether one was taken.
    fn extend(&mut self, cuts: &mut ArrayVec<Cut, 3>, gain: f64, allowed: f64) -> bool {
        let (terrain, last) = (self.terrain, cuts[cuts.len() - 1]);
        let from = last.end(1 - last.entry);
        let loose = self.routes.site(from);
        for near in terrain.near(loose).iter().take_while(|near| f64::from(near.cost) < gain) {
            let to = self.routes.places[near.to as usize];
            if to.route == from.route
                && to.stop.abs_diff(from.stop) == 1
                && (!terrain.directed || to.stop > from.stop)
            {
                continue;
            }
            for entry in u32::from(terrain.directed)..2 {
                let cut = Cut {
                    edge: Place { stop: to.stop - entry, ..to },
                    entry,
                    link: near.cost.into(),
                };
                if self.follow(cuts, cut, gain, allowed) {
                    return true;
                }
            }
        }
        // One end of one route stands in for the depot.
        let (route, entry) = (
            self.rng.u32(..self.routes.all.len() as u32),
            u32::from(self.rng.bool() || terrain.directed),
        );
        let stop = entry * (self.routes.all[route as usize].stops.len() as u32 - 2);
        let link = terrain.cost(loose, [terrain.depot, terrain.end][entry as usize]);
        link < gain
            && self.follow(cuts, Cut { edge: Place { route, stop }, entry, link }, gain, allowed)
    }

    /// Adds a cut, and closes the chain after it or goes on.
    #[inline]
    fn follow(&mut self, cuts: &mut ArrayVec<Cut, 3>, cut: Cut, gain: f64, allowed: f64) -> bool {
        if cuts.iter().any(|other| other.edge == cut.edge) {
            return false;
        }
        let gain = gain - cut.link + self.routes.edge_cost(cut.edge);
        cuts.push(cut);
        let is_taken = (self.link(cuts, 0) < gain && self.close(cuts, allowed))
            || (!cuts.is_full() && self.extend(cuts, gain, allowed));
        cuts.truncate(cuts.len() - usize::from(!is_taken));
        is_taken
    }

    /// The exact cost of the new edge that enters a cut.
    #[inline]
    fn link(&self, cuts: &[Cut], cut: usize) -> f64 {
        let (before, cut) = (cuts[cut.checked_sub(1).unwrap_or(cuts.len() - 1)], cuts[cut]);
        self.terrain.cost(
            self.routes.site(before.end(1 - before.entry)),
            self.routes.site(cut.end(cut.entry)),
        )
    }

    /// Makes an exchange, if it leaves routes and their energy rises by less than is `allowed`.
    fn close(&mut self, cuts: &mut [Cut], allowed: f64) -> bool {
        self.work += PRICING;
        for cut in 0..cuts.len() {
            cuts[cut].link = self.link(cuts, cut);
        }
        let oriented = self.terrain.end != self.terrain.depot;
        let Some(rebuilt) = exchange::outcome(&self.routes, cuts, oriented) else { return false };
        let (mut rise, mut weight) = (0.0, 0.02_f64);
        for new in &rebuilt {
            let (offset, old) =
                (self.routes.offsets[new.number as usize], &self.routes.all[new.number as usize]);
            let before = self.energy.of(offset, old.length());
            (rise, weight) =
                (rise + (self.energy.of(offset, new.length).0 - before.0), weight.max(before.1));
        }
        // Without the weight, the longest route would freeze while the shortest still melts.
        let is_taken = rise < allowed * weight.min(50.0);
        if is_taken {
            let new = rebuilt.iter().map(|new| (new.number, &new.stretches[..]));
            self.work += MOVING * self.routes.rebuild(new, &mut self.spare) as f64;
        }
        is_taken
    }
}
