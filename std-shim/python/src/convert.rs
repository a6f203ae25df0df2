//! Conversions between Python's values and the engine's.

use std::borrow::Cow;
use std::fmt::Display;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyList, PyString, PyTime};
use pythonize::pythonize;
use robotgate::{Options, Robots, TimeWindow};
use serde::Serialize;

/// How many URLs of a batch are judged each time that the GIL is released.
const BATCH: usize = 4096;

pub(crate) fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Issues a `UserWarning`, which is an error only if the program's filters make it one.
pub(crate) fn warn(py: Python<'_>, message: impl Display) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (message.to_string(),)).map(drop)
}

/// Warns of a file that was not understood. The text never varies, so Python shows it only once.
pub(crate) fn warn_about(py: Python<'_>, robots: &Robots) -> PyResult<()> {
    robots.problem().map_or(Ok(()), |problem| warn(py, format_args!("robots.txt {problem}")))
}

pub(crate) fn type_error(expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("expected {expected}, not {name}")),
        Err(error) => error,
    }
}

/// Borrows a `str` as UTF-8, or `bytes` as they are.
pub(crate) fn bytes<'a>(text: &'a Bound<'_, PyAny>) -> PyResult<Cow<'a, [u8]>> {
    if let Ok(text) = text.cast::<PyString>() {
        if let Ok(text) = text.to_str() {
            return Ok(text.as_bytes().into());
        }
        // Lone surrogates usually stand for bytes that were not UTF-8. Any other becomes such
        // bytes too, and never a `?`, which would end a URL's host or path.
        let encode = |errors| text.call_method1("encode", ("utf-8", errors));
        let bytes = encode("surrogateescape").or_else(|_| encode("surrogatepass"))?;
        Ok(bytes.extract::<Vec<u8>>()?.into())
    } else if let Ok(bytes) = text.cast::<PyBytes>() {
        Ok(bytes.as_bytes().into())
    } else if let Ok(bytes) = text.cast::<PyByteArray>() {
        Ok(bytes.to_vec().into())
    } else {
        Err(type_error("str or bytes", text))
    }
}

/// [`bytes`], or the text of a URL object, such as those of `urllib.parse`, httpx and yarl.
pub(crate) fn url<'a>(url: &'a Bound<'_, PyAny>) -> PyResult<Cow<'a, [u8]>> {
    bytes(url).or_else(|_| {
        let text = if url.hasattr("geturl")? {
            url.call_method0("geturl")?
        } else if url.hasattr("scheme")? && url.hasattr("path")? {
            url.str()?.into_any()
        } else {
            return Err(type_error("str or bytes, or a URL object", url));
        };
        Ok(bytes(&text)?.into_owned().into())
    })
}

pub(crate) fn string(bytes: &[u8]) -> String {
    robotgate::text::to_str(bytes).into_owned()
}

pub(crate) fn options(dialect: &str, size_limit: Option<usize>) -> PyResult<Options> {
    let dialect = dialect.parse().map_err(value_error)?;
    let size_limit = size_limit.unwrap_or(Options::DEFAULT_SIZE_LIMIT);
    if size_limit > Options::MAX_SIZE_LIMIT {
        return Err(value_error(format!("size_limit is at most {}", Options::MAX_SIZE_LIMIT)));
    }
    Ok(Options::new().with_dialect(dialect).with_size_limit(size_limit))
}

/// A date or a datetime in ISO 8601, or else the value's own text. A null has none.
pub(crate) fn date_text(date: &Bound<'_, PyAny>) -> PyResult<String> {
    if date.hasattr("isoformat")? {
        date.call_method0("isoformat")?.extract()
    } else if date.is_none() {
        Ok(String::new())
    } else {
        date.str()?.extract()
    }
}

/// The items of an argument that may be a single one.
pub(crate) fn one_or_many<'py>(
    items: &Bound<'py, PyAny>,
    is_one: bool,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    if is_one { Ok(vec![items.clone()]) } else { items.try_iter()?.collect() }
}

/// Puts every URL to `judge`, and lets other threads run if there are many. A null gets the default.
pub(crate) fn judge_all<T: Default + Send>(
    urls: &Bound<'_, PyAny>,
    judge: impl Fn(&[u8]) -> T + Sync,
) -> PyResult<Vec<T>> {
    /// So few are judged sooner than a thread would be woken, and gathering them costs a fifth more.
    const FEW: usize = 256;
    if let Some(list) = urls.cast_exact::<PyList>().ok().filter(|it| it.len() <= FEW) {
        let mut answers = Vec::with_capacity(list.len());
        for item in list {
            answers.push(
                match item.cast_exact::<PyString>().ok().and_then(|it| it.to_str().ok()) {
                    Some(url) => judge(url.as_bytes()),
                    None => url_or_null(&item)?.as_deref().map(&judge).unwrap_or_default(),
                },
            );
        }
        return Ok(answers);
    }
    let is_text = urls.is_instance_of::<PyString>() || urls.is_instance_of::<PyBytes>();
    if is_text || urls.hasattr("geturl")? {
        return Err(PyTypeError::new_err("expected an iterable of URLs, not one URL"));
    }
    let py = urls.py();
    let (mut urls, mut answers) = (urls.try_iter()?, Vec::new());
    loop {
        let mut objects = Vec::with_capacity(urls.size_hint().0.min(BATCH));
        for object in urls.by_ref().take(BATCH) {
            objects.push(object?);
        }
        let mut batch = Vec::with_capacity(objects.len());
        for object in &objects {
            batch.push(url_or_null(object)?);
        }
        py.detach(|| {
            answers.extend(batch.iter().map(|url| url.as_deref().map(&judge).unwrap_or_default()));
        });
        if batch.len() < BATCH {
            return Ok(answers);
        }
        py.check_signals()?;
    }
}

/// A URL, unless it is a column's missing value: `None`, NaN or pandas' `NA`.
pub(crate) fn url_or_null<'a>(item: &'a Bound<'_, PyAny>) -> PyResult<Option<Cow<'a, [u8]>>> {
    url(item).map(Some).or_else(|error| {
        let is_null = item.is_none()
            || item.extract().is_ok_and(f64::is_nan)
            || item.get_type().name()? == "NAType";
        if is_null { Ok(None) } else { Err(error) }
    })
}

/// One of the plain types in `robotgate._types`.
pub(crate) fn plain_type<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("robotgate._types")?.getattr(name)
}

/// An instance of [`plain_type`], with the fields that `value` has in JSON.
pub(crate) fn plain<'py>(
    py: Python<'py>,
    name: &str,
    value: &impl Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    plain_type(py, name)?.call((), Some(pythonize(py, value)?.cast()?))
}

pub(crate) fn crawl_delay(rules: &robotgate::Rules) -> Option<f64> {
    rules.crawl_delay().map(|delay| delay.as_secs_f64())
}

pub(crate) fn request_rate(
    py: Python<'_>,
    rate: robotgate::RequestRate,
) -> PyResult<Bound<'_, PyAny>> {
    let (start, end) = rate.window().map(|window| times(py, window)).transpose()?.unzip();
    plain_type(py, "RequestRate")?.call1((rate.requests(), rate.period().as_secs(), start, end))
}

pub(crate) fn visit_time(py: Python<'_>, window: TimeWindow) -> PyResult<Bound<'_, PyAny>> {
    plain_type(py, "VisitTime")?.call1(times(py, window)?)
}

fn times(py: Python<'_>, window: TimeWindow) -> PyResult<(Bound<'_, PyTime>, Bound<'_, PyTime>)> {
    // Python has no 24:00.
    let time =
        |minute: u16| PyTime::new(py, (minute / 60 % 24) as u8, (minute % 60) as u8, 0, 0, None);
    Ok((time(window.start())?, time(window.end())?))
}

/// What `__reduce__` returns: the class's `_restore` method, and its arguments.
pub(crate) type Reduced<'py, Args> = PyResult<(Bound<'py, PyAny>, Args)>;

pub(crate) fn reduce<T: pyo3::PyTypeInfo, Args>(py: Python<'_>, args: Args) -> Reduced<'_, Args> {
    Ok((py.get_type::<T>().getattr("_restore")?, args))
}
