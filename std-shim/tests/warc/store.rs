//! Stores, built from archives and by a crawler, and the filter on them.

use std::fs;
use std::path::Path;

use robotgate::fetch::{Event, Policy, State, Step};
use robotgate::origin::OriginBuf;
use robotgate::scan::{Inputs, Scanner};
use robotgate::store::{Body, Entry, Filter, Reason, Store};
use robotgate::{Agent, Dialect, Options, Rules};
use rusqlite::Connection;

use crate::archive::{inputs, record, response, response_with};

const SHOP: &str = "User-agent: CCBot\nDisallow: /news\n\n\
    User-agent: *\nContent-Signal: /art ai-train=no\nDisallow: /cart\n";

fn fill(mut store: Store, records: &[Vec<u8>]) -> Store {
    store.load(inputs(records)).unwrap();
    store
}

pub(crate) fn filled(records: &[Vec<u8>]) -> Store {
    fill(Store::temporary().unwrap(), records)
}

pub(crate) fn verdict(records: &[Vec<u8>], url: &str) -> Option<bool> {
    let filter = Filter::new(filled(records));
    let decision = filter.check(url).unwrap();
    (decision.reason() != Reason::Unknown).then(|| decision.is_allowed())
}

/// A capture of every kind.
fn sites() -> Vec<Vec<u8>> {
    let url = |site| format!("https://{site}.example/robots.txt");
    let fields = "WARC-Date: 2025-12-04T21:22:35Z\r\nWARC-Record-ID: <urn:uuid:1>\r\n";
    let revisit = format!(
        "WARC-Type: revisit\r\nWARC-Target-URI: {}\r\nWARC-Refers-To: <urn:uuid:1>\r\n",
        url("twin")
    );
    vec![
        response_with(fields, &url("shop"), "200 OK", SHOP),
        response(&url("moved"), "301 Moved\r\nLocation: /new?a", ""),
        response("https://moved.example/new?a", "200 OK", SHOP),
        response(&url("lost"), "301 Moved\r\nLocation: /new", ""),
        response(&url("open"), "404 No", ""),
        response(&url("down"), "429 Slow", ""),
        response_with(
            "WARC-Truncated: time\r\n",
            &url("cut"),
            "200 OK",
            "User-agent: *\nDisallow: /",
        ),
        record(&revisit, b""),
    ]
}

fn trainers(store: Store) -> Filter {
    let with = |filter: Filter, name: &str| filter.with_agent(name, &name.parse().unwrap());
    ["GPTBot", "CCBot"].into_iter().fold(Filter::new(store), with).with_signal("ai-train")
}

/// Asserts what a store of [`sites`] says.
#[track_caller]
pub(crate) fn assert_sites(store: Store) {
    let cases = [
        ("https://shop.example/hats", (true, "allowed", None, None, None, Some(200))),
        (
            "https://shop.example/cart",
            (false, "rule", Some("GPTBot"), Some("/cart"), Some(6), Some(200)),
        ),
        (
            "https://moved.example/news",
            (false, "rule", Some("CCBot"), Some("/news"), Some(2), Some(200)),
        ),
        (
            "https://twin.example/art",
            (false, "signal", Some("GPTBot"), Some("ai-train=no"), Some(5), None),
        ),
        ("https://open.example/cart", (true, "allowed", None, None, None, Some(404))),
        ("https://cut.example/", (false, "unreachable", None, None, None, Some(200))),
        ("https://down.example/", (false, "unreachable", None, None, None, Some(429))),
        ("https://down.example/robots.txt", (true, "allowed", None, None, None, None)),
        ("https://lost.example/", (false, "unknown", None, None, None, None)),
        ("/cart", (false, "unusable_url", None, None, None, None)),
        ("https://shop.example", (true, "allowed", None, None, None, Some(200))),
        ("https://shop.example.org/", (false, "unknown", None, None, None, None)),
    ];
    let filter = trainers(store);
    let decisions = filter.check_all(&cases.map(|(url, _)| url)).unwrap();
    for ((url, expected), it) in cases.iter().zip(&decisions) {
        let found =
            (it.is_allowed(), it.reason().as_str(), it.agent(), it.rule(), it.line(), it.status());
        // Format 1 made up a status for a revisit with no head.
        let found = if url.contains("twin") {
            (found.0, found.1, found.2, found.3, found.4, None)
        } else {
            found
        };
        assert_eq!(&found, expected, "{url}");
        assert_eq!(it.is_truncated(), url.contains("cut"));
    }
    assert_eq!(decisions[0].captured().unwrap(), "2025-12-04T21:22:35Z");
}

fn count(path: &Path, table: &str) -> i64 {
    let query = format!("SELECT count(*) FROM {table}");
    Connection::open(path).unwrap().query_row(&query, [], |row| row.get(0)).unwrap()
}

fn entry(status: u16, body: Option<&str>) -> Entry {
    let time = 1_800_000_000;
    let Step::Done(state) = State::new().begin(Policy::new()).report(Event::http(status), time)
    else {
        unreachable!()
    };
    let body = body.map(|text| Body::new(text.into(), false));
    Entry { state, time, status: Some(status), body, details: b"etag".into() }
}

#[test]
fn a_filter_says_why_and_each_body_is_kept_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sites.db");
    let store = fill(fill(Store::create(&path).unwrap(), &sites()), &sites());
    assert_eq!((store.count_origins().unwrap(), count(&path, "bodies")), (7, 2));
    assert_sites(Store::from_bytes(&store.to_bytes().unwrap()).unwrap());
    assert_sites(store);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let filter = Filter::new(Store::open(&path).unwrap()).with_unreachable_allowed(true);
    assert!(filter.check("https://down.example/").unwrap().is_allowed());
    assert!(!filter.check("https://new.example/").unwrap().is_allowed());
    assert!(filter.with_unknown_allowed(true).check("https://new.example/").unwrap().is_allowed());
}

#[test]
fn the_sample_of_format_1_opens_whole() {
    let store = Store::from_bytes(include_bytes!("store-1.db")).unwrap();
    let origin = OriginBuf::of("https://crawled.example").unwrap();
    let found = store.get(&origin).unwrap().unwrap();
    assert_eq!(found, Entry { state: found.state, ..entry(200, Some(SHOP)) });
    assert!(found.state.has_copy());
    assert_sites(store);
}

#[test]
fn the_sample_of_format_2_opens_whole() {
    assert_sites(Store::from_bytes(include_bytes!("store-2.db")).unwrap());
}

#[test]
fn a_summary_of_a_store_is_that_of_its_archives() {
    let scanner = Scanner::new().with_agent("CCBot", &"CCBot".parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sites.db");
    fill(Store::create(&path).unwrap(), &sites());
    let shares = scanner.summarize(Inputs::new([path])).unwrap().0;
    assert_eq!((shares[0].sites, &shares), (4, &scanner.summarize(inputs(&sites())).unwrap().0));
}

#[test]
fn captures_of_one_instant_give_one_result_in_any_order() {
    let url = "https://a.example/robots.txt";
    let files = ["/a", "/b", "/c"]
        .map(|it| response(url, "200 OK", format!("User-agent: *\nDisallow: {it}")));
    let mut records = [&files[..], &[response(url, "404 No", "")]].concat();
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(16));
    let mut results = Vec::new();
    for round in 0..8 {
        random.shuffle(&mut records);
        let (early, late) = records.split_at(random.usize(1..4));
        let store = Store::create(folder.path().join(round.to_string())).unwrap();
        let filter = Filter::new(fill(fill(store, early), late));
        let is_allowed =
            |path| filter.check(format!("https://a.example/{path}")).unwrap().is_allowed();
        results.push(["a", "b", "c"].map(is_allowed));
    }
    assert!(results.iter().all(|it| *it == results[0] && it.contains(&false)), "{results:?}");
}

#[test]
fn many_agents_agree_with_each_alone() {
    let names = ["Bot", "Bot-News", "bot2", "Other,Bot", "Lone", "AdsBot-Google"];
    let agents = names.map(|name| Agent::new(name).unwrap());
    let lines =
        ["*", "* x", "BOT", "Bot-News", "Bot2", "Bot/1", "x, other", "adsbot-google", "Lon"];
    let mut random = fastrand::Rng::with_seed(12);
    let mut line = |_| match random.u8(..5) {
        0 | 1 => format!("User-agent: {}\n", random.choice(lines).unwrap()),
        2 => format!("Allow: /{}\n", random.u8(..4)),
        _ => format!("Disallow: /{}\n", random.u8(..4)),
    };
    let files: Vec<String> = (0..200).map(|_| (0..8).map(&mut line).collect()).collect();
    let capture = |(n, file)| response(&format!("http://s{n}/robots.txt"), "200 OK", file);
    let records: Vec<_> = files.iter().enumerate().map(capture).collect();
    for &dialect in Dialect::ALL {
        let options = Options::new().with_dialect(dialect);
        let filter =
            Filter::new(fill(Store::temporary().unwrap(), &records)).with_options(&options);
        let filter = names.iter().zip(&agents).fold(filter, |all, it| all.with_agent(*it.0, it.1));
        for (n, file) in files.iter().enumerate() {
            for url in (0..4).map(|path| format!("http://s{n}/{path}")) {
                let is_refused = |agent| !Rules::parse_with(file, agent, &options).is_allowed(&url);
                let refused = names.iter().zip(&agents).filter(|it| is_refused(it.1));
                let mut expected: Vec<_> = refused.map(|it| *it.0).collect();
                expected.sort_unstable();
                assert_eq!(filter.check(&url).unwrap().agents(), expected, "{url}\n{file}");
            }
        }
    }
}

#[test]
fn a_crawlers_entries_are_kept_judged_by_and_forgotten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sites.db");
    let store = fill(Store::create(&path).unwrap(), &sites());
    let filter = Filter::new(Store::open(&path).unwrap());
    let reason = |url| filter.check(url).unwrap().reason();
    let [shop, new] = ["https://shop.example", "http://new"].map(|it| OriginBuf::of(it).unwrap());
    assert_eq!(store.get(&shop).unwrap(), None);

    for (origin, entry) in [
        (&new, entry(200, Some("# first"))),
        (&new, entry(200, Some("User-agent: *\nDisallow: /"))),
        (&shop, entry(503, Some(SHOP))),
    ] {
        store.put(origin, &entry).unwrap();
        assert_eq!(store.get(origin).unwrap(), Some(entry));
    }
    assert_eq!([reason("http://new/"), reason("https://shop.example/cart")], [Reason::Rule; 2]);
    assert_eq!((store.count_origins().unwrap(), count(&path, "bodies")), (8, 4));

    store.remove(&new).unwrap();
    store.remove(&shop).unwrap();
    assert_eq!((store.get(&new).unwrap(), reason("http://new/")), (None, Reason::Rule));
    assert_sites(store);
}

#[test]
fn each_distinct_file_that_a_crawler_met_stays_with_its_first_date() {
    let (store, origin) = (Store::temporary().unwrap(), OriginBuf::of("http://a").unwrap());
    let shut = Some("User-agent: *\nDisallow: /");
    let fetches =
        [(200, shut), (200, shut), (200, shut), (503, None), (200, Some("")), (200, Some(""))];
    for (day, (status, body)) in (0..).zip(fetches) {
        store.put(&origin, &Entry { time: 86_400 * day, ..entry(status, body) }).unwrap();
    }
    let image = store.to_bytes().unwrap();
    let captured = ["1970-01-04", "1970-01-05", "1980-01-01"].map(|date| {
        let filter =
            Filter::new(Store::from_bytes(&image).unwrap()).with_as_of(date.parse().unwrap());
        let decision = filter.check("http://a/").unwrap();
        (decision.is_allowed(), decision.captured().unwrap()[..10].to_owned())
    });
    let wanted = [(false, "1970-01-01"), (true, "1970-01-05"), (true, "1970-01-06")];
    assert_eq!(captured, wanted.map(|(is_allowed, day)| (is_allowed, day.to_owned())));
}

#[test]
fn a_file_that_is_no_sound_store_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sites.db");
    drop(fill(Store::create(&path).unwrap(), &sites()));
    let sound = fs::read(&path).unwrap();
    let changed = |at: usize| [&sound[..at], &[sound[at] + 1], &sound[at + 1..]].concat();
    let find = |text: &str| memchr::memmem::find(&sound, text.as_bytes()).unwrap();
    for (bytes, message) in [
        (sites().concat(), "this is not a store"),
        (changed(63), "has format 3, which needs a newer"),
        (changed(68), "is not a robotgate store"),
        (sound[..sound.len() / 2].into(), "is damaged"),
        (changed(find("/cart")), "is damaged (body 1 has changed)"),
        (changed(find("disallow_all")), "is damaged (a capture of https://down.example"),
    ] {
        fs::write(&path, &bytes).unwrap();
        let urls = ["https://shop.example/cart", "https://down.example/"];
        let outcome =
            Store::create(&path).and_then(|it| Filter::new(it).check_all(&urls).map(drop));
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains("sites.db: ") && error.contains(message), "{error}");
        assert!(fs::read(&path).unwrap() == bytes);
    }
}
