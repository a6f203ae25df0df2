//! What a capture says about an address.

use std::borrow::Cow;

use memchr::memrchr2;
use robotgate_core::Options;
#[cfg(feature = "warc")]
use robotgate_core::origin::Origin;
use sha2::{Digest, Sha256};
#[cfg(feature = "warc")]
use url::{Position, Url};

#[cfg(feature = "warc")]
use crate::origin::OriginBuf;
use crate::text;

/// One capture, reduced to what decides a verdict. `F` is what is kept of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record<F = Body> {
    /// The canonical origin, then the path and query unless they are `/robots.txt`.
    pub address: Box<str>,
    /// The digits of its date in UTC, padded to 18: `202512042122350000`. It is 0 if there is none.
    pub date: i64,
    /// The HTTP status.
    pub status: Option<u16>,
    /// What it says.
    pub reply: Reply<F>,
    /// Hashes of the names by which a revisit may refer to it.
    pub names: Box<[i64]>,
}

/// What a capture says about its address.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply<F> {
    /// Here is the file.
    Rules(F),
    /// There is no file.
    AllowAll,
    /// The site is unreachable.
    DisallowAll,
    /// The file is at another address.
    Redirect(Box<str>),
    /// The file is that of a capture with one of these [names](Record::names), the surest first.
    Revisit(Box<[i64]>),
    /// The file is the last one that this address gave.
    NotModified,
    /// The capture was not understood.
    Unknown,
}

impl<F> Reply<F> {
    /// A stable name, which a store has in its `access` column.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Rules(_) => "rules",
            Self::AllowAll => "allow_all",
            Self::DisallowAll => "disallow_all",
            Self::Redirect(_) => "redirect",
            Self::Revisit(_) => "revisit",
            Self::NotModified => "not_modified",
            Self::Unknown => "unknown",
        }
    }

    /// The reply with this [name](Self::as_str), and the part that such a reply has.
    pub fn from_columns(
        access: &str,
        file: Option<F>,
        target: Option<&str>,
        refers_to: Box<[i64]>,
    ) -> Self {
        match (access, file, target) {
            ("rules", Some(file), _) => Self::Rules(file),
            ("allow_all", ..) => Self::AllowAll,
            ("disallow_all", ..) => Self::DisallowAll,
            ("redirect", _, Some(target)) => Self::Redirect(target.into()),
            ("revisit", ..) => Self::Revisit(refers_to),
            ("not_modified", ..) => Self::NotModified,
            _ => Self::Unknown,
        }
    }

    pub(crate) fn map<G>(self, change: impl FnOnce(F) -> G) -> Reply<G> {
        match self {
            Self::Rules(file) => Reply::Rules(change(file)),
            Self::AllowAll => Reply::AllowAll,
            Self::DisallowAll => Reply::DisallowAll,
            Self::Redirect(target) => Reply::Redirect(target),
            Self::Revisit(names) => Reply::Revisit(names),
            Self::NotModified => Reply::NotModified,
            Self::Unknown => Reply::Unknown,
        }
    }
}

/// The bytes of a robots.txt file, as they were served.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_truncated: bool,
    pub(crate) hash: [u8; 16],
}

impl Body {
    /// Hashes `bytes`. Set `is_truncated` if their end is missing.
    pub fn new(bytes: Vec<u8>, is_truncated: bool) -> Self {
        let digest = Sha256::new_with_prefix(&bytes).chain_update([u8::from(is_truncated)]);
        let digest = digest.finalize();
        Self { bytes, is_truncated, hash: std::array::from_fn(|index| digest[index]) }
    }

    /// The file, with any content coding undone.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether its end is missing.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    /// What tells it from other bodies.
    pub fn hash(&self) -> &[u8] {
        &self.hash
    }
}

/// The address of a capture of `url`, if that is well formed.
#[cfg(feature = "warc")]
pub(crate) fn parse_address(url: &str) -> Option<Box<str>> {
    if Origin::governed_by(url).is_some() {
        return Some(OriginBuf::of(url).ok()?.as_str().into());
    }
    address(&Url::parse(url).ok()?)
}

/// The origin, followed by the path and query unless they are `/robots.txt`.
#[cfg(feature = "warc")]
pub(crate) fn address(url: &Url) -> Option<Box<str>> {
    let origin = OriginBuf::of(url.as_str()).ok()?;
    let rest = match &url[Position::BeforePath..Position::AfterQuery] {
        _ if Origin::governed_by(url.as_str()).is_some() => "",
        rest if rest.starts_with('/') => rest,
        _ => return None,
    };
    Some([origin.as_str(), rest].concat().into())
}

/// Whether `address` is that of a site's own robots.txt, and not just a redirect's target.
pub(crate) fn is_origin(address: &str) -> bool {
    address.matches('/').count() == 2
}

/// The text to parse. A line that was cut is left out, since half a path is a different rule.
pub(crate) fn usable_text<'a>(
    bytes: &'a [u8],
    is_truncated: bool,
    options: &Options,
) -> Cow<'a, [u8]> {
    let mut text = text::convert(bytes, options);
    if is_truncated {
        let len = memrchr2(b'\n', b'\r', &text).map_or(0, |last| last + 1);
        text.to_mut().truncate(len);
    }
    text
}
