//! A cache with a store behind it.

use std::sync::Arc;

use robotgate::Options;
use robotgate::fetch::{Cache, Lookup, Policy, Request, Response, State};
use robotgate::origin::OriginBuf;
use robotgate::store::{Entry, Store};

use crate::{RULES, agent, assert_by_rules, scenarios};

const URL: &str = "https://example.com/private";

fn origin() -> OriginBuf {
    OriginBuf::of(URL).unwrap()
}

fn store() -> Arc<Store> {
    Store::temporary().unwrap().into()
}

fn cache(store: &Arc<Store>) -> Cache {
    Cache::default().with_store(Arc::clone(store)).with_clock(|| 0)
}

fn serving(_: Request) -> Response {
    Response::http(200).with_body(RULES)
}

fn is_due(cache: &Cache) -> bool {
    matches!(cache.look_up(&agent(), URL).unwrap(), Lookup::Refresh(_))
}

#[test]
fn a_restart_before_every_question_changes_no_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("robots.db");
    scenarios::run_all(|| Cache::default().with_store(Store::create(&path).unwrap()), true);
}

#[test]
fn an_origin_can_be_forgotten() {
    let store = store();
    let first = cache(&store);
    assert_by_rules(&first.check(&agent(), URL, serving).unwrap());
    assert!(!is_due(&first) && !is_due(&cache(&store)));
    first.forget(&origin()).unwrap();
    assert!(is_due(&first) && is_due(&cache(&store)));
}

#[test]
fn what_laxer_settings_kept_is_fetched_again() {
    let store = store();
    let short = || cache(&store).with_options(&Options::new().with_size_limit(20));
    assert!(short().check(&agent(), URL, serving).unwrap().is_allowed());
    assert!(!is_due(&short()) && is_due(&cache(&store)));

    let lax = || cache(&store).with_policy(Policy::new().with_5xx_as_unavailable(true));
    assert!(lax().check(&agent(), URL, |_| Response::http(500)).unwrap().is_allowed());
    assert!(!is_due(&lax()) && is_due(&cache(&store)));
}

fn sample(details: &str) -> Arc<Store> {
    let state = [1, 1, 0, 0, 1, 0, 0, 60, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let (store, state) = (store(), State::from_bytes(&state).unwrap());
    let entry = Entry {
        state,
        time: 0,
        status: Some(200),
        body: Some(robotgate::store::Body::new(RULES.into(), false)),
        details: details.into(),
    };
    store.put(&origin(), &entry).unwrap();
    store
}

#[test]
fn a_stored_sample_still_loads() {
    let store = sample(
        "1\nurl https://example.com/robots.txt\npublic true\ntruncated false\netag \"a\"\n\
         last-modified today\nredirect 301 https://example.com/robots.txt\ndetail two\nlines",
    );
    let answer = cache(&store).check(&agent(), URL, |_| Response::http(404)).unwrap();
    assert_by_rules(&answer);
    assert_eq!((answer.redirects()[0].status(), answer.detail()), (301, Some("two\nlines")));

    let later = cache(&store).with_clock(|| 60).look_up(&agent(), URL).unwrap();
    let Lookup::Refresh(refresh) = later else { panic!("{later:?}") };
    let expected = [("If-None-Match", &b"\"a\""[..]), ("If-Modified-Since", b"today")];
    assert!(refresh.request().headers().eq(expected));
}

#[test]
fn an_entry_that_cannot_be_read_is_reported_and_fetched() {
    let answer = cache(&sample("2\n")).check(&agent(), URL, serving).unwrap();
    assert_by_rules(&answer);
    assert!(answer.store_error().unwrap().contains("has format \"2\""));
}
