//! Statuses, redirects, failures and settings.

use std::io::Write;
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

use robotgate::Reason;
use robotgate::fetch::{Cache, Cause, Client, ClientError, Failure, Outcome, Redirect, Request};
use robotgate::origin::OriginError;
use tokio::task::JoinSet;

use crate::server::{Server, listen, reply};
use crate::{RULES, agent, ask, assert_by_rules, builder, unreachable};

#[test]
fn one_plain_get_with_the_callers_user_agent_brings_the_rules() {
    let server = Server::always(reply("200 OK", RULES));
    let url = format!("http://user:secret@Müller.test:{}/private?q", server.port);
    assert_by_rules(&ask(builder(), &url));
    let [head] = &server.heads()[..] else { panic!("{:?}", server.heads()) };
    let mut lines: Vec<_> = head.lines().collect();
    lines.sort_unstable();
    let host = format!("host: xn--mller-kva.test:{}", server.port);
    let expected = ["accept-encoding: gzip", "accept: */*", &host, "user-agent: TestBot/1.0"];
    assert_eq!((lines[0], &lines[1..]), ("GET /robots.txt HTTP/1.1", &expected[..]));
}

#[test]
fn sloppy_or_numerous_headers_are_forgiven() {
    for headers in ["\nBad Header : yes", "\nFolded: a\n b", &"\nSet-Cookie: a=b".repeat(300)] {
        let server = Server::always(reply(&format!("200 OK{headers}"), RULES));
        assert_by_rules(&ask(builder(), &server.url("/private")));
    }
}

#[test]
fn html_is_read_as_rules_and_its_redirects_are_not_followed() {
    let html =
        "<meta http-equiv=refresh content='0;url=/other'>\nUser-agent: *\nDisallow: /private";
    let server = Server::always(reply("200 OK\nContent-Type: text/html\nLocation: /other", html));
    assert_eq!(ask(builder(), &server.url("/private")).verdict().line(), Some(3));
    assert_eq!(server.targets(), ["/robots.txt"]);
}

#[test]
fn an_error_status_decides_whatever_its_body_says() {
    for (status, is_allowed) in [(401, true), (403, true), (404, true), (429, false), (500, false)]
    {
        let server = Server::always(reply(&format!("{status} No"), RULES));
        let answer = ask(builder(), &server.url("/private"));
        let outcome = if is_allowed { Outcome::Unavailable } else { Outcome::Unreachable };
        assert_eq!(answer.verdict().reason(), Reason::Fetch(outcome(Cause::Status(status))));
        assert_eq!((answer.is_allowed(), answer.status()), (is_allowed, Some(status)));
    }
}

#[test]
fn a_503_is_left_alone_for_as_long_as_it_asks() {
    let server = Server::always(reply("503 Busy\nRetry-After: 7200", ""));
    let cache = Cache::default().with_clock(|| 0);
    let answer = ask(builder().with_cache(cache), &server.url("/"));
    assert_eq!((answer.is_allowed(), answer.expires_in()), (false, Duration::from_secs(7200)));
}

/// Redirects `hops` times by relative `Location`s, each one folder deeper.
fn chain(hops: usize) -> Server {
    Server::replying(move |target| match target.matches("a/").count() {
        depth if depth == hops => reply("200 OK", RULES),
        depth => {
            reply(&format!("{} Moved\nLocation: a/b", [301, 302, 303, 307, 308][depth % 5]), "")
        }
    })
}

#[test]
fn five_redirects_are_followed() {
    let server = chain(5);
    let answer = ask(builder(), &server.url("/private"));
    assert_by_rules(&answer);
    let statuses: Vec<_> = answer.redirects().iter().map(Redirect::status).collect();
    assert_eq!(statuses, [301, 302, 303, 307, 308]);
    assert_eq!(answer.redirects()[4].url(), server.url("/a/a/a/a/a/b"));
}

#[test]
fn a_sixth_redirect_or_a_loop_counts_as_a_missing_file() {
    for server in [chain(6), Server::always(reply("302 Found\nLocation: /robots.txt", ""))] {
        let answer = ask(builder(), &server.url("/private"));
        assert_eq!(answer.outcome(), Outcome::Unavailable(Cause::TooManyRedirects));
        assert_eq!((answer.is_allowed(), server.targets().len()), (true, 6));
    }
}

#[test]
fn a_redirect_that_leads_nowhere_counts_as_a_missing_file() {
    for head in ["302 Found", "302 Found\nLocation:", "302 Found\nLocation: http://[/"] {
        let answer = ask(builder(), &Server::always(reply(head, RULES)).url("/private"));
        assert_eq!(answer.outcome(), Outcome::Unavailable(Cause::Status(302)), "{head}");
    }
}

#[test]
fn a_location_in_any_encoding_is_requested_byte_for_byte() {
    let server = Server::replying(|target| match target {
        "/caf%E9/caf%C3%A9" => reply("200 OK", RULES),
        _ => b"HTTP/1.1 301 Moved\r\nLocation: /caf\xE9/caf\xC3\xA9\r\n\r\n".to_vec(),
    });
    assert_by_rules(&ask(builder(), &server.url("/private")));
}

#[test]
fn rules_from_another_origin_govern_only_the_first() {
    let other = Server::replying(|target| match target {
        "/shared.txt" => reply("200 OK", RULES),
        _ => reply("404 Not Found", ""),
    });
    let first =
        Server::always(reply(&format!("301 Moved\nLocation: {}", other.url("/shared.txt")), ""));
    let client = builder().build_blocking().unwrap();
    assert_by_rules(&client.check(&agent(), &first.url("/private")).unwrap());
    assert!(client.check(&agent(), &other.url("/private")).unwrap().is_allowed());
}

#[test]
fn redirects_share_one_deadline() {
    let server = Server::replying(|_| {
        thread::sleep(Duration::from_millis(200));
        reply("302 Found\nLocation: /again", "")
    });
    let answer = ask(builder().with_timeout(Duration::from_millis(500)), &server.url("/"));
    assert_eq!(answer.outcome(), unreachable(Failure::Timeout));
}

#[test]
fn each_failure_to_connect_is_named() {
    let not_tls = listen(|mut stream| {
        stream.write_all(b"This is neither HTTP nor TLS.\r\n\r\n")?;
        std::io::copy(&mut stream, &mut std::io::sink()).map(drop)
    });
    // Bound, so that nobody else can have the port, but not listening.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    for (url, failure) in [
        ("http://nowhere.invalid/".to_owned(), Failure::Dns),
        ("ftp://nowhere.invalid/".to_owned(), Failure::Dns),
        (format!("http://{}/", closed.local_addr().unwrap()), Failure::Connection),
        (format!("http://127.0.0.1:{not_tls}/"), Failure::Connection),
        (format!("https://127.0.0.1:{not_tls}/"), Failure::Tls),
        (Server::always(Vec::new()).url("/"), Failure::Connection),
    ] {
        let answer = ask(builder(), &url);
        assert_eq!(answer.outcome(), unreachable(failure), "{answer:?}");
        assert!(!answer.is_allowed() && answer.detail().is_some());
    }
}

#[test]
fn a_url_that_cannot_be_fetched_is_an_error() {
    let client = builder().build_blocking().unwrap();
    for (url, error) in [
        ("/private", OriginError::NoScheme.into()),
        ("a.test:80/", OriginError::NoScheme.into()),
        ("http:///private", OriginError::NoHost.into()),
        ("http://xn--a.test/", OriginError::BadHost.into()),
        ("http://a.test:65536/", OriginError::BadPort.into()),
        ("gopher://a.test/", ClientError::UnsupportedScheme("gopher".into())),
        ("file:///robots.txt", ClientError::UnsupportedScheme("file".into())),
    ] {
        assert_eq!(client.check(&agent(), url).unwrap_err(), error, "{url}");
    }
}

#[test]
fn settings_that_cannot_be_used_are_errors() {
    for user_agent in ["", "Bot\r\nCookie: a"] {
        assert_eq!(Client::new(user_agent).unwrap_err(), ClientError::UserAgent);
    }
    for proxy in ["", "gopher://a.test", "http://a b"] {
        assert_eq!(builder().with_proxy(proxy).build().unwrap_err(), ClientError::Proxy, "{proxy}");
    }
    for builder in [builder().with_root_certificates("not PEM"), builder().with_tls_config(7)] {
        assert!(matches!(builder.build(), Err(ClientError::Tls(_))));
    }
}

#[test]
fn the_callers_proxy_is_used_and_never_bypassed() {
    let proxy = Server::always(reply("200 OK", RULES));
    let proxied = || builder().with_proxy(&proxy.url(""));
    assert_by_rules(&ask(proxied(), "http://site.invalid/private"));
    let by_ftp = ask(proxied(), "ftp://site.invalid/");
    assert_eq!(by_ftp.detail(), Some("FTP cannot go through the proxy"));
    assert_eq!(proxy.targets(), ["http://site.invalid/robots.txt"]);
}

#[tokio::test]
async fn a_thousand_questions_cause_one_request_and_hold_up_no_other_origin() {
    let gate = Arc::new(Barrier::new(2));
    let held = Arc::clone(&gate);
    let slow = Server::replying(move |_| {
        held.wait();
        reply("200 OK", RULES)
    });
    let client = builder().build().unwrap();
    let mut questions = JoinSet::new();
    for n in 0..1000 {
        let (client, url) = (client.clone(), slow.url(&format!("/private/{n}")));
        questions.spawn(async move { client.check(&agent(), &url).await.unwrap() });
    }
    while slow.heads().is_empty() {
        tokio::task::yield_now().await;
    }

    let quick = Server::always(reply("200 OK", RULES));
    assert_by_rules(&client.check(&agent(), &quick.url("/private")).await.unwrap());
    assert!(questions.try_join_next().is_none());

    gate.wait();
    questions.join_all().await.iter().for_each(assert_by_rules);
    assert_eq!(slow.targets(), ["/robots.txt"]);
}

#[test]
fn a_url_is_judged_as_it_will_be_requested() {
    let server = Server::always(reply("200 OK", RULES));
    let client = builder().build_blocking().unwrap();
    for path in ["/a/../private/b", "/./private/b", "/a/%2E%2e/private/b", "/a\\..\\pri\tvate/b"] {
        let url = server.url(path);
        assert_by_rules(&client.check(&agent(), &url).unwrap());
        client.send(&Request::new(&url, 9).unwrap());
        assert_eq!(server.targets().last().unwrap(), "/private/b");
    }
    assert!(client.check(&agent(), &server.url("/private/../b")).unwrap().is_allowed());
}

#[test]
fn a_flood_of_interim_responses_is_cut_short() {
    const INTERIM: &[u8] = b"HTTP/1.1 100 Continue\r\n\r\n";
    let few = Server::always([INTERIM.repeat(3), reply("200 OK", RULES)].concat());
    assert_by_rules(&ask(builder(), &few.url("/private")));

    let flood = Server::start(|_, stream| {
        loop {
            stream.write_all(&INTERIM.repeat(4096))?;
        }
    });
    let answer = ask(builder(), &flood.url("/"));
    assert_eq!(answer.outcome(), unreachable(Failure::Connection));
    assert!(answer.detail().unwrap().contains("interim responses"), "{answer:?}");
}

/// Linux alone has a second loopback address, and drops a connection that a full queue cannot take.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_address_that_never_answers_gives_way_to_the_next() {
    let server = Server::always(reply("200 OK", RULES));
    let silent = tokio::net::TcpSocket::new_v4().unwrap();
    let address = ([127, 0, 0, 2], server.port).into();
    silent.bind(address).unwrap();
    let _never_accepts = silent.listen(0).unwrap();
    let fill = || std::net::TcpStream::connect_timeout(&address, Duration::from_millis(200)).ok();
    let _queued: Vec<_> = std::iter::from_fn(fill).collect();

    let client = builder().with_resolver(move |_| Ok(vec![address.ip(), [127, 0, 0, 1].into()]));
    let url = format!("http://site.test:{}/private", server.port);
    assert_by_rules(&client.build().unwrap().check(&agent(), &url).await.unwrap());
}
