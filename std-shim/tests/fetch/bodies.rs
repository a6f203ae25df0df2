//! Bodies that are compressed, too long, or broken.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use robotgate::Options;
use robotgate::fetch::{Cache, Failure, Outcome, Request, Response};
use rustls::pki_types::PrivatePkcs8KeyDer;

use crate::server::{Server, listen, reply};
use crate::{RULES, agent, ask, assert_by_rules, builder, unreachable};

const UNTIL_CLOSE: &[u8] = b"HTTP/1.1 200 OK\r\n\r\n";

fn all(mut encoder: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).unwrap();
    bytes
}

pub(crate) fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    all(GzEncoder::new(bytes.as_ref(), Compression::fast()))
}

fn coded(coding: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    reply(&format!("200 OK\nContent-Encoding: {coding}"), body)
}

fn chunked(ending: &str) -> Vec<u8> {
    let head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked";
    format!("{head}\r\n\r\n{:x}\r\n{RULES}\r\n{ending}", RULES.len()).into()
}

#[test]
fn a_whole_body_is_read_in_any_framing() {
    for bytes in [
        chunked("0\r\n\r\n"),
        [UNTIL_CLOSE, RULES.as_bytes()].concat(),
        coded("gzip", gzip(RULES)),
        coded("X-Gzip", gzip(RULES)),
        coded("gzip", [gzip(&RULES[..20]), gzip(&RULES[20..])].concat()),
        coded("UTF-8", RULES),
        [&b"HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip\r\n\r\n"[..], &gzip(RULES)].concat(),
    ] {
        assert_by_rules(&ask(builder(), &Server::always(bytes).url("/private")));
    }
    let empty = ask(builder(), &Server::always(coded("gzip", "")).url("/private"));
    assert_eq!((empty.outcome(), empty.is_allowed()), (Outcome::Found, true));
}

#[test]
fn a_body_that_broke_off_is_never_used() {
    let (whole, zipped) = (reply("200 OK", RULES), gzip(RULES));
    for bytes in [
        whole[..whole.len() - 4].to_vec(),
        chunked(""),
        chunked("zz\r\n\r\n"),
        coded("gzip", &zipped[..5]),
        coded("gzip", &zipped[..zipped.len() - 12]),
        coded("gzip", &zipped[..zipped.len() - 2]),
        coded("br", RULES),
    ] {
        let answer = ask(builder(), &Server::always(bytes.clone()).url("/public"));
        assert_eq!(answer.outcome(), unreachable(Failure::BrokenBody), "{}", bytes.escape_ascii());
        assert!(!answer.is_allowed() && answer.robots().is_none());
    }
}

#[test]
fn a_reset_is_not_the_end_of_a_body() {
    // To close with the request unread resets the connection.
    let port = listen(|mut stream| {
        stream.read_exact(&mut [0])?;
        stream.write_all(&[UNTIL_CLOSE, RULES.as_bytes()].concat())
    });
    let outcome = ask(builder(), &format!("http://127.0.0.1:{port}/public")).outcome();
    // Some systems drop the data that came before a reset, the head included.
    assert!([Failure::BrokenBody, Failure::Connection].map(unreachable).contains(&outcome));
}

#[test]
fn an_endless_body_or_a_gzip_bomb_is_read_up_to_the_limit() {
    let filler = "# filler\n".repeat(100_000);
    let zipped_head = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n";
    for (start, more) in [
        ([UNTIL_CLOSE, RULES.as_bytes()].concat(), filler.clone().into_bytes()),
        ([&zipped_head[..], &gzip(RULES)].concat(), gzip(&filler).repeat(100)),
    ] {
        let server = Server::start(move |_, stream| {
            stream.write_all(&start)?;
            loop {
                stream.write_all(&more)?;
            }
        });
        let answer = ask(builder(), &server.url("/private"));
        assert_by_rules(&answer);
        assert!(answer.robots().unwrap().document().is_truncated());

        let request = Request::new(&server.url("/"), 1000).unwrap();
        assert_eq!(builder().build_blocking().unwrap().send(&request).body().len(), 1000);
    }
}

#[test]
fn a_line_cut_by_the_limit_is_dropped_in_any_encoding() {
    let text = format!("{RULES}Allow: /private/open\n");
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for body in [text.into_bytes(), utf16] {
        let server = Server::always(reply("200 OK", body));
        let options = Options::new().with_size_limit(RULES.len() + "Allow: /private".len());
        let client = builder().with_cache(Cache::default().with_options(&options));
        assert_by_rules(&ask(client, &server.url("/private")));
    }
}

#[test]
fn a_dripping_head_or_body_ends_at_the_deadline() {
    for start in [UNTIL_CLOSE, b"HTTP/1.1 200 OK\r\nX: "] {
        let server = Server::start(move |_, stream| {
            stream.write_all(start)?;
            loop {
                stream.write_all(b"#")?;
                thread::sleep(Duration::from_millis(20));
            }
        });
        let answer = ask(builder().with_timeout(Duration::from_millis(300)), &server.url("/"));
        assert_eq!(answer.outcome(), unreachable(Failure::Timeout));
    }
}

/// [`RULES`] as one uncompressed block of brotli, and an empty last one.
fn brotli() -> Vec<u8> {
    let header = (u32::try_from(RULES.len() - 1).unwrap() << 4 | 1 << 20).to_le_bytes();
    [&header[..3], RULES.as_bytes(), &[3]].concat()
}

/// The outcomes of one response through our client, and through one that decodes nothing.
fn by_both_clients(label: &str, body: &[u8]) -> [robotgate::fetch::Answer; 2] {
    let server = Server::always(reply(&format!("200 OK\nContent-Encoding: {label}"), body));
    let given = |_| Response::http(200).with_header("Content-Encoding", label).with_body(body);
    let url = server.url("/private");
    [ask(builder(), &url), Cache::default().check(&agent(), &url, given).unwrap()]
}

#[test]
fn a_body_is_read_however_it_is_labelled() {
    for (label, body) in [
        ("gzip", [gzip(RULES), b"\r\n".into()].concat()),
        ("gzip", RULES.into()),
        ("identity", gzip(RULES)),
        ("deflate", all(ZlibEncoder::new(RULES.as_bytes(), Compression::fast()))),
        ("deflate", all(DeflateEncoder::new(RULES.as_bytes(), Compression::fast()))),
        ("br", brotli()),
    ] {
        by_both_clients(label, &body).iter().for_each(assert_by_rules);
    }
}

#[test]
fn a_body_that_cannot_be_decoded_is_broken() {
    for (label, body) in [
        ("xz", &b"\xFD7zXZ\0\0\x04\xE6\xD6"[..]),
        ("bzip2", b"BZh91AY&SY\x02\x9C"),
        ("identity", b"\x28\xB5\x2F\xFD\x04\x58"),
        ("snappy", b"\x21\x80\x01\x02\x03"),
        ("gzip", &gzip(RULES)[..20]),
    ] {
        for answer in by_both_clients(label, body) {
            assert_eq!(answer.outcome(), unreachable(Failure::BrokenBody), "{label}");
        }
    }
}

#[test]
fn tls_may_end_without_notice_only_after_a_whole_gzip_body() {
    let own = rcgen::generate_simple_self_signed(["site.test".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
    #[allow(deprecated, reason = "any provider will do")]
    let config = rustls::ServerConfig::builder().with_no_client_auth();
    let config =
        Arc::new(config.with_single_cert(vec![own.cert.der().clone()], key.into()).unwrap());
    let ask = |body: Vec<u8>| {
        let config = Arc::clone(&config);
        let port = listen(move |stream| {
            let session = rustls::ServerConnection::new(Arc::clone(&config)).unwrap();
            let mut stream = rustls::StreamOwned::new(session, stream);
            BufReader::new(&mut stream)
                .lines()
                .find(|it| !it.as_ref().is_ok_and(|it| !it.is_empty()));
            stream.write_all(
                &[&b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n"[..], &body].concat(),
            )?;
            stream.flush()
        });
        let mut roots = rustls::RootCertStore::empty();
        roots.add(own.cert.der().clone()).unwrap();
        #[allow(deprecated, reason = "any provider will do")]
        let tls =
            rustls::ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
        ask(builder().with_tls_config(tls), &format!("https://site.test:{port}/private"))
    };
    assert_by_rules(&ask(gzip(RULES)));
    for body in [RULES.into(), gzip(RULES)[..30].to_vec()] {
        assert_eq!(ask(body).outcome(), unreachable(Failure::BrokenBody));
    }
}
