//! Flags that several commands share.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use robotgate::analysis::owner::Readings;
use robotgate::{Agent, Dialect, Options, user_agent};

use crate::{input, network, output};

/// How a file is read.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Reading {
    /// Read files as people write them, as RFC 9309 spells them, or as Google's parser does
    /// [default: lenient, but google for Google's crawlers in check, show, audit and diff]
    #[arg(long, ignore_case = true, value_parser = dialect_parser())]
    dialect: Option<Dialect>,

    /// How many bytes of a file count
    #[arg(long, value_name = "BYTES", default_value_t = Options::DEFAULT_SIZE_LIMIT, value_parser = size_parser())]
    size_limit: usize,
}

impl Reading {
    pub(crate) fn options(self) -> Options {
        Options::new()
            .with_dialect(self.dialect.unwrap_or_default())
            .with_size_limit(self.size_limit)
    }

    /// Whether a site owner's tools judge each crawler in its own dialect.
    pub(crate) fn is_by_crawler(self) -> bool {
        self.dialect.is_none()
    }

    /// Reads a file for a site's owner, and warns if it may not be the one that was meant.
    pub(crate) fn read(self, source: &Path) -> Result<Readings> {
        let robots = input::read(source, &self.options())?;
        input::warn_about(&input::name(source), &robots);
        Ok(if self.is_by_crawler() {
            Readings::by_crawler(robots)
        } else {
            Readings::uniform(robots)
        })
    }
}

/// What follows an answer for people, to say that it is in Google's dialect.
pub(crate) fn remark_on(dialect: Dialect) -> &'static str {
    if dialect == Dialect::Google { ", as Google reads the file" } else { "" }
}

fn dialect_parser() -> impl TypedValueParser<Value = Dialect> {
    let names = Dialect::ALL.iter().map(|dialect| dialect.as_str());
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn size_parser() -> RangedU64ValueParser<usize> {
    (0..=Options::MAX_SIZE_LIMIT as u64).into()
}

/// How an AGENT argument is understood.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct AgentFlags {
    /// Take the names as given, without the documented fallbacks of a crawler such as Googlebot-Image
    #[arg(long)]
    exact_agent: bool,

    /// Skip the `*` group
    #[arg(long)]
    ignore_star: bool,
}

impl AgentFlags {
    /// The agent for a name, or a comma list in fallback order.
    pub(crate) fn agent(self, names: &str) -> Result<Agent> {
        // With AGENT left out, the first URL would pass for a name, and never be judged.
        let is_url = names.starts_with('/') || network::as_url(names.as_ref()).is_some();
        ensure!(!is_url, "{names} is a URL or a path, where the crawler's name should be");
        let agent = if self.exact_agent { Agent::exact(names)? } else { Agent::new(names)? };
        if let Some(doubt) = user_agent::doubt(names) {
            output::warn(doubt);
        }
        Ok(if self.ignore_star { agent.ignoring_star() } else { agent })
    }
}
