//! The one policy for undoing content codings, shared by the HTTP client and the archive reader.
//!
//! Labels are often wrong, so the bytes decide where they can. A body that cannot be decoded is an
//! error: passed on as it is, it would read as a file with no rules.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, ErrorKind, Read};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use robotgate_core::Document;
use robotgate_core::matching::{GZIP_MAGIC, compression, is_binary};

/// The most codings on one body. Real servers stack two at most.
const CODING_LIMIT: usize = 4;

/// A body with its codings undone. It borrows the input if there was nothing to undo.
#[derive(Debug)]
pub(crate) struct Decoded<'a> {
    pub(crate) bytes: Cow<'a, [u8]>,
    pub(crate) end: End,
}

/// How a decoded body ends. Over several codings, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum End {
    /// Nothing in the body marks its end, so it is whole if the transport says so.
    Unmarked,
    /// The compressed data reached its own end marker.
    Whole,
    /// The compressed data broke off.
    Cut,
    /// The body goes on past the limit, and was cut there.
    AtLimit,
}

/// Why a body cannot be read. Each variant names the coding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undecodable {
    Corrupt(&'static str),
    Unsupported(&'static str),
}

impl fmt::Display for Undecodable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Corrupt(coding) => write!(f, "the response's {coding} body is corrupt"),
            Self::Unsupported(coding) => write!(f, "{coding} bodies are not supported"),
        }
    }
}

/// Undoes the codings in `labels`, and keeps at most `limit` bytes.
///
/// `labels` are the values of `Content-Encoding`, then of `Transfer-Encoding`. Chunking must be
/// undone already. Set `is_stored` for a body that a tool saved: many decode it but keep its labels.
pub(crate) fn decode<'a, 'l>(
    body: &'a [u8],
    labels: impl IntoIterator<Item = &'l [u8]>,
    is_stored: bool,
    limit: usize,
) -> Result<Decoded<'a>, Undecodable> {
    let words = labels.into_iter().flat_map(|value| value.split(|&byte| byte == b','));
    let codings: Vec<_> = words.filter_map(Coding::named).take(CODING_LIMIT + 1).collect();
    if codings.len() > CODING_LIMIT {
        return Err(Undecodable::Unsupported("deeply nested"));
    }
    let mut decoded = Decoded { bytes: body.into(), end: End::Unmarked };
    for label in codings.into_iter().rev() {
        if let Some(coding) = label.check(&decoded.bytes, is_stored)? {
            decoded = decoded.undo(coding, limit)?;
        }
    }
    Ok(decoded.cut_to(limit))
}

/// [`decode`] for a stored body that should be text. It also undoes gzip that no label declared, and
/// refuses any other compression.
pub(crate) fn decode_text<'a, 'l>(
    body: &'a [u8],
    labels: impl IntoIterator<Item = &'l [u8]>,
    limit: usize,
) -> Result<Decoded<'a>, Undecodable> {
    let mut decoded = decode(body, labels, true, limit)?;
    if decoded.bytes.starts_with(GZIP_MAGIC) {
        decoded = decoded.undo(Coding::Gzip, limit)?.cut_to(limit);
    }
    match compression(&decoded.bytes) {
        Some("gzip") => Err(Undecodable::Unsupported("deeply nested")),
        Some(name) => Err(Undecodable::Unsupported(name)),
        None => Ok(decoded),
    }
}

impl Decoded<'_> {
    /// Decodes one byte more than `limit`, to tell a body that fits from one that does not.
    fn undo(self, coding: Coding, limit: usize) -> Result<Self, Undecodable> {
        let (coded, mut bytes, wanted) = (&*self.bytes, Vec::new(), limit.saturating_add(1));
        let (name, result) = match coding {
            Coding::Gzip => ("gzip", gunzip(coded, &mut bytes, wanted)),
            // HTTP's "deflate" means zlib, but some servers leave its header out.
            Coding::Deflate if has_zlib_header(coded) => {
                ("deflate", read(ZlibDecoder::new(coded), &mut bytes, wanted))
            }
            Coding::Deflate => ("deflate", read(DeflateDecoder::new(coded), &mut bytes, wanted)),
            Coding::Brotli => ("brotli", unbrotli(coded, &mut bytes, wanted)),
            Coding::Unsupported(name) => return Err(Undecodable::Unsupported(name)),
            Coding::Unknown => return Err(Undecodable::Unsupported("unknown kinds of encoded")),
        };
        let end = match result {
            Ok(()) => End::Whole,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => End::Cut,
            Err(_) => return Err(Undecodable::Corrupt(name)),
        };
        // Data that was cut at the limit, and then decoded to less, broke off like any other.
        Ok(Self { bytes: bytes.into(), end: end.max(self.end.min(End::Cut)) })
    }

    fn cut_to(self, limit: usize) -> Self {
        let bytes = match self.bytes {
            _ if self.bytes.len() <= limit => return self,
            Cow::Borrowed(bytes) => bytes[..limit].into(),
            Cow::Owned(mut bytes) => {
                bytes.truncate(limit);
                bytes.into()
            }
        };
        Self { bytes, end: End::AtLimit }
    }
}

#[derive(Clone, Copy, Debug)]
enum Coding {
    Gzip,
    Deflate,
    Brotli,
    Unsupported(&'static str),
    /// Any other word. It is usually a charset or a media type, in the wrong field.
    Unknown,
}

impl Coding {
    fn named(word: &[u8]) -> Option<Self> {
        let word = word.trim_ascii().to_ascii_lowercase();
        Some(match word.strip_prefix(b"x-").unwrap_or(&word) {
            b"" | b"chunked" | b"identity" | b"none" | b"utf-8" | b"utf8" => return None,
            b"gzip" => Self::Gzip,
            b"deflate" => Self::Deflate,
            b"br" => Self::Brotli,
            b"bzip2" => Self::Unsupported("bzip2"),
            b"compress" => Self::Unsupported("LZW"),
            b"xz" => Self::Unsupported("xz"),
            b"zstd" => Self::Unsupported("zstd"),
            _ => Self::Unknown,
        })
    }

    /// The coding that `bytes` with this label really have, if any.
    fn check(self, bytes: &[u8], is_stored: bool) -> Result<Option<Self>, Undecodable> {
        Ok(match self {
            _ if bytes.is_empty() => None,
            _ if bytes.starts_with(&GZIP_MAGIC[..2]) => Some(Self::Gzip),
            _ if !is_text(bytes) && has_zlib_header(bytes) && matches!(self, Self::Gzip) => {
                Some(Self::Deflate)
            }
            _ if !is_text(bytes) => Some(self),
            Self::Gzip | Self::Unknown => None,
            _ if is_stored => None,
            // These have no signature to miss, and a decoder may take text for the start of one.
            Self::Deflate => return Err(Undecodable::Corrupt("deflate")),
            Self::Brotli => return Err(Undecodable::Corrupt("brotli")),
            Self::Unsupported(_) => Some(self),
        })
    }
}

/// Whether a field's value names a compression, and not just a charset or the like.
#[cfg(feature = "warc")]
pub(crate) fn names_compression(label: &[u8]) -> bool {
    let mut codings = label.split(|&byte| byte == b',').filter_map(Coding::named);
    codings.any(|coding| !matches!(coding, Coding::Unknown))
}

/// Whether `bytes` are surely text. Short compressed data may lack control characters, but half of
/// it is not ASCII.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    let is_mostly_ascii = || bytes.iter().filter(|it| !it.is_ascii()).count() <= bytes.len() / 8;
    let has_binary = bytes.iter().copied().any(is_binary);
    Document::new(bytes).is_utf16()
        || (!has_binary && (str::from_utf8(bytes).is_ok() || is_mostly_ascii()))
}

fn has_zlib_header(coded: &[u8]) -> bool {
    matches!(*coded, [method, flags, ..]
        if method & 0x8f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31))
}

/// Appends to `bytes` until they number `wanted`.
fn read(decoder: impl Read, bytes: &mut Vec<u8>, wanted: usize) -> io::Result<()> {
    decoder.take((wanted - bytes.len()) as u64).read_to_end(bytes).map(drop)
}

/// Reads every member. Scripts often print a newline or a comment after the last.
fn gunzip(mut coded: &[u8], bytes: &mut Vec<u8>, wanted: usize) -> io::Result<()> {
    loop {
        if !coded.iter().zip(GZIP_MAGIC).all(|(found, magic)| found == magic) {
            return Err(ErrorKind::InvalidData.into());
        }
        read(GzDecoder::new(&mut coded), bytes, wanted)?;
        let is_last =
            || !coded.starts_with(GZIP_MAGIC) && (is_text(coded) || coded.iter().all(|&b| b == 0));
        if bytes.len() == wanted || is_last() {
            return Ok(());
        }
    }
}

fn unbrotli(coded: &[u8], bytes: &mut Vec<u8>, wanted: usize) -> io::Result<()> {
    /// Follows the data, since the decoder would otherwise report a cut as corruption.
    struct Eof;

    impl Read for Eof {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(ErrorKind::UnexpectedEof.into())
        }
    }

    // This header asks for a window of up to 1 GiB. It is an extension that HTTP does not allow.
    if coded.first().is_some_and(|byte| byte & 0x7f == 0x11) {
        return Err(ErrorKind::InvalidData.into());
    }
    let mut decoder = brotli_decompressor::Decompressor::new(coded.chain(Eof), 4096);
    read(&mut decoder, bytes, wanted)?;
    // Brotli has no checksum, and one byte in a few is a whole, empty stream.
    if bytes.is_empty() && coded.len() > 8 { Err(ErrorKind::InvalidData.into()) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::{GzEncoder, ZlibEncoder};

    use super::*;

    const TEXT: &[u8] = b"User-agent: *\nDisallow: /drafts\n";

    fn all(mut encoder: impl Read) -> Vec<u8> {
        let mut bytes = Vec::new();
        encoder.read_to_end(&mut bytes).unwrap();
        bytes
    }

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        all(GzEncoder::new(bytes, Compression::fast()))
    }

    fn text(label: &str, body: &[u8], limit: usize) -> Result<(Vec<u8>, End), Undecodable> {
        let decoded = decode_text(body, [label.as_bytes()], limit)?;
        Ok((decoded.bytes.into_owned(), decoded.end))
    }

    #[test]
    fn the_bytes_decide_where_the_label_is_wrong() {
        let zlib = all(ZlibEncoder::new(TEXT, Compression::fast()));
        for (label, body, end) in [
            ("gzip", [&gzip(TEXT)[..], b"\n"].concat(), End::Whole),
            ("gzip", [&gzip(TEXT)[..], b"<!-- cached -->"].concat(), End::Whole),
            ("gzip", [gzip(&TEXT[..9]), gzip(&TEXT[9..]), vec![0; 9]].concat(), End::Whole),
            ("gzip", gzip(&gzip(TEXT)), End::Whole),
            ("gzip", zlib, End::Whole),
            ("deflate", gzip(TEXT), End::Whole),
            ("", gzip(TEXT), End::Whole),
            ("gzip", TEXT.to_vec(), End::Unmarked),
            ("text/plain", TEXT.to_vec(), End::Unmarked),
        ] {
            assert_eq!(text(label, &body, 999), Ok((TEXT.to_vec(), end)), "{label}: {body:?}");
        }
    }

    #[test]
    fn a_body_that_is_not_understood_is_an_error() {
        for (label, body, error) in [
            ("xz", &b"\xfd7zXZ\0\0"[..], "xz bodies are not supported"),
            ("", b"BZh91AY&SY\x01", "bzip2 bodies are not supported"),
            ("snappy", b"\x01\x02\x03", "unknown kinds of encoded bodies are not supported"),
            ("gzip", b"\x01\x02\x03", "the response's gzip body is corrupt"),
            (
                "gzip",
                &[&gzip(TEXT), &gzip(TEXT)[1..]].concat(),
                "the response's gzip body is corrupt",
            ),
            ("br", b"\x06 is an empty stream", "the response's brotli body is corrupt"),
            ("gzip,gzip,gzip,gzip,xz", TEXT, "deeply nested bodies are not supported"),
        ] {
            assert_eq!(text(label, body, 999).unwrap_err().to_string(), error);
        }
    }

    #[test]
    fn a_cut_anywhere_is_told_from_the_limit() {
        let body = gzip(TEXT);
        for len in 1..body.len() {
            assert_eq!(text("gzip", &body[..len], 999).unwrap().1, End::Cut, "{len}");
        }
        assert_eq!(text("gzip", &body, 5), Ok((TEXT[..5].to_vec(), End::AtLimit)));
        assert_eq!(text("gzip", &body, TEXT.len()).unwrap().1, End::Whole);
        assert_eq!(text("gzip, gzip", &gzip(&body), 5), Ok((vec![], End::Cut)));
    }
}
