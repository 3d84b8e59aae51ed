//! Several salesmen from one depot, so that the longest route is as short as it can be: the min-max
//! multiple travelling salesman problem.
//!
//! These steps decide which salesman visits which city. The order within each route is left to the
//! one search; `solver::salesmen` takes turns between the two.

pub mod annealing;
mod energy;
mod exchange;
pub mod routes;
pub mod split;
pub mod terrain;
pub mod trials;
