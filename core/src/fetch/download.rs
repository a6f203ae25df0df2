//! One fetch on a device: from the first request to a record for flash.

use super::event::Event;
use super::site::Site;
use super::state::{Fetch, Meaning, Policy, Step};
use super::{location, record};
use crate::outcome::{Cause, Failure};
use crate::stream::{BufferTooSmall, Notes, Stream};
use crate::util::bytes::{before, write_at};

/// One fetch of a [`Site`]'s robots.txt, through one buffer that the caller lends.
///
/// 1. Send a GET of [`url`](Self::url), and report the [`status`](Self::status) and each
///    [`header`](Self::header), in any order. Repeat that while [`follow`](Self::follow) says so.
/// 2. [`feed`](Self::feed) the body until it ends, or the download [is done](Self::is_done).
/// 3. [`finish`](Self::finish), also after a failure, and store the record.
///
/// The site answers from its old record meanwhile, and dropping the download changes nothing.
#[derive(Debug)]
pub struct Download<'s, 'b> {
    site: &'s Site<'s>,
    /// Until a body starts, its buffer holds the URL and then the redirect's target.
    stream: Stream<'b>,
    policy: Policy,
    fetch: Fetch,
    event: Event,
    url_len: usize,
    /// It is `None` without a `Location` that can be followed.
    target_len: Option<usize>,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    AwaitingStatus,
    InHead,
    InBody,
    /// In the body of an error or a redirect.
    InIgnoredBody,
    /// The status and the body came in the wrong order, so what was read is not the file.
    Muddled,
}

/// What has come of a request before its status.
const UNANSWERED: Event = Event::failure(Failure::Connection);

impl<'s, 'b> Download<'s, 'b> {
    /// Starts a fetch. The buffer limits the agent's rules, as a [`Stream`]'s does.
    ///
    /// # Errors
    /// If the buffer is smaller than [`Stream::MIN_BUFFER`], or than the file's address.
    pub fn new(
        site: &'s Site<'s>,
        buffer: &'b mut [u8],
        policy: Policy,
    ) -> Result<Self, BufferTooSmall> {
        let url_len = site.origin.robots_url_in(buffer).ok_or(BufferTooSmall)?.len();
        Ok(Self {
            site,
            stream: Stream::new_with(buffer, site.kept.agent(), &site.options)?,
            policy,
            fetch: site.state.begin(policy),
            event: UNANSWERED,
            url_len,
            target_len: None,
            stage: Stage::AwaitingStatus,
        })
    }

    /// The URL to request, which is ASCII. It is empty once the body has started.
    pub fn url(&self) -> &[u8] {
        before(self.stream.bytes(), self.url_len)
    }

    /// Reports the response's HTTP status.
    pub fn status(&mut self, status: u16) {
        self.event.reported = Cause::Status(status);
        self.stage = match self.stage {
            Stage::AwaitingStatus | Stage::InHead => Stage::InHead,
            Stage::InBody | Stage::InIgnoredBody | Stage::Muddled => Stage::Muddled,
        };
    }

    /// Reports a header of the response. Pass them all.
    pub fn header(&mut self, name: impl AsRef<[u8]>, value: impl AsRef<[u8]>) {
        self.note(name.as_ref(), value.as_ref().trim_ascii());
    }

    /// Follows the response if it is a redirect, and says whether there is a new URL to request.
    ///
    /// A redirect that is not followed ends as [`Failure::RefusedRedirect`]. That is so for a target
    /// that is not http or https, has a host that is not ASCII, or does not fit the buffer beside
    /// the present URL. A sixth redirect counts as a missing file.
    #[must_use = "the new URL must be requested"]
    pub fn follow(&mut self) -> bool {
        // The time matters only to a fetch that ends.
        let Step::Follow(fetch) = self.fetch.report(self.event, 0) else { return false };
        let Some(len) = self.target_len else { return false };
        let buffer = self.stream.bytes_mut();
        for at in 0..len {
            let byte = buffer.get(self.url_len + at).copied().unwrap_or_default();
            write_at(buffer, at, &[byte]);
        }
        (self.fetch, self.event, self.stage) = (fetch, UNANSWERED, Stage::AwaitingStatus);
        (self.url_len, self.target_len) = (len, None);
        true
    }

    /// Reads the next chunk of the body, and hands over each sitemap that ends in it.
    ///
    /// A body that is still chunked or compressed, or that comes before its status, leaves the site
    /// unreachable. That of an error or a redirect is ignored.
    pub fn feed(&mut self, chunk: impl AsRef<[u8]>, on_sitemap: impl FnMut(&[u8])) {
        if self.enter_body() {
            self.event.note_body(chunk.as_ref());
            self.stream.feed(chunk, on_sitemap);
        }
    }

    /// Whether no more of this response's body can count, so that the caller can stop reading it.
    pub fn is_done(&self) -> bool {
        self.stage != Stage::AwaitingStatus && (!self.has_file() || self.stream.is_done())
    }

    /// Ends the fetch at the time `now`, and returns the site's new record, which is in the buffer.
    ///
    /// `result` is `Ok` only if the last response arrived whole, or until the download was done. If
    /// the fetch failed, the record keeps the last good copy. A sitemap on the last line is handed
    /// over now.
    #[must_use = "the site changes only when it loads the record"]
    #[inline]
    pub fn finish(
        mut self,
        result: Result<(), Failure>,
        now: u64,
        mut on_sitemap: impl FnMut(&[u8]),
    ) -> &'b [u8] {
        self.end(result, now, &mut on_sitemap)
    }

    fn end(
        &mut self,
        result: Result<(), Failure>,
        now: u64,
        on_sitemap: &mut dyn FnMut(&[u8]),
    ) -> &'b [u8] {
        match result {
            Err(failure) => self.event = Event::failure(failure),
            Ok(()) if self.stage == Stage::Muddled => {
                self.event = Event::failure(Failure::BrokenBody);
            }
            Ok(()) => {}
        }
        let state = loop {
            match self.fetch.report(self.event, now) {
                Step::Done(state) => break state,
                Step::Follow(_) => self.event = Event::failure(Failure::RefusedRedirect),
            }
        };
        if self.has_file() {
            self.stream.end_file(on_sitemap);
        } else if state.has_copy() {
            self.stream.restore(self.site.kept.text(), self.site.kept.notes());
        } else {
            self.stream.restore(&[], &Notes::NONE);
        }
        let (buffer, text_len) = self.stream.close();
        record::write(buffer, text_len, self.site.owner(), &state, self.stream.notes())
    }

    fn note(&mut self, name: &[u8], value: &[u8]) {
        self.event.note(name, value);
        if name.eq_ignore_ascii_case(b"location") && !value.is_empty() {
            // Once the body has started there is no URL, so nothing is written over the rules.
            let parts = self.stream.bytes_mut().split_at_mut_checked(self.url_len);
            self.target_len = parts.and_then(|(url, free)| location::resolve(url, value, free));
        }
    }

    /// Whether the body is to be read.
    fn enter_body(&mut self) -> bool {
        self.stage = match self.stage {
            Stage::AwaitingStatus | Stage::Muddled => Stage::Muddled,
            _ if self.has_file() => Stage::InBody,
            _ => Stage::InIgnoredBody,
        };
        if self.stage != Stage::InIgnoredBody {
            (self.url_len, self.target_len) = (0, None);
        }
        self.stage == Stage::InBody
    }

    /// Whether the response's body is the file.
    fn has_file(&self) -> bool {
        self.policy.meaning_of(self.event.cause()) == Meaning::Found
    }
}
