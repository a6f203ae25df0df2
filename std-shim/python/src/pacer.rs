//! Turns for each origin's requests. `robotgate.fetch` does the sleeping.

use std::time::Duration;

use pyo3::prelude::*;
use robotgate::fetch::{self, Pace};
use robotgate::origin::OriginBuf;

use crate::convert::{self, value_error};
use crate::exchange;

#[pyclass(module = "robotgate._native", frozen)]
pub(crate) struct Pacer(fetch::Pacer);

#[pymethods]
impl Pacer {
    #[new]
    fn new(default_gap: f64, cap: f64) -> PyResult<Self> {
        Ok(Self(fetch::Pacer::new(pace(default_gap, cap)?)))
    }

    /// Takes the turn, or returns the seconds to wait and whether the cap cut them.
    fn take_turn(&self, url: &str, delay: Option<f64>) -> PyResult<Option<(f64, bool)>> {
        let delay = delay.map(|seconds| duration("delay", seconds)).transpose()?;
        let wait = self.0.take_turn(&OriginBuf::of(url).map_err(value_error)?, delay).err();
        Ok(wait.map(|wait| (wait.duration().as_secs_f64(), wait.is_capped())))
    }

    fn report(&self, url: &Bound<'_, PyAny>, reply: &Bound<'_, PyAny>) -> PyResult<bool> {
        let origin = OriginBuf::of(&convert::url(url)?).map_err(value_error)?;
        Ok(self.0.report(&origin, &exchange::response(reply)?))
    }
}

pub(crate) fn pace(default_gap: f64, cap: f64) -> PyResult<Pace> {
    let pace = Pace::new().with_default_gap(duration("default_gap", default_gap)?);
    Ok(pace.with_cap(duration("cap", cap)?))
}

pub(crate) fn duration(name: &str, seconds: f64) -> PyResult<Duration> {
    if seconds >= 0.0 {
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    } else {
        Err(value_error(format!("{name} must be zero or more seconds")))
    }
}
