//! A row as cells, and what a cell holds.
//!
//! The csv crate is not used, since it forgives the stray quotes that join one row to the next.

use std::borrow::Cow;
use std::path::Path;

use memchr::memchr;
use robotgate::origin::{Origin, OriginError};

pub(super) const DELIMITERS: [u8; 3] = *b"\t;,";

/// What a list holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Urls,
    /// URLs, in rows that are wanted whole. They may be JSON Lines.
    Rows,
    Paths,
}

impl Kind {
    /// Whether `text` is surely an entry, and no title or header.
    pub(super) fn is_entry(self, text: &[u8]) -> bool {
        match self {
            Self::Urls | Self::Rows => text.starts_with(b"/") || has_scheme(text),
            Self::Paths => str::from_utf8(text).is_ok_and(|path| Path::new(path).exists()),
        }
    }
}

pub(super) fn has_scheme(text: &[u8]) -> bool {
    Origin::of(text) != Err(OriginError::NoScheme)
}

/// Why a row cannot be read as CSV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quote {
    /// The last cell's quote is not closed, so the row may go on in the next line.
    Open,
    /// A cell goes on after its closing quote.
    Stray,
}

/// The cells of a row as they were written, if each that starts with a quote ends with its partner.
pub(super) fn split(mut row: &[u8], delimiter: u8) -> Result<Vec<&[u8]>, Quote> {
    let mut cells = Vec::new();
    loop {
        let quoted = match row {
            [b'"', inside @ ..] => 2 + closing_quote(inside).ok_or(Quote::Open)?,
            _ => 0,
        };
        let len = memchr(delimiter, &row[quoted..]).map_or(row.len(), |len| quoted + len);
        if quoted > 0 && !trim(&row[quoted..len]).is_empty() {
            return Err(Quote::Stray);
        }
        cells.push(&row[..len]);
        let Some(rest) = row.get(len + 1..) else { return Ok(cells) };
        row = rest;
    }
}

/// The cells of one line. Where its quotes do not pair up, they are just text.
pub(super) fn split_line(line: &[u8], delimiter: u8) -> Vec<&[u8]> {
    split(line, delimiter).unwrap_or_else(|_| line.split(|&byte| byte == delimiter).collect())
}

/// The place of the first quote that is not doubled.
pub(super) fn closing_quote(text: &[u8]) -> Option<usize> {
    let mut at = memchr(b'"', text)?;
    while text.get(at + 1) == Some(&b'"') {
        at += 2 + memchr(b'"', &text[at + 2..])?;
    }
    Some(at)
}

/// `cell` without the spaces, quotes or angle brackets that a program or a person put around it.
pub(super) fn value(cell: &[u8]) -> Cow<'_, [u8]> {
    match trim(cell) {
        [b'\'', inside @ .., b'\''] | [b'<', inside @ .., b'>'] => trim(inside).into(),
        [b'"', inside @ .., b'"'] if !inside.contains(&b'"') => value(inside),
        [b'"', inside @ .., b'"'] if closing_quote(inside).is_none() => {
            let pieces: Vec<_> = inside.split(|&byte| byte == b'"').step_by(2).collect();
            trim(&pieces.join(&b'"')).to_vec().into()
        }
        text => text.into(),
    }
}

pub(super) fn trim(text: &[u8]) -> &[u8] {
    if let [b'!'..=b'~', .., b'!'..=b'~'] = text {
        return text;
    }
    let is_stray = |c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}' | '\u{1A}');
    str::from_utf8(text).map_or(text.trim_ascii(), |text| text.trim_matches(is_stray).as_bytes())
}
