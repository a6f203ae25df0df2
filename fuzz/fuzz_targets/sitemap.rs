//! Any bytes can be read as a sitemap, which keeps to its site however the bytes arrive, and a walk
//! through indexes always ends.

#![no_main]

use std::io::{Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use robotgate::fetch::{Listed, Response, Sitemaps};
use robotgate::origin::OriginBuf;
use robotgate::sitemap::{Entry, Reader};

const URL: &str = "https://example.com/sitemap.xml";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (entries, is_sound) = read(data);
    for entry in &entries {
        assert!(entry.url().bytes().all(|byte| byte.is_ascii_graphic()), "{entry:?}");
        let origin = OriginBuf::of(entry.url()).unwrap().to_string();
        let host = origin.split_once("://").unwrap().1.trim_end_matches('.');
        assert!(["example.com", "www.example.com"].contains(&host), "{entry:?}");
    }

    let (start, rest) = data.split_at(data.len() / 2);
    if is_sound {
        assert_eq!(read(start.chain(rest)), (entries.clone(), true));
    }
    if is_sound && !data.starts_with(b"\x1F") {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
        encoder.write_all(data).unwrap();
        assert_eq!(read(&encoder.finish().unwrap()[..]), (entries.clone(), true));
    }

    // Every address serves the same bytes, so a few relative ones make a large tree.
    if entries.iter().filter(|entry| entry.is_sitemap()).count() <= 2 {
        let mut sitemaps = Sitemaps::at(URL).unwrap();
        while let Some(listed) = sitemaps.next() {
            if let Listed::Request(_) = listed {
                sitemaps.report(Response::http(200).with_body(data));
            }
        }
    }
});

/// The entries, and whether there was no error.
fn read(source: impl Read + Send) -> (Vec<Entry>, bool) {
    let mut results: Vec<_> = Reader::new(source).with_url(URL).unwrap().collect();
    let is_sound = results.pop_if(|last| last.is_err()).is_none();
    (results.into_iter().map(|it| it.expect("only the last item is an error")).collect(), is_sound)
}
