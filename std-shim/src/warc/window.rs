//! A buffer that slides over a stream.

use std::io::{self, BufRead, ErrorKind, Read};

/// The least room that a refill offers.
const CHUNK: usize = 32 * 1024;

/// The part of a stream that is in memory. Offsets count from the stream's start.
#[derive(Debug, Default)]
pub(super) struct Window {
    buffer: Vec<u8>,
    /// The offset of `buffer[0]`.
    base: u64,
    /// `buffer[start..end]` is unread.
    start: usize,
    end: usize,
    is_at_end: bool,
}

impl Window {
    #[inline]
    pub(super) fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub(super) fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    /// Makes room for `size` bytes, which costs nothing until they are used.
    pub(super) fn reserve(&mut self, size: usize) {
        self.buffer.reserve(size);
    }

    /// Goes back by `count` bytes, or as far as it can.
    pub(super) fn rewind(&mut self, count: usize) {
        self.start = self.start.saturating_sub(count);
    }

    /// Reads once from `reader`, keeping `history` bytes to rewind over. Returns whether it got any.
    pub(super) fn refill(&mut self, reader: &mut impl Read, history: usize) -> io::Result<bool> {
        self.make_room(CHUNK, history);
        let count = loop {
            match reader.read(&mut self.buffer[self.end..][..CHUNK]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.end += count;
        self.is_at_end = count == 0;
        Ok(count > 0)
    }

    /// Lends `fill` some room, and adds as many bytes as it returns. Returns whether it did.
    pub(super) fn append(
        &mut self,
        room: usize,
        fill: impl FnOnce(&mut [u8]) -> Option<usize>,
    ) -> bool {
        self.make_room(room, 0);
        fill(&mut self.buffer[self.end..][..room]).map(|len| self.end += len).is_some()
    }

    fn make_room(&mut self, len: usize, history: usize) {
        // Sliding only when it frees more than it moves keeps the copying linear.
        let stale = self.start.saturating_sub(history);
        if stale >= self.end - stale {
            self.buffer.copy_within(stale..self.end, 0);
            self.base += stale as u64;
            self.start -= stale;
            self.end -= stale;
        }
        if self.buffer.len() < self.end + len {
            self.buffer.resize(self.end + len + CHUNK, 0);
        }
    }

    /// Reads until `wanted` bytes are unread, or the stream ends.
    pub(super) fn fill(&mut self, reader: &mut impl Read, wanted: usize) -> io::Result<&[u8]> {
        while self.unread().len() < wanted && !self.is_at_end {
            self.refill(reader, 0)?;
        }
        Ok(self.unread())
    }
}

/// Asks for a refill with `WouldBlock`, so that a decoder never mistakes an I/O error for damage.
impl BufRead for Window {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        match self.unread() {
            [] if !self.is_at_end => Err(ErrorKind::WouldBlock.into()),
            unread => Ok(unread),
        }
    }

    fn consume(&mut self, count: usize) {
        self.start += count;
    }
}

impl Read for Window {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}
