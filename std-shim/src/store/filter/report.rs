//! What a filter honoured, and what came of it.

use std::collections::{BTreeMap, HashMap};
use std::{error, fmt};

use serde::{Deserialize, Serialize};

use super::decision::{Decision, Reason, Refusal};
use super::policy::Policy;
use crate::origin::OriginBuf;
use crate::store::date::Date;

/// How many sites are listed, and how many are counted to find those.
const TOP_SITES: usize = 100;
const COUNTED_SITES: usize = 16 * 1024;

/// Other places where a site may opt out.
const NOT_CONSULTED: [&str; 5] =
    ["tdmrep.json", "ai.txt", "RSL licences", "the page's headers", "the page's meta tags"];

/// A filter's policy and its counts, in bounded memory. [`Filter::report`](super::Filter::report) starts one.
///
/// Under serde it is the object that `robotgate filter --report` writes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Written", from = "Written")]
pub struct Report {
    heading: Heading,
    rows: u64,
    kept: u64,
    reasons: BTreeMap<String, Fates>,
    /// In the order of the policy.
    crawlers: Vec<Refused>,
    sites: HashMap<String, u64>,
}

/// What reports must share to be added up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Heading {
    version: String,
    policy: Stated,
    store: Provenance,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Stated {
    #[serde(flatten)]
    policy: Policy,
    date_field: Option<String>,
    not_consulted: Vec<String>,
}

/// Which captures were used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Provenance {
    pub(super) identity: String,
    pub(super) origins: u64,
    pub(super) first_capture: Option<Date>,
    pub(super) last_capture: Option<Date>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Fates {
    kept: u64,
    held_back: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Refused {
    named: u64,
    star: u64,
    signal: u64,
}

#[derive(Serialize, Deserialize)]
struct Written {
    #[serde(flatten)]
    heading: Heading,
    rows: u64,
    kept: u64,
    reasons: BTreeMap<String, Fates>,
    crawlers: BTreeMap<String, Refused>,
    top_sites: Vec<TopSite>,
}

#[derive(Serialize, Deserialize)]
struct TopSite {
    origin: String,
    held_back: u64,
}

/// Two reports cannot be added up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReportError(&'static str);

impl Report {
    pub(super) fn new(policy: &Policy, store: Provenance) -> Self {
        let not_consulted = NOT_CONSULTED.map(Into::into).into();
        let stated = Stated { policy: policy.clone(), date_field: None, not_consulted };
        Self {
            heading: Heading { version: env!("CARGO_PKG_VERSION").into(), policy: stated, store },
            rows: 0,
            kept: 0,
            reasons: BTreeMap::new(),
            crawlers: vec![Refused::default(); policy.agents().len()],
            sites: HashMap::new(),
        }
    }

    /// Notes where the rows' own dates came from.
    pub fn set_date_field(&mut self, name: &str) {
        self.heading.policy.date_field = Some(name.into());
    }

    /// Counts the decision on `url`.
    pub fn add(&mut self, url: impl AsRef<[u8]>, decision: &Decision<'_>) {
        self.count(decision.reason.as_str(), decision.is_allowed);
        for (place, is_named) in decision.refusal.iter().flat_map(Refusal::agents) {
            let Some(refused) = self.crawlers.get_mut(place) else { break };
            *match (decision.reason, is_named) {
                (Reason::Signal, _) => &mut refused.signal,
                (_, true) => &mut refused.named,
                (_, false) => &mut refused.star,
            } += 1;
        }
        if !decision.is_allowed
            && let Ok(origin) = OriginBuf::of(&url)
        {
            self.count_site(origin.as_str(), 1);
        }
    }

    /// Adds the counts of another shard.
    ///
    /// # Errors
    /// If its policy or its store differs, since the sum would then be filed under the wrong one.
    pub fn merge(&mut self, other: &Self) -> Result<(), ReportError> {
        let [ours, theirs] = [&self.heading, &other.heading];
        let is_tally = theirs.store.identity.is_empty();
        if ours.policy != theirs.policy && !is_tally {
            return Err(ReportError("policies"));
        } else if ours.store.identity != theirs.store.identity && !is_tally {
            return Err(ReportError("stores"));
        }
        (self.rows, self.kept) = (self.rows + other.rows, self.kept + other.kept);
        for (reason, more) in &other.reasons {
            let fates = self.reasons.entry(reason.clone()).or_default();
            (fates.kept, fates.held_back) =
                (fates.kept + more.kept, fates.held_back + more.held_back);
        }
        for (it, more) in self.crawlers.iter_mut().zip(&other.crawlers) {
            let (named, star) = (it.named + more.named, it.star + more.star);
            *it = Refused { named, star, signal: it.signal + more.signal };
        }
        other.sites.iter().for_each(|(origin, &count)| self.count_site(origin, count));
        Ok(())
    }

    fn count(&mut self, reason: &str, is_kept: bool) {
        let fates = match self.reasons.get_mut(reason) {
            Some(fates) => fates,
            None => self.reasons.entry(reason.into()).or_default(),
        };
        *(if is_kept { &mut fates.kept } else { &mut fates.held_back }) += 1;
        (self.rows, self.kept) = (self.rows + 1, self.kept + u64::from(is_kept));
    }

    /// When there are too many, the smaller half is forgotten. So a count may be low, but never high.
    fn count_site(&mut self, origin: &str, count: u64) {
        if let Some(known) = self.sites.get_mut(origin) {
            *known += count;
            return;
        }
        if self.sites.len() == COUNTED_SITES {
            let mut counts: Vec<_> = self.sites.values().copied().collect();
            let median = *counts.select_nth_unstable(COUNTED_SITES / 2).1;
            self.sites.retain(|_, &mut count| count > median);
        }
        self.sites.insert(origin.into(), count);
    }
}

impl From<Report> for Written {
    fn from(Report { heading, rows, kept, reasons, crawlers, sites }: Report) -> Self {
        let labels = (0..).map(|place| heading.policy.policy.label(place).into());
        let crawlers = labels.zip(crawlers).collect();
        let mut top_sites: Vec<_> =
            sites.into_iter().map(|(origin, held_back)| TopSite { origin, held_back }).collect();
        top_sites.sort_unstable_by(|a, b| (b.held_back, &a.origin).cmp(&(a.held_back, &b.origin)));
        top_sites.truncate(TOP_SITES);
        Self { heading, rows, kept, reasons, crawlers, top_sites }
    }
}

impl From<Written> for Report {
    fn from(Written { heading, rows, kept, reasons, crawlers, top_sites }: Written) -> Self {
        let policy = &heading.policy.policy;
        let refused = |place| crawlers.get(policy.label(place)).copied().unwrap_or_default();
        let crawlers = (0..policy.agents().len()).map(refused).collect();
        let sites = top_sites.into_iter().map(|site| (site.origin, site.held_back)).collect();
        Self { heading, rows, kept, reasons, crawlers, sites }
    }
}

impl fmt::Display for ReportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the reports cannot be added up, since their {} differ", self.0)
    }
}

impl error::Error for ReportError {}
