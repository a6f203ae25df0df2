//! Each fix gives the file that was meant, and `Robots::fix` applies those that it may.

use fastrand::Rng;
use robotgate::lint::{self, FixError, Fixes, Kind};
use robotgate::{Agent, Dialect, Options, Robots};

use crate::{apply, file, kinds};

/// Lines under `User-agent: *`, before and after the fix.
const FIXES: &[(&str, &str)] = &[
    ("Dissallow: /a", "Disallow: /a"),
    ("Crawl_delay: 1", "Crawl-delay: 1"),
    ("Disallow /a", "Disallow: /a"),
    ("Disallow; /a", "Disallow: /a"),
    ("Disallow：/a", "Disallow: /a"),
    ("Disallow:\u{A0}/a", "Disallow: /a"),
    ("Disallow: /a\u{A0}\u{200B}", "Disallow: /a"),
    ("Disallow: “/a”", "Disallow: /a"),
    ("Disallow: '/a'", "Disallow: /a"),
    ("Disallow: /a<br>", "Disallow: /a"),
    ("Disallow: /a \tAllow: /a/b # d", "Disallow: /a\nAllow: /a/b # d"),
    ("Crawl-delay: 1 Disallow: /a Disallow: /c", "Crawl-delay: 1\nDisallow: /a\nDisallow: /c"),
    ("keep out", "# keep out"),
    ("https://a.example/sitemap.xml", "Sitemap: https://a.example/sitemap.xml"),
    ("User-agent: a, b", "User-agent: a\nUser-agent: b"),
    ("Disallow: a", "Disallow: /a"),
    ("Disallow: ./a", "Disallow: /a"),
    ("Disallow: .pdf", "Disallow: /*.pdf"),
    ("Disallow: https://a.example/b?c", "Disallow: /b?c"),
    ("Disallow: /a, /b", "Disallow: /a\nDisallow: /b"),
    ("Disallow: /a b", "Disallow: /a%20b"),
    ("Disallow: /a\nDisallow: /a\nDisallow: /b", "Disallow: /a\nDisallow: /b"),
    ("Sitemap: //a.example/s", "Sitemap: https://a.example/s"),
    (
        "Crawl-delay: 1\n\nUser-agent: a\nDisallow: /",
        "Crawl-delay: 1\nDisallow:\n\nUser-agent: a\nDisallow: /",
    ),
];

fn after_first_fix(text: &str) -> Option<String> {
    let report = Robots::parse(text).lint();
    Some(String::from_utf8(apply(report.findings()[0].fix()?, text.as_bytes())).unwrap())
}

#[test]
fn a_fix_leaves_a_clean_file_with_the_same_line_ends() {
    for (before, after) in FIXES {
        for newline in ["\n", "\r\n"] {
            let [before, after] =
                [before, after].map(|it| format!("User-agent: *\n{it}").replace('\n', newline));
            assert_eq!(after_first_fix(&before).as_ref(), Some(&after));
            assert_eq!(kinds(&after), []);
        }
    }
}

#[test]
fn an_agent_goes_after_the_byte_order_mark() {
    assert_eq!(
        after_first_fix("\u{FEFF}Disallow: /a").unwrap(),
        "\u{FEFF}User-agent: *\nDisallow: /a"
    );
}

#[test]
fn no_fix_blocks_a_whole_site_on_a_guess() {
    for pattern in ["https://staging.example/", "https://staging.example/*", "./", "."] {
        assert_eq!(after_first_fix(&format!("User-agent: *\nDisallow: {pattern}")), None);
    }
}

fn parse(lines: &str) -> Robots {
    Robots::parse(file(lines))
}

fn fixed(robots: &Robots, which: Fixes) -> String {
    let fixed = robots.fix(which, |_| true).unwrap();
    String::from_utf8(fixed.robots().document().text().into()).unwrap()
}

/// Lines under `User-agent: *`, what every fix makes of them, and whether that is safe.
const SAFETY: &[(&str, &str, bool)] = &[
    ("Dissallow: /a # old¦", "Disallow: /a # old¦", true),
    ("Disallow: /a b¦", "Disallow: /a%20b¦", false),
    ("Disallow: /a¦Disallow: /a # again¦Disallow: /a/b¦", "Disallow: /a¦# again¦", true),
    ("Disallow:¦User-agent: a, b¦", "Disallow:¦User-agent: a¦User-agent: b¦", false),
    ("User-agent: a Disallow: /x¦", "User-agent: a¦Disallow: /x¦", false),
    ("Disallow: /æ\u{97}¥æ\u{9C}¬¦", "Disallow: /日本¦", false),
    ("Disallow: ^/a¦Allow: /a/b¦", "Disallow: /a¦Allow: /a/b¦", false),
    ("Content-Signal: ai-trian=no¦", "Content-Signal: ai-train=no¦", false),
    ("Content-Signal: train-ai=no¦", "Content-Signal: ai-train=no¦", true),
    ("Content-Signals: ai-train=no¦", "Content-Signal: ai-train=no¦", false),
    ("Content-Usage: /a ai=n;x=1  search=y¦", "Content-Usage: /a ai=n;x=1, search=y¦", false),
    ("Content-Signal: search=yes ;ai-train=no¦", "Content-Signal: search=yes, ai-train=no¦", false),
    ("Content-Signal: search=yes; quote=no¦", "Content-Signal: search=yes, quote=no¦", false),
    ("Sitemap: //a.example/s¦", "Sitemap: https://a.example/s¦", false),
];

#[test]
fn only_a_fix_that_changes_nothing_is_safe() {
    for &(before, after, is_safe) in SAFETY {
        for newline in ["\n", "\r\n", "\r"] {
            let [before, after] = [before, after]
                .map(|it| format!("\u{FEFF}User-agent: *¦{it}").replace('¦', newline));
            let robots = Robots::parse(&before);
            assert_eq!(fixed(&robots, Fixes::All), after);
            assert_eq!(&fixed(&robots, Fixes::Safe), if is_safe { &after } else { &before });
            assert_eq!(robots.lint().findings()[0].fix().unwrap().is_safe(), is_safe, "{before}");
        }
    }
}

#[test]
fn safety_depends_on_the_dialect() {
    let text = "User-agent: *\nDissallow: /a";
    let strict = Robots::parse_with(text, &Options::new().with_dialect(Dialect::Strict));
    assert_eq!(fixed(&strict, Fixes::Safe), text);
    // Google skips these lines, and would be shut out by the mended ones.
    for text in ["User_agent: *\nDisallow: /", "User-agent: *\nDisllow: /"] {
        assert_eq!(fixed(&Robots::parse(text), Fixes::Safe), text);
    }
}

#[test]
fn safe_fixes_are_found_among_unsafe_ones_of_their_kind() {
    let robots = parse("User-agent: *¦Disallow: a¦Disallow: b/c¦Disallow: d¦Disallow: /b");
    let fixed = robots.fix(Fixes::Safe, |kind| kind != Kind::RedundantRule).unwrap();
    assert_eq!(
        fixed.robots(),
        &parse("User-agent: *¦Disallow: a¦Disallow: /b/c¦Disallow: d¦Disallow: /b")
    );
    assert_eq!(fixed.kinds(), [Kind::UnmatchablePattern]);
}

#[test]
fn a_line_is_mended_before_the_groups_are_judged() {
    let robots = parse("User-agnt: a¦Disallow: /");
    assert_eq!(fixed(&robots, Fixes::All), "User-agent: a\nDisallow: /");
}

#[test]
fn findings_past_the_cap_are_mended_too() {
    let robots = parse(&format!("User-agent: *¦{}", "Disallow: /a¦".repeat(1_000)));
    assert_eq!(fixed(&robots, Fixes::Safe), "User-agent: *\nDisallow: /a\n");
}

#[test]
fn no_fix_takes_a_file_past_the_size_limit() {
    let text = "User-agent: *\nDisallow: /a b\n# end";
    let robots = Robots::parse_with(text, &Options::new().with_size_limit(text.len()));
    assert_eq!(fixed(&robots, Fixes::All), text);
}

#[test]
fn some_files_are_left_to_a_person() {
    let utf16: Vec<_> = "\u{FEFF}Disallow /".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (robots, cause) in [
        (parse(&"#¦".repeat(256_001)), FixError::TooLarge),
        (Robots::parse(utf16), FixError::Utf16),
        (parse("<html>¦Disallow: /a<br>"), FixError::NotRobotsTxt),
        (parse("Dear all,¦see you soon"), FixError::NotRobotsTxt),
        (parse("User-agent: *¦<<<<<<< HEAD¦Disallow: /a"), FixError::Conflict),
        (parse("User-agent: *¦{{ if .Live }}¦Allow: /¦{{ else }}¦Disallow: /"), FixError::Template),
        (parse("---¦layout: none¦---¦User-agent: *¦Disallow: /a"), FixError::Template),
        (
            parse("User-agent: *¦Disallow: <?= $a ?> # robotgate: allow template"),
            FixError::Template,
        ),
    ] {
        assert_eq!(robots.fix(Fixes::All, |_| true), Err(cause));
    }
}

#[test]
fn safe_fixes_keep_every_verdict_and_comment_and_leave_nothing_for_a_second_run() {
    let lines = "User-agent: *|User-agent: a|User-agent: a, b|Useragent b|User-agent: b Disallow: /|\
        Disallow: /|Disallow: /a|Disalow: /a|Disallow /b|Disallow: a|Disallow: /a /b|Disallow: /a b|\
        Allow: /a|Allow: /a/b|Allow: “/b”|Allow: *b|Disallow:|Disallow:\u{A0}/b|Crawl-delay: 1|keep out";
    let lines: Vec<_> = lines.split('|').collect();
    let agents = ["*", "a", "b"].map(|name| Agent::new(name).unwrap());
    let urls = ["/", "/a", "/a/b", "/a/c", "/b", "/a%20b", "/a%20/b", "/cb", "/c"];
    let (rng, mut mended) = (&mut Rng::with_seed(9309), 0);
    for _ in 0..400 {
        let mut line =
            || [rng.choice(&lines).unwrap(), rng.choice(["\n", " #!\n"]).unwrap()].concat();
        let text = format!("Sitemap: https://a.example/s\n{}", [(); 7].map(|()| line()).concat());
        let options = Options::new().with_dialect(*rng.choice(Dialect::ALL).unwrap());
        let old = Robots::parse_with(&text, &options);
        let new_text = fixed(&old, Fixes::Safe);
        let new = Robots::parse_with(&new_text, &options);
        for agent in &agents {
            let verdicts = |it: &Robots| urls.map(|url| it.for_agent(agent).is_allowed(url));
            assert_eq!(verdicts(&old), verdicts(&new), "{agent} {options:?}\n{text}\n{new_text}");
        }
        assert_eq!(text.matches("#!").count(), new_text.matches("#!").count(), "{text}");
        assert_eq!(fixed(&new, Fixes::Safe), new_text);
        mended += usize::from(new != old);
    }
    assert!(mended > 200, "only {mended} files had a safe fix");
}

#[test]
fn any_encoding_is_recoded_as_utf_8() {
    let text = "User-agent: *\nDisallow: /é";
    for marked in [text.into(), format!("\u{FEFF}{text}")] {
        assert_eq!(lint::recode(marked.as_bytes()), text);
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = marked.encode_utf16().flat_map(unit).collect();
            assert_eq!(lint::recode(&bytes), text);
        }
    }
    assert_eq!(lint::recode(b"Disallow: /caf\xE9"), "Disallow: /caf%E9");
    assert_eq!(lint::recode(b"\xEF\xBBUser-agent: *"), "User-agent: *");
}
