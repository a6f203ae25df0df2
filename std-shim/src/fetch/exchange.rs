//! One request and its response, made by any client, and where a redirect may lead.

use std::borrow::Cow;
use std::fmt::Display;
use std::net::IpAddr;

use robotgate_core::fetch::{
    Cause, Event, Failure, MAX_REDIRECTS, Meaning, Outcome, Policy, State, Step,
};
use robotgate_core::{Document, Options, Problem};
use url::Url;

use super::guard::{is_public, literal_address};
use crate::coding::{self, Decoded, End};
use crate::origin::{OriginBuf, OriginError};
use crate::robots::Robots;
#[cfg(feature = "html")]
use crate::tags::{page::Page, saved::PageError};
use crate::text;

/// One GET, to be made without following redirects.
///
/// ```
/// use robotgate::fetch::{Request, Response};
///
/// let request = Request::new("https://example.com/old", 1 << 20)?;
/// let moved = Response::http(301).with_header("Location", "/new");
/// assert_eq!(request.follow(&moved).unwrap().unwrap().url(), "https://example.com/new");
/// # Ok::<(), robotgate::origin::OriginError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Request {
    pub(super) url: Url,
    pub(super) limit: Limit,
    headers: Headers,
    /// Whether a public address has redirected on the way here.
    pub(super) must_be_public: bool,
    pub(super) redirects: u8,
}

type Headers = Vec<(Box<str>, Box<[u8]>)>;

/// How much of a body is wanted.
#[derive(Clone, Copy, Debug)]
pub(super) enum Limit {
    Bytes(usize),
    Robots(Options),
}

impl Limit {
    /// The limit for a body whose encoding is not known yet.
    pub(super) fn max(&self) -> usize {
        match self {
            Self::Bytes(bytes) => *bytes,
            Self::Robots(options) => text::max_read_limit(options),
        }
    }

    /// The limit for a body that begins with `start`.
    #[cfg(feature = "fetch")]
    pub(super) fn of(&self, start: &[u8]) -> usize {
        match self {
            Self::Bytes(bytes) => *bytes,
            Self::Robots(options) => text::read_limit(start, options),
        }
    }
}

impl Request {
    /// A request for `url`, of whose body at most `body_limit` bytes are wanted.
    ///
    /// # Errors
    /// If the URL lacks a scheme or a host, or its host or port is malformed.
    pub fn new(url: &str, body_limit: usize) -> Result<Self, OriginError> {
        // `Url` is more forgiving, and would find a host in `http:///page`.
        OriginBuf::of(url)?;
        let url = Url::parse(url).map_err(|_| OriginError::BadHost)?;
        Ok(Self::to(url, body_limit, false))
    }

    pub(super) fn to(url: Url, body_limit: usize, must_be_public: bool) -> Self {
        Self {
            url,
            limit: Limit::Bytes(body_limit),
            headers: Vec::new(),
            must_be_public,
            redirects: 0,
        }
    }

    pub(super) fn for_robots(origin: &OriginBuf, options: Options) -> Result<Self, OriginError> {
        Ok(Self { limit: Limit::Robots(options), ..Self::new(&origin.robots_url(), 0)? })
    }

    /// Adds a header, which takes the place of the client's own of that name. It is sent along a
    /// redirect only within one origin.
    #[must_use]
    pub fn with_header(mut self, name: &str, value: impl AsRef<[u8]>) -> Self {
        self.headers.push((name.into(), value.as_ref().into()));
        self
    }

    /// The headers to send, besides the client's own.
    pub fn headers(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.headers.iter().map(|(name, value)| (&**name, &**value))
    }

    /// The whole URL, spelled as it will be sent.
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// How many bytes of the body to read, counted after decompression. To stop there is no failure.
    pub fn body_limit(&self) -> usize {
        self.limit.max()
    }

    /// False for a loopback, private or link-local address, once a public one has redirected.
    /// A client that is left with no address reports [`Failure::RefusedRedirect`].
    pub fn may_connect_to(&self, address: IpAddr) -> bool {
        !self.must_be_public || is_public(address)
    }

    /// The address that the URL spells out, if it is one that the client [may not](Self::may_connect_to)
    /// connect to. This much can be checked by a client that does not show its name lookups.
    pub fn refused_address(&self) -> Option<IpAddr> {
        literal_address(&self.url).filter(|&address| !self.may_connect_to(address))
    }

    /// The request that `response` redirects this one to, if it is a 3xx with a usable `Location`.
    ///
    /// # Errors
    /// If that is neither http nor https, or if [`MAX_REDIRECTS`] have led here.
    pub fn follow(&self, response: &Response) -> Result<Option<Self>, Cause> {
        let Some(url) = response.location().and_then(|it| self.url.join(&it).ok()) else {
            return Ok(None);
        };
        if self.redirects == MAX_REDIRECTS {
            return Err(Cause::TooManyRedirects);
        } else if !matches!(url.scheme(), "http" | "https") {
            return Err(Cause::Failure(Failure::RefusedRedirect));
        }
        let headers =
            if url.origin() == self.url.origin() { self.headers.clone() } else { Vec::new() };
        Ok(Some(Self {
            url,
            limit: self.limit,
            headers,
            must_be_public: self.is_from_public(response),
            redirects: self.redirects + 1,
        }))
    }

    /// Whether the addresses that `response` names were chosen by a public site.
    pub(super) fn is_from_public(&self, response: &Response) -> bool {
        let peer = response.peer.or_else(|| literal_address(&self.url));
        self.must_be_public || peer.is_none_or(is_public)
    }
}

/// `url` as a client will request it, by the WHATWG URL standard: with dot segments resolved,
/// backslashes turned, tabs dropped and other characters escaped.
pub(super) fn as_requested(url: &str) -> Cow<'_, str> {
    // Parsing costs more than the rest of a cache hit, and changes none of these.
    let is_kept = |byte| matches!(byte, b'!' | b'#'..=b'&' | b'('..=b';' | b'=' | b'?'..=b'Z' | b'_' | b'a'..=b'z' | b'~');
    let (mut previous, mut is_plain) = (0, true);
    for byte in url.bytes() {
        is_plain &= is_kept(byte) & !((previous == b'/') & matches!(byte, b'.' | b'%'));
        previous = byte;
    }
    if is_plain {
        url.into()
    } else {
        Url::parse(url).map_or(url.into(), |it| String::from(it).into())
    }
}

/// What came of a [`Request`]: an HTTP response, an FTP reply or a failure.
#[derive(Clone, Debug)]
pub struct Response {
    cause: Cause,
    headers: Headers,
    body: Vec<u8>,
    is_truncated: bool,
    /// Whether the codings that the headers name are known to be undone.
    is_decoded: bool,
    detail: Option<Box<str>>,
    peer: Option<IpAddr>,
}

impl Response {
    /// An HTTP response.
    pub fn http(status: u16) -> Self {
        Self::new(Cause::Status(status))
    }

    /// The reply that ended an FTP download: 226 or 250 after the file, or the refusal.
    pub fn ftp(reply: u16) -> Self {
        Self::new(Cause::FtpReply(reply))
    }

    /// A request that got no whole answer, with the client's own account of it.
    pub fn failure(failure: Failure, detail: impl Display) -> Self {
        Self { detail: Some(detail.to_string().into()), ..Self::new(Cause::Failure(failure)) }
    }

    /// Adds a header. Passing all of them is fine.
    #[must_use]
    pub fn with_header(mut self, name: &str, value: impl AsRef<[u8]>) -> Self {
        self.headers.push((name.into(), value.as_ref().into()));
        self
    }

    /// Sets the decompressed body, which must be whole or reach the request's limit. One that
    /// broke off is [`Failure::BrokenBody`], with which a sitemap's reader can use its start.
    #[must_use]
    pub fn with_body(self, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self }
    }

    /// Sets the address that answered. Without it, a host name counts as public.
    #[must_use]
    pub fn with_peer(self, address: IpAddr) -> Self {
        Self { peer: Some(address), ..self }
    }

    /// The HTTP status or FTP reply code, unless the request failed.
    pub fn status(&self) -> Option<u16> {
        match self.cause() {
            Cause::Status(code) | Cause::FtpReply(code) => Some(code),
            _ => None,
        }
    }

    /// The status, reply or failure, which can be shown to people.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The client's own account of a failure.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// The values of every header called `name`, in any letter case.
    pub fn headers(&self, name: &str) -> impl Iterator<Item = &[u8]> {
        let named = self.headers.iter().filter(move |(it, _)| it.eq_ignore_ascii_case(name));
        named.map(|(_, value)| &**value)
    }

    /// The decompressed body.
    pub fn body(&self) -> &[u8] {
        &self.body
    }

    /// Every header's name and value, in order.
    #[doc(hidden)]
    pub fn all_headers(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.headers.iter().map(|(name, value)| (&**name, &**value))
    }

    /// Whether the client stopped reading at the request's [limit](Request::body_limit), so that the
    /// body is only the start of the document.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    /// The tags and links of the page.
    ///
    /// # Errors
    /// If the body should be HTML, but is in another form.
    #[cfg(feature = "html")]
    pub fn page(&self) -> Result<Page, PageError> {
        let page = Page::from_response(self.headers.iter().map(|it| (&it.0, &it.1)), &self.body)?;
        Ok(if self.is_truncated { page.truncated() } else { page })
    }

    /// What this one response to a GET of robots.txt comes to, with nothing known of the site before,
    /// and the file if there is one.
    ///
    /// It is `None` for a redirect and for a 304, which only a [`Cache`](super::Cache) can act on.
    pub fn read_robots(&mut self, options: &Options) -> Option<(Outcome, Option<Robots>)> {
        self.decode(text::max_read_limit(options));
        let step = State::new().begin(Policy::new()).report(self.event(true), 0);
        let (Step::Done(state), false) = (step, self.status() == Some(304)) else { return None };
        Some((state.outcome(), state.has_copy().then(|| Robots::parse_with(&self.body, options))))
    }

    fn new(cause: Cause) -> Self {
        Self {
            cause,
            headers: Vec::new(),
            body: Vec::new(),
            is_truncated: false,
            is_decoded: false,
            detail: None,
            peer: None,
        }
    }

    #[cfg(feature = "fetch")]
    pub(super) fn with_decoded_body(self, body: Vec<u8>, is_truncated: bool) -> Self {
        Self { body, is_truncated, is_decoded: true, ..self }
    }

    #[cfg(feature = "sitemap")]
    pub(super) fn into_body(self) -> Vec<u8> {
        self.body
    }

    /// The cause, with the client's own account if it has one.
    #[cfg(feature = "sitemap")]
    pub(super) fn summary(&self) -> String {
        let cause = self.cause();
        self.detail().map_or_else(|| cause.to_string(), |detail| format!("{cause}: {detail}"))
    }

    /// The labels of the codings that may be left, in the order in which they were applied.
    pub(super) fn codings(&self) -> impl Iterator<Item = &[u8]> {
        let labels = self.headers("content-encoding").chain(self.headers("transfer-encoding"));
        labels.filter(|_| !self.is_decoded)
    }

    /// Undoes what the client left of a file's compression, or else becomes a failure.
    pub(super) fn decode(&mut self, limit: usize) {
        if !matches!(self.status(), Some(200..300)) {
            return;
        }
        let labels = self.codings();
        // Most clients undo a coding and keep its label, so a label that does not fit is an error
        // only where the body makes no sense as it is.
        let makes_sense = || match Document::new(&self.body).problem() {
            Some(Problem::Format(_)) => false,
            Some(Problem::Binary | Problem::NoRules) => coding::is_text(&self.body),
            _ => true,
        };
        match coding::decode_text(&self.body, labels, limit) {
            Err(_) | Ok(Decoded { end: End::Cut, .. }) if makes_sense() => {}
            Err(error) => *self = Self::failure(Failure::BrokenBody, error),
            Ok(Decoded { end: End::Cut, .. }) => {
                *self = Self::failure(Failure::BrokenBody, "the compressed data broke off");
            }
            Ok(Decoded { bytes: Cow::Owned(body), .. }) => self.body = body,
            Ok(_) => {}
        }
    }

    /// Where this redirects to. Bytes that are not UTF-8 are escaped, so the site gets them back.
    pub(super) fn location(&self) -> Option<String> {
        let is_redirect = Policy::new().meaning(self.status()?) == Meaning::Redirect;
        let location = self.headers("location").next()?.trim_ascii();
        (is_redirect && !location.is_empty()).then(|| text::to_str(location).into())
    }

    /// What to tell the state machine, which must not hear of a `Location` that leads nowhere.
    pub(super) fn event(&self, has_target: bool) -> Event {
        let headers = self.headers.iter();
        let headers =
            headers.filter(|(name, _)| has_target || !name.eq_ignore_ascii_case("location"));
        let event = Event::from(self.cause).with_body(&self.body);
        headers.fold(event, |event, (name, value)| event.with_header(&**name, value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_leaves_alone_only_what_parsing_would() {
        let pieces = (0..=0xFF_u8).map(|byte| char::from(byte).to_string());
        for piece in pieces.chain(["..", "%2e", "%2E.", ".%2e"].map(String::from)) {
            for url in ["/a/_/b", "/a_b", "/a/_", "/?a_b"] {
                let url = format!("http://a.example{}", url.replace('_', &piece));
                assert_eq!(as_requested(&url), Url::parse(&url).unwrap().as_str());
            }
        }
    }
}
