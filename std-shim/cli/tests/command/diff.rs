//! `robotgate diff`.

use serde_json::json;

use crate::folder::Folder;

fn folder() -> Folder {
    let old = "User-agent: *\nDisallow: /admin/\n";
    Folder::with(&[
        ("old", old),
        ("same", "# tidied\nuser-agent: *\ndisallow: /admin/*\n"),
        (
            "new",
            &format!("{old}User-agent: bingbot\nCrawl-delay: 5\nContent-Signal: ai-train=no\n"),
        ),
        ("slow", &format!("{old}Crawl-delay: 5\n")),
        ("page", "<html><p>Not found"),
        ("odd", "User-agent: a\x1B[2J\nDisallow: /\x1B[2J\nFoldermap: \u{202E}"),
    ])
}

#[test]
fn a_change_has_its_crawlers_an_example_and_both_lines() {
    let wanted = "\
For Bingbot:
  Now allowed: URLs like /admin/
    old line 2    Disallow: /admin/
    new           no rule matches
  Added: content-signal
    new line 5    content-signal: ai-train=no
  Added: crawl-delay
    new line 4    crawl-delay: 5
";
    assert_eq!(folder().run("diff old new"), (1, wanted.into(), String::new()));
    let wanted = json!({
        "agents": ["Bingbot"], "change": "blocked", "url": "/admin/", "dialect": "lenient",
        "old_line": null, "new_line": 2, "old_value": null, "new_value": "/admin/",
    });
    assert_eq!(folder().json("diff new old --json")[0], wanted);
}

#[test]
fn the_status_says_whether_a_denied_change_was_found() {
    let folder = folder();
    for (args, status) in [
        ("old same", 0),
        ("old new --agent Googlebot", 0),
        ("old new --agent Googlebot --agent Bingbot", 1),
        ("old new --deny allowed", 1),
        ("old new --deny blocked", 0),
        ("new old --deny blocked", 1),
        ("old slow", 1),
        ("old slow --deny blocked,allowed", 0),
        ("old missing", 2),
        ("- -", 2),
    ] {
        assert_eq!(folder.run(&format!("diff {args}")).0, status, "{args}");
    }
}

#[test]
fn a_bad_file_is_named_and_its_text_stays_text() {
    let folder = folder();
    for command in ["diff old", "audit"] {
        assert!(folder.run(&format!("{command} missing")).2.contains("cannot read missing"));
        assert!(folder.run(&format!("{command} page")).2.contains("page looks like HTML"));
    }
    let (_, stdout, _) = folder.run("diff old odd");
    assert!(stdout.contains(r"/\u{1b}[2J") && !stdout.contains(['\x1B', '\u{202E}']), "{stdout}");
}

#[test]
fn googles_crawlers_are_judged_in_their_dialect() {
    let folder = Folder::with(&[
        ("typo", "User-agent: *\nDisllow: /a"),
        ("mended", "User-agent: *\nDisallow: /a"),
        ("empty", ""),
    ]);
    for (args, heading) in [
        (
            "typo mended",
            "For Google's crawlers without a group of their own (*), as Google reads the file:",
        ),
        ("typo mended -a Googlebot", "For Googlebot, as Google reads the file:"),
        ("typo mended --dialect lenient", "Nothing changes in effect."),
        ("empty typo", "For every crawler without a group of its own (*), except Google's:"),
        ("empty mended", "For every crawler without a group of its own (*):"),
    ] {
        assert_eq!(folder.run(&format!("diff {args}")).1.lines().next(), Some(heading));
    }
    assert_eq!(folder.json("diff typo mended --json")[0]["dialect"], "google");
}

#[test]
fn a_file_that_google_cannot_read_opens_the_site_to_it() {
    let text = "User-agent: *\nDisallow: /a";
    let folder = Folder::with(&[("old", text)]);
    let marked = format!("\u{FEFF}{text}");
    folder.write("new", marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(folder.run("diff old new --deny allowed").0, 1);
}

#[test]
fn no_output_gives_a_ci_runner_a_command() {
    let filler = "x".repeat(92);
    let text = format!(
        "User-agent: {filler}\nUser-agent: ::warning::a\nUser-agent: {filler}{filler}::warning::b\n\
         Disallow: /a ##[group]c\nDisallow /b ##vso[task.complete]\n::notice::d"
    );
    let folder = Folder::with(&[("old", ""), ("new", &text)]);
    for args in ["diff old new", "lint new --notes", "show new", "lint new --unsafe-fixes"] {
        let output = folder.run(args).1;
        let is_command = |line: &str| {
            line.trim_start().starts_with("::") || line.contains("##[") || line.contains("##vso[")
        };
        assert!(!output.is_empty() && !output.lines().any(is_command), "{output}");
    }
}
