//! What share of the sites blocks each crawler.

use std::io;
use std::sync::Arc;

use serde::Serialize;

use super::input::{Capture, Content};
use super::inputs::Inputs;
use super::rows::{Row, Scanner};
use super::tally::Tally;
use crate::analysis::Reach;
use crate::captures::Record;
use crate::store::Store;

/// How some sites treat one agent. Under serde it is a row of `robotgate scan --summary`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The label of the agent.
    pub agent: Arc<str>,
    /// How many sites have rules, or are known to have no file.
    pub sites: u64,
    /// How many of those disallow the scanner's path.
    pub blocked: u64,
    /// `blocked / sites`, unless there are no sites.
    pub share: Option<f64>,
    /// How many of the sites give the agent a group of its own.
    pub named: u64,
    /// How many other sites were unreachable.
    pub unreachable: u64,
    /// How many other sites lead to a capture that is missing or unreadable.
    pub unresolved: u64,
    /// How many of the sites let the agent fetch everything.
    pub reach_all: u64,
    /// How many let it fetch some URLs, but not all.
    pub reach_some: u64,
    /// How many let it fetch nothing.
    pub reach_none: u64,
}

impl Share {
    /// The names of the fields, in order. Later versions may add more at the end.
    pub const COLUMNS: &[&str] = &[
        "agent",
        "sites",
        "blocked",
        "share",
        "named",
        "unreachable",
        "unresolved",
        "reach_all",
        "reach_some",
        "reach_none",
    ];

    #[expect(clippy::cast_precision_loss, reason = "there are fewer than 2^52 sites")]
    fn count(&mut self, row: &Row) {
        match row.access {
            "disallow_all" => self.unreachable += 1,
            "unknown" => self.unresolved += 1,
            _ => {
                let has = |reach: Reach| u64::from(row.reach == Some(reach.as_str()));
                self.sites += 1;
                self.blocked += u64::from(row.allowed == Some(false));
                self.share = Some(self.blocked as f64 / self.sites as f64);
                self.named += u64::from(row.named);
                self.reach_all += has(Reach::All);
                self.reach_some += has(Reach::Some);
                self.reach_none += has(Reach::None);
            }
        }
    }
}

/// A single file is a site of its own. A capture may yet be outdated by another.
enum Found {
    Site(Vec<Row>),
    Capture(Record),
}

impl Scanner {
    /// One share for each agent, in which each origin counts once, by what governs it.
    ///
    /// The only input can also be a store, which leaves the tally empty.
    ///
    /// # Errors
    /// If a store cannot be used, or at [damage](Inputs::on_damage).
    pub fn summarize(&self, mut inputs: Inputs<'_>) -> io::Result<(Vec<Share>, Tally)> {
        let new = |label: &Arc<str>| Share { agent: Arc::clone(label), ..Share::default() };
        let mut shares: Vec<_> = self.labels.iter().map(new).collect();
        // Rows come in the order of the agents.
        let mut places = (0..shares.len()).cycle();
        let mut count = |row: &Row| places.next().into_iter().for_each(|it| shares[it].count(row));
        let (store, tally) = match inputs.store()? {
            Some(store) => (store, Tally::default()),
            None => self.gather(inputs, &mut count)?,
        };
        self.scan_store(&store, |site| {
            count(&site.row);
            Ok(())
        })?;
        Ok((shares, tally))
    }

    /// Counts the single files, and puts the captures of archives in a temporary store.
    fn gather(
        &self,
        inputs: Inputs<'_>,
        mut count: impl FnMut(&Row),
    ) -> io::Result<(Store, Tally)> {
        let find = |capture: &Capture<'_>| {
            let found = match (capture.response(), capture.content()) {
                (None, Content::File(_)) => Found::Site(self.rows(capture)),
                _ => Found::Capture(capture.to_record()?),
            };
            Some((found, capture.body().len()))
        };
        let store = Store::temporary()?;
        let mut writer = store.writer();
        let tally = inputs.read(&self.options, find, |found| {
            match found {
                Found::Site(rows) => rows.iter().for_each(&mut count),
                Found::Capture(record) => writer.add(record)?,
            }
            Ok(())
        })?;
        writer.finish()?;
        Ok((store, tally))
    }
}
