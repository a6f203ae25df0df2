//! The crawlers of the major search engines and AI operators.
//!
//! ```
//! use robotgate::Robots;
//! use robotgate::crawlers::{Crawler, Purpose};
//!
//! let robots = Robots::parse("User-agent: GPTBot\nDisallow: /");
//! let trainers = Crawler::ALL.iter().filter(|crawler| crawler.purpose() == Purpose::AiTraining);
//! let blocked = trainers.filter(|crawler| !robots.for_agent(&crawler.agent()).is_allowed("/"));
//! assert_eq!(blocked.map(Crawler::operator).collect::<Vec<_>>(), ["OpenAI"]);
//! ```

use std::fmt;

use robotgate_core::matching::agent_names;
use robotgate_core::{Agent, Dialect};
#[cfg(feature = "serde")]
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// A name that robots.txt files address, and who uses it for what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Crawler {
    name: &'static str,
    operator: &'static str,
    purpose: Purpose,
    page: &'static str,
    is_confirmed: bool,
}

impl Crawler {
    /// Every known crawler, grouped by operator. Later releases may add, correct or drop entries.
    pub const ALL: &[Self] = TABLE;

    /// The crawler with this name, in any case.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|crawler| crawler.name.eq_ignore_ascii_case(name))
    }

    /// Its name in a `user-agent` line, as its operator spells it.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Who runs it.
    pub const fn operator(&self) -> &'static str {
        self.operator
    }

    /// What it mainly fetches pages for.
    pub const fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// The address of the operator's page about it.
    pub const fn page(&self) -> &'static str {
        self.page
    }

    /// Whether its name and purpose were checked against that page, or a copy or digest of it.
    /// The others rest on what third parties say.
    pub const fn is_confirmed(&self) -> bool {
        self.is_confirmed
    }

    /// Its name and fallbacks. They are those of [`Agent::new`], so they are listed only once.
    #[expect(clippy::missing_panics_doc, reason = "a test makes every entry's agent")]
    pub fn agent(&self) -> Agent {
        Agent::new(self.name).expect("a known crawler has a short, plain name")
    }

    /// The dialect that best predicts it: Google's for Google's crawlers, and otherwise lenient.
    pub fn dialect(&self) -> Dialect {
        dialect_of(self.name)
    }
}

/// The dialect that best predicts the crawler called `name`, whether or not it is in the table.
pub(crate) fn dialect_of(name: &str) -> Dialect {
    // Each of Google's has the word in its name, and a name that Google's parser reads whole.
    let is_googles = name.to_ascii_lowercase().contains("google")
        && agent_names(name.as_bytes(), Dialect::Google).eq([name.as_bytes()]);
    if is_googles { Dialect::Google } else { Dialect::Lenient }
}

#[cfg(feature = "serde")]
impl Serialize for Crawler {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let agent = self.agent();
        let mut fields = serializer.serialize_struct("Crawler", 8)?;
        fields.serialize_field("name", self.name)?;
        fields.serialize_field("operator", self.operator)?;
        fields.serialize_field("purpose", &self.purpose)?;
        fields.serialize_field("fallbacks", &agent.names().skip(1).collect::<Vec<_>>())?;
        fields.serialize_field("follows_star", &agent.follows_star())?;
        fields.serialize_field("dialect", self.dialect().as_str())?;
        fields.serialize_field("page", self.page)?;
        fields.serialize_field("confirmed", &self.is_confirmed)?;
        fields.end()
    }
}

/// What a crawler fetches pages for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Purpose {
    /// A search engine's index.
    Search,
    /// Training AI models. Some such names fetch nothing, and only control the use of pages.
    AiTraining,
    /// Finding sources for an AI's answers.
    AiSearch,
    /// A page that a person asked for. Operators often say that robots.txt does not bind these.
    UserFetch,
    /// Checking advertisements, or choosing them for a page.
    Ads,
    /// A public archive.
    Archive,
    /// Anything else, such as research.
    Other,
}

impl Purpose {
    /// Every purpose.
    pub const ALL: &[Self] = &[
        Self::Search,
        Self::AiTraining,
        Self::AiSearch,
        Self::UserFetch,
        Self::Ads,
        Self::Archive,
        Self::Other,
    ];

    /// A stable name for programs, such as `ai_training`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::AiTraining => "ai_training",
            Self::AiSearch => "ai_search",
            Self::UserFetch => "user_fetch",
            Self::Ads => "ads",
            Self::Archive => "archive",
            Self::Other => "other",
        }
    }
}

/// Words for people, such as `AI training`.
impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::AiTraining => "AI training",
            Self::AiSearch => "AI search",
            Self::UserFetch => "fetching for a user",
            _ => self.as_str(),
        })
    }
}

/// An operator, and the address of its page.
type Page = (&'static str, &'static str);

const fn confirmed(name: &'static str, purpose: Purpose, (operator, page): Page) -> Crawler {
    Crawler { name, operator, purpose, page, is_confirmed: true }
}

const fn unconfirmed(name: &'static str, purpose: Purpose, page: Page) -> Crawler {
    Crawler { is_confirmed: false, ..confirmed(name, purpose, page) }
}

const GOOGLE: Page = (
    "Google",
    "https://developers.google.com/crawling/docs/crawlers-fetchers/google-common-crawlers",
);
const GOOGLE_SPECIAL: Page = (
    "Google",
    "https://developers.google.com/crawling/docs/crawlers-fetchers/google-special-case-crawlers",
);
const MICROSOFT: Page =
    ("Microsoft", "https://www.bing.com/webmasters/help/which-crawlers-does-bing-use-8c184ec0");
const APPLE: Page = ("Apple", "https://support.apple.com/en-us/119829");
const YANDEX: Page =
    ("Yandex", "https://yandex.com/support/webmaster/en/robot-workings/user-agent");
const BAIDU: Page = ("Baidu", "https://www.baidu.com/search/robots_english.html");
const DUCKDUCKGO: Page =
    ("DuckDuckGo", "https://duckduckgo.com/duckduckgo-help-pages/results/duckduckbot");
const DUCK_ASSIST: Page =
    ("DuckDuckGo", "https://duckduckgo.com/duckduckgo-help-pages/results/duckassistbot");
const YAHOO: Page = ("Yahoo", "https://help.yahoo.com/kb/search-for-desktop/SLN22600.html");
const NAVER: Page = ("Naver", "https://naver.me/spd");
const SEZNAM: Page = ("Seznam", "https://o-seznam.cz/napoveda/vyhledavani/en/crawling-control");
const HUAWEI: Page = ("Huawei", "https://aspiegel.com/petalbot");
const MOJEEK: Page = ("Mojeek", "https://www.mojeek.com/bot.html");
const OPENAI: Page = ("OpenAI", "https://developers.openai.com/api/docs/bots");
const ANTHROPIC: Page = ("Anthropic", "https://support.claude.com/en/articles/8896518");
const PERPLEXITY: Page =
    ("Perplexity", "https://docs.perplexity.ai/docs/resources/perplexity-crawlers");
const META: Page = ("Meta", "https://developers.facebook.com/docs/sharing/webmasters/web-crawlers");
const AMAZON: Page = ("Amazon", "https://developer.amazon.com/amazonbot");
const MISTRAL: Page = ("Mistral", "https://docs.mistral.ai/robots");
const BYTEDANCE: Page = ("ByteDance", "https://zhanzhang.toutiao.com/");
const AI2: Page = ("Ai2", "https://allenai.org/crawler");
const COMMON_CRAWL: Page = ("Common Crawl", "https://commoncrawl.org/faq");
const INTERNET_ARCHIVE: Page = ("Internet Archive", "https://archive.org/details/archive.org_bot");

const TABLE: &[Crawler] = &[
    confirmed("Googlebot", Purpose::Search, GOOGLE),
    confirmed("Googlebot-Image", Purpose::Search, GOOGLE),
    confirmed("Googlebot-Video", Purpose::Search, GOOGLE),
    confirmed("Googlebot-News", Purpose::Search, GOOGLE),
    confirmed("Storebot-Google", Purpose::Search, GOOGLE_SPECIAL),
    confirmed("Google-Extended", Purpose::AiTraining, GOOGLE),
    confirmed("Google-CloudVertexBot", Purpose::AiSearch, GOOGLE),
    confirmed("Google-InspectionTool", Purpose::UserFetch, GOOGLE),
    confirmed("GoogleOther", Purpose::Other, GOOGLE),
    confirmed("GoogleOther-Image", Purpose::Other, GOOGLE),
    confirmed("GoogleOther-Video", Purpose::Other, GOOGLE),
    confirmed("AdsBot-Google", Purpose::Ads, GOOGLE_SPECIAL),
    confirmed("AdsBot-Google-Mobile", Purpose::Ads, GOOGLE_SPECIAL),
    confirmed("Mediapartners-Google", Purpose::Ads, GOOGLE_SPECIAL),
    confirmed("APIs-Google", Purpose::Other, GOOGLE_SPECIAL),
    unconfirmed("Bingbot", Purpose::Search, MICROSOFT),
    unconfirmed("AdIdxBot", Purpose::Ads, MICROSOFT),
    confirmed("Applebot", Purpose::Search, APPLE),
    confirmed("Applebot-Extended", Purpose::AiTraining, APPLE),
    confirmed("YandexBot", Purpose::Search, YANDEX),
    unconfirmed("YandexImages", Purpose::Search, YANDEX),
    unconfirmed("Baiduspider", Purpose::Search, BAIDU),
    unconfirmed("DuckDuckBot", Purpose::Search, DUCKDUCKGO),
    confirmed("DuckAssistBot", Purpose::AiSearch, DUCK_ASSIST),
    confirmed("Slurp", Purpose::Search, YAHOO),
    unconfirmed("Yeti", Purpose::Search, NAVER),
    confirmed("SeznamBot", Purpose::Search, SEZNAM),
    confirmed("PetalBot", Purpose::Search, HUAWEI),
    confirmed("MojeekBot", Purpose::Search, MOJEEK),
    confirmed("GPTBot", Purpose::AiTraining, OPENAI),
    confirmed("OAI-SearchBot", Purpose::AiSearch, OPENAI),
    confirmed("ChatGPT-User", Purpose::UserFetch, OPENAI),
    confirmed("OAI-AdsBot", Purpose::Ads, OPENAI),
    confirmed("ClaudeBot", Purpose::AiTraining, ANTHROPIC),
    confirmed("Claude-SearchBot", Purpose::AiSearch, ANTHROPIC),
    confirmed("Claude-User", Purpose::UserFetch, ANTHROPIC),
    unconfirmed("PerplexityBot", Purpose::AiSearch, PERPLEXITY),
    unconfirmed("Perplexity-User", Purpose::UserFetch, PERPLEXITY),
    confirmed("Meta-ExternalAgent", Purpose::AiTraining, META),
    confirmed("Meta-WebIndexer", Purpose::AiSearch, META),
    confirmed("Meta-ExternalFetcher", Purpose::UserFetch, META),
    confirmed("facebookexternalhit", Purpose::UserFetch, META),
    confirmed("Meta-ExternalAds", Purpose::Ads, META),
    confirmed("Amazonbot", Purpose::AiTraining, AMAZON),
    confirmed("Amzn-SearchBot", Purpose::AiSearch, AMAZON),
    confirmed("Amzn-User", Purpose::UserFetch, AMAZON),
    confirmed("MistralAI-Training", Purpose::AiTraining, MISTRAL),
    confirmed("MistralAI-Index", Purpose::AiSearch, MISTRAL),
    confirmed("MistralAI-User", Purpose::UserFetch, MISTRAL),
    unconfirmed("Bytespider", Purpose::AiTraining, BYTEDANCE),
    unconfirmed("AI2Bot", Purpose::AiTraining, AI2),
    confirmed("CCBot", Purpose::Archive, COMMON_CRAWL),
    unconfirmed("archive.org_bot", Purpose::Archive, INTERNET_ARCHIVE),
];
