//! A whole file.

use std::fs::File;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyString;
use robotgate::Field;

use crate::convert::{self, Reduced};
use crate::rules::Rules;
use crate::{agent, analysis, exchange, lint, source};

/// A whole robots.txt file, for many agents or for its sitemaps and other records.
#[pyclass(module = "robotgate", frozen)]
pub(crate) struct Robots(pub(crate) robotgate::Robots);

#[pymethods]
impl Robots {
    #[new]
    #[pyo3(signature = (text, *, dialect = "lenient", size_limit = None))]
    fn new(text: &Bound<'_, PyAny>, dialect: &str, size_limit: Option<usize>) -> PyResult<Self> {
        let robots = Self::restore(text, dialect, size_limit)?;
        convert::warn_about(text.py(), &robots.0)?;
        Ok(robots)
    }

    /// Read a file, and no more of it than counts.
    #[staticmethod]
    #[pyo3(signature = (path, *, dialect = "lenient", size_limit = None))]
    fn from_path(
        py: Python<'_>,
        path: PathBuf,
        dialect: &str,
        size_limit: Option<usize>,
    ) -> PyResult<Self> {
        let options = convert::options(dialect, size_limit)?;
        let read = || Ok(robotgate::Robots::from_reader_with(File::open(&path)?, &options)?);
        let robots = py.detach(read).map_err(|error| source::os_error(error, path.display()))?;
        convert::warn_about(py, &robots)?;
        Ok(Self(robots))
    }

    /// Return what one response to a GET of robots.txt comes to, and the file if there is one.
    #[staticmethod]
    #[pyo3(name = "_of_response")]
    fn of_response(response: &Bound<'_, PyAny>) -> PyResult<(&'static str, Option<Self>)> {
        let (outcome, robots) = exchange::read(response, &robotgate::Options::new())?;
        Ok((outcome.as_str(), robots.ok().map(Self)))
    }

    /// Return the rules that `agent` obeys.
    fn for_agent(&self, agent: &Bound<'_, PyAny>) -> PyResult<Rules> {
        Ok(self.0.for_agent(&agent::extract(agent)?).into())
    }

    /// Return the mistakes in the file, in its order.
    fn lint<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        lint::findings(py, &py.detach(|| self.0.lint()))
    }

    /// Return what changes in effect if `new` replaces this file, for `agents` or every crawler.
    #[pyo3(signature = (new, agents = None))]
    fn diff<'py>(
        &self,
        py: Python<'py>,
        new: &Self,
        agents: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let Some(agents) = agents else {
            return analysis::changes(py, &py.detach(|| self.0.diff(&new.0)));
        };
        let is_one = agents.is_instance_of::<PyString>() || agents.is_instance_of::<agent::Agent>();
        let agents = convert::one_or_many(agents, is_one)?;
        let agents = agents.iter().map(agent::extract).collect::<PyResult<Vec<_>>>()?;
        if agents.is_empty() {
            return Err(convert::value_error("agents is empty: give None for every crawler"));
        }
        analysis::changes(py, &py.detach(|| self.0.diff_for(&new.0, &agents)))
    }

    /// The sitemap URLs.
    #[getter]
    fn sitemaps(&self) -> Vec<String> {
        self.0.sitemaps().map(convert::string).collect()
    }

    /// Every record, known or not. A known field has its usual spelling.
    #[getter]
    fn records<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let class = convert::plain_type(py, "Record")?;
        let records = self.0.records().map(|record| {
            let field = match record.field() {
                Field::Unknown => convert::string(record.name()).to_lowercase(),
                known => known.as_str().to_owned(),
            };
            class.call1((record.line(), field, convert::string(record.value())))
        });
        records.collect()
    }

    /// Whether the file went on past the size limit.
    #[getter]
    fn truncated(&self) -> bool {
        self.0.document().is_truncated()
    }

    /// Why the file may allow more than its author meant, in words, if it was not understood.
    #[getter]
    fn problem(&self) -> Option<String> {
        self.0.problem().map(|problem| problem.to_string())
    }

    /// Return the agent that the file addresses the crawler with this `User-Agent` header as.
    #[pyo3(name = "_agent_of")]
    fn agent_of(&self, header: &Bound<'_, PyAny>) -> PyResult<agent::Agent> {
        agent::of_header(header, &self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Vec<u8>, &'static str, usize)> {
        let options = self.0.options();
        let text = self.0.to_bytes();
        convert::reduce::<Self, _>(py, (text, options.dialect().as_str(), options.size_limit()))
    }

    #[staticmethod]
    #[pyo3(name = "_restore")]
    fn restore(
        text: &Bound<'_, PyAny>,
        dialect: &str,
        size_limit: Option<usize>,
    ) -> PyResult<Self> {
        let options = convert::options(dialect, size_limit)?;
        Ok(Self(robotgate::Robots::parse_with(convert::bytes(text)?, &options)))
    }
}
