//! How much direction matters in a matrix.
//!
//! If `c(i, j) - c(j, i)` is `2 (h(j) - h(i))` for some *heights* `h`, as on a slope or under charges
//! for leaving and entering, then every round trip costs the same both ways. What heights leave
//! unexplained is *noise*. It is measured against the *spread*: by how much the costs to a city's few
//! nearest neighbours differ.

use crate::geometry::neighbours::NEAREST;
use crate::source::Source;
use crate::source::matrix::Matrix;

const SAMPLED_ROWS: usize = 24;
/// With more noise than this between near neighbours, a symmetric tour is no useful start.
const MILD: f64 = 0.2;
/// Noise that is mere rounding: its mean over all pairs, and its most.
const NEGLIGIBLE: [f64; 2] = [3e-4, 1e-2];

pub struct Slope {
    pub heights: Vec<f64>,
    spread: f64,
    /// The mean between near neighbours.
    noise: f64,
}

impl Slope {
    /// Flat ground, or the slope that the first city sees, if either leaves only mild noise.
    pub fn of(matrix: &Matrix) -> Option<Self> {
        let climb = |to: u32| {
            Some((matrix.cost(0, to) - matrix.cost(to, 0)) / 2.0)
                .filter(|climb| to > 0 && climb.is_finite())
        };
        let sloping = (0..matrix.size() as u32).map(|to| climb(to).unwrap_or(0.0)).collect();
        let [flat, sloping] =
            [vec![0.0; matrix.size()], sloping].map(|heights| Self::measure(matrix, heights));
        let best = if sloping.noise < flat.noise / 2.0 { sloping } else { flat };
        (best.noise < MILD * best.spread).then_some(best)
    }

    fn measure(matrix: &Matrix, heights: Vec<f64>) -> Self {
        let (mut slope, mut spreads, mut noises) =
            (Self { heights, spread: 0.0, noise: 0.0 }, Vec::new(), Vec::new());
        for from in (0..matrix.size()).step_by(matrix.size().div_ceil(SAMPLED_ROWS)) {
            let both = |to: usize| {
                [matrix.cost(from as u32, to as u32), matrix.cost(to as u32, from as u32)]
            };
            let others = (0..matrix.size()).filter(|&to| to != from);
            let mut near: Vec<_> = others
                .map(|to| (matrix.cost(from as u32, to as u32) - slope.heights[to], to))
                .collect();
            near.retain(|item| item.0.is_finite());
            near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            // The spread is taken past a heap of near twins, as far as a tour must look to leave it.
            let reach = (NEAREST + matrix.size() / 100).min(near.len());
            spreads.extend(
                near[..reach]
                    .last()
                    .map(|last| (last.0 - near[0].0) * (NEAREST as f64 / reach as f64).sqrt()),
            );
            noises.extend(
                near.iter().take(NEAREST).map(|&(_, to)| slope.noise_of([from, to], both(to))),
            );
        }
        spreads.sort_unstable_by(f64::total_cmp);
        slope.spread = spreads.get(spreads.len() / 4).copied().unwrap_or(0.0);
        slope.noise = noises.iter().sum::<f64>() / noises.len() as f64;
        slope
    }

    fn noise_of(&self, [from, to]: [usize; 2], [there, back]: [f64; 2]) -> f64 {
        if there.min(back) == f64::INFINITY {
            0.0
        } else {
            (there - back + 2.0 * (self.heights[from] - self.heights[to])).abs()
        }
    }

    /// Whether all noise is negligible.
    pub fn is_exact(&self, matrix: &Matrix) -> bool {
        let mut total = 0.0;
        let is_small = |pair, costs| {
            let noise = self.noise_of(pair, costs);
            total += noise;
            noise <= NEGLIGIBLE[1] * self.spread
        };
        matrix.all_pairs(is_small)
            && total <= NEGLIGIBLE[0] * self.spread * (matrix.size().pow(2) / 2) as f64
    }

    pub fn is_flat(&self) -> bool {
        self.heights.iter().all(|height| height.abs() <= NEGLIGIBLE[1] * self.spread)
    }
}
