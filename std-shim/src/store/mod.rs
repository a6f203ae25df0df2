//! Many sites' robots.txt in one SQLite file, for any agent and dialect.
//!
//! It needs the `store` feature. With `warc` it can load archives, a crawler's cache can keep its
//! entries there, and a [`Filter`] judges URLs by both.
//!
//! ```no_run
//! use robotgate::store::{Filter, Store};
//!
//! let filter = Filter::new(Store::open("crawl.db")?)
//!     .with_agent("GPTBot", &"GPTBot".parse()?)
//!     .with_agent("CCBot", &"CCBot".parse()?);
//! let decision = filter.check("https://example.com/news/1")?;
//! println!("{}: {}", decision.is_allowed(), decision.reason());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decision;
mod entry;
mod error;
mod file;
mod filter;
mod tables;
mod writer;

pub use self::decision::{Decision, Reason};
pub use self::error::Error;
pub use self::file::Store;
pub use self::filter::Filter;
#[doc(hidden)]
pub use {
    self::{entry::Entry, tables::Body, writer::Writer},
    crate::captures::{Record, Reply},
};
