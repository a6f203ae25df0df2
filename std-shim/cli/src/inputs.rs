//! The inputs of `scan`, `store` and `filter`, and what is said of reading them.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{iter, thread};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use robotgate::scan::{self, Damage, Source, Tally};

use crate::input;
use crate::list::{Kind, Layout, List};
use crate::output::{self, Status, abridged};

/// Where the captures come from.
#[derive(Debug, clap::Args)]
pub(crate) struct Inputs {
    /// WARC archives or other files, folders of them, or - for standard input
    #[arg(value_name = "INPUT", required_unless_present = "files_from")]
    pub(crate) paths: Vec<PathBuf>,

    /// Also read the paths in this file, one a line, or - for standard input
    #[arg(long, value_name = "LIST")]
    pub(crate) files_from: Option<PathBuf>,

    /// How many threads to use [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Inputs {
    pub(crate) fn stdin_uses(&self) -> usize {
        self.paths.iter().chain(&self.files_from).filter(|path| input::is_stdin(path)).count()
    }

    pub(crate) fn threads(&self) -> NonZero<usize> {
        let threads = self.threads.and_then(|count| NonZero::new(count.into()));
        threads.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZero::<usize>::MIN)
    }

    /// The inputs, with damage told as it is met. `layout` is that of `--files-from`.
    pub(crate) fn open(&self, layout: &Layout) -> Result<scan::Inputs<'_>> {
        ensure!(self.stdin_uses() <= 1, "standard input can be read only once");
        ensure!(
            self.files_from.is_some() || !layout.is_table(),
            "--column is for a table given with --files-from"
        );
        let bar = self.progress_bar(layout)?;
        let same_bar = bar.clone();
        let inputs = self.sources(layout)?.with_threads(self.threads());
        let inputs = inputs.on_progress(move |(files, captures)| {
            bar.set_message(HumanCount(captures).to_string());
            bar.set_position(files);
            Ok(())
        });
        Ok(inputs.on_damage(move |damage| {
            same_bar.suspend(|| output::error(damage));
            Ok(())
        }))
    }

    fn sources(&self, layout: &Layout) -> Result<scan::Inputs<'_>> {
        let given = self.paths.iter().map(|path| {
            Ok(if input::is_stdin(path) {
                Source::Reader(input::name(path), Box::new(io::stdin()))
            } else {
                Source::Path(path.clone())
            })
        });
        let listed = self.files_from.as_deref().map(|list| read_list(list, layout)).transpose()?;
        Ok(scan::Inputs::from_sources(given.chain(listed.into_iter().flatten())))
    }

    fn progress_bar(&self, layout: &Layout) -> Result<ProgressBar> {
        // Results on the same terminal would tear the bar.
        if !io::stderr().is_terminal() || io::stdout().is_terminal() {
            return Ok(ProgressBar::hidden());
        }
        let (bar, template) = if self.files_from.as_deref().is_none_or(Path::is_file) {
            let bar = ProgressBar::new(self.sources(layout)?.count() as u64);
            (bar, "{wide_bar} {human_pos}/{human_len} files, {msg} captures, {eta} left")
        } else {
            (ProgressBar::no_length(), "{spinner} {human_pos} files, {msg} captures")
        };
        let style = ProgressStyle::with_template(template)?;
        Ok(bar.with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

/// The paths in a list. It ends where it cannot be read, since it may be no list at all.
fn read_list(
    path: &Path,
    layout: &Layout,
) -> Result<impl Iterator<Item = Result<Source, Damage>> + use<>> {
    let name = input::name(path);
    let reader: Box<dyn Read + Send> = if input::is_stdin(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| format!("cannot read {name}"))?)
    };
    let mut list = Some(List::open(&name, reader, Kind::Paths, layout)?);
    Ok(iter::from_fn(move || {
        let entry = list.as_mut()?.next_entry().transpose()?.map(to_source);
        list.take_if(|_| entry.is_err());
        Some(entry.flatten().map_err(|error| Damage {
            input: name.clone(),
            offset: None,
            cause: io::Error::other(error.root_cause().to_string()),
        }))
    }))
}

fn to_source(entry: &[u8]) -> Result<Source> {
    let not_utf8 = |_| anyhow!("{} is not UTF-8: save the list as UTF-8", abridged(entry));
    Ok(Source::Path(str::from_utf8(entry).map_err(not_utf8)?.into()))
}

/// Says how much was lost, if anything was.
pub(crate) fn report(tally: &Tally) -> Status {
    tally.warnings().for_each(output::warn);
    let Tally { captures, damaged, skipped, .. } = tally;
    if *damaged > 0 {
        output::error(format_args!(
            "unreadable records or files: {damaged}; captures read: {captures}"
        ));
        return Status::Error;
    }
    if captures + skipped == 0 {
        output::warn("the inputs hold no captures");
    }
    Status::Success
}
