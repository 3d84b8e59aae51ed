//! Turns the libraries' errors into the exceptions that Python users expect.

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, PyResult};

/// Bad input raises `ValueError`, and a failure of the system raises `OSError`.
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
