//! The canonical spelling in which patterns and URLs are compared, made by a cursor or in a buffer.
//!
//! In the lenient and strict dialects:
//! 1. An escape of a letter, digit, `-`, `.`, `_` or `~` is decoded. Other escapes stay, in upper
//!    case.
//! 2. Those characters and `/ ? : @ ! & ' ( ) + , ; = %` stay. Every other byte is escaped.
//! 3. Where the pattern has a `?`, `%3A` and `%2F` are decoded too: in the pattern after its first
//!    `?`, and in the URL after its own (RFC 9309, section 2.2.2). So a URL has two spellings.
//!
//! Google's parser leaves the URL alone. In a pattern it escapes what is not ASCII, and puts
//! escapes in upper case.

use crate::dialect::Dialect;
use crate::util::bytes::split_at;
use crate::util::{IS_TINY, kernels};

/// A cursor that yields the canonical spelling of some bytes.
#[derive(Clone)]
pub(crate) struct Spelled<'a> {
    rest: &'a [u8],
    /// Bytes already spelled but not yet yielded, the next one lowest; 0 when there are none.
    pending: u16,
    dialect: Dialect,
    /// Whether `%2F` and `%3A` are decoded after a `?`, and whether one has come.
    is_for_query: bool,
    is_in_query: bool,
    is_pattern: bool,
}

impl<'a> Spelled<'a> {
    /// Spells a URL's path and query, with a `/` in front if it lacks one.
    pub(crate) fn path(path: &'a [u8], dialect: Dialect, is_for_query: bool) -> Self {
        let pending = if path.starts_with(b"/") { 0 } else { b'/'.into() };
        Self { pending, is_for_query, is_pattern: false, ..Self::pattern(path, dialect) }
    }

    pub(crate) fn pattern(rest: &'a [u8], dialect: Dialect) -> Self {
        Self { rest, pending: 0, dialect, is_for_query: true, is_in_query: false, is_pattern: true }
    }

    /// What comes before a pattern's next `*`, and what comes after it, if there is one.
    pub(crate) fn split_at_star(self) -> (Self, Option<Self>) {
        let (piece, rest) = split_at(self.rest, kernels::len_before(self.rest, *b"*"));
        let is_in_query = self.is_in_query || kernels::contains(piece, b'?');
        (Self { rest: piece, ..self }, rest.get(1..).map(|rest| Self { rest, is_in_query, ..self }))
    }

    pub(crate) fn is_done(&self) -> bool {
        self.rest.is_empty() && self.pending == 0
    }

    /// Writes the spelling at the start of `buffer`, and returns it and the rest of the buffer.
    pub(crate) fn write(mut self, buffer: &mut [u8]) -> Option<(&[u8], &mut [u8])> {
        let mut len = 0;
        while let Some(byte) = self.next() {
            *buffer.get_mut(len)? = byte;
            len += 1;
            if self.pending == 0 && self.rest.first().is_some_and(|&next| next > b'*') {
                let plain;
                (plain, self.rest) = split_at(self.rest, kernels::plain_len(self.rest));
                self.is_in_query |= self.is_for_query && kernels::contains(plain, b'?');
                buffer.get_mut(len..len + plain.len())?.copy_from_slice(plain);
                len += plain.len();
            }
        }
        buffer.split_at_mut_checked(len).map(|(written, rest)| (&*written, rest))
    }

    /// Spells a byte that is not simply itself.
    fn respell(&mut self, byte: u8) -> u8 {
        let respells = self.dialect.respells_urls();
        if !respells && !self.is_pattern {
            return byte;
        }
        if byte == b'%' {
            let Some((decoded, rest)) = split_escape(self.rest) else { return byte };
            self.rest = rest;
            let is_needless = is_unreserved(decoded) || (self.is_in_query && is_separator(decoded));
            return if respells && is_needless { decoded } else { self.escape(decoded) };
        }
        self.is_in_query |= self.is_for_query && byte == b'?';
        let is_special = byte == b'?' || (byte == b'*' && self.is_pattern);
        let stays = if respells { is_special } else { byte.is_ascii() };
        if stays { byte } else { self.escape(byte) }
    }

    fn escape(&mut self, byte: u8) -> u8 {
        let hex = |nibble: u8| if nibble < 10 { b'0' + nibble } else { b'A' - 10 + nibble };
        self.pending = u16::from_le_bytes([hex(byte >> 4), hex(byte & 0xF)]);
        b'%'
    }
}

impl Iterator for Spelled<'_> {
    type Item = u8;

    #[inline]
    fn next(&mut self) -> Option<u8> {
        if self.pending != 0 {
            let [next, later] = self.pending.to_le_bytes();
            self.pending = later.into();
            return Some(next);
        }
        let byte = *self.rest.split_off_first()?;
        Some(if is_kept(byte) && byte != b'?' { byte } else { self.respell(byte) })
    }
}

/// How a path, as it was given, relates to its canonical spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// It is canonical for every pattern.
    Canonical,
    /// It is canonical for patterns without a `?`, and its query holds `%2F` or `%3A`.
    EscapedSeparators,
    /// It must be respelled.
    Unusual,
    /// It has dot segments, which must be [resolved](super::dots::resolve) first.
    Dotted,
}

/// The form of a path that starts with `plain_len` plain bytes, in the lenient and strict dialects.
pub(crate) fn form_of_path(path: &[u8], plain_len: usize) -> Form {
    let (plain, mut rest) = split_at(path, plain_len);
    let (mut form, mut is_in_query) = (Form::Canonical, kernels::contains(plain, b'?'));
    while let Some(&byte) = rest.split_off_first() {
        if is_kept(byte) {
            is_in_query |= byte == b'?';
        } else if byte != b'%' {
            return Form::Unusual;
        } else if let Some((decoded, after_escape)) = split_escape(rest) {
            if is_unreserved(decoded) || rest.iter().take(2).any(u8::is_ascii_lowercase) {
                return Form::Unusual;
            }
            if is_in_query && is_separator(decoded) {
                form = Form::EscapedSeparators;
            }
            rest = after_escape;
        }
    }
    form
}

#[inline]
pub(crate) fn is_canonical_pattern(body: &[u8], dialect: Dialect) -> bool {
    let is_literal = |byte| is_kept(byte) || byte == b'*';
    body.iter().all(|&byte| is_literal(byte))
        || Spelled::pattern(body, dialect).eq(body.iter().copied())
}

/// The byte that the two hex digits at the start of `bytes` stand for, and the rest.
#[inline]
fn split_escape(bytes: &[u8]) -> Option<(u8, &[u8])> {
    let (&[high, low], rest) = bytes.split_first_chunk()?;
    // Letters have bit 6 set, and count from 1 in their low bits.
    let digit = |byte: u8| (byte & 0xF) + (byte >> 6) * 9;
    let is_escape = high.is_ascii_hexdigit() & low.is_ascii_hexdigit();
    is_escape.then(|| (digit(high) << 4 | digit(low), rest))
}

const fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'~')
}

const fn is_separator(byte: u8) -> bool {
    matches!(byte, b'/' | b':')
}

/// Whether a byte is spelled as it is. `%` depends on what follows it.
#[inline]
fn is_kept(byte: u8) -> bool {
    const fn work_out(byte: u8) -> bool {
        is_unreserved(byte)
            || is_separator(byte)
            || matches!(byte, b'?' | b'@' | b'!' | b'&'..=b')' | b'+' | b',' | b';' | b'=')
    }
    const KEPT: [bool; 256] = {
        let mut kept = [false; 256];
        let mut byte = 0;
        while byte < 0x80 {
            kept[byte as usize] = work_out(byte);
            byte += 1;
        }
        kept
    };
    if IS_TINY { work_out(byte) } else { KEPT[usize::from(byte)] }
}
