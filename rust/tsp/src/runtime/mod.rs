//! What a run needs from its surroundings: a clock, a stop signal, observers, threads and workers.

pub mod control;
pub mod executor;
mod pool;
