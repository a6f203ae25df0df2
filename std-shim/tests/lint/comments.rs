//! Comments that silence findings.

use robotgate::Robots;
use robotgate::lint::{Finding, Kind};

use crate::file;

#[test]
fn a_comment_silences_the_named_findings_on_one_line() {
    let lint = |text| Robots::parse(file(text)).lint();
    let lines = |text| lint(text).findings().iter().map(Finding::line).collect::<Vec<_>>();
    assert_eq!(lines("Noindex: /a # robotgate: allow noindex¦Noindex: /b"), [2]);
    assert_eq!(lines("# robotgate: allow html, noindex¦Noindex: /a¦Noindex: /b"), [3]);
    assert_eq!(lines("Noindex: /a # robotgate: allow html"), [1]);
    assert_eq!(lint("Noindex: /a # robotgate: allow noindex").count(Kind::Noindex), 0);
}
