//! A sitemap's entries, with their addresses resolved and held to the protocol's rule on hosts.

use std::io::Read;
use std::iter::FusedIterator;
use std::{fmt, mem};

use robotgate_core::PreparedUrl;
use url::Url;

use super::error::{Error, Fault};
use super::formats::{Format, Source};
use super::xml::Item;
use crate::origin::{OriginBuf, OriginError};

/// Yields the entries of one sitemap as it reads them, in constant memory. An error is the last item.
pub struct Reader<'a> {
    progress: Progress<'a>,
    item: Item,
    url: Option<Url>,
    /// URLs on the origins that entries may have. With none, they may have any.
    sites: Vec<Url>,
    left_out: LeftOut,
}

enum Progress<'a> {
    Unopened(Source<'a>),
    Open(Box<Format<'a>>),
    Ended,
}

/// A page that a sitemap lists, or a sitemap that an index lists.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub(crate) url: Url,
    lastmod: Option<Box<str>>,
    is_sitemap: bool,
}

/// How many entries were not yielded, by cause. It displays as a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LeftOut {
    /// Those with a host or port that the sitemap may not list.
    pub other_hosts: u64,
    /// Those with no address, or one that is malformed, too long, or neither http nor https.
    pub unusable: u64,
}

impl<'a> Reader<'a> {
    /// Reads from `source`, which needs no buffer. Until its [URL](Self::with_url) is given, it may
    /// list any host, and a relative address is unusable.
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Self {
            progress: Progress::Unopened(Box::new(source)),
            item: Item::default(),
            url: None,
            sites: Vec::new(),
            left_out: LeftOut::default(),
        }
    }

    /// Says where the sitemap was served, after any redirect. Relative addresses start from there,
    /// and it may list that origin.
    ///
    /// # Errors
    /// If the URL has no origin.
    pub fn with_url(self, url: &str) -> Result<Self, OriginError> {
        Ok(self.served_at(parse(url)?))
    }

    /// Lets the sitemap list the origin of `url` too, because that site's robots.txt names it.
    ///
    /// # Errors
    /// If the URL has no origin.
    pub fn with_site(self, url: &str) -> Result<Self, OriginError> {
        Ok(self.named_by(&[parse(url)?]))
    }

    /// What has been left out so far.
    pub fn left_out(&self) -> LeftOut {
        self.left_out
    }

    pub(crate) fn served_at(mut self, url: Url) -> Self {
        self.sites.push(url.clone());
        Self { url: Some(url), ..self }
    }

    pub(crate) fn named_by(mut self, sites: &[Url]) -> Self {
        self.sites.extend_from_slice(sites);
        self
    }

    fn read_entry(&mut self) -> Result<Option<Entry>, Fault> {
        let mut format = match mem::replace(&mut self.progress, Progress::Ended) {
            Progress::Unopened(source) => Box::new(Format::open(source)?),
            Progress::Open(format) => format,
            Progress::Ended => return Ok(None),
        };
        while format.read(&mut self.item)? {
            match self.resolve(self.item.address.trim()) {
                None => self.left_out.unusable += 1,
                Some(url) if !self.may_list(&url) => self.left_out.other_hosts += 1,
                Some(url) => {
                    self.progress = Progress::Open(format);
                    let lastmod = Some(self.item.lastmod.trim()).filter(|it| !it.is_empty());
                    let is_sitemap = self.item.is_sitemap;
                    return Ok(Some(Entry { url, lastmod: lastmod.map(Into::into), is_sitemap }));
                }
            }
        }
        Ok(None)
    }

    fn resolve(&self, address: &str) -> Option<Url> {
        // U+FFFD stands for bytes that were not UTF-8, so the real address is lost.
        if address.is_empty()
            || address.len() > PreparedUrl::MAX_LEN
            || address.contains('\u{FFFD}')
        {
            return None;
        }
        let stated = self.item.bases.iter().fold(None, |base: Option<Url>, next| {
            Url::options().base_url(base.as_ref().or(self.url.as_ref())).parse(next).ok()
        });
        let base = stated.as_ref().or(self.url.as_ref());
        let with_slashes = self.starts_with_host(address).then(|| format!("//{address}"));
        let url =
            Url::options().base_url(base).parse(with_slashes.as_deref().unwrap_or(address)).ok()?;
        let is_usable = url.as_str().len() <= PreparedUrl::MAX_LEN;
        (is_usable && matches!(url.scheme(), "http" | "https")).then_some(url)
    }

    /// Whether `address` is like `example.com/a`, and so only lacks its scheme.
    fn starts_with_host(&self, address: &str) -> bool {
        let host = address.split(['/', ':', '?']).next().unwrap_or_default();
        let Some((_, ending)) = host.rsplit_once('.').filter(|it| !it.0.is_empty()) else {
            return false;
        };
        // Any other ending may be that of a file's name, such as `index.php`.
        let own = self.sites.iter().filter_map(|site| site.host_str()?.rsplit('.').next());
        host.starts_with("www.")
            || own.chain(["com", "net", "org"]).any(|it| ending.eq_ignore_ascii_case(it))
    }

    fn may_list(&self, url: &Url) -> bool {
        self.sites.is_empty() || self.sites.iter().any(|site| owner(site) == owner(url))
    }
}

/// What an origin shares with its twins, which differ in scheme, a leading `www.` or a final dot.
fn owner(url: &Url) -> (&str, Option<u16>) {
    let host = url.host_str().unwrap_or_default();
    (host.strip_prefix("www.").unwrap_or(host).trim_end_matches('.'), url.port())
}

fn parse(url: &str) -> Result<Url, OriginError> {
    OriginBuf::of(url)?;
    Url::parse(url).map_err(|_| OriginError::BadHost)
}

impl Iterator for Reader<'_> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let entry = self.read_entry().transpose()?;
        Some(
            entry.map_err(|fault| Error {
                url: self.url.as_ref().map(|it| it.as_str().into()),
                fault,
            }),
        )
    }
}

impl FusedIterator for Reader<'_> {}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("left_out", &self.left_out).finish_non_exhaustive()
    }
}

impl Entry {
    /// The whole URL, spelled as it would be requested.
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// When it last changed, as the sitemap wrote it. For a feed, this is the item's date.
    pub fn lastmod(&self) -> Option<&str> {
        self.lastmod.as_deref()
    }

    /// Whether it is another sitemap, not a page.
    pub fn is_sitemap(&self) -> bool {
        self.is_sitemap
    }
}

impl LeftOut {
    /// How many were left out for any cause.
    pub fn total(&self) -> u64 {
        self.other_hosts + self.unusable
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { other_hosts, unusable } = self;
        write!(
            f,
            "entries were left out: {other_hosts} on a host or port that their sitemap may \
             not list, and {unusable} with no usable address"
        )
    }
}
