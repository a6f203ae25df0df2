//! Patterns as sets of paths, and the paths that two of them have in common.
//!
//! The paths that match two patterns are a finite union of patterns: one for each way to interleave
//! and overlap their literal pieces. Fill the stars of one with a byte that no rule has, and the
//! path that results matches only rules which match *every* path of that pattern.

use std::borrow::Cow;
use std::ops::ControlFlow;

use robotgate_core::Dialect;
use robotgate_core::matching::{Pattern, Priority, Rule};

use super::budget::{Budget, OverBudget};
use crate::text::offset_in;

/// What `/` and `:` also match in a URL's query, if their pattern has a `?`. Google's do not.
const ESCAPED_SEPARATORS: [(u8, &[u8]); 2] = [(b'/', b"%2F"), (b':', b"%3A")];

pub(crate) fn priority(pattern: &Pattern<'_>, allows: bool) -> Priority {
    Priority::new(pattern.canonical().count(), pattern.is_anchored(), allows)
}

/// The paths that a pattern matches. `/a`, `/a*` and `/a**$` have the same shape.
///
/// Shapes are ordered by head, and one that is [a prefix](Self::is_prefix) comes before all that it
/// covers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape {
    /// What every path starts with, in canonical spelling.
    head: Vec<u8>,
    /// The rest, from the first `*`, with no `*` doubled or last.
    tail: Vec<u8>,
    is_anchored: bool,
}

impl Shape {
    pub(crate) fn new(pattern: &Pattern<'_>) -> Self {
        let mut head: Vec<_> = pattern.canonical().collect();
        head.dedup_by(|a, b| (*a, *b) == (b'*', b'*'));
        let is_anchored = head.pop_if(|last| *last == b'*').is_none() && pattern.is_anchored();
        let tail = head.split_off(head.iter().take_while(|&&byte| byte != b'*').count());
        // Every path starts with `/`, so `*` alone is the same as `/`.
        if head.is_empty() && tail.is_empty() {
            return Self::everything();
        }
        Self { head, tail, is_anchored }
    }

    pub(super) fn everything() -> Self {
        Self { head: b"/".into(), tail: Vec::new(), is_anchored: false }
    }

    pub(super) fn head(&self) -> &[u8] {
        &self.head
    }

    pub(crate) fn len(&self) -> usize {
        self.head.len() + self.tail.len()
    }

    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        self.head.iter().chain(&self.tail).copied()
    }

    fn has_wildcard(&self) -> bool {
        !self.tail.is_empty()
    }

    /// Whether it is all the paths that start with its head.
    pub(crate) fn is_prefix(&self) -> bool {
        !self.has_wildcard() && !self.is_anchored
    }

    pub(crate) fn is_everything(&self) -> bool {
        self.is_prefix() && self.head == b"/"
    }

    /// Whether it certainly holds every path of `other`.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.is_prefix() && other.head.starts_with(&self.head)
    }

    /// Whether it could share a path with `other`.
    pub(crate) fn may_overlap(&self, other: &Self) -> bool {
        self.head.starts_with(&other.head) || other.head.starts_with(&self.head)
    }

    /// The start of its head that a path can spell in only one way.
    pub(super) fn fixed_head(&self) -> &[u8] {
        self.head.split_inclusive(|&byte| byte == b'?').next().unwrap_or_default()
    }

    /// Whether a piece could match a `%2F` or `%3A` that is then decoded, as `*Feed` does.
    pub(super) fn may_match_escaped_separator(&self) -> bool {
        let is_cut_at_start = |piece: &[u8]| {
            matches!(piece, [b'F' | b'A', ..] | [b'2', b'F', ..] | [b'3', b'A', ..] | [b'2' | b'3'])
        };
        let is_cut_at_end = |piece: &[u8]| matches!(piece, [.., b'%'] | [.., b'%', b'2' | b'3']);
        let mut pieces = self.tail.split(|&byte| byte == b'*').chain([self.head()]);
        pieces.any(|piece| is_cut_at_start(piece) || is_cut_at_end(piece))
            || self.tail.windows(3).any(|it| matches!(it, b"%2F" | b"%3A"))
    }

    /// Whether a URL that is written like it keeps that spelling. `%%341` is `%41`, which does not.
    pub(super) fn is_stable(&self, dialect: Dialect) -> bool {
        let text = [b"/", &self.head[..], &self.tail].concat();
        let mut patterns = Rule::new(&text, false).patterns(dialect);
        !text.contains(&b'%') || patterns.all(|pattern| pattern.as_canonical().is_some())
    }

    /// Globs that together match its paths byte for byte, from the leading `/` to the end.
    fn globs(&self, dialect: Dialect) -> impl Iterator<Item = Vec<u8>> {
        let escape = |byte| ESCAPED_SEPARATORS.iter().find(|it| it.0 == byte).map(|it| it.1);
        // The URL's query may start inside a star that comes before the pattern's own `?`.
        let query_start = if dialect != Dialect::Google && self.bytes().any(|it| it == b'?') {
            self.bytes().take_while(|byte| !b"*?".contains(byte)).count()
        } else {
            self.len()
        };
        let separators = self.bytes().skip(query_start).filter_map(escape).count();
        // A pattern that starts with `*/` may match the path's own first `/`.
        let shares_slash = self.head.is_empty() && self.tail.starts_with(b"*/");
        let choices = separators + usize::from(shares_slash);
        // No budget lasts until the end of a count that saturates.
        let count = 2_u64.saturating_pow(choices.try_into().unwrap_or(u32::MAX));
        (0..count).flat_map(move |mut bits| {
            let mut choose = || (bits & 1 == 1, bits >>= 1).0;
            let skipped = usize::from(shares_slash && !choose());
            let mut glob = Vec::with_capacity(self.len() + 2);
            glob.extend((self.head.is_empty() && skipped == 0).then_some(b'/'));
            let mut first_escape = None;
            for (at, byte) in self.bytes().enumerate().skip(skipped) {
                match escape(byte).filter(|_| at > query_start && choose()) {
                    Some(escaped) => {
                        first_escape.get_or_insert(glob.len());
                        glob.extend(escaped);
                    }
                    None => glob.push(byte),
                }
            }
            glob.extend((!self.is_anchored).then_some(b'*'));
            match first_escape.filter(|&at| !glob[..at].contains(&b'?')) {
                None => vec![glob],
                Some(end) => with_query_before(&glob, end).collect(),
            }
        })
    }

    /// Visits globs that together match the paths of both shapes, until `visit` breaks.
    pub(super) fn for_each_common<T>(
        &self,
        other: &Self,
        dialect: Dialect,
        budget: &mut Budget,
        mut visit: impl FnMut(&[u8], &mut Budget) -> Result<ControlFlow<T>, OverBudget>,
    ) -> Result<Option<T>, OverBudget> {
        for ours in self.globs(dialect) {
            for theirs in other.globs(dialect) {
                budget.spend(2, Budget::LOOKUP + ours.len() + theirs.len())?;
                let mut merges = Merges::new(&ours, &theirs);
                while let Some(glob) = merges.next(budget)? {
                    for glob in as_requested(glob, dialect) {
                        if let ControlFlow::Break(found) = visit(&glob, budget)? {
                            return Ok(Some(found));
                        }
                    }
                }
            }
        }
        Ok(None)
    }
}

/// The ways in which a URL's query can start inside one of the stars of `glob` before `end`.
fn with_query_before(glob: &[u8], end: usize) -> impl Iterator<Item = Vec<u8>> {
    let stars = (0..end).filter(|&at| glob[at] == b'*');
    stars.map(|star| [&glob[..star], b"*?", &glob[star..]].concat())
}

/// The part of `glob` that can be requested. A dot segment survives only in a query.
fn as_requested(glob: &[u8], dialect: Dialect) -> impl Iterator<Item = Cow<'_, [u8]>> {
    let path = glob.split(|&byte| byte == b'?').next().unwrap_or_default();
    let dots = path.split(|&byte| byte == b'/').find(|segment| matches!(*segment, b"." | b".."));
    let start = dots.filter(|_| dialect != Dialect::Google).map(|it| offset_in(glob, it));
    let whole = start.is_none().then_some(glob.into());
    whole.into_iter().chain(with_query_before(glob, start.unwrap_or(0)).map(Cow::Owned))
}

/// A depth-first walk over the ways to interleave and overlap two globs.
struct Merges<'a> {
    merged: Vec<u8>,
    /// Ways still to try: what is left of each glob, and how much of `merged` comes before.
    pending: Vec<(&'a [u8], &'a [u8], usize)>,
}

impl<'a> Merges<'a> {
    fn new(a: &'a [u8], b: &'a [u8]) -> Self {
        Self { merged: Vec::new(), pending: vec![(a, b, 0)] }
    }

    fn next(&mut self, budget: &mut Budget) -> Result<Option<&[u8]>, OverBudget> {
        while let Some((a, b, len)) = self.pending.pop() {
            budget.spend(1, 2)?;
            self.merged.truncate(len);
            match (a, b) {
                ([], [] | [b'*']) | ([b'*'], []) => return Ok(Some(&self.merged)),
                ([b'*'], [b'*']) => {
                    self.merged.push(b'*');
                    return Ok(Some(&self.merged));
                }
                // After a gap, either glob's next piece may come first.
                ([b'*', after_a @ ..], [b'*', after_b @ ..]) => {
                    self.merged.push(b'*');
                    let ways = [(a, after_b, len + 1), (after_a, b, len + 1)];
                    self.pending
                        .extend(ways.iter().filter(|(a, b, _)| !a.is_empty() && !b.is_empty()));
                }
                // A star takes the other glob's byte, or ends where its next piece has that byte too.
                (star @ [b'*', after_star @ ..], [byte, rest @ ..])
                | ([byte, rest @ ..], star @ [b'*', after_star @ ..]) => {
                    self.merged.push(*byte);
                    self.pending.push((star, rest, len + 1));
                    if let Some(piece) = after_star.strip_prefix(&[*byte]) {
                        self.pending.push((piece, rest, len + 1));
                    }
                }
                ([byte, a @ ..], [other, b @ ..]) if byte == other => {
                    self.merged.push(*byte);
                    self.pending.push((a, b, len + 1));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}
