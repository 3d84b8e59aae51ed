//! Reads a problem from any of the formats, told apart by content.

mod batch;
pub mod edges;
pub mod foreign;
pub mod graph;
mod json;
pub mod labelled;
mod maps;
pub mod one_way;
pub mod router;
pub mod table;
pub mod tsplib;
pub mod weights;
mod workbook;

use std::path::Path;

use claec_tsp_core::{Cities, Matrix, Metric, Vectors};
use serde_json::Value;

use self::json::{Json, Members};
use crate::error::{Error, Result, invalid, require};
use crate::input::{GraphOptions, Input, Kind, ReadOptions};
use crate::rows::Rows;
use crate::stream::{self, Content, Stream, Text};
use crate::{npy, parquet};

/// How many times its size a file of JSON or GPX may take in memory.
const GROWTH: u64 = 12;

/// Reads a file, or standard input for `-`. It gives up once `interrupted` says so.
pub fn read(path: &Path, options: &ReadOptions, interrupted: &dyn Fn() -> bool) -> Result<Input> {
    let parsed =
        stream::open(path, interrupted).and_then(|stream| parse_file(stream, Some(path), options));
    let mut input =
        parsed.map_err(|error| explained(error, foreign::by_ending(path)).in_file(path))?;
    if input.name.is_empty() {
        input.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    input.path = if path == stream::STDIN { Some(path.into()) } else { path.canonicalize().ok() };
    Ok(input)
}

/// The likely `cause` in place of a complaint about the content.
fn explained(error: Error, cause: Option<Error>) -> Error {
    cause.filter(|_| matches!(error, Error::Invalid(_))).unwrap_or(error)
}

/// Reads TSPLIB, a table, a map, a batch or `.npy`, each plain or gzipped.
pub fn parse(stream: Stream<'_>, options: &ReadOptions) -> Result<Input> {
    parse_file(stream, None, options)
}

fn parse_file(stream: Stream<'_>, file: Option<&Path>, options: &ReadOptions) -> Result<Input> {
    let input = stream::identify(stream, |content| match content {
        Content::Npy(stream) => {
            read_array(stream, file.filter(|&file| file != stream::STDIN), options)
        }
        Content::Binary(stream) => read_binary(&stream::whole(stream, 1)?, options),
        Content::Text(text) => match foreign::text(text.head()) {
            Some(foreign::JSON) => read_json(&stream::whole(text.into_stream(), GROWTH)?, options),
            Some(foreign::GPX) => {
                maps::read_gpx(&stream::whole(text.into_stream(), GROWTH)?, options)
            }
            Some(format) => Err(foreign::refusal(format)),
            None if tsplib::recognise(text.head()) => tsplib::read(text.into_stream(), options),
            None => {
                let cause = foreign::buried_json(text.head());
                read_table(text, options).map_err(|error| explained(error, cause))
            }
        },
    })?;
    // A router's answer has several weights too.
    let weight = options.graph.weight.clone().filter(|_| {
        matches!(input.problem.cities, Cities::Matrix(_)) && input.problem.unit.is_some()
    });
    require!(
        matches!(input.problem.cities, Cities::Graph(_))
            || options.graph == GraphOptions { weight, ..GraphOptions::default() },
        "stops, weight, directed and revisit apply to a graph (--graph)"
    );
    let conventions = options.conventions;
    require!(
        matches!(input.problem.cities, Cities::Matrix(_))
            || (conventions.symmetric.is_none() && conventions.missing.is_none()),
        "symmetric and missing apply to a matrix (--matrix), but this is none"
    );
    Ok(input)
}

fn read_table(text: Text<'_>, options: &ReadOptions) -> Result<Input> {
    match options.kind {
        Some(Kind::Matrix) => table::matrix::read(text, options),
        Some(Kind::Graph) => edges::read(text, options),
        None if options.columns.is_empty() && edges::recognise(text.head()) => {
            edges::read(text, options)
        }
        _ if batch::recognise(text.head()) => batch::read(text.into_stream(), options),
        _ => table::read(text, options),
    }
}

/// Reads a table that came in another format, by the rules for text.
fn converted(mut table: Rows, options: &ReadOptions) -> Result<Input> {
    // Our own numbers have a decimal point, but a cell of text may hold any.
    let is_doubtful = |cell: &[u8]| {
        cell.contains(&b',') && cell.iter().all(|byte| b"0123456789+-,.".contains(byte))
    };
    let is_plain = !(0..table.len()).any(|row| table.row(row).any(is_doubtful));
    let options =
        ReadOptions { decimal: options.decimal.or(is_plain.then_some('.')), ..options.clone() };
    let mut input = read_table(Text::of_table(&table.to_csv()?, table.separator)?, &options)?;
    if let Some(rows) = input.rows.as_mut().filter(|rows| rows.width() == table.width()) {
        rows.parquet = table.parquet.take().filter(|_| rows.len() == table.len());
        rows.stated = table.stated;
    }
    Ok(input)
}

fn read_binary(file: &[u8], options: &ReadOptions) -> Result<Input> {
    if !file.starts_with(b"PAR1") {
        return workbook::read(file, options).unwrap_or_else(|| Err(foreign::binary(file)));
    }
    let mut table = parquet::required(options.parquet)?.read(file)?;
    table.parquet = options.keep_rows.then(|| file.to_vec());
    converted(table, options)
}

fn read_json(file: &[u8], options: &ReadOptions) -> Result<Input> {
    let members = Members::of(file)?;
    if router::recognise(&members) {
        return router::read(&members, options);
    }
    if members.get("type").is_some() {
        return maps::read_geojson(file, &members, options);
    }
    Err(match members.get("message").or(members.get("error")).map(Json::tree) {
        Some(Ok(Value::String(why))) => {
            invalid!("this is no matrix, but an error: {}", crate::text::without_controls(&why))
        }
        _ => foreign::refusal("JSON that is neither GeoJSON nor a router's matrix"),
    })
}

fn read_array(stream: Stream<'_>, file: Option<&Path>, options: &ReadOptions) -> Result<Input> {
    require!(options.columns.is_empty(), "columns apply to tables, not to .npy");
    let (array, metric) = (npy::Array::open(stream)?, options.metric.unwrap_or(Metric::EUCLIDEAN));
    let shape = array.shape.clone();
    if let [rows, width] = shape[..] {
        // These might be a matrix, strokes, or points with a column each.
        let is_doubtful = rows == width || width == 4 || (rows <= 3 && width > 3);
        let is_plain = options.kind.is_none() && Vectors::suit(width, metric) && !is_doubtful;
        if options.asks_for_vectors() || is_plain {
            return Input::of_coordinates(array.numbers(file)?, width, metric);
        }
    }
    match (options.kind, &shape[..]) {
        (None | Some(Kind::Points), &[rows, width @ (2 | 3)]) => {
            let numbers = array.numbers(file)?;
            if options.kind.is_none() && (rows, width) == (3, 3) {
                table::refuse_a_small_matrix(&numbers.widened())?;
            }
            return Input::of_rows(numbers, width, metric);
        }
        (Some(Kind::Strokes), &[_, 4] | &[_, 2, 2]) => {
            return Input::of_rows(array.numbers(file)?, 4, metric);
        }
        _ => {}
    }
    let values = array.values(|value| value)?;
    match (options.kind, &shape[..]) {
        (None | Some(Kind::Points), &[_, cities, width @ (2 | 3)]) if cities > 2 => {
            batch::of(values.chunks(cities * width).map(|one| Ok(one.to_vec())), width, metric)
        }
        (None | Some(Kind::Matrix), &[rows, columns]) if rows == columns => {
            require!(options.metric.is_none(), "a matrix takes no metric");
            Ok(Cities::Matrix(Matrix::interpret(values, rows, options.conventions)?).into())
        }
        (Some(Kind::Matrix), &[_]) => {
            Ok(Cities::Matrix(weights::from_condensed(values.into_iter(), options.conventions)?)
                .into())
        }
        _ => Err(invalid!(
            "the array's shape is {shape:?}; points are (n, 2) or (n, 3), a matrix is (n, n) or \
             condensed (--matrix), strokes are (n, 4) (--strokes), and vectors (n, d) (--vectors)"
        )),
    }
}
