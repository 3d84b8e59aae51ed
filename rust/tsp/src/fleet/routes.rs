//! One route for each salesman, with the distance to each stop. So the length of any stretch is one
//! subtraction, and a move is priced in constant time.

use super::terrain::Terrain;
use crate::source::Site;

#[derive(Clone, Default)]
pub struct Route {
    /// The depot, the cities, and the terrain's end.
    pub stops: Vec<Site>,
    /// The distance from the depot to each stop.
    pub reach: Vec<f64>,
}

impl Route {
    pub fn length(&self) -> f64 {
        self.reach[self.reach.len() - 1]
    }
}

/// A stop of a route, or the edge from it to the next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub route: u32,
    pub stop: u32,
}

/// The stops from one to another of the same route, both included, forwards or backwards.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub route: u32,
    pub from: u32,
    pub to: u32,
    /// The cost of the edge that leads to it.
    pub link: f64,
}

#[derive(Clone)]
pub struct Routes {
    pub all: Vec<Route>,
    /// Where each city but the depot stands.
    pub places: Vec<Place>,
    /// What the [`super::energy`] has learned of each route.
    pub offsets: Vec<f64>,
}

impl Routes {
    /// From each salesman's cities, without the depot.
    pub fn new(terrain: &Terrain, cities: &[Vec<Site>]) -> Self {
        let mut places = vec![Place::default(); terrain.cities()];
        let route = |(route, cities): (u32, &Vec<Site>)| {
            cities
                .iter()
                .zip(1..)
                .for_each(|(&city, stop)| places[city as usize] = Place { route, stop });
            let (stops, mut reach) =
                ([&[terrain.depot], &cities[..], &[terrain.end]].concat(), vec![0.0]);
            stops.windows(2).for_each(|ends| {
                reach.push(reach[reach.len() - 1] + terrain.cost(ends[0], ends[1]))
            });
            Route { stops, reach }
        };
        Self {
            all: (0..).zip(cities).map(route).collect(),
            places,
            offsets: vec![0.0; cities.len()],
        }
    }

    /// Each salesman's cities, without the depot.
    pub fn cities(&self) -> Vec<Vec<Site>> {
        self.all.iter().map(|route| route.stops[1..route.stops.len() - 1].to_vec()).collect()
    }

    pub fn lengths(&self) -> impl Iterator<Item = f64> {
        self.all.iter().map(Route::length)
    }

    pub fn longest(&self) -> f64 {
        self.lengths().fold(f64::NEG_INFINITY, f64::max)
    }

    /// Whether the longest route is shorter than the other's, or as long with a smaller total.
    pub fn beats(&self, other: &Self) -> bool {
        let (lead, total) =
            (other.longest() - self.longest(), |routes: &Self| routes.lengths().sum::<f64>());
        if lead.abs() > rounding(self.longest()) { lead > 0.0 } else { total(self) < total(other) }
    }

    pub fn better(self, other: Self) -> Self {
        if other.beats(&self) { other } else { self }
    }

    #[inline]
    pub fn site(&self, place: Place) -> Site {
        self.all[place.route as usize].stops[place.stop as usize]
    }

    #[inline]
    pub fn edge_cost(&self, edge: Place) -> f64 {
        let reach = &self.all[edge.route as usize].reach;
        reach[edge.stop as usize + 1] - reach[edge.stop as usize]
    }

    /// The longer of the two edges at a city.
    #[inline]
    pub fn longer_edge(&self, city: Site) -> Place {
        let after = self.places[city as usize];
        let before = Place { stop: after.stop - 1, ..after };
        if self.edge_cost(after) > self.edge_cost(before) { after } else { before }
    }

    /// Whether the places and the lengths follow from the stops.
    pub fn are_sound(&self, terrain: &Terrain) -> bool {
        let fresh = Self::new(terrain, &self.cities());
        let is_placed =
            |city: usize| city == terrain.depot as usize || self.places[city] == fresh.places[city];
        let tolerance = 1e-6 * (1.0 + self.longest().abs());
        (0..terrain.cities()).all(is_placed)
            && self.lengths().zip(fresh.lengths()).all(|(a, b)| (a - b).abs() <= tolerance)
    }

    /// The length of a stretch with its link. Only where costs are symmetric may it run backwards.
    #[inline]
    pub fn length_of(&self, Stretch { route, from, to, link }: Stretch) -> f64 {
        let reach = &self.all[route as usize].reach;
        link + (reach[from.max(to) as usize] - reach[from.min(to) as usize])
    }

    /// Replaces some routes, each with stretches of the present ones. Returns the stops that moved.
    pub fn rebuild<'a>(
        &mut self,
        new: impl Iterator<Item = (u32, &'a [Stretch])>,
        spare: &mut [Route],
    ) -> usize {
        let mut kept = arrayvec::ArrayVec::<_, 3>::new();
        for ((number, stretches), built) in new.zip(&mut *spare) {
            // A route's own first stops stay where they are.
            let stays = stretches[0].route == number && stretches[0].from == 0;
            let mut reached = if stays { self.length_of(stretches[0]) } else { 0.0 };
            built.stops.clear();
            built.reach.clear();
            for &stretch @ Stretch { route, from, to, link } in &stretches[usize::from(stays)..] {
                let (old, span) =
                    (&self.all[route as usize], from.min(to) as usize..=from.max(to) as usize);
                let (first, origin) = (reached + link, old.reach[from as usize]);
                if from <= to {
                    built.stops.extend(&old.stops[span.clone()]);
                    built
                        .reach
                        .extend(old.reach[span].iter().map(|reach| first + (reach - origin)));
                } else {
                    built.stops.extend(old.stops[span.clone()].iter().rev());
                    built
                        .reach
                        .extend(old.reach[span].iter().rev().map(|reach| first + (origin - reach)));
                }
                reached += self.length_of(stretch);
            }
            kept.push((number, if stays { stretches[0].to + 1 } else { 0 }));
        }
        for (&(number, kept), built) in kept.iter().zip(&*spare) {
            let route = &mut self.all[number as usize];
            route.stops.truncate(kept as usize);
            route.reach.truncate(kept as usize);
            route.stops.extend(&built.stops);
            route.reach.extend(&built.reach);
            for (&city, stop) in built.stops[..built.stops.len() - 1].iter().zip(kept..) {
                self.places[city as usize] = Place { route: number, stop };
            }
        }
        spare[..kept.len()].iter().map(|built| built.stops.len()).sum()
    }
}

/// By how much the rounding of many moves may have changed a length.
pub fn rounding(length: f64) -> f64 {
    1e-11 * length.abs()
}
