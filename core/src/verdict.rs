//! How one URL is decided, and the answer.

use core::fmt;

use crate::dialect::Dialect;
use crate::outcome::{Access, Outcome};
use crate::pattern::Rule;
use crate::pattern::judge::Judge;
use crate::syntax;
use crate::url::{PreparedUrl, Standing, UrlError};
use crate::util::bytes::Quoted;

/// Decides `url`. Every entry point comes here, and differs only in where its rules are.
///
/// `hear` puts them to the judge and gives the verdict of the best. It is not called where the
/// verdict is [foregone](PreparedUrl::foregone_verdict).
#[inline(always)]
pub fn decide<'a>(
    url: &PreparedUrl<'_>,
    hear: impl Fn(&mut Judge<'_>) -> Verdict<'a>,
) -> Verdict<'a> {
    url.foregone_verdict().unwrap_or_else(|| Judge::lend(url, hear))
}

/// Whether a URL may be fetched, and why.
///
/// ```
/// use robotgate_core::{Agent, Reason, check};
///
/// let verdict = check("User-agent: *\nDisallow: /*.pdf$", &Agent::ANY, "/papers/a.pdf");
/// assert!(!verdict.is_allowed());
/// assert_eq!(verdict.reason(), Reason::Rule);
/// assert_eq!(verdict.rule(), Some(&b"/*.pdf$"[..]));
/// assert_eq!(verdict.line(), Some(2));
/// ```
#[derive(Clone, Copy)]
#[must_use = "a verdict does nothing until it is asked whether the URL is allowed"]
pub struct Verdict<'a> {
    is_allowed: bool,
    reason: Reason,
    pattern: &'a [u8],
    place: Place<'a>,
}

/// Where the deciding rule stands.
#[derive(Clone, Copy)]
enum Place<'a> {
    Unknown,
    Line(usize),
    /// After this text, whose lines are counted only if someone asks.
    After(&'a [u8]),
}

impl<'a> Verdict<'a> {
    /// The verdict where no rule matches.
    #[doc(hidden)]
    pub const NO_RULE: Self = Self::because(Reason::NoRule, true);

    /// That, unless the file is UTF-16 whose owner the dialect must not take to allow everything.
    #[doc(hidden)]
    #[inline]
    pub const fn without_rule(is_utf16: bool, dialect: Dialect) -> Self {
        let is_barred = is_utf16 & dialect.converts_utf16();
        Self::because(if is_barred { Reason::Utf16 } else { Reason::NoRule }, !is_barred)
    }

    /// The verdict that `rule` gives.
    #[doc(hidden)]
    #[inline]
    pub const fn by_rule(rule: Rule<'a>, line: usize) -> Self {
        Self::by_rule_at(rule, Place::Line(line))
    }

    #[inline]
    pub(crate) const fn by_rule_after(rule: Rule<'a>, earlier: &'a [u8]) -> Self {
        Self::by_rule_at(rule, Place::After(earlier))
    }

    #[inline]
    pub(crate) const fn by_rule_somewhere(rule: Rule<'a>) -> Self {
        Self::by_rule_at(rule, Place::Unknown)
    }

    #[inline]
    const fn by_rule_at(rule: Rule<'a>, place: Place<'a>) -> Self {
        Self { is_allowed: rule.allows(), reason: Reason::Rule, pattern: rule.pattern(), place }
    }

    #[inline]
    pub(crate) const fn because(reason: Reason, is_allowed: bool) -> Self {
        Self { is_allowed, reason, pattern: &[], place: Place::Unknown }
    }

    /// Whether the URL may be fetched.
    #[must_use]
    #[inline]
    pub const fn is_allowed(&self) -> bool {
        self.is_allowed
    }

    /// What decided.
    #[inline]
    pub const fn reason(&self) -> Reason {
        self.reason
    }

    /// The deciding rule's pattern, as the file wrote it.
    #[inline]
    pub const fn rule(&self) -> Option<&'a [u8]> {
        match self.reason {
            Reason::Rule => Some(self.pattern),
            _ => None,
        }
    }

    /// The deciding rule's line, from 1. A [`Stream`](crate::Stream) does not keep it.
    pub fn line(&self) -> Option<usize> {
        match self.place {
            Place::Unknown => None,
            Place::Line(line) => Some(line),
            Place::After(earlier) => Some(syntax::line_number(earlier)),
        }
    }
}

impl PartialEq for Verdict<'_> {
    fn eq(&self, other: &Self) -> bool {
        let parts =
            |verdict: &Self| (verdict.is_allowed, verdict.reason, verdict.rule(), verdict.line());
        parts(self) == parts(other)
    }
}

impl Eq for Verdict<'_> {}

impl fmt::Debug for Verdict<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verdict")
            .field("is_allowed", &self.is_allowed)
            .field("reason", &self.reason)
            .field("rule", &self.rule().map(Quoted))
            .field("line", &self.line())
            .finish_non_exhaustive()
    }
}

impl PreparedUrl<'_> {
    /// The verdict that holds whatever the rules say: for `/robots.txt`, and an unusable URL.
    #[inline(always)]
    pub const fn foregone_verdict(&self) -> Option<Verdict<'static>> {
        match self.standing {
            Standing::Ordinary => None,
            Standing::RobotsTxt => Some(Verdict::because(Reason::RobotsTxt, true)),
            Standing::Unusable(error) => Some(Verdict::because(Reason::UnusableUrl(error), false)),
        }
    }
}

impl Outcome {
    /// The verdict on `url`, unless it is for the rules to give.
    ///
    /// ```
    /// use robotgate_core::fetch::{Cause, Outcome};
    /// use robotgate_core::{PreparedUrl, Reason};
    ///
    /// let down = Outcome::Unreachable(Cause::Status(503));
    /// let verdict = down.verdict(&PreparedUrl::new("/shop")).unwrap();
    /// assert!(!verdict.is_allowed());
    /// assert_eq!(verdict.reason(), Reason::Fetch(down));
    /// ```
    pub fn verdict(self, url: &PreparedUrl<'_>) -> Option<Verdict<'static>> {
        let is_allowed = match self.access() {
            Access::ByRules => return None,
            Access::AllowAll => true,
            Access::DisallowAll => false,
        };
        url.foregone_verdict().or(Some(Verdict::because(Reason::Fetch(self), is_allowed)))
    }
}

/// What decided a [`Verdict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The longest matching rule.
    Rule,
    /// No rule matches, so the URL is allowed.
    NoRule,
    /// The URL is `/robots.txt`, which is always allowed.
    RobotsTxt,
    /// The URL cannot be judged, so it is disallowed.
    UnusableUrl(UrlError),
    /// The agent's rules did not fit a [`Stream`](crate::Stream)'s buffer, so all is disallowed.
    Overflow,
    /// The file is UTF-16 that was not converted, so all is disallowed.
    Utf16,
    /// The site has no file or cannot be reached, so all is allowed or disallowed.
    Fetch(Outcome),
}

impl Reason {
    /// A stable name, as the command line, Python and JavaScript give it.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Rule => "rule",
            Self::NoRule => "no_rule",
            Self::RobotsTxt => "robots_txt",
            Self::UnusableUrl(UrlError::Ambiguous) => "ambiguous_url",
            Self::UnusableUrl(UrlError::TooLong) => "url_too_long",
            Self::UnusableUrl(UrlError::OtherOrigin) => "other_origin",
            Self::Overflow => "overflow",
            Self::Utf16 => "utf16",
            Self::Fetch(outcome) => outcome.as_str(),
        }
    }
}

/// A short phrase for people.
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule => f.write_str("a rule matches"),
            Self::NoRule => f.write_str("no rule matches"),
            Self::RobotsTxt => f.write_str("/robots.txt is always allowed"),
            Self::UnusableUrl(error) => error.fmt(f),
            Self::Overflow => f.write_str("the rules did not fit the buffer"),
            Self::Utf16 => f.write_str("the file is UTF-16, so its rules cannot be read"),
            Self::Fetch(outcome) => outcome.fmt(f),
        }
    }
}
