//! The rows of `robotgate scan`, and its summary.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::{io, mem, thread, vec};

use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};
use pythonize::pythonize;
use robotgate::Options;
use robotgate::scan::{Input, Inputs, Row, Scanner, SiteRow, Tally};
use robotgate::store::Store;

use crate::agent::{self, Agent};
use crate::convert::{self, value_error};
use crate::source::{self, Source};

/// Yield the rows of `robotgate scan`: for each agent, one for each response in an archive or a table,
/// for a single file, or for each site in a store.
///
/// A damaged record raises `ArchiveError`, unless `on_error` is given to take it.
#[pyfunction]
#[pyo3(signature = (
    source, agents = None, *, purpose = None, as_of = None, path = "/", dialect = "lenient",
    size_limit = None, name = None, on_error = None
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub(crate) fn scan(
    source: &Bound<'_, PyAny>,
    agents: Option<&Bound<'_, PyAny>>,
    purpose: Option<&Bound<'_, PyAny>>,
    as_of: Option<&Bound<'_, PyAny>>,
    path: &str,
    dialect: &str,
    size_limit: Option<usize>,
    name: Option<String>,
    on_error: Option<&Bound<'_, PyAny>>,
) -> PyResult<Py<PyAny>> {
    let (py, options) = (source.py(), convert::options(dialect, size_limit)?);
    let scanner = scanner([agents, purpose, as_of], path)?.with_options(&options);
    if let Ok(path) = source.extract::<PathBuf>()
        && let Some(store) = py.detach(|| Inputs::new([path]).store())?
    {
        return SiteRows::new(scanner, store).into_py_any(py);
    }
    let source = Source::open(source, Input::new, name, on_error)?;
    let (tally, pending) = Default::default();
    Rows { scanner, source, options, tally, pending }.into_py_any(py)
}

/// Return what share of the sites blocks each agent, in archives, files or one store.
///
/// A damaged record raises `ArchiveError`, unless `on_error` is given to take it.
#[pyfunction]
#[pyo3(signature = (
    sources, agents = None, *, purpose = None, as_of = None, path = "/", dialect = "lenient",
    size_limit = None, on_error = None
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub(crate) fn summary<'py>(
    sources: &Bound<'py, PyAny>,
    agents: Option<&Bound<'py, PyAny>>,
    purpose: Option<&Bound<'py, PyAny>>,
    as_of: Option<&Bound<'py, PyAny>>,
    path: &str,
    dialect: &str,
    size_limit: Option<usize>,
    on_error: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let options = convert::options(dialect, size_limit)?;
    let scanner = scanner([agents, purpose, as_of], path)?.with_options(&options);
    let (py, inputs) = (sources.py(), source::inputs(sources, on_error)?);
    let (shares, tally) = py.detach(|| scanner.summarize(inputs))?;
    source::warn_of(py, &tally)?;
    Ok(pythonize(py, &shares)?)
}

fn scanner(
    [agents, purpose, as_of]: [Option<&Bound<'_, PyAny>>; 3],
    path: &str,
) -> PyResult<Scanner> {
    let [agents, purposes] = [agents, purpose].map(|given| {
        let is_one =
            |it: &Bound<'_, PyAny>| it.is_instance_of::<PyString>() || it.is_instance_of::<Agent>();
        given.map_or(Ok(Vec::new()), |it| convert::one_or_many(it, is_one(it)))
    });
    let purposes: PyResult<Vec<_>> = purposes?.iter().map(PyAnyMethods::extract).collect();
    let scanner =
        Scanner::chosen(&agent::choose(&agents?, &purposes?, as_of)?).map_err(value_error)?;
    scanner.with_path(path).map_err(|error| value_error(format!("bad path: {error}")))
}

/// The rows of a store, which a thread reads a little ahead.
#[pyclass(module = "robotgate")]
struct SiteRows(Mutex<Receiver<io::Result<SiteRow>>>);

impl SiteRows {
    fn new(scanner: Scanner, store: Store) -> Self {
        let (sender, rows) = mpsc::sync_channel(1024);
        thread::spawn(move || {
            let send = |row| sender.send(row).map_err(|_| io::ErrorKind::BrokenPipe.into());
            scanner.scan_store(&store, |row| send(Ok(row))).or_else(|error| send(Err(error)))
        });
        Self(rows.into())
    }
}

#[pymethods]
impl SiteRows {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let rows = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        let row = py.detach(move || Receiver::recv(rows).ok()).transpose()?;
        Ok(row.map(|row| pythonize(py, &row)).transpose()?)
    }
}

#[pyclass(module = "robotgate")]
pub(crate) struct Rows {
    scanner: Scanner,
    source: Source,
    options: Options,
    tally: Tally,
    /// The rest of the current capture's rows.
    pending: vec::IntoIter<Row>,
}

#[pymethods]
impl Rows {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        loop {
            if let Some(row) = self.pending.next() {
                return Ok(Some(pythonize(py, &row)?));
            }
            let found = self.source.next(py, |capture| {
                self.tally.note(capture, &self.options);
                self.scanner.rows(capture)
            });
            match found? {
                Some(rows) => self.pending = rows.into_iter(),
                None => return source::warn_of(py, &mem::take(&mut self.tally)).map(|()| None),
            }
        }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.source.on_error)
    }
}
