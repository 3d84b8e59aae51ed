//! A problem as it was read, and the options that say how to read one.

use std::path::{Path, PathBuf};

use claec_tsp_core::{
    Cities, Conventions, Metric, Numbers, Points, Problem, RouteOptions, Vectors,
};

use crate::error::{Result, require};
use crate::parquet::Parquet;
use crate::rows::Rows;

/// What the numbers of a table or an array stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Points,
    Matrix,
    Strokes,
    Vectors,
    /// A row for each edge.
    Graph,
}

/// Settles what a file leaves open.
#[derive(Clone, Default)]
pub struct ReadOptions {
    pub kind: Option<Kind>,
    pub metric: Option<Metric>,
    /// The coordinate columns of a table, by name or counted from 0.
    pub columns: Vec<String>,
    /// The decimal mark of a table: `.` or `,`.
    pub decimal: Option<char>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    pub parquet: Option<&'static dyn Parquet>,
    pub conventions: Conventions,
    pub graph: GraphOptions,
    /// Keeps a table's rows, to write them out again in tour order.
    pub keep_rows: bool,
}

impl ReadOptions {
    /// Whether each row is a vector, however many numbers it has.
    pub fn asks_for_vectors(&self) -> bool {
        let by_metric = self.metric.is_some_and(|metric| metric.norm.needs_vectors());
        self.kind == Some(Kind::Vectors)
            || (self.kind.is_none() && (by_metric || self.columns.len() > 4))
    }
}

/// What a list of edges leaves open.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphOptions {
    /// The column of the costs.
    pub weight: Option<String>,
    /// See [`claec_tsp_core::EdgeList::directed`].
    pub directed: Option<bool>,
    /// The labels of the nodes to visit; all by default.
    pub stops: Option<Vec<String>>,
    /// Whether a route may pass a node again. It may by default, except in TSPLIB.
    pub revisit: Option<bool>,
}

/// A problem, with what writing its tour needs to know of its file.
pub struct Input {
    pub problem: Problem<'static>,
    /// If the file holds a batch of instances, those after the first.
    pub more: Vec<Problem<'static>>,
    pub name: String,
    /// The number of the first city in the file's own terms: 1 in TSPLIB, else 0.
    pub base: usize,
    pub rows: Option<Rows>,
    /// The label of each node of a graph.
    pub nodes: Vec<String>,
    /// Whether the axes were named x and y, so that neither is known to be a latitude.
    pub planar: bool,
    /// The file, with its links resolved; or `-` for standard input.
    pub path: Option<PathBuf>,
}

/// What a tour file says of the input that it belongs to.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub name: &'a str,
    pub base: usize,
    pub rows: Option<&'a Rows>,
    pub path: Option<&'a Path>,
    pub parquet: Option<&'a dyn Parquet>,
}

impl Input {
    pub fn origin(&self) -> Origin<'_> {
        Origin {
            name: &self.name,
            base: self.base,
            rows: self.rows.as_ref(),
            path: self.path.as_deref(),
            parquet: None,
        }
    }

    /// The one problem, with a route.
    pub fn routed(&self, route: &RouteOptions) -> Result<Problem<'_>> {
        require!(
            self.more.is_empty(),
            "{} holds {} instances; give it to solve_batch, or to the solve command",
            self.name,
            self.more.len() + 1
        );
        Ok(self.all_routed(route)?.swap_remove(0))
    }

    /// Each problem, with a route.
    pub fn all_routed(&self, route: &RouteOptions) -> Result<Vec<Problem<'_>>> {
        require!(
            !self.planar || route.metric.is_none_or(|metric| metric.norm.radius().is_none()),
            "x and y do not say which is the latitude; give columns to claec_tsp.read or to \
             Problem, latitude first"
        );
        let all = std::iter::once(&self.problem).chain(&self.more);
        all.map(|problem| Ok(route.apply(problem)?)).collect()
    }

    /// Points, or vectors where the width or the metric calls for those.
    pub fn of_coordinates(values: Numbers, width: usize, metric: Metric) -> Result<Self> {
        Ok(Self::from(match Vectors::suit(width, metric) {
            true => Cities::Vectors(Vectors::new(values, width, metric)?),
            false => Cities::Points(Points::new(values, width, metric)?),
        }))
    }

    /// Points from rows of 2 or 3 numbers, or strokes from rows of 4 or 6.
    pub fn of_rows(values: impl Into<Numbers>, width: usize, metric: Metric) -> Result<Self> {
        Ok(Self::from(match width {
            2 | 3 => Cities::Points(Points::new(values, width, metric)?),
            _ => {
                let ends = Points::new(values, width / 2, metric)?;
                Cities::Strokes { ends, reversible: true }
            }
        }))
    }
}

impl From<Cities<'static>> for Input {
    fn from(cities: Cities<'static>) -> Self {
        Self {
            problem: cities.into(),
            more: Vec::new(),
            name: String::new(),
            base: 0,
            rows: None,
            nodes: Vec::new(),
            planar: false,
            path: None,
        }
    }
}
