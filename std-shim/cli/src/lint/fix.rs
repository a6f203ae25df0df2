//! What `--fix` and `--unsafe-fixes` say that they did, or would do.

use std::io::{self, Write};
use std::time::Duration;

use robotgate::analysis::owner::Readings;
use robotgate::lint::Fixed;
use robotgate::{Dialect, Robots, text};
use similar::TextDiff;

use super::render::tally;
use crate::{diff, output};

/// Says what was mended and what that changes.
///
/// For a file that `is_untouched`, it first shows the fixes.
pub(super) fn write_outcome(
    out: &mut dyn Write,
    file: &str,
    (old, fixed): (&Robots, &Fixed),
    is_untouched: bool,
    has_colour: bool,
) -> io::Result<()> {
    if fixed.kinds().is_empty() {
        return Ok(());
    }
    let file = text::escape(file).to_string();
    if is_untouched {
        let [old, new] = [old, fixed.robots()].map(|it| it.document().text());
        let lines = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
        let mut patch = Vec::new();
        lines.unified_diff().header(&file, &file).to_writer(&mut patch)?;
        output::write_lines(out, &patch)?;
    }
    let verb = if is_untouched { "would fix" } else { "fixed" };
    writeln!(out, "{file}: {verb} {}", tally(fixed.kinds().iter().map(|&kind| (kind, 1))))?;
    let [old, new] = [old, fixed.robots()].map(|it| match it.options().dialect() {
        Dialect::Lenient => Readings::by_crawler(it.clone()),
        _ => Readings::uniform(it.clone()),
    });
    let sections = old.diff(&new);
    diff::write_plain(out, &sections, has_colour)?;
    writeln!(out)
}
