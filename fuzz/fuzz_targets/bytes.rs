//! On raw bytes, no entry point panics, and each agrees with the slow model.
//!
//! The input is a line with the agent, a line of URLs divided by tabs, and then the file.

#![no_main]

#[path = "../../std-shim/tests/engine/owned.rs"]
mod owned;
#[path = "../../core/tests/engine/shared/mod.rs"]
#[expect(dead_code, reason = "the generator of structured files is not needed")]
mod shared;

use robotgate::origin::{Origin, OriginBuf};
use robotgate::{Agent, Dialect, Document, Options};

use self::shared::entry_points::assert_core_answers;
use self::shared::{Scenario, model};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut parts = data.splitn(3, |&byte| byte == b'\n');
    let [names, urls, text] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let agent = Agent::new(&String::from_utf8_lossy(names)).unwrap_or(Agent::ANY);
    let urls: Vec<_> = urls.splitn(4, |&byte| byte == b'\t').map(Vec::from).collect();
    urls.iter().map(Vec::as_slice).for_each(assert_origin_is_canonical);

    let mut scenario = Scenario { text: text.into(), agent, options: Options::new(), urls };
    for &dialect in Dialect::ALL {
        scenario.options = scenario.options.with_dialect(dialect);
        assert_agreement(&scenario, 1 + data.len() % 37);
        assert_records_point_into_the_text(&Document::new_with(text, &scenario.options));
    }
});

fn assert_agreement(scenario: &Scenario, chunk_len: usize) {
    let expected = model::answers(scenario);
    assert_core_answers(scenario, &expected, chunk_len);
    owned::assert_owned_answers(scenario, &expected);
}

fn assert_records_point_into_the_text(document: &Document<'_>) {
    let text = document.text();
    for line in document.lines() {
        assert_eq!(&text[line.span()], line.text());
        let Some(record) = line.record() else { continue };
        assert_eq!(&text[record.name_span()], record.name());
        assert_eq!(&text[record.value_span()], record.value());
        assert_eq!(record.line(), line.number());
        std::hint::black_box(record.parsed());
    }
}

fn assert_origin_is_canonical(url: &[u8]) {
    if let Ok(origin) = Origin::of(url) {
        assert_eq!(Origin::governed_by(&origin.robots_url().to_string()), Some(origin));
    }
    if let Ok(origin) = OriginBuf::of(url) {
        assert_eq!(OriginBuf::of(&origin.robots_url()), Ok(origin));
    }
}
