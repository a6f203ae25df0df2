//! What a device knows of one origin.

use super::HOUR;
use super::record::{self, Contents, Crc, LoadError};
use super::state::State;
use crate::agent::Agent;
use crate::options::Options;
use crate::origin::Origin;
use crate::outcome::Access;
use crate::stream::{Kept, Notes};
use crate::url::{AsUrl, UrlError};
use crate::verdict::{Reason, Verdict};

/// One origin's fetch [`State`] and one agent's rules, read in place from a record in flash or RAM.
///
/// A [`Download`](super::Download) makes the record. Until one is loaded, a fetch is due and
/// everything is disallowed.
///
/// ```
/// use robotgate_core::fetch::{Download, Policy, Site};
/// use robotgate_core::{Agent, origin::Origin};
///
/// let mut site = Site::new(Origin::of("https://example.com/")?, &Agent::new("ExampleBot")?);
/// assert!(site.state().is_due(1000) && !site.is_allowed("/hats"));
///
/// let mut buffer = [0; 4096];
/// let mut download = Download::new(&site, &mut buffer, Policy::new())?;
/// assert_eq!(download.url(), b"https://example.com/robots.txt");
/// download.status(200);
/// download.feed("User-agent: *\nDisallow: /cart", |_sitemap| {});
/// let record = download.finish(Ok(()), 1000, |_sitemap| {});
///
/// site.load(record)?;
/// assert!(site.is_allowed("/hats") && !site.is_allowed("/cart"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub(super) origin: Origin<'a>,
    pub(super) options: Options,
    pub(super) state: State,
    /// When the record that was loaded was made.
    stored_at: u64,
    /// The body last found, or else an empty one.
    pub(super) kept: Kept<'a>,
}

impl<'a> Site<'a> {
    /// A site that was never asked, with the default options.
    pub fn new(origin: Origin<'a>, agent: &Agent) -> Self {
        Self::new_with(origin, agent, &Options::new())
    }

    /// A site that was never asked, with a choice of dialect and size limit.
    pub fn new_with(origin: Origin<'a>, agent: &Agent, options: &Options) -> Self {
        let kept = Kept::new(&[], agent, options.dialect(), Notes::NONE);
        Self { origin, options: *options, state: State::new(), stored_at: 0, kept }
    }

    /// Takes its state and rules from the record that `bytes` starts with.
    ///
    /// Anything may follow the record, so `bytes` can be a whole page of flash.
    ///
    /// # Errors
    /// If there is no whole record for this origin, agent and dialect. The site is then as if it
    /// was never asked.
    pub fn load(&mut self, bytes: &'a [u8]) -> Result<(), LoadError> {
        let (Contents { state, notes, text }, result) = match record::read(bytes, self.owner()) {
            Ok(contents) => (contents, Ok(())),
            Err(error) => {
                (Contents { state: State::new(), notes: Notes::NONE, text: &[] }, Err(error))
            }
        };
        (self.state, self.stored_at) = (state, state.fetched_at);
        self.kept.replace(text, notes);
        result
    }

    /// Takes the state of a new `record` that is not worth storing, and says whether it did.
    ///
    /// That is so if it has the same rules as the one that was loaded, and is under six hours newer.
    /// A reboot then only makes the next fetch come sooner. Otherwise store it, and load it.
    #[must_use = "if it is false, the record must be stored and loaded"]
    pub fn renew(&mut self, record: &[u8]) -> bool {
        let Ok(Contents { state, notes, text }) = record::read(record, self.owner()) else {
            return false;
        };
        let is_recent = state.fetched_at.abs_diff(self.stored_at) < u64::from(6 * HOUR);
        let is_renewal = self.state != State::new() && is_recent && text == self.kept.text();
        if is_renewal {
            self.state = state;
            self.kept.replace(self.kept.text(), notes);
        }
        is_renewal
    }

    /// What the fetches have come to, and when the next is due.
    pub const fn state(&self) -> &State {
        &self.state
    }

    /// The rules, while they apply. They tell of an overflow, and without one give the terms.
    pub fn kept(&self) -> Option<&Kept<'a>> {
        (self.state.outcome().access() == Access::ByRules).then_some(&self.kept)
    }

    /// Whether a path or a URL may be fetched. A URL of another origin may not.
    #[must_use]
    pub fn is_allowed(&self, url: impl AsUrl) -> bool {
        self.check(url).is_allowed()
    }

    /// The same, and why.
    pub fn check(&self, url: impl AsUrl) -> Verdict<'a> {
        let url = url.prepare(self.options.dialect());
        let is_path = matches!(url.input, [] | [b'/', ..]);
        if !is_path && url.error().is_none() && Origin::of(url.input) != Ok(self.origin) {
            return Verdict::because(Reason::UnusableUrl(UrlError::OtherOrigin), false);
        }
        self.state.outcome().verdict(&url).unwrap_or_else(|| self.kept.judge(&url))
    }

    /// A checksum of all that a record is valid for.
    pub(super) fn owner(&self) -> u32 {
        let mut crc = Crc::new();
        self.origin.spell(&mut |byte| crc.extend(&[byte]));
        let agent = self.kept.agent();
        for word in agent.name_bytes() {
            crc.extend(b"\n");
            crc.extend(word);
        }
        crc.extend(&[agent.follows_star().into()]);
        crc.extend(self.options.dialect().as_str().as_bytes());
        crc.value()
    }
}
