//! `robotgate check`: verdicts from a file.

mod stored;

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;
use std::{iter, mem};

use anstyle::Style;
use anyhow::{Result, ensure};
use robotgate::analysis::owner::check_as_requested;
use robotgate::origin::OriginBuf;
use robotgate::scan::Inputs;
use robotgate::store::{Date, Filter};
use robotgate::{Agent, Dialect, Reason, Verdict, text};
use serde::Serialize;

use crate::args::{AgentFlags, Reading, remark_on};
use crate::list::Layout;
use crate::output::{self, BAD, FAINT, GOOD, Output, Status};
use crate::{input, network, url_list};

const EXAMPLES: &str = "\
Examples:
  robotgate check robots.txt ExampleBot https://example.com/cart /about
  robotgate check robots.txt NewsBot,ExampleBot --json < urls.txt
  robotgate check robots.txt Googlebot --column Address < crawl.csv
  robotgate check robots.txt GPTBot -a ClaudeBot /admin/ --expect disallowed
  robotgate check crawl.db ai_training https://example.com/news/1
  cat robots.txt | robotgate check - Googlebot /private --dialect strict

Exit status: 0 if every URL is allowed, 1 if any is disallowed, 2 on an error.
With --expect: 0 if every verdict is as expected, 1 if any is not.";

/// Say whether a crawler may fetch some URLs, and which rule decides
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The robots.txt file, - for standard input, a site's URL, or a store
    file: PathBuf,

    /// The crawler's name, or a comma list of names in fallback order. With a store, it can be a purpose
    agent: String,

    /// Whole URLs, or paths that start with /. Without any, one a line from standard input
    #[arg(value_name = "URL")]
    urls: Vec<OsString>,

    /// Judge the URLs for this crawler too. It can be given many times
    #[arg(long = "agent", short = 'a', value_name = "AGENT")]
    more_agents: Vec<String>,

    /// Exit 1 unless every verdict is this one [default: allowed]
    #[arg(long, value_name = "VERDICT")]
    expect: Option<Expected>,

    /// With a store, ignore the captures that are later than this date
    #[arg(long, value_name = "DATE")]
    as_of: Option<Date>,

    #[command(flatten)]
    layout: Layout,

    #[command(flatten)]
    agent_flags: AgentFlags,

    #[command(flatten)]
    reading: Reading,

    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

/// A verdict that `--expect` can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Expected {
    Allowed,
    #[value(alias = "blocked")]
    Disallowed,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    if let Some(store) = Inputs::new([&args.file]).store()? {
        return stored::run(args, store);
    }
    ensure!(
        !args.file.is_file() || Filter::open(&args.file).is_err(),
        "{} is a compiled filter, which has no lines or captures to show: give its store",
        input::name(&args.file)
    );
    ensure!(args.as_of.is_none(), "--as-of is for a store");
    let names: Vec<_> = iter::once(&args.agent).chain(&args.more_agents).collect();
    let agents: Vec<_> =
        names.iter().map(|names| args.agent_flags.agent(names)).collect::<Result<_>>()?;
    ensure!(
        !(input::is_stdin(&args.file) && args.urls.is_empty()),
        "the file is on standard input, so give the URLs as arguments"
    );
    let all_rules = args.reading.read(&args.file)?.map_rules(&agents, Rc::new);
    let dialect = args.reading.options().dialect();

    let mut site = network::as_url(&args.file).and_then(|url| OriginBuf::of(url).ok());
    let (mut count, mut unexpected) = (0_u64, 0_u64);
    let mut first_unexpected = None;
    url_list::answer_each(&args.urls, &args.layout, dialect, |url, out| {
        let is_elsewhere = |site: &mut OriginBuf| OriginBuf::of(url).is_ok_and(|it| it != *site);
        if let Some(site) = site.take_if(is_elsewhere) {
            output::warn(format_args!(
                "{} is judged by the file of {site}, which does not govern it: \
                 `robotgate fetch` reads each URL's own",
                output::abridged(url)
            ));
        }
        let mut is_refused = false;
        for (name, rules) in iter::zip(&names, &all_rules) {
            // Whoever names Google's dialect asks what its parser says of this very text.
            let verdict = if args.reading.is_by_crawler() {
                check_as_requested(rules, url)
            } else {
                rules.check(url)
            };
            count += 1;
            if let Reason::UnusableUrl(cause) = verdict.reason() {
                if !mem::replace(&mut is_refused, true) {
                    output::record(Status::Error);
                    out.flush()?;
                    output::error(format_args!("{}: {cause}", output::abridged(url)));
                }
            } else if verdict.is_allowed() == (args.expect == Some(Expected::Disallowed)) {
                output::record(Status::Negative);
                unexpected += 1;
                first_unexpected
                    .get_or_insert_with(|| format!("{} for {name}", output::abridged(url)));
            }
            args.write(out, name, rules.dialect(), url, &verdict)?;
        }
        Ok(())
    })?;
    if args.expect.is_some() {
        ensure!(count > 0, "--expect has no URL to check");
        if let Some(first) = first_unexpected {
            output::warn(format_args!(
                "verdicts that are not as expected: {unexpected} of {count}, first {first}"
            ));
        }
    }
    Ok(Status::Success)
}

impl Args {
    /// Writes one verdict. For people, it names the agent only if there are several.
    fn write(
        &self,
        out: &mut Output,
        agent: &str,
        dialect: Dialect,
        url: &[u8],
        verdict: &Verdict<'_>,
    ) -> io::Result<()> {
        if self.json {
            let answer = Answer::new(url, verdict);
            return out.json(&Json { agent, answer, dialect: dialect.as_str() });
        }
        if matches!(verdict.reason(), Reason::UnusableUrl(_)) {
            return Ok(());
        }
        if !self.more_agents.is_empty() {
            let width = self.more_agents.iter().map(String::len).fold(self.agent.len(), usize::max);
            let agent = text::escape(agent).to_string();
            write!(out, "{agent:width$}  ", width = width.min(Agent::MAX_BYTES))?;
        }
        write_remarked(out, url, verdict, remark_on(dialect))
    }
}

#[derive(Serialize)]
struct Json<'a> {
    agent: &'a str,
    #[serde(flatten)]
    answer: Answer<'a>,
    dialect: &'static str,
}

/// A verdict as JSON.
#[derive(Serialize)]
pub(crate) struct Answer<'a> {
    url: Cow<'a, str>,
    allowed: bool,
    reason: &'static str,
    line: Option<usize>,
    rule: Option<Cow<'a, str>>,
}

impl<'a> Answer<'a> {
    pub(crate) fn new(url: &'a [u8], verdict: &Verdict<'a>) -> Self {
        Self {
            url: text::to_str(url),
            allowed: verdict.is_allowed(),
            reason: verdict.reason().as_str(),
            line: verdict.line(),
            rule: verdict.rule().map(text::to_str),
        }
    }

    /// The answer for a URL that could not be judged.
    pub(crate) fn refusal(url: &'a [u8], reason: &'static str) -> Self {
        Self { url: text::to_str(url), allowed: false, reason, line: None, rule: None }
    }
}

/// Writes a verdict as one line for people.
pub(crate) fn write_verdict(out: &mut Output, url: &[u8], verdict: &Verdict<'_>) -> io::Result<()> {
    write_remarked(out, url, verdict, "")
}

fn write_remarked(
    out: &mut Output,
    url: &[u8],
    verdict: &Verdict<'_>,
    remark: &str,
) -> io::Result<()> {
    let (word, field, style) = if verdict.is_allowed() {
        ("allowed   ", "Allow", GOOD)
    } else {
        ("disallowed", "Disallow", BAD)
    };
    let (style, faint) = (out.style(style), out.style(FAINT));
    // Formatting would take longer than judging, so plain pieces are only copied.
    let paint = |out: &mut Output, style: Style, is_end: bool| match (style.is_plain(), is_end) {
        (true, _) => Ok(()),
        (_, false) => write!(out, "{style}"),
        (_, true) => write!(out, "{style:#}"),
    };
    paint(out, style, false)?;
    out.write_all(word.as_bytes())?;
    paint(out, style, true)?;
    if text::is_plain(url) {
        [b"  ", url, b"  "].into_iter().try_for_each(|part| out.write_all(part))?;
    } else {
        write!(out, "  {}  ", text::escape(url))?;
    }
    paint(out, faint, false)?;
    match verdict.line().zip(verdict.rule()) {
        Some((line, rule)) => write!(out, "(line {line}: {field}: {})", text::escape(rule))?,
        None if verdict.reason() == Reason::NoRule => out.write_all(b"(no rule matches)")?,
        None => write!(out, "({})", verdict.reason())?,
    }
    out.write_all(remark.as_bytes())?;
    paint(out, faint, true)?;
    out.write_all(b"\n")
}
