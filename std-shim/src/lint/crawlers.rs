//! What a file does to the crawlers it names that its author is unlikely to have meant.

use std::collections::{BTreeMap, BTreeSet};

use robotgate_core::matching::agent_names;
use robotgate_core::origin::Origin;
use robotgate_core::{Agent, Dialect, Document, Field, Record, Selection};

use super::kind::Kind;
use super::linted::{Quote, span_of};
use super::merged::stem;
use super::report::Reporter;
use crate::analysis::budget::{Budget, OverBudget};
use crate::analysis::change::ChangeKind;
use crate::analysis::diff;
use crate::analysis::reach::Reach;
use crate::crawlers::{Crawler, Purpose};
use crate::rules::Rules;
use crate::text;

/// The work that these checks may take.
const STEPS: usize = 100_000_000;

/// The search engines that few sites can do without. Others are often blocked on purpose.
const MAIN_ENGINES: [&str; 2] = ["Googlebot", "Bingbot"];

/// A crawler that has a group of its own.
struct Named<'a> {
    agent: Agent,
    is_search: bool,
    trains: bool,
    /// The first `user-agent` line that it obeys.
    agent_line: Record<'a>,
    rules: Rules,
}

impl Named<'_> {
    fn name(&self) -> &str {
        self.agent.names().next().unwrap_or_default()
    }
}

pub(super) fn check(
    document: &Document<'_>,
    reporter: &mut Reporter<'_>,
) -> Result<(), OverBudget> {
    let budget = &mut Budget::new(STEPS);
    let star = Rules::from_document(document, &Agent::ANY);
    let mut named = Vec::new();
    let values = document.records().filter(|record| record.field() == Field::UserAgent);
    let written = values.flat_map(|record| agent_names(record.value(), document.dialect()));
    let stems: BTreeSet<_> = written.map(|name| stem(name).to_ascii_lowercase()).collect();
    // Advertising crawlers, and those that fetch for a user, are not kept out as others are.
    let is_crawling = |it: &&Crawler| !matches!(it.purpose(), Purpose::Ads | Purpose::UserFetch);
    for crawler in Crawler::ALL.iter().filter(is_crawling) {
        let agent = crawler.agent();
        // This spares a pass over the file for each crawler that it cannot be naming.
        let may_be_named =
            agent.names().any(|name| stems.contains(&stem(name.as_bytes()).to_ascii_lowercase()));
        if may_be_named && agent.follows_star() && document.selection(&agent) == Selection::Named {
            budget.spend(document.text().len(), 2)?;
            let Some(agent_line) = document.records_for(&agent).next() else { continue };
            let rules = Rules::from_document(document, &agent);
            let is_search = crawler.purpose() == Purpose::Search;
            let trains = crawler.serves(Purpose::AiTraining);
            named.push(Named { agent, is_search, trains, agent_line, rules });
        }
    }
    check_signals(document, &star, &named, budget, reporter);
    named.extend(unknown_without_rules(document));
    // Where `*` is shut out, `blocks-everything` says so, and a group is there to let someone in.
    if budget.lend(|loan| star.reach_within(loan)) != Reach::None {
        check_blocked(document, &named, budget, reporter);
        if star.is_allowed("/") {
            check_dropped(document, &star, &named, budget, reporter);
        }
    }
    check_sitemaps(document, budget, reporter)
}

/// A crawler that is not a known one, and whose group has no rule. Only the last group can be such.
fn unknown_without_rules<'a>(document: &Document<'a>) -> Option<Named<'a>> {
    // Each try takes a pass over the file.
    const MAX_TRIES: usize = 8;
    let last_rule = document.records().filter(|record| record.rule().is_some()).last()?.line();
    let below = document.records().filter(|record| record.line() > last_rule);
    let agent_lines = below.filter(|record| record.field() == Field::UserAgent);
    agent_lines.take(MAX_TRIES).find_map(|agent_line| {
        let name = agent_names(agent_line.value(), Dialect::Lenient).next()?;
        let agent = Agent::ANY.or(str::from_utf8(name).ok()?).ok()?;
        let rules = Rules::from_document(document, &agent);
        let is_unknown = agent.names().all(|name| Crawler::find(name).is_none());
        let is_found = is_unknown && rules.selection() == Selection::Named && rules.is_empty();
        is_found.then_some(Named { agent, is_search: false, trains: false, agent_line, rules })
    })
}

/// Finds the rules that close the whole site to a search crawler.
fn check_blocked(
    document: &Document<'_>,
    named: &[Named<'_>],
    budget: &mut Budget,
    reporter: &mut Reporter<'_>,
) {
    let mut by_line = BTreeMap::<_, Vec<_>>::new();
    for it in named.iter().filter(|it| it.is_search) {
        if budget.lend(|loan| it.rules.reach_within(loan)) == Reach::None {
            by_line.entry(it.rules.check("/").line()).or_default().push(it);
        }
    }
    for rule in document.records() {
        let Some(mut blocked) = by_line.remove(&Some(rule.line())) else { continue };
        let is_main = |it: &&Named<'_>| MAIN_ENGINES.contains(&it.name());
        let kind = if blocked.iter().any(is_main) {
            blocked.retain(is_main);
            Kind::BlockedSearchEngine
        } else {
            Kind::BlockedSearchCrawler
        };
        let whom = blocked.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ");
        let message = format_args!("this rule closes the whole site to {whom}");
        reporter.add(kind, span_of(&rule), message).related(span_of(&blocked[0].agent_line));
    }
}

/// Finds a signal that was meant for all but binds only some.
fn check_signals(
    document: &Document<'_>,
    star: &Rules,
    named: &[Named<'_>],
    budget: &mut Budget,
    reporter: &mut Reporter<'_>,
) {
    let is_signal =
        |it: &Record<'_>| matches!(it.field(), Field::ContentSignal | Field::ContentUsage);
    let Some(first) = document.records().find(|it| is_signal(it) && it.group().is_some()) else {
        return;
    };
    let training = |rules: &Rules| rules.terms().permits("ai-train", "/");
    if training(star) == Some(false) {
        let mut by_group = BTreeMap::new();
        for it in named.iter().filter(|it| it.trains && training(&it.rules).is_none()) {
            if budget.lend(|loan| it.rules.reach_within(loan)) != Reach::None {
                by_group.entry(it.agent_line.group()).or_insert(it);
            }
        }
        for it in by_group.into_values() {
            let name = it.name();
            let message = format_args!("{name} skips the `*` group's signal against training");
            reporter.add(Kind::MissedSignal, it.agent_line.value_span(), message);
        }
    }
    let shapes_groups = |it: &Record<'_>| it.field() == Field::UserAgent || it.rule().is_some();
    let is_at_foot = !document.records().any(|it| it.line() > first.line() && shapes_groups(&it));
    let mut agents = document.records().filter(|it| it.field() == Field::UserAgent);
    if is_at_foot
        && star.terms().signals().next().is_none()
        && agents.next().is_some_and(|it| it.group() != first.group())
        && let Some(agent) = agents.find(|it| it.group() == first.group())
    {
        let name = Quote(agent.value());
        let message = format_args!("this signal binds only the last group, which is for {name}");
        reporter.add(Kind::MissedSignal, span_of(&first), message).related(span_of(&agent));
    }
}

/// Finds groups that were written as if they added to the `*` group.
fn check_dropped(
    document: &Document<'_>,
    star: &Rules,
    named: &[Named<'_>],
    budget: &mut Budget,
    reporter: &mut Reporter<'_>,
) {
    let star_rules: BTreeMap<_, _> = (document.records_for(&Agent::ANY))
        .filter(|record| record.field() == Field::Disallow && !record.value().is_empty())
        .map(|record| (record.line(), record))
        .collect();
    let star_patterns: BTreeSet<_> = star_rules.values().map(Record::value).collect();
    let mut by_group = BTreeMap::new();
    // A group for Google's news, images or video is how a site chooses what appears there.
    for it in named.iter().filter(|it| !it.name().starts_with("Googlebot-")) {
        by_group.entry(it.agent_line.group()).or_insert(it);
    }
    for named @ Named { agent, agent_line, rules, .. } in by_group.into_values() {
        // Whoever repeats most of the `*` rules, or writes many, knows that none is inherited.
        let own: BTreeSet<_> = rules.iter().map(|(rule, _)| rule.pattern()).collect();
        let repeated = own.intersection(&star_patterns).count();
        let is_aware = 2 * repeated > star_patterns.len() || own.len() > 10;
        if is_aware || is_left_open(document.records_for(agent)) {
            continue;
        }
        let changes = budget.lend(|loan| diff::compare_rules([star, rules], &[].into(), loan));
        let mut dropped = (changes.iter())
            .filter(|change| change.kind() == ChangeKind::Allowed)
            .filter(|change| matches!(change.new_value(), None | Some("/" | "/*" | "*")))
            .filter_map(|change| Some((change.url()?, star_rules.get(&change.old_line()?)?)));
        if let Some((url, rule)) = dropped.next() {
            let (name, url) = (text::escape(named.name()), Quote(url.as_bytes()));
            let message = match dropped.count() {
                0 => format!("{name} skips the `*` group, and so may fetch {url}"),
                more => format!(
                    "{name} skips the `*` group, and so may fetch {url} and {more} more of its paths"
                ),
            };
            let mut finding = reporter.add(Kind::DroppedRules, agent_line.value_span(), message);
            finding.related(span_of(rule));
        }
    }
}

/// Whether a group is only names, or says with an empty `Disallow` that nothing is disallowed.
///
/// `Allow: /` does not count, since people write it as if it added to the `*` rules.
fn is_left_open<'a>(records: impl Iterator<Item = Record<'a>> + Clone) -> bool {
    let rules = || records.clone().filter_map(|record| record.rule());
    let is_bare = records.clone().all(|record| record.field() == Field::UserAgent);
    is_bare
        || (rules().all(|rule| rule.allows() || rule.pattern().is_empty())
            && rules().any(|rule| !rule.allows()))
}

/// Finds sitemaps that a search engine may not fetch, though it may fetch some pages.
fn check_sitemaps(
    document: &Document<'_>,
    budget: &mut Budget,
    reporter: &mut Reporter<'_>,
) -> Result<(), OverBudget> {
    if document.sitemaps().next().is_none() {
        return Ok(());
    }
    let mut engines = Vec::new();
    for crawler in MAIN_ENGINES.into_iter().filter_map(Crawler::find) {
        let rules = Rules::from_document(document, &crawler.agent());
        if budget.lend(|loan| rules.reach_within(loan)) == Reach::Some {
            let wildcards = rules.iter().filter(|(rule, _)| rule.pattern().contains(&b'*')).count();
            engines.push((crawler.name(), rules, 8 + wildcards));
        }
    }
    let rules = document.records().filter(|record| record.field() == Field::Disallow);
    let spans: BTreeMap<_, _> = rules.map(|rule| (rule.line(), span_of(&rule))).collect();
    let sitemaps = document.records().filter(|record| record.field() == Field::Sitemap);
    for sitemap in sitemaps.filter(|record| Origin::of(record.value()).is_ok()) {
        for (name, rules, steps) in &engines {
            budget.spend(sitemap.value().len(), *steps)?;
            let line = rules.check(sitemap.value()).line();
            if let Some((line, rule)) = line.and_then(|line| spans.get_key_value(&line)) {
                let message = format_args!("line {line} keeps {name} from this sitemap");
                let mut finding = reporter.add(Kind::BlockedSitemap, sitemap.value_span(), message);
                finding.related(rule.clone());
                break;
            }
        }
    }
    Ok(())
}
