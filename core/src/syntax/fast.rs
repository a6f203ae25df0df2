//! The reader's short cuts: past other crawlers' groups, and through a common line.
//!
//! A common line is one of four fields, a colon, and a value with no comment and at most a space on
//! either side. All dialects read it alike, and one scan finds the end of both value and line.
//! [`read_line`](super::split::read_line) takes every other line.

use super::field::{Entry, Field, GOOGLE_LINE_LIMIT};
use crate::dialect::Dialect;
use crate::util::bytes::{after, before, write_at};
use crate::util::kernels;
use crate::util::kernels::{LineStarts, PLACES};

/// Nearly every line fits this many bytes, inside which nothing needs a bounds check.
const WINDOW: usize = 64;

/// The line that `text` starts with, its entry and the lines after it, if it is a common one.
#[inline(always)]
pub(super) fn read(text: &[u8], dialect: Dialect) -> Option<(&[u8], Entry<'_>, &[u8])> {
    let mut padded;
    let window: &[u8; WINDOW] = if let Some(window) = text.first_chunk() {
        window
    } else {
        padded = [b'\n'; WINDOW];
        write_at(&mut padded, 0, text);
        &padded
    };
    let (field, name_len) = common_field(window)?;
    // The space is tested by a branch, so that the scan need not wait to learn where it starts.
    let (value_start, value_end) = match window.get(name_len + 1..)? {
        // The value may be the line's next record.
        [b' ', ahead @ ..] if ahead.first()? > &b'9' && starts_record(ahead) => return None,
        [b' ', ahead @ ..] => match kernels::first_special(ahead.first_chunk()?) {
            Some(value_len) => (name_len + 2, name_len + 2 + value_len),
            None => (name_len + 2, ordinary_end(text, name_len + 2 + kernels::STRIDE, dialect)?),
        },
        _ => (name_len + 1, ordinary_end(text, name_len + 1, dialect)?),
    };
    let (len, rest) = match text.get(value_end..)? {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] | rest @ [] => (value_end, rest),
        [b' ', b'\n', rest @ ..] | [b' ', b'\r', b'\n', rest @ ..] => (value_end + 1, rest),
        _ => return None,
    };
    let (name, value) = (before(text, name_len), text.get(value_start..value_end)?);
    Some((before(text, len), Entry { field, name, value }, rest))
}

#[inline]
fn starts_record(text: &[u8]) -> bool {
    common_field(text).is_some()
}

/// Where the ordinary bytes after `scanned` end, or where the dialect cuts the line.
#[inline]
fn ordinary_end(text: &[u8], scanned: usize, dialect: Dialect) -> Option<usize> {
    let text = if dialect.cuts_lines() { before(text, GOOGLE_LINE_LIMIT) } else { text };
    Some(scanned + kernels::ordinary_len(text.get(scanned..)?))
}

/// The field that `text` starts with, directly before a colon, and the length of its name.
#[inline(always)]
fn common_field(text: &[u8]) -> Option<(Field, usize)> {
    let word_at = |at: usize| Some(u64::from_le_bytes(*text.get(at..)?.first_chunk()?));
    let word = word_at(0)?;
    if const { Prefix::of(b"disallow") }.begins(word) {
        (text.get(8) == Some(&b':')).then_some((Field::Disallow, 8))
    } else if const { Prefix::of(b"allow:") }.begins(word) {
        Some((Field::Allow, 5))
    } else if const { Prefix::of(b"user-age") }.begins(word) {
        const { Prefix::of(b"r-agent:") }.begins(word_at(3)?).then_some((Field::UserAgent, 10))
    } else {
        const { Prefix::of(b"sitemap:") }.begins(word).then_some((Field::Sitemap, 7))
    }
}

/// Up to eight bytes, to be compared in one step without regard to case.
#[derive(Clone, Copy)]
struct Prefix {
    bits: u64,
    /// The bits that count: none past the end, and not the case bit of a letter.
    mask: u64,
}

impl Prefix {
    const fn of(text: &[u8]) -> Self {
        let [first, rest @ ..] = text else { return Self { bits: 0, mask: 0 } };
        let mask = if first.is_ascii_alphabetic() { !0x20 } else { u8::MAX };
        let rest = Self::of(rest);
        Self { bits: rest.bits << 8 | (*first & mask) as u64, mask: rest.mask << 8 | mask as u64 }
    }

    #[inline(always)]
    const fn begins(self, word: u64) -> bool {
        word & self.mask == self.bits
    }
}

/// The lines from the first that may hold a `user-agent` line, and how many came before it.
///
/// It passes none if they are too short for one scan.
#[inline(always)]
pub(super) fn to_agent_line(lines: &[u8]) -> (&[u8], usize) {
    let Some(last) = lines.last_chunk() else { return (lines, 0) };
    if lines.first().copied().is_some_and(kernels::may_start_agent_line) {
        return (lines, 0);
    }
    let (mut rest, mut passed) = (lines, 1);
    while rest.len() > 1 {
        let LineStarts { all, of_agents } = match rest.first_chunk() {
            Some(window) => kernels::line_starts(window),
            // The last window overlaps the one before, so that it does not read past the end.
            None => kernels::line_starts(last).without_first(last.len() - rest.len()),
        };
        let earlier = all & of_agents.wrapping_sub(1) & !of_agents;
        passed += earlier.count_ones() as usize;
        if of_agents != 0 {
            let found = after(rest, 1 + of_agents.trailing_zeros() as usize);
            let is_line_start = all & of_agents & of_agents.wrapping_neg() != 0;
            return if is_line_start {
                (found, passed)
            } else {
                (whole_line(lines, found), passed - 1)
            };
        }
        rest = after(rest, PLACES);
    }
    (after(rest, 1), passed)
}

/// `lines` from the start of the line that `rest` begins in.
#[cold]
fn whole_line<'a>(lines: &'a [u8], rest: &[u8]) -> &'a [u8] {
    let earlier = before(lines, lines.len() - rest.len());
    after(lines, kernels::last_line_end(earlier).map_or(0, |end| end + 1))
}
