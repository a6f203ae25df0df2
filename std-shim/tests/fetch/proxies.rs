//! HTTP and SOCKS proxies, which answer here in the site's place.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc;

use robotgate::fetch::{Cause, ClientError, Failure, Outcome, Request, Response};

use crate::server::{Server, listen, reply};
use crate::{RULES, ask, assert_by_rules, builder};

#[test]
fn a_proxys_own_refusal_is_not_the_sites() {
    let proxy = Server::always(reply("403 Forbidden\nX-Squid-Error: ERR_ACCESS_DENIED 0", ""));
    let answer = ask(builder().with_proxy(&proxy.url("")), "http://site.invalid/");
    assert_eq!(answer.outcome(), Outcome::Unreachable(Cause::Proxy(403)));
}

#[test]
fn a_proxy_that_cannot_be_used_is_an_error() {
    for proxy in
        ["socks://a.test", "http://a.test:3128 ", "http://u:p^w@a.test", "http://u:1/w@a.test"]
    {
        assert_eq!(builder().with_proxy(proxy).build().unwrap_err(), ClientError::Proxy, "{proxy}");
    }
}

/// A SOCKS 5 proxy's port, and the host that each of its clients asked for.
fn socks() -> (u16, mpsc::Receiver<Vec<u8>>) {
    let (log, hosts) = mpsc::channel();
    let port = listen(move |mut stream| {
        stream.read_exact(&mut [0; 3])?;
        stream.write_all(&[5, 0])?;
        let mut request = [0; 99];
        let length = stream.read(&mut request)?;
        log.send(request[4..length - 2].to_vec()).unwrap();
        stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        BufReader::new(&stream).lines().find(|it| !it.as_ref().is_ok_and(|it| !it.is_empty()));
        stream.write_all(&reply("200 OK", RULES))
    });
    (port, hosts)
}

#[test]
fn only_socks5h_leaves_the_lookup_to_the_proxy() {
    let (port, hosts) = socks();
    for (scheme, host) in [("socks5", &[127, 0, 0, 1][..]), ("socks5h", b"\x09site.test")] {
        let client = builder().with_proxy(&format!("{scheme}://127.0.0.1:{port}"));
        assert_by_rules(&ask(client, "http://site.test/private"));
        assert_eq!(hosts.recv().unwrap(), host);
    }
}

#[test]
fn a_name_that_is_looked_up_for_socks_is_guarded() {
    let (port, hosts) = socks();
    let moved = Response::http(302).with_header("Location", "http://inside.test/");
    let request = Request::new("http://site.invalid/", 9).unwrap().follow(&moved).unwrap().unwrap();
    for scheme in ["socks4", "socks5"] {
        let client = builder().with_proxy(&format!("{scheme}://127.0.0.1:{port}"));
        let response = client.build_blocking().unwrap().send(&request);
        assert_eq!(response.cause(), Cause::Failure(Failure::RefusedRedirect));
    }
    assert!(hosts.try_recv().is_err());
}
