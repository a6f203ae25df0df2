//! Files and URLs that are built to be slow, or to break a parser.

use robotgate::{Options, PreparedUrl};

use crate::corpus::AGENT;
use crate::work::Job;

/// A file and one URL, whose verdict is the same in every dialect.
#[derive(Debug)]
pub struct Hostile {
    /// What it is.
    pub name: &'static str,
    /// The file and the URL.
    pub job: Job,
    /// The right answer.
    pub is_allowed: bool,
}

/// Every input. Most are disallowed by their last line, so that giving up is a wrong answer.
pub fn all() -> Vec<Hostile> {
    let case = |name: &'static str, text, url| Hostile {
        name,
        job: Job { name: name.into(), text, urls: vec![url] },
        is_allowed: false,
    };
    let a = |count| "a".repeat(count);
    let long_path =
        |unit: &str| format!("/z{}", unit.repeat((PreparedUrl::MAX_LEN - 32) / unit.len()));
    let lines = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let last_group = format!("User-agent: {AGENT}\nDisallow: /z\n");
    vec![
        case("many stars", filled(|_| "/*a*a*a*a*b".into()), format!("/z{}", a(8192))),
        case(
            "15,000 agents, 15,000 delays",
            lines(15_000, |n| format!("User-agent: b{n}\n"))
                + &lines(15_000, |_| "Crawl-delay: 1\n".into())
                + &last_group,
            "/z".into(),
        ),
        case("one 500 KiB line", star_group(&format!("Allow: /{}\n", a(511_900))), "/z".into()),
        case(
            "30,000 rules",
            star_group(&lines(30_000, |n| format!("Disallow: /{n}\n"))),
            "/z".into(),
        ),
        case(
            "30,000 agents",
            lines(30_000, |n| format!("User-agent:{n}\n")) + &last_group,
            "/z".into(),
        ),
        // The second byte of a character falls where Google's parser cuts a line.
        case(
            "a line cut in a character",
            star_group(&format!("Allow: /{}\n", "é".repeat(9000))),
            "/z".into(),
        ),
        case("Crawl-delay: inf", star_group("Crawl-delay: inf\n"), "/z".into()),
        case(
            "stars, all pairs present",
            filled(|n| format!("/*a*ab*ba*aba{}", a(n % 9 + 2))),
            format!("/z{}aab", "ab".repeat(8000)),
        ),
        case("self-similar pieces", filled(|n| format!("/*{}b", a(20 + n % 1000))), long_path("a")),
        case(
            "self-similar, short",
            filled(|n| format!("/*{}b", a(30 + n % 30))),
            long_path(&format!("{}b", a(29))),
        ),
        case(
            "self-similar, long",
            filled(|n| format!("/*{}b", a(70 + n % 30))),
            long_path(&format!("{}b", a(69))),
        ),
        case("a URL of escapes", filled(|n| format!("/*%20{n}")), long_path("%20")),
        case("a URL of needless escapes", filled(|n| format!("/*a{n}")), long_path("%61")),
        case("a URL that is not ASCII", filled(|n| format!("/*é{n}")), long_path("é")),
        case(
            "patterns of needless escapes",
            filled(|n| format!("/*%61{}b", a(3 + n % 9))),
            long_path("aaab"),
        ),
        case(
            "respelled, all pairs present",
            filled(|n| format!("/*{}b", a(30 + n % 30))),
            long_path(&format!("%61{}b", a(28))),
        ),
        case(
            "escapes between two ?",
            filled(|n| format!("/*?{}b", a(30 + n % 30))),
            long_path(&format!("?%2F?{}b", a(29))),
        ),
        case("each half of a query, apart", filled(|_| "/*a?b".into()), long_path("a?%2F?b")),
        case(
            "one index bucket",
            filled(|n| format!("/*{}", in_binary(n))),
            long_path("aaaaaaaabbbbbbbbabababab"),
        ),
        case(
            "nested heads",
            filled(|n| format!("/z{}*aab", a(n % 700))),
            format!("/z{}cab", a(16_000)),
        ),
    ]
}

fn star_group(lines: &str) -> String {
    format!("User-agent: *\n{lines}Disallow: /z\n")
}

/// As many allows as fit the size limit. None matches its URL.
fn filled(pattern: impl Fn(usize) -> String) -> String {
    let mut lines = String::new();
    for line in (0..).map(|number| format!("Allow: {}\n", pattern(number))) {
        if lines.len() + line.len() + star_group("").len() > Options::DEFAULT_SIZE_LIMIT {
            break;
        }
        lines += &line;
    }
    star_group(&lines)
}

/// A distinct run of pieces that the URL has, and then one that it lacks though it has each part.
fn in_binary(number: usize) -> String {
    let piece = |bit: usize| if number >> bit & 1 == 1 { "a*" } else { "b*" };
    (0..14).map(piece).chain(["aaaaaaaaa"]).collect()
}

/// `head`, then as many pieces as fit in the size limit.
pub fn fill(head: &str, piece: impl Fn(usize) -> String) -> String {
    let mut text = head.to_owned();
    for piece in (0..).map(piece) {
        if text.len() + piece.len() > Options::DEFAULT_SIZE_LIMIT {
            break;
        }
        text.push_str(&piece);
    }
    text
}
