//! Error codes.

use core::ffi::c_char;

/// `ROBOTGATE_OK`, or one of `ROBOTGATE_ERROR_*`. Later releases may add more.
pub type robotgate_error = i32;

/// The call did what was asked. That does not say that a URL is allowed.
pub const ROBOTGATE_OK: robotgate_error = 0;
/// A pointer is NULL.
pub const ROBOTGATE_ERROR_NULL: robotgate_error = 1;
/// A buffer is too short.
pub const ROBOTGATE_ERROR_SHORT_BUFFER: robotgate_error = 2;
/// A struct was not set up, or has been finished.
pub const ROBOTGATE_ERROR_NOT_READY: robotgate_error = 3;
/// A length, dialect, policy or failure is out of range, or the dialect was left out of this build.
pub const ROBOTGATE_ERROR_RANGE: robotgate_error = 4;
/// The agent is a whole browser-style header, a purpose, several known crawlers or one among other
/// words. Or it is not UTF-8, or has over 7 names or 120 bytes.
pub const ROBOTGATE_ERROR_AGENT: robotgate_error = 5;
/// The URL lacks a scheme or an ASCII host, or its port is malformed.
pub const ROBOTGATE_ERROR_ORIGIN: robotgate_error = 6;
/// The stored bytes are erased, half written or damaged.
pub const ROBOTGATE_ERROR_NOTHING_STORED: robotgate_error = 7;
/// The stored bytes are of a later format.
pub const ROBOTGATE_ERROR_UNKNOWN_VERSION: robotgate_error = 8;
/// The record is for another origin, agent or dialect.
pub const ROBOTGATE_ERROR_FOREIGN: robotgate_error = 9;
/// The buffer holds the record that the site is using.
pub const ROBOTGATE_ERROR_OVERLAP: robotgate_error = 10;
/// The site has no rules that apply now.
pub const ROBOTGATE_ERROR_NO_RULES: robotgate_error = 11;
/// The file is UTF-16, or its rules overflowed their buffer, so the crawl delay and the signals are not known.
pub const ROBOTGATE_ERROR_NOT_KNOWN: robotgate_error = 12;

pub(crate) type Result<T> = core::result::Result<T, robotgate_error>;

/// Lets the body of a C function use `?`.
#[inline(always)]
pub(crate) fn attempt(body: impl FnOnce() -> Result<()>) -> robotgate_error {
    body().err().unwrap_or(ROBOTGATE_OK)
}

/// A sentence for people. It is never NULL, and lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_error_message(error: robotgate_error) -> *const c_char {
    let message = match error {
        ROBOTGATE_OK => c"no error",
        ROBOTGATE_ERROR_NULL => c"a pointer is NULL",
        ROBOTGATE_ERROR_SHORT_BUFFER => c"a buffer is too short",
        ROBOTGATE_ERROR_NOT_READY => c"a struct was not set up, or has been finished",
        ROBOTGATE_ERROR_RANGE => c"this build knows no such length, dialect, policy or failure",
        ROBOTGATE_ERROR_AGENT => {
            c"the agent must be one crawler's name, like Googlebot, with at most 6 fallbacks"
        }
        ROBOTGATE_ERROR_ORIGIN => c"the URL must start like https://host:443/, with an ASCII host",
        ROBOTGATE_ERROR_NOTHING_STORED => c"the stored bytes are erased, half written or damaged",
        ROBOTGATE_ERROR_UNKNOWN_VERSION => c"the stored bytes are of a later format",
        ROBOTGATE_ERROR_FOREIGN => c"the record is for another origin, agent or dialect",
        ROBOTGATE_ERROR_OVERLAP => c"the buffer holds the record that the site is using",
        ROBOTGATE_ERROR_NO_RULES => c"the site has no rules that apply now",
        ROBOTGATE_ERROR_NOT_KNOWN => {
            c"the file is UTF-16 or overflowed, so the delay and signals are not known"
        }
        _ => c"unknown error",
    };
    message.as_ptr()
}
