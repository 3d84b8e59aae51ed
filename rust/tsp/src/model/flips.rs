//! The best way to flip strokes whose order is given, by dynamic programming along the order.
//!
//! So an order alone is enough to start from, or to keep in a checkpoint.

use super::problem::{Cities, Problem};

impl Problem<'_> {
    /// For each stroke, whether to draw it backwards. Empty unless strokes may be flipped.
    pub fn best_flips(&self, tour: &[u32]) -> Vec<bool> {
        let (Cities::Strokes { reversible: true, .. }, [first, ..]) = (&self.cities, tour) else {
            return Vec::new();
        };
        // The pen comes down at end `flip` of a stroke, and goes up at the other.
        let end = |stroke: u32, side: usize| 2 * stroke + side as u32;
        let source = self.source(false);
        let travel = |from, to| source.cost(from, to);
        let with_first = |first_flip: usize| {
            let origin = self.home().unwrap_or(end(*first, first_flip));
            let mut lengths = [f64::INFINITY; 2];
            lengths[first_flip] = travel(origin, end(*first, first_flip));
            let mut before: Vec<[bool; 2]> = Vec::with_capacity(tour.len());
            for pair in tour.windows(2) {
                let ways = [0, 1].map(|flip| {
                    [0, 1].map(|last| {
                        lengths[last] + travel(end(pair[0], 1 - last), end(pair[1], flip))
                    })
                });
                before.push(ways.map(|[straight, flipped]| flipped < straight));
                lengths = ways.map(|[straight, flipped]| straight.min(flipped));
            }
            if !self.route.is_path() {
                (0..2).for_each(|flip| {
                    lengths[flip] += travel(end(tour[tour.len() - 1], 1 - flip), origin)
                });
            }
            let (mut flips, mut flip) = (vec![false; tour.len()], lengths[1] < lengths[0]);
            for &stroke in tour.iter().rev() {
                flips[stroke as usize] = flip;
                flip = before.pop().is_some_and(|ways| ways[usize::from(flip)]);
            }
            flips
        };
        let both =
            [with_first(0), with_first(1)].map(|flips| (self.length(tour, &flips).value(), flips));
        both.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or_else(Vec::new, |best| best.1)
    }
}
