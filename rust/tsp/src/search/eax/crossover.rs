//! One crossover: which AB-cycles parent A takes, one at a time (Nagata's single strategy).

use fastrand::Rng;

use super::ab_cycles::{AbCycles, swaps};
use super::entropy::{EdgeFrequencies, Swap, penalty};
use super::intermediate::Intermediate;
use crate::search::candidates::Candidates;
use crate::search::costs::Costs;
use crate::search::tour::Tour;
use crate::support::node::Cost;

/// The loss, in local units, beyond which no gain in diversity saves a cycle.
const WORST_CYCLE: f32 = 0.25;
/// Subtours up to this size are always repaired, and larger ones with a chance in proportion.
const SURE_SCAN: f32 = 200.0;
/// How many times that size grows with each local unit that is at stake.
const SCAN_PER_GAIN: f32 = 20.0;

/// The buffers of a crossover.
pub struct Crossover<'a> {
    pub candidates: &'a Candidates,
    pub cycles: AbCycles,
    pub intermediate: Intermediate<'a>,
}

impl<'a> Crossover<'a> {
    pub fn new(costs: &'a Costs, candidates: &'a Candidates) -> Self {
        Self {
            candidates,
            cycles: AbCycles::new(costs.len()),
            intermediate: Intermediate::new(costs, candidates),
        }
    }

    /// Improves A with B's edges, paying for lost entropy if there is a
    /// population and a temperature. Returns the edges swapped, or `None` if the two are alike.
    pub fn cross(
        &mut self,
        parent_a: &mut Tour,
        parent_b: &Tour,
        temperature: Option<(&EdgeFrequencies, f32)>,
        rng: &mut Rng,
    ) -> Option<Vec<Swap>> {
        let mut swapped = Vec::new();
        self.cycles.split(parent_a, parent_b, rng);
        for &cycle in &self.cycles.list {
            let nodes = self.cycles.nodes(cycle);
            let unit = 0.5
                * (self.candidates.units[nodes[0]] + self.candidates.units[nodes[nodes.len() / 2]]);
            if cycle.gain < -(WORST_CYCLE * unit) as Cost || !Intermediate::fits(parent_a, nodes) {
                continue;
            }
            let margin =
                cycle.gain.saturating_sub(penalty(temperature, unit, swaps(nodes))).min(1 << 58);
            if margin <= 0 {
                continue;
            }
            self.intermediate.apply(parent_a, nodes);
            let own = self.intermediate.swaps.len();
            // Joining a large subtour takes a long scan and mostly fails, so it is tried only by
            // chance. An AB-cycle that is passed over will come up again.
            let largest =
                SURE_SCAN * (1.0 + SCAN_PER_GAIN * (margin as f32 / unit).max(0.0)) / rng.f32();
            let repair = self.intermediate.repair(parent_a, margin, largest as u32);
            let joins = || self.intermediate.swaps[own..].iter().copied();
            let pays = |&cost: &Cost| margin - cost > penalty(temperature, unit, joins());
            if let Some(cost) = repair.filter(pays) {
                swapped.extend_from_slice(&self.intermediate.swaps);
                self.intermediate.adopt(parent_a, cycle.gain.saturating_sub(cost));
            } else {
                self.intermediate.discard(parent_a);
            }
        }
        (!self.cycles.list.is_empty()).then_some(swapped)
    }
}
