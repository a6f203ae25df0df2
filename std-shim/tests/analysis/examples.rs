//! What the analysis says of edits that people make.

use robotgate::analysis::{Change, ChangeKind, Reach};
use robotgate::{Agent, Dialect, Options, Robots, Rules};

/// `|` stands for a line end.
fn file(lines: &str) -> Robots {
    Robots::parse(lines.replace('|', "\n"))
}

fn star(lines: &str) -> Rules {
    file(&format!("User-agent: *|{lines}")).for_agent(&Agent::ANY)
}

/// Each change as `agents: kind url old-line>new-line`.
fn diff(old: &str, new: &str) -> Vec<String> {
    let describe = |change: &Change| {
        let agents = change.agents().iter().map(|it| it.names().next().unwrap_or("*"));
        let what = change.url().or(change.new_value()).or(change.old_value()).unwrap_or_default();
        let [old, new] = [change.old_line(), change.new_line()].map(|it| it.unwrap_or(0));
        format!("{}: {} {what} {old}>{new}", agents.collect::<Vec<_>>().join(","), change.kind())
    };
    file(old).diff(&file(new)).iter().map(describe).collect()
}

#[test]
fn a_new_group_frees_its_crawler_and_those_that_fall_back_to_it() {
    let old = "User-agent: *|Disallow: /private/|";
    let changes = diff(old, &format!("{old}User-agent: Googlebot|Disallow: /find"));
    let [opened, closed] = &changes[..] else { panic!("{changes:?}") };
    assert!(opened.starts_with("Googlebot,") && opened.contains("Googlebot-Image"), "{opened}");
    assert!(opened.ends_with(": allowed /private/ 2>0") && closed.ends_with(": blocked /find 0>4"));
    assert!(!opened.contains("AdsBot") && !opened.contains('*'), "{opened}");
}

#[test]
fn a_change_is_found_where_neither_rule_shows_it_alone() {
    let old = "User-agent: *|Disallow: /a/|";
    assert_eq!(diff(old, &format!("{old}Allow: /*.png$")), ["*: allowed /a/x.png 2>3"]);
}

#[test]
fn rewording_a_file_changes_nothing() {
    let old =
        "User-agent: *|Disallow: /~a|Crawl-delay: 1.0|Content-Signal: search=yes, ai-train=no";
    let new = "# new|user-agent: *|Crawl-delay: 1|Crawl-delay: .5|Disallow: /%7ea*|Disallow: /~a/b|\
        Allow: /|Content-Signal: ai-train=no|Content-Signal: Search=yes";
    assert_eq!(diff(old, new), [""; 0]);
}

#[test]
fn changed_records_are_listed_with_their_lines() {
    let old = "Sitemap: https://a.example/1|User-agent: a|Crawl-delay: 1|Crawl-delay: 9|Content-Signal: search=yes, ai-train=yes";
    let new = "User-agent: a|Content-Signal: search=yes, ai-train=no|Crawl-delay: 2|Sitemap: https://a.example/2";
    let wanted = [
        "a: content-signal ai-train=no 5>2",
        "a: crawl-delay 2 4>3",
        ": sitemap https://a.example/1 1>0",
        ": sitemap https://a.example/2 0>4",
    ];
    assert_eq!(diff(old, new), wanted);
}

#[test]
fn signals_are_compared_by_their_values() {
    let changes = |old, new| {
        let [old, new] = [old, new].map(|it| format!("User-agent: *|Content-Signal: {it}"));
        diff(&old, &new)
    };
    assert_eq!(changes("use=reference", "use=full"), ["*: content-signal use=full 2>2"]);
    assert_eq!(changes("use=no", "use=full"), ["*: content-signal use=full 2>2"]);
    assert_eq!(changes("use=a", "use=b, use=a"), ["*: content-signal use=b 0>2"]);
    assert_eq!(changes("ai-train=no", "ai-train=yes, Train-AI=NO;x=1"), [""; 0]);
}

#[test]
fn files_too_large_to_hold_are_undecided() {
    let options = Options::new().with_size_limit(Options::MAX_SIZE_LIMIT);
    let large = Robots::parse_with(format!("#{}", "a".repeat(20 << 20)), &options);
    let changes = large.diff(&file("User-agent: *|Disallow: /"));
    assert_eq!(changes.iter().map(Change::kind).collect::<Vec<_>>(), [ChangeKind::Undecided]);
}

#[test]
fn the_start_of_a_name_is_listed_only_where_it_fares_differently() {
    let new = "User-agent: Acme web|Disallow: /a|User-agent: Acme news|Allow: /a";
    assert_eq!(diff("", new), ["Acme web: blocked /a 0>2"]);
    let old = "User-agent: Acme web|Disallow: /a|User-agent: Acme news|Disallow: /a/b";
    assert_eq!(
        diff(old, &old.replace("Disallow: /a/b", "Allow: /a/b")),
        ["Acme: allowed /a/b 4>4", "Acme news: allowed /a/b 4>4"]
    );
}

#[test]
fn an_escaped_slash_can_be_the_only_witness() {
    let shared = "Disallow: /a$|Allow: /*/**********|";
    let changes = star(shared).diff(&star(&format!("{shared}Disallow: /a?/")));
    assert_eq!(changes.iter().map(Change::url).collect::<Vec<_>>(), [Some("/a?%2F")]);
}

#[test]
fn too_many_ways_to_overlap_are_undecided() {
    let shared = format!("Disallow: /{}|Allow: /{}|", "*a".repeat(40), "*".repeat(200));
    let changes = star(&shared).diff(&star(&format!("{shared}Disallow: /{}", "*b*a".repeat(30))));
    assert_eq!(changes, []);
    // Other wildcards make each try count for more, so that the bound is reached sooner.
    let mut hidden = (0..8_000).map(|n| format!("Allow: /{n}*-|")).collect::<Vec<_>>();
    hidden.push(format!("Disallow: /{}|Disallow: /*a{}|", "*a".repeat(40), "*".repeat(200)));
    let hidden = hidden.concat();
    let changes = star(&hidden).diff(&star(&format!("{hidden}Allow: /{}", "*b*a".repeat(30))));
    assert_eq!(changes.iter().map(Change::kind).collect::<Vec<_>>(), [ChangeKind::Undecided]);
}

#[test]
fn dialects_that_spell_urls_differently_are_never_called_the_same() {
    let google = Options::new().with_dialect(Dialect::Google);
    let new = Rules::parse_with("User-agent: *\nDisallow: /a", &Agent::ANY, &google);
    assert_eq!(star("Disallow: /a").diff(&new)[0].kind(), ChangeKind::Undecided);
}

#[test]
fn reach_looks_past_the_home_page() {
    for (rules, wanted) in [
        ("", Reach::All),
        ("Disallow: /|Allow: /", Reach::All),
        ("Disallow: /robots.txt$|Disallow: nothing", Reach::All),
        ("Disallow: /$", Reach::Some),
        ("Disallow: /|Allow: /$", Reach::Some),
        ("Disallow: /|Allow: /robots.txt$", Reach::None),
        ("Disallow: /***|Allow: /a", Reach::None),
    ] {
        assert_eq!(star(rules).reach(), wanted, "{rules}");
    }
}

#[test]
fn a_file_in_unconverted_utf16_closes_the_site() {
    let [old, new] = [&b""[..], b"U\0s\0e\0r\0"].map(|it| Rules::parse(it, &Agent::ANY));
    assert_eq!((old.diff(&new).len(), new.diff(&old).len(), new.reach()), (1, 1, Reach::None));
}

#[test]
fn a_licence_belongs_to_its_group() {
    let file = |first, second| {
        Robots::parse(format!(
            "User-agent: A\nLicense: {first}\nAllow: /\nUser-agent: B\nAllow: /\nLicense: {second}"
        ))
    };
    let changes = file("/free", "/paid").diff(&file("/paid", "/free"));
    let added = changes.iter().filter_map(|it| Some((it.agents()[0].to_string(), it.new_value()?)));
    assert_eq!(added.collect::<Vec<_>>(), [("A".into(), "/paid"), ("B".into(), "/free")]);
}
