//! Reduces a capture to what a store keeps of it.

use std::iter;

use sha2::{Digest, Sha256};

use super::input::{Capture, Content};
use crate::captures::{Record, Reply, address, parse_address};
use crate::store::Body;
use crate::warc;

impl Capture<'_> {
    /// What a store keeps of it. A single file or a response with no valid URL governs no address.
    pub fn to_record(&self) -> Option<Record> {
        let record = self.record?;
        let own = parse_address(record.response.url())?;
        let date = record.response.date().map_or(0, sortable);
        let (content, digest) = (self.content(), &record.payload_digest);
        let place = place_name(&own, date);
        let names = match content {
            Content::File(_) => hash_names(&[&record.id, digest, &place]),
            Content::Unchanged => Box::default(),
            _ => hash_names(&[&record.id, &place, &local_digest(&own, digest)]),
        };
        let reply = match content {
            Content::File(file) => Reply::Rules(Body::new(file.bytes.into(), file.is_truncated)),
            Content::AllowAll => Reply::AllowAll,
            Content::DisallowAll => Reply::DisallowAll,
            Content::Redirect(url) => address(&url).map_or(Reply::Unknown, Reply::Redirect),
            Content::Unchanged => unchanged(record, &own),
            Content::Unknown => Reply::Unknown,
        };
        Some(Record { address: own, date, status: record.response.stated_status(), reply, names })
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
    let (id, place) = (&record.original_id, place_name(&original, sortable(&record.original_date)));
    Reply::Revisit(match record.response.stated_status() {
        Some(_) => hash_names(&[id, digest, &place]),
        // With no head it may stand for an error, whose body some other site serves as its file.
        None => hash_names(&[id, &place, &local_digest(&original, digest), digest]),
    })
}

fn place_name(address: &str, date: i64) -> String {
    if date == 0 { String::new() } else { format!("{address} {date}") }
}

fn local_digest(address: &str, digest: &str) -> String {
    if digest.is_empty() { String::new() } else { [address, " ", digest].concat() }
}

/// The names of a capture would take more room than the rest of its record. Stores hold these hashes.
fn hash_names(names: &[&str]) -> Box<[i64]> {
    let hash = |name| Sha256::digest(name).first_chunk().copied().map(i64::from_be_bytes);
    names.iter().filter(|name| !name.is_empty()).filter_map(hash).collect()
}

/// The digits of a UTC date, padded so that dates of any precision compare as numbers.
pub(super) fn sortable(date: &str) -> i64 {
    let digits = date.bytes().filter(u8::is_ascii_digit).map(|digit| i64::from(digit - b'0'));
    digits.chain(iter::repeat(0)).take(18).fold(0, |number, digit| number * 10 + digit)
}
