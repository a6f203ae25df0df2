//! A compiled filter gives its store's decisions, or an error.

use std::fs;

use robotgate::store::{Date, Decision, Filter};
use serde_json::{Value, json};

use crate::archive::response_with;
use crate::opt_outs;
use crate::store::filled;

fn essence(it: &Decision<'_>) -> Value {
    let fields = (it.is_allowed(), it.reason().as_str(), it.rule(), it.agents(), it.is_truncated());
    json!([fields, it.group().map(robotgate::Selection::as_str)])
}

fn decide(filter: &Filter, rows: &[(String, Date)]) -> Result<Vec<Value>, robotgate::store::Error> {
    Ok(filter.check_dated(rows)?.iter().map(essence).collect())
}

/// The table of sites, and as many again whose captures lead to each other at random.
fn crawl(random: &mut fastrand::Rng) -> (Vec<Vec<u8>>, Vec<(String, Date)>) {
    let origin = |random: &mut fastrand::Rng| {
        let start = random.choice(["http://", "https://", "https://www."]).unwrap();
        format!("{start}s{}.example", random.u8(..60))
    };
    let many = format!("{}Allow: /1", "Disallow: /*1$\nDisallow: /2/some/long/path\n".repeat(90));
    let lines = [
        "User-agent: *",
        "User-agent: GPTBot",
        "User-agent: CCBot, Kite",
        "Disallow: /1",
        "Disallow: /",
        "Allow: /2",
        "Content-Signal: ai-train=no",
        "Content-Usage: /2 train-ai=y",
        "<html>",
        &many,
    ];
    let mut records = opt_outs::archive();
    for _ in 0..400 {
        let cut = if random.u8(..9) == 0 { "WARC-Truncated: time\r\n" } else { "" };
        let fields = format!("WARC-Date: 2025-0{}-01T00:00:00Z\r\n{cut}", random.u8(1..8));
        let status = random.choice([200, 200, 200, 200, 301, 301, 304, 403, 404, 503]).unwrap();
        let head = format!("{status} X\r\nLocation: {}/robots.txt", origin(random));
        let body: Vec<_> = (0..5).map(|_| random.choice(lines).unwrap()).collect();
        records.push(response_with(
            &fields,
            &(origin(random) + "/robots.txt"),
            &head,
            body.join("\n"),
        ));
    }
    let table = opt_outs::rows().into_iter();
    let mut rows: Vec<_> =
        table.map(|it| (it["url"].as_str().unwrap().into(), opt_outs::date(&it["date"]))).collect();
    for _ in 0..3000 {
        let date = format!("202{}-0{}-15", random.u8(4..6), random.u8(1..9)).parse().unwrap();
        let url = format!("{}/{}", origin(random), random.u8(..4));
        rows.push((url, if random.bool() { date } else { Date::LATEST }));
    }
    (records, rows)
}

#[test]
fn it_gives_the_stores_decision_on_every_url() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(25));
    let path = folder.path().join("compiled");
    for policy in [
        json!({}),
        json!({ "as_of": "2025-04-30", "allow_twins": true }),
        json!({ "allow_unknown": true, "allow_unreachable": true }),
    ] {
        let (records, rows) = crawl(&mut random);
        let filter = opt_outs::filter(filled(&records), &policy);
        filter.compile(&path).unwrap();
        let compiled = Filter::open(&path).unwrap();
        let [found, wanted] = [&compiled, &filter].map(|it| decide(it, &rows).unwrap());
        for ((found, wanted), row) in found.iter().zip(&wanted).zip(&rows) {
            assert_eq!(found, wanted, "{row:?} under {policy}");
        }
        assert_eq!(json!(compiled.report().unwrap()), json!(filter.report().unwrap()));
        let error = compiled.with_signal("search").check("http://a/").unwrap_err();
        assert!(error.to_string().contains("compiled with other"), "{error}");
    }
}

#[test]
fn the_sample_of_format_1_opens_and_any_damage_to_it_is_an_error() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(25));
    let (path, sound) = (folder.path().join("compiled"), include_bytes!("compiled-1.filter"));
    let table: Vec<_> = opt_outs::rows().into_iter().filter(|it| it["policy"].is_null()).collect();
    let row = |it: &Value| (it["url"].as_str().unwrap().to_owned(), opt_outs::date(&it["date"]));
    let rows: Vec<_> = table.iter().map(row).collect();
    let decide_by = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        decide(&Filter::open(&path)?, &rows)
    };
    let wanted = decide_by(sound).unwrap();
    assert!(wanted.iter().zip(&table).all(|(it, row)| it[0][1] == row["reason"]));
    for _ in 0..500 {
        let (mut bytes, at) = (sound.to_vec(), random.usize(..sound.len()));
        assert!(decide_by(&bytes[..at]).is_err());
        bytes[at] ^= 1 << random.u8(..8);
        assert!(decide_by(&bytes).ok().is_none_or(|found| found == wanted), "byte {at}");
    }
}

#[test]
fn it_replaces_no_other_kind_of_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "notes").unwrap();
    assert!(Filter::new(filled(&[])).compile(&file).is_err());
    assert_eq!(fs::read(&file).unwrap(), b"notes");
}
