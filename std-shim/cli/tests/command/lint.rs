//! `robotgate lint`. Run with `SNAPSHOTS=overwrite` to accept new output, and to update the manual.

use std::fmt::Write as _;
use std::path::Path;
use std::{fs, io};

use robotgate::lint::{self, Kind};
use serde_json::{Value, json};
use snapbox::{Data, assert_data_eq, file};

use crate::folder::{Folder, Ran, finish};

/// Lints with `text` both in `robots.txt` and on standard input.
fn run(text: impl AsRef<[u8]>, args: &str) -> Ran {
    Folder::with_robots(&text).pipe(&format!("lint {args}"), text.as_ref())
}

/// A file with just this fault.
fn example(kind: Kind) -> Vec<u8> {
    let star = |lines: &str| format!("User-agent: *\n{lines}\n").into();
    match kind {
        Kind::Html => "<!DOCTYPE html>\n<title>Not found</title>\n".into(),
        Kind::NotRobotsTxt => b"\x89PNG\r\n\x1A\n\0\0\0\0".into(),
        Kind::Utf16 => "\u{FEFF}User-agent: *".encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Kind::TooLarge => "# padding\n".repeat(60_000).into(),
        Kind::InvalidUtf8 => b"User-agent: *\nDisallow: /caf\xE9\n".into(),
        Kind::InvisibleCharacter => star("Disallow:\u{A0}/cart"),
        Kind::CurlyQuote => star("Disallow: “/cart”"),
        Kind::MisspelledField => star("Dissallow: /cart"),
        Kind::UnknownField => star("Disallow-images: /photos"),
        Kind::Noindex => star("Noindex: /drafts"),
        Kind::MissingColon => star("Disallow /cart"),
        Kind::SeveralRecords => "User-agent: GPTBot Disallow: /\r\n".into(),
        Kind::UnreadableLine => star("Keep out of the shop"),
        Kind::LongLine => star(&format!("Disallow: /{}", "a".repeat(17_000))),
        Kind::RuleBeforeAgent => "Disallow: /cart\nDisallow: /drafts\n".into(),
        Kind::TermBeforeAgent => "Crawl-delay: 5\n".into(),
        Kind::JoinedAgents => star("Crawl-delay: 5\n\nUser-agent: GPTBot\nDisallow: /news"),
        Kind::InvalidAgent => "User-agent: Googlebot Image\n".into(),
        Kind::AgentList => "User-agent: GPTBot, CCBot\n".into(),
        Kind::ShortenedAgent => "User-agent: MJ12bot\n".into(),
        Kind::BlocksEverything => star("Disallow: /"),
        Kind::UnmatchablePattern => star("Disallow: https://example.com/cart"),
        Kind::MisplacedDollar => star("Disallow: /*.pdf$/"),
        Kind::SeveralPaths => star("Disallow: /cart /drafts"),
        Kind::SpaceInPattern => star("Disallow: /old site/"),
        Kind::FragmentInPattern => star("Disallow: /shop#cart"),
        Kind::CancelledRule => star("Allow: /\n\nUser-agent: *\nDisallow: /"),
        Kind::DuplicateRule => star("Disallow: /cart\nDisallow: /cart"),
        Kind::RedundantRule => star("Disallow: /cart\nDisallow: /cart/checkout"),
        Kind::BlockedAssets => star("Disallow: /*.css$"),
        Kind::RelativeSitemap => "Sitemap: /sitemap.xml\n".into(),
        Kind::MalformedValue => star("Crawl-delay: 5s"),
        Kind::TooComplex => {
            let groups = (0..2_000).map(|n| format!("User-agent: bot/{n}\nDisallow: /a\n"));
            groups.flat_map(String::into_bytes).collect()
        }
        Kind::GarbledText => star("Disallow: /cafÃ©"),
        Kind::ConflictMarker => star("<<<<<<< HEAD"),
        Kind::Template => star("{% if live %}"),
        Kind::InvalidComment => star("# robotgate: allow no-index"),
        Kind::DroppedRules => star("Disallow: /cart\n\nUser-agent: Bingbot\nCrawl-delay: 5"),
        Kind::MisspelledAgent => "User-agent: CaludeBot\nDisallow: /\n".into(),
        Kind::BlockedSearchEngine => "User-agent: Bingbot\nDisallow: /\n".into(),
        Kind::BlockedSearchCrawler => "User-agent: Googlebot-Image\nDisallow: /\n".into(),
        Kind::RegexSyntax => star("Disallow: /item/[a-z]"),
        Kind::BlockedSitemap => star("Disallow: /maps\nSitemap: https://example.com/maps/1.xml"),
        Kind::MisspelledSignal => star("Content-Signal: ai-trian=no"),
        Kind::LocalSitemap => "Sitemap: http://localhost:3000/sitemap.xml\n".into(),
        Kind::MissedSignal => {
            star("Disallow:\n\nUser-agent: Kite\nAllow: /\nContent-Signal: ai-train=no")
        }
        _ => panic!("{kind} has no example"),
    }
}

#[test]
fn every_kind_is_rendered_as_its_snapshot() {
    let mut all = String::new();
    for &kind in Kind::ALL {
        let (status, stdout, _) = run(example(kind), "robots.txt --notes");
        assert!(stdout.starts_with(&format!("{}[{kind}]", kind.level())), "{stdout}");
        writeln!(all, "{stdout}(exit status {status})\n\n").unwrap();
    }
    assert_data_eq!(all, file!["rendered.txt"].raw());
}

#[test]
fn the_manual_lists_every_kind() {
    const HEADER: &str = "| Name | Level | Meaning |\n|---|---|---|\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/lint.md");
    let manual = fs::read_to_string(&path).unwrap();
    let mut wanted = manual.split_inclusive(HEADER).next().unwrap().to_owned();
    for kind in Kind::ALL {
        writeln!(wanted, "| `{kind}` | {} | {} |", kind.level(), kind.explanation()).unwrap();
    }
    assert_data_eq!(wanted, Data::read_from(&path, None).raw());
}

#[test]
fn the_list_has_every_kind_at_its_level() {
    let (_, stdout, _) = run("", "--list --deny noindex");
    assert_eq!(stdout.lines().filter(|line| !line.starts_with(' ')).count(), Kind::ALL.len());
    assert!(stdout.contains("noindex (error)\n    Search engines"), "{stdout}");
}

#[test]
fn levels_can_be_changed_by_name_or_all_together() {
    let text = "User-agent: *\nDisallow: /\nDisallow: /\nSitemap: /s.xml";
    for (flags, status, summary) in [
        ("-", 1, "<stdin>: 1 error, 1 warning, 1 note"),
        ("- --allow relative-sitemap", 0, "<stdin>: 1 warning, 1 note"),
        ("- -A relative-sitemap,notes --deny warnings", 1, "<stdin>: 1 error"),
        ("- -A relative-sitemap -A blocks-everything -D warnings", 0, "<stdin>: 1 note"),
        ("- -A notes,warnings -D duplicate-rule", 1, "<stdin>: 2 errors"),
    ] {
        let (actual, stdout, _) = run(text, flags);
        assert_eq!((actual, stdout.lines().last().unwrap()), (status, summary), "{flags}");
    }
}

#[test]
fn json_has_one_object_a_finding() {
    let (status, stdout, _) = run("User-agent: *\nDisallow: /é b", "- --json -D warnings");
    let span = json!({"start": 24, "end": 29});
    let wanted = json!({
        "file": "<stdin>", "name": "space-in-pattern", "level": "error", "line": 2, "column": 11,
        "span": span, "message": "`/é b` has a space in it", "related_span": null, "omitted": 0,
        "explanation": Kind::SpaceInPattern.explanation(),
        "fix": {"description": "write it as `%20`", "span": span, "replacement": "/é%20b", "safe": false},
    });
    assert_eq!((status, serde_json::from_str::<Value>(&stdout).unwrap()), (1, wanted));
}

#[test]
fn findings_past_the_cap_are_counted() {
    let text = "Noindex: /a\n".repeat(25);
    let (_, stdout, _) = run(&text, "-");
    assert!(
        stdout.ends_with("5 more of these are not shown\n\n<stdin>: 25 warnings\n"),
        "{stdout}"
    );
    assert!(run(&text, "- --json").1.ends_with("\"omitted\":5}\n"));
}

#[test]
fn bad_arguments_are_errors_that_name_the_cause() {
    for (args, cause) in [
        ("- --allow no-index", "noindex"),
        ("- -A noindex -D noindex", "`noindex` is both allowed and denied"),
        ("- -", "standard input can be read only once"),
        ("--json", "<FILE>"),
    ] {
        let (status, _, stderr) = run("", args);
        assert!(status == 2 && stderr.contains(cause), "{args}: {stderr}");
    }
}

#[test]
fn an_unreadable_file_does_not_stop_the_others() {
    let (status, stdout, stderr) = run("", "missing.txt robots.txt");
    assert_eq!((status, stdout.as_str()), (2, "robots.txt: no findings\n"));
    assert!(stderr.contains("cannot read missing.txt"), "{stderr}");
}

#[test]
fn terminal_escapes_and_markup_stay_text() {
    let text = "User-agent: a\x1B[2J, \u{9B}b\nDisallow: \u{202E}x # \x1B]0;t\x07\n<script>\n";
    for args in ["-", "- --json"] {
        let (_, stdout, _) = run(text, args);
        assert!(!stdout.contains(['\x1B', '\x07', '\u{9B}', '\u{202E}']), "{stdout:?}");
        assert!(stdout.contains("<script>"), "{stdout}");
    }
    assert!(run(text, "-").1.contains(r"User-agent: a\u{1b}[2J"));
}

#[test]
fn any_bytes_can_be_rendered() {
    let wide = "日".repeat(60);
    let words =
        "Disallow: |Allow: /|Disalow|:|：| |\t|\n|\r|#|/|$|,|“|e\u{301}|\u{A0}|\u{200D}|\x1B";
    let words: Vec<_> = words.split('|').chain([wide.as_str()]).collect();
    let (folder, mut rng) = (Folder::with(&[]), fastrand::Rng::with_seed(9309));
    let names: Vec<_> = (0..300).map(|n| format!("{n}.txt")).collect();
    for name in &names {
        let mut text = b"User-agent: *\n".to_vec();
        text.extend((0..12).flat_map(|_| words[rng.usize(..words.len())].bytes()));
        text.retain(|_| rng.u8(..100) > 0);
        folder.write(name, text);
    }
    let (status, stdout, stderr) = folder.run(&format!("lint {}", names.join(" ")));
    assert_eq!((status, stderr.as_str()), (1, ""));
    assert!(!stdout.contains('\x1B'));
}

#[test]
fn a_closed_pipe_does_not_hide_an_error() {
    let folder = Folder::with_robots("Sitemap: /s.xml");
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let (status, _, stderr) = finish(folder.command("lint robots.txt").stdout(writer), io::empty());
    assert_eq!((status, stderr.as_str()), (1, ""));
}

#[test]
fn a_raised_size_limit_holds_only_up_to_lints_own() {
    let folder = Folder::with(&[("small", ""), ("large", &"a\n".repeat(lint::MAX_SIZE))]);
    let (status, stdout, stderr) = folder.run("lint small large --size-limit 268435456");
    assert_eq!((status, stdout.as_str()), (2, "small: no findings\n"));
    assert!(stderr.contains("large has over 4194304 bytes, the most that lint reads"), "{stderr}");
}

#[test]
fn a_sarif_message_has_no_link_or_placeholder() {
    let (_, log, _) = run("User-agent: *\nDisallow: [a](//b){1}", "robots.txt --format sarif");
    let log: Value = serde_json::from_str(&log).unwrap();
    let message = log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"\[a\](//b){{1}}"), "{message}");
}

#[cfg(unix)]
#[test]
fn a_fix_keeps_a_files_attributes_and_leaves_one_with_hard_links_alone() {
    let text = "User-agent: *\nDissallow: /a\n";
    let folder = Folder::with_robots(text);
    let path = folder.path("robots.txt");
    fs::hard_link(&path, folder.path("twin")).unwrap();
    let (code, _, stderr) = folder.run("lint robots.txt --fix");
    assert!(code == 2 && stderr.contains("hard links") && folder.read("twin") == text, "{stderr}");

    fs::remove_file(folder.path("twin")).unwrap();
    // Some file systems have no attributes, and then none can be lost.
    let kept = xattr::set(&path, "user.note", b"ours").ok().map(|()| b"ours".to_vec());
    assert_eq!(folder.run("lint robots.txt --fix").0, 0);
    assert_eq!(xattr::get(&path, "user.note").unwrap_or_default(), kept);
}
