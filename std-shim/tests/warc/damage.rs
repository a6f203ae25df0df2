//! Damage loses only the records that it touches, and is always reported.

use std::io::{self, Read};

use crate::archive::{Drip, gzip, read, record, response};

/// Five responses of `size` bytes or so, which compress about as well as real ones.
fn records(size: usize) -> Vec<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(6);
    let make = |site| {
        let rules = (0..size / 20).map(|_| format!("Disallow: /{}\n", random.u32(..)));
        let body = rules.collect::<Vec<_>>().concat();
        response(&format!("http://{site}.example/robots.txt"), "200 OK", body)
    };
    (0..5).map(make).collect()
}

fn members(records: &[Vec<u8>]) -> Vec<Vec<u8>> {
    records.iter().map(gzip).collect()
}

/// Asserts that only `parts[lost]` is lost when it is replaced, and returns what was reported.
#[track_caller]
fn lose(parts: &[Vec<u8>], lost: usize, replacement: &[u8]) -> String {
    let (before, after) = (parts[..lost].concat(), parts[lost + 1..].concat());
    let (responses, errors) = read(&[&before, replacement, &after].concat()[..]);
    let offset = format!("offset {}: ", before.len());
    let expected = read(&[before, after].concat()[..]).0;
    assert!(responses == expected, "{} responses and {errors:?}", responses.len());
    assert_eq!(errors.len(), 1, "{errors:?}");
    errors[0].strip_prefix(&offset).unwrap_or_else(|| panic!("{errors:?}")).to_owned()
}

fn with_length(record: &[u8], change: impl Fn(u64) -> String) -> Vec<u8> {
    let (start, rest) = str::from_utf8(record).unwrap().split_once("Content-Length: ").unwrap();
    let (length, rest) = rest.split_once('\r').unwrap();
    format!("{start}Content-Length: {}\r{rest}", change(length.parse().unwrap())).into_bytes()
}

#[test]
fn a_member_cut_anywhere_loses_one_record() {
    let members = members(&records(200));
    for lost in [0, 2, 4] {
        for end in 1..members[lost].len() {
            lose(&members, lost, &members[lost][..end]);
        }
    }
    assert_eq!(lose(&members, 4, &members[4][..50]), "the gzip data is cut short");
}

#[test]
fn a_plain_record_cut_anywhere_is_the_only_one_lost() {
    let records = records(200);
    for lost in [0, 2, 4] {
        for end in 1..records[lost].len() - "\r\n\r\n".len() {
            lose(&records, lost, &records[lost][..end]);
        }
    }
}

#[test]
fn a_flipped_bit_in_a_member_loses_one_record() {
    let members = members(&records(400));
    for lost in [0, 2, 4] {
        // No checksum covers the rest of the gzip header, or the padding after the last code.
        let padding = members[lost].len() - 9;
        for position in (0..3).chain(10..members[lost].len()).filter(|&byte| byte != padding) {
            let mut member = members[lost].clone();
            member[position] ^= 1 << (position % 8);
            if read(&member[..]) != read(&members[lost][..]) {
                lose(&members, lost, &member);
            }
        }
    }
}

#[test]
fn a_false_length_loses_one_record() {
    let records = records(200);
    let members = members(&records);
    let changes: [fn(u64) -> String; 7] = [
        |length| (length - 9).to_string(),
        |length| (length + 9).to_string(),
        |length| (length * 3).to_string(),
        |_| "0".into(),
        |_| u64::MAX.to_string(),
        |_| "-1".into(),
        |_| "9".repeat(30),
    ];
    for change in changes {
        for lost in [0, 2, 4] {
            let record = with_length(&records[lost], change);
            lose(&records, lost, &record);
            lose(&members, lost, &gzip(record));
        }
    }
}

#[test]
fn a_huge_false_length_does_not_swallow_a_large_plain_archive() {
    let records = records(1_200_000);
    let error = lose(&records, 0, &with_length(&records[0], |_| "1000000000000".into()));
    assert_eq!(error, "the record does not end at its Content-Length");
}

#[test]
fn each_kind_of_bad_record_is_named() {
    let records = records(200);
    let members = members(&records);
    let http = "WARC-Type: response\r\nWARC-Target-URI: http://a/\r\n";
    let bad_header = "the record's header is cut short or malformed";
    for (bad, error) in [
        (b"<html>".repeat(20_000), "expected a WARC 1.0 or 1.1 record"),
        (record("", b""), bad_header),
        (record("WARC-Type: response\r\n", b"HTTP/1.1 200 OK\r\n\r\n"), bad_header),
        (record(&format!("{http}X: {}\r\n", "x".repeat(70_000)), b""), bad_header),
        (record(http, b"SSH-2.0-OpenSSH\r\n"), "the record does not hold an HTTP response"),
    ] {
        assert_eq!(lose(&records, 2, &bad), error);
        assert_eq!(lose(&members, 2, &gzip(bad)), error);
    }
}

#[test]
fn a_cut_archive_of_one_member_keeps_its_earlier_records() {
    let archive = gzip(records(2000).concat());
    let (responses, errors) = read(&archive[..archive.len() - 100]);
    assert_eq!((responses.len(), errors), (4, vec!["offset 0: the gzip data is cut short".into()]));
}

#[test]
fn an_io_error_ends_the_archive() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    let members = members(&records(200));
    let (responses, errors) = read(members[0].repeat(40).chain(&members[1][..30]).chain(Broken));
    assert_eq!((responses.len(), errors), (40, vec!["the disk is gone".into()]));
}

#[test]
fn random_damage_never_invents_a_response_or_goes_unreported() {
    let archive = members(&records(300)).concat();
    let (sound, _) = read(&archive[..]);
    let mut random = fastrand::Rng::with_seed(9309);
    for round in 0..300 {
        let mut damaged = archive.clone();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..damaged.len());
            let end = damaged.len().min(start + random.usize(..40));
            let noise: Vec<_> = (0..random.usize(..40)).map(|_| random.u8(..)).collect();
            damaged.splice(start..end, noise);
        }
        let (responses, errors) = read(&damaged[..]);
        assert!(responses.iter().all(|response| sound.contains(response)), "round {round}");
        assert!(responses == sound || !errors.is_empty(), "round {round}");
        assert_eq!(read(Drip(&damaged)).0, responses, "round {round}");
    }
}
