//! Why a file could not be read or written.

use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The content is wrong. The message names the line where there is one.
    #[error("{0}")]
    Invalid(String),
    /// The work would not fit in memory.
    #[error("{0}")]
    OutOfMemory(String),
    #[error(transparent)]
    System(#[from] std::io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The same error, with the file's name in front.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        let message = format!("{}: {self}", path.display());
        match self {
            Self::Invalid(_) => Self::Invalid(message),
            Self::OutOfMemory(_) => Self::OutOfMemory(message),
            Self::System(error) => Self::System(std::io::Error::new(error.kind(), message)),
        }
    }
}

impl From<claec_tsp_core::Error> for Error {
    fn from(error: claec_tsp_core::Error) -> Self {
        match error {
            claec_tsp_core::Error::OutOfMemory(message) => Self::OutOfMemory(message),
            _ => Self::Invalid(error.to_string()),
        }
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        Self::System(error.into())
    }
}

/// An [`Error::Invalid`] with a formatted message.
macro_rules! invalid {
    ($($message:tt)+) => { $crate::Error::Invalid(format!($($message)+)) };
}

/// Returns [`invalid!`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if $condition {
        } else {
            return Err($crate::error::invalid!($($message)+));
        }
    };
}
pub(crate) use {invalid, require};
