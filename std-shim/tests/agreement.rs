//! The shared cases, through core's `Download`, the cache, the client and the archive reader.

#![cfg(all(feature = "fetch", feature = "warc"))]

#[allow(dead_code)]
#[path = "warc/archive.rs"]
mod archive;
#[path = "../../core/tests/cases/mod.rs"]
mod cases;
#[allow(dead_code)]
#[path = "fetch/server.rs"]
mod server;

use robotgate::fetch::{Cache, Client, Download, Policy, Response, Site};
use robotgate::origin::Origin;
use robotgate::scan::Scanner;
use robotgate::store::{Filter, Store};
use robotgate::{Agent, Document, user_agent};

use self::cases::Case;
use self::server::{Server, reply};

const URL: &str = "https://a.test/private";

fn with_agents() -> impl Iterator<Item = (Case, Agent)> {
    Case::all().filter(|case| case.error.is_none()).map(|case| {
        let agent = Agent::new(&case.agent).unwrap();
        (case, agent)
    })
}

#[test]
fn the_library_refuses_and_doubts() {
    for case in Case::all() {
        case.assert_message(case.error.as_ref(), Agent::new(&case.agent).err());
        case.assert_message(case.warning.as_ref(), user_agent::doubt(&case.agent));
        if case.outcome == "found" && !case.needs_gzip {
            case.assert_message(case.problem.as_ref(), Document::new(&case.body()).problem());
        }
    }
}

#[test]
fn a_download() {
    for (case, agent) in with_agents() {
        for chunk_len in [1, 4096] {
            let (mut site, mut buffer) = (Site::new(Origin::of(URL).unwrap(), &agent), [0; 1024]);
            let mut download = Download::new(&site, &mut buffer, Policy::new()).unwrap();
            download.status(case.status);
            case.headers.iter().for_each(|(name, value)| download.header(name, value));
            case.body().chunks(chunk_len).for_each(|chunk| download.feed(chunk, |_| {}));
            let record = download.finish(Ok(()), 0, |_| {}).to_vec();
            site.load(&record).unwrap();
            let found = (site.state().outcome().as_str(), site.is_allowed(URL));
            assert_eq!(found, case.expected(false), "{case:?}");
        }
    }
}

#[test]
fn the_cache_and_the_client() {
    for (case, agent) in with_agents() {
        let response = Response::http(case.status).with_body(case.body());
        let response = case.headers.iter().fold(response, |all, it| all.with_header(it.0, it.1));
        let server = Server::always(reply(&case.head(), case.body()));
        let client = Client::builder("Test").without_proxy().build_blocking().unwrap();
        for answer in [
            Cache::default().check(&agent, URL, |_| response.clone()).unwrap(),
            client.check(&agent, &server.url("/private")).unwrap(),
        ] {
            assert_eq!(
                (answer.outcome().as_str(), answer.is_allowed()),
                case.expected(true),
                "{case:?}"
            );
        }
    }
}

#[test]
fn the_archive_reader() {
    for (case, agent) in with_agents() {
        let head = case.head().replace('\n', "\r\n");
        let archive = [archive::response("https://a.test/robots.txt", &head, case.body())];
        let inputs = || archive::inputs(&archive).on_damage(|_| Ok(()));
        // A body that is labelled with a coding that cannot be undone is damage, and has no row.
        let mut found = ("unreachable", false);
        let scanner = Scanner::new().with_agent("", &agent).with_path(URL).unwrap();
        let tally = scanner.scan(inputs(), |row| {
            let outcome = match row.access {
                "rules" => "found",
                "allow_all" => "unavailable",
                _ => "unreachable",
            };
            found = (outcome, row.allowed.unwrap());
            Ok(())
        });
        assert_eq!(found, case.expected(true), "{case:?}");
        if case.outcome == "found" {
            case.assert_message(case.problem.as_ref(), tally.unwrap().warnings().next());
        }

        let mut store = Store::temporary().unwrap();
        store.load(inputs()).unwrap();
        let filter = Filter::new(store).with_agent("", &agent);
        assert_eq!(filter.check(URL).unwrap().is_allowed(), case.allowed, "{case:?}");
    }
}
