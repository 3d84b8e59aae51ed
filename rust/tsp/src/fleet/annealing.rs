//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi 1983) of the borders between routes.

use super::energy::Energy;
use super::routes::Routes;
use super::terrain::Terrain;
use super::trials::Trials;
use crate::support::pace::Pace;
use crate::support::stop::Stop;

/// How often in a run the best routes are noted, and the borders found again: at least and at most.
const EPOCHS: [f64; 2] = [1.0, 256.0];
/// Trials for each city in an epoch. With fewer, finding the borders would take most of the time.
const EPOCH_TRIALS: f64 = 3.0;
/// A guess. Under a time limit it decides the number of epochs, and how hot a run may start.
pub const TRIALS_PER_SECOND: f64 = 2e6;
/// Trials between two looks at the clock.
const BATCH: usize = 64;

/// One run. Each pair is a first and a last value, in usual units; they fall geometrically.
#[derive(Clone, Copy)]
pub struct Cooling {
    pub temperature: [f64; 2],
    /// See [`Energy`].
    pub softness: Option<[f64; 2]>,
    pub trials: f64,
    /// Under a time limit, this takes the place of the trials.
    pub seconds: Option<f64>,
}

/// Returns the routes at the end of a run, and the best that it came across.
pub fn anneal(
    terrain: &Terrain,
    routes: Routes,
    cooling: Cooling,
    seed: u64,
    stop: &Stop,
) -> [Routes; 2] {
    let (mut best, mut trials) = (routes.clone(), Trials::new(terrain, routes, seed));
    let epochs =
        (cooling.trials / terrain.cities() as f64 / EPOCH_TRIALS).clamp(EPOCHS[0], EPOCHS[1]);
    let (pace, mut epoch, mut before) = (Pace::new(cooling.seconds, stop), -1.0, 0.0);
    loop {
        let done = pace.by_clock().unwrap_or(trials.work / cooling.trials);
        let is_over = !(0.0..1.0).contains(&done) || stop.is_due() || terrain.cities() < 2;
        let is_new_epoch =
            (done * epochs).floor() > std::mem::replace(&mut epoch, (done * epochs).floor());
        if (is_over || is_new_epoch) && trials.routes.beats(&best) {
            best.clone_from(&trials.routes);
        }
        if is_over {
            debug_assert!(trials.routes.are_sound(terrain));
            return [trials.routes, best];
        }
        if is_new_epoch {
            trials.find_borders();
        }
        let now = |[first, last]: [f64; 2]| first * (last / first).powf(done);
        let step = done - std::mem::replace(&mut before, done);
        trials.energy = Energy::new(&mut trials.routes, cooling.softness.map(now), step);
        trials.temperature = now(cooling.temperature);
        (0..BATCH.max(trials.routes.all.len())).for_each(|_| trials.make_one());
    }
}
