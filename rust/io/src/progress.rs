//! The progress bar, on stderr.

use std::io::{IsTerminal, Write};

use claec_tsp_core::{Moment, Observer, Progress, StopReason};
use indicatif::ProgressStyle;

const STEPS: f64 = 1000.0;

/// Shows the phase, the length and the time left. Off a terminal it prints a line a round.
pub struct ProgressBar(Option<indicatif::ProgressBar>);

impl Default for ProgressBar {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{prefix:>10} {bar:30} {percent:>3}%  {msg}").ok();
        let style = style.filter(|_| std::io::stderr().is_terminal());
        Self(style.map(|style| indicatif::ProgressBar::new(STEPS as u64).with_style(style)))
    }
}

impl ProgressBar {
    fn status(progress: &Progress) -> String {
        let length = match progress.length {
            length if length.is_nan() => String::new(),
            length if length.abs() >= 1e5 => format!("length {length:.0}, "),
            length => format!("length {}, ", length as f32),
        };
        if let Some(bound) = progress.lower_bound {
            let gap = 100.0 * (progress.length - bound) / bound.abs();
            return format!(
                "{length}bound {}, gap {gap:.4}%, {:.1} s",
                bound as f32, progress.seconds
            );
        }
        // The first percent says too little about the rest.
        let left = progress.seconds * (1.0 - progress.done) / progress.done;
        let left =
            if progress.done >= 0.01 { format!(", about {left:.0} s left") } else { String::new() };
        format!("{length}{:.1} s{left}", progress.seconds)
    }
}

impl Observer for ProgressBar {
    fn observe(&mut self, progress: &Progress, moment: Moment) -> Option<StopReason> {
        if let Some(bar) = &self.0 {
            bar.set_prefix(progress.phase);
            bar.set_message(Self::status(progress));
            bar.set_position((progress.done * STEPS) as u64);
        } else if moment == Moment::RoundEnded {
            writeln!(std::io::stderr(), "{}: {}", progress.phase, Self::status(progress)).ok();
        }
        None
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        if let Some(bar) = &self.0 {
            bar.finish_and_clear();
        }
    }
}
