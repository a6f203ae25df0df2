//! The flags that say what a filter honours.

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use robotgate::Agent;
use robotgate::crawlers::Purpose;
use robotgate::store::{Date, Filter, Store, parse_uses};

use crate::args::{AgentFlags, Reading};

/// Whom a store is asked about, and up to when.
#[derive(Debug, clap::Args)]
pub(crate) struct Crawlers {
    /// A crawler's name, or a comma list of names in fallback order. Repeat it for more crawlers
    #[arg(long = "agent", short = 'a', value_name = "AGENT")]
    names: Vec<String>,

    /// Every known crawler with this purpose, as `robotgate crawlers` lists them
    #[arg(long = "purpose", value_name = "PURPOSE", value_parser = purpose_parser(), value_delimiter = ',')]
    pub(crate) purposes: Vec<Purpose>,

    /// Ignore the captures that are later than this date, such as 2025-12-04
    #[arg(long, value_name = "DATE")]
    pub(crate) as_of: Option<Date>,

    #[command(flatten)]
    agent_flags: AgentFlags,

    #[command(flatten)]
    pub(crate) reading: Reading,
}

pub(crate) fn purpose_parser() -> impl TypedValueParser<Value = Purpose> {
    PossibleValuesParser::new(Purpose::ALL.iter().map(|purpose| purpose.as_str()))
        .try_map(|name| name.parse())
}

impl Crawlers {
    /// The agents that were given by name, with their labels.
    pub(crate) fn agents(&self) -> Result<Vec<(&str, Agent)>> {
        ensure!(!self.is_empty(), "say whom to judge for, with --agent or --purpose");
        self.names.iter().map(|names| Ok((&**names, self.agent_flags.agent(names)?))).collect()
    }

    fn is_empty(&self) -> bool {
        self.names.is_empty() && self.purposes.is_empty()
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Policy {
    #[command(flatten)]
    pub(crate) crawlers: Crawlers,

    /// Also hold back what a content signal refuses for this use, such as ai-train
    #[arg(long = "signal", value_name = "USE", value_parser = |list: &str| parse_uses(list).map(String::from))]
    signals: Vec<String>,

    /// Let through the URLs of origins whose robots.txt was not captured, unless a twin refuses
    #[arg(long)]
    allow_unknown: bool,

    /// Let through the URLs of such an origin if its twins all allow them: those that differ only in
    /// http or https, a leading www or a final dot
    #[arg(long)]
    allow_twins: bool,

    /// Let through the URLs of origins that answered 5xx or 429
    #[arg(long)]
    allow_unreachable: bool,
}

impl Policy {
    /// Checks the flags now, and returns what applies them once a store has been opened.
    pub(crate) fn prepare(&self) -> Result<impl FnOnce(Store) -> Filter> {
        let (agents, crawlers) = (self.crawlers.agents()?, &self.crawlers);
        Ok(move |store| {
            let filter = Filter::new(store)
                .with_options(&crawlers.reading.options())
                .with_as_of(crawlers.as_of.unwrap_or(Date::LATEST))
                .with_unknown_allowed(self.allow_unknown)
                .with_twins_allowed(self.allow_twins)
                .with_unreachable_allowed(self.allow_unreachable);
            let filter = agents.iter().fold(filter, |all, (label, it)| all.with_agent(*label, it));
            let filter = crawlers.purposes.iter().copied().fold(filter, Filter::with_purpose);
            self.signals.iter().fold(filter, Filter::with_signal)
        })
    }
}
