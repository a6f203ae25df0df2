//! A fast, small robots.txt engine that says why a URL is allowed or not.
//!
//! ```
//! use robotgate::{Agent, Rules};
//!
//! let text = "User-agent: *\nDisallow: /cart\nAllow: /cart/help\nCrawl-delay: 2";
//! let rules = Rules::parse(text, &Agent::new("ExampleBot")?);
//!
//! assert!(rules.is_allowed("https://example.com/cart/help"));
//! assert_eq!(rules.check("/cart/42").line(), Some(2));
//! assert_eq!(rules.crawl_delay().unwrap().as_secs(), 2);
//! # Ok::<(), robotgate::AgentError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | ask one question | [`check`] |
//! | keep one agent's rules, and drop the file | [`Rules`] |
//! | keep the whole file, for many agents or its sitemaps | [`Robots`] |
//! | find the mistakes in a file | [`lint`] |
//! | see what an edit changes for every URL, or how much an agent may fetch | [`analysis`] |
//! | ask many questions without allocating | [`Table`] |
//! | read a file that does not fit in memory | [`Stream`] |
//! | go from a URL to a verdict, fetching and caching the file | [`fetch`] |
//! | read meta robots tags and `X-Robots-Tag` | [`tags`] |
//! | find which robots.txt governs a URL | [`origin`] |
//! | list the known search and AI crawlers | [`crawlers`] |
//! | find a crawler's name in its `User-Agent` header | [`user_agent`] |
//!
//! No feature is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cache` | `fetch::Cache`, which keeps many origins' rules, for any HTTP client |
//! | `fetch` | `fetch::Client` and `fetch::BlockingClient`, for HTTP, HTTPS and FTP |
//! | `html` | `tags::Page`, which finds a document's tags and links |
//! | `idna` | `origin::OriginBuf`, which takes international hosts |
//! | `serde` | storing [`Rules`] |
//! | `sitemap` | the `sitemap` module, which reads sitemaps, indexes and feeds |
//! | `store` | the `store` module: many sites' files in one SQLite file, and a filter on it |
//! | `warc` | the `scan` module, which reads web archives, and `store` with it |
//!
//! Every decision is made in the `no_std` crate `robotgate-core`, which is re-exported here.

#![forbid(unsafe_code)]

pub mod analysis;
#[doc(hidden)]
pub mod blocking;
#[cfg(feature = "store")]
mod captures;
#[cfg(any(feature = "cache", feature = "html", feature = "warc"))]
mod coding;
pub mod crawlers;
pub mod fetch;
pub mod lint;
pub mod origin;
mod robots;
mod roster;
mod rules;
#[cfg(feature = "warc")]
pub mod scan;
#[cfg(feature = "sitemap")]
pub mod sitemap;
#[cfg(feature = "store")]
pub mod store;
pub mod tags;
#[doc(hidden)]
pub mod text;
pub mod user_agent;
#[cfg(feature = "warc")]
#[doc(hidden)]
pub mod warc;

#[doc(hidden)]
pub use robotgate_core::matching;
pub use robotgate_core::{
    Agent, AgentError, AsUrl, BufferTooSmall, CleanParam, Dialect, Document, Field, Kept, Line,
    Options, PreparedUrl, Problem, Reason, Record, RequestRate, Rule, Selection, Signal, Signals,
    Stream, Table, TableStorage, TableView, Terms, TimeWindow, UnknownDialect, UrlError, Value,
    Verdict, check, check_with,
};
pub use robots::{Group, ReadError, Robots};
pub use rules::Rules;
