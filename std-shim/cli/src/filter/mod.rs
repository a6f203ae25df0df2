//! `robotgate filter`: keeps the URLs, or the rows, that captured rules allow.

mod batch;
mod counts;

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use robotgate::Signal;
use robotgate::crawlers::{Crawler, Purpose};
use robotgate::scan::ordered;
use robotgate::store::Filter;
use same_file::Handle;

use self::batch::Judge;
use self::counts::Counts;
use crate::args::{AgentFlags, Reading};
use crate::inputs::{self, Inputs};
use crate::list::Layout;
use crate::output::{self, Status};

const EXAMPLES: &str = "\
Examples:
  robotgate filter archives/ --agent ExampleBot < urls.txt > allowed.txt
  robotgate filter crawl.db --agent GPTBot --agent CCBot --rejects rejects.jsonl < urls.txt
  robotgate filter crawl.db --purpose ai_training --signal ai-train --field url < pages.jsonl

Exit status: 0, or 2 if any record, file, row or URL could not be read. The others are still used.";

/// Copy from standard input the URLs or rows that a store, or some WARC archives, allow
#[derive(Debug, clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("paths", |paths| paths.help("One store, or WARC archives and folders of them")),
)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// A crawler's name. Repeat it for more: a URL passes only if all may fetch it
    #[arg(long = "agent", short, value_name = "AGENT", required_unless_present = "purposes")]
    agents: Vec<String>,

    /// Every known crawler with this purpose, as `robotgate crawlers` lists them
    #[arg(long = "purpose", value_name = "PURPOSE", value_parser = purpose_parser())]
    purposes: Vec<Purpose>,

    /// Also hold back what a content signal refuses for this use, such as ai-train
    #[arg(long = "signal", value_name = "USE")]
    signals: Vec<String>,

    /// Let through the URLs of origins whose robots.txt was not captured
    #[arg(long)]
    allow_unknown: bool,

    /// Let through the URLs of origins that answered 5xx or 429
    #[arg(long)]
    allow_unreachable: bool,

    /// Read JSON Lines, with the URL in this field. A dot leads into an object: metadata.url
    #[arg(long, value_name = "NAME", conflicts_with = "column")]
    field: Option<String>,

    #[command(flatten)]
    layout: Layout,

    /// Write one JSON line here for each URL or row that is held back, with the reason
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,

    #[command(flatten)]
    agent_flags: AgentFlags,

    #[command(flatten)]
    reading: Reading,
}

fn purpose_parser() -> impl TypedValueParser<Value = Purpose> {
    let names = PossibleValuesParser::new(Purpose::ALL.iter().map(|purpose| purpose.as_str()));
    let find = |name: String| Purpose::ALL.iter().copied().find(|it| it.as_str() == name);
    names.try_map(move |name| find(name).context("no such purpose"))
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let (inputs, names) = (&args.inputs, args.crawlers());
    let agents = names.iter().map(|names| args.agent_flags.agent(names));
    let agents: Vec<_> = agents.collect::<Result<_>>()?;
    args.warn_of_slips(&names);
    ensure!(inputs.stdin_uses() == 0, "the URLs are on standard input, so name the archives");
    // Rows would pass that the missing input refuses.
    for path in &inputs.paths {
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    }
    let mut rejects = args.create_rejects()?;

    let options = args.reading.options();
    let (store, tally) = inputs.open(&Layout::default())?.into_store(&options)?;
    let origins = store.count_origins()?;
    if origins == 0 {
        output::warn("the input holds no site's robots.txt, so every origin is unknown");
        if let Some(tally) = tally.as_ref().filter(|tally| tally.damaged > 0) {
            return Ok(inputs::report(tally));
        }
    }
    let mut filter = Filter::new(store)
        .with_options(&options)
        .with_unknown_allowed(args.allow_unknown)
        .with_unreachable_allowed(args.allow_unreachable);
    for (label, agent) in names.iter().zip(&agents) {
        filter = filter.with_agent(*label, agent);
    }
    let filter = args.signals.iter().fold(filter, Filter::with_signal);

    let judge = Judge {
        filter: &filter,
        dialect: options.dialect(),
        is_for_terminal: io::stdout().is_terminal(),
        wants_rejects: rejects.is_some(),
    };
    let mut layout = args.layout.clone();
    layout.field.clone_from(&args.field);
    let batches = batch::read_stdin(layout);
    let (mut counts, mut out) = (Counts::default(), io::stdout().lock());
    let cannot_write =
        || format!("cannot write {}", args.rejects.clone().unwrap_or_default().display());
    ordered::run(
        inputs.threads(),
        batches,
        |batch, emit| emit(judge.sort(batch)),
        |sorted| {
            let sorted = sorted?;
            counts.add(sorted.counts);
            if let Some(rejects) = &mut rejects {
                rejects.write_all(&sorted.rejects).with_context(cannot_write)?;
            }
            out.write_all(&sorted.kept)?;
            // Another program may be asking one URL at a time.
            anyhow::Ok(out.flush()?)
        },
    )?;
    rejects.map(|mut rejects| rejects.flush()).transpose().with_context(cannot_write)?;

    let mut stderr = io::stderr();
    writeln!(stderr, "origins: {origins}; {}", counts.totals(args.allow_unknown))?;
    writeln!(stderr, "{}", counts.causes(args.allow_unknown, args.allow_unreachable))?;
    if tally.is_none() {
        counts.warn_of_cut_files();
    }
    Ok(tally.as_ref().map_or(Status::Success, inputs::report))
}

impl Args {
    fn crawlers(&self) -> Vec<&str> {
        let known = Crawler::ALL.iter().filter(|it| self.purposes.contains(&it.purpose()));
        let names: Vec<_> = known.map(Crawler::name).collect();
        self.agents.iter().map(String::as_str).chain(names).collect()
    }

    fn warn_of_slips(&self, crawlers: &[&str]) {
        for purpose in Purpose::ALL.iter().map(|it| it.as_str()).filter(|it| crawlers.contains(it))
        {
            output::warn(format_args!("`{purpose}` is taken for a crawler's name: use --purpose"));
        }
        for key in &self.signals {
            if !Signal::KEYS.iter().any(|known| known.eq_ignore_ascii_case(key)) {
                let known = Signal::KEYS.join(", ");
                output::warn(format_args!(
                    "sites seldom signal `{key}`; the usual uses are {known}"
                ));
            }
        }
    }

    fn create_rejects(&self) -> Result<Option<BufWriter<File>>> {
        let Some(path) = &self.rejects else { return Ok(None) };
        let open = |path: &PathBuf| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let given = self.inputs.paths.iter().chain(&self.inputs.files_from).filter_map(open);
        let is_input =
            open(path).is_some_and(|it| given.chain(Handle::stdin()).any(|input| input == it));
        ensure!(!is_input, "--rejects would overwrite the input {}", path.display());
        let file =
            File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Some(BufWriter::new(file)))
    }
}
