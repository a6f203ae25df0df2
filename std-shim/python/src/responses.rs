//! An iterator over an archive's responses.

use std::iter;

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use robotgate::scan::{Capture, Input};
use robotgate::warc;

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

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Response>> {
        let read = |it: &Capture<'_>| it.response().filter(|_| !it.is_revisit()).cloned();
        let mut found = iter::from_fn(|| self.0.next(py, read).transpose());
        Ok(found.find_map(Result::transpose).transpose()?.map(Response))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.0.on_error)
    }
}

/// An HTTP response from an archive, with its body decoded.
#[pyclass(module = "robotgate", frozen)]
pub(crate) struct Response(warc::Response);

#[pymethods]
impl Response {
    /// The address that was requested.
    #[getter]
    fn url(&self) -> &str {
        self.0.url()
    }

    /// When it was captured, as the archive has it: `2025-12-04T21:22:35Z`.
    #[getter]
    fn date(&self) -> Option<&str> {
        self.0.date()
    }

    /// The HTTP status code.
    #[getter]
    fn status(&self) -> u16 {
        self.0.status()
    }

    /// The `Location` header, which may be relative.
    #[getter]
    fn location(&self) -> Option<&str> {
        self.0.location()
    }

    /// The first 2 MiB of the body.
    #[getter]
    fn body(&self) -> &[u8] {
        self.0.body()
    }

    /// Whether the end of the body is missing.
    #[getter]
    fn truncated(&self) -> bool {
        self.0.is_truncated()
    }

    fn __repr__(&self) -> String {
        format!("<robotgate.Response {} {:?}>", self.status(), self.url())
    }
}
