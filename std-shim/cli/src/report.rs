//! `robotgate report`: adds up the reports of several shards.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use robotgate::store::Report;

use crate::output::{Output, Status};

/// Add up the reports that `filter --report` wrote for several shards
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  robotgate report reports/*.json > report.json")]
pub(crate) struct Args {
    /// Reports with the same policy and store
    #[arg(value_name = "REPORT", required = true)]
    paths: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let mut sum = None::<Report>;
    for path in &args.paths {
        let mut add = || {
            let report = serde_json::from_reader(BufReader::new(File::open(path)?))?;
            match &mut sum {
                Some(sum) => sum.merge(&report)?,
                None => sum = Some(report),
            }
            anyhow::Ok(())
        };
        add().with_context(|| format!("cannot use {} as a report", path.display()))?;
    }
    let mut out = Output::new();
    out.json(&sum)?;
    out.flush()?;
    Ok(Status::Success)
}
