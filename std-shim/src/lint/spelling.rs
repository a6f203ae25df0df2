//! Near misses of a field or a known crawler.

use std::collections::{BTreeMap, BTreeSet};

use robotgate_core::matching::agent_names;
use robotgate_core::{Dialect, Document, Field};

use super::kind::Kind;
use super::linted::{Quote, span_in};
use super::merged::stem;
use super::report::Reporter;
use crate::crawlers::Crawler;
use crate::text::{is_distinct, is_within};

/// The fields with names long enough to recognise when misspelled, or inside a value.
/// `disallow` ends in `allow`, so it comes first.
pub(super) const DISTINCT_FIELDS: &[Field] = &[
    Field::UserAgent,
    Field::Disallow,
    Field::Allow,
    Field::Sitemap,
    Field::CrawlDelay,
    Field::RequestRate,
    Field::VisitTime,
    Field::ContentSignal,
    Field::ContentUsage,
    Field::CleanParam,
];

/// The field that `name` is most likely a misspelling of. A `;` or `/` in front makes a comment.
pub(super) fn nearest_field(name: &[u8]) -> Option<Field> {
    name.first().filter(|initial| initial.is_ascii_alphanumeric())?;
    let near = DISTINCT_FIELDS.iter().filter_map(|&field| {
        let correct = field.as_str().as_bytes();
        let tolerance = if correct.len() > "allow".len() { 2 } else { 1 };
        let edits = (0..=tolerance).find(|&edits| is_within(edits, name, correct))?;
        Some((edits, field))
    });
    near.min_by_key(|&(edits, _)| edits).map(|(_, field)| field)
}

/// Reports names that were meant for a known crawler which the file does not name.
pub(super) fn check_agents(document: &Document<'_>, reporter: &mut Reporter<'_>) {
    let agents = document.records().filter(|record| record.field() == Field::UserAgent);
    let names = agents.flat_map(|record| {
        let names = agent_names(record.value(), Dialect::Lenient);
        names.filter_map(move |name| Some((record, name.split(|&byte| byte == b'/').next()?)))
    });
    let known: Vec<_> = Crawler::ALL.iter().filter(|it| is_distinct(it.name())).collect();
    let (aliases, mut addressed, mut misses) = (aliases(), BTreeSet::new(), Vec::new());
    for (record, name) in names {
        addressed.extend(Crawler::find(&String::from_utf8_lossy(name)).map(Crawler::name));
        let near = known.iter().copied().filter(|it| is_within(1, name, it.name().as_bytes()));
        let near: Vec<_> = near.collect();
        let alias = aliases.get(&letters(name)).copied().filter(|_| near.is_empty());
        for crawler in near.into_iter().chain(alias) {
            let known = crawler.name();
            // `Googlebot*` does address Googlebot, and `Yandex bot` YandexBot.
            let is_own = |form: &[u8]| {
                crawler.agent().names().any(|own| form.eq_ignore_ascii_case(own.as_bytes()))
            };
            if is_own(name) || is_own(stem(name)) {
                addressed.insert(known);
            } else if alias.is_some() || name[0].eq_ignore_ascii_case(&known.as_bytes()[0]) {
                misses.push((record, name, known));
            }
        }
    }
    for (record, name, known) in misses.into_iter().filter(|miss| !addressed.contains(miss.2)) {
        let (span, quoted) = (span_in(&record, name), Quote(name));
        let message = format_args!("{quoted} is not `{known}`, so that crawler skips this group");
        let mut finding = reporter.add(Kind::MisspelledAgent, span.clone(), message);
        finding.fix("correct the spelling", span, known);
    }
}

/// The [`letters`] of what people write for a crawler: its name, that without `Bot`, or its operator.
fn aliases() -> BTreeMap<Vec<u8>, &'static Crawler> {
    let mut aliases = BTreeMap::new();
    for crawler in Crawler::ALL {
        let name = letters(crawler.name().as_bytes());
        let short = ["bot", "spider", "user"].map(|end| name.strip_suffix(end.as_bytes()));
        let short = short.into_iter().flatten().map(Vec::from);
        for alias in short.chain([letters(crawler.operator().as_bytes())]).filter(|it| it.len() > 3)
        {
            aliases.entry(alias).or_insert(crawler);
        }
        aliases.insert(name, crawler);
    }
    aliases
}

/// A name in lower case, without what people put between its words.
fn letters(name: &[u8]) -> Vec<u8> {
    let is_gap = |c: char| {
        c.is_whitespace() || matches!(c, '-' | '_' | '\u{2010}'..='\u{2015}' | '\u{2212}')
    };
    String::from_utf8_lossy(name).replace(is_gap, "").to_ascii_lowercase().into_bytes()
}
