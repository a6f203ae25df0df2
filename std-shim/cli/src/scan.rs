//! `robotgate scan`: a table from many files.

use std::io::Write;

use anyhow::{Context, Result};
use robotgate::scan::{Capture, Row, Scanner, Share, SiteRow, Tally};

use crate::inputs::{self, Inputs};
use crate::list::Layout;
use crate::output::{Output, Status};
use crate::policy::Crawlers;
use crate::table::Table;

const EXAMPLES: &str = "\
Examples:
  robotgate scan archives/ --agent GPTBot --agent Googlebot > rows.jsonl
  robotgate scan archives/ --agent GPTBot --agent CCBot --summary --csv
  robotgate scan crawl.db --purpose ai_training --as-of 2025-06-30 > sites.jsonl
  find files -name robots.txt | robotgate scan --files-from - --agent GPTBot --path /blog/

Exit status: 0, or 2 if any record or file could not be read. The others are still scanned.";

/// Print a row for each agent and each response in WARC archives, file in folders, or site in a store
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    layout: Layout,

    #[command(flatten)]
    crawlers: Crawlers,

    /// The path that `allowed` and `blocked` are about
    #[arg(long, default_value = "/")]
    path: String,

    /// Print only what share of the sites blocks each agent, counting each origin once
    #[arg(long)]
    summary: bool,

    /// Print CSV with a header row
    #[arg(long, overrides_with = "json")]
    csv: bool,

    /// Print one JSON object a line, which is the default
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let choices = args.crawlers.choices()?;
    let (options, scanner) = (choices.options, Scanner::chosen(&choices)?);
    let scanner = scanner.with_path(&args.path).context("--path")?;
    let (mut inputs, mut out) = (args.inputs.open(&args.layout)?, Output::new());
    let store = inputs.store()?;
    let tally = if args.summary {
        let (shares, tally) = scanner.summarize(inputs)?;
        let table = Table::start(&mut out, Share::COLUMNS, args.csv)?;
        shares.iter().try_for_each(|share| table.write(&mut out, share))?;
        tally
    } else if let Some(store) = &store {
        let columns = SiteRow::columns();
        let table = Table::start(&mut out, &columns, args.csv)?;
        scanner.scan_store(store, |row| table.write(&mut out, &row))?;
        Tally::default()
    } else {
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
    Ok(if store.is_some() { Status::Success } else { inputs::report(&tally) })
}
