//! Reads a tour in any format that we, TSPLIB or linkern write, told apart by content.

use std::path::Path;

use claec_tsp_core::{Cities, Metric, Problem};

use crate::error::{Result, invalid, require};
use crate::input::{Kind, ReadOptions};
use crate::source::{self, Source, Stream, Text};
use crate::text::{self, Lines};
use crate::{npy, table, tsplib};

/// A checked tour of `problem`, and which strokes it flips. `options` are those that read the
/// problem.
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
        Source::Text(text) if problem.points().is_some() && !is_list(text.head(), cities) => {
            return match_rows(text, problem, options);
        }
        Source::Text(text) => read_list(text.into_stream(), cities)?,
    };
    let city = |(entry, &id): (usize, &f64)| {
        let last = (cities + base).max(1) - 1;
        text::index(id - base as f64).ok_or_else(|| {
            invalid!("the tour: entry {} is {id}, but cities are {base} to {last}", entry + base)
        })
    };
    let tour = ids.iter().enumerate().map(city).collect::<Result<Vec<_>>>()?;
    problem.check_tour(&tour, "the tour", base)?;
    Ok((tour, Vec::new()))
}

/// Whether a text holds city numbers alone, rather than rows with coordinates.
fn is_list(head: &[u8], cities: usize) -> bool {
    let lines =
        || head.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().is_empty());
    let plain = lines().flat_map(text::words).all(|word| text::number(word).is_some());
    plain
        || (cities > 1
            && lines().nth(1).is_none()
            && head.iter().all(|byte| b"0123456789,[] \r\n".contains(byte)))
}

/// A bare list, linkern's cycle file (a count, then the list) or its edge list. Returns the numbers
/// and what they count from.
fn read_list(stream: Stream<'_>, cities: usize) -> Result<(Vec<f64>, usize)> {
    let (mut lines, mut numbers) = (Lines::new(stream), Vec::new());
    let mut id_column = false;
    while let Some((number, line)) = lines.next()? {
        // The CSV tour of a matrix has a header, and perhaps a name after each id.
        let first_cell = line.split(|byte| b",;\t|".contains(byte)).next().unwrap_or(line);
        if numbers.is_empty() && first_cell.eq_ignore_ascii_case(b"id") {
            id_column = true;
            continue;
        }
        let spaced = |&byte: &u8| if b",[]".contains(&byte) { b' ' } else { byte };
        let line: Vec<u8> = if id_column { first_cell } else { line }.iter().map(spaced).collect();
        text::push_numbers(number, line.trim_ascii(), &mut numbers)?;
    }
    let counted = numbers.first() == Some(&(cities as f64));
    if counted
        && numbers.get(1).is_some_and(|&edges| {
            numbers.len() as f64 == 2.0 + 3.0 * edges && edges + 1.0 >= cities as f64
        })
    {
        return Ok((follow_edges(&numbers[2..], cities)?, 0));
    }
    if numbers.len() == cities + 1 && numbers.first() == numbers.last() {
        numbers.pop();
    } else if numbers.len() == cities + 1 && counted {
        numbers.remove(0);
    }
    let base = usize::from(!numbers.contains(&0.0));
    Ok((numbers, base))
}

/// The order of the cities along edges `a b length`, in the direction of the first edge.
fn follow_edges(edges: &[f64], cities: usize) -> Result<Vec<f64>> {
    const NONE: u32 = u32::MAX;
    let mut links = vec![[NONE; 2]; cities];
    for (row, edge) in edges.chunks_exact(3).enumerate() {
        let city = |id: f64| {
            text::index(id)
                .filter(|&city| (city as usize) < cities)
                .ok_or_else(|| invalid!("edge {row}: city {id} does not exist"))
        };
        let (a, b) = (city(edge[0])?, city(edge[1])?);
        for (city, other) in [(a, b), (b, a)] {
            let free = links[city as usize].iter_mut().find(|link| **link == NONE);
            *free.ok_or_else(|| invalid!("edge {row}: city {city} has a third edge"))? = other;
        }
    }
    let listed_first = edges.first().map_or(0, |&city| city as usize);
    let is_end = |&city: &usize| links[city][1] == NONE;
    let start = std::iter::once(listed_first)
        .chain(0..cities)
        .take(cities + usize::from(cities > 0))
        .find(is_end)
        .unwrap_or(listed_first);
    let (mut order, mut city) = (Vec::with_capacity(cities), start as u32);
    let mut before = links.get(start).map_or(NONE, |links| links[1]);
    while city != NONE && order.len() < cities {
        order.push(f64::from(city));
        (before, city) = (city, links[city as usize][0] ^ links[city as usize][1] ^ before);
    }
    Ok(order)
}

/// Finds each row of a reordered table among the problem's cities, by its coordinates.
fn match_rows(
    text: Text<'_>,
    problem: &Problem,
    options: &ReadOptions,
) -> Result<(Vec<u32>, Vec<bool>)> {
    let strokes = matches!(problem.cities, Cities::Strokes { .. });
    // TSPLIB's latitudes are written back as plain x and y.
    let metric = options.metric.filter(|metric| metric.rounding == Metric::EUCLIDEAN.rounding);
    let kind = Some(if strokes { Kind::Strokes } else { Kind::Points });
    let has_ids = text.head().starts_with(b"id,");
    let listed = table::read(
        text,
        &ReadOptions { kind, metric, keep_rows: strokes || has_ids, ..options.clone() },
    )?;
    let (cities, rows) = (problem.len(), listed.problem.len());
    require!(rows == cities, "the tour has {rows} cities, not {cities}");
    let sorted = |problem: &Problem| {
        let mut order: Vec<usize> = (0..cities).collect();
        order.sort_by(|&a, &b| {
            problem
                .coordinates(a)
                .partial_cmp(problem.coordinates(b))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        order
    };
    let (mut tour, mut flipped) = (vec![0; cities], vec![false; if strokes { cities } else { 0 }]);
    // Our own ids tell equal points apart, if they agree with the coordinates.
    let by_id = |base: f64| {
        let rows = listed.rows.as_ref().filter(|_| has_ids)?;
        let city = |row: usize| {
            let city = text::index(text::number(rows.row(row).next()?)? - base)? as usize;
            (city < cities && problem.coordinates(city) == listed.problem.coordinates(row))
                .then_some((row, city))
        };
        (0..cities).map(city).collect::<Option<Vec<_>>>()
    };
    let by_place = || sorted(&listed.problem).into_iter().zip(sorted(problem)).collect();
    for (row, city) in by_id(0.0).or_else(|| by_id(1.0)).unwrap_or_else(by_place) {
        let (found, wanted) = (listed.problem.coordinates(row), problem.coordinates(city));
        require!(
            found >= wanted,
            "the tour: row {row}, {found:?}, is no city of the problem or stands too often"
        );
        require!(found == wanted, "the tour lacks city {city}, {wanted:?}");
        tour[row] = city as u32;
        if let Some(rows) = listed.rows.as_ref().filter(|_| strokes) {
            flipped[city] =
                rows.row(row).next_back().is_some_and(|cell| cell.eq_ignore_ascii_case(b"true"));
        }
    }
    problem.check_tour(&tour, "the tour", 0)?;
    Ok((tour, flipped))
}
