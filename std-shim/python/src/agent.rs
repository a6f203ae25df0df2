//! A crawler's names, and the known crawlers.

use pyo3::prelude::*;
use pyo3::types::PyString;
use robotgate::crawlers::Crawler;
use robotgate::store::Choices;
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

/// Reads whom to judge for, and up to when.
pub(crate) fn choose(
    agents: &[Bound<'_, PyAny>],
    purposes: &[String],
    as_of: Option<&Bound<'_, PyAny>>,
) -> PyResult<Choices> {
    let labelled = |given: &Bound<'_, PyAny>| {
        let agent = extract(given)?;
        Ok((given.extract().unwrap_or_else(|_| agent.to_string()), agent))
    };
    let purposes = purposes.iter().flat_map(|list| list.split(',')).map(str::parse);
    Ok(Choices {
        agents: agents.iter().map(labelled).collect::<PyResult<_>>()?,
        purposes: purposes.collect::<Result<_, _>>().map_err(value_error)?,
        as_of: as_of
            .map(|date| convert::date_text(date)?.parse().map_err(value_error))
            .transpose()?,
        ..Choices::default()
    })
}

fn parse(py: Python<'_>, names: &str, exact: bool) -> PyResult<robotgate::Agent> {
    let parse = if exact { robotgate::Agent::exact } else { robotgate::Agent::new };
    let agent = parse(names).map_err(value_error)?;
    if let Some(doubt) = user_agent::doubt(names) {
        convert::warn(py, doubt)?;
    }
    Ok(agent)
}

/// Return the known search and AI crawlers.
#[pyfunction]
pub(crate) fn crawlers(py: Python<'_>) -> PyResult<Vec<Bound<'_, PyAny>>> {
    Crawler::ALL.iter().map(|crawler| convert::plain(py, "Crawler", crawler)).collect()
}
