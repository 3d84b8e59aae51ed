//! The progress bar, on stderr.

use std::io::IsTerminal;

use claec_tsp_core::Progress;
use indicatif::{ProgressBar, ProgressStyle};

const STEPS: f64 = 1000.0;

/// Shows the phase, the length and the time left. Off a terminal it prints a line a round.
pub struct Bar(Option<ProgressBar>);

impl Default for Bar {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{prefix:>10} {bar:30} {percent:>3}%  {msg}").ok();
        let style = style.filter(|_| std::io::stderr().is_terminal());
        Self(style.map(|style| ProgressBar::new(STEPS as u64).with_style(style)))
    }
}

impl Bar {
    fn status(progress: &Progress) -> String {
        let length = match progress.length {
            length if length.is_nan() => String::new(),
            length if length.abs() >= 1e5 => format!("length {length:.0}, "),
            length => format!("length {}, ", length as f32),
        };
        // The first percent says too little about the rest.
        let left = progress.seconds * (1.0 - progress.done) / progress.done;
        let left =
            if progress.done >= 0.01 { format!(", about {left:.0} s left") } else { String::new() };
        format!("{length}{:.1} s{left}", progress.seconds)
    }

    pub fn tick(&self, progress: &Progress) {
        if let Some(bar) = &self.0 {
            bar.set_prefix(progress.phase);
            bar.set_message(Self::status(progress));
            bar.set_position((progress.done * STEPS) as u64);
        }
    }

    pub fn round(&self, progress: &Progress) {
        match self.0 {
            Some(_) => self.tick(progress),
            None => crate::report::note(progress.phase, Self::status(progress)),
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(bar) = &self.0 {
            bar.finish_and_clear();
        }
    }
}
