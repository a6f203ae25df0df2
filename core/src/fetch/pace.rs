//! When an origin's next request may be made.

use core::time::Duration;

use super::DAY;
use super::event::Event;
use crate::outcome::Cause;
use crate::syntax::value::RequestRate;
use crate::terms::Terms;

/// No timer overflows on this. Whoever must wait longer is told so when they ask again.
const LONGEST_WAIT: Duration = Duration::from_secs(DAY as u64);

/// Gives one origin's requests their turns. It is plain data, so keep one for each origin.
///
/// Times are on the caller's clock, from any start. Nothing is reserved for a caller that is told
/// to wait, so it may give up, and a `Retry-After` that arrives meanwhile holds it back too.
///
/// ```
/// use core::time::Duration;
/// use robotgate_core::fetch::{Event, Pace};
///
/// let (mut pace, seconds) = (Pace::new(), Duration::from_secs);
/// let delay = Some(seconds(2));
/// assert!(pace.take_turn(delay, seconds(100)).is_ok());
/// assert_eq!(pace.take_turn(delay, seconds(101)).unwrap_err().duration(), seconds(1));
///
/// pace.report(Event::http(503).with_header("Retry-After", "30"), seconds(101));
/// assert_eq!(pace.take_turn(delay, seconds(102)).unwrap_err().duration(), seconds(29));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pace {
    default_gap: Duration,
    cap: Duration,
    /// When the latest request began or ended.
    last: Option<Duration>,
    /// When the site asked to be left alone, and for how long.
    held_at: Duration,
    hold: Duration,
    /// How many responses in a row have been 429 or 503.
    refusals: u8,
}

/// It is not the caller's turn yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wait {
    duration: Duration,
    is_capped: bool,
}

impl Pace {
    /// The pace of an origin that has had no request, with a default gap of a second and a cap of
    /// five minutes.
    pub const fn new() -> Self {
        Self {
            default_gap: Duration::from_secs(1),
            cap: Duration::from_secs(300),
            last: None,
            held_at: Duration::ZERO,
            hold: Duration::ZERO,
            refusals: 0,
        }
    }

    /// Sets the gap between requests to one origin. A site can lengthen it, but not shorten it.
    #[must_use]
    pub const fn with_default_gap(self, default_gap: Duration) -> Self {
        Self { default_gap, ..self }
    }

    /// Sets the longest gap that a site can ask for, by its robots.txt or by `Retry-After`.
    #[must_use]
    pub const fn with_cap(self, cap: Duration) -> Self {
        Self { cap, ..self }
    }

    /// The longest gap that a site can ask for.
    pub const fn cap(&self) -> Duration {
        self.cap
    }

    /// Takes the turn for one request. `delay` is what robots.txt [asks for](Terms::delay_at).
    ///
    /// # Errors
    /// If it is too early. Wait, and ask again.
    pub fn take_turn(&mut self, delay: Option<Duration>, now: Duration) -> Result<(), Wait> {
        // A clock that was set back must not add its step to the wait.
        self.last = self.last.map(|last| last.min(now));
        self.held_at = self.held_at.min(now);

        let gap = delay.unwrap_or_default().min(self.cap).max(self.default_gap);
        let for_gap = self.last.map_or(Duration::ZERO, |last| left(gap, last, now));
        let for_hold = left(self.hold.min(self.cap), self.held_at, now);
        if for_gap.is_zero() && for_hold.is_zero() {
            (self.last, self.hold) = (Some(now), Duration::ZERO);
            return Ok(());
        }
        Err(Wait {
            duration: for_gap.max(for_hold).min(LONGEST_WAIT),
            is_capped: delay.unwrap_or_default().max(self.hold) > self.cap,
        })
    }

    /// Takes what came of a request, and starts the gap anew. Returns whether the site said to try
    /// again later, by 429 or 503.
    ///
    /// With no `Retry-After`, such a site is left alone for 2 seconds, doubling up to the cap. A date
    /// in that header needs a `Date` header, or a clock that counts from 1970.
    pub fn report(&mut self, event: Event, now: Duration) -> bool {
        let is_refused = matches!(event.reported, Cause::Status(429 | 503));
        self.refusals = if is_refused { self.refusals.saturating_add(1) } else { 0 };
        let hold = match (event.reported, event.retry_after(now.as_secs())) {
            (Cause::Status(300..), Some(seconds)) => Duration::from_secs(seconds.into()),
            _ if is_refused => Duration::from_secs(1 << self.refusals.min(16)).min(self.cap),
            _ => Duration::ZERO,
        };
        // Requests may overlap, and the answer to one does not lift what another's asked for.
        if hold > left(self.hold, self.held_at, now) {
            (self.held_at, self.hold) = (now, hold);
        }
        self.last = Some(now);
        is_refused
    }

    /// Whether no delay could make a request wait now, so that this origin may be forgotten.
    pub fn is_idle(&self, now: Duration) -> bool {
        self.last.is_none_or(|last| left(self.cap.max(self.default_gap), last, now).is_zero())
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self::new()
    }
}

/// What is left of a `span` that began at `start`. It adds no times, so none can overflow.
fn left(span: Duration, start: Duration, now: Duration) -> Duration {
    span.saturating_sub(now.saturating_sub(start))
}

impl Wait {
    /// How long to wait before asking again. It is never over a day.
    pub const fn duration(&self) -> Duration {
        self.duration
    }

    /// Whether the site asked for a longer gap than [the cap](Pace::with_cap). The next turn then
    /// comes sooner than it wants, so say so, or leave the site alone.
    pub const fn is_capped(&self) -> bool {
        self.is_capped
    }
}

impl Terms<'_> {
    /// The time to leave between requests, if the file asks for any: the longer of its crawl delay
    /// and of a request rate that holds at `now`, which is in seconds since 1970.
    pub fn delay_at(&self, now: u64) -> Option<Duration> {
        let minute = (now / 60 % (24 * 60)) as u16;
        let holds = |rate: &RequestRate| rate.window().is_none_or(|it| it.contains(minute));
        self.request_rates().filter(holds).map(|it| it.interval()).chain(self.crawl_delay()).max()
    }
}
