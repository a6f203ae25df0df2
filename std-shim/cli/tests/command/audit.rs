//! `robotgate audit` and `robotgate crawlers`.

use robotgate::crawlers::Crawler;
use serde_json::json;

use crate::folder::Folder;

#[test]
fn an_audit_has_a_row_for_each_known_crawler() {
    let folder = Folder::with_robots(
        "User-agent: *\nDisallow: /admin/\nUser-agent: bingbot\nCrawl-delay: 5\nContent-Signal: ai-train=no",
    );
    let rows = folder.json("audit robots.txt --json");
    assert_eq!(rows.len(), Crawler::ALL.len());
    let row = |name| rows.iter().find(|row| row["name"] == name).unwrap();
    let wanted = json!({
        "name": "Bingbot", "operator": "Microsoft", "purpose": "search", "reach": "all",
        "selection": "named", "group": "bingbot", "line": 3, "crawl_delay": 5.0,
        "dialect": "lenient", "signals": ["ai-train=no"],
    });
    assert_eq!(row("Bingbot"), &wanted);
    assert_eq!([&row("GPTBot")["reach"], &row("GPTBot")["group"]], ["some", "*"]);
    assert_eq!(row("AdsBot-Google")["selection"], "none");

    let (_, plain, _) = folder.run("audit robots.txt");
    let line = plain.lines().find(|line| line.contains("Bingbot")).unwrap();
    let words = line.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words, "Bingbot Microsoft all bingbot, line 3 crawl-delay 5, ai-train=no");
}

#[test]
fn each_row_is_in_the_dialect_that_the_table_gives() {
    let folder = Folder::with_robots("User-agent: *\nDisllow: /");
    let (rows, crawlers) = (folder.json("audit robots.txt --json"), folder.json("crawlers --json"));
    assert_eq!(rows.len(), crawlers.len());
    for (row, crawler) in rows.iter().zip(crawlers) {
        for key in ["name", "purpose", "dialect"] {
            assert_eq!(row[key], crawler[key]);
        }
        assert_eq!(
            row["reach"] == "all",
            crawler["operator"] == "Google" || crawler["follows_star"] == false,
            "{row}"
        );
    }
    assert!(folder.run("audit robots.txt").1.ends_with("as Google reads the file.\n"));
    assert!(!folder.run("audit robots.txt --dialect strict").1.contains("Google reads"));
}
