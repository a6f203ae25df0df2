//! `--fix` and `--unsafe-fixes`: rewriting a file, and saying what was done.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use robotgate::analysis::owner::Readings;
use robotgate::lint::{Fixed, Fixes, Kind};
use robotgate::{Robots, text};
use tempfile::NamedTempFile;

use super::render::tally;
use crate::diff;

/// Mends the file at `path`, which holds `robots`. It is touched only if something is mended.
pub(super) fn apply(
    path: &Path,
    robots: &Robots,
    which: Fixes,
    is_wanted: impl Fn(Kind) -> bool,
) -> Result<Fixed> {
    let fixed = robots.fix(which, is_wanted)?;
    if !fixed.kinds().is_empty() {
        replace(path, fixed.robots().document().text())?;
    }
    Ok(fixed)
}

/// Writes a new file beside the old one and renames it, so that no reader sees half of it.
fn replace(path: &Path, text: &[u8]) -> Result<()> {
    // A link must go on pointing to the file.
    let path = fs::canonicalize(path)?;
    let old = fs::metadata(&path)?;
    ensure!(old.is_file(), "it is not a regular file");
    ensure!(!old.permissions().readonly(), "it is read-only");
    let folder = path.parent().context("it is in no folder")?;
    let mut new = NamedTempFile::new_in(folder).context("cannot write to its folder")?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away. For others, the new file is theirs, as an editor's is.
        let _ = fchown(&new, Some(old.uid()), Some(old.gid()));
    }
    new.as_file().set_permissions(old.permissions())?;
    new.as_file_mut().write_all(text)?;
    new.as_file().sync_all()?;
    new.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
}

/// Says what was mended and, unless it is proved to be nothing, what that changes.
pub(super) fn write_outcome(
    out: &mut dyn Write,
    file: &str,
    (old, fixed): (&Robots, &Fixed),
    which: Fixes,
    has_colour: bool,
) -> io::Result<()> {
    if fixed.kinds().is_empty() {
        return Ok(());
    }
    writeln!(
        out,
        "{}: fixed {}",
        text::escape(file),
        tally(fixed.kinds().iter().map(|&kind| (kind, 1)))
    )?;
    let [old, new] = [old, fixed.robots()].map(|it| Readings::uniform(it.clone()));
    let sections = if which == Fixes::Safe { Vec::new() } else { old.diff(&new) };
    diff::write_plain(out, &sections, has_colour)?;
    writeln!(out)
}
