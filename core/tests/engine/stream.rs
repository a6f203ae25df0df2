use robotgate_core::{Agent, Dialect, Options, Reason, Selection, Stream, check};

use crate::shared::entry_points::{assert_core_answers, assert_kept_answers, stream};
use crate::shared::generate::scenarios;
use crate::shared::{Scenario, model};

fn scenario(text: impl Into<Vec<u8>>) -> Scenario {
    let urls = ["/", "/a", "/%C3%A9", "/robots.txt"].map(Vec::from).into();
    Scenario { text: text.into(), agent: Agent::new("Bot").unwrap(), options: Options::new(), urls }
}

#[test]
fn any_two_cuts_give_the_whole_files_answers() {
    let scenario = scenario("\u{FEFF}User-agent: *\r\nDisallow: /%c3%a9 # é\r\n\r\nCrawl-delay: 2");
    let (text, expected) = (&scenario.text, model::answers(&scenario));
    for (first, second) in (0..=text.len()).flat_map(|end| (0..=end).map(move |start| (start, end)))
    {
        let mut buffer = [0; Stream::MIN_BUFFER];
        let mut stream = Stream::new(&mut buffer, &scenario.agent).unwrap();
        for chunk in [&text[..first], &text[first..second], &text[second..]] {
            stream.feed(chunk, |_| {});
        }
        let kept = stream.finish(|_| {});
        assert!(!kept.has_overflowed());
        assert_kept_answers(&scenario, &expected, &kept);
    }
}

#[test]
fn a_buffer_of_the_reported_size_is_enough_and_no_smaller_one_is() {
    let scenario = scenario(format!("User-agent: *\n{}", "Disallow: /a # b\n".repeat(100)));
    let needed = stream(&scenario, &mut [0; Stream::MIN_BUFFER], 64).needed_capacity();
    assert!(!stream(&scenario, &mut vec![0; needed], 64).has_overflowed());
    assert!(stream(&scenario, &mut vec![0; needed - 1], 64).has_overflowed());
}

#[test]
fn growing_to_the_reported_size_ends_an_overflow_even_among_overlong_lines() {
    let mut retries = 0;
    for scenario in scenarios(600) {
        let mut buffer = vec![0; Stream::MIN_BUFFER];
        loop {
            let size = buffer.len();
            let kept = stream(&scenario, &mut buffer, 64);
            assert_eq!(kept.has_overflowed(), kept.needed_capacity() > size, "{scenario:?}");
            if !kept.has_overflowed() {
                break;
            }
            buffer = vec![0; kept.needed_capacity()];
            retries += 1;
        }
    }
    assert!((30..300).contains(&retries), "{retries}");
}

#[test]
fn an_overflow_disallows_everything_unless_a_better_group_follows() {
    let star = format!("User-agent: *\n{}", "Allow: /a\n".repeat(100));
    let mut buffer = [0; Stream::MIN_BUFFER];
    let kept = stream(&scenario(&*star), &mut buffer, 64);
    assert_eq!((kept.is_allowed("/a"), kept.check("/a").reason()), (false, Reason::Overflow));
    assert_eq!(kept.text(), b"user-agent:*\ndisallow:/\n");

    let kept = stream(&scenario(star + "User-agent: bot\nDisallow: /b"), &mut buffer, 64);
    assert_eq!((kept.has_overflowed(), kept.selection()), (false, Selection::Named));
    assert!(kept.is_allowed("/a") && !kept.is_allowed("/b"));
}

#[test]
fn the_longest_agent_has_room_to_be_refused() {
    let names = ["a".repeat(114), "b,c,d,e,f,g".into()].join(",");
    let agent = Agent::exact(&names).unwrap().ignoring_star();
    let scenario =
        Scenario { agent, ..scenario(format!("User-agent: g\nAllow: /{}", "a".repeat(300))) };
    let mut buffer = [0; Stream::MIN_BUFFER];
    let kept = stream(&scenario, &mut buffer, 64);
    assert!(kept.has_overflowed() && !check(kept.text(), &agent, "/a").is_allowed());
}

#[test]
fn a_name_that_no_line_can_have_neither_overflows_nor_enters_the_kept_text() {
    let text = format!("User-agent: b\nDisallow: /a\n{}Allow: /", " ".repeat(300));
    let names = ["", "a b", "a1", "a#", "a,c", "a\nallow:*a"];
    let alone = names.map(|name| Agent::new(name).unwrap().ignoring_star());
    for agent in alone.into_iter().flat_map(|agent| [agent, agent.or("b").unwrap()]) {
        for &dialect in Dialect::ALL {
            let options = Options::new().with_dialect(dialect);
            let scenario = Scenario { agent, options, ..scenario(&*text) };
            assert_core_answers(&scenario, &model::answers(&scenario), 64);
        }
    }
}

#[test]
fn a_long_line_is_skipped_unless_it_may_concern_the_agent() {
    let filler = "x".repeat(1000);
    for (line, overflows) in [
        (format!("# {filler}"), false),
        (format!("<p>{filler}"), false),
        (format!("Noindex: /{filler}"), false),
        (format!("Sitemap: /{filler}"), false),
        (format!("User-agent: other\nDisallow: /{filler}"), false),
        (format!("User-agent: {filler}"), false),
        (format!("User-agent: {filler}, bot"), true),
        (format!("Disallow: /{filler}"), true),
        (format!("{}Disallow: /", " ".repeat(1000)), true),
    ] {
        let scenario = scenario(format!("User-agent: *\nDisallow: /a\n{line}\nAllow: /a/b"));
        let mut buffer = [0; Stream::MIN_BUFFER];
        let kept = stream(&scenario, &mut buffer, 64);
        assert_eq!(kept.has_overflowed(), overflows, "{line}");
        assert_eq!(kept.lost_sitemaps(), usize::from(line.starts_with("Sitemap")));
        assert_kept_answers(&scenario, &model::answers(&scenario), &kept);
    }
}

#[test]
fn a_stream_is_done_at_the_size_limit_and_on_utf16() {
    let options = Options::new().with_size_limit(30);
    let texts: [(&[u8], _); 2] = [
        (b"User-agent: *\nAllow: /\nDisallow: /a", (true, false)),
        (b"\xFF\xFEU\0\n", (false, true)),
    ];
    for (text, notes) in texts {
        let mut buffer = [0; Stream::MIN_BUFFER];
        let mut stream = Stream::new_with(&mut buffer, &Agent::ANY, &options).unwrap();
        assert!(!stream.is_done());
        stream.feed(text, |_| {});
        assert!(stream.is_done());
        let kept = stream.finish(|_| {});
        assert_eq!((kept.is_truncated(), kept.is_utf16()), notes);
        assert_eq!(kept.is_allowed("/a"), !kept.is_utf16());
    }
}

#[test]
fn a_tiny_buffer_is_refused() {
    let error = Stream::new(&mut [0; Stream::MIN_BUFFER - 1], &Agent::ANY).unwrap_err();
    assert!(error.to_string().contains("256 bytes"));
}

/// Devices hold this text in flash. The sample must never be changed.
#[test]
fn a_stored_kept_text_still_opens() {
    let stored = include_bytes!("stored/kept-text.txt");
    let agent = Agent::new("Bot").unwrap().ignoring_star();
    for &dialect in Dialect::ALL {
        let table = robotgate_core::Table::<4>::parse_with(
            stored,
            &agent,
            &Options::new().with_dialect(dialect),
        );
        assert_eq!(
            ["/cart", "/cart/help", "/a.pdf"].map(|url| table.is_allowed(url)),
            [false, true, false]
        );
        assert_eq!(table.terms().crawl_delay().unwrap().as_millis(), 2500);
    }
    let text =
        "User-agent: bot\nDisalow: /cart\nAllow: /cart/help\nDisallow: /*.pdf$\nCrawl-delay: 2.5";
    let mut buffer = [0; Stream::MIN_BUFFER];
    assert_eq!(stream(&Scenario { agent, ..scenario(text) }, &mut buffer, 64).text(), stored);
}
