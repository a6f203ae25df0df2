//! A rule, the patterns that it stands for, and its rank.

pub(crate) mod judge;
mod pairs;
pub(crate) mod signature;
pub(crate) mod wildcard;

use core::fmt;

use crate::dialect::Dialect;
use crate::url::spelling::{self, Spelled};
use crate::util::bytes::{Quoted, split_at};

/// An `allow` or `disallow` line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule<'a> {
    pattern: &'a [u8],
    allows: bool,
}

impl<'a> Rule<'a> {
    /// A rule with this pattern, as a file would write it.
    #[inline]
    pub const fn new(pattern: &'a [u8], allows: bool) -> Self {
        Self { pattern, allows }
    }

    /// The pattern, as the file wrote it.
    #[inline]
    pub const fn pattern(&self) -> &'a [u8] {
        self.pattern
    }

    /// Whether it is an `allow`.
    #[inline]
    pub const fn allows(&self) -> bool {
        self.allows
    }

    /// What the rule matches in `dialect`, the highest rank first.
    ///
    /// That is its own pattern, unless that can match nothing. In Google's dialect an allow of
    /// `/a/index.html` also stands for `/a/$`.
    pub fn patterns(&self, dialect: Dialect) -> impl Iterator<Item = Pattern<'a>> + use<'a> {
        let can_match = self.can_match();
        let patterns = [Some(self.own_pattern(dialect)), self.folder_pattern(dialect)];
        patterns.into_iter().flatten().filter(move |_| can_match)
    }

    #[inline]
    pub(super) const fn can_match(&self) -> bool {
        matches!(self.pattern, [b'/' | b'*', ..])
    }

    #[inline]
    pub(super) fn own_pattern(&self, dialect: Dialect) -> Pattern<'a> {
        let body = self.pattern.strip_suffix(b"$");
        Pattern { body: body.unwrap_or(self.pattern), is_anchored: body.is_some(), dialect }
    }

    #[inline]
    pub(super) fn folder_pattern(&self, dialect: Dialect) -> Option<Pattern<'a>> {
        if !dialect.allows_folder_of_index() || !self.allows {
            return None;
        }
        let last_slash = self.pattern.iter().rposition(|&byte| byte == b'/')?;
        let (body, page) = split_at(self.pattern, last_slash + 1);
        page.starts_with(b"index.htm").then_some(Pattern { body, is_anchored: true, dialect })
    }
}

impl fmt::Debug for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.allows { "Allow" } else { "Disallow" };
        f.debug_tuple(name).field(&Quoted(self.pattern)).finish()
    }
}

/// A rule's pattern as one dialect reads it.
#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a> {
    /// As written, without a final `$`.
    pub(super) body: &'a [u8],
    pub(super) is_anchored: bool,
    dialect: Dialect,
}

impl<'a> Pattern<'a> {
    /// Whether it must match to the end of the URL, as a final `$` asks.
    pub const fn is_anchored(&self) -> bool {
        self.is_anchored
    }

    /// The canonical spelling, without that `$`. Each `*` in it is a wildcard.
    pub fn canonical(&self) -> impl Iterator<Item = u8> + use<'a> {
        self.spelled()
    }

    /// The canonical spelling, if the file already wrote it so.
    #[inline]
    pub fn as_canonical(&self) -> Option<&'a [u8]> {
        spelling::is_canonical_pattern(self.body, self.dialect).then_some(self.body)
    }

    pub(super) fn spelled(&self) -> Spelled<'a> {
        Spelled::pattern(self.body, self.dialect)
    }
}

/// A matching rule's rank. The highest decides: the longest pattern, and between equals, allow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Priority(u32);

impl Priority {
    /// The rank of a pattern whose [canonical](Pattern::canonical) spelling has `len` bytes.
    ///
    /// The default is below that of every pattern.
    #[inline]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "no text exceeds `Options::MAX_SIZE_LIMIT`"
    )]
    pub const fn new(len: usize, is_anchored: bool, allows: bool) -> Self {
        Self((len as u32).wrapping_add(is_anchored as u32) << 1 | allows as u32)
    }

    /// Whether the rule is an `allow`.
    #[inline]
    pub const fn allows(self) -> bool {
        self.0 & 1 == 1
    }
}
