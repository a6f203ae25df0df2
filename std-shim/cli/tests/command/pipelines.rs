//! `robotgate store`, `filter` for many crawlers and whole rows, and the warnings of `scan`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::archive::response_with;
use crate::folder::{Folder, json_lines};

const NEWS: &str = "User-agent: CCBot\nDisallow: /2025\n\nUser-agent: ClaudeBot\nDisallow: /art\n\n\
    User-agent: *\nContent-Signal: /blog ai-train=no\n";

fn record(site: &str, head: &str, body: &str) -> String {
    let (date, url) = ("WARC-Date: 2025-06-01T12:00:00Z\r\n", format!("http://{site}/robots.txt"));
    String::from_utf8(response_with(date, &url, head, body)).unwrap()
}

impl Folder {
    /// A folder with the archives `a.warc` and `b.warc`, and the store `db` of both.
    fn with_store() -> Self {
        let folder = Self::with(&[]);
        folder.write("a.warc", record("news", "200 OK", NEWS) + &record("down", "503 Busy", ""));
        folder.write("b.warc", record("old", "301 Moved\r\nLocation: //news/robots.txt", ""));
        assert_eq!(folder.feed("store db b.warc a.warc", "").code, 0);
        folder
    }

    fn rejects(&self) -> Vec<Value> {
        json_lines(&self.read("rejects"))
    }

    /// Writes the folder `many`, with 24,000 sites: more than one transaction takes.
    fn write_many(&self) {
        let site =
            |n| record(&format!("s{n}"), "200 OK", &format!("User-agent: *\nDisallow: /{n}"));
        for file in 0..8 {
            let archive: String = (file * 3000..(file + 1) * 3000).map(site).collect();
            self.write(&format!("many/{file}.warc"), archive);
        }
    }

    #[track_caller]
    fn assert_holds_many(&self) {
        let urls = |path: &dyn Fn(u32) -> u32| -> String {
            (0..24_000).map(|n| format!("http://s{n}/{}\n", path(n))).collect::<Vec<_>>().concat()
        };
        let (closed, open) = (urls(&|n| n), urls(&|n| n + 1));
        let run = self.feed("filter -a A db -j 3", closed + &open);
        assert!(run.stdout == open && run.stderr.starts_with("origins: 24003;"), "{}", run.stderr);
    }
}

const URLS: &str = "http://news/\nhttp://old/2025/a\nhttp://news/art\nhttp://news/blog\n\
    http://down/\nhttp://new/\n";

#[test]
fn a_url_passes_only_if_every_crawler_may_fetch_it() {
    let folder = Folder::with_store();
    for inputs in ["db", "a.warc b.warc"] {
        let args = format!("filter -a CCBot {inputs} --purpose ai_training");
        let run = folder.feed(&format!("{args} --rejects rejects"), URLS);
        assert_eq!((run.code, &*run.stdout), (0, "http://news/\n"));
        assert_eq!(
            run.stderr,
            "origins: 3; URLs: 1 allowed, 4 disallowed, 1 of unknown origins (held back), 0 unusable\n\
             causes: 2 by a rule, 1 by a signal, 1 unreachable (held back), 1 unknown (held back), \
             0 unusable URLs, 0 unreadable rows\n"
        );
        let (rejects, captured) = (folder.rejects(), "2025-06-01T12:00:00Z");
        let first = json!({
            "url": "http://old/2025/a", "reason": "rule", "agent": "CCBot", "rule": "/2025",
            "line": 2, "status": 200, "captured": captured, "allowed": false, "truncated": false,
            "agents": ["CCBot"], "group": "named", "robots_url": "http://news/robots.txt",
            "hash": rejects[1]["hash"].as_str().unwrap(),
        });
        assert_eq!((rejects.len(), &rejects[0]), (5, &first));
        assert_eq!(
            (&rejects[1]["agent"], &rejects[2]["rule"]),
            (&json!("ClaudeBot"), &json!("ai-train=no"))
        );
        let last = |it: &Value| json!([it["url"], it["reason"], it["status"], it["captured"]]);
        assert_eq!(last(&rejects[3]), json!(["http://down/", "unreachable", 503, captured]));
        assert_eq!(last(&rejects[4]), json!(["http://new/", "unknown", null, null]));
    }
    let run = folder.feed("filter -a CCBot -a ClaudeBot --allow-unreachable db", URLS);
    assert_eq!(run.stdout, "http://news/\nhttp://news/blog\nhttp://down/\n");
    for signal in ["ai_train", "search,AI-train", "train-ai=no"] {
        assert_eq!(
            folder.feed(&format!("filter -a A db --signal {signal}"), "http://news/blog").stdout,
            ""
        );
    }
}

#[test]
fn json_lines_pass_whole_and_no_row_is_lost() {
    let kept = "{\"text\": \"caf\\u00e9\",  \"meta\":{\"url\":\"http:\\/\\/news\\/\"}}\r\n";
    let rest = "{\"meta\":{\"url\":\"http://news/2025\"}}\n\n{\"meta\":{\"url\":null}}\n{\"meta\":\n[]\n{}";
    let folder = Folder::with_store();
    let run =
        folder.feed("filter -a CCBot db --field meta.url --rejects rejects", [kept, rest].concat());
    assert_eq!((run.code, &*run.stdout), (2, kept));
    assert!(run.stderr.contains("the row `{}` has no field `meta.url`"), "{}", run.stderr);
    let rejects = folder.rejects();
    let reasons: Vec<_> = rejects.iter().map(|reject| &reject["reason"]).collect();
    assert_eq!(reasons, [&["rule"][..], &["unreadable_row"; 4]].concat());
    assert_eq!(rejects[3]["row"], "[]");

    let row = "{\"url\":\"http://news/\"}\n";
    assert_eq!(folder.feed("filter -a CCBot db", row).stdout, row);
}

#[test]
fn a_tables_rows_pass_as_they_were_written() {
    let folder = Folder::with_store();
    for end in ["\n", "\r\n"] {
        let long = format!("\"{}\",http://news/long", "word,\"\" ".repeat(200_000));
        let kept =
            ["text,\"URL\"", "\"two\nlines\", http://news/", &long, "#1,\"http://news/a,b\""];
        let table = [kept[0], "x,http://news/2025", kept[1], "", "a,b,c", kept[2], ",", kept[3]];
        let run = folder.feed("filter -a CCBot db --column url --rejects rejects", table.join(end));
        assert_eq!((run.code, folder.rejects().len()), (2, 3));
        assert!(run.stdout == kept.join(end) + "\n", "{}", run.stderr);
    }
    let one_column = "url\nhttp://news/a,b\n";
    assert_eq!(folder.feed("filter -a CCBot db --column url", one_column).stdout, one_column);
    let run = folder.feed("filter -a CCBot db --column link", "id,url\n1,http://news/");
    assert!(run.code == 2 && run.stderr.contains("no column is named `link`"), "{}", run.stderr);
}

#[test]
fn a_program_can_ask_one_url_at_a_time() {
    let folder = Folder::with_store();
    let mut child = folder.command("filter -a A db -j 2").stdin(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for url in ["http://news/1", "http://news/2"] {
        writeln!(child.stdin.as_ref().unwrap(), "{url}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), url);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_summary_takes_a_store_and_counts_reach() {
    let folder = Folder::with_store();
    let expected = "agent,sites,blocked,share,named,unreachable,unresolved,reach_all,reach_some,\
        reach_none\n\"CCBot\",2,0,0.0,2,1,0,0,2,0\n";
    for inputs in ["db", "a.warc b.warc"] {
        let run = folder.feed(&format!("scan {inputs} -a CCBot --summary --csv"), "");
        assert_eq!((run.code, &*run.stdout), (0, expected));
    }
    assert!(folder.feed("scan a.warc -a CCBot", "").stdout.contains(",\"reach\":\"some\"}\n"));
}

#[test]
fn misplaced_and_damaged_stores_are_named() {
    let folder = Folder::with_store();
    let store = fs::read(folder.path("db")).unwrap();
    folder.write("half", &store[..store.len() / 2]);
    for (args, message) in [
        ("lint db", "db is in SQLite format"),
        ("audit a.warc", "a.warc is in WARC format"),
        ("diff a.warc db", "is in WARC format"),
        ("check a.warc A /", "is in WARC format"),
        ("filter -a CCBot,ClaudeBot db", "several crawlers"),
        ("filter -a ai_training db", "is a purpose"),
        ("filter -a A db --signal ai-trian", "`ai-trian` is not a known use"),
        ("filter -a A db --as-of yesterday", "not an ISO 8601 date"),
        ("filter -a A db --date-field date", "is for JSON Lines"),
        ("filter -a A db a.warc", "a store must be the only input"),
        ("filter -a A half", "half: the store is damaged"),
        ("filter -a A missing", "cannot read missing"),
        ("filter -a A db --rejects ./db", "db is in use"),
        ("filter -a A --rejects a.warc b.warc", "holds something else"),
        ("filter -a A a.warc --report db", "holds something else"),
        ("filter -a A . --rejects new", ". is in use"),
        ("filter -a A db --rejects out --report ./out", "out is in use"),
        ("store a.warc b.warc", "a.warc: this is not a store"),
    ] {
        let run = folder.feed(args, "http://new/");
        assert!(run.code == 2 && run.stderr.contains(message), "{args}: {}", run.stderr);
    }
}

#[test]
fn only_sound_and_unchanged_files_are_skipped() {
    let folder = Folder::with_store();
    folder.write("b.warc", record("other", "404 No", ""));
    folder.write("c.warc", &record("cut", "200 OK", NEWS)[..200]);
    for counts in ["read: 1; files stored before: 1;", "read: 0; files stored before: 2;"] {
        let run = folder.feed("store db a.warc b.warc c.warc", "");
        assert!(run.code == 2 && run.stderr.contains(counts), "{}", run.stderr);
    }
}

#[test]
fn a_store_is_read_while_it_is_written_and_survives_kills() {
    let folder = Folder::with_store();
    folder.write_many();
    let mut random = fastrand::Rng::with_seed(16);
    for round in 0..6 {
        let mut writer = folder.command("store db many").spawn().unwrap();
        // Each reader is also a pause, so that later writers get further.
        for _ in 0..random.usize(0..=4 << round) {
            assert_eq!(folder.feed("filter -a A db", "http://old/").stdout, "http://old/\n");
        }
        writer.kill().unwrap();
        writer.wait().unwrap();
    }
    assert_eq!(folder.feed("store db many", "").code, 0);
    folder.assert_holds_many();
}

#[test]
fn a_store_that_is_killed_while_it_commits_is_built_again_whether_or_not_it_is_deleted() {
    let folder = Folder::with_store();
    folder.write_many();
    let mut random = fastrand::Rng::with_seed(23);
    for is_deleted in [true, false, true] {
        let mut writer = folder.command("store db many").spawn().unwrap();
        while !folder.path("db-journal").exists() && writer.try_wait().unwrap().is_none() {}
        std::thread::sleep(std::time::Duration::from_millis(random.u64(..300)));
        writer.kill().unwrap();
        writer.wait().unwrap();
        if is_deleted {
            fs::remove_file(folder.path("db")).unwrap();
            assert!(folder.feed("store db a.warc b.warc", "").stderr.ends_with("store: 3\n"));
        }
    }
    assert_eq!(folder.feed("store db many", "").code, 0);
    folder.assert_holds_many();
}

#[test]
fn rows_have_dates_and_reports_add_up() {
    let folder = Folder::with(&[]);
    let capture =
        |date, body| json!({ "site": "a", "date": date, "body": body }).to_string() + "\n";
    folder.write(
        "t.jsonl",
        capture("2024-01-01", "User-agent: GPTBot\nDisallow: /") + &capture("2025-01-01", ""),
    );
    assert_eq!(folder.feed("store db t.jsonl", "").code, 0);
    let table = "url,when\nhttp://a/1,2024-06-01\nhttp://a/2,2025-06-01 10:00:00\nhttp://a/3,\n";
    let flags =
        "--purpose ai_training --column url --date-field when --rejects rejects --report report";
    for _again in 0..2 {
        let run = folder.feed(&format!("filter db {flags}"), table);
        assert_eq!((run.code, &*run.stdout), (2, "url,when\nhttp://a/2,2025-06-01 10:00:00\n"));
        assert!(run.stderr.contains("has a bad `when`"), "{}", run.stderr);
    }
    let sum = &folder.json("report report report")[0];
    assert_eq!(
        json!([sum["rows"], sum["kept"], sum["crawlers"]["GPTBot"]["named"]]),
        json!([6, 2, 2])
    );
    assert_eq!(sum["policy"]["date_field"], "when");

    assert_eq!(folder.feed("compile db --purpose ai_training --output small", "").code, 0);
    let run = folder.feed("filter small --column url --date-field when", table);
    assert_eq!((run.code, &*run.stdout), (2, "url,when\nhttp://a/2,2025-06-01 10:00:00\n"));
    assert!(
        folder.feed("check small ai_training http://a/1", "").stderr.contains("give its store")
    );

    let why = folder.feed("check db ai_training http://a/1 --as-of 2024-12-31", "");
    assert!(why.code == 1 && why.stdout.contains("line 2: Disallow: /"), "{}", why.stdout);
    let sites = folder.json("scan db -a GPTBot --as-of 2024-12-31");
    let cells = ["origin", "named", "names", "captured", "status"].map(|key| &sites[0][key]);
    assert_eq!(json!(cells), json!(["http://a", true, ["gptbot"], "2024-01-01T00:00:00Z", null]));
}

#[test]
fn rows_in_equal_rows_out_plus_rejects_and_no_disallowed_line_goes_out() {
    let (folder, mut random) = (Folder::with_store(), fastrand::Rng::with_seed(612));
    let texts = ["plain", "\"open", "shut\"", "\"both\"", "a \"\" b", "", "NaN", "<b>", "'"];
    for round in 0..60 {
        let (flags, header, separator) = [
            ("--plain", "", ""),
            ("--column url", "url,text\n", ","),
            ("--column url", "text\turl\n", "\t"),
            ("--column 1", "", "\t"),
            ("--field url", "", "json"),
        ][round % 5];
        let mut row = |number| {
            let path = random.choice(["2025", "open", "2025/../2025", "x/../2025"]).unwrap();
            let (url, text) =
                (format!("http://news/{path}?{number}"), random.choice(texts).unwrap());
            match separator {
                "" => url + "\n",
                "json" => format!("{{\"url\":\"{url}\",\"text\":{text}}}\n"),
                _ if header.starts_with("text") => format!("{text}{separator}{url}\n"),
                _ => format!("{url}{separator}{text}\n"),
            }
        };
        let rows: String = (0..12).map(&mut row).collect();
        let run = folder.feed(
            &format!("filter -a CCBot db --rejects rejects {flags}"),
            [header, &rows].concat(),
        );
        let kept = run.stdout.strip_prefix(header).unwrap();
        assert_eq!(kept.lines().count() + folder.rejects().len(), 12, "{rows}{}", run.stderr);
        assert!(!kept.contains("2025"), "{rows}");
    }
}

#[cfg(unix)]
#[test]
fn a_store_survives_running_out_of_room() {
    let folder = Folder::with_store();
    folder.write_many();
    for blocks in [100, 2000] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" store db many");
        let mut shell = Command::new("sh");
        shell.current_dir(folder.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_robotgate")]);
        let output = shell.output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("db: cannot use the store"));
        assert_eq!(folder.feed("filter -a A db", "http://old/").stdout, "http://old/\n");
    }
    assert_eq!(folder.feed("store db many", "").code, 0);
    folder.assert_holds_many();
}

#[test]
fn what_may_lack_rules_gets_a_warning() {
    let folder = Folder::with_store();
    folder.write("big.warc", record("big", "200 OK", &"# padding\n".repeat(60_000)));
    folder.write("paths", "a.warc\nb.warc\n");
    folder.feed("store db big.warc", "");
    for (args, message) in [
        (
            "filter -a A big.warc",
            "size limit, which may lack rules: 1 (first: http://big/robots.txt)",
        ),
        ("scan big.warc -a A --summary", "size limit, which may lack rules: 1"),
        ("filter -a A db", "a file past the size limit, which may lack rules: 1"),
        ("scan paths -a A", "no rules, so everything is allowed: 1 (first: paths)"),
    ] {
        let run = folder.feed(args, "http://big/");
        assert!(run.code == 0 && run.stderr.contains(message), "{args}: {}", run.stderr);
    }
}

#[test]
fn a_closed_pipe_keeps_the_status_of_damage() {
    let folder = Folder::with_store();
    folder.write("bad.warc", String::from("junk\n") + &record("a", "200 OK", NEWS).repeat(3000));
    let mut child = folder.command("scan bad.warc -a A").spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_slip_neither_lets_rows_through_in_silence_nor_destroys_them() {
    let folder = Folder::with_store();
    let url = "http://news/2025\n";
    let overwriting = folder.feed("filter -a CCBot db --rejects stdin", url);
    assert!(overwriting.code == 2 && overwriting.stderr.contains("standard stream"));
    assert_eq!(fs::read_to_string(folder.path("stdin")).unwrap(), url);

    let missing = folder.feed("filter -a CCBot nowhere.db --allow-unknown", url);
    assert_eq!((missing.code, &*missing.stdout), (2, ""));
    assert_eq!(folder.feed("store empty stdin", "no archive").code, 2);
    assert!(folder.feed("filter -a CCBot empty", url).stderr.contains("holds no site's"));

    let sound = "url,text\nhttp://news/a,\"two\nlines, \"\"quoted\"\"\"\n";
    let stray = "http://news/b,\"open\nhttp://news/2025,plain\nhttp://news/c,\"x\"\n";
    let table = folder.feed("filter -a CCBot db --column url", [sound, stray].concat());
    assert_eq!((table.code, table.stdout), (2, format!("{sound}http://news/c,\"x\"\n")));
    assert!(table.stderr.contains("leaves a quote open"), "{}", table.stderr);
}
