//! The options that every command on a problem shares, and the problem that they describe.

use std::path::PathBuf;

use claec_tsp_core::{Cities, Metric, Points};
use claec_tsp_io::{Input, Kind, ReadOptions};
use clap::Args;

use crate::Failure;

/// A problem file, how to read it, and the route wanted.
#[derive(Args)]
#[command(next_help_heading = "The problem")]
pub struct ProblemArgs {
    /// TSPLIB, a table or .npy, plain or gzipped; - is standard input
    #[arg(help_heading = None)]
    file: PathBuf,
    /// euclidean, manhattan, chebyshev, haversine, or a TSPLIB name such as EUC_2D
    #[arg(long)]
    metric: Option<Metric>,
    /// A table's coordinate columns, by name or counted from 0
    #[arg(long, value_delimiter = ',', value_name = "X,Y")]
    columns: Vec<String>,
    /// A table's decimal mark, . or , where the table leaves it open
    #[arg(long, value_name = "MARK")]
    decimal: Option<char>,
    /// The table or array is a matrix of distances
    #[arg(long, conflicts_with = "strokes")]
    matrix: bool,
    /// Each row is a pen stroke: x1, y1, x2, y2
    #[arg(long)]
    strokes: bool,
    /// Draw every stroke in its given direction
    #[arg(long)]
    no_flip: bool,
    /// Where the pen starts
    #[arg(long, value_delimiter = ',', value_name = "X,Y", allow_hyphen_values = true)]
    home: Vec<f64>,
    /// A path that does not return (the default for strokes)
    #[arg(long, visible_alias = "no-closed")]
    open: bool,
    /// A round trip (the default for cities)
    #[arg(long, conflicts_with_all = ["open", "end"])]
    closed: bool,
    /// The first city, counted from 0
    #[arg(long, value_name = "CITY", value_parser = city)]
    start: Option<usize>,
    /// The last city of a path, counted from 0
    #[arg(long, value_name = "CITY", value_parser = city)]
    end: Option<usize>,
    /// Two cities that must be adjacent; may be repeated
    #[arg(long = "fixed-edge", visible_alias = "fixed-edges", value_name = "A,B")]
    #[arg(value_parser = pair)]
    fixed_edges: Vec<[usize; 2]>,
}

fn city(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().or(Err("expected a city's place in the file, counted from 0"))
}

fn pair(text: &str) -> Result<[usize; 2], &'static str> {
    let (a, b) = text.split_once(',').ok_or("expected two city numbers, such as 3,7")?;
    Ok([city(a)?, city(b)?])
}

impl ProblemArgs {
    pub fn read_options(&self) -> ReadOptions {
        let kind = self.matrix.then_some(Kind::Matrix).or(self.strokes.then_some(Kind::Strokes));
        ReadOptions {
            kind,
            metric: self.metric,
            columns: self.columns.clone(),
            decimal: self.decimal,
            keep_rows: false,
        }
    }

    /// Reads the file, and applies the route's options.
    pub fn read(&self, keep_rows: bool) -> Result<Input, Failure> {
        let mut input =
            claec_tsp_io::read(&self.file, &ReadOptions { keep_rows, ..self.read_options() })?;
        let route = &mut input.problem.route;
        (route.open, route.start, route.end) = (self.open, self.start, self.end);
        route.fixed_edges.extend(&self.fixed_edges);
        if let Cities::Strokes { ends, reversible, home } = &mut input.problem.cities {
            (*reversible, route.open) = (!self.no_flip, !self.closed);
            *home = (!self.home.is_empty())
                .then(|| Points::home(self.home.clone(), ends))
                .transpose()?;
        } else if self.no_flip || !self.home.is_empty() {
            return Err("--no-flip and --home apply to strokes; add --strokes".into());
        }
        Ok(input)
    }
}
