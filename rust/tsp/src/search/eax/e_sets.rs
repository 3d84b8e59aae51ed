//! E-set selection: CLA-EC chooses which AB-cycles to apply together.
//!
//! An AB-cycle that gains may cut off a subtour that is dear to rejoin, while a second one through
//! that subtour would rejoin it for nothing. So for each such *seed*, every AB-cycle that passes in
//! and out of its subtour gets a bit, and the fitness of a string is the length after repair.

use claec_cla::{ClaEc, Lattice, Rates, Settings, bit};
use fastrand::Rng;

use super::ab_cycles::{AbCycle, swaps};
use super::crossover::Crossover;
use super::entropy::{EdgeFrequencies, Swap, penalty};
use super::intermediate::Intermediate;
use crate::search::tour::Tour;
use crate::support::node::Cost;

/// Partners of one seed, best first. More reach rarer gains, and need more generations.
const PARTNERS: usize = 10;
/// The partners in a string of the first generation, on average. Good sets are small.
const FIRST_PARTNERS: f64 = 1.5;
/// More generations find hardly more.
const GENERATIONS: usize = 5;

/// In a generation, only so many of the best seeds are tried, and no larger subtour is joined.
const SEEDS: usize = 10;
const LARGEST_SCAN: u32 = 1_000;

/// A tiny lattice that learns fast, since a seed is worth only some twenty evaluations.
const SETTINGS: Settings = Settings {
    lattice: Lattice { rows: 1, columns: 4, radius: 1 },
    select: 1,
    rates: Rates { reward: 0.4, penalty: 0.4 },
    margin: 0.1,
    accept_ties: true,
    patience: None,
};

/// Improves A with the best E-set found round each AB-cycle of the latest crossing. Returns the
/// edges swapped.
pub fn apply_best(
    parent_a: &mut Tour,
    Crossover { candidates, cycles, intermediate }: &mut Crossover,
    temperature: Option<(&EdgeFrequencies, f32)>,
    rng: &mut Rng,
) -> Vec<Swap> {
    let mut swapped = Vec::new();
    let (seeds, largest) = temperature.map_or((usize::MAX, u32::MAX), |_| (SEEDS, LARGEST_SCAN));
    // What a cycle gains beyond the entropy that it loses.
    let worth = |&cycle: &AbCycle| {
        let (nodes, gain) = (cycles.nodes(cycle), cycle.gain.clamp(-(1 << 56), 1 << 56));
        (cycle, gain - penalty(temperature, candidates.units[nodes[0]], swaps(nodes)))
    };
    let left =
        cycles.list.iter().filter(|&&cycle| Intermediate::fits(parent_a, cycles.nodes(cycle)));
    let mut left: Vec<(AbCycle, Cost)> = left.map(worth).collect();
    left.sort_by_key(|cycle| -cycle.1);
    for &(seed, promised) in left.iter().take_while(|seed| seed.1 > 0).take(seeds) {
        if !Intermediate::fits(parent_a, cycles.nodes(seed)) {
            continue;
        }
        intermediate.apply(parent_a, cycles.nodes(seed));
        let straddles = intermediate.straddles_smallest_subtour(parent_a);
        let useful = |(other, _): &(AbCycle, Cost)| {
            straddles(cycles.nodes(*other)) && Intermediate::fits(parent_a, cycles.nodes(*other))
        };
        let partners: Vec<_> = left.iter().copied().filter(useful).take(PARTNERS).collect();
        drop(straddles);
        intermediate.discard(parent_a);
        let Ok(mut search) = ClaEc::new(partners.len(), SETTINGS, rng.u64(..)) else { continue };
        search.lean((FIRST_PARTNERS / partners.len() as f64).min(0.5));

        // Builds the child of a string, and returns its gain; or, if it cannot gain, how far it is
        // off.
        let mut build = |genome: &[u64], keep: bool| {
            let chosen = (0..partners.len()).filter(|&index| bit(genome, index));
            let chosen = chosen.map(|index| partners[index]).chain([(seed, promised)]);
            let promise: Cost = chosen.clone().map(|cycle| cycle.1).sum();
            if promise <= 0 {
                return promise - promised;
            }
            chosen.clone().for_each(|cycle| intermediate.apply(parent_a, cycles.nodes(cycle.0)));
            let repair = intermediate.repair(
                parent_a,
                promise + if temperature.is_some() { 0 } else { promised },
                largest,
            );
            match repair.filter(|&cost| keep && cost < promise) {
                Some(cost) => {
                    swapped.extend_from_slice(&intermediate.swaps);
                    let gain =
                        chosen.fold(-cost, |sum: Cost, cycle| sum.saturating_add(cycle.0.gain));
                    intermediate.adopt(parent_a, gain);
                }
                None => intermediate.discard(parent_a),
            }
            repair.map_or(-promised, |cost| promise - cost)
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
    swapped
}
