//! The options that every command on a problem shares, and the problem that they describe.

use std::path::{Path, PathBuf};

use claec_tsp_core::{Conventions, Metric, Problem, RouteOptions};
use claec_tsp_io::{GraphOptions, Input, Kind, Origin, Parquet, ReadOptions, SavedTour, TourFile};
use clap::Args;

use crate::Failure;

/// A problem file, how to read it, and the route wanted.
#[derive(Args)]
#[command(next_help_heading = "The problem")]
pub struct ProblemArgs {
    /// TSPLIB, a table (CSV, Excel, Parquet), GeoJSON, GPX, a router's matrix or .npy, plain or gzipped; - is standard input
    #[arg(help_heading = None)]
    file: PathBuf,
    /// euclidean, manhattan, chebyshev, haversine, cosine, hamming, or a TSPLIB name such as EUC_2D
    #[arg(long)]
    metric: Option<Metric>,
    /// A table's coordinate columns, by name or counted from 0
    #[arg(long, value_delimiter = ',', value_name = "X,Y")]
    columns: Vec<String>,
    /// A table's decimal mark, . or , where the table leaves it open
    #[arg(long, value_name = "MARK")]
    decimal: Option<char>,
    /// The sheet of a workbook, if several hold cities
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Where the cities of a matrix or a graph lie, for pictures and maps: a file of points
    #[arg(long, value_name = "FILE")]
    coordinates: Option<PathBuf>,
    /// Each row is a point, even if the table might be a matrix
    #[arg(long, conflicts_with_all = ["matrix", "strokes"])]
    points: bool,
    /// The table or array is a matrix of distances
    #[arg(long, conflicts_with = "strokes")]
    matrix: bool,
    /// Only one triangle of the matrix is given
    #[arg(long)]
    symmetric: bool,
    /// Take the matrix as it is, even if one triangle is all zeros
    #[arg(long, conflicts_with = "symmetric")]
    no_symmetric: bool,
    /// The matrix entry that stands for a missing edge, such as -1
    #[arg(long, value_name = "ENTRY", allow_hyphen_values = true)]
    missing: Option<f64>,
    /// Each row is a pen stroke: x1, y1, x2, y2
    #[arg(long)]
    strokes: bool,
    /// Each row is a vector: all its numbers, however many
    #[arg(long, conflicts_with_all = ["points", "matrix", "strokes"])]
    vectors: bool,
    /// Each row is an edge of a graph: from, to and its cost
    #[arg(long, conflicts_with_all = ["points", "matrix", "strokes", "vectors"])]
    graph: bool,
    /// The column of the edges' costs, if there are several; of a router's matrix, duration or distance
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// The graph's nodes to visit, one on each line [default: all]
    #[arg(long, value_name = "FILE")]
    stops: Option<PathBuf>,
    /// Pass each node once, on the graph's own edges (the default for TSPLIB)
    #[arg(long)]
    no_revisit: bool,
    /// Travel between stops by shortest paths (the default for a table of edges)
    #[arg(long, conflicts_with = "no_revisit")]
    revisit: bool,
    /// Each edge leads one way only
    #[arg(long)]
    directed: bool,
    /// Each edge leads both ways
    #[arg(long, conflicts_with = "directed")]
    no_directed: bool,
    /// Draw every stroke in its given direction
    #[arg(long)]
    no_flip: bool,
    /// A point that is no city, where the route starts
    #[arg(long, value_delimiter = ',', value_name = "X,Y", allow_hyphen_values = true)]
    home: Vec<f64>,
    /// A path that does not return (the default for strokes)
    #[arg(long, visible_alias = "no-closed")]
    open: bool,
    /// A round trip (the default for cities)
    #[arg(long, conflicts_with_all = ["open", "end"])]
    closed: bool,
    /// Share the cities among so many routes from --start, so that the longest is shortest
    #[arg(long, value_name = "N")]
    salesmen: Option<usize>,
    /// The first city, or the depot: its place in the file from 0, its name, or id=ID
    #[arg(long, visible_alias = "depot", value_name = "CITY")]
    start: Option<String>,
    /// The last city of a path
    #[arg(long, value_name = "CITY")]
    end: Option<String>,
    /// Two cities that must be adjacent; may be repeated
    #[arg(long = "fixed-edge", visible_alias = "fixed-edges", value_name = "A,B")]
    #[arg(value_parser = pair)]
    fixed_edges: Vec<[String; 2]>,
    #[arg(skip)]
    pub parquet: Option<&'static dyn Parquet>,
}

/// A table of up to this size keeps its rows for a number that may turn out to be an id.
const SEARCHED_BYTES: u64 = 1 << 26;

fn pair(text: &str) -> Result<[String; 2], &'static str> {
    text.split_once(',')
        .map(|(a, b)| [a.into(), b.into()])
        .ok_or("expected two cities, such as 3,7")
}

/// See [`claec_tsp_io::find_numbered`] for a number. Anything else is an id or a name.
fn find_city(input: &Input, text: &str) -> Result<usize, Failure> {
    Ok(match text.trim().parse() {
        Ok(number) => claec_tsp_io::find_numbered(input.origin(), &input.problem, number)?,
        Err(_) => claec_tsp_io::find_city(input.origin(), input.problem.len(), text)?,
    })
}

/// The answer of a pair of flags that say yes and no.
fn either(yes: bool, no: bool) -> Option<bool> {
    (yes || no).then_some(yes)
}

impl ProblemArgs {
    pub fn read_options(&self) -> ReadOptions {
        let kinds = [
            (self.points, Kind::Points),
            (self.matrix, Kind::Matrix),
            (self.strokes, Kind::Strokes),
            (self.vectors, Kind::Vectors),
            (self.graph, Kind::Graph),
        ];
        ReadOptions {
            kind: kinds.into_iter().find(|kind| kind.0).map(|kind| kind.1),
            metric: self.metric,
            columns: self.columns.clone(),
            decimal: self.decimal,
            sheet: self.sheet.clone(),
            parquet: self.parquet,
            conventions: Conventions {
                symmetric: either(self.symmetric, self.no_symmetric),
                missing: self.missing,
            },
            graph: GraphOptions {
                weight: self.weight.clone(),
                directed: either(self.directed, self.no_directed),
                stops: None,
                revisit: either(self.revisit, self.no_revisit),
            },
            keep_rows: false,
        }
    }

    /// Reads the file. A table's rows are kept if a tour among `tours` may be made of them.
    pub fn read<'a>(&self, tours: impl IntoIterator<Item = &'a PathBuf>) -> Result<Input, Failure> {
        let is_small = self.file.metadata().is_ok_and(|file| file.len() <= SEARCHED_BYTES);
        let mut named = self.start.iter().chain(&self.end).chain(self.fixed_edges.as_flattened());
        let keep_rows = tours.into_iter().any(|path| TourFile::may_hold_rows(path))
            || named.any(|city| is_small || city.trim().parse::<usize>().is_err());
        let mut options = ReadOptions { keep_rows, ..self.read_options() };
        options.graph.stops = self.stops.as_deref().map(claec_tsp_io::read_stops).transpose()?;
        let mut input = claec_tsp_io::read(&self.file, &options, &|| false)?;
        if let Some(path) = &self.coordinates {
            let options =
                ReadOptions { keep_rows: true, parquet: self.parquet, ..ReadOptions::default() };
            input.place(&claec_tsp_io::read(path, &options, &|| false)?)?;
        }
        Ok(input)
    }

    /// The other file that was read, which no output may replace.
    pub fn coordinates(&self) -> Origin<'_> {
        Origin { path: self.coordinates.as_deref(), ..Origin::default() }
    }

    pub fn route(&self, input: &Input) -> Result<RouteOptions, Failure> {
        let city = |text: &String| find_city(input, text);
        let fixed_edges = self.fixed_edges.iter().map(|[a, b]| Ok([city(a)?, city(b)?]));
        Ok(RouteOptions {
            metric: None,
            open: either(self.open, self.closed),
            start: self.start.as_ref().map(city).transpose()?,
            end: self.end.as_ref().map(city).transpose()?,
            fixed_edges: fixed_edges.collect::<Result<_, Failure>>()?,
            reversible: Some(!self.no_flip),
            home: (!self.home.is_empty()).then(|| self.home.clone()),
            salesmen: self.salesmen,
        })
    }

    /// Reads a tour. Its file may say whether it is a path, unless an option does.
    pub fn read_tour<'a>(
        &self,
        input: &'a Input,
        path: &Path,
    ) -> Result<(Problem<'a>, SavedTour), Failure> {
        let mut problem = input.routed(&self.route(input)?)?;
        let saved = claec_tsp_io::read_tour(path, input.origin(), &problem, &self.read_options())?;
        if let Some(open) = saved.is_path.filter(|_| !self.open && !self.closed) {
            problem.route.open = open;
            problem.check_tour(&saved.tour, "the tour", input.base)?;
        }
        Ok((problem, saved))
    }
}
