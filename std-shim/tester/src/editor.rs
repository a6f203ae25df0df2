//! What the editor shows: a file's text, lint's findings placed in it, and the boxes' edits.

use std::collections::BTreeMap;

use robotgate::analysis::Reach;
use robotgate::analysis::owner::Readings;
use robotgate::blocking::{self, Refusal, Wish};
use robotgate::lint::{self, Finding, Fix};
use robotgate::text::{self, LineIndex};
use robotgate::{Agent, Dialect, Options, Robots};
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
            let shown = match line {
                1 => lint::recode(&document.text()[..offset]).into(),
                _ => text::to_str(before),
            };
            (offset, Position { line, column: shown.encode_utf16().count() })
        };
        let fixes = findings.iter().filter_map(Finding::fix);
        let spans = findings.iter().map(Finding::span).chain(fixes.map(Fix::span));
        let positions = spans.flat_map(|span| [span.start, span.end]).map(locate).collect();
        Self { findings, positions }
    }
}

/// What came of ticking or unticking a box.
#[derive(Serialize)]
pub(crate) struct BoxEdit {
    text: String,
    /// Those that the owner's own lines still block.
    still_blocked: Vec<String>,
    /// Those that are blocked, but that the chosen dialect does not show so.
    seem_open: Vec<String>,
}

impl BoxEdit {
    pub(crate) fn new(
        file: &[u8],
        names: &[String],
        wish: Wish,
        chosen: Option<Dialect>,
    ) -> Result<Self, Refusal> {
        let edited = blocking::edit(&Robots::parse(file), names, wish)?;
        let new = Readings::parse(&edited.text, chosen, Options::DEFAULT_SIZE_LIMIT);
        let is_open = |it: Agent| new.of(&it).for_agent(&it).reach() != Reach::None;
        let open =
            names.iter().filter(|it| wish == Wish::Block && Agent::new(it).is_ok_and(is_open));
        let (text, seem_open) = (text::to_str(&edited.text).into(), open.cloned().collect());
        Ok(Self { text, still_blocked: edited.still_blocked, seem_open })
    }
}
