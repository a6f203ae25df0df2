//! Reduces a capture to what a store keeps of it.

use std::iter;

use sha2::{Digest, Sha256};

use super::input::{Capture, Content};
use crate::captures::{Record, Reply, address, parse_address};
use crate::store::Body;
use crate::warc;

impl Capture<'_> {
    /// What a store keeps of it. A single file or a response with no valid URL governs no address.
    pub fn to_record(&self) -> Option<Record<Body>> {
        let record = self.record?;
        let own = parse_address(record.response.url())?;
        let date = record.response.date().map_or(0, sortable);
        let mut names = Box::default();
        let reply = match self.content() {
            Content::File(file) => {
                names = hash_names(&record.id, &record.payload_digest, &own, date);
                Reply::Rules(Body::new(file.bytes.into(), file.is_truncated))
            }
            Content::AllowAll => Reply::AllowAll,
            Content::DisallowAll => Reply::DisallowAll,
            Content::Redirect(url) => address(&url).map_or(Reply::Unknown, Reply::Redirect),
            Content::Unchanged => unchanged(record, &own),
            Content::Unknown => Reply::Unknown,
        };
        Some(Record { address: own, date, status: Some(record.response.status()), reply, names })
    }
}

/// What a revisit or a 304 of `address` stands for.
fn unchanged<T>(record: &warc::Record, address: &str) -> Reply<T> {
    let is_304 = record.response.status() == 304;
    if is_304 && record.original_id.is_empty() && record.original_date.is_empty() {
        return Reply::NotModified;
    }
    // The digest on a 304 is often that of its own empty body, which would find an empty file.
    let digest = if is_304 { "" } else { &record.payload_digest };
    let original = match record.original_url.as_str() {
        "" => address.into(),
        url => parse_address(url).unwrap_or_default(),
    };
    let date = sortable(&record.original_date);
    Reply::Revisit(hash_names(&record.original_id, digest, &original, date))
}

/// The names of a file would take more room than the rest of its record. Stores hold these hashes.
fn hash_names(id: &str, digest: &str, address: &str, date: i64) -> Box<[i64]> {
    let place = if date == 0 { String::new() } else { format!("{address} {date}") };
    let hash = |name| Sha256::digest(name).first_chunk().copied().map(i64::from_be_bytes);
    [id, digest, &place].into_iter().filter(|name| !name.is_empty()).filter_map(hash).collect()
}

/// The digits of a UTC date, padded so that dates of any precision compare as numbers.
fn sortable(date: &str) -> i64 {
    let digits = date.bytes().filter(u8::is_ascii_digit).map(|digit| i64::from(digit - b'0'));
    digits.chain(iter::repeat(0)).take(18).fold(0, |number, digit| number * 10 + digit)
}
