//! The `claec-tsp` command. The native binary and the wheel's console script both call [`run`].

mod allocator;
mod args;
mod commands;
mod optimize;
mod problem;
mod report;
mod signals;
mod solve;

use std::ffi::OsString;

use claec_tsp_core::{Clock, Executor};
use clap::Parser;

use crate::args::Command;

/// Any failure, as a message for the user.
pub type Failure = Box<dyn std::error::Error>;

/// Opens a scheduler's address, with a bound on the jobs under way.
pub type Connect<'a> = &'a dyn Fn(&str, Option<usize>) -> Result<Box<dyn Executor>, Failure>;

const FAILED: u8 = 1;
const INTERRUPTED: u8 = 130;

/// What only the wheel's command has, since it takes Python's libraries.
#[derive(Default)]
pub struct Extras<'a> {
    /// Reaches a `--scheduler`.
    pub connect: Option<Connect<'a>>,
    pub parquet: Option<&'static dyn claec_tsp_io::Parquet>,
}

/// Runs the command and returns its exit status.
pub fn run(args: impl IntoIterator<Item = OsString>, Extras { connect, parquet }: Extras) -> u8 {
    let clock = Clock::default();
    allocator::return_large_blocks();
    let mut command = match Command::try_parse_from(args) {
        Ok(command) => command,
        Err(usage) => {
            // Nothing can be said if the terminal is gone.
            usage.print().ok();
            return usage.exit_code() as u8;
        }
    };
    command.problem().into_iter().for_each(|problem| problem.parquet = parquet);
    let run = || {
        let signals = signals::Signals::install()?;
        let outcome = match command {
            Command::Solve(args) => solve::solve(*args, clock, &signals, connect),
            Command::Check(args) => commands::check(args),
            Command::Bound(args) => commands::bound(args, &clock),
            Command::Generate(args) => commands::generate(args, &signals),
            Command::Optimize(args) => optimize::optimize(args, &clock, &signals),
            Command::Plot(args) => commands::plot(args, &signals),
        };
        let status = outcome.map_or_else(fail, |()| 0);
        Ok::<_, Failure>(if signals.arrived() { INTERRUPTED } else { status })
    };
    run().unwrap_or_else(fail)
}

fn fail(failure: Failure) -> u8 {
    report::note("error", failure);
    FAILED
}
