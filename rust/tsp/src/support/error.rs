//! Why a problem was refused or a run failed.

/// An error whose message is written for the person who gave the input.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The problem or an option is wrong.
    #[error("{0}")]
    Invalid(String),
    /// Every tour that the search found uses a missing edge. The text says where.
    #[error("no finite tour was found: {0}")]
    NoFiniteTour(String),
    /// It is proven that every tour uses a missing edge.
    #[error("no finite tour exists: {0}")]
    NoTourExists(String),
    /// The work would not fit in memory, and was not begun.
    #[error("{0}")]
    OutOfMemory(String),
    /// The operating system would not start the worker threads.
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Error {
    /// The same complaint about points that the caller knows by another name.
    pub fn about(self, name: &str) -> Self {
        let message = self.to_string();
        if let Self::OutOfMemory(_) = self {
            return Self::OutOfMemory(format!("{name}: {message}"));
        }
        Self::Invalid(match message.strip_prefix("points") {
            Some(rest) => format!("{name}{rest}"),
            None => format!("{name}: {message}"),
        })
    }
}

pub type Result<T> = std::result::Result<T, Error>;

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if $condition {
        } else {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use require;
