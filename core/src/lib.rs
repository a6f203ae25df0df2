//! A robots.txt engine that needs no `std`, no heap and no `unsafe`.
//!
//! It answers "may this crawler fetch this URL, and why?" as RFC 9309 and Google's specification
//! describe. Parsing cannot fail or panic, whatever the bytes.
//!
//! ```
//! use robotgate_core::{Agent, Table};
//!
//! let text = "User-agent: *\nDisallow: /cart\nAllow: /cart/help";
//! let table = Table::<256>::parse(text, &Agent::new("ExampleBot")?);
//! assert!(table.is_allowed("https://example.com/cart/help"));
//! assert_eq!(table.check("/cart/42").line(), Some(2));
//! # Ok::<(), robotgate_core::AgentError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | ask one question | [`check`] |
//! | ask many, while the text is at hand | [`Table`] |
//! | read a file that does not fit in memory | [`Stream`] |
//! | list sitemaps and other records | [`Document`] |
//! | find which robots.txt governs a URL | [`origin`] |
//! | know what a status code means, and when to fetch again | [`fetch`] |
//! | read meta robots tags and `X-Robots-Tag` | [`tags`] |
//!
//! The `robotgate` crate adds owned types, file I/O and an HTTP client.

#![no_std]
#![forbid(unsafe_code)]

mod agent;
mod dialect;
mod document;
pub mod fetch;
mod group;
#[doc(hidden)]
pub mod matching;
mod options;
pub mod origin;
mod outcome;
mod pattern;
mod problem;
mod record;
mod stream;
mod syntax;
mod table;
pub mod tags;
mod terms;
mod url;
mod util;
mod verdict;

pub use agent::{Agent, AgentError};
pub use dialect::{Dialect, UnknownDialect};
pub use document::{Document, check, check_with};
pub use group::Selection;
pub use options::Options;
pub use pattern::Rule;
pub use problem::Problem;
pub use record::{Line, Record};
pub use stream::{BufferTooSmall, Kept, Stream};
pub use syntax::field::Field;
pub use syntax::signal::{Signal, Signals};
pub use syntax::value::{CleanParam, RequestRate, TimeWindow, Value};
pub use table::{Table, TableStorage, TableView};
pub use terms::Terms;
pub use url::{AsUrl, PreparedUrl, UrlError};
pub use verdict::{Reason, Verdict};
