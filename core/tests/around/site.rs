use robotgate_core::fetch::{
    Cause, Download, Event, Failure, LoadError, Outcome, Policy, Site, State, StateError, Step,
};
use robotgate_core::origin::Origin;
use robotgate_core::{Agent, Dialect, Options, Reason, Selection, Stream};

const DAY: u64 = 24 * 3600;
const NOW: u64 = 1000;
const FILE: &str = "User-agent: *\nDisallow: /cart # why\nCrawl-delay: 2";

fn blank<'a>() -> Site<'a> {
    Site::new(Origin::of("https://example.com/").unwrap(), &Agent::new("ExampleBot").unwrap())
}

fn load(record: &[u8]) -> Site<'_> {
    let mut site = blank();
    site.load(record).unwrap();
    site
}

/// The record that a fetch through a buffer of `capacity` leaves.
fn fetch_in(
    capacity: usize,
    site: &Site<'_>,
    now: u64,
    get: impl FnOnce(&mut Download<'_, '_>) -> Result<(), Failure>,
) -> Vec<u8> {
    let mut buffer = vec![0; capacity];
    let mut download = Download::new(site, &mut buffer, Policy::new()).unwrap();
    let result = get(&mut download);
    download.finish(result, now, |_| {}).to_vec()
}

fn answered(site: &Site<'_>, now: u64, status: u16, body: &str) -> Vec<u8> {
    fetch_in(Stream::MIN_BUFFER, site, now, |download| {
        download.status(status);
        assert!(!download.follow());
        assert_eq!(download.is_done(), status != 200);
        body.as_bytes().chunks(7).for_each(|chunk| download.feed(chunk, |_| {}));
        Ok(())
    })
}

fn outcome_of(get: impl FnOnce(&mut Download<'_, '_>)) -> Outcome {
    let record = fetch_in(Stream::MIN_BUFFER, &blank(), NOW, |download| {
        get(download);
        Ok(())
    });
    load(&record).state().outcome()
}

fn failed(failure: Failure) -> Outcome {
    Outcome::Unreachable(Cause::Failure(failure))
}

fn rules(count: usize) -> String {
    format!("User-agent: *\n{}", "Disallow: /cart\n".repeat(count))
}

#[test]
fn redirects_are_resolved_and_the_last_body_is_kept() {
    let (site, mut buffer, mut sitemaps) = (blank(), [0; Stream::MIN_BUFFER], Vec::new());
    let mut download = Download::new(&site, &mut buffer, Policy::new()).unwrap();
    assert_eq!(download.url(), b"https://example.com/robots.txt");
    for (location, url) in [
        (" //www.example.com/a/b ", "https://www.example.com/a/b"),
        ("../robots.txt?v=2", "https://www.example.com/robots.txt?v=2"),
    ] {
        download.header("LOCATION", location);
        download.header("Cache-Control", "max-age=60");
        download.status(302);
        download.feed("User-agent: *\nDisallow: /\n", |_| {});
        assert!(download.follow());
        assert_eq!(download.url(), url.as_bytes());
    }
    download.status(200);
    download.header("Cache-Control", "max-age=600");
    download.feed(format!("Sitemap: /a\n{FILE}\nSitemap: /b"), |it| sitemaps.push(it.to_vec()));
    download.header("Location", "https://example.com/a-trailer-must-not-touch-the-rules");
    let site = load(download.finish(Ok(()), NOW, |it| sitemaps.push(it.to_vec())));

    assert_eq!(sitemaps, [b"/a", b"/b"]);
    assert_eq!(site.state().due_at(), NOW + 600);
    assert_eq!(site.kept().unwrap().text(), b"user-agent:*\ndisallow:/cart\ncrawl-delay:2\n");
    assert!(site.is_allowed("/") && !site.is_allowed("https://example.com/cart"));
}

#[test]
fn a_redirect_that_is_not_followed_never_gives_permission() {
    let too_long = format!("/{}", "a".repeat(Stream::MIN_BUFFER));
    for location in ["ftp://example.com/robots.txt", "https://müller.eu/", &too_long] {
        let outcome = outcome_of(|download| {
            download.status(301);
            download.header("Location", location);
            assert!(!download.follow());
        });
        assert_eq!(outcome, failed(Failure::RefusedRedirect), "{location}");
    }
    let declined = outcome_of(|download| {
        download.status(301);
        download.header("Location", "/elsewhere");
    });
    assert_eq!(declined, failed(Failure::RefusedRedirect));
}

#[test]
fn a_sixth_redirect_or_one_to_nowhere_is_a_missing_file() {
    let outcome = outcome_of(|download| {
        for hop in 1..=6 {
            download.status(301);
            download.header("Location", "/robots.txt");
            assert_eq!(download.follow(), hop < 6);
        }
    });
    assert_eq!(outcome, Outcome::Unavailable(Cause::TooManyRedirects));
    assert_eq!(outcome_of(|it| it.status(301)), Outcome::Unavailable(Cause::Status(301)));
}

#[test]
fn calls_in_the_wrong_order_never_give_permission() {
    assert_eq!(outcome_of(|_| {}), failed(Failure::Connection));
    for status_first in [false, true] {
        let outcome = outcome_of(|download| {
            if status_first {
                download.status(200);
            }
            download.feed(FILE, |_| {});
            download.status(200);
        });
        assert_eq!(outcome, failed(Failure::BrokenBody));
    }
}

#[test]
fn the_last_good_copy_outlasts_broken_bodies() {
    let mut record = answered(&blank(), NOW, 200, FILE);
    for day in 1..=32 {
        record = fetch_in(Stream::MIN_BUFFER, &load(&record), NOW + day * DAY, |download| {
            download.status(200);
            download.feed(format!("{}Disallow: /{}\nAll", rules(50), "a".repeat(300)), |_| {});
            Err(Failure::BrokenBody)
        });
        let site = load(&record);
        assert_eq!((site.is_allowed("/"), site.kept().is_some()), (day == 32, day == 32));
        assert!(!site.is_allowed("/cart"));
    }
}

#[test]
fn a_304_keeps_the_rules_and_a_404_drops_them() {
    let found = answered(&blank(), NOW, 200, FILE);
    let confirmed = answered(&load(&found), NOW + DAY, 304, "");
    assert_eq!(load(&confirmed).check("/cart").reason(), Reason::Rule);
    assert!(!load(&confirmed).state().is_due(NOW + DAY));
    let missing = answered(&load(&found), NOW + DAY, 404, FILE);
    assert!(load(&missing).is_allowed("/cart") && load(&missing).kept().is_none());
}

#[test]
fn an_overflow_is_still_an_overflow_when_loaded() {
    let roomy = fetch_in(4096, &blank(), NOW, |download| {
        download.status(200);
        download.feed(rules(50), |_| {});
        Ok(())
    });
    let needed = load(&roomy).kept().unwrap().needed_capacity();
    let overflowed = answered(&blank(), NOW, 200, &rules(50));
    let carried = answered(&load(&overflowed), NOW, 304, "");
    let squeezed = answered(&load(&roomy), NOW, 304, "");
    assert!(load(&roomy).is_allowed("/"));
    for record in [overflowed, carried, squeezed] {
        let site = load(&record);
        assert_eq!((site.is_allowed("/"), site.check("/").reason()), (false, Reason::Overflow));
        assert!(site.kept().unwrap().needed_capacity() >= needed);
    }
}

#[test]
fn rules_that_fill_the_buffer_still_make_a_record() {
    let fits = (0..200).map(|len| {
        let path = format!("/{}", "a".repeat(len));
        let record = answered(&blank(), NOW, 200, &format!("User-agent: *\nDisallow: {path}"));
        assert!(!load(&record).is_allowed(path));
        load(&record).is_allowed("/b") || len == 0
    });
    assert_eq!(fits.filter(|&fits| fits).count(), 169);
}

#[test]
fn a_cut_or_flipped_record_is_nothing_stored() {
    let records = [(200, FILE), (200, &rules(50)), (404, ""), (503, "")]
        .map(|(status, body)| answered(&blank(), NOW, status, body));
    let older =
        answered(&blank(), 5, 200, "User-agent: *\nAllow: /anything/at/all/and/more/besides");
    let assert_nothing = |bytes: &[u8]| {
        let mut site = load(&older);
        assert_eq!(site.load(bytes), Err(LoadError::NothingStored), "{bytes:?}");
        assert!(site.state().is_due(NOW) && !site.is_allowed("/"));
    };
    for record in &records {
        for page in [vec![], vec![0xFF; 256], vec![0; 256], older.clone()] {
            let written = |len: usize| [&record[..len], page.get(len..).unwrap_or(&[])].concat();
            let whole = written(record.len());
            assert_eq!(load(&whole).state(), load(record).state());
            // A write that changed no byte, or lacks none, is no cut.
            let cuts = (0..record.len()).map(written).filter(|it| *it != whole && *it != older);
            cuts.for_each(|torn| assert_nothing(&torn));
            for bit in 0..8 * record.len() {
                let mut flipped = whole.clone();
                flipped[bit / 8] ^= 1 << (bit % 8);
                assert_nothing(&flipped);
            }
        }
    }
}

#[test]
fn a_record_serves_only_its_origin_agent_and_dialect() {
    let record = answered(&blank(), NOW, 200, FILE);
    let agent = Agent::new("ExampleBot").unwrap();
    let (usual, strict) = (Options::new(), Options::new().with_dialect(Dialect::Strict));
    for (url, agent, options, expected) in [
        ("HTTPS://Example.com:443/a", agent, usual, Ok(())),
        ("http://example.com/", agent, usual, Err(LoadError::Foreign)),
        ("https://example.com:8443/", agent, usual, Err(LoadError::Foreign)),
        ("https://example.com/", Agent::ANY, usual, Err(LoadError::Foreign)),
        ("https://example.com/", agent.ignoring_star(), usual, Err(LoadError::Foreign)),
        ("https://example.com/", agent, strict, Err(LoadError::Foreign)),
    ] {
        let mut site = Site::new_with(Origin::of(url).unwrap(), &agent, &options);
        assert_eq!(site.load(&record), expected, "{url} {agent:?} {options:?}");
    }
}

/// Devices hold this record in flash. The sample must never be changed.
#[test]
fn a_stored_record_still_opens() {
    let stored = include_bytes!("stored/site-record.bin");
    let site = load(stored);
    let kept = site.kept().unwrap();
    assert_eq!((site.state().outcome(), site.state().due_at()), (Outcome::Found, NOW + DAY));
    assert_eq!(kept.selection(), Selection::Star);
    assert_eq!(kept.terms().crawl_delay().unwrap().as_secs(), 2);
    assert!(site.is_allowed("/") && !site.is_allowed("/cart"));
    assert_eq!(answered(&blank(), NOW, 200, FILE), stored);
}

#[test]
fn eight_erased_bytes_in_a_bare_state_never_prolong_it() {
    for status in [200, 404, 503] {
        let Step::Done(state) = State::new().begin(Policy::new()).report(Event::http(status), NOW)
        else {
            unreachable!()
        };
        for start in 1..=State::BYTES - 8 {
            let mut bytes = state.to_bytes();
            bytes[start..start + 8].fill(0xFF);
            let is_due = State::from_bytes(&bytes).map(|it| it.is_due(NOW));
            assert!(matches!(is_due, Ok(true) | Err(StateError::Malformed)), "{status} {start}");
        }
    }
}

#[test]
fn the_address_in_a_buffer_is_the_one_displayed() {
    for url in ["HTTP://a@B:80", "https://b:0", "https://b:10", "ftp://[::1]:65535/", "x://b:0100"]
    {
        let origin = Origin::of(url).unwrap();
        let expected = origin.robots_url().to_string();
        let mut buffer = vec![0; expected.len()];
        assert_eq!(origin.robots_url_in(&mut buffer), Some(expected.as_bytes()));
        assert_eq!(origin.robots_url_in(&mut buffer[1..]), None);
    }
}

#[test]
fn a_status_after_the_body_gives_no_permission() {
    let outcome = outcome_of(|download| {
        download.status(503);
        download.feed(rules(1), |_| {});
        download.status(200);
    });
    assert_eq!(outcome, failed(Failure::BrokenBody));
}

#[test]
fn a_coding_counts_only_if_the_body_still_has_it() {
    let undecoded = Outcome::Unreachable(Cause::Undecoded);
    for (header, body, outcome) in [
        ("Transfer-Encoding", &b"19\r\nUser-agent: *\nDisallow: /\r\n0\r\n\r\n"[..], undecoded),
        ("Transfer-Encoding", b"0000000D\r\nUser-agent: *", undecoded),
        ("Content-Encoding", b"\x0B\x0C\x80User-agent: *\nDisallow: /\x03", undecoded),
        ("Transfer-Encoding", b"Disallow: /", Outcome::Found),
        ("Content-Encoding", b"\xEF\xBB\xBF# caf\xE9\r\n", Outcome::Found),
    ] {
        let found = outcome_of(|download| {
            download.status(200);
            download.header(header, "some");
            download.feed(body, |_| {});
        });
        assert_eq!(found, outcome, "{}", body.escape_ascii());
    }
}

#[test]
fn a_site_answers_only_for_its_own_origin() {
    let record = answered(&blank(), NOW, 200, &rules(1));
    let site = load(&record);
    assert!(site.is_allowed("/hats") && site.is_allowed("HTTPS://Example.com:443/hats"));
    for url in ["https://other.example/", "http://example.com/", "https://müller.eu/robots.txt"] {
        let verdict = site.check(url);
        assert_eq!((verdict.is_allowed(), verdict.reason().as_str()), (false, "other_origin"));
    }
}

#[test]
fn a_day_of_fetches_each_minute_is_stored_four_times_unless_the_rules_change() {
    let (mut site, mut stored) = (blank(), Vec::new());
    for minute in 0..24 * 60 {
        let now = NOW + 60 * minute;
        assert!(site.state().is_due(now));
        let is_down = minute % 7 == 3;
        let record = fetch_in(Stream::MIN_BUFFER, &site, now, |download| {
            download.status(if is_down { 503 } else { 200 });
            download.header("Cache-Control", "max-age=0");
            download.feed(if minute < 1430 { FILE } else { "" }, |_| {});
            Ok(())
        });
        if !site.renew(&record) {
            site.load(record.leak()).unwrap();
            stored.push(minute);
        }
        assert!(!site.state().is_due(now + 59) && site.is_allowed("/hats") != is_down);
    }
    assert_eq!(stored, [0, 360, 720, 1080, 1430]);
}
