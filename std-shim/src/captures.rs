//! What a capture says about an address, and where a site's redirects and revisits lead.

use std::borrow::Cow;

use memchr::memrchr2;
use robotgate_core::Options;
use robotgate_core::fetch::MAX_REDIRECTS;
use robotgate_core::origin::Origin;
use url::{Position, Url};

use crate::origin::OriginBuf;
use crate::text;

/// One capture, reduced to what decides a verdict. `F` is what is kept of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record<F> {
    /// The canonical origin, then the path and query unless they are `/robots.txt`.
    pub address: Box<str>,
    /// The digits of its date in UTC, padded to 18: `202512042122350000`. It is 0 if there is none.
    pub date: i64,
    /// The HTTP status.
    pub status: Option<u16>,
    /// What it says.
    pub reply: Reply<F>,
    /// Hashes of the names by which a revisit may refer to its file.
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

/// A capture in a [`History`].
#[derive(Clone, Debug)]
pub(crate) struct Dated<F> {
    pub(crate) date: i64,
    pub(crate) status: Option<u16>,
    pub(crate) reply: Reply<F>,
}

/// What governs a site once its redirects and revisits have been followed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Resolved<F> {
    Rules(F),
    AllowAll,
    DisallowAll,
    /// The captures lack the file, a redirect's target or a revisit's original.
    Unknown,
}

/// What governs a site, with the status and date of the capture that decided it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site<F> {
    pub(crate) resolved: Resolved<F>,
    pub(crate) status: Option<u16>,
    pub(crate) date: i64,
}

/// The result of a look-up in the history `H`.
pub(crate) type Found<'a, H> =
    Result<Option<Cow<'a, Dated<<H as History>::File>>>, <H as History>::Error>;

/// Many captures. They arrive in any order, so references are followed only when a site is asked for.
pub(crate) trait History {
    type File: Clone;
    type Error;

    fn newest(&self, address: &str) -> Found<'_, Self>;

    /// The newest capture that is a file or a revisit.
    fn last_file(&self, address: &str) -> Found<'_, Self>;

    fn named(&self, name: i64) -> Result<Option<Self::File>, Self::Error>;

    /// What governs `origin`, and the capture that says so.
    fn resolve(&self, origin: &str) -> Result<Site<Self::File>, Self::Error> {
        let (mut address, mut redirects) = (Cow::Borrowed(origin), 0);
        while let Some(capture) = self.newest(&address)? {
            let resolved = match &capture.reply {
                Reply::Redirect(target) if redirects < MAX_REDIRECTS => {
                    (address, redirects) = (target.to_string().into(), redirects + 1);
                    continue;
                }
                Reply::Redirect(_) | Reply::AllowAll => Resolved::AllowAll,
                Reply::DisallowAll => Resolved::DisallowAll,
                Reply::NotModified => match self.last_file(&address)? {
                    Some(last) => self.file(&last.reply)?,
                    None => Resolved::Unknown,
                },
                reply => self.file(reply)?,
            };
            return Ok(Site { resolved, status: capture.status, date: capture.date });
        }
        Ok(Site { resolved: Resolved::Unknown, status: None, date: 0 })
    }

    /// The file that a capture holds, or refers to.
    fn file(&self, reply: &Reply<Self::File>) -> Result<Resolved<Self::File>, Self::Error> {
        let file = match reply {
            Reply::Rules(file) => Some(file.clone()),
            Reply::Revisit(names) => {
                names.iter().find_map(|&name| self.named(name).transpose()).transpose()?
            }
            _ => None,
        };
        Ok(file.map_or(Resolved::Unknown, Resolved::Rules))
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
#[cfg(feature = "warc")]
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
