//! A site's fetch state, and the numbers for policies and failures.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use robotgate_core::fetch::{Access, Failure, Policy, State, StateError};

use crate::error::{
    ROBOTGATE_ERROR_NOTHING_STORED, ROBOTGATE_ERROR_NULL, ROBOTGATE_ERROR_RANGE,
    ROBOTGATE_ERROR_UNKNOWN_VERSION, Result, attempt, robotgate_error,
};
use crate::{lent, verdict};

/// A bit of a policy, which is 0 by default: read 429 like any other 4xx, as RFC 9309 does.
pub const ROBOTGATE_POLICY_429_AS_UNAVAILABLE: u32 = 1;
/// A bit of a policy: read 5xx as 404, for a site that is known to answer so for missing pages.
pub const ROBOTGATE_POLICY_5XX_AS_UNAVAILABLE: u32 = 2;
/// A bit of a policy: let a response's headers keep it for longer than 24 hours.
pub const ROBOTGATE_POLICY_LONG_MAX_AGE: u32 = 4;
/// A bit of a policy: follow Google's schedule for a site that is unreachable.
pub const ROBOTGATE_POLICY_GOOGLE_SCHEDULE: u32 = 8;

/// The response arrived whole, or as far as it could count.
pub const ROBOTGATE_FAILURE_NONE: u32 = 0;
/// The host's name did not resolve.
pub const ROBOTGATE_FAILURE_DNS: u32 = 1;
/// The connection was refused or lost, or did not speak the protocol.
pub const ROBOTGATE_FAILURE_CONNECTION: u32 = 2;
/// The TLS handshake failed, or the certificate is not trusted.
pub const ROBOTGATE_FAILURE_TLS: u32 = 3;
/// The deadline passed.
pub const ROBOTGATE_FAILURE_TIMEOUT: u32 = 4;
/// The body broke off, or was badly chunked or compressed.
pub const ROBOTGATE_FAILURE_BROKEN_BODY: u32 = 5;
/// A redirect led to a scheme or an address that the client must not visit.
pub const ROBOTGATE_FAILURE_REFUSED_REDIRECT: u32 = 6;

/// Everything is disallowed.
pub const ROBOTGATE_ACCESS_DISALLOW_ALL: u32 = 0;
/// Everything is allowed.
pub const ROBOTGATE_ACCESS_ALLOW_ALL: u32 = 1;
/// Ask the rules of the body last found.
pub const ROBOTGATE_ACCESS_BY_RULES: u32 = 2;

/// What is known about one origin's robots.txt, apart from its body.
///
/// These bytes are its stored form, which is the same on every platform. They have no checksum: for
/// flash, use a `robotgate_site`.
#[repr(C)]
pub struct robotgate_state {
    pub(crate) bytes: [u8; 23],
}

/// What a state says. After an error a fetch is due, and everything is disallowed.
#[repr(C)]
pub struct robotgate_state_details {
    /// When the file should be fetched again.
    due_at: u64,
    /// `not_fetched`, `found`, `unavailable`, `unreachable`, `last_good_copy` or `given_up`.
    /// It ends in NUL, and lasts for ever.
    outcome: *const c_char,
    /// One of `ROBOTGATE_ACCESS_*`.
    access: u32,
    /// Whether to fetch now. That is also so if the clock has been set back past the last fetch.
    is_due: bool,
    /// Whether the body last found must be kept, because it applies or may come to apply again.
    has_copy: bool,
}

/// Finds what a state says at the time `now`, in seconds on any clock that keeps running.
#[unsafe(no_mangle)]
pub extern "C" fn robotgate_state_read(
    state: Option<&robotgate_state>,
    now: u64,
    details: Option<&mut MaybeUninit<robotgate_state_details>>,
) -> robotgate_error {
    let describe = |state: State| robotgate_state_details {
        due_at: state.due_at(),
        outcome: verdict::c_name(state.outcome().as_str()),
        access: match state.outcome().access() {
            Access::DisallowAll => ROBOTGATE_ACCESS_DISALLOW_ALL,
            Access::AllowAll => ROBOTGATE_ACCESS_ALLOW_ALL,
            Access::ByRules => ROBOTGATE_ACCESS_BY_RULES,
        },
        is_due: state.is_due(now),
        has_copy: state.has_copy(),
    };
    let state = decode(state);
    attempt(|| lent::preset(details, describe(state.unwrap_or_default())).and(state).map(drop))
}

fn decode(state: Option<&robotgate_state>) -> Result<State> {
    State::from_bytes(&state.ok_or(ROBOTGATE_ERROR_NULL)?.bytes).map_err(|error| match error {
        StateError::UnknownVersion(2..=0xFE) => ROBOTGATE_ERROR_UNKNOWN_VERSION,
        _ => ROBOTGATE_ERROR_NOTHING_STORED,
    })
}

pub(crate) fn read_policy(bits: u32) -> Result<Policy> {
    let policy = Policy::new()
        .with_429_as_unavailable(bits & ROBOTGATE_POLICY_429_AS_UNAVAILABLE != 0)
        .with_5xx_as_unavailable(bits & ROBOTGATE_POLICY_5XX_AS_UNAVAILABLE != 0)
        .with_long_max_age(bits & ROBOTGATE_POLICY_LONG_MAX_AGE != 0)
        .with_google_schedule(bits & ROBOTGATE_POLICY_GOOGLE_SCHEDULE != 0);
    (bits < 2 * ROBOTGATE_POLICY_GOOGLE_SCHEDULE).then_some(policy).ok_or(ROBOTGATE_ERROR_RANGE)
}

pub(crate) fn read_failure(failure: u32) -> Result<Option<Failure>> {
    Ok(Some(match failure {
        ROBOTGATE_FAILURE_NONE => return Ok(None),
        ROBOTGATE_FAILURE_DNS => Failure::Dns,
        ROBOTGATE_FAILURE_CONNECTION => Failure::Connection,
        ROBOTGATE_FAILURE_TLS => Failure::Tls,
        ROBOTGATE_FAILURE_TIMEOUT => Failure::Timeout,
        ROBOTGATE_FAILURE_BROKEN_BODY => Failure::BrokenBody,
        ROBOTGATE_FAILURE_REFUSED_REDIRECT => Failure::RefusedRedirect,
        _ => return Err(ROBOTGATE_ERROR_RANGE),
    }))
}
