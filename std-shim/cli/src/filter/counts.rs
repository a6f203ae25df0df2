//! How many rows met each fate, and the messages about them.

use robotgate::store::{Decision, Reason};

use crate::output::{self, Status};

/// How many bad rows are named. The rest are only counted, since a wrong field makes every row bad.
pub(super) const MAX_ERRORS: usize = 100;

#[derive(Default)]
pub(super) struct Counts {
    allowed: u64,
    rule: u64,
    signal: u64,
    unreachable: u64,
    /// Those of `unreachable` that were let through.
    unreachable_kept: u64,
    unknown: u64,
    unknown_kept: u64,
    unusable: u64,
    pub(super) unreadable: u64,
    /// Allowed by a file that exceeds the size limit.
    cut: u64,
    pub(super) errors: Vec<String>,
    /// Each kind of doubt about a URL, with the first URL that raised it.
    pub(super) doubts: Vec<(&'static str, String)>,
}

impl Counts {
    pub(super) fn count(&mut self, decision: &Decision<'_>) {
        *match decision.reason() {
            Reason::Allowed => &mut self.allowed,
            Reason::Rule | Reason::Utf16 => &mut self.rule,
            Reason::Signal => &mut self.signal,
            Reason::Unreachable => &mut self.unreachable,
            Reason::Unknown => &mut self.unknown,
            _ => &mut self.unusable,
        } += 1;
        if decision.is_allowed() {
            self.unreachable_kept += u64::from(decision.reason() == Reason::Unreachable);
            self.unknown_kept += u64::from(decision.reason() == Reason::Unknown);
            self.cut += u64::from(decision.is_truncated());
        }
    }

    /// Takes in the next batch's counts, and prints what is new among its messages.
    pub(super) fn add(&mut self, batch: Self) {
        self.allowed += batch.allowed;
        self.rule += batch.rule;
        self.signal += batch.signal;
        self.unreachable += batch.unreachable;
        self.unreachable_kept += batch.unreachable_kept;
        self.unknown += batch.unknown;
        self.unknown_kept += batch.unknown_kept;
        self.unusable += batch.unusable;
        self.unreadable += batch.unreadable;
        self.cut += batch.cut;
        for (doubt, url) in batch.doubts {
            if self.doubts.iter().all(|(given, _)| *given != doubt) {
                output::warn(format_args!("{url} {doubt}"));
                self.doubts.push((doubt, url));
            }
        }
        for error in batch.errors.into_iter().take(MAX_ERRORS - self.errors.len()) {
            output::error(&error);
            self.errors.push(error);
        }
        if self.unusable + self.unreadable > 0 {
            output::record(Status::Error);
        }
    }

    pub(super) fn totals(&self) -> String {
        format!(
            "URLs: {} allowed, {} disallowed, {} of unknown origins ({}), {} unusable",
            self.allowed + self.unreachable_kept,
            self.rule + self.signal + self.unreachable - self.unreachable_kept,
            self.unknown,
            treatment(self.unknown_kept, self.unknown),
            self.unusable + self.unreadable,
        )
    }

    pub(super) fn causes(&self) -> String {
        let Self { rule, signal, unreachable, unknown, unusable, unreadable, .. } = self;
        format!(
            "causes: {rule} by a rule, {signal} by a signal, {unreachable} unreachable ({}), \
             {unknown} unknown ({}), {unusable} unusable URLs, {unreadable} unreadable rows",
            treatment(self.unreachable_kept, self.unreachable),
            treatment(self.unknown_kept, self.unknown),
        )
    }

    pub(super) fn warn_of_cut_files(&self) {
        if self.cut > 0 {
            let cut = self.cut;
            output::warn(format_args!(
                "URLs allowed by a file past the size limit, which may lack rules: {cut}"
            ));
        }
    }
}

fn treatment(kept: u64, all: u64) -> String {
    match kept {
        0 => "held back".into(),
        _ if kept == all => "let through".into(),
        _ => format!("{kept} let through"),
    }
}
