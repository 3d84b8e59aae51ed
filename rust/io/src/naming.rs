//! Finds a city by its id or its name.

use claec_tsp_core::{Cities, Problem};

use crate::error::{Result, invalid, require};
use crate::input::Origin;
use crate::text::{self, shown};

/// Whether a column's name says that it holds ids or names.
pub fn is_label(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_id = name.rsplit([' ', '_', '-', '.']).next() == Some("id") || name == "osmid";
    is_id || name.ends_with("name")
}

/// The city that `wanted` names among so many. It may be any cell that stands once in the table, or
/// `column=cell`. Columns of ids and names go first, and letter case counts only to break a tie.
/// Without a table, it is a number as the file counts them.
pub fn find_city(origin: Origin, cities: usize, wanted: &str) -> Result<usize> {
    let (wanted, quoted) = (wanted.trim(), shown(wanted.trim().as_bytes()));
    let Some(rows) = origin.rows else {
        let id = text::number(wanted.trim_start_matches("id=").as_bytes()).and_then(text::index);
        let city =
            id.and_then(|id| (id as usize).checked_sub(origin.base)).filter(|&city| city < cities);
        return city.ok_or_else(|| invalid!("no city is called {quoted}; these have only numbers"));
    };
    let header = rows.names().iter().map(|name| name.to_lowercase()).collect::<Vec<_>>();
    let among = |columns: &dyn Fn(&str) -> bool, cell: &str| {
        let matching = |same: &dyn Fn(&str) -> bool| {
            let has = |(name, own): (&String, &[u8])| {
                columns(name) && same(String::from_utf8_lossy(own).trim())
            };
            (0..rows.len())
                .filter(|&row| header.iter().zip(rows.row(row)).any(has))
                .take(2)
                .collect::<Vec<_>>()
        };
        let lower = cell.to_lowercase();
        Some(matching(&|own| own == cell)).filter(|found| !found.is_empty()).or_else(|| {
            Some(matching(&|own| own.to_lowercase() == lower)).filter(|found| !found.is_empty())
        })
    };

    let by_column = |(column, cell): (&str, &str)| {
        let column = column.trim().to_lowercase();
        among(&|name| name == column, cell.trim())
            .or_else(|| among(&|name| column == "id" && is_label(name), cell.trim()))
    };
    // Any column of numbers may hold a number by chance.
    let anywhere = || among(&|_| text::number(wanted.as_bytes()).is_none(), wanted);
    let found =
        among(&is_label, wanted).or_else(anywhere).or_else(|| by_column(wanted.split_once('=')?));
    let Some(found) = found else {
        let hint = rows.require_utf8().err().map_or(String::new(), |error| format!(": {error}"));
        return Err(invalid!("no city has the id or the name {quoted}{hint}"));
    };
    require!(
        found.len() == 1,
        "{quoted} names both city {} and city {}, counted from 0; give that number, or COLUMN=CELL",
        found[0],
        found[1]
    );
    Ok(found[0])
}

/// The city that a number stands for: that place among the cities, or past the last, the one with that
/// id. Where all nodes of a graph are stops, the caller did not choose their places, so a number that
/// labels another node is refused.
pub fn find_numbered(origin: Origin, problem: &Problem, number: usize) -> Result<usize> {
    let named = || origin.rows.and(find_city(origin, problem.len(), &number.to_string()).ok());
    if number >= problem.len() {
        return Ok(named().unwrap_or(number));
    }
    let is_whole_graph =
        matches!(&problem.cities, Cities::Graph(graph) if graph.stops_everywhere());
    require!(
        !is_whole_graph || named().is_none_or(|city| city == number),
        "{number} is both a node's label and another node's place, counted from 0; give the label \
         as text, such as \"id={number}\""
    );
    Ok(number)
}
