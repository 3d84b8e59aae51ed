//! Ctrl-C and SIGTERM: they end the process at once until there is something to lose.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use claec_tsp_core::{Moment, Observer, Progress, StopReason};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub struct Signals {
    fatal: Arc<AtomicBool>,
    arrived: Arc<AtomicBool>,
}

impl Signals {
    pub fn install() -> std::io::Result<Self> {
        let signals = Self { fatal: Arc::new(true.into()), arrived: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(
                signal,
                crate::INTERRUPTED.into(),
                signals.fatal.clone(),
            )?;
            flag::register(signal, signals.arrived.clone())?;
        }
        Ok(signals)
    }

    /// From now on a signal is only noted, so that a tour can be finished and written.
    pub fn defer(&self) {
        self.fatal.store(false, Ordering::SeqCst);
    }

    pub fn arrived(&self) -> bool {
        self.arrived.load(Ordering::SeqCst)
    }
}

impl Observer for &Signals {
    fn observe(&mut self, _: &Progress, _: Moment) -> Option<StopReason> {
        self.arrived().then_some(StopReason::Interrupted)
    }
}
