//! A solver for the travelling salesman problem, from three cities to many millions.
//!
//! Start at [`solve`]. This crate touches no file, terminal or interpreter.
//!
//! The modules stand in layers. Each imports only from those below it in this table.
//!
//! | Module | Holds |
//! |---|---|
//! | `solver` | The way from a problem to a solution, the main loop, and the planner |
//! | `runtime` | A run's clock, stop signal, observers, checkpoint, threads and executor |
//! | `proof` | Branch and cut, which proves a tour optimal |
//! | `bound` | The Held-Karp lower bound |
//! | `fleet` | Sharing the cities among several salesmen |
//! | `entries` | Choosing where closed contours are entered |
//! | `decomposition` | Clustering a tour, cutting it into windows, and merging them again |
//! | `search` | Improving one window: relaxations, candidates, Lin-Kernighan and EAX |
//! | `construction` | First tours, and dynamic programming for a handful of cities |
//! | `reduction` | Paths, direction, strokes and fixed edges as one symmetric, closed tour |
//! | `model` | Problems, options and solutions, as callers see them |
//! | `source` | Where costs come from: points, a matrix, vectors or a graph |
//! | `simplex` | Linear programming |
//! | `spanning` | Minimum spanning trees |
//! | `geometry` | Metrics, k-d trees, space-filling curves and ART |
//! | `support` | Errors, parallel loops, memory limits and small containers |

mod bound;
mod construction;
mod decomposition;
mod entries;
mod fleet;
mod geometry;
mod model;
mod proof;
mod reduction;
mod runtime;
mod search;
mod simplex;
mod solver;
mod source;
mod spanning;
mod support;

pub use entries::Contours;
pub use geometry::metric::{Metric, Norm, Rounding};
pub use model::generate::{Layout, generate, generated};
pub use model::length::Length;
pub use model::options::{Effort, MergeOrder, Method, Options};
pub use model::problem::{Cities, Problem};
pub use model::route::{Route, RouteOptions};
pub use model::solution::{Progress, Solution};
pub use runtime::control::{Checkpoint, Control, Moment, Observer};
pub use runtime::executor::{Executor, JOB_FORMAT};
pub use solver::batch::solve_batch;
pub use solver::clusters::clusters;
pub use solver::contours::solve_contours;
pub use solver::jobs::run_job;
pub use solver::salesmen::solve_routes;
pub use solver::{lower_bound, solve};
pub use source::graph::{EdgeList, Graph};
pub use source::matrix::{Conventions, Matrix};
pub use source::points::{MAX_CITIES, Points, Row};
pub use source::vectors::Vectors;
pub use support::error::{Error, Result};
pub use support::memory;
pub use support::numbers::{Held, Numbers};
pub use support::stop::{Clock, Stop, StopReason};
