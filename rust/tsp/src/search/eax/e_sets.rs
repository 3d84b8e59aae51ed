//! E-set selection: CLA-EC chooses which AB-cycles to apply together.
//!
//! An AB-cycle that gains may cut off a subtour that is dear to rejoin, while a second one through
//! that subtour would rejoin it for nothing. So for each such *seed*, every AB-cycle that passes in
//! and out of its subtour gets a bit, and the fitness of a string is the length after repair.

use claec_cla::{ClaEc, Lattice, Rates, Settings, bit};
use fastrand::Rng;

use super::ab_cycles::{AbCycle, AbCycles};
use super::intermediate::Intermediate;
use crate::search::tour::Tour;
use crate::support::node::Cost;

/// Partners of one seed, best first. More reach rarer gains, and need more generations.
const PARTNERS: usize = 10;
/// The partners in a string of the first generation, on average. Good sets are small.
const FIRST_PARTNERS: f64 = 1.5;
/// More generations find hardly more.
const GENERATIONS: usize = 5;

/// A tiny lattice that learns fast, since a seed is worth only some twenty evaluations.
const SETTINGS: Settings = Settings {
    lattice: Lattice { rows: 1, columns: 4, radius: 1 },
    select: 1,
    rates: Rates { reward: 0.4, penalty: 0.4 },
    margin: 0.1,
    accept_ties: true,
    patience: None,
};

/// Improves A with the best E-set found round each of its AB-cycles with B.
pub fn apply_best(
    parent_a: &mut Tour,
    cycles: &AbCycles,
    intermediate: &mut Intermediate,
    rng: &mut Rng,
) {
    for &seed in cycles.list.iter().filter(|seed| seed.gain > 0) {
        if !Intermediate::fits(parent_a, cycles.nodes(seed)) {
            continue;
        }
        intermediate.apply(parent_a, cycles.nodes(seed));
        let straddles = intermediate.straddles_smallest_subtour(parent_a);
        let useful = |other: &AbCycle| {
            straddles(cycles.nodes(*other)) && Intermediate::fits(parent_a, cycles.nodes(*other))
        };
        let mut partners: Vec<AbCycle> = cycles.list.iter().copied().filter(useful).collect();
        drop(straddles);
        intermediate.discard(parent_a);
        partners.sort_by_key(|partner| -partner.gain);
        partners.truncate(PARTNERS);
        let Ok(mut search) = ClaEc::new(partners.len(), SETTINGS, rng.u64(..)) else { continue };
        search.lean((FIRST_PARTNERS / partners.len() as f64).min(0.5));

        // Builds the child of a string, and returns its gain; or, if it cannot gain, how far it is
        // off.
        let mut build = |genome: &[u64], keep: bool| {
            let chosen = || {
                partners
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| bit(genome, *index))
                    .map(|(_, &cycle)| cycle)
                    .chain([seed])
            };
            let promise: Cost = chosen()
                .fold(0, |sum: Cost, cycle| sum.saturating_add(cycle.gain))
                .clamp(-(1 << 58), 1 << 58);
            if promise <= 0 {
                return promise - seed.gain;
            }
            chosen().for_each(|cycle| intermediate.apply(parent_a, cycles.nodes(cycle)));
            let gain = intermediate
                .repair(parent_a, promise + seed.gain, u32::MAX)
                .map_or(-seed.gain, |cost| promise - cost);
            if keep && gain > 0 {
                intermediate.adopt(parent_a, gain)
            } else {
                intermediate.discard(parent_a)
            }
            gain
        };
        let mut seen = std::collections::HashMap::new();
        for _ in 0..GENERATIONS.min(1 << partners.len()) {
            let values: Vec<f64> = search
                .ask()
                .map(|genome| {
                    *seen.entry(genome[0]).or_insert_with(|| -build(genome, false) as f64)
                })
                .collect();
            search.tell(&values).ok();
        }
        if let Some((genome, _)) = search.best().filter(|best| best.1 < 0.0) {
            build(genome, true);
        }
    }
}
