//! Problem files, tour files and pictures. Readers stream, and writers are atomic.

mod checkpoint;
mod error;
mod input;
mod labelled;
mod npy;
mod output;
mod picture;
mod points_writer;
mod source;
mod table;
mod text;
mod tour_list;
mod tour_reader;
mod tour_rows;
mod tour_writer;
mod tsplib;
mod weights;

pub use checkpoint::Checkpoint;
pub use error::{Error, Result};
pub use input::{Input, Kind, Origin, ReadOptions, parse, read};
pub use labelled::Labelled;
pub use output::Output;
pub use picture::{Picture, outline};
pub use points_writer::write_points;
pub use table::columns::{Columns, Heading, choose as choose_columns};
pub use table::rows::Rows;
pub use tour_reader::{parse_tour, read_tour};
pub use tour_writer::TourFile;
pub use weights::from_condensed;
