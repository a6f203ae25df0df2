//! The caller's mistakes, pages that were passed over, and failed requests, which become responses.

use std::error::Error;
use std::fmt;
use std::net::IpAddr;

use robotgate_core::fetch::Failure;

use crate::fetch::cache::answer::Answer;
use crate::origin::OriginError;
use crate::text;

const PROXY_FORM: &str = "an http, https, socks4, socks4a, socks5 or socks5h URL \
                          with no spaces, and with any password percent-escaped";

/// Why a client could not be built, or could not take up a URL.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientError {
    /// The URL has no origin.
    Url(OriginError),
    /// The URL has this scheme, which is not http, https or ftp.
    UnsupportedScheme(String),
    /// A public site led to this loopback, private or link-local address.
    PrivateAddress(IpAddr),
    /// The `User-Agent` is empty, or cannot be sent in a header.
    UserAgent,
    /// The proxy's address cannot be used.
    Proxy,
    /// The proxy's address in this environment variable cannot be used.
    ProxyVariable(&'static str),
    /// The TLS settings cannot be used, for this reason.
    Tls(String),
    /// The system refused what the client needs, such as a thread, for this reason.
    System(String),
}

impl fmt::Display for ClientError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Url(error) => error.fmt(f),
            Self::UnsupportedScheme(scheme) => {
                write!(f, "the scheme {scheme} is not supported: only http, https and ftp are")
            }
            Self::PrivateAddress(address) => {
                write!(f, "a public site led to {address}, which is not a public address")
            }
            Self::UserAgent => f.write_str("the User-Agent is empty or holds control characters"),
            Self::Proxy => write!(f, "the proxy is not {PROXY_FORM}"),
            // The value is left out, since it may hold a password.
            Self::ProxyVariable(name) => write!(f, "the proxy in {name} is not {PROXY_FORM}"),
            Self::Tls(reason) => write!(f, "the TLS settings cannot be used: {reason}"),
            Self::System(reason) => write!(f, "the client could not start: {reason}"),
        }
    }
}

impl Error for ClientError {}

impl From<OriginError> for ClientError {
    fn from(error: OriginError) -> Self {
        Self::Url(error)
    }
}

/// Why a URL was passed over. The message names it, and is safe to show in a terminal.
#[derive(Clone, Debug)]
pub struct VisitError {
    url: Box<str>,
    why: Box<str>,
    answer: Option<Answer>,
}

impl VisitError {
    pub(super) fn new(url: &str, why: impl fmt::Display) -> Self {
        Self { url: url.into(), why: why.to_string().into(), answer: None }
    }

    pub(super) fn disallowed(url: &str, answer: Answer) -> Self {
        let verdict = answer.verdict();
        let why = match (verdict.line(), answer.detail()) {
            (Some(line), _) => format!("disallowed by line {line} of robots.txt"),
            (None, Some(detail)) => format!("disallowed, as {}: {detail}", verdict.reason()),
            (None, None) => format!("disallowed, as {}", verdict.reason()),
        };
        Self { answer: Some(answer), ..Self::new(url, why) }
    }

    /// The URL.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The answer that disallows the URL, if that is the cause.
    pub fn answer(&self) -> Option<&Answer> {
        self.answer.as_ref()
    }
}

impl fmt::Display for VisitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", text::escape(&*self.url), text::escape(&*self.why))
    }
}

impl Error for VisitError {}

/// Why a request got no whole answer.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub(super) failure: Failure,
    pub(super) detail: String,
    /// As much of the body as came, decoded.
    pub(super) start: Vec<u8>,
}

impl Fault {
    pub(super) fn new(failure: Failure, detail: impl fmt::Display) -> Self {
        Self { failure, detail: detail.to_string(), start: Vec::new() }
    }

    pub(super) fn connection(detail: impl fmt::Display) -> Self {
        Self::new(Failure::Connection, detail)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl Error for Fault {}
