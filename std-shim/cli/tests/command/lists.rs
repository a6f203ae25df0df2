//! Lists and tables of URLs as people save them, and what a closed pipe leaves of the status.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::archive::{gzip, response};
use crate::folder::{Folder, Ran, Run, finish};

const CLEAN: &str = "https://shop.test/a.pdf\nhttps://shop.test/b,c\n/thé/\n";

fn check(args: &[&str]) -> (Folder, Command) {
    let folder = Folder::with_robots("User-agent: *\nDisallow: /*.pdf$\nDisallow: /thé/");
    let command = folder.command_with(&[&["check", "robots.txt", "Bot"], args].concat());
    (folder, command)
}

fn run(args: &[&str], list: impl AsRef<[u8]>) -> Ran {
    let (_folder, mut command) = check(args);
    finish(&mut command, list.as_ref())
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn headers_quotes_comments_and_gzip_leave_the_clean_answers() {
    let clean = run(&[], CLEAN);
    assert_eq!((clean.0, clean.1.matches("disallowed").count(), &*clean.2), (1, 2, ""));
    for list in [
        format!("\u{FEFF}Address\r\n{CLEAN}").into(),
        format!("# pages, by hand\n{CLEAN}#/x.pdf").into(),
        "\"url\"\r\"https://shop.test/a.pdf\"\r\"https://shop.test/b,c\"\r'/thé/'".into(),
        gzip(CLEAN),
        zstd::bulk::compress(CLEAN.as_bytes(), 1).unwrap(),
    ] {
        assert_eq!(run(&[], &list), clean, "{}", list.escape_ascii());
    }
}

#[test]
fn the_tester_page_reads_the_same_urls() {
    let cases = include_str!("../../../tester/test/lists.json");
    for case in serde_json::from_str::<Vec<serde_json::Value>>(cases).unwrap() {
        let flag = case["flags"][0].as_str().unwrap_or("--dialect=lenient");
        let ran = Run::from(run(&["--json", flag], case["text"].as_str().unwrap()));
        assert_eq!(ran.column("url"), case["urls"], "{case}");
    }
}

#[test]
fn a_column_is_chosen_by_name_or_number() {
    let clean = run(&[], CLEAN);
    let commas = "Crawl of May,,\n\nid, Page ,note\n1,https://shop.test/a.pdf,\"two\nlines\"\n,,\n\
        2,\"https://shop.test/b,c\",5\" disk\nid,Page,note\n3, /thé/ ";
    let semicolons = "n;page\r1,5;https://shop.test/a.pdf\r2;https://shop.test/b,c\r3;/thé/\r";
    let tabs = "\u{FEFF}\tpage\r\n\thttps://shop.test/a.pdf\r\n\thttps://shop.test/b,c\r\n\t/thé/";
    for table in [commas.into(), semicolons.into(), utf16(tabs)] {
        assert_eq!(run(&["--column", "PAGE"], &table), clean, "{}", table.escape_ascii());
        let (code, stdout, stderr) = run(&["--column", "2"], &table);
        assert_eq!((code, &stdout), (clean.0, &clean.1), "{}", table.escape_ascii());
        assert!(stderr.contains("taken for a heading"), "{stderr}");
    }
    assert_eq!(run(&["--column", "1"], CLEAN), clean);
    assert_eq!(run(&["--column", "page"], format!("Report\npage\n{CLEAN}")), clean);
}

#[test]
fn a_list_that_cannot_be_understood_is_an_error_that_names_the_cause() {
    for (args, list, cause) in [
        (&[][..], b"/a.pdf,404\n".to_vec(), "--column"),
        (&[], b"/a.pdf,12\n/b.pdf,moved\n".into(), "--plain"),
        (&["--column", "url"], b"url,n\n/a,\"1\n".into(), "quote open"),
        (&[], b"PAR1\x15\x04".into(), "Parquet"),
        (&[], b"/a.pdf\tfine\n".into(), "--column"),
        (&[], b"\"/a.pdf\";\"fine\"\n".into(), "--column"),
        (&[], b"url,state\n/a.pdf,fine\n".into(), "--column"),
        (&[], b"7;/a.pdf\n".into(), "--column"),
        (&[], b"Pages\n".into(), "--column"),
        (&[], utf16("/a.pdf"), "not text"),
        (&["--column", "link"], b"url,n\n/a.pdf,1".into(), "no column is named `link`"),
        (&["--column", "url"], b"url,URL\n/a,/b".into(), "2 columns"),
        (&["--column", "3"], b"/a.pdf,1".into(), "column 3 holds no URL"),
        (&["--column", "1"], b"/a.pdf;1,5".into(), "commas or semicolons"),
        (&["--column", "url"], b"url,n\n/a,b.pdf,1".into(), "more than 2 cells"),
        (&["--column", "url", "/a"], Vec::new(), "standard input"),
    ] {
        let (code, stdout, stderr) = run(args, list);
        assert!(code == 2 && stdout.is_empty() && stderr.contains(cause), "{cause}: {stderr}");
    }
}

#[test]
fn a_doubtful_list_is_answered_with_one_warning() {
    for (args, list, warning) in [
        (&[][..], &b"/th\xE9/\n/th\xE9/a\n"[..], "not UTF-8"),
        (&[], b"/a.pdf 200\n/b.pdf 200\n", "white space"),
        (&[], "/the\u{301}/".as_bytes(), "accent"),
        (&[], b"\n# nothing\n", "empty list"),
        (&["--column", "url"], b"", "empty list"),
        (&["--column", "url"], b"n,url\n1,\n2,/a", "nothing in the column"),
        (&["--dialect", "google"], "/thé/\n/é".as_bytes(), "not ASCII"),
        (&[env!("CARGO_BIN_EXE_robotgate")], b"", "is a file"),
    ] {
        let (code, _, stderr) = run(args, list);
        assert!(code == 0 && stderr.lines().count() == 1 && stderr.contains(warning), "{stderr}");
    }
}

#[test]
fn each_url_is_answered_before_the_next_is_read() {
    for (args, header) in [(&[][..], ""), (&["--column", "url"], "url,n\r\n")] {
        let (_folder, mut command) = check(args);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        stdin.write_all(header.as_bytes()).unwrap();
        for (url, word) in [("/a.pdf\r\n", "disallowed"), ("/b\n\n", "allowed")] {
            stdin.write_all(url.as_bytes()).unwrap();
            assert!(answers.next().unwrap().unwrap().starts_with(word));
        }
        drop(stdin);
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn a_closed_pipe_keeps_the_worst_status_so_far() {
    for (urls, code) in [(["/a", "/b"], 0), (["/a.pdf", "/b"], 1), (["/a", "b"], 2)] {
        let (_folder, mut command) = check(&urls);
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        assert_eq!(command.stdout(writer).output().unwrap().status.code(), Some(code));
    }
}

#[test]
fn several_agents_can_be_held_to_an_expected_verdict() {
    for (args, code) in [
        ("/a.pdf /thé/ --expect disallowed", 0),
        ("/a.pdf /b --expect blocked", 1),
        ("/b --expect allowed -a Other", 0),
        ("/a.pdf --expect disallowed -a Other --agent AdsBot-Google", 1),
        ("a.pdf --expect disallowed", 2),
        ("--expect allowed", 2),
    ] {
        assert_eq!(run(&args.split(' ').collect::<Vec<_>>(), "").0, code, "{args}");
    }
    let (_, plain, _) = run(&["-a", "AdsBot-Google"], "/a.pdf");
    assert!(plain.starts_with("Bot            disallowed") && plain.contains("Google  allowed"));
    let (_, json, _) = run(&["-a", "B", "--json"], "/a.pdf");
    assert!(
        json.lines().nth(1).unwrap().starts_with(r#"{"agent":"B","url":"/a.pdf","allowed":false"#)
    );
}

#[test]
fn an_agent_that_looks_like_a_header_gets_a_warning() {
    let (_, _, stderr) = run(&["-a", "Kite Crawler libwww/5.0"], "/a");
    assert!(stderr.contains("header") && stderr.contains("`Kite Crawler libwww`"), "{stderr}");
}

#[test]
fn a_list_of_paths_is_read_like_any_other() {
    let (folder, _) = check(&[]);
    fs::copy(folder.path("robots.txt"), folder.path("a, b.txt")).unwrap();
    let scan = |list: &[u8], args: &[&str]| {
        fs::write(folder.path("list"), list).unwrap();
        folder.command("scan -a Bot --files-from list").args(args).output().unwrap()
    };
    let clean = scan(b"robots.txt\na, b.txt\n", &[]);
    assert_eq!(String::from_utf8_lossy(&clean.stdout).matches(".txt").count(), 2);
    assert_eq!(scan(&gzip("robots.txt\na, b.txt\n"), &[]), clean);
    assert_eq!(scan(b"# May\r'robots.txt'\r\"a, b.txt\"\r", &[]), clean);
    let table = b"size;path\n1;robots.txt\n2;a, b.txt\n";
    assert_eq!(scan(table, &["--column", "path"]), clean);
    for (list, cause) in [(&table[..], "--column"), (b"th\xE9.txt", "not UTF-8")] {
        let refused = scan(list, &[]);
        assert_eq!(refused.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&refused.stderr).contains(cause), "{cause}");
    }
}

#[test]
fn fetch_and_filter_take_a_column_too() {
    let (folder, _) = check(&[]);
    folder.write(
        "a.warc",
        response("https://shop.test/robots.txt", "200 OK", "User-agent: *\nDisallow: /a$"),
    );
    let run =
        |args: &[&str], table: &str| folder.feed(&(args.join(" ") + " --column url"), table).stdout;
    let table = "url,n\nhttps://shop.test/a,1\nhttps://shop.test/b,2\n";
    assert_eq!(run(&["filter", "-a", "Bot", "a.warc"], table), "url,n\nhttps://shop.test/b,2\n");
    // A path names no site, so nothing is requested.
    assert!(run(&["fetch", "Bot", "--json"], "url,n\n/a,1\n").starts_with(r#"{"url":"/a","#));
}
