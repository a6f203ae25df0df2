//! A crawler's names, and the known crawlers.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use robotgate::user_agent;

use crate::convert::{self, Reduced, type_error, value_error};

/// A crawler's name, or a comma list of names in fallback order.
///
/// A known crawler gets its documented fallbacks unless `exact` is set, and `ignore_star` skips
/// the `*` group. A plain `str` serves wherever neither is needed.
#[pyclass(module = "robotgate", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Agent(robotgate::Agent);

#[pymethods]
impl Agent {
    #[new]
    #[pyo3(signature = (names, *, exact = false, ignore_star = false))]
    fn new(py: Python<'_>, names: &str, exact: bool, ignore_star: bool) -> PyResult<Self> {
        let agent = parse(py, names, exact)?;
        Ok(Self(if ignore_star { agent.ignoring_star() } else { agent }))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let names = PyString::new(py, &self.0.to_string()).repr()?;
        let star = if self.0.follows_star() { "" } else { ", ignore_star=True" };
        Ok(format!("Agent({names}, exact=True{star})"))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (String, bool)> {
        convert::reduce::<Self, _>(py, (self.0.to_string(), !self.0.follows_star()))
    }

    #[staticmethod]
    #[pyo3(name = "_restore")]
    fn restore(py: Python<'_>, names: &str, ignore_star: bool) -> PyResult<Self> {
        Self::new(py, names, true, ignore_star)
    }
}

/// Reads a `str` or an `Agent`.
pub(crate) fn extract(agent: &Bound<'_, PyAny>) -> PyResult<robotgate::Agent> {
    if let Ok(names) = agent.cast::<PyString>() {
        parse(agent.py(), names.to_str()?, false)
    } else if let Ok(agent) = agent.cast::<Agent>() {
        Ok(agent.get().0)
    } else {
        Err(type_error("str or Agent", agent))
    }
}

/// The agent that a file addresses the crawler with this `User-Agent` header as.
pub(crate) fn of_header(header: &Bound<'_, PyAny>, robots: &robotgate::Robots) -> PyResult<Agent> {
    let header = convert::string(&convert::bytes(header)?);
    Ok(Agent(user_agent::resolve(&header, &robots.document())))
}

/// Reads a `str` or an `Agent`, with what results should call it.
pub(crate) fn extract_labelled(given: &Bound<'_, PyAny>) -> PyResult<(String, robotgate::Agent)> {
    let agent = extract(given)?;
    Ok((given.extract().unwrap_or_else(|_| agent.to_string()), agent))
}

fn parse(py: Python<'_>, names: &str, exact: bool) -> PyResult<robotgate::Agent> {
    let parse = if exact { robotgate::Agent::exact } else { robotgate::Agent::new };
    let agent = parse(names).map_err(value_error)?;
    if let Some(doubt) = user_agent::doubt(names) {
        convert::warn(py, doubt)?;
    }
    Ok(agent)
}

/// A known crawler. Its `name` serves as an agent, which then has its fallbacks.
#[pyclass(module = "robotgate", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Crawler(&'static robotgate::crawlers::Crawler);

#[pymethods]
impl Crawler {
    /// Its name in a `user-agent` line.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// Who runs it.
    #[getter]
    fn operator(&self) -> &'static str {
        self.0.operator()
    }

    /// What it mainly fetches pages for, such as `search` or `ai_training`.
    #[getter]
    fn purpose(&self) -> &'static str {
        self.0.purpose().as_str()
    }

    /// The names whose groups it obeys if none has its own.
    #[getter]
    fn fallbacks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.agent().names().skip(1).collect::<Vec<_>>())
    }

    /// Whether it obeys the `*` group if no other applies.
    #[getter]
    fn follows_star(&self) -> bool {
        self.0.agent().follows_star()
    }

    /// The address of the operator's page about it.
    #[getter]
    fn page(&self) -> &'static str {
        self.0.page()
    }

    /// Whether its name and purpose were checked against that page, or a copy or digest of it.
    #[getter]
    fn confirmed(&self) -> bool {
        self.0.is_confirmed()
    }

    fn __repr__(&self) -> String {
        format!("<robotgate.Crawler name='{}' purpose='{}'>", self.name(), self.purpose())
    }
}

/// Return the known search and AI crawlers.
#[pyfunction]
pub(crate) fn crawlers() -> Vec<Crawler> {
    robotgate::crawlers::Crawler::ALL.iter().map(Crawler).collect()
}
