//! What a filter says about one URL.

use std::fmt;

use robotgate_core::UrlError;
use robotgate_core::origin::OriginError;
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// Whether a URL passes a [`Filter`](super::Filter), and why.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Decision<'f> {
    pub(super) is_allowed: bool,
    pub(super) reason: Reason,
    pub(super) refusal: Option<Refusal<'f>>,
    pub(super) status: Option<u16>,
    pub(super) date: i64,
    pub(super) is_truncated: bool,
}

/// Who is refused, and by what.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Refusal<'f> {
    pub(super) agent: &'f str,
    pub(super) rule: Box<str>,
    pub(super) line: Option<usize>,
}

/// The cause of a [`Decision`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The rules allow it to every agent, the site has no file, or it is `/robots.txt`.
    Allowed,
    /// A rule disallows it to an agent.
    Rule,
    /// A content signal refuses a use that the filter asks about.
    Signal,
    /// The site answered 5xx or 429, which is no opt-out, but no permission either.
    Unreachable,
    /// The store lacks the site's file, or what its redirect or revisit leads to.
    Unknown,
    /// The URL has no origin.
    NoOrigin(OriginError),
    /// The URL cannot be judged.
    UnusableUrl(UrlError),
}

impl Reason {
    /// A stable name for programs. Both kinds of bad URL are `unusable_url`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Rule => "rule",
            Self::Signal => "signal",
            Self::Unreachable => "unreachable",
            Self::Unknown => "unknown",
            Self::NoOrigin(_) | Self::UnusableUrl(_) => "unusable_url",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Allowed => "nothing refuses it",
            Self::Rule => "a rule disallows it",
            Self::Signal => "a content signal refuses it",
            Self::Unreachable => "the site was unreachable",
            Self::Unknown => "the site's robots.txt is unknown",
            Self::NoOrigin(error) => return error.fmt(f),
            Self::UnusableUrl(error) => return error.fmt(f),
        })
    }
}

impl<'f> Decision<'f> {
    /// A decision that rests on no capture.
    pub(super) const fn because(reason: Reason) -> Self {
        let is_allowed = matches!(reason, Reason::Allowed);
        Self { is_allowed, reason, refusal: None, status: None, date: 0, is_truncated: false }
    }

    /// Whether the URL passes.
    #[must_use]
    pub fn is_allowed(&self) -> bool {
        self.is_allowed
    }

    /// The cause. A URL of an unknown or unreachable site keeps it, even if it is let through.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// The label of the first agent that a rule or signal refuses.
    pub fn agent(&self) -> Option<&'f str> {
        self.refusal.as_ref().map(|refusal| refusal.agent)
    }

    /// The first 1,000 bytes of the pattern that disallows it, or a signal such as `ai-train=no`.
    pub fn rule(&self) -> Option<&str> {
        self.refusal.as_ref().map(|refusal| &*refusal.rule)
    }

    /// The line of the rule that disallows it.
    pub fn line(&self) -> Option<usize> {
        self.refusal.as_ref()?.line
    }

    /// The status of the deciding capture, after any redirects.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    /// When the deciding capture was made: `2025-12-04T21:22:35Z`.
    pub fn captured(&self) -> Option<String> {
        let [month, day, hour, minute, second] =
            [12, 10, 8, 6, 4].map(|place| self.date / 10_i64.pow(place) % 100);
        let year = self.date / 10_i64.pow(14);
        (self.date > 0)
            .then(|| format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z"))
    }

    /// Whether the deciding file was cut short or exceeds the size limit, and so may lack rules.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }
}

/// Every field is named as its method is, without any `is_`.
impl Serialize for Decision<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Decision", 8)?;
        fields.serialize_field("allowed", &self.is_allowed)?;
        fields.serialize_field("reason", self.reason.as_str())?;
        fields.serialize_field("agent", &self.agent())?;
        fields.serialize_field("rule", &self.rule())?;
        fields.serialize_field("line", &self.line())?;
        fields.serialize_field("status", &self.status)?;
        fields.serialize_field("captured", &self.captured())?;
        fields.serialize_field("truncated", &self.is_truncated)?;
        fields.end()
    }
}
