//! `robotgate sitemap`.

use serde_json::json;

use crate::RULES;
use crate::folder::{run, run_with};
use crate::server::{Server, reply};

const PAGES: &str = "<urlset><url><loc>/open</loc><lastmod>2026-01-02</lastmod></url>\
                     <url><loc>/private</loc></url></urlset>";

fn site(named: &'static str) -> Server {
    Server::replying(move |target| match target {
        "/robots.txt" => reply("200 OK", format!("{RULES}{named}")),
        "/sitemap.xml" => reply("200 OK", PAGES),
        _ => reply("200 OK", "<!doctype html>"),
    })
}

#[test]
fn a_sites_pages_are_listed_and_judged() {
    let server = site("Sitemap: /sitemap.xml");
    let listed = run(&["sitemap", &server.url("")]);
    let expected = format!("{}\n{}\n", server.url("/open"), server.url("/private"));
    assert_eq!((listed.code, &*listed.stdout, &*listed.stderr), (0, &*expected, ""));

    let judged = run(&["sitemap", &server.url("/sitemap.xml"), "--agent", "TestBot", "--json"]);
    let expected = json!({
        "url": server.url("/open"), "allowed": true, "reason": "no_rule", "line": null, "rule": null,
        "lastmod": "2026-01-02",
    });
    assert_eq!(
        (judged.code, &judged.json()[0], &judged.json()[1]["allowed"]),
        (1, &expected, &json!(false))
    );
}

#[test]
fn a_fault_or_a_guess_is_reported_and_the_pages_are_kept() {
    for (named, code, message) in [
        ("Sitemap: /page\nSitemap: /sitemap.xml", 2, "/page: this is HTML"),
        ("", 0, "so /sitemap.xml is tried"),
    ] {
        let run = run(&["sitemap", &site(named).url("/")]);
        assert_eq!((run.code, run.stdout.lines().count()), (code, 2));
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
    let down = run(&["sitemap", &Server::always(reply("503 Busy", "")).url("/")]);
    assert!(down.code == 2 && down.stderr.contains("HTTP 503"), "{}", down.stderr);
}

#[test]
fn a_file_needs_a_base_for_relative_addresses() {
    let without = run_with(&["sitemap", "-"], PAGES, &[]);
    assert!(without.stdout.is_empty() && without.stderr.contains("2 with no usable address"));
    let with = run_with(&["sitemap", "-", "--json", "--base", "https://example.com/"], PAGES, &[]);
    assert_eq!(with.json()[1], json!({"url": "https://example.com/private", "lastmod": null}));
}

#[test]
fn a_sitemap_is_fetched_as_politely_as_a_page() {
    let refused = run(&["sitemap", &site("Sitemap: /private/map.xml").url("")]);
    assert!(refused.code == 2 && refused.stderr.contains("/private/map.xml"), "{}", refused.stderr);
    assert!(!refused.stderr.contains("HTML"), "{}", refused.stderr);

    let tries = std::sync::atomic::AtomicU8::new(0);
    let server = Server::replying(move |target| match target {
        "/robots.txt" => reply("404 No", ""),
        _ if tries.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == 0 => reply("429 Slow", ""),
        _ => reply("200 OK", PAGES),
    });
    assert_eq!(run(&["sitemap", &server.url("/map.xml")]).stdout.lines().count(), 2);
}
