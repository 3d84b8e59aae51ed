//! Reads a problem from any of the formats, told apart by content.

use std::path::{Path, PathBuf};

use claec_tsp_core::{Cities, Matrix, Metric, Points, Problem};

use crate::error::{Result, invalid, require};
use crate::source::{self, Source, Stream};
use crate::table::rows::Rows;
use crate::{npy, table, tsplib, weights};

/// What the numbers of a table or an array stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Points,
    Matrix,
    Strokes,
}

/// Settles what a file leaves open.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub kind: Option<Kind>,
    pub metric: Option<Metric>,
    /// The coordinate columns of a table, by name or counted from 0.
    pub columns: Vec<String>,
    /// The decimal mark of a table: `.` or `,`.
    pub decimal: Option<char>,
    /// Keeps a table's rows, to write them out again in tour order.
    pub keep_rows: bool,
}

/// A problem, with what writing its tour needs to know of its file.
pub struct Input {
    pub problem: Problem<'static>,
    pub name: String,
    /// The number of the first city in the file's own terms: 1 in TSPLIB, else 0.
    pub base: usize,
    pub rows: Option<Rows>,
    /// Whether the axes were named x and y, so that neither is known to be a latitude.
    pub planar: bool,
    /// The file, with its links resolved.
    pub path: Option<PathBuf>,
}

/// What a tour file says of the input that it belongs to.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub name: &'a str,
    pub base: usize,
    pub rows: Option<&'a Rows>,
    pub path: Option<&'a Path>,
}

impl Input {
    pub fn origin(&self) -> Origin<'_> {
        Origin {
            name: &self.name,
            base: self.base,
            rows: self.rows.as_ref(),
            path: self.path.as_deref(),
        }
    }
}

impl From<Cities<'static>> for Input {
    fn from(cities: Cities<'static>) -> Self {
        Self {
            problem: cities.into(),
            name: String::new(),
            base: 0,
            rows: None,
            planar: false,
            path: None,
        }
    }
}

/// Reads a file, or standard input for `-`.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Input> {
    let mut input = source::open(path)
        .and_then(|stream| parse(stream, options))
        .map_err(|e| e.in_file(path))?;
    if input.name.is_empty() {
        input.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    input.path = path.canonicalize().ok();
    Ok(input)
}

/// Reads TSPLIB, a table or `.npy`, each plain or gzipped.
pub fn parse(stream: Stream<'_>, options: &ReadOptions) -> Result<Input> {
    match source::identify(stream)? {
        Source::Text(text) if tsplib::recognise(text.head()) => {
            tsplib::read(text.into_stream(), options)
        }
        Source::Text(text) if options.kind == Some(Kind::Matrix) => {
            table::matrix::read(text, options)
        }
        Source::Text(text) => table::read(text, options),
        Source::Npy(stream) => {
            require!(options.columns.is_empty(), "columns apply to tables, not to .npy");
            let (values, shape) = npy::read(stream)?;
            let metric = options.metric.unwrap_or(Metric::EUCLIDEAN);
            let cities = match (options.kind, &shape[..]) {
                (None | Some(Kind::Points), &[_, width @ (2 | 3)]) => {
                    cities(values, width, metric)?
                }
                (Some(Kind::Strokes), &[_, 4] | &[_, 2, 2]) => cities(values, 4, metric)?,
                (None | Some(Kind::Matrix), &[rows, columns]) if rows == columns => {
                    require!(options.metric.is_none(), "a matrix takes no metric");
                    Cities::Matrix(Matrix::new(values, rows)?)
                }
                (Some(Kind::Matrix), &[_]) => {
                    Cities::Matrix(weights::from_condensed(values.into_iter())?)
                }
                _ => {
                    return Err(invalid!(
                        "the array's shape is {shape:?}; points are (n, 2) or (n, 3), a matrix \
                         is (n, n) or condensed (--matrix), and strokes are (n, 4) (--strokes)"
                    ));
                }
            };
            Ok(cities.into())
        }
    }
}

/// Points from rows of 2 or 3 numbers, or strokes from rows of 4 or 6.
pub(crate) fn cities(values: Vec<f64>, width: usize, metric: Metric) -> Result<Cities<'static>> {
    Ok(match width {
        2 | 3 => Cities::Points(Points::new(values, width, metric)?),
        _ => Cities::Strokes {
            ends: Points::new(values, width / 2, metric)?,
            reversible: true,
            home: None,
        },
    })
}
