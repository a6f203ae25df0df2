//! `robotgate compile`: one small file for one policy.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::inputs::{self, Inputs};
use crate::list::Layout;
use crate::output::Status;
use crate::policy::Policy;

const EXAMPLES: &str = "\
Example:
  robotgate compile crawl.db --purpose ai_training --output training.filter
  robotgate filter training.filter < pages.jsonl > kept.jsonl";

/// Write what a store says to one policy as a small file, on which `filter` is many times as fast
#[derive(Debug, clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("paths", |paths| paths.help("One store, or WARC archives, tables and folders of them")),
)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    policy: Policy,

    /// The file to write. It may replace an earlier compiled filter, but nothing else
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let choices = args.policy.choices()?;
    let (filter, tally) = args.inputs.open(&Layout::default())?.into_filter(&choices)?;
    let status = tally.as_ref().map_or(Status::Success, inputs::report);
    // Whoever uses the file later would not know that opt-outs are missing from it.
    ensure!(
        status == Status::Success,
        "nothing was compiled: to go on past damage, make a store first"
    );
    filter.compile(&args.output)?;
    let (origins, bytes) = (filter.count_origins()?, args.output.metadata()?.len());
    writeln!(io::stderr(), "origins: {origins}; bytes: {bytes}")?;
    Ok(status)
}
