//! Reads one sitemap: a URL set, an index, a text list, RSS or Atom, plain or gzipped.
//!
//! To follow a site's sitemaps and indexes, use `fetch::Sitemaps`.
//!
//! ```
//! use robotgate::sitemap::Reader;
//!
//! let xml = "<urlset><url><loc>/shop</loc><lastmod>2026-03-01</lastmod></url></urlset>";
//! let mut reader = Reader::new(xml.as_bytes()).with_url("https://example.com/sitemap.xml")?;
//! let entry = reader.next().unwrap()?;
//! assert_eq!((entry.url(), entry.lastmod()), ("https://example.com/shop", Some("2026-03-01")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod error;
mod formats;
pub(crate) mod reader;
mod xml;

pub use self::error::{Error, SIZE_LIMIT};
pub use self::reader::{Entry, LeftOut, Reader};
