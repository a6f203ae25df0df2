//! What lint does with a great many faults.

use robotgate::lint::{self, Finding, Kind, Report};
use robotgate::{Options, Robots};

#[test]
fn repeated_findings_are_capped_and_counted() {
    let report = Robots::parse("Noindex: /a\n".repeat(1_000) + "Sitemap: /s").lint();
    let lines: Vec<_> = report.findings().iter().map(Finding::line).collect();
    assert_eq!(lines, (1..=Report::MAX_PER_KIND).chain([1_001]).collect::<Vec<_>>());
    assert_eq!(report.count(Kind::Noindex), 1_000);
    let omitted: Vec<_> = report.findings().iter().map(Finding::omitted).collect();
    assert_eq!(omitted, [&[0; 19][..], &[980, 0]].concat());
}

#[test]
fn a_message_quotes_only_the_start_of_a_long_line() {
    let report = Robots::parse("word ".repeat(50_000)).lint();
    assert!(report.findings()[0].message().len() < 100);
}

#[test]
fn a_file_that_was_cut_has_no_useless_rules() {
    let text = "User-agent: *\nDisallow: /a\nDisallow: /a/b/c\nAllow: /a/b\n";
    let report = Robots::parse_with(text, &Options::new().with_size_limit(50)).lint();
    let [finding] = report.findings() else { panic!("{report:?}") };
    assert_eq!((finding.kind(), finding.line()), (Kind::TooLarge, 4));
}

#[test]
fn a_file_past_lints_own_limit_is_not_read() {
    let options = Options::new().with_size_limit(Options::MAX_SIZE_LIMIT);
    let report = Robots::parse_with("a\n".repeat(lint::MAX_SIZE / 2 + 1), &options).lint();
    let [finding] = report.findings() else { panic!("{report:?}") };
    assert_eq!((finding.kind(), report.count(Kind::TooLarge)), (Kind::TooLarge, 1));
}
