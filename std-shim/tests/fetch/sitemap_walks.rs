//! Walks through indexes. No request is made, except to test the guard.

use robotgate::fetch::{Cache, Listed, Request, Response, Sitemaps};

use crate::server::{Server, reply};
use crate::{agent, builder};

const SITE: &str = "https://example.com";

fn named(addresses: &[&str]) -> Sitemaps {
    let text = format!("Sitemap: {}", addresses.join("\nSitemap: "));
    let answer = Cache::default().check(&agent(), SITE, |_| Response::http(200).with_body(&*text));
    Sitemaps::of(&answer.unwrap())
}

fn index(addresses: &[&str]) -> Response {
    let entries = addresses.join("</loc></sitemap><sitemap><loc>");
    Response::http(200)
        .with_body(format!("<sitemapindex><sitemap><loc>{entries}</loc></sitemap></sitemapindex>"))
}

/// Each step of a walk.
fn walk(sitemaps: &mut Sitemaps, send: impl Fn(&Request) -> Response) -> Vec<String> {
    let mut steps = Vec::new();
    while let Some(listed) = sitemaps.next() {
        let step = match listed {
            Listed::Page(entry) => entry.url().into(),
            Listed::Fault(error) => error.to_string().replace("the sitemap cannot be read: ", ""),
            Listed::Request(request) => {
                sitemaps.report(send(&request));
                format!("GET {}", request.url())
            }
        };
        steps.push(step.replace(SITE, ""));
    }
    steps
}

#[test]
fn each_sitemap_is_read_once_and_a_fault_spares_the_others() {
    let mut sitemaps = named(&["/index", "mailto:a", "/a", "https://cdn.example/b"]);
    let steps = walk(&mut sitemaps, |request| match request.url().rsplit('/').next().unwrap() {
        "index" => index(&["gone", "moved", "gone", "index#again", "https://other.example/c"]),
        "moved" => Response::http(301).with_header("Location", "/a"),
        "a" => Response::http(200).with_body("/1"),
        "b" => Response::http(200).with_body("https://example.com/2\nhttps://other.example/3"),
        _ => Response::http(404),
    });
    let expected = [
        "GET /index",
        "GET /gone",
        "/gone: HTTP 404",
        "GET /moved",
        "GET /a",
        "/1",
        "/index: the index loops back to itself",
        "mailto:a: its address is not an http or https URL",
        "GET https://cdn.example/b",
        "/2",
    ];
    assert_eq!(steps, expected);
    assert_eq!(sitemaps.left_out().other_hosts, 2);
}

#[test]
fn endless_indexes_and_redirects_end_in_an_error() {
    let steps = walk(&mut named(&["/i"]), |request| index(&[&format!("{}i", request.url())]));
    assert_eq!((steps.len(), &*steps[6]), (7, "/iiiiiii: indexes nest more than 5 deep"));

    let steps = walk(&mut named(&["/a"]), |_| Response::http(302).with_header("Location", "/a"));
    assert_eq!((steps.len(), &*steps[6]), (7, "/a: more than 5 redirects"));
}

#[test]
fn a_public_site_cannot_name_a_sitemap_on_a_private_address() {
    let inside = Server::always(reply("200 OK", "/secret"));
    let mut sitemaps = named(&[&inside.url("/"), &format!("http://inside.test:{}/", inside.port)]);
    let client = builder().build_blocking().unwrap();
    let steps = walk(&mut sitemaps, |request| client.send(request));
    assert_eq!(steps.iter().filter(|it| it.ends_with("is not a public address")).count(), 2);
    assert!(inside.heads().is_empty());
}

#[test]
fn a_sitemap_that_redirects_to_another_host_may_list_its_first() {
    let steps = walk(&mut Sitemaps::at("https://example.com/s").unwrap(), |it| match it.url() {
        "https://example.com/s" => Response::http(302).with_header("Location", "//cdn.example/s"),
        _ => Response::http(200).with_body("https://example.com/1"),
    });
    assert_eq!(steps.last().unwrap(), "/1");
}

#[test]
fn a_part_of_a_sitemap_gives_its_whole_entries_and_then_an_error() {
    for head in ["200 OK\r\nContent-Length: 99", "206 Part\r\nContent-Range: bytes 0-7/99"] {
        let server = Server::always(format!("HTTP/1.1 {head}\r\n\r\n/1\n/2\n/3").into_bytes());
        let client = builder().build_blocking().unwrap();
        let steps = walk(&mut Sitemaps::at(&server.url("/s")).unwrap(), |it| client.send(it));
        assert_eq!(steps[1..3], [server.url("/1"), server.url("/2")]);
        assert!(steps.len() == 4 && steps[3].contains("/s: "), "{steps:?}");
    }
}

#[test]
fn the_queue_is_bounded_in_bytes() {
    let names: Vec<_> = (0..5000).map(|number| number.to_string()).collect();
    let long = format!("{SITE}/{}/index", "a".repeat(16_000));
    let mut sitemaps = Sitemaps::at(&long).unwrap();
    sitemaps.next();
    sitemaps.report(index(&names.iter().map(String::as_str).collect::<Vec<_>>()));
    let steps: Vec<_> = sitemaps.map(|it| matches!(it, Listed::Request(_))).collect();
    assert!(steps.len() < 1100 && steps.last() == Some(&false), "{}", steps.len());
}
