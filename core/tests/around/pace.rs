use std::time::Duration;

use robotgate_core::fetch::{Event, Pace};
use robotgate_core::{Agent, Document};

const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// The seconds to wait at `now`, and whether they were capped.
fn wait(pace: &mut Pace, delay: Option<u64>, now: u64) -> (u64, bool) {
    let turn = pace.take_turn(delay.map(secs), secs(now));
    turn.map_or_else(|wait| (wait.duration().as_secs(), wait.is_capped()), |()| (0, false))
}

fn busy(retry_after: &str) -> Event {
    Event::http(503).with_header("Retry-After", retry_after)
}

#[test]
fn the_gap_is_the_sites_or_the_default_up_to_the_cap() {
    for (delay, expected) in [
        (None, (4, false)),
        (Some(0), (4, false)),
        (Some(3), (4, false)),
        (Some(9), (9, false)),
        (Some(60), (60, false)),
        (Some(u64::MAX), (60, true)),
    ] {
        let mut pace = Pace::new().with_default_gap(secs(4)).with_cap(secs(60));
        assert_eq!(wait(&mut pace, delay, 100), (0, false));
        assert_eq!(wait(&mut pace, delay, 100), expected);
        assert_eq!(wait(&mut pace, delay, 100 + expected.0), (0, false));
    }
}

#[test]
fn the_gap_starts_anew_when_the_response_ends() {
    let mut pace = Pace::default();
    wait(&mut pace, Some(5), 0);
    assert!(!pace.report(Event::http(200).with_header("Retry-After", "99"), secs(3)));
    assert_eq!(wait(&mut pace, Some(5), 5), (3, false));
    assert_eq!([302, 303].map(|now| pace.is_idle(secs(now))), [false, true]);
}

#[test]
fn retry_after_holds_whatever_else_is_answered() {
    let mut pace = Pace::new();
    assert!(pace.report(busy("40"), secs(0)));
    pace.report(Event::http(200), secs(1));
    pace.report(busy("5"), secs(2));
    assert_eq!(wait(&mut pace, None, 10), (30, false));

    pace.report(busy("Fri, 31 Dec 9999 00:00:00 GMT"), secs(50));
    assert_eq!(wait(&mut pace, None, 50), (pace.cap().as_secs(), true));
    assert_eq!([350, 350].map(|now| wait(&mut pace, None, now)), [(0, false), (1, false)]);
}

#[test]
fn refusals_back_off_until_a_request_succeeds() {
    let (mut pace, mut now) = (Pace::new().with_cap(secs(10)), 0);
    for (status, seconds) in [(429, 2), (503, 4), (429, 8), (429, 10), (404, 1), (503, 2)] {
        assert_eq!(pace.report(Event::http(status), secs(now)), status != 404);
        assert_eq!(wait(&mut pace, None, now), (seconds, false));
        now += seconds;
    }
}

#[test]
fn no_delay_or_clock_overflows() {
    let mut pace = Pace::new().with_cap(Duration::MAX);
    pace.report(busy("99999999999999999999"), Duration::MAX);
    assert_eq!(wait(&mut pace, Some(u64::MAX), u64::MAX), (24 * 3600, false));

    let mut pace = Pace::new();
    wait(&mut pace, None, 1_800_000_000);
    assert_eq!([7, 8].map(|now| wait(&mut pace, None, now).0), [1, 0]);
}

#[test]
fn the_delay_depends_on_the_time_of_day() {
    let text = "User-agent: *\nCrawl-delay: 3\nRequest-rate: 2/1m 0600-0700";
    let terms = Document::new(text).terms(&Agent::ANY);
    assert_eq!([0, 6 * 3600 + 1].map(|now| terms.delay_at(now)), [3, 30].map(|it| Some(secs(it))));
}
