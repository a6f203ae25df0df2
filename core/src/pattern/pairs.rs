//! A summary of a path that rules out most wildcard patterns without searching it.

use crate::url::PreparedUrl;
use crate::url::spelling::Form;
use crate::util::{IS_TINY, kernels};

/// Which kinds of byte follow which in a path: a row for the first, and a bit for the second.
///
/// A wildcard, and any byte that could be respelled, is of the kind [`ANY`]. It may follow anything,
/// and whatever the path has may follow it.
#[derive(Clone, Debug)]
pub(super) struct Pairs([u32; ROWS]);

const KINDS: usize = 32;
/// A microcontroller never makes a summary, so its judge need not have room for one.
const ROWS: usize = if IS_TINY { 2 } else { KINDS };
const ANY: u8 = 0;

impl Pairs {
    #[inline(never)]
    pub(super) fn of(url: &PreparedUrl<'_>) -> Self {
        let mut pairs = Self([1 << ANY; ROWS]);
        if url.form == Form::Canonical {
            pairs.insert(url.path.iter().copied());
        } else {
            for is_for_query in [false, true] {
                pairs.insert(url.spelled(is_for_query));
            }
        }
        pairs
    }

    /// Whether the path may match a pattern, or some part of it, as written. `false` is certain.
    #[inline(always)]
    pub(super) fn admit(&self, pattern: &[u8]) -> bool {
        let (mut previous, mut in_escape) = (usize::from(ANY), 0_u8);
        for &byte in pattern {
            // An escape may be respelled, and so may the digits in it.
            in_escape = if byte == b'%' { 3 } else { in_escape.saturating_sub(1) };
            let next = if in_escape > 0 { usize::from(ANY) } else { kind(byte) };
            if self.0[previous % ROWS] >> next & 1 == 0 {
                return false;
            }
            previous = next;
        }
        true
    }

    #[inline(always)]
    fn insert(&mut self, path: impl Iterator<Item = u8>) {
        let (mut previous, mut all) = (usize::from(ANY), 0);
        for next in path.map(kind) {
            self.0[previous % ROWS] |= 1 << next;
            (previous, all) = (next, all | 1 << next);
        }
        self.0[usize::from(ANY)] |= all;
    }
}

/// A number below [`KINDS`]. There are too few to go round, so rare letters share theirs.
#[inline(always)]
fn kind(byte: u8) -> usize {
    const KIND: [u8; 256] = {
        let mut kinds = [ANY; 256];
        let mut byte = 0;
        while byte < 0x80 {
            kinds[byte as usize] = match byte {
                b'%' => b'q' % 32,
                _ if !kernels::is_plain(byte) => ANY,
                b'a'..=b'z' | b'A'..=b'Z' => byte % 32,
                b'0' => 27,
                b'1'..=b'9' => b"jkvwxyzfg"[(byte - b'1') as usize] % 32,
                b'/' => 28,
                b'?' => 29,
                b'-' | b'.' => 30,
                _ => 31,
            };
            byte += 1;
        }
        kinds
    };
    usize::from(KIND[usize::from(byte)]) % KINDS
}
