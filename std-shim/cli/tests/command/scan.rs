//! `robotgate scan` and `robotgate filter`, run as a user runs them.

use std::path::Path;

use serde_json::json;

use crate::archive::{gzip, response};
use crate::folder::Folder;

const SHOP: &str = "User-agent: GPTBot\nDisallow: /\n\nUser-agent: *\nCrawl-delay: 1.5\n\
    Content-Signal: ai-train=no\nDisallow: /cart\nSitemap: https://shop.example/s.xml\n";

fn folder_of(files: &[(&str, &[u8])]) -> Folder {
    let folder = Folder::with(&[]);
    for (name, bytes) in files {
        folder.write(name, bytes);
    }
    folder
}

fn run(folder: &Folder, args: &str, stdin: impl AsRef<[u8]>) -> crate::folder::Run {
    folder.pipe(args, stdin.as_ref()).into()
}

fn member(url: &str, head: &str, body: &str) -> Vec<u8> {
    gzip(response(url, head, body))
}

fn sites() -> Vec<u8> {
    let moved = "301 Moved\r\nLocation: https://shop.example/robots.txt";
    [
        member("https://shop.example/robots.txt", "200 OK", SHOP),
        member("http://shop.example/robots.txt", moved, ""),
        member("https://open.example/robots.txt", "404 Not Found", ""),
        member("https://down.example/robots.txt", "503 Busy", ""),
    ]
    .concat()
}

#[test]
fn scan_prints_a_row_for_each_response_and_agent() {
    let folder = folder_of(&[("a.warc.gz", &sites())]);
    let scan = run(&folder, "scan a.warc.gz --agent GPTBot --agent ExampleBot", "");
    assert_eq!((scan.code, scan.stderr.as_str()), (0, ""));
    assert_eq!(scan.column("allowed"), json!([false, true, null, null, true, true, false, false]));
    let expected = json!({
        "source": "a.warc.gz", "url": "https://shop.example/robots.txt", "status": 200,
        "agent": "ExampleBot", "access": "rules", "named": false, "allowed": true, "rules": 1,
        "crawl_delay": 1.5, "sitemaps": ["https://shop.example/s.xml"],
        "signals": ["ai-train=no"], "truncated": false, "reach": "some",
    });
    assert_eq!(scan.json()[1], expected);
}

#[test]
fn a_capture_that_broke_off_or_none_at_all_gets_a_warning() {
    let cut =
        member("https://a.example/robots.txt", "200 OK\r\nContent-Length: 99", "User-agent: *");
    let folder = folder_of(&[("cut.warc.gz", &cut)]);
    for args in ["filter -a A cut.warc.gz", "scan cut.warc.gz -a A --summary"] {
        let run = run(&folder, args, "https://a.example/");
        assert!(run.code == 0 && run.stderr.contains("let no URL pass: 1"), "{}", run.stderr);
    }
    assert!(run(&folder_of(&[]), "scan . -a A", "").stderr.contains("no captures"));
}

#[test]
fn scan_reads_folders_lists_and_standard_input() {
    let folder = folder_of(&[("in/b.txt", b""), ("in/a/z.txt", SHOP.as_bytes())]);
    let sources = |args, stdin: &[u8]| run(&folder, args, stdin).column("source");
    let nested = Path::new("in").join("a").join("z.txt");
    assert_eq!(sources("scan in -a A", b""), json!([nested, Path::new("in").join("b.txt")]));
    assert_eq!(sources("scan - -a A", SHOP.as_bytes()), json!(["<stdin>"]));
    assert_eq!(sources("scan - -a A", &sites()), json!(vec!["<stdin>"; 4]));

    let list = "\u{feff}in/b.txt \r\n \r\nin/a/z.txt";
    let utf16: Vec<u8> = list.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for list in [list.as_bytes(), &utf16] {
        assert_eq!(sources("scan --files-from - -a A", list), json!(["in/b.txt", "in/a/z.txt"]));
    }
}

#[test]
fn the_order_does_not_depend_on_the_threads() {
    let (folder, sites) = (folder_of(&[]), sites());
    for n in 0..300 {
        let copies = if n % 100 == 0 { 500 } else { 1 };
        folder.write(&format!("{n}.warc.gz"), sites.repeat(copies));
    }
    let alone = run(&folder, "scan . -a A --threads 1", "").stdout;
    assert_eq!(alone.lines().count(), 4 * (297 + 3 * 500));
    assert!(run(&folder, "scan . -a A --threads 5", "").stdout == alone);
}

#[test]
fn a_summary_counts_each_origin_once() {
    let folder = folder_of(&[("a.warc.gz", &sites()), ("b.warc.gz", &sites())]);
    assert_eq!(
        run(&folder, "scan . -a GPTBot -a ExampleBot --summary --csv", "").stdout,
        "agent,sites,blocked,share,named,unreachable,unresolved,reach_all,reach_some,reach_none\n\
         \"GPTBot\",3,2,0.6666666666666666,2,1,0,1,0,2\n\
         \"ExampleBot\",3,0,0.0,0,1,0,1,2,0\n"
    );
}

#[test]
fn damage_is_named_and_counted_while_the_rest_is_read() {
    let [a, b, c] = ["a", "b", "c"].map(|site| member(&format!("http://{site}/"), "200 OK", SHOP));
    let cut = [&a[..], &b[..60], &c].concat();
    let folder = folder_of(&[("cut.warc.gz", &cut), ("empty.warc", b""), ("sound.warc.gz", &b)]);
    let scan = run(&folder, "scan cut.warc.gz missing empty.warc sound.warc.gz -a A", "");
    assert_eq!(scan.code, 2);
    assert_eq!(scan.column("url"), json!(["http://a/", "http://c/", "http://b/"]));
    let expected = [
        &format!("error: cut.warc.gz: offset {}: ", a.len()),
        "error: cannot read missing: ",
        "error: empty.warc: offset 0: the archive is empty",
        "error: unreadable records or files: 3; captures read: 3",
    ];
    assert_eq!(scan.stderr.lines().count(), expected.len(), "{}", scan.stderr);
    for (line, start) in scan.stderr.lines().zip(expected) {
        assert!(line.starts_with(start), "{line}");
    }
}

#[test]
fn text_from_a_site_stays_text() {
    let sitemap = "=cmd|\"/c calc\",\u{1b}[2J\u{9b}";
    let archive = member("http://a/\",=1", "200 OK", &format!("Sitemap: {sitemap}"));
    let folder = folder_of(&[("=2+2.warc.gz", &archive)]);

    let json = run(&folder, "scan =2+2.warc.gz -a A", "");
    assert_eq!(json.column("sitemaps"), json!([[sitemap]]));
    assert!(!json.stdout.trim_end().contains(char::is_control));

    let csv = run(&folder, "scan =2+2.warc.gz -a A --csv", "").stdout;
    let expected = concat!(
        r#""'=2+2.warc.gz","http://a/"",=1",200,"A","rules",false,true,0,,"#,
        r#""[""=cmd|\""/c calc\"",\u001b[2J\u009b""]","[]",false,"all""#,
    );
    assert_eq!(csv.lines().nth(1), Some(expected));
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let folder = folder_of(&[("a.warc.gz", &sites().repeat(1000))]);
    let mut child = folder.command("scan a.warc.gz a.warc.gz -a A -j 2").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn filter_keeps_the_allowed_urls_in_order() {
    let folder = folder_of(&[("a.warc.gz", &sites())]);
    let urls = "https://open.example/cart\nhttp://shop.example/cart\nhttps://new.example/\n\
        https://down.example/\nhttp://shop.example/hats\n";

    let strict = run(&folder, "filter -a ExampleBot a.warc.gz", urls);
    assert_eq!(strict.code, 0);
    assert_eq!(strict.stdout, "https://open.example/cart\nhttp://shop.example/hats\n");
    assert_eq!(
        strict.stderr,
        "origins: 4; URLs: 2 allowed, 2 disallowed, 1 of unknown origins (held back), 0 unusable\n\
         causes: 1 by a rule, 0 by a signal, 1 unreachable (held back), 1 unknown (held back), \
         0 unusable URLs, 0 unreadable rows\n"
    );
    assert_eq!(
        run(&folder, "filter -a ExampleBot a.warc.gz --allow-unknown", urls).stdout,
        "https://open.example/cart\nhttps://new.example/\nhttp://shop.example/hats\n"
    );
}

#[test]
fn bad_arguments_and_lines_are_explained() {
    let folder = folder_of(&[("a.warc.gz", &sites()), ("robots.txt", SHOP.as_bytes())]);
    for (args, stdin, message) in [
        ("scan a.warc.gz -a A --path cart", "", "--path: "),
        ("scan - --files-from - -a A", "", "only once"),
        ("filter -a A -", "", "name the archives"),
        ("filter -a A robots.txt", "", "robots.txt: offset 0: expected a WARC"),
        ("filter -a A a.warc.gz --allow-unknown", "/hats", "error: /hats: "),
    ] {
        let run = run(&folder, args, stdin);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{args}");
        assert!(run.stderr.contains(message), "{args}: {}", run.stderr);
    }
}
