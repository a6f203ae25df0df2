//! Judges URLs for several crawlers at once, by the files in a store.

mod decision;
mod digest;
mod judge;
mod policy;
mod report;

use std::ops::Range;
use std::sync::Arc;

use memchr::memchr_iter;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use robotgate_core::{Agent, Options, PreparedUrl};

pub use self::decision::{Decision, Reason};
use self::digest::{Digest, Digester};
pub use self::judge::twins;
use self::judge::{Lent, Question, Sites};
use self::policy::Policy;
pub use self::policy::parse_uses;
use self::report::Provenance;
pub use self::report::{Report, ReportError};
use super::date::Date;
use super::error::{Error, Fault};
use super::file::Store;
use super::resolve::{Resolver, Site};
use super::tables::Served;
use crate::crawlers::Purpose;
use crate::origin::OriginBuf;

/// The memory for digests, and about how many fit in it.
const CACHE_BYTES: u64 = 48 << 20;
const CACHE_FILES: usize = 60_000;

/// Passes a URL only if every agent may fetch it. The [module](super) has an example.
///
/// Its memory does not grow with the store, and threads can share it.
#[derive(Debug)]
pub struct Filter {
    store: Store,
    digester: Digester,
    digests: Cache<i64, Arc<Digest>, HeapWeighter>,
}

#[derive(Clone)]
struct HeapWeighter;

impl Weighter<i64, Arc<Digest>> for HeapWeighter {
    fn weight(&self, _: &i64, digest: &Arc<Digest>) -> u64 {
        digest.weight() as u64
    }
}

impl Filter {
    /// A filter with the default options, which holds back unknown and unreachable origins.
    ///
    /// Until an agent is added, it obeys the `*` groups.
    pub fn new(store: Store) -> Self {
        Self {
            store,
            digester: Digester::new(Policy::default()),
            digests: Cache::with_weighter(CACHE_FILES, CACHE_BYTES, HeapWeighter),
        }
    }

    /// Adds an agent, which decisions call `label`.
    #[must_use]
    pub fn with_agent(self, label: impl Into<String>, agent: &Agent) -> Self {
        self.changed(|policy| policy.add_agent(label.into(), *agent))
    }

    /// Adds every known crawler that [serves](crate::crawlers::Crawler::serves) `purpose`, and the
    /// content signals that refuse it.
    #[must_use]
    pub fn with_purpose(self, purpose: Purpose) -> Self {
        self.changed(|policy| policy.add_purpose(purpose))
    }

    /// Also holds back what a content signal refuses for the use `key`, such as `ai-train`, or for
    /// any in a comma list.
    #[must_use]
    pub fn with_signal(self, key: impl Into<String>) -> Self {
        self.changed(|policy| {
            for word in policy::words(&key.into()) {
                policy.add_signal(word.strip_suffix("=no").unwrap_or(word));
            }
        })
    }

    /// Sets the dialect and size limit.
    #[must_use]
    pub fn with_options(self, options: &Options) -> Self {
        self.changed(|policy| policy.options = *options)
    }

    /// Ignores the captures that are later than `date`.
    #[must_use]
    pub fn with_as_of(self, date: Date) -> Self {
        self.changed(|policy| policy.as_of = Some(date).filter(|&it| it != Date::LATEST))
    }

    /// Whether to let through the URLs of origins whose robots.txt is unknown, unless a twin refuses.
    ///
    /// An origin's *twins* differ from it only in `http` or `https`, a leading `www.` or a final dot.
    #[must_use]
    pub fn with_unknown_allowed(self, yes: bool) -> Self {
        self.changed(|policy| policy.allow_unknown = yes)
    }

    /// Whether to let through the URLs of an unknown origin that has twins, if they all allow them.
    #[must_use]
    pub fn with_twins_allowed(self, yes: bool) -> Self {
        self.changed(|policy| policy.allow_twins = yes)
    }

    /// Whether to let through the URLs of origins that answered 5xx or 429, or not at all.
    #[must_use]
    pub fn with_unreachable_allowed(self, yes: bool) -> Self {
        self.changed(|policy| policy.allow_unreachable = yes)
    }

    fn changed(self, change: impl FnOnce(&mut Policy)) -> Self {
        let mut policy = self.digester.policy;
        change(&mut policy);
        self.digests.clear();
        Self { digester: Digester::new(policy), ..self }
    }

    /// The store that it reads.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// A report that states the policy and the store, and has counted nothing yet.
    ///
    /// # Errors
    /// If the store cannot be read.
    pub fn report(&self) -> Result<Report, Error> {
        let totals = self.store.totals()?;
        let store = Provenance {
            identity: format!("{:016x}", totals.sum),
            origins: totals.origins.unsigned_abs(),
            first_capture: totals.first,
            last_capture: totals.last,
        };
        Ok(Report::new(&self.digester.policy, store))
    }

    /// Counts to [merge](Report::merge) into a report later. The store is not read for this.
    #[doc(hidden)]
    pub fn tally(&self) -> Report {
        Report::new(&self.digester.policy, Provenance::default())
    }

    /// The decision on a row that has no URL, or no date where one is wanted.
    #[doc(hidden)]
    pub fn unreadable_row(&self) -> Decision<'_> {
        Decision::because(&self.digester.policy, Reason::UnreadableRow)
    }

    /// Judges one whole URL.
    ///
    /// # Errors
    /// If the store cannot be read.
    pub fn check(&self, url: impl AsRef<[u8]>) -> Result<Decision<'_>, Error> {
        Ok(self.check_all(&[url])?.swap_remove(0))
    }

    /// Judges each of `urls`. Thousands at a time go several times as fast as one at a time, since
    /// the store is then read in order, and each origin only once.
    ///
    /// # Errors
    /// If the store cannot be read.
    pub fn check_all(&self, urls: &[impl AsRef<[u8]>]) -> Result<Vec<Decision<'_>>, Error> {
        self.check_dated(&urls.iter().map(|url| (url, Date::LATEST)).collect::<Vec<_>>())
    }

    /// Judges URLs that were fetched at known dates. Each passes only if both the newest file and
    /// the one that was in effect then allow it.
    ///
    /// # Errors
    /// If the store cannot be read.
    pub fn check_dated(
        &self,
        rows: &[(impl AsRef<[u8]>, Date)],
    ) -> Result<Vec<Decision<'_>>, Error> {
        let policy = &self.digester.policy;
        let mut decisions = vec![Decision::because(policy, Reason::Unknown); rows.len()];
        let mut runs = origin_runs(rows.iter().map(|(url, _)| url.as_ref()), &mut decisions);
        runs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.store.read(|tables| {
            let resolver =
                Resolver::new(tables, policy.as_of.unwrap_or(Date::LATEST), policy.options);
            let mut sites = InStore { filter: self, resolver, last: None };
            for runs in runs.chunk_by(|a, b| a.0 == b.0) {
                sites.resolver.forget();
                for index in runs.iter().flat_map(|(_, run)| run.clone()) {
                    let (url, date) = (rows[index].0.as_ref(), rows[index].1);
                    let url = PreparedUrl::new_with(url, policy.options.dialect());
                    let question = Question { origin: runs[0].0.as_str(), url, date };
                    decisions[index] = self.digester.decide(&mut sites, &question)?;
                }
            }
            Ok(())
        })?;
        Ok(decisions)
    }
}

struct InStore<'a> {
    filter: &'a Filter,
    resolver: Resolver<'a>,
    /// The digest that was lent last, which the next URL may well need too.
    last: Option<(i64, Arc<Digest>)>,
}

impl Sites for InStore<'_> {
    fn site(&mut self, origin: &str, at: Date) -> Result<Site, Fault> {
        self.resolver.site(origin, at)
    }

    fn digest(&mut self, id: i64) -> Result<Lent<'_>, Fault> {
        let Filter { digester, digests, .. } = self.filter;
        let known = self.last.take().filter(|last| last.0 == id).map(|last| last.1);
        let digest = if let Some(digest) = known.or_else(|| digests.get(&id)) {
            digest
        } else {
            let make =
                |file: Served<'_>| digester.keep(digester.digest(file, true), Some(file.hash));
            let digest = Arc::new(self.resolver.body(id, make)?);
            digests.insert(id, Arc::clone(&digest));
            digest
        };
        let (_, digest) = self.last.insert((id, digest));
        Ok((&digest.bytes, &digest.large, digest.hash))
    }
}

/// Divides `urls` into runs of one origin, and decides those that have none.
fn origin_runs<'a>(
    urls: impl Iterator<Item = &'a [u8]>,
    decisions: &mut [Decision<'_>],
) -> Vec<(OriginBuf, Range<usize>)> {
    let mut runs: Vec<(OriginBuf, Range<usize>)> = Vec::new();
    // The last URL up to the slash that starts its path. Whatever starts so has its origin.
    let mut prefix: Option<&[u8]> = None;
    for (index, url) in urls.enumerate() {
        if let Some((_, run)) = runs.last_mut()
            && prefix.is_some_and(|prefix| url.starts_with(prefix))
        {
            run.end += 1;
            continue;
        }
        prefix = match OriginBuf::of(url) {
            Ok(origin) => {
                runs.push((origin, index..index + 1));
                memchr_iter(b'/', url).nth(2).map(|slash| &url[..=slash])
            }
            Err(error) => {
                decisions[index].reason = Reason::NoOrigin(error);
                None
            }
        };
    }
    runs
}
