//! Problems, options and solutions, as callers see them.

mod check;
mod flips;
pub mod generate;
pub mod length;
pub mod options;
pub mod problem;
pub mod route;
pub mod solution;
