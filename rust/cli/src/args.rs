//! The command's options. They mirror the Python keywords, and count cities from 0 as those do.

use std::path::PathBuf;

use claec_tsp_core::{Layout, Options};
use claec_tsp_io::CheckpointFile;
use clap::{Args, Parser};

use crate::problem::ProblemArgs;

/// Short tours through points, matrices, graphs, vectors and pen strokes, from three cities to many millions.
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

impl Command {
    pub fn problem(&mut self) -> Option<&mut ProblemArgs> {
        match self {
            Self::Solve(solve) => Some(&mut solve.problem),
            Self::Check(Check { problem, .. })
            | Self::Bound(Bound { problem, .. })
            | Self::Plot(Plot { problem, .. }) => Some(problem),
            Self::Generate(_) | Self::Optimize(_) => None,
        }
    }
}

#[derive(Args)]
pub struct Solve {
    /// Write the tour: .tour (TSPLIB), .csv (the input's rows), .npy, .cyc or .edg (linkern), .geojson, .gpx or .parquet
    #[arg(short, long, value_name = "TOUR")]
    pub output: Option<PathBuf>,
    /// On a graph, write every node that the route passes: .csv
    #[arg(long, value_name = "FILE")]
    pub walk: Option<PathBuf>,
    /// Draw the tour: .png or .svg
    #[arg(long, value_name = "PICTURE")]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
    /// Start from this tour; repeat to recombine several
    #[arg(long, value_name = "TOUR")]
    pub initial: Vec<PathBuf>,
    /// Save the best tour here at intervals, for --initial: .tour, .npy or .cyc
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = Options::seconds, requires = "checkpoint")]
    #[arg(default_value_t = CheckpointFile::INTERVAL)]
    pub checkpoint_interval: f64,
    /// Share the work out on this Dask scheduler (needs the wheel's dask extra)
    #[arg(long, value_name = "ADDRESS")]
    pub scheduler: Option<String>,
    /// Tasks under way at once on the scheduler [default: twice its threads]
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
    /// Wall seconds to spend on a tighter bound, reading included
    #[arg(short, long, value_name = "SECONDS", value_parser = Options::seconds)]
    pub time_limit: Option<f64>,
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
    /// The number type of .npy. Either holds the points exactly [default: float64]
    #[arg(long, value_parser = ["float32", "float64"])]
    pub dtype: Option<String>,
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
