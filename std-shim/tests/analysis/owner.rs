//! Judging each crawler in its own dialect.

use robotgate::analysis::Reach;
use robotgate::analysis::owner::{Readings, Section};
use robotgate::{Agent, Dialect, Robots};

fn read(text: &str) -> Readings {
    Readings::by_crawler(Robots::parse(text))
}

fn agents<const N: usize>(names: [&str; N]) -> [Agent; N] {
    names.map(|name| Agent::new(name).unwrap())
}

/// Whom each section is for, and in which dialect.
fn headings(sections: &[Section]) -> Vec<String> {
    let heading = |it: &Section| {
        let apart = if it.is_google_apart { ", apart" } else { "" };
        format!("{} in {}{apart}", it.names().collect::<Vec<_>>().join(" "), it.dialect)
    };
    sections.iter().map(heading).collect()
}

#[test]
fn a_crawler_is_googles_by_its_own_name() {
    let file = read("");
    for agent in agents(["googlebot-image", "FeedFetcher-Google", "Googlebot,Other"]) {
        assert_eq!(file.of(&agent).options().dialect(), Dialect::Google, "{agent}");
    }
    for agent in agents(["*", "Applebot", "Other,Googlebot", "Google Page Speed"]) {
        assert_eq!(file.of(&agent).options().dialect(), Dialect::Lenient, "{agent}");
    }
}

#[test]
fn google_reads_nothing_past_the_limit_and_nothing_in_utf_16() {
    let text = "User-agent: *\nDisallow-all: /\nAllow: /past-the-limit";
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, reach) in [(text.as_bytes().to_vec(), Reach::None), (utf16, Reach::All)] {
        let file = Readings::parse(bytes, None, 40);
        let reaches = file.map_rules(&agents(["A", "Googlebot", "B"]), |it| it.reach());
        assert_eq!(reaches, [Reach::All, reach, Reach::All]);
    }
}

#[test]
fn googles_crawlers_are_under_star_unless_they_fare_otherwise() {
    for (new, wanted) in [
        ("User-agent: *\nDisallow: /a", &["* in lenient"][..]),
        ("User-agent: *\nDisllow: /a", &["* in lenient, apart"]),
        ("User-agent: *\nDisallow-all: /a", &["* in google, apart"]),
        ("User-agent: A, GoogleOther-Image\nDisallow: /", &["A in lenient"]),
        (
            "User-agent: Google Page Speed\nDisallow: /",
            &["Google Page Speed in lenient", "Google in google"],
        ),
        (
            "Sitemap: https://a.example/s\nUser-agent: A\nUser-agent: Google-Extended\nDisallow: /",
            &["A in lenient", "Google-Extended in google", " in lenient"],
        ),
    ] {
        assert_eq!(headings(&read("").diff(&read(new))), wanted, "{new}");
    }
}

#[test]
fn a_diff_for_some_agents_lists_the_sites_records_once() {
    let new = read("Sitemap: https://a.example/s\nUser-agent: *\nDisallow: /a");
    let sections = read("").diff_for(&new, &agents(["A", "Googlebot"]));
    assert_eq!(headings(&sections), ["Googlebot in google", "A in lenient", " in lenient"]);
}
