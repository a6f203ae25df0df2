//! A lint report as plain values.

use pyo3::prelude::*;
use pythonize::pythonize;
use robotgate::lint::Report;

use crate::convert;

pub(crate) fn findings<'py>(py: Python<'py>, report: &Report) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let make = convert::plain_type(py, "Finding")?.getattr("_from_json")?;
    report.findings().iter().map(|finding| make.call1((pythonize(py, finding)?,))).collect()
}
