//! From a URL to a verdict, against servers that these tests start on loopback.

mod bodies;
mod cache;
#[path = "../../examples/crawler/crawl.rs"]
mod crawl;
mod crawler;
mod crawling;
mod ftp;
mod guard;
mod http;
mod page;
mod proxies;
mod real_servers;
#[cfg(feature = "store")]
mod remembering;
mod scenarios;
mod sending;
mod server;
mod sitemap_files;
mod sitemap_walks;

use robotgate::Agent;
use robotgate::fetch::{Answer, Cause, Client, ClientBuilder, Failure, Outcome};

const RULES: &str = "User-agent: *\nDisallow: /private\n";

fn agent() -> Agent {
    Agent::new("TestBot").unwrap()
}

/// Every name under `.test` is this machine, and no other name exists.
fn builder() -> ClientBuilder {
    Client::builder("TestBot/1.0").without_proxy().with_resolver(|name| {
        let is_known = name.rsplit('.').next() == Some("test");
        Ok(is_known.then_some([127, 0, 0, 1].into()).into_iter().collect())
    })
}

fn ask(builder: ClientBuilder, url: &str) -> Answer {
    builder.build_blocking().unwrap().check(&agent(), url).unwrap()
}

fn unreachable(failure: Failure) -> Outcome {
    Outcome::Unreachable(Cause::Failure(failure))
}

/// Asserts that `answer`, about `/private`, came from [`RULES`].
#[track_caller]
fn assert_by_rules(answer: &Answer) {
    assert_eq!(answer.outcome(), Outcome::Found, "{answer:?}");
    assert_eq!((answer.is_allowed(), answer.verdict().line()), (false, Some(2)));
}
