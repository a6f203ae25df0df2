//! A store gives its answers or an error, whatever happens to its file.

use std::fs;
use std::path::Path;

use robotgate::scan::Scanner;
use robotgate::store::{Error, Filter, Store};
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::archive::{inputs, record, response, response_with};
use crate::opt_outs;
use crate::store::filled;

fn answers(store: Store, urls: &[String]) -> Vec<Option<Value>> {
    let mut sites = Vec::new();
    let scanned = Scanner::new().with_agent("*", &robotgate::Agent::ANY).scan_store(&store, |it| {
        sites.push(json!(it));
        Ok(())
    });
    let filter = opt_outs::filter(store, &Value::Null);
    let decisions = urls.iter().map(|url| filter.check(url).ok().map(|it| json!(it)));
    decisions.chain([scanned.ok().map(|()| json!(sites))]).collect()
}

#[test]
fn after_any_flipped_bit_each_answer_is_the_same_or_an_error() {
    let (mut records, mut urls) = (Vec::new(), Vec::new());
    for site in 0..60 {
        let url = format!("https://site{site}.example/robots.txt");
        let on = |year| format!("WARC-Date: {year}-01-01\r\nWARC-Record-ID: <{year}:{site}>\r\n");
        let file = format!("User-agent: *\nDisallow: /{}", site % 7);
        records.push(response_with(&on(2020), &url, "404 No", ""));
        records.push(response_with(&on(2021), &url, "200 OK", file));
        if site % 10 == 0 {
            let target = format!("WARC-Target-URI: {url}\r\nWARC-Refers-To: <2021:1>\r\n");
            records.push(record(&format!("WARC-Type: revisit\r\n{}{target}", on(2022)), b""));
        }
        urls.push(format!("https://site{site}.example/{}", site % 7));
    }
    let mut image = filled(&records).to_bytes().unwrap();
    let sound = answers(Store::from_bytes(&image).unwrap(), &urls);
    assert!(sound.iter().all(Option::is_some));

    let (mut random, mut errors) = (fastrand::Rng::with_seed(23), 0);
    let used: Vec<_> = (0..image.len()).filter(|&at| image[at] != 0).collect();
    let page_heads: Vec<_> = (0..image.len()).filter(|at| at % 4096 < 16).collect();
    for round in 0..700 {
        let at = *random.choice(if round % 3 == 0 { &page_heads } else { &used }).unwrap();
        let bit = 1 << random.u8(..8);
        image[at] ^= bit;
        let found =
            Store::from_bytes(&image).map(|store| answers(store, &urls)).unwrap_or_default();
        for (found, sound) in found.iter().zip(&sound) {
            assert!(found.is_none() || found == sound, "byte {at}, bit {bit}: {found:?}");
        }
        errors += usize::from(found.is_empty() || found.contains(&None));
        image[at] ^= bit;
    }
    assert!(errors > 200, "{errors}");
}

fn add(path: &Path, site: &str, body: &str) {
    let records = [response(&format!("https://{site}/robots.txt"), "200 OK", body)];
    Store::create(path).unwrap().load(inputs(&records)).unwrap();
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_reader_sees_each_write_leaves_no_trace_and_hides_nothing_from_a_copy() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let (path, copy) = (folder.path().join("a?b #%.db"), folder.path().join("copy"));
    add(&path, "a.example", "");
    let reader = Filter::new(Store::open(&path)?);
    assert!(reader.check("https://a.example/")?.is_allowed());
    add(&path, "a.example", "User-agent: *\nDisallow: /");
    add(&path, "b.example", "");
    assert!(reader.check("https://b.example/")?.is_allowed());
    assert_eq!(names_in(folder.path()), ["a?b #%.db"]);
    fs::copy(&path, &copy).unwrap();
    assert_eq!(Store::open(&copy)?.count_origins()?, 2);

    fs::rename(&copy, &path).unwrap();
    let error = reader.check("https://b.example/").unwrap_err().to_string();
    assert!(cfg!(windows) || error.contains("replaced"), "{error}");
    Ok(())
}

#[test]
fn a_store_of_format_1_gives_up_its_log_and_is_upgraded_by_its_first_write() {
    let folder = tempfile::tempdir().unwrap();
    let (path, crashed) = (folder.path().join("old.db"), folder.path().join("crashed.db"));
    fs::write(&path, include_bytes!("store-1.db")).unwrap();
    let writer = Connection::open(&path).unwrap();
    writer
        .execute_batch("PRAGMA journal_mode = WAL; INSERT INTO inputs VALUES ('logged')")
        .unwrap();
    fs::copy(&path, &crashed).unwrap();
    fs::copy(folder.path().join("old.db-wal"), folder.path().join("crashed.db-wal")).unwrap();
    fs::copy(folder.path().join("old.db-wal"), folder.path().join("deleted.db-wal")).unwrap();
    drop(writer);

    assert!(Store::open(&crashed).unwrap().inputs().unwrap().contains("logged"));
    let before = Store::open(&crashed).unwrap().count_origins().unwrap();
    add(&crashed, "new.example", "");
    assert_eq!(Store::open(&crashed).unwrap().count_origins().unwrap(), before + 1);
    crate::store::assert_sites(Store::open(&crashed).unwrap());

    let anew = Store::create(folder.path().join("deleted.db")).unwrap();
    assert_eq!((anew.count_origins().unwrap(), anew.inputs().unwrap().len()), (0, 0));
    assert_eq!(names_in(folder.path()).len(), 3);
}
