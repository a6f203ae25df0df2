//! Judges URLs for several crawlers at once, by the files in a store or by a file compiled from one.

mod choices;
mod compile;
mod compiled;
mod decision;
mod digest;
mod in_store;
mod judge;
mod policy;
mod report;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use robotgate_core::{Agent, Options, PreparedUrl};

pub use self::choices::Choices;
use self::compiled::{Compiled, Heading, InFile};
pub use self::decision::{Decision, Reason};
use self::digest::{Digest, Digester};
pub use self::judge::twins;
use self::judge::{Question, Sites};
use self::policy::Policy;
pub use self::policy::parse_uses;
use self::report::Provenance;
pub use self::report::{Report, ReportError};
use super::date::Date;
use super::error::{Error, Fault};
use super::file::Store;
use super::resolve::Resolver;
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
    source: Source,
    digester: Digester,
    digests: Digests,
}

#[derive(Debug)]
enum Source {
    Store(Store),
    /// With whether the policy is still the one that it was compiled for.
    Compiled(Compiled, bool),
}

type Digests = Cache<i64, Arc<Digest>, HeapWeighter>;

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
        Self::of(Source::Store(store), Policy::default())
    }

    /// Opens a file that [`compile`](Self::compile) wrote, with the policy that it had.
    ///
    /// What is let through can still be changed. After any other change, each check is an error.
    ///
    /// # Errors
    /// If the file is missing, cut short, of another kind, or of a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let compiled = Compiled::open(path).map_err(|fault| Error::of_compiled(path, fault))?;
        let policy = compiled.heading.policy.clone();
        Ok(Self::of(Source::Compiled(compiled, true), policy))
    }

    fn of(source: Source, policy: Policy) -> Self {
        let digests = Cache::with_weighter(CACHE_FILES, CACHE_BYTES, HeapWeighter);
        Self { source, digester: Digester::new(policy), digests }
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

    fn changed(mut self, change: impl FnOnce(&mut Policy)) -> Self {
        let mut policy = self.digester.policy;
        change(&mut policy);
        if let Source::Compiled(compiled, fits) = &mut self.source {
            *fits = policy.reads_like(&compiled.heading.policy);
        }
        self.digests.clear();
        Self { digester: Digester::new(policy), ..self }
    }

    /// Writes all that this filter needs of its store to one small file, which judges URLs in any
    /// order many times as fast. Its decisions have no line and no capture.
    ///
    /// # Errors
    /// If the store cannot be read, or the file cannot be written or holds something else.
    pub fn compile(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let store = match &self.source {
            Source::Store(store) => store,
            Source::Compiled(it, _) => return Err(Error::new(Some(&it.path), Fault::NotAStore)),
        };
        let heading = Heading { policy: self.digester.policy.clone(), store: self.provenance()? };
        compile::compile(store, &self.digester, &heading, path.as_ref())
    }

    /// The store that it reads, unless it is compiled.
    pub fn store(&self) -> Option<&Store> {
        if let Source::Store(store) = &self.source { Some(store) } else { None }
    }

    /// The absolute path of the store or the compiled file, unless that is a temporary store.
    #[doc(hidden)]
    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::Store(store) => store.path(),
            Source::Compiled(compiled, _) => Some(&compiled.path),
        }
    }

    /// How many origins the store has, or had when it was compiled.
    #[doc(hidden)]
    pub fn count_origins(&self) -> Result<u64, Error> {
        self.store().map_or_else(|| Ok(self.provenance()?.origins), Store::count_origins)
    }

    /// The options that files are read with.
    #[doc(hidden)]
    pub fn options(&self) -> Options {
        self.digester.policy.options
    }

    fn provenance(&self) -> Result<Provenance, Error> {
        let totals = match &self.source {
            Source::Store(store) => store.totals()?,
            Source::Compiled(compiled, _) => return Ok(compiled.heading.store.clone()),
        };
        Ok(Provenance {
            identity: format!("{:016x}", totals.sum),
            origins: totals.origins.unsigned_abs(),
            first_capture: totals.first,
            last_capture: totals.last,
        })
    }

    /// A report that states the policy and the store, and has counted nothing yet.
    ///
    /// # Errors
    /// If the store cannot be read.
    pub fn report(&self) -> Result<Report, Error> {
        Ok(Report::new(&self.digester.policy, self.provenance()?))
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
        match &self.source {
            Source::Store(store) => {
                runs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
                store.read(|tables| {
                    let as_of = policy.as_of.unwrap_or(Date::LATEST);
                    let resolver = Resolver::new(tables, as_of, policy.options);
                    in_store::decide_all(self, resolver, &runs, rows, &mut decisions)
                })
            }
            Source::Compiled(compiled, fits) => {
                let mut sites = InFile::new(compiled, &self.digester, &self.digests);
                let origins = runs.iter().map(|(origin, _)| &**origin);
                let values = if *fits { compiled.values(origins) } else { Err(Fault::OtherPolicy) };
                let outcome = values.and_then(|values| {
                    runs.iter().zip(values).try_for_each(|(run, value)| {
                        sites.known = (&run.0, value);
                        self.decide(&mut sites, run, rows, &mut decisions)
                    })
                });
                outcome.map_err(|fault| Error::of_compiled(&compiled.path, fault))
            }
        }?;
        Ok(decisions)
    }

    #[inline]
    fn decide<'f>(
        &'f self,
        sites: &mut impl Sites,
        (origin, run): &Run<'_>,
        rows: &[(impl AsRef<[u8]>, Date)],
        decisions: &mut [Decision<'f>],
    ) -> Result<(), Fault> {
        for ((url, date), decision) in rows[run.clone()].iter().zip(&mut decisions[run.clone()]) {
            let url = PreparedUrl::new_with(url.as_ref(), self.options().dialect());
            *decision = self.digester.decide(sites, &Question { origin, url, date: *date })?;
        }
        Ok(())
    }
}

/// Consecutive rows of one origin.
type Run<'a> = (Cow<'a, str>, Range<usize>);

/// Divides `urls` into runs, and decides those that have no origin.
fn origin_runs<'a>(
    urls: impl Iterator<Item = &'a [u8]>,
    decisions: &mut [Decision<'_>],
) -> Vec<Run<'a>> {
    let mut runs = Vec::<Run<'_>>::with_capacity(decisions.len());
    for (index, url) in urls.enumerate() {
        let goes_on = |(origin, run): &&mut Run<'_>| {
            run.end == index && matches!(url.strip_prefix(origin.as_bytes()), Some([b'/', ..]))
        };
        if let Some((_, run)) = runs.last_mut().filter(goes_on) {
            run.end += 1;
            continue;
        }
        let respelled = || OriginBuf::of(url).map(|origin| Cow::Owned(origin.as_str().into()));
        match OriginBuf::spelled_in(url).map_or_else(respelled, |origin| Ok(origin.into())) {
            Ok(origin) => runs.push((origin, index..index + 1)),
            Err(error) => decisions[index].reason = Reason::NoOrigin(error),
        }
    }
    runs
}
