//! What a filter honours: its crawlers, its signals, and what it lets through.

use robotgate_core::{Agent, Options, Signal};
use serde::{Deserialize, Serialize};

use crate::crawlers::{Crawler, Purpose};
use crate::store::date::Date;
use crate::text;

/// Under serde it is the `policy` of a report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Policy {
    pub(super) crawlers: Vec<Member>,
    pub(super) signals: Vec<Use>,
    #[serde(flatten, with = "reading")]
    pub(super) options: Options,
    pub(super) as_of: Option<Date>,
    pub(super) allow_unknown: bool,
    pub(super) allow_unreachable: bool,
    pub(super) allow_twins: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Member {
    pub(super) label: String,
    #[serde(flatten, with = "names")]
    pub(super) agent: Agent,
}

/// A use of content, and the keys that signal it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Use {
    /// A refusal under any of these counts. The first is the use's own.
    pub(super) keys: Vec<String>,
    /// Where the first key has no answer, the first of these that has one counts.
    pub(super) broader: Vec<String>,
}

impl Policy {
    pub(super) fn add_agent(&mut self, label: String, agent: Agent) {
        let member = Member { label, agent };
        if !self.crawlers.contains(&member) {
            self.crawlers.push(member);
        }
    }

    pub(super) fn add_purpose(&mut self, purpose: Purpose) {
        for crawler in Crawler::ALL.iter().filter(|crawler| crawler.serves(purpose)) {
            self.add_agent(crawler.name().into(), crawler.agent());
        }
        if let Some(key) = Signal::known_key(purpose.as_str()) {
            self.add_signal(key);
        }
    }

    pub(super) fn add_signal(&mut self, key: &str) {
        let key = Signal::known_key(key).unwrap_or(key);
        let (narrower, broader): (&[_], &[_]) = match key {
            "ai-train" => (&["train-genai"], &["ai", "bots"]),
            "ai-input" => (&["ai-use"], &["ai", "bots"]),
            _ => (&[], &[]),
        };
        let keys = [key].iter().chain(narrower).map(|&it| it.into()).collect();
        let usage = Use { keys, broader: broader.iter().map(|&it| it.into()).collect() };
        if !self.signals.contains(&usage) {
            self.signals.push(usage);
        }
    }

    /// Whether a file that was compiled for `other` will serve, since only what is let through differs.
    pub(super) fn reads_like(&self, other: &Self) -> bool {
        (&self.crawlers, &self.signals, self.options, self.as_of)
            == (&other.crawlers, &other.signals, other.options, other.as_of)
    }

    /// The agents to judge for. With none given, it is one that obeys only `*`.
    pub(super) fn agents(&self) -> Vec<Agent> {
        let any = self.crawlers.is_empty().then_some(Agent::ANY);
        self.crawlers.iter().map(|member| member.agent).chain(any).collect()
    }

    pub(super) fn label(&self, place: usize) -> &str {
        self.crawlers.get(place).map_or("*", |member| &member.label)
    }
}

/// The words of a list of uses.
pub(super) fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', ' ']).filter(|word| !word.is_empty())
}

/// Checks a list of uses that a person gave. A misspelt one would hold nothing back.
///
/// # Errors
/// If a use is not known, unless it is written as a refusal, like `quote=no`.
pub fn parse_uses(list: &str) -> Result<&str, String> {
    let is_understood = |word: &&str| Signal::known_key(word).is_some() || word.ends_with("=no");
    match words(list).find(|word| !is_understood(word)) {
        None if words(list).next().is_some() => Ok(list),
        word => Err(format!(
            "`{}` is not a known use: choose from {}, or write a key of your own as KEY=no",
            text::escape(word.unwrap_or_default()),
            Signal::KEYS.join(", "),
        )),
    }
}

mod reading {
    use robotgate_core::Options;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    #[derive(Serialize, Deserialize)]
    struct Reading {
        dialect: String,
        size_limit: usize,
    }

    pub(super) fn serialize<S: Serializer>(options: &Options, to: S) -> Result<S::Ok, S::Error> {
        Reading { dialect: options.dialect().as_str().into(), size_limit: options.size_limit() }
            .serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Options, D::Error> {
        let Reading { dialect, size_limit } = Reading::deserialize(from)?;
        let dialect = dialect.parse().map_err(de::Error::custom)?;
        Ok(Options::new().with_dialect(dialect).with_size_limit(size_limit))
    }
}

mod names {
    use robotgate_core::Agent;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    #[derive(Serialize, Deserialize)]
    struct Names {
        names: Vec<String>,
        follows_star: bool,
    }

    pub(super) fn serialize<S: Serializer>(agent: &Agent, to: S) -> Result<S::Ok, S::Error> {
        Names { names: agent.names().map(Into::into).collect(), follows_star: agent.follows_star() }
            .serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Agent, D::Error> {
        let Names { names, follows_star } = Names::deserialize(from)?;
        let agent = names.iter().try_fold(Agent::ANY, |agent, name| agent.or(name));
        agent
            .map(|it| if follows_star { it } else { it.ignoring_star() })
            .map_err(de::Error::custom)
    }
}
