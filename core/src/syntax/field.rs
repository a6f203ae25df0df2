//! Field names, and the spellings of them that each dialect accepts.

use crate::dialect::Dialect;
use crate::util::bytes::strip_prefix_ignore_case;

/// Google's parser keeps this many bytes of a line.
pub(crate) const GOOGLE_LINE_LIMIT: usize = 16_663;

/// A `field: value` line, trimmed and without its comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry<'a> {
    pub(crate) field: Field,
    /// The field as the file spells it.
    pub(crate) name: &'a [u8],
    pub(crate) value: &'a [u8],
}

/// What a record sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Field {
    /// `user-agent`: starts a group, or adds a crawler to it.
    UserAgent,
    /// `allow`: a rule.
    Allow,
    /// `disallow`: a rule.
    Disallow,
    /// `sitemap`: the URL of a sitemap, for every crawler.
    Sitemap,
    /// `crawl-delay`: seconds to wait between requests.
    CrawlDelay,
    /// `request-rate`: how many requests may be made in some time.
    RequestRate,
    /// `visit-time`: the hours in which to crawl.
    VisitTime,
    /// `content-signal`: what the content may be used for.
    ContentSignal,
    /// `content-usage`: the IETF draft's form of `content-signal`.
    ContentUsage,
    /// `host`: the site's preferred name.
    Host,
    /// `clean-param`: query parameters that do not change a page.
    CleanParam,
    /// `license`: the URL of the content's licence.
    License,
    /// Any other field.
    Unknown,
}

impl Field {
    /// The correct spelling, in lower case. It is `unknown` for [`Field::Unknown`].
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            known => SPELLINGS[known as usize].text,
        }
    }

    /// The name to write before `:value` so that `dialect` reads the same record back.
    pub fn name_for(self, value: &[u8], dialect: Dialect) -> &'static str {
        // Google's dialect cuts long lines, so a value that fitted after the shortest spelling
        // must be written after that one again.
        let is_too_long = "disallow:".len() + value.len() > GOOGLE_LINE_LIMIT;
        match self {
            Self::Disallow if dialect.cuts_lines() && is_too_long => "disalow",
            _ => self.as_str(),
        }
    }

    /// Whether it sets one of an agent's [`Terms`](crate::Terms).
    #[inline]
    pub const fn is_term(self) -> bool {
        matches!(
            self,
            Self::CrawlDelay
                | Self::RequestRate
                | Self::VisitTime
                | Self::ContentSignal
                | Self::ContentUsage
        )
    }

    /// The field that `dialect` takes `name` for.
    pub fn from_name(name: &[u8], dialect: Dialect) -> Self {
        let is_match = |spelling: &&Spelling| {
            let is_googles = matches!(spelling.kind, Kind::Standard | Kind::CommonTypo);
            let can_go_on = is_googles && dialect.reads_field_prefixes();
            spelling.is_read_by(dialect)
                && spelling.strip(name).is_some_and(|rest| rest.is_empty() || can_go_on)
        };
        Spelling::starting_like(name).find(is_match).map_or(Self::Unknown, |found| found.field)
    }
}

#[derive(Clone, Copy)]
enum Kind {
    /// A field of RFC 9309, or `sitemap`.
    Standard,
    Extension,
    /// A misspelling that Google's parser accepts.
    CommonTypo,
    /// Another misspelling that real files have.
    RareTypo,
}

/// One way of writing a field's name.
#[derive(Clone, Copy)]
pub(super) struct Spelling {
    text: &'static str,
    pub(super) field: Field,
    kind: Kind,
}

impl Spelling {
    /// No spelling is longer.
    pub(super) const MAX_LEN: usize = "content-signals".len();

    const fn new(text: &'static str, field: Field, kind: Kind) -> Self {
        Self { text, field, kind }
    }

    #[inline]
    const fn is_read_by(&self, dialect: Dialect) -> bool {
        match self.kind {
            Kind::Standard | Kind::Extension => true,
            Kind::CommonTypo => dialect.reads_common_typos(),
            Kind::RareTypo => dialect.reads_rare_typos(),
        }
    }

    /// The spellings that have the same first letter as `bytes`.
    pub(super) fn starting_like(bytes: &[u8]) -> impl Iterator<Item = &'static Self> {
        let initial = bytes.first().map(u8::to_ascii_lowercase);
        SPELLINGS.iter().filter(move |spelling| spelling.text.bytes().next() == initial)
    }

    /// What follows this spelling, if `bytes` starts with it.
    pub(super) fn strip<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        strip_prefix_ignore_case(bytes, self.text.as_bytes())
    }
}

/// Those of the default dialect, which reads the most. A build of one dialect links no others.
static SPELLINGS: [Spelling; {
    let mut len = ALL.len();
    while !ALL[len - 1].is_read_by(Dialect::DEFAULT) {
        len -= 1;
    }
    len
}] = *ALL.first_chunk().unwrap();

/// The correct spellings, in the order of [`Field`], and then the common and the rare typos.
const ALL: &[Spelling] = &[
    Spelling::new("user-agent", Field::UserAgent, Kind::Standard),
    Spelling::new("allow", Field::Allow, Kind::Standard),
    Spelling::new("disallow", Field::Disallow, Kind::Standard),
    Spelling::new("sitemap", Field::Sitemap, Kind::Standard),
    Spelling::new("crawl-delay", Field::CrawlDelay, Kind::Extension),
    Spelling::new("request-rate", Field::RequestRate, Kind::Extension),
    Spelling::new("visit-time", Field::VisitTime, Kind::Extension),
    Spelling::new("content-signal", Field::ContentSignal, Kind::Extension),
    Spelling::new("content-usage", Field::ContentUsage, Kind::Extension),
    Spelling::new("host", Field::Host, Kind::Extension),
    Spelling::new("clean-param", Field::CleanParam, Kind::Extension),
    Spelling::new("license", Field::License, Kind::Extension),
    Spelling::new("useragent", Field::UserAgent, Kind::CommonTypo),
    Spelling::new("user agent", Field::UserAgent, Kind::CommonTypo),
    Spelling::new("dissallow", Field::Disallow, Kind::CommonTypo),
    Spelling::new("dissalow", Field::Disallow, Kind::CommonTypo),
    Spelling::new("disalow", Field::Disallow, Kind::CommonTypo),
    Spelling::new("diasllow", Field::Disallow, Kind::CommonTypo),
    Spelling::new("disallaw", Field::Disallow, Kind::CommonTypo),
    Spelling::new("site-map", Field::Sitemap, Kind::CommonTypo),
    Spelling::new("user_agent", Field::UserAgent, Kind::RareTypo),
    Spelling::new("user-agnet", Field::UserAgent, Kind::RareTypo),
    Spelling::new("user-agents", Field::UserAgent, Kind::RareTypo),
    Spelling::new("allowed", Field::Allow, Kind::RareTypo),
    Spelling::new("disallowed", Field::Disallow, Kind::RareTypo),
    Spelling::new("disllow", Field::Disallow, Kind::RareTypo),
    Spelling::new("sitemaps", Field::Sitemap, Kind::RareTypo),
    Spelling::new("content-signals", Field::ContentSignal, Kind::RareTypo),
];

#[cfg(test)]
mod tests {
    use super::{Field, SPELLINGS};
    use crate::util::kernels::may_start_agent_line;

    #[test]
    fn the_correct_spellings_are_in_the_order_of_the_fields() {
        for (place, spelling) in SPELLINGS[..Field::Unknown as usize].iter().enumerate() {
            assert_eq!(spelling.field as usize, place);
        }
    }

    #[test]
    fn no_spelling_of_user_agent_is_skipped() {
        for spelling in SPELLINGS.iter().filter(|spelling| spelling.field == Field::UserAgent) {
            let initial = spelling.text.as_bytes()[0];
            assert!(may_start_agent_line(initial) && may_start_agent_line(initial ^ 0x20));
        }
    }
}
