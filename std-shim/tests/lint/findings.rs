//! For each kind, files that have the fault and files that nearly do.

use robotgate::lint::Kind;
use robotgate::{Dialect, Options, Robots};

use crate::{file, kinds, star};

/// `lines` after a star group that disallows two paths.
fn shop(lines: &str) -> Vec<u8> {
    star(&format!("Disallow: /account¦Disallow: /basket¦{lines}"))
}

/// A file whose only group is for `name`.
fn agent(name: &str) -> Vec<u8> {
    file(&format!("User-agent: {name}¦Disallow: /a"))
}

fn utf16(bom: &str) -> Vec<u8> {
    format!("{bom}User-agent: *").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Many groups that one crawler could obey at once, each with its own names.
fn related_groups(count: usize) -> Vec<u8> {
    (0..count).flat_map(|n| file(&format!("User-agent: bot/{n}¦Disallow: /a¦"))).collect()
}

/// Files with just this finding, and near misses with none at all.
#[expect(clippy::too_many_lines, reason = "it is a table")]
fn cases(kind: Kind) -> (Vec<Vec<u8>>, Vec<Vec<u8>>) {
    let each = |make: fn(&str) -> Vec<u8>, faults: &[&str], misses: &[&str]| {
        (faults.iter().map(|it| make(it)).collect(), misses.iter().map(|it| make(it)).collect())
    };
    let long_rule = |len| star(&format!("Disallow: /{}", "a".repeat(len)));
    match kind {
        Kind::Html => each(
            file,
            &["<!DOCTYPE html>¦<p>Not found¦color: red", "User-agent: *<br />"],
            &["# <html>", "User-agent: *¦Disallow: /<id>"],
        ),
        Kind::NotRobotsTxt => (
            vec![
                b"\x1F\x8B\x08\0\0\0\0\0".into(),
                file(r"{\rtf1\ansi¦User-agent: *\¦Disallow: /a}"),
                file(&"Some prose¦".repeat(21)),
            ],
            vec![vec![], file(&"# Some prose¦".repeat(21))],
        ),
        Kind::Utf16 => (vec![utf16("\u{FEFF}"), utf16("")], vec![file("\u{FEFF}User-agent: *")]),
        Kind::TooLarge => (vec![vec![b'\n'; 512_001]], vec![vec![b'\n'; 512_000]]),
        Kind::InvalidUtf8 => {
            (vec![b"User-agent: *\nDisallow: /caf\xE9".into()], vec![star("Disallow: /café")])
        }
        Kind::InvisibleCharacter => each(
            star,
            &["Disallow:\u{A0}/a", "\u{FEFF}Disallow: /a", "ï»¿Disallow: /a", "Dis\u{AD}allow: /a"],
            &["Disallow:\t/a # \u{A0}", "\u{A0}", "Disallow: /می\u{200C}رود"],
        ),
        Kind::LocalSitemap => each(
            file,
            &[
                "Sitemap: http://LocalHost:3000/s",
                "Sitemap: http://10.0.0.1/s",
                "Sitemap: http://[::1]/s",
            ],
            &["Sitemap: https://localhost.example/s", "Sitemap: http://8.8.8.8/s"],
        ),
        Kind::MissedSignal => each(
            star,
            &[
                "Disallow:¦User-agent: Kite¦Disallow: /a¦¦Content-Signal: ai-train=no",
                "Content-Usage: train-ai=n¦Allow: /¦User-agent: GPTBot¦Disallow: /a",
            ],
            &[
                "Disallow:¦User-agent: Kite¦Content-Signal: ai-train=no¦Disallow: /a",
                "Content-Usage: train-ai=n¦Allow: /¦User-agent: GPTBot¦Disallow: /",
            ],
        ),
        Kind::CurlyQuote => each(star, &["Disallow: “/a”"], &["Disallow: /l’eau"]),
        Kind::MisspelledField => each(
            star,
            &[
                "Dissallow: /a",
                "Disallop: /a",
                "Crawl delay: 1",
                "Alolw: /a",
                "User=agent: a",
                "User agent: a",
            ],
            &["DISALLOW : /a"],
        ),
        Kind::UnknownField => each(
            star,
            &["Colour: red", "Disallow-images: /a", "Follow: /a"],
            &["Host: a.example¦License: https://a.example/l¦Clean-param: a&b /c"],
        ),
        Kind::Noindex => each(star, &["Noindex: /a", "NOFOLLOW: /a"], &["Disallow: /noindex"]),
        Kind::MissingColon => each(
            star,
            &[
                "Disallow /a",
                "Disallow：/a",
                "Disallow=/a",
                "Disallow",
                "Sitemap https://a.example/",
            ],
            &["Disallow:/a"],
        ),
        Kind::SeveralRecords => each(
            file,
            &["User-agent: * Disallow: /a", "User-agent: *¦Disallow: /aDisallow: /b"],
            &["User-agent: *¦Disallow: /wiki/Sitemap:Old"],
        ),
        Kind::UnreadableLine => each(
            star,
            &[
                "Allow all crawlers",
                "/private",
                "https://a.example/sitemap.xml",
                "<!-- cached -->",
                "// Disallow: /a",
            ],
            &["  # Allow all crawlers¦ \t"],
        ),
        Kind::LongLine => (vec![long_rule(16_653)], vec![long_rule(16_652)]),
        Kind::RuleBeforeAgent => {
            each(file, &["Disallow: /a¦Disallow: /b"], &["Sitemap: https://a.example/s"])
        }
        Kind::TermBeforeAgent => each(file, &["Crawl-delay: 1"], &["Host: a.example"]),
        Kind::JoinedAgents => each(
            star,
            &[
                "Crawl-delay: 1¦¦User-agent: a¦Disallow: /a",
                "Sitemap: https://a.example/s¦User-agent: a¦Disallow: /a",
            ],
            &[
                "User-agent: a¦Crawl-delay: 1¦Disallow: /a",
                "Crawl-delay: 1¦Disallow:¦User-agent: a¦Disallow: /a",
                "Crawl-delay: 1¦User-agent: *¦Disallow: /a",
                "Crawl-delay: 1¦User-agent: a¦Disallow:",
            ],
        ),
        Kind::InvalidAgent => each(
            agent,
            &["", "*bot", "Googlebot Image", "Mozilla/5.0 (compatible; a, b)"],
            &["*", "Googlebot-Image", "Googlebot/2.1", "Googlebot*"],
        ),
        Kind::AgentList => each(agent, &["a, b"], &["Bot/1.0 (news, video)", "Bot/1.0 [a,b]"]),
        Kind::ShortenedAgent => {
            each(agent, &["MJ12bot", "Sogou web spider", "360Spider"], &["ia_archiver", "Bot 1.0"])
        }
        Kind::BlocksEverything => each(
            star,
            &["Disallow: /", "Disallow: *", "Disallow: /*$"],
            &["Disallow: /$", "Disallow: /¦Allow: /a", "Disallow:¦User-agent: a¦Disallow: /"],
        ),
        Kind::UnmatchablePattern => each(
            star,
            &["Disallow: a/", "Allow: https://a.example/b", "Disallow: \"/a\""],
            &["Disallow: *.pdf", "Disallow:"],
        ),
        Kind::MisplacedDollar => each(star, &["Disallow: /a$/b"], &["Disallow: /a$"]),
        Kind::SeveralPaths => each(
            star,
            &["Disallow: /a /b", "Disallow: /a,/b", "Disallow: *.gif, *.png"],
            &["Disallow: /a,b", "Disallow: /*,*", "Disallow: /a,*.htm"],
        ),
        Kind::SpaceInPattern => each(star, &["Disallow: /a b"], &["Disallow: /a%20b # c"]),
        Kind::FragmentInPattern => {
            each(star, &["Disallow: /a#top"], &["Disallow: /a #top", "Disallow: /a# old"])
        }
        Kind::CancelledRule => each(
            star,
            &[
                "Allow: /¦¦User-agent: *¦Disallow: /",
                "Allow: /¦User-agent: a¦User-agent: *¦Disallow: /",
                "Disallow: /¦Allow: /*",
                "Disallow: /%7Ea¦Allow: /~a",
            ],
            &["Allow: /¦User-agent: a¦Disallow: /", "Disallow: /a¦Allow: /a$"],
        ),
        Kind::DuplicateRule => each(
            star,
            &["Disallow: /a¦Disallow: /a", "Disallow: /a¦User-agent: *¦Disallow: /b¦Disallow: /a"],
            &[
                "Disallow: /a¦Disallow: /A",
                "Disallow: /a¦User-agent: a¦Disallow: /a",
                // Google's parser tells these apart.
                "Disallow: /~a¦Disallow: /%7Ea",
            ],
        ),
        Kind::RedundantRule => each(
            star,
            &[
                "Disallow: /a¦Disallow: /a/*.pdf",
                "Disallow: /a*¦Disallow: /a",
                "Disallow: /a¦Allow: /b",
            ],
            &[
                "Disallow: /a¦Allow: /a/b¦Disallow: /a/b/c",
                "Disallow: /a¦Allow: /*.css¦Disallow: /a/private",
                "Disallow: /a¦Disallow: /a/b/c¦User-agent: *¦User-agent: a¦Allow: /a/b",
                "Allow: /¦Disallow: /a",
                "Allow: /a¦User-agent: a¦Disallow: /",
            ],
        ),
        Kind::BlockedAssets => each(
            star,
            &["Disallow: /*.css$", "Disallow: *.js", "Disallow: /js/", "Disallow: /wp-includes"],
            &[
                "Disallow: /*.json",
                "Disallow: /js/¦Allow: /*.js",
                "Disallow: /js/¦User-agent: Googlebot",
            ],
        ),
        Kind::RelativeSitemap => each(
            file,
            &["Sitemap: /s.xml", "Sitemap: a.example/s.xml", "Sitemap: https:///s.xml"],
            &["Sitemap: HTTP://a.example/s.xml"],
        ),
        Kind::MalformedValue => each(
            star,
            &[
                "Crawl-delay: 5s",
                "Request-rate: 5",
                "Visit-time: 2500-0100",
                "Content-Signal: search=yes, ai-train=maybe",
                "Content-Usage: train-ai=no",
                "Sitemap:",
            ],
            &[
                "Crawl-delay: .5¦Request-rate: 1/5s¦Visit-time: 23:00-01:00",
                "Content-Signal: search=yes, ai-train=no¦Content-Usage: /a train-ai=n",
            ],
        ),
        Kind::TooComplex => (vec![related_groups(2_000)], vec![related_groups(100)]),
        Kind::GarbledText => each(
            shop,
            &["Disallow: /cafÃ©/menÃ¼", "Disallow: /æ—¥æœ¬", "Disallow: /æ\u{97}¥æ\u{9C}¬"],
            &["Disallow: /café/menü", "Disallow: /SÃO", "Disallow: /日本 # cafÃ©"],
        ),
        Kind::ConflictMarker => each(shop, &["<<<<<<< HEAD", ">>>>>>> topic"], &["# <<<<<<< HEAD"]),
        Kind::Template => each(
            shop,
            &["{{ if .Live }}", "{%- else %}", "<% end %>", "@if (live)", "<#if live>", "{# x #}"],
            &["# made from {{ name }}", "Disallow: /{id}", "Disallow: /*/{{url}}$"],
        ),
        Kind::InvalidComment => each(
            shop,
            &["# robotgate: allow no-such-name", "Disallow: /c # robotgate: ignore"],
            &["# checked with robotgate: fine", "#robotgate: allow noindex,html # why"],
        ),
        Kind::DroppedRules => each(
            shop,
            &[
                "User-agent: bingbot¦Crawl-delay: 5",
                "User-agent: Yandex¦Crawl-delay: 5",
                "User-agent: ExampleBot¦Crawl-delay: 5",
                "User-agent: GPTBot¦Allow: /",
                "User-agent: Googlebot¦Allow: /*.js",
                "User-agent: GPTBot¦User-agent: CCBot¦Disallow: /basket¦Disallow: /news",
                "User-agent: Googlebot¦Allow: /¦Disallow: /news",
            ],
            &[
                "User-agent: bingbot¦Crawl-delay: 5¦Disallow: /account¦Disallow: /basket",
                "User-agent: Googlebot¦Disallow: /a¦Disallow: /b",
                "User-agent: Googlebot¦Disallow:",
                "User-agent: a¦Disallow: /¦User-agent: a¦Crawl-delay: 5",
                "User-agent: AdsBot-Google¦Crawl-delay: 5",
                "User-agent: GPTBot¦Disallow: /",
                "User-agent: AdsBot-Google¦Disallow: /news",
            ],
        ),
        Kind::MisspelledAgent => each(
            shop,
            &["User-agent: CaludeBot¦Disallow: /", "User-agent: Google_Extended/1.0¦Disallow: /"],
            &[
                "User-agent: CaludeBot¦User-agent: claudebot¦Disallow: /",
                "User-agent: GPTBot*¦Disallow: /",
                "User-agent: Pingbot¦User-agent: aipbot¦Disallow: /",
            ],
        ),
        Kind::BlockedSearchEngine => each(
            shop,
            &[
                "User-agent: Googlebot¦Disallow: /*",
                "User-agent: Slurp¦User-agent: Bingbot¦Disallow: /",
            ],
            &[
                "User-agent: Googlebot¦Disallow: /¦Allow: /$",
                "User-agent: Google-Extended¦Disallow: /",
            ],
        ),
        Kind::BlockedSearchCrawler => each(
            shop,
            &["User-agent: Googlebot-Image¦Disallow: /", "User-agent: Yandex¦Disallow: /"],
            &["User-agent: ExampleBot¦Disallow: /"],
        ),
        Kind::RegexSyntax => each(
            shop,
            &[
                "Disallow: /item/[a-z]+",
                "Disallow: /[^x]",
                "Disallow: /*.(gif|png)$",
                "Disallow: /users/.*",
                "Disallow: /search?q=.*",
                r"Disallow: /find\?",
            ],
            &["Disallow: /*filter[0]", "Disallow: /.*", "Disallow: /index.*", "Disallow: /x_(y)|z"],
        ),
        Kind::BlockedSitemap => each(
            shop,
            &["Sitemap: https://a.example/account/map.xml"],
            &["Sitemap: https://a.example/account/map.xml¦Allow: /account/map.xml"],
        ),
        Kind::MisspelledSignal => each(
            shop,
            &[
                "Content-Signal: search=yes, ai_train=no",
                "Content-Signal: ai-training=no",
                "Content-Signal: train-ai=no",
                "Content-Usage: ai-train=n",
                "Content-Usage: train-genia=n",
            ],
            &[
                "Content-Signal: AI-Train=no, translate=no",
                "Content-Usage: train-ai=n",
                "Content-Usage: ad=n, bot=n, ai=n",
            ],
        ),
        _ => panic!("{kind} has no cases"),
    }
}

#[test]
fn each_kind_fires_on_its_faults_and_not_on_near_misses() {
    for &kind in Kind::ALL {
        let (faults, misses) = cases(kind);
        let start = |text: &[u8]| text[..text.len().min(120)].escape_ascii().to_string();
        for text in faults {
            assert_eq!(kinds(&text), [kind], "{}", start(&text));
        }
        for text in misses {
            assert_eq!(kinds(&text), [], "near miss of {kind}: {}", start(&text));
        }
    }
}

#[test]
fn the_file_that_wordpress_serves_is_clean() {
    let text = "Disallow: /wp-admin/¦Allow: /wp-admin/admin-ajax.php¦¦Sitemap: https://a.example/wp-sitemap.xml¦";
    assert_eq!(kinds(star(text)), []);
}

#[test]
fn a_finding_points_at_its_fault_and_at_the_other_record() {
    let text = "\u{FEFF}User-agent: *\r\nAllow: /\r\n\r\nUser-agent: *\r\nDisallow: / # closed";
    let report = Robots::parse(text).lint();
    let [finding] = report.findings() else { panic!("{report:?}") };
    assert_eq!((finding.line(), &text[finding.span()]), (5, "Disallow: /"));
    assert_eq!(&text[finding.related_span().unwrap()], "Allow: /");
}

#[test]
fn groups_are_formed_as_the_dialect_forms_them() {
    let text = "User-agnet: a\nDisallow: /a";
    let google = Options::new().with_dialect(Dialect::Google);
    assert_eq!(kinds(text), [Kind::MisspelledField]);
    assert_eq!(Robots::parse_with(text, &google).lint().count(Kind::RuleBeforeAgent), 1);
}

#[test]
fn names_read_back() {
    for &kind in Kind::ALL {
        assert_eq!(Kind::find(kind.as_str()), Some(kind));
    }
    assert_eq!(Kind::find("no-such-name"), None);
}

#[test]
fn every_space_that_only_the_lenient_dialect_trims_is_reported() {
    for space in ('\u{2000}'..='\u{200F}').chain(['\u{202F}', '\u{205F}', '\u{3000}']) {
        assert_eq!(kinds(star(&format!("Disallow: /a{space}"))), [Kind::InvisibleCharacter]);
    }
}

#[test]
fn a_line_of_equals_signs_is_a_marker_only_in_a_conflict() {
    assert_eq!(kinds(star("=======")), [Kind::UnreadableLine]);
    let conflict = star("<<<<<<< a¦Disallow: /a¦=======¦Disallow: /a¦>>>>>>> b");
    assert_eq!(kinds(conflict), [Kind::ConflictMarker; 3]);
}

#[test]
fn a_name_that_was_meant_for_a_known_crawler_gets_the_right_one() {
    for (written, meant) in [
        ("Perplexity\u{2011}User", "Perplexity-User"),
        ("Google Extended", "Google-Extended"),
        ("__usage_ai_training", "__usage_ai-training"),
        ("usage-ai-training", "__usage_ai-training"),
        ("OpenAI", "GPTBot"),
        ("Claude", "ClaudeBot"),
        ("Common Crawl", "CCBot"),
    ] {
        let report = Robots::parse(agent(written)).lint();
        let found = report.findings().iter().find(|it| it.kind() == Kind::MisspelledAgent);
        assert_eq!(found.expect(written).fix().unwrap().replacement(), meant.as_bytes());
    }
}
