//! `robotgate sitemap`: the pages that a site's sitemaps list.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use robotgate::Agent;
use robotgate::fetch::{Access, BlockingClient, Listed, Sitemaps};
use robotgate::sitemap::{Entry, Reader};
use serde::Serialize;

use crate::args::{AgentFlags, Reading};
use crate::network::{self, Network};
use crate::output::{self, Output, Status};
use crate::{check, input};

const EXAMPLES: &str = "\
Examples:
  robotgate sitemap https://example.com
  robotgate sitemap https://example.com/news.xml.gz --agent Googlebot --json
  robotgate sitemap sitemap.xml --base https://example.com/sitemap.xml

Exit status: 0 if every sitemap was read, 1 if --agent may not fetch a page, 2 on an error.
After an error in one sitemap, the others are still read.";

/// List the pages in a site's sitemaps, and whether a crawler may fetch each
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A site, whose robots.txt names its sitemaps; a sitemap's URL or file; or - for standard input
    #[arg(value_name = "SITE|URL|FILE")]
    source: PathBuf,

    /// Fetch the sitemaps as this crawler, and judge each page for it by its site's robots.txt
    #[arg(long, short)]
    agent: Option<String>,

    /// The address of a FILE, which relative addresses start from and whose host it may list
    #[arg(long, value_name = "URL")]
    base: Option<String>,

    /// Print one JSON object a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    agent_flags: AgentFlags,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    network: Network,
}

struct Command<'a> {
    args: &'a Args,
    agent: Option<Agent>,
    /// A file may need none.
    client: OnceCell<BlockingClient>,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let agent = args.agent.as_deref().map(|names| args.agent_flags.agent(names)).transpose()?;
    let command = Command { args, agent, client: OnceCell::new() };
    let mut sitemaps = command.open()?;
    let mut out = Output::new();
    while let Some(listed) = sitemaps.next() {
        if !matches!(listed, Listed::Page(_)) {
            out.flush()?;
        }
        match listed {
            Listed::Page(entry) => command.write(&mut out, &entry)?,
            Listed::Request(request) => {
                match command.client()?.visit(&agent.unwrap_or(Agent::ANY), &request) {
                    Ok(response) => sitemaps.report(response),
                    Err(error) => output::error(error),
                }
            }
            Listed::Fault(error) if error.url().is_some() => output::error(error),
            Listed::Fault(error) => {
                output::error(format_args!("{}: {error}", input::name(&args.source)));
            }
        }
    }
    out.flush()?;
    let left_out = sitemaps.left_out();
    if left_out.total() > 0 {
        let needs_base = args.base.is_none() && network::as_url(&args.source).is_none();
        let hint = if needs_base { ". A relative address needs --base" } else { "" };
        output::warn(format_args!("{left_out}{hint}"));
    }
    Ok(Status::Success)
}

impl Command<'_> {
    fn client(&self) -> Result<&BlockingClient> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        let agent = self.agent.unwrap_or(Agent::ANY);
        let client = self.args.network.client(&agent, &self.args.reading.options())?;
        Ok(self.client.get_or_init(|| client))
    }

    fn open(&self) -> Result<Sitemaps> {
        let Args { source, base, .. } = self.args;
        let Some(url) = network::as_url(source) else {
            let reader = if input::is_stdin(source) {
                Reader::new(io::stdin())
            } else {
                let missing =
                    || format!("cannot read {} (a site starts with https://)", source.display());
                Reader::new(File::open(source).with_context(missing)?)
            };
            return Ok(match base {
                Some(base) => reader.with_url(base).context("--base")?.into(),
                None => reader.into(),
            });
        };
        ensure!(base.is_none(), "--base is for a file, and {url} has its own address");
        if !matches!(url.splitn(4, '/').nth(3), None | Some("" | "robots.txt")) {
            return Sitemaps::at(url).with_context(|| url.to_owned());
        }
        let answer = self.client()?.check(&Agent::ANY, url).with_context(|| url.to_owned())?;
        let origin = answer.origin();
        if answer.outcome().access() == Access::DisallowAll {
            bail!("{origin}: {}", network::with_detail(answer.outcome(), answer.detail()));
        }
        if answer.robots().is_some_and(|robots| robots.sitemaps().next().is_some()) {
            return Ok(Sitemaps::of(&answer));
        }
        output::warn(format_args!(
            "{origin} names no sitemap in robots.txt, so /sitemap.xml is tried"
        ));
        Ok(Sitemaps::at(&format!("{origin}/sitemap.xml"))?)
    }

    fn write(&self, out: &mut Output, entry: &Entry) -> Result<()> {
        let (url, lastmod) = (entry.url(), entry.lastmod());
        let Some(agent) = &self.agent else {
            return Ok(if self.args.json {
                out.json(&Json { page: Url { url }, lastmod })
            } else {
                writeln!(out, "{}", robotgate::text::escape(url))
            }?);
        };
        let answer = match self.client()?.check(agent, url) {
            Ok(answer) => answer,
            Err(error) => {
                output::error(format_args!("{}: {error}", output::abridged(url.as_bytes())));
                let page = check::Answer::refusal(url.as_bytes(), "unfetchable_url");
                return Ok(if self.args.json {
                    out.json(&Json { page, lastmod })
                } else {
                    Ok(())
                }?);
            }
        };
        let verdict = answer.verdict();
        if !verdict.is_allowed() {
            output::record(Status::Negative);
        }
        if self.args.json {
            out.json(&Json { page: check::Answer::new(url.as_bytes(), &verdict), lastmod })?;
        } else {
            check::write_verdict(out, url.as_bytes(), &verdict)?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct Json<'a, T> {
    #[serde(flatten)]
    page: T,
    lastmod: Option<&'a str>,
}

#[derive(Serialize)]
struct Url<'a> {
    url: &'a str,
}
