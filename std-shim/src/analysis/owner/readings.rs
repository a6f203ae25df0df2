//! A file, and a URL, as each crawler reads them.

use std::fmt::Write;

use robotgate_core::{Agent, Dialect, Options, Reason, Verdict, check};

use crate::analysis::change::name_of;
use crate::crawlers::dialect_of;
use crate::robots::Robots;
use crate::rules::Rules;

/// One file, in the dialect of each crawler.
#[derive(Clone, Debug)]
pub struct Readings {
    /// The file as most crawlers read it.
    pub general: Robots,
    /// The file as Google's crawlers read it, unless one dialect holds for all.
    pub(super) google: Option<Robots>,
}

impl Readings {
    /// Reads `text` in the `chosen` dialect, or with none, in that of each crawler.
    pub fn parse(text: impl AsRef<[u8]>, chosen: Option<Dialect>, size_limit: usize) -> Self {
        let options = Options::new().with_dialect(chosen.unwrap_or_default());
        let robots = Robots::parse_with(text, &options.with_size_limit(size_limit));
        if chosen.is_some() { Self::uniform(robots) } else { Self::by_crawler(robots) }
    }

    /// Judges every crawler in the dialect that `robots` was read in.
    pub fn uniform(robots: Robots) -> Self {
        Self { general: robots, google: None }
    }

    /// Judges each crawler in its own dialect, given the file as the lenient one read it.
    pub fn by_crawler(robots: Robots) -> Self {
        // Google's parser does not convert UTF-16, and finds nothing after the mark.
        let text = if robots.was_converted() { b"\xFF\xFE" } else { robots.document().text() };
        let google = Robots::parse_with(text, &robots.options().with_dialect(Dialect::Google));
        Self { general: robots, google: Some(google) }
    }

    /// The file as `agent` reads it. Only [`general`](Self::general) knows whether it was cut.
    pub fn of(&self, agent: &Agent) -> &Robots {
        self.google.as_ref().filter(|_| is_googles(agent)).unwrap_or(&self.general)
    }

    /// What `make` makes of each agent's rules. Agents that obey the same groups share one call.
    pub fn map_rules<T: Clone>(&self, agents: &[Agent], make: impl Fn(Rules) -> T) -> Vec<T> {
        let mut values = vec![None; agents.len()];
        for robots in [&self.general].into_iter().chain(&self.google) {
            let readers =
                (0..).zip(agents).filter(|(_, it)| self.of(it).options() == robots.options());
            let (places, readers): (Vec<usize>, Vec<Agent>) = readers.unzip();
            for (rules, sharers) in robots.for_agents(&readers) {
                let value = make(rules);
                for sharer in sharers {
                    values[places[sharer]] = Some(value.clone());
                }
            }
        }
        values.into_iter().flatten().collect()
    }
}

pub(super) fn is_googles(agent: &Agent) -> bool {
    dialect_of(name_of(agent)) == Dialect::Google
}

/// The verdict on a URL that a person typed, once it is as a crawler would request it.
///
/// Google's parser takes any text for a URL, and expects it whole and escaped.
pub fn check_as_requested<'a>(rules: &'a Rules, url: &[u8]) -> Verdict<'a> {
    if rules.dialect() != Dialect::Google {
        return rules.check(url);
    }
    let unruled = check("", &Agent::ANY, url);
    if matches!(unruled.reason(), Reason::UnusableUrl(_)) {
        return unruled;
    }
    let mut requested = String::from(if url.starts_with(b"//") { "http://host" } else { "" });
    for &byte in url {
        if byte.is_ascii_graphic() {
            requested.push(byte.into());
        } else {
            write!(requested, "%{byte:02X}").expect("a string takes any text");
        }
    }
    rules.check(&requested)
}
