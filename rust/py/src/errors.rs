//! Turns the libraries' errors into the exceptions that Python users expect.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::{Bound, PyAny};
use pyo3::{PyErr, PyResult};

/// Bad input raises `ValueError`, work that would not fit `MemoryError`, and a failure of the
/// system `OSError`.
pub struct Raised(PyErr);

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<claec_tsp_io::Error> for Raised {
    fn from(error: claec_tsp_io::Error) -> Self {
        Self(match error {
            claec_tsp_io::Error::Invalid(message) => PyValueError::new_err(message),
            claec_tsp_io::Error::OutOfMemory(message) => PyMemoryError::new_err(message),
            claec_tsp_io::Error::System(error) => error.into(),
        })
    }
}

impl From<claec_tsp_core::Error> for Raised {
    fn from(error: claec_tsp_core::Error) -> Self {
        claec_tsp_io::Error::from(error).into()
    }
}

impl From<claec_cla::Error> for Raised {
    fn from(error: claec_cla::Error) -> Self {
        Self(PyValueError::new_err(error.0))
    }
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Raised>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| error.into().0)
    }
}

/// Reads a dict of keywords into the struct of options that has the same names.
pub fn from_keywords<T: serde::de::DeserializeOwned>(keywords: &Bound<'_, PyAny>) -> PyResult<T> {
    pythonize::depythonize(keywords).map_err(|error| PyValueError::new_err(error.to_string()))
}
