//! Blocking and unblocking known crawlers by an edit.

use std::path::Path;
use std::{env, fs};

use robotgate::analysis::Reach;
use robotgate::blocking::{self, Refusal, Wish};
use robotgate::crawlers::{Crawler, Purpose};
use robotgate::lint::{FixError, Fixes};
use robotgate::{Agent, Dialect, Options, Robots};

fn parse(text: &[u8], dialect: Dialect) -> Robots {
    Robots::parse_with(text, &Options::new().with_dialect(dialect))
}

fn edit(text: &str, name: &str, wish: Wish) -> String {
    String::from_utf8(blocking::edit(&Robots::parse(text), &[name], wish).unwrap().text).unwrap()
}

/// Writes a file on one line: `|` ends a line, `@` stands for `User-agent: `, and `<>~+` for the marks.
fn file(short: &str) -> String {
    (short.replace('|', "\n").replace('@', "User-agent: "))
        .replace('<', "# BEGIN robotgate block. `robotgate unblock` takes names out again.")
        .replace('>', "# END robotgate block")
        .replace('~', "# set aside by robotgate block: ")
        .replace('+', " # added by robotgate block")
}

#[test]
fn blocking_is_a_small_marked_edit_that_unblocking_undoes() {
    for (name, old, new) in [
        ("GPTBot", "", "<|@GPTBot|Disallow: /|>|"),
        ("Kite", "#\r|", "#\r|<\r|@Kite\r|Disallow: /\r|>\r|"),
        ("Kite", "# a||# b|@*|Allow: /", "# a||<|@Kite|Disallow: /|>||# b|@*|Allow: /"),
        ("gptbot", "@*|Disallow: /", "<|@GPTBot|Disallow: /|>||@*|Disallow: /"),
        ("GPTBot", "@GPTBot|Disallow: /", "@GPTBot|Disallow: /"),
        ("GPTBot", "@A|Crawl-delay: 1|", "<|@GPTBot|Disallow: /|>||@A|Crawl-delay: 1|"),
        ("GPTBot", "User_agent: A", "User_agent: A|<|Disallow:||@GPTBot|Disallow: /|>"),
        (
            "GPTBot",
            "\u{FEFF}@gptbot/1\rAllow: /a|",
            "\u{FEFF}~@gptbot/1\r~Allow: /a|<|@GPTBot|Disallow: /|>|",
        ),
        (
            "GPTBot",
            "@A|Crawl-delay: 1|@GPTBot|Crawl-delay: 9|Allow: /a|",
            "<|@GPTBot|Disallow: /|>||@A|Crawl-delay: 1|~@GPTBot|~Crawl-delay: 9|Allow: /a|",
        ),
        (
            "GPTBot",
            "@A, GPTBot|Allow: /a$|",
            "<|@GPTBot|Disallow: /|Disallow: /a*$|>||@A, GPTBot|Allow: /a$|",
        ),
        (
            "GoogleOther",
            "@*|Disallow: /a|",
            "<|@GoogleOther|Disallow: /|>||@*|@GoogleOther-Image+|@GoogleOther-Video+|Disallow: /a|",
        ),
        (
            "GoogleOther",
            "",
            "<|@GoogleOther-Image|@GoogleOther-Video|Disallow:||@GoogleOther|Disallow: /|>|",
        ),
    ] {
        let [old, new] = [old, new].map(file);
        assert_eq!(edit(&old, name, Wish::Block), new, "{old}");
        assert_eq!(edit(&new, name, Wish::Block), new, "{old}");
        assert_eq!(edit(&new, name, Wish::Unblock), old);
    }
}

#[test]
fn blocks_are_undone_in_any_order_and_later_edits_stay() {
    let old = file("@Googlebot|@GPTBot|Allow: /a|Disallow: /|@*|Disallow: /b|");
    let both = edit(&edit(&old, "GPTBot", Wish::Block), "Googlebot", Wish::Block);
    assert_eq!(edit(&both, "GPTBot", Wish::Unblock), edit(&old, "Googlebot", Wish::Block));
    let later = file("Disallow: /c|Crawl-delay: 1|@Kite|Disallow: /|Sitemap: https://a.example/s|");
    let undone = edit(&edit(&(both + &later), "GPTBot", Wish::Unblock), "Googlebot", Wish::Unblock);
    assert_eq!(undone, old + &later);
    let inside = file("<|@Kite|Disallow: /|Disallow: /mine|>|");
    assert_eq!(edit(&inside, "Kite", Wish::Unblock), "Disallow: /mine\n");
}

#[test]
fn the_owners_own_block_goes_only_on_request() {
    for (name, old, new) in [
        ("GPTBot", "@*|Disallow: /a|@GPTBot|Disallow: /|", "@*|Disallow: /a|"),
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
        let [old, new] = [old, new].map(file);
        let kept = blocking::edit(&Robots::parse(&old), &[name], Wish::Unblock).unwrap();
        assert_eq!(
            (&kept.text[..], &kept.still_blocked[..]),
            (old.as_bytes(), &[name.to_owned()][..])
        );
        assert_eq!(edit(&old, name, Wish::UnblockOwn), new, "{old}");
    }
}

#[test]
fn what_cannot_be_edited_is_refused() {
    let full = format!("User-agent: *\n{}", "Disallow: /a\n".repeat(39_380));
    for (text, name, refusal) in [
        (&*full, "GPTBot", Refusal::TooLarge),
        ("User-agent: *\n{{ rules }}", "GPTBot", Refusal::Unfixable(FixError::Template)),
        (&file("<|@Kite|Disallow: /|"), "GPTBot", Refusal::Unended),
        ("", "*", Refusal::BadName("*".into())),
        ("", "a\nAllow", Refusal::BadName("a\nAllow".into())),
    ] {
        assert_eq!(
            blocking::edit(&Robots::parse(text), &[name], Wish::Block).unwrap_err(),
            refusal
        );
    }
}

/// Checks an edit without the code that made and proved it.
fn assert_sound(old: &[u8], new: &[u8], crawlers: &[&Crawler], label: &str) {
    let [lenient, google] =
        [Dialect::Lenient, Dialect::Google].map(|it| [parse(old, it), parse(new, it)]);
    for crawler in crawlers {
        let [_, new] = if crawler.operator() == "Google" { &google } else { &lenient };
        let reach = new.for_agent(&crawler.agent()).reach();
        assert_eq!(reach, Reach::None, "{label}: {}", crawler.name());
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

/// Returns whether the file can be edited at all.
fn assert_edits_are_sound(path: &Path) -> bool {
    let old = fs::read(path).unwrap();
    let Ok(fixed) = Robots::parse(&old).fix(Fixes::Safe, |_| true) else { return false };
    for dialect in [Dialect::Lenient, Dialect::Google] {
        let changes = parse(&old, dialect).diff(&parse(fixed.robots().document().text(), dialect));
        assert_eq!(changes, [], "{} was fixed", path.display());
    }
    for &purpose in Purpose::ALL {
        let label = format!("{}, {purpose}", path.display());
        let crawlers: Vec<_> = Crawler::ALL.iter().filter(|it| it.serves(purpose)).collect();
        let names: Vec<_> = crawlers.iter().map(|it| it.name()).collect();
        let edit = |text: &[u8], wish| blocking::edit(&Robots::parse(text), &names, wish);
        let new = edit(&old, Wish::Block).expect(&label).text;
        assert_sound(&old, &new, &crawlers, &label);
        assert!(edit(&new, Wish::Unblock).expect(&label).text == old, "{label}");
    }
    true
}

#[test]
#[ignore = "needs the folder of real files that $CORPUS names"]
fn real_files_are_fixed_blocked_and_unblocked_soundly() {
    let folders = fs::read_dir(env::var("CORPUS").unwrap()).unwrap();
    let files = folders.flat_map(|it| fs::read_dir(it.unwrap().path()).unwrap());
    let mut paths: Vec<_> = files.map(|it| it.unwrap().path()).collect();
    paths.sort();
    fastrand::Rng::with_seed(26).shuffle(&mut paths);
    paths.truncate(env::var("SAMPLE").map_or(usize::MAX, |it| it.parse().unwrap()));
    let outcomes: Vec<_> = paths
        .iter()
        .map(|it| std::panic::catch_unwind(|| assert_edits_are_sound(it)).ok())
        .collect();
    let [edited, left, failed] = [Some(true), Some(false), None]
        .map(|kind| outcomes.iter().filter(|&&it| it == kind).count());
    println!("{edited} files were edited, and {left} left alone as --fix leaves them");
    assert!(edited > 0 && failed == 0, "{failed} failed");
}
