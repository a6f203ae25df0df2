//! Requests for pages.

use std::io::{BufRead, BufReader, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use robotgate::fetch::{ClientError, Failure, Request, Response};

use crate::bodies::gzip;
use crate::server::{Server, listen, reply};
use crate::{agent, builder, unreachable};

#[test]
fn pages_share_a_connection() {
    let connections = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&connections);
    let port = listen(move |stream| {
        count.fetch_add(1, Relaxed);
        let mut status = "200 OK";
        for line in BufReader::new(&stream).lines() {
            match line?.split(' ').nth(1) {
                Some("/") => status = "200 OK",
                Some("/gone") => status = "404 Not Found",
                Some(_) => {}
                None => (&stream).write_all(&reply(status, "text"))?,
            }
        }
        Ok(())
    });
    let client = builder().build_blocking().unwrap();
    for (path, status) in [("/", 200), ("/", 200), ("/gone", 404), ("/", 200)] {
        let request = Request::new(&format!("http://127.0.0.1:{port}{path}"), 4).unwrap();
        assert_eq!(client.send(&request).status(), Some(status));
    }
    assert_eq!(connections.load(Relaxed), 1);
}

#[test]
fn a_connection_that_the_server_closed_is_replaced() {
    let (server, client) =
        (Server::always(reply("200 OK", "text")), builder().build_blocking().unwrap());
    for _ in 0..20 {
        assert_eq!(client.send(&Request::new(&server.url("/"), 9).unwrap()).body(), b"text");
    }
    assert_eq!(server.heads().len(), 20);
}

#[test]
fn a_body_says_whether_it_was_cut() {
    let client = builder().build_blocking().unwrap();
    for bytes in [reply("200 OK", "12345"), reply("200 OK\nContent-Encoding: gzip", gzip("12345"))]
    {
        let url = Server::always(bytes).url("/");
        for (limit, body, is_cut) in [(4, "1234", true), (5, "12345", false), (6, "12345", false)] {
            let response = client.send(&Request::new(&url, limit).unwrap());
            assert_eq!((response.body(), response.is_truncated()), (body.as_bytes(), is_cut));
            assert_eq!(response.page().unwrap().is_truncated(), is_cut);
        }
    }
}

#[test]
fn a_requests_headers_replace_the_clients_and_stay_within_the_origin() {
    let (server, client) =
        (Server::always(reply("200 OK", "")), builder().build_blocking().unwrap());
    let request = Request::new(&server.url("/"), 9).unwrap();
    let request = request.with_header("Accept", "text/html").with_header("Cookie", "a=b");
    client.send(&request);
    let head = &server.heads()[0];
    assert!(
        head.contains("accept: text/html") && head.contains("cookie: a=b") && !head.contains("*/*")
    );

    let kept = |to| {
        let moved = Response::http(302).with_header("Location", to);
        request.follow(&moved).unwrap().unwrap().headers().count()
    };
    assert_eq!(["/next", "http://other.invalid/"].map(kept), [2, 0]);

    let refused = client.send(&request.with_header("Note", "a\r\nHost: b"));
    assert_eq!(
        (refused.detail(), server.heads().len()),
        (Some(r#"the header "Note" is malformed"#), 1)
    );
}

#[test]
fn the_guard_covers_the_robots_txt_of_a_redirects_target() {
    let (inside, client) =
        (Server::always(reply("404 No", "")), builder().build_blocking().unwrap());
    let check = |to: &str| {
        let moved = Response::http(302).with_header("Location", to);
        let request = Request::new("http://site.invalid/", 9).unwrap().follow(&moved);
        client.check_request(&agent(), &request.unwrap().unwrap()).map(|it| it.outcome())
    };
    assert_eq!(check(&inside.url("/")), Err(ClientError::PrivateAddress([127, 0, 0, 1].into())));
    let by_name = check(&format!("http://inside.test:{}/", inside.port));
    assert_eq!(by_name, Ok(unreachable(Failure::RefusedRedirect)));
    assert!(inside.heads().is_empty());
}
