//! Rows, summaries and filters.

use robotgate::Options;
use robotgate::scan::{Input, Row, Scanner, Share};
use robotgate::store::Filter;
use serde_json::{Value, json};

use crate::archive::{gzip, inputs, read_one, record, response, response_with};
use crate::store::{filled, verdict};

const URL: &str = "https://a.example/robots.txt";
const CLOSED: &str = "User-agent: *\nDisallow: /\n";

fn scanner() -> Scanner {
    Scanner::new().with_agent("gptbot/1.2", &"gptbot/1.2".parse().unwrap())
}

/// The rows and the warnings, or the first damage.
fn scan_with(scanner: &Scanner, input: &[u8]) -> Result<(Vec<Row>, String), String> {
    let mut rows = Vec::new();
    let tally = scanner.scan(inputs(&[input.into()]), |row| {
        rows.push(row);
        Ok(())
    });
    Ok((rows, tally.map_err(|error| error.to_string())?.warnings().collect()))
}

fn scan(input: &[u8]) -> Result<(Row, String), String> {
    scan_with(&scanner(), input).map(|(mut rows, warnings)| (rows.remove(0), warnings))
}

#[track_caller]
fn assert_cells(scanner: &Scanner, input: &[u8], expected: &Value) {
    let [row] = &scan_with(scanner, input).unwrap().0[..] else { panic!("not one row") };
    for (column, value) in expected.as_object().unwrap() {
        assert_eq!(&json!(row)[column], value, "{column} of {row:?}");
    }
}

fn ok(head: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    response(URL, &format!("200 OK\r\n{head}"), body)
}

fn redirect(from: &str, to: &str) -> Vec<u8> {
    response(from, &format!("302 Found\r\nLocation: {to}"), "")
}

#[test]
fn the_columns_are_the_fields() {
    let keys = |json: String| {
        json.split('"').filter(|it| it.len() > 2).map(String::from).collect::<Vec<_>>()
    };
    let is_name = |it: &String| !it.contains(':');
    for (json, columns) in [
        (serde_json::to_string(&Row::default()), Row::COLUMNS),
        (serde_json::to_string(&Share::default()), Share::COLUMNS),
    ] {
        assert_eq!(keys(json.unwrap()).into_iter().filter(is_name).collect::<Vec<_>>(), columns);
    }
}

#[test]
fn the_status_decides_the_access() {
    for (head, access, allowed) in [
        ("200 OK", "rules", Some(false)),
        ("301 Moved\r\nLocation: /new", "redirect", None),
        ("301 Moved", "allow_all", Some(true)),
        ("301 Moved\r\nLocation: http://[", "allow_all", Some(true)),
        ("301 Moved\r\nLocation: mailto:a@a.example", "allow_all", Some(true)),
        ("403 Forbidden", "allow_all", Some(true)),
        ("429 Slow Down", "disallow_all", Some(false)),
        ("500 Oops", "disallow_all", Some(false)),
    ] {
        let cells =
            json!({"access": access, "allowed": allowed, "rules": u8::from(access == "rules")});
        assert_cells(&scanner(), &response(URL, head, CLOSED), &cells);
    }
}

#[test]
fn a_single_file_has_no_address_or_status() {
    let text = "User-agent: GPTBot\nContent-Signal: /blog ai-train=no, search=yes\n\
        Content-Signal: use=reference\nContent-Usage: train-ai=n\nDisallow: /blog";
    let cells = json!({
        "url": null, "status": null, "agent": "gptbot/1.2", "named": true, "allowed": false,
        "signals": ["/blog ai-train=no search=yes", "use=reference", "train-ai=no"], "reach": "some",
    });
    assert_cells(&scanner().with_path("/blog/1").unwrap(), text.as_bytes(), &cells);
    assert_cells(&scanner(), b"", &json!({"allowed": true}));
}

#[test]
fn an_empty_archive_is_reported_once() {
    for mut input in [Input::new("a.warc.gz", &b""[..]), Input::archive("a", &b""[..])] {
        let error = input.next_capture().unwrap().unwrap_err();
        assert_eq!(error.cause.to_string(), "offset 0: the archive is empty");
        assert!(input.next_capture().is_none());
    }
}

#[test]
fn a_truncated_capture_is_marked_and_loses_its_cut_line() {
    let text = "User-agent: *\nDisallow: /a\nDisallow: /";
    let utf16 = |encode: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}\u{10a}").encode_utf16().flat_map(encode).collect()
    };
    let cells = json!({"truncated": true, "rules": 1});
    for body in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let archive = response_with("WARC-Truncated: length\r\n", URL, "200 OK", body);
        assert_cells(&scanner(), &archive, &cells);
    }
    let limited = scanner().with_options(&Options::new().with_size_limit(30));
    assert_cells(&limited, text.as_bytes(), &cells);
}

#[test]
fn redirects_are_followed_for_five_hops() {
    let chain = |hops: usize| {
        let mut records = vec![redirect(URL, "//B.example:443/1#top")];
        records.extend(
            (1..hops).map(|n| redirect(&format!("https://b.example/{n}"), &(n + 1).to_string())),
        );
        records.push(response(&format!("https://b.example/{hops}"), "200 OK", CLOSED));
        records
    };
    assert_eq!(verdict(&chain(5), "https://a.example/x"), Some(false));
    assert_eq!(verdict(&chain(6), "https://a.example/x"), Some(true));
    // The target is not b.example's own robots.txt.
    assert_eq!(verdict(&chain(1), "https://b.example/x"), None);
    assert_eq!(filled(&chain(1)).count_origins().unwrap(), 1);
    assert_eq!(verdict(&[redirect(URL, URL)], "https://a.example/"), None);
    assert_eq!(verdict(&[redirect(URL, "/lost")], "https://a.example/"), None);
}

#[test]
fn a_capture_governs_exactly_its_origin() {
    let records = [response("http://xn--mller-kva.example:80/robots.txt", "200 OK", CLOSED)];
    assert_eq!(verdict(&records, "http://user@Müller.example/a"), Some(false));
    assert_eq!(verdict(&records, "https://müller.example/a"), None);
    assert_eq!(verdict(&records, "http://müller.example:81/a"), None);
    assert!(!Filter::new(filled(&records)).check("/a").unwrap().is_allowed());
}

#[test]
fn the_newest_capture_wins_in_any_order() {
    let dated = |date, body| response_with(&format!("WARC-Date: {date}\r\n"), URL, "200 OK", body);
    let (old, new) = (dated("2025-01-02T03:04:05Z", ""), dated("2025-01-02T03:04:05.2Z", CLOSED));
    for records in [[old.clone(), new.clone()], [new, old]] {
        assert_eq!(verdict(&records, "https://a.example/"), Some(false));
    }
}

#[test]
fn a_summary_counts_each_site_once() {
    let files = [
        response(URL, "200 OK", ""),
        response_with(
            "WARC-Date: 2025-01-02T03:04:05Z\r\n",
            URL,
            "200 OK",
            "User-agent: GPTBot\nDisallow: /",
        ),
        redirect("http://a.example/robots.txt", URL),
        response("https://a.example/page", "200 OK", CLOSED),
        response("https://open.example/robots.txt", "404 Not Found", CLOSED),
        response("https://down.example/robots.txt", "503 Busy", ""),
        redirect("https://lost.example/robots.txt", "/elsewhere"),
        format!("{CLOSED}Allow: /a").into(),
    ];
    assert_eq!(scanner().summarize(inputs(&[])).unwrap().0[0].share, None);
    let expected = json!([{
        "agent": "gptbot/1.2", "sites": 4, "blocked": 3, "share": 0.75, "named": 2, "unreachable": 1,
        "unresolved": 1, "reach_all": 1, "reach_some": 1, "reach_none": 2,
    }]);
    assert_eq!(json!(scanner().summarize(inputs(&files)).unwrap().0), expected);
}

#[test]
fn a_file_past_the_size_limit_is_doubted() {
    let warning = scan(&response(URL, "200 OK", "# padding\n".repeat(60_000))).unwrap().1;
    assert!(warning.contains("by the size limit"), "{warning}");
}

#[test]
fn a_body_in_an_unsupported_coding_allows_nothing() {
    for (coding, body) in [("xz", &b"\xfd7zXZ\0\0\x04"[..]), ("bzip2", b"BZh91AY&SY\x01")] {
        let error = scan(&ok(&format!("Content-Encoding: {coding}"), body)).unwrap_err();
        assert_eq!(error, format!("input: offset 0: {coding} bodies are not supported"));
        let (row, warning) = scan(&ok("Server: forgetful", body)).unwrap();
        assert!(row.access == "disallow_all" && warning.contains("cannot be decoded"));
    }
}

#[test]
fn rows_share_their_sitemaps_and_keep_every_byte() {
    let scanner = scanner().with_agent("Other", &"Other".parse().unwrap());
    let (rows, _) = scan_with(&scanner, b"Sitemap: https://a.example/th\xE9.xml").unwrap();
    assert_eq!(*rows[0].sitemaps, ["https://a.example/th%E9.xml"]);
    assert!(std::sync::Arc::ptr_eq(&rows[0].sitemaps, &rows[1].sitemaps));
}

#[test]
fn other_binary_files_are_refused_by_name() {
    let tar = [&[b'a'; 257][..], b"ustar\0"].concat();
    for (start, name) in [
        (&b"PK\x03\x04\x14\0"[..], "zip"),
        (b"\xfd7zXZ\0\0", "xz"),
        (b"BZh91AY&SY", "bzip2"),
        (b"filedesc://crawl.arc 0.0.0.0\n", "ARC"),
        (b"SQLite format 3\0", "SQLite"),
        (&tar, "tar"),
    ] {
        let error = scan(&[start, b"\n", CLOSED.as_bytes()].concat()).unwrap_err();
        assert!(error.contains(&format!("this is {name} data")), "{error}");
    }
    assert!(scan(b"\x89PNG\r\n\x1a\n\0\0\0\x0d").unwrap_err().contains("binary data"));
}

#[test]
fn a_body_is_decoded_whatever_its_label_says() {
    let members = [gzip("User-agent: *\n"), gzip("Disallow: /\n")].concat();
    let lowercase = record(
        &format!("WARC-Type: response\r\nWARC-Target-URI: {URL}\r\n"),
        format!("http/1.1 200 ok\r\n\r\n{CLOSED}").as_bytes(),
    );
    let draft = [b"WARC/0.18", &response(URL, "200 OK", CLOSED)[b"WARC/1.0".len()..]].concat();
    for archive in [
        ok("Content-Encoding: gzip", members),
        ok("Content-Encoding: gzip", [gzip(CLOSED), b"\n".into()].concat()),
        ok("Content-Encoding: gzip", CLOSED),
        ok("Server: forgetful", gzip(CLOSED)),
        lowercase,
        draft,
    ] {
        let (row, doubt) = scan(&archive).unwrap();
        assert_eq!((row.allowed, row.truncated, &*doubt), (Some(false), false, ""));
    }
}

#[test]
fn a_capture_that_lacks_its_end_is_marked_and_doubted() {
    let fields = format!("WARC-Type: response\r\nWARC-Target-URI: {URL}\r\n");
    for archive in [
        ok("Content-Encoding: gzip\r\nContent-Length: 50", ""),
        ok("Content-Encoding: gzip", &gzip(CLOSED)[..10]),
        ok("Transfer-Encoding: chunked", ""),
        record(&fields, b"HTTP/1.1 200 OK\r\nContent-Ty"),
        record(&fields, b"HTTP/1.1 301 Moved\r\nLocation: https://b.exa"),
        response_with("WARC-Segment-Number: 1\r\n", URL, "200 OK", "User-agent: *\n"),
    ] {
        assert!(read_one(&archive).is_truncated(), "{}", archive.escape_ascii());
        assert!(scan(&archive).unwrap().1.contains("cut short"), "{}", archive.escape_ascii());
    }
}
