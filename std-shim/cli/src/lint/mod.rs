//! `robotgate lint`: the mistakes in some files.

mod ci;
mod diagnostic;
mod excerpt;
mod fix;
mod levels;
mod render;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use robotgate::Robots;
use robotgate::lint::{self, Fixes, Kind, Level};
use serde_json::json;

use self::ci::Sarif;
use self::diagnostic::Diagnostic;
use self::excerpt::Lines;
use self::levels::Levels;
use crate::args::Reading;
use crate::destination::replace;
use crate::output::{self, HEADING, Output, Status};
use crate::{input, network};

const EXAMPLES: &str = "\
Examples:
  robotgate lint robots.txt
  robotgate lint sites/*/robots.txt --deny warnings --allow blocks-everything
  robotgate lint robots.txt --fix --diff
  robotgate lint robots.txt --format github
  robotgate lint --list

The comment `# robotgate: allow NAME` silences a finding on its line.

Exit status: 0 if no finding is an error, 1 if any is, 2 if a file cannot be read or fixed.";

/// Find the mistakes in robots.txt files, and say how to mend them
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, group(clap::ArgGroup::new("fixes").multiple(true)))]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub(crate) struct Args {
    /// The robots.txt files, - for standard input, or sites' URLs
    #[arg(value_name = "FILE", required_unless_present = "list")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    levels: Levels,

    #[command(flatten)]
    reading: Reading,

    /// Rewrite the files, with the fixes that are proved to change nothing in effect
    #[arg(long, group = "fixes")]
    fix: bool,

    /// Rewrite the files with every fix, and print what that changes
    #[arg(long, group = "fixes")]
    unsafe_fixes: bool,

    /// Show the fixes as a diff, and write nothing
    #[arg(long, requires = "fixes")]
    diff: bool,

    /// Show each note, and not only their count
    #[arg(long)]
    notes: bool,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// List every finding's name, level and meaning
    #[arg(long, conflicts_with_all = ["files", "fix", "unsafe_fixes"])]
    list: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// For people
    #[default]
    Plain,
    /// One JSON object a finding
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// One SARIF 2.1.0 log, for code scanning
    Sarif,
}

impl Args {
    fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    fn fixes(&self) -> Option<Fixes> {
        self.unsafe_fixes.then_some(Fixes::All).or(self.fix.then_some(Fixes::Safe))
    }
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    args.levels.validate()?;
    let from_stdin = args.files.iter().filter(|file| input::is_stdin(file)).count();
    ensure!(from_stdin <= 1, "standard input can be read only once");

    let is_file = |file: &PathBuf| !input::is_stdin(file) && network::as_url(file).is_none();
    let is_fixable = args.fixes().is_none() || args.diff || args.files.iter().all(is_file);
    ensure!(is_fixable, "only a file can be fixed, not standard input or a site");

    let mut run = Run { args, out: Output::new(), sarif: Sarif::default() };
    if args.list {
        list(args, &mut run.out)?;
    }
    for file in &args.files {
        match run.file(file) {
            // `lint | head` in a CI script must still fail on an error in a later file.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            written => written?,
        }
    }
    if args.format() == Format::Sarif && !args.list {
        run.out.json(&run.sarif.finish())?;
    }
    run.out.flush()?;
    Ok(Status::Success)
}

/// One run over the files. It records the exit status as it goes.
struct Run<'a> {
    args: &'a Args,
    out: Output,
    sarif: Sarif,
}

impl Run<'_> {
    fn file(&mut self, path: &Path) -> io::Result<()> {
        let name = input::name(path);
        let Some(old) = self.unless_failed(read(path, self.args)) else { return Ok(()) };
        let Some(which) = self.args.fixes() else { return self.report(&name, &old) };

        let is_untouched = self.args.diff;
        let fixed = old.fix(which, |kind| self.args.levels.of(kind).is_some());
        let fixed = fixed.map_err(anyhow::Error::from).and_then(|fixed| {
            if !is_untouched && !fixed.kinds().is_empty() {
                replace(path, fixed.robots().document().text())?;
            }
            Ok(fixed)
        });
        let fixed = fixed.with_context(|| format!("{name} was not fixed"));
        let Some(fixed) = self.unless_failed(fixed) else { return self.report(&name, &old) };
        let written = if self.args.format() == Format::Plain {
            let has_colour = !self.out.style(HEADING).is_plain();
            fix::write_outcome(&mut self.out, &name, (&old, &fixed), is_untouched, has_colour)
        } else {
            fix::write_outcome(&mut io::stderr().lock(), &name, (&old, &fixed), is_untouched, false)
        };
        written.and(self.report(&name, if is_untouched { &old } else { fixed.robots() }))
    }

    /// Reports a failure that should not stop the other files.
    fn unless_failed<T>(&mut self, result: Result<T>) -> Option<T> {
        let message = result.as_ref().err().map(|error| format!("{error:#}"));
        if let Some(message) = message {
            self.sarif.add_failure(&message);
            output::error(message);
        }
        result.ok()
    }

    fn report(&mut self, file: &str, robots: &Robots) -> io::Result<()> {
        let (report, lines) = (robots.lint(), Lines::new(&robots.document()));
        let all = Diagnostic::all(file, &lines, &report, &self.args.levels);
        if all.iter().any(|it| it.finding.level() == Level::Error) {
            output::record(Status::Negative);
        }
        let out = &mut self.out;
        match self.args.format() {
            Format::Plain => render::write_file(out, file, &all, self.args.notes)?,
            Format::Json => all.iter().try_for_each(|it| out.json(it))?,
            Format::Github => all.iter().try_for_each(|it| ci::write_annotation(out, it))?,
            Format::Sarif => all.iter().for_each(|it| self.sarif.add(it)),
        }
        self.out.flush()
    }
}

/// Reads no more than lint takes, and refuses a file that the size limit asked to see more of.
fn read(path: &Path, args: &Args) -> Result<Robots> {
    let asked = args.reading.options();
    let options = asked.with_size_limit(asked.size_limit().min(lint::MAX_SIZE));
    let robots = input::read(path, &options)?;
    ensure!(
        options == asked || !robots.document().is_truncated(),
        "{} has over {} bytes, the most that lint reads",
        input::name(path),
        lint::MAX_SIZE
    );
    Ok(robots)
}

fn list(args: &Args, out: &mut Output) -> io::Result<()> {
    Kind::ALL.iter().try_for_each(|&kind| {
        let level = args.levels.of(kind).map_or("allowed", Level::as_str);
        match args.format() {
            Format::Json => out.json(
                &json!({ "name": kind.as_str(), "level": level, "explanation": kind.explanation() }),
            ),
            _ => render::write_kind(out, kind, level),
        }
    })
}
