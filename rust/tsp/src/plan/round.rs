//! One round, and the few kinds that schedules are made of.

use crate::geometry::art::OVERSIZE;
use crate::rounds::scope::Scope;
use crate::window::{Reach, Recipe};

/// Nodes in a window that is kicked. A kick's cost grows with the array that it rewrites.
const KICK_WINDOW: usize = 6_000;
/// Nodes in any other window. Larger ones have less border and reorder more clusters, but fall out
/// of cache.
const WINDOW: usize = 26_000;
/// The paper's clusters stay under 1,000 cities.
const PAPER_WINDOW: usize = (999.0 / OVERSIZE) as usize;

/// A search that ends near 1.2% above the optimum in under a microsecond a node.
const QUICK: Reach = Reach { depth: 5, breadth: [3, 1, 1], margin: 0.1 };
/// Lin and Kernighan's usual breadth: a third less gap for three times the time.
const THOROUGH: Reach = Reach { depth: 15, breadth: [5, 3, 2], margin: 0.0 };

/// Kicks for each node and tour after a population. They mend faults that all its tours share.
const POLISH: f32 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    pub scope: Scope,
    /// The size that ART aims for, in nodes.
    pub window: usize,
    pub recipe: Recipe,
    /// Set in the paper's method, which also merges in the paper's way.
    pub vigilance: Option<f64>,
}

impl Round {
    /// One Or-LK descent in each window, crossed once with this many greedy `rivals`.
    pub fn descent(scope: Scope, rivals: u32) -> Self {
        let recipe = Recipe {
            ascent: 12,
            restart: scope == Scope::Build,
            reach: QUICK,
            population: rivals,
            blend: true,
            ..Recipe::default()
        };
        Self { scope, window: WINDOW, recipe, vigilance: None }
    }

    /// The same with a narrower search and a shorter ascent, for directed strokes. There every step
    /// is an Or step, which costs twice the time and goes twice as far.
    pub fn narrowed(mut self) -> Self {
        self.recipe.reach = Reach { depth: 3, breadth: [2, 1, 1], ..QUICK };
        self.recipe.ascent = 8;
        self
    }

    /// A descent, then this many kicks for each node.
    pub fn kicks(scope: Scope, kicks: f32) -> Self {
        let recipe = Recipe {
            ascent: 40,
            moats: true,
            kicks,
            reach: Reach { depth: 8, breadth: [3, 2, 1], margin: 0.0 },
            ..Self::descent(scope, 0).recipe
        };
        Self { scope, window: KICK_WINDOW, recipe, vigilance: None }
    }

    /// A population of this many tours in each window.
    pub fn population(scope: Scope, tours: usize) -> Self {
        let population = tours.next_multiple_of(2) as u32;
        let recipe = Recipe {
            ascent: (3 * population / 2 + 6).min(150),
            moats: true,
            restart: scope == Scope::Build,
            reach: if tours < 12 { QUICK } else { THOROUGH },
            population,
            generations: (4.8 * (population as f32).sqrt()) as u32,
            blend: true,
            kicks: POLISH * population as f32,
        };
        Self { scope, window: WINDOW, recipe, vigilance: None }
    }

    /// The single pass of Wunsch and Mulder: no penalties, and no limit on the depth.
    pub fn paper(vigilance: f64) -> Self {
        let recipe = Recipe {
            restart: true,
            reach: Reach { depth: u16::MAX, ..THOROUGH },
            ..Recipe::default()
        };
        Self { scope: Scope::Build, window: PAPER_WINDOW, recipe, vigilance: Some(vigilance) }
    }

    /// Whether a tour of this size needs no clustering.
    pub fn is_one_window(&self, nodes: usize) -> bool {
        self.vigilance.is_none() && nodes as f64 <= OVERSIZE * self.window as f64
    }

    pub fn phase(&self) -> &'static str {
        match self.scope {
            Scope::Seams(_) => "seams",
            Scope::Longest(_) => "coarse",
            _ if self.recipe.generations > 0 => "population",
            _ if self.recipe.kicks > 0.0 => "kicks",
            Scope::Build => "build",
            Scope::All => "descent",
        }
    }

    /// An estimate of the round's work on a tour of this size, in descents of one node.
    pub fn work(&self, nodes: usize) -> f64 {
        let touched = match self.scope {
            Scope::Build | Scope::All => nodes as f64,
            Scope::Seams(width) => {
                3.0 * f64::from(width) * nodes as f64 / (self.window as f64).sqrt()
            }
            Scope::Longest(edges) => 2.0 * edges as f64,
        };
        let Recipe { ascent, population, generations, kicks, .. } = self.recipe;
        let breeding = f64::from(population) * (0.3 + 0.015 * f64::from(generations));
        touched * (0.8 + 0.025 * f64::from(ascent) + breeding + 12.0 * f64::from(kicks))
    }
}
