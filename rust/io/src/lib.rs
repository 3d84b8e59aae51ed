//! Problem files, tour files, pictures and the progress bar. Readers stream, and writers are atomic.

mod error;
mod input;
mod mapped;
mod npy;
mod picture;
mod progress;
mod read;
mod rows;
mod stream;
mod text;
mod tour;
mod write;

pub use error::{Error, Result};
pub use input::{GraphOptions, Input, Kind, Origin, ReadOptions};
pub use mapped::LEAST_MAPPED_BYTES;
pub use picture::Picture;
pub use picture::drawing::{Corner, Drawing, START, Scene, hex};
pub use progress::ProgressBar;
pub use read::edges::{EdgeColumns, choose as choose_edge_columns, read_stops};
pub use read::labelled::Labelled;
pub use read::table::columns::{Cell, Columns, Heading, choose as choose_columns};
pub use read::table::places::parse as parse_place;
pub use read::weights::from_condensed;
pub use read::{parse, read};
pub use rows::Rows;
pub use tour::checkpoint::CheckpointFile;
pub use tour::reader::{SavedTour, parse_tour, read_tour};
pub use tour::walk::WalkFile;
pub use tour::writer::{BatchFile, TourFile};
pub use write::Output;
pub use write::points::write_points;
