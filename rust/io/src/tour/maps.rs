//! Routes as GeoJSON (RFC 7946) or GPX: a point for each stop, and a line for each route.

use std::io::Write;

use claec_tsp_core::{Points, Problem};
use serde_json::{Map, Value, json};

use super::itinerary::Itinerary;
use crate::column_types::ColumnType;
use crate::error::{Result, invalid, require};
use crate::naming::is_label;
use crate::rows::Rows;
use crate::text::{self, without_controls};

/// A position, and its row of the itinerary unless it is the home.
type Corner = ([f64; 2], Option<usize>);

pub struct MapWriter<'a> {
    problem: &'a Problem<'a>,
    places: &'a Points,
    tour: &'a [u32],
    itinerary: Itinerary,
    table: &'a Rows,
    columns: Vec<(String, ColumnType)>,
}

/// The cities' latitudes and longitudes.
pub fn places<'a>(problem: &'a Problem) -> Result<&'a Points> {
    require!(!problem.has_strokes(), "a map holds stops, not strokes");
    let known = [problem.points(), problem.display.as_ref()].into_iter().flatten();
    known.into_iter().find(|points| points.metric().norm.radius().is_some()).ok_or_else(|| {
        invalid!(
            "a map needs latitudes and longitudes: columns lat and lon, the metric haversine, or for a \
             matrix or a graph its coordinates (--coordinates)"
        )
    })
}

/// A number as JSON, whole where it is whole.
fn number(value: f64) -> Value {
    if (value as i64) as f64 == value { (value as i64).into() } else { value.into() }
}

/// A longitude from -180 to 180, and a latitude.
fn position(points: &Points, index: usize) -> [f64; 2] {
    let [latitude, longitude] =
        [0, 1].map(|axis| points.metric().norm.degrees(points.row(index)[axis]));
    [
        if longitude.abs() > 180.0 { longitude - 360f64.copysign(longitude) } else { longitude },
        latitude,
    ]
}

impl<'a> MapWriter<'a> {
    pub fn new(problem: &'a Problem, table: &'a Rows, tour: &'a [u32]) -> Result<Self> {
        let (itinerary, columns) = (
            Itinerary::new(problem, tour, &[]),
            table.names().into_iter().zip(table.types()).collect(),
        );
        Ok(Self { problem, places: places(problem)?, tour, itinerary, table, columns })
    }

    fn own_fields(&self, city: u32) -> Map<String, Value> {
        let field = |((name, kind), cell): (&(String, ColumnType), &[u8])| {
            let text = || String::from_utf8_lossy(cell).into();
            let value = match kind {
                _ if cell.is_empty() => Value::Null,
                ColumnType::Text => text(),
                ColumnType::Real => text::number(cell.trim_ascii()).into(),
                _ => serde_json::from_slice(cell).unwrap_or_else(|_| text()),
            };
            (name.clone(), value)
        };
        self.columns.iter().zip(self.table.row(city as usize)).map(field).collect()
    }

    /// Each route's corners, and its length.
    fn lines(&self) -> impl Iterator<Item = (Vec<Corner>, f64)> {
        let home =
            self.problem.route.home.as_ref().filter(|home| home.metric().norm.radius().is_some());
        let mut rows = 0..;
        self.problem.routes(self.tour).into_iter().map(move |route| {
            let stops =
                route.iter().map(|&city| (position(self.places, city as usize), rows.next()));
            let mut line: Vec<_> =
                home.map(|home| (position(home, 0), None)).into_iter().chain(stops).collect();
            // GeoJSON has no line of one point.
            line.extend(
                line.first().copied().filter(|_| !self.problem.route.is_path() || line.len() == 1),
            );
            (line, self.problem.length(route, &[]).value())
        })
    }

    pub fn geojson(&self, out: &mut dyn Write) -> Result<()> {
        let feature = |kind: &str, coordinates: Value, properties: Map<String, Value>| {
            let geometry = json!({"type": kind, "coordinates": coordinates});
            json!({"type": "Feature", "geometry": geometry, "properties": properties})
        };
        let stops = self.tour.iter().enumerate().map(|(row, &city)| {
            let mut fields = self.own_fields(city);
            for (name, value) in self.itinerary.facts(row) {
                fields.insert(
                    Rows::unused_name(name, |name| fields.contains_key(name)),
                    number(value),
                );
            }
            feature("Point", json!(position(self.places, city as usize)), fields)
        });
        let lines = self.lines().zip(1..).map(|((line, length), salesman)| {
            let salesman = self.problem.route.salesmen.map(|_| ("salesman", json!(salesman)));
            let facts = salesman.into_iter().chain([
                ("length", number(length)),
                ("unit", self.problem.metric_and_unit().1.into()),
            ]);
            let corners = line.into_iter().map(|corner| json!(corner.0)).collect();
            feature(
                "LineString",
                corners,
                facts.map(|(name, value)| (name.into(), value)).collect(),
            )
        });
        write!(out, r#"{{"type":"FeatureCollection","features":["#)?;
        for (at, feature) in stops.chain(lines).enumerate() {
            write!(out, "{}\n{feature}", if at > 0 { "," } else { "" })?;
        }
        Ok(writeln!(out, "\n]}}")?)
    }

    /// GPX has no place for fields of one's own, so they stand in each point's description.
    pub fn gpx(&self, out: &mut dyn Write, name: &str) -> Result<()> {
        let shown = |value: &Value| {
            without_controls(&value.as_str().map_or(value.to_string(), String::from))
        };
        let listed = |fields: &mut dyn Iterator<Item = (&str, Value)>| {
            let fields = fields
                .map(|(name, value)| format!("{}: {}", without_controls(name), shown(&value)));
            Some(fields.collect::<Vec<_>>().join("; "))
        };
        let point = |(at, row): Corner| {
            let mut point = gpx::Waypoint::new(geo_types::Point::from(at));
            point.name = Some("home".into());
            if let Some(row) = row {
                let fields = self.own_fields(self.tour[row]);
                let labels =
                    || fields.iter().filter(|field| is_label(field.0) && !field.1.is_null());
                let label = labels().find(|field| field.1.is_string()).or(labels().next());
                let label =
                    label.map(|field| shown(field.1)).filter(|label| !label.trim().is_empty());
                point.name = label.or(Some(self.itinerary.stops[row].to_string()));
                point.description =
                    listed(&mut fields.iter().map(|field| (field.0.as_str(), field.1.clone())));
                point.comment =
                    listed(&mut self.itinerary.facts(row).map(|fact| (fact.0, number(fact.1))));
            }
            point
        };
        let route = |((line, length), salesman): ((Vec<_>, f64), u32)| gpx::Route {
            name: Some(
                self.problem
                    .route
                    .salesmen
                    .map_or(without_controls(name), |_| format!("salesman {salesman}")),
            )
            .filter(|name| !name.is_empty()),
            description: Some(format!("{length} {}", self.problem.metric_and_unit().1)),
            number: Some(salesman),
            points: line.into_iter().map(point).collect(),
            ..gpx::Route::default()
        };
        let stops = self
            .tour
            .iter()
            .enumerate()
            .map(|(row, &city)| point((position(self.places, city as usize), Some(row))));
        let file = gpx::Gpx {
            version: gpx::GpxVersion::Gpx11,
            creator: Some("claec-tsp".into()),
            waypoints: stops.collect(),
            routes: self.lines().zip(1..).map(route).collect(),
            ..gpx::Gpx::default()
        };
        gpx::write(&file, out).map_err(|error| std::io::Error::other(error.to_string()).into())
    }
}
