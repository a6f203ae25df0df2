use robotgate::{Dialect, Rules, Selection};

use crate::shared::generate::scenarios;

#[test]
fn rules_come_back_equal_from_text_and_binary_formats() {
    for scenario in scenarios(300) {
        let rules = Rules::parse_with(&scenario.text, &scenario.agent, &scenario.options);
        let json = serde_json::to_string(&rules).unwrap();
        assert_eq!(serde_json::from_str::<Rules>(&json).unwrap(), rules, "{scenario:?}");
        let binary = postcard::to_stdvec(&rules).unwrap();
        assert_eq!(postcard::from_bytes::<Rules>(&binary).unwrap(), rules, "{scenario:?}");
    }
}

/// Users hold such files. The samples must never be changed; a new format gets new ones.
#[test]
fn format_1_still_opens() {
    let json: Rules = serde_json::from_str(include_str!("stored/rules-1.json")).unwrap();
    let binary: Rules = postcard::from_bytes(include_bytes!("stored/rules-1.postcard")).unwrap();
    assert_eq!(json, binary);
    assert_eq!(
        (json.dialect(), json.selection(), json.is_truncated()),
        (Dialect::Google, Selection::Named, true)
    );
    assert_eq!((json.check("/cart").line(), json.check("/cart/help").line()), (Some(4), Some(5)));
    assert!(!json.is_allowed("/cart") && json.is_allowed("/cart/help"));
    assert_eq!(json.crawl_delay().unwrap().as_millis(), 2500);
}

#[test]
fn a_rule_of_format_1_stays_one_rule_and_format_2_has_shared_lines() {
    let stored = include_str!("stored/rules-2.json");
    let two: Rules = serde_json::from_str(stored).unwrap();
    assert_eq!(["/a", "/b", "/c"].map(|it| two.check(it).line()), [Some(2), Some(2), None]);
    let one: Rules =
        serde_json::from_str(&stored.replace("\"version\":2", "\"version\":1")).unwrap();
    assert_eq!(["/a", "/b", "/a%20disallow:/b"].map(|it| one.is_allowed(it)), [true, true, false]);
}

#[test]
fn a_newer_format_or_damage_is_an_error() {
    let stored = include_str!("stored/rules-1.json");
    for (old, new, message) in [
        ("\"version\":1", "\"version\":3", "format 3"),
        ("user-agent:*", "user-agent:a", "damaged"),
        ("google", "bing", "unknown dialect"),
        ("named", "nameless", "nameless"),
    ] {
        let error = serde_json::from_str::<Rules>(&stored.replace(old, new)).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
