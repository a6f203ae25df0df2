//! Requests for Python's HTTP clients to make, and what came of them.

use std::net::IpAddr;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use robotgate::fetch::{self, Failure, Outcome};
use robotgate::{Options, Robots, text};

use crate::convert::{self, value_error};

/// One GET, to be made with a timeout and without following redirects.
#[pyclass(module = "robotgate.fetch", frozen)]
pub(crate) struct Request(pub(crate) fetch::Request);

#[pymethods]
impl Request {
    /// The whole URL.
    #[getter]
    fn url(&self) -> &str {
        self.0.url()
    }

    /// The headers to send, besides the client's own.
    #[getter]
    fn headers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let headers = PyDict::new(py);
        // Python's clients do not notice compressed data that breaks off, nor bound what it inflates to.
        headers.set_item("Accept-Encoding", "identity")?;
        for (name, value) in self.0.headers() {
            headers.set_item(name, convert::string(value))?;
        }
        Ok(headers)
    }

    /// How many bytes of the body are wanted, counted after decompression.
    #[getter]
    fn body_limit(&self) -> usize {
        self.0.body_limit()
    }

    /// Say whether the guard on private addresses lets this request go to an IP address.
    fn may_connect_to(&self, address: &Bound<'_, PyAny>) -> PyResult<bool> {
        let address: IpAddr = address.str()?.to_str()?.parse().map_err(value_error)?;
        Ok(self.0.may_connect_to(address))
    }

    #[getter(_refused_address)]
    fn refused_address(&self) -> Option<String> {
        self.0.refused_address().map(|address| address.to_string())
    }

    fn __repr__(&self) -> String {
        format!("<robotgate.fetch.Request {}>", self.url())
    }
}

/// Reads a `Response` or a `Failure` of `robotgate._http`.
pub(crate) fn response(reply: &Bound<'_, PyAny>) -> PyResult<fetch::Response> {
    let mut response = if let Some(kind) = reply.getattr_opt("kind")? {
        let failure = match kind.extract()? {
            "broken_body" => Failure::BrokenBody,
            "refused_redirect" => Failure::RefusedRedirect,
            _ => Failure::Connection,
        };
        let detail = reply.getattr("detail")?;
        fetch::Response::failure(failure, convert::string(&convert::bytes(&detail)?))
    } else {
        fetch::Response::http(reply.getattr("status")?.extract()?)
    };
    for header in reply.getattr("headers")?.try_iter()? {
        let (name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>) = header?.extract()?;
        let name = convert::string(&convert::bytes(&name)?);
        response = response.with_header(&name, convert::bytes(&value)?);
    }
    Ok(response.with_body(convert::bytes(&reply.getattr("body")?)?))
}

/// Reads any client's response, with up to `limit` bytes of its body.
pub(crate) fn receive(foreign: &Bound<'_, PyAny>, limit: usize) -> PyResult<fetch::Response> {
    response(&foreign.py().import("robotgate._http")?.call_method1("receive", (foreign, limit))?)
}

/// What one response to a GET of robots.txt comes to: the outcome, and the file or else the cause.
pub(crate) fn read(
    foreign: &Bound<'_, PyAny>,
    options: &Options,
) -> PyResult<(Outcome, Result<Robots, String>)> {
    let mut response = receive(foreign, text::max_read_limit(options))?;
    let (outcome, robots) =
        response.read_robots(options).ok_or_else(|| match response.status() {
            Some(304) => value_error("a 304 holds no file: keep the rules that it confirms"),
            _ => value_error("the response is a redirect: let the client follow redirects"),
        })?;
    Ok((outcome, robots.ok_or_else(|| cause(outcome, response.detail()).unwrap_or_default())))
}

/// Why a fetch brought no rules, in words.
pub(crate) fn cause(outcome: Outcome, detail: Option<&str>) -> Option<String> {
    let cause = outcome.cause()?;
    Some(detail.map_or_else(|| cause.to_string(), |detail| format!("{cause} ({detail})")))
}

/// Return a whole URL as a client will request it, with its dot segments resolved.
pub(crate) fn as_requested(url: &Bound<'_, PyAny>) -> PyResult<String> {
    let request = fetch::Request::new(&convert::string(&convert::url(url)?), 0);
    Ok(request.map_err(value_error)?.url().into())
}
