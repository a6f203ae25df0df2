//! What came of one request: whether it is the site's whole answer, and what it says about time.

use super::DAY;
use super::body::Body;
use crate::outcome::{Cause, Failure};
use crate::util::bytes::{number, split_while, strip_prefix_ignore_case};
use crate::util::date;

/// What came of one request, to be [reported](super::Fetch::report).
///
/// Give it the status, every header and the start of the body. It then knows a proxy's answer, a
/// part of a file and a body that nobody decoded, none of which may pass for a file with no rules.
///
/// Report success only once the body has arrived whole, or up to the size limit. A body that
/// broke off is [`Failure::BrokenBody`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    /// The status, reply or failure as it was reported.
    pub(super) reported: Cause,
    pub(super) has_location: bool,
    is_whole_range: bool,
    proxy: Proxy,
    body: Body,
    max_age: Option<u32>,
    expires: Option<u64>,
    age: u32,
    retry_after: Option<RetryAfter>,
    date: Option<u64>,
}

/// What a proxy's headers say about who wrote the response.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Proxy {
    Site,
    Either,
    Itself,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum RetryAfter {
    Seconds(u32),
    Date(u64),
}

impl Event {
    /// An HTTP response to a plain GET. Add its headers with [`with_header`](Self::with_header).
    pub const fn http(status: u16) -> Self {
        Self::new(Cause::Status(status))
    }

    /// The reply that ended an FTP download: 226 or 250 after the file, or the refusal.
    pub const fn ftp(reply: u16) -> Self {
        Self::new(Cause::FtpReply(reply))
    }

    /// A request that got no whole answer.
    pub const fn failure(failure: Failure) -> Self {
        Self::new(Cause::Failure(failure))
    }

    /// Notes a response header. Pass them all: those that do not matter are ignored.
    ///
    /// A date in `Expires` or `Retry-After` is measured from `Date`. Only where that is missing must
    /// the caller's clock be Unix time.
    #[must_use]
    pub fn with_header(mut self, name: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Self {
        self.note(name.as_ref(), value.as_ref().trim_ascii());
        self
    }

    /// Notes the next bytes of the body, as they will be parsed. Only the first 64 matter.
    #[must_use]
    pub fn with_body(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.note_body(bytes.as_ref());
        self
    }

    /// The status, reply or failure, or else why the response is not the site's whole answer.
    pub fn cause(&self) -> Cause {
        let Cause::Status(status) = self.reported else { return self.reported };
        match (status, self.proxy) {
            (407, _) | (403, Proxy::Either) | (300.., Proxy::Itself) => Cause::Proxy(status),
            (206, _) if !self.is_whole_range => Cause::Partial,
            (200..300, _) if self.body.is_undecoded() => Cause::Undecoded,
            _ => self.reported,
        }
    }

    const fn new(reported: Cause) -> Self {
        Self {
            reported,
            has_location: false,
            is_whole_range: false,
            proxy: Proxy::Site,
            body: Body::EMPTY,
            max_age: None,
            expires: None,
            age: 0,
            retry_after: None,
            date: None,
        }
    }

    pub(super) fn note(&mut self, name: &[u8], value: &[u8]) {
        let is = |known: &[u8]| name.eq_ignore_ascii_case(known);
        if is(b"location") {
            self.has_location |= !value.is_empty();
        } else if is(b"cache-control") {
            let ages = value.split(|&b| b == b',').filter_map(max_age);
            self.max_age = ages.chain(self.max_age).min();
        } else if is(b"expires") {
            // RFC 9111 reads a malformed date, such as the usual `0`, as one in the past.
            self.expires = date::parse(value).or(Some(0));
        } else if is(b"age") {
            self.age = number(value).unwrap_or(0);
        } else if is(b"retry-after") {
            // A fraction is not allowed, but is sent, and is rounded up.
            let (whole, fraction) = split_while(value, |byte| byte != b'.');
            let more = u32::from(fraction.iter().any(|digit| (b'1'..=b'9').contains(digit)));
            let seconds = number(whole).map(|it| RetryAfter::Seconds(it.saturating_add(more)));
            self.retry_after = seconds.or_else(|| date::parse(value).map(RetryAfter::Date));
        } else if is(b"date") {
            self.date = date::parse(value);
        } else if is(b"content-range") {
            self.is_whole_range = is_whole_range(value).unwrap_or(false);
        } else if is(b"proxy-status") {
            self.proxy = self.proxy.max(author(value));
        } else if is(b"x-squid-error") {
            self.proxy = Proxy::Itself;
        } else if is(b"content-encoding") || is(b"transfer-encoding") {
            self.body.has_coding = true;
        }
    }

    pub(super) fn note_body(&mut self, bytes: &[u8]) {
        self.body.push(bytes);
    }

    /// For how many more seconds the response is fresh.
    ///
    /// If it does not say, that is what it `inherits`, from which an age has been taken already.
    pub(super) fn freshness(&self, inherits: Option<u32>, now: u64) -> u32 {
        let stated = self.max_age.or_else(|| Some(self.seconds_until(self.expires?, now)));
        let left = |lifetime: u32| lifetime.saturating_sub(self.age);
        stated.map(left).or(inherits).unwrap_or(left(DAY))
    }

    /// The seconds that the site asked to be left alone for.
    pub(super) fn retry_after(&self, now: u64) -> Option<u32> {
        self.retry_after.map(|retry| match retry {
            RetryAfter::Seconds(seconds) => seconds,
            RetryAfter::Date(date) => self.seconds_until(date, now),
        })
    }

    fn seconds_until(&self, date: u64, now: u64) -> u32 {
        u32::try_from(date.saturating_sub(self.date.unwrap_or(now))).unwrap_or(u32::MAX)
    }
}

/// An event with no headers and no body yet.
impl From<Cause> for Event {
    fn from(cause: Cause) -> Self {
        Self::new(cause)
    }
}

/// The age that one directive of `Cache-Control` allows.
fn max_age(directive: &[u8]) -> Option<u32> {
    let directive = directive.trim_ascii();
    if directive.eq_ignore_ascii_case(b"no-cache") || directive.eq_ignore_ascii_case(b"no-store") {
        return Some(0);
    }
    let ([b'"', digits @ .., b'"'] | digits) = strip_prefix_ignore_case(directive, b"max-age=")?;
    number(digits)
}

/// Whether a `Content-Range` is like `bytes 0-99/100`.
fn is_whole_range(value: &[u8]) -> Option<bool> {
    let (last, rest) = split_while(strip_prefix_ignore_case(value, b"bytes 0-")?, |it| it != b'/');
    Some(number(last)?.checked_add(1)? == number(rest.get(1..)?)?)
}

/// RFC 9209 marks a proxy's own answer with `error`, and one that it passed on may have
/// `received-status`.
fn author(proxy_status: &[u8]) -> Proxy {
    let has = |key| {
        let mut parameters = proxy_status.split(|&byte| byte == b';');
        parameters.any(|parameter| parameter.trim_ascii().starts_with(key))
    };
    if has(b"error=".as_slice()) {
        Proxy::Itself
    } else if has(b"received-status=") {
        Proxy::Site
    } else {
        Proxy::Either
    }
}
