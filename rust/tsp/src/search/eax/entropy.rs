//! How many tours of the population have each edge, and what a change does to the edge
//! entropy, `-Σ p ln p` over the share `p` of the tours that have each edge (Nagata 2006).

use crate::search::tour::Tour;
use crate::support::node::{Cost, NO_NODE, Node, NodeMap};

/// Edges counted at a node, towards higher nodes. One that finds no slot counts as unique.
const SLOTS: usize = 8;

/// One edge that a tour loses, and one that it gains.
#[derive(Clone, Copy)]
pub struct Swap {
    pub removed: [Node; 2],
    pub added: [Node; 2],
}

#[derive(Clone, Copy)]
struct Slots {
    others: [Node; SLOTS],
    counts: [u16; SLOTS],
}

pub struct EdgeFrequencies {
    table: NodeMap<Slots>,
    /// The entropy lost when an edge's count rises from `c` to `c + 1`, in units of `1 / tours`.
    steps: Vec<f32>,
}

impl EdgeFrequencies {
    pub fn new(tours: &[Tour]) -> Self {
        let empty = Slots { others: [NO_NODE; SLOTS], counts: [0; SLOTS] };
        let weight = |count: usize| count as f64 * (count.max(1) as f64).ln();
        let steps = (0..tours.len() + 2).map(|c| (weight(c + 1) - weight(c)) as f32).collect();
        let mut frequencies =
            Self { table: NodeMap::filled(empty, tours.first().map_or(0, Tour::len)), steps };
        tours.iter().for_each(|tour| frequencies.count_tour(tour, 1));
        frequencies
    }

    /// Adds (`change = 1`) or removes (`-1`) every edge of a tour.
    pub fn count_tour(&mut self, tour: &Tour, change: i16) {
        let mut before = tour.order[tour.len() - 1];
        for &node in &tour.order {
            self.count([std::mem::replace(&mut before, node), node], change);
        }
    }

    /// Takes note of the changes to some tours.
    pub fn record<'a>(&mut self, changes: impl Iterator<Item = &'a Vec<Swap>>) {
        for swap in changes.flatten() {
            self.count(swap.added, 1);
            self.count(swap.removed, -1);
        }
    }

    /// Adds or removes one edge.
    #[inline]
    fn count(&mut self, [a, b]: [Node; 2], change: i16) {
        let (slots, other) = (&mut self.table[a.min(b)], a.max(b));
        let known = slots.others.iter().position(|&held| held == other);
        if let Some(slot) = known.or_else(|| slots.counts.iter().position(|&count| count == 0)) {
            slots.others[slot] = other;
            slots.counts[slot] = slots.counts[slot].saturating_add_signed(change);
        }
    }

    #[inline(always)]
    fn frequency(&self, [a, b]: [Node; 2]) -> usize {
        let (slots, other) = (&self.table[a.min(b)], a.max(b));
        let matching = slots
            .others
            .iter()
            .zip(slots.counts)
            .map(|(&held, count)| count * u16::from(held == other));
        usize::from(matching.fold(0, |all, count| all | count)).min(self.steps.len() - 1)
    }

    /// The entropy lost if one tour swaps these edges. It is negative if diversity grows.
    #[inline]
    pub fn loss(&self, swaps: impl Iterator<Item = Swap>) -> f32 {
        let step = |Swap { removed, added }| {
            self.steps[self.frequency(added)]
                - self.steps[self.frequency(removed).saturating_sub(1)]
        };
        swaps.map(step).sum()
    }
}

/// What some swaps pay for the entropy that they lose, at a temperature in some local unit.
#[inline]
pub fn penalty(
    temperature: Option<(&EdgeFrequencies, f32)>,
    unit: f32,
    swaps: impl Iterator<Item = Swap>,
) -> Cost {
    let warm = temperature.filter(|temperature| temperature.1 > 0.0);
    warm.map_or(0, |(frequencies, temperature)| {
        (temperature * unit * frequencies.loss(swaps)) as Cost
    })
}
