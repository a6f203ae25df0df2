//! `robotgate audit`: what a file means for each known crawler.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use robotgate::analysis::Reach;
use robotgate::analysis::owner::{Asked, Audited};
use robotgate::text::escape;
use serde::Serialize;

use crate::args::Reading;
use crate::output::{BAD, FAINT, GOOD, HEADING, Output, Status};

const EXAMPLES: &str = r#"Examples:
  robotgate audit robots.txt
  robotgate audit https://example.com
  robotgate audit robots.txt --json | jq -r 'select(.reach == "none").name'"#;

/// Say how much of a site each known search and AI crawler may fetch
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The robots.txt file, - for standard input, or a site's URL
    file: PathBuf,

    #[command(flatten)]
    reading: Reading,

    /// Print one JSON object a crawler
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    row: &'a Audited,
    #[serde(flatten)]
    asked: Asked,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let rows = args.reading.read(&args.file)?.audit();
    let mut out = Output::new();
    if args.json {
        for row in &rows {
            out.json(&Json { row, asked: row.standing.rules.terms().into() })?;
        }
    } else {
        write_table(&mut out, &rows, args.reading)?;
    }
    out.flush()?;
    Ok(Status::Success)
}

fn write_table(out: &mut Output, rows: &[Audited], reading: Reading) -> io::Result<()> {
    let (bold, faint) = (out.style(HEADING), out.style(FAINT));
    for rows in rows.chunk_by(|a, b| a.purpose == b.purpose) {
        let columns = format!("{:17} {:6} {:26} asks", "operator", "reach", "obeys");
        writeln!(out, "{bold}{:24} {columns}{bold:#}", rows[0].purpose)?;
        rows.iter().try_for_each(|row| write_row(out, row))?;
        writeln!(out)?;
    }
    writeln!(out, "{faint}Reach is how much of the site a crawler may fetch.{faint:#}")?;
    if reading.is_by_crawler() {
        writeln!(out, "{faint}Google's crawlers are judged as Google reads the file.{faint:#}")?;
    }
    Ok(())
}

fn write_row(out: &mut Output, row: &Audited) -> io::Result<()> {
    const MAX_SIGNALS: usize = 8;
    let Audited { name, operator, standing, .. } = row;
    let reach = standing.reach;
    let style = match reach {
        Reach::All => out.style(GOOD),
        Reach::None => out.style(BAD),
        _ => anstyle::Style::new(),
    };
    let group = match &standing.group {
        Some((group, line)) => format!("{}, line {line}", escape(group)),
        None => "no group".into(),
    };
    let Asked { crawl_delay, signals } = standing.rules.terms().into();
    let delay = crawl_delay.map(|seconds| format!("crawl-delay {seconds}"));
    let more = signals.len().checked_sub(MAX_SIGNALS + 1).map(|it| format!("{} more", it + 1));
    let signals = signals.iter().take(MAX_SIGNALS).map(|it| escape(it).to_string());
    let terms = delay.into_iter().chain(signals).chain(more).collect::<Vec<_>>().join(", ");
    let line = format!("  {name:22} {operator:17} {style}{reach:6}{style:#} {group:26} {terms}");
    writeln!(out, "{}", line.trim_end())
}
