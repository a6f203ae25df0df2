//! A list's bytes as lines.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use anyhow::{Result, ensure};
use memchr::memchr2;
use robotgate::scan::{Unpacked, unpack};

const BUFFER_SIZE: usize = 1 << 16;

/// Divides a list at any line end.
pub(super) struct Lines<R: Read> {
    reader: BufReader<Unpacked<R>>,
    /// Lines that were [put back](Self::put_back).
    ahead: Cursor<Vec<u8>>,
    line: Vec<u8>,
    /// A line is cut here, rather than being held whole.
    pub(super) max_len: usize,
}

impl<R: Read> Lines<R> {
    /// The list may be compressed with gzip or zstd, and be UTF-8, or UTF-16 with its mark.
    pub(super) fn new(source: R, max_len: usize) -> Result<Self> {
        let reader = BufReader::with_capacity(BUFFER_SIZE, unpack(source)?);
        Ok(Self { reader, ahead: Cursor::default(), line: Vec::new(), max_len })
    }

    /// The bytes that have arrived and are still to be read, of which there are some until the end.
    pub(super) fn peek(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    /// Reads the next line, if there is one. One that is cut ends at once, since it may be endless.
    pub(super) fn advance(&mut self) -> io::Result<bool> {
        let mut is_rest_of_cut_line = self.is_cut();
        let mut reader = (&mut self.ahead).chain(&mut self.reader);
        self.line.clear();
        loop {
            let chunk = reader.fill_buf()?;
            if chunk.is_empty() {
                return Ok(!self.line.is_empty());
            }
            let chunk = &chunk[..chunk.len().min(self.max_len - self.line.len())];
            let end = memchr2(b'\n', b'\r', chunk);
            let (len, is_cr) = end.map_or((chunk.len(), false), |end| (end, chunk[end] == b'\r'));
            if !is_rest_of_cut_line {
                self.line.extend_from_slice(&chunk[..len]);
            }
            reader.consume(len + usize::from(end.is_some()));
            if is_cr && reader.fill_buf()?.starts_with(b"\n") {
                reader.consume(1);
                self.line.extend((!is_rest_of_cut_line).then_some(b'\r'));
            }
            match end {
                Some(_) if is_rest_of_cut_line => is_rest_of_cut_line = false,
                None if self.line.len() < self.max_len => {}
                _ => return Ok(true),
            }
        }
    }

    /// The current line. Of its end it keeps only the CR of a CRLF, so that it can be passed on.
    pub(super) fn line(&self) -> &[u8] {
        &self.line
    }

    pub(super) fn is_cut(&self) -> bool {
        self.line.len() >= self.max_len && !self.line.ends_with(b"\r")
    }

    /// Makes `lines`, which each end in a line feed, the next to be read.
    pub(super) fn put_back(&mut self, mut lines: Vec<u8>) -> io::Result<()> {
        if self.is_cut() {
            // The rest of that line is still to come.
            lines.pop();
        }
        self.line.clear();
        self.ahead.read_to_end(&mut lines)?;
        self.ahead = Cursor::new(lines);
        Ok(())
    }
}

pub(super) fn ensure_text(line: &[u8]) -> Result<()> {
    ensure!(!line.contains(&0), "it is not text: save it as UTF-8 text or CSV");
    Ok(())
}
