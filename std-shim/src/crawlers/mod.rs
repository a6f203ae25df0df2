//! The crawlers of the major search engines and AI operators.
//!
//! ```
//! use robotgate::Robots;
//! use robotgate::crawlers::{Crawler, Purpose};
//!
//! let robots = Robots::parse("User-agent: GPTBot\nDisallow: /");
//! let trainers = Crawler::ALL.iter().filter(|crawler| crawler.serves(Purpose::AiTraining));
//! let blocked = trainers.filter(|crawler| !robots.for_agent(&crawler.agent()).is_allowed("/"));
//! assert_eq!(blocked.map(Crawler::operator).collect::<Vec<_>>(), ["OpenAI"]);
//! ```

mod table;

use std::fmt;
use std::str::FromStr;

use robotgate_core::matching::agent_names;
use robotgate_core::{Agent, Dialect};
#[cfg(feature = "serde")]
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::text::{self, is_distinct, is_within};

/// A name that robots.txt files address, and who uses it for what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Crawler {
    name: &'static str,
    operator: &'static str,
    purpose: Purpose,
    /// Whether training is a second purpose.
    also_trains: bool,
    page: &'static str,
    is_confirmed: bool,
}

impl Crawler {
    /// Every known crawler, grouped by operator. Later releases may add, correct or drop entries.
    pub const ALL: &[Self] = table::TABLE;

    /// The crawler with this name, in any case.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|crawler| crawler.name.eq_ignore_ascii_case(name))
    }

    /// The crawler that `name` is one slip away from, unless it is itself known.
    pub(crate) fn nearest(name: &str) -> Option<&'static Self> {
        // Python asks this for every file that it parses, so the cheap test comes first.
        let is_near =
            |it: &&Self| is_within(1, name.as_bytes(), it.name.as_bytes()) && is_distinct(it.name);
        Self::ALL.iter().find(is_near).filter(|_| Self::find(name).is_none())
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

    /// Whether `purpose` is its main purpose, or another. Common Crawl's archive feeds AI training, say.
    pub fn serves(&self, purpose: Purpose) -> bool {
        self.purpose == purpose || (self.also_trains && purpose == Purpose::AiTraining)
    }

    /// The address of the operator's page about it, or of the operator.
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
        let mut fields = serializer.serialize_struct("Crawler", 9)?;
        fields.serialize_field("name", self.name)?;
        fields.serialize_field("operator", self.operator)?;
        fields.serialize_field("purpose", &self.purpose)?;
        let purposes: Vec<_> = Purpose::ALL.iter().filter(|&&it| self.serves(it)).collect();
        fields.serialize_field("purposes", &purposes)?;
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

/// Reads the stable name, in any case, and with `-` for `_`.
impl FromStr for Purpose {
    type Err = PurposeError;

    fn from_str(name: &str) -> Result<Self, PurposeError> {
        let name = name.trim().replace(['-', ' '], "_");
        let found = Self::ALL.iter().find(|purpose| purpose.as_str().eq_ignore_ascii_case(&name));
        found.copied().ok_or(PurposeError(name))
    }
}

/// No purpose has some name. The message lists those that there are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PurposeError(String);

impl fmt::Display for PurposeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Purpose::ALL.iter().map(|purpose| purpose.as_str()).collect();
        let (name, names) = (text::escape(&self.0), names.join(", "));
        write!(f, "no crawler has the purpose `{name}`: choose from {names}")
    }
}

impl std::error::Error for PurposeError {}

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
