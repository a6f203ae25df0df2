//! The kernels for SSE2, NEON and simd128, sixteen bytes at a time.

use wide::bytemuck::cast;
use wide::{i8x16, i16x8, u8x16};

use super::{LineStarts, PLACES, STRIDE, TooCostly, WORDS, find_by_first_byte, shared_len};
use crate::util::IS_SMALL;
use crate::util::bytes::{after, word};

pub(crate) const HAS_SIMD: bool = true;

const LANES: usize = 16;

#[inline(always)]
fn load(block: &[u8; LANES]) -> i8x16 {
    u8x16::from_array(*block).cast_signed()
}

#[inline(always)]
fn splat(byte: u8) -> i8x16 {
    i8x16::splat(byte.cast_signed())
}

/// Marks what is [ordinary](super::is_ordinary). Lanes are signed, so that leaves out all but ASCII.
#[inline(always)]
fn ordinary(block: i8x16) -> i8x16 {
    block.simd_gt(splat(b'#'))
}

/// Where the first byte that is not [ordinary](super::is_ordinary) is.
///
/// Testing the blocks together leaves one branch, which is predicted well, where a loop's exit
/// would not be.
#[inline(always)]
pub(crate) fn first_special(bytes: &[u8; STRIDE]) -> Option<usize> {
    let add = |mask, block| mask << LANES | u64::from(ordinary(load(block)).to_bitmask());
    let len = bytes.as_chunks().0.iter().rfold(0_u64, add).trailing_ones() as usize;
    (len < STRIDE).then_some(len)
}

/// How many leading bytes are [ordinary](super::is_ordinary).
#[inline]
pub(crate) fn ordinary_len(bytes: &[u8]) -> usize {
    until(bytes, |block| !ordinary(block))
}

/// How many bytes come before the first that is one of `ends`.
#[inline(always)]
pub(crate) fn len_before<const N: usize>(bytes: &[u8], ends: [u8; N]) -> usize {
    #[inline(never)]
    fn one_copy(bytes: &[u8], ends: &[u8]) -> usize {
        len_before_any(bytes, ends)
    }
    if IS_SMALL { one_copy(bytes, &ends) } else { len_before_any(bytes, &ends) }
}

#[inline(always)]
fn len_before_any(bytes: &[u8], ends: &[u8]) -> usize {
    let stops =
        |block: i8x16| ends.iter().fold(splat(0), |all, &end| all | block.simd_eq(splat(end)));
    until(bytes, stops)
}

/// Where lines start in `window`, after its first byte.
#[inline(always)]
pub(crate) fn line_starts(window: &[u8; PLACES + 1]) -> LineStarts {
    let add = |starts: LineStarts, (previous, block)| {
        let (previous, block) = (load(previous), load(block));
        let is = |block: i8x16, byte| block.simd_eq(splat(byte));
        let all = is(previous, b'\n') | is(previous, b'\r') & !is(block, b'\n');
        let is_blank = is(block, b'\n') | is(block, b'\r');
        let is_low = |block: i8x16| block.simd_lt(splat(b'!'));
        let may_be_agent =
            is(block | splat(0x20), b'u') & is_low(previous) | all & is_low(block) & !is_blank;
        LineStarts {
            all: starts.all << LANES | all.to_bitmask(),
            of_agents: starts.of_agents << LANES | may_be_agent.to_bitmask(),
        }
    };
    let ([previous @ .., _], [_, own @ ..]) = (window, window);
    previous.as_chunks().0.iter().zip(own.as_chunks().0).rfold(LineStarts::default(), add)
}

/// Whether `bytes`, which are likely to be few, hold `byte`.
#[inline(always)]
pub(crate) fn contains(bytes: &[u8], byte: u8) -> bool {
    if IS_SMALL {
        return len_before(bytes, [byte]) < bytes.len();
    }
    any(bytes, |block| block.simd_eq(splat(byte)))
}

/// Whether every byte after the first is [plain](super::is_plain), and no dot follows a slash.
#[inline(always)]
pub(crate) fn is_plain_path(path: &[u8]) -> bool {
    !any_pair(path, |previous, block| not_plain(block) | dot_after_slash(previous, block))
}

/// Whether a dot follows a slash.
pub(crate) fn has_dot_after_slash(bytes: &[u8]) -> bool {
    if IS_SMALL {
        bytes.windows(2).any(|pair| pair == b"/.")
    } else {
        any_pair(bytes, dot_after_slash)
    }
}

#[inline(always)]
fn dot_after_slash(previous: i8x16, block: i8x16) -> i8x16 {
    previous.simd_eq(splat(b'/')) & block.simd_eq(splat(b'.'))
}

/// How many leading bytes are [plain](super::is_plain).
#[inline]
pub(crate) fn plain_len(bytes: &[u8]) -> usize {
    until(bytes, not_plain)
}

/// How many leading bytes are [plain](super::is_plain) or `*`.
#[inline]
#[allow(dead_code, reason = "only a host's judge needs it")]
pub(crate) fn glob_len(bytes: &[u8]) -> usize {
    until(bytes, |block| not_plain(block) & !block.simd_eq(splat(b'*')))
}

#[inline(always)]
fn not_plain(block: i8x16) -> i8x16 {
    // Shifts a range to the bottom of the signed lanes, where one comparison tests it.
    let within = |block: i8x16, first: u8, last: u8| {
        (block + splat(0x80 - first)).simd_lt(splat(0x80 + (last - first) + 1))
    };
    !within(block, b'&', b'z')
        | within(block, b'[', b'^')
        | (block | splat(b'<' ^ b'>')).simd_eq(splat(b'>'))
        | block.simd_eq(splat(b'*'))
        | block.simd_eq(splat(b'`'))
}

/// Whether there is a byte that `stops` marks.
///
/// Loads may overlap, so the usual lengths need no loop whose exit could be mispredicted.
#[inline(always)]
fn any(bytes: &[u8], stops: impl Fn(i8x16) -> i8x16) -> bool {
    if let Some(quarters) = spread(bytes).filter(|_| bytes.len() <= LANES) {
        stops(join(quarters)).any()
    } else if let Some(blocks) = spread(bytes).filter(|_| bytes.len() <= 4 * LANES) {
        blocks.into_iter().fold(splat(0), |all, block| all | stops(load(block))).any()
    } else {
        until(bytes, stops) < bytes.len()
    }
}

/// [`any`] for each byte but the first. `stops` is given the bytes before them too.
#[inline(always)]
fn any_pair(bytes: &[u8], stops: impl Fn(i8x16, i8x16) -> i8x16) -> bool {
    let ([earlier @ .., _], [_, later @ ..]) = (bytes, bytes) else { return false };
    let stops_at = |at: usize| {
        let block =
            |bytes: &[u8]| bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(splat(0), load);
        stops(block(earlier), block(later))
    };
    if let Some(last) = later.len().checked_sub(LANES) {
        let (mut all, mut at) = (stops_at(0) | stops_at(last), LANES);
        while at < last {
            (all, at) = (all | stops_at(at), at + LANES);
        }
        all.any()
    } else if let Some((earlier, later)) = spread(earlier).zip(spread(later)) {
        stops(join(earlier), join(later)).any()
    } else {
        let short = |bytes| cast([word(bytes).to_le_bytes(); 2]);
        stops(short(earlier), short(later)).to_bitmask() & ((1 << later.len()) - 1) != 0
    }
}

#[inline(always)]
fn join(quarters: [&[u8; 4]; 4]) -> i8x16 {
    cast(quarters.map(|quarter| u32::from_ne_bytes(*quarter)))
}

/// Four pieces that between them cover `bytes`, if it has from one to four times their length.
#[inline(always)]
fn spread<const N: usize>(bytes: &[u8]) -> Option<[&[u8; N]; 4]> {
    let last = bytes.len().checked_sub(N)?;
    let piece = |start: usize| bytes.get(start.min(last)..)?.first_chunk();
    Some([piece(0)?, piece(N)?, piece(2 * N)?, piece(last)?])
}

/// The position of the first byte that `stops` marks, or else the length.
#[inline(always)]
fn until(bytes: &[u8], stops: impl Fn(i8x16) -> i8x16) -> usize {
    let first_stop = |block: &[u8; LANES]| {
        let mask = stops(load(block)).to_bitmask();
        (mask != 0).then(|| mask.trailing_zeros() as usize)
    };
    let Some(last) = bytes.last_chunk() else {
        let padded = cast([word(bytes), word(after(bytes, 8))].map(u64::to_le_bytes));
        return first_stop(&padded).unwrap_or(LANES).min(bytes.len());
    };
    for (index, block) in bytes.as_chunks().0.iter().enumerate() {
        if let Some(lane) = first_stop(block) {
            return index * LANES + lane;
        }
    }
    // The last load overlaps the one before, so that it does not read past the end.
    bytes.len() - LANES + first_stop(last).unwrap_or(LANES)
}

/// Which of `words` share no bit with `bits`, with bit 0 for the first.
#[inline(always)]
pub(crate) fn disjoint(words: &[[u8; 8]; WORDS], bits: u64) -> u32 {
    // Saturating to half the width keeps a lane zero or not zero, until each word is one byte.
    let halve = |a, b| cast(i16x8::from_i32x8_saturate(cast::<[i8x16; 2], _>([a, b])));
    let bits: i8x16 = cast([bits.to_le_bytes(); 2]);
    let quarter = |pairs: [i8x16; 2]| halve(pairs[0] & bits, pairs[1] & bits);
    let halves =
        cast::<_, [[[i8x16; 2]; 2]; 2]>(*words).map(|[a, b]| halve(quarter(a), quarter(b)));
    i8x16::from_i16x16_saturate(cast::<[i8x16; 2], _>(halves)).simd_eq(splat(0)).to_bitmask()
}

/// Where `needle`, which is not empty, first occurs.
#[inline]
pub(crate) fn find(haystack: &[u8], needle: &[u8]) -> Result<Option<usize>, TooCostly> {
    match (haystack.len() + 1).saturating_sub(needle.len()) / LANES {
        4.. => find_in_blocks::<4>(haystack, needle),
        1.. if !IS_SMALL => find_in_blocks::<1>(haystack, needle),
        _ => find_by_first_byte(haystack, needle),
    }
}

/// Tests `N` blocks of starting places at once, on three bytes of the needle.
///
/// The byte on which a near miss fails becomes one of the three, so that a repetitive haystack is
/// soon skipped at full speed.
#[inline(never)]
fn find_in_blocks<const N: usize>(
    haystack: &[u8],
    needle: &[u8],
) -> Result<Option<usize>, TooCostly> {
    let probe = |offset: usize| (offset, splat(needle.get(offset).copied().unwrap_or_default()));
    let any = |alive: [i8x16; N]| alive.into_iter().fold(splat(0), |all, it| all | it).any();
    let mut probes = [probe(0), probe(needle.len().wrapping_sub(1)), probe(needle.len() / 2)];
    let last = (haystack.len() + 1).saturating_sub(needle.len() + N * LANES);
    let (mut start, mut budget) = (0, haystack.len());
    loop {
        let narrow = |mut alive: [i8x16; N], (offset, byte)| {
            let bytes = haystack.get(start + offset..).unwrap_or_default();
            let Some(blocks) = bytes.as_chunks().0.first_chunk::<N>() else { return alive };
            for (alive, block) in alive.iter_mut().zip(blocks) {
                *alive &= load(block).simd_eq(byte);
            }
            alive
        };
        let mut alive = probes.into_iter().fold([splat(u8::MAX); N], narrow);
        while any(alive) {
            let add = |mask, alive: &i8x16| mask << LANES | u64::from(alive.to_bitmask());
            let place = start + alive.iter().rfold(0_u64, add).trailing_zeros() as usize;
            let shared = shared_len(after(haystack, place), needle);
            if shared == needle.len() {
                return Ok(Some(place));
            }
            budget = budget.checked_sub(1 + shared / 8).ok_or(TooCostly)?;
            probes[2] = probe(shared);
            alive = narrow(alive, probes[2]);
        }
        if start == last {
            return Ok(None);
        }
        start = last.min(start + N * LANES);
    }
}
