//! One sitemap, in each format and with each fault.

use std::io::{self, Read};

use robotgate::sitemap::{Reader, SIZE_LIMIT};

use crate::bodies::gzip;

const SITE: &str = "https://example.com";

fn reader<'a>(source: impl Read + Send + 'a) -> Reader<'a> {
    Reader::new(source).with_url("https://example.com/maps/a.xml").unwrap()
}

/// Each entry's path and date, and then any error.
fn read(source: impl Read + Send) -> Vec<String> {
    let lines = reader(source).map(|entry| match entry {
        Ok(it) => format!("{} {}", it.url(), it.lastmod().unwrap_or("-")).replace(SITE, ""),
        Err(error) => error.to_string(),
    });
    lines.collect()
}

#[test]
fn every_format_gives_its_pages_however_it_is_saved() {
    for text in [
        "\n<?xml version='1.0'?><!-- made by hand --><urlset xmlns='x'><url><lastmod> 2026 </lastmod>\
         <image:image><image:loc>/i.png</image:loc></image:image><xhtml:link href='/de'/>\
         <loc>\n https://example.com/é?a&amp;b&#61;c&d </loc></url><url><loc><![CDATA[b]]></loc></url></urlset>",
        "<s:urlset><s:url><s:loc>/é?a&b=c&d</s:loc><s:lastmod>2026</s:lastmod></s:url>\
         <s:url><s:loc>b</s:loc><s:lastmod/></s:url></s:urlset>",
        "<rss><channel><link>/home</link><image><url>/logo</url></image><item><atom:link href='/x'/>\
         <link>/é?a&amp;b=c&amp;d</link><pubDate>2026</pubDate></item><item><link>b</link></item></channel></rss>",
        "<feed><link href='/home'/><entry><link rel='edit' href='/x'/><link href='/é?a&amp;b=c&amp;d'/>\
         <updated>2026</updated></entry><entry><link rel='alternate' href='b'/></entry></feed>",
    ] {
        let marked = format!("\u{FEFF}{text}");
        for file in [
            text.into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.into_bytes(),
            [gzip(&text[..9]), gzip(&text[9..]), b"\n".into()].concat(),
        ] {
            assert_eq!(read(&file[..]), ["/%C3%A9?a&b=c&d 2026", "/maps/b -"], "{text}");
        }
    }
    for end in ["\n", "\r\n", "\r"] {
        let list = ["# pages", "https://example.com/a", "", " /b "].join(end);
        assert_eq!(read(list.as_bytes()), ["/a -", "/b -"]);
    }
}

#[test]
fn a_sitemap_that_bends_the_protocol_gives_the_pages_that_were_meant() {
    for text in [
        "<sitemapindex><sitemap><loc>/a</loc><loc>/b/c</loc></sitemap></sitemapindex>",
        "<urlset><url><loc>example.com/a</loc></url><url><loc>EXAMPLE.com:443/b/c</loc></url></urlset>",
        "<urlset><url> https://example.com/a <priority>1</priority></url><urlset><url><loc>/b/c</loc></url></urlset></urlset>",
        "<urlset><url><link xmlns='x' href='/de'/><loc>/a</loc></url><url><loc>../b/c</loc></url></urlset>",
        "<rss><channel><item><guid>https://example.com/a</guid></item>\
         <item><guid isPermaLink='false'>https://example.com/x</guid></item>\
         <item><guid>https://example.com/y</guid><link>/b/c</link></item></channel></rss>",
        "<feed xml:base='/'><entry xml:base='z/'><link xml:base='..' href='a'/></entry>\
         <entry xml:base='b/'><link href='c'/></entry></feed>",
        "/a\n/x,2026-01-02\n/y;\"2026-01-02\"\n/b/c",
    ] {
        assert_eq!(read(text.as_bytes()), ["/a -", "/b/c -"], "{text}");
    }
    let list = "/a 2026-01-02\nhttps://www.example.com./b\t2026-01-03T04:05Z\t0.5";
    assert_eq!(
        read(list.as_bytes()),
        ["/a 2026-01-02", "https://www.example.com./b 2026-01-03T04:05Z"]
    );
    assert_eq!(read(&b"<urlset><url><loc>a.php/b</loc></url></urlset>"[..]), ["/maps/a.php/b -"]);
}

#[test]
fn what_a_sitemap_may_not_list_is_counted() {
    let list = b"https://EXAMPLE.com:443/a\nhttp://example.com/\nhttps://example.com:8443/\n\
                 https://shop.example.com/\nhttps://named.example/b\nftp://example.com/\nwords\n/caf\xE9";
    let mut reader = reader(&list[..]).with_site("https://named.example").unwrap();
    let urls: Vec<_> = reader.by_ref().map(|it| it.unwrap().url().to_owned()).collect();
    assert_eq!(urls, ["https://example.com/a", "http://example.com/", "https://named.example/b"]);
    assert_eq!((reader.left_out().other_hosts, reader.left_out().unusable), (2, 3));

    let xml = "<urlset><url><loc>/relative</loc></url><url/><loc>https://a.example/</loc>\
               <url><loc>https://any.example/</loc></url></urlset>";
    let mut reader = Reader::new(xml.as_bytes());
    assert_eq!((reader.by_ref().count(), reader.left_out().unusable), (1, 3));
}

#[test]
fn what_is_no_sitemap_is_named() {
    for (file, message) in [
        (&b"<!DOCTYPE html><p>Not found"[..], "this is HTML, not"),
        (b"<HTML lang=en>", "this is HTML, not"),
        (b"<br />Warning", "starts with <br>"),
        (b"<!DOCTYPE urlset [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><urlset>&b;", "entities"),
        (b"User-agent: *", "text that starts with \"User-agent"),
        (b"url,lastmod\nhttps://example.com/,2026", "text that starts with"),
        (b"PK\x03\x04", "zip"),
        (b" \n", "empty"),
    ] {
        let lines = read(file);
        assert!(lines.len() == 1 && lines[0].contains(message), "{lines:?}");
    }
}

#[test]
fn the_pages_before_a_fault_are_kept() {
    let start = "<urlset><url><loc>/a</loc></url>";
    let zipped = gzip(format!("{start}</urlset>"));
    for (file, message) in [
        (format!("{start}<url><loc>/half").into_bytes(), "breaks off"),
        (format!("{start}<url></loc>").into(), "malformed near byte"),
        (format!("{start}{}", "<a>".repeat(99)).into(), "nests too deeply"),
        (zipped[..zipped.len() - 2].to_vec(), "breaks off"),
        (
            [gzip(start), gzip(" ".repeat(1 << 20)).repeat(SIZE_LIMIT >> 20)].concat(),
            "exceeds the limit",
        ),
    ] {
        let lines = read(&file[..]);
        assert!(lines.len() == 2 && lines[0] == "/a -" && lines[1].contains(message), "{lines:?}");
    }
    assert!(read(b"/a\n/".chain(io::repeat(b'b')))[1].contains("exceeds the limit"));
}

#[test]
fn memory_does_not_grow_with_the_sitemap() {
    let peak = |count| {
        let xml = format!("<urlset>{}</urlset>", "<url><loc>/page</loc></url>".repeat(count));
        allocation_counter::measure(|| assert_eq!(reader(xml.as_bytes()).flatten().count(), count))
            .bytes_max
    };
    assert!(peak(50_000) <= peak(5_000));
}
