//! Reads a tour in any format that we, TSPLIB or linkern write, told apart by content.

use std::path::Path;

use claec_tsp_core::Problem;

use super::ids::IdColumn;
use super::numbered::Numbered;
use super::writer::ROUTE_COMMENTS;
use super::{list, rows};
use crate::error::{Error, Result, invalid, require};
use crate::input::{Origin, ReadOptions};
use crate::npy;
use crate::read::{foreign, tsplib};
use crate::stream::{self, Content, Stream};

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
        Content::Binary(_) => Err(unreadable("neither text nor .npy")),
        Content::Text(text) if is_map(text.head()) => Err(unreadable("a map")),
        Content::Npy(stream) => {
            let array = npy::Array::open(stream)?;
            require!(
                array.shape.len() == 1,
                "a tour is an array of shape (n,), not {:?}",
                array.shape
            );
            from_ids(Numbered::of_array(array)?, Some(0), None, problem)
        }
        Content::Text(text) if tsplib::recognise(text.head()) => {
            let says =
                |comment: &&str| memchr::memmem::find(text.head(), comment.as_bytes()).is_some();
            let is_path = ROUTE_COMMENTS.iter().position(says).map(|which| which == 1);
            let mut file = tsplib::File::scan(text.into_stream())?;
            file.tour.cut_at_end_mark();
            let found = file.tour.cities.len();
            let stated = file.dimension.unwrap_or(found);
            require!(
                found == stated,
                "TOUR_SECTION lists {found} cities, but DIMENSION is {stated}"
            );
            from_ids(file.tour, None, is_path, problem)
        }
        Content::Text(text) => {
            let placed = problem.points().is_some();
            match IdColumn::find(text.head()) {
                Some(column) if column.alone || !placed => {
                    let mut ids = column.read(text.into_stream(), origin.rows)?;
                    list::drop_return(&mut ids, problem.len());
                    from_ids(Numbered::of(&ids)?, None, None, problem)
                }
                ids if placed && !list::recognise(text.head(), problem.len()) => {
                    rows::read(text, ids.map(|ids| ids.column), origin, problem, options)
                }
                _ => {
                    let (ids, is_path) = list::read(text.into_stream(), problem)?;
                    from_ids(Numbered::of(&ids)?, None, is_path, problem)
                }
            }
        }
    })
}

fn is_map(head: &[u8]) -> bool {
    matches!(foreign::text(head), Some(foreign::JSON | foreign::GPX))
        && !head.trim_ascii().starts_with(b"[")
}

fn unreadable(what: &str) -> Error {
    invalid!("this is {what}; a tour is read from .tour, .csv, .npy, .cyc or .edg")
}

fn from_ids(
    ids: Numbered,
    base: Option<usize>,
    is_path: Option<bool>,
    problem: &Problem,
) -> Result<SavedTour> {
    let (mut tour, base) = ids.counted_from_zero(base, problem.len())?;
    // As in LKH, the numbers after the last city's stand for the depot.
    let copies = problem.len()..problem.len() + problem.route.salesmen.unwrap_or(1) - 1;
    if !copies.is_empty() {
        let depot = problem.route.start.unwrap_or(0) as u32;
        tour.iter_mut()
            .filter(|city| copies.contains(&(**city as usize)))
            .for_each(|city| *city = depot);
    }
    problem.check_tour(&tour, "the tour", base)?;
    Ok(SavedTour { flipped: problem.best_flips(&tour), tour, is_path })
}
