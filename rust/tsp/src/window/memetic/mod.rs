//! A population of tours, bred by edge assembly crossover (Nagata and Kobayashi 2013).
//!
//! Each generation pairs the tours in a random ring. A mother takes every alternating cycle from
//! the father whose gain, after repair, exceeds the temperature times the diversity that it
//! destroys. Taking many cycles a generation makes the number of generations independent of size.
//!
//! Every other tour of the ring is a mother at once, and the edge counts change only between such
//! half-generations. So threads can share one population, and the result is the same without them.

mod blend;
mod breeder;
mod child;
mod cycles;
mod entropy;

use std::sync::Mutex;

use claec_cla::mix;
use fastrand::Rng;

use self::breeder::Breeder;
use self::entropy::Frequencies;
use super::candidates::Candidates;
use super::costs::Costs;
use super::task::Recipe;
use super::tour::Tour;
use crate::par;
use crate::stop::Stop;

/// Local units that a unit of entropy is worth at first. More keeps variety for longer.
const HOT: f32 = 0.2;
/// The share of that which is left when the heat is turned off.
const COOLING: f32 = 0.1;
/// When the elders come in. A polished tour that joined at the start would take the population
/// over.
const ELDERS_JOIN: f32 = 0.7;
/// When the heat is turned off, so that the population settles.
const COLD: f32 = 0.85;

/// The temperature when a share `done` of the generations is over.
fn temperature(done: f32) -> f32 {
    if done < COLD { HOT * COOLING.powf(done / COLD) } else { 0.0 }
}

/// Evolves `tours`, lets the `elders` in part-way, and crosses the best tour with all the others.
pub fn evolve(
    mut tours: Vec<Tour>,
    mut elders: Vec<Tour>,
    recipe: &Recipe,
    (costs, candidates): (&Costs, &Candidates),
    rng: &mut Rng,
    stop: &Stop,
) -> Tour {
    let mut frequencies = Frequencies::new(if recipe.generations > 0 { &tours } else { &[] });
    let mut joined = false;
    let idle = Mutex::new(Vec::new());
    let hire = || {
        idle.lock()
            .ok()
            .and_then(|mut idle| idle.pop())
            .unwrap_or_else(|| Breeder::new(costs, candidates))
    };
    for generation in 0..recipe.generations {
        let done = generation as f32 / recipe.generations as f32;
        if done >= ELDERS_JOIN && !std::mem::replace(&mut joined, true) {
            tours.sort_by_cached_key(Tour::total);
            for (tour, elder) in tours.iter_mut().rev().zip(&elders) {
                frequencies.count_tour(tour, -1);
                frequencies.count_tour(elder, 1);
                tour.clone_from(elder);
            }
        }
        rng.shuffle(&mut tours);
        let mut differ = false;
        for _ in 0..2 {
            let seed = rng.u64(..);
            let changes = par::map_mut(tours.as_chunks_mut().0, |pair, [mother, father]| {
                let mut breeder = hire();
                let rng = &mut Rng::with_seed(mix(seed, pair as u64));
                let changes = (!stop.is_due()).then(|| {
                    breeder.cross(mother, father, Some((&frequencies, temperature(done))), rng)
                });
                idle.lock().map(|mut idle| idle.push(breeder)).ok();
                changes.flatten()
            });
            differ |= changes.iter().any(Option::is_some);
            frequencies.record(changes.iter().flatten());
            tours.rotate_left(1);
        }
        if stop.is_due() || (!differ && joined) {
            break;
        }
    }
    tours.append(&mut elders);
    tours.sort_by_cached_key(Tour::total);
    let (mut best, mut breeder) = (tours.swap_remove(0), hire());
    for father in tours.iter().take_while(|_| !stop.is_due()) {
        breeder.cross(&mut best, father, None, rng);
        if recipe.blend {
            blend::blend(&mut best, &breeder.cycles, &mut breeder.child, rng);
        }
    }
    best
}
