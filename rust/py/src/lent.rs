//! A NumPy array's numbers, read in place by threads that do not hold the interpreter's lock.

#![expect(unsafe_code, reason = "the only way to keep a caller's array without a copy")]

use std::ptr::NonNull;
use std::sync::Arc;

use claec_tsp_core::{Held, Numbers};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;

/// Invariant: `numbers` is the whole buffer of `_owner`, which is contiguous and aligned.
struct Lent<T> {
    _owner: Py<PyArray1<T>>,
    numbers: NonNull<[T]>,
}

// SAFETY: this is a shared slice, and a reference that may be dropped on any thread.
unsafe impl<T: Sync> Send for Lent<T> {}
unsafe impl<T: Sync> Sync for Lent<T> {}

impl<T> AsRef<[T]> for Lent<T> {
    fn as_ref(&self) -> &[T] {
        // SAFETY: NumPy neither frees nor moves a buffer while there is a reference to its array.
        // As with any NumPy function that releases the lock, the caller must not write to it meanwhile.
        unsafe { self.numbers.as_ref() }
    }
}

fn lend<T: Element + 'static>(array: &Bound<'_, PyArray1<T>>) -> PyResult<Held<T>> {
    let numbers = NonNull::from(array.try_readonly()?.as_slice()?);
    Ok(Arc::new(Lent { _owner: array.clone().unbind(), numbers }))
}

/// The numbers of a flat array of `float32` or `float64`.
pub fn numbers(array: &Bound<'_, PyAny>) -> PyResult<Numbers> {
    match array.cast::<PyArray1<f32>>() {
        Ok(single) => lend(single).map(Numbers::Single),
        Err(_) => lend(array.cast()?).map(Numbers::Double),
    }
}
