use std::time::Duration;

use robotgate_core::{Agent, Dialect, Document, Field, Options, Stream, Terms, check_with};

fn with_terms<T>(records: &str, read: impl FnOnce(Terms<'_>) -> T) -> T {
    read(Document::new(&format!("User-agent: *\n{records}")).terms(&Agent::ANY))
}

#[test]
fn a_crawl_delay_is_decimal_seconds() {
    let delay = |value| with_terms(&format!("Crawl-delay: {value}"), |terms| terms.crawl_delay());
    for (value, millis) in [
        ("10", 10_000),
        ("0", 0),
        ("0.5", 500),
        (".25", 250),
        ("3.", 3000),
        ("1\nCrawl-delay: 4\nCrawl-delay: 2", 4000),
    ] {
        assert_eq!(delay(value), Some(Duration::from_millis(millis)), "{value}");
    }
    assert_eq!(delay("99999999999999999999999"), Some(Duration::MAX));
    for malformed in ["", ".", "-1", "inf", "nan", "1e3", "1,5", "5 seconds"] {
        assert_eq!(delay(malformed), None, "{malformed}");
    }
}

#[test]
fn a_term_belongs_to_the_nearest_run_of_agents() {
    let text = "User-agent: *\nCrawl-delay: 9\nUser-agent: a\nUser-agent: b\nCrawl-delay: 5\nUser-agent: c\nDisallow: /";
    let delay = |name| Document::new(text).terms(&Agent::new(name).unwrap()).crawl_delay();
    assert_eq!(
        ["a", "b", "c", "d"].map(|name| delay(name).map(|it| it.as_secs())),
        [Some(5), Some(5), None, Some(9)]
    );
}

#[test]
fn a_request_rate_has_a_unit_and_a_window() {
    let rate = |value| with_terms(&format!("Request-rate: {value}"), |terms| terms.request_rate());
    for (value, written) in [
        ("1/5", "1/5s"),
        ("10 / 1M", "10/60s"),
        ("3/2h 0100-0530", "3/7200s 0100-0530"),
        ("1/1d", "1/86400s"),
        ("9/1s\nRequest-rate: 1/2s", "1/2s"),
    ] {
        assert_eq!(rate(value).unwrap().to_string(), written);
    }
    for malformed in ["5", "0/5", "1/0", "1x/5", "1/5w", "1/5 soon"] {
        assert_eq!(rate(malformed), None, "{malformed}");
    }
    let rate = rate("4/1m 0100-0200").unwrap();
    assert_eq!((rate.requests(), rate.period().as_secs(), rate.interval().as_secs()), (4, 60, 15));
    assert_eq!(rate.window().map(|window| (window.start(), window.end())), Some((60, 120)));
}

#[test]
fn a_visit_time_may_wrap_past_midnight() {
    let window =
        |value| with_terms(&format!("Visit-time: {value}"), |terms| terms.visit_times().next());
    for value in ["0600-0845", "06:00-08:45", "6:00 - 8:45", "0600 0845"] {
        assert_eq!(window(value).unwrap().to_string(), "0600-0845");
    }
    for malformed in ["0600", "0660-0700", "2500-0100", "06h0-0700"] {
        assert_eq!(window(malformed), None, "{malformed}");
    }
    let minutes = [0, 60, 61, 1379, 1380];
    assert_eq!(
        minutes.map(|it| window("2300-0100").unwrap().contains(it)),
        [true, true, false, false, true]
    );
    assert_eq!(
        minutes.map(|it| window("0100-2259").unwrap().contains(it)),
        [false, true, true, true, false]
    );
}

#[test]
fn the_signal_with_the_longest_path_wins_and_between_equals_no() {
    let records = "Content-Signal: search=yes, ai-train=no\n\
        Content-Usage: /blog ai-train=y\n\
        Content-Usage: /blog/paid ai-train=y\n\
        Content-Usage: /blog/paid ai-train=n";
    with_terms(records, |terms| {
        let permits = ["/", "/blog/a", "/blog/paid"].map(|url| terms.permits("AI-Train", url));
        assert_eq!(permits, [Some(false), Some(true), Some(false)]);
        assert_eq!(
            [terms.permits("search", "/"), terms.permits("ai-input", "/")],
            [Some(true), None]
        );
        let third = terms.signals().nth(2).unwrap();
        assert_eq!(
            (third.field(), third.path(), third.key()),
            (Field::ContentUsage, Some(&b"/blog"[..]), "ai-train")
        );
        assert!(format!("{third:?}").contains(r#"path: Some("/blog")"#));
    });
}

fn with_terms_in<T>(record: &str, dialect: Dialect, read: impl FnOnce(Terms<'_>) -> T) -> T {
    let (text, options) =
        (format!("User-agent: *\n{record}"), Options::new().with_dialect(dialect));
    read(Document::new_with(&text, &options).terms(&Agent::ANY))
}

fn permits(record: &str, dialect: Dialect, key: &str, url: &str) -> Option<bool> {
    with_terms_in(record, dialect, |terms| terms.permits(key, url))
}

#[test]
fn unicode_spaces_around_a_pattern_are_white_space_when_lenient() {
    let spaces = ('\u{2000}'..='\u{200F}').chain(['\u{A0}', '\u{202F}', '\u{205F}', '\u{2060}']);
    for space in spaces.chain(['\u{3000}', '\u{FEFF}']) {
        let text = format!("User-agent: *\nDisallow:{space}/club{space}\n");
        let is_allowed = |dialect| {
            let options = Options::new().with_dialect(dialect);
            check_with(&text, &Agent::ANY, "/club/a", &options).is_allowed()
        };
        assert_eq!([Dialect::Lenient, Dialect::Strict].map(is_allowed), [false, true], "{space:?}");
    }
}

#[test]
fn a_value_that_is_not_an_answer_is_kept_and_answers_nothing() {
    let record = "Content-Signal: ai-input=no,quote=brief,search=yes";
    with_terms_in(record, Dialect::Strict, |terms| {
        let pairs: Vec<_> = terms.signals().map(|it| (it.key(), it.value())).collect();
        assert_eq!(pairs, [("ai-input", "no"), ("quote", "brief"), ("search", "yes")]);
        let answers = ["ai-input", "quote", "search"].map(|key| terms.permits(key, "/"));
        assert_eq!(answers, [Some(false), None, Some(true)]);
    });
}

#[test]
fn a_refusal_of_training_is_read_in_either_vocabulary_and_past_parameters() {
    for record in [
        "Content-Signal: ai-train=no",
        "Content-Usage: train-ai=n",
        "Content-Usage: train-ai=n;since=2020",
        "Content-Usage: bots=y;a;b=2, train-ai=n",
    ] {
        for key in ["ai-train", "train-ai"] {
            assert_eq!(permits(record, Dialect::Strict, key, "/a"), Some(false), "{record}");
        }
    }
}

#[test]
fn loosely_typed_signals_are_read_when_lenient() {
    for record in [
        "Content-Usage: /a bots=y train-ai=n",
        "Content-Signal: search=yes; ai-train=no",
        "Content-Signals: ai-train=no",
    ] {
        assert_eq!(permits(record, Dialect::Lenient, "ai-train", "/a"), Some(false), "{record}");
    }
    assert_eq!(permits("Content-Signals: ai-train=no", Dialect::Strict, "ai-train", "/"), None);
}

#[test]
fn an_unusable_url_gets_no_permission() {
    for url in ["example.org/a", &"/a".repeat(9000)] {
        let answer = permits("Content-Signal: search=yes", Dialect::Lenient, "search", url);
        assert_eq!(answer, Some(false));
    }
}

#[test]
fn only_32_pairs_follow_a_path() {
    let count = |path: &str| {
        let record = format!("Content-Signal: {path} {}", "a=no,".repeat(100));
        with_terms_in(&record, Dialect::Lenient, |terms| terms.signals().count())
    };
    assert_eq!([count("/a"), count("")], [32, 100]);
}

/// The delay of the crawler `a`, worked out from the lines themselves.
fn expected_delay(lines: &[String]) -> Option<Duration> {
    let agent = |line: &String| line.strip_prefix("User-agent: ").map(str::to_owned);
    let wanted = if lines.contains(&"User-agent: a".to_owned()) { "a" } else { "*" };
    let delays = lines.iter().enumerate().filter_map(|(at, line)| {
        let seconds = line.strip_prefix("Crawl-delay: ")?.parse().unwrap();
        let above = lines[..at].iter().rev().skip_while(|line| agent(line).is_none());
        above.map_while(agent).any(|name| name == wanted).then_some(Duration::from_secs(seconds))
    });
    delays.max()
}

#[test]
fn a_delay_is_that_of_the_nearest_run_of_agents_in_any_file() {
    let (mut rng, agent) = (fastrand::Rng::with_seed(1), Agent::new("a").unwrap());
    for _ in 0..500 {
        let line = |_| match rng.u8(..6) {
            0..3 => format!("User-agent: {}", rng.choice(["a", "b", "*"]).unwrap()),
            3 => "Disallow: /x".to_owned(),
            _ => format!("Crawl-delay: {}", rng.u8(..)),
        };
        let lines: Vec<_> = (0..8).map(line).collect();
        let (text, expected) = (lines.join("\n"), expected_delay(&lines));
        assert_eq!(Document::new(&text).terms(&agent).crawl_delay(), expected, "{text}");

        let mut buffer = [0; 512];
        let mut stream = Stream::new(&mut buffer, &agent).unwrap();
        stream.feed(&text, |_| {});
        assert_eq!(stream.finish(|_| {}).terms().crawl_delay(), expected, "{text}");
    }
}
