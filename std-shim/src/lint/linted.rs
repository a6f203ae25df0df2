//! The text under review, and how to quote and edit it.

use std::fmt;
use std::ops::Range;

use robotgate_core::origin::{Origin, OriginError};
use robotgate_core::{Dialect, Document, Field, Options, Record};

use crate::text::{self, LineIndex, offset_in};

/// The part of a file that counts, and where its lines start.
pub(super) struct Linted<'a> {
    pub(super) text: &'a [u8],
    /// The line end that fixes write: the file's first.
    pub(super) newline: &'static str,
    pub(super) lines: LineIndex<'a>,
}

impl<'a> Linted<'a> {
    pub(super) fn new(document: &Document<'a>) -> Self {
        let text = document.text();
        let lines = LineIndex::new(document);
        let newline = match text[lines.span_with_end(1)] {
            [.., b'\r', b'\n'] => "\r\n",
            [.., b'\r'] => "\r",
            _ => "\n",
        };
        Self { text, newline, lines }
    }

    /// The same text, as `dialect` reads it.
    pub(super) fn read_as(&self, dialect: Dialect) -> Document<'a> {
        let options = Options::new().with_dialect(dialect).with_size_limit(self.text.len());
        Document::new_with(self.text, &options)
    }

    /// Whether no two records share a line, so that a line's number stands for its rule.
    pub(super) fn has_plain_lines(&self) -> bool {
        let mut lines = self.read_as(Dialect::Lenient).lines().zip(1..);
        lines.all(|(line, place)| line.number() == place)
    }

    /// `values` joined so that each after the first is a new record of `field`.
    pub(super) fn one_a_line(&self, field: Field, values: &[&[u8]]) -> Vec<u8> {
        values.join(format!("{}{}: ", self.newline, capitalised(field)).as_bytes())
    }
}

/// From a record's name to the end of its value.
pub(super) fn span_of(record: &Record<'_>) -> Range<usize> {
    record.name_span().start..record.value_span().end
}

/// Where `part`, a slice of the record's value, is in the file.
pub(super) fn span_in(record: &Record<'_>, part: &[u8]) -> Range<usize> {
    let start = record.value_span().start + offset_in(record.value(), part);
    start..start + part.len()
}

/// A field's name as files usually write it.
pub(super) fn capitalised(field: Field) -> String {
    let (initial, rest) = field.as_str().split_at(1);
    match field {
        Field::ContentSignal => "Content-Signal".into(),
        Field::ContentUsage => "Content-Usage".into(),
        _ => initial.to_ascii_uppercase() + rest,
    }
}

/// Displays the start of some text from the file, in backticks and safe for a terminal.
pub(super) struct Quote<'a>(pub(super) &'a [u8]);

impl fmt::Display for Quote<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 60;
        let text = String::from_utf8_lossy(self.0);
        match text.char_indices().nth(SHOWN) {
            Some((end, _)) => write!(f, "`{:#}...`", text::escape(&text[..end])),
            None => write!(f, "`{:#}`", text::escape(&*text)),
        }
    }
}

/// Whether `value` starts with `scheme://`.
pub(super) fn has_scheme(value: &[u8]) -> bool {
    Origin::of(value) != Err(OriginError::NoScheme)
}
