//! Decides which columns of a table or a data frame hold the coordinates, and under which metric.
//!
//! Where two readings are possible it refuses, and names the option that settles it.

use claec_tsp_core::{Metric, Norm, Rounding};

use super::names::{Role, is_bare, is_generic, role};
use crate::error::{Result, invalid, require};
use crate::input::{Kind, ReadOptions};

const HAVERSINE: Metric = Metric { norm: Norm::Haversine, rounding: Rounding::None };
const HINT: &str = "name the coordinates with --columns (columns= in Python)";

/// What is known of one column.
pub struct Heading {
    name: Option<String>,
    numeric: bool,
    whole: bool,
    /// Counts up by one from 0 or 1.
    counts: bool,
    largest: f64,
    rows: usize,
}

impl Heading {
    /// Describes a column by its first cells, `None` where a cell is no number.
    pub fn new(name: Option<String>, cells: &[Option<f64>]) -> Self {
        let numbers = || cells.iter().flatten();
        let counts_from =
            |first: u32| numbers().zip(first..).all(|(&cell, count)| cell == f64::from(count));
        Self {
            name,
            numeric: 2 * numbers().count() >= cells.len(),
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

    fn role(&self) -> Option<(Role, Option<usize>)> {
        role(self.name.as_deref()?)
    }
}

/// The columns to read, in the order that the metric takes them: 2 or 3 for points, 4 or 6 for
/// strokes.
pub struct Columns {
    pub indices: Vec<usize>,
    pub metric: Metric,
}

/// Whether these names are a header that says where the coordinates are.
pub fn recognises(names: &[String], options: &ReadOptions) -> bool {
    let has =
        |wanted: Role| names.iter().any(|name| role(name).is_some_and(|found| found.0 == wanted));
    let asked = |column: &String| names.iter().any(|name| name.eq_ignore_ascii_case(column.trim()));
    (has(Role::X) && has(Role::Y))
        || (has(Role::Latitude) && has(Role::Longitude))
        || (!options.columns.is_empty() && options.columns.iter().all(asked))
}

pub fn choose(headings: &[Heading], options: &ReadOptions) -> Result<Columns> {
    let strokes = options.kind == Some(Kind::Strokes);
    let mut indices = if !options.columns.is_empty() {
        options.columns.iter().map(|column| find(headings, column.trim())).collect::<Result<_>>()?
    } else if let Some(indices) = by_name(headings, options)? {
        indices
    } else {
        by_content(headings, options)?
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
    let role = |column: usize| headings[column].role().map(|role| role.0);
    let geographic = indices
        .iter()
        .all(|&column| matches!(role(column), Some(Role::Latitude | Role::Longitude)));
    let metric = options.metric.unwrap_or(if geographic { HAVERSINE } else { Metric::EUCLIDEAN });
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
    Ok(Columns { indices, metric })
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

fn find(headings: &[Heading], wanted: &str) -> Result<usize> {
    let matching = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..headings.len()).filter(|&at| headings[at].name.as_deref().is_some_and(same)).collect()
    };
    let (exact, loose) = (
        matching(&|name| name == wanted),
        matching(&|name| name.to_lowercase() == wanted.to_lowercase()),
    );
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

/// The columns that the header names as coordinates, if it names any.
fn by_name(headings: &[Heading], options: &ReadOptions) -> Result<Option<Vec<usize>>> {
    let with = |role: Role| -> Vec<usize> {
        (0..headings.len())
            .filter(|&at| {
                headings[at].numeric && headings[at].role().is_some_and(|found| found.0 == role)
            })
            .collect()
    };
    let named = |role: Role| {
        headings.iter().any(|heading| heading.role().is_some_and(|found| found.0 == role))
    };
    let (plane, globe) =
        (named(Role::X) && named(Role::Y), named(Role::Latitude) && named(Role::Longitude));
    let roles: &[Role] =
        match (plane, globe, options.metric.map(|metric| metric.norm.radius().is_some())) {
            (false, false, _) => return Ok(None),
            (true, true, None) => {
                return Err(invalid!(
                    "the table has both x/y and lat/lon; {HINT}, or give a metric"
                ));
            }
            (true, false, Some(true)) => {
                return Err(invalid!(
                    "x and y do not say which is the latitude; {HINT}, latitude first"
                ));
            }
            (false, true, _) | (true, true, Some(true)) => &[Role::Latitude, Role::Longitude],
            _ if with(Role::Z).is_empty() => &[Role::X, Role::Y],
            _ => &[Role::X, Role::Y, Role::Z],
        };
    // A named column whose cells are not numbers is still meant, and fails on its first line.
    let any_with = |role: Role| {
        (0..headings.len())
            .filter(move |&at| headings[at].role().is_some_and(|found| found.0 == role))
    };
    let mut axes: Vec<Vec<usize>> = roles
        .iter()
        .map(|&role| {
            Some(with(role))
                .filter(|found| !found.is_empty())
                .unwrap_or_else(|| any_with(role).collect())
        })
        .collect();
    let end = |column: usize| headings[column].role().and_then(|role| role.1);
    axes.iter_mut().for_each(|columns| columns.sort_by_key(|&column| end(column)));
    let is_stroke =
        |columns: &Vec<usize>| matches!(columns[..], [a, b] if end(a).is_some() && end(a) < end(b));
    if axes.iter().all(is_stroke) && options.kind != Some(Kind::Points) {
        return Ok(Some(
            (0..2).flat_map(|end| axes.iter().map(move |columns| columns[end])).collect(),
        ));
    }
    let bare = |&column: &usize| headings[column].name.as_deref().is_some_and(is_bare);
    let single = |columns: &Vec<usize>| match (
        &columns[..],
        &columns.iter().copied().filter(bare).collect::<Vec<_>>()[..],
    ) {
        (&[column], _) | (_, &[column]) => Ok(column),
        _ => Err(invalid!(
            "columns {} could each be a coordinate; {HINT}",
            listed(headings, columns.iter().copied())
        )),
    };
    axes.iter().map(single).collect::<Result<_>>().map(Some)
}

/// The numeric columns, less the ids, if they can be read in only one way.
fn by_content(headings: &[Heading], options: &ReadOptions) -> Result<Vec<usize>> {
    let strokes = options.kind == Some(Kind::Strokes);
    let unnamed = |at: usize| headings[at].name.as_deref().is_none_or(is_generic);
    let others =
        (0..headings.len()).filter(|&at| headings[at].role().is_none_or(|role| role.0 != Role::Id));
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
        "columns {names} all hold numbers; {HINT}, or say --matrix or --strokes"
    );
    if numeric.iter().all(|&at| unnamed(at)) {
        return Ok(numeric);
    }
    // Names that we do not know count as coordinates only if there is nothing else to choose.
    let alone = others.clone().all(|at| headings[at].numeric && headings[at].role().is_none());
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
