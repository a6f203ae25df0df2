//! The plain output: findings as a compiler would show them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level as Label, Patch, Renderer, Snippet};
use robotgate::lint::{Fix, Kind, Level};
use robotgate::text;

use super::diagnostic::{Diagnostic, describe_fix};
use super::excerpt::{self, Lines};
use crate::output::{HEADING, Output};

/// A fix that writes more lines than this is described, but not shown.
const MAX_FIX_LINES: usize = 8;

/// Where explanations are wrapped, so that they fit 80 columns with their margin.
const TEXT_WIDTH: usize = 68;

/// Writes a file's findings, and then their counts. Notes are only counted, unless `shows_notes`.
pub(super) fn write_file(
    out: &mut Output,
    file: &str,
    all: &[Diagnostic<'_>],
    shows_notes: bool,
) -> io::Result<()> {
    let (mut explained, mut folded, mut levels) = (BTreeSet::new(), Vec::new(), Vec::new());
    for diagnostic @ Diagnostic { finding, .. } in all {
        let count = 1 + finding.omitted();
        levels.push((Reverse(finding.level()), count));
        if shows_notes || finding.level() != Level::Note {
            write_finding(out, diagnostic, explained.insert(finding.kind()))?;
        } else {
            folded.push((finding.kind(), count));
        }
    }
    if !folded.is_empty() {
        writeln!(out, "Notes, which --notes shows: {}", tally(folded))?;
    }
    let phrases = totals(levels).map(|(Reverse(level), count)| {
        format!("{count} {level}{}", if count == 1 { "" } else { "s" })
    });
    let summary = phrases.collect::<Vec<_>>().join(", ");
    let summary = if all.is_empty() { "no findings" } else { &summary };
    let bold = out.style(HEADING);
    writeln!(out, "{bold}{}{bold:#}: {summary}", text::escape(file))
}

/// Each kind's total, as in `1 noindex, 2 duplicate-rule`.
pub(super) fn tally(counts: impl IntoIterator<Item = (Kind, usize)>) -> String {
    totals(counts).map(|(kind, count)| format!("{count} {kind}")).collect::<Vec<_>>().join(", ")
}

/// The sum of each key's counts, in the order of the keys.
fn totals<K: Ord>(
    counts: impl IntoIterator<Item = (K, usize)>,
) -> impl Iterator<Item = (K, usize)> {
    let mut totals = BTreeMap::new();
    for (key, count) in counts {
        *totals.entry(key).or_default() += count;
    }
    totals.into_iter()
}

/// Writes a kind for `--list`.
pub(super) fn write_kind(out: &mut Output, kind: Kind, level: &str) -> io::Result<()> {
    let bold = out.style(HEADING);
    let explanation = textwrap::indent(&textwrap::fill(kind.explanation(), TEXT_WIDTH), "    ");
    writeln!(out, "{bold}{kind}{bold:#} ({level})\n{explanation}")
}

fn write_finding(out: &mut Output, diagnostic: &Diagnostic<'_>, explains: bool) -> io::Result<()> {
    let mut groups = vec![describe(diagnostic, explains)];
    groups.extend(diagnostic.finding.fix().map(|fix| suggest(fix, diagnostic.lines)));
    let has_colour = !out.style(HEADING).is_plain();
    let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() };
    writeln!(out, "{}\n", renderer.render(&groups))
}

fn describe<'a>(diagnostic: &'a Diagnostic<'_>, explains: bool) -> Group<'a> {
    let Diagnostic { finding, lines, .. } = diagnostic;
    let label = match finding.level() {
        Level::Error => Label::ERROR,
        Level::Warning => Label::WARNING,
        _ => Label::NOTE,
    };
    let file = text::escape(diagnostic.file).to_string();
    let snippet = |span, kind: AnnotationKind| {
        let place = lines.place(span);
        let (text, span) = place.excerpt();
        Snippet::source(text).path(file.clone()).line_start(place.line).annotation(kind.span(span))
    };
    let related = finding.related_span().map(|span| snippet(span, AnnotationKind::Context));

    let explanation = explains.then(|| textwrap::fill(finding.kind().explanation(), TEXT_WIDTH));
    let notes =
        explanation.into_iter().chain(diagnostic.omission()).map(|note| Label::NOTE.message(note));
    let title = label.primary_title(finding.message()).id(finding.name());
    title
        .element(snippet(finding.span(), AnnotationKind::Primary))
        .elements(related)
        .elements(notes)
}

fn suggest<'a>(fix: &'a Fix, lines: &Lines<'_>) -> Group<'a> {
    let help = Group::with_title(Label::HELP.secondary_title(describe_fix(fix)));
    let place = lines.place(fix.span());
    let line_end = if fix.replacement().contains(&b'\n') { b'\n' } else { b'\r' };
    let new_lines: Vec<_> = fix.replacement().split(|&byte| byte == line_end).collect();
    if fix.replacement().is_empty() || !place.is_short() || new_lines.len() > MAX_FIX_LINES {
        return help;
    }
    let new_lines = new_lines.iter().map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let replacement = new_lines.map(excerpt::printable).collect::<Vec<_>>().join("\n");
    let (text, span) = place.excerpt();
    help.element(Snippet::source(text).line_start(place.line).patch(Patch::new(span, replacement)))
}
