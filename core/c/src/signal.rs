//! What content signals say about a use.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use robotgate_core::Terms;

use crate::error::{ROBOTGATE_ERROR_RANGE, Result, attempt, robotgate_error};
use crate::lent;

/// One of `ROBOTGATE_SIGNAL_*`. Signals never change a verdict.
pub type robotgate_signal = u32;

/// The site refuses that use. It is also the answer for a URL that cannot be judged, or after an error.
pub const ROBOTGATE_SIGNAL_NO: robotgate_signal = 0;
/// The site permits it.
pub const ROBOTGATE_SIGNAL_YES: robotgate_signal = 1;
/// No signal speaks of it.
pub const ROBOTGATE_SIGNAL_UNSTATED: robotgate_signal = 2;

/// The body of a function that gives a signal.
///
/// # Safety
/// As for [`lent::string`] and [`lent::bytes`].
pub(crate) unsafe fn give<'a>(
    signal: Option<&mut MaybeUninit<robotgate_signal>>,
    key: *const c_char,
    (url, url_len): (*const c_char, usize),
    terms: impl FnOnce() -> Result<Terms<'a>>,
) -> robotgate_error {
    attempt(|| {
        let signal = lent::preset(signal, ROBOTGATE_SIGNAL_NO)?;
        // SAFETY: that is promised.
        let (key, url) = unsafe { (lent::string(key)?, lent::bytes(url, url_len)?) };
        let permits = terms()?.permits(key.ok_or(ROBOTGATE_ERROR_RANGE)?, url);
        *signal = match permits {
            Some(true) => ROBOTGATE_SIGNAL_YES,
            Some(false) => ROBOTGATE_SIGNAL_NO,
            None => ROBOTGATE_SIGNAL_UNSTATED,
        };
        Ok(())
    })
}
