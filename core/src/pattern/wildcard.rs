//! The wildcard matcher, which never backtracks.
//!
//! `*` divides a pattern into literal pieces. Taking each at its leftmost place leaves the most
//! room for the later ones, so there is never a reason to return to an earlier piece.

use super::Pattern;
use crate::url::PreparedUrl;
use crate::url::spelling::Spelled;
use crate::util::bytes::{after, split_at};
use crate::util::kernels::TooCostly;
use crate::util::{IS_SMALL, kernels};

/// Whether a [canonical](Pattern::canonical) pattern matches a canonical path.
#[inline]
pub fn wildcard_match(pattern: &[u8], is_anchored: bool, path: &[u8]) -> bool {
    matches(pattern, is_anchored, path)
}

/// The pattern's canonical length if it matches, with both sides respelled as they are compared.
pub(super) fn matches_by_cursors(pattern: Pattern<'_>, url: &PreparedUrl<'_>) -> Option<usize> {
    let path = url.spelled(kernels::contains(pattern.body, b'?'));
    matches(pattern.spelled(), pattern.is_anchored, path).then(|| pattern.spelled().count())
}

/// What is left of a pattern or of a path.
trait Text: Sized {
    /// A pattern's first piece, and what follows the `*` after it, if there is one.
    fn split_piece(self) -> (Self, Option<Self>);
    /// Moves past `piece` if it comes next.
    fn skip(&mut self, piece: Self) -> bool;
    /// Moves past the leftmost `piece`, which is not empty, if there is one.
    fn skip_through(&mut self, piece: Self) -> bool;
    fn ends_with(self, piece: Self) -> bool;
    fn is_done(&self) -> bool;
}

#[inline]
fn matches<T: Text>(pattern: T, is_anchored: bool, mut path: T) -> bool {
    let (head, mut more) = pattern.split_piece();
    if !path.skip(head) {
        return false;
    }
    while let Some(pattern) = more {
        let piece;
        (piece, more) = pattern.split_piece();
        if more.is_none() && is_anchored {
            return piece.is_done() || path.ends_with(piece);
        }
        if !piece.is_done() && !path.skip_through(piece) {
            return false;
        }
    }
    !is_anchored || path.is_done()
}

/// Canonical text, which is compared byte for byte.
impl Text for &[u8] {
    #[inline(always)]
    fn split_piece(self) -> (Self, Option<Self>) {
        // The judge has mostly dealt with the head, so that a `*` comes first.
        if let [b'*', rest @ ..] = self {
            return (&[], Some(rest));
        }
        let (piece, rest) = split_at(self, kernels::len_before(self, *b"*"));
        (piece, rest.get(1..))
    }

    #[inline]
    fn skip(&mut self, piece: Self) -> bool {
        let is_next = piece.is_empty() || kernels::shared_len(self, piece) == piece.len();
        *self = after(self, piece.len());
        is_next
    }

    #[inline]
    fn skip_through(&mut self, piece: Self) -> bool {
        let start =
            kernels::find(self, piece).unwrap_or_else(|TooCostly| find_in_linear_time(self, piece));
        start.inspect(|&start| *self = after(self, start + piece.len())).is_some()
    }

    #[inline]
    fn ends_with(self, piece: Self) -> bool {
        self.last() == piece.last() && <[u8]>::ends_with(self, piece)
    }

    #[inline]
    fn is_done(&self) -> bool {
        self.is_empty()
    }
}

#[cold]
fn find_in_linear_time(path: &[u8], piece: &[u8]) -> Option<usize> {
    if !IS_SMALL {
        return memchr::memmem::find(path, piece);
    }
    let rest = find_by_hash(path.iter().copied(), piece.iter().copied(), false)?;
    Some(path.len() - rest.len() - piece.len())
}

/// Text that is respelled as it is compared.
impl Text for Spelled<'_> {
    fn split_piece(self) -> (Self, Option<Self>) {
        self.split_at_star()
    }

    fn skip(&mut self, piece: Self) -> bool {
        skip_each(self, piece)
    }

    fn skip_through(&mut self, piece: Self) -> bool {
        find_by_hash(self.clone(), piece, false).map(|rest| *self = rest).is_some()
    }

    fn ends_with(self, piece: Self) -> bool {
        find_by_hash(self, piece, true).is_some()
    }

    fn is_done(&self) -> bool {
        Spelled::is_done(self)
    }
}

fn skip_each<I: Iterator<Item = u8>>(path: &mut I, mut piece: I) -> bool {
    piece.all(|byte| path.next() == Some(byte))
}

/// What follows the leftmost `piece` in `path`, or the one that ends it.
///
/// A window as long as the piece slides along with a rolling hash, and each hit is verified.
fn find_by_hash<I: Iterator<Item = u8> + Clone>(path: I, piece: I, must_end: bool) -> Option<I> {
    /// Any odd number would do. This one, the 32-bit FNV prime, mixes well.
    const BASE: u32 = 0x0100_0193;
    let append = |hash: u32, byte: u8| hash.wrapping_mul(BASE).wrapping_add(byte.into());
    let (mut start, mut end) = (path.clone(), path);
    let (mut hash, mut wanted, mut leaving_weight) = (0, 0, 1_u32);
    for byte in piece.clone() {
        (hash, wanted) = (append(hash, end.next()?), append(wanted, byte));
        leaving_weight = leaving_weight.wrapping_mul(BASE);
    }
    loop {
        let entering = end.next();
        if hash == wanted && (!must_end || entering.is_none()) {
            let mut rest = start.clone();
            if skip_each(&mut rest, piece.clone()) {
                return Some(rest);
            }
        }
        let leaving = leaving_weight.wrapping_mul(start.next()?.into());
        hash = append(hash, entering?).wrapping_sub(leaving);
    }
}
