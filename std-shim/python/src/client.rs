//! The library's HTTP client, on a thread of its own. `robotgate._client` waits for its results.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use robotgate::fetch::{self, Request, Response};
use robotgate::store::Store;
use robotgate::{Agent, tags};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Mutex;
use tokio::task::AbortHandle;

use crate::cache::Answer;
use crate::convert::{self, value_error};
use crate::page::Page;
use crate::{agent, exchange, pacer};

pyo3::create_exception!(
    robotgate.fetch,
    VisitError,
    PyOSError,
    "A URL was passed over. If robots.txt refused it, `answer` says how, and is otherwise `None`."
);

#[pyclass(module = "robotgate._native", frozen)]
pub(crate) struct Client {
    inner: fetch::Client,
    agent: Agent,
    runtime: Option<Runtime>,
}

#[pyclass(module = "robotgate._native", frozen)]
pub(crate) struct Crawl(Arc<Mutex<fetch::Crawl>>);

/// Work that is under way.
#[pyclass(module = "robotgate._native", frozen)]
pub(crate) struct Task(AbortHandle);

#[pymethods]
impl Task {
    fn cancel(&self) {
        self.0.abort();
    }
}

#[pymethods]
impl Client {
    #[new]
    fn new(
        agent: &Bound<'_, PyAny>,
        user_agent: Option<String>,
        store: Option<PathBuf>,
        seconds: [f64; 3],
    ) -> PyResult<Self> {
        let [timeout, default_gap, cap] = seconds;
        let (agent, mut cache) = (agent::extract(agent)?, fetch::Cache::default());
        if let Some(path) = store {
            let store = Store::create(path).map_err(|it| PyOSError::new_err(it.to_string()))?;
            cache = cache.with_store(store);
        }
        let builder = fetch::Client::builder(&user_agent.unwrap_or_else(|| agent.to_string()))
            .with_cache(cache)
            .with_pace(pacer::pace(default_gap, cap)?)
            .with_timeout(pacer::duration("timeout", timeout)?);
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        Ok(Self { inner: builder.build().map_err(value_error)?, agent, runtime: Some(runtime) })
    }

    fn visit(&self, url: &Bound<'_, PyAny>, on_end: Py<PyAny>) -> PyResult<Task> {
        let request = Request::new(&exchange::as_requested(url)?, tags::Page::SIZE_LIMIT);
        let (request, client, agent) =
            (request.map_err(value_error)?, self.inner.clone(), self.agent);
        Ok(self.spawn(on_end, async move {
            let (request, response) = client.visit_to_the_end(&agent, request).await?;
            Ok(Some(Visit { url: request.url().into(), response, agent }))
        }))
    }

    fn crawl(&self, url: &Bound<'_, PyAny>) -> PyResult<Crawl> {
        let crawl = self.inner.crawl(&self.agent, &exchange::as_requested(url)?);
        Ok(Crawl(Arc::new(crawl.map_err(value_error)?.into())))
    }

    fn step(&self, crawl: &Crawl, on_end: Py<PyAny>) -> Task {
        let (crawl, agent) = (Arc::clone(&crawl.0), self.agent);
        self.spawn(on_end, async move {
            let visit = crawl.lock().await.next().await.transpose()?;
            Ok(visit.map(|it| Visit {
                url: it.url().into(),
                response: it.response().clone(),
                agent,
            }))
        })
    }
}

impl Client {
    /// Calls `on_end` with the visit, with `None` at a crawl's end, or with a `VisitError`.
    fn spawn(
        &self,
        on_end: Py<PyAny>,
        work: impl Future<Output = Result<Option<Visit>, fetch::VisitError>> + Send + 'static,
    ) -> Task {
        let task = self.runtime.as_ref().expect("it lasts until the drop").spawn(async move {
            let outcome = work.await;
            Python::try_attach(|py| {
                let called = match outcome {
                    Ok(visit) => on_end.call1(py, (visit,)),
                    Err(error) => exception(py, &error).and_then(|it| on_end.call1(py, (it,))),
                };
                called.map_err(|error| error.write_unraisable(py, None))
            });
        });
        Task(task.abort_handle())
    }
}

/// Waiting for the thread, which may be waiting for the GIL, would never end.
impl Drop for Client {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

fn exception<'py>(py: Python<'py>, error: &fetch::VisitError) -> PyResult<Bound<'py, PyAny>> {
    let exception = VisitError::new_err(error.to_string()).into_value(py).into_bound(py);
    let answer = error.answer().map(|it| Answer { answer: it.clone(), url: error.url().into() });
    exception.setattr("url", error.url())?;
    exception.setattr("answer", answer)?;
    Ok(exception.into_any())
}

/// A page that was fetched.
#[pyclass(module = "robotgate.fetch", frozen)]
pub(crate) struct Visit {
    /// The page's own URL, after any redirect.
    #[pyo3(get)]
    url: String,
    response: Response,
    agent: Agent,
}

#[pymethods]
impl Visit {
    /// The HTTP status.
    #[getter]
    fn status(&self) -> Option<u16> {
        self.response.status()
    }

    /// Each header's name, in lower case, and its value.
    #[getter]
    fn headers(&self) -> Vec<(&str, String)> {
        self.response.all_headers().map(|(name, value)| (name, convert::string(value))).collect()
    }

    /// The body of a success, with any compression undone.
    #[getter]
    fn body(&self) -> &[u8] {
        self.response.body()
    }

    /// Whether the body went on past the limit.
    #[getter]
    fn truncated(&self) -> bool {
        self.response.is_truncated()
    }

    /// The page's links and signals.
    #[getter]
    fn page(&self) -> PyResult<Page> {
        self.response.page().map(Page).map_err(value_error)
    }

    /// What the crawler may do with the page.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.page()?.tags_for(py, &self.agent)
    }

    fn __repr__(&self) -> String {
        format!("<robotgate.fetch.Visit {}: {}>", self.url, self.response.cause())
    }
}
