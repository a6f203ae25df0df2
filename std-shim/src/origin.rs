//! Which robots.txt governs a URL: one file for each scheme, host and port.
//!
//! [`Origin`] borrows from a URL with an ASCII host. The `idna` feature adds `OriginBuf`, which is
//! owned and takes international hosts too.

pub use robotgate_core::origin::{Origin, OriginError};

#[cfg(feature = "idna")]
pub use self::owned::OriginBuf;

#[cfg(feature = "idna")]
mod owned {
    use std::borrow::Borrow;
    use std::fmt;
    use std::str::FromStr;

    use robotgate_core::origin::{Origin, OriginError};
    use url::{Host, ParseError, Url};

    /// An owned [`Origin`] in canonical form: an international name becomes punycode, and an IP
    /// address takes its usual spelling.
    ///
    /// ```
    /// use robotgate::origin::OriginBuf;
    ///
    /// let origin = OriginBuf::of("http://www.Müller.eu:80/shop")?;
    /// assert_eq!(origin.as_str(), "http://www.xn--mller-kva.eu");
    /// assert_eq!(origin.robots_url(), "http://www.xn--mller-kva.eu/robots.txt");
    /// # Ok::<(), robotgate::origin::OriginError>(())
    /// ```
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct OriginBuf(Box<str>);

    impl OriginBuf {
        /// Finds the origin of a whole URL, of any scheme.
        ///
        /// # Errors
        /// If the URL lacks a scheme or a host, or its host or port is malformed.
        pub fn of(url: &(impl AsRef<[u8]> + ?Sized)) -> Result<Self, OriginError> {
            if let Some(origin) = Self::spelled_in(url.as_ref()) {
                return Ok(Self(origin.into()));
            }
            let origin = match Origin::of(url) {
                Ok(origin) if !may_be_address(origin.host()) => origin.to_string(),
                Ok(origin) => Origin::of(&respell(&origin.to_string())?)?.to_string(),
                Err(OriginError::NonAsciiHost) => {
                    Origin::of(&respell(&String::from_utf8_lossy(url.as_ref()))?)?.to_string()
                }
                Err(error) => return Err(error),
            };
            Ok(Self(origin.into()))
        }

        /// The start of `url`, if that is plainly its origin in canonical form, as it is in most.
        #[inline]
        pub(crate) fn spelled_in(url: &[u8]) -> Option<&str> {
            let rest = url.strip_prefix(b"https://").or_else(|| url.strip_prefix(b"http://"))?;
            let is_plain = |byte: &&u8| IS_PLAIN[usize::from(**byte)];
            let (host, rest) = rest.split_at(rest.iter().take_while(is_plain).count());
            let last_label = host.rsplit(|&byte| byte == b'.').next()?;
            let is_whole = matches!(rest, [] | [b'/' | b'?' | b'#', ..]);
            let origin = &url[..url.len() - rest.len()];
            (is_whole && last_label.first()?.is_ascii_lowercase())
                .then(|| str::from_utf8(origin).ok())?
        }

        /// The canonical form, such as `https://example.com:8443`.
        pub fn as_str(&self) -> &str {
            &self.0
        }

        /// The address of the robots.txt that governs this origin.
        pub fn robots_url(&self) -> String {
            [&self.0, "/robots.txt"].concat()
        }
    }

    /// Whether a byte of a host is spelled as it is. A look-up has no branch to mispredict.
    const IS_PLAIN: [bool; 256] = {
        let (mut all, mut byte) = ([false; 256], 0);
        while byte < 0x80 {
            all[byte as usize] = matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-');
            byte += 1;
        }
        all
    };

    /// No top-level domain starts with a digit, and every spelling of an IPv4 address's end does.
    fn may_be_address(host: &str) -> bool {
        let last_label = host.trim_end_matches('.').rsplit('.').next().unwrap_or(host);
        host.starts_with('[') || last_label.starts_with(|c: char| c.is_ascii_digit())
    }

    /// The origin of `url`, with its host as the WHATWG URL standard spells it.
    fn respell(url: &str) -> Result<String, OriginError> {
        let explain = |error| match error {
            ParseError::InvalidPort => OriginError::BadPort,
            _ => OriginError::BadHost,
        };
        let url = Url::parse(url).map_err(explain)?;
        // `Url` leaves the host alone under a scheme that it does not know.
        let host = Host::parse(url.host_str().ok_or(OriginError::NoHost)?).map_err(explain)?;
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        Ok(format!("{}://{host}{port}", url.scheme()))
    }

    impl FromStr for OriginBuf {
        type Err = OriginError;

        fn from_str(url: &str) -> Result<Self, OriginError> {
            Self::of(url)
        }
    }

    impl AsRef<str> for OriginBuf {
        fn as_ref(&self) -> &str {
            &self.0
        }
    }

    impl Borrow<str> for OriginBuf {
        fn borrow(&self) -> &str {
            &self.0
        }
    }

    impl fmt::Display for OriginBuf {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.pad(&self.0)
        }
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn each_host_has_one_spelling() {
            for (url, origin) in [
                ("http://www.müller.eu/a", "http://www.xn--mller-kva.eu"),
                ("http://www.m%C3%BCller.eu:8181", "http://www.xn--mller-kva.eu:8181"),
                ("http://WWW.XN--MLLER-KVA.EU:80", "http://www.xn--mller-kva.eu"),
                ("http://www.muller.eu/", "http://www.muller.eu"),
                ("gemini://u@müller.eu/", "gemini://xn--mller-kva.eu"),
                ("http://0xC0.0.513./", "http://192.0.2.1"),
                ("https://[2001:DB8:0::0:1]/", "https://[2001:db8::1]"),
            ] {
                assert_eq!(OriginBuf::of(url).unwrap().as_str(), origin);
                assert_eq!(origin.parse::<OriginBuf>().unwrap().as_ref(), origin);
            }
        }

        #[test]
        fn malformed_hosts_are_refused() {
            for url in
                [&b"http://\xFF/"[..], b"http://a%2Fb/", b"http://1.2.3.999/", b"http://[:::]/"]
            {
                assert_eq!(OriginBuf::of(url), Err(OriginError::BadHost), "{}", url.escape_ascii());
            }
            assert_eq!(OriginBuf::of("http://ü:99999/"), Err(OriginError::BadPort));
        }
    }
}
