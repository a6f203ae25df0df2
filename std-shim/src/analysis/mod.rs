//! Exact answers about every URL at once: what an edit changes, and how much an agent may fetch.
//!
//! ```
//! use robotgate::analysis::{ChangeKind, Reach};
//! use robotgate::{Agent, Robots};
//!
//! let old = Robots::parse("User-agent: *\nDisallow: /shop");
//! let new = Robots::parse("User-agent: *\nDisallow: /shop\nAllow: /*.pdf$");
//!
//! let changes = old.diff(&new);
//! assert_eq!((changes[0].kind(), changes[0].url()), (ChangeKind::Allowed, Some("/shopx.pdf")));
//! assert_eq!((changes[0].old_line(), changes[0].new_line()), (Some(2), Some(3)));
//! assert_eq!(new.for_agent(&Agent::ANY).reach(), Reach::Some);
//! ```
//!
//! Every example is confirmed by the engine, and "no change" is proved. There is no I/O and no
//! clock: the work is counted, and past a bound the answer is *undecided*, never "the same".

mod agents;
pub(crate) mod budget;
pub(crate) mod change;
pub(crate) mod diff;
#[doc(hidden)]
pub mod owner;
pub(crate) mod reach;
mod search;
pub(crate) mod shape;

pub use self::change::{Change, ChangeKind};
pub use self::reach::Reach;
