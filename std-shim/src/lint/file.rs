//! Faults of the file as a whole, and records that end up in the wrong group or in none.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use robotgate_core::matching::agent_names;
use robotgate_core::{Dialect, Document, Field, Line, Problem, Record};

use super::kind::Kind;
use super::linted::{Linted, Quote, span_of};
use super::report::{Report, Reporter};
use crate::robots::{Group, Robots};

/// Breaks where the text is not worth reading line by line.
pub(super) fn check_format(
    robots: &Robots,
    linted: &Linted<'_>,
    reporter: &mut Reporter<'_>,
) -> ControlFlow<()> {
    let document = robots.document();
    let text = document.text();
    let problem = document.problem();
    if problem == Some(Problem::Utf16) || robots.was_converted() {
        reporter.add(Kind::Utf16, 0..0, "the file is UTF-16, not UTF-8");
    }
    match problem {
        Some(Problem::Utf16) => return ControlFlow::Break(()),
        Some(Problem::Html) => {
            let start = text.iter().position(|&byte| byte == b'<').unwrap_or(0);
            reporter.add(Kind::Html, start..start + 1, "this is a web page, not a robots.txt file");
        }
        Some(problem) if is_hopeless(problem, &linted.read_as(Dialect::Lenient)) => {
            reporter.add(Kind::NotRobotsTxt, 0..0, format_args!("this {problem}"));
            return ControlFlow::Break(());
        }
        _ => {}
    }
    if document.is_truncated() {
        let limit = robots.options().size_limit();
        let message = format_args!("the file passes {limit} bytes, and is ignored from here on");
        reporter.add(Kind::TooLarge, text.len()..text.len(), message);
    }
    ControlFlow::Continue(())
}

/// Whether findings on single lines would not help. A few stray lines may be records gone wrong.
fn is_hopeless(problem: Problem, document: &Document<'_>) -> bool {
    let is_stray =
        |line: &Line<'_>| line.record().is_none() && !line.content().trim_ascii().is_empty();
    let lacks_records = document.records().all(|record| record.field() == Field::Unknown);
    match problem {
        Problem::Binary => lacks_records,
        Problem::NoRules => {
            lacks_records && document.lines().filter(is_stray).nth(Report::MAX_PER_KIND).is_some()
        }
        _ => true,
    }
}

pub(super) fn check_groups(robots: &Robots, linted: &Linted<'_>, reporter: &mut Reporter<'_>) {
    check_preamble(robots, linted, reporter);
    for group in robots.groups() {
        check_joined(&group, robots.options().dialect(), linted, reporter);
    }
}

fn check_preamble(robots: &Robots, linted: &Linted<'_>, reporter: &mut Reporter<'_>) {
    let preamble = robots.records().take_while(|record| record.group().is_none());
    let mut rules = preamble.clone().filter(has_pattern);
    if let Some(first) = rules.next() {
        let message = match rules.count() {
            0 => "this rule comes before any `User-agent` line".into(),
            more => format!("this rule and {more} more come before any `User-agent` line"),
        };
        let start = linted.lines.span_with_end(first.line()).start;
        let opening = format!("User-agent: *{}", linted.newline);
        let mut finding = reporter.add(Kind::RuleBeforeAgent, span_of(&first), message);
        finding.fix("address every crawler", start..start, opening);
    }
    for term in preamble.filter(|record| record.field().is_term()) {
        let quoted = Quote(term.name());
        let message = format_args!("{quoted} comes before any `User-agent` line");
        reporter.add(Kind::TermBeforeAgent, span_of(&term), message);
    }
}

/// Finds agents that have records of their own, and yet take the rules of the agents below them.
fn check_joined(
    group: &Group<'_>,
    dialect: Dialect,
    linted: &Linted<'_>,
    reporter: &mut Reporter<'_>,
) {
    let is_agent = |record: &Record<'_>| record.field() == Field::UserAgent;
    let records = group.records();
    let Some(rule) = records.iter().find(|record| has_pattern(record)) else { return };
    let sections = records.chunk_by(|above, below| is_agent(above) || !is_agent(below));
    let sections: Vec<_> = sections.collect();
    let Some((last, earlier)) = sections.split_last() else { return };

    let names = |record: &Record<'_>| {
        agent_names(record.value(), dialect).map(<[u8]>::to_ascii_lowercase).collect::<Vec<_>>()
    };
    let addressed: BTreeSet<_> = last.iter().filter(|it| is_agent(it)).flat_map(names).collect();
    for section in earlier {
        let mut agents = section.iter().take_while(|record| is_agent(record));
        let is_joined = |agent: &&Record<'_>| !names(agent).iter().all(|it| addressed.contains(it));
        let (Some(agent), Some(end)) = (agents.find(is_joined), section.last()) else { continue };
        let (name, other, line) = (Quote(agent.value()), Quote(last[0].value()), rule.line());
        let message = format_args!("{name} also gets the rules for {other}, from line {line} on");
        let after = linted.lines.span_with_end(end.line()).end;
        reporter.add(Kind::JoinedAgents, agent.value_span(), message).related(span_of(rule)).fix(
            "end its group with an empty rule",
            after..after,
            format!("Disallow:{}", linted.newline),
        );
    }
}

fn has_pattern(record: &Record<'_>) -> bool {
    record.rule().is_some_and(|rule| !rule.pattern().is_empty())
}
