//! First routes, by cutting one tour into stretches: route first, cluster second (Beasley 1983).

use super::routes::Routes;
use super::terrain::Terrain;
use crate::source::Site;

/// Halvings of the range in which the longest route lies.
const HALVINGS: usize = 24;

/// The places at which the tour is opened, at most; and their number times its cities.
const OPENINGS: usize = 32;
const OPENINGS_WORK: usize = 100_000;

/// Where a stretch is taken to be joined to the depot.
#[derive(Clone, Copy)]
pub enum Trips {
    /// At its two ends, as it stands.
    AtEnds,
    /// At its cities nearest the depot, as a long stretch will be once it is ordered anew.
    AtNearest,
}

/// Cuts a closed tour without the depot into routes, from the best of some random places.
pub fn split(terrain: &Terrain, tour: &[Site], salesmen: usize, seed: u64) -> Routes {
    let (mut rng, places) = (fastrand::Rng::with_seed(seed), tour.len().max(1));
    let mut one = || split_from(terrain, tour, rng.usize(..places), salesmen, Trips::AtEnds);
    (1..OPENINGS.min(OPENINGS_WORK / places)).fold(one(), |best, _| best.better(one()))
}

/// The cuts that make the longest route about as short as any cuts can.
pub fn split_from(
    terrain: &Terrain,
    tour: &[Site],
    first: usize,
    salesmen: usize,
    joined: Trips,
) -> Routes {
    let order = [&tour[first..], &tour[..first]].concat();
    let whole = Routes::new(terrain, std::slice::from_ref(&order));
    let reach = &whole.all[0].reach[1..];
    let trips = |&city: &Site| [terrain.cost(terrain.depot, city), terrain.cost(city, terrain.end)];
    let trips: Vec<[f64; 2]> = order.iter().map(trips).collect();
    // Where each route begins, if each goes as far as this length allows.
    let starts = |most: f64| {
        let (mut starts, mut own) = (vec![0], trips.first().copied().unwrap_or_default());
        for (at, &[out, back]) in trips.iter().enumerate().skip(1) {
            own = match joined {
                Trips::AtEnds => [own[0], back],
                Trips::AtNearest => [own[0].min(out), own[1].min(back)],
            };
            if own[0] + reach[at] - reach[starts[starts.len() - 1]] + own[1] > most {
                starts.push(at);
                own = [out, back];
            }
        }
        starts
    };
    let farthest = trips.iter().map(|[out, back]| out + back).fold(0.0, f64::max);
    let (mut low, mut high) = (0.0, farthest + whole.longest().abs());
    for _ in 0..HALVINGS {
        let middle = (low + high) / 2.0;
        *(if starts(middle).len() > salesmen { &mut low } else { &mut high }) = middle;
    }
    let mut borders = starts(high);
    borders.truncate(salesmen);
    borders.resize(salesmen + 1, order.len());
    Routes::new(terrain, &Vec::from_iter(borders.windows(2).map(|at| order[at[0]..at[1]].to_vec())))
}
