//! Every kind of finding, with its name, level and explanation.

use std::fmt;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Worth knowing, and often harmless.
    Note,
    /// Probably not what the author meant.
    Warning,
    /// Crawlers will not do what the file says.
    Error,
}

impl Level {
    /// A stable name: `note`, `warning` or `error`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Declares [`Kind`]. A variant's doc comment is also its explanation.
macro_rules! kinds {
    ($($(#[doc = $doc:literal])+ $variant:ident = ($name:literal, $level:ident),)+) => {
        /// What a [`Finding`](super::Finding) is about.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[doc = $doc])+ $variant,)+
        }

        impl Kind {
            /// Every kind, with related ones side by side. Later releases may add more.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The stable name, such as `missing-colon`.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// How much such a finding matters.
            pub const fn level(self) -> Level {
                match self {
                    $(Self::$variant => Level::$level,)+
                }
            }

            /// What is wrong and why it matters, in a sentence or two.
            pub const fn explanation(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($doc),+).trim_ascii_start(),)+
                }
            }
        }
    };
}

kinds! {
    /// A robots.txt file is plain text. Crawlers skip a web page, and take a tag in a rule for part
    /// of the path.
    Html = ("html", Error),
    /// The file holds an image, an archive or other text. Crawlers find no rules in it, so they take
    /// everything to be allowed.
    NotRobotsTxt = ("not-robots-txt", Error),
    /// Most crawlers, Google's among them, find no rules in UTF-16. Save the file as UTF-8.
    Utf16 = ("utf-16", Error),
    /// Crawlers need read only the first 500 KiB. Shorten the file, for example with wildcards.
    TooLarge = ("too-large", Error),
    /// The file must be UTF-8. A path in another encoding does not match the same path in UTF-8.
    InvalidUtf8 = ("invalid-utf-8", Warning),
    /// UTF-8 was read in another encoding and saved again, so the rule misses the path that was
    /// meant.
    GarbledText = ("garbled-text", Warning),
    /// Most crawlers take a character that cannot be seen for part of the field or the value.
    InvisibleCharacter = ("invisible-character", Error),
    /// Values are not quoted, so crawlers take a quotation mark for part of the value.
    CurlyQuote = ("curly-quote", Error),
    /// Some crawlers forgive some misspellings. The others skip the line.
    MisspelledField = ("misspelled-field", Error),
    /// Crawlers skip a field that they do not know.
    UnknownField = ("unknown-field", Warning),
    /// Search engines do not take indexing rules from robots.txt. Use a robots meta tag or an
    /// `X-Robots-Tag` header, and let the page be crawled.
    Noindex = ("noindex", Warning),
    /// A record is `field: value`. Many crawlers skip a line that has no colon.
    MissingColon = ("missing-colon", Error),
    /// A line holds one record. Most crawlers take a second for part of the first one's value.
    SeveralRecords = ("several-records", Error),
    /// Crawlers skip a line that is neither `field: value` nor a comment, which starts with `#`.
    UnreadableLine = ("unreadable-line", Warning),
    /// Crawlers skip the markers, and obey both sides of the conflict at once.
    ConflictMarker = ("conflict-marker", Error),
    /// A template is not what crawlers get. Lint the file that it makes, or publish that one.
    Template = ("template", Warning),
    /// A comment that starts with `robotgate:` silences nothing unless it goes on with `allow` and
    /// a comma list of findings.
    InvalidComment = ("invalid-comment", Warning),
    /// Google's parser cuts a line at 16,663 bytes.
    LongLine = ("long-line", Warning),
    /// A rule belongs to the `User-agent` line above it. Without one, it binds no crawler.
    RuleBeforeAgent = ("rule-before-agent", Error),
    /// A delay, rate, time or signal belongs to the `User-agent` line above it. Without one, it
    /// binds no crawler.
    TermBeforeAgent = ("term-before-agent", Warning),
    /// Only `Allow` or `Disallow` ends a run of `User-agent` lines. A blank line, `Crawl-delay` or
    /// `Sitemap` does not, so the crawlers on both sides of it share the rules below.
    JoinedAgents = ("joined-agents", Warning),
    /// A crawler with a group of its own takes nothing from the `*` group, even if its group only
    /// sets a delay. Repeat there the rules that it should obey.
    DroppedRules = ("dropped-rules", Warning),
    /// A crawler looks for its product token, such as `Googlebot-Image`, at the start of the value.
    /// Wildcards and whole browser-style headers do not work.
    InvalidAgent = ("invalid-agent", Warning),
    /// A crawler obeys only a group that spells its name exactly, apart from letter case.
    MisspelledAgent = ("misspelled-agent", Warning),
    /// RFC 9309 and Google read one name from each `User-agent` line.
    AgentList = ("agent-list", Warning),
    /// Google's parser, which other crawlers use too, ends a name at the first character that is
    /// not a letter, `-` or `_`. The crawler itself may well know its whole name.
    ShortenedAgent = ("shortened-agent", Note),
    /// The `*` group binds every crawler that has no group of its own, search engines too.
    BlocksEverything = ("blocks-everything", Warning),
    /// Google or Bing may fetch no page, so the site will fade from its results.
    BlockedSearchEngine = ("blocked-search-engine", Warning),
    /// Another search engine's crawler, or one for images, video or news, may fetch no page. That
    /// is often meant.
    BlockedSearchCrawler = ("blocked-search-crawler", Note),
    /// A pattern is compared with a URL's path, so it must start with `/` or `*`.
    UnmatchablePattern = ("unmatchable-pattern", Error),
    /// `$` stands for the end of the URL only at the end of a pattern. Elsewhere it is a plain
    /// dollar sign.
    MisplacedDollar = ("misplaced-dollar", Warning),
    /// Only `*` and a final `$` are special in a pattern. Dots, brackets, `|` and backslashes match
    /// themselves.
    RegexSyntax = ("regex-syntax", Warning),
    /// A rule has one pattern. Crawlers take a list for a single long path.
    SeveralPaths = ("several-paths", Error),
    /// A URL spells a space `%20`, and Google's parser does not match that with a plain space.
    SpaceInPattern = ("space-in-pattern", Warning),
    /// `#` starts a comment even inside a pattern, so the rule covers more than it seems to.
    /// Crawlers never request a URL's fragment.
    FragmentInPattern = ("fragment-in-pattern", Warning),
    /// Where two rules match the same URLs the longer wins, and between equals, `Allow`. Groups for
    /// the same crawler are merged, so an `Allow: /` that a CDN adds cancels your `Disallow: /`.
    CancelledRule = ("cancelled-rule", Warning),
    /// The same crawlers already have this rule. Deleting it changes no verdict.
    DuplicateRule = ("duplicate-rule", Note),
    /// Every URL that this rule matches has the same verdict without it.
    RedundantRule = ("redundant-rule", Note),
    /// Search engines render pages. Without their CSS and JavaScript, they see them wrongly.
    BlockedAssets = ("blocked-assets", Note),
    /// Search engines obey robots.txt when they fetch a sitemap too. This holds only if the sitemap
    /// is on the same site, which lint cannot tell.
    BlockedSitemap = ("blocked-sitemap", Warning),
    /// A sitemap must be given as a whole URL, such as `https://example.com/sitemap.xml`.
    RelativeSitemap = ("relative-sitemap", Error),
    /// No crawler can reach a sitemap on `localhost` or at a private address. The site was probably
    /// built with the settings for development.
    LocalSitemap = ("local-sitemap", Warning),
    /// Crawlers skip a delay, rate, time, signal or other value that they cannot read.
    MalformedValue = ("malformed-value", Warning),
    /// Crawlers skip a signal whose key they do not know, so an opt-out is lost.
    MisspelledSignal = ("misspelled-signal", Warning),
    /// A signal binds only the group that it stands in, and a crawler with a group of its own takes
    /// nothing from `*`. Repeat the signal in each group that it is meant for.
    MissedSignal = ("missed-signal", Warning),
    /// Lint bounds the work of comparing rules with each other, so some findings may be missing.
    TooComplex = ("too-complex", Note),
}

impl Kind {
    /// The kind with this stable name.
    pub fn find(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.as_str() == name)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
