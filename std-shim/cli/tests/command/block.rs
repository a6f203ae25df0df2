//! `robotgate block` and `unblock`.

use crate::folder::Folder;

const OWN: &[u8] =
    b"# caf\xE9\r\nUser-agent: *\r\nDisallow: /admin\r\n\r\nUser-agent: CCBot\r\nDisallow: /";

#[test]
fn a_purpose_is_blocked_and_unblocked_to_the_byte() {
    let folder = Folder::with_robots(OWN);
    let (status, stdout, stderr) = folder.run("block robots.txt --purpose ai_training --write");
    assert!(status == 0 && stdout.is_empty() && stderr.contains("Now blocked"), "{stderr}");
    for row in folder.json("audit robots.txt --json") {
        let is_blocked = row["reach"] == "none";
        assert!(is_blocked || row["purpose"] != "ai_training", "{row}");
        assert!(!is_blocked || !["Googlebot", "Bingbot"].contains(&row["name"].as_str().unwrap()));
    }
    assert_eq!(folder.run("check robots.txt __usage_ai-training /").0, 1);

    let (status, _, stderr) = folder.run("unblock robots.txt --purpose ai_training --write");
    assert!(status == 0 && stderr.contains("still block CCBot: --own"), "{stderr}");
    assert_eq!(std::fs::read(folder.path("robots.txt")).unwrap(), OWN);
    folder.run("unblock robots.txt -a CCBot --own --write");
    assert_eq!(folder.run("check robots.txt CCBot /").0, 0);
}

#[test]
fn without_write_the_result_is_only_printed() {
    let folder = Folder::with_robots("");
    let (_, stdout, _) = folder.run("block robots.txt --agent gptbot Kite,Hawk");
    assert!(
        stdout.contains("User-agent: GPTBot\nUser-agent: Kite\nUser-agent: Hawk\nDisallow: /\n")
    );
    assert_eq!(folder.read("robots.txt"), "");
}

#[test]
fn a_refusal_names_its_cause() {
    let folder = Folder::with(&[("page", "<html>"), ("r", "")]);
    for (args, cause) in [
        ("page -a Kite --write", "page was left alone: it is not a robots.txt file"),
        ("- -a Kite --write", "only a file"),
        ("r -a ai_training", "is a purpose"),
        ("r", "--purpose"),
    ] {
        let (status, stdout, stderr) = folder.run(&format!("block {args}"));
        assert!(status == 2 && stdout.is_empty() && stderr.contains(cause), "{args}: {stderr}");
    }
}
