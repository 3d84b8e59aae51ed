//! Reads a tour in any format that we, TSPLIB or linkern write, told apart by content.

use std::path::Path;

use claec_tsp_core::Problem;

use crate::error::{Result, invalid, require};
use crate::input::ReadOptions;
use crate::source::{self, Source, Stream};
use crate::table::ids::IdColumn;
use crate::{npy, text, tour_list, tour_rows, tsplib};

/// A checked tour of `problem`, and which strokes it flips: the best ones, if the file does not
/// say. `options` are those that read the problem.
pub fn read_tour(
    path: &Path,
    problem: &Problem,
    options: &ReadOptions,
) -> Result<(Vec<u32>, Vec<bool>)> {
    source::open(path)
        .and_then(|stream| parse_tour(stream, problem, options))
        .map_err(|e| e.in_file(path))
}

/// [`read_tour`] from a stream.
pub fn parse_tour(
    stream: Stream<'_>,
    problem: &Problem,
    options: &ReadOptions,
) -> Result<(Vec<u32>, Vec<bool>)> {
    let cities = problem.len();
    let (ids, base) = match source::identify(stream)? {
        Source::Npy(stream) => {
            let (ids, shape) = npy::read(stream)?;
            require!(shape.len() == 1, "a tour is an array of shape (n,), not {shape:?}");
            (ids, 0)
        }
        Source::Text(text) if tsplib::recognise(text.head()) => {
            let mut file = tsplib::File::scan(text.into_stream())?;
            file.tour.truncate(file.tour.iter().position(|&id| id == -1.0).unwrap_or(usize::MAX));
            let (found, stated) = (file.tour.len(), file.dimension.unwrap_or(file.tour.len()));
            require!(
                found == stated,
                "TOUR_SECTION lists {found} cities, but DIMENSION is {stated}"
            );
            (file.tour, 1)
        }
        Source::Text(text) => {
            let placed = problem.points().is_some();
            let ids = match IdColumn::find(text.head()).filter(|ids| ids.alone || !placed) {
                Some(ids) => ids.read(text.into_stream())?,
                None if placed && !tour_list::recognise(text.head(), cities) => {
                    return tour_rows::read(text, problem, options);
                }
                None => tour_list::read(text.into_stream(), problem)?,
            };
            let base = usize::from(!ids.contains(&0.0));
            (ids, base)
        }
    };
    let city = |(entry, &id): (usize, &f64)| {
        let last = (cities + base).max(1) - 1;
        text::index(id - base as f64).ok_or_else(|| {
            invalid!("the tour: entry {} is {id}, but cities are {base} to {last}", entry + base)
        })
    };
    let tour = ids.iter().enumerate().map(city).collect::<Result<Vec<_>>>()?;
    problem.check_tour(&tour, "the tour", base)?;
    let flipped = problem.best_flips(&tour);
    Ok((tour, flipped))
}
