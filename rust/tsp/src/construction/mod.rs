//! First tours, and the shortest tour of a handful of cities.

pub mod assignment;
pub mod branching;
pub mod descending;
pub mod first;
pub mod fragments;
pub mod hamilton;
pub mod held_karp;
mod patching;
mod transport;
