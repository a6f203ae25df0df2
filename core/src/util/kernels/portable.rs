//! The kernels for targets without SIMD: a machine word at a time where that pays.

use super::{LineStarts, PLACES, STRIDE, WORDS, is_ordinary, is_plain, may_start_agent_line};
use crate::util::bytes::after;
pub(crate) use crate::util::kernels::find_by_first_byte as find;

pub(crate) const HAS_SIMD: bool = false;

const WORD: usize = size_of::<usize>();

const fn splat(byte: u8) -> usize {
    usize::from_ne_bytes([byte; WORD])
}

/// How many leading bytes are [ordinary](is_ordinary).
pub(crate) fn ordinary_len(bytes: &[u8]) -> usize {
    // Subtracting sets a high bit if a byte is too small; a byte that is too large has it set.
    let is_clean = |word: &&[u8; WORD]| {
        let word = usize::from_ne_bytes(**word);
        (word.wrapping_sub(splat(b'#' + 1)) | word) & splat(0x80) == 0
    };
    let clean = bytes.as_chunks().0.iter().take_while(is_clean).count() * WORD;
    clean + run_len(after(bytes, clean), is_ordinary)
}

/// Where the first byte that is not [ordinary](is_ordinary) is.
pub(crate) fn first_special(bytes: &[u8; STRIDE]) -> Option<usize> {
    Some(ordinary_len(bytes)).filter(|&len| len < STRIDE)
}

/// How many bytes come before the first that is one of `ends`.
pub(crate) fn len_before<const N: usize>(bytes: &[u8], ends: [u8; N]) -> usize {
    // Where the optimiser favours size, all callers share this.
    #[inline]
    fn any_number(bytes: &[u8], ends: &[u8]) -> usize {
        run_len(bytes, |byte| ends.iter().all(|&end| end != byte))
    }
    any_number(bytes, &ends)
}

/// Where lines start in `window`, after its first byte.
pub(crate) fn line_starts(window: &[u8; PLACES + 1]) -> LineStarts {
    let add = |starts: LineStarts, (&previous, &byte): (&u8, &u8)| {
        let is_start = previous == b'\n' || (previous == b'\r' && byte != b'\n');
        let starts_word = matches!(previous, 0..=b' ' | 0x80..) && matches!(byte, b'u' | b'U');
        let may_be_agent = starts_word || (is_start && may_start_agent_line(byte));
        LineStarts {
            all: starts.all << 1 | u32::from(is_start),
            of_agents: starts.of_agents << 1 | u32::from(may_be_agent),
        }
    };
    window.iter().zip(after(window, 1)).rfold(LineStarts::default(), add)
}

/// Whether `bytes`, which are likely to be few, hold `byte`.
pub(crate) fn contains(bytes: &[u8], byte: u8) -> bool {
    len_before(bytes, [byte]) < bytes.len()
}

/// Whether every byte after the first is [plain](is_plain), and no dot follows a slash.
pub(crate) fn is_plain_path(path: &[u8]) -> bool {
    after(path, 1).iter().copied().all(is_plain) && !has_dot_after_slash(path)
}

/// Whether a dot follows a slash.
pub(crate) fn has_dot_after_slash(bytes: &[u8]) -> bool {
    bytes.windows(2).any(|pair| pair == b"/.")
}

/// How many leading bytes are [plain](is_plain).
pub(crate) fn plain_len(bytes: &[u8]) -> usize {
    run_len(bytes, is_plain)
}

/// How many leading bytes are [plain](is_plain) or `*`.
#[allow(dead_code, reason = "only a host's judge needs it")]
pub(crate) fn glob_len(bytes: &[u8]) -> usize {
    run_len(bytes, |byte| is_plain(byte) || byte == b'*')
}

/// Which of `words` share no bit with `bits`, with bit 0 for the first.
pub(crate) fn disjoint(words: &[[u8; 8]; WORDS], bits: u64) -> u32 {
    words.iter().rfold(0, |mask, &word| mask << 1 | u32::from(u64::from_le_bytes(word) & bits == 0))
}

/// How many leading bytes pass `test`, one byte at a time.
pub(super) fn run_len(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| test(byte)).count()
}
