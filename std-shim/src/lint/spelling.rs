//! Near misses of a field or a known crawler.

use std::collections::BTreeSet;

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

/// Reports names that are one slip away from a known crawler which the file does not name.
pub(super) fn check_agents(document: &Document<'_>, reporter: &mut Reporter<'_>) {
    let agents = document.records().filter(|record| record.field() == Field::UserAgent);
    let names = agents.flat_map(|record| {
        let names = agent_names(record.value(), Dialect::Lenient);
        names.filter_map(move |name| Some((record, name.split(|&byte| byte == b'/').next()?)))
    });
    let known: Vec<_> = Crawler::ALL.iter().filter(|it| is_distinct(it.name())).collect();
    let (mut addressed, mut misses) = (BTreeSet::new(), Vec::new());
    for (record, name) in names {
        for crawler in &known {
            let known = crawler.name();
            if !is_within(1, name, known.as_bytes()) {
                continue;
            }
            // `Googlebot*` does address Googlebot, and `Yandex bot` YandexBot.
            let is_own = |form: &[u8]| {
                crawler.agent().names().any(|own| form.eq_ignore_ascii_case(own.as_bytes()))
            };
            if is_own(name) || is_own(stem(name)) {
                addressed.insert(known);
            } else if name[0].eq_ignore_ascii_case(&known.as_bytes()[0]) {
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
