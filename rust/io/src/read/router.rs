//! The matrices that road routers answer with: OSRM's `table`, which openrouteservice follows, and
//! Valhalla's `sources_to_targets`. A null is a missing edge.

use claec_tsp_core::{Cities, Conventions, Matrix, Metric, Points};
use serde_json::Value;

use super::json::Members;
use crate::error::{Result, invalid, require};
use crate::input::{Input, Kind, ReadOptions};
use crate::rows::Rows;

const VALHALLA: &str = "sources_to_targets";

/// The units that a router's matrix may have.
pub const UNITS: [&str; 4] = ["s", "m", "km", "miles"];

/// The name of a cost's table, and of its field where an entry holds both costs.
#[derive(Clone, Copy, PartialEq)]
struct Cost {
    table: &'static str,
    field: &'static str,
}

const TIME: Cost = Cost { table: "durations", field: "time" };
const DISTANCE: Cost = Cost { table: "distances", field: "distance" };

pub(super) fn recognise(json: &Members) -> bool {
    [TIME.table, DISTANCE.table, VALHALLA].iter().any(|key| json.get(key).is_some())
}

/// The travel times, unless there are none or the options ask for the distances.
pub(super) fn read(json: &Members, options: &ReadOptions) -> Result<Input> {
    require!(
        options.metric.is_none()
            && options.columns.is_empty()
            && options.kind.is_none_or(|kind| kind == Kind::Matrix),
        "a router's matrix takes no metric, columns or other kind"
    );
    // Valhalla has rows whose entries hold both costs, or else the two tables inside its own member.
    let rows_of = |table: &str| match json.get(VALHALLA) {
        Some(own) => own.items().or_else(|| own.members().get(table)?.items()),
        None => json.get(table)?.items(),
    };
    let costs: &[Cost] = match options.graph.weight.as_deref().map(str::to_lowercase).as_deref() {
        None => &[TIME, DISTANCE],
        Some("duration" | "durations" | "time") => &[TIME],
        Some("distance" | "distances") => &[DISTANCE],
        Some(other) => return Err(invalid!("weight must be duration or distance, not {other:?}")),
    };
    let found = costs.iter().find_map(|&cost| Some((cost, rows_of(cost.table)?)));
    let (cost, rows) = found.ok_or_else(|| invalid!("the file has no {}", costs[0].table))?;
    Matrix::check_size(rows.len())?;
    let mut entries = Vec::new();
    for (from, row) in rows.iter().enumerate() {
        let row = row.tree()?;
        let row = row.as_array().filter(|row| row.len() == rows.len());
        let square = || {
            invalid!(
                "row {from} does not have {} entries; ask the router for all pairs of one list of places",
                rows.len()
            )
        };
        for (to, entry) in row.ok_or_else(square)?.iter().enumerate() {
            let entry = if entry.is_object() { &entry[cost.field] } else { entry };
            let cost = entry.as_f64().or(entry.is_null().then_some(f64::INFINITY));
            entries.push(
                cost.ok_or_else(|| invalid!("row {from}, entry {to} is {entry}, not a number"))?,
            );
        }
    }
    let listed = json.tree("sources")?;
    let targets = if json.get("targets").is_some() { "targets" } else { "destinations" };
    let [sources, targets] = [&listed, &json.tree(targets)?].map(places);
    require!(
        sources.is_none() || targets.is_none() || sources == targets,
        "the sources are not the destinations; ask the router for all pairs of one list of places"
    );
    let conventions = Conventions {
        symmetric: options.conventions.symmetric.or(Some(false)),
        ..options.conventions
    };
    let mut input =
        Input::from(Cities::Matrix(Matrix::interpret(entries, rows.len(), conventions)?));
    let places = sources.filter(|places| places.len() == 2 * rows.len());
    input.problem.display =
        places.map(|places| Points::new(places, 2, Metric::HAVERSINE)).transpose()?;
    let name = |at: usize| listed[at]["name"].as_str();
    let names: Option<Vec<&str>> = (0..rows.len()).map(name).collect();
    input.rows = names.map(|names| Rows::of_names(&names, b',')).transpose()?;
    input.problem.unit = match (cost == TIME, json.get(VALHALLA), json.tree("units")?.as_str()) {
        (true, ..) => Some("s"),
        (_, None, _) => json.get("code").map(|_| "m"),
        (_, _, Some("miles" | "mi")) => Some("miles"),
        _ => Some("km"),
    };
    Ok(input)
}

/// The latitude and longitude of each place in a list. Older versions of Valhalla wrap it in another.
fn places(list: &Value) -> Option<Vec<f64>> {
    let place = |place: &Value| match place.get("location") {
        Some(location) => Some([location[1].as_f64()?, location[0].as_f64()?]),
        None => Some([place["lat"].as_f64()?, place["lon"].as_f64()?]),
    };
    let list = list[0].as_array().or(list.as_array())?;
    list.iter().map(place).collect::<Option<Vec<_>>>().map(Vec::into_flattened)
}
