//! The native half of `robotgate.Filter`.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use robotgate::Options;
use robotgate::store::{Decision, Filter, Reason, Store};

use crate::convert::{self, value_error};
use crate::store::{self, Site};
use crate::{agent, source};

/// The attributes of `robotgate._types.Settings`.
#[derive(FromPyObject)]
struct Settings<'py> {
    agents: Vec<Bound<'py, PyAny>>,
    signals: Vec<String>,
    allow_unknown: bool,
    allow_unreachable: bool,
    dialect: String,
    size_limit: Option<usize>,
}

impl Settings<'_> {
    /// Calls `open`, which may take long, only once the settings are known to be sound.
    fn judge(self, open: impl FnOnce(&Options) -> PyResult<Store>) -> PyResult<Judge> {
        let options = convert::options(&self.dialect, self.size_limit)?;
        let agents: PyResult<Vec<_>> = self.agents.iter().map(agent::extract_labelled).collect();
        let agents = agents?;
        let mut filter = Filter::new(open(&options)?)
            .with_options(&options)
            .with_unknown_allowed(self.allow_unknown)
            .with_unreachable_allowed(self.allow_unreachable);
        for (label, agent) in agents {
            filter = filter.with_agent(label, &agent);
        }
        Ok(Judge(self.signals.into_iter().fold(filter, Filter::with_signal)))
    }
}

#[pyclass(module = "robotgate._native", frozen)]
pub(crate) struct Judge(Filter);

#[pymethods]
impl Judge {
    /// Opens a store, or loads archives into a temporary one.
    #[staticmethod]
    fn of_sources(
        settings: Settings<'_>,
        sources: &Bound<'_, PyAny>,
        on_error: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let py = sources.py();
        let judge = settings.judge(|options| {
            let inputs = source::inputs(sources, on_error)?;
            let (store, tally) = py.detach(|| inputs.into_store(options))?;
            source::warn_of(py, &tally.unwrap_or_default())?;
            Ok(store)
        })?;
        if judge.0.store().count_origins().map_err(store::error)? == 0 {
            convert::warn(py, "the sources hold no site's robots.txt, so every origin is unknown")?;
        }
        Ok(judge)
    }

    #[staticmethod]
    fn of_image(settings: Settings<'_>, image: &[u8]) -> PyResult<Self> {
        settings.judge(|_| Store::from_bytes(image).map_err(store::error))
    }

    #[staticmethod]
    fn of_sites(py: Python<'_>, settings: Settings<'_>, sites: Vec<Site>) -> PyResult<Self> {
        settings.judge(|_| py.detach(|| store::of_sites(sites)).map_err(store::error))
    }

    /// The store's path, or the image of a temporary one.
    fn saved(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        match self.0.store().path() {
            Some(path) => path.into_py_any(py),
            None => py.detach(|| self.0.store().to_bytes()).map_err(store::error)?.into_py_any(py),
        }
    }

    fn check<'py>(&self, url: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, url) = (url.py(), convert::url(url)?);
        let decision = py.detach(|| self.0.check(url)).map_err(store::error)?;
        convert::plain(py, "Decision", &decision)
    }

    fn are_allowed(
        &self,
        py: Python<'_>,
        urls: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<Vec<Option<bool>>> {
        let urls = urls.iter().map(|url| convert::url_or_null(url).map(Option::unwrap_or_default));
        let urls = urls.collect::<PyResult<Vec<_>>>()?;
        let decisions = py.detach(|| self.0.check_all(&urls)).map_err(store::error)?;
        let answer = |it: &Decision<'_>| {
            (it.is_allowed() || it.reason() != Reason::Unknown).then(|| it.is_allowed())
        };
        Ok(decisions.iter().map(answer).collect())
    }

    /// Takes the buffers of an Arrow `large_binary` array, and gives the decisions as JSON Lines.
    fn check_column(&self, py: Python<'_>, offsets: &[u8], data: &[u8]) -> PyResult<Vec<u8>> {
        py.detach(|| {
            let offset = |bytes| usize::try_from(i64::from_ne_bytes(bytes)).ok();
            let spans = offsets.as_chunks().0.windows(2);
            let urls: Option<Vec<_>> =
                spans.map(|span| data.get(offset(span[0])?..offset(span[1])?)).collect();
            let urls = urls.ok_or_else(|| value_error("the column's offsets are malformed"))?;
            let mut lines = Vec::new();
            for decision in self.0.check_all(&urls).map_err(store::error)? {
                serde_json::to_writer(&mut lines, &decision).map_err(value_error)?;
                lines.push(b'\n');
            }
            Ok(lines)
        })
    }
}
