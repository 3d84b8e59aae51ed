//! The table of efforts.
//!
//! A *pass* breeds one population over every edge of the tour. Small instances get larger
//! populations and more passes: there the aim is the optimum, and the time is short anyway.

use crate::model::options::Effort;

/// The size of a population stays in this range. Memory for each thread grows with it.
pub const POPULATIONS: std::ops::RangeInclusive<usize> = 2..=240;

/// The most rivals in a tournament. More dispute so many edges that little is left fixed.
pub const RIVALS: usize = 8;

pub struct Schedule {
    /// Passes on a large instance.
    passes: usize,
    /// The size of their populations.
    population: usize,
    /// A small instance gets larger populations, up to this many tours times nodes.
    budget: usize,
    /// For `art-lk`: kicks for each city of a cluster.
    pub paper_kicks: f32,
}

impl Schedule {
    #[rustfmt::skip]
    pub fn of(effort: Effort) -> Self {
        match effort {
            Effort::Fast =>     Self { passes: 1, population: 6,   budget: 0,         paper_kicks: 0.0 },
            Effort::Balanced => Self { passes: 1, population: 22,  budget: 300_000,   paper_kicks: 0.1 },
            Effort::High =>     Self { passes: 2, population: 64,  budget: 750_000,   paper_kicks: 1.0 },
            Effort::Max =>      Self { passes: 4, population: 150, budget: 4_000_000, paper_kicks: 5.0 },
        }
    }

    pub fn for_share(self, share: f64) -> Self {
        Self { budget: (share * self.budget as f64) as usize, ..self }
    }

    /// The size of each population, on a tour of this many nodes and cities.
    pub fn population(&self, nodes: usize, cities: usize) -> usize {
        (self.budget / nodes)
            .clamp(self.population, *POPULATIONS.end())
            .min(useful_population(cities))
    }

    /// The number of passes. Where a population is far below the budget, passes are repeated, up to
    /// three times over. That pays from about 150 cities, where one pass starts to miss the optimum,
    /// and up to 32 nodes, where a miss would surprise and a pass takes a millisecond.
    pub fn passes(&self, nodes: usize, cities: usize) -> usize {
        let worthwhile = if nodes <= 32 { 3 } else { (1 + cities / 150).min(3) };
        self.passes
            * (2 * self.budget / nodes / self.population(nodes, cities)).clamp(1, worthwhile)
    }
}

/// The population beyond which a small instance gains nothing.
pub fn useful_population(nodes: usize) -> usize {
    (16 + nodes / 3).next_multiple_of(2)
}

/// Under a time limit, the population of the first rivals. A larger instance needs a larger one: with
/// less, a tournament is no better than plain passes.
pub fn rival_population(nodes: usize) -> usize {
    (nodes / 180).clamp(56, 150)
}
