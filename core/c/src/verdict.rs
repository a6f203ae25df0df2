//! The answers.

use core::ffi::c_char;
use core::mem::MaybeUninit;
use core::ptr;
use core::time::Duration;

use robotgate_core::Verdict;

use crate::error::{Result, attempt, robotgate_error};
use crate::lent;

/// Whether a URL may be fetched, and why. After an error it is disallowed, for the reason `error`.
#[repr(C)]
pub struct robotgate_verdict {
    is_allowed: bool,
    /// What decided: `rule`, `no_rule`, `robots_txt`, `ambiguous_url`, `url_too_long`, `overflow`, `utf16`,
    /// `other_origin`, or the outcome of a fetch. It ends in NUL, and lasts for ever.
    reason: *const c_char,
    /// The deciding rule's pattern within the borrowed text, with no NUL after it; or NULL.
    rule: *const c_char,
    rule_len: usize,
    /// The deciding rule's line, from 1. It is 0 without a rule, and after a stream.
    line: usize,
}

/// The body of a function that gives a verdict.
pub(crate) fn give<'a>(
    result: Option<&mut MaybeUninit<robotgate_verdict>>,
    decide: impl FnOnce() -> Result<Verdict<'a>>,
) -> robotgate_error {
    let refusal = robotgate_verdict {
        is_allowed: false,
        reason: c"error".as_ptr(),
        rule: ptr::null(),
        rule_len: 0,
        line: 0,
    };
    attempt(|| {
        let result = lent::preset(result, refusal)?;
        let verdict = decide()?;
        *result = robotgate_verdict {
            is_allowed: verdict.is_allowed(),
            reason: c_name(verdict.reason().as_str()),
            rule: verdict.rule().map_or(ptr::null(), |rule| rule.as_ptr().cast()),
            rule_len: verdict.rule().map_or(0, <[u8]>::len),
            line: verdict.line().unwrap_or(0),
        };
        Ok(())
    })
}

/// The name of a reason or an outcome, with a NUL after it.
pub(crate) fn c_name(name: &str) -> *const c_char {
    const NAMES: &[u8] =
        b"rule\0no_rule\0robots_txt\0ambiguous_url\0url_too_long\0overflow\0utf16\0\
        other_origin\0not_fetched\0found\0unavailable\0unreachable\0last_good_copy\0given_up\0";
    let found = NAMES.split(|&byte| byte == 0).find(|&it| it == name.as_bytes());
    found.map_or(c"other".as_ptr(), |it| it.as_ptr().cast())
}

/// A crawl delay in milliseconds, rounded up and saturating. It is 0 where there is none.
pub(crate) fn millis(delay: Option<Duration>) -> u32 {
    let delay = delay.unwrap_or_default();
    let seconds = u32::try_from(delay.as_secs()).unwrap_or(u32::MAX);
    seconds.saturating_mul(1000).saturating_add(delay.subsec_nanos().div_ceil(1_000_000))
}
