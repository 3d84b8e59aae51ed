//! What the caller asks of a run.

use crate::error::{Error, Result, require};
use crate::stop::Clock;

/// The most threads that a run starts.
pub const MAX_THREADS: usize = 4096;

/// Declares an enum whose variants users name in words.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident as $argument:literal { $($(#[$note:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name {
            $($(#[$note])* $variant,)+
        }

        impl $name {
            pub const NAMES: &[&str] = &[$($word),+];
        }

        impl std::str::FromStr for $name {
            type Err = Error;

            fn from_str(word: &str) -> Result<Self> {
                match word.to_ascii_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(Error::Invalid(format!(
                        "{} must be one of {}; got {word:?}", $argument, Self::NAMES.join(", ")
                    ))),
                }
            }
        }
    };
}
pub(crate) use named;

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

#[derive(Clone, Default)]
pub struct Options {
    /// Without it, a time limit is spent in full; without both, the effort is balanced.
    pub effort: Option<Effort>,
    pub method: Method,
    /// Seconds on `clock`.
    pub time_limit: Option<f64>,
    /// Stops after the first round that reaches this length.
    pub target: Option<f64>,
    /// ART's vigilance in [`Method::ArtLk`], from 0 to 1.
    pub vigilance: Option<f64>,
    pub merge_order: Option<MergeOrder>,
    /// Recombines tours one cycle at a time only, to measure what CLA-EC adds.
    pub without_cla_ec: bool,
    /// Tours to start from. The result is never longer than the best of them.
    pub initial: Vec<Vec<u32>>,
    pub seed: u64,
    /// All cores if `None`.
    pub threads: Option<usize>,
    pub clock: Clock,
}

impl Options {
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
        Ok(())
    }

    /// The threads asked for, or else the machine's cores.
    pub fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }
}
