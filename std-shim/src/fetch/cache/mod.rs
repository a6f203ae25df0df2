//! The rules of many origins, kept for as long as they hold and as room allows.

pub(super) mod answer;
mod entry;
mod single_flight;
pub(super) mod site;
#[cfg(feature = "store")]
mod stored;

use std::future::ready;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fmt, io};

use quick_cache::sync::DefaultLifecycle;
use quick_cache::{DefaultHashBuilder, OptionsBuilder};
use robotgate_core::fetch::Policy;
use robotgate_core::{Agent, Options};

use self::answer::Answer;
use self::entry::{Entry, HeapWeighter};
use self::single_flight::SingleFlight;
use self::site::{Refresh, Settings, Site};
use super::exchange::{Request, Response};
use crate::origin::{OriginBuf, OriginError};
#[cfg(feature = "store")]
use crate::store::Store;

/// An entry must fit in one shard, so a shard is far larger than the largest file and its index.
const SHARD_BYTES: usize = 16 << 20;

/// About what a small file weighs. It only decides how many evicted keys are remembered.
const USUAL_ENTRY_BYTES: usize = 2048;

/// A thread-safe cache of robots.txt files, bounded in bytes, for use with any HTTP client.
///
/// It follows the redirects and keeps the time; the caller makes single requests. One copy of a
/// file serves every agent, and callers that need one origin at once share one fetch.
///
/// ```
/// use robotgate::Agent;
/// use robotgate::fetch::{Cache, Request, Response};
///
/// fn send(request: Request) -> Response {
///     assert_eq!(request.url(), "https://example.com/robots.txt");
///     Response::http(200).with_body("User-agent: *\nDisallow: /cart")
/// }
///
/// let cache = Cache::new(64 << 20);
/// let answer = cache.check(&Agent::new("ExampleBot")?, "https://example.com/cart/42", send)?;
/// assert!(!answer.is_allowed());
/// assert_eq!(answer.verdict().line(), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cache {
    entries: quick_cache::sync::Cache<OriginBuf, Arc<Entry>, HeapWeighter>,
    fetches: SingleFlight<Arc<Entry>>,
    settings: Settings,
}

/// What [`Cache::look_up`] found.
#[derive(Debug)]
#[must_use]
#[expect(clippy::large_enum_variant, reason = "it is matched at once")]
pub enum Lookup {
    /// The answer.
    Answer(Answer),
    /// Make its [request](Refresh::request), and [report](Cache::report) the response.
    Refresh(Refresh),
}

impl Cache {
    /// A cache that takes about `bytes` of the process's memory. A file too large for it is
    /// fetched for each question, so give it some megabytes.
    #[expect(clippy::missing_panics_doc, reason = "the options are always complete")]
    pub fn new(bytes: usize) -> Self {
        // The rest is for the gaps that evictions leave in the allocator, as measured with glibc's.
        let capacity = bytes / 4 * 3;
        let options = OptionsBuilder::new()
            .shards(1 << (capacity / SHARD_BYTES).clamp(1, 64).ilog2())
            .estimated_items_capacity((capacity / USUAL_ENTRY_BYTES).clamp(1, 1 << 24))
            .weight_capacity(capacity as u64)
            .build()
            .expect("both capacities are set");
        let (hasher, lifecycle) = (DefaultHashBuilder::default(), DefaultLifecycle::default());
        Self {
            entries: quick_cache::sync::Cache::with_options(
                options,
                HeapWeighter,
                hasher,
                lifecycle,
            ),
            fetches: SingleFlight::new(),
            settings: Settings {
                options: Options::new(),
                policy: Box::new(|_| Policy::new()),
                clock: Box::new(unix_time),
                #[cfg(feature = "store")]
                store: None,
            },
        }
    }

    /// Sets the dialect and the size limit.
    #[must_use]
    pub fn with_options(mut self, options: &Options) -> Self {
        self.settings.options = *options;
        self
    }

    /// Sets one policy for every origin.
    #[must_use]
    pub fn with_policy(self, policy: Policy) -> Self {
        self.with_policy_by_origin(move |_| policy)
    }

    /// Chooses a policy at each fetch, such as for a site that answers 5xx for missing pages.
    #[must_use]
    pub fn with_policy_by_origin(
        mut self,
        policy: impl Fn(&OriginBuf) -> Policy + Send + Sync + 'static,
    ) -> Self {
        self.settings.policy = Box::new(policy);
        self
    }

    /// Reads the time, in seconds since 1970, from `clock` in place of the system's.
    #[must_use]
    pub fn with_clock(mut self, clock: impl Fn() -> u64 + Send + Sync + 'static) -> Self {
        self.settings.clock = Box::new(clock);
        self
    }

    /// Keeps every entry in `store` too, so that it outlasts an eviction and the process.
    ///
    /// The store is used only when a file is due or not in memory, and then blocks the thread for a
    /// moment. If it fails, the answer [says so](Answer::store_error).
    #[cfg(feature = "store")]
    #[must_use]
    pub fn with_store(mut self, store: impl Into<Arc<Store>>) -> Self {
        self.settings.store = Some(store.into());
        self
    }

    /// May `agent` fetch `url`? If the origin's robots.txt is due, `send` is called for it and
    /// for each redirect. It should have a deadline, since other callers may be waiting for it.
    ///
    /// The URL is judged as a client will request it, with `/a/../b` as `/b`.
    ///
    /// # Errors
    /// If the URL has no origin.
    pub fn check(
        &self,
        agent: &Agent,
        url: &str,
        mut send: impl FnMut(Request) -> Response,
    ) -> Result<Answer, OriginError> {
        if let Some(answer) = self.recall(agent, url) {
            return Ok(answer);
        }
        pollster::block_on(self.miss(agent, url, |request| ready(send(request))))
    }

    /// [`check`](Self::check) for an async client, on any runtime. It is safe to cancel.
    ///
    /// # Errors
    /// If the URL has no origin.
    pub async fn check_async<F: Future<Output = Response>>(
        &self,
        agent: &Agent,
        url: &str,
        send: impl FnMut(Request) -> F,
    ) -> Result<Answer, OriginError> {
        match self.recall(agent, url) {
            Some(answer) => Ok(answer),
            // Boxed, so that a hit does not move this large future about.
            None => Box::pin(self.miss(agent, url, send)).await,
        }
    }

    /// [`check`](Self::check) one request at a time, for a client that is driven by callbacks.
    /// Callers that look up one origin at once do not share a fetch.
    ///
    /// # Errors
    /// If the URL has no origin.
    pub fn look_up(&self, agent: &Agent, url: &str) -> Result<Lookup, OriginError> {
        if let Some(answer) = self.recall(agent, url) {
            return Ok(Lookup::Answer(answer));
        }
        let origin = OriginBuf::of(url)?;
        let request = Request::for_robots(&origin, self.settings.options)?;
        Ok(self.start(agent, url, &origin, request))
    }

    /// Takes what came of the request of a [`Lookup::Refresh`].
    pub fn report(&self, mut refresh: Refresh, response: Response) -> Lookup {
        let Some(site) = refresh.report(response, &self.settings) else {
            return Lookup::Refresh(refresh);
        };
        #[cfg(feature = "store")]
        let site = match site.save(&self.settings) {
            Ok(()) => site,
            Err(error) => Site { store_error: Some(error.into()), ..site },
        };
        Lookup::Answer(self.keep(site, &refresh.agent, &refresh.url))
    }

    /// Forgets an origin, so that the next question fetches afresh. A store keeps its file as history.
    ///
    /// # Errors
    /// If the store cannot be written.
    pub fn forget(&self, origin: &OriginBuf) -> io::Result<()> {
        #[cfg(feature = "store")]
        if let Some(store) = &self.settings.store {
            store.remove(origin).map_err(io::Error::other)?;
        }
        self.entries.remove(origin);
        Ok(())
    }

    /// The bytes that the entries weigh now, which is at most three quarters of the bound.
    pub fn heap_size(&self) -> usize {
        self.entries.weight().try_into().unwrap_or(usize::MAX)
    }

    /// The answer, if it is in memory and the URL spells its origin canonically, as most do. Keys are
    /// canonical, so such a URL needs no parsing.
    #[doc(hidden)]
    pub fn recall(&self, agent: &Agent, url: &str) -> Option<Answer> {
        let (path_start, _) = url.bytes().enumerate().filter(|&(_, b)| b == b'/').nth(2)?;
        let entry = self.entries.get(&url[..path_start])?;
        let now = self.now();
        (!entry.site.state.is_due(now)).then(|| self.answer(entry, agent, url, now))
    }

    async fn miss<F: Future<Output = Response>>(
        &self,
        agent: &Agent,
        url: &str,
        mut send: impl FnMut(Request) -> F,
    ) -> Result<Answer, OriginError> {
        let origin = OriginBuf::of(url)?;
        let is_fresh = |entry: &Arc<Entry>| !entry.site.state.is_due(self.now());
        if let Some(entry) = self.entries.get(&origin).filter(is_fresh) {
            return Ok(self.answer(entry, agent, url, self.now()));
        }
        let request = Request::for_robots(&origin, self.settings.options)?;
        let refresh = async {
            let mut lookup = self.start(agent, url, &origin, request);
            loop {
                lookup = match lookup {
                    Lookup::Answer(answer) => break answer.entry,
                    Lookup::Refresh(refresh) => {
                        let response = send(refresh.request()).await;
                        self.report(refresh, response)
                    }
                };
            }
        };
        let fetched = self.fetches.share(&origin, refresh).await;
        // A caller that woke first may have added this agent's rules already.
        let entry = self.entries.peek(&origin).filter(is_fresh).unwrap_or(fetched);
        Ok(self.answer(entry, agent, url, self.now()))
    }

    /// Answers from memory or the store, or else starts a fetch with `request`.
    fn start(&self, agent: &Agent, url: &str, origin: &OriginBuf, request: Request) -> Lookup {
        let now = self.now();
        let stale = match self.entries.get(origin) {
            Some(entry) if !entry.site.state.is_due(now) => {
                return Lookup::Answer(self.answer(entry, agent, url, now));
            }
            stale => stale,
        };
        // Another process may have fetched it since.
        #[cfg(feature = "store")]
        let stored = Site::load(origin, &self.settings);
        #[cfg(not(feature = "store"))]
        let stored = Ok::<Option<Site>, String>(None);
        let (stored, store_error) = match stored {
            Ok(Some(site)) if !site.state.is_due(now) => {
                return Lookup::Answer(self.keep(site, agent, url));
            }
            Ok(stored) => (stored, None),
            Err(error) => (None, Some(error.into())),
        };
        let known = stale.as_ref().map(|entry| &*entry.site).into_iter().chain(&stored);
        let before = known.max_by_key(|site| site.state.due_at());
        let mut refresh = Refresh::new((agent, url), (origin, request), before, &self.settings);
        refresh.store_error = store_error;
        Lookup::Refresh(refresh)
    }

    fn keep(&self, site: Site, agent: &Agent, url: &str) -> Answer {
        let entry = Entry::new(site);
        let entry = Arc::new(entry.extended_for(agent).unwrap_or(entry));
        self.entries.insert(entry.site.origin.clone(), Arc::clone(&entry));
        self.answer(entry, agent, url, self.now())
    }

    fn answer(&self, mut entry: Arc<Entry>, agent: &Agent, url: &str, now: u64) -> Answer {
        if let Some(extended) = entry.extended_for(agent) {
            entry = Arc::new(extended);
            // Of two that race here one is lost, which only costs doing its work again.
            self.entries.insert(entry.site.origin.clone(), Arc::clone(&entry));
        }
        Answer::new(entry, agent, url, self.settings.options.dialect(), now)
    }

    fn now(&self) -> u64 {
        (self.settings.clock)()
    }
}

/// A cache of 64 MiB.
impl Default for Cache {
    fn default() -> Self {
        Self::new(64 << 20)
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache")
            .field("origins", &self.entries.len())
            .field("heap_size", &self.heap_size())
            .field("options", &self.settings.options)
            .finish_non_exhaustive()
    }
}

fn unix_time() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}
