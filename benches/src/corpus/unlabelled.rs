//! Reads files that come without URLs, from folders and WARC archives.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use robotgate::scan::Input;
use walkdir::WalkDir;

use super::{Sample, synthetic};

pub(super) fn read(path: &Path) -> Result<Vec<Sample>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_file() {
            continue;
        }
        let name = entry.path().display().to_string();
        let unreadable = || format!("cannot read {name:?}");
        if name.strip_suffix(".gz").unwrap_or(&name).to_lowercase().ends_with(".warc") {
            read_archive(entry.path(), &mut files).with_context(unreadable)?;
        } else {
            let text = fs::read(entry.path()).with_context(unreadable)?;
            files.push((name, text));
        }
    }
    let mut rng = Rng::with_seed(synthetic::SEED);
    let sample =
        |(name, text)| synthetic::with_urls(&mut rng, name, text, synthetic::URLS_PER_FILE);
    Ok(files.into_iter().map(sample).collect())
}

fn read_archive(path: &Path, files: &mut Vec<(String, Vec<u8>)>) -> Result<()> {
    let mut input = Input::archive(path.display().to_string(), File::open(path)?);
    while let Some(capture) = input.next_capture() {
        let capture = capture?;
        if let Some(response) =
            capture.response().filter(|it| it.status() == 200 && !capture.is_revisit())
        {
            files.push((response.url().to_owned(), response.body().to_vec()));
        }
    }
    Ok(())
}
