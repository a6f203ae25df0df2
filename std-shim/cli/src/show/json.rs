//! What `robotgate show --json` prints.

use std::borrow::Cow;

use robotgate::analysis::owner::{Asked, Readings, Standing, is_for_the_site};
use robotgate::text::to_str;
use robotgate::{Agent, Field, Record, Robots};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct File<'a> {
    dialect: &'static str,
    groups: Vec<Group<'a>>,
    #[serde(flatten)]
    site: Site<'a>,
}

#[derive(Serialize)]
struct Group<'a> {
    agents: Vec<Cow<'a, str>>,
    rules: Vec<Rule<'a>>,
    /// Its other records, such as crawl delays.
    records: Vec<Other<'a>>,
}

#[derive(Serialize)]
pub(super) struct ForAgent<'a> {
    agent: String,
    #[serde(flatten)]
    standing: Standing,
    rules: Vec<Rule<'a>>,
    #[serde(flatten)]
    asked: Asked,
    request_rates: Vec<RequestRate>,
    visit_times: Vec<String>,
    #[serde(flatten)]
    site: Site<'a>,
}

#[derive(Serialize)]
struct Site<'a> {
    sitemaps: Vec<Cow<'a, str>>,
    /// The records that belong to no group.
    records: Vec<Other<'a>>,
    truncated: bool,
}

#[derive(Serialize)]
struct Rule<'a> {
    line: usize,
    allow: bool,
    pattern: Cow<'a, str>,
}

#[derive(Serialize)]
struct Other<'a> {
    line: usize,
    field: Cow<'a, str>,
    value: Cow<'a, str>,
    /// Whether the field is known and its value is well formed.
    understood: bool,
}

#[derive(Serialize)]
struct RequestRate {
    requests: u32,
    seconds: u64,
    window: Option<String>,
}

impl<'a> File<'a> {
    pub(super) fn new(robots: &'a Robots) -> Self {
        let is_other = |record: &&Record<'_>| {
            !is_for_the_site(record) && !is_rule(record) && record.field() != Field::UserAgent
        };
        let groups = robots.groups().map(|group| Group {
            agents: group.agents().map(to_str).collect(),
            rules: rules(group.records().iter().copied()),
            records: group.records().iter().filter(is_other).map(Other::new).collect(),
        });
        let site = Site::new(robots, robots.document().is_truncated());
        Self { dialect: robots.options().dialect().as_str(), groups: groups.collect(), site }
    }
}

impl<'a> ForAgent<'a> {
    pub(super) fn new(file: &'a Readings, agent: &Agent) -> Self {
        let document = file.of(agent).document();
        let terms = document.terms(agent);
        let request_rates = terms.request_rates().map(|rate| RequestRate {
            requests: rate.requests(),
            seconds: rate.period().as_secs(),
            window: rate.window().map(|window| window.to_string()),
        });
        Self {
            agent: agent.to_string(),
            standing: file.standings(&[*agent]).remove(0),
            rules: rules(document.records_for(agent)),
            request_rates: request_rates.collect(),
            visit_times: terms.visit_times().map(|window| window.to_string()).collect(),
            asked: document.terms(agent).into(),
            site: Site::new(file.of(agent), file.general.document().is_truncated()),
        }
    }
}

impl<'a> Site<'a> {
    fn new(robots: &'a Robots, truncated: bool) -> Self {
        let is_loose = |record: &Record<'_>| {
            record.field() != Field::Sitemap
                && (is_for_the_site(record) || record.group().is_none())
        };
        Self {
            sitemaps: robots.sitemaps().map(to_str).collect(),
            records: robots.records().filter(is_loose).map(|record| Other::new(&record)).collect(),
            truncated,
        }
    }
}

impl<'a> Other<'a> {
    fn new(record: &Record<'a>) -> Self {
        let is_known = record.field() != Field::Unknown;
        Self {
            line: record.line(),
            field: if is_known { record.field().as_str().into() } else { to_str(record.name()) },
            value: to_str(record.value()),
            understood: is_known && record.parsed().is_some(),
        }
    }
}

fn is_rule(record: &Record<'_>) -> bool {
    matches!(record.field(), Field::Allow | Field::Disallow)
}

fn rules<'a>(records: impl Iterator<Item = Record<'a>>) -> Vec<Rule<'a>> {
    let rule = |record: Record<'a>| Rule {
        line: record.line(),
        allow: record.field() == Field::Allow,
        pattern: to_str(record.value()),
    };
    records.filter(is_rule).map(rule).collect()
}
