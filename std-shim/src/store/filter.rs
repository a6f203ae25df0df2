//! Judges URLs for several crawlers at once, by the files in a store.

use std::ops::Range;
use std::sync::Arc;

use memchr::memchr_iter;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use robotgate_core::{Agent, Options, PreparedUrl};

use super::decision::{Decision, Reason, Refusal};
use super::error::{Error, Fault};
use super::file::Store;
use super::tables::Tables;
use crate::captures::{History, Resolved, Site, usable_text};
use crate::origin::OriginBuf;
use crate::robots::Robots;
use crate::rules::Rules;
use crate::text;

/// The memory for parsed files, and about how many fit in it.
const CACHE_BYTES: u64 = 48 << 20;
const CACHE_FILES: usize = 20_000;

/// How many times its size a rule set is weighed at, since it may build an index later.
const INDEX_ALLOWANCE: usize = 6;

/// A pattern can be as long as its file, and every URL that it refuses gets a copy.
const RULE_LIMIT: usize = 1000;

/// Passes a URL only if every agent may fetch it. The [module](super) has an example.
///
/// Its memory does not grow with the store, and threads can share it.
#[derive(Debug)]
pub struct Filter {
    store: Store,
    labels: Vec<String>,
    agents: Vec<Agent>,
    signals: Vec<String>,
    options: Options,
    allows_unknown: bool,
    allows_unreachable: bool,
    files: Cache<i64, Arc<File>, HeapWeighter>,
}

/// What one body says to the agents.
#[derive(Debug)]
struct File {
    /// Each distinct rule set that can refuse anything, in the order of the agents.
    sets: Vec<RuleSet>,
    is_truncated: bool,
}

#[derive(Debug)]
struct RuleSet {
    /// The first agent that obeys it.
    agent: usize,
    rules: Rules,
    has_signals: bool,
}

#[derive(Clone)]
struct HeapWeighter;

impl Weighter<i64, Arc<File>> for HeapWeighter {
    fn weight(&self, _: &i64, file: &Arc<File>) -> u64 {
        let sets = file.sets.iter();
        let sets = sets.map(|set| size_of_val(set) + INDEX_ALLOWANCE * set.rules.heap_size());
        (4 * size_of::<File>() + sets.sum::<usize>()) as u64
    }
}

impl Filter {
    /// A filter with the default options, which holds back unknown and unreachable origins.
    ///
    /// Until an agent is added, it obeys the `*` groups.
    pub fn new(store: Store) -> Self {
        Self {
            store,
            labels: Vec::new(),
            agents: Vec::new(),
            signals: Vec::new(),
            options: Options::new(),
            allows_unknown: false,
            allows_unreachable: false,
            files: Cache::with_weighter(CACHE_FILES, CACHE_BYTES, HeapWeighter),
        }
    }

    /// Adds an agent, which decisions call `label`.
    #[must_use]
    pub fn with_agent(mut self, label: impl Into<String>, agent: &Agent) -> Self {
        self.labels.push(label.into());
        self.agents.push(*agent);
        self.forgetting_files()
    }

    /// Also holds back what a content signal refuses for the use `key`, such as `ai-train`.
    #[must_use]
    pub fn with_signal(mut self, key: impl Into<String>) -> Self {
        self.signals.push(key.into());
        self.forgetting_files()
    }

    /// Sets the dialect and size limit.
    #[must_use]
    pub fn with_options(self, options: &Options) -> Self {
        Self { options: *options, ..self }.forgetting_files()
    }

    /// Whether to let through the URLs of origins whose robots.txt is unknown.
    #[must_use]
    pub fn with_unknown_allowed(self, yes: bool) -> Self {
        Self { allows_unknown: yes, ..self }
    }

    /// Whether to let through the URLs of origins that answered 5xx or 429.
    #[must_use]
    pub fn with_unreachable_allowed(self, yes: bool) -> Self {
        Self { allows_unreachable: yes, ..self }
    }

    fn forgetting_files(self) -> Self {
        self.files.clear();
        self
    }

    /// The store that it reads.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Judges one whole URL.
    ///
    /// # Errors
    /// If the store cannot be read.
    pub fn check(&self, url: impl AsRef<[u8]>) -> Result<Decision<'_>, Error> {
        Ok(self.check_all(&[url])?.swap_remove(0))
    }

    /// Judges each of `urls`. Thousands at a time go several times as fast as one at a time, since
    /// the store is then read in order, and each origin and file only once.
    ///
    /// # Errors
    /// If the store cannot be read.
    pub fn check_all(&self, urls: &[impl AsRef<[u8]>]) -> Result<Vec<Decision<'_>>, Error> {
        let mut decisions = vec![Decision::because(Reason::Unknown); urls.len()];
        let mut runs = origin_runs(urls, &mut decisions);
        runs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.store.read(|tables| {
            let mut sites = Vec::new();
            for runs in runs.chunk_by(|a, b| a.0 == b.0) {
                sites.push((tables.resolve(runs[0].0.as_str())?, runs));
            }
            sites.sort_unstable_by_key(|(site, _)| body(site));
            for sites in sites.chunk_by(|a, b| body(&a.0) == body(&b.0)) {
                let file = body(&sites[0].0).map(|id| self.file(tables, id)).transpose()?;
                for (site, runs) in sites {
                    for index in runs.iter().flat_map(|(_, run)| run.clone()) {
                        decisions[index] = self.decide(urls[index].as_ref(), site, file.as_deref());
                    }
                }
            }
            Ok(())
        })?;
        Ok(decisions)
    }

    fn decide(&self, url: &[u8], site: &Site<i64>, file: Option<&File>) -> Decision<'_> {
        let url = PreparedUrl::new_with(url, self.options.dialect());
        if url.foregone_verdict().is_some() {
            return Decision::because(url.error().map_or(Reason::Allowed, Reason::UnusableUrl));
        }
        let refused = file.and_then(|file| self.refusal(file, &url));
        let (reason, is_allowed) = match (&refused, site.resolved) {
            (Some((reason, _)), _) => (*reason, false),
            (None, Resolved::Rules(_) | Resolved::AllowAll) => (Reason::Allowed, true),
            (None, Resolved::DisallowAll) => (Reason::Unreachable, self.allows_unreachable),
            (None, Resolved::Unknown) => (Reason::Unknown, self.allows_unknown),
        };
        Decision {
            is_allowed,
            reason,
            refusal: refused.map(|(_, refusal)| refusal),
            status: site.status,
            date: site.date,
            is_truncated: file.is_some_and(|file| file.is_truncated),
        }
    }

    fn refusal(&self, file: &File, url: &PreparedUrl<'_>) -> Option<(Reason, Refusal<'_>)> {
        let label = |set: &RuleSet| self.labels.get(set.agent).map_or("*", |label| label);
        if let Some(set) = file.sets.iter().find(|set| !set.rules.is_allowed(url)) {
            let verdict = set.rules.check(url);
            let rule = verdict.rule().unwrap_or_default();
            let rule = text::to_str(&rule[..rule.len().min(RULE_LIMIT)]).into();
            return Some((Reason::Rule, Refusal { agent: label(set), rule, line: verdict.line() }));
        }
        file.sets.iter().filter(|set| set.has_signals).find_map(|set| {
            let terms = set.rules.terms();
            let key = self.signals.iter().find(|key| terms.permits(key, url) == Some(false))?;
            let rule = format!("{key}=no").into();
            Some((Reason::Signal, Refusal { agent: label(set), rule, line: None }))
        })
    }

    fn file(&self, tables: Tables<'_>, id: i64) -> Result<Arc<File>, Fault> {
        if let Some(file) = self.files.get(&id) {
            return Ok(file);
        }
        let file = Arc::new(tables.body(id, |bytes, is_cut| self.parse(bytes, is_cut))?);
        self.files.insert(id, Arc::clone(&file));
        Ok(file)
    }

    fn parse(&self, bytes: &[u8], is_truncated: bool) -> File {
        let robots =
            Robots::parse_with(usable_text(bytes, is_truncated, &self.options), &self.options);
        let agents = if self.agents.is_empty() { &[Agent::ANY] } else { &self.agents[..] };
        let sets = robots.for_agents(agents).filter_map(|(rules, places)| {
            let has_signals = !self.signals.is_empty() && rules.terms().signals().next().is_some();
            (has_signals || !rules.is_empty()).then(|| RuleSet {
                agent: places[0],
                rules,
                has_signals,
            })
        });
        File {
            sets: sets.collect(),
            is_truncated: is_truncated || robots.document().is_truncated(),
        }
    }
}

fn body(site: &Site<i64>) -> Option<i64> {
    if let Resolved::Rules(id) = site.resolved { Some(id) } else { None }
}

/// Divides `urls` into runs of one origin, and decides those that have none.
fn origin_runs(
    urls: &[impl AsRef<[u8]>],
    decisions: &mut [Decision<'_>],
) -> Vec<(OriginBuf, Range<usize>)> {
    let mut runs: Vec<(OriginBuf, Range<usize>)> = Vec::new();
    // The last URL up to the slash that starts its path. Whatever starts so has its origin.
    let mut prefix: Option<&[u8]> = None;
    for (index, url) in urls.iter().map(AsRef::as_ref).enumerate() {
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
                decisions[index] = Decision::because(Reason::NoOrigin(error));
                None
            }
        };
    }
    runs
}
