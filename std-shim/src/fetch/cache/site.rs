//! What the fetches of one origin have left behind, and the fetch that renews it.

use std::sync::Arc;

use robotgate_core::fetch::{Access, Failure, Fetch, Outcome, Policy, State, Step};
use robotgate_core::{Agent, Options};

use crate::fetch::exchange::{Request, Response};
use crate::origin::OriginBuf;
use crate::robots::Robots;

/// How a cache fetches, reads and keeps files.
pub(super) struct Settings {
    pub(super) options: Options,
    pub(super) policy: Box<dyn Fn(&OriginBuf) -> Policy + Send + Sync>,
    pub(super) clock: Box<dyn Fn() -> u64 + Send + Sync>,
    #[cfg(feature = "store")]
    pub(super) store: Option<Arc<crate::store::Store>>,
}

/// What the latest fetch left behind. It serves every agent.
#[derive(Debug)]
pub(super) struct Site {
    pub(super) origin: OriginBuf,
    pub(super) state: State,
    /// The last good copy, kept through an outage.
    pub(super) copy: Option<Box<File>>,
    pub(super) redirects: Box<[Redirect]>,
    pub(super) status: Option<u16>,
    pub(super) detail: Option<Box<str>>,
    pub(super) store_error: Option<Box<str>>,
}

/// A robots.txt, and where it came from.
#[derive(Clone, Debug)]
pub(in crate::fetch) struct File {
    pub(in crate::fetch) robots: Arc<Robots>,
    /// The bytes before any conversion or cut, if a store wants them.
    #[cfg(feature = "store")]
    pub(super) served: Option<Arc<crate::store::Body>>,
    pub(in crate::fetch) url: Box<str>,
    pub(super) etag: Option<Box<str>>,
    pub(super) last_modified: Option<Box<str>>,
    #[cfg_attr(not(any(feature = "sitemap", feature = "store")), expect(dead_code))]
    pub(in crate::fetch) is_from_public: bool,
}

/// A redirect on the way to a robots.txt.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Redirect {
    pub(super) status: u16,
    pub(super) url: Box<str>,
}

/// A fetch of robots.txt that is under way. Dropping it changes nothing in the cache.
#[derive(Debug)]
#[must_use]
pub struct Refresh {
    /// The question that is waiting for it.
    pub(super) agent: Agent,
    pub(super) url: Box<str>,
    origin: OriginBuf,
    copy: Option<Box<File>>,
    fetch: Fetch,
    request: Request,
    redirects: Vec<Redirect>,
    pub(super) store_error: Option<Box<str>>,
}

impl Refresh {
    pub(super) fn new(
        (agent, url): (&Agent, &str),
        (origin, request): (&OriginBuf, Request),
        before: Option<&Site>,
        settings: &Settings,
    ) -> Self {
        Self {
            agent: *agent,
            url: url.into(),
            origin: origin.clone(),
            copy: before.and_then(|site| site.copy.clone()),
            fetch: before
                .map(|site| site.state)
                .unwrap_or_default()
                .begin((settings.policy)(origin)),
            request,
            redirects: Vec::new(),
            store_error: None,
        }
    }

    /// The request to make next. Its headers ask whether the last good copy still holds.
    pub fn request(&self) -> Request {
        let mut request = self.request.clone();
        // A validator means nothing at another address.
        if let Some(file) = self.copy.as_ref().filter(|file| *file.url == *request.url()) {
            for (name, value) in
                [("If-None-Match", &file.etag), ("If-Modified-Since", &file.last_modified)]
            {
                if let Some(value) = value {
                    request = request.with_header(name, &**value);
                }
            }
        }
        request
    }

    /// The origin whose robots.txt this is.
    pub fn origin(&self) -> &OriginBuf {
        &self.origin
    }

    /// Takes a response to the state machine. Returns the site, unless a redirect leads on.
    pub(super) fn report(&mut self, mut response: Response, settings: &Settings) -> Option<Site> {
        response.decode(self.request.body_limit());
        let target = self.request.follow(&response).transpose();
        let state = match self.fetch.report(response.event(target.is_some()), (settings.clock)()) {
            Step::Done(state) => state,
            Step::Follow(fetch) => {
                self.fetch = fetch;
                let Some(Ok(target)) = target else {
                    let why =
                        format!("{} is not http or https", response.location().unwrap_or_default());
                    return self.report(Response::failure(Failure::RefusedRedirect, why), settings);
                };
                let status = response.status().unwrap_or_default();
                self.redirects.push(Redirect { status, url: target.url().into() });
                self.request = target;
                return None;
            }
        };
        let is_new = state.outcome() == Outcome::Found && response.status() != Some(304);
        let copy =
            if is_new { Some(self.read(&response, settings).into()) } else { self.copy.take() };
        Some(Site {
            origin: self.origin.clone(),
            state,
            copy: copy.filter(|_| state.has_copy()),
            redirects: self.redirects.as_slice().into(),
            status: response.status(),
            detail: response.detail().map(Into::into),
            store_error: self.store_error.take(),
        })
    }

    fn read(&self, response: &Response, settings: &Settings) -> File {
        // One that could not be sent back would make every later fetch fail.
        let is_sendable =
            |it: &&str| it.len() <= 256 && it.bytes().all(|b| matches!(b, b' '..=b'~'));
        let validator =
            |name| str::from_utf8(response.headers(name).next()?).ok().filter(is_sendable);
        let body = response.body();
        let served = &body[..body.len().min(self.request.body_limit())];
        File {
            robots: Arc::new(Robots::parse_with(served, &settings.options)),
            #[cfg(feature = "store")]
            served: settings.store.as_ref().map(|_| {
                // A client that stops at the limit may not say whether more was to come.
                let is_cut = response.is_truncated() || served.len() >= self.request.body_limit();
                crate::store::Body::new(served.into(), is_cut).into()
            }),
            url: self.request.url().into(),
            etag: validator("etag").map(Into::into),
            last_modified: validator("last-modified").map(Into::into),
            is_from_public: self.request.is_from_public(response),
        }
    }
}

impl Site {
    /// The file, if its rules apply.
    pub(super) fn file(&self) -> Option<&File> {
        self.copy.as_deref().filter(|_| self.state.outcome().access() == Access::ByRules)
    }

    pub(super) fn heap_size(&self) -> usize {
        let length = |text: &Option<Box<str>>| text.as_deref().map_or(0, str::len);
        let redirects = self.redirects.iter().map(|it| size_of_val(it) + it.url.len());
        let copy = self.copy.as_ref().map_or(0, |file| {
            let text = file.robots.heap_size();
            #[cfg(feature = "store")]
            let text =
                text + file.served.as_ref().map_or(0, |it| size_of_val(&**it) + it.bytes().len());
            let source = file.url.len() + length(&file.etag) + length(&file.last_modified);
            size_of::<File>() + size_of::<Robots>() + text + source
        });
        let messages = length(&self.detail) + length(&self.store_error);
        self.origin.as_str().len() + copy + redirects.sum::<usize>() + messages
    }
}

impl Redirect {
    /// The status that asked for it, such as 301.
    pub fn status(&self) -> u16 {
        self.status
    }

    /// The whole URL that it led to.
    pub fn url(&self) -> &str {
        &self.url
    }
}
