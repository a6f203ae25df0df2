//! `robotgate scan`: a table from many files.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use robotgate::scan::{Capture, Row, Scanner, Share};

use crate::args::{AgentFlags, Reading};
use crate::inputs::{self, Inputs};
use crate::list::Layout;
use crate::output::{Output, Status};
use crate::table::Table;

const EXAMPLES: &str = "\
Examples:
  robotgate scan archives/ --agent GPTBot --agent Googlebot > rows.jsonl
  robotgate scan archives/ --agent GPTBot --agent CCBot --summary --csv
  robotgate scan crawl.db --agent GPTBot --summary
  find files -name robots.txt | robotgate scan --files-from - --agent GPTBot --path /blog/

Exit status: 0, or 2 if any record or file could not be read. The others are still scanned.";

/// Print a row for every response and agent, from WARC archives or folders of files
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    layout: Layout,

    /// A crawler's name, or a comma list of names in fallback order. Repeat it for more crawlers
    #[arg(long = "agent", short, value_name = "AGENT", required = true)]
    agents: Vec<String>,

    /// The path that `allowed` and `blocked` are about
    #[arg(long, default_value = "/")]
    path: String,

    /// Print only what share of the sites blocks each agent, counting each origin once
    #[arg(long)]
    summary: bool,

    #[command(flatten)]
    agent_flags: AgentFlags,

    #[command(flatten)]
    reading: Reading,

    /// Print CSV with a header row
    #[arg(long, overrides_with = "json")]
    csv: bool,

    /// Print one JSON object a line, which is the default
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let options = args.reading.options();
    let mut scanner =
        Scanner::new().with_options(&options).with_path(&args.path).context("--path")?;
    for names in &args.agents {
        scanner = scanner.with_agent(names, &args.agent_flags.agent(names)?);
    }
    let (mut inputs, mut out) = (args.inputs.open(&args.layout)?, Output::new());
    let is_store = inputs.store()?.is_some();
    let tally = if args.summary {
        let (shares, tally) = scanner.summarize(inputs)?;
        let table = Table::start(&mut out, Share::COLUMNS, args.csv)?;
        shares.iter().try_for_each(|share| table.write(&mut out, share))?;
        tally
    } else {
        ensure!(!is_store, "a store has sites and no rows, so add --summary");
        let table = Table::start(&mut out, Row::COLUMNS, args.csv)?;
        // The threads that read also write the text.
        let to_text = |row: Row| {
            let mut text = Vec::with_capacity(512);
            table.write(&mut text, &row).expect("a vector takes any write");
            let size = text.capacity();
            (text, size)
        };
        let texts = |capture: &Capture<'_>| scanner.rows(capture).into_iter().map(to_text);
        inputs.read(&options, texts, |text| out.write_all(&text))?
    };
    out.flush()?;
    Ok(if is_store { Status::Success } else { inputs::report(&tally) })
}
