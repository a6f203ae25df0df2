//! Tells from its first bytes whether a body is still compressed or chunked.
//!
//! The headers alone cannot say, since most clients undo a coding and keep its header.

use crate::syntax::{has_utf16_bom, is_unmarked_utf16};
use crate::util::bytes::{before, split_while};
use crate::util::format::{compression, is_binary};

/// Brotli and deflate have no signature, but all except one in a thousand bodies have a byte that
/// is not text among this many.
const WATCHED: u8 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Body {
    /// Whether a header names a coding.
    pub(super) has_coding: bool,
    has_binary: bool,
    start: [u8; 8],
    len: u8,
}

impl Body {
    pub(super) const EMPTY: Self =
        Self { has_coding: false, has_binary: false, start: [0; 8], len: 0 };

    pub(super) fn push(&mut self, bytes: &[u8]) {
        for &byte in before(bytes, usize::from(WATCHED - self.len)) {
            if let Some(slot) = self.start.get_mut(usize::from(self.len)) {
                *slot = byte;
            }
            self.has_binary |= is_binary(byte);
            self.len += 1;
        }
    }

    pub(super) fn is_undecoded(&self) -> bool {
        let start = before(&self.start, self.len.into());
        let is_chunked = || {
            let after_size = split_while(start, |byte| byte.is_ascii_hexdigit());
            matches!(after_size, ([_, ..], [] | [b'\r' | b';', ..]))
        };
        let is_utf16 = has_utf16_bom(start) || is_unmarked_utf16(start);
        compression(start).is_some()
            || (self.has_coding && !is_utf16 && (self.has_binary || is_chunked()))
    }
}
