//! One sitemap's reader, and the walk that `robotgate.fetch` drives through many.

use std::fs::File;
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use pyo3::{IntoPyObjectExt, create_exception};
use robotgate::fetch::{self, Listed};
use robotgate::sitemap;

use crate::cache::Answer;
use crate::convert::{self, type_error, value_error};
use crate::exchange::{self, Request};
use crate::source::{FileObject, os_error};

create_exception!(
    robotgate.sitemap,
    SitemapError,
    PyValueError,
    "Why the sitemap at `url` could not be read to its end. The entries before the fault are sound."
);

fn exception(py: Python<'_>, error: &sitemap::Error) -> PyResult<PyErr> {
    let exception = SitemapError::new_err(error.to_string());
    exception.value(py).setattr("url", error.url())?;
    Ok(exception)
}

/// A page that a sitemap lists, or a sitemap that an index lists.
#[pyclass(module = "robotgate.sitemap", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Entry(sitemap::Entry);

#[pymethods]
impl Entry {
    /// The whole URL, spelled as it would be requested.
    #[getter]
    fn url(&self) -> &str {
        self.0.url()
    }

    /// When it last changed, as the sitemap wrote it.
    #[getter]
    fn lastmod(&self) -> Option<&str> {
        self.0.lastmod()
    }

    /// Whether it is another sitemap, not a page.
    #[getter]
    fn is_sitemap(&self) -> bool {
        self.0.is_sitemap()
    }

    fn __repr__(&self) -> String {
        format!("<robotgate.sitemap.Entry {}>", self.url())
    }
}

/// How many entries were not yielded, by cause.
#[pyclass(module = "robotgate.sitemap", frozen)]
pub(crate) struct LeftOut(sitemap::LeftOut);

#[pymethods]
impl LeftOut {
    /// Those with a host or port that the sitemap may not list.
    #[getter]
    fn other_hosts(&self) -> u64 {
        self.0.other_hosts
    }

    /// Those with no usable http or https address.
    #[getter]
    fn unusable(&self) -> u64 {
        self.0.unusable
    }

    fn __repr__(&self) -> String {
        let (other_hosts, unusable) = (self.other_hosts(), self.unusable());
        format!("<robotgate.sitemap.LeftOut other_hosts={other_hosts} unusable={unusable}>")
    }
}

fn warn_of(py: Python<'_>, left_out: sitemap::LeftOut) -> PyResult<()> {
    if left_out.total() == 0 {
        Ok(())
    } else {
        convert::warn(py, format_args!("sitemap {left_out}"))
    }
}

/// Python's classes must be `Sync`. The mutex is never locked, since pyo3 checks the borrow.
fn unshared<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}

/// Yields the entries of one sitemap in constant memory, from a path, a binary file or bytes.
///
/// `url` says where it is served. Without that it may list any host, and no relative address.
#[pyclass(module = "robotgate.sitemap")]
pub(crate) struct Reader {
    reader: Mutex<sitemap::Reader<'static>>,
    has_ended: bool,
}

#[pymethods]
impl Reader {
    #[new]
    #[pyo3(signature = (source, *, url = None))]
    fn new(source: &Bound<'_, PyAny>, url: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let mut reader = if source.hasattr("read")? {
            sitemap::Reader::new(FileObject(source.clone().unbind()))
        } else if source.is_instance_of::<PyBytes>() || source.is_instance_of::<PyByteArray>() {
            sitemap::Reader::new(Cursor::new(convert::bytes(source)?.into_owned()))
        } else {
            let path: PathBuf =
                source.extract().map_err(|_| type_error("a path, a file or bytes", source))?;
            sitemap::Reader::new(File::open(&path).map_err(|it| os_error(it, path.display()))?)
        };
        if let Some(url) = url {
            reader = reader.with_url(&exchange::as_requested(url)?).map_err(value_error)?;
        }
        Ok(Self { reader: reader.into(), has_ended: false })
    }

    /// What has been left out so far.
    #[getter]
    fn left_out(&mut self) -> LeftOut {
        LeftOut(unshared(&mut self.reader).left_out())
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Entry>> {
        let reader = unshared(&mut self.reader);
        match reader.next() {
            Some(Ok(entry)) => Ok(Some(Entry(entry))),
            Some(Err(error)) => Err(exception(py, &error)?),
            None if std::mem::replace(&mut self.has_ended, true) => Ok(None),
            None => warn_of(py, reader.left_out()).map(|()| None),
        }
    }
}

/// Yields an `Entry`, a `Request` to report on, or a `SitemapError`.
#[pyclass(module = "robotgate._native")]
pub(crate) struct Walk(Mutex<fetch::Sitemaps>);

#[pymethods]
impl Walk {
    #[new]
    fn new(start: &Bound<'_, PyAny>) -> PyResult<Self> {
        let walk = match start.cast::<Answer>() {
            Ok(answer) => fetch::Sitemaps::of(&answer.get().answer),
            Err(_) => fetch::Sitemaps::at(&exchange::as_requested(start)?).map_err(value_error)?,
        };
        Ok(Self(walk.into()))
    }

    fn report(&mut self, reply: &Bound<'_, PyAny>) -> PyResult<()> {
        unshared(&mut self.0).report(exchange::response(reply)?);
        Ok(())
    }

    #[getter]
    fn left_out(&mut self) -> LeftOut {
        LeftOut(unshared(&mut self.0).left_out())
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let walk = unshared(&mut self.0);
        let Some(listed) = walk.next() else { return warn_of(py, walk.left_out()).map(|()| None) };
        let step = match listed {
            Listed::Page(entry) => Entry(entry).into_py_any(py),
            Listed::Request(request) => Request(request).into_py_any(py),
            Listed::Fault(error) => exception(py, &error)?.into_py_any(py),
        };
        step.map(Some)
    }
}
