//! What a filter says about one URL.

use std::fmt;

use robotgate_core::origin::OriginError;
use robotgate_core::{Selection, UrlError};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::policy::Policy;
use crate::store::resolve::Source;

/// Whether a URL passes a [`Filter`](super::Filter), and why.
#[derive(Clone, PartialEq, Eq)]
#[must_use]
pub struct Decision<'f> {
    pub(super) policy: &'f Policy,
    pub(super) is_allowed: bool,
    pub(super) reason: Reason,
    pub(super) refusal: Option<Refusal>,
    pub(super) source: Option<Source>,
    pub(super) hash: Option<[u8; 16]>,
    pub(super) is_truncated: bool,
}

/// Who is refused, and by what.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Refusal {
    /// A bit for each agent that is refused without being named, and then as many for the named.
    pub(super) bits: Box<[u8]>,
    pub(super) group: Selection,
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
    /// The file is UTF-16 with no byte-order mark, so its rules cannot be read.
    Utf16,
    /// The site's whole answer never came, which is no opt-out, but no permission either.
    Unreachable,
    /// The store lacks the site's file, or what its redirect or revisit leads to.
    Unknown,
    /// The URL has no origin.
    NoOrigin(OriginError),
    /// The URL cannot be judged.
    UnusableUrl(UrlError),
    /// The row has no URL, or no date where one is wanted.
    UnreadableRow,
}

impl Reason {
    /// A stable name for programs. Both kinds of bad URL are `unusable_url`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Rule => "rule",
            Self::Signal => "signal",
            Self::Utf16 => "utf16",
            Self::Unreachable => "unreachable",
            Self::Unknown => "unknown",
            Self::NoOrigin(_) | Self::UnusableUrl(_) => "unusable_url",
            Self::UnreadableRow => "unreadable_row",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Allowed => "nothing refuses it",
            Self::Rule => "a rule disallows it",
            Self::Signal => "a content signal refuses it",
            Self::Utf16 => "the site's robots.txt is UTF-16, and cannot be read",
            Self::Unreachable => "the site was unreachable",
            Self::Unknown => "the site's robots.txt is unknown",
            Self::UnreadableRow => "the row cannot be read",
            Self::NoOrigin(error) => return error.fmt(f),
            Self::UnusableUrl(error) => return error.fmt(f),
        })
    }
}

impl Refusal {
    /// The place of each agent, and whether it is named.
    pub(super) fn agents(&self) -> impl Iterator<Item = (usize, bool)> {
        let (others, named) = self.bits.split_at(self.bits.len() / 2);
        others.iter().zip(named).enumerate().flat_map(|(at, (&others, &named))| {
            let bits = (0..8).filter(move |bit| (others | named) >> bit & 1 == 1);
            bits.map(move |bit| (8 * at + bit, named >> bit & 1 == 1))
        })
    }
}

impl<'f> Decision<'f> {
    /// A decision that rests on no capture.
    pub(super) const fn because(policy: &'f Policy, reason: Reason) -> Self {
        let is_allowed = matches!(reason, Reason::Allowed);
        Self {
            policy,
            is_allowed,
            reason,
            refusal: None,
            source: None,
            hash: None,
            is_truncated: false,
        }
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

    /// The label of the agent that [`rule`](Self::rule) is for: the first that is refused by name, or
    /// else the first that is refused.
    pub fn agent(&self) -> Option<&'f str> {
        let (place, _) = self.refusal.as_ref()?.agents().min_by_key(|&(_, is_named)| !is_named)?;
        Some(self.policy.label(place))
    }

    /// The labels of all the agents that are refused, in alphabetical order.
    pub fn agents(&self) -> Vec<&'f str> {
        let places = self.refusal.iter().flat_map(Refusal::agents);
        let mut labels: Vec<_> = places.map(|(place, _)| self.policy.label(place)).collect();
        labels.sort_unstable();
        labels
    }

    /// Whether a group that names an agent refuses it, or only the `*` group.
    ///
    /// A signal that stands in no group of the agents has neither.
    pub fn group(&self) -> Option<Selection> {
        self.refusal.as_ref().map(|refusal| refusal.group).filter(|&it| it != Selection::None)
    }

    /// The first 1,000 bytes of the pattern that disallows it, or a signal as the site wrote it.
    pub fn rule(&self) -> Option<&str> {
        self.refusal.as_ref().map(|refusal| &*refusal.rule)
    }

    /// The line of that rule or signal.
    pub fn line(&self) -> Option<usize> {
        self.refusal.as_ref()?.line
    }

    /// The address of the deciding capture, after any redirects.
    pub fn robots_url(&self) -> Option<String> {
        self.source.as_ref().map(Source::url)
    }

    /// The status of the deciding capture.
    pub fn status(&self) -> Option<u16> {
        self.source.as_ref()?.status
    }

    /// When the deciding capture was made: `2025-12-04T21:22:35Z`.
    pub fn captured(&self) -> Option<String> {
        self.source.as_ref()?.captured()
    }

    /// The deciding file's hash in the store, in hex.
    pub fn hash(&self) -> Option<String> {
        self.hash.map(|hash| format!("{:032x}", u128::from_be_bytes(hash)))
    }

    /// Whether the deciding file was cut short or exceeds the size limit, and so may lack rules.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }
}

impl fmt::Debug for Decision<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decision")
            .field("is_allowed", &self.is_allowed)
            .field("reason", &self.reason)
            .field("agent", &self.agent())
            .field("rule", &self.rule())
            .field("source", &self.source)
            .finish_non_exhaustive()
    }
}

/// Every field is named as its method is, without any `is_`.
impl Serialize for Decision<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Decision", 12)?;
        fields.serialize_field("allowed", &self.is_allowed)?;
        fields.serialize_field("reason", self.reason.as_str())?;
        fields.serialize_field("agent", &self.agent())?;
        fields.serialize_field("rule", &self.rule())?;
        fields.serialize_field("line", &self.line())?;
        fields.serialize_field("status", &self.status())?;
        fields.serialize_field("captured", &self.captured())?;
        fields.serialize_field("truncated", &self.is_truncated)?;
        fields.serialize_field("agents", &self.agents())?;
        fields.serialize_field("group", &self.group().map(Selection::as_str))?;
        fields.serialize_field("robots_url", &self.robots_url())?;
        fields.serialize_field("hash", &self.hash())?;
        fields.end()
    }
}
