//! `robotgate store`: keeps the captures of archives in one file.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use robotgate::store::Store;

use crate::input;
use crate::inputs::{self, Inputs};
use crate::list::Layout;
use crate::output::Status;

const EXAMPLES: &str = "\
Examples:
  robotgate store crawl.db archives/
  robotgate store crawl.db robots.jsonl
  robotgate store crawl.db --files-from robotstxt.paths.gz

If it is interrupted, run it again: it skips the files that it has finished.

Exit status: 0, or 2 if any record or file could not be read. The others are still stored.";

/// Add the captures of WARC archives or tables to a store, for `filter`, `scan` and `check`
#[derive(Debug, clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("paths", |paths| paths.help("WARC archives or tables in JSON Lines, folders of them, or - for standard input")),
)]
pub(crate) struct Args {
    /// The store's file, which is made if it is missing
    store: PathBuf,

    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    layout: Layout,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    ensure!(!input::is_stdin(&args.store), "a store is a file, so it needs a name");
    let mut store = Store::create(&args.store)?;
    let tally = store.load(args.inputs.open(&args.layout)?)?;
    writeln!(
        io::stderr(),
        "captures read: {}; files stored before: {}; origins in the store: {}",
        tally.captures,
        tally.skipped,
        store.count_origins()?
    )?;
    Ok(inputs::report(&tally))
}
