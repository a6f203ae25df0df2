//! A damaged compiled filter gives the sound one's decisions or an error. One whose checksums were
//! made to fit its damage may give any, but it does not panic.

#![no_main]

use std::fs;
use std::ops::Range;
use std::sync::LazyLock;

use arbitrary::Arbitrary;
use robotgate::store::{Date, Filter};
use serde_json::{Value, json};

const SOUND: &[u8] = include_bytes!("../../std-shim/tests/warc/compiled-1.filter");
const HEADER_LEN: usize = 40;
const BUCKET_LEN: usize = 256;

static ROWS: LazyLock<Vec<(String, Date)>> = LazyLock::new(|| {
    let sites = include_str!("../../std-shim/tests/warc/sites.json");
    let sites: Vec<Value> = serde_json::from_str(sites).unwrap();
    let rows = sites.iter().flat_map(|site| site["rows"].as_array().unwrap());
    let date = |row: &Value| row["date"].as_str().map_or(Date::LATEST, |it| it.parse().unwrap());
    rows.map(|row| (row["url"].as_str().unwrap().into(), date(row))).collect()
});
static WANTED: LazyLock<Value> = LazyLock::new(|| decide(SOUND).unwrap());

#[derive(Arbitrary, Debug)]
struct Damage<'a> {
    cut: Option<u16>,
    overwritten: Vec<(u16, &'a [u8])>,
}

libfuzzer_sys::fuzz_target!(|damage: Damage<'_>| {
    let mut file = SOUND.to_vec();
    for (at, bytes) in &damage.overwritten {
        let place = file.iter_mut().skip(usize::from(*at) % SOUND.len());
        place.zip(*bytes).for_each(|(old, new)| *old = *new);
    }
    let len = damage.cut.map_or(SOUND.len(), |len| SOUND.len().min(len.into()));
    assert!(decide(&file[..len]).is_none_or(|found| found == *WANTED), "{damage:?}");
    seal(&mut file);
    assert!(decide(&file).is_some() || file != SOUND, "the checksums are not the format's");
});

fn decide(bytes: &[u8]) -> Option<Value> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let filter = Filter::open(&file).ok()?;
    Some(json!((filter.check_dated(&ROWS).ok()?, filter.report().ok()?)))
}

/// Gives the header, and each record and bucket that the sound file has, a checksum that fits.
fn seal(file: &mut [u8]) {
    let write = |file: &mut [u8], at: usize, start: usize, covered: Range<usize>, salt: u32| {
        let seed = (start as u64 + u64::from(salt)) % u64::from(u32::MAX);
        let mut hasher = crc32fast::Hasher::new_with_initial(seed.try_into().unwrap());
        hasher.update(&file[covered]);
        file[at..at + 4].copy_from_slice(&hasher.finalize().to_le_bytes());
    };
    write(file, HEADER_LEN - 4, 0, 0..HEADER_LEN - 4, 0);
    let table = usize::from(u16::from_le_bytes([SOUND[20], SOUND[21]]));
    let (mut at, mut salt) = (HEADER_LEN, 0);
    while at + 4 < table && SOUND[at + 4] != 0 {
        let (content, len) = match [SOUND[at + 4], SOUND[at + 5]].map(usize::from) {
            [low @ 0x80..=0xFF, high] => (at + 6, low & 0x7F | high << 7),
            [len, _] => (at + 5, len),
        };
        write(file, at, at, at + 4..content + len, salt);
        if at == HEADER_LEN {
            salt = crc32fast::hash(&file[content..content + len]);
        }
        at = content + len;
    }
    for start in (table..SOUND.len()).step_by(BUCKET_LEN) {
        write(file, start + BUCKET_LEN - 4, start, start..start + BUCKET_LEN - 4, salt);
    }
}
