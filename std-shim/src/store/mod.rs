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

mod date;
mod entry;
mod error;
mod file;
mod filter;
mod link;
mod lock;
mod resolve;
mod schema;
mod tables;
mod writer;

pub use self::date::{Date, DateError};
pub use self::error::Error;
pub use self::file::Store;
pub use self::filter::{Decision, Filter, Reason, Report, ReportError};
#[cfg(feature = "warc")]
pub(crate) use self::{resolve::Standing, tables::Served};
#[doc(hidden)]
pub use {
    self::{
        entry::Entry,
        filter::{Choices, parse_uses, twins},
        writer::Writer,
    },
    crate::captures::{Body, Record, Reply},
};
