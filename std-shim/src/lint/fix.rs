//! Proves fixes safe, and applies them.

use std::{error, fmt};

use robotgate_core::{Dialect, Field, Problem};

use super::kind::Kind;
use super::line;
use super::report::{Fix, Report};
use super::review::{MAX_SIZE, review};
use crate::analysis::budget::Budget;
use crate::analysis::diff;
use crate::robots::Robots;

/// The work that the proofs of one report, or of one round of fixes, may take.
const STEPS: usize = 200_000_000;

/// One fix can uncover another, so a file is linted again after each round.
const MAX_ROUNDS: usize = 12;

/// How many findings of one kind a round takes up.
const MAX_PER_ROUND: usize = 50_000;

/// Which fixes [`Robots::fix`] applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fixes {
    /// Those that the [diff](Robots::diff) proves to change nothing, in the lenient dialect, in
    /// Google's, and in the file's own.
    Safe,
    /// All, though they may open or close any part of the site.
    All,
}

/// A file after [`Robots::fix`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fixed {
    robots: Robots,
    kinds: Vec<Kind>,
}

impl Fixed {
    /// The new file. [`Document::text`](crate::Document::text) has all its bytes.
    pub fn robots(&self) -> &Robots {
        &self.robots
    }

    /// The kind of each finding that was mended.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }
}

/// Why a file must be mended by hand. It displays as a sentence about "it".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FixError {
    /// Not all of it was read.
    TooLarge,
    /// It is UTF-16.
    Utf16,
    /// It is a web page or some other kind of file.
    NotRobotsTxt,
    /// It holds both sides of a merge conflict.
    Conflict,
    /// It is a template, from which a program makes the file.
    Template,
}

impl fmt::Display for FixError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooLarge => "it is past the size limit",
            Self::Utf16 => "it is UTF-16, and must first be saved as UTF-8",
            Self::NotRobotsTxt => "it is not a robots.txt file",
            Self::Template => "it is a template",
            Self::Conflict => "it has a merge conflict",
        })
    }
}

impl error::Error for FixError {}

impl Robots {
    /// Mends the findings whose kind `is_wanted`. Comments and line ends stay as they are.
    ///
    /// ```
    /// use robotgate::Robots;
    /// use robotgate::lint::Fixes;
    ///
    /// let robots = Robots::parse("User-agent: *\nDissallow: /a\nDisallow: b");
    /// let fixed = robots.fix(Fixes::Safe, |_| true)?;
    /// assert_eq!(fixed.robots().document().text(), b"User-agent: *\nDisallow: /a\nDisallow: b");
    /// # Ok::<(), robotgate::lint::FixError>(())
    /// ```
    ///
    /// # Errors
    /// If the file is not one that edits to its lines could mend.
    pub fn fix(&self, which: Fixes, is_wanted: impl Fn(Kind) -> bool) -> Result<Fixed, FixError> {
        let mut report = review(self, MAX_PER_ROUND);
        check_fixable(self, &report)?;
        let mut fixed = Fixed { robots: self.clone(), kinds: Vec::new() };
        for _ in 0..MAX_ROUNDS {
            let Some(next) = round(&fixed.robots, &report, which, &is_wanted) else { break };
            fixed.robots = next.robots;
            fixed.kinds.extend(next.kinds);
            report = review(&fixed.robots, MAX_PER_ROUND);
        }
        Ok(fixed)
    }
}

/// Fails unless edits to the file's lines could mend it.
pub(crate) fn ensure_fixable(robots: &Robots) -> Result<(), FixError> {
    check_fixable(robots, &review(robots, 1))
}

fn check_fixable(robots: &Robots, report: &Report) -> Result<(), FixError> {
    let document = robots.document();
    let is_prose = || {
        robots.records().all(|record| record.field() == Field::Unknown)
            && report.count(Kind::MisspelledField) + report.count(Kind::MissingColon) == 0
    };
    match robots.problem() {
        _ if document.is_truncated() || document.text().len() > MAX_SIZE => Err(FixError::TooLarge),
        _ if robots.was_converted() || report.count(Kind::Utf16) > 0 => Err(FixError::Utf16),
        _ if report.count(Kind::ConflictMarker) > 0 => Err(FixError::Conflict),
        _ if is_template(robots) => Err(FixError::Template),
        Some(Problem::NoRules) if !is_prose() => Ok(()),
        Some(_) => Err(FixError::NotRobotsTxt),
        None => Ok(()),
    }
}

/// This does not go by the findings, which a comment can silence.
fn is_template(robots: &Robots) -> bool {
    let document = robots.document();
    !document.is_html() && document.lines().any(|it| line::is_template(&it))
}

/// Marks the fixes that are safe, each on its own.
pub(super) fn mark_safe(robots: &Robots, report: &mut Report) {
    // An edit to a file that was cut moves the cut, and what a template makes is not known.
    if robots.document().is_truncated() || is_template(robots) {
        return;
    }
    let mut budget = Budget::new(STEPS);
    report.mark_safe(|kind, fix| {
        // Lint reports these only with a proof of its own, which is far cheaper.
        matches!(kind, Kind::DuplicateRule | Kind::RedundantRule)
            || budget.lend(|loan| attempt(robots, vec![(kind, fix)], Fixes::Safe, loan)).is_some()
    });
}

type Edit<'a> = (Kind, &'a Fix);

/// Applies as many of the report's fixes as it may, if there are any.
fn round(
    robots: &Robots,
    report: &Report,
    which: Fixes,
    is_wanted: impl Fn(Kind) -> bool,
) -> Option<Fixed> {
    let findings = report.findings().iter().filter(|finding| is_wanted(finding.kind()));
    let mut edits: Vec<_> = findings.filter_map(|it| Some((it.kind(), it.fix()?))).collect();
    // Fixes of one kind tend to be all safe or all unsafe, so they are tried together.
    edits.sort_by_key(|&(kind, _)| kind);
    // Mending a line can change the groups, so fixes that rest on those wait for the others.
    let (later, first): (Vec<_>, Vec<_>) = edits.into_iter().partition(|(kind, _)| {
        use Kind::{DuplicateRule, JoinedAgents, RedundantRule, RuleBeforeAgent};
        matches!(kind, RuleBeforeAgent | JoinedAgents | DuplicateRule | RedundantRule)
    });
    [first, later].iter().find_map(|edits| {
        let (mut kept, mut fixed, mut budget) = (Vec::new(), None, Budget::new(STEPS));
        for of_one_kind in edits.chunk_by(|a, b| a.0 == b.0) {
            // A batch that fails is halved, until the fixes at fault stand alone.
            let mut batches = vec![of_one_kind];
            budget.lend(|loan| {
                while let Some(batch) = batches.pop() {
                    if loan.spend(kept.len() + batch.len(), Budget::LOOKUP).is_err() {
                        break;
                    }
                    if let Some(better) = attempt(robots, [&kept, batch].concat(), which, loan) {
                        kept.extend(batch);
                        fixed = Some(better);
                    } else if batch.len() > 1 {
                        let (front, back) = batch.split_at(batch.len() / 2);
                        batches.extend([back, front]);
                    }
                }
            });
        }
        fixed
    })
}

/// The file after `edits`, less any that overlap, if it is still read whole and is as safe as asked.
fn attempt(
    robots: &Robots,
    mut edits: Vec<Edit<'_>>,
    which: Fixes,
    budget: &mut Budget,
) -> Option<Fixed> {
    let old = robots.document().text();
    budget.spend(old.len(), 1).ok()?;
    // What ends in a line end is a line of its own, and goes before another insertion there.
    edits.sort_by_key(|(_, fix)| {
        (fix.span().start, fix.span().end, !matches!(fix.replacement(), [.., b'\n' | b'\r']))
    });
    let (mut text, mut kinds, mut copied) = (Vec::new(), Vec::new(), 0);
    for (kind, fix) in edits {
        if let Some(unchanged) = old.get(copied..fix.span().start) {
            text.extend_from_slice(unchanged);
            text.extend_from_slice(fix.replacement());
            kinds.push(kind);
            copied = fix.span().end;
        }
    }
    text.extend_from_slice(&old[copied..]);
    let new = Robots::parse_with(&text, &robots.options());
    let is_same_in = |&dialect: &Dialect| {
        let options = robots.options().with_dialect(dialect);
        let [old, new] = [old, &text].map(|it| Robots::parse_with(it, &options));
        (dialect == Dialect::Strict && options != robots.options())
            || diff::has_same_effect([&old, &new], budget)
    };
    let is_good = new.document().text() == text
        && (which == Fixes::All || Dialect::ALL.iter().all(is_same_in));
    is_good.then_some(Fixed { robots: new, kinds })
}
