//! Tours as the problem's own rows in a new order. Each row is found again by its coordinates,
//! and among equal points by its other cells.

use std::cmp::Ordering;

use claec_tsp_core::{Metric, Problem, memory};

use super::reader::SavedTour;
use crate::error::{Result, require};
use crate::input::{Input, Kind, Origin, ReadOptions};
use crate::read::table;
use crate::rows::Rows;
use crate::stream::Text;
use crate::text;

/// `id_column` is the column called `id`, if there is one.
pub fn read(
    text: Text<'_>,
    id_column: Option<usize>,
    origin: Origin,
    problem: &Problem,
    options: &ReadOptions,
) -> Result<SavedTour> {
    require!(
        problem.route.salesmen.is_none_or(|count| count == 1),
        "the routes of several salesmen are read from .tour or .npy, not from a table"
    );
    let strokes = problem.has_strokes();
    // TSPLIB's latitudes are written back as plain x and y.
    let metric = options.metric.filter(|metric| metric.rounding == Metric::EUCLIDEAN.rounding);
    let kind = Some(if strokes { Kind::Strokes } else { Kind::Points });
    let keep_rows = strokes || id_column.is_some() || origin.rows.is_some();
    let listed = table::read(text, &ReadOptions { kind, metric, keep_rows, ..options.clone() })?;
    let (cities, rows) = (problem.len(), listed.problem.len());
    require!(rows == cities, "the tour has {rows} cities, not {cities}");
    memory::require_room(40 * cities as u64, "matching the tour's rows")?;

    // A table's own column of that name need not count its rows.
    let ours = id_column.filter(|_| origin.rows.is_none());
    let tour = match [0.0, 1.0].into_iter().find_map(|base| by_id(&listed, ours?, problem, base)) {
        Some(tour) => tour,
        None => by_cells(&listed, origin.rows, problem)?,
    };
    problem.check_tour(&tour, "the tour", 0)?;
    let stated = listed.rows.filter(|_| strokes).map(|rows| flips(&rows, &tour)).transpose()?;
    let flipped = stated.flatten().unwrap_or_else(|| problem.best_flips(&tour));
    Ok(SavedTour { tour, flipped, is_path: None })
}

/// Whether each stroke is flipped, if a column says so: the last that is called `flipped`, or
/// without a header the last that holds true or false.
fn flips(rows: &Rows, tour: &[u32]) -> Result<Option<Vec<bool>>> {
    let is = |cell: &[u8], words: &[&str]| {
        words.iter().any(|word| cell.trim_ascii().eq_ignore_ascii_case(word.as_bytes()))
    };
    let (top, words): (Vec<&[u8]>, &[&str]) = match &rows.header {
        Some(header) => (header.iter().collect(), &["flipped"]),
        None => (rows.row(0).collect(), &["true", "false"]),
    };
    let Some(column) = top.iter().rposition(|cell| is(cell, words)) else { return Ok(None) };
    let mut flipped = vec![false; tour.len()];
    for (row, &city) in tour.iter().enumerate() {
        let cell = rows.row(row).nth(column).unwrap_or_default();
        flipped[city as usize] = is(cell, &["true", "1", "yes"]);
        require!(
            flipped[city as usize] || is(cell, &["false", "0", "no"]),
            "the tour: row {row} has {} for flipped, not true or false",
            text::shown(cell)
        );
    }
    Ok(Some(flipped))
}

/// The ids in a column, if they agree with the coordinates. They tell equal points apart.
fn by_id(listed: &Input, column: usize, problem: &Problem, base: f64) -> Option<Vec<u32>> {
    let rows = listed.rows.as_ref()?;
    let city = |row: usize| {
        let city = text::index(text::number(rows.row(row).nth(column)?)? - base)?;
        ((city as usize) < problem.len()).then_some(city)
    };
    let tour: Vec<u32> = (0..problem.len()).map(city).collect::<Option<_>>()?;
    let agrees = |(row, &city): (usize, &u32)| {
        problem.coordinates(city as usize) == listed.problem.coordinates(row)
    };
    tour.iter().enumerate().all(agrees).then_some(tour)
}

/// Sorts both sides by their coordinates and then their cells, and pairs them off.
fn by_cells(listed: &Input, original: Option<&Rows>, problem: &Problem) -> Result<Vec<u32>> {
    // A tour file may have added a column at the end, and an apostrophe before a formula.
    let width = original.map_or(0, |rows| rows.row(0).count());
    let sorted = |side: &Problem, rows: Option<&Rows>| {
        let cells = |at: usize| rows.into_iter().flat_map(move |rows| rows.row(at).take(width));
        let plain =
            |at: usize| cells(at).map(|cell| cell.strip_prefix(b"'").unwrap_or(cell).trim_ascii());
        let mut order: Vec<usize> = (0..side.len()).collect();
        order.sort_by(|&a, &b| {
            let by_place = side.coordinates(a).partial_cmp(&side.coordinates(b));
            by_place.unwrap_or(Ordering::Equal).then_with(|| plain(a).cmp(plain(b)))
        });
        order
    };
    let (rows, listed) = (sorted(&listed.problem, listed.rows.as_ref()), &listed.problem);
    let mut tour = vec![0; problem.len()];
    for (row, city) in rows.into_iter().zip(sorted(problem, original)) {
        // Where the two first differ, the lesser is the one without a partner.
        let (found, wanted) = (listed.coordinates(row), problem.coordinates(city));
        require!(
            found >= wanted,
            "the tour: row {row}, {found:?}, is no city of the problem or stands too often"
        );
        require!(found == wanted, "the tour lacks city {city}, {wanted:?}");
        tour[row] = city as u32;
    }
    Ok(tour)
}
