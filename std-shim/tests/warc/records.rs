//! Sound archives, in the forms that tools write.

use crate::archive::{Drip, gzip, read, read_one, record, response, response_with};

const URL: &str = "https://example.com/robots.txt";

#[test]
fn a_response_has_its_address_date_status_location_and_body() {
    let date = "WARC-Date: 2025-12-04T21:22:35Z\r\n";
    let found = read_one(&response_with(date, URL, "301 Moved\r\nlocation: /new", "gone"));
    assert_eq!((found.url(), found.date()), (URL, Some("2025-12-04T21:22:35Z")));
    assert_eq!((found.status(), found.location()), (301, Some("/new")));
    assert_eq!((found.body(), found.is_truncated()), (&b"gone"[..], false));
}

#[test]
fn every_way_of_compressing_and_delivering_gives_the_same_responses() {
    let records = [
        record("WARC-Type: warcinfo\r\n", b"software: test\r\n"),
        response_with("WARC-Truncated: length\r\n", URL, "302 Found\r\nLocation: /a", "a"),
        record("WARC-Type: request\r\n", b"GET / HTTP/1.1\r\n\r\n"),
        response("http://b.example/robots.txt", "200 OK", "b\n".repeat(40_000)),
        response("http://c.example/robots.txt", "404 Not Found", ""),
    ];
    let plain = records.concat();
    let expected = read(&plain[..]);
    let seen: Vec<_> =
        expected.0.iter().map(|r| (r.status(), r.location(), r.is_truncated())).collect();
    assert_eq!(seen, [(302, Some("/a"), true), (200, None, false), (404, None, false)]);
    assert!(expected.1.is_empty());

    let by_record = records.iter().flat_map(gzip).collect();
    let by_block = plain.chunks(97).flat_map(gzip).chain(gzip("")).collect();
    for archive in [by_record, by_block, gzip(&plain), plain] {
        assert_eq!(read(&archive[..]), expected);
        assert_eq!(read(Drip(&archive)), expected);
    }
}

#[test]
fn an_empty_archive_has_no_responses() {
    assert_eq!(read(&gzip("")[..]), (vec![], vec![]));
}

#[test]
fn headers_may_be_loosely_written() {
    let archive = "WARC/1.1\nwarc-type: Response\nwarc-target-uri:\n <http://a.example/>\n\
        content-length:19\n\nHTTP/1.0 200\n\nhello\n\n";
    let found = read_one(archive.as_bytes());
    assert_eq!((found.url(), found.body()), ("http://a.example/", &b"hello"[..]));
}

#[test]
fn http_heads_may_be_loosely_written() {
    let cookies = format!("HTTP/1.1 200 OK\r\n{}\r\nbody", "Set-Cookie: a=b\r\n".repeat(5000));
    for (message, status, body) in [
        ("HTTP/2 200\r\n\r\nbody", 200, "body"),
        ("HTTP/1.1  403  Verboten\r\nno colon\r\nA b: c\r\nD : e\r\n f\r\n\r\nbody", 403, "body"),
        ("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\n\r\nbody", 200, "body"),
        ("HTTP/1.1 404 Not Found\r\nServer: x", 404, ""),
        (&cookies, 200, "body"),
    ] {
        let fields = format!("WARC-Type: response\r\nWARC-Target-URI: {URL}\r\n");
        let found = read_one(&record(&fields, message.as_bytes()));
        assert_eq!((found.status(), found.body()), (status, body.as_bytes()), "{message}");
    }
}

#[test]
fn records_that_are_not_http_responses_are_passed_over() {
    let archive = [
        record("WARC-Type: response\r\nWARC-Target-URI: dns:example.com\r\n", b"192.0.2.1"),
        record("WARC-Type: revisit\r\nWARC-Target-URI: http://a/\r\n", b"HTTP/1.1 200 OK\r\n\r\n"),
        response(URL, "200 OK", ""),
    ];
    assert_eq!(read_one(&archive.concat()).url(), URL);
}

#[test]
fn a_site_cannot_pass_its_body_off_as_a_record() {
    let forged = response("http://victim.example/robots.txt", "200 OK", "Disallow: /");
    let small = response(URL, "200 OK", &forged);
    let huge = response(URL, "200 OK", [forged, vec![b'#'; 5 << 20]].concat());
    for archive in [gzip(&small), gzip(huge), small] {
        assert_eq!(read_one(&archive).url(), URL);
    }
}

#[test]
fn a_huge_record_is_cut_and_the_next_one_is_read() {
    let archive = [response(URL, "200 OK", vec![b'#'; 5 << 20]), response(URL, "200 OK", "next")];
    let (responses, errors) = read(&archive.concat()[..]);
    let seen: Vec<_> = responses.iter().map(|r| (r.body().len(), r.is_truncated())).collect();
    assert_eq!((seen, errors), (vec![(2 << 20, true), (4, false)], vec![]));
}

#[test]
fn zstd_archives_are_read_in_every_framing() {
    let records = [
        response("https://a.example/robots.txt", "200 OK", "Disallow: /"),
        response("http://b.example/", "404 No", ""),
    ];
    let frame = |bytes: &[u8]| zstd::bulk::compress(bytes, 1).unwrap();
    let dictionary = &records[0][..];
    let mut compressor = zstd::bulk::Compressor::with_dictionary(1, dictionary).unwrap();
    let size = u32::try_from(dictionary.len()).unwrap().to_le_bytes();
    let mut with_dictionary = [b"\x5d\x2a\x4d\x18", &size, dictionary].concat();
    with_dictionary.extend(records.iter().flat_map(|it| compressor.compress(it).unwrap()));

    let plain = records.concat();
    let by_record = records.iter().flat_map(|it| frame(it)).collect();
    let by_block = plain.chunks(41).flat_map(frame).collect();
    for archive in [frame(&plain), by_record, by_block, with_dictionary] {
        assert_eq!(read(&archive[..]), read(&plain[..]));
        assert_eq!(read(Drip(&archive)), read(&plain[..]));
    }
}
