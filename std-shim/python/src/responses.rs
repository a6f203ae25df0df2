//! An iterator over an archive's responses.

use std::iter;

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use robotgate::scan::{Capture, Input};

use crate::convert;
use crate::source::Source;

/// Yield the HTTP responses of a WARC archive, plain or compressed.
///
/// A damaged record raises `ArchiveError`, unless `on_error` is given to take it.
#[pyfunction]
#[pyo3(signature = (source, *, on_error = None))]
pub(crate) fn responses(
    source: &Bound<'_, PyAny>,
    on_error: Option<&Bound<'_, PyAny>>,
) -> PyResult<Responses> {
    Source::open(source, Input::archive, None, on_error).map(Responses)
}

#[pyclass(module = "robotgate")]
pub(crate) struct Responses(Source);

#[pymethods]
impl Responses {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let read = |it: &Capture<'_>| it.response().filter(|_| !it.is_revisit()).cloned();
        let mut found = iter::from_fn(|| self.0.next(py, read).transpose());
        let Some(it) = found.find_map(Result::transpose).transpose()? else { return Ok(None) };
        let fields =
            (it.url(), it.date(), it.status(), it.location(), it.body(), it.is_truncated());
        convert::plain_type(py, "Response")?.call1(fields).map(Some)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.0.on_error)
    }
}
