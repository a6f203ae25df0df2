//! Captures that stand for earlier ones.

use crate::archive::{record, response_with};

const URL: &str = "https://a.example/robots.txt";
const CLOSED: &str = "User-agent: *\nDisallow: /\n";

fn on(day: u8, fields: &str, url: &str, head: &str, body: &str) -> Vec<u8> {
    response_with(&format!("WARC-Date: 2025-03-0{day}T00:00:00Z\r\n{fields}"), url, head, body)
}

fn revisit(fields: &str) -> Vec<u8> {
    let start = format!("WARC-Type: revisit\r\nWARC-Target-URI: {URL}\r\n");
    record(&format!("{start}WARC-Date: 2025-03-09T00:00:00Z\r\n{fields}\r\n"), b"")
}

/// Asserts the verdict on a page, in each rotation of the records.
#[track_caller]
fn assert_verdict(mut records: Vec<Vec<u8>>, expected: Option<bool>) {
    for _ in 0..records.len() {
        records.rotate_left(1);
        assert_eq!(crate::store::verdict(&records, "https://a.example/x"), expected);
    }
}

#[test]
fn a_304_leaves_the_last_file_standing() {
    let (lax, closed) = (on(1, "", URL, "200 OK", ""), on(2, "", URL, "200 OK", CLOSED));
    let (gone, unchanged) = (on(3, "", URL, "404 No", ""), on(4, "", URL, "304 Same", ""));
    assert_verdict(vec![lax, closed, gone, unchanged.clone()], Some(false));
    assert_verdict(vec![unchanged], None);
}

#[test]
fn a_revisit_stands_for_its_original_or_for_nothing() {
    let names = "WARC-Record-ID: <urn:uuid:1>\r\nWARC-Payload-Digest: md5:abc\r\n";
    let original = on(1, names, "https://b.example/robots.txt", "200 OK", CLOSED);
    let lax = on(2, "", URL, "200 OK", "");
    for reference in [
        "WARC-Refers-To: <urn:uuid:1>",
        "WARC-Payload-Digest: md5:abc",
        "WARC-Refers-To-Target-URI: https://b.example/robots.txt\r\n\
         WARC-Refers-To-Date: 2025-03-01T00:00:00Z",
    ] {
        assert_verdict(vec![original.clone(), lax.clone(), revisit(reference)], Some(false));
        assert_verdict(vec![revisit(reference)], None);
    }
}

#[test]
fn a_revisit_with_no_head_has_the_status_of_its_original() {
    let names = "WARC-Record-ID: <urn:uuid:1>\r\nWARC-Payload-Digest: md5:abc\r\n";
    let elsewhere = on(1, &names.replace(":1", ":2"), "https://b.example/robots.txt", "200 OK", "");
    for reference in ["WARC-Refers-To: <urn:uuid:1>", "WARC-Payload-Digest: md5:abc"] {
        for (head, is_allowed) in [("503 Busy", false), ("404 No", true)] {
            let records = vec![on(1, names, URL, head, ""), elsewhere.clone(), revisit(reference)];
            assert_verdict(records, Some(is_allowed));
        }
    }
}
