//! What a rule needs of a path, as 64 bits, so that many rules can be screened in one step.
//!
//! A rule can match only if the path has every bit of the rule's signature.
//!
//! - The low half is the *start*: the low four bits of each of the eight bytes after the first, up
//!   to any `*`, `$` or `%`.
//! - The high half is the *kinds* of byte among the eight that follow a `*`, if one ends the start.
//!   A path has the kinds of all its bytes.

use super::Rule;
use crate::dialect::Dialect;
use crate::url::{PreparedUrl, Respelled};
use crate::util::bytes::{after, before, offset_in, word, write_at};

/// What a rule needs of a path: see [`Document::signature`](crate::Document::signature).
///
/// Its meaning may change with any release, so do not store it.
pub type Signature = [u8; 8];

/// The high half of a signature.
pub(super) const KINDS: u64 = u64::MAX << 32;

/// The signature of `rule`, which is fastest to make if its pattern is borrowed from `text`.
#[inline(always)]
pub(crate) fn of_rule(rule: Rule<'_>, text: &[u8], dialect: Dialect) -> Signature {
    // A folder's pattern is the start of the rule's own, and so needs less.
    let pattern = rule.folder_pattern(dialect).map_or(rule.pattern(), |folder| folder.body);
    // Reading on past the pattern's end, and masking that off, needs no branch on its length.
    let window = text.get(offset_in(text, pattern)..).and_then(<[u8]>::first_chunk);
    let bits = window.map_or_else(|| of_last(pattern), |window| of_window(window, pattern.len()));
    bits.to_le_bytes()
}

const WINDOW: usize = 18;

#[inline(never)]
fn of_last(pattern: &[u8]) -> u64 {
    let mut window = [0; WINDOW];
    write_at(&mut window, 0, before(pattern, WINDOW));
    of_window(&window, pattern.len())
}

/// The signature of a pattern of `len` bytes, with which `window` starts.
#[inline(always)]
fn of_window(window: &[u8; WINDOW], len: usize) -> u64 {
    let after_star =
        |at| kinds_needed(word(after(window, at)) & first_bytes(len.saturating_sub(at)));
    if window[0] == b'*' {
        return after_star(1);
    }
    // Subtracting borrows at the first byte that is not above `*`.
    let head = word(after(window, 1));
    let stops = head.wrapping_sub(splat(b'*' + 1)) & !head & splat(0x80);
    let head_len = (stops.trailing_zeros() as usize / 8).min(len.wrapping_sub(1));
    let is_star = window.get(1 + head_len) == Some(&b'*');
    start(head & first_bytes(head_len)) | if is_star { after_star(2 + head_len) } else { 0 }
}

/// The kinds that are needed by the eight bytes after a `*`.
#[inline(always)]
pub(super) fn kinds_needed(word: u64) -> u64 {
    let needed = kinds(word);
    // An escape may be decoded, and then its digits are not needed.
    if needed & ESCAPE == 0 { u64::from(needed) << 32 } else { 0 }
}

/// The bits of a start that `url` lacks. Where it is not plain, it may have any.
#[inline(always)]
pub(super) fn start_lacking(url: &PreparedUrl<'_>) -> u64 {
    let known = if url.plain_len < url.path.len() { url.plain_len.saturating_sub(1) } else { 8 };
    start(!word(after(url.path, 1)) & first_bytes(known))
}

/// The kinds that a path is known to lack. Its spelling for queries has no others.
#[inline]
pub(super) fn kinds_lacking(url: Option<Respelled<'_>>) -> u64 {
    let Some(Respelled { path, .. }) = url else { return 0 };
    let last = kinds(word(after(path, path.len().saturating_sub(8))));
    let words = path.as_chunks().0.iter().copied().map(u64::from_le_bytes);
    u64::from(!words.fold(last, |all, word| all | kinds(word))) << 32
}

/// A mask for the first `len` bytes of a word.
#[inline(always)]
fn first_bytes(len: usize) -> u64 {
    word(after(&const { (u64::MAX as u128).to_le_bytes() }, 8 - len.min(8)))
}

const fn splat(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

#[inline(always)]
const fn start(word: u64) -> u64 {
    word & 0x0F0F_0F0F | word >> 28 & 0xF0F0_F0F0
}

const ESCAPE: u32 = 1 << 31;

#[inline(always)]
fn kinds(word: u64) -> u32 {
    /// Each has a kind of its own. `a`, `e` and `i` are in nearly every path, and have none.
    const SINGLE: &[u8; 29] = b"?=&._-bcdfghjklmnopqrstuvwxyz";
    static KIND: [u32; 256] = {
        let mut kind = [0; 256];
        let mut at = 0;
        while at < 128 {
            if (at as usize) < SINGLE.len() {
                kind[SINGLE[at as usize] as usize] = 1 << at;
            }
            match at {
                b'0'..=b'9' => kind[at as usize] = 1 << 29,
                b'A'..=b'Z' => kind[at as usize] = 1 << 30,
                b'%' => kind[at as usize] = ESCAPE,
                _ => {}
            }
            at += 1;
        }
        kind
    };
    word.to_le_bytes().iter().fold(0, |all, &byte| all | KIND[usize::from(byte)])
}
