//! A page's robots tags and links.

use pyo3::prelude::*;
use pyo3::types::PyFrozenSet;
use robotgate::Agent;
use robotgate::tags::{self, Flag, ImagePreview};

use crate::convert::{self, value_error};
use crate::{agent, exchange};

/// The `<meta name="robots">` tags, `X-Robots-Tag` headers and links of one page.
///
/// `headers` is the value of each such header. Meta tags count anywhere, as they do for Google, or
/// only in `<head>` if `body_tags` is false.
#[pyclass(module = "robotgate", frozen)]
pub(crate) struct Page(pub(crate) tags::Page);

impl Page {
    pub(crate) fn tags_for<'py>(
        &self,
        py: Python<'py>,
        agent: &Agent,
    ) -> PyResult<Bound<'py, PyAny>> {
        let tags = self.0.tags(agent);
        convert::plain_type(py, "Tags")?.call1((
            tags.may_index(),
            tags.may_follow(),
            PyFrozenSet::new(py, tags.flags().map(Flag::as_str))?,
            tags.max_snippet(),
            tags.max_video_preview(),
            tags.max_image_preview().map(ImagePreview::as_str),
            tags.unavailable_after(),
        ))
    }

    fn checked(py: Python<'_>, page: tags::Page) -> PyResult<Self> {
        if page.is_truncated() {
            let limit = tags::Page::SIZE_LIMIT >> 20;
            convert::warn(py, format_args!("only the first {limit} MiB of the page were read"))?;
        }
        Ok(Self(page))
    }
}

#[pymethods]
impl Page {
    #[new]
    #[pyo3(signature = (html = None, *, headers = None, body_tags = true))]
    fn new(
        py: Python<'_>,
        html: Option<&Bound<'_, PyAny>>,
        headers: Option<&Bound<'_, PyAny>>,
        body_tags: bool,
    ) -> PyResult<Self> {
        let html = html.map(convert::bytes).transpose()?.unwrap_or_default();
        // The headers still count, whatever the document is.
        let page = tags::Page::read(&html).or_else(|error| {
            convert::warn(py, format_args!("the page's meta tags may be missed: {error}"))?;
            PyResult::Ok(tags::Page::parse(&html))
        });
        let mut page = page?.with_body_tags(body_tags);
        if let Some(headers) = headers {
            // Iterating over a response's whole headers would read their names as tags.
            if headers.hasattr("items")? {
                return Err(convert::type_error("the values of X-Robots-Tag", headers));
            }
            for header in convert::one_or_many(headers, convert::bytes(headers).is_ok())? {
                page = page.with_header(convert::bytes(&header)?);
            }
        }
        Self::checked(py, page)
    }

    /// Read an HTTP client's response: all its headers, and its body if that is HTML.
    #[staticmethod]
    #[pyo3(signature = (response, *, body_tags = true))]
    fn from_response(response: &Bound<'_, PyAny>, body_tags: bool) -> PyResult<Self> {
        let (py, response) =
            (response.py(), exchange::receive(response, tags::Page::SIZE_LIMIT + 1)?);
        if !matches!(response.status(), Some(200..300)) {
            let why =
                response.status().map_or(response.cause().to_string(), |it| format!("HTTP {it}"));
            return Err(value_error(format!("the response holds no page: {why}")));
        }
        Self::checked(py, response.page().map_err(value_error)?.with_body_tags(body_tags))
    }

    /// Say what `agent` may do with the page.
    fn tags<'py>(&self, agent: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.tags_for(agent.py(), &agent::extract(agent)?)
    }

    /// Return the page's links in order, each with whether `agent` may follow it.
    fn links<'py>(&self, agent: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (class, agent) = (convert::plain_type(agent.py(), "Link")?, agent::extract(agent)?);
        let links = self.0.links(&agent);
        links
            .map(|it| class.call1((it.href(), it.may_follow(), it.is_ugc(), it.is_sponsored())))
            .collect()
    }

    /// The `href` of the first `<base>`, which relative links start from.
    #[getter]
    fn base(&self) -> Option<&str> {
        self.0.base()
    }

    /// The pairs of the `Content-Signal` and `Content-Usage` headers, such as `ai-train=no`.
    #[getter]
    fn signals(&self) -> Vec<String> {
        self.0.signals().map(|it| it.to_string()).collect()
    }

    /// The address of the terms for text and data mining.
    #[getter]
    fn tdm_policy(&self) -> Option<String> {
        self.0.tdm_policy().map(convert::string)
    }
}
