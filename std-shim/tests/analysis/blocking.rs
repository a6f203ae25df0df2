//! Blocking and unblocking known crawlers by an edit.

use std::collections::BTreeSet;
use std::{env, fs};

use robotgate::analysis::Reach;
use robotgate::analysis::owner::set_blocked;
use robotgate::crawlers::{Crawler, Purpose};
use robotgate::{Agent, Dialect, Options, Robots, lint};

fn parse(text: &str, dialect: Dialect) -> Robots {
    Robots::parse_with(text, &Options::new().with_dialect(dialect))
}

fn edit(text: &str, name: &str, is_blocked: bool) -> String {
    set_blocked(text, &[Crawler::find(name).unwrap()], is_blocked, None).unwrap()
}

/// Writes a file on one line: `|` ends a line, and `@` stands for `User-agent: `.
fn file(short: &str) -> String {
    short.replace('|', "\n").replace('@', "User-agent: ")
}

#[test]
fn blocking_is_a_small_edit() {
    for (name, old, new) in [
        ("GPTBot", "", "@GPTBot|Disallow: /|"),
        ("GPTBot", "#\r|", "#\r|\r|@GPTBot\r|Disallow: /\r|"),
        ("GPTBot", "@*|Disallow: /", "@*|Disallow: /"),
        ("GPTBot", "# hi|@*|Allow: /a", "# hi|@*|Allow: /a||@GPTBot|Disallow: /|"),
        ("GPTBot", "@A|Crawl-delay: 1|", "@A|Crawl-delay: 1|Disallow:||@GPTBot|Disallow: /|"),
        ("GPTBot", "@gptbot/1.0|Allow: /|", "@GPTBot|Disallow: /|"),
        ("GPTBot", "@GPTBot|Allow: /a|", "# @GPTBot|# Allow: /a||@GPTBot|Disallow: /|"),
        (
            "GPTBot",
            "@A|Crawl-delay: 1|@GPTBot|Crawl-delay: 9|Allow: /a|",
            "@A|Crawl-delay: 1|# Crawl-delay: 9|Allow: /a||@GPTBot|Disallow: /|",
        ),
        (
            "GPTBot",
            "@A, GPTBot|Allow: /a$|",
            "@A, GPTBot|Allow: /a$||@GPTBot|Disallow: /|Disallow: /a*$|",
        ),
        (
            "GoogleOther",
            "@*|Disallow: /a|",
            "@*|@GoogleOther-Image|@GoogleOther-Video|Disallow: /a||@GoogleOther|Disallow: /|",
        ),
        (
            "GoogleOther",
            "",
            "@GoogleOther-Image|@GoogleOther-Video|Disallow:||@GoogleOther|Disallow: /|",
        ),
    ] {
        assert_eq!(edit(&file(old), name, true), file(new), "{old}");
    }
}

#[test]
fn unblocking_returns_a_crawler_to_the_rules_for_all() {
    for (name, old, new) in [
        ("GPTBot", "@*|Disallow: /a||@GPTBot|Disallow: /|", "@*|Disallow: /a|"),
        ("GPTBot", "@GPTBot|@CCBot|Disallow: /|", "@CCBot|Disallow: /|"),
        ("GPTBot", "@*|Disallow: /|", "@*|Disallow: /||@GPTBot|Allow: /|"),
        (
            "GPTBot",
            "@A, GPTBot|Disallow: /*|",
            "@A, GPTBot|Disallow: /*||@GPTBot|Allow: /|Allow: /*|",
        ),
        (
            "Applebot",
            "@*|Disallow: /a|@Googlebot|Disallow: /|",
            "@*|@Applebot|Disallow: /a|@Googlebot|Disallow: /|",
        ),
    ] {
        assert_eq!(edit(&file(old), name, false), file(new), "{old}");
    }
    let own_rules = file("@*|Disallow: /a||@GPTBot|Disallow: /b|");
    assert_eq!(edit(&edit(&own_rules, "GPTBot", true), "GPTBot", false), own_rules);
}

#[test]
fn a_file_at_the_size_limit_is_refused() {
    let text = format!("User-agent: *\n{}", "Disallow: /a\n".repeat(40_000));
    let crawlers = [Crawler::find("GPTBot").unwrap()];
    assert!(set_blocked(&text, &crawlers, true, None).unwrap_err().contains("size limit"));
}

/// Checks an edit without the code that made and proved it.
fn assert_sound(old: &str, new: &str, crawlers: &[&Crawler], is_blocked: bool, label: &str) {
    let [lenient, google] =
        [Dialect::Lenient, Dialect::Google].map(|it| [parse(old, it), parse(new, it)]);
    for crawler in crawlers {
        let [_, new] = if crawler.operator() == "Google" { &google } else { &lenient };
        let reach = new.for_agent(&crawler.agent()).reach();
        assert_eq!(reach == Reach::None, is_blocked, "{label}: {}", crawler.name());
    }
    let googles = Crawler::ALL.iter().filter(|it| it.operator() == "Google");
    let googles: Vec<_> = googles.map(Crawler::agent).collect();
    for (changes, is_google) in
        [(lenient[0].diff(&lenient[1]), false), (google[0].diff_for(&google[1], &googles), true)]
    {
        let is_spared = |agent: &&Agent| {
            let name = agent.names().next().unwrap_or("*").to_lowercase();
            name.contains("google") == is_google
                && name != "archive"
                && !crawlers.iter().any(|it| it.name().to_lowercase() == name)
        };
        for change in changes {
            assert!(!change.agents().is_empty(), "{label}: {change:?}");
            assert_eq!(change.agents().iter().find(is_spared), None, "{label}: {change:?}");
        }
    }
}

#[test]
#[ignore = "needs the folder of real files that $CORPUS names"]
fn a_purpose_is_blocked_and_unblocked_in_every_real_file() {
    let (mut files, mut too_large, mut refused) = (0, 0, Vec::new());
    let entries = fs::read_dir(env::var("CORPUS").unwrap()).unwrap();
    for path in entries.map(|entry| entry.unwrap().path()).collect::<BTreeSet<_>>() {
        let text = lint::recode(&fs::read(&path).unwrap());
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        files += 1;
        if parse(&text, Dialect::Lenient).document().is_truncated() {
            too_large += 1;
            continue;
        }
        for &purpose in Purpose::ALL {
            let crawlers: Vec<_> =
                Crawler::ALL.iter().filter(|it| it.purpose() == purpose).collect();
            let mut old = text.clone();
            for is_blocked in [true, false] {
                let label = format!("{}, {purpose}, blocked: {is_blocked}", path.display());
                match set_blocked(&old, &crawlers, is_blocked, None) {
                    Ok(new) => {
                        assert_sound(&old, &new, &crawlers, is_blocked, &label);
                        old = new;
                    }
                    Err(cause) => refused.push(format!("{label}: {cause}")),
                }
            }
        }
    }
    println!("{files} files, of which {too_large} are past the size limit");
    assert!(files > 0);
    assert_eq!(refused, [""; 0]);
}
