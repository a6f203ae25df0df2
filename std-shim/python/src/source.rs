//! Opens paths and file objects, and turns damage in them into exceptions.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use pyo3::create_exception;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use robotgate::scan::{self, Capture, Damage, Input, Inputs, Tally};

use crate::convert::{self, type_error};

create_exception!(
    robotgate,
    ArchiveError,
    PyValueError,
    "A damaged part of an archive, which starts at the byte `offset`, or the row of a table with that number."
);

pub(crate) type Stream = Box<dyn Read + Send + Sync>;

/// How the kind of a source is told: [`Input::new`] or [`Input::archive`].
pub(crate) type Opener = fn(String, Stream) -> Input<Stream>;

/// An open archive or file, and what to do about damage in it.
pub(crate) struct Source {
    input: Input<Stream>,
    /// A class that holds a source must show this to the garbage collector.
    pub(crate) on_error: Option<Py<PyAny>>,
}

impl Source {
    /// Opens a path, or borrows a binary file object.
    pub(crate) fn open(
        source: &Bound<'_, PyAny>,
        opener: Opener,
        name: Option<String>,
        on_error: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let (stream, default_name): (Stream, _) = if let Some((name, file)) = file_object(source)? {
            (Box::new(file), name)
        } else {
            let path = path(source)?;
            let file = File::open(&path).map_err(|error| os_error(error, path.display()))?;
            (Box::new(file), path.to_string_lossy().into_owned())
        };
        let on_error = on_error.cloned().map(Bound::unbind);
        Ok(Self { input: opener(name.unwrap_or(default_name), stream), on_error })
    }

    /// What `read` makes of the next capture, without holding the GIL.
    pub(crate) fn next<T: Send>(
        &mut self,
        py: Python<'_>,
        mut read: impl FnMut(&Capture<'_>) -> T + Send,
    ) -> PyResult<Option<T>> {
        loop {
            match py.detach(|| Some(self.input.next_capture()?.map(|it| read(&it)))).transpose() {
                Ok(found) => return Ok(found),
                Err(damage) => report(py, damage, self.on_error.as_ref())?,
            }
        }
    }
}

/// The inputs of an argument that is one source or many. Use them without holding the GIL.
pub(crate) fn inputs(
    sources: &Bound<'_, PyAny>,
    on_error: Option<&Bound<'_, PyAny>>,
) -> PyResult<Inputs<'static>> {
    let is_one = sources.hasattr("read")? || sources.extract::<PathBuf>().is_ok();
    let mut list = Vec::new();
    for source in convert::one_or_many(sources, is_one)? {
        list.push(Ok(match file_object(&source)? {
            Some((name, file)) => scan::Source::Reader(name, Box::new(file)),
            None => scan::Source::Path(path(&source)?),
        }));
    }
    let on_error = on_error.cloned().map(Bound::unbind);
    // pyo3 takes an exception out of an I/O error again when that gets back to Python.
    Ok(Inputs::from_sources(list.into_iter())
        .on_progress(|_| Python::attach(|py| py.check_signals().map_err(io::Error::other)))
        .on_damage(move |damage| {
            Python::attach(|py| report(py, damage, on_error.as_ref())).map_err(io::Error::other)
        }))
}

pub(crate) fn warn_of(py: Python<'_>, tally: &Tally) -> PyResult<()> {
    tally.warnings().try_for_each(|warning| convert::warn(py, warning))
}

fn file_object(source: &Bound<'_, PyAny>) -> PyResult<Option<(String, FileObject)>> {
    Ok(source.hasattr("read")?.then(|| {
        let name = source.getattr("name").and_then(|name| name.extract());
        (name.unwrap_or_else(|_| "<stream>".to_owned()), FileObject(source.clone().unbind()))
    }))
}

fn path(source: &Bound<'_, PyAny>) -> PyResult<PathBuf> {
    source.extract().map_err(|_| type_error("a path or a file", source))
}

/// Passes damage to `on_error`, or raises it. An I/O error is always raised.
pub(crate) fn report(py: Python<'_>, damage: Damage, on_error: Option<&Py<PyAny>>) -> PyResult<()> {
    let Some(offset) = damage.offset else { return Err(os_error(damage.cause, damage.input)) };
    let exception = ArchiveError::new_err(damage.to_string());
    exception.value(py).setattr("offset", offset)?;
    match on_error {
        Some(on_error) => on_error.call1(py, (exception.value(py),)).map(drop),
        None => Err(exception),
    }
}

/// The exception that Python's own `open` would raise, which names the file.
pub(crate) fn os_error(error: io::Error, path: impl Display) -> PyErr {
    match error.raw_os_error() {
        Some(code) if cfg!(unix) => {
            PyOSError::new_err((code, error.kind().to_string(), path.to_string()))
        }
        _ => error.into(),
    }
}

pub(crate) struct FileObject(pub(crate) Py<PyAny>);

impl Read for FileObject {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let read = |py: Python<'_>| {
            let chunk = self.0.bind(py).call_method1("read", (into.len(),))?;
            let bytes = chunk.cast::<PyBytes>().ok().map(PyBytesMethods::as_bytes);
            let fitting = bytes.and_then(|bytes| Some((bytes, into.get_mut(..bytes.len())?)));
            let (bytes, into) =
                fitting.ok_or_else(|| type_error("bytes from a file in binary mode", &chunk))?;
            into.copy_from_slice(bytes);
            PyResult::Ok(bytes.len())
        };
        Python::attach(read).map_err(io::Error::other)
    }
}
