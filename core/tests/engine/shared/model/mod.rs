//! A slow, obvious robots.txt engine that shares no code with the real one.

mod lines;
mod patterns;

use robotgate_core::Dialect;

use self::lines::{Kind, Record};
#[allow(unused_imports)]
pub(crate) use self::patterns::RESOLVES_DOTS;
use super::{Answer, Scenario};

#[derive(Default)]
struct Group {
    agents: Vec<Vec<u8>>,
    rules: Vec<Record>,
}

/// The answer about each URL.
pub(crate) fn answers(scenario: &Scenario) -> Vec<Answer> {
    let rules = rules(scenario);
    let dialect = scenario.options.dialect();
    let is_barred = dialect == Dialect::Lenient && lines::is_utf16(&scenario.text, dialect);
    let bar = |answer: Answer| match answer.reason {
        "no_rule" if is_barred => Answer { is_allowed: false, reason: "utf16", ..answer },
        _ => answer,
    };
    scenario.urls.iter().map(|url| bar(answer(&rules, url, dialect))).collect()
}

fn rules(Scenario { text, agent, options, .. }: &Scenario) -> Vec<Record> {
    let dialect = options.dialect();
    let mut groups: Vec<Group> = Vec::new();
    for record in lines::records(text, options) {
        if record.kind == Kind::Agent && groups.last().is_none_or(|last| !last.rules.is_empty()) {
            groups.push(Group::default());
        }
        match (groups.last_mut(), record.kind) {
            (Some(group), Kind::Agent) if dialect == Dialect::Lenient => {
                let names = record.value.split(|&byte| byte == b',');
                group.agents.extend(names.map(|name| lines::trim(name, dialect).to_vec()));
            }
            (Some(group), Kind::Agent) => group.agents.push(record.value),
            (Some(group), Kind::Allow | Kind::Disallow) => group.rules.push(record),
            _ => {}
        }
    }
    for name in agent.names().map(Some).chain(agent.follows_star().then_some(None)) {
        let fits = |value: &Vec<u8>| match name {
            Some(name) => is_named(value, name, dialect),
            None => value.strip_prefix(b"*").is_some_and(|rest| {
                rest.is_empty() || lines::spaces(dialect).any(|space| rest.starts_with(space))
            }),
        };
        let chosen: Vec<_> = groups.iter().filter(|group| group.agents.iter().any(fits)).collect();
        if !chosen.is_empty() {
            return chosen.into_iter().flat_map(|group| group.rules.clone()).collect();
        }
    }
    Vec::new()
}

fn is_named(value: &[u8], name: &str, dialect: Dialect) -> bool {
    let (value, name) = (value.to_ascii_lowercase(), name.to_ascii_lowercase().into_bytes());
    let is_token = |byte: &u8| byte.is_ascii_alphabetic() || b"-_".contains(byte);
    if dialect == Dialect::Google {
        value.into_iter().take_while(is_token).eq(name)
    } else {
        value.starts_with(&name)
            && !value.get(name.len()).is_some_and(|next| is_token(next) || next.is_ascii_digit())
    }
}

fn answer(rules: &[Record], url: &[u8], dialect: Dialect) -> Answer {
    let because = |reason, is_allowed| Answer { is_allowed, reason, rule: None, line: None };
    if url.len() > 16_384 {
        return because("url_too_long", false);
    }
    let Some(path) = patterns::path(url, dialect) else { return because("ambiguous_url", false) };
    if dialect != Dialect::Google && patterns::spell(&path, false, false) == b"/robots.txt" {
        return because("robots_txt", true);
    }
    let ranked = rules.iter().filter_map(|rule| {
        let allows = rule.kind == Kind::Allow;
        Some((patterns::rank(&rule.value, allows, &path, dialect)?, allows, rule))
    });
    // Of equals, the last is taken.
    match ranked.rev().max_by_key(|&(len, allows, _)| (len, allows)) {
        Some((_, allows, rule)) => Answer {
            rule: Some(rule.value.clone()),
            line: Some(rule.line),
            ..because("rule", allows)
        },
        None => because("no_rule", true),
    }
}
