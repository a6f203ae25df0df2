//! Meta tags and links in HTML.

use robotgate::tags::{Flag, Page};

use crate::agent;
use crate::bodies::gzip;

fn page(template: &str) -> Page {
    Page::parse(template.replace('@', "<meta name=robots content=noindex>"))
}

#[test]
fn a_meta_tag_counts_in_the_head() {
    for html in [
        "@",
        "\u{FEFF}<!doctype html>\n<title>a <b> c</title><script>1 < 2</script>@",
        "<HEAD><META CONTENT='No&#105;ndex' NAME=' TestBot '/>",
        "<head><noscript><img src=a>@</noscript></head>",
        "Warning: deprecated<html><head><div></div>@</head>",
        "<head></head>\n@<body>",
        "<template><p>a</template>@",
    ] {
        assert!(!page(html).tags(&agent()).may_index(), "{html}");
    }
}

#[test]
fn text_that_looks_like_a_meta_tag_never_counts() {
    for html in [
        "<!-- @ -->",
        "<script>document.write('@')</script>",
        "<title>@</title>",
        "<svg></svg><svg/><script/>@</script>",
        "<link title='@'>",
        "<template>@</template>",
        "<meta name=description content=noindex><meta name=otherbot content=none>",
    ] {
        assert!(page(html).with_body_tags(true).tags(&agent()).may_index(), "{html}");
    }
}

#[test]
fn a_meta_tag_in_the_body_counts_only_on_request() {
    for html in ["<head><body>@", "<p>@", "text @", "<head></head><p>@", "<body><head>@"] {
        assert!(page(html).with_body_tags(false).tags(&agent()).may_index(), "{html}");
        assert_eq!(page(html).with_body_tags(false).misplaced(&agent()).count(), 1);
        assert!(!page(html).with_body_tags(true).tags(&agent()).may_index(), "{html}");
    }
}

#[test]
fn a_page_in_utf16_is_read() {
    let html = "\u{FEFF}<meta name=robots content=noindex>";
    let bytes: Vec<_> = html.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert!(!Page::parse(bytes).tags(&agent()).may_index());
}

#[test]
fn nofollow_covers_one_link_or_all() {
    let page = page(
        "<base href=/dir/><base href=/no/><a href='a?b&amp;c'>a</a><a name=top></a>\
         <a rel='ugc NoFollow' href=b>b</a><area rel=nofollower href=c>",
    );
    let links = |page: &Page| -> Vec<_> {
        page.links(&agent()).map(|it| format!("{} {}", it.href(), it.may_follow())).collect()
    };
    assert_eq!(page.base(), Some("/dir/"));
    assert_eq!(links(&page), ["a?b&c true", "b false", "c true"]);
    assert_eq!(links(&page.with_header("nofollow")), ["a?b&c false", "b false", "c false"]);
}

#[test]
fn an_icon_with_an_empty_title_does_not_hide_the_links_after_it() {
    let page = page("<svg><title/><style/></svg><a href=next>.</a>");
    assert_eq!(page.links(&agent()).map(|it| it.href()).collect::<Vec<_>>(), ["next"]);
}

const HTML: &str = "<title>a</title><meta name=robots content=noindex>";

#[test]
fn a_meta_tag_counts_anywhere_unless_only_the_head_is_asked_for() {
    let page = Page::parse("<head></head><body><div><meta name=robots content=noindex>");
    assert!(!page.tags(&agent()).may_index());
    assert!(page.with_body_tags(false).tags(&agent()).may_index());
}

#[test]
fn a_saved_page_or_response_is_read() {
    let response =
        "HTTP/1.1 301 Moved\r\nLocation: /a\r\n\r\nHTTP/2 200 \r\nx-robots-tag: none\r\n\r\n<p>";
    let utf16 = format!("\u{FEFF}{response}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        gzip(HTML),
        gzip(response),
        response.into(),
        utf16,
        format!("\u{FEFF}{response}").into(),
        "  HTTP/1.1 302 Found\n  HTTP/1.1 200 OK\n  X-Robots-Tag: noindex\n".into(),
        "HTTP/1.0 200 OK\nContent-Type: application/pdf\nX-Robots-Tag: noindex\n\n%PDF-1.7".into(),
        [b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n".to_vec(), gzip(HTML)].concat(),
        format!("HTTP/1.1 200 OK\r\nContent-Encoding: br\r\n\r\n{HTML}").into(),
    ] {
        assert!(!Page::read(&file).unwrap().tags(&agent()).may_index(), "{}", file.escape_ascii());
    }
}

#[test]
fn another_form_is_named() {
    for (file, form) in [
        (&b"%PDF-1.4"[..], "PDF"),
        (b"From: <Saved by Blink>\r\n\r\n<meta name=3D\"robots\">", "MHTML"),
        (b"bplist00\xD1", "web archive"),
        (b"{\\rtf1 <meta>}", "RTF"),
        (b"{\n  \"log\": {}}", "HAR"),
        (b"<\0p\0>\0", "UTF-16"),
        (b"\xFD7zXZ\0", "xz"),
        (b"PK\x03\x04", "zip"),
        (b"<body id=\"viewsource\">&lt;meta", "source of another"),
        (b"HTTP/1.1 301 Moved\r\n\r\n", "HTTP 301"),
        (&gzip(HTML)[..25], "broke off"),
    ] {
        let message = Page::read(file).unwrap_err().to_string();
        assert!(message.contains(form), "{message}");
    }
}

#[test]
fn control_characters_take_no_more_memory_than_text() {
    let peak = |byte| {
        let html = vec![byte; 1 << 16];
        allocation_counter::measure(|| drop(Page::parse(&html))).bytes_max
    };
    assert!(peak(1) <= 2 * peak(b'a'));
}

#[test]
fn opt_outs_in_headers_and_tags_are_reported() {
    let headers =
        [("Content-Usage", "train-ai=n"), ("Content-Signal", "?"), ("TDM-Policy", "/terms")];
    let html = "<meta name=tdm-reservation content=1><a href=a rel='UGC'><a href=b rel=sponsored>";
    let page = Page::from_response(headers, html.as_bytes()).unwrap();
    assert_eq!(page.tags(&agent()).flags().collect::<Vec<_>>(), [Flag::TdmReservation]);
    assert_eq!(
        page.signals().map(|it| (it.key(), it.permits())).collect::<Vec<_>>(),
        [("train-ai", false)]
    );
    assert_eq!(page.malformed_signals().collect::<Vec<_>>(), [b"?"]);
    assert_eq!(page.tdm_policy(), Some(&b"/terms"[..]));
    let links: Vec<_> = page.links(&agent()).map(|it| (it.is_ugc(), it.is_sponsored())).collect();
    assert_eq!(links, [(true, false), (false, true)]);

    let by_header = Page::default().with_header("TDM-Reservation: 1");
    assert!(by_header.tags(&agent()).has(Flag::TdmReservation));
}
