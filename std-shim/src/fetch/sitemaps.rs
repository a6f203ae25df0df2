//! The walk through a site's sitemaps and indexes, for any HTTP client.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::mem;
use std::sync::Arc;

use robotgate_core::fetch::Cause;
use url::Url;

use super::cache::answer::Answer;
use super::exchange::{Request, Response};
use crate::coding::{self, Decoded, End};
use crate::origin::OriginError;
use crate::sitemap::SIZE_LIMIT;
use crate::sitemap::error::{Error, Fault};
use crate::sitemap::reader::{Entry, LeftOut, Reader};
use crate::text;

/// How many indexes may lead to a sitemap. The protocol allows one, but real sites use more.
const MAX_NESTING: usize = 5;

/// How many sitemaps one walk takes up: twice what one index may list.
const MAX_SITEMAPS: usize = 100_000;

/// How long their addresses may be in all. Each is kept, and a relative one costs an index little.
const MAX_ADDRESS_BYTES: usize = 16 << 20;

/// Yields every page that some sitemaps list, and asks for each sitemap once. It does no I/O.
///
/// ```
/// use robotgate::fetch::{Listed, Response, Sitemaps};
///
/// let mut sitemaps = Sitemaps::at("https://example.com/sitemap.txt")?;
/// while let Some(listed) = sitemaps.next() {
///     match listed {
///         Listed::Request(_) => sitemaps.report(Response::http(200).with_body("/shop")),
///         Listed::Page(entry) => assert_eq!(entry.url(), "https://example.com/shop"),
///         Listed::Fault(error) => eprintln!("{error}"),
///     }
/// }
/// # Ok::<(), robotgate::origin::OriginError>(())
/// ```
#[derive(Debug, Default)]
pub struct Sitemaps {
    /// What is still to do, with the next at the end.
    stack: Vec<Result<Sitemap, Error>>,
    requested: Option<Sitemap>,
    open: Option<Open>,
    /// What has been requested, and whether it held a sitemap.
    seen: HashMap<Url, bool>,
    taken_up: usize,
    address_bytes: usize,
    is_full: bool,
    /// The site that the walk started from. Any of the sitemaps may list them.
    sites: Vec<Url>,
    left_out: LeftOut,
}

/// One step of [`Sitemaps`].
#[derive(Debug)]
pub enum Listed {
    /// A page that a sitemap lists.
    Page(Entry),
    /// Make this request and [report](Sitemaps::report) its response. Otherwise it is passed over.
    Request(Request),
    /// A sitemap could not be read to its end. The walk goes on with the others.
    Fault(Error),
}

#[derive(Debug)]
struct Sitemap {
    request: Request,
    /// The indexes that led to it.
    indexes: Arc<[Url]>,
}

#[derive(Debug)]
struct Open {
    reader: Reader<'static>,
    /// The indexes that led to it, and then itself.
    path: Arc<[Url]>,
    is_from_public: bool,
    /// The length of the stack below the sitemaps that it lists.
    floor: usize,
}

impl Sitemaps {
    /// The sitemaps that a site's robots.txt names, which may be none.
    pub fn of(answer: &Answer) -> Self {
        let mut walk = Self::default();
        let Some(file) = answer.file() else { return walk };
        let Ok(base) = Url::parse(&file.url) else { return walk };
        for address in file.robots.sitemaps().map(text::to_str) {
            match base.join(&address) {
                Ok(url) if matches!(url.scheme(), "http" | "https") => {
                    walk.take_up(url, Arc::default(), file.is_from_public);
                }
                _ => walk
                    .stack
                    .push(Err(unreadable(&address, "its address is not an http or https URL"))),
            }
        }
        walk.stack.reverse();
        walk.sites = Url::parse(answer.origin().as_str()).into_iter().chain([base]).collect();
        walk
    }

    /// The sitemap or index at `url`.
    ///
    /// # Errors
    /// If the URL has no origin.
    pub fn at(url: &str) -> Result<Self, OriginError> {
        let mut walk = Self::default();
        walk.sites.push(Request::new(url, 0)?.url);
        walk.take_up(walk.sites[0].clone(), Arc::default(), false);
        Ok(walk)
    }

    /// Takes what came of the latest [request](Listed::Request).
    pub fn report(&mut self, response: Response) {
        let Some(Sitemap { request, indexes }) = self.requested.take() else { return };
        let fault = |why: &dyn Display| Err(unreadable(request.url(), why));
        // A body that broke off has whole entries before the break.
        let has_start =
            response.status().map_or(!response.body().is_empty(), |it| (200..300).contains(&it));
        let next = match request.follow(&response) {
            Ok(Some(request)) => Ok(Sitemap { request, indexes }),
            Err(cause) => fault(&cause),
            Ok(None) if !has_start => fault(&response.summary()),
            Ok(None) => {
                self.seen.insert(request.url.clone(), true);
                let is_from_public = request.is_from_public(&response);
                let path = indexes.iter().chain([&request.url]).cloned().collect();
                let reader = Reader::new(body_of(response));
                let reader = reader.served_at(request.url).named_by(&self.sites);
                self.open = Some(Open { reader, path, is_from_public, floor: self.stack.len() });
                return;
            }
        };
        self.stack.push(next);
    }

    /// What has been left out of the sitemaps that were read to their end or their fault.
    pub fn left_out(&self) -> LeftOut {
        self.left_out
    }

    fn take_up(&mut self, mut url: Url, indexes: Arc<[Url]>, must_be_public: bool) {
        url.set_fragment(None);
        self.taken_up += 1;
        self.address_bytes += url.as_str().len();
        if self.taken_up <= MAX_SITEMAPS && self.address_bytes <= MAX_ADDRESS_BYTES {
            // One byte more lets the reader see that the limit was exceeded.
            let request = Request::to(url, SIZE_LIMIT + 1, must_be_public);
            self.stack.push(Ok(Sitemap { request, indexes }));
        } else if !mem::replace(&mut self.is_full, true) {
            let why = format_args!(
                "it and any later ones exceed the limit of {MAX_SITEMAPS} sitemaps, or {} MiB of addresses",
                MAX_ADDRESS_BYTES >> 20
            );
            self.stack.push(Err(unreadable(url.as_str(), why)));
        }
    }

    /// The next page of the open sitemap, or its fault. It is closed unless there is a page.
    fn read_on(&mut self) -> Option<Listed> {
        let mut open = self.open.take()?;
        let fault = loop {
            match open.reader.next() {
                Some(Ok(entry)) if !entry.is_sitemap() => {
                    self.open = Some(open);
                    return Some(Listed::Page(entry));
                }
                Some(Ok(entry)) if open.path.len() > MAX_NESTING => {
                    let why = format_args!("indexes nest more than {MAX_NESTING} deep");
                    break Some(unreadable(entry.url(), why));
                }
                Some(Ok(entry)) => {
                    self.take_up(entry.url, Arc::clone(&open.path), open.is_from_public);
                }
                end => break end.and_then(Result::err),
            }
        };
        self.stack[open.floor..].reverse();
        self.left_out.other_hosts += open.reader.left_out().other_hosts;
        self.left_out.unusable += open.reader.left_out().unusable;
        fault.map(Listed::Fault)
    }
}

/// Starts from a sitemap that is at hand, such as a file.
impl From<Reader<'static>> for Sitemaps {
    fn from(reader: Reader<'static>) -> Self {
        let open = Open { reader, path: Arc::default(), is_from_public: false, floor: 0 };
        Self { open: Some(open), ..Self::default() }
    }
}

impl Iterator for Sitemaps {
    type Item = Listed;

    fn next(&mut self) -> Option<Listed> {
        self.requested = None;
        if let Some(listed) = self.read_on() {
            return Some(listed);
        }
        loop {
            let sitemap = match self.stack.pop()? {
                Ok(sitemap) => sitemap,
                Err(error) => return Some(Listed::Fault(error)),
            };
            let url = &sitemap.request.url;
            if sitemap.indexes.contains(url) {
                return Some(Listed::Fault(unreadable(
                    url.as_str(),
                    "the index loops back to itself",
                )));
            }
            // A loop of redirects goes on to their limit, so that it is reported.
            if self.seen.get(url).is_none_or(|was_read| !was_read && sitemap.request.redirects > 0)
            {
                self.seen.insert(url.clone(), false);
                return Some(Listed::Request(self.requested.insert(sitemap).request.clone()));
            }
        }
    }
}

fn unreadable(url: &str, why: impl Display) -> Error {
    Error { url: Some(url.into()), fault: Fault::Unreadable(why.to_string()) }
}

/// The decoded body, and then an error if it is not the whole sitemap.
fn body_of(response: Response) -> impl Read + Send {
    let mut fault = match response.event(false).cause() {
        cause @ Cause::Partial => Some(cause.to_string()),
        Cause::Failure(_) => Some(response.summary()),
        _ => None,
    };
    let decoded = match coding::decode(response.body(), response.codings(), true, SIZE_LIMIT + 1) {
        Ok(Decoded { bytes: Cow::Owned(bytes), end }) => {
            fault = fault.or((end == End::Cut).then(|| "the compressed data broke off".into()));
            Some(bytes)
        }
        _ => None,
    };
    Cursor::new(decoded.unwrap_or_else(|| response.into_body())).chain(Ending(fault))
}

/// Fails with its message, if it has one.
struct Ending(Option<String>);

impl Read for Ending {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.clone().map_or(Ok(0), |why| Err(io::Error::other(why)))
    }
}
