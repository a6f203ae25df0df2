//! The `robotgate` command.

mod args;
mod audit;
mod block;
mod check;
mod compile;
mod crawlers;
mod destination;
mod diff;
mod fetch;
mod filter;
mod input;
mod inputs;
mod lint;
mod list;
mod network;
mod output;
mod policy;
mod report;
mod scan;
mod show;
mod sitemap;
mod store;
mod table;
mod tags;
mod url_list;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use robotgate::blocking::Wish;

use crate::output::Status;

const EXAMPLES: &str = "\
Examples:
  robotgate check robots.txt ExampleBot https://example.com/cart /about
  robotgate show robots.txt --agent Googlebot-Image
  robotgate fetch ExampleBot https://example.com/cart
  robotgate lint robots.txt
  robotgate diff old.txt robots.txt
  robotgate block robots.txt --purpose ai_training --write
  robotgate scan archives/ --agent GPTBot --summary

Run `robotgate help <COMMAND>` for more examples.";

/// May this crawler fetch this URL, and why?
#[derive(Debug, Parser)]
#[command(name = "robotgate", version, after_help = EXAMPLES)]
enum Command {
    Check(check::Args),
    Show(show::Args),
    Fetch(fetch::Args),
    Sitemap(sitemap::Args),
    Tags(tags::Args),
    Lint(lint::Args),
    Diff(diff::Args),
    Audit(audit::Args),
    Block(block::Args),
    Unblock(block::Unblock),
    Scan(scan::Args),
    Store(store::Args),
    Compile(compile::Args),
    Filter(filter::Args),
    Report(report::Args),
    Crawlers(crawlers::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(robotgate completions bash)")]
    Completions {
        /// The shell to print it for
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(args) => check::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Fetch(args) => fetch::run(&args),
        Command::Sitemap(args) => sitemap::run(&args),
        Command::Tags(args) => tags::run(&args),
        Command::Lint(args) => lint::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::Block(args) => block::run(&args, Wish::Block),
        Command::Unblock(it) => block::run(&it.args, it.wish()),
        Command::Scan(args) => scan::run(&args),
        Command::Store(args) => store::run(&args),
        Command::Compile(args) => compile::run(&args),
        Command::Filter(args) => filter::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Crawlers(args) => crawlers::run(&args),
        Command::Completions { shell } => print_completions(shell),
    };
    match outcome {
        Ok(status) => output::record(status),
        Err(error) if output::is_closed_pipe(&error) => {}
        Err(error) => output::error(format_args!("{error:#}")),
    }
    output::exit_code()
}

fn print_completions(shell: clap_complete::Shell) -> Result<Status> {
    // The generator panics if a write fails, so it is not given the pipe itself.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "robotgate", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Success)
}
