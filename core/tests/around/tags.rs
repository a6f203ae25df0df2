use robotgate_core::tags::{Directives, Effect, Flag, ImagePreview, Tags};
use robotgate_core::{Agent, Signals};

fn of_headers(agent: &str, values: &[&str]) -> Tags {
    let agent: Agent = agent.parse().unwrap();
    values.iter().flat_map(Directives::of_header).filter(|it| it.applies_to(&agent)).collect()
}

fn flags(tags: Tags) -> String {
    tags.flags().map(Flag::as_str).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_flag_is_read_in_any_case() {
    let all = "noindex nofollow noarchive nosnippet notranslate noimageindex indexifembedded \
               noai noimageai";
    for name in all.split(' ') {
        assert_eq!(flags(of_headers("a", &[&name.to_uppercase()])), name);
    }
}

#[test]
fn a_header_sets_the_flags_meant_for_the_crawler() {
    for (value, expected) in [
        ("all, index, follow", ""),
        ("None", "noindex nofollow"),
        ("noindex, index, all", "noindex"),
        ("noodp noindex;nofollow", "noindex nofollow"),
        ("BOT : noindex, nofollow", "noindex nofollow"),
        ("other: noindex, nofollow", ""),
        ("X-Robots-Tag: noindex", "noindex"),
        ("bot-news: noindex", ""),
        ("noai, other: noindex, bot: nofollow, robots: noarchive", "nofollow noarchive noai"),
        ("other web spider: nocache, noindex", ""),
        ("max-snippet: 5, noindex", "noindex"),
        ("max-snippet: many, noindex", "noindex"),
        ("max-audio-preview: none, future: 5, noai", "noai"),
        ("max-image-preview:none", ""),
        ("max-image-preview none", ""),
        ("unavailable_after: Wed, noindex", "noindex"),
        ("unavailable_after: Wed, 03 Dec 2025 13:09:53 GMT, noindex", "noindex"),
    ] {
        assert_eq!(flags(of_headers("bot", &[value])), expected, "{value}");
    }
}

#[test]
fn general_and_named_rules_add_up_to_the_most_restrictive() {
    let tags = of_headers(
        "bot-news,bot",
        &[
            "other: max-snippet:1",
            "max-snippet:50, max-video-preview:-1, max-image-preview:large",
            "bot: max-snippet:-1, max-image-preview:STANDARD, unavailable_after: 2030-01-01",
            "bot-news: max-snippet:80, unavailable_after: Sunday, 06-Nov-94 08:49:37 GMT",
        ],
    );
    assert_eq!(tags.max_snippet(), Some(50));
    assert_eq!(tags.max_video_preview(), None);
    assert_eq!(tags.max_image_preview(), Some(ImagePreview::Standard));
    assert_eq!(tags.unavailable_after(), Some(784_111_777));
    assert_eq!(of_headers("bot", &["max-snippet:50, nosnippet"]).max_snippet(), Some(0));
}

#[test]
fn void_directives_are_listed_as_written() {
    let content = "NOODP , max-snippet:-2, a: none, max-video-preview: 7, unavailable_after:";
    let found: Vec<_> = Directives::of_meta("Robots", content)
        .map(|it| (str::from_utf8(it.text()).unwrap(), it.effect()))
        .collect();
    let expected = [
        ("NOODP", Effect::Unknown),
        ("max-snippet:-2", Effect::BadValue),
        ("a: none", Effect::Unknown),
        ("max-video-preview: 7", Effect::MaxVideoPreview(7)),
        ("unavailable_after:", Effect::BadValue),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_meta_tag_is_for_the_crawler_that_it_names() {
    let agent = Agent::new("Bot").unwrap();
    let applies = |name| Directives::of_meta(name, "none").all(|it| it.applies_to(&agent));
    assert_eq!(["ROBOTS", " bot ", "other", ""].map(applies), [true, true, false, false]);
}

#[test]
fn no_junk_hides_a_directive_after_the_next_comma() {
    let pieces = [":", ",", " ", "-1", "7", "é", "Wed", "max-snippet", "unavailable_after", "x"];
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..5000 {
        let junk: String = (0..rng.usize(..9)).map(|_| rng.choice(pieces).unwrap()).collect();
        let value = format!("{junk},noindex");
        for directives in [Directives::of_header(&value), Directives::of_meta("robots", &value)] {
            assert!(directives.clone().all(|it| !it.text().is_empty()), "{value}");
            assert_eq!(directives.last().unwrap().effect(), Effect::Flag(Flag::NoIndex), "{value}");
        }
    }
}

#[test]
fn a_directive_names_its_crawler_and_is_shown_as_pages_write_it() {
    let header = "max-image-preview:LARGE, OtherBot: NoFollow";
    let crawlers: Vec<_> = Directives::of_header(header).map(|it| it.crawler()).collect();
    assert_eq!(crawlers, [None, Some(&b"OtherBot"[..])]);

    let tags = of_headers("otherbot", &[header]);
    assert!(tags.may_index() && !tags.may_follow());
    assert_eq!(tags.flags().next().unwrap().to_string(), "nofollow");
    assert_eq!(tags.max_image_preview().unwrap().to_string(), "large");
}

fn effects(name: &str, content: &str) -> Vec<Effect> {
    let directives = Directives::of_meta(name, content).filter(|it| it.applies_to(&Agent::ANY));
    directives.map(|it| it.effect()).collect()
}

#[test]
fn noml_and_nocache_are_flags() {
    assert_eq!(effects("robots", "NoML, nocache"), [Flag::NoMl, Flag::NoCache].map(Effect::Flag));
}

#[test]
fn a_reservation_is_for_every_crawler() {
    assert_eq!(effects("TDM-Reservation", " 1 "), [Effect::Flag(Flag::TdmReservation)]);
    assert_eq!(effects("tdm-reservation", "0"), [Effect::NoRestriction]);
    assert_eq!(effects("tdm-reservation", "yes ::"), [Effect::BadValue; 2]);
}

#[test]
fn a_header_carries_signals() {
    let first = |name, value: &'static str| {
        Signals::of_header(name, value.as_bytes())?.next().map(|it| (it.key(), it.permits()))
    };
    assert_eq!(first("Content-Usage", " train-ai=n"), Some(("train-ai", false)));
    assert_eq!(first("content-signal", "search=yes"), Some(("search", true)));
    assert_eq!(first("Content-Type", "search=yes"), None);
}
