//! When a run ends, and why.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// The effort was spent.
    Completed,
    TimeLimit,
    Target,
    Callback,
    Interrupted,
    /// The executor that ran the windows failed.
    BackendFailed,
}

impl StopReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::TimeLimit => "time_limit",
            Self::Target => "target",
            Self::Callback => "callback",
            Self::Interrupted => "interrupted",
            Self::BackendFailed => "backend_failed",
        }
    }
}

/// A source of seconds since the run began. The default reads wall time from its own creation.
#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> f64 + Send + Sync>);

impl Clock {
    pub fn new(seconds: impl Fn() -> f64 + Send + Sync + 'static) -> Self {
        Self(Arc::new(seconds))
    }

    pub fn seconds(&self) -> f64 {
        (self.0)()
    }
}

impl Default for Clock {
    fn default() -> Self {
        let start = Instant::now();
        Self::new(move || start.elapsed().as_secs_f64())
    }
}

/// The signal that every search loop polls. Clones share it, and the first reason given stays.
#[derive(Clone, Default)]
pub struct Stop {
    reason: Arc<OnceLock<StopReason>>,
    /// The signal of the batch or the caller that this run belongs to.
    outer: Option<Arc<Stop>>,
    deadline: Option<(Clock, f64)>,
}

impl Stop {
    /// The same signal, which also fires once `clock` reads `seconds`.
    pub fn with_deadline(&self, clock: &Clock, seconds: Option<f64>) -> Self {
        Self { deadline: seconds.map(|at| (clock.clone(), at)), ..self.clone() }
    }

    /// A new signal that fires with this one. Firing it leaves this one alone.
    pub fn inner(&self) -> Self {
        Self { outer: Some(Arc::new(self.clone())), ..Self::default() }
    }

    pub fn request(&self, reason: StopReason) {
        self.reason.get_or_init(|| reason);
    }

    /// Seconds until the deadline, if there is one.
    pub fn seconds_left(&self) -> Option<f64> {
        self.deadline.as_ref().map(|(clock, at)| at - clock.seconds())
    }

    /// Why work must end now, if it must.
    pub fn reason(&self) -> Option<StopReason> {
        let late = || self.seconds_left().is_some_and(|left| left <= 0.0);
        let given = self.reason.get().copied().or_else(|| self.outer.as_ref()?.reason());
        given.or_else(|| late().then_some(StopReason::TimeLimit))
    }

    pub fn is_due(&self) -> bool {
        self.reason().is_some()
    }
}
