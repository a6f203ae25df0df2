//! The rows of `robotgate scan`, and its summary.

use std::{mem, vec};

use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{PyTraverseError, PyVisit};
use pythonize::pythonize;
use robotgate::Options;
use robotgate::scan::{Input, Row, Scanner, Tally};

use crate::agent::{self, Agent};
use crate::convert::{self, value_error};
use crate::source::{self, Source};

/// Yield the rows of `robotgate scan` for an archive or a single file: one per response and agent.
///
/// A damaged record raises `ArchiveError`, unless `on_error` is given to take it.
#[pyfunction]
#[pyo3(signature = (
    source, agents, *, path = "/", dialect = "lenient", size_limit = None,
    name = None, on_error = None
))]
pub(crate) fn scan(
    source: &Bound<'_, PyAny>,
    agents: &Bound<'_, PyAny>,
    path: &str,
    dialect: &str,
    size_limit: Option<usize>,
    name: Option<String>,
    on_error: Option<&Bound<'_, PyAny>>,
) -> PyResult<Rows> {
    let options = convert::options(dialect, size_limit)?;
    let scanner = scanner(agents, path)?.with_options(&options);
    Ok(Rows {
        source: Source::open(source, Input::new, name, on_error)?,
        scanner,
        options,
        tally: Tally::default(),
        pending: vec::IntoIter::default(),
    })
}

/// Return what share of the sites blocks each agent, in archives, files or one store.
///
/// A damaged record raises `ArchiveError`, unless `on_error` is given to take it.
#[pyfunction]
#[pyo3(signature = (
    sources, agents, *, path = "/", dialect = "lenient", size_limit = None,
    on_error = None
))]
pub(crate) fn summary<'py>(
    sources: &Bound<'py, PyAny>,
    agents: &Bound<'py, PyAny>,
    path: &str,
    dialect: &str,
    size_limit: Option<usize>,
    on_error: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let options = convert::options(dialect, size_limit)?;
    let scanner = scanner(agents, path)?.with_options(&options);
    let (py, inputs) = (sources.py(), source::inputs(sources, on_error)?);
    let (shares, tally) = py.detach(|| scanner.summarize(inputs))?;
    source::warn_of(py, &tally)?;
    Ok(pythonize(py, &shares)?)
}

fn scanner(agents: &Bound<'_, PyAny>, path: &str) -> PyResult<Scanner> {
    let is_one = agents.is_instance_of::<PyString>() || agents.is_instance_of::<Agent>();
    let agents = convert::one_or_many(agents, is_one)?;
    if agents.is_empty() {
        return Err(value_error("a scan needs at least one agent"));
    }
    let scanner = Scanner::new().with_path(path);
    let scanner = scanner.map_err(|error| value_error(format!("bad path: {error}")))?;
    agents.iter().try_fold(scanner, |scanner, given| {
        let (label, agent) = agent::extract_labelled(given)?;
        Ok(scanner.with_agent(&label, &agent))
    })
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
