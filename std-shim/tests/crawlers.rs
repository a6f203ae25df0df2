//! Known crawlers, names in headers, and files that were not understood.

use robotgate::crawlers::{Crawler, Purpose};
use robotgate::{Dialect, Options, Problem, Robots, text, user_agent};

#[test]
fn each_crawler_is_found_by_its_own_name() {
    for crawler in Crawler::ALL {
        assert_eq!(Crawler::find(&crawler.name().to_uppercase()), Some(crawler));
        assert_eq!(crawler.agent().names().next(), Some(crawler.name()));
        assert_eq!(crawler.dialect() == Dialect::Google, crawler.operator() == "Google");
        assert!(
            Purpose::ALL.contains(&crawler.purpose()) && crawler.page().starts_with("https://")
        );
    }
    assert_eq!(Crawler::find("GPT"), None);
}

#[test]
fn a_crawler_with_no_group_obeys_that_of_its_fallback() {
    for (name, fallback) in [
        ("Applebot", "Googlebot"),
        ("Google-CloudVertexBot", "Googlebot"),
        ("GoogleOther-Image", "GoogleOther"),
        ("GoogleOther-Video", "GoogleOther"),
        ("YandexBot", "Yandex"),
        ("YandexImages", "Yandex"),
    ] {
        let agent = Crawler::find(name).unwrap().agent();
        let file = format!("User-agent: *\nAllow: /\nUser-agent: {fallback}\nDisallow: /\n");
        assert!(!Robots::parse(&file).for_agent(&agent).is_allowed("/"), "{name}");
        let with_own_group = format!("{file}User-agent: {name}\nAllow: /");
        assert!(Robots::parse(with_own_group).for_agent(&agent).is_allowed("/"), "{name}");
    }
}

#[test]
fn the_longest_name_in_a_header_that_has_a_group_wins() {
    let names = ["Kite", "Scrapy", "Slurp", "Big Kite Reader", "Googlebot", "Chrome", "info"];
    let robots =
        Robots::parse(names.map(|name| format!("User-agent: {name}\nAllow: /\n")).concat());
    let chrome = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) \
        Chrome/131.0.0.0 Safari/537.36";
    for (header, name) in [
        (&*format!("{chrome} kite"), "kite"),
        (chrome, "*"),
        ("Scrapy/2.19 (Kite)", "Scrapy"),
        ("curl/8.1 (Kite)", "Kite"),
        ("Acme Kite/1.0", "Kite"),
        ("The Big Kite Reader/3 Scrapy/2", "Big Kite Reader"),
        ("Mozilla/5.0 (compatible; Yahoo! Slurp; http://help.test/slurp)", "Slurp"),
        ("Kite+(+https://kite.test)", "Kite"),
        ("Kites/1.0 (+https://a.test/Kite; info@a.test)", "*"),
        ("Mozilla/5.0 (compatible; Googlebot-Image/1.0)", "Googlebot"),
    ] {
        let agent = user_agent::resolve(header, &robots.document());
        assert_eq!((&*agent.to_string(), agent.follows_star()), (name, true), "{header}");
    }
    let ads = format!("{chrome} (compatible; AdsBot-Google-Mobile)");
    assert!(!user_agent::resolve(&ads, &robots.document()).follows_star());
}

#[test]
fn a_header_is_told_from_a_name() {
    for header in [
        "Kite Crawler libwww/5.0",
        "curl/8.1 Kite/1.0",
        "curl/8.1 (Kite)",
        "Kite 1.0",
        "User-Agent: Kite",
    ] {
        assert!(user_agent::doubt(header).is_some_and(|it| it.contains("header")), "{header}");
    }
    for name in ["", "Kite/1.0", "Kite/1.0 (+https://a.test/bot)", "Big Kite", "A/1, B/2"] {
        assert!(!user_agent::doubt(name).is_some_and(|it| it.contains("header")), "{name}");
    }
}

#[test]
fn a_file_that_was_not_understood_has_a_problem() {
    for (file, problem) in [
        (&b"\"User-agent: *\"\n\"Disallow: /a\""[..], Some(Problem::NoRules)),
        (b"User-agent: *\n- Disallow: /a", Some(Problem::NoRules)),
        (b"Disallow: /a", Some(Problem::NoRules)),
        (b"https://a.test/1\nhttps://a.test/2", Some(Problem::NoRules)),
        (b"{\\rtf1\\ansi\nUser-agent: *\\\nDisallow: /a\\\n}", Some(Problem::RichText)),
        (b"<html>Not found", Some(Problem::Html)),
        (b"U\0s\0e\0r\0", Some(Problem::Utf16)),
        (b"\x1F\x8B\x08\0", Some(Problem::Format("gzip"))),
        (b"\x01\x02", Some(Problem::Binary)),
        (b"", None),
        (b"\xEF\xBB\xBF \n # caf\xE9\n\xC2\xA0", None),
        (b"Sitemap: https://a.test/s.xml", None),
        (b"User-agent: *\nCrawl-delay: 1", None),
        (b"Hello\nUser-agent: *\nDisallow:", None),
    ] {
        assert_eq!(Robots::parse(file).problem(), problem, "{}", text::escape(file));
    }
    let strict = Options::new().with_dialect(Dialect::Strict);
    assert_eq!(Robots::parse_with(b"\xFF\xFEU\0", &strict).problem(), Some(Problem::Utf16));
}

#[test]
fn a_name_may_be_all_digits() {
    let robots = Robots::parse("User-agent: 008\nDisallow: /");
    for header in ["008", "Mozilla/5.0 (compatible; 008/0.83)"] {
        assert_eq!(user_agent::resolve(header, &robots.document()).to_string(), "008");
    }
}

#[test]
fn core_knows_every_crawler_of_the_table_by_name() {
    for crawler in Crawler::ALL {
        let with_word = format!("{} mobile", crawler.name());
        assert_eq!(
            robotgate::Agent::new(&with_word),
            Err(robotgate::AgentError::ExtraWords),
            "{with_word}"
        );
    }
}

#[test]
fn a_name_that_is_one_slip_from_a_known_one_is_doubted() {
    assert!(user_agent::doubt("GPTbott").is_some_and(|it| it.contains("`GPTBot`")));
    assert_eq!(["gptbot", "Kite", "Omgili"].map(user_agent::doubt), [None, None, None]);
}
