//! What changes between two files, cut to what a page can list.

use robotgate::analysis::owner::Section;
use robotgate::analysis::{Change, ChangeKind};
use serde::Serialize;

/// How many changes of a kind are listed for one set of crawlers, and how many such sets.
const MAX_LISTED: usize = 50;

#[derive(Serialize)]
pub(crate) struct Comparison<'a> {
    sections: Vec<Listed<'a>>,
    blocked: usize,
    allowed: usize,
    undecided: usize,
    total: usize,
}

#[derive(Serialize)]
struct Listed<'a> {
    dialect: &'static str,
    is_google_apart: bool,
    changes: Vec<&'a Change>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(sections: &'a [Section]) -> Self {
        let changes = || sections.iter().flat_map(|section| &section.changes);
        let count = |kind| changes().filter(|change| change.kind() == kind).count();
        Self {
            sections: sections.iter().take(MAX_LISTED).map(Listed::new).collect(),
            blocked: count(ChangeKind::Blocked),
            allowed: count(ChangeKind::Allowed),
            undecided: count(ChangeKind::Undecided),
            total: changes().count(),
        }
    }
}

impl<'a> Listed<'a> {
    /// Takes the first changes of each kind, so that many of one kind cannot hide another.
    fn new(section: &'a Section) -> Self {
        let kinds = section.changes.chunk_by(|a, b| a.kind() == b.kind());
        Self {
            dialect: section.dialect.as_str(),
            is_google_apart: section.is_google_apart,
            changes: kinds.flat_map(|kind| kind.iter().take(MAX_LISTED)).collect(),
        }
    }
}
