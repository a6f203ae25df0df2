//! What `--fix` and `--unsafe-fixes` say that they did, or would do.

use std::io::{self, Write};

use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};
use robotgate::analysis::owner::Readings;
use robotgate::lint::Fixed;
use robotgate::{Dialect, Robots, text};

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
        let [old, new] = [old, fixed.robots()].map(|it| text::to_str(it.document().text()));
        let lines = InternedInput::new(&*old, &*new);
        let (diff, printer) =
            (Diff::compute(Algorithm::Myers, &lines), BasicLineDiffPrinter(&lines.interner));
        let hunks = diff.unified_diff(&printer, UnifiedDiffConfig::default(), &lines);
        output::write_lines(out, format!("--- {file}\n+++ {file}\n{hunks}").as_bytes())?;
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
