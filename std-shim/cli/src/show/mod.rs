//! `robotgate show`: a file as the engine reads it.

mod json;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use robotgate::analysis::Reach;
use robotgate::analysis::owner::{Readings, is_for_the_site};
use robotgate::text::escape;
use robotgate::{Agent, Field, Record, Robots, Selection};

use crate::args::{AgentFlags, Reading, remark_on};
use crate::output::{FAINT, HEADING, Output, Status};

const EXAMPLES: &str = "\
Examples:
  robotgate show robots.txt
  robotgate show https://example.com --agent Googlebot-Image
  robotgate show robots.txt --json | jq -r '.sitemaps[]'";

/// List a file's groups, rules, sitemaps, delays and signals
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The robots.txt file, - for standard input, or a site's URL
    file: PathBuf,

    /// Show only what this crawler obeys: a name, or a comma list in fallback order
    #[arg(long)]
    agent: Option<String>,

    #[command(flatten)]
    agent_flags: AgentFlags,

    #[command(flatten)]
    reading: Reading,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let agent = args.agent.as_deref().map(|names| args.agent_flags.agent(names)).transpose()?;
    let file = args.reading.read(&args.file)?;

    let mut out = Output::new();
    match (agent, args.json) {
        (Some(agent), true) => out.json(&json::ForAgent::new(&file, &agent))?,
        (None, true) => out.json(&json::File::new(&file.general))?,
        (Some(agent), false) => write_for_agent(&mut out, &file, &agent)?,
        (None, false) => write_file(&mut out, &file.general)?,
    }
    out.flush()?;
    Ok(Status::Success)
}

fn write_file(out: &mut Output, robots: &Robots) -> io::Result<()> {
    if robots.groups().next().is_none() {
        writeln!(out, "The file has no groups, so everything is allowed.")?;
    }
    let is_stray = |record: &Record<'_>| record.group().is_none() && !is_for_the_site(record);
    write_section(out, "Before any group, and so ignored", robots.records().filter(is_stray))?;
    for (number, group) in (1..).zip(robots.groups()) {
        let records = group.records().iter().copied().filter(|record| !is_for_the_site(record));
        write_section(out, &format!("Group {number}"), records)?;
    }
    write_site_records(out, robots)
}

fn write_for_agent(out: &mut Output, file: &Readings, agent: &Agent) -> io::Result<()> {
    let robots = file.of(agent);
    let rules = robots.for_agent(agent);
    let (name, remark) = (escape(agent.to_string()), remark_on(rules.dialect()));
    let heading = match rules.selection() {
        Selection::Named => format!("{name} obeys the groups that name it{remark}"),
        Selection::Star => format!("{name} obeys the * groups{remark}"),
        _ => {
            writeln!(out, "No group applies to {name}{remark}, so everything is allowed.")?;
            return write_site_records(out, robots);
        }
    };
    write_section(out, &heading, robots.document().records_for(agent))?;
    let reach = match rules.reach() {
        Reach::All => "It may fetch every URL",
        Reach::Some => "It may fetch some URLs, and not others",
        Reach::None => "It may fetch nothing",
        _ => "The rules are too tangled to say how much it may fetch",
    };
    writeln!(out, "{reach}.")?;
    if let Some(delay) = rules.crawl_delay() {
        writeln!(out, "It waits {} s between requests.", delay.as_secs_f64())?;
    }
    write_site_records(out, robots)
}

fn write_site_records(out: &mut Output, robots: &Robots) -> io::Result<()> {
    write_section(out, "For every crawler", robots.records().filter(is_for_the_site))
}

/// Writes some records under a heading, or nothing if there are none.
fn write_section<'a>(
    out: &mut Output,
    heading: &str,
    records: impl Iterator<Item = Record<'a>>,
) -> io::Result<()> {
    let (bold, faint) = (out.style(HEADING), out.style(FAINT));
    for (index, record) in records.enumerate() {
        if index == 0 {
            writeln!(out, "{bold}{heading}{bold:#}")?;
        }
        let (name, remark) = match record.field() {
            Field::Unknown => (record.name(), "  (unknown field, ignored)"),
            field if record.parsed().is_none() => {
                (field.as_str().as_bytes(), "  (malformed, ignored)")
            }
            field => (field.as_str().as_bytes(), ""),
        };
        let (line, name, value) = (record.line(), escape(name), escape(record.value()));
        writeln!(out, "{faint}{line:6}{faint:#}  {name}: {value}{faint}{remark}{faint:#}")?;
    }
    Ok(())
}
