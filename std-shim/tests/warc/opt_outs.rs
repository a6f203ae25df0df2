//! The table of sites, with each kind of opt-out and history. Python and Spark run it too.

use robotgate::crawlers::Purpose;
use robotgate::store::{Date, Filter, Report, Store};
use serde_json::{Value, json};

use crate::archive::{inputs, response_with};
use crate::store::filled;

pub(crate) fn sites() -> Vec<Value> {
    serde_json::from_str(include_str!("sites.json")).unwrap()
}

fn each(site: &Value, key: &str) -> Vec<Value> {
    site[key].as_array().unwrap().clone()
}

pub(crate) fn archive() -> Vec<Vec<u8>> {
    let record = |it: Value| {
        let text = |key: &str| it[key].as_str().unwrap_or_default();
        let cut = if it["cut"] == true { "WARC-Truncated: disconnect\r\n" } else { "" };
        let fields = format!("WARC-Date: {}\r\n{cut}", text("date"));
        let head = format!("{} X\r\nLocation: {}", it["status"], text("location"));
        response_with(&fields, text("url"), &head, text("body"))
    };
    sites().iter().flat_map(|site| each(site, "captures")).map(record).collect()
}

pub(crate) fn rows() -> Vec<Value> {
    sites().iter().flat_map(|site| each(site, "rows")).collect()
}

pub(crate) fn date(value: &Value) -> Date {
    value.as_str().map_or(Date::LATEST, |text| text.parse().unwrap())
}

pub(crate) fn filter(store: Store, policy: &Value) -> Filter {
    Filter::new(store)
        .with_purpose(Purpose::AiTraining)
        .with_as_of(date(&policy["as_of"]))
        .with_unknown_allowed(policy["allow_unknown"] == true)
        .with_unreachable_allowed(policy["allow_unreachable"] == true)
        .with_twins_allowed(policy["allow_twins"] == true)
}

fn decide(store: Store, row: &Value) -> Value {
    let (filter, url) = (filter(store, &row["policy"]), row["url"].as_str().unwrap());
    json!(filter.check_dated(&[(url, date(&row["date"]))]).unwrap()[0])
}

#[test]
fn each_row_gets_its_decision_whatever_the_order_of_the_captures() {
    let mut records = archive();
    for _ in 0..2 {
        records.reverse();
        let image = filled(&records).to_bytes().unwrap();
        for row in rows() {
            let decision = decide(Store::from_bytes(&image).unwrap(), &row);
            let wanted = row.as_object().unwrap().iter();
            for (key, value) in wanted.filter(|(key, _)| decision.get(key).is_some()) {
                assert_eq!(decision[key], *value, "{key} of {row}");
            }
        }
    }
}

#[test]
fn a_table_makes_up_no_status_or_date_and_names_its_bad_rows() {
    let lines = r#"{"site": "a.example", "body": "User-agent: *\nDisallow: /"}
        {"site": "https://a.example/x", "body": null, "status": 404.0, "date": "2020-01-01"}
        {"site": "b.example", "body": null}
        {"site": "c.example", "content": ""}
        {"site": "d.example", "body": "", "date": "01/02/2020"}"#;
    let (mut store, mut errors) = (Store::temporary().unwrap(), Vec::new());
    let files = [crate::archive::gzip(lines)];
    let note = |damage: robotgate::scan::Damage| {
        errors.push(damage.to_string());
        Ok(())
    };
    store.load(inputs(&files).on_damage(note)).unwrap();
    assert_eq!(errors.len(), 2);
    assert!(errors[0].contains("line 4: missing field `body`") && errors[1].contains("01/02/2020"));
    let filter = Filter::new(store);
    let found = ["http://a.example/", "https://a.example/", "https://b.example/"].map(|url| {
        let it = filter.check(url).unwrap();
        (it.reason().as_str(), it.status(), it.captured())
    });
    let date = Some("2020-01-01T00:00:00Z".into());
    assert_eq!(
        found,
        [("rule", None, None), ("allowed", Some(404), date), ("unknown", None, None)]
    );
}

#[test]
fn the_reports_of_shards_add_up_to_that_of_the_whole() {
    let filter = filter(filled(&archive()), &Value::Null);
    let urls: Vec<_> = rows().iter().map(|row| row["url"].as_str().unwrap().to_owned()).collect();
    let report = |urls: &[String]| {
        let mut report = filter.report().unwrap();
        for url in urls {
            report.add(url, &filter.check(url).unwrap());
        }
        serde_json::from_value::<Report>(json!(report)).unwrap()
    };
    let mut sum = report(&urls[..20]);
    sum.merge(&report(&urls[20..])).unwrap();
    let whole = json!(report(&urls));
    assert_eq!((json!(sum), &whole["rows"]), (whole.clone(), &json!(urls.len())));
    assert_eq!(whole["crawlers"]["CCBot"]["named"], 1);
    assert_eq!(whole["store"]["last_capture"], "2025-06-01T00:00:00Z");
    assert!(sum.merge(&Filter::new(filled(&archive())).report().unwrap()).is_err());
}
