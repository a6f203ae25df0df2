//! Reads a file in chunks, keeping only what concerns one agent.

mod buffer;

use core::fmt;

use self::buffer::Buffer;
pub(crate) use self::buffer::RESERVE;
use crate::agent::Agent;
use crate::dialect::Dialect;
use crate::document::Document;
use crate::group::{Selection, Selector, Step, address, settles_fit};
use crate::options::Options;
use crate::pattern::Rule;
use crate::syntax::field::Field;
use crate::syntax::split::{Head, SHARING, can_share, read_head, read_line, split_last_name};
use crate::syntax::{self, Entry};
use crate::terms::Terms;
use crate::url::{AsUrl, PreparedUrl};
use crate::util::bytes::{after, before, offset_in, split_at};
use crate::util::kernels::len_before;
use crate::verdict::{Reason, Verdict, decide};

/// Reads a file in chunks of any size, through one buffer that the caller lends.
///
/// Only what concerns the agent is kept, so the buffer can be far smaller than the file. If even
/// that does not fit, the result says so and disallows everything.
///
/// ```
/// use robotgate_core::{Agent, Stream};
///
/// let mut buffer = [0; 1024];
/// let mut stream = Stream::new(&mut buffer, &Agent::new("ExampleBot")?)?;
/// for chunk in ["User-agent: Other\nDisallow: /\n\nUser-ag", "ent: *\nDisallow: /tmp # junk\n"] {
///     stream.feed(chunk, |sitemap| println!("{}", sitemap.escape_ascii()));
/// }
/// let kept = stream.finish(|_| {});
/// assert!(kept.is_allowed("/") && !kept.is_allowed("/tmp/a"));
/// assert_eq!(kept.text(), b"user-agent:*\ndisallow:/tmp\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Stream<'b> {
    buffer: Buffer<'b>,
    agent: Agent,
    dialect: Dialect,
    selector: Selector,
    /// How many more bytes count.
    allowance: usize,
    place: Place,
    is_first_line: bool,
    /// The file's first bytes, which show whether it is UTF-16.
    start: heapless::Vec<u8, 4, u8>,
    notes: Notes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    InLine,
    /// In a line that no second record can share.
    InWholeLine,
    InComment,
    /// Nothing more counts.
    Done,
}

/// What the stream noticed, for its result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notes {
    pub(crate) selection: Selection,
    pub(crate) has_overflowed: bool,
    pub(crate) is_truncated: bool,
    pub(crate) is_utf16: bool,
    pub(crate) needed_capacity: usize,
    pub(crate) lost_sitemaps: usize,
}

impl Notes {
    pub(crate) const NONE: Self = Self {
        selection: Selection::None,
        has_overflowed: false,
        is_truncated: false,
        is_utf16: false,
        needed_capacity: 0,
        lost_sitemaps: 0,
    };
}

impl<'b> Stream<'b> {
    /// The smallest buffer, which has room to say "disallow everything" to any agent.
    pub const MIN_BUFFER: usize = 256;

    /// A stream with the default options.
    ///
    /// # Errors
    /// If the buffer is smaller than [`MIN_BUFFER`](Self::MIN_BUFFER).
    pub fn new(buffer: &'b mut [u8], agent: &Agent) -> Result<Self, BufferTooSmall> {
        Self::new_with(buffer, agent, &Options::new())
    }

    /// A stream with a choice of dialect and size limit.
    ///
    /// # Errors
    /// If the buffer is smaller than [`MIN_BUFFER`](Self::MIN_BUFFER).
    pub fn new_with(
        buffer: &'b mut [u8],
        agent: &Agent,
        options: &Options,
    ) -> Result<Self, BufferTooSmall> {
        if buffer.len() < Self::MIN_BUFFER {
            return Err(BufferTooSmall);
        }
        Ok(Self {
            buffer: Buffer::new(buffer),
            agent: *agent,
            dialect: options.dialect(),
            selector: Selector::new(),
            allowance: options.size_limit(),
            place: Place::InLine,
            is_first_line: true,
            start: heapless::Vec::new(),
            notes: Notes::NONE,
        })
    }

    /// Reads the next chunk, and hands over each sitemap that ends in it.
    pub fn feed(&mut self, chunk: impl AsRef<[u8]>, mut on_sitemap: impl FnMut(&[u8])) {
        self.read_chunk(chunk.as_ref(), &mut on_sitemap);
    }

    /// Whether nothing more can count, so that the caller can stop downloading.
    pub fn is_done(&self) -> bool {
        self.place == Place::Done
    }

    /// Ends the file, and hands over a sitemap on its last line.
    ///
    /// Call it only if the whole body arrived: one that broke off must not be used as rules.
    pub fn finish(mut self, mut on_sitemap: impl FnMut(&[u8])) -> Kept<'b> {
        self.end_file(&mut on_sitemap);
        let (bytes, len) = self.close();
        Kept::new(before(bytes, len), &self.agent, self.dialect, self.notes)
    }

    /// The whole buffer, which is free for other uses until the first chunk.
    pub(crate) fn bytes(&self) -> &[u8] {
        self.buffer.bytes
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        self.buffer.bytes
    }

    pub(crate) fn notes(&self) -> &Notes {
        &self.notes
    }

    pub(crate) fn end_file(&mut self, on_sitemap: &mut dyn FnMut(&[u8])) {
        if !self.is_done() {
            self.end_line(on_sitemap);
        }
        self.notes.selection = self.selector.selection();
    }

    /// Forgets what was read, and takes over an earlier result for the same agent.
    pub(crate) fn restore(&mut self, text: &[u8], notes: &Notes) {
        self.buffer.replace(text);
        self.notes = *notes;
    }

    /// Gives up the buffer, with the length of the kept text that it starts with.
    ///
    /// At least [`RESERVE`] bytes follow that text.
    pub(crate) fn close(&mut self) -> (&'b mut [u8], usize) {
        self.notes.needed_capacity = self.notes.needed_capacity.max(self.buffer.needed());
        self.notes.has_overflowed |= self.buffer.has_overflowed();
        if self.buffer.has_overflowed() || (self.notes.is_utf16 && self.dialect.converts_utf16()) {
            self.restart();
            self.buffer.append(b"disallow:/\n");
        }
        self.buffer.take()
    }

    fn restart(&mut self) {
        self.buffer.restart(address(&self.agent, self.dialect).unwrap_or_default());
    }

    fn read_chunk(&mut self, chunk: &[u8], on_sitemap: &mut dyn FnMut(&[u8])) {
        for &byte in before(chunk, self.start.capacity()) {
            _ = self.start.push(byte);
        }
        if syntax::is_utf16(&self.start, self.dialect) {
            (self.notes.is_utf16, self.place) = (true, Place::Done);
        }
        let (mut rest, excess) = split_at(chunk, self.allowance);
        self.allowance -= rest.len();
        while !rest.is_empty() && !self.is_done() {
            let ends = if self.dialect.splits_lines() { *b"\n\r#:" } else { *b"\n\r##" };
            let text;
            (text, rest) = split_at(rest, len_before(rest, ends));
            if self.place != Place::InComment {
                self.buffer.extend_line(text);
            }
            match rest.split_off_first() {
                Some(b'#') => self.place = Place::InComment,
                Some(b':') if self.place == Place::InComment => {}
                Some(b':') if self.dialect.splits_lines() => self.meet_colon(on_sitemap),
                Some(_) => self.end_line(on_sitemap),
                None => {}
            }
        }
        if !excess.is_empty() {
            self.notes.is_truncated = true;
            self.place = Place::Done;
        }
    }

    /// Ends the line early if the colon is that of its next record.
    fn meet_colon(&mut self, on_sitemap: &mut dyn FnMut(&[u8])) {
        let (buffered, is_whole) = self.buffer.line();
        let line = if self.is_first_line { syntax::strip_bom(buffered) } else { buffered };
        if is_whole
            && self.place == Place::InLine
            && let Some((first, field)) = split_last_name(line)
        {
            if can_share(first, self.dialect) {
                self.buffer.shorten_line(line.len() - first.len());
                self.end_line(on_sitemap);
                self.buffer.extend_line(field.as_str().as_bytes());
            } else {
                self.place = Place::InWholeLine;
            }
        }
        self.buffer.extend_line(b":");
    }

    fn end_line(&mut self, on_sitemap: &mut dyn FnMut(&[u8])) {
        let (buffered, is_whole) = self.buffer.line();
        let is_first_line = core::mem::take(&mut self.is_first_line);
        self.place = Place::InLine;

        let line = if is_first_line { syntax::strip_bom(buffered) } else { buffered };
        let head = if is_whole {
            read_line(line, self.dialect).map_or(Head::Other, Head::Entry)
        } else {
            read_head(line, self.dialect)
        };
        match head {
            Head::Entry(Entry { field: Field::Sitemap, .. }) if !is_whole => {
                self.notes.lost_sitemaps = self.notes.lost_sitemaps.saturating_add(1);
            }
            Head::Entry(Entry { field: Field::Sitemap, value: value @ [_, ..], .. }) => {
                on_sitemap(value);
            }
            Head::Entry(entry) if is_whole || self.head_is_enough(&entry) => {
                let value_start = offset_in(buffered, entry.value);
                let value = value_start..value_start + entry.value.len();
                let name = entry.field.name_for(entry.value, self.dialect);
                match self.selector.step(&entry, &self.agent, self.dialect) {
                    Step::Restart => self.restart(),
                    Step::Rule | Step::Term if !is_whole => self.buffer.miss_line(),
                    Step::Rule | Step::Term if !value.is_empty() => {
                        self.buffer.keep_line(name, value);
                    }
                    _ => {}
                }
            }
            Head::Entry(_) | Head::Undecided if address(&self.agent, self.dialect).is_some() => {
                self.buffer.give_up_on_line();
            }
            _ => {}
        }
        self.buffer.clear_line();
    }

    /// Whether the selector can follow a line of which it sees only the head.
    fn head_is_enough(&self, head: &Entry<'_>) -> bool {
        let may_hide_names = self.dialect.splits_agent_lists() && self.buffer.has_lost_comma();
        let may_hide_record = self.dialect.splits_lines() && self.buffer.may_have_lost_name();
        match head.field {
            field if may_hide_record && SHARING.contains(&field) => false,
            Field::UserAgent => {
                !may_hide_names && settles_fit(head.value, &self.agent, self.dialect)
            }
            _ => true,
        }
    }
}

/// The error for a buffer smaller than [`Stream::MIN_BUFFER`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferTooSmall;

impl fmt::Display for BufferTooSmall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a stream's buffer must have at least 256 bytes")
    }
}

impl core::error::Error for BufferTooSmall {}

/// What a [`Stream`] kept of a file: one agent's rules and terms, to be queried like a table.
#[derive(Clone, Copy, Debug)]
pub struct Kept<'b> {
    document: Document<'b>,
    agent: Agent,
    notes: Notes,
}

impl<'b> Kept<'b> {
    pub(crate) fn new(text: &'b [u8], agent: &Agent, dialect: Dialect, notes: Notes) -> Self {
        Self { document: Document::whole(text, dialect), agent: *agent, notes }
    }

    /// Becomes another result for the same agent.
    pub(crate) fn replace(&mut self, text: &'b [u8], notes: Notes) {
        (self.document, self.notes) = (Document::whole(text, self.document.dialect()), notes);
    }

    pub(crate) const fn notes(&self) -> &Notes {
        &self.notes
    }

    pub(crate) const fn agent(&self) -> &Agent {
        &self.agent
    }

    /// Whether `url` may be fetched.
    #[must_use]
    pub fn is_allowed(&self, url: impl AsUrl) -> bool {
        self.check(url).is_allowed()
    }

    /// Whether `url` may be fetched, and why. Line numbers are not kept.
    pub fn check(&self, url: impl AsUrl) -> Verdict<'b> {
        self.judge(&url.prepare(self.document.dialect()))
    }

    pub(crate) fn judge(&self, url: &PreparedUrl<'_>) -> Verdict<'b> {
        if self.has_overflowed() {
            return url.foregone_verdict().unwrap_or(Verdict::because(Reason::Overflow, false));
        }
        decide(url, |judge| {
            let mut verdict = Verdict::without_rule(self.is_utf16(), self.document.dialect());
            // The stream wrote these lines, so they need none of the reader's care.
            let mut rest = if self.is_utf16() { &[] } else { self.text() };
            while let [initial, ..] = *rest {
                let line;
                (line, rest) = split_at(rest, len_before(rest, *b"\n"));
                rest = after(rest, 1);
                let rule = Rule::new(after(line, len_before(line, *b":") + 1), initial == b'a');
                if matches!(initial, b'a' | b'd') && judge.consider(rule) {
                    verdict = Verdict::by_rule_somewhere(rule);
                }
            }
            verdict
        })
    }

    /// A small robots.txt with the same verdicts and terms, for this agent in this dialect.
    ///
    /// It can be stored, and parsed by this or any later version. After an overflow it is one rule
    /// that disallows everything; a [`Site`](crate::fetch::Site)'s record also keeps the reason.
    pub const fn text(&self) -> &'b [u8] {
        self.document.text()
    }

    /// A size of buffer that holds the agent's rules.
    ///
    /// If a line was too long even to judge, a second try may ask for more again.
    pub fn needed_capacity(&self) -> usize {
        self.notes.needed_capacity.max(Stream::MIN_BUFFER)
    }

    /// Whether the agent's rules did not fit, so that every URL but `/robots.txt` is disallowed.
    pub const fn has_overflowed(&self) -> bool {
        self.notes.has_overflowed
    }

    /// Which groups of the file the agent obeys.
    pub const fn selection(&self) -> Selection {
        self.notes.selection
    }

    /// The agent's crawl delay and other terms. There are none after an overflow.
    pub fn terms(&self) -> Terms<'b> {
        self.document.terms(&self.agent)
    }

    /// Whether the file went on past the size limit, and was cut.
    pub const fn is_truncated(&self) -> bool {
        self.notes.is_truncated
    }

    /// Whether the file was UTF-16, and so held no rules. The lenient dialect then disallows everything.
    pub const fn is_utf16(&self) -> bool {
        self.notes.is_utf16
    }

    /// How many sitemaps were not handed over, because their lines outgrew the free space.
    pub const fn lost_sitemaps(&self) -> usize {
        self.notes.lost_sitemaps
    }
}
