//! What the npm package needs beyond matching. It is a module of its own, so that those who only
//! match do not load it.
//!
//! It has no heap and no state. `js/fetch/core.js` writes a call's inputs end to end in the
//! [workspace], and passes their lengths before its other arguments. The [host] collects the results.

#![cfg(target_arch = "wasm32")]
#![no_std]

mod host;
#[path = "../../src/workspace.rs"]
mod workspace;

use core::net::IpAddr;
use core::time::Duration;

use robotgate_core::fetch::{self, Access, Event, Failure, Fetch, Pace, Policy, State, Step};
use robotgate_core::{Agent, Dialect, Document, Field, Options, Terms};

/// Gives a [`Fetch`] that goes on from a stored [`State`], or from none if that is empty.
#[unsafe(no_mangle)]
pub extern "C" fn begin_fetch(
    state_len: usize,
    is_429_unavailable: bool,
    is_5xx_unavailable: bool,
    has_long_max_age: bool,
    has_google_schedule: bool,
) {
    let policy = Policy::new()
        .with_429_as_unavailable(is_429_unavailable)
        .with_5xx_as_unavailable(is_5xx_unavailable)
        .with_long_max_age(has_long_max_age)
        .with_google_schedule(has_google_schedule);
    workspace::with([state_len], |[stored], _| host::lend(state(stored).begin(policy)));
}

/// Gives the [`Fetch`] that follows a redirect, or else the new [`State`] and what it means.
///
/// # Safety
/// The first input must be a [`Fetch`] that this module gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn report_fetch(fetch_len: usize, headers_len: usize, code: i32, now: f64) {
    workspace::with([fetch_len, headers_len], |[fetch, headers], _| {
        // SAFETY: the caller's promise.
        let fetch: Fetch = unsafe { host::take_back(fetch) };
        let state = match fetch.report(event(code, headers), duration(now).as_secs()) {
            Step::Follow(fetch) => return host::lend(fetch),
            Step::Done(state) => state,
        };
        let outcome = state.outcome();
        host::bytes(&state.to_bytes());
        host::text(outcome.as_str());
        host::flag(match outcome.access() {
            Access::ByRules => None,
            access => Some(access == Access::AllowAll),
        });
        outcome.cause().map_or_else(host::null, host::display);
        host::flag(Some(state.has_copy()));
        host::seconds(Some(Duration::from_secs(state.due_at())));
    });
}

/// Gives whether a stored [`State`] is due for a fetch.
#[unsafe(no_mangle)]
pub extern "C" fn is_due(state_len: usize, now: f64) {
    workspace::with([state_len], |[stored], _| {
        host::flag(Some(state(stored).is_due(duration(now).as_secs())));
    });
}

/// Gives whether an IP address is public, or null if the text is not one.
#[unsafe(no_mangle)]
pub extern "C" fn is_public(address_len: usize) {
    workspace::with([address_len], |[address], _| {
        host::flag(string(address).parse::<IpAddr>().ok().map(fetch::is_public));
    });
}

/// Gives a new [`Pace`].
#[unsafe(no_mangle)]
pub extern "C" fn new_pace(default_gap: f64, cap: f64) {
    host::lend(Pace::new().with_default_gap(duration(default_gap)).with_cap(duration(cap)));
}

/// Gives the [`Pace`] back, and unless the turn was taken, the wait and whether it is capped.
/// A `delay` of NaN is none.
///
/// # Safety
/// The input must be a [`Pace`] that this module gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn take_turn(pace_len: usize, delay: f64, now: f64) {
    workspace::with([pace_len], |[pace], _| {
        // SAFETY: the caller's promise.
        let mut pace: Pace = unsafe { host::take_back(pace) };
        let turn = pace.take_turn((!delay.is_nan()).then(|| duration(delay)), duration(now));
        host::lend(pace);
        host::seconds(turn.err().map(|wait| wait.duration()));
        host::flag(turn.err().map(|wait| wait.is_capped()));
    });
}

/// Gives the [`Pace`] back, and whether the site said to try again later.
///
/// # Safety
/// The first input must be a [`Pace`] that this module gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn report_pace(pace_len: usize, headers_len: usize, code: i32, now: f64) {
    workspace::with([pace_len, headers_len], |[pace, headers], _| {
        // SAFETY: the caller's promise.
        let mut pace: Pace = unsafe { host::take_back(pace) };
        let is_refused = pace.report(event(code, headers), duration(now));
        host::lend(pace);
        host::flag(Some(is_refused));
    });
}

/// Gives whether a [`Pace`] may be forgotten.
///
/// # Safety
/// The input must be a [`Pace`] that this module gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn is_idle(pace_len: usize, now: f64) {
    workspace::with([pace_len], |[pace], _| {
        // SAFETY: the caller's promise.
        let pace: Pace = unsafe { host::take_back(pace) };
        host::flag(Some(pace.is_idle(duration(now))));
    });
}

/// Gives the value of each `host` record of a file.
#[unsafe(no_mangle)]
pub extern "C" fn list_hosts(text_len: usize, dialect: usize, size_limit: usize) {
    workspace::with([text_len], |[text], _| {
        let records = document(text, dialect, size_limit).records();
        records.filter(|it| it.field() == Field::Host).for_each(|it| host::text(it.value()));
    });
}

/// Gives the time to leave between an agent's requests at `now`, or null.
#[unsafe(no_mangle)]
pub extern "C" fn delay_at(
    text_len: usize,
    names_len: usize,
    dialect: usize,
    size_limit: usize,
    exact: bool,
    ignore_star: bool,
    now: f64,
) {
    workspace::with([text_len, names_len], |[text, names], _| {
        let terms = terms(document(text, dialect, size_limit), names, exact, ignore_star);
        host::seconds(terms.delay_at(duration(now).as_secs()));
    });
}

/// Gives the field, path, key, value and answer of each of an agent's signals.
#[unsafe(no_mangle)]
pub extern "C" fn list_signals(
    text_len: usize,
    names_len: usize,
    dialect: usize,
    size_limit: usize,
    exact: bool,
    ignore_star: bool,
) {
    workspace::with([text_len, names_len], |[text, names], _| {
        let terms = terms(document(text, dialect, size_limit), names, exact, ignore_star);
        for signal in terms.signals() {
            host::text(signal.field().as_str());
            signal.path().map_or_else(host::null, host::text);
            host::text(signal.key());
            host::text(signal.value());
            host::flag(Some(signal.permits()));
        }
    });
}

/// Gives whether an agent's signals permit a use of a URL, or null if none speaks of it.
#[unsafe(no_mangle)]
pub extern "C" fn permits(
    text_len: usize,
    names_len: usize,
    key_len: usize,
    url_len: usize,
    dialect: usize,
    size_limit: usize,
    exact: bool,
    ignore_star: bool,
) {
    workspace::with([text_len, names_len, key_len, url_len], |[text, names, key, url], _| {
        let terms = terms(document(text, dialect, size_limit), names, exact, ignore_star);
        host::flag(terms.permits(string(key), url));
    });
}

fn state(stored: &[u8]) -> State {
    State::from_bytes(stored).unwrap_or_default()
}

/// `code` is a status, or counts back from -1 through the failures. `headers` has a name and a
/// value on alternate lines.
fn event(code: i32, headers: &[u8]) -> Event {
    let mut event = match code {
        -1 => Event::failure(Failure::Dns),
        -3 => Event::failure(Failure::Tls),
        -4 => Event::failure(Failure::Timeout),
        -5 => Event::failure(Failure::BrokenBody),
        -6 => Event::failure(Failure::RefusedRedirect),
        _ => u16::try_from(code).map_or(Event::failure(Failure::Connection), Event::http),
    };
    let mut lines = headers.split(|&byte| byte == b'\n');
    while let (Some(name), Some(value)) = (lines.next(), lines.next()) {
        event = event.with_header(name, value);
    }
    event
}

/// The matcher has accepted the names already.
fn terms<'a>(document: Document<'a>, names: &[u8], exact: bool, ignore_star: bool) -> Terms<'a> {
    let agent = if exact { Agent::exact(string(names)) } else { Agent::new(string(names)) };
    let agent = agent.unwrap_or(Agent::ANY);
    document.terms(&if ignore_star { agent.ignoring_star() } else { agent })
}

fn document(text: &[u8], dialect: usize, size_limit: usize) -> Document<'_> {
    let dialect = Dialect::ALL.get(dialect).copied().unwrap_or_default();
    Document::new_with(text, &Options::new().with_dialect(dialect).with_size_limit(size_limit))
}

fn string(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}
