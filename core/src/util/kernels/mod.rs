//! The byte-scanning kernels: one set for SIMD targets, and a portable twin for the rest.
//!
//! Each kernel is defined by a one-byte predicate here, and `tests` holds both sets to it.
//! `--cfg robotgate_portable` gives any target the portable set.

#[cfg_attr(
    any(
        robotgate_tiny,
        robotgate_portable,
        not(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"))
    ),
    path = "portable.rs"
)]
mod simd;
#[cfg(test)]
mod tests;

#[allow(unused_imports, reason = "only a host's judge needs it")]
pub(crate) use self::simd::glob_len;
pub(crate) use self::simd::{
    HAS_SIMD, contains, disjoint, find, first_special, has_dot_after_slash, is_plain_path,
    len_before, line_starts, ordinary_len, plain_len,
};
use super::IS_SMALL;
use super::bytes::{after, before, word};

/// How many words [`disjoint`] looks at.
pub(crate) const WORDS: usize = 16;

/// How many bytes [`first_special`] looks at.
pub(crate) const STRIDE: usize = 48;

/// How many places [`line_starts`] looks at.
pub(crate) const PLACES: usize = 32;

/// Where lines start in a window, with bit 0 for the place after its first byte.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct LineStarts {
    pub(crate) all: u32,
    /// Those of the lines that [may name an agent](may_start_agent_line), and where a word starts
    /// with a `u`, since a line may hold several records.
    pub(crate) of_agents: u32,
}

impl LineStarts {
    /// The same for a window that begins `count` bytes later, and is so much shorter.
    #[inline(always)]
    pub(crate) const fn without_first(self, count: usize) -> Self {
        Self { all: self.all >> count, of_agents: self.of_agents >> count }
    }
}

/// [`find`] gave up, since near misses had cost as much as a search in linear time would.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TooCostly;

/// Whether a byte can be neither a line end, a comment mark nor white space, in any dialect.
#[inline]
#[allow(dead_code, reason = "the SIMD kernels restate it, and are tested against it")]
const fn is_ordinary(byte: u8) -> bool {
    byte.cast_signed() > b'#'.cast_signed()
}

/// Whether a byte of a path is spelled as it is, whatever stands around it.
///
/// `!` and `~` are too, but are rare, and leaving them out saves the SIMD kernel two comparisons.
#[inline]
#[allow(dead_code, reason = "the SIMD kernels restate it, and are tested against it")]
pub(crate) const fn is_plain(byte: u8) -> bool {
    matches!(byte, b'&'..=b'z') && !matches!(byte, b'*' | b'<' | b'>' | b'['..=b'^' | b'`')
}

/// Whether a line that starts with this byte could be a `user-agent` line, in any dialect.
///
/// Each spelling of that field starts with a `u`, and white space with a space, a control or a byte
/// outside ASCII.
#[inline]
pub(crate) const fn may_start_agent_line(byte: u8) -> bool {
    matches!(byte, b'u' | b'U' | ..=b' ' | 0x80..) && !matches!(byte, b'\n' | b'\r')
}

/// [`len_before`], where that may be far.
#[inline(always)]
pub(crate) fn len_before_far(bytes: &[u8], ends: [u8; 2]) -> usize {
    /// Past this many bytes, memchr's wider vectors repay the call.
    const LONG: usize = 256;
    if IS_SMALL {
        return len_before(bytes, ends);
    }
    match len_before(before(bytes, LONG), ends) {
        LONG => memchr::memchr2(ends[0], ends[1], bytes).unwrap_or(bytes.len()),
        len => len,
    }
}

/// Where the last LF or CR is.
pub(crate) fn last_line_end(bytes: &[u8]) -> Option<usize> {
    if IS_SMALL {
        return bytes.iter().rposition(|byte| matches!(byte, b'\n' | b'\r'));
    }
    memchr::memrchr2(b'\n', b'\r', bytes)
}

/// Where `needle`, which is not empty, first occurs: [`find`], trying one place at a time.
#[inline]
pub(crate) fn find_by_first_byte(
    haystack: &[u8],
    needle: &[u8],
) -> Result<Option<usize>, TooCostly> {
    let first = needle.first().copied().unwrap_or_default();
    let (mut start, mut budget) = (0, haystack.len());
    loop {
        start += len_before(after(haystack, start), [first]);
        if start + needle.len() > haystack.len() {
            return Ok(None);
        }
        let shared = shared_len(after(haystack, start), needle);
        if shared == needle.len() {
            return Ok(Some(start));
        }
        (start, budget) = (start + 1, budget.checked_sub(shared).ok_or(TooCostly)?);
    }
}

/// How many leading bytes `a` and `b` share.
#[inline]
pub(crate) fn shared_len(a: &[u8], b: &[u8]) -> usize {
    if IS_SMALL {
        let mut len = 0;
        while a.get(len).is_some_and(|byte| b.get(len) == Some(byte)) {
            len += 1;
        }
        return len;
    }
    let len = a.len().min(b.len());
    let (a, b) = (before(a, len), before(b, len));
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks().0);
    // The last word overlaps the one before, so that it is whole if it can be.
    let at = len.saturating_sub(8).min(8 * words.take_while(|(a, b)| a == b).count());
    len.min(at + (word(after(a, at)) ^ word(after(b, at))).trailing_zeros() as usize / 8)
}
