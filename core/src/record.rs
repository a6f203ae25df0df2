//! Lines and records with their places in the file, for listing and linting.

use core::fmt;
use core::ops::Range;

use crate::dialect::Dialect;
use crate::pattern::Rule;
use crate::syntax::field::Field;
use crate::syntax::value::Value;
use crate::syntax::{Entry, Reader};
use crate::util::bytes::{Quoted, offset_in, split_while};

/// One line of a file, without its line end.
///
/// Where the lenient dialect finds several records on a line, each part is one of these.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Line<'a> {
    text: &'a [u8],
    start: usize,
    number: usize,
    record: Option<Record<'a>>,
}

impl<'a> Line<'a> {
    /// The line's bytes.
    pub const fn text(&self) -> &'a [u8] {
        self.text
    }

    /// The line up to its comment, untrimmed.
    pub fn content(&self) -> &'a [u8] {
        split_while(self.text, |byte| byte != b'#').0
    }

    /// Where the line is in [`Document::text`](crate::Document::text).
    pub const fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The line's number, from 1.
    pub const fn number(&self) -> usize {
        self.number
    }

    /// The record on this line, if the dialect reads one there.
    pub const fn record(&self) -> Option<Record<'a>> {
        self.record
    }
}

impl fmt::Debug for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Line").field(&self.number).field(&Quoted(self.text)).finish()
    }
}

/// A `field: value` line.
///
/// ```
/// use robotgate_core::{Document, Field};
///
/// let record = Document::new("User-agent: *\nDissallow: /tmp # old").records().last().unwrap();
/// assert_eq!((record.field(), record.line(), record.group()), (Field::Disallow, 2, Some(0)));
/// assert_eq!((record.name(), record.value()), (&b"Dissallow"[..], &b"/tmp"[..]));
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record<'a> {
    entry: Entry<'a>,
    name_start: usize,
    value_start: usize,
    line: usize,
    group: Option<usize>,
    dialect: Dialect,
}

impl<'a> Record<'a> {
    /// The field that the dialect takes the name for.
    pub const fn field(&self) -> Field {
        self.entry.field
    }

    /// The field's name as the file spells it.
    pub const fn name(&self) -> &'a [u8] {
        self.entry.name
    }

    /// The value as the file wrote it, trimmed and without any comment.
    pub const fn value(&self) -> &'a [u8] {
        self.entry.value
    }

    /// The value's meaning, or `None` if it is malformed.
    pub fn parsed(&self) -> Option<Value<'a>> {
        Value::parse(self.field(), self.value(), self.dialect)
    }

    /// The rule, if this is an `allow` or `disallow`. Its pattern may be empty.
    pub const fn rule(&self) -> Option<Rule<'a>> {
        match self.field() {
            Field::Allow => Some(Rule::new(self.value(), true)),
            Field::Disallow => Some(Rule::new(self.value(), false)),
            _ => None,
        }
    }

    /// Where the name is in [`Document::text`](crate::Document::text).
    pub const fn name_span(&self) -> Range<usize> {
        self.name_start..self.name_start + self.name().len()
    }

    /// Where the value is in [`Document::text`](crate::Document::text).
    pub const fn value_span(&self) -> Range<usize> {
        self.value_start..self.value_start + self.value().len()
    }

    /// The number of the record's line, from 1.
    pub const fn line(&self) -> usize {
        self.line
    }

    /// The group that the record stands in, counted from 0, or `None` before the first.
    pub const fn group(&self) -> Option<usize> {
        self.group
    }

    pub(crate) const fn entry(&self) -> &Entry<'a> {
        &self.entry
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Record")
            .field("field", &self.field())
            .field("value", &Quoted(self.value()))
            .field("line", &self.line)
            .field("group", &self.group)
            .finish_non_exhaustive()
    }
}

/// Numbers the reader's lines and groups.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    text: &'a [u8],
    reader: Reader<'a>,
    group: Option<usize>,
    group_has_rules: bool,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a [u8], dialect: Dialect) -> Self {
        let reader = Reader::new(text, dialect);
        Self { text, reader, group: None, group_has_rules: false }
    }

    fn place(&mut self, entry: Entry<'a>) -> Record<'a> {
        match entry.field {
            Field::UserAgent => {
                let next = self.group.map(|group| group + usize::from(self.group_has_rules));
                (self.group, self.group_has_rules) = (next.or(Some(0)), false);
            }
            Field::Allow | Field::Disallow => self.group_has_rules = true,
            _ => {}
        }
        Record {
            entry,
            name_start: offset_in(self.text, entry.name),
            value_start: offset_in(self.text, entry.value),
            line: self.reader.line,
            group: self.group,
            dialect: self.reader.dialect,
        }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let (text, entry) = self.reader.next()?;
        let record = entry.map(|entry| self.place(entry));
        Some(Line { text, start: offset_in(self.text, text), number: self.reader.line, record })
    }
}
