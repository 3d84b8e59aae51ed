//! Decides which columns of a table or a data frame hold the coordinates, and under which metric.
//!
//! Where two readings are possible it refuses, and names the option that settles it.

use claec_tsp_core::{Metric, Norm};

use super::names::{self, Meaning, Role, is_generic};
use crate::error::{Result, invalid, require};
use crate::input::{Kind, ReadOptions};

const HINT: &str = "name the coordinates with --columns (columns= in Python)";

/// What one cell holds.
#[derive(Clone, Copy)]
pub enum Cell {
    Number(f64),
    /// Two numbers, and whether they are WKT, which puts the longitude first.
    Place(bool),
    Text,
}

impl Cell {
    pub fn text(text: &[u8]) -> Self {
        super::places::parse(text).map_or(Self::Text, |place| Self::Place(place.1))
    }
}

/// What is known of one column.
pub struct Heading {
    name: Option<String>,
    numeric: bool,
    /// If most cells hold a place, whether as WKT.
    places: Option<bool>,
    whole: bool,
    /// Counts up by one from 0 or 1.
    counts: bool,
    largest: f64,
    rows: usize,
}

impl Heading {
    /// Describes a column by its first cells.
    pub fn new(name: Option<String>, cells: &[Cell]) -> Self {
        let numbers =
            || cells.iter().filter_map(|c| if let Cell::Number(n) = c { Some(n) } else { None });
        let mut places =
            cells.iter().filter_map(|c| if let Cell::Place(w) = c { Some(*w) } else { None });
        let counts_from =
            |first: u32| numbers().zip(first..).all(|(&cell, count)| cell == f64::from(count));
        Self {
            name,
            numeric: 2 * numbers().count() >= cells.len(),
            places: places.nth(cells.len() / 2),
            whole: numbers().all(|cell| cell.fract() == 0.0),
            counts: counts_from(0) || counts_from(1),
            largest: numbers().fold(0.0, |largest, cell| cell.abs().max(largest)),
            rows: cells.len(),
        }
    }

    pub(crate) fn label(&self, column: usize) -> String {
        self.name
            .as_ref()
            .map_or_else(|| format!("column {column}"), |name| format!("column {name:?}"))
    }
}

/// What each column's name says.
type Meanings = [Option<Meaning>];

fn role(meanings: &Meanings, column: usize) -> Option<Role> {
    meanings[column].as_ref().map(|meaning| meaning.role)
}

fn with_role(meanings: &Meanings, wanted: Role) -> impl Iterator<Item = usize> {
    (0..meanings.len()).filter(move |&column| role(meanings, column) == Some(wanted))
}

/// The columns to read, in the order that the metric takes them: 2 or 3 for points, 4 or 6 for
/// strokes.
pub struct Columns {
    pub indices: Vec<usize>,
    /// If both coordinates stand in one cell, which of its two numbers each is.
    pub parts: Option<[usize; 2]>,
    pub metric: Metric,
    /// Whether only the names x and y chose them, which do not say which is a latitude.
    pub planar: bool,
}

/// Whether these names are a header that says where the coordinates are.
pub fn recognises(names: &[String], options: &ReadOptions) -> bool {
    let meanings = names::meanings(names.iter().map(|name| Some(name.as_str())));
    let asked = |column: &String| names.iter().any(|name| is_called(name, column.trim()));
    !matches!(named_axes(&meanings, None), Ok([]))
        || (!options.columns.is_empty() && options.columns.iter().all(asked))
}

pub fn choose(headings: &[Heading], options: &ReadOptions) -> Result<Columns> {
    let strokes = options.kind == Some(Kind::Strokes);
    let meanings = &names::meanings(headings.iter().map(|heading| heading.name.as_deref()));
    if options.asks_for_vectors() {
        return of_vectors(headings, meanings, options);
    }
    if let Some(columns) = in_one_cell(headings, meanings, options)? {
        return Ok(columns);
    }
    let mut indices = if options.columns.is_empty() {
        match named_axes(meanings, options.metric)? {
            [] => by_content(headings, meanings, options)?,
            axes => by_name(headings, meanings, axes, options)?,
        }
    } else {
        options.columns.iter().map(|column| find(headings, column.trim())).collect::<Result<_>>()?
    };
    let expected = if strokes { [4, 6] } else { [2, 3] };
    require!(
        expected.contains(&indices.len()) || (options.kind.is_none() && indices.len() == 4),
        "points take 2 or 3 columns, and strokes (--strokes) 4 or 6, not {}; {HINT}",
        indices.len()
    );
    require!(
        indices.iter().enumerate().all(|(at, column)| !indices[..at].contains(column)),
        "columns names one column twice"
    );
    let role = |column: usize| role(meanings, column);
    let geographic = indices
        .iter()
        .all(|&column| matches!(role(column), Some(Role::Latitude | Role::Longitude)));
    let metric =
        options.metric.unwrap_or(if geographic { Metric::HAVERSINE } else { Metric::EUCLIDEAN });
    if metric.norm.radius().is_some() {
        let reversed = |pair: &[usize; 2]| {
            role(pair[0]) == Some(Role::Longitude) || role(pair[1]) == Some(Role::Latitude)
        };
        indices
            .as_chunks_mut()
            .0
            .iter_mut()
            .filter(|pair| reversed(pair))
            .for_each(|pair| pair.swap(0, 1));
    }
    let planar = options.columns.is_empty() && role(indices[0]) == Some(Role::X);
    Ok(Columns { indices, parts: None, metric, planar })
}

/// The columns that were asked for, or else all those of numbers but the ids.
fn of_vectors(headings: &[Heading], meanings: &Meanings, options: &ReadOptions) -> Result<Columns> {
    let unnamed =
        headings.first().is_some_and(|first| first.name.as_deref().is_none_or(is_generic));
    let counts =
        |at: usize| at == 0 && headings[0].numeric && headings[0].counts && headings[0].rows > 3;
    let is_id = |at: usize| role(meanings, at) == Some(Role::Id) || (counts(at) && unnamed);
    let others = (0..headings.len()).filter(|&at| !is_id(at));
    // Under Hamming's distance, text may be a category as well as a label.
    let by_hamming = options.metric.is_some_and(|metric| metric.norm == Norm::Hamming);
    let mut doubtful =
        others.clone().filter(|&at| counts(at) || (by_hamming && !headings[at].numeric));
    let indices: Vec<usize> = match (&options.columns[..], doubtful.next()) {
        ([], None) => others.filter(|&at| headings[at].numeric).collect(),
        ([], Some(at)) => {
            let label = headings[at].label(at);
            return Err(invalid!(
                "{label} may label the rows, or be part of them; {HINT}, as numbers"
            ));
        }
        (columns, _) => {
            columns.iter().map(|column| find(headings, column.trim())).collect::<Result<_>>()?
        }
    };
    require!(!indices.is_empty(), "found no column of numbers; {HINT}");
    let metric = options.metric.unwrap_or(Metric::EUCLIDEAN);
    Ok(Columns { indices, parts: None, metric, planar: false })
}

/// The one column of places: if it was asked for, or no other columns may be the coordinates.
fn in_one_cell(
    headings: &[Heading],
    meanings: &Meanings,
    options: &ReadOptions,
) -> Result<Option<Columns>> {
    let name = |at: usize| headings[at].name.as_deref().unwrap_or_default().to_lowercase();
    let is_geographic = |at: usize| names::PLACES.iter().any(|word| name(at).contains(word));
    let numeric = (0..headings.len())
        .filter(|&at| headings[at].numeric && role(meanings, at) != Some(Role::Id));
    let places: Vec<usize> = match &options.columns[..] {
        [] if named_axes(meanings, options.metric)?.is_empty() => (0..headings.len())
            .filter(|&at| is_geographic(at) || numeric.clone().count() < 2)
            .collect(),
        [column] => vec![find(headings, column.trim())?],
        _ => Vec::new(),
    };
    let mut places = places.into_iter().filter_map(|at| Some((at, headings[at].places?)));
    let Some((column, wkt)) = places.next() else { return Ok(None) };
    require!(places.next().is_none(), "several columns hold places; {HINT}");
    require!(
        wkt || is_geographic(column) || options.metric.is_some(),
        "{} may be latitude and longitude; give the metric, euclidean or haversine",
        headings[column].label(column)
    );
    let (metric, name) = (options.metric.unwrap_or(Metric::HAVERSINE), name(column));
    let longitude_first = name
        .split_once("lat")
        .is_some_and(|(front, _)| front.contains("lon") || front.contains("lng"));
    let planar = metric.norm.radius().is_none();
    let parts = Some(if (wkt || longitude_first) && !planar { [1, 0] } else { [0, 1] });
    Ok(Some(Columns { indices: vec![column; 2], parts, metric, planar }))
}

fn listed(headings: &[Heading], columns: impl Iterator<Item = usize>) -> String {
    const MOST: usize = 12;
    let name = |column: usize| {
        headings[column].name.as_ref().map_or(column.to_string(), |name| format!("{name:?}"))
    };
    let mut names: Vec<String> = columns.take(MOST + 1).map(name).collect();
    names.iter_mut().skip(MOST).for_each(|name| *name = "...".into());
    names.join(", ")
}

/// Whether two names agree but for letter case, and the apostrophe that a CSV tour may have added.
fn is_called(name: &str, wanted: &str) -> bool {
    name.trim_start_matches('\'').to_lowercase() == wanted.trim_start_matches('\'').to_lowercase()
}

fn find(headings: &[Heading], wanted: &str) -> Result<usize> {
    let matching = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..headings.len()).filter(|&at| headings[at].name.as_deref().is_some_and(same)).collect()
    };
    let (exact, loose) =
        (matching(&|name| name == wanted), matching(&|name| is_called(name, wanted)));
    match (&exact[..], &loose[..]) {
        (&[column], _) | (_, &[column]) => Ok(column),
        (_, []) => wanted.parse().ok().filter(|&column| column < headings.len()).ok_or_else(|| {
            invalid!(
                "columns: there is no column {wanted:?}; there are {}",
                listed(headings, 0..headings.len())
            )
        }),
        _ => {
            Err(invalid!("columns: several are called {wanted:?}; give its number, counted from 0"))
        }
    }
}

/// The axes that the header names, if it names a pair of them.
fn named_axes(meanings: &Meanings, metric: Option<Metric>) -> Result<&'static [Role]> {
    let has = |role: Role| with_role(meanings, role).next().is_some();
    let (plane, globe) =
        (has(Role::X) && has(Role::Y), has(Role::Latitude) && has(Role::Longitude));
    match (plane, globe, metric.map(|metric| metric.norm.radius().is_some())) {
        (false, false, _) => Ok(&[]),
        (true, true, None) => {
            Err(invalid!("the table has both x/y and lat/lon; {HINT}, or give a metric"))
        }
        (true, false, Some(true)) => {
            Err(invalid!("x and y do not say which is the latitude; {HINT}, latitude first"))
        }
        (false, true, _) | (true, true, Some(true)) => Ok(&[Role::Latitude, Role::Longitude]),
        _ => Ok(&[Role::X, Role::Y, Role::Z]),
    }
}

/// The columns that the header names as these axes: one each, or two for strokes.
fn by_name(
    headings: &[Heading],
    meanings: &Meanings,
    axes: &[Role],
    options: &ReadOptions,
) -> Result<Vec<usize>> {
    let end = |column: usize| meanings[column].as_ref().and_then(|meaning| meaning.end);
    let candidates = |&role: &Role| {
        let mut columns: Vec<usize> = with_role(meanings, role).collect();
        // Text under an axis is still meant, and fails on its line, unless another column has numbers.
        if columns.iter().any(|&at| headings[at].numeric) {
            columns.retain(|&at| headings[at].numeric);
        }
        columns.sort_by_key(|&column| end(column));
        (!columns.is_empty()).then_some(columns)
    };
    let axes: Vec<Vec<usize>> = axes.iter().filter_map(candidates).collect();
    let is_stroke =
        |columns: &Vec<usize>| matches!(columns[..], [a, b] if end(a).is_some() && end(a) < end(b));
    if axes.iter().all(is_stroke) && options.kind != Some(Kind::Points) {
        return Ok((0..2).flat_map(|end| axes.iter().map(move |columns| columns[end])).collect());
    }
    let single = |columns: &Vec<usize>| {
        let bare = |&at: &usize| meanings[at].as_ref().is_some_and(Meaning::is_bare);
        let bare: Vec<usize> = columns.iter().copied().filter(bare).collect();
        match (&columns[..], &bare[..]) {
            (&[column], _) | (_, &[column]) => Ok(column),
            _ => Err(invalid!(
                "columns {} could each be a coordinate; {HINT}",
                listed(headings, columns.iter().copied())
            )),
        }
    };
    axes.iter().map(single).collect()
}

/// The numeric columns, less the ids, if they can be read in only one way.
fn by_content(
    headings: &[Heading],
    meanings: &Meanings,
    options: &ReadOptions,
) -> Result<Vec<usize>> {
    let strokes = options.kind == Some(Kind::Strokes);
    let unnamed = |at: usize| headings[at].name.as_deref().is_none_or(is_generic);
    let others = (0..headings.len()).filter(|&at| role(meanings, at) != Some(Role::Id));
    let mut numeric: Vec<usize> = others.clone().filter(|&at| headings[at].numeric).collect();
    let needed = if strokes { 4 } else { 2 };
    if numeric.len() > needed
        && headings[numeric[0]].counts
        && (unnamed(numeric[0]) || headings[numeric[0]].rows > 3)
    {
        numeric.remove(0);
    }
    let names = listed(headings, numeric.iter().copied());
    require!(
        numeric.len() >= needed,
        "found {} column(s) of numbers, but {needed} are needed; {HINT}",
        numeric.len()
    );
    // Three whole numbers may be an id and a point, or a point and a demand.
    let fractional = |at: usize| !headings[at].whole && unnamed(at);
    let spatial = !strokes && matches!(numeric[..], [a, _, c] if fractional(a) && fractional(c));
    require!(
        numeric.len() == needed || spatial,
        "columns {names} all hold numbers; {HINT}, or say that they are a matrix, strokes, vectors or \
         edges (--matrix, --strokes, --vectors, --graph; in Python kind=, Problem.from_matrix, \
         an array, or solve_graph)"
    );
    if numeric.iter().all(|&at| unnamed(at)) {
        return Ok(numeric);
    }
    // Names that we do not know count as coordinates only if there is nothing else to choose.
    let alone = others.clone().all(|at| headings[at].numeric && meanings[at].is_none());
    require!(
        alone && !strokes,
        "the names {names} do not say that they are the coordinates; {HINT}"
    );
    let like_degrees = |&at: &usize| {
        !headings[at].whole
            && headings[at].largest <= 180.0
            && headings[at].name.as_ref().is_some_and(|name| name.len() > 3)
    };
    require!(
        options.metric.is_some() || !numeric.iter().all(like_degrees),
        "columns {names} may be latitude and longitude; give the metric, euclidean or haversine"
    );
    Ok(numeric)
}
