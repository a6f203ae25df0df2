//! A borrowed file, cut to the size limit.

use core::fmt;

use crate::agent::Agent;
use crate::dialect::Dialect;
use crate::group::{Select, Selected, Selection, Selector, Step};
use crate::options::Options;
use crate::pattern::Rule;
use crate::pattern::signature::{self, Signature};
use crate::record::{Line, Lines, Record};
use crate::syntax::field::Field;
use crate::syntax::space::Space;
use crate::syntax::{self, Reader};
use crate::terms::Terms;
use crate::url::{AsUrl, PreparedUrl};
use crate::util::bytes::{after, before, offset_in, strip_prefix_ignore_case};
use crate::verdict::{Verdict, decide};

/// A borrowed robots.txt file, for reading its records.
///
/// Making one costs nothing: each method reads the text when it is called.
///
/// ```
/// use robotgate_core::{Agent, Document};
///
/// let document = Document::new("User-agent: *\nCrawl-delay: 2\nSitemap: https://example.com/s.xml");
/// assert_eq!(document.sitemaps().next().unwrap(), b"https://example.com/s.xml");
/// assert_eq!(document.terms(&Agent::ANY).crawl_delay().unwrap().as_secs(), 2);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Document<'a> {
    text: &'a [u8],
    dialect: Dialect,
    is_truncated: bool,
    is_utf16: bool,
}

impl<'a> Document<'a> {
    /// Borrows `text`, with the default options.
    #[inline]
    pub fn new(text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self::new_with(text, &Options::new())
    }

    /// Borrows `text`.
    #[inline]
    pub fn new_with(text: &'a (impl AsRef<[u8]> + ?Sized), options: &Options) -> Self {
        let text = text.as_ref();
        let is_truncated = text.len() > options.size_limit();
        let is_utf16 = syntax::is_utf16(text, options.dialect());
        let text = match (is_utf16, is_truncated) {
            (true, _) => before(text, 0),
            (_, true) => syntax::whole_records(text, options.size_limit(), options.dialect()),
            _ => text,
        };
        Self { text, dialect: options.dialect(), is_truncated, is_utf16 }
    }

    /// Borrows text that this crate wrote, all of which counts.
    pub(crate) const fn whole(text: &'a [u8], dialect: Dialect) -> Self {
        Self { text, dialect, is_truncated: false, is_utf16: false }
    }

    /// The part of the text that counts. Spans are offsets into it.
    pub const fn text(&self) -> &'a [u8] {
        self.text
    }

    /// The dialect that the text is read in.
    pub const fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Whether the text went on past the size limit, and was cut.
    pub const fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    /// Whether the text is UTF-16 that nobody converted, and so holds no records.
    ///
    /// The lenient dialect then disallows everything. The others allow it, as their parsers do.
    pub const fn is_utf16(&self) -> bool {
        self.is_utf16
    }

    /// The verdict on a URL that no rule matches.
    #[doc(hidden)]
    #[inline]
    pub const fn verdict_without_rule(&self) -> Verdict<'static> {
        Verdict::without_rule(self.is_utf16, self.dialect)
    }

    /// Whether the text looks like a web page, which many sites serve in place of a missing file.
    ///
    /// Any records in it still count.
    pub fn is_html(&self) -> bool {
        const TAGS: &[&str] =
            &["!doctype html", "html", "head", "body", "title", "meta", "script", "div", "h1"];
        let start = Space::Unicode.trim_start(syntax::strip_bom(self.text));
        let start = before(start, 1024);
        let opens_tag = |at: usize| {
            let name = after(start, at + 1);
            TAGS.iter().any(|tag| strip_prefix_ignore_case(name, tag.as_bytes()).is_some())
        };
        start.starts_with(b"<") && memchr::memchr_iter(b'<', start).any(opens_tag)
    }

    /// Every line, with blank lines, comments and lines that hold no record.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + Clone + use<'a> {
        Lines::new(self.text, self.dialect)
    }

    /// Every record, known or not.
    pub fn records(&self) -> impl Iterator<Item = Record<'a>> + Clone + use<'a> {
        self.lines().filter_map(|line| line.record())
    }

    /// The records that `agent` obeys, with the `user-agent` lines that chose them.
    pub fn records_for(&self, agent: &Agent) -> impl Iterator<Item = Record<'a>> + Clone + use<'a> {
        let (agent, dialect) = (*agent, self.dialect);
        let mut selector = self.read_through(&agent).rewound();
        self.records()
            .filter(move |record| selector.step(record.entry(), &agent, dialect) != Step::Skip)
    }

    /// The value of every `sitemap` record that has one, byte for byte.
    pub fn sitemaps(&self) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        let entries = self.reader().filter_map(|(_, entry)| entry);
        let values = entries.filter(|entry| entry.field == Field::Sitemap).map(|entry| entry.value);
        values.filter(|value| !value.is_empty())
    }

    /// Which groups `agent` obeys.
    pub fn selection(&self, agent: &Agent) -> Selection {
        self.read_through(agent).selection()
    }

    /// The crawl delay and other terms that the file sets for `agent`.
    pub fn terms(&self, agent: &Agent) -> Terms<'a> {
        Terms::new(self.text, self.dialect, agent, self.read_through(agent).rewound())
    }

    /// Reads the file once for `agent`, for those who build their own store of rules.
    #[doc(hidden)]
    #[inline]
    pub fn select<'g>(&self, agent: &'g Agent) -> Select<'a, 'g> {
        Select::new(self.reader(), agent, Selector::new())
    }

    /// What one of this file's rules needs of a path, for [`best_of`](crate::matching::Judge::best_of).
    #[doc(hidden)]
    #[inline(always)]
    pub fn signature(&self, rule: Rule<'_>) -> Signature {
        signature::of_rule(rule, self.text, self.dialect)
    }

    #[inline]
    pub(crate) fn reader(&self) -> Reader<'a> {
        Reader::new(self.text, self.dialect)
    }

    fn read_through(&self, agent: &Agent) -> Selector {
        let mut select = self.select(agent);
        select.by_ref().for_each(drop);
        select.selector()
    }
}

impl fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("len", &self.text.len())
            .field("dialect", &self.dialect)
            .field("is_truncated", &self.is_truncated)
            .field("is_utf16", &self.is_utf16)
            .finish()
    }
}

/// Judges one URL in one pass over `text`.
///
/// This is the fastest way to ask one question. For more, parse a [`Table`](crate::Table).
///
/// ```
/// use robotgate_core::{Agent, check};
///
/// let text = "User-agent: *\nDisallow: /shop\nAllow: /shop/sale";
/// let agent = Agent::new("ExampleBot")?;
/// assert!(check(text, &agent, "https://example.com/shop/sale").is_allowed());
/// assert!(!check(text, &agent, "/shop/cart").is_allowed());
/// # Ok::<(), robotgate_core::AgentError>(())
/// ```
#[inline]
pub fn check<'a>(
    text: &'a (impl AsRef<[u8]> + ?Sized),
    agent: &Agent,
    url: impl AsUrl,
) -> Verdict<'a> {
    check_with(text, agent, url, &Options::new())
}

/// [`check`], with a choice of dialect and size limit.
#[inline]
pub fn check_with<'a>(
    text: &'a (impl AsRef<[u8]> + ?Sized),
    agent: &Agent,
    url: impl AsUrl,
    options: &Options,
) -> Verdict<'a> {
    read_and_judge(&Document::new_with(text, options), agent, &url.prepare(options.dialect()))
}

pub(crate) fn read_and_judge<'a>(
    document: &Document<'a>,
    agent: &Agent,
    url: &PreparedUrl<'_>,
) -> Verdict<'a> {
    decide(url, |judge| {
        let mut best = None;
        for selected in document.select(agent) {
            match selected {
                Selected::Rule { rule, .. } if judge.consider(rule) => best = Some(rule),
                Selected::Restart => {
                    judge.reset();
                    best = None;
                }
                _ => {}
            }
        }
        verdict_in(document, best)
    })
}

/// The verdict of `best`, whose pattern is borrowed from `document`.
#[inline]
pub(crate) fn verdict_in<'a>(document: &Document<'a>, best: Option<Rule<'a>>) -> Verdict<'a> {
    let text = document.text();
    best.map_or(document.verdict_without_rule(), |rule| {
        Verdict::by_rule_after(rule, before(text, offset_in(text, rule.pattern())))
    })
}
