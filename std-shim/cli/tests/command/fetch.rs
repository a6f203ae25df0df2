//! `robotgate fetch`, and a site's URL in place of a file.

use serde_json::json;
use std::sync::{Arc, Barrier};

use crate::RULES;
use crate::folder::{run, run_with};
use crate::server::{Server, reply};

fn moved_site() -> Server {
    Server::replying(|target| match target {
        "/robots.txt" => reply("301 Moved\nLocation: /new.txt", ""),
        _ => reply("200 OK", RULES),
    })
}

#[test]
fn verdicts_come_with_the_requests_that_they_rest_on() {
    let server = moved_site();
    let site = server.url("");
    let run = run(&["fetch", "TestBot", &server.url("/private"), &server.url("/open")]);
    let expected = format!(
        "\
disallowed  {site}/private  (line 2: Disallow: /private)
       301  {site}/robots.txt
       200  {site}/new.txt
      wait  2 s between requests
allowed     {site}/open  (no rule matches)
"
    );
    assert_eq!((run.code, run.stdout), (1, expected));
    assert_eq!(server.targets(), ["/robots.txt", "/new.txt"]);
    assert!(server.heads()[0].contains("user-agent: TestBot"));
}

#[test]
fn json_has_one_object_for_each_line_of_input() {
    let server = moved_site();
    let input = format!("/private\r\n{}\r\n", server.url("/private"));
    let run = run_with(&["fetch", "TestBot", "--json"], &input, &[]);
    let [refused, answer] = &mut run.json()[..] else { panic!("{}", run.stdout) };
    assert_eq!(run.code, 2);
    assert_eq!(
        (&refused["allowed"], &refused["reason"]),
        (&json!(false), &json!("unfetchable_url"))
    );
    assert!(answer["expires_in"].take().as_u64() > Some(86_000));
    let expected = json!({
        "url": server.url("/private"), "allowed": false, "reason": "rule", "line": 2,
        "rule": "/private", "robots_url": server.url("/robots.txt"),
        "redirects": [{"status": 301, "url": server.url("/new.txt")}], "status": 200,
        "outcome": "found", "cause": null, "delay": 2.0, "expires_in": null,
    });
    assert_eq!(*answer, expected);
}

#[test]
fn a_failed_fetch_shows_its_reason() {
    for (response, flag, code, reason) in [
        (reply("404 No", ""), None, 0, "there is no robots.txt (HTTP 404)"),
        (reply("503 No", ""), None, 1, "robots.txt is unreachable (HTTP 503)"),
        (reply("503 No", ""), Some("--5xx-as-unavailable"), 0, "no robots.txt (HTTP 503)"),
        (reply("429 No", ""), Some("--429-as-unavailable"), 0, "no robots.txt (HTTP 429)"),
        (reply("200 OK\nContent-Encoding: br", "?"), None, 1, "br compression was not asked for"),
        (reply("302 Found\nLocation: data:\u{9B}", ""), None, 1, r"data:\u{9b} is not http"),
    ] {
        let url = Server::always(response).url("/");
        let run = run(&[&["fetch", "TestBot", &url], flag.as_slice()].concat());
        assert!(run.code == code && run.stdout.contains(reason), "{}", run.stdout);
    }
}

#[test]
fn bad_input_is_an_error_that_names_the_cause() {
    let site = Server::always(reply("404 No", "")).url("/");
    for (args, cause) in [
        (&["http:///page"][..], "no host"),
        (&["gopher://site.invalid/"], "the scheme gopher is not supported"),
        (&[&format!("{site}{}", "a".repeat(20_000))], "longer than"),
        (&[&site, "--timeout=0"], "above 0"),
        (&[&site, "--proxy=gopher://site.invalid"], "the proxy is not"),
        (&[&site, "--ca-cert=missing.pem"], "cannot read missing.pem"),
    ] {
        let run = run(&[&["fetch", "TestBot"], args].concat());
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn the_environment_chooses_the_proxy() {
    let (site, proxy) = (Server::always(reply("404 No", "")), moved_site());
    let (args, proxy_url) = (["fetch", "TestBot", &site.url("/private")], proxy.url(""));
    let variables = [("HTTP_PROXY", proxy_url.as_str()), ("NO_PROXY", "127.0.0.1")];
    assert_eq!(run_with(&args, "", &variables[..1]).code, 1);
    assert_eq!(run_with(&args, "", &variables).code, 0);
    assert_eq!(proxy.targets(), [site.url("/robots.txt")]);
}

#[test]
fn show_takes_a_site_in_place_of_a_file() {
    let from_site = run(&["show", &moved_site().url("")]);
    assert_eq!(from_site.stdout, run_with(&["show", "-"], RULES, &[]).stdout);
    assert_eq!((from_site.code, from_site.stderr.as_str()), (0, ""));

    for (status, path, code, message) in [
        ("200 OK", "/folder/robots.txt", 0, "only it governs"),
        ("404 No", "/", 0, "(HTTP 404), so everything is allowed"),
        ("500 No", "/", 2, "unreachable (HTTP 500)"),
    ] {
        let run = run(&["show", &Server::always(reply(status, "")).url(path)]);
        assert!(run.code == code && run.stderr.contains(message), "{}", run.stderr);
    }
}

#[test]
fn origins_are_asked_at_once_and_answered_in_order() {
    // No site answers until all have been asked.
    let gate = Arc::new(Barrier::new(3));
    let sites = [(); 3].map(|()| {
        let gate = Arc::clone(&gate);
        Server::replying(move |_| {
            gate.wait();
            reply("200 OK", RULES)
        })
    });
    let urls: Vec<_> = (0..300).map(|n| sites[n / 100].url(&format!("/{n}"))).collect();
    let run = run_with(&["fetch", "TestBot", "--json"], &urls.join("\n"), &[]);
    assert_eq!(run.code, 0);
    assert_eq!(run.json().iter().map(|it| it["url"].as_str().unwrap()).collect::<Vec<_>>(), urls);
    assert!(sites.iter().all(|site| site.heads().len() == 1));
}

#[test]
fn a_store_spares_the_next_run_its_requests() {
    let sites = [reply("200 OK", RULES), reply("503 Busy", "")].map(Server::always);
    let folder = tempfile::tempdir().unwrap();
    let (store, urls) =
        (folder.path().join("robots.db"), sites.each_ref().map(|it| it.url("/private")));
    let args = ["fetch", "TestBot", "--store", store.to_str().unwrap(), &urls[0], &urls[1]];
    let (first, second) = (run(&args), run(&args));
    assert_eq!((second.code, second.stdout, &*second.stderr), (1, first.stdout, ""));
    assert!(sites.iter().all(|site| site.heads().len() == 1));

    std::fs::write(&store, "notes, not a store").unwrap();
    let refused = run(&args);
    assert!(refused.code == 2 && refused.stderr.contains("not a store"), "{}", refused.stderr);
}

#[test]
fn a_variable_that_cannot_be_used_is_an_error() {
    let site = Server::always(reply("404 No", ""));
    for variable in [
        ("ALL_PROXY", "socks://127.0.0.1"),
        ("http_proxy", "http://127.0.0.1 "),
        ("HTTPS_PROXY", "http://me:se^cret@127.0.0.1"),
    ] {
        let run = run_with(&["fetch", "TestBot", &site.url("/")], "", &[variable]);
        assert!(run.code == 2 && run.stderr.contains(variable.0), "{}", run.stderr);
        assert!(!run.stderr.contains("cret"));
    }
    assert!(site.heads().is_empty());
}

#[cfg(unix)]
#[test]
fn an_empty_variable_does_not_hide_its_twin() {
    let (site, proxy) =
        (Server::always(reply("404 No", "")), Server::always(reply("200 OK", RULES)));
    let variables = [("HTTP_PROXY", ""), ("http_proxy", &proxy.url(""))];
    assert_eq!(run_with(&["fetch", "TestBot", &site.url("/private")], "", &variables).code, 1);
    assert!(site.heads().is_empty());
}
