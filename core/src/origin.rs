//! Which robots.txt governs a URL.
//!
//! One file governs exactly one scheme, host and port, and lives at `/robots.txt`.
//!
//! ```
//! use robotgate_core::origin::Origin;
//!
//! let origin = Origin::of("HTTPS://user@Example.com:443/shop?page=2")?;
//! assert_eq!(origin.robots_url().to_string(), "https://example.com/robots.txt");
//! assert_ne!(origin, Origin::of("http://example.com/")?);
//! # Ok::<(), robotgate_core::origin::OriginError>(())
//! ```

use core::fmt::{self, Write};
use core::hash::{Hash, Hasher};

use crate::url::split_scheme;
use crate::util::bytes::{number, split_while, write_at};

/// The scheme, host and port of a URL, borrowed from it.
///
/// Two origins are equal when one robots.txt governs both: letter case, user info and a default
/// port make no difference. IP addresses are compared as they are written. `Display` gives the
/// canonical form, such as `https://example.com:8443`.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    scheme: &'a str,
    host: &'a str,
    port: Option<u16>,
}

impl<'a> Origin<'a> {
    /// Finds the origin of a whole URL, of any scheme.
    ///
    /// # Errors
    /// If the URL lacks a scheme or a host, or its host or port is malformed. An international
    /// host is [`OriginError::NonAsciiHost`], since its ASCII form needs Unicode tables.
    pub fn of(url: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<Self, OriginError> {
        Self::with_rest(url.as_ref()).map(|(origin, _)| origin)
    }

    /// The origin that a file fetched from `url` governs: none unless the path is exactly
    /// `/robots.txt`, with no query.
    pub fn governed_by(url: &'a (impl AsRef<[u8]> + ?Sized)) -> Option<Self> {
        let (origin, rest) = Self::with_rest(url.as_ref()).ok()?;
        matches!(rest.strip_prefix(b"/robots.txt"), Some([] | [b'#', ..])).then_some(origin)
    }

    /// The scheme, in the URL's own letter case.
    pub fn scheme(&self) -> &'a str {
        self.scheme
    }

    /// The host, in the URL's own letter case. An IPv6 address keeps its brackets.
    pub fn host(&self) -> &'a str {
        self.host
    }

    /// The port, unless it is absent or the default of http, https or ftp.
    pub fn port(&self) -> Option<u16> {
        self.port
    }

    /// The address of the robots.txt that governs this origin.
    pub fn robots_url(&self) -> impl fmt::Display + use<'a> {
        RobotsUrl(*self)
    }

    /// Writes that address at the start of `buffer`, unless it is too short.
    ///
    /// This is for programs that are too small to link `core::fmt`. The address is at most 11 bytes
    /// longer than the URL.
    pub fn robots_url_in<'b>(&self, buffer: &'b mut [u8]) -> Option<&'b [u8]> {
        let len = self.write(buffer)?;
        let end = write_at(buffer, len, b"/robots.txt")?;
        buffer.get(..end)
    }

    /// Writes the canonical form at the start of `buffer`, and returns its length.
    pub(crate) fn write(&self, buffer: &mut [u8]) -> Option<usize> {
        let mut len = 0;
        let mut fits = true;
        self.spell(&mut |byte| {
            fits &= write_at(buffer, len, &[byte]).is_some();
            len += 1;
        });
        fits.then_some(len)
    }

    /// Hands over each byte of the canonical form.
    pub(crate) fn spell(&self, put: &mut dyn FnMut(u8)) {
        for part in [self.scheme, "://", self.host] {
            part.bytes().for_each(|byte| put(byte.to_ascii_lowercase()));
        }
        let Some(port) = self.port else { return };
        put(b':');
        for unit in [10_000, 1000, 100, 10, 1] {
            if let Some(digits) = port.checked_div(unit).filter(|&it| it > 0 || unit == 1) {
                put(b'0' + (digits % 10) as u8);
            }
        }
    }

    /// The origin, and what follows it in `url`.
    pub(crate) fn with_rest(url: &'a [u8]) -> Result<(Self, &'a [u8]), OriginError> {
        let (scheme, rest) = split_scheme(url.trim_ascii()).ok_or(OriginError::NoScheme)?;
        Self::under(scheme, rest)
    }

    /// The same for a URL that has been split at its `://`.
    pub(crate) fn under(scheme: &'a [u8], rest: &'a [u8]) -> Result<(Self, &'a [u8]), OriginError> {
        let (authority, rest) = split_while(rest, |b| !matches!(b, b'/' | b'?' | b'#'));
        // Browsers end the host at a backslash and RFC 3986 does not, so two hosts could be meant.
        if authority.contains(&b'\\') {
            return Err(OriginError::BadHost);
        }
        let (host, port) = split_host(authority.rsplit(|&b| b == b'@').next().unwrap_or_default())?;
        let port = parse_port(port)?.filter(|&port| Some(port) != default_port(scheme));
        let scheme = str::from_utf8(scheme).map_err(|_| OriginError::NoScheme)?;
        let host = str::from_utf8(host).map_err(|_| OriginError::BadHost)?;
        Ok((Self { scheme, host, port }, rest))
    }

    fn canonical_bytes(&self) -> impl Iterator<Item = u8> {
        self.scheme.bytes().chain(*b"://").chain(self.host.bytes()).map(|b| b.to_ascii_lowercase())
    }
}

/// Splits `host[:port]` into a checked host and whatever follows it.
fn split_host(bytes: &[u8]) -> Result<(&[u8], &[u8]), OriginError> {
    if let [b'[', inside @ ..] = bytes {
        return match split_while(inside, |b| b.is_ascii_hexdigit() || b == b':' || b == b'.') {
            (address @ [_, _, ..], [b']', ..]) => bytes.split_at_checked(address.len() + 2),
            _ => None,
        }
        .ok_or(OriginError::BadHost);
    }
    match split_while(bytes, |b| b.is_ascii_alphanumeric() || matches!(b, b'.' | b'-' | b'_')) {
        ([], [] | [b':', ..]) => Err(OriginError::NoHost),
        split @ (_, [] | [b':', ..]) => Ok(split),
        (_, [b'%' | 0x80..=0xFF, ..]) => Err(OriginError::NonAsciiHost),
        _ => Err(OriginError::BadHost),
    }
}

fn parse_port(after_host: &[u8]) -> Result<Option<u16>, OriginError> {
    match after_host {
        [] | [b':'] => Ok(None),
        [b':', digits @ ..] => number(digits)
            .and_then(|port| u16::try_from(port).ok())
            .map(Some)
            .ok_or(OriginError::BadPort),
        _ => Err(OriginError::BadHost),
    }
}

fn default_port(scheme: &[u8]) -> Option<u16> {
    const DEFAULTS: [(&[u8], u16); 3] = [(b"https", 443), (b"http", 80), (b"ftp", 21)];
    DEFAULTS.iter().find(|(name, _)| scheme.eq_ignore_ascii_case(name)).map(|&(_, port)| port)
}

impl PartialEq for Origin<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.port == other.port && self.canonical_bytes().eq(other.canonical_bytes())
    }
}

impl Eq for Origin<'_> {}

impl Hash for Origin<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.canonical_bytes().for_each(|b| state.write_u8(b));
        self.port.hash(state);
    }
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.canonical_bytes().try_for_each(|b| f.write_char(b.into()))?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

struct RobotsUrl<'a>(Origin<'a>);

impl fmt::Display for RobotsUrl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/robots.txt", self.0)
    }
}

/// Why a URL has no [`Origin`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OriginError {
    /// It does not start with `scheme://`.
    NoScheme,
    /// The host is empty.
    NoHost,
    /// The host is neither a name nor an IP address.
    BadHost,
    /// The port is not a number up to 65535.
    BadPort,
    /// The host is international or percent-encoded, and needs IDNA.
    NonAsciiHost,
}

impl fmt::Display for OriginError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoScheme => "the URL does not start with a scheme and a host (https://host/)",
            Self::NoHost => "the URL has no host",
            Self::BadHost => "the URL's host is neither a name nor an IP address",
            Self::BadPort => "the URL's port is not a number up to 65535",
            Self::NonAsciiHost => "the URL's host is not plain ASCII; convert it to punycode",
        })
    }
}

impl core::error::Error for OriginError {}
