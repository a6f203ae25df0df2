//! The cases that every front end runs.

use crate::archive::response;
use crate::cases::Case;
use crate::folder::{Folder, Run, finish};
use crate::server::{Server, reply};

#[test]
fn fetch_check_and_filter_agree() {
    for case in Case::all() {
        let folder = Folder::with_robots(case.body());
        let head = case.head().replace('\n', "\r\n");
        folder.write("a.warc", response("https://a.test/robots.txt", &head, case.body()));
        let run = |args: &[&str], url: &str| {
            Run::from(finish(&mut folder.command_with(args), url.as_bytes()))
        };
        let server = Server::always(reply(&case.head(), case.body()));
        let fetched = run(&["fetch", &case.agent, "--json"], &server.url("/private"));
        let filtered = run(&["filter", "a.warc", "--agent", &case.agent], "https://a.test/private");
        let checked = run(&["check", "robots.txt", &case.agent], "/private");
        if let Some(error) = &case.error {
            for run in [fetched, filtered, checked] {
                assert!(run.code == 2 && run.stderr.contains(error), "{}: {case:?}", run.stderr);
            }
            continue;
        }
        let answer = &fetched.json()[0];
        let found = (answer["outcome"].as_str().unwrap(), answer["allowed"] == true);
        assert_eq!(found, case.expected(true), "{case:?}");
        assert_eq!(!filtered.stdout.is_empty(), case.allowed, "{case:?}");
        let is_refused = checked.code == 2 && case.problem.is_some();
        if case.outcome == "found" && !case.needs_gzip {
            assert!(is_refused || (checked.code == 0) == case.allowed, "{case:?}");
            let words = case.problem.as_ref().or(case.warning.as_ref());
            case.assert_message(words, checked.stderr.lines().next());
        }
    }
}
