//! The stored form of a [`State`]. The numbers here are a format: add to them, never change them.

use core::fmt;

use super::state::State;
use super::{DAY, MINUTE};
use crate::outcome::{Cause, Failure, Outcome};

const VERSION: u8 = 1;

impl State {
    /// The length of the stored form.
    pub const BYTES: usize = 23;

    /// A form to store, which is the same on every platform and starts with a format version.
    ///
    /// ```
    /// use robotgate_core::fetch::State;
    ///
    /// let stored = State::new().to_bytes();
    /// assert_eq!(State::from_bytes(&stored), Ok(State::new()));
    /// ```
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let outcome = match self.outcome {
            Outcome::NotFetched => 0,
            Outcome::Found => 1,
            Outcome::Unavailable(_) => 2,
            Outcome::Unreachable(_) => 3,
            Outcome::LastGoodCopy(_) => 4,
            Outcome::GivenUp(_) => 5,
        };
        let (cause, code) = self.outcome.cause().map_or((0, 0), encode_cause);
        let fields = [VERSION, outcome, cause, self.failures, self.has_copy.into()]
            .into_iter()
            .chain(code.to_le_bytes())
            .chain(self.lifetime.to_le_bytes())
            .chain(self.outage.to_le_bytes())
            .chain(self.fetched_at.to_le_bytes());
        let mut bytes = [0; Self::BYTES];
        bytes.iter_mut().zip(fields).for_each(|(slot, byte)| *slot = byte);
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// If the bytes are of another format version, or are not a state. They have no checksum, so not
    /// all damage is seen: for flash, use a [`Site`](super::Site).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StateError> {
        match *bytes {
            [VERSION, ref fields @ ..] => {
                decode(fields).filter(could_arise).ok_or(StateError::Malformed)
            }
            [version, ..] => Err(StateError::UnknownVersion(version)),
            [] => Err(StateError::Malformed),
        }
    }
}

fn decode(fields: &[u8]) -> Option<State> {
    let (&[outcome, cause, failures, has_copy], rest) = fields.split_first_chunk()?;
    let (&code, rest) = rest.split_first_chunk()?;
    let (&lifetime, rest) = rest.split_first_chunk()?;
    let (&outage, fetched_at) = rest.split_first_chunk()?;
    let outcome = match (outcome, decode_cause(cause, u16::from_le_bytes(code)), has_copy) {
        (0, None, 0) => Outcome::NotFetched,
        (1, None, 1) => Outcome::Found,
        (2, Some(cause), 0) => Outcome::Unavailable(cause),
        (3, Some(cause), 0 | 1) => Outcome::Unreachable(cause),
        (4, Some(cause), 1) => Outcome::LastGoodCopy(cause),
        (5, Some(cause), 0) => Outcome::GivenUp(cause),
        _ => return None,
    };
    Some(State {
        outcome,
        fetched_at: u64::from_le_bytes(fetched_at.try_into().ok()?),
        lifetime: u32::from_le_bytes(lifetime),
        outage: u32::from_le_bytes(outage),
        failures,
        has_copy: has_copy == 1,
    })
}

/// Whether fetches could have led to `state`. Erased bytes within one mostly could not.
fn could_arise(state: &State) -> bool {
    let State { outcome, lifetime, outage, failures, .. } = *state;
    let is_retrying = failures > 0 && (MINUTE..=DAY).contains(&lifetime);
    match outcome {
        Outcome::NotFetched => *state == State::new(),
        Outcome::Found | Outcome::Unavailable(_) => {
            failures == 0 && outage == 0 && lifetime >= MINUTE
        }
        Outcome::Unreachable(_) => is_retrying && outage <= 30 * DAY,
        Outcome::LastGoodCopy(_) | Outcome::GivenUp(_) => is_retrying,
    }
}

fn encode_cause(cause: Cause) -> (u8, u16) {
    match cause {
        Cause::Status(status) => (1, status),
        Cause::FtpReply(reply) => (2, reply),
        Cause::TooManyRedirects => (3, 0),
        Cause::Failure(Failure::Dns) => (4, 0),
        Cause::Failure(Failure::Connection) => (5, 0),
        Cause::Failure(Failure::Tls) => (6, 0),
        Cause::Failure(Failure::Timeout) => (7, 0),
        Cause::Failure(Failure::BrokenBody) => (8, 0),
        Cause::Failure(Failure::RefusedRedirect) => (9, 0),
        Cause::Proxy(status) => (10, status),
        Cause::Partial => (11, 0),
        Cause::Undecoded => (12, 0),
    }
}

fn decode_cause(kind: u8, code: u16) -> Option<Cause> {
    Some(match kind {
        1 => Cause::Status(code),
        2 => Cause::FtpReply(code),
        3 => Cause::TooManyRedirects,
        4 => Cause::Failure(Failure::Dns),
        5 => Cause::Failure(Failure::Connection),
        6 => Cause::Failure(Failure::Tls),
        7 => Cause::Failure(Failure::Timeout),
        8 => Cause::Failure(Failure::BrokenBody),
        9 => Cause::Failure(Failure::RefusedRedirect),
        10 => Cause::Proxy(code),
        11 => Cause::Partial,
        12 => Cause::Undecoded,
        _ => return None,
    })
}

/// Why bytes could not be read as a [`State`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StateError {
    /// They are of this format version, which this release does not know.
    UnknownVersion(u8),
    /// They have the wrong length, or hold values that no state has.
    Malformed,
}

impl fmt::Display for StateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownVersion(version) => {
                write!(f, "the stored fetch state is of format {version}, not {VERSION}")
            }
            Self::Malformed => f.write_str("the stored fetch state is damaged"),
        }
    }
}

impl core::error::Error for StateError {}
