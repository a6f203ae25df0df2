//! A finding as the command reports it.

use robotgate::lint::{Finding, Fix, Report};
use serde::Serialize;

use super::excerpt::Lines;
use super::levels::Levels;

/// A finding, at the level that the user chose, and its place.
#[derive(Serialize)]
pub(super) struct Diagnostic<'a> {
    pub(super) file: &'a str,
    column: usize,
    #[serde(flatten)]
    pub(super) finding: Finding,
    #[serde(skip)]
    pub(super) lines: &'a Lines<'a>,
}

impl<'a> Diagnostic<'a> {
    /// The findings of `report` that `levels` does not allow.
    pub(super) fn all(
        file: &'a str,
        lines: &'a Lines<'a>,
        report: &Report,
        levels: &Levels,
    ) -> Vec<Self> {
        let all = report.findings().iter().filter_map(|finding| {
            let finding = finding.clone().with_level(levels.of(finding.kind())?);
            Some(Self { file, column: lines.place(finding.span()).column(), finding, lines })
        });
        all.collect()
    }

    /// Says how many findings of its kind were left out after it, if any were.
    pub(super) fn omission(&self) -> Option<String> {
        let omitted = self.finding.omitted();
        (omitted > 0).then(|| format!("{omitted} more of these are not shown"))
    }
}

/// What a fix does, whether it is safe, and the flag that applies it.
pub(super) fn describe_fix(fix: &Fix) -> String {
    let label = if fix.is_safe() { "safe: --fix" } else { "unsafe: --unsafe-fixes" };
    format!("{} ({label})", fix.description())
}
