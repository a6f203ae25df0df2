//! Opens and fills stores, and gives Spark the records that one would keep.

use std::path::PathBuf;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use robotgate::scan::Input;
use robotgate::store::{self, Body, Record, Reply, Store};

use crate::convert;
use crate::source::{self, Source};

const STRAYS: &str = "captures with a malformed URL govern no site, and were left out";

pub(crate) fn error(error: store::Error) -> PyErr {
    PyOSError::new_err(error.to_string())
}

/// Add the captures of archives to the store at `path`, and return how many origins it holds.
///
/// A damaged record raises `ArchiveError`, unless `on_error` is given to take it.
#[pyfunction]
#[pyo3(name = "store", signature = (path, sources, *, on_error = None))]
pub(crate) fn add_to_store(
    path: PathBuf,
    sources: &Bound<'_, PyAny>,
    on_error: Option<&Bound<'_, PyAny>>,
) -> PyResult<u64> {
    let (py, archives) = (sources.py(), source::inputs(sources, on_error)?);
    let mut store = py.detach(|| Store::create(path)).map_err(error)?;
    source::warn_of(py, &py.detach(|| store.load(archives))?)?;
    store.count_origins().map_err(error)
}

/// Yield the rows of Spark's table of captures.
#[pyfunction]
pub(crate) fn records(
    source: &Bound<'_, PyAny>,
    name: String,
    on_error: &Bound<'_, PyAny>,
) -> PyResult<Records> {
    Source::open(source, Input::archive, Some(name), Some(on_error)).map(Records)
}

#[pyclass(module = "robotgate")]
pub(crate) struct Records(Source);

#[pymethods]
impl Records {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<CaptureRow>> {
        #[expect(clippy::redundant_closure_for_method_calls, reason = "it takes any lifetime")]
        while let Some(record) = self.0.next(py, |capture| capture.to_record())? {
            match record {
                Some(record) => return Ok(Some(record.into())),
                None => convert::warn(py, STRAYS)?,
            }
        }
        Ok(None)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.0.on_error)
    }
}

/// A row of that table.
#[derive(Default, IntoPyObject)]
struct CaptureRow {
    address: String,
    date: i64,
    status: Option<u16>,
    access: &'static str,
    body: Option<Vec<u8>>,
    hash: Option<Vec<u8>>,
    truncated: bool,
    target: Option<String>,
    names: Vec<i64>,
    refers_to: Vec<i64>,
}

impl From<Record<Body>> for CaptureRow {
    fn from(Record { address, date, status, reply, names }: Record<Body>) -> Self {
        let (address, access, names) = (address.into(), reply.as_str(), names.into());
        let row = Self { address, date, status, access, names, ..Self::default() };
        match reply {
            Reply::Rules(body) => Self {
                body: Some(body.bytes().into()),
                hash: Some(body.hash().into()),
                truncated: body.is_truncated(),
                ..row
            },
            Reply::Redirect(target) => Self { target: Some(target.into()), ..row },
            Reply::Revisit(names) => Self { refers_to: names.into(), ..row },
            _ => row,
        }
    }
}

/// What governs an origin, once Spark has followed its redirects and revisits.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Site {
    address: String,
    date: i64,
    status: Option<u16>,
    access: String,
    body: Option<Vec<u8>>,
    truncated: Option<bool>,
}

/// A temporary store of `sites`.
pub(crate) fn of_sites(sites: Vec<Site>) -> Result<Store, store::Error> {
    let mut store = Store::temporary()?;
    let mut writer = store.writer()?;
    for Site { address, date, status, access, body, truncated } in sites {
        let reply = match (&*access, body) {
            ("rules", Some(body)) => Reply::Rules(Body::new(body, truncated == Some(true))),
            ("allow_all", _) => Reply::AllowAll,
            ("disallow_all", _) => Reply::DisallowAll,
            _ => Reply::Unknown,
        };
        writer.add(&Record { address: address.into(), date, status, reply, names: [].into() })?;
    }
    writer.finish()?;
    Ok(store)
}
