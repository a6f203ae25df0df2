//! Holds each owned entry point to the expected answers. The fuzzer uses it too.

use robotgate::{Robots, Rules};

use crate::shared::entry_points::{assert_answers, assert_same_terms};
use crate::shared::{Answer, Scenario};

pub(crate) fn assert_owned_answers(scenario: &Scenario, expected: &[Answer]) {
    let Scenario { text, agent, options, .. } = scenario;
    let scanned = Rules::parse_with(text, agent, options);
    let robots = Robots::from_reader_with(&text[..], options).unwrap();
    let indexed = robots.for_agent(agent);
    assert_eq!(indexed, scanned);
    // The model does not convert UTF-16.
    if robots.was_converted() {
        return;
    }
    // A clone has been asked nothing, so it does not build its index.
    assert_answers("scanned rules", scenario, expected, |url| scanned.clone().check(url).into());
    assert_same_terms(&scanned.terms(), scenario);

    indexed.prepare();
    assert_eq!(indexed, scanned);
    assert_answers("indexed rules", scenario, expected, |url| Answer {
        is_allowed: indexed.is_allowed(url),
        ..indexed.check(url).into()
    });
    assert_answers("indexed verdicts", scenario, expected, |url| indexed.check(url).into());
}
