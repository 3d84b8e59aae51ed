//! Tours as the problem's own rows in a new order. Each row is found again by its coordinates.

use std::cmp::Ordering;

use claec_tsp_core::{Cities, Metric, Problem};

use crate::error::{Result, require};
use crate::input::{Input, Kind, ReadOptions};
use crate::source::Text;
use crate::table::rows::Rows;
use crate::{table, text};

/// The tour, and which strokes it flips.
pub fn read(
    text: Text<'_>,
    problem: &Problem,
    options: &ReadOptions,
) -> Result<(Vec<u32>, Vec<bool>)> {
    let strokes = matches!(problem.cities, Cities::Strokes { .. });
    // TSPLIB's latitudes are written back as plain x and y.
    let metric = options.metric.filter(|metric| metric.rounding == Metric::EUCLIDEAN.rounding);
    let kind = Some(if strokes { Kind::Strokes } else { Kind::Points });
    let has_ids = text.head().starts_with(b"id,");
    let options = ReadOptions { kind, metric, keep_rows: strokes || has_ids, ..options.clone() };
    let listed = table::read(text, &options)?;
    let (cities, rows) = (problem.len(), listed.problem.len());
    require!(rows == cities, "the tour has {rows} cities, not {cities}");

    let mut bases = [0.0, 1.0].into_iter().filter(|_| has_ids);
    let tour = match bases.find_map(|base| by_id(&listed, problem, base)) {
        Some(tour) => tour,
        None => by_place(&listed.problem, problem)?,
    };
    problem.check_tour(&tour, "the tour", 0)?;
    let stated = listed.rows.filter(|_| strokes).map(|rows| flips(&rows, &tour)).transpose()?;
    let flipped = stated.flatten().unwrap_or_else(|| problem.best_flips(&tour));
    Ok((tour, flipped))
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

/// The ids in the first column, if they agree with the coordinates. They tell equal points apart.
fn by_id(listed: &Input, problem: &Problem, base: f64) -> Option<Vec<u32>> {
    let rows = listed.rows.as_ref()?;
    let city = |row: usize| {
        let city = text::index(text::number(rows.row(row).next()?)? - base)?;
        ((city as usize) < problem.len()).then_some(city)
    };
    let tour: Vec<u32> = (0..problem.len()).map(city).collect::<Option<_>>()?;
    let agrees = |(row, &city): (usize, &u32)| {
        problem.coordinates(city as usize) == listed.problem.coordinates(row)
    };
    tour.iter().enumerate().all(agrees).then_some(tour)
}

/// Sorts both sides by their coordinates, and pairs them off.
fn by_place(listed: &Problem, problem: &Problem) -> Result<Vec<u32>> {
    let compare = |a: &[f64], b: &[f64]| a.partial_cmp(b).unwrap_or(Ordering::Equal);
    let sorted = |side: &Problem| {
        let mut order: Vec<usize> = (0..side.len()).collect();
        order.sort_by(|&a, &b| compare(side.coordinates(a), side.coordinates(b)));
        order
    };
    let mut tour = vec![0; problem.len()];
    for (row, city) in sorted(listed).into_iter().zip(sorted(problem)) {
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
