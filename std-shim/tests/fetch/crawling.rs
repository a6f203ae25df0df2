//! Waiting for a turn, retrying, and whole crawls.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use robotgate::fetch::{BlockingClient, Cache, ClientBuilder, Pace, Request};

use crate::server::{Server, reply};
use crate::{RULES, agent, builder};

const GAP: Duration = Duration::from_millis(20);

fn brisk() -> ClientBuilder {
    builder().with_pace(Pace::new().with_default_gap(Duration::ZERO).with_cap(5 * GAP))
}

/// The path of each page of a crawl, and the message of each error.
fn crawl(client: &BlockingClient, server: &Server, start: &str) -> Vec<String> {
    let visits = client.crawl(&agent(), start).unwrap();
    let lines = visits.map(|it| it.map_or_else(|error| error.to_string(), |it| it.url().into()));
    lines.map(|line| line.replace(&server.url(""), "")).collect()
}

#[test]
fn threads_take_turns_a_crawl_delay_apart() {
    let server = Server::always(reply("200 OK", "User-agent: *\nCrawl-delay: 0.02"));
    let client = brisk().build_blocking().unwrap();
    let (answer, began) = (client.check(&agent(), &server.url("/")).unwrap(), Instant::now());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(client.wait(&answer).is_none_or(|it| !it.is_capped())));
        }
    });
    assert!(began.elapsed() >= 4 * GAP);
}

#[test]
fn a_huge_delay_is_capped_or_refused_and_says_so() {
    let server =
        Server::always(reply("200 OK", "User-agent: *\nCrawl-delay: 99999999999999999999"));
    let client = builder().build_blocking().unwrap();
    let error = client.visit(&agent(), &Request::new(&server.url("/"), 9).unwrap()).unwrap_err();
    assert!(error.to_string().ends_with("a longer wait than the cap of 300s"), "{error}");

    let client = brisk().build_blocking().unwrap();
    assert!(client.wait(&client.check(&agent(), &server.url("/")).unwrap()).unwrap().is_capped());
    assert_eq!(server.targets(), ["/robots.txt"; 2]);
}

#[test]
fn a_page_and_its_robots_txt_are_tried_again_after_a_503() {
    let heads = Mutex::new(["503 Busy", "404 No", "503 Busy", "429 Slow", "200 OK"].into_iter());
    let server = Server::replying(move |_| reply(heads.lock().unwrap().next().unwrap(), ""));
    // Each look at this clock finds the back-off over.
    let minutes = AtomicU64::new(0);
    let cache = Cache::default().with_clock(move || 60 * minutes.fetch_add(1, Relaxed));
    let (client, began) = (brisk().with_cache(cache).build_blocking().unwrap(), Instant::now());
    assert_eq!(crawl(&client, &server, &server.url("/")), ["/"]);
    assert_eq!(server.targets(), ["/robots.txt", "/robots.txt", "/", "/", "/"]);
    assert!(began.elapsed() >= 10 * GAP);
}

#[test]
fn a_crawl_follows_links_and_then_sitemaps_and_reports_what_it_passes_over() {
    let server = Server::replying(|target| match target {
        "/robots.txt" => {
            reply("200 OK", format!("{RULES}Sitemap: /map.txt\nSitemap: /private/map"))
        }
        "/" => reply(
            "200 OK",
            "<base href=/dir/><a href=a#top></a><a href=/busy></a><a href=/away></a><a href=mailto:a>",
        ),
        "/map.txt" => reply("200 OK", "/dir/a\n/listed\n/private\nhttp://other.invalid/"),
        "/busy" => reply("503 Busy\nRetry-After: 0", ""),
        "/away" => reply("301 Moved\nLocation: http://other.invalid/", ""),
        _ => reply("200 OK", ""),
    });
    let entry = Server::replying({
        let site = server.url("/");
        move |target| {
            reply(
                &if target == "/" {
                    format!("301 Moved\nLocation: {site}")
                } else {
                    "404 No".into()
                },
                "",
            )
        }
    });
    let lines = crawl(&brisk().build_blocking().unwrap(), &server, &entry.url("/"));
    let expected = [
        "/",
        "/dir/a",
        "/busy: HTTP 503",
        "/away: it redirects to another site, http://other.invalid/",
        "/listed",
        "/private: disallowed by line 2 of robots.txt",
        "/private/map: disallowed by line 2 of robots.txt",
    ];
    assert_eq!(lines[..lines.len() - 1], expected);
    assert!(lines[7].contains("left out: 1 on a host"), "{lines:?}");
    assert_eq!(server.targets().iter().filter(|it| *it == "/busy").count(), 4);
}
