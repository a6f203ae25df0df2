//! The line reader: bytes to lines, and a line to a field and its value.

mod fast;
pub(crate) mod field;
pub(crate) mod signal;
pub(crate) mod space;
pub(crate) mod split;
pub(crate) mod value;

use core::mem;

pub(crate) use self::field::Entry;
use self::split::{first_record_len, read_line};
use crate::dialect::Dialect;
use crate::util::bytes::{after, before, split_at};
use crate::util::{IS_SMALL, IS_TINY, kernels};

/// Yields each line, blank ones too, with its entry if it has one.
///
/// A line with several records comes in as many parts.
#[derive(Clone, Debug)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    pub(crate) dialect: Dialect,
    /// The number of the line that was last read.
    pub(crate) line: usize,
    /// How much of that line is still to be read.
    left_of_line: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(text: &'a [u8], dialect: Dialect) -> Self {
        Self { rest: strip_bom(text), dialect, line: 0, left_of_line: 0 }
    }

    /// Moves on, but not past a `user-agent` record.
    #[inline(always)]
    pub(crate) fn skip_to_agent_line(&mut self) {
        if !IS_SMALL && kernels::HAS_SIMD {
            let passed;
            (self.rest, passed) = fast::to_agent_line(self.rest);
            self.line += passed;
        }
    }

    /// Takes a line of `len` bytes, and the LF, CR or CRLF after it.
    #[inline(always)]
    fn take_line(&mut self, len: usize) -> &'a [u8] {
        let (line, rest) = split_at(self.rest, len);
        self.rest = match rest {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
            [] => rest,
        };
        line
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = (&'a [u8], Option<Entry<'a>>);

    #[cfg_attr(not(any(target_os = "none", target_os = "unknown")), inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        if !IS_TINY && let Some((line, entry, rest)) = fast::read(self.rest, self.dialect) {
            (self.rest, self.line) = (rest, self.line + 1);
            return Some((line, Some(entry)));
        }
        let first = *self.rest.first()?;
        let mut len =
            if self.dialect.splits_lines() { mem::take(&mut self.left_of_line) } else { 0 };
        if len == 0 {
            self.line += 1;
            if matches!(first, b'\n' | b'\r') {
                return Some((self.take_line(0), None));
            }
            len = kernels::len_before_far(self.rest, *b"\n\r");
            if first == b'#' {
                return Some((self.take_line(len), None));
            }
        }
        let part = if self.dialect.splits_lines()
            && let Some(end) = first_record_len(before(self.rest, len), self.dialect)
        {
            let part = before(self.rest, end);
            (self.rest, self.left_of_line) = (after(self.rest, end), len - end);
            part
        } else {
            self.take_line(len)
        };
        Some((part, read_line(part, self.dialect)))
    }
}

/// Skips a UTF-8 byte-order mark, or the part of one that a bad conversion left.
#[inline]
pub(crate) fn strip_bom(text: &[u8]) -> &[u8] {
    match text {
        [0xEF, 0xBB, 0xBF, rest @ ..] | [0xEF, 0xBB, rest @ ..] | [0xEF, rest @ ..] => rest,
        _ => text,
    }
}

#[inline]
pub(crate) fn has_utf16_bom(text: &[u8]) -> bool {
    matches!(text, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

/// Whether `text` starts as UTF-16 with no mark does, in which every other byte of ASCII is zero.
#[inline]
pub(crate) fn is_unmarked_utf16(text: &[u8]) -> bool {
    matches!(text, [0, 1..=255, 0, 1..=255, ..] | [1..=255, 0, 1..=255, 0, ..])
}

/// Whether `dialect` takes a file that starts so for UTF-16, and reads none of its bytes.
#[inline]
pub(crate) fn is_utf16(start: &[u8], dialect: Dialect) -> bool {
    has_utf16_bom(start) || (dialect.converts_utf16() && is_unmarked_utf16(start))
}

/// The records of `text` that end within `limit` bytes.
pub(crate) fn whole_records(text: &[u8], limit: usize, dialect: Dialect) -> &[u8] {
    let text = before(text, limit);
    let mut end = kernels::last_line_end(text).map_or(0, |last| last + 1);
    let mut rest = if end == 0 { strip_bom(text) } else { after(text, end) };
    while dialect.splits_lines()
        && let Some(len) = split::first_record_len(rest, dialect)
    {
        rest = after(rest, len);
        end = text.len() - rest.len();
    }
    before(text, end)
}

/// The number, from 1, of the line that goes on after `earlier`.
pub(crate) fn line_number(earlier: &[u8]) -> usize {
    let ends_line = |&at: &usize| !matches!(earlier.get(at..), Some([b'\r', b'\n', ..]));
    1 + memchr::memchr2_iter(b'\n', b'\r', earlier).filter(ends_line).count()
}
