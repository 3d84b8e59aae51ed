//! Chooses the vertex at which each closed contour is entered, together with the order nearby.

mod annealing;
mod contours;

pub use self::annealing::{Cooling, improve};
pub use self::contours::Contours;
