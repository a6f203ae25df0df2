//! `robotgate check`.

use std::io::{self, Read};

use serde_json::{Value, json};

use crate::folder::{Folder, Ran, json_lines};

const SAMPLE: &[u8] = b"User-agent: *\nDisallow: /cart\nAllow: /cart/help\nCrawl-delay: 2\n\
    User-agent: Googlebot\nDisallow: /g\nContent-Signal: ai-train=no\nSitemap: https://example.com/s.xml\n";

fn run(text: &[u8], args: &str, input: impl Read + Send) -> Ran {
    Folder::with_robots(text).pipe(args, input)
}

fn run_on_sample(args: &str) -> Ran {
    Folder::with_robots(SAMPLE).run(args)
}

#[test]
fn each_verdict_has_its_line_and_rule() {
    let expected = "disallowed  https://example.com/cart  (line 2: Disallow: /cart)\n\
        allowed     /cart/help  (line 3: Allow: /cart/help)\n\
        allowed     /  (no rule matches)\n";
    let found = run_on_sample("check robots.txt Bot https://example.com/cart /cart/help /");
    assert_eq!(found, (1, expected.into(), String::new()));
}

#[test]
fn flags_choose_the_group_and_the_dialect() {
    for (args, code) in [
        ("Googlebot-Image /g", 1),
        ("Googlebot-Image /g --exact-agent", 0),
        ("Other,Googlebot /g", 1),
        ("Googlebot(+https://example.com/bot) /g", 1),
        ("Bot /cart --ignore-star", 0),
        ("Bot /%63art", 1),
        ("Bot /%63art --dialect google", 0),
        ("Bot /cart --size-limit 20", 0),
    ] {
        assert_eq!(run_on_sample(&format!("check robots.txt {args}")).0, code, "{args}");
    }
}

/// The tester's browser tests run the same table.
#[test]
fn the_command_agrees_with_the_page_about_googlebot() {
    let cases = include_str!("../../../tester/test/googlebot.json");
    for case in serde_json::from_str::<Vec<Value>>(cases).unwrap() {
        let [file, url] = ["file", "url"].map(|key| case[key].as_str().unwrap());
        for agent in ["Googlebot", "Bingbot"] {
            let (status, ..) =
                Folder::with_robots(file).run(&format!("check robots.txt {agent} {url}"));
            let verdict = ["allowed", "disallowed", "invalid"][usize::try_from(status).unwrap()];
            assert_eq!(verdict, case[agent], "{agent}: {file}");
        }
    }
}

#[test]
fn each_crawler_has_its_own_dialect_unless_one_is_chosen() {
    let folder = Folder::with_robots("User-agent: *\nDisllow: /a");
    let args = "check robots.txt Googlebot -a Bot /a";
    let wanted = "Googlebot  allowed     /a  (no rule matches), as Google reads the file\n\
        Bot        disallowed  /a  (line 2: Disallow: /a)\n";
    assert_eq!(folder.run(args).1, wanted);
    for (flag, dialects, verdicts) in [
        ("", ["google", "lenient"], [true, false]),
        (" --dialect lenient", ["lenient"; 2], [false; 2]),
        (" --dialect google", ["google"; 2], [true; 2]),
    ] {
        let rows = folder.json(&format!("{args} --json{flag}"));
        assert_eq!([&rows[0]["dialect"], &rows[1]["dialect"]], dialects);
        assert_eq!([&rows[0]["allowed"], &rows[1]["allowed"]], verdicts);
    }
    assert_eq!(folder.run("check robots.txt Googlebot a --dialect google").0, 0);
}

#[test]
fn an_unusable_url_is_an_error_and_the_others_are_still_answered() {
    let list = format!("example.com/a\n/{}\n/cart\n", "a".repeat(100_000));
    let (code, stdout, stderr) = run(SAMPLE, "check robots.txt Bot --json", list.as_bytes());
    let answers = json_lines(&stdout);
    assert_eq!((code, answers.len()), (2, 3));
    assert_eq!(
        answers[0],
        json!({
            "agent": "Bot", "dialect": "lenient",
            "url": "example.com/a", "allowed": false, "reason": "ambiguous_url", "line": null, "rule": null,
        })
    );
    assert_eq!(answers[1]["reason"], "url_too_long");
    assert_eq!(
        answers[2],
        json!({
            "agent": "Bot", "dialect": "lenient",
            "url": "/cart", "allowed": false, "reason": "rule", "line": 2, "rule": "/cart",
        })
    );
    let [first, second] = stderr.lines().collect::<Vec<_>>()[..] else { panic!("{stderr}") };
    assert!(first.contains("ambiguous") && second.contains("16,384") && second.len() < 200);
}

#[test]
fn bad_input_gets_one_line_that_names_the_cause() {
    for (args, cause) in [
        ("check missing.txt Bot /", "missing.txt"),
        ("show .", "cannot read ."),
        ("check robots.txt Mozilla/5.0 /", "product token"),
        ("check robots.txt /cart", "the crawler's name"),
        ("check robots.txt https://example.com/cart /", "the crawler's name"),
        ("tags robots.txt", "the crawler's name"),
        ("check - Bot", "give the URLs as arguments"),
    ] {
        let (code, stdout, stderr) = run_on_sample(args);
        assert_eq!((code, stdout.as_str(), stderr.lines().count()), (2, "", 1), "{args}");
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn an_odd_file_gets_a_warning() {
    for (text, warning) in [
        (&b"<html>"[..], "HTML"),
        (b"\xFF\xFEa\0", "UTF-16"),
        (b"{\\rtf1\\ansi User-agent: *\\par Disallow: /}", "RTF"),
        (b"\"User-agent: *\"\n\"Disallow: /\"", "not understood"),
        (&vec![b'#'; 512_001], "cut"),
    ] {
        let (code, _, stderr) = run(text, "check robots.txt Bot / --dialect strict", io::empty());
        assert!(
            code == 0 && stderr.starts_with("warning:") && stderr.contains(warning),
            "{stderr}"
        );
    }
}

#[test]
fn an_answer_that_could_mislead_gets_a_warning() {
    let stderr = |text: &[u8], args| run(text, &format!("check robots.txt {args}"), io::empty()).2;
    assert!(stderr(b"\xFF\xFE#\0", "Googlebot /").contains("most crawlers find no rules"));
    assert!(stderr(b"", "GPTBott /").contains("you may mean `GPTBot`"));
    assert_eq!(stderr(b"", "Googlebot-News,Googlebot /"), "");
    let missed = stderr(SAMPLE, "Bot /hats /cart /cart/1 --expect allowed");
    assert!(missed.contains("2 of 3, first /cart for Bot"), "{missed}");
}

#[test]
fn an_endless_file_is_answered() {
    let (code, _, stderr) = run(b"", "check - Bot /cart", SAMPLE.chain(io::repeat(b'\n')));
    assert!(code == 1 && stderr.contains("cut"), "{stderr}");
}

#[test]
fn a_list_as_people_save_it_gives_the_answers_of_a_clean_one() {
    let check = |list: &[u8]| run(SAMPLE, "check robots.txt Bot", list);
    let clean = check("/cart\n/é\n".as_bytes());
    assert_eq!(clean.1.lines().count(), 2);
    let utf16: Vec<_> = "\u{FEFF}/cart\r\n/é".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = ["\u{FEFF}/cart\r\n\r\n/é", " /cart\t\r/é\u{A0}\r", "\n \n/cart\n/é\n\u{1A}"];
    for list in saved.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        assert_eq!(check(list), clean, "{}", list.escape_ascii());
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let text = "User-agent: *\nDisallow: /*\x1B[2J\u{9B}\nSitemap: \u{202E}\x07".as_bytes();
    for command in ["check robots.txt Bot /\x1B[2J\u{9B}", "show robots.txt"] {
        for flag in ["", " --json"] {
            let (_, stdout, _) = run(text, &format!("{command}{flag}"), io::empty());
            assert!(
                stdout.contains("[2J") && !stdout.contains(['\x1B', '\x07', '\u{9B}', '\u{202E}']),
                "{stdout}"
            );
        }
    }
}
