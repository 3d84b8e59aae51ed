//! A population of tours, bred by edge assembly crossover, EAX (Nagata and Kobayashi 2013).
//!
//! The edges on which two parents A and B differ fall into *AB-cycles*. Swapping the edges of one
//! in A gives an *intermediate solution*, whose subtours are then joined. Where Nagata keeps the
//! best of many such children, here A takes every AB-cycle whose gain exceeds the temperature times
//! the edge entropy that the population loses. So the number of generations does not grow with the
//! size of the window.
//!
//! Each generation pairs the tours in a random ring. Every other tour is a parent A at once, and the
//! edge frequencies change only between such half-generations. So threads can share one population,
//! and the result is the same without them.

mod ab_cycles;
mod crossover;
mod e_sets;
mod entropy;
mod intermediate;

use std::sync::Mutex;

use claec_cla::mix;
use fastrand::Rng;

use self::crossover::Crossover;
use self::entropy::EdgeFrequencies;
use super::candidates::Candidates;
use super::costs::Costs;
use super::parameters::SearchParameters;
use super::tour::Tour;
use crate::support::pace::Pace;
use crate::support::par;

/// The first temperature: the local units that a unit of entropy is worth. More keeps the
/// population diverse for longer.
const HOT: f32 = 0.2;
/// The last temperature above zero, as a share of the first.
const COOLING: f32 = 0.1;
/// The share of the generations after which the incumbent and any seed tours join the population.
/// Earlier, they would take it over.
const ELITE_JOINS: f32 = 0.7;
/// The share of the generations after which any second stage begins. By then single cycles seldom gain.
const SECOND_STAGE: f32 = 0.5;
/// The share of the generations after which the temperature is zero, so that the tours converge.
const COLD: f32 = 0.85;

/// The temperature when a share `done` of the generations is over.
fn temperature(done: f32) -> f32 {
    if done < COLD { HOT * COOLING.powf(done / COLD) } else { 0.0 }
}

/// Evolves `tours`, lets the `elite` join part-way, and crosses the best tour with all the others.
pub fn evolve(
    mut tours: Vec<Tour>,
    mut elite: Vec<Tour>,
    parameters: &SearchParameters,
    (costs, candidates): (&Costs, &Candidates),
    rng: &mut Rng,
    pace: Pace,
) -> Tour {
    let stop = pace.stop;
    let mut frequencies =
        EdgeFrequencies::new(if parameters.generations > 0 { &tours } else { &[] });
    let mut joined = false;
    let idle = Mutex::new(Vec::new());
    let take_buffers = || {
        idle.lock()
            .ok()
            .and_then(|mut idle| idle.pop())
            .unwrap_or_else(|| Crossover::new(costs, candidates))
    };
    for generation in 0..parameters.generations {
        let done = (generation as f32 / parameters.generations as f32).max(pace.spent());
        if done >= ELITE_JOINS && !std::mem::replace(&mut joined, true) {
            tours.sort_by_cached_key(Tour::total);
            for (tour, elite_tour) in tours.iter_mut().rev().zip(&elite) {
                frequencies.count_tour(tour, -1);
                frequencies.count_tour(elite_tour, 1);
                tour.clone_from(elite_tour);
            }
        }
        rng.shuffle(&mut tours);
        let mut differ = false;
        for _ in 0..2 {
            let seed = rng.u64(..);
            let changes = par::map_mut(tours.as_chunks_mut().0, |pair, [parent_a, parent_b]| {
                let mut crossover = take_buffers();
                let rng = &mut Rng::with_seed(mix(seed, pair as u64));
                let temperature = Some((&frequencies, temperature(done)));
                let changes = (!stop.is_due()).then(|| {
                    let mut swaps = crossover.cross(parent_a, parent_b, temperature, rng)?;
                    if parameters.e_sets && parameters.second_stage && done >= SECOND_STAGE {
                        swaps.extend(e_sets::apply_best(
                            parent_a,
                            &mut crossover,
                            temperature,
                            rng,
                        ));
                    }
                    Some(swaps)
                });
                idle.lock().map(|mut idle| idle.push(crossover)).ok();
                changes.flatten()
            });
            differ |= changes.iter().any(Option::is_some);
            frequencies.record(changes.iter().flatten());
            tours.rotate_left(1);
        }
        if pace.is_over() || (!differ && joined) {
            break;
        }
    }
    tours.append(&mut elite);
    tours.sort_by_cached_key(Tour::total);
    let (mut best, mut crossover) = (tours.swap_remove(0), take_buffers());
    for parent_b in tours.iter().take_while(|_| !stop.is_due()) {
        crossover.cross(&mut best, parent_b, None, rng);
        if parameters.e_sets {
            e_sets::apply_best(&mut best, &mut crossover, None, rng);
        }
    }
    best
}
