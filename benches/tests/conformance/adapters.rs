//! Programs that are wrong, or break the protocol, through `conform` and `compare`.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::Run;

/// A `--program` that reads each request into `$file` and `$ones`, and then runs `reply`.
fn program(reply: &str) -> String {
    let read_file = r#"file=$(head -c "$size")"#;
    let read_urls = r#"ones=; for _ in $(seq "$count"); do read -r url; ones="$ones 1"; done"#;
    format!("Mine=while read -r agent size count; do {read_file}; {read_urls}; {reply}; done")
}

const ALLOW_ALL: &str = "echo 5 7 $ones";
const OPEN_FILE: &str = "User-agent: *\nDisallow:\n";
const SHUT_FILE: &str = "User-agent: *\nDisallow: /\n# shut\n";

/// Runs `conform` on a required case that is allowed, one that is not, and an open one.
fn conform(program: &str, args: &[&str]) -> Run {
    let case = |id: &str, robots: &str, expected: Option<&str>| {
        let clause = expected.map(|_| "RFC 9309, 2.2.2");
        json!({"id": id, "category": "paths", "clause": clause, "robots": robots, "agent": "Bot",
               "url": "https://example.com/a", "expected": expected})
    };
    let cases = [
        case("first", OPEN_FILE, Some("allow")),
        case("second", SHUT_FILE, Some("disallow")),
        case("third", OPEN_FILE, None),
    ];
    let folder = TempDir::new().unwrap();
    let suite = folder.path().join("cases.jsonl");
    fs::write(&suite, cases.map(|case| format!("{case}\r\n")).concat()).unwrap();
    Run::conform(&[&["--suite", suite.to_str().unwrap(), "--program", program], args].concat())
}

/// Runs `compare` on those two files, with no parser but `program`.
fn compare(program: &str, args: &[&str]) -> Run {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("open.txt"), OPEN_FILE).unwrap();
    fs::write(folder.path().join("shut.txt"), SHUT_FILE).unwrap();
    let corpus = folder.path().to_str().unwrap();
    let fixed = ["--corpus", corpus, "--rounds", "1", "--without", "robot", "--program", program];
    Run::of(env!("CARGO_BIN_EXE_compare"), &[&fixed, args].concat())
}

#[test]
fn with_no_arguments_robotgate_is_scored_and_strict_conforms() {
    let run = Run::conform(&["--json"]);
    assert_eq!(run.code, 0, "{}", run.stderr);
    let strict = &run.json()["parsers"][1];
    assert_eq!(strict["name"], "robotgate strict");
    assert_eq!(strict["failures"], json!([]));
    assert!(strict["required"]["passed"].as_u64().unwrap() > 200);
}

#[test]
fn a_right_program_passes() {
    let run = conform(&program("case $file in *shut*) echo 0 0 0;; *) echo 0 0 1;; esac"), &[]);
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert!(run.stdout.contains("| Mine   | 2/2 "), "{}", run.stdout);
}

#[test]
fn a_failed_case_is_shown_with_its_input() {
    let run = conform(&program(ALLOW_ALL), &[]);
    run.assert_fails_saying(&["Mine passes only 1/2"]);
    for part in ["second (paths; RFC 9309, 2.2.2)", &format!("{SHUT_FILE:?}"), "example.com/a"] {
        assert!(run.stdout.contains(part), "{part:?} is not in {}", run.stdout);
    }
    let parser = &conform(&program(ALLOW_ALL), &["--json"]).json()["parsers"][0];
    assert_eq!(parser["categories"], json!([{"name": "paths", "passed": 1, "total": 2}]));
    assert_eq!(parser["failures"][0]["robots"], SHUT_FILE);
    assert_eq!(parser["failures"][0]["answer"], "allow");
}

#[test]
fn a_crash_or_a_hang_fails_one_case_and_the_rest_are_still_asked() {
    for (fault, error) in [("exit 3", "exit status: 3"), ("sleep 600", "no reply came")] {
        let program = program(&format!("case $file in *shut*) {fault};; esac; {ALLOW_ALL}"));
        let parser = &conform(&program, &["--json", "--timeout", "2"]).json()["parsers"][0];
        assert!(parser["failures"][0]["error"].as_str().unwrap().contains(error), "{parser}");
        assert_eq!(parser["open"][0]["answer"], "allow");
    }
}

#[test]
fn a_malformed_reply_is_an_error_that_names_the_fault_and_the_input() {
    for (reply, fault) in [
        ("echo 5 7 $ones | sed s/1/True/g", r#"an answer is 1 or 0, not "True""#),
        ("echo 0.5 7 $ones", r#"whole nanoseconds, not "0.5""#),
        ("echo Loading", r#"not "Loading""#),
        ("echo 5 7 $ones 1", "an answer for each URL"),
        ("printf 'error\\nerror\\n'", "one line"),
        ("printf '5 7 1'", "flushed"),
    ] {
        let args = ["--timeout", "2"];
        conform(&program(reply), &args).assert_fails_saying(&["Mine", "first", fault]);
        compare(&program(reply), &args).assert_fails_saying(&["Mine", "open.txt", fault]);
    }
}

#[test]
fn a_crash_names_its_file() {
    let program = program(&format!("case $file in *shut*) exit 3;; esac; {ALLOW_ALL}"));
    compare(&program, &[]).assert_fails_saying(&["shut.txt", "exit status: 3"]);
}

#[test]
fn a_program_that_fails_or_gives_no_times_is_not_timed() {
    let failing = &compare(&program("echo error"), &["--json"]).json()["parsers"][0];
    assert_eq!(failing["timings"], json!([]));
    assert_eq!(failing["failed_files"].as_array().unwrap().len(), 2);
    assert_eq!(failing["conformance"]["passed"], 0);
    let untimed = &compare(&program("echo 0 0 $ones"), &["--json"]).json()["parsers"][0];
    assert_eq!(untimed["timings"], json!([]));
}

#[test]
fn the_differences_that_are_counted_are_listed() {
    let parser = &compare(&program(ALLOW_ALL), &["--json"]).json()["parsers"][0];
    let differences = parser["differences"].as_array().unwrap();
    assert_eq!((differences.len(), &parser["unlike_lenient"]), (24, &json!(24)));
    assert!(differences.iter().all(|it| it["file"].as_str().unwrap().ends_with("shut.txt")));
    let timing = json!({"work": "parse", "nanos": 12.0, "count": 2, "median_nanos": null});
    assert_eq!(parser["timings"][0], timing);

    let text = compare(&program(ALLOW_ALL), &["--differences", "5"]).stdout;
    assert!(text.contains("Differences, 5 of 24, in Mine:"), "{text}");
    assert_eq!(text.matches("allow; lenient: disallow by line 2").count(), 5, "{text}");
}
