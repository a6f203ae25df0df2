//! How much was read, and what may be missing from it.

use std::collections::BTreeMap;

use robotgate_core::Options;

use super::input::{Capture, Doubt};
use crate::text;

/// What reading some [`Inputs`](super::Inputs) came to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The captures that were read.
    pub captures: u64,
    /// The records and files that could not be read.
    pub damaged: u64,
    /// The files that a store had taken in before.
    pub skipped: u64,
    pub(super) files: u64,
    /// How many captures raised each doubt, and the first that did.
    doubts: BTreeMap<Doubt, (u64, String)>,
}

impl Tally {
    /// A line for each kind of capture that may say less than its site meant.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let doubts = self.doubts.iter();
        doubts.map(|(doubt, (count, first))| format!("{doubt}: {count} (first: {first})"))
    }

    /// Counts a capture that is read with `options`.
    #[doc(hidden)]
    pub fn note(&mut self, capture: &Capture<'_>, options: &Options) {
        self.captures += 1;
        if let Some(doubt) = capture.doubt(options) {
            let first = capture.response().map_or(capture.source, |response| response.url());
            self.doubts.entry(doubt).or_insert_with(|| (0, text::escape(first).to_string())).0 += 1;
        }
    }

    pub(super) fn add(&mut self, later: Self) {
        self.captures += later.captures;
        self.damaged += later.damaged;
        self.skipped += later.skipped;
        self.files += later.files;
        for (doubt, (count, first)) in later.doubts {
            self.doubts.entry(doubt).or_insert((0, first)).0 += count;
        }
    }
}
