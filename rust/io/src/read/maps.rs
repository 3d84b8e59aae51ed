//! The points of GeoJSON (RFC 7946) and of GPX, each with its own fields.

use std::rc::Rc;

use claec_tsp_core::{Cities, Metric, Points};
use csv::ByteRecord;
use geojson::{Feature, GeoJson, GeometryValue};
use serde_json::{Map, Value};

use super::json::{Json, Members};
use crate::column_types::ColumnType;
use crate::error::{Result, invalid, require};
use crate::input::{Input, Kind, ReadOptions};
use crate::rows::Rows;
use crate::text::write_number;

/// An easting or a longitude, a northing or a latitude, and the fields, which several may share.
type Place = ([f64; 2], Rc<Map<String, Value>>);

pub fn read_geojson(file: &[u8], members: &Members, options: &ReadOptions) -> Result<Input> {
    // Before RFC 7946, a file could name another coordinate system, and GDAL still writes that.
    let on_globe = members.tree("crs")?["properties"]["name"].as_str().is_none_or(|name| {
        ["CRS84", ":4326", ":4269", ":4258"].iter().any(|end| name.ends_with(end))
    });
    let is_collection = members.tree("type")? == "FeatureCollection";
    let features = match members.get("features").and_then(Json::items) {
        Some(features) if is_collection => features,
        _ => vec![Json::new(file)?],
    };
    let mut places = Vec::new();
    for (number, feature) in features.into_iter().enumerate() {
        let parsed = serde_json::from_value(feature.tree()?).map_err(|error| {
            invalid!("feature {number}, counted from 0, is not GeoJSON: {error}")
        })?;
        let Feature { id, geometry, properties, .. } = match parsed {
            GeoJson::Feature(feature) => feature,
            GeoJson::Geometry(geometry) => geometry.into(),
            GeoJson::FeatureCollection(_) => {
                return Err(invalid!("feature {number}, counted from 0, is a whole collection"));
            }
        };
        let mut fields = Map::from_iter(id.map(|id| ("id".into(), serde_json::json!(id))));
        fields.extend(properties.unwrap_or_default());
        let positions = match geometry.map(|geometry| geometry.value) {
            Some(GeometryValue::Point { coordinates }) => vec![coordinates],
            Some(GeometryValue::MultiPoint { coordinates }) => coordinates,
            // A line is a route, as in the files that we write.
            Some(GeometryValue::LineString { .. } | GeometryValue::MultiLineString { .. }) => {
                continue;
            }
            _ => {
                return Err(invalid!(
                    "feature {number}, counted from 0, is no point; give each stop as a Point"
                ));
            }
        };
        let fields = Rc::new(fields);
        for position in positions {
            let &[x, y, ..] = position.as_slice() else {
                return Err(invalid!("feature {number} has no coordinates"));
            };
            places.push(([x, y], fields.clone()));
        }
    }
    of_places(&places, on_globe, options)
}

/// The waypoints; without any, the points of the routes; and without those, of the tracks.
pub fn read_gpx(file: &[u8], options: &ReadOptions) -> Result<Input> {
    let file = gpx::read(file).map_err(|error| {
        let cause = std::error::Error::source(&error).map(|cause| format!(": {cause}"));
        invalid!("not GPX: {error}{}", cause.unwrap_or_default())
    })?;
    let routes = file.routes.into_iter().flat_map(|route| route.points).collect();
    let tracks =
        file.tracks.into_iter().flat_map(|track| track.segments).flat_map(|part| part.points);
    let points =
        [file.waypoints, routes, tracks.collect()].into_iter().find(|points| !points.is_empty());
    let place = |point: gpx::Waypoint| {
        let (at, time) = (point.point().into(), point.time.and_then(|time| time.format().ok()));
        let texts = [
            ("name", point.name),
            ("desc", point.description),
            ("cmt", point.comment),
            ("sym", point.symbol),
            ("type", point.type_),
            ("time", time),
        ];
        let texts = texts.into_iter().filter_map(|(name, text)| Some((name.into(), text?.into())));
        let height = point.elevation.map(|height| ("ele".into(), height.into()));
        (at, Rc::new(texts.chain(height).collect()))
    };
    of_places(&Vec::from_iter(points.into_iter().flatten().map(place)), true, options)
}

fn of_places(places: &[Place], on_globe: bool, options: &ReadOptions) -> Result<Input> {
    require!(!places.is_empty(), "the file has no points");
    require!(
        options.columns.is_empty() && options.kind.is_none_or(|kind| kind == Kind::Points),
        "a map holds points, and has no columns or other kind to choose"
    );
    let metric =
        options.metric.unwrap_or(if on_globe { Metric::HAVERSINE } else { Metric::EUCLIDEAN });
    require!(on_globe || metric.norm.radius().is_none(), "the file's coordinates are not degrees");
    let (axes, names) = if metric.norm.radius().is_some() {
        ([1, 0], ["lat", "lon"])
    } else {
        ([0, 1], ["x", "y"])
    };
    let values: Vec<f64> = places.iter().flat_map(|place| axes.map(|axis| place.0[axis])).collect();
    let points = Points::new(values, 2, metric).map_err(|error| {
        invalid!("{error}. In the file, the longitude comes first; for a plane, give the metric euclidean")
    })?;
    let rows = options.keep_rows.then(|| table(places, axes, names)).transpose()?;
    Ok(Input { rows, planar: axes[0] == 0, ..Cities::Points(points).into() })
}

/// A column for each field that any place has, and then the coordinates.
fn table(places: &[Place], axes: [usize; 2], names: [&str; 2]) -> Result<Rows> {
    let mut fields = Map::new();
    for (name, value) in places.iter().flat_map(|place| &*place.1) {
        // One text makes a column text.
        let sample = fields.entry(name).or_insert(Value::Null);
        if !sample.is_string() && (sample.is_null() || !(value.is_number() || value.is_null())) {
            *sample = value.clone();
        }
    }
    // A field that is named like a coordinate gives way to the geometry, unless the two agree.
    let agrees = |&(axis, name): &(usize, &str)| {
        places.iter().all(|(at, own)| own.get(name).and_then(Value::as_f64) == Some(at[axis]))
    };
    let axes: Vec<_> = axes.into_iter().zip(names).filter(|axis| !agrees(axis)).collect();
    let renamed = |name: &String| match axes.iter().any(|axis| axis.1 == name) {
        true => Rows::unused_name(&format!("{name}_given"), |name| fields.contains_key(name)),
        false => name.clone(),
    };
    let header = fields.keys().map(renamed).chain(axes.iter().map(|axis| axis.1.into()));
    let mut rows = Rows::new(Some(&header.collect()), b',');
    rows.stated = Vec::from_iter(fields.values().map(|sample| match sample {
        Value::String(_) => Some(ColumnType::Text),
        Value::Number(_) | Value::Null => None,
        _ => Some(ColumnType::Json),
    }));
    for (at, own) in places {
        let mut record = ByteRecord::from_iter(fields.keys().map(|name| match own.get(name) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        }));
        for &(axis, _) in &axes {
            let mut number = Vec::new();
            write_number(&mut number, at[axis]);
            record.push_field(&number);
        }
        rows.push(&record, record.len())?;
    }
    Ok(rows)
}
