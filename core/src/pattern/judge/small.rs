//! The path that WebAssembly or a microcontroller judges: respelled as it is compared, since there
//! is no stack to spare for the result.

use crate::pattern::pairs::Pairs;
use crate::pattern::wildcard::matches_by_cursors;
use crate::pattern::{Pattern, signature};
use crate::url::{PreparedUrl, Respelled};

#[derive(Debug)]
pub(super) struct Path<'u> {
    pub(super) url: &'u PreparedUrl<'u>,
    /// Found when a wildcard first needs them.
    pairs: Option<Pairs>,
}

impl<'u> Path<'u> {
    #[inline(always)]
    pub(super) fn lend<T>(url: &PreparedUrl<'_>, work: impl Fn(Path<'_>) -> T) -> T {
        work(Path { url, pairs: None })
    }

    #[inline]
    pub(super) fn respelled(&self) -> Option<Respelled<'u>> {
        Respelled::already(self.url)
    }

    #[inline]
    pub(super) fn kinds_lacking(&mut self) -> u64 {
        signature::kinds_lacking(self.respelled())
    }

    /// A screen: whether the path may hold `rest`, the end of a pattern as it was written.
    #[inline(always)]
    pub(super) fn admits(&mut self, rest: &[u8]) -> bool {
        self.pairs.get_or_insert_with(|| Pairs::of(self.url)).admit(rest)
    }

    /// The pattern's canonical length, if it matches.
    #[inline]
    pub(super) fn matches(&self, pattern: Pattern<'_>, _shared: usize) -> Option<usize> {
        matches_by_cursors(pattern, self.url)
    }
}
