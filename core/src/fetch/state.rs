//! The state machine, and the choices that specifications leave to a crawler.

use super::event::Event;
use super::{DAY, HOUR, MINUTE};
use crate::outcome::{Cause, MAX_REDIRECTS, Outcome};

/// How answers are read and how long they last. The default is the cautious reading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "the options are independent")]
pub struct Policy {
    is_429_unavailable: bool,
    is_5xx_unavailable: bool,
    has_long_max_age: bool,
    has_google_schedule: bool,
}

/// What an HTTP status says about a robots.txt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Meaning {
    /// The body holds the rules, whatever its type.
    Found,
    /// The file is at `Location`. With none, or after [`MAX_REDIRECTS`],
    /// it is unavailable.
    Redirect,
    /// There is no file, so everything is allowed.
    Unavailable,
    /// The site could not say, so everything is disallowed.
    Unreachable,
}

impl Policy {
    /// The default policy.
    pub const fn new() -> Self {
        Self {
            is_429_unavailable: false,
            is_5xx_unavailable: false,
            has_long_max_age: false,
            has_google_schedule: false,
        }
    }

    /// Reads 429 like any other 4xx, as RFC 9309 does, rather than as a request to stay away.
    #[must_use]
    pub const fn with_429_as_unavailable(self, yes: bool) -> Self {
        Self { is_429_unavailable: yes, ..self }
    }

    /// Reads 5xx as 404, for a site that is known to answer so for missing pages.
    #[must_use]
    pub const fn with_5xx_as_unavailable(self, yes: bool) -> Self {
        Self { is_5xx_unavailable: yes, ..self }
    }

    /// Lets `Cache-Control: max-age` or `Expires` keep a result for longer than 24 hours.
    #[must_use]
    pub const fn with_long_max_age(self, yes: bool) -> Self {
        Self { has_long_max_age: yes, ..self }
    }

    /// Follows Google's schedule for an unreachable site: everything is disallowed for 12 hours,
    /// the last good copy applies for the next 30 days, and then everything is allowed.
    #[must_use]
    pub const fn with_google_schedule(self, yes: bool) -> Self {
        Self { has_google_schedule: yes, ..self }
    }

    /// What an HTTP status means, if it is the site's whole answer. [`Event::cause`] tells that.
    ///
    /// ```
    /// use robotgate_core::fetch::{Meaning, Policy};
    ///
    /// assert_eq!(Policy::new().meaning(403), Meaning::Unavailable);
    /// assert_eq!(Policy::new().meaning(429), Meaning::Unreachable);
    /// ```
    pub const fn meaning(self, status: u16) -> Meaning {
        match status {
            200..=299 => Meaning::Found,
            300..=399 => Meaning::Redirect,
            407 => Meaning::Unreachable,
            429 if !self.is_429_unavailable => Meaning::Unreachable,
            400..=499 => Meaning::Unavailable,
            500..=599 if self.is_5xx_unavailable => Meaning::Unavailable,
            _ => Meaning::Unreachable,
        }
    }

    /// What came of a request for robots.txt means.
    pub const fn meaning_of(self, cause: Cause) -> Meaning {
        match cause {
            Cause::Status(status) => self.meaning(status),
            Cause::FtpReply(226 | 250) => Meaning::Found,
            Cause::FtpReply(550) => Meaning::Unavailable,
            _ => Meaning::Unreachable,
        }
    }

    /// For how many seconds a definite answer is kept, if it is fresh for `freshness`.
    fn lifetime(self, freshness: u32) -> u32 {
        freshness.clamp(MINUTE, if self.has_long_max_age { u32::MAX } else { DAY })
    }

    /// For how many seconds an unreachable site stays wholly disallowed.
    fn patience(self) -> u32 {
        if self.has_google_schedule { 12 * HOUR } else { 30 * DAY }
    }

    /// Whether the last good copy outlasts an outage of this many seconds.
    fn keeps_copy(self, outage: u32) -> bool {
        !self.has_google_schedule || outage <= self.patience() + 30 * DAY
    }
}

/// What is known about one origin's robots.txt, apart from its body.
///
/// It is plain data, and [`to_bytes`](Self::to_bytes) keeps it across a reboot. It changes only
/// when a fetch ends, so time alone never turns a refusal into permission.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) outcome: Outcome,
    pub(super) fetched_at: u64,
    /// Seconds from `fetched_at` to the next fetch.
    pub(super) lifetime: u32,
    /// Seconds from the first to the latest of the current run of failures.
    pub(super) outage: u32,
    /// The length of that run.
    pub(super) failures: u8,
    pub(super) has_copy: bool,
}

/// A fetch under way. Dropping it leaves the origin's [`State`] as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Fetch {
    before: State,
    policy: Policy,
    redirects: u8,
}

/// What to do after a [report](Fetch::report). A fetch either goes on or has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub enum Step {
    /// Request the response's `Location`, on any host, and report to this.
    Follow(Fetch),
    /// This is the new state of the origin *first* asked. On [`Outcome::Found`], keep the body,
    /// unless the status was 304, which says that the copy you have still holds.
    Done(State),
}

impl State {
    /// The state of an origin that was never asked.
    pub const fn new() -> Self {
        Self {
            outcome: Outcome::NotFetched,
            fetched_at: 0,
            lifetime: 0,
            outage: 0,
            failures: 0,
            has_copy: false,
        }
    }

    /// What holds until the next fetch ends.
    pub const fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// When the file should be fetched again.
    pub const fn due_at(&self) -> u64 {
        self.fetched_at.saturating_add(self.lifetime as u64)
    }

    /// Whether to fetch now. That is also so if the clock has been set back past the last fetch.
    pub const fn is_due(&self, now: u64) -> bool {
        now >= self.due_at() || now < self.fetched_at
    }

    /// Whether the body last found must be kept, because it applies or may come to apply again.
    pub const fn has_copy(&self) -> bool {
        self.has_copy
    }

    /// Starts a fetch, whose first request is a GET of the origin's `/robots.txt`. While there
    /// [is a copy](Self::has_copy), it may carry `If-None-Match` or `If-Modified-Since`.
    pub const fn begin(&self, policy: Policy) -> Fetch {
        Fetch { before: *self, policy, redirects: 0 }
    }
}

impl Fetch {
    /// Takes what came of the latest request, and the time.
    pub fn report(self, event: Event, now: u64) -> Step {
        let cause = event.cause();
        let is_confirmed = cause == Cause::Status(304) && self.before.has_copy;
        let meaning = if is_confirmed { Meaning::Found } else { self.policy.meaning_of(cause) };
        // A 304 need not repeat the headers of the response that it confirms.
        let inherits = is_confirmed && self.before.failures == 0;
        let freshness = event.freshness(inherits.then_some(self.before.lifetime), now);
        let settled = |outcome, freshness| State {
            outcome,
            fetched_at: now,
            lifetime: self.policy.lifetime(freshness),
            has_copy: matches!(outcome, Outcome::Found),
            ..State::new()
        };
        Step::Done(match meaning {
            Meaning::Found => settled(Outcome::Found, freshness),
            Meaning::Redirect if event.has_location => {
                if self.redirects < MAX_REDIRECTS {
                    return Step::Follow(Self { redirects: self.redirects + 1, ..self });
                }
                settled(Outcome::Unavailable(Cause::TooManyRedirects), DAY)
            }
            Meaning::Redirect | Meaning::Unavailable => {
                settled(Outcome::Unavailable(cause), freshness)
            }
            Meaning::Unreachable => self.failed(cause, event.retry_after(now), now),
        })
    }

    fn failed(&self, cause: Cause, retry_after: Option<u32>, now: u64) -> State {
        let State { outage, failures, has_copy, .. } = self.before;
        let outage = if failures == 0 { 0 } else { outage.saturating_add(self.counted_gap(now)) };
        let has_copy = has_copy && self.policy.keeps_copy(outage);
        let patience_left = self.policy.patience().checked_sub(outage);
        let outcome = match patience_left {
            Some(_) => Outcome::Unreachable(cause),
            None if has_copy => Outcome::LastGoodCopy(cause),
            None => Outcome::GivenUp(cause),
        };
        let wait = retry_after.unwrap_or_else(|| {
            // A retry just after patience ends lets the outcome change on time.
            back_off(cause, failures).min(patience_left.map_or(u32::MAX, |left| left + 1))
        });
        let (lifetime, failures) = (wait.clamp(MINUTE, DAY), failures.saturating_add(1));
        State { outcome, fetched_at: now, lifetime, outage, failures, has_copy }
    }

    /// How much of the time since the last failure counts towards the outage.
    ///
    /// Nobody saw the site during a long gap, which may be only a clock being set. So a gap counts
    /// for little more than the planned wait, and two failures never end in permission. Where the
    /// outage can only end in the site's own rules, any gap within the patience is believed.
    fn counted_gap(&self, now: u64) -> u32 {
        let State { fetched_at, lifetime, has_copy, .. } = self.before;
        let gap = u32::try_from(now.saturating_sub(fetched_at)).unwrap_or(u32::MAX);
        let patience = self.policy.patience();
        let is_believed = has_copy && self.policy.keeps_copy(u32::MAX) && gap <= patience;
        if is_believed { gap } else { gap.min(lifetime.saturating_add(patience / 16)) }
    }
}

/// Doubles with each failure. A 503 says that the trouble is brief, so it is retried soonest.
fn back_off(cause: Cause, earlier_failures: u8) -> u32 {
    let (first, longest) = match cause {
        Cause::Status(503) => (MINUTE, HOUR),
        _ => (5 * MINUTE, 6 * HOUR),
    };
    (first << earlier_failures.min(16)).min(longest)
}
