//! Tour files: reading them, writing them, and keeping one up to date during a run.

pub mod checkpoint;
mod ids;
pub mod itinerary;
mod list;
mod maps;
pub mod numbered;
pub mod reader;
mod rows;
pub mod walk;
pub mod writer;
