//! A polite walk through one site, by its links and its sitemaps.

use std::collections::{HashSet, VecDeque};

use robotgate_core::Agent;
use robotgate_core::fetch::Cause;
use robotgate_core::tags::Tags;
use url::Url;

use super::error::{ClientError, VisitError};
use super::{BlockingClient, Client};
use crate::fetch::exchange::{Request, Response};
use crate::fetch::sitemaps::{Listed, Sitemaps};
use crate::tags::page::{Link, Page};

/// Visits each page of one origin once: those that links lead to, and then those that its sitemaps
/// list. It obeys robots.txt, delays and `nofollow`, and retries as [`Client::visit`] does.
///
/// If the first URL redirects to another origin, that is the one that is crawled.
///
/// ```no_run
/// use robotgate::Agent;
/// use robotgate::fetch::BlockingClient;
///
/// let client = BlockingClient::new("ExampleBot/1.0 (+https://example.com/bot)")?;
/// for visit in client.crawl(&Agent::new("ExampleBot")?, "https://example.com/")?.take(100) {
///     match visit {
///         Ok(visit) if visit.tags().may_index() => println!("{}", visit.url()),
///         Ok(_) => {}
///         Err(error) => eprintln!("{error}"),
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Crawl {
    client: Client,
    agent: Agent,
    /// The request for the first page, which says what the site is.
    start: Request,
    queue: VecDeque<Url>,
    seen: HashSet<Url>,
    /// They are taken up when the queue first runs out.
    sitemaps: Option<Sitemaps>,
}

/// A page that a [`Crawl`] fetched.
#[derive(Clone, Debug)]
pub struct Visit {
    url: Url,
    response: Response,
    page: Page,
    tags: Tags,
}

impl Client {
    /// Starts a crawl of the site of `url`, from that page.
    ///
    /// # Errors
    /// If the URL has no origin.
    pub fn crawl(&self, agent: &Agent, url: &str) -> Result<Crawl, ClientError> {
        let mut crawl = Crawl {
            client: self.clone(),
            agent: *agent,
            start: Request::new(url, Page::SIZE_LIMIT)?,
            queue: VecDeque::new(),
            seen: HashSet::new(),
            sitemaps: None,
        };
        crawl.add(crawl.start.url.clone());
        Ok(crawl)
    }
}

impl BlockingClient {
    /// The visits of a [`Crawl`] of the site of `url`.
    ///
    /// # Errors
    /// If the URL has no origin.
    pub fn crawl(
        &self,
        agent: &Agent,
        url: &str,
    ) -> Result<impl Iterator<Item = Result<Visit, VisitError>> + use<>, ClientError> {
        let (mut crawl, client) = (self.client.crawl(agent, url)?, self.clone());
        Ok(std::iter::from_fn(move || client.block_on(crawl.next())))
    }
}

impl Crawl {
    /// The next page, or why a page or a sitemap was passed over. The crawl goes on after an error.
    pub async fn next(&mut self) -> Option<Result<Visit, VisitError>> {
        loop {
            let step = match self.queue.pop_front() {
                Some(url) => self.visit(url).await,
                None => self.read_sitemaps().await?.map(|()| None),
            };
            if let Some(result) = step.transpose() {
                return Some(result);
            }
        }
    }

    fn add(&mut self, mut url: Url) {
        url.set_fragment(None);
        if url.origin() == self.start.url.origin() && self.seen.insert(url.clone()) {
            self.queue.push_back(url);
        }
    }

    /// The page at `url`, unless it redirects.
    async fn visit(&mut self, url: Url) -> Result<Option<Visit>, VisitError> {
        // Until a page has been read, only the start and its redirects have been seen.
        let is_start = self.seen.len() == usize::from(self.start.redirects) + 1;
        let mut request = Request::to(url, Page::SIZE_LIMIT, self.start.must_be_public);
        request.redirects = if is_start { self.start.redirects } else { 0 };
        let response = self.client.visit(&self.agent, &request).await?;
        let target =
            request.follow(&response).map_err(|why| VisitError::new(request.url(), why))?;
        if let Some(target) = target {
            if is_start && self.seen.contains(&target.url) {
                return Err(VisitError::new(request.url(), Cause::TooManyRedirects));
            } else if is_start {
                self.start = target.clone();
            } else if target.url.origin() != self.start.url.origin() {
                let why = format_args!("it redirects to another site, {}", target.url);
                return Err(VisitError::new(request.url(), why));
            }
            // It joins the queue, so that robots.txt has its say on the target too.
            self.add(target.url);
            return Ok(None);
        }
        if !matches!(response.status(), Some(200..300)) {
            return Err(VisitError::new(request.url(), response.summary()));
        }
        let page = response.page().map_err(|why| VisitError::new(request.url(), why))?;
        let base = page.base().and_then(|base| request.url.join(base).ok());
        let base = base.as_ref().unwrap_or(&request.url);
        let links = page.links(&self.agent).filter(Link::may_follow);
        links.filter_map(|link| base.join(link.href()).ok()).for_each(|url| self.add(url));
        Ok(Some(Visit { url: request.url, response, tags: page.tags(&self.agent), page }))
    }

    /// Takes one step through the sitemaps, unless they have ended.
    async fn read_sitemaps(&mut self) -> Option<Result<(), VisitError>> {
        let sitemaps = if let Some(sitemaps) = &mut self.sitemaps {
            sitemaps
        } else {
            // An error here was the first page's too.
            let answer = self.client.check_request(&self.agent, &self.start).await.ok()?;
            self.sitemaps.insert(Sitemaps::of(&answer))
        };
        let Some(listed) = sitemaps.next() else {
            let left_out = std::mem::take(sitemaps).left_out();
            let error =
                VisitError::new(self.start.url(), format_args!("in its sitemaps, {left_out}"));
            return (left_out.total() > 0).then_some(Err(error));
        };
        Some(match listed {
            Listed::Page(entry) => {
                self.add(entry.url);
                Ok(())
            }
            Listed::Request(request) => self
                .client
                .visit(&self.agent, &request)
                .await
                .map(|response| sitemaps.report(response)),
            Listed::Fault(error) => {
                Err(VisitError::new(error.url().unwrap_or_default(), &error.fault))
            }
        })
    }
}

impl Visit {
    /// The page's own URL, after any redirect.
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// The response, with its headers and body.
    pub fn response(&self) -> &Response {
        &self.response
    }

    /// The page's links and signals.
    pub fn page(&self) -> &Page {
        &self.page
    }

    /// What the crawler may do with the page.
    pub fn tags(&self) -> Tags {
        self.tags
    }
}
