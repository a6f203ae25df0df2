//! What the editor shows: a file's text, and lint's findings placed in it.

use std::collections::BTreeMap;

use robotgate::Robots;
use robotgate::lint::{self, Finding, Fix};
use robotgate::text::{self, LineIndex};
use serde::Serialize;

/// A whole file, ready to edit.
#[derive(Serialize)]
pub(crate) struct Decoded {
    text: String,
    /// Whether the file was not UTF-8, so that saving the text changes its encoding.
    is_recoded: bool,
}

impl Decoded {
    pub(crate) fn new(file: &[u8]) -> Self {
        let text = lint::recode(file);
        let unmarked = file.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(file);
        Self { is_recoded: text.as_bytes() != unmarked, text }
    }
}

#[derive(Serialize)]
pub(crate) struct Findings {
    findings: Vec<Finding>,
    /// Where each offset is that starts or ends a finding or a fix.
    positions: BTreeMap<usize, Position>,
}

/// A line from 1, and the UTF-16 units before a place on it, as JavaScript counts them.
#[derive(Serialize)]
struct Position {
    line: usize,
    column: usize,
}

impl Findings {
    pub(crate) fn new(robots: &Robots) -> Self {
        let (findings, document) = (robots.lint().findings().to_vec(), robots.document());
        let lines = LineIndex::new(&document);
        let locate = |offset| {
            let line = lines.number_at(offset);
            let before = document.text().get(lines.span(line).start..offset).unwrap_or_default();
            (offset, Position { line, column: text::to_str(before).encode_utf16().count() })
        };
        let fixes = findings.iter().filter_map(Finding::fix);
        let spans = findings.iter().map(Finding::span).chain(fixes.map(Fix::span));
        let positions = spans.flat_map(|span| [span.start, span.end]).map(locate).collect();
        Self { findings, positions }
    }
}
