//! The stream's one buffer: the kept text, and after it the line being read.

use core::cell::Cell;
use core::mem;
use core::ops::Range;

use crate::dialect::Dialect;
use crate::util::bytes::{after, before, split_at, write_at};
use crate::util::kernels;

/// The kept text leaves this much free, so that the head of any line can be read.
pub(crate) const RESERVE: usize = 64;

/// The line starts this far after the kept text. A corrected field name is at most this much
/// longer than a misspelled one, so that a kept value only ever moves backward.
const GAP: usize = 1;

#[derive(Debug)]
pub(super) struct Buffer<'b> {
    pub(super) bytes: &'b mut [u8],
    /// The length that the kept text has, or would have in a buffer without end.
    kept_len: usize,
    /// The capacity that the present group needs. A better group starts it afresh.
    group_needs: usize,
    /// The capacity needed to read the lines that were too long to judge. It is never forgiven.
    lines_need: usize,
    /// The length of the line so far, with any part that did not fit.
    line_len: usize,
    has_lost_comma: bool,
    /// How many bytes ago the line had a space or a tab.
    since_blank: u8,
    may_have_lost_name: bool,
}

impl<'b> Buffer<'b> {
    pub(super) fn new(bytes: &'b mut [u8]) -> Self {
        Self {
            bytes,
            kept_len: 0,
            group_needs: 0,
            lines_need: 0,
            line_len: 0,
            has_lost_comma: false,
            since_blank: u8::MAX,
            may_have_lost_name: false,
        }
    }

    /// After an overflow the kept text is worthless, and lines get the whole buffer.
    fn line_start(&self) -> usize {
        if self.has_overflowed() { 0 } else { self.kept_len + GAP }
    }

    fn line_end(&self) -> usize {
        self.line_start() + self.line_len
    }

    pub(super) fn needed(&self) -> usize {
        self.group_needs.max(self.lines_need)
    }

    pub(super) fn has_overflowed(&self) -> bool {
        self.needed() > self.bytes.len()
    }

    pub(super) fn extend_line(&mut self, text: &[u8]) {
        let end = self.line_end();
        let (held, lost) = split_at(text, self.bytes.len().saturating_sub(end));
        write_at(self.bytes, end, held);
        self.has_lost_comma |= kernels::contains(lost, b',');
        self.line_len += text.len();
        if !Dialect::ALL.iter().any(|dialect| dialect.splits_lines()) {
            return;
        }
        // A colon comes alone, and the longest name before one is `user-agent`.
        self.may_have_lost_name |= lost == b":" && matches!(self.since_blank, 5..=10);
        for byte in after(text, text.len().saturating_sub(16)) {
            let is_blank = matches!(byte, b' ' | b'\t');
            self.since_blank = if is_blank { 0 } else { self.since_blank.saturating_add(1) };
        }
    }

    pub(super) fn shorten_line(&mut self, by: usize) {
        self.line_len -= by;
    }

    /// Whether another record may start in the part of the line that did not fit.
    pub(super) fn may_have_lost_name(&self) -> bool {
        self.may_have_lost_name
    }

    /// As much of the line as fitted, and whether that is all of it.
    pub(super) fn line(&self) -> (&[u8], bool) {
        let held = before(after(self.bytes, self.line_start()), self.line_len);
        (held, held.len() == self.line_len)
    }

    /// Whether the part of the line that did not fit has a comma.
    pub(super) fn has_lost_comma(&self) -> bool {
        self.has_lost_comma
    }

    pub(super) fn clear_line(&mut self) {
        (self.line_len, self.has_lost_comma, self.may_have_lost_name) = (0, false, false);
    }

    /// Drops the kept text, and opens a group for `address`.
    pub(super) fn restart(&mut self, address: &[u8]) {
        (self.kept_len, self.group_needs) = (0, 0);
        self.append(b"user-agent:");
        self.append(address);
        self.append(b"\n");
    }

    /// Adds the line to the kept text, as `name:value`. The value is a range of the line.
    pub(super) fn keep_line(&mut self, name: &str, value: Range<usize>) {
        let value_start = self.line_start() + value.start;
        self.group_needs = self.group_needs.max(self.kept_len + GAP + self.line_len);
        self.append(name.as_bytes());
        self.append(b":");
        let cells = Cell::from_mut(&mut *self.bytes).as_slice_of_cells();
        let moves = cells.iter().skip(self.kept_len).zip(cells.iter().skip(value_start));
        moves.take(value.len()).for_each(|(to, from)| to.set(from.get()));
        self.kept_len += value.len();
        self.append(b"\n");
    }

    /// Counts a line of the agent's that did not fit.
    pub(super) fn miss_line(&mut self) {
        self.kept_len += GAP + self.line_len + "\n".len();
        self.group_needs = self.group_needs.max(self.kept_len + RESERVE);
    }

    /// Counts a line that may concern the agent, but did not fit and cannot be judged by its head.
    pub(super) fn give_up_on_line(&mut self) {
        self.lines_need = self.lines_need.max(self.kept_len + GAP + self.line_len);
    }

    /// Forgets everything, and keeps `text`.
    pub(super) fn replace(&mut self, text: &[u8]) {
        (self.kept_len, self.group_needs, self.lines_need) = (0, 0, 0);
        self.append(text);
    }

    /// The bytes, and the length of the kept text.
    pub(super) fn take(&mut self) -> (&'b mut [u8], usize) {
        (mem::take(&mut self.bytes), self.kept_len)
    }

    pub(super) fn append(&mut self, text: &[u8]) {
        write_at(self.bytes, self.kept_len, text);
        self.kept_len += text.len();
        self.group_needs = self.group_needs.max(self.kept_len + RESERVE);
    }
}
