//! Chooses the vertex at which each closed contour is entered, together with the order nearby.

mod annealing;
mod contours;
mod ring;
mod settling;

pub use self::annealing::Cooling;
pub use self::contours::Contours;
use self::ring::Ring;
use crate::model::problem::Problem;
use crate::model::solution::Solution;
use crate::support::stop::Stop;

/// The least and the most vertices of a contour that settling weighs at once.
const WIDTHS: [f64; 2] = [12.0, 100.0];

/// From a solution and its entries, finds an order and entries that are likely to be shorter.
pub fn improve(
    contours: &Contours,
    strokes: &Problem,
    (start, entries): (&Solution, &[u32]),
    cooling: Cooling,
    seed: u64,
    stop: &Stop,
) -> (Vec<u32>, Vec<u32>) {
    let (mut ring, count) = (Ring::new(contours, strokes, start, entries), contours.len() as f64);
    annealing::anneal(&mut ring, start.length.value() / count, cooling, seed, stop);
    // Settling measures about one way for each trial of annealing.
    let width = (cooling.trials / count).sqrt().clamp(WIDTHS[0], WIDTHS[1]);
    settling::settle(&mut ring, width as u8, stop);
    ring.answer()
}
