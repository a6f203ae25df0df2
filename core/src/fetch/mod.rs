//! What fetching a robots.txt means: status codes, redirects, retries and expiry. [`Pace`] then
//! spaces the requests for pages.
//!
//! Nothing here does I/O or reads a clock. Keep one [`State`] per origin. When it
//! [is due](State::is_due), request the file and report each [`Event`]; the [`Step`] that comes
//! back says what to request next. Times are whole seconds on the caller's clock.
//!
//! ```
//! use robotgate_core::fetch::{Event, Outcome, Policy, State, Step};
//!
//! let now = 1_000;
//! let fetch = State::new().begin(Policy::new());
//!
//! let moved = Event::http(301).with_header("Location", "https://www.example.com/robots.txt");
//! let Step::Follow(fetch) = fetch.report(moved, now) else { unreachable!() };
//!
//! let found = Event::http(200).with_header("Cache-Control", "max-age=600");
//! let Step::Done(state) = fetch.report(found, now) else { unreachable!() };
//!
//! assert_eq!(state.outcome(), Outcome::Found); // keep the body: it holds the rules
//! assert_eq!(state.due_at(), now + 600);
//! ```
//!
//! On a device, [`Site`] joins this to a [`Stream`](crate::Stream) and a record for flash.

mod address;
mod body;
mod download;
mod event;
mod location;
mod pace;
mod record;
mod site;
mod state;
mod stored;

pub use address::is_public;
pub use download::Download;
pub use event::Event;
pub use pace::{Pace, Wait};
pub use record::LoadError;
pub use site::Site;
pub use state::{Fetch, Meaning, Policy, State, Step};
pub use stored::StateError;

pub use crate::outcome::{Access, Cause, Failure, MAX_REDIRECTS, Outcome};

const MINUTE: u32 = 60;
const HOUR: u32 = 60 * MINUTE;
const DAY: u32 = 24 * HOUR;
