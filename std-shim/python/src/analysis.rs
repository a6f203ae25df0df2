//! The changes between two files, as plain values.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::pythonize;
use robotgate::analysis::Change;

use crate::convert;

pub(crate) fn changes<'py>(py: Python<'py>, all: &[Change]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (make, seen) = (convert::plain_type(py, "Change")?.getattr("_from_json")?, PyDict::new(py));
    all.iter().map(|change| make.call1((pythonize(py, change)?, &seen))).collect()
}
