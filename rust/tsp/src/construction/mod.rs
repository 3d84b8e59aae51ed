//! First tours, and the shortest tour of a handful of cities.

pub mod assignment;
pub mod first;
pub mod fragments;
pub mod held_karp;
mod patching;
