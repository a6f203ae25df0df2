//! What holds for an origin, and why.

use core::fmt;

/// How many redirects are followed. One more counts as a missing file.
pub const MAX_REDIRECTS: u8 = 5;

/// What the fetches of one robots.txt have come to, in the terms of RFC 9309.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// No fetch has ended yet. Everything is disallowed.
    #[default]
    NotFetched,
    /// The file was read, and its rules apply.
    Found,
    /// The site has no file. Everything is allowed.
    Unavailable(Cause),
    /// The site could not say. Everything is disallowed.
    Unreachable(Cause),
    /// Unreachable for so long that the last good copy applies again.
    LastGoodCopy(Cause),
    /// Unreachable for as long, and there is no copy. Everything is allowed.
    GivenUp(Cause),
}

/// What a crawler may do under an [`Outcome`]. There can be no fourth case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// Ask the rules of the body last found.
    ByRules,
    /// Everything is allowed.
    AllowAll,
    /// Everything is disallowed.
    DisallowAll,
}

/// Why a fetch brought no rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// This HTTP status. A 3xx here had no usable `Location`.
    Status(u16),
    /// This FTP reply code.
    FtpReply(u16),
    /// A sixth redirect, which is also how a loop ends.
    TooManyRedirects,
    /// A proxy answered in the site's place, with this HTTP status.
    Proxy(u16),
    /// An HTTP 206 that is not the whole file.
    Partial,
    /// The body is still compressed or chunked.
    Undecoded,
    /// No whole answer arrived.
    Failure(Failure),
}

/// The ways in which a request ends without a whole answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Failure {
    /// The host's name did not resolve.
    Dns,
    /// The connection was refused or lost, or did not speak the protocol.
    Connection,
    /// The TLS handshake failed, or the certificate is not trusted.
    Tls,
    /// The deadline passed.
    Timeout,
    /// The body broke off, or was badly chunked or compressed.
    BrokenBody,
    /// A redirect led to a scheme or an address that the client must not visit.
    RefusedRedirect,
}

impl Outcome {
    /// What a crawler may do.
    pub const fn access(self) -> Access {
        match self {
            Self::Found | Self::LastGoodCopy(_) => Access::ByRules,
            Self::Unavailable(_) | Self::GivenUp(_) => Access::AllowAll,
            Self::NotFetched | Self::Unreachable(_) => Access::DisallowAll,
        }
    }

    /// Why the latest fetch brought no rules.
    pub const fn cause(self) -> Option<Cause> {
        match self {
            Self::NotFetched | Self::Found => None,
            Self::Unavailable(cause)
            | Self::Unreachable(cause)
            | Self::LastGoodCopy(cause)
            | Self::GivenUp(cause) => Some(cause),
        }
    }

    /// A stable name for programs, such as `unreachable`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::NotFetched => "not_fetched",
            Self::Found => "found",
            Self::Unavailable(_) => "unavailable",
            Self::Unreachable(_) => "unreachable",
            Self::LastGoodCopy(_) => "last_good_copy",
            Self::GivenUp(_) => "given_up",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotFetched => "robots.txt has not been fetched",
            Self::Found => "robots.txt was found",
            Self::Unavailable(_) => "there is no robots.txt",
            Self::Unreachable(_) => "robots.txt is unreachable",
            Self::LastGoodCopy(_) => "robots.txt is long unreachable, so its last copy applies",
            Self::GivenUp(_) => "robots.txt is long unreachable, and there is no copy",
        })?;
        self.cause().map_or(Ok(()), |cause| write!(f, " ({cause})"))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status @ 300..=399) => write!(f, "HTTP {status} with no usable Location"),
            Self::Status(status) => write!(f, "HTTP {status}"),
            Self::FtpReply(reply) => write!(f, "FTP {reply}"),
            Self::TooManyRedirects => write!(f, "more than {MAX_REDIRECTS} redirects"),
            Self::Proxy(407) => f.write_str("the proxy wants a valid login: HTTP 407"),
            Self::Proxy(status) => write!(f, "the proxy itself answered HTTP {status}"),
            Self::Partial => f.write_str("only a part of the file was sent: HTTP 206"),
            Self::Undecoded => f.write_str("the body is still compressed or chunked"),
            Self::Failure(failure) => failure.fmt(f),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dns => "the host's name did not resolve",
            Self::Connection => "the connection failed",
            Self::Tls => "TLS failed",
            Self::Timeout => "the deadline passed",
            Self::BrokenBody => "the body was cut short or malformed",
            Self::RefusedRedirect => "a redirect was refused",
        })
    }
}
