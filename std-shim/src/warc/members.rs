//! Decompresses the members of an archive one at a time, and finds the next after a corrupt one.
//!
//! A member is a gzip member or a zstd frame.

use std::io::{self, BufRead, ErrorKind, Read};
use std::sync::LazyLock;
use std::{fmt, mem};

use flate2::bufread::GzDecoder;
use memchr::memmem;
use robotgate_core::matching::{GZIP_MAGIC, ZSTD_MAGIC};
use zstd::stream::raw::{self, Operation};

use super::error::Fault;
use super::window::Window;

/// A corrupt member can swallow its successors before it fails. They are sought this far back.
const HISTORY: usize = 256 * 1024;

/// Enough of a member to decompress its first bytes. For zstd that is a whole block.
const GZIP_PROBE: usize = 4096;
const ZSTD_PROBE: usize = 129 * 1024;

/// The largest gzip member that is inflated at one go, before and after.
const SMALL_MEMBER: usize = 192 * 1024;
const SMALL_TEXT: usize = 1536 * 1024;

/// With this much room to spare, libdeflate stays in its fast loop to the end.
const SLACK: usize = 1024;

/// Starts the skippable frame in which a `.warc.zst` file keeps its dictionary.
const DICTIONARY_MAGIC: &[u8] = b"\x5d\x2a\x4d\x18";

/// Twice the size that the format asks readers to support.
const DICTIONARY_LIMIT: usize = 16 * 1024 * 1024;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    /// The compression that `bytes` start with.
    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            // Any skippable frame.
            [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => [Self::Gzip, Self::Zstd].into_iter().find(|it| bytes.starts_with(it.magic())),
        }
    }

    fn magic(self) -> &'static [u8] {
        match self {
            Self::Gzip => GZIP_MAGIC,
            Self::Zstd => ZSTD_MAGIC,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
        }
    }
}

/// Why a member has no more to give.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum End {
    Complete,
    Cut,
    Corrupt,
}

#[derive(Debug)]
pub(super) struct Members {
    decoder: Decoder,
    /// The offset of the current member.
    offset: u64,
    /// How many bytes have been read a second time.
    rewound: u64,
}

enum Decoder {
    Gzip(GzipDecoder),
    Zstd(ZstdDecoder),
}

impl Members {
    pub(super) fn new(
        compression: Compression,
        compressed: Window,
        reader: &mut impl Read,
    ) -> io::Result<Self> {
        let decoder = match compression {
            Compression::Gzip => Decoder::Gzip(GzipDecoder::new(compressed)),
            Compression::Zstd => {
                let mut decoder = ZstdDecoder::new(compressed)?;
                decoder.start_frame(reader)?;
                Decoder::Zstd(decoder)
            }
        };
        Ok(Self { decoder, offset: 0, rewound: 0 })
    }

    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    pub(super) fn compression(&self) -> Compression {
        match self.decoder {
            Decoder::Gzip(_) => Compression::Gzip,
            Decoder::Zstd(_) => Compression::Zstd,
        }
    }

    /// What is wrong with the current member, which ended with `end`.
    pub(super) fn fault(&self, end: End) -> Option<Fault> {
        let compression = self.compression().name();
        let detail = match &self.decoder {
            Decoder::Gzip(_) => None,
            Decoder::Zstd(decoder) => decoder.last_error.clone(),
        };
        match end {
            End::Complete => None,
            End::Cut => Some(Fault::CutMember(compression)),
            End::Corrupt => Some(Fault::CorruptMember { compression, detail, is_shared: false }),
        }
    }

    /// Appends more of the current member to `text`, or says how the member ended.
    pub(super) fn decompress(
        &mut self,
        reader: &mut impl Read,
        text: &mut Window,
    ) -> io::Result<Option<End>> {
        if let Decoder::Gzip(decoder) = &mut self.decoder
            && decoder.read_whole(reader, text)?
        {
            return Ok(Some(End::Complete));
        }
        loop {
            let refilled = match &mut self.decoder {
                Decoder::Gzip(decoder) => text.refill(&mut decoder.stream, 0),
                Decoder::Zstd(decoder) => text.refill(decoder, 0),
            };
            let end = match refilled.map_err(|error| error.kind()) {
                Ok(true) => return Ok(None),
                Ok(false) => End::Complete,
                Err(ErrorKind::WouldBlock) => {
                    let history = self.history();
                    self.compressed().refill(reader, history)?;
                    continue;
                }
                Err(ErrorKind::UnexpectedEof) => End::Cut,
                Err(_) => End::Corrupt,
            };
            return Ok(Some(end));
        }
    }

    /// Whether a member follows the complete current one, and starts with anything but `prefix`.
    pub(super) fn next_lacks(&mut self, reader: &mut impl Read, prefix: &[u8]) -> io::Result<bool> {
        let (mut start, len) = (Vec::new(), prefix.len() as u64);
        let read = match &mut self.decoder {
            Decoder::Gzip(decoder) => {
                let next = decoder.stream.get_mut().fill(reader, GZIP_PROBE)?;
                GzDecoder::new(next).take(len).read_to_end(&mut start)
            }
            Decoder::Zstd(decoder) => {
                let next = decoder.compressed.fill(reader, ZSTD_PROBE)?;
                let probe = zstd::Decoder::with_context(next, &mut decoder.probe);
                probe.single_frame().take(len).read_to_end(&mut start)
            }
        };
        Ok(read.is_ok() && start != prefix)
    }

    /// Starts on the member after one that ended with `end`. Returns whether there is one.
    pub(super) fn advance(&mut self, reader: &mut impl Read, end: End) -> io::Result<bool> {
        if end != End::Complete {
            self.seek_magic(reader)?;
        }
        if self.compressed().fill(reader, 1)?.is_empty() {
            return Ok(false);
        }
        self.offset = self.compressed().offset();
        match &mut self.decoder {
            Decoder::Gzip(decoder) => decoder.is_at_start = true,
            Decoder::Zstd(decoder) => decoder.start_frame(reader)?,
        }
        Ok(true)
    }

    fn seek_magic(&mut self, reader: &mut impl Read) -> io::Result<()> {
        let (history, magic) = (self.history(), self.compression().magic());
        let position = self.compressed().offset();
        if position == self.offset {
            // The decoder refused the member without consuming any of it.
            self.compressed().consume(1);
        } else if self.rewound <= 16 * (position + HISTORY as u64) {
            // Members can be forged to overlap. The allowance keeps the work linear even then.
            self.rewound += history as u64;
            self.compressed().rewind(history);
        }
        let compressed = self.compressed();
        loop {
            let unread = compressed.fill(reader, magic.len())?;
            let (skipped, is_done) = match memmem::find(unread, magic) {
                Some(position) => (position, true),
                None if unread.len() < magic.len() => (unread.len(), true),
                None => (unread.len() + 1 - magic.len(), false),
            };
            compressed.consume(skipped);
            if is_done {
                return Ok(());
            }
        }
    }

    /// How many of the bytes already read could belong to a later member.
    fn history(&mut self) -> usize {
        let read = self.compressed().offset().saturating_sub(self.offset + 1);
        usize::try_from(read).map_or(HISTORY, |read| read.min(HISTORY))
    }

    fn compressed(&mut self) -> &mut Window {
        match &mut self.decoder {
            Decoder::Gzip(decoder) => decoder.stream.get_mut(),
            Decoder::Zstd(decoder) => &mut decoder.compressed,
        }
    }
}

/// Most members are tiny, and libdeflate is twice as fast on those. But it cannot stream.
struct GzipDecoder {
    stream: GzDecoder<Window>,
    whole: libdeflater::Decompressor,
    is_at_start: bool,
}

impl GzipDecoder {
    fn new(compressed: Window) -> Self {
        // A new decoder would consume the first header.
        let mut stream = GzDecoder::new(Window::default());
        stream.reset(compressed);
        Self { stream, whole: libdeflater::Decompressor::new(), is_at_start: true }
    }

    /// Appends the whole member to `text`, if it is unread, small and sound. Otherwise it streams.
    fn read_whole(&mut self, reader: &mut impl Read, text: &mut Window) -> io::Result<bool> {
        static NEXT: LazyLock<memmem::Finder<'_>> =
            LazyLock::new(|| memmem::Finder::new(b"\x1f\x8b\x08"));
        if !mem::take(&mut self.is_at_start) {
            return Ok(false);
        }
        // libdeflate does not say where a member ends. It must be just before the next, and end in
        // the checksum and the size of its text.
        let mut inflate = |unread: &[u8]| {
            let member = unread.get(..NEXT.find(unread.get(1..)?)? + 1)?;
            let &[sum, size] = member.last_chunk::<8>()?.as_chunks().0 else { return None };
            let size = Some(u32::from_le_bytes(size) as usize).filter(|&it| it <= SMALL_TEXT)?;
            let fill = |room: &mut [u8]| {
                let len = self.whole.gzip_decompress(unread, room).ok()?;
                (len == size && libdeflater::crc32(&room[..len]).to_le_bytes() == sum)
                    .then_some(len)
            };
            text.append(size + SLACK, fill).then_some(member.len())
        };
        let compressed = self.stream.get_mut();
        // No more is read than is needed, so that a pipe or a failing disk holds back no record.
        let mut searched = 1;
        while NEXT.find(compressed.unread().get(searched..).unwrap_or_default()).is_none()
            && let len @ ..SMALL_MEMBER = compressed.unread().len()
            && compressed.fill(reader, len + 1)?.len() > len
        {
            searched = len.saturating_sub(2).max(1);
        }
        let Some(len) = inflate(compressed.unread()) else {
            let compressed = mem::take(compressed);
            self.stream.reset(compressed);
            return Ok(false);
        };
        compressed.consume(len);
        Ok(true)
    }
}

/// Reads one frame at a time, and keeps its dictionary from one to the next.
struct ZstdDecoder {
    compressed: Window,
    context: raw::Decoder<'static>,
    /// A second context, for looking into the next frame.
    probe: zstd::zstd_safe::DCtx<'static>,
    is_at_frame_end: bool,
    /// The library's words, which tell corruption from a missing dictionary or a huge window.
    last_error: Option<String>,
}

impl ZstdDecoder {
    fn new(compressed: Window) -> io::Result<Self> {
        let (context, probe) = (raw::Decoder::new()?, zstd::zstd_safe::DCtx::create());
        Ok(Self { compressed, context, probe, is_at_frame_end: false, last_error: None })
    }

    fn start_frame(&mut self, reader: &mut impl Read) -> io::Result<()> {
        self.is_at_frame_end = false;
        // Without a dictionary that could not be loaded, each frame that needs it is reported.
        if let Some(dictionary) = self.dictionary(reader)?
            && let Ok(context) = raw::Decoder::with_dictionary(&dictionary)
            && self.probe.reset(zstd::zstd_safe::ResetDirective::SessionOnly).is_ok()
            && self.probe.load_dictionary(&dictionary).is_ok()
        {
            self.context = context;
        }
        self.context.reinit()
    }

    /// The dictionary in the next frame, if that holds one. It may be compressed itself.
    fn dictionary(&mut self, reader: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
        const HEADER_LEN: usize = 8;
        let header = self.compressed.fill(reader, HEADER_LEN)?;
        let size = header.strip_prefix(DICTIONARY_MAGIC).and_then(<[u8]>::first_chunk);
        let size = size.map(|&size| u32::from_le_bytes(size) as usize);
        let Some(size) = size.filter(|&size| size <= DICTIONARY_LIMIT) else { return Ok(None) };
        let frame = self.compressed.fill(reader, HEADER_LEN + size)?;
        Ok(match frame[HEADER_LEN..].get(..size) {
            Some(data) if data.starts_with(ZSTD_MAGIC) => {
                zstd::bulk::decompress(data, DICTIONARY_LIMIT).ok()
            }
            data => data.map(<[u8]>::to_vec),
        })
    }
}

impl Read for ZstdDecoder {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while !self.is_at_frame_end {
            let step = self.context.run_on_buffers(self.compressed.unread(), into);
            let step = step.inspect_err(|error| self.last_error = Some(error.to_string()))?;
            self.compressed.consume(step.bytes_read);
            self.is_at_frame_end = step.remaining == 0;
            if step.bytes_written > 0 {
                return Ok(step.bytes_written);
            }
            if !self.is_at_frame_end && self.compressed.fill_buf()?.is_empty() {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        Ok(0)
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").finish_non_exhaustive()
    }
}
