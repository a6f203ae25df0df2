//! The flags that say what a filter honours.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use robotgate::crawlers::Purpose;
use robotgate::store::{Choices, Date, parse_uses};

use crate::args::{AgentFlags, Reading};

/// Whom a store is asked about, and up to when.
#[derive(Debug, clap::Args)]
pub(crate) struct Crawlers {
    /// A crawler's name, or a comma list of names in fallback order. Repeat it for more crawlers
    #[arg(long = "agent", short = 'a', value_name = "AGENT")]
    names: Vec<String>,

    /// Every known crawler with this purpose, as `robotgate crawlers` lists them
    #[arg(long = "purpose", value_name = "PURPOSE", value_parser = purpose_parser(), value_delimiter = ',')]
    purposes: Vec<Purpose>,

    /// Ignore the captures that are later than this date, such as 2025-12-04
    #[arg(long, value_name = "DATE")]
    as_of: Option<Date>,

    #[command(flatten)]
    agent_flags: AgentFlags,

    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn purpose_parser() -> impl TypedValueParser<Value = Purpose> {
    PossibleValuesParser::new(Purpose::ALL.iter().map(|purpose| purpose.as_str()))
        .try_map(|name| name.parse())
}

impl Crawlers {
    pub(crate) fn choices(&self) -> Result<Choices> {
        let labelled = |names: &String| Ok((names.clone(), self.agent_flags.agent(names)?));
        Ok(Choices {
            agents: self.names.iter().map(labelled).collect::<Result<_>>()?,
            purposes: self.purposes.clone(),
            options: self.reading.options(),
            as_of: self.as_of,
            ..Choices::default()
        })
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Policy {
    #[command(flatten)]
    crawlers: Crawlers,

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
    pub(crate) fn choices(&self) -> Result<Choices> {
        let Self { allow_unknown, allow_twins, allow_unreachable, .. } = *self;
        let signals = self.signals.clone();
        Ok(Choices {
            signals,
            allow_unknown,
            allow_twins,
            allow_unreachable,
            ..self.crawlers.choices()?
        })
    }
}
