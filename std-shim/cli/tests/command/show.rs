//! `robotgate show`.

use serde_json::json;

use crate::folder::Folder;

#[test]
fn it_lists_the_file_or_what_one_agent_obeys() {
    let folder = Folder::with_robots(
        "User-agent: *\nDisallow: /cart\nAllow: /cart/help\nCrawl-delay: 2\nUser-agent: Kite\n\
        Disallow: /k\nContent-Signal: ai-train=no, use=reference\nContent-Usage: /a train-ai=n\n\
        Sitemap: https://example.com/s.xml",
    );
    let file = &folder.json("show robots.txt --json")[0];
    let rule = json!({"line": 3, "allow": true, "pattern": "/cart/help"});
    assert_eq!(file["groups"][0]["rules"][1], rule);
    assert_eq!(file["sitemaps"], json!(["https://example.com/s.xml"]));

    let star = &folder.json("show robots.txt --agent Bot --json")[0];
    assert_eq!(
        [&star["selection"], &star["crawl_delay"], &star["signals"]],
        [&json!("star"), &json!(2.0), &json!([])]
    );
    let kite = &folder.json("show robots.txt --agent Kite --json")[0];
    assert_eq!(kite["signals"], json!(["ai-train=no", "use=reference", "/a train-ai=no"]));

    let (_, plain, _) = folder.run("show robots.txt --agent Kite");
    assert!(
        plain.contains("ai-train=no") && plain.contains("s.xml") && !plain.contains("/cart"),
        "{plain}"
    );
}

#[test]
fn googlebot_is_shown_what_google_reads() {
    let folder = Folder::with_robots("User-agent: *\nDisllow: /\n# past the limit");
    let args = "show robots.txt --agent Googlebot --size-limit 30";
    let (_, plain, _) = folder.run(args);
    assert!(
        plain.starts_with("Googlebot obeys the * groups, as Google reads the file\n"),
        "{plain}"
    );
    for (flag, wanted) in [("", ["google", "all"]), (" --dialect lenient", ["lenient", "none"])] {
        let shown = &folder.json(&format!("{args} --json{flag}"))[0];
        assert_eq!([&shown["dialect"], &shown["reach"]], wanted);
        assert_eq!(shown["truncated"], true);
    }
}

#[test]
fn the_reach_covers_every_url() {
    for (rules, reach, words) in [
        ("Disallow: /a\nAllow: /a", "all", "every URL"),
        ("Disallow: /\nAllow: /$", "some", "some URLs"),
        ("Disallow: /*", "none", "nothing"),
    ] {
        let folder = Folder::with_robots(format!("User-agent: *\n{rules}"));
        assert_eq!(folder.json("show robots.txt --agent Kite --json")[0]["reach"], reach);
        let (_, plain, _) = folder.run("show robots.txt --agent Kite");
        assert!(plain.contains(&format!("It may fetch {words}")), "{rules}");
    }
}
