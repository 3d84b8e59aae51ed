//! The command's options. They mirror the Python keywords, and count cities from 0 as those do.

use std::path::PathBuf;

use claec_tsp_core::{Cities, Effort, Layout, MergeOrder, Method, Metric, Points};
use claec_tsp_io::{Checkpoint, Input, Kind, ReadOptions};
use clap::{Args, Parser};

use crate::Failure;

/// Short tours through points, matrices and pen strokes, from three cities to many millions.
#[derive(Parser)]
#[command(name = "claec-tsp", bin_name = "claec-tsp", version)]
pub enum Command {
    /// Find a short tour or path
    Solve(Box<Solve>),
    /// Check that a file holds a tour, and measure it
    Check(Check),
    /// Prove a length that no tour can beat
    Bound(Bound),
    /// Write one of the DIMACS challenge's random instances
    Generate(Generate),
    /// Draw a tour
    Plot(Plot),
    /// Run CLA-EC on a test function
    Optimize(Optimize),
}

#[derive(Args)]
pub struct Solve {
    /// Write the tour: .tour (TSPLIB), .csv (the input's rows), .npy, .cyc or .edg (linkern)
    #[arg(short, long, value_name = "TOUR")]
    pub output: Option<PathBuf>,
    /// Draw the tour: .png or .svg
    #[arg(long, value_name = "PICTURE")]
    pub plot: Option<PathBuf>,
    /// Work to spend: fast, balanced (the default), high or max
    #[arg(short, long)]
    pub effort: Option<Effort>,
    /// Wall seconds, reading included. Without --effort, all of them are used
    #[arg(short, long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub time_limit: Option<f64>,
    /// Stop at this length
    #[arg(long, value_name = "LENGTH", allow_negative_numbers = true)]
    pub target: Option<f64>,
    /// Start from this tour; repeat to recombine several
    #[arg(long, value_name = "TOUR")]
    pub initial: Vec<PathBuf>,
    /// auto, art-lk, chained-lk or memetic
    #[arg(long, default_value = "auto")]
    pub method: Method,
    /// ART's vigilance for art-lk, from 0 to below 1 [default: 0.9]
    #[arg(long)]
    pub vigilance: Option<f64>,
    /// How art-lk merges: origin (the paper's, and the default), random or cheapest
    #[arg(long, value_name = "ORDER")]
    pub merge_order: Option<MergeOrder>,
    /// Recombine tours without CLA-EC, to measure what it adds
    #[arg(long)]
    pub no_cla_ec: bool,
    /// The same seed gives the same tour on any number of threads
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Threads to use [default: all cores]
    #[arg(long)]
    pub threads: Option<usize>,
    /// Also prove a lower bound after the search, and report the gap to it
    #[arg(long)]
    pub lower_bound: bool,
    /// Save the best tour here at intervals, for --initial: .tour, .npy or .cyc
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = Checkpoint::INTERVAL, requires = "checkpoint")]
    pub checkpoint_interval: f64,
    /// Improve windows on this Dask scheduler (needs the wheel's dask extra)
    #[arg(long, value_name = "ADDRESS")]
    pub scheduler: Option<String>,
    /// Windows under way at once on the scheduler [default: twice its threads]
    #[arg(long, value_name = "N", requires = "scheduler")]
    pub max_in_flight: Option<usize>,
    /// Show the progress bar even if stderr is no terminal
    #[arg(long, conflicts_with = "quiet")]
    pub progress: bool,
    /// Print no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub problem: ProblemArgs,
}

#[derive(Args)]
pub struct Check {
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub problem: ProblemArgs,
    /// The tour, in any format that `solve` writes
    #[arg(help_heading = None)]
    pub tour: PathBuf,
}

#[derive(Args)]
pub struct Bound {
    /// Threads to use [default: all cores]
    #[arg(long)]
    pub threads: Option<usize>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub problem: ProblemArgs,
}

#[derive(Args)]
pub struct Generate {
    /// uniform or clustered
    pub kind: Layout,
    /// The number of cities
    pub cities: usize,
    /// The challenge's instance .0 of N cities has seed N
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// .tsp, .csv or .npy
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Plot {
    /// .png or .svg
    #[arg(short, long, value_name = "PICTURE")]
    pub output: PathBuf,
    /// Pixels along the longer side [default: 1000 to 5000, by the number of cities]
    #[arg(long, value_parser = clap::value_parser!(u32).range(16..=20_000))]
    pub size: Option<u32>,
    #[command(flatten)]
    pub problem: ProblemArgs,
    /// The tour, in any format that `solve` writes
    #[arg(help_heading = None)]
    pub tour: PathBuf,
}

#[derive(Args)]
pub struct Optimize {
    /// onemax (the best is the most ones), or De Jong's f1 to f5 (the least value)
    #[arg(ignore_case = true, value_parser = claec_cla::functions::NAMES)]
    pub function: String,
    /// Bits of onemax [default: 100], or of each variable [default: De Jong's]
    #[arg(long)]
    pub bits: Option<usize>,
    /// Cells in the ring
    #[arg(long)]
    pub cells: Option<usize>,
    /// Each evaluates one string in every cell
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    pub generations: u64,
    /// Use the paper's settings and plain binary, and stop at convergence
    #[arg(long)]
    pub paper: bool,
    /// The same seed gives the same result on any number of threads
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Threads to use [default: all cores]
    #[arg(long)]
    pub threads: Option<usize>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

/// A problem file, how to read it, and the route wanted.
#[derive(Args)]
#[command(next_help_heading = "The problem")]
pub struct ProblemArgs {
    /// TSPLIB, a table or .npy, plain or gzipped; - is standard input
    #[arg(help_heading = None)]
    pub file: PathBuf,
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
    #[arg(long, value_name = "CITY")]
    start: Option<usize>,
    /// The last city of a path, counted from 0
    #[arg(long, value_name = "CITY")]
    end: Option<usize>,
    /// Two cities that must be adjacent; may be repeated
    #[arg(long = "fixed-edge", visible_alias = "fixed-edges", value_name = "A,B", value_parser = pair)]
    fixed_edges: Vec<[usize; 2]>,
}

fn pair(text: &str) -> Result<[usize; 2], &'static str> {
    let cities = text
        .split_once(',')
        .and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
    cities.ok_or("expected two city numbers, such as 3,7")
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
