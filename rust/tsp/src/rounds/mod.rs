//! The steps of a round that see the whole tour: choosing edges, cutting windows, and merging.

pub mod cut;
pub mod first;
pub mod join;
pub mod paper;
pub mod scope;
pub mod uncross;
pub mod weave;
