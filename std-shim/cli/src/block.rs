//! `robotgate block` and `robotgate unblock`: opting out, and undoing that.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use robotgate::analysis::owner::Readings;
use robotgate::blocking::{self, Wish};
use robotgate::crawlers::{Crawler, Purpose};
use robotgate::{Agent, Options, Robots, user_agent};
use same_file::Handle;

use crate::destination::replace;
use crate::output::{self, Status};
use crate::policy::purpose_parser;
use crate::{diff, input, network};

const EXAMPLES: &str = "\
Examples:
  robotgate block robots.txt --purpose ai_training --write
  robotgate block robots.txt --agent GPTBot --agent CCBot > new.txt
  robotgate unblock robots.txt --agent CCBot --write

Exit status: 0, or 2 if the file was left alone.";

/// Shut crawlers out of the whole site, by an edit that affects no other crawler
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, group(clap::ArgGroup::new("whom").required(true).multiple(true)))]
pub(crate) struct Args {
    /// The robots.txt file, - for standard input, or a site's URL
    file: PathBuf,

    /// A crawler's name, or several
    #[arg(long = "agent", short = 'a', value_name = "AGENT", group = "whom", num_args = 1.., value_delimiter = ',')]
    names: Vec<String>,

    /// Every known crawler with this purpose, as `robotgate crawlers` lists them
    #[arg(long = "purpose", value_name = "PURPOSE", group = "whom", value_parser = purpose_parser(), value_delimiter = ',')]
    purposes: Vec<Purpose>,

    /// Replace the file, rather than print the result
    #[arg(long)]
    write: bool,
}

/// Undo what `block` did, and leave the blocks that you wrote yourself
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Unblock {
    #[command(flatten)]
    pub(crate) args: Args,

    /// Also remove the blocks that you wrote yourself. `block` cannot bring those lines back
    #[arg(long)]
    own: bool,
}

impl Unblock {
    pub(crate) fn wish(&self) -> Wish {
        if self.own { Wish::UnblockOwn } else { Wish::Unblock }
    }
}

pub(crate) fn run(args: &Args, wish: Wish) -> Result<Status> {
    let (file, name) = (&args.file, input::name(&args.file));
    let is_file = !input::is_stdin(file) && network::as_url(file).is_none();
    ensure!(is_file || !args.write, "only a file can be written, not standard input or a site");
    ensure!(
        args.write || !file.is_file() || Handle::from_path(file).ok() != Handle::stdout().ok(),
        "{name} is also the output, so the shell may have emptied it: use --write instead"
    );
    for name in &args.names {
        Agent::new(name)?;
        user_agent::doubt(name).into_iter().for_each(output::warn);
    }
    let known = Crawler::ALL.iter().filter(|it| args.purposes.iter().any(|&p| it.serves(p)));
    let names: Vec<_> = args
        .names
        .iter()
        .map(|it| it.trim())
        .chain(known.map(Crawler::name).collect::<Vec<_>>())
        .collect();

    let old = input::read(file, &Options::new())?;
    let left_alone = || format!("{name} was left alone");
    let edited = blocking::edit(&old, &names, wish).with_context(left_alone)?;
    if args.write && edited.text != old.document().text() {
        replace(file, &edited.text).with_context(left_alone)?;
    } else if !args.write && io::stdout().is_terminal() {
        output::write_lines(&mut io::stdout(), &edited.text)?;
    } else if !args.write {
        io::stdout().write_all(&edited.text).and_then(|()| io::stdout().flush())?;
    }

    let [old, new] = [old, Robots::parse(&edited.text)].map(Readings::by_crawler);
    diff::write_plain(&mut io::stderr(), &old.diff(&new), false)?;
    if !edited.still_blocked.is_empty() {
        let names = edited.still_blocked.join(", ");
        output::warn(format_args!("your own lines still block {names}: --own removes those too"));
    } else if wish == Wish::UnblockOwn {
        writeln!(io::stderr(), "Any blocks that you wrote for these crawlers are removed too.")?;
    }
    Ok(Status::Success)
}
