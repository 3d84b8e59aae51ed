//! How hard to search one window, and the few settings that schedules are made of.

use serde::{Deserialize, Serialize};

/// How far the Lin-Kernighan search for one move goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Backtracking {
    /// The most steps in a move.
    pub depth: u16,
    /// Alternatives tried at the first steps; after those, one.
    pub breadth: [u8; 3],
    /// The local units by which a move must be ahead to go on. More saves time, and misses gains.
    pub margin: f32,
}

impl Backtracking {
    /// For the tours of an initial population: many weak ones beat a few strong ones.
    pub const SHALLOW: Self = Self { depth: 3, breadth: [1, 1, 1], margin: 0.12 };
    /// For directed strokes. There every step is an Or step, which costs twice the time of a 2-opt
    /// step and goes twice as far.
    const NARROW: Self = Self { depth: 3, breadth: [2, 1, 1], margin: 0.1 };
    /// Ends near 1.2% above the optimum, in under a microsecond a node.
    const QUICK: Self = Self { depth: 5, breadth: [3, 1, 1], margin: 0.1 };
    /// For mending a kick. No margin, since the last gains of a kicked tour are small.
    const MENDING: Self = Self { depth: 8, breadth: [3, 2, 1], margin: 0.0 };
    /// Lin and Kernighan's usual breadth: a third less gap than `QUICK` for three times the time.
    const THOROUGH: Self = Self { depth: 15, breadth: [5, 3, 2], margin: 0.0 };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchParameters {
    /// Steps of the Held-Karp ascent.
    pub ascent: u32,
    /// Whether the ascent also moves whole clusters. In a short ascent they overshoot.
    pub moats: bool,
    /// Descend from a new greedy tour, not from the incumbent.
    pub restart: bool,
    pub backtracking: Backtracking,
    /// Double-bridge kicks for each node.
    pub kicks: f32,
    /// Tours in the population, an even number. Without generations, they are crossed only once.
    pub population: u32,
    pub generations: u32,
    /// Whether CLA-EC chooses E-sets of several AB-cycles in the last crossings.
    pub e_sets: bool,
    /// Whether it does so in the later generations too, as in the second stage of Nagata and Kobayashi
    /// (2013). That takes time, and pays only where the optimum is within reach.
    pub second_stage: bool,
    /// Whether the incumbent stays out of the population. The result may then be longer than it.
    pub independent: bool,
}

impl SearchParameters {
    /// One Lin-Kernighan descent, whose result is crossed once with this many greedy tours.
    pub fn descent(greedy_tours: u32) -> Self {
        let backtracking = Backtracking::QUICK;
        Self { ascent: 12, backtracking, population: greedy_tours, e_sets: true, ..Self::default() }
    }

    /// The same for directed strokes, at about the cost of a descent on points.
    pub fn narrow_descent() -> Self {
        Self { ascent: 8, backtracking: Backtracking::NARROW, ..Self::descent(0) }
    }

    /// Chained Lin-Kernighan: a descent, then this many kicks for each node.
    pub fn chained(kicks: f32) -> Self {
        Self {
            ascent: 40,
            moats: true,
            kicks,
            backtracking: Backtracking::MENDING,
            ..Self::descent(0)
        }
    }

    /// EAX on a population of this size. A larger one repays better candidates, and takes longer to
    /// converge. The factors were fitted by the gap at equal time.
    pub fn eax(size: usize) -> Self {
        /// Kicks for each node and tour, at the end. They mend faults that all tours share.
        const KICKS: f32 = 0.002;
        let population = size.next_multiple_of(2) as u32;
        Self {
            ascent: (3 * population / 2 + 6).min(150),
            moats: true,
            restart: false,
            independent: false,
            second_stage: false,
            backtracking: if size < 12 { Backtracking::QUICK } else { Backtracking::THOROUGH },
            population,
            generations: (4.8 * (population as f32).sqrt()) as u32,
            e_sets: true,
            kicks: KICKS * population as f32,
        }
    }

    /// The same with a second stage, and the generations for it.
    pub fn with_second_stage(self) -> Self {
        Self { second_stage: true, generations: self.generations * 3 / 2, ..self }
    }

    /// Goes on with a smaller population, and as many generations and kicks as suit it.
    pub fn shrink_population(&mut self, size: u32) {
        let share = size as f32 / self.population as f32;
        self.generations = (self.generations as f32 * share.sqrt()) as u32;
        (self.population, self.kicks) = (size, self.kicks * share);
    }

    /// The search of Wunsch and Mulder (2004): no penalties, and no limit on the depth.
    pub fn paper(kicks: f32) -> Self {
        let backtracking = Backtracking { depth: u16::MAX, ..Backtracking::THOROUGH };
        Self { backtracking, kicks, ..Self::default() }
    }

    /// The peak memory of the search for each node. A tour takes 24 bytes; the rest is the graph.
    pub fn bytes_per_node(&self) -> u64 {
        450 + 24 * u64::from(self.population)
    }
}
