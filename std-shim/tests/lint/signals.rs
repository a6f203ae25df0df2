//! Signals that would be lost.

use robotgate::Robots;
use robotgate::lint::Kind;

use crate::{kinds, star};

#[test]
fn only_signals_that_a_strict_reader_would_miss_are_reported() {
    let found = |line: &str| kinds(star(line));
    assert_eq!(found("Content-Signal: search=yes,ai-train=no,use=reference"), []);
    assert_eq!(found("Content-Usage: train-ai=n;x=1, search=y; q"), []);
    assert_eq!(found("Content-Signals: ai-train=no"), [Kind::MisspelledField]);
    assert_eq!(found("Content-Usage: /a ai=n train-ai=n"), [Kind::MalformedValue]);
    assert_eq!(found("Content-Signal: use=maybe, search=no"), [Kind::MalformedValue]);

    let pairs = |count| Robots::parse(star(&format!("Content-Usage: /a {}", "k=n,".repeat(count))));
    assert_eq!(pairs(32).lint().findings(), []);
    assert_eq!(pairs(33).lint().findings()[0].message(), "only 32 pairs are read after a path");
}
