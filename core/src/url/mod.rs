//! Finds the part of a URL that rules are compared with.

#[allow(dead_code, reason = "only a host resolves them")]
pub(crate) mod dots;
pub(crate) mod spelling;

use core::fmt;

use self::spelling::{Form, Spelled};
use crate::dialect::Dialect;
use crate::util::bytes::{Quoted, after, before, split_at, split_while};
use crate::util::{IS_SMALL, IS_TINY, kernels};

/// A whole URL or a path: any string or bytes, or a [`PreparedUrl`].
pub trait AsUrl {
    /// The URL as `dialect` sees it.
    fn prepare(&self, dialect: Dialect) -> PreparedUrl<'_>;
}

impl<T: AsRef<[u8]>> AsUrl for T {
    #[inline]
    fn prepare(&self, dialect: Dialect) -> PreparedUrl<'_> {
        PreparedUrl::new_with(self, dialect)
    }
}

impl AsUrl for PreparedUrl<'_> {
    #[inline]
    fn prepare(&self, dialect: Dialect) -> PreparedUrl<'_> {
        let view = |it: Dialect| {
            (
                it.respells_urls(),
                it.resolves_dots(),
                it.guesses_urls(),
                it.always_allows_robots_txt(),
            )
        };
        let sees_alike = view(dialect) == view(self.dialect);
        if sees_alike {
            Self { dialect, ..*self }
        } else {
            PreparedUrl::new_with(self.input, dialect)
        }
    }
}

impl AsUrl for &PreparedUrl<'_> {
    #[inline]
    fn prepare(&self, dialect: Dialect) -> PreparedUrl<'_> {
        PreparedUrl::prepare(self, dialect)
    }
}

/// A URL whose path has been found and examined, so that it can be put to many rule sets.
///
/// Input that starts with `/` is a path. From a whole URL, `scheme://authority` and the fragment
/// are removed. The path is judged as a client will request it, with `/a/../b` as `/b`. WebAssembly
/// and microcontrollers have no room to work that out, and take such a URL as [ambiguous](UrlError).
///
/// ```
/// use robotgate_core::{Agent, PreparedUrl, check};
///
/// let url = PreparedUrl::new("https://example.com/drafts/1");
/// assert!(check("", &Agent::ANY, url).is_allowed());
/// assert!(!check("User-agent: *\nDisallow: /drafts", &Agent::ANY, url).is_allowed());
/// ```
#[derive(Clone, Copy)]
pub struct PreparedUrl<'u> {
    pub(crate) input: &'u [u8],
    /// The path and query. Its first `/` is implied where the URL leaves it out.
    pub(crate) path: &'u [u8],
    /// How many leading bytes of the path are [plain](kernels::plain_len).
    pub(crate) plain_len: usize,
    pub(crate) form: Form,
    pub(crate) dialect: Dialect,
    pub(crate) standing: Standing,
}

#[derive(Clone, Copy)]
pub(crate) enum Standing {
    Ordinary,
    RobotsTxt,
    Unusable(UrlError),
}

impl<'u> PreparedUrl<'u> {
    /// Longer input is refused.
    pub const MAX_LEN: usize = 16_384;

    /// Prepares `url` for the default dialect. It still works with any other.
    #[inline]
    pub fn new(url: &'u (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self::new_with(url, Dialect::DEFAULT)
    }

    /// Prepares `url` for `dialect`. It still works with any other.
    #[inline]
    pub fn new_with(url: &'u (impl AsRef<[u8]> + ?Sized), dialect: Dialect) -> Self {
        Self::examine(url.as_ref(), dialect)
    }

    /// Why the URL cannot be judged, if it cannot.
    pub const fn error(&self) -> Option<UrlError> {
        match self.standing {
            Standing::Unusable(error) => Some(error),
            Standing::Ordinary | Standing::RobotsTxt => None,
        }
    }

    #[inline(always)]
    fn examine(input: &'u [u8], dialect: Dialect) -> Self {
        if !IS_SMALL && let Some(path) = find_plain_path(input, dialect) {
            return Self::plain(input, path, dialect);
        }
        Self::examine_closely(input, dialect)
    }

    #[inline(always)]
    fn plain(input: &'u [u8], path: &'u [u8], dialect: Dialect) -> Self {
        let (form, standing) = (Form::Canonical, Standing::Ordinary);
        Self { input, path, plain_len: path.len(), form, dialect, standing }
    }

    /// Takes any URL, with a fragment, an escape or any other rarity.
    fn examine_closely(input: &'u [u8], dialect: Dialect) -> Self {
        let mut url = Self::plain(input, b"/", dialect);
        let is_trimmed = !dialect.guesses_urls() && input.len() <= Self::MAX_LEN;
        match find_path(if is_trimmed { input.trim_ascii() } else { input }, dialect) {
            Ok([] | [b'#', ..]) => return url,
            Ok(rest) => url.path = before(rest, kernels::len_before(rest, *b"#")),
            Err(error) => return Self { standing: Standing::Unusable(error), ..url },
        }
        url.plain_len = kernels::plain_len(url.path);
        if IS_TINY || !url.path.starts_with(b"/") {
            (url.form, url.plain_len) = (Form::Unusual, 0);
        } else if dialect.respells_urls() {
            url.form = spelling::form_of_path(url.path, url.plain_len);
        }
        let mut resolved = url.path;
        if dialect.resolves_dots()
            && (url.form == Form::Unusual || kernels::has_dot_after_slash(url.path))
        {
            let (path, query) = split_at(url.path, kernels::len_before(url.path, *b"?"));
            let has_dots = dots::are_in(path);
            // Some clients turn a backslash into a slash, and others escape it.
            if kernels::contains(path, b'\\') || (IS_SMALL && has_dots) {
                return Self { standing: Standing::Unusable(UrlError::Ambiguous), ..url };
            } else if has_dots {
                (url.form, url.plain_len) = (Form::Dotted, 0);
                let mut survivors = dots::survivors(path);
                let only =
                    survivors.next().filter(|_| query.is_empty() && survivors.next().is_none());
                resolved = only.unwrap_or_default();
            }
        }
        // The spelling puts back the slash that a lone segment lacks.
        let is_robots_txt =
            || Spelled::path(resolved, dialect, false).eq(ROBOTS_TXT.iter().copied());
        if dialect.always_allows_robots_txt() && is_robots_txt() {
            url.standing = Standing::RobotsTxt;
        }
        url
    }

    /// The path in its canonical spelling for patterns that have a `?`, or for the others.
    pub(crate) fn spelled(&self, is_for_query: bool) -> Spelled<'u> {
        Spelled::path(self.path, self.dialect, is_for_query)
    }
}

impl fmt::Debug for PreparedUrl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PreparedUrl").field(&Quoted(self.input)).finish()
    }
}

/// A URL's path and query, spelled so that canonical patterns can be compared byte for byte.
#[derive(Clone, Copy, Debug)]
pub struct Respelled<'b> {
    /// The spelling for patterns that have no `?`.
    pub path: &'b [u8],
    /// The spelling for patterns that have one.
    pub query_path: &'b [u8],
}

impl<'b> Respelled<'b> {
    /// The path, if it is already written so for every pattern. Nearly all are.
    #[inline]
    pub(crate) fn already(url: &PreparedUrl<'b>) -> Option<Self> {
        (url.form == Form::Canonical).then_some(Self { path: url.path, query_path: url.path })
    }

    /// Respells `url` into `buffer`, unless that is too small or the URL has dot segments.
    #[allow(dead_code, reason = "only a host has a buffer")]
    pub(crate) fn new(url: &PreparedUrl<'b>, buffer: &'b mut [u8]) -> Option<Self> {
        let (path, buffer) = match url.form {
            Form::Canonical => return Self::already(url),
            Form::Dotted => return None,
            Form::EscapedSeparators => (url.path, buffer),
            Form::Unusual => url.spelled(false).write(buffer)?,
        };
        let has_query = kernels::contains(path, b'?');
        let query_path = if has_query { url.spelled(true).write(buffer)?.0 } else { path };
        Some(Self { path, query_path })
    }

    /// The spelling that `pattern` is compared with.
    #[inline]
    pub fn for_pattern(&self, pattern: &[u8]) -> &'b [u8] {
        let is_twofold = self.path.len() != self.query_path.len();
        if is_twofold && kernels::contains(pattern, b'?') { self.query_path } else { self.path }
    }
}

const ROBOTS_TXT: &[u8] = b"/robots.txt";

/// The path, if it is plain and nothing else about the URL needs thought. Nearly all are so.
#[inline(never)]
fn find_plain_path(input: &[u8], dialect: Dialect) -> Option<&[u8]> {
    let path = find_path(input, dialect).ok()?;
    (path.starts_with(b"/") && kernels::is_plain_path(path) && path != ROBOTS_TXT).then_some(path)
}

/// Everything after the authority, the fragment included.
#[inline(always)]
fn find_path(input: &[u8], dialect: Dialect) -> Result<&[u8], UrlError> {
    match input {
        _ if input.len() > PreparedUrl::MAX_LEN => Err(UrlError::TooLong),
        [b'/', second, ..] if *second != b'/' => Ok(input),
        _ if dialect.guesses_urls() => Ok(find_path_as_google(input)),
        [] | [b'/', ..] => Ok(input),
        _ => split_scheme(input)
            .map(|(_, rest)| after(rest, kernels::len_before(rest, *b"/?#\\")))
            .ok_or(UrlError::Ambiguous),
    }
}

/// The scheme of a whole URL, and what follows its `://`.
#[inline(always)]
pub(crate) fn split_scheme(url: &[u8]) -> Option<(&[u8], &[u8])> {
    split_web_scheme(url).or_else(|| {
        let (scheme, rest) = split_while(url, |byte| {
            byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
        });
        scheme.first()?.is_ascii_alphabetic().then_some((scheme, rest.strip_prefix(b"://")?))
    })
}

/// A short cut past the two schemes that nearly every URL has.
#[inline(always)]
fn split_web_scheme(url: &[u8]) -> Option<(&[u8], &[u8])> {
    if IS_TINY {
        return None;
    }
    let rest = url.strip_prefix(b"https://").or_else(|| url.strip_prefix(b"http://"))?;
    Some((before(url, url.len() - rest.len() - "://".len()), rest))
}

/// Google's parser takes any input for a URL, and lets `;` start the path.
#[inline]
fn find_path_as_google(input: &[u8]) -> &[u8] {
    let split = |bytes| split_at(bytes, kernels::len_before(bytes, *b"/?;#"));
    let (_, after_scheme) = split_web_scheme(input).unwrap_or_else(|| {
        let url = input.strip_prefix(b"//").unwrap_or(input);
        match split(url) {
            ([scheme @ .., b':'], [b'/', b'/', rest @ ..]) => (scheme, rest),
            _ => (&[], url),
        }
    });
    split(after_scheme).1
}

/// Why a URL cannot be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UrlError {
    /// It is neither a path nor a whole URL, like `example.com/a` or `page.html`. Or clients
    /// differ on its path, which has a backslash. The small forms also refuse dot segments so.
    Ambiguous,
    /// It is longer than [`PreparedUrl::MAX_LEN`].
    TooLong,
    /// A [`Site`](crate::fetch::Site) was asked about a URL that its file does not govern.
    OtherOrigin,
}

impl fmt::Display for UrlError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ambiguous => {
                "the URL is ambiguous: start it with / or with a scheme, like https://, \
                 and put no backslash in its path"
            }
            Self::TooLong => "the URL is longer than 16,384 bytes",
            Self::OtherOrigin => "the URL is of another origin than the site",
        })
    }
}

impl core::error::Error for UrlError {}
