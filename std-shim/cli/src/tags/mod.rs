//! `robotgate tags`: what a page's meta tags and headers allow.

mod report;
mod source;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Result, ensure};
use robotgate::tags::Page;

use self::report::Report;
use crate::args::{AgentFlags, Reading};
use crate::network::{self, Network};
use crate::output::{self, Output, Status};

const EXAMPLES: &str = "\
Examples:
  robotgate tags ExampleBot page.html --links
  robotgate tags ExampleBot --header 'examplebot: noindex, max-snippet:50'
  robotgate tags Googlebot https://example.com/ --json

Exit status: 0 if the tags were read, 1 if robots.txt disallows the URL, 2 on an error.";

/// Say what a page's meta robots tags and X-Robots-Tag headers let a crawler do
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub(crate) struct Args {
    /// The crawler's name, or a comma list of its names
    agent: String,

    /// An HTML file or a saved response, - for standard input, or a URL [default: -, unless a header is given]
    #[arg(value_name = "FILE|URL")]
    source: Option<PathBuf>,

    /// The value of an X-Robots-Tag header, or a line such as "TDM-Reservation: 1"; may be repeated
    #[arg(long = "header", value_name = "VALUE")]
    headers: Vec<String>,

    /// Count only the meta tags in the head
    #[arg(long)]
    head_only: bool,

    /// List the links, and whether each may be followed
    #[arg(long)]
    links: bool,

    /// Fetch a URL that robots.txt disallows, to see the tags that a crawler would miss
    #[arg(long)]
    even_if_disallowed: bool,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    agent_flags: AgentFlags,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    network: Network,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let agent = args.agent_flags.agent(&args.agent)?;
    ensure!(
        args.source.is_some() || !Path::new(&args.agent).is_file(),
        "{} is a file, where the crawler's name should be",
        args.agent
    );
    let source = args.source.as_deref().or(args.headers.is_empty().then_some(Path::new("-")));
    let (page, is_allowed) = match source.map(|source| (source, network::as_url(source))) {
        None => (Some(Page::default()), true),
        Some((path, None)) => (Some(source::read(path)?), true),
        Some((_, Some(url))) => {
            let client = args.network.client(&agent, &args.reading.options())?;
            source::fetch(&client, &agent, url, args.even_if_disallowed)?
        }
    };
    let Some(page) = page else {
        output::warn(
            "it was not fetched, so a noindex there is never seen; to look, pass --even-if-disallowed",
        );
        return Ok(Status::Negative);
    };
    let page = args.headers.iter().fold(page, Page::with_header).with_body_tags(!args.head_only);
    if page.is_truncated() {
        let limit = Page::SIZE_LIMIT;
        output::warn(format_args!("the page was cut at {limit} bytes; the rest is ignored"));
    }
    let tags = page.tags(&agent);
    if !is_allowed && !tags.may_index() {
        output::warn(
            "a crawler that obeys robots.txt never sees this noindex, and may list the URL",
        );
    }
    let now = UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
    if tags.unavailable_after().is_some_and(|expiry| expiry <= now) {
        output::warn("unavailable_after has passed, so the page must leave the index");
    }

    let status = if is_allowed { Status::Success } else { Status::Negative };
    output::record(status);
    let report = Report::new(&page, &agent, args.links);
    let mut out = Output::new();
    if args.json {
        out.json(&report)?;
    } else {
        report.write(&mut out)?;
    }
    out.flush()?;
    Ok(status)
}
