//! One agent's rules.

use pyo3::prelude::*;
use robotgate::Robots;

use crate::convert::{self, Reduced, value_error};
use crate::verdict::Verdict;
use crate::{agent, analysis, exchange};

/// Judge one URL by a robots.txt file. For more than one, make `Rules`.
#[pyfunction]
#[pyo3(signature = (text, agent, url, *, dialect = "lenient", size_limit = None))]
pub(crate) fn check(
    text: &Bound<'_, PyAny>,
    agent: &Bound<'_, PyAny>,
    url: &Bound<'_, PyAny>,
    dialect: &str,
    size_limit: Option<usize>,
) -> PyResult<Verdict> {
    Rules::new(text, agent, dialect, size_limit)?.check(url)
}

/// One agent's rules from a robots.txt file. Parsing cannot fail, whatever the text.
#[pyclass(module = "robotgate", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Rules(pub(crate) robotgate::Rules, Option<Box<NoFile>>);

/// The outcome and the cause of a fetch that brought no file. The rules then only stand in for it.
type NoFile = (String, String);

impl From<robotgate::Rules> for Rules {
    fn from(rules: robotgate::Rules) -> Self {
        Self(rules, None)
    }
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (text, agent, *, dialect = "lenient", size_limit = None))]
    fn new(
        text: &Bound<'_, PyAny>,
        agent: &Bound<'_, PyAny>,
        dialect: &str,
        size_limit: Option<usize>,
    ) -> PyResult<Self> {
        let (agent, options) = (agent::extract(agent)?, convert::options(dialect, size_limit)?);
        let file = convert::bytes(text)?;
        let rules = robotgate::Rules::parse_with(&file, &agent, &options);
        // Only a file that has no rule for the agent is worth a second reading.
        if rules.is_empty() || rules.is_utf16() {
            convert::warn_about(text.py(), &Robots::parse_with(file, &options))?;
        }
        Ok(rules.into())
    }

    /// Take an HTTP client's response to a GET of robots.txt, with its redirects followed.
    ///
    /// A 2xx has the rules, a 4xx allows everything, and a 429 or a 5xx disallows everything.
    #[staticmethod]
    #[pyo3(signature = (response, agent, *, dialect = "lenient", size_limit = None))]
    fn from_response(
        response: &Bound<'_, PyAny>,
        agent: &Bound<'_, PyAny>,
        dialect: &str,
        size_limit: Option<usize>,
    ) -> PyResult<Self> {
        let (agent, options) = (agent::extract(agent)?, convert::options(dialect, size_limit)?);
        match exchange::read(response, &options)? {
            (_, Ok(robots)) => {
                convert::warn_about(response.py(), &robots)?;
                Ok(robots.for_agent(&agent).into())
            }
            (outcome, Err(cause)) => {
                let rules = robotgate::Rules::without_file(outcome.access(), options.dialect());
                Ok(Self(rules, Some(Box::new((outcome.as_str().into(), cause)))))
            }
        }
    }

    /// `found`, or for a response that brought no file, `unavailable` or `unreachable`.
    #[getter]
    fn outcome(&self) -> &str {
        self.1.as_deref().map_or("found", |(outcome, _)| outcome)
    }

    /// Why the response brought no file, in words.
    #[getter]
    fn cause(&self) -> Option<&str> {
        self.1.as_deref().map(|(_, cause)| &**cause)
    }

    /// Say whether a URL or a path may be fetched.
    fn is_allowed(&self, url: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.0.is_allowed(convert::url(url)?))
    }

    /// Answer `is_allowed` for many URLs. A long list is judged without holding the GIL.
    fn are_allowed(&self, urls: &Bound<'_, PyAny>) -> PyResult<Vec<bool>> {
        convert::judge_all(urls, |url| self.0.is_allowed(url))
    }

    /// Say whether a URL or a path may be fetched, and why.
    fn check(&self, url: &Bound<'_, PyAny>) -> PyResult<Verdict> {
        let verdict = Verdict::from(self.0.check(convert::url(url)?));
        Ok(if self.1.is_some() { verdict.by_outcome(self.outcome()) } else { verdict })
    }

    /// Say whether the content signals permit a use of `url`, such as `ai-train`, if they speak of it.
    fn permits(&self, key: &str, url: &Bound<'_, PyAny>) -> PyResult<Option<bool>> {
        Ok(self.0.terms().permits(key, convert::url(url)?))
    }

    /// Return what changes in effect if `new` replaces these rules, for every URL.
    fn diff<'py>(&self, py: Python<'py>, new: &Self) -> PyResult<Vec<Bound<'py, PyAny>>> {
        analysis::changes(py, &py.detach(|| self.0.diff(&new.0)))
    }

    /// How much of the site may be fetched: `all`, `some`, `none` or, very rarely, `undecided`.
    #[getter]
    fn reach(&self) -> &'static str {
        self.0.reach().as_str()
    }

    /// The `allow` and `disallow` records that the agent obeys, in order, without empty ones.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let class = convert::plain_type(py, "Record")?;
        let records = self.0.iter().map(|(rule, line)| {
            let field = if rule.allows() { "allow" } else { "disallow" };
            class.call1((line, field, convert::string(rule.pattern())))
        });
        records.collect()
    }

    /// The seconds to wait between requests. Of several delays, the longest.
    #[getter]
    fn crawl_delay(&self) -> Option<f64> {
        convert::crawl_delay(&self.0)
    }

    /// The slowest request rate, which is safe at any hour.
    #[getter]
    fn request_rate<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.terms().request_rate().map(|rate| convert::request_rate(py, rate)).transpose()
    }

    /// Every part of the day in which visits are welcome.
    #[getter]
    fn visit_times<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.terms().visit_times().map(|window| convert::visit_time(py, window)).collect()
    }

    /// Which groups the agent obeys: `named`, `star` or `none`.
    #[getter]
    fn selection(&self) -> &'static str {
        self.0.selection().as_str()
    }

    // Not `__len__`, which would make `if rules:` false for a file that allows everything.
    /// How many rules the agent obeys.
    #[getter]
    fn rule_count(&self) -> usize {
        self.0.len()
    }

    /// Whether the file went on past the size limit.
    #[getter]
    fn truncated(&self) -> bool {
        self.0.is_truncated()
    }

    fn __repr__(&self) -> String {
        format!("<robotgate.Rules selection='{}' rule_count={}>", self.selection(), self.0.len())
    }

    fn __sizeof__(&self) -> usize {
        size_of::<Self>() + self.0.heap_size()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (String, Option<NoFile>)> {
        let stored = serde_json::to_string(&self.0).map_err(value_error)?;
        convert::reduce::<Self, _>(py, (stored, self.1.as_deref().cloned()))
    }

    #[staticmethod]
    #[pyo3(name = "_restore", signature = (stored, no_file = None))]
    fn restore(stored: &str, no_file: Option<NoFile>) -> PyResult<Self> {
        Ok(Self(serde_json::from_str(stored).map_err(value_error)?, no_file.map(Box::new)))
    }
}
