//! Splits an archive into records, and finds its place again after damage.

use std::io::Read;
use std::mem;

use memchr::memmem;

use super::decompress::Decompressor;
use super::error::{Error, Fault};
use super::head::{self, VERSION_LINE_LIMIT};
use super::members::Compression;
use super::record::{self, Header, Kind, Record, Unfinished};

/// The most bytes in a record's header.
const HEADER_LIMIT: usize = 64 * 1024;

/// The most bytes of a record's block that are held in memory.
const BLOCK_LIMIT: usize = 4 * 1024 * 1024;

/// How far past a block to look for the next record.
const LOOKAHEAD: usize = 64;

/// How far to read on in search of a member's checksum, or of the true end of a record.
const FAR_LOOKAHEAD: usize = 512 * 1024;

/// What follows every block.
const BLOCK_END: &[u8] = b"\r\n\r\n";

/// Reads the HTTP responses of one archive, in order and in bounded memory.
///
/// It buffers its input, and tells gzip, zstd and plain text apart by content. Other records (requests,
/// metadata, DNS answers) are passed over.
#[derive(Debug)]
pub(crate) struct Reader<R> {
    text: Decompressor<R>,
    record: Record,
    state: State,
    /// The offset of the record being read.
    offset: u64,
    /// The offset of the member that the last record was handed out from.
    last_used_member: Option<u64>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum State {
    Reading,
    /// Damage has been reported, and no record has begun since.
    Recovering,
    Finished,
}

/// What a record's header says about its block.
struct Block {
    length: u64,
    /// Whether a compressed member starts with the record, so that its end bounds the record too.
    has_own_member: bool,
}

impl<R: Read> Reader<R> {
    /// Starts at the beginning of an archive. Pass `&mut archive` to keep it.
    pub(crate) fn new(archive: R) -> Self {
        Self {
            text: Decompressor::new(archive),
            record: Record::default(),
            state: State::Reading,
            offset: 0,
            last_used_member: None,
        }
    }

    /// Returns the next response or revisit, or `None` at the end of the archive.
    ///
    /// An error stands for one damaged stretch, and the next call resumes at the record after it.
    /// Only an I/O error ends the archive early.
    pub(crate) fn next_record(&mut self) -> Option<Result<&Record, Error>> {
        Some(self.advance()?.map(|()| &self.record))
    }

    fn advance(&mut self) -> Option<Result<(), Error>> {
        while self.state != State::Finished {
            let fault = match self.read_record() {
                Ok(true) => {
                    self.last_used_member = Some(self.text.offset());
                    return Some(Ok(()));
                }
                Ok(false) => continue,
                Err(fault) => fault,
            };
            let (state, is_news) = match fault {
                Fault::Io(_) => (State::Finished, true),
                Fault::CorruptMember { is_shared, .. } => (State::Recovering, is_shared),
                _ => (State::Recovering, false),
            };
            if mem::replace(&mut self.state, state) == State::Reading || is_news {
                return Some(Err(Error { offset: self.offset, fault }));
            }
        }
        None
    }

    /// Returns whether `self.record` now holds a response or a revisit. Every call makes progress.
    fn read_record(&mut self) -> Result<bool, Fault> {
        if !self.seek_record()? {
            self.state = State::Finished;
            return Ok(false);
        }
        self.state = State::Reading;
        let block = self.read_header()?;

        let held = usize::try_from(block.length).map_or(BLOCK_LIMIT, |all| all.min(BLOCK_LIMIT));
        let is_whole = held as u64 == block.length;
        let Some(bytes) = self.text.fill(held)?.get(..held) else {
            return Err(self.blame(Fault::CutRecord));
        };
        // What is skipped cannot be searched afterwards, so a huge length has to be plausible.
        if !is_whole && !block.has_own_member && head::find_record(bytes).is_some() {
            return Err(Fault::WrongLength);
        }
        if is_whole && !self.is_end_of_record(held, &block)? {
            return Err(self.blame(Fault::WrongLength));
        }
        let result = self.read_block(held, &block);
        // A site writes most of a block. So even a faulty one is skipped, not searched for records.
        self.skip(block.length)?;
        if !is_whole && !self.is_end_of_record(0, &block)? {
            return Err(self.blame(Fault::WrongLength));
        }
        result.map(|()| self.record.kind != Kind::Other)
    }

    /// Checks the `held` bytes of the block that are in memory, and reads the response in them.
    fn read_block(&mut self, held: usize, block: &Block) -> Result<(), Fault> {
        let (bytes, after) = self.text.unread().split_at(held);
        let Record { kind, response, block_digest, payload_digest, is_not_modified, .. } =
            &mut self.record;
        let payload = match kind {
            Kind::Response => Some(response.read_head(bytes)?),
            // A revisit may leave out the head too.
            Kind::Revisit => {
                response.set_no_status();
                if !bytes.trim_ascii().is_empty() {
                    response.read_head(bytes)?;
                }
                if *is_not_modified {
                    response.set_status(304);
                }
                None
            }
            Kind::Other => None,
        };
        // Hashing costs time. Where the record has a checksum to itself, only rules are worth it.
        let has_checksum = block.has_own_member
            && self.text.compression() == Some(Compression::Gzip)
            && count_line_ends(after) == after.len();
        let is_whole = held as u64 == block.length;
        let must_hash = is_whole && (!has_checksum || (payload.is_some() && response.is_success()));
        let is_sound = must_hash.then(|| record::has_digest(bytes, block_digest)).flatten();
        match is_sound {
            Some(false) => return Err(Fault::WrongDigest),
            None if is_whole && record::swallows_record(bytes) => return Err(Fault::WrongLength),
            _ => {}
        }
        response.is_truncated |= !is_whole;
        let Some(payload) = payload else { return Ok(()) };
        let must_hash = must_hash && is_sound.is_none();
        response.read_body(&payload, |body| {
            !must_hash || record::has_digest(body, payload_digest) != Some(false)
        })
    }

    /// Moves to the first byte of a record. Returns whether there is one.
    fn seek_record(&mut self) -> Result<bool, Fault> {
        loop {
            let text = self.text.fill_from_member(1)?;
            if text.is_empty() {
                self.offset = self.text.offset();
                let fault = self.member_fault();
                match (self.text.next_member()?, fault) {
                    (_, Some(fault)) => return Err(fault),
                    (true, None) => continue,
                    (false, None) => return Ok(false),
                }
            }
            if let blank @ 1.. = count_line_ends(text) {
                self.text.consume(blank);
                continue;
            }
            self.offset = self.text.offset();
            let text = self.text.fill(VERSION_LINE_LIMIT)?;
            if head::starts_record(text) {
                return Ok(true);
            }
            let searched = text.len().saturating_sub(VERSION_LINE_LIMIT).max(1);
            let junk = head::find_record(text).unwrap_or(searched);
            self.text.consume(junk);
            return Err(self.blame(Fault::NotARecord));
        }
    }

    fn read_header(&mut self) -> Result<Block, Fault> {
        let has_own_member = self.text.is_at_member_start();
        let Some(header) = self.find_header()? else {
            self.text.consume(1);
            return Err(self.blame(Fault::BadHeader));
        };
        self.text.consume(header.size);
        let response = &self.record.response;
        match (header.length, header.kind) {
            (Some(length), Some(kind)) if kind == Kind::Other || !response.url.is_empty() => {
                self.record.kind = if response.is_http() { kind } else { Kind::Other };
                Ok(Block { length, has_own_member })
            }
            _ => Err(self.blame(Fault::BadHeader)),
        }
    }

    /// Reads the header, unless it is too long, cut short or runs into another record.
    fn find_header(&mut self) -> Result<Option<Header>, Fault> {
        loop {
            let text = self.text.unread();
            let text = &text[..text.len().min(HEADER_LIMIT)];
            let seen = text.len();
            match self.record.read_header(text) {
                Ok(header) => return Ok(Some(header)),
                Err(Unfinished::Cut) if seen < HEADER_LIMIT => {}
                Err(_) => return Ok(None),
            }
            // Doubling keeps the work linear, however little each read brings.
            if self.text.fill_from_member(2 * seen)?.len() == seen
                && self.text.fill(2 * seen)?.len() == seen
            {
                return Ok(None);
            }
        }
    }

    /// Whether a block can really end after the next `length` bytes.
    fn is_end_of_record(&mut self, length: usize, block: &Block) -> Result<bool, Fault> {
        let lookahead = if self.text.compression().is_some() { FAR_LOOKAHEAD } else { LOOKAHEAD };
        self.text.fill_from_member(length + lookahead)?;
        if self.text.is_corrupt() {
            return Ok(false);
        }
        let (bytes, after) = self.text.unread().split_at(length);
        let (gap, next) = after.split_at(count_line_ends(&after[..after.len().min(LOOKAHEAD)]));
        let holds_record = || head::find_record(bytes).is_some();
        let is_at_boundary = match next {
            [] if block.has_own_member && !self.text.is_verified() => return Ok(false),
            [] => self.text.is_verified(),
            _ => next.iter().zip(head::MAGIC).all(|(found, magic)| found == magic),
        };
        if is_at_boundary {
            // Some writers leave out the blank line, but so does a length that takes in a record.
            return Ok(gap == BLOCK_END || gap.ends_with(b"\n\n") || !holds_record());
        }
        if block.has_own_member || !after.starts_with(BLOCK_END) || holds_record() {
            return Ok(false);
        }
        // The record is closed as it should be, so the damage may be the next one's. But text that
        // is closed like a block, and has no header, is the rest of this one.
        let after =
            &self.text.fill_from_member(length + FAR_LOOKAHEAD)?[length + BLOCK_END.len()..];
        let stray = &after[..head::find_record(after).unwrap_or(after.len())];
        let is_own_text = stray.ends_with(BLOCK_END)
            && count_line_ends(stray) < stray.len()
            && memmem::find(stray, b"WARC-").is_none();
        Ok(!is_own_text)
    }

    fn skip(&mut self, mut length: u64) -> Result<(), Fault> {
        while length > 0 {
            let available = self.text.fill(1)?.len();
            if available == 0 {
                return Err(self.blame(Fault::CutRecord));
            }
            let step = usize::try_from(length).map_or(available, |length| length.min(available));
            self.text.consume(step);
            length -= step as u64;
        }
        Ok(())
    }

    /// Names a damaged member, if there is one, rather than the `symptom` that it caused.
    fn blame(&mut self, symptom: Fault) -> Fault {
        self.member_fault().unwrap_or(symptom)
    }

    /// What is known to be wrong with the current member. The rest of a corrupt one is dropped.
    fn member_fault(&mut self) -> Option<Fault> {
        let mut fault = self.text.fault()?;
        if let Fault::CorruptMember { is_shared, .. } = &mut fault {
            let was_used = self.last_used_member.take() == Some(self.text.offset());
            *is_shared = was_used || head::find_record(self.text.unread()).is_some();
            self.text.consume(self.text.unread().len());
        }
        Some(fault)
    }
}

fn count_line_ends(text: &[u8]) -> usize {
    text.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count()
}
