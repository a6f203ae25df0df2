//! Builds archives, and reads them back.

use std::io::{self, Read};

use flate2::Compression;
use flate2::read::GzEncoder;
use robotgate::scan::{Input, Inputs, Source};
use robotgate::warc::Response;

/// A record with these header lines, and a true `Content-Length`.
pub(crate) fn record(fields: &str, block: &[u8]) -> Vec<u8> {
    let header = format!("WARC/1.0\r\n{fields}Content-Length: {}\r\n\r\n", block.len());
    [header.as_bytes(), block, b"\r\n\r\n"].concat()
}

/// A response record. `head` is the status, then any header lines.
pub(crate) fn response(url: &str, head: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    response_with("", url, head, body)
}

pub(crate) fn response_with(
    fields: &str,
    url: &str,
    head: &str,
    body: impl AsRef<[u8]>,
) -> Vec<u8> {
    let fields = format!("WARC-Type: response\r\nWARC-Target-URI: {url}\r\n{fields}");
    record(&fields, &[format!("HTTP/1.1 {head}\r\n\r\n").as_bytes(), body.as_ref()].concat())
}

pub(crate) fn read_all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

pub(crate) fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    read_all(GzEncoder::new(bytes.as_ref(), Compression::fast()))
}

/// An input for each of `files`.
pub(crate) fn inputs(files: &[Vec<u8>]) -> Inputs<'_> {
    let source =
        |file: &Vec<u8>| Source::Reader("input".into(), Box::new(io::Cursor::new(file.clone())));
    Inputs::from_sources(files.iter().map(source).map(Ok))
}

/// The responses of an archive, and its errors as they are displayed.
pub(crate) fn read(archive: impl Read) -> (Vec<Response>, Vec<String>) {
    let (mut responses, mut errors) = (Vec::new(), Vec::new());
    let mut input = Input::archive("", archive);
    while let Some(capture) = input.next_capture() {
        match capture {
            Ok(it) => responses.extend(it.response().filter(|_| !it.is_revisit()).cloned()),
            Err(damage) => errors.push(damage.cause.to_string()),
        }
    }
    (responses, errors)
}

#[track_caller]
pub(crate) fn read_one(archive: &[u8]) -> Response {
    let (mut responses, errors) = read(archive);
    assert_eq!((responses.len(), errors), (1, vec![]));
    responses.remove(0)
}

/// Hands out one byte per call, as a slow pipe may.
pub(crate) struct Drip<'a>(pub(crate) &'a [u8]);

impl Read for Drip<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut into[..1])
    }
}
