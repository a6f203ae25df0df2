//! The cache, which `robotgate.fetch` drives one request at a time, and its answers.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use robotgate::fetch::{self, Lookup, Policy};
use robotgate::origin::OriginBuf;
use robotgate::store::Store;

use crate::agent;
use crate::convert::{self, value_error};
use crate::exchange::{self, Request};
use crate::robots::Robots;
use crate::rules::Rules;

#[pyclass(module = "robotgate._native", frozen)]
pub(crate) struct Cache {
    cache: fetch::Cache,
    /// Each call brings the time, so that Python's clock is never read without the GIL.
    now: Arc<AtomicU64>,
}

/// A fetch that is under way.
#[pyclass(module = "robotgate._native")]
pub(crate) struct Refresh {
    fetch: Option<fetch::Refresh>,
    url: String,
    #[pyo3(get)]
    request: Py<Request>,
}

#[pymethods]
impl Cache {
    #[new]
    fn new(
        max_bytes: usize,
        store: Option<PathBuf>,
        dialect: &str,
        size_limit: Option<usize>,
        policy: [bool; 4],
    ) -> PyResult<Self> {
        let policy = Policy::new()
            .with_429_as_unavailable(policy[0])
            .with_5xx_as_unavailable(policy[1])
            .with_long_max_age(policy[2])
            .with_google_schedule(policy[3]);
        let now = Arc::new(AtomicU64::new(0));
        let clock = Arc::clone(&now);
        let mut cache = fetch::Cache::new(max_bytes)
            .with_options(&convert::options(dialect, size_limit)?)
            .with_policy(policy)
            .with_clock(move || clock.load(Relaxed));
        if let Some(path) = store {
            let store = Store::create(path).map_err(|it| PyOSError::new_err(it.to_string()))?;
            cache = cache.with_store(store);
        }
        Ok(Self { cache, now })
    }

    /// The answer, if memory alone has it.
    fn recall(
        &self,
        agent: &Bound<'_, PyAny>,
        url: &Bound<'_, PyAny>,
        now: u64,
    ) -> PyResult<Option<Py<PyAny>>> {
        let (py, agent, url) = (url.py(), agent::extract(agent)?, exchange::as_requested(url)?);
        self.now.store(now, Relaxed);
        let answer = py.detach(|| self.cache.recall(&agent, &url));
        answer.map(|answer| step(py, Lookup::Answer(answer), url)).transpose()
    }

    fn look_up(
        &self,
        agent: &Bound<'_, PyAny>,
        url: &Bound<'_, PyAny>,
        now: u64,
    ) -> PyResult<Py<PyAny>> {
        let (py, agent, url) = (url.py(), agent::extract(agent)?, exchange::as_requested(url)?);
        self.now.store(now, Relaxed);
        step(py, py.detach(|| self.cache.look_up(&agent, &url)).map_err(value_error)?, url)
    }

    fn report(
        &self,
        refresh: &mut Refresh,
        reply: &Bound<'_, PyAny>,
        now: u64,
    ) -> PyResult<Py<PyAny>> {
        let (py, response) = (reply.py(), exchange::response(reply)?);
        let fetch = refresh.fetch.take().ok_or_else(|| value_error("it has been reported"))?;
        self.now.store(now, Relaxed);
        step(py, py.detach(|| self.cache.report(fetch, response)), refresh.url.clone())
    }

    fn forget(&self, url: &Bound<'_, PyAny>) -> PyResult<()> {
        let origin = OriginBuf::of(&convert::url(url)?).map_err(value_error)?;
        Ok(url.py().detach(|| self.cache.forget(&origin))?)
    }
}

/// An `Answer` or a `Refresh`.
fn step(py: Python<'_>, lookup: Lookup, url: String) -> PyResult<Py<PyAny>> {
    match lookup {
        Lookup::Answer(answer) => {
            if let Some(error) = answer.store_error() {
                convert::warn(py, format_args!("robots.txt may not be remembered: {error}"))?;
            }
            Answer { answer, url }.into_py_any(py)
        }
        Lookup::Refresh(refresh) => {
            let request = Py::new(py, Request(refresh.request()))?;
            Refresh { fetch: Some(refresh), url, request }.into_py_any(py)
        }
    }
}

/// Whether a URL may be fetched, why, and how long to wait. It is true when the URL is allowed.
#[pyclass(module = "robotgate.fetch", frozen)]
pub(crate) struct Answer {
    pub(crate) answer: fetch::Answer,
    /// The URL as a client will request it, which is how it was judged.
    #[pyo3(get)]
    pub(crate) url: String,
}

#[pymethods]
impl Answer {
    /// Whether the URL may be fetched.
    #[getter]
    fn allowed(&self) -> bool {
        self.answer.is_allowed()
    }

    /// What decided: as in a `Verdict`, or else the outcome.
    #[getter]
    fn reason(&self) -> &'static str {
        self.answer.verdict().reason().as_str()
    }

    /// The deciding rule's line, from 1.
    #[getter]
    fn line(&self) -> Option<usize> {
        self.answer.verdict().line()
    }

    /// The deciding rule's pattern, as the file wrote it.
    #[getter]
    fn rule(&self) -> Option<String> {
        self.answer.verdict().rule().map(convert::string)
    }

    /// What the fetches of this origin's robots.txt have come to, such as `unreachable`.
    #[getter]
    fn outcome(&self) -> &'static str {
        self.answer.outcome().as_str()
    }

    /// The HTTP status that ended the latest fetch, unless it failed.
    #[getter]
    fn status(&self) -> Option<u16> {
        self.answer.status()
    }

    /// Why the latest fetch brought no rules, in words.
    #[getter]
    fn cause(&self) -> Option<String> {
        exchange::cause(self.answer.outcome(), self.answer.detail())
    }

    /// The seconds that the site asks for between requests. Leave the waiting to a `Pacer`.
    #[getter]
    fn delay(&self) -> Option<f64> {
        self.answer.delay().map(|delay| delay.as_secs_f64())
    }

    /// The seconds until robots.txt is fetched again.
    #[getter]
    fn expires_in(&self) -> u64 {
        self.answer.expires_in().as_secs()
    }

    /// The agent's rules and signals, if a file applies.
    #[getter]
    fn rules(&self) -> Option<Rules> {
        self.answer.rules().cloned().map(Rules::from)
    }

    /// The whole file, if one applies.
    #[getter]
    fn robots(&self) -> Option<Robots> {
        self.answer.robots().cloned().map(Robots)
    }

    fn __bool__(&self) -> bool {
        self.allowed()
    }

    fn __repr__(&self) -> String {
        let verdict = if self.allowed() { "allowed" } else { "disallowed" };
        format!(
            "<robotgate.fetch.Answer {} {verdict}: {}>",
            self.url,
            self.answer.verdict().reason()
        )
    }
}
