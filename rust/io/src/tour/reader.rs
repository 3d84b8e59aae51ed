//! Reads a tour in any format that we, TSPLIB or linkern write, told apart by content.

use std::path::Path;

use claec_tsp_core::Problem;

use super::ids::IdColumn;
use super::writer::ROUTE_COMMENTS;
use super::{list, rows};
use crate::error::{Result, invalid, require};
use crate::input::{Origin, ReadOptions};
use crate::read::tsplib;
use crate::stream::{self, Content, Stream};
use crate::{npy, text};

/// A checked tour from a file.
pub struct SavedTour {
    pub tour: Vec<u32>,
    /// Which strokes it flips: the best ones, if the file does not say.
    pub flipped: Vec<bool>,
    /// Whether the route is a path, if the file says. Only `.tour` and `.edg` can.
    pub is_path: Option<bool>,
}

/// Reads a tour of `problem`. `options` are those that read the problem.
pub fn read_tour(
    path: &Path,
    origin: Origin,
    problem: &Problem,
    options: &ReadOptions,
) -> Result<SavedTour> {
    stream::open(path, &|| false)
        .and_then(|stream| parse_tour(stream, origin, problem, options))
        .map_err(|error| error.in_file(path))
}

/// [`read_tour`] from a stream.
pub fn parse_tour(
    stream: Stream<'_>,
    origin: Origin,
    problem: &Problem,
    options: &ReadOptions,
) -> Result<SavedTour> {
    stream::identify(stream, |content| match content {
        Content::Binary(_) => Err(invalid!("this is neither text nor .npy")),
        Content::Npy(stream) => {
            let (ids, shape) = npy::read(stream)?;
            require!(shape.len() == 1, "a tour is an array of shape (n,), not {shape:?}");
            from_ids(&ids, Some(0), None, problem)
        }
        Content::Text(text) if tsplib::recognise(text.head()) => {
            let says =
                |comment: &&str| memchr::memmem::find(text.head(), comment.as_bytes()).is_some();
            let is_path = ROUTE_COMMENTS.iter().position(says).map(|which| which == 1);
            let mut file = tsplib::File::scan(text.into_stream())?;
            file.tour.truncate(file.tour.iter().position(|&id| id == -1.0).unwrap_or(usize::MAX));
            let (found, stated) = (file.tour.len(), file.dimension.unwrap_or(file.tour.len()));
            require!(
                found == stated,
                "TOUR_SECTION lists {found} cities, but DIMENSION is {stated}"
            );
            from_ids(&file.tour, None, is_path, problem)
        }
        Content::Text(text) => {
            let placed = problem.points().is_some();
            match IdColumn::find(text.head()) {
                Some(column) if column.alone || !placed => {
                    let mut ids = column.read(text.into_stream(), origin.rows)?;
                    list::drop_return(&mut ids, problem.len());
                    from_ids(&ids, None, None, problem)
                }
                ids if placed && !list::recognise(text.head(), problem.len()) => {
                    rows::read(text, ids.map(|ids| ids.column), origin, problem, options)
                }
                _ => {
                    let (ids, is_path) = list::read(text.into_stream(), problem)?;
                    from_ids(&ids, None, is_path, problem)
                }
            }
        }
    })
}

/// Without a `base`, cities count from 0 if there is a city 0, and else from 1.
fn from_ids(
    ids: &[f64],
    base: Option<usize>,
    is_path: Option<bool>,
    problem: &Problem,
) -> Result<SavedTour> {
    let base = base.unwrap_or_else(|| usize::from(!ids.contains(&0.0)));
    let city = |(entry, &id): (usize, &f64)| {
        let last = (problem.len() + base).max(1) - 1;
        text::index(id - base as f64).ok_or_else(|| {
            invalid!("the tour: entry {} is {id}, but cities are {base} to {last}", entry + base)
        })
    };
    claec_tsp_core::memory::require_room(12 * ids.len() as u64, "checking the tour")?;
    let tour = ids.iter().enumerate().map(city).collect::<Result<Vec<_>>>()?;
    problem.check_tour(&tour, "the tour", base)?;
    Ok(SavedTour { flipped: problem.best_flips(&tour), tour, is_path })
}
