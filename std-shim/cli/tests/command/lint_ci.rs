//! `robotgate lint` in the formats for CI.

use robotgate::lint::Kind;
use serde_json::json;

use crate::folder::Folder;

#[test]
fn annotations_escape_what_github_would_read_as_syntax() {
    let folder =
        Folder::with(&[("a,b", "User-agent: *\nDisallow: /é %0A::x\nUser-agent: MJ12bot")]);
    let (_, stdout, _) = folder.run("lint a,b --format github");
    let [first, second] = stdout.lines().collect::<Vec<_>>()[..] else { panic!("{stdout}") };
    let start =
        "::warning file=a%2Cb,line=2,col=11,endColumn=20,title=space-in-pattern::`/é %250A::x`";
    assert!(first.starts_with(start) && second.starts_with("::notice "), "{stdout}");
}

#[test]
fn sarif_is_one_log_even_when_a_file_is_missing() {
    let folder = Folder::with(&[("é#", "User-agent: *\nDissallow: /a\nDisallow: b")]);
    let [log] = &folder.json("lint ./é# missing --format sarif")[..] else { panic!() };
    let run = &log["runs"][0];
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    assert_eq!(run["tool"]["driver"]["rules"].as_array().unwrap().len(), Kind::ALL.len());
    let result = &run["results"][1];
    assert_eq!([&result["ruleId"], &result["level"]], ["unmatchable-pattern", "error"]);
    let place = json!({
        "artifactLocation": { "uri": "%C3%A9%23" },
        "region": { "startLine": 3, "startColumn": 11, "endColumn": 12 },
    });
    assert_eq!(result["locations"][0]["physicalLocation"], place);
}
