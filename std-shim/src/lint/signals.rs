//! Signals that a strict reader would miss, so that an opt-out is lost.

use std::ops::Range;

use robotgate_core::{Record, Signal, Signals};

use super::kind::Kind;
use super::linted::{Quote, span_in};
use super::report::Reporter;
use crate::analysis::change::own_key;
use crate::text::{is_distinct, is_within, offset_in};

/// How many pairs core reads after a path.
const MAX_PAIRS_WITH_PATH: usize = 32;

/// Reports keys that are one slip away from a known one, or that belong to the other field.
pub(super) fn check_keys(record: &Record<'_>, signals: Signals<'_>, reporter: &mut Reporter<'_>) {
    for key in signals.map(|signal| signal.key().as_bytes()) {
        let stem = key.strip_suffix(b"ing").unwrap_or(key);
        let mut known = Signal::KEYS.iter().filter(|known| is_distinct(known));
        let near = known.find(|known| is_within(1, stem, known.as_bytes()));
        let meant = near.map(|known| own_key(record.field(), known));
        if let Some(meant) = meant.filter(|meant| !key.eq_ignore_ascii_case(meant.as_bytes())) {
            let (span, quoted) = (span_in(record, key), Quote(key));
            let message = format_args!("{quoted} is not `{meant}`, so most crawlers skip it");
            let mut finding = reporter.add(Kind::MisspelledSignal, span.clone(), message);
            finding.fix("correct the spelling", span, meant);
        }
    }
}

/// Reports more pairs after a path than are read, and says whether there were.
pub(super) fn report_too_many(
    record: &Record<'_>,
    signals: &Signals<'_>,
    reporter: &mut Reporter<'_>,
) -> bool {
    let is_full =
        signals.clone().nth(MAX_PAIRS_WITH_PATH - 1).is_some_and(|it| it.path().is_some());
    if is_full {
        let message = format_args!("only {MAX_PAIRS_WITH_PATH} pairs are read after a path");
        reporter.add(Kind::MalformedValue, record.value_span(), message);
    }
    is_full
}

/// Reports pairs that have spaces or a semicolon between them.
pub(super) fn check_commas(record: &Record<'_>, signals: Signals<'_>, reporter: &mut Reporter<'_>) {
    let value = record.value();
    let (mut mended, mut copied) = (Vec::new(), 0);
    let mut signals = signals.peekable();
    while let Some(signal) = signals.next() {
        let end = offset_in(value, signal.value().as_bytes()) + signal.value().len();
        let next = signals.peek().map(|next| offset_in(value, next.key().as_bytes()));
        for start in starts_without_comma(value, end..next.unwrap_or(value.len()), next.is_some()) {
            let kept = value[..start].iter().rposition(|byte| !b"; \t".contains(byte));
            mended.extend_from_slice(&value[copied..kept.map_or(copied, |at| at + 1)]);
            mended.extend_from_slice(b", ");
            copied = start;
        }
    }
    if copied > 0 {
        mended.extend_from_slice(&value[copied..]);
        let message = "most crawlers skip signals that have no comma between them";
        let mut finding = reporter.add(Kind::MalformedValue, record.value_span(), message);
        finding.fix("add the commas", record.value_span(), mended);
    }
}

/// Where pairs start that lack a comma, in the `gap` after a signal or at its end.
fn starts_without_comma(value: &[u8], gap: Range<usize>, has_next: bool) -> Vec<usize> {
    let own = value[gap.clone()].split(|&byte| byte == b',').next().unwrap_or_default();
    // A parameter is ignored, but one that says yes or no was meant as a signal.
    let is_answer = |word: &[u8]| {
        ["yes", "no", "y", "n"]
            .iter()
            .any(|it| word.trim_ascii().eq_ignore_ascii_case(it.as_bytes()))
    };
    let parameters = own.split(|&byte| byte == b';').skip(1).map(<[u8]>::trim_ascii_start);
    let meant =
        parameters.filter(|it| it.split(|&byte| byte == b'=').nth(1).is_some_and(is_answer));
    let next = (has_next && own.len() == gap.len()).then_some(gap.end);
    meant.map(|parameter| offset_in(value, parameter)).chain(next).collect()
}
