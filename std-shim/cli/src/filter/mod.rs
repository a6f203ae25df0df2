//! `robotgate filter`: keeps the URLs, or the rows, that captured rules allow.

mod batch;
mod counts;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use robotgate::scan::ordered;
use robotgate::store::{Filter, Report};
use serde_json::Value;

pub(crate) use self::batch::Explained;
use self::batch::Judge;
use self::counts::Counts;
use crate::destination::Destination;
use crate::inputs::{self, Inputs};
use crate::list::Layout;
use crate::output::{self, Status};
use crate::policy::Policy;

const EXAMPLES: &str = "\
Examples:
  robotgate filter archives/ --agent ExampleBot < urls.txt > allowed.txt
  robotgate filter crawl.db --agent GPTBot --agent CCBot --rejects rejects.jsonl < urls.txt
  robotgate filter crawl.db --purpose ai_training --report report.json < pages.jsonl > kept.jsonl
  robotgate filter training.filter < pages.jsonl > kept.jsonl

Exit status: 0, or 2 if any record, file, row or URL could not be read. The others are still used.";

/// Copy from standard input the URLs or rows that a store, or some WARC archives, allow
#[derive(Debug, clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("paths", |paths| paths.help("One store or compiled filter, or WARC archives, tables and folders of them")),
)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    policy: Policy,

    /// Read JSON Lines, with the URL in this field. A dot leads into an object: metadata.url
    #[arg(long, value_name = "NAME", conflicts_with = "column")]
    field: Option<String>,

    /// The field or column with each row's date. A row must also pass the file in effect then
    #[arg(long, value_name = "NAME")]
    date_field: Option<String>,

    #[command(flatten)]
    layout: Layout,

    /// Write one JSON line here for each URL or row that is held back, with the reason
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,

    /// Write the policy and the counts here, as one JSON object
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let (inputs, choices) = (&args.inputs, args.policy.choices()?);
    ensure!(inputs.stdin_uses() == 0, "the URLs are on standard input, so name the archives");
    // Rows would pass that the missing input refuses.
    for path in &inputs.paths {
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    }
    let [rejects, report] = args.destinations()?;

    let (filter, tally) = inputs.open(&Layout::default())?.into_filter(&choices)?;
    let origins = filter.count_origins()?;
    if origins == 0 {
        output::warn("the input holds no site's robots.txt, so every origin is unknown");
        if let Some(tally) = tally.as_ref().filter(|tally| tally.damaged > 0) {
            return Ok(inputs::report(tally));
        }
    }
    let counts = args.sort_stdin(&filter, rejects.as_ref(), report.as_ref())?;

    writeln!(io::stderr(), "origins: {origins}; {}\n{}", counts.totals(), counts.causes())?;
    if tally.is_none() {
        counts.warn_of_cut_files();
    }
    Ok(tally.as_ref().map_or(Status::Success, inputs::report))
}

impl Args {
    /// Those of the rejects and the report.
    fn destinations(&self) -> Result<[Option<Destination<'_>>; 2]> {
        let is_reject = |line: &[u8]| {
            let row = serde_json::from_slice::<Value>(line).unwrap_or_default();
            row["reason"] == "unreadable_row"
                || (row["reason"].is_string() && row["allowed"] == false)
        };
        let is_report = |line: &[u8]| serde_json::from_slice::<Report>(line).is_ok();
        let rejects = self.rejects.as_deref().map(|path| Destination {
            flag: "--rejects",
            path,
            is_own: is_reject,
        });
        let report = self.report.as_deref().map(|path| Destination {
            flag: "--report",
            path,
            is_own: is_report,
        });
        let inputs = || self.inputs.paths.iter().chain(&self.inputs.files_from);
        let taken = self.rejects.iter().filter(|path| path.is_file() || !path.exists());
        rejects.iter().try_for_each(|it| it.check(inputs()))?;
        report.iter().try_for_each(|it| it.check(inputs().chain(taken.clone())))?;
        Ok([rejects, report])
    }

    fn sort_stdin(
        &self,
        filter: &Filter,
        rejects: Option<&Destination<'_>>,
        report: Option<&Destination<'_>>,
    ) -> Result<Counts> {
        let open = |it| Destination::create(it).map(|file| (BufWriter::new(file), it));
        let (mut rejects, report_file) =
            (rejects.map(open).transpose()?, report.map(open).transpose()?);
        let mut report = report.map(|_| filter.report()).transpose()?;
        if let Some((report, name)) = report.as_mut().zip(self.date_field.as_deref()) {
            report.set_date_field(name);
        }
        let judge = Judge {
            filter,
            dialect: filter.options().dialect(),
            date_field: self.date_field.as_deref(),
            is_for_terminal: io::stdout().is_terminal(),
            wants_rejects: rejects.is_some(),
            wants_report: report.is_some(),
        };
        let mut layout = self.layout.clone();
        (layout.field, layout.date_field) = (self.field.clone(), self.date_field.clone());
        let (mut counts, mut out) = (Counts::default(), io::stdout().lock());
        ordered::run(
            self.inputs.threads(),
            batch::read_stdin(layout),
            |batch, emit| emit(judge.sort(batch)),
            |sorted| {
                let sorted = sorted?;
                counts.add(sorted.counts);
                if let Some((report, more)) = report.as_mut().zip(sorted.report) {
                    report.merge(&more)?;
                }
                if let Some((file, it)) = &mut rejects {
                    file.write_all(&sorted.rejects).with_context(|| it.cannot_write())?;
                }
                out.write_all(&sorted.kept)?;
                // Another program may be asking one URL at a time.
                anyhow::Ok(out.flush()?)
            },
        )?;
        if let Some((mut file, it)) = rejects {
            file.flush().with_context(|| it.cannot_write())?;
        }
        if let Some((mut file, it)) = report_file {
            let written = output::write_json(&mut file, &report).and_then(|()| file.flush());
            written.with_context(|| it.cannot_write())?;
        }
        Ok(counts)
    }
}
