//! A ready client: the cache, with HTTP, HTTPS and FTP behind it.

mod body;
pub(super) mod builder;
mod connect;
#[cfg(feature = "html")]
pub(super) mod crawl;
pub(super) mod error;
mod ftp;
mod http;
mod proxy;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use robotgate_core::Agent;
use robotgate_core::fetch::{Cause, Failure, Outcome, Wait};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::time::{Instant, sleep, timeout};

use self::builder::ClientBuilder;
use self::connect::{Connector, not_public};
use self::error::{ClientError, Fault, VisitError};
use self::http::Http;
use self::proxy::Proxies;
use super::cache::Cache;
use super::cache::answer::Answer;
use super::exchange::{Request, Response};
use super::pacer::Pacer;
use crate::origin::{Origin, OriginBuf, OriginError};

/// How often [`Client::visit`] tries a site that says to come back later.
const MAX_TRIES: u8 = 4;

/// Says whether a crawler may fetch a URL, fetching and caching robots.txt as needed.
///
/// It runs on tokio. Clones are cheap and share one cache and one pacer.
///
/// ```no_run
/// use robotgate::Agent;
/// use robotgate::fetch::Client;
///
/// # async fn crawl() -> Result<(), Box<dyn std::error::Error>> {
/// let client = Client::new("ExampleBot/1.0 (+https://example.com/bot)")?;
/// let agent = Agent::new("ExampleBot")?;
///
/// let answer = client.check(&agent, "https://example.com/shop").await?;
/// if answer.is_allowed() {
///     client.wait(&answer).await;
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Client(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    cache: Cache,
    pacer: Pacer,
    cap: Duration,
    http: Http,
    connector: Connector,
    timeout: Duration,
    proxies: Proxies,
    allows_private_redirects: bool,
}

impl Client {
    /// A client with the default settings, which sends `user_agent` as its `User-Agent`.
    ///
    /// # Errors
    /// As [`ClientBuilder::build`].
    pub fn new(user_agent: &str) -> Result<Self, ClientError> {
        Self::builder(user_agent).build()
    }

    /// Starts a client with other settings, or a blocking one.
    pub fn builder(user_agent: &str) -> ClientBuilder {
        ClientBuilder::new(user_agent)
    }

    /// May `agent` fetch `url`, why, and how long must it wait?
    ///
    /// The URL is judged as [`send`](Self::send) would request it, with `/a/../b` as `/b`.
    ///
    /// # Errors
    /// If the URL has no origin, or a scheme other than http, https and ftp. A fetch that fails
    /// is not an error: it is the answer's [outcome](Answer::outcome).
    pub async fn check(&self, agent: &Agent, url: &str) -> Result<Answer, ClientError> {
        self.check_guarded(agent, url, false).await
    }

    /// [`check`](Self::check) for a request that a redirect may have led to. Its robots.txt is then
    /// fetched under the same guard on private addresses as the request itself.
    ///
    /// # Errors
    /// As [`check`](Self::check), or if the URL spells out an address that the guard refuses.
    pub async fn check_request(
        &self,
        agent: &Agent,
        request: &Request,
    ) -> Result<Answer, ClientError> {
        match self.refused_address(request) {
            Some(address) => Err(ClientError::PrivateAddress(address)),
            None => self.check_guarded(agent, request.url(), request.must_be_public).await,
        }
    }

    async fn check_guarded(
        &self,
        agent: &Agent,
        url: &str,
        must_be_public: bool,
    ) -> Result<Answer, ClientError> {
        check_scheme(url)?;
        // Redirects share one deadline, which starts with the first request.
        let mut start = None;
        let send = |mut request: Request| {
            request.must_be_public |= must_be_public;
            let spent = start.get_or_insert_with(Instant::now).elapsed();
            self.send_within(self.0.timeout.saturating_sub(spent), request)
        };
        Ok(self.0.cache.check_async(agent, url, send).await?)
    }

    /// Makes one request with this client's settings, such as for a page that was allowed.
    ///
    /// It does not consult robots.txt or [follow](Request::follow) redirects, and it reads the
    /// body only of a success. The connection is kept for the next request to that origin.
    pub async fn send(&self, request: &Request) -> Response {
        self.send_and_report(request).await.0
    }

    /// Waits for the origin's turn, and takes it. That heeds the delay in robots.txt, and what
    /// [`send`](Self::send) has heard, such as `Retry-After`. It is safe to cancel.
    ///
    /// Returns the last wait, if there was any, which says whether [the cap](Wait::is_capped) cut it.
    pub async fn wait(&self, answer: &Answer) -> Option<Wait> {
        let mut last = None;
        while let Err(wait) = self.0.pacer.take_turn(answer.origin(), answer.delay()) {
            sleep(last.insert(wait).duration()).await;
        }
        last
    }

    /// Makes one request politely: if robots.txt allows it, in its turn, and up to four times if the
    /// page or robots.txt answers 429 or 503. It does not [follow](Request::follow) redirects.
    ///
    /// # Errors
    /// If the request is disallowed, or at once if the site asks for a longer wait than the cap.
    pub async fn visit(&self, agent: &Agent, request: &Request) -> Result<Response, VisitError> {
        let mut tries = 0;
        loop {
            tries += 1;
            let answer = self.check_request(agent, request).await;
            let answer = answer.map_err(|error| VisitError::new(request.url(), error))?;
            if !answer.is_allowed() {
                let is_busy =
                    matches!(answer.outcome(), Outcome::Unreachable(Cause::Status(429 | 503)));
                if !is_busy || tries == MAX_TRIES || answer.expires_in() > self.0.cap {
                    return Err(VisitError::disallowed(request.url(), answer));
                }
                sleep(answer.expires_in()).await;
                continue;
            }
            while let Err(wait) = self.0.pacer.take_turn(answer.origin(), answer.delay()) {
                if wait.is_capped() {
                    let why = format_args!(
                        "the site asks for a longer wait than the cap of {:?}",
                        self.0.cap
                    );
                    return Err(VisitError::new(request.url(), why));
                }
                sleep(wait.duration()).await;
            }
            let (response, should_retry) = self.send_and_report(request).await;
            if !should_retry || tries == MAX_TRIES {
                return Ok(response);
            }
        }
    }

    /// [Visits](Self::visit) a URL and each that it redirects to. Returns the last, and its response.
    ///
    /// # Errors
    /// As for `visit`, or if a redirect is refused or no whole answer comes.
    #[doc(hidden)]
    pub async fn visit_to_the_end(
        &self,
        agent: &Agent,
        mut request: Request,
    ) -> Result<(Request, Response), VisitError> {
        loop {
            let response = self.visit(agent, &request).await?;
            match request.follow(&response).map_err(|why| VisitError::new(request.url(), why))? {
                Some(next) => request = next,
                None if response.status().is_some() => return Ok((request, response)),
                None => return Err(VisitError::new(request.url(), response.summary())),
            }
        }
    }

    /// The response, and whether the site said to try again later.
    async fn send_and_report(&self, request: &Request) -> (Response, bool) {
        let response = self.send_within(self.0.timeout, request.clone()).await;
        let should_retry =
            OriginBuf::of(request.url()).is_ok_and(|it| self.0.pacer.report(&it, &response));
        (response, should_retry)
    }

    /// The cache behind this client.
    pub fn cache(&self) -> &Cache {
        &self.0.cache
    }

    /// A proxy that looks names up is beyond the connector's guard, but this much can be seen.
    fn refused_address(&self, request: &Request) -> Option<IpAddr> {
        request.refused_address().filter(|_| !self.0.allows_private_redirects)
    }

    async fn send_within(&self, time: Duration, mut request: Request) -> Response {
        let Shared { http, connector, proxies, allows_private_redirects, .. } = &*self.0;
        request.must_be_public &= !allows_private_redirects;
        let exchange = async {
            if let Some(address) = self.refused_address(&request) {
                return Err(not_public(address));
            }
            match request.url.scheme() {
                "ftp" if proxies.cover_ftp(request.url.host_str().unwrap_or_default()) => {
                    Err(Fault::connection("FTP cannot go through the proxy"))
                }
                "ftp" => ftp::get(&request, connector).await,
                "http" | "https" => http.get(&request, proxies).await,
                other => Err(Fault::connection(ClientError::UnsupportedScheme(other.to_owned()))),
            }
        };
        let late = || format!("no whole answer within {:?}", self.0.timeout);
        match timeout(time, exchange).await {
            Ok(Ok(response)) => response,
            Ok(Err(it)) => Response::failure(it.failure, it.detail).with_body(it.start),
            Err(_) => Response::failure(Failure::Timeout, late()),
        }
    }
}

fn check_scheme(url: &str) -> Result<(), ClientError> {
    let scheme = url.split_once(':').map_or("", |(scheme, _)| scheme);
    if ["https", "http", "ftp"].iter().any(|known| scheme.eq_ignore_ascii_case(known)) {
        return Ok(());
    }
    Err(match Origin::of(url) {
        Err(error @ OriginError::NoScheme) => error.into(),
        _ => ClientError::UnsupportedScheme(scheme.to_owned()),
    })
}

/// A [`Client`] for threads. Clones are cheap, and share one cache and one background thread.
///
/// Its methods panic when they are called from async code, which should use [`Client`].
///
/// ```no_run
/// use robotgate::Agent;
/// use robotgate::fetch::BlockingClient;
///
/// let client = BlockingClient::new("ExampleBot/1.0 (+https://example.com/bot)")?;
/// let answer = client.check(&Agent::new("ExampleBot")?, "https://example.com/shop")?;
/// println!("{}: {}", answer.is_allowed(), answer.outcome());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct BlockingClient {
    client: Client,
    handle: Handle,
    _runtime: Arc<BackgroundRuntime>,
}

impl BlockingClient {
    /// A client with the default settings. [`Client::builder`] offers others.
    ///
    /// # Errors
    /// As [`ClientBuilder::build`].
    pub fn new(user_agent: &str) -> Result<Self, ClientError> {
        Client::builder(user_agent).build_blocking()
    }

    /// May `agent` fetch `url`, why, and how long must it wait?
    ///
    /// # Errors
    /// As [`Client::check`].
    pub fn check(&self, agent: &Agent, url: &str) -> Result<Answer, ClientError> {
        self.block_on(self.client.check(agent, url))
    }

    /// [`check`](Self::check) for a request that a redirect may have led to.
    ///
    /// # Errors
    /// As [`Client::check_request`].
    pub fn check_request(&self, agent: &Agent, request: &Request) -> Result<Answer, ClientError> {
        self.block_on(self.client.check_request(agent, request))
    }

    /// Makes one request, as [`Client::send`] does.
    pub fn send(&self, request: &Request) -> Response {
        self.block_on(self.client.send(request))
    }

    /// Waits for the origin's turn, as [`Client::wait`] does.
    pub fn wait(&self, answer: &Answer) -> Option<Wait> {
        self.block_on(self.client.wait(answer))
    }

    /// Makes one request politely.
    ///
    /// # Errors
    /// As [`Client::visit`].
    pub fn visit(&self, agent: &Agent, request: &Request) -> Result<Response, VisitError> {
        self.block_on(self.client.visit(agent, request))
    }

    /// The cache behind this client.
    pub fn cache(&self) -> &Cache {
        self.client.cache()
    }

    fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.handle.block_on(work)
    }

    fn around(client: Client) -> Result<Self, ClientError> {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| ClientError::System(error.to_string()))?;
        let handle = runtime.handle().clone();
        Ok(Self { client, handle, _runtime: Arc::new(BackgroundRuntime(Some(runtime))) })
    }
}

/// A runtime that does not wait, when dropped, for a name lookup that outlived its deadline.
#[derive(Debug)]
struct BackgroundRuntime(Option<Runtime>);

impl Drop for BackgroundRuntime {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
