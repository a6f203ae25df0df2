//! Streams the HTTP responses out of WARC archives: plain, gzip or zstd.
//!
//! `scan` is the way in for users.

mod decompress;
mod error;
mod head;
mod members;
mod reader;
mod record;
mod response;
mod window;

pub(crate) use self::error::Error;
pub(crate) use self::reader::Reader;
pub(crate) use self::record::Record;
pub(crate) use self::response::BODY_LIMIT;
pub use self::response::Response;

/// Whether a file starts as an archive does.
pub(crate) fn starts_archive(start: &[u8]) -> bool {
    start.starts_with(head::MAGIC) || members::Compression::of(start).is_some()
}

/// Whether a file is named like an archive or holds a record, so that only its start is damaged.
pub(crate) fn resembles_archive(name: &str, start: &[u8]) -> bool {
    let name = name.to_ascii_lowercase();
    [".warc", ".warc.gz", ".warc.zst"].iter().any(|extension| name.ends_with(extension))
        || head::find_record(start).is_some()
}
