//! What the caller asks of a search.
//!
//! [`Options`] is the one definition: the command's flags and their help are derived from it, and
//! Python's keywords are read into it by name.

use serde::{Deserialize, Serialize};

use crate::support::error::{Result, require};
use crate::support::named::named;

/// The most threads that a run starts.
pub const MAX_THREADS: usize = 4096;
/// The fewest cities that a region may be asked to hold.
const LEAST_REGION: usize = 1_000;

named! {
    /// A budget of work, not of time.
    Effort as "effort" {
        Fast = "fast",
        #[default]
        Balanced = "balanced",
        High = "high",
        Max = "max",
    }
}

named! {
    /// A family of schedules over the same parts.
    Method as "method" {
        #[default]
        Auto = "auto",
        /// The single pass of Wunsch and Mulder (2004).
        ArtLk = "art-lk",
        /// Double-bridge kicks, and no population.
        ChainedLk = "chained-lk",
        /// A population at every effort.
        Memetic = "memetic",
    }
}

named! {
    /// The order in which [`Method::ArtLk`] merges subtours, which the paper leaves as a question.
    MergeOrder as "merge_order" {
        /// By distance from the origin, as in the paper.
        #[default]
        Origin = "origin",
        Random = "random",
        /// The cheapest exchanges first, as in the other methods.
        Cheapest = "cheapest",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Work to spend: fast, balanced (the default), high or max
    #[arg(short, long)]
    pub effort: Option<Effort>,
    /// Wall seconds, reading included. Without --effort, all of them are used
    #[arg(short, long, value_name = "SECONDS", allow_negative_numbers = true)]
    #[arg(value_parser = Options::seconds)]
    pub time_limit: Option<f64>,
    /// Stop at this length
    #[arg(long, value_name = "LENGTH", allow_negative_numbers = true)]
    pub target: Option<f64>,
    /// auto, art-lk, chained-lk or memetic
    #[arg(long, default_value = "auto")]
    pub method: Method,
    /// How tight the clusters of art-lk are, from 0 to below 1 [default: 0.9]
    #[arg(long)]
    pub vigilance: Option<f64>,
    /// How art-lk merges: origin (the paper's, and the default), random or cheapest
    #[arg(long, value_name = "ORDER")]
    pub merge_order: Option<MergeOrder>,
    /// Leave out the step in which CLA-EC tries sets of changes together
    #[arg(long = "no-cla-ec", action = clap::ArgAction::SetFalse)]
    pub cla_ec: bool,
    /// The same seed gives the same tour on any number of threads
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Threads to use [default: all cores]
    #[arg(long)]
    pub threads: Option<usize>,
    /// Cities in a region. From four times as many, points are solved region by region [default: 1000000]
    #[arg(long, value_name = "CITIES")]
    pub region_size: Option<usize>,
    /// Go on until the tour is proven optimal, or the time limit ends
    #[arg(long)]
    pub exact: bool,
    /// Also prove a lower bound after the search, and report the gap to it
    #[arg(long)]
    pub lower_bound: bool,
    /// Tours to start from. The result is never longer than the best of them.
    #[arg(skip)]
    #[serde(skip)]
    pub initial: Vec<Vec<u32>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            effort: None,
            time_limit: None,
            target: None,
            method: Method::Auto,
            vigilance: None,
            merge_order: None,
            cla_ec: true,
            seed: 0,
            threads: None,
            region_size: None,
            exact: false,
            lower_bound: false,
            initial: Vec::new(),
        }
    }
}

impl Options {
    /// Reads a time from the command line.
    pub fn seconds(text: &str) -> std::result::Result<f64, &'static str> {
        text.parse().or(Err("expected seconds without a unit, such as 300 or 0.5"))
    }

    /// Refuses values that make no sense for any problem.
    pub fn check(&self) -> Result<()> {
        if let Some(limit) = self.time_limit {
            require!(
                limit >= 0.0 && limit.is_finite(),
                "time_limit must be 0 or more seconds; got {limit}"
            );
        }
        require!(
            self.target.is_none_or(|target| !target.is_nan()),
            "target must be a length, not NaN"
        );
        require!(
            self.method == Method::ArtLk
                || (self.vigilance.is_none() && self.merge_order.is_none()),
            "vigilance and merge_order apply only to the method art-lk"
        );
        if let Some(vigilance) = self.vigilance {
            require!(
                (0.0..1.0).contains(&vigilance),
                "vigilance must be from 0 to below 1; got {vigilance}"
            );
        }
        if let Some(threads) = self.threads {
            require!(
                (1..=MAX_THREADS).contains(&threads),
                "threads must be from 1 to {MAX_THREADS}; got {threads}"
            );
        }
        if let Some(size) = self.region_size {
            require!(
                size >= LEAST_REGION,
                "region_size must be at least {LEAST_REGION}; got {size}"
            );
        }
        Ok(())
    }

    /// Only what says how to search, and how long: for a part of the problem.
    pub(crate) fn of_search(&self) -> Self {
        let Self { effort, time_limit, method, cla_ec, seed, .. } = *self;
        Self { effort, time_limit, method, cla_ec, seed, ..Self::default() }
    }

    /// Whether the search goes on for all of its time limit, since no effort ends it.
    pub(crate) fn is_open_ended(&self) -> bool {
        self.effort.is_none() && self.time_limit.is_some()
    }

    /// The threads asked for, or else the machine's cores.
    pub fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }
}
