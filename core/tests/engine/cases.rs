//! One table of questions, which is put to every entry point and to the model.

use robotgate_core::{Agent, Dialect, Options};

use crate::shared::{Answer, Scenario, model};

/// Each URL's verdicts in the lenient, strict and google dialects: `+` is allowed, `-` is not.
type Questions = &'static [(&'static str, &'static str)];

/// Rules for `*`, and questions about them.
const RULES: &[(&str, Questions)] = &[
    ("Disallow: /tea", &[("/tea", "---"), ("/teapot", "---"), ("/Tea", "+++"), ("/a/tea", "+++")]),
    ("Disallow:", &[("/", "+++")]),
    ("Disallow: tea", &[("/tea", "+++")]),
    ("Disallow: *.gif", &[("/a/b.gif", "---"), ("/a/b.png", "+++")]),
    ("Disallow: /*.zip$", &[("/a.zip", "---"), ("/a.zip.zip", "---"), ("/a.zip?b", "+++")]),
    ("Disallow: /a*b*c", &[("/a-b-c-d", "---"), ("/abc", "---"), ("/a-c-b", "+++")]),
    ("Disallow: /ab*b$", &[("/ab", "+++"), ("/abb", "---")]),
    ("Disallow: /$", &[("/", "---"), ("", "---"), ("http://h", "---"), ("http://h?a", "+++")]),
    ("Disallow: /a$b", &[("/a$b", "---"), ("/a%24b", "--+"), ("/a", "+++")]),
    // Precedence.
    ("Disallow: /a\nAllow: /a/b", &[("/a/b", "+++"), ("/a/c", "---")]),
    ("Disallow: /a\nAllow: /a", &[("/a", "+++")]),
    ("Allow: /ab\nDisallow: /ab$", &[("/ab", "---"), ("/abc", "+++")]),
    ("Allow: /menu\nDisallow: /*.htm", &[("/menu.htm", "---")]),
    ("Allow: /%61%62\nDisallow: /abc", &[("/abc", "---"), ("/%61%62c", "--+")]),
    // Spelling.
    ("Disallow: /thé", &[("/th%C3%A9", "---"), ("/th%c3%a9", "--+"), ("/thé", "--+")]),
    ("Disallow: /%7euser", &[("/~user", "--+"), ("/%7Euser", "---")]),
    ("Disallow: /a%2Fb", &[("/a/b", "+++"), ("/a%2fb", "--+")]),
    ("Disallow: /a%2Ab", &[("/a*b", "--+"), ("/axb", "+++")]),
    ("Disallow: /a b", &[("/a%20b", "--+"), ("/a b", "---")]),
    ("Disallow: /go?to=http://h", &[("/go?to=http%3A%2F%2Fh", "--+")]),
    ("Disallow: /*?b=/", &[("/?a=%2F?b=%2F", "--+")]),
    ("Disallow: /*%2F*?", &[("/%2F?", "---"), ("/?%2F?", "++-"), ("/?/?", "+++")]),
    ("Disallow: /*/b?", &[("/a?%2Fb?", "--+"), ("/a%2Fb?", "+++")]),
    ("Disallow: /*/b", &[("/a?%2Fb", "+++")]),
    ("Disallow: /100%", &[("/100%", "---"), ("/100%25", "---")]),
    // URLs.
    (
        "Disallow: /",
        &[("/robots.txt", "++-"), ("/%72obots.txt#a", "++-"), ("/robots.txt?a", "---")],
    ),
    ("Disallow: /a", &[("FTP://u@h:21/a", "---"), ("http://h#/a", "+++"), ("/b/../a", "--+")]),
    (
        "Disallow: /a$",
        &[("/./a", "--+"), ("/b/%2E%2e/c/.%2e/a", "--+"), ("/../a", "--+"), ("/b?/../a", "+++")],
    ),
    (
        "Disallow: /a",
        &[("/.a/..b", "+++"), ("/b\\..\\c", "--+"), ("http://h\\c", "--+"), ("/b?\\", "+++")],
    ),
    ("Disallow: /*.pdf$", &[(" http://h/a.pdf\r\n", "--+"), ("/a.pdf\t", "--+")]),
    ("Disallow: /a/$\nDisallow: /?b", &[("/a/b/..", "--+"), ("/a/.", "--+"), ("/a/..?b", "--+")]),
    ("Disallow: /b", &[("//a/b", "++-"), ("h/a", "--+"), ("a.html", "--+")]),
    ("Disallow: /;a", &[("http://h;a", "++-")]),
    ("Disallow: /\nAllow: /a/index.html", &[("/a/", "--+"), ("/a/b", "---")]),
    // Lines.
    ("DISALLOW \t:\t /a # b", &[("/a", "---")]),
    ("Disallow: /a Disallow: /b\tallow:/b/c", &[("/a", "-++"), ("/b", "-++"), ("/b/c", "+++")]),
    (
        "Allow: Disallow:/a\nDisallow: /b # Disallow: /c\nHost: h Disallow: /d",
        &[("/a", "-++"), ("/c", "+++"), ("/d", "+++")],
    ),
    ("Disallow: /a#b", &[("/a", "---")]),
    ("Disalow: /a\nDisllow: /b\nDisallowing: /c", &[("/a", "-+-"), ("/b", "-++"), ("/c", "++-")]),
    ("Disallow /a\nDisallow /b:c\nDisallow /d e", &[("/a", "-+-"), ("/b:c", "-++"), ("/d", "+++")]),
    ("\u{A0}Disallow\u{FF1A}/a\u{200B}", &[("/a", "-++")]),
    ("Disallow: /a\0b", &[("/a", "++-")]),
];

/// Whole files, the agent that asks, and questions.
const FILES: &[(&[u8], &str, Questions)] = &[
    (b"", "Bot", &[("/", "+++")]),
    (b"User-agent: Bot Disallow: /a", "Bot", &[("/a", "-++")]),
    (b"User-agent: x\nDisallow: /some-long-path\nAllow: /another-one User-agent: Bot Disallow: /a", "Bot", &[("/a", "-++")]),
    (b"\xFF\xFEU\0s\0", "Bot", &[("/", "-++"), ("/robots.txt", "+++")]),
    (b"\0#\0 ", "AdsBot-Google", &[("/", "-++")]),
    (b"User-agent: msnbot\nDisallow: /", "Bingbot", &[("/", "---")]),
    (b"Disallow: /", "Bot", &[("/", "+++")]),
    (b"\xEF\xBB\xBFUser-agent: *\r\nDisallow: /a\rDisallow: /b", "Bot", &[("/a", "---"), ("/b", "---")]),
    (b"\xEF\xBBUser-agent: *\nDisallow: /\xE9", "Bot", &[("/%E9", "---")]),
    (b"<html>\nUser-agent: *\nDisallow: /a\n</html>", "Bot", &[("/a", "---")]),
    (b"User-agent: *\nDisallow: /a\nUser-agent: bot\nDisallow: /b", "Bot", &[("/a", "+++"), ("/b", "---")]),
    (b"User-agent: *\nDisallow: /\nUser-agent: bot", "Bot", &[("/", "+++")]),
    (
        b"User-agent: bot\nDisallow: /a\nUser-agent: x\nDisallow: /b\nUser-agent: BOT\nDisallow: /c",
        "Bot",
        &[("/a", "---"), ("/b", "+++"), ("/c", "---")],
    ),
    (b"User-agent: bot\nCrawl-delay: 1\n\nUser-agent: x\nDisallow: /", "Bot", &[("/", "---")]),
    (b"User-agent: bot\nDisallow:\nUser-agent: x\nDisallow: /", "Bot", &[("/", "+++")]),
    (b"User-agent: bot/2.1\nDisallow: /", "Bot/1.0", &[("/", "---")]),
    (b"User-agent: bot-news\nDisallow: /", "Bot", &[("/", "+++")]),
    (b"User-agent: bot2\nDisallow: /", "Bot", &[("/", "++-")]),
    (b"User-agent: bot2\nDisallow: /", "Bot2", &[("/", "--+")]),
    (b"User-agent: x, bot\nDisallow: /", "Bot", &[("/", "-++")]),
    (b"User-agent: * all\nDisallow: /a\nUser-agent: *x\nDisallow: /b", "Bot", &[("/a", "---"), ("/b", "+++")]),
    (b"User-agent: b\nDisallow: /b\nUser-agent: a\nDisallow: /a", "a,b", &[("/a", "---"), ("/b", "+++")]),
    (b"User-agent: Googlebot\nDisallow: /", "Googlebot-Image", &[("/", "---")]),
    (b"User-agent: *\nDisallow: /", "AdsBot-Google", &[("/", "+++")]),
];

/// Every case in every dialect, with the model's answers, which have been held to the table.
pub(crate) fn all() -> Vec<(Scenario, Vec<Answer>)> {
    let star = |rules: &str| format!("User-agent: *\n{rules}").into_bytes();
    let rules = RULES.iter().map(|&(rules, questions)| (star(rules), "Bot", questions));
    let files = FILES.iter().map(|&(text, agent, questions)| (text.to_vec(), agent, questions));
    let cut_by_google = format!("Disallow: /{}$", "*".repeat(16_652));
    let past_limit = format!("#{}\nDisallow: /a\nDisallow: /bc", "-".repeat(511_959));
    let long: [(_, _, Questions); 2] = [
        (star(&format!("Allow: /\n{cut_by_google}b")), "Bot", &[("/a", "++-")]),
        (star(&past_limit), "Bot", &[("/a", "---"), ("/bc", "+++")]),
    ];

    let resolved: Questions =
        &[("/a/../b", "++-"), ("/a/../robots.txt", "++-"), ("/a//../b", "---")];
    let on_a_host =
        model::RESOLVES_DOTS.then(|| (star("Disallow: /a\nDisallow: /r"), "Bot", resolved));

    let mut all = Vec::new();
    for (text, agent, questions) in rules.chain(files).chain(long).chain(on_a_host) {
        for (place, &dialect) in Dialect::ALL.iter().enumerate() {
            let scenario = Scenario {
                text: text.clone(),
                agent: Agent::new(agent).unwrap(),
                options: Options::new().with_dialect(dialect),
                urls: questions.iter().map(|(url, _)| url.as_bytes().into()).collect(),
            };
            let answers = model::answers(&scenario);
            for ((url, verdicts), answer) in questions.iter().zip(&answers) {
                assert_eq!(
                    answer.is_allowed,
                    verdicts.as_bytes()[place] == b'+',
                    "{url} in {scenario:?}"
                );
            }
            all.push((scenario, answers));
        }
    }
    all
}
