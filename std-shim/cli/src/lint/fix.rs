//! `--fix` and `--unsafe-fixes`: rewriting a file, and saying what was done.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use robotgate::analysis::owner::Readings;
use robotgate::lint::{Fixed, Fixes, Kind};
use robotgate::{Robots, text};

use super::render::tally;
use crate::destination::replace;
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
