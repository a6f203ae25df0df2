//! Holds each of core's entry points to the expected answers.

use robotgate_core::{Document, Kept, PreparedUrl, Stream, Table, TableStorage, Terms, check_with};

use super::{Answer, Scenario};

/// Puts every URL to `check`.
#[track_caller]
pub(crate) fn assert_answers(
    name: &str,
    scenario: &Scenario,
    expected: &[Answer],
    check: impl Fn(&[u8]) -> Answer,
) {
    assert_eq!(scenario.urls.len(), expected.len());
    for (url, expected) in scenario.urls.iter().zip(expected) {
        assert_eq!(&check(url), expected, "{name} on \"{}\" in {scenario:?}", url.escape_ascii());
    }
}

pub(crate) fn assert_core_answers(scenario: &Scenario, expected: &[Answer], chunk_len: usize) {
    let Scenario { text, agent, options, .. } = scenario;
    let assert =
        |name, check: &dyn Fn(&[u8]) -> Answer| assert_answers(name, scenario, expected, check);
    assert("check", &|url| check_with(text, agent, url, options).into());
    assert("a prepared URL", &|url| check_with(text, agent, PreparedUrl::new(url), options).into());
    let table = Table::<512>::parse_with(text, agent, options);
    assert("a table", &|url| table.check(url).into());
    let mut storage = TableStorage::<2>::new();
    let full = storage.parse_with(text, agent, options);
    assert("a full table", &|url| full.check(url).into());

    let mut buffer = vec![0; 2 * text.len() + Stream::MIN_BUFFER];
    let kept = stream(scenario, &mut buffer, chunk_len);
    assert!(!kept.has_overflowed(), "{scenario:?}");
    assert_kept_answers(scenario, expected, &kept);
    let mut buffer = [0; Stream::MIN_BUFFER];
    assert_kept_answers(scenario, expected, &stream(scenario, &mut buffer, chunk_len));
}

/// Streams the file, and checks that each sitemap is either handed over or counted as lost.
pub(crate) fn stream<'b>(scenario: &Scenario, buffer: &'b mut [u8], chunk_len: usize) -> Kept<'b> {
    let mut stream = Stream::new_with(buffer, &scenario.agent, &scenario.options).unwrap();
    let mut sitemaps = Vec::new();
    for chunk in scenario.text.chunks(chunk_len) {
        stream.feed(chunk, |sitemap| sitemaps.push(sitemap.to_vec()));
    }
    let kept = stream.finish(|sitemap| sitemaps.push(sitemap.to_vec()));
    let document = Document::new_with(&scenario.text, &scenario.options);
    let mut all = document.sitemaps();
    assert!(sitemaps.iter().all(|handed| all.any(|it| it == handed)), "{scenario:?}");
    let accounted_for = sitemaps.len() + kept.lost_sitemaps();
    assert!(kept.has_overflowed() || accounted_for >= document.sitemaps().count(), "{scenario:?}");
    kept
}

/// A stream gives the whole file's answers without their lines, or else disallows everything.
pub(crate) fn assert_kept_answers(scenario: &Scenario, expected: &[Answer], kept: &Kept<'_>) {
    let adapt = |answer: &Answer| match answer.reason {
        "rule" | "no_rule" if kept.has_overflowed() => {
            Answer { is_allowed: false, reason: "overflow", rule: None, line: None }
        }
        _ => Answer { line: None, ..answer.clone() },
    };
    let expected: Vec<_> = expected.iter().map(adapt).collect();
    assert_answers("a stream", scenario, &expected, |url| kept.check(url).into());

    let options = scenario.options.with_size_limit(usize::MAX);
    // No text can disallow anything to an agent that no line can name.
    let is_barred_unnamed = kept.is_utf16() && !scenario.agent.follows_star();
    for (url, expected) in scenario.urls.iter().zip(expected).filter(|_| !is_barred_unnamed) {
        let again = check_with(kept.text(), &scenario.agent, url, &options);
        assert_eq!(again.is_allowed(), expected.is_allowed, "the kept text of {scenario:?}");
    }
    if !kept.has_overflowed() {
        let document = Document::new_with(&scenario.text, &scenario.options);
        assert_eq!(kept.is_utf16(), document.is_utf16(), "{scenario:?}");
        assert_eq!(kept.selection(), document.selection(&scenario.agent), "{scenario:?}");
        assert_same_terms(&kept.terms(), scenario);
    }
}

pub(crate) fn assert_same_terms(terms: &Terms<'_>, scenario: &Scenario) {
    let expected = Document::new_with(&scenario.text, &scenario.options).terms(&scenario.agent);
    assert_eq!(terms.crawl_delay(), expected.crawl_delay(), "{scenario:?}");
    assert!(terms.request_rates().eq(expected.request_rates()), "{scenario:?}");
    assert!(terms.visit_times().eq(expected.visit_times()), "{scenario:?}");
    assert!(terms.signals().eq(expected.signals()), "{scenario:?}");
}
