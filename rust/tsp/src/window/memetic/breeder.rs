//! One crossover: which of a father's alternating cycles the mother takes.

use fastrand::Rng;

use super::child::Child;
use super::cycles::Cycles;
use super::entropy::{Frequencies, Swap};
use crate::window::candidates::Candidates;
use crate::window::costs::Costs;
use crate::window::node::{Cost, Node};
use crate::window::tour::Tour;

/// The loss, in local units, beyond which no gain in diversity saves a cycle.
const WORST_CYCLE: f32 = 0.25;
/// Subtours up to this size are always repaired, and larger ones with a chance in proportion.
const SURE_SCAN: f32 = 100.0;
/// How many times that size grows with each local unit that is at stake.
const SCAN_PER_GAIN: f32 = 20.0;

/// The buffers of a crossover.
pub struct Breeder<'a> {
    candidates: &'a Candidates,
    pub cycles: Cycles,
    pub child: Child<'a>,
}

impl<'a> Breeder<'a> {
    pub fn new(costs: &'a Costs, candidates: &'a Candidates) -> Self {
        Self { candidates, cycles: Cycles::new(costs.len()), child: Child::new(costs, candidates) }
    }

    /// Improves the mother with the father's cycles, paying for lost diversity if there is a
    /// population and a temperature. Returns the edges swapped, or `None` if the two are alike.
    pub fn cross(
        &mut self,
        mother: &mut Tour,
        father: &Tour,
        heat: Option<(&Frequencies, f32)>,
        rng: &mut Rng,
    ) -> Option<Vec<Swap>> {
        let heat = heat.filter(|heat| heat.1 > 0.0);
        let mut swapped = Vec::new();
        self.cycles.split(mother, father, rng);
        for &cycle in &self.cycles.list {
            let nodes = self.cycles.nodes(cycle);
            let unit = 0.5
                * (self.candidates.units[nodes[0]] + self.candidates.units[nodes[nodes.len() / 2]]);
            if cycle.gain < -(WORST_CYCLE * unit) as Cost || !Child::fits(mother, nodes) {
                continue;
            }
            let toll = heat.map_or(0.0, |(counts, heat)| heat * unit * counts.loss(swaps(nodes)));
            let margin = cycle.gain.saturating_sub(toll as Cost).min(1 << 58);
            if margin <= 0 {
                continue;
            }
            self.child.apply(mother, nodes);
            let own = self.child.swaps.len();
            // Long scans are rationed: most fail, and a cycle that is passed over will come up
            // again.
            let largest =
                SURE_SCAN * (1.0 + SCAN_PER_GAIN * (margin as f32 / unit).max(0.0)) / rng.f32();
            let repair = self.child.repair(mother, margin, largest as u32);
            let toll = |(counts, heat): (&Frequencies, f32)| {
                heat * unit * counts.loss(self.child.swaps[own..].iter().copied())
            };
            if repair.is_some_and(|cost| margin - cost > heat.map_or(0.0, toll) as Cost) {
                swapped.extend_from_slice(&self.child.swaps);
                self.child.adopt(mother);
            } else {
                self.child.discard(mother);
            }
        }
        (!self.cycles.list.is_empty()).then_some(swapped)
    }
}

/// The edges that a cycle removes, each with one that it adds.
pub fn swaps(cycle: &[Node]) -> impl Iterator<Item = Swap> {
    let mut before = cycle[cycle.len() - 1];
    cycle
        .as_chunks()
        .0
        .iter()
        .map(move |&[a, b]| Swap { removed: [a, b], added: [std::mem::replace(&mut before, b), a] })
}
