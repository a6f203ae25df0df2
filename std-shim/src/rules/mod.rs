//! One agent's rules, owned and compact.

mod index;
mod keywords;
mod packed;
#[cfg(feature = "serde")]
mod stored;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use robotgate_core::fetch::Access;
use robotgate_core::matching::{Judge, Respelled, Rule, Selected, decide};
use robotgate_core::{
    Agent, AsUrl, Dialect, Document, Options, PreparedUrl, Selection, Terms, Verdict,
};

use self::index::Index;
use self::packed::Packed;
use crate::text;

/// Fewer rules than this are screened about as fast as an index is searched.
const MIN_INDEXED: usize = 192;

/// Building an index costs about as much as it saves in this many checks.
const CHECKS_BEFORE_INDEX: u16 = 192;

/// The rules and terms that one agent obeys, without the rest of the file.
///
/// It is small enough to hold by the million, and can be shared between threads. A large set
/// that is asked many questions builds an index, after which a check hardly grows with its size.
/// Under the `serde` feature it is stored as robots.txt text.
///
/// ```
/// use robotgate::{Agent, Rules};
///
/// let rules = Rules::parse("User-agent: *\nDisallow: /*.pdf$", &Agent::new("ExampleBot")?);
/// assert!(rules.is_allowed("https://example.com/paper.html"));
/// assert_eq!(rules.check("/paper.pdf").rule(), Some(&b"/*.pdf$"[..]));
/// # Ok::<(), robotgate::AgentError>(())
/// ```
#[derive(Clone)]
pub struct Rules {
    packed: Packed,
    summary: Summary,
    index: LazyIndex,
}

/// What the rules remember of the file that they came from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Summary {
    dialect: Dialect,
    selection: Selection,
    is_truncated: bool,
    is_utf16: bool,
}

impl Rules {
    /// Parses `text` for `agent`, with the default options.
    #[inline]
    pub fn parse(text: impl AsRef<[u8]>, agent: &Agent) -> Self {
        Self::parse_with(text, agent, &Options::new())
    }

    /// Parses `text` for `agent`. The lenient dialect converts UTF-16 first.
    #[inline]
    pub fn parse_with(text: impl AsRef<[u8]>, agent: &Agent, options: &Options) -> Self {
        Self::from_document(
            &Document::new_with(&text::convert(text.as_ref(), options), options),
            agent,
        )
    }

    /// Rules that give the verdicts of a fetch that brought no file: none, or one that bars everything.
    #[doc(hidden)]
    pub fn without_file(access: Access, dialect: Dialect) -> Self {
        let text = if access == Access::AllowAll { "" } else { "User-agent: *\nDisallow: /" };
        Self::parse_with(text, &Agent::ANY, &unlimited(dialect))
    }

    pub(crate) fn from_document(document: &Document<'_>, agent: &Agent) -> Self {
        let mut rules = Vec::with_capacity((document.text().len() / 24).min(4096));
        let mut terms = Vec::new();
        let mut select = document.select(agent);
        for selected in &mut select {
            match selected {
                Selected::Rule { rule, line } => rules.push((rule, line)),
                Selected::Term { field, value } => packed::push_term(&mut terms, field, value),
                Selected::Restart => {
                    rules.clear();
                    terms.clear();
                }
                _ => {}
            }
        }
        let summary = Summary {
            dialect: document.dialect(),
            selection: select.selection(),
            is_truncated: document.is_truncated(),
            is_utf16: document.is_utf16(),
        };
        // With this, reach and diffs need not know why.
        if !document.verdict_without_rule().is_allowed() {
            rules.push((Rule::new(b"/", false), 1));
        }
        Self { packed: Packed::new(document, &rules, &terms), summary, index: LazyIndex::default() }
    }

    /// Takes rules that are borrowed from `text`, with their lines.
    #[cfg(feature = "store")]
    pub(crate) fn from_list(text: &[u8], rules: &[(Rule<'_>, usize)], dialect: Dialect) -> Self {
        let packed = Packed::new(&Document::new_with(text, &unlimited(dialect)), rules, &[]);
        Self { packed, ..Self::without_file(Access::AllowAll, dialect) }
    }

    /// Whether `url` may be fetched.
    #[must_use]
    #[inline]
    pub fn is_allowed(&self, url: impl AsUrl) -> bool {
        self.allows(&url.prepare(self.dialect()))
    }

    /// Whether `url` may be fetched, and why.
    #[inline]
    pub fn check(&self, url: impl AsUrl) -> Verdict<'_> {
        self.judge(&url.prepare(self.dialect()))
    }

    /// Builds the index now, if the rules are numerous enough to gain from one.
    ///
    /// Verdicts do not change, and [`heap_size`](Self::heap_size) will not grow any more.
    pub fn prepare(&self) {
        if self.len() >= MIN_INDEXED && self.index.built.get().is_none() {
            self.index.publish(Index::new(&self.packed, self.dialect()));
        }
    }

    /// How long to wait between requests. It is short for `terms().crawl_delay()`.
    pub fn crawl_delay(&self) -> Option<Duration> {
        self.terms().crawl_delay()
    }

    /// The agent's crawl delay, request rate, visit times and content signals.
    pub fn terms(&self) -> Terms<'_> {
        Document::new_with(self.packed.terms_text(), &unlimited(self.dialect())).terms(&Agent::ANY)
    }

    /// The rules with their line numbers, in order. Those with an empty pattern are not kept.
    pub fn iter(&self) -> impl Iterator<Item = (Rule<'_>, usize)> {
        self.packed.iter()
    }

    /// How many rules there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.packed.len()
    }

    /// Whether there are no rules, so that everything is allowed.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The dialect that the file was read in.
    #[inline]
    pub fn dialect(&self) -> Dialect {
        self.summary.dialect
    }

    /// Which groups of the file the agent obeys.
    pub fn selection(&self) -> Selection {
        self.summary.selection
    }

    /// Whether the file went on past the size limit, and was cut.
    pub fn is_truncated(&self) -> bool {
        self.summary.is_truncated
    }

    /// Whether the file was UTF-16 that could not be converted.
    ///
    /// The lenient dialect then has one rule, which disallows everything. The others have none.
    pub fn is_utf16(&self) -> bool {
        self.summary.is_utf16
    }

    /// The bytes held on the heap, with the index if it has been built.
    pub fn heap_size(&self) -> usize {
        const ARC_COUNTS: usize = 2 * size_of::<usize>();
        let index = self.index.built.get();
        self.packed.bytes().len()
            + index.map_or(0, |it| ARC_COUNTS + size_of::<Index>() + it.heap_size())
    }

    /// A copy of [`judge`](Self::judge) from which the work of saying why is optimised away.
    fn allows(&self, url: &PreparedUrl<'_>) -> bool {
        decide(
            url,
            #[inline(always)]
            |judge| self.hear(judge),
        )
        .is_allowed()
    }

    fn judge(&self, url: &PreparedUrl<'_>) -> Verdict<'_> {
        let without_rule = Verdict::without_rule(self.is_utf16(), self.dialect());
        decide(url, |judge| if self.is_utf16() { without_rule } else { self.hear(judge) })
    }

    #[inline(always)]
    fn hear(&self, judge: &mut Judge<'_>) -> Verdict<'_> {
        let best = match self.index_for(judge) {
            Some((index, url)) => index.best(url),
            None => judge.best_of(self.packed.signatures(), |it| Some(self.packed.get(it)?.0)),
        };
        let best = best.and_then(|place| self.packed.get(place));
        best.map_or(Verdict::NO_RULE, |(rule, line)| Verdict::by_rule(rule, line))
    }

    /// The index and the URL to look up, if there is an index or this check makes it due.
    #[inline(always)]
    fn index_for<'u>(&self, judge: &Judge<'u>) -> Option<(&Index, Respelled<'u>)> {
        if self.len() < MIN_INDEXED {
            return None;
        }
        let LazyIndex { built, checks, .. } = &self.index;
        if built.get().is_none() && checks.fetch_add(1, Ordering::Relaxed) == CHECKS_BEFORE_INDEX {
            self.prepare();
        }
        built.get().map(Arc::as_ref).zip(judge.respelled())
    }

    fn identity(&self) -> (&[u8], usize, Summary) {
        (self.packed.bytes(), self.len(), self.summary)
    }
}

/// An index that no thread ever waits for, so that a forked child cannot hang on its builder.
#[derive(Default)]
struct LazyIndex {
    built: OnceLock<Arc<Index>>,
    checks: AtomicU16,
    is_claimed: AtomicBool,
}

impl LazyIndex {
    fn publish(&self, index: Index) {
        if !self.is_claimed.swap(true, Ordering::Relaxed) {
            _ = self.built.set(Arc::new(index));
        }
    }
}

impl Clone for LazyIndex {
    fn clone(&self) -> Self {
        Self { built: self.built.clone(), ..Self::default() }
    }
}

/// Options for text that was cut to its limit before.
fn unlimited(dialect: Dialect) -> Options {
    Options::new().with_dialect(dialect).with_size_limit(Options::MAX_SIZE_LIMIT)
}

/// Rules are equal when they give the same answers from the same lines, indexed or not.
impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules")
            .field("dialect", &self.dialect())
            .field("selection", &self.selection())
            .field("rules", &self.iter().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
