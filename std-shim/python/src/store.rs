//! Opens and fills stores, and gives Spark the records that one would keep.

use std::io;
use std::path::PathBuf;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};
use pyo3::{PyTraverseError, PyVisit};
use robotgate::Options;
use robotgate::scan::{Damage, Input, TableRow, Tally};
use robotgate::store::{self, Body, Choices, Filter, Record, Reply, Store};

use crate::convert::{self, value_error};
use crate::source::{self, Source};

const STRAYS: &str = "captures with a malformed URL govern no site, and were left out";

pub(crate) fn error(error: store::Error) -> PyErr {
    PyOSError::new_err(error.to_string())
}

/// The attributes of `robotgate._types.Sources`.
#[derive(FromPyObject)]
pub(crate) struct Sources<'py> {
    files: Bound<'py, PyAny>,
    /// Each is a name, and an iterable of lists of rows.
    tables: Vec<(String, Bound<'py, PyAny>)>,
    on_error: Option<Bound<'py, PyAny>>,
}

impl Sources<'_> {
    /// A filter on the only source, or else on a temporary store that holds them all.
    pub(crate) fn into_filter(self, choices: &Choices) -> PyResult<Filter> {
        if !self.tables.is_empty() {
            choices.ensure_crawlers().map_err(value_error)?;
            return Ok(choices.apply(Filter::new(self.add_to(Store::temporary().map_err(error)?)?)));
        }
        let (py, inputs) = (self.files.py(), source::inputs(&self.files, self.on_error.as_ref())?);
        let (filter, tally) = py.detach(|| inputs.into_filter(choices)).map_err(|error| {
            if error.kind() == io::ErrorKind::InvalidInput {
                value_error(error)
            } else {
                error.into()
            }
        })?;
        source::warn_of(py, &tally.unwrap_or_default()).map(|()| filter)
    }

    fn add_to(&self, mut store: Store) -> PyResult<Store> {
        let (py, inputs) = (self.files.py(), source::inputs(&self.files, self.on_error.as_ref())?);
        let mut tally = py.detach(|| store.load(inputs))?;
        let mut writer = store.writer();
        for (name, batches) in &self.tables {
            let mut number = 0;
            for batch in batches.try_iter()? {
                let mut records = Vec::new();
                for row in batch?.try_iter()? {
                    number += 1;
                    if let Err(cause) = read_row(&row?, &mut tally, &mut records)? {
                        let cause = io::Error::other(format!("row {number}: {cause}"));
                        let damage = Damage { input: name.clone(), offset: Some(number), cause };
                        source::report(py, damage, self.on_error.as_ref().map(Bound::as_unbound))?;
                    }
                }
                py.detach(|| records.into_iter().try_for_each(|it| writer.add(it)))
                    .map_err(error)?;
                py.check_signals()?;
            }
        }
        py.detach(|| writer.finish()).map_err(error)?;
        source::warn_of(py, &tally).map(|()| store)
    }
}

/// Reads a row of either kind of table, or says what is wrong with it.
fn read_row(
    row: &Bound<'_, PyAny>,
    tally: &mut Tally,
    records: &mut Vec<Record>,
) -> PyResult<Result<(), String>> {
    let row = row.cast::<PyDict>()?;
    if row.contains("address")? {
        records.push(row.extract::<CaptureRow>()?.into());
        return Ok(Ok(()));
    }
    let cell = |name| row.get_item(name).map(|value| value.filter(|it| !it.is_none()));
    let Some(site) = cell("site")? else { return Ok(Err("it has no site".into())) };
    let (site, body) = (convert::string(&convert::bytes(&site)?), cell("body")?);
    let body = body.as_ref().map(convert::bytes).transpose()?;
    let status = cell("status")?.map(|it| it.py().get_type::<PyFloat>().call1((it,))?.extract());
    let Ok(status) = status.transpose() else {
        return Ok(Err("its status is not a number".into()));
    };
    let date = cell("date")?.as_ref().map(convert::date_text).transpose()?;
    let row = TableRow { site: &site, body: body.as_deref(), status, date: date.as_deref() };
    Ok(row.for_each_capture(|capture| {
        tally.note(capture, &Options::new().with_size_limit(Options::MAX_SIZE_LIMIT));
        records.extend(capture.to_record());
    }))
}

#[pyfunction]
pub(crate) fn add_to_store(py: Python<'_>, path: PathBuf, sources: Sources<'_>) -> PyResult<u64> {
    let store = sources.add_to(py.detach(|| Store::create(path)).map_err(error)?)?;
    store.count_origins().map_err(error)
}

/// One origin that stands for `origin` and all its twins.
#[pyfunction]
pub(crate) fn family(origin: String) -> String {
    store::twins(&origin).min().filter(|twin| *twin < origin).unwrap_or(origin)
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
#[derive(Default, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct CaptureRow {
    address: String,
    date: i64,
    status: Option<u16>,
    access: String,
    body: Option<Vec<u8>>,
    hash: Option<Vec<u8>>,
    truncated: bool,
    target: Option<String>,
    names: Vec<i64>,
    refers_to: Vec<i64>,
}

impl From<Record> for CaptureRow {
    fn from(Record { address, date, status, reply, names }: Record) -> Self {
        let (address, access, names) = (address.into(), reply.as_str().into(), names.into());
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

impl From<CaptureRow> for Record {
    fn from(row: CaptureRow) -> Self {
        let body = row.body.map(|body| Body::new(body, row.truncated));
        let reply =
            Reply::from_columns(&row.access, body, row.target.as_deref(), row.refers_to.into());
        let (address, names) = (row.address.into(), row.names.into());
        Self { address, date: row.date, status: row.status, reply, names }
    }
}
