//! A heuristic solver for the travelling salesman problem, from three cities to many millions.
//!
//! Start at [`solve`]. This crate touches no file, terminal or interpreter.

mod batch;
mod bound;
mod check;
mod clusters;
mod crew;
mod error;
mod exact;
mod flips;
mod fragments;
mod generate;
mod geometry;
mod groups;
mod length;
pub mod memory;
mod metric;
mod observer;
mod options;
mod par;
mod plan;
mod problem;
mod remote;
mod rounds;
mod run;
mod solve;
mod stop;
mod store;
mod sum;
mod watch;
mod window;

pub use batch::solve_batch;
pub use bound::lower_bound;
pub use clusters::clusters;
pub use error::{Error, Result};
pub use generate::{Layout, generate};
pub use length::Length;
pub use metric::{Metric, Norm, Rounding};
pub use observer::{Observer, Progress, Solution};
pub use options::{Effort, MergeOrder, Method, Options};
pub use problem::{Cities, MAX_CITIES, Matrix, Points, Problem, Route};
pub use remote::{Executor, run_job};
pub use solve::solve;
pub use stop::{Clock, StopReason};
