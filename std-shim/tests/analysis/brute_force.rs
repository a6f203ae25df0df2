//! The analysis agrees with trying every short URL.

use std::collections::BTreeSet;

use fastrand::Rng;
use robotgate::analysis::{ChangeKind, Reach};
use robotgate::{Agent, Dialect, Options, Robots, Rules};

/// What patterns and URLs are made of. Each set is small, so that rules collide.
const ALPHABETS: &[&[&str]] = &[
    &["a", "b", "/"],
    &["?", "/", "%2F"],
    &["?", ":", "%3a"],
    &["a", "%61", "$"],
    &["é", "%C3%A9", "?"],
    &["/", "index.html", "robots.txt"],
    &["?", "%2F", "F"],
    &["/", ".", "?"],
    &["/.", "/../", "a"],
    &["*", "/?", "%2F?", "?"],
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn rule(rng: &mut Rng, alphabet: &[&str]) -> String {
    let start = pick(
        rng,
        &["Allow: /", "Disallow: /", "Allow: /", "Disallow: /", "Allow: *", "Disallow: *"],
    );
    let pieces = [alphabet, &["*"]].concat();
    let body: String = (0..rng.usize(..4)).map(|_| pick(rng, &pieces)).collect();
    [start, &body, pick(rng, &["", "", "$"]), "\n"].concat()
}

/// Lines, and the same lines after an edit or two.
fn edited(rng: &mut Rng, most: usize, line: impl Fn(&mut Rng) -> String) -> [String; 2] {
    let old: Vec<_> = (0..rng.usize(..=most)).map(|_| line(rng)).collect();
    let mut new = old.clone();
    for _ in 0..rng.usize(1..3) {
        if rng.bool() && !new.is_empty() {
            new.remove(rng.usize(..new.len()));
        } else {
            new.insert(rng.usize(..=new.len()), line(rng));
        }
    }
    [old, new].map(|lines| format!("User-agent: *\n{}", lines.concat()))
}

/// Every URL of up to `most` pieces, with `z` for all that no rule has.
fn urls(alphabet: &[&str], most: usize) -> Vec<String> {
    let mut all = vec![String::from("http://h/")];
    let mut longest = 0..1;
    for _ in 0..most {
        let pieces = || alphabet.iter().chain(&["z"]);
        let longer: Vec<_> = all[longest]
            .iter()
            .flat_map(|url| pieces().map(move |it| format!("{url}{it}")))
            .collect();
        longest = all.len()..all.len() + longer.len();
        all.extend(longer);
    }
    all
}

fn options(rng: &mut Rng) -> Options {
    Options::new().with_dialect(*rng.choice(Dialect::ALL).unwrap())
}

#[test]
fn every_changed_url_is_explained_by_a_confirmed_example() {
    let rng = &mut Rng::with_seed(9309);
    let (mut same, mut different, mut undecided) = (0, 0, 0);
    for alphabet in ALPHABETS {
        let urls = urls(alphabet, 4);
        for _ in 0..300 {
            let (texts, options) = (edited(rng, 4, |rng| rule(rng, alphabet)), options(rng));
            let shares_lines = options.dialect() == Dialect::Lenient && rng.bool();
            let texts = texts.map(|it| if shares_lines { it.replace('\n', " ") } else { it });
            let [old, new] =
                texts.each_ref().map(|it| Rules::parse_with(it, &Agent::ANY, &options));
            let context = format!("{options:?}\n{}\n{}", texts[0], texts[1]);
            let changes = old.diff(&new);
            for change in changes.iter().filter(|it| it.kind() != ChangeKind::Undecided) {
                let [before, after] = [&old, &new].map(|it| it.check(change.url().unwrap()));
                let opens = change.kind() == ChangeKind::Allowed;
                assert_eq!((before.is_allowed(), after.is_allowed()), (!opens, opens), "{context}");
                assert_eq!((before.line(), after.line()), (change.old_line(), change.new_line()));
            }
            if changes.iter().any(|it| it.kind() == ChangeKind::Undecided) {
                // Only a rule that matches an escaped separator, or part of one, leaves a doubt.
                assert!(
                    alphabet.iter().any(|it| it.starts_with("%2F") || *it == "%3a"),
                    "{context}"
                );
                undecided += 1;
                continue;
            }
            for url in urls.iter().filter(|url| old.is_allowed(url) != new.is_allowed(url)) {
                let [before, after] = [&old, &new].map(|it| it.check(url));
                let kind =
                    if after.is_allowed() { ChangeKind::Allowed } else { ChangeKind::Blocked };
                let is_explained = changes
                    .iter()
                    .filter(|it| it.kind() == kind)
                    .any(|it| it.old_line() == before.line() || it.new_line() == after.line());
                assert!(is_explained, "{url} in {context}{changes:?}");
            }
            *(if changes.is_empty() { &mut same } else { &mut different }) += 1;
        }
    }
    assert!(same > 300 && different > 300 && undecided < 10, "{same} {different} {undecided}");
}

#[test]
fn reach_is_what_the_short_urls_show() {
    let rng = &mut Rng::with_seed(9309);
    let mut seen = BTreeSet::new();
    for alphabet in &ALPHABETS[..2] {
        let urls = urls(alphabet, 5);
        for _ in 0..300 {
            let lines: String = (0..rng.usize(..4)).map(|_| rule(rng, alphabet)).collect();
            let rules =
                Rules::parse_with(format!("User-agent: *\n{lines}"), &Agent::ANY, &options(rng));
            let has = |verdict| urls.iter().any(|url| rules.is_allowed(url) == verdict);
            let wanted = match (has(true), has(false)) {
                (true, true) => Reach::Some,
                (true, false) => Reach::All,
                (false, _) => Reach::None,
            };
            assert_eq!(rules.reach(), wanted, "{rules:?}");
            seen.insert(wanted.as_str());
        }
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn every_affected_crawler_is_covered() {
    let names = ["*", "a", "A/1", "a1", "a b", "a c", "b", "a, b", "b, *"];
    let line = |rng: &mut Rng| match rng.u8(..8) {
        0..3 => format!("User-agent: {}\n", pick(rng, &names)),
        3 => format!("Crawl-delay: {}\n", rng.u8(1..3)),
        _ => rule(rng, &["a"]),
    };
    let agents = ["*", "a", "a1", "a b", "a c", "b"].map(|name| Agent::new(name).unwrap());
    let rng = &mut Rng::with_seed(9309);
    for _ in 0..1_500 {
        let (texts, options) = (edited(rng, 8, line), options(rng));
        let [old, new] = texts.each_ref().map(|it| Robots::parse_with(it, &options));
        let (for_all, for_some) = (old.diff(&new), old.diff_for(&new, &agents));
        for agent in &agents {
            let wanted = old.for_agent(agent).diff(&new.for_agent(agent));
            let wanted: Vec<_> = wanted.iter().map(|it| (it.kind(), it.url())).collect();
            let ours = for_some.iter().filter(|it| it.agents().contains(agent));
            assert!(
                ours.map(|it| (it.kind(), it.url())).eq(wanted.iter().copied()),
                "{agent} {texts:?}"
            );
            let is_listed =
                |it: &_| for_all.iter().any(|change| (change.kind(), change.url()) == *it);
            assert!(wanted.iter().all(is_listed), "{agent} {options:?} {texts:?}");
        }
    }
}
