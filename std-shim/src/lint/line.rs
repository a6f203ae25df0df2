//! Reads each line for what its author meant: its field, its colon, and lines with no record.

use std::ops::Range;

use robotgate_core::{Dialect, Field, Line, Record};

use super::kind::Kind;
use super::linted::{Linted, Quote, capitalised, has_scheme, span_of};
use super::report::Reporter;
use super::spelling::{DISTINCT_FIELDS, nearest_field};
use super::{characters, value};

pub(super) fn check(linted: &Linted<'_>, reporter: &mut Reporter<'_>) {
    let document = linted.read_as(Dialect::Lenient);
    let is_html = document.is_html();
    let has_conflict = document.lines().any(|line| is_marker(&line, b"<>"));
    let mut googles_lines = linted.read_as(Dialect::Google).lines().peekable();
    for line in document.lines() {
        // Google's dialect has one record to a line, which is the first.
        let googles_line = googles_lines.next_if(|it| it.number() == line.number());
        let for_google = googles_line.and_then(|it| it.record());
        let known = line.record().filter(|record| record.field() != Field::Unknown);
        if has_conflict && is_marker(&line, b"<|=>") {
            reporter.add(
                Kind::ConflictMarker,
                line.span(),
                "a merge conflict was left in the file",
            );
        } else if !is_html && is_template(&line) {
            reporter.add(Kind::Template, line.span(), "this line belongs to a template");
        } else if let Some(record) = known {
            if googles_line.is_none() {
                report_shared_line(&line, &record, linted, reporter);
            }
            characters::check_encoding(&line, reporter);
            check_record(&line, &record, for_google, linted, reporter);
        } else if !is_html {
            characters::check_encoding(&line, reporter);
            check_stray(&line, for_google, reporter);
        }
    }
}

/// Whether a program is to fill `line` in, or to choose by it which lines are served.
pub(super) fn is_template(line: &Line<'_>) -> bool {
    const TAGS: &[&str] = &["{{", "{%", "<%", "<?php", "<?=", "[%", "${", "<!--#"];
    const STATEMENTS: &[&str] = &["@if", "@else", "@end", "% if", "%if", "{if", "{/", "{#", "<#"];
    let (text, content) = (line.text().trim_ascii(), line.content());
    // A `#` is part of some tags, and does not start a comment there.
    let is_in_line = |tag: &str| {
        let mut starts = line.text().windows(tag.len()).take(content.len());
        starts.any(|it| it == tag.as_bytes())
    };
    // Sites block the broken links that their pages' templates leave, as in `Disallow: /*{{url}}`.
    let is_literal = |tag: &str| {
        let start = content.split(|&byte| byte == b'{').next().unwrap_or_default();
        let is_agent = line.record().is_some_and(|it| it.field() == Field::UserAgent);
        tag == "{{" && start.contains(&b'*') && !is_agent
    };
    (line.number() == 1 && text == b"---")
        || STATEMENTS.iter().any(|it| text.starts_with(it.as_bytes()))
        || TAGS.iter().any(|tag| is_in_line(tag) && !is_literal(tag))
}

fn report_shared_line(
    line: &Line<'_>,
    record: &Record<'_>,
    linted: &Linted<'_>,
    reporter: &mut Reporter<'_>,
) {
    let (span, before) = (span_of(record), &linted.text[..line.span().start]);
    let quoted = Quote(&linted.text[span.clone()]);
    let message = format_args!("most crawlers read {quoted} as part of the value before it");
    let gap = before.trim_ascii_end().len()..span.start;
    let mut finding = reporter.add(Kind::SeveralRecords, span, message);
    finding.fix("give each record a line", gap, linted.newline);
}

/// Whether `line` is one of git's conflict markers: one of `signs` seven times, and any label.
fn is_marker(line: &Line<'_>, signs: &[u8]) -> bool {
    let (marker, label) = line.text().split_at_checked(7).unwrap_or_default();
    matches!(label, [] | [b' ', ..]) && signs.iter().any(|&sign| marker == [sign; 7])
}

fn check_record(
    line: &Line<'_>,
    record: &Record<'_>,
    for_google: Option<Record<'_>>,
    linted: &Linted<'_>,
    reporter: &mut Reporter<'_>,
) {
    check_spelling(record, for_google, reporter);
    check_colon(record, linted, reporter);
    // A value that one of these has spoiled would only give more findings for the same fault.
    let is_spoiled = characters::report_garbled(line, reporter)
        || characters::report_invisible(line, reporter)
        || characters::report_markup(record, reporter)
        || characters::report_curly_quotes(record, reporter)
        || report_several_records(record, linted, reporter);
    if is_spoiled {
        return;
    }
    let (start, end) = (record.value_span().start, record.value_span().end);
    if let Some(cut) = for_google.map(|record| record.value_span().end)
        && (start..end).contains(&cut)
    {
        reporter.add(Kind::LongLine, cut..end, "Google ignores the end of this line");
    }
    match record.field() {
        Field::UserAgent => value::check_agent(record, linted, reporter),
        Field::Allow | Field::Disallow => value::check_pattern(record, linted, reporter),
        _ => value::check_other(record, reporter),
    }
}

fn check_spelling(
    record: &Record<'_>,
    for_google: Option<Record<'_>>,
    reporter: &mut Reporter<'_>,
) {
    if !record.name().eq_ignore_ascii_case(record.field().as_str().as_bytes()) {
        let start = record.name_span().start;
        report_misspelling(record.name(), start, record.field(), for_google, reporter);
    }
}

fn report_misspelling(
    name: &[u8],
    start: usize,
    meant: Field,
    for_google: Option<Record<'_>>,
    reporter: &mut Reporter<'_>,
) {
    let is_forgiven = for_google.is_some_and(|record| record.field() == meant);
    let effect = if is_forgiven { "some crawlers skip" } else { "most crawlers skip" };
    let (span, name, correct) = (start..start + name.len(), Quote(name), capitalised(meant));
    let message = format!("{name} should be `{correct}`, so {effect} this line");
    let mut finding = reporter.add(Kind::MisspelledField, span.clone(), message);
    finding.fix("correct the spelling", span, correct);
}

fn check_colon(record: &Record<'_>, linted: &Linted<'_>, reporter: &mut Reporter<'_>) {
    let gap = record.name_span().end..record.value_span().start;
    if !linted.text[gap.clone()].contains(&b':') {
        report_missing_colon(record.name(), gap, reporter);
    }
}

fn report_missing_colon(name: &[u8], gap: Range<usize>, reporter: &mut Reporter<'_>) {
    let quoted = Quote(name);
    let message = format_args!("{quoted} is not followed by `:`");
    reporter.add(Kind::MissingColon, gap.clone(), message).fix("add the colon", gap, ": ");
}

/// Reports records that have run into this one's value, and says whether there were any.
fn report_several_records(
    record: &Record<'_>,
    linted: &Linted<'_>,
    reporter: &mut Reporter<'_>,
) -> bool {
    let value = record.value();
    let colons = (0..value.len()).filter(|&at| value[at] == b':');
    let starts: Vec<_> = colons.filter_map(|colon| record_start(value, colon)).collect();
    let Some(&first) = starts.first() else { return false };

    let kept = value[..first].trim_ascii_end().len();
    let ends = starts[1..].iter().copied().chain([value.len()]);
    let lines = starts.iter().zip(ends).map(|(&start, end)| value[start..end].trim_ascii_end());
    let replacement = lines.flat_map(|line| [linted.newline.as_bytes(), line]).collect::<Vec<_>>();
    let (start, end) = (record.value_span().start, record.value_span().end);
    let quoted = Quote(&value[first..]);
    let message = format_args!("{quoted} is read as part of the value");
    let mut finding = reporter.add(Kind::SeveralRecords, start + first..end, message);
    finding.fix("give each record a line", start + kept..end, replacement.concat());
    true
}

/// Where the field before a `colon` in `value` starts, if it is one rather than part of a path.
fn record_start(value: &[u8], colon: usize) -> Option<usize> {
    let start = DISTINCT_FIELDS.iter().map(|field| field.as_str().as_bytes()).find_map(|name| {
        let start = colon.checked_sub(name.len())?;
        value[start..colon].eq_ignore_ascii_case(name).then_some(start)
    })?;
    let starts_word = value[..start].last().is_none_or(u8::is_ascii_whitespace);
    let has_value = matches!(value[colon + 1..], [b' ' | b'\t' | b'/' | b'*', ..]);
    (starts_word || has_value).then_some(start)
}

/// Rules that belong in a page's meta tag.
const PAGE_RULES: &[&str] = &["noindex", "nofollow", "noarchive", "nosnippet"];

/// Checks a line that holds no known record.
fn check_stray(line: &Line<'_>, for_google: Option<Record<'_>>, reporter: &mut Reporter<'_>) {
    if characters::looks_blank(line)
        || characters::report_garbled(line, reporter)
        || characters::report_invisible(line, reporter)
    {
        return;
    }
    let text = line.content().trim_ascii();
    let start = line.span().start + line.text().len() - line.text().trim_ascii_start().len();
    if report_lost_record(text, start, reporter) {
        return;
    }
    let name = text.iter().position(|&byte| byte == b':').map(|at| text[..at].trim_ascii_end());
    if let Some((name, meant)) = name.zip(name.and_then(nearest_field)) {
        return report_misspelling(name, start, meant, for_google, reporter);
    }
    let span = start..start + text.len();
    match line.record() {
        _ if has_scheme(text) => {
            let mut finding = reporter.add(Kind::UnreadableLine, span, "this URL has no field");
            if text.to_ascii_lowercase().windows("sitemap".len()).any(|word| word == b"sitemap") {
                finding.fix("declare it as a sitemap", start..start, "Sitemap: ");
            }
        }
        Some(record) => report_unknown(&record, for_google, reporter),
        None if text.starts_with(b"/") && !text.starts_with(b"//") => {
            reporter.add(Kind::UnreadableLine, span, "this path has no `Allow:` or `Disallow:`");
        }
        None => {
            let is_tag = matches!(text, [b'<', next, ..] if *next != b'<');
            let what = if is_tag { "HTML" } else { "not a record" };
            let quoted = Quote(text);
            let message = format_args!("{quoted} is {what}");
            let mut finding = reporter.add(Kind::UnreadableLine, span, message);
            finding.fix("make it a comment", start..start, "# ");
        }
    }
}

fn report_unknown(
    record: &Record<'_>,
    for_google: Option<Record<'_>>,
    reporter: &mut Reporter<'_>,
) {
    let (name, span) = (Quote(record.name()), record.name_span());
    if PAGE_RULES.iter().any(|rule| record.name().eq_ignore_ascii_case(rule.as_bytes())) {
        reporter.add(Kind::Noindex, span, format_args!("{name} has no effect in robots.txt"));
    } else if let Some(read) = for_google.filter(|record| record.field() != Field::Unknown) {
        let read = capitalised(read.field());
        let message = format_args!("{name} is not a known field, but Google takes it for `{read}`");
        reporter.add(Kind::UnknownField, span, message);
    } else {
        reporter.add(Kind::UnknownField, span, format_args!("{name} is not a known field"));
    }
}

/// Reports a line like `Disallow=/a`, which even the lenient dialect skips, if `text` is one.
fn report_lost_record(text: &[u8], start: usize, reporter: &mut Reporter<'_>) -> bool {
    let name_len = text.iter().take_while(|&&byte| byte.is_ascii_alphabetic() || byte == b'-');
    let (name, rest) = text.split_at(name_len.count());
    let (gap, value) =
        rest.split_at(rest.iter().take_while(|byte| b" \t=;".contains(byte)).count());
    // Prose such as "Allow all crawlers" is a comment that lacks its `#`.
    let is_record = match Field::from_name(name, Dialect::Lenient) {
        Field::Unknown => false,
        Field::UserAgent => !value.contains(&b':'),
        Field::Allow | Field::Disallow => matches!(value, [] | [b'/' | b'*', ..]),
        _ => has_scheme(value) || value.first().is_some_and(u8::is_ascii_digit),
    };
    if is_record {
        let name_end = start + name.len();
        report_missing_colon(name, name_end..name_end + gap.len(), reporter);
    }
    is_record
}
