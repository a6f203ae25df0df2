//! What an edit changes, for each crawler in its own dialect.

use std::sync::Arc;

use robotgate_core::{Agent, Dialect};

use super::readings::{Readings, is_googles};
use crate::analysis::change::{Change, name_of};
use crate::robots::Robots;

/// The changes for one set of crawlers.
#[derive(Clone, Debug)]
pub struct Section {
    /// The dialect that those crawlers were judged in.
    pub dialect: Dialect,
    /// Whether Google's crawlers fare otherwise than the rest under the `*` groups. If so, `*`
    /// stands only for them in Google's dialect, and only for the rest in the other.
    pub is_google_apart: bool,
    /// One or more changes, all with the same agents.
    pub changes: Vec<Change>,
}

impl Section {
    /// The crawlers' own names, or `*`. There are none for records of the whole site.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.agents().iter().map(name_of)
    }

    pub(super) fn agents(&self) -> &[Agent] {
        self.changes[0].agents()
    }

    fn all(changes: &[Change], robots: &Robots) -> Vec<Self> {
        let dialect = robots.options().dialect();
        let runs = changes.chunk_by(|a, b| a.agents() == b.agents());
        runs.map(|run| Self { dialect, is_google_apart: false, changes: run.to_vec() }).collect()
    }

    /// The section for those of its agents that are to be kept, if there are any.
    fn narrowed(mut self, is_kept: impl Fn(&Agent) -> bool) -> Option<Self> {
        let agents: Arc<[_]> = self.agents().iter().copied().filter(is_kept).collect();
        for change in &mut self.changes {
            change.agents = agents.clone();
        }
        (!agents.is_empty()).then_some(self)
    }
}

impl Readings {
    /// What changes in effect if `new` replaces this file, for every crawler and every URL.
    pub fn diff(&self, new: &Self) -> Vec<Section> {
        let compare = |(old, new): (&Robots, &Robots)| Section::all(&old.diff(new), new);
        let general = compare((&self.general, &new.general));
        let Some(google) = self.google.as_ref().zip(new.google.as_ref()).map(compare) else {
            return general;
        };
        // Most edits mean the same to all who obey `*`, and are then listed once.
        let is_google_apart = under_star(&general) != under_star(&google);
        let is_for_google = |it: &Agent| is_googles(it) || (is_google_apart && *it == Agent::ANY);
        let (site, general): (Vec<_>, _) =
            general.into_iter().partition(|it| it.agents().is_empty());
        let general = general.into_iter().filter_map(|it| it.narrowed(|it| !is_googles(it)));
        let google = google.into_iter().filter_map(|it| it.narrowed(is_for_google));
        general.chain(google).chain(site).map(|it| Section { is_google_apart, ..it }).collect()
    }

    /// What changes in effect for `agents` if `new` replaces this file.
    pub fn diff_for(&self, new: &Self, agents: &[Agent]) -> Vec<Section> {
        let (googles, others): (Vec<_>, Vec<_>) =
            agents.iter().partition(|it| self.google.is_some() && is_googles(it));
        let mut sections = Vec::new();
        if let Some(first) = googles.first() {
            let (old, new) = (self.of(first), new.of(first));
            sections = Section::all(&old.diff_for(new, &googles), new);
            sections.retain(|it| !it.agents().is_empty());
        }
        sections.extend(Section::all(&self.general.diff_for(&new.general, &others), &new.general));
        sections
    }
}

/// The changes for crawlers that have no group of their own.
fn under_star(sections: &[Section]) -> Vec<Change> {
    let star = sections.iter().filter_map(|it| it.clone().narrowed(|it| *it == Agent::ANY));
    star.flat_map(|it| it.changes).collect()
}
