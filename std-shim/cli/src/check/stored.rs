//! `robotgate check STORE`: why a filter passes a URL, or holds it back.

use std::io::{self, Write};
use std::iter;

use anyhow::{Result, ensure};
use robotgate::store::{Date, Decision, Filter, Reason, Store};
use robotgate::text::escape;

use super::{Args, Expected};
use crate::filter::Explained;
use crate::output::{self, BAD, FAINT, GOOD, Output, Status};
use crate::url_list;

pub(super) fn run(args: &Args, store: Store) -> Result<Status> {
    let (options, as_of) = (args.reading.options(), args.as_of.unwrap_or(Date::LATEST));
    let mut filter = Filter::new(store).with_options(&options).with_as_of(as_of);
    for names in iter::once(&args.agent).chain(&args.more_agents) {
        filter = match names.parse() {
            Ok(purpose) if names.to_lowercase() == *names => filter.with_purpose(purpose),
            _ => filter.with_agent(names, &args.agent_flags.agent(names)?),
        };
    }
    let mut has_url = false;
    url_list::answer_each(&args.urls, &args.layout, options.dialect(), |url, out| {
        let decision = filter.check(url)?;
        has_url = true;
        if let reason @ (Reason::NoOrigin(_) | Reason::UnusableUrl(_)) = decision.reason() {
            output::error(format_args!("{}: {reason}", output::abridged(url)));
        } else if decision.is_allowed() == (args.expect == Some(Expected::Disallowed)) {
            output::record(Status::Negative);
        }
        Ok(if args.json {
            out.json(&Explained::new(url, &decision))
        } else {
            write(out, url, &decision)
        }?)
    })?;
    ensure!(has_url || args.expect.is_none(), "--expect has no URL to check");
    Ok(Status::Success)
}

fn write(out: &mut Output, url: &[u8], decision: &Decision<'_>) -> io::Result<()> {
    let (word, style) = if decision.is_allowed() { ("allowed", GOOD) } else { ("disallowed", BAD) };
    let (style, faint) = (out.style(style), out.style(FAINT));
    write!(out, "{style}{word:10}{style:#}  {}  {faint}(", escape(url))?;
    match (decision.line(), decision.rule(), decision.reason()) {
        (Some(line), Some(rule), Reason::Rule) => {
            write!(out, "line {line}: Disallow: {}", escape(rule))
        }
        (Some(line), Some(signal), _) => write!(out, "line {line}: {}", escape(signal)),
        (.., reason) => write!(out, "{reason}"),
    }?;
    writeln!(out, "){faint:#}")?;
    if let Some(agent) = decision.agent() {
        let group = match decision.group().map(robotgate::Selection::as_str) {
            Some("named") => format!("the group for {agent}"),
            Some(_) => "the * group".into(),
            None => "no group of theirs".into(),
        };
        let agents = decision.agents().join(", ");
        writeln!(out, "  refused   {}\n  under     {}", escape(&agents), escape(&group))?;
    }
    if let Some(robots_url) = decision.robots_url() {
        let status = decision.status().map(|it| format!(", status {it}")).unwrap_or_default();
        let captured = decision.captured().map(|it| format!(", captured {it}")).unwrap_or_default();
        writeln!(out, "  from      {}{status}{captured}", escape(&robots_url))?;
    }
    Ok(())
}
