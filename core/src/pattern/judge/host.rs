//! The path that a host judges: respelled once, on the stack, and then compared as bytes.

use crate::pattern::pairs::Pairs;
use crate::pattern::wildcard::{matches_by_cursors, wildcard_match};
use crate::pattern::{Pattern, signature};
use crate::url::spelling::Form;
use crate::url::{PreparedUrl, Respelled, dots};
use crate::util::bytes::{after, before, word};
use crate::util::kernels;

/// A path of more bytes than this is slow enough to search that its [`Pairs`] pay.
const LONG: usize = 1024;

/// Room for both spellings of any path. Each byte may become three, after a `/`.
const ROOM_FOR_ANY: usize = 2 * (1 + 3 * PreparedUrl::MAX_LEN);

#[derive(Debug)]
pub(super) struct Path<'u> {
    pub(super) url: &'u PreparedUrl<'u>,
    respelled: Option<Respelled<'u>>,
    /// What the screens know of the path, found when a wildcard first needs it.
    kinds_lacking: Option<u64>,
    pairs: Option<Pairs>,
}

impl<'u> Path<'u> {
    #[inline(always)]
    fn new(url: &'u PreparedUrl<'u>, respelled: Option<Respelled<'u>>) -> Self {
        Self { url, respelled, kinds_lacking: None, pairs: None }
    }

    #[inline(always)]
    pub(super) fn lend<T>(url: &PreparedUrl<'_>, work: impl Fn(Path<'_>) -> T) -> T {
        #[cold]
        fn respell<T>(url: &PreparedUrl<'_>, work: &dyn Fn(Path<'_>) -> T) -> T {
            let resolve = &mut |buffer: &mut [u8]| {
                let path = dots::resolve(url.path, buffer)?;
                Some(respell(&PreparedUrl { path, form: Form::Unusual, ..*url }, work))
            };
            if url.form == Form::Dotted
                && let Some(done) = with_buffer(resolve)
            {
                return done;
            }
            let attempt = &mut |buffer: &mut [u8]| {
                Respelled::new(url, buffer).map(|it| work(Path::new(url, Some(it))))
            };
            let done = with_buffer(attempt).or_else(|| on_stack::<ROOM_FOR_ANY, T>(attempt));
            done.unwrap_or_else(|| work(Path::new(url, None)))
        }
        match Respelled::already(url) {
            Some(respelled) => work(Path::new(url, Some(respelled))),
            None => respell(url, &work),
        }
    }

    #[inline]
    pub(super) fn respelled(&self) -> Option<Respelled<'u>> {
        self.respelled
    }

    #[inline]
    pub(super) fn kinds_lacking(&mut self) -> u64 {
        *self.kinds_lacking.get_or_insert_with(|| signature::kinds_lacking(self.respelled))
    }

    /// A screen: whether the path may hold `rest`, the end of a pattern as it was written.
    #[inline]
    pub(super) fn admits(&mut self, rest: &[u8]) -> bool {
        if self.url.path.len() > LONG {
            return self.pairs.get_or_insert_with(|| Pairs::of(self.url)).admit(rest);
        }
        let needs = rest.strip_prefix(b"*").map_or(0, |tail| signature::kinds_needed(word(tail)));
        needs == 0 || needs & self.kinds_lacking() == 0
    }

    /// The pattern's canonical length, if it matches. Its first `shared` bytes are known to.
    #[inline(always)]
    pub(super) fn matches(&self, pattern: Pattern<'_>, shared: usize) -> Option<usize> {
        let Some(url) = self.respelled else { return matches_by_cursors(pattern, self.url) };
        let path = after(url.for_pattern(pattern.body), shared);
        let rest = after(pattern.body, shared);
        let plain = before(rest, kernels::glob_len(rest));
        let is_all_plain = plain.len() == rest.len();
        // Where more follows, the plain part is a screen that spares most of the respelling.
        if !wildcard_match(plain, pattern.is_anchored && is_all_plain, path) {
            return None;
        } else if is_all_plain {
            return Some(pattern.body.len());
        }
        let by_bytes = |body: &[u8]| {
            wildcard_match(after(body, shared), pattern.is_anchored, path).then_some(body.len())
        };
        with_buffer(&mut |buffer| Some(by_bytes(pattern.spelled().write(buffer)?.0)))
            .unwrap_or_else(|| matches_by_cursors(pattern, self.url))
    }
}

/// Gives `attempt` a small buffer, and if that is too small a larger one.
#[cold]
fn with_buffer<T>(attempt: &mut dyn FnMut(&mut [u8]) -> Option<T>) -> Option<T> {
    on_stack::<512, T>(attempt).or_else(|| on_stack::<{ PreparedUrl::MAX_LEN }, T>(attempt))
}

/// A function of its own, so that the stack grows only when the buffer is wanted.
#[inline(never)]
fn on_stack<const N: usize, T>(attempt: &mut dyn FnMut(&mut [u8]) -> Option<T>) -> Option<T> {
    attempt(&mut [0; N])
}
