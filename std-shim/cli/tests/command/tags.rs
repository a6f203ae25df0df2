//! `robotgate tags`.

use serde_json::json;

use crate::RULES;
use crate::folder::{run, run_with};
use crate::server::{Server, reply};

const PAGE: &str = "<meta name=robots content='noarchive, max-snippet:x, no\u{1B}odp'>\
                    <a href=/a>.</a><a href=/b rel=nofollow>.</a><meta name=robots content=none>";

fn site() -> Server {
    Server::replying(|target| match target {
        "/robots.txt" => reply("200 OK", RULES),
        "/moved" => reply("302 Found\nLocation: /private", ""),
        "/private" => reply("200 OK", "<meta name=robots content=noindex>"),
        "/paper" => reply("200 OK\nContent-Type: application/pdf\nX-Robots-Tag: noai", PAGE),
        _ => reply("404 Not Found", ""),
    })
}

#[test]
fn tags_and_headers_add_up_and_what_is_ignored_is_listed() {
    let args = ["tags", "TestBot", "-", "--links", "--header", "testbot: noindex, max-snippet:50"];
    let expected = r"index     no
follow    yes
applies   noindex
applies   noarchive
applies   max-snippet:50
ignored   max-snippet:x  (bad value)
ignored   no\u{1b}odp  (unknown)
ignored   none  (outside head)
link      /a
link      /b  (nofollow)
";
    let run = run_with(&[&args[..], &["--head-only"]].concat(), PAGE, &[]);
    assert_eq!((run.code, run.stdout.as_str()), (0, expected));
    let whole = run_with(&["tags", "TestBot", "--json"], PAGE, &[]);
    assert_eq!(whole.json()[0]["may_follow"], false);
}

#[test]
fn a_header_needs_no_page_and_a_past_expiry_is_pointed_out() {
    let run = run(&["tags", "TestBot", "--json", "--header", "unavailable_after: 1970-01-02"]);
    let expected = json!({
        "may_index": true, "may_follow": true, "flags": [], "max_snippet": null,
        "max_video_preview": null, "max_image_preview": null, "unavailable_after": 86_400,
        "ignored": [], "signals": [], "tdm_policy": null, "links": null,
    });
    assert_eq!(run.json(), [expected]);
    assert!(run.stderr.contains("unavailable_after has passed"));
}

#[test]
fn only_the_headers_of_another_type_of_document_count() {
    let run = run(&["tags", "TestBot", "--json", &site().url("/paper")]);
    assert_eq!((run.code, &run.json()[0]["flags"]), (0, &json!(["noai"])));
}

#[test]
fn a_disallowed_page_is_fetched_only_on_request_and_its_noindex_is_called_unseen() {
    let server = site();
    let polite = run(&["tags", "TestBot", &server.url("/moved")]);
    assert_eq!((polite.code, polite.stdout.as_str()), (1, ""));
    assert!(polite.stderr.contains("line 2") && polite.stderr.contains("never seen"));
    assert_eq!(server.targets(), ["/robots.txt", "/moved"]);

    let curious = run(&["tags", "TestBot", &server.url("/moved"), "--even-if-disallowed"]);
    assert!(curious.code == 1 && curious.stdout.starts_with("index     no"));
    assert!(curious.stderr.contains("never sees this noindex"));
}

#[test]
fn a_page_that_cannot_be_read_is_an_error() {
    for (source, cause) in [(&*site().url("/gone"), "HTTP 404"), ("gone.html", "read gone.html")] {
        let run = run(&["tags", "TestBot", source]);
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}

const SAVED: &str = "HTTP/2 200\r\ntdm-reservation: 1\r\ncontent-usage: train-ai=n\r\n\r\n\
                     <p><meta name=robots content=noindex><a href=/ad rel=sponsored>";

#[test]
fn a_saved_response_gives_its_headers_and_body_tags() {
    let expected = "\
index     no
follow    yes
applies   noindex
applies   tdm-reservation
signal    train-ai=n
link      /ad  (sponsored)
";
    assert_eq!(run_with(&["tags", "TestBot", "--links"], SAVED, &[]).stdout, expected);

    let head = &run_with(&["tags", "TestBot", "--head-only", "--json"], SAVED, &[]).json()[0];
    assert_eq!(head["ignored"], json!([{"directive": "noindex", "reason": "outside_head"}]));
    assert_eq!(
        head["signals"],
        json!([{"field": "content-usage", "key": "train-ai", "value": "n", "permits": false}])
    );
}

#[test]
fn what_is_no_page_is_an_error_or_a_warning() {
    for (input, code, message) in [("%PDF-1.7", 2, "it is PDF"), ("noindex", 0, "holds no HTML")] {
        let run = run_with(&["tags", "TestBot"], input, &[]);
        assert!(run.code == code && run.stderr.contains(message), "{}", run.stderr);
    }
}
