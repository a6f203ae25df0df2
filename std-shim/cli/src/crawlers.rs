//! `robotgate crawlers`: the known crawlers.

use std::io::{self, Write};

use anyhow::Result;
use robotgate::crawlers::{Crawler, Purpose};

use crate::output::{FAINT, HEADING, Output, Status};

const EXAMPLES: &str = r#"Examples:
  robotgate crawlers
  robotgate crawlers --json | jq -r 'select(.purposes | index("ai_training")).name'"#;

/// List the known search and AI crawlers, with their operators and fallbacks
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let mut out = Output::new();
    for &purpose in Purpose::ALL {
        if !args.json {
            let bold = out.style(HEADING);
            writeln!(out, "{bold}{purpose}{bold:#}")?;
        }
        // A line of JSON has all of a crawler's purposes, so it comes only once.
        let is_listed =
            |it: &&Crawler| it.purpose() == purpose || (!args.json && it.serves(purpose));
        for crawler in Crawler::ALL.iter().filter(is_listed) {
            if args.json { out.json(crawler) } else { write_row(&mut out, crawler) }?;
        }
    }
    out.flush()?;
    Ok(Status::Success)
}

fn write_row(out: &mut Output, crawler: &Crawler) -> io::Result<()> {
    let (name, operator, page) = (crawler.name(), crawler.operator(), crawler.page());
    let agent = crawler.agent();
    let fallbacks: Vec<_> = agent.names().skip(1).collect();
    let groups = match (fallbacks.join(", "), agent.follows_star()) {
        (_, false) => "ignores *".into(),
        (names, _) if names.is_empty() => names,
        (names, _) => format!("then {names}"),
    };
    let faint = out.style(FAINT);
    let doubt = if crawler.is_confirmed() { "" } else { " (unconfirmed)" };
    writeln!(out, "  {name:28} {operator:17} {groups:17} {faint}{page}{faint:#}{doubt}")
}
