//! `robotgate diff`: what an edit changes, for every URL and every crawler.

use std::io::{self, Write};
use std::path::PathBuf;

use anstyle::Style;
use anyhow::{Result, ensure};
use robotgate::Dialect;
use robotgate::analysis::owner::Section;
use robotgate::analysis::{Change, ChangeKind};
use robotgate::text::escape;
use serde::Serialize;

use crate::args::{AgentFlags, Reading, remark_on};
use crate::input;
use crate::output::{self, BAD, FAINT, GOOD, HEADING, Output, Status};

const EXAMPLES: &str = "\
Examples:
  robotgate diff old.txt robots.txt
  robotgate diff https://example.com robots.txt --agent Googlebot --deny blocked
  git show main:robots.txt | robotgate diff - robots.txt --json

Exit status: 0 if nothing changes in effect, 1 if anything does or is undecided, 2 on an error.";

/// Say what an edit changes, for every URL and every crawler
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The file before the edit, - for standard input, or a site's URL
    old: PathBuf,

    /// The file after the edit, - for standard input, or a site's URL
    new: PathBuf,

    /// Compare for this crawler only. It can be given many times [default: every crawler]
    #[arg(long = "agent", short = 'a', value_name = "AGENT")]
    agents: Vec<String>,

    /// Exit 1 only if URLs become this, or if that is undecided
    #[arg(long, value_name = "CHANGE", value_delimiter = ',')]
    deny: Vec<Direction>,

    #[command(flatten)]
    agent_flags: AgentFlags,

    #[command(flatten)]
    reading: Reading,

    /// Print one JSON object a change
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Direction {
    #[value(alias = "disallowed")]
    Blocked,
    Allowed,
}

impl Args {
    fn fails_on(&self, change: &Change) -> bool {
        self.deny.is_empty()
            || match change.kind() {
                ChangeKind::Blocked => self.deny.contains(&Direction::Blocked),
                ChangeKind::Allowed => self.deny.contains(&Direction::Allowed),
                ChangeKind::Record(_) => false,
                _ => true,
            }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    change: &'a Change,
    dialect: &'static str,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let sources = [&args.old, &args.new];
    ensure!(!sources.iter().all(|it| input::is_stdin(it)), "standard input can be read only once");
    let agents = args.agents.iter().map(|names| args.agent_flags.agent(names));
    let agents = agents.collect::<Result<Vec<_>>>()?;
    let (old, new) = (args.reading.read(&args.old)?, args.reading.read(&args.new)?);
    let sections = if agents.is_empty() { old.diff(&new) } else { old.diff_for(&new, &agents) };
    if sections.iter().flat_map(|it| &it.changes).any(|change| args.fails_on(change)) {
        output::record(Status::Negative);
    }

    let mut out = Output::new();
    if args.json {
        for Section { dialect, changes, .. } in &sections {
            let dialect = dialect.as_str();
            changes.iter().try_for_each(|change| out.json(&Json { change, dialect }))?;
        }
    } else {
        let has_colour = !out.style(HEADING).is_plain();
        write_plain(&mut out, &sections, has_colour)?;
    }
    out.flush()?;
    Ok(Status::Success)
}

/// Says what changes in plain words, under a heading for each set of crawlers.
pub(crate) fn write_plain(
    out: &mut dyn Write,
    sections: &[Section],
    has_colour: bool,
) -> io::Result<()> {
    let styles = [HEADING, GOOD, BAD, FAINT];
    let [bold, good, bad, faint] = styles.map(|it| if has_colour { it } else { Style::new() });
    if sections.is_empty() {
        writeln!(out, "Nothing changes in effect.")?;
    }
    for section in sections {
        writeln!(out, "{bold}{}{bold:#}", heading(section))?;
        for change in &section.changes {
            // The field of the old line and of the new one, and what a missing line means.
            let (fields, absent) = match (change.kind(), change.url().map(escape)) {
                (ChangeKind::Blocked, Some(url)) => {
                    writeln!(out, "  {bad}Now blocked{bad:#}: URLs like {url}")?;
                    (["Allow", "Disallow"], "no rule matches")
                }
                (ChangeKind::Allowed, Some(url)) => {
                    writeln!(out, "  {good}Now allowed{good:#}: URLs like {url}")?;
                    (["Disallow", "Allow"], "no rule matches")
                }
                (ChangeKind::Record(field), _) => {
                    let what = match (change.old_value(), change.new_value()) {
                        (None, _) => "Added",
                        (_, None) => "Removed",
                        _ => "Changed",
                    };
                    writeln!(out, "  {what}: {}", field.as_str())?;
                    ([field.as_str(); 2], "")
                }
                _ => {
                    let why = "the rules are too intricate to compare in full, so more may change";
                    writeln!(out, "  {bad}Undecided{bad:#}: {why}")?;
                    continue;
                }
            };
            let old = ("old", change.old_line(), change.old_value());
            let new = ("new", change.new_line(), change.new_value());
            for ((side, line, value), field) in [old, new].into_iter().zip(fields) {
                let place = line.map_or(side.into(), |line| format!("{side} line {line}"));
                match value.map(escape) {
                    Some(value) => {
                        writeln!(out, "    {faint}{place:13}{faint:#} {field}: {value}")?;
                    }
                    None if absent.is_empty() => {}
                    None => writeln!(out, "    {faint}{place:13}{faint:#} {absent}")?,
                }
            }
        }
    }
    Ok(())
}

fn heading(section: &Section) -> String {
    let star = match section.dialect {
        _ if !section.is_google_apart => "every crawler without a group of its own (*)",
        Dialect::Google => "Google's crawlers without a group of their own (*)",
        _ => "every crawler without a group of its own (*), except Google's",
    };
    let names = section.names().map(|it| escape(if it == "*" { star } else { it }).to_string());
    let names = names.collect::<Vec<_>>().join(", ");
    let whom = if names.is_empty() { "the whole site" } else { &names };
    let options = textwrap::Options::new(100).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(
        &format!("For {whom}{}:", remark_on(section.dialect)),
        options.break_words(false),
    )
}
