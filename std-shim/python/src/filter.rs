//! The native half of `robotgate.Filter`.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pythonize::{depythonize, pythonize};
use robotgate::store::{Choices, Date, Decision, Filter, Reason, Report, Store, parse_uses};

use crate::convert::{self, value_error};
use crate::{agent, store};

/// The attributes of `robotgate._types.Settings`.
#[derive(FromPyObject)]
struct Settings<'py> {
    agents: Vec<Bound<'py, PyAny>>,
    purposes: Vec<String>,
    signals: Vec<String>,
    as_of: Option<Bound<'py, PyAny>>,
    allow_unknown: bool,
    allow_twins: bool,
    allow_unreachable: bool,
    dialect: String,
    size_limit: Option<usize>,
}

impl Settings<'_> {
    fn choices(self) -> PyResult<Choices> {
        self.signals.iter().try_for_each(|it| parse_uses(it).map(drop)).map_err(value_error)?;
        let Self { signals, allow_unknown, allow_twins, allow_unreachable, .. } = self;
        let options = convert::options(&self.dialect, self.size_limit)?;
        let chosen = agent::choose(&self.agents, &self.purposes, self.as_of.as_ref())?;
        Ok(Choices { signals, options, allow_unknown, allow_twins, allow_unreachable, ..chosen })
    }
}

#[pyclass(module = "robotgate._native", frozen)]
pub(crate) struct Judge {
    filter: Filter,
    tally: Mutex<Report>,
}

impl Judge {
    fn new(filter: Filter) -> Self {
        Self { tally: filter.tally().into(), filter }
    }

    fn tally(&self) -> MutexGuard<'_, Report> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Judges and counts rows without holding the GIL, and gives `finish` their decisions.
    fn decide<'a, T: Send>(
        &'a self,
        py: Python<'_>,
        urls: &[impl AsRef<[u8]> + Sync],
        dates: Option<&[impl AsRef<[u8]> + Sync]>,
        finish: impl FnOnce(Vec<Decision<'a>>) -> T + Send,
    ) -> PyResult<T> {
        if dates.is_some_and(|dates| dates.len() != urls.len()) {
            return Err(value_error("there must be one date for each URL"));
        }
        let (finished, bad_date) = py.detach(|| {
            let date_at = |at: usize| {
                dates
                    .map_or(Ok(Date::LATEST), |it| String::from_utf8_lossy(it[at].as_ref()).parse())
            };
            let dates: Vec<_> = (0..urls.len()).map(date_at).collect();
            let rows = urls
                .iter()
                .zip(&dates)
                .map(|(url, it)| (url, *it.as_ref().unwrap_or(&Date::LATEST)));
            let mut decisions =
                self.filter.check_dated(&rows.collect::<Vec<_>>()).map_err(store::error)?;
            let mut tally = self.tally();
            for ((decision, url), date) in decisions.iter_mut().zip(urls).zip(&dates) {
                if date.is_err() {
                    *decision = self.filter.unreadable_row();
                }
                tally.add(url, decision);
            }
            drop(tally);
            PyResult::Ok((finish(decisions), dates.into_iter().find_map(Result::err)))
        })?;
        if let Some(error) = bad_date {
            convert::warn(py, format_args!("rows with a bad date are held back: {error}"))?;
        }
        Ok(finished)
    }
}

/// Any type will do for dates that are not given.
const NO_DATES: Option<&[&[u8]]> = None;

#[pymethods]
impl Judge {
    /// Opens a store or a compiled filter, or loads archives and tables into a temporary one.
    #[staticmethod]
    fn of_sources(settings: Settings<'_>, sources: store::Sources<'_>) -> PyResult<Self> {
        sources.into_filter(&settings.choices()?).map(Self::new)
    }

    #[staticmethod]
    fn of_image(settings: Settings<'_>, image: &[u8]) -> PyResult<Self> {
        Ok(Self::new(
            settings.choices()?.apply(Filter::new(Store::from_bytes(image).map_err(store::error)?)),
        ))
    }

    fn count_origins(&self) -> PyResult<u64> {
        self.filter.count_origins().map_err(store::error)
    }

    fn compile(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.filter.compile(path)).map_err(store::error)
    }

    /// The store's path, or the image of a temporary one.
    fn saved(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        match (self.filter.path(), self.filter.store()) {
            (None, Some(store)) => {
                py.detach(|| store.to_bytes()).map_err(store::error)?.into_py_any(py)
            }
            (path, _) => path.into_py_any(py),
        }
    }

    fn report<'py>(
        &self,
        py: Python<'py>,
        date_field: Option<&str>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut report = py.detach(|| self.filter.report()).map_err(store::error)?;
        if let Some(name) = date_field {
            report.set_date_field(name);
        }
        report.merge(&self.tally()).map_err(value_error)?;
        Ok(pythonize(py, &report)?)
    }

    /// The decision on each URL. With `only_rejects`, it is `None` for those that pass.
    fn check<'py>(
        &self,
        py: Python<'py>,
        urls: Vec<Bound<'py, PyAny>>,
        dates: Option<Vec<Bound<'py, PyAny>>>,
        only_rejects: bool,
    ) -> PyResult<Vec<Option<Bound<'py, PyAny>>>> {
        let dates: Option<PyResult<Vec<_>>> =
            dates.map(|it| it.iter().map(convert::date_text).collect());
        let decisions =
            self.decide(py, &texts(&urls)?, dates.transpose()?.as_deref(), |all| all)?;
        let wanted =
            decisions.iter().map(|it| Some(it).filter(|it| !(only_rejects && it.is_allowed())));
        wanted.map(|it| it.map(|it| convert::plain(py, "Decision", it)).transpose()).collect()
    }

    fn are_allowed(
        &self,
        py: Python<'_>,
        urls: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<Vec<Option<bool>>> {
        let answer = |it: &Decision<'_>| {
            (it.is_allowed() || it.reason() != Reason::Unknown).then(|| it.is_allowed())
        };
        self.decide(py, &texts(&urls)?, NO_DATES, |all| all.iter().map(answer).collect())
    }

    /// Takes the buffers of Arrow `large_binary` arrays, and gives the decisions as JSON Lines.
    fn check_column(
        &self,
        py: Python<'_>,
        urls: Column<'_>,
        dates: Option<Column<'_>>,
    ) -> PyResult<Vec<u8>> {
        let dates = dates.as_ref().map(cells).transpose()?;
        self.decide(py, &cells(&urls)?, dates.as_deref(), |decisions| {
            let mut lines = Vec::new();
            for decision in decisions {
                serde_json::to_writer(&mut lines, &decision).map_err(value_error)?;
                lines.push(b'\n');
            }
            Ok(lines)
        })?
    }
}

/// The offsets and the data.
type Column<'py> = (Bound<'py, PyBytes>, Bound<'py, PyBytes>);

fn cells<'a>((offsets, data): &'a Column<'_>) -> PyResult<Vec<&'a [u8]>> {
    let offset = |bytes| usize::try_from(i64::from_ne_bytes(bytes)).ok();
    let spans = offsets.as_bytes().as_chunks().0.windows(2);
    let cells: Option<_> =
        spans.map(|it| data.as_bytes().get(offset(it[0])?..offset(it[1])?)).collect();
    cells.ok_or_else(|| value_error("the column's offsets are malformed"))
}

fn texts<'a>(urls: &'a [Bound<'_, PyAny>]) -> PyResult<Vec<Cow<'a, [u8]>>> {
    urls.iter().map(|url| convert::url_or_null(url).map(Option::unwrap_or_default)).collect()
}

/// Add up the reports of several shards, which must have the same policy and store.
#[pyfunction]
pub(crate) fn add_reports<'py>(reports: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let mut all = reports.try_iter()?.map(|report| PyResult::Ok(depythonize::<Report>(&report?)?));
    let mut sum = all.next().ok_or_else(|| value_error("there is no report to add up"))??;
    all.try_for_each(|report| sum.merge(&report?).map_err(value_error))?;
    Ok(pythonize(reports.py(), &sum)?)
}
