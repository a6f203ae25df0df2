//! Finds the rule that decides one URL.
//!
//! A rule is found to match in one of three ways:
//! 1. **As a literal prefix** of the path, in [`Judge::compare`]. Most that match do so.
//! 2. **By the [wildcard](super::wildcard) matcher on bytes**, once both sides are in canonical
//!    spelling. A host does this.
//! 3. **By the same matcher on cursors**, which respell as they go and so need no buffer. The small
//!    forms do this, and so does a host for a pattern that fits no buffer.
//!
//! Everything else is a *screen*, which can only say that a rule does not match.

#[cfg_attr(
    any(
        target_os = "none",
        target_os = "espidf",
        target_os = "unknown",
        robotgate_tiny,
        robotgate_small
    ),
    path = "small.rs"
)]
mod host;

use self::host::Path;
use super::signature::{self, Signature};
use super::{Pattern, Priority, Rule};
use crate::url::{PreparedUrl, Respelled};
use crate::util::bytes::{after, before};
use crate::util::kernels::WORDS;
use crate::util::{IS_TINY, kernels};

/// Hears rules in the order of the file, and tracks the best match for one URL.
///
/// [`decide`](crate::matching::decide) lends one.
#[derive(Debug)]
pub struct Judge<'u> {
    path: Path<'u>,
    /// The leading bytes of the path that need no respelling.
    plain: &'u [u8],
    best: Priority,
}

impl<'u> Judge<'u> {
    /// Calls `work` with a judge that has heard no rules.
    #[inline(always)]
    pub(crate) fn lend<T>(url: &PreparedUrl<'_>, work: impl Fn(&mut Judge<'_>) -> T) -> T {
        Path::lend(
            url,
            #[inline(always)]
            |path| {
                let plain = before(path.url.path, path.url.plain_len);
                work(&mut Judge { path, plain, best: Priority::default() })
            },
        )
    }

    /// The URL in its canonical spelling, unless that takes a buffer and this form has none.
    #[inline]
    pub fn respelled(&self) -> Option<Respelled<'u>> {
        self.path.respelled()
    }

    /// Hears a table of rules, and returns the place of the best that matches.
    ///
    /// `rule_at` gives the rule at each place, and `None` past the last. Their `signatures` are
    /// screened sixteen at a time, so that few rules are looked at. It is fastest if the last
    /// sixteen are made up with signatures of all ones.
    #[inline(always)]
    pub fn best_of<'a>(
        &mut self,
        signatures: &[Signature],
        rule_at: impl Fn(usize) -> Option<Rule<'a>>,
    ) -> Option<usize> {
        if IS_TINY {
            return self.best_from(0, &rule_at);
        }
        let (mut lacking, mut has_kinds) = (signature::start_lacking(self.path.url), false);
        let (blocks, mut best) = (signatures.as_chunks::<WORDS>().0, None);
        for (number, block) in blocks.iter().enumerate() {
            let mut survivors = kernels::disjoint(block, lacking);
            while survivors != 0 {
                let lane = survivors.trailing_zeros() as usize % WORDS;
                let needs = block.get(lane).map_or(0, |&it| u64::from_le_bytes(it));
                // Finding the path's kinds costs as much as a few blocks, and is often needless.
                if needs & signature::KINDS != 0 && !has_kinds {
                    (lacking, has_kinds) = (lacking | self.path.kinds_lacking(), true);
                    survivors &= kernels::disjoint(block, lacking);
                    continue;
                }
                let place = number * WORDS + lane;
                if rule_at(place).is_some_and(|rule| self.compare(rule)) {
                    best = Some(place);
                }
                survivors &= survivors - 1;
            }
        }
        let screened = blocks.len() * WORDS;
        rule_at(screened).and_then(|_| self.best_from(screened, &rule_at)).or(best)
    }

    /// The plain loop, over the rules from the place `first` on.
    #[inline(never)]
    fn best_from<'a>(
        &mut self,
        first: usize,
        rule_at: &impl Fn(usize) -> Option<Rule<'a>>,
    ) -> Option<usize> {
        let (mut place, mut best) = (first, None);
        while let Some(rule) = rule_at(place) {
            if self.consider(rule) {
                best = Some(place);
            }
            place += 1;
        }
        best
    }

    /// Whether `rule` matches the URL and outranks every rule before it.
    #[expect(clippy::needless_bitwise_bool, reason = "one branch is predicted better than three")]
    #[inline(always)]
    pub fn consider(&mut self, rule: Rule<'_>) -> bool {
        if IS_TINY {
            return self.match_fully(rule, 0);
        }
        // Most rules differ from the path at once. No byte above `*` is special in a pattern.
        if let (&[first, second, ..], &[_, wanted, ..]) = (rule.pattern(), self.plain)
            && (first != b'*') & (second != wanted) & (second > b'*')
        {
            return false;
        }
        self.compare(rule)
    }

    /// Forgets the rules heard so far.
    #[inline]
    pub fn reset(&mut self) {
        self.best = Priority::default();
    }

    /// Settles a rule that ends, or differs from the path, before anything special comes.
    #[inline(always)]
    fn compare(&mut self, rule: Rule<'_>) -> bool {
        let shared = kernels::shared_len(rule.pattern(), self.plain);
        match after(rule.pattern(), shared) {
            [] => shared > 0 && self.promote(Priority::new(shared, false, rule.allows())),
            [b'*' | b'$' | b'%', ..] => self.match_fully(rule, shared),
            _ => {
                let may_go_on = shared < self.path.url.path.len() || self.may_be_folder(rule);
                shared == self.plain.len() && may_go_on && self.match_fully(rule, shared)
            }
        }
    }

    /// Whether the rule might match by its [folder](Rule::patterns) rather than its own pattern.
    #[inline(always)]
    fn may_be_folder(&self, rule: Rule<'_>) -> bool {
        let url = self.path.url;
        url.dialect.allows_folder_of_index() && rule.allows() && url.path.ends_with(b"/")
    }

    /// Puts a rule to the wildcard matcher. Its first `shared` bytes are the path's, and plain.
    #[inline(never)]
    fn match_fully(&mut self, rule: Rule<'_>, shared: usize) -> bool {
        let dialect = self.path.url.dialect;
        let is_match = (IS_TINY || self.path.admits(after(rule.pattern(), shared)))
            && rule.can_match()
            && self.match_pattern(rule.own_pattern(dialect), shared, rule.allows());
        is_match || (self.may_be_folder(rule) && self.match_folder(rule))
    }

    #[cold]
    fn match_folder(&mut self, rule: Rule<'_>) -> bool {
        let folder = rule.folder_pattern(self.path.url.dialect).filter(|_| rule.can_match());
        folder.is_some_and(|folder| self.match_pattern(folder, 0, true))
    }

    #[cfg_attr(not(any(target_os = "none", target_os = "unknown")), inline(always))]
    fn match_pattern(&mut self, pattern: Pattern<'_>, shared: usize, allows: bool) -> bool {
        let len = self.path.matches(pattern, shared);
        len.is_some_and(|len| self.promote(Priority::new(len, pattern.is_anchored, allows)))
    }

    /// Takes a matching rule's priority if it is higher. Between equals the earlier line stays.
    #[inline]
    fn promote(&mut self, priority: Priority) -> bool {
        let is_higher = priority > self.best;
        self.best = self.best.max(priority);
        is_higher
    }
}
