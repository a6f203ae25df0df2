//! A crawler's entries: one for each origin, which leaves a capture behind when its file changes.

use robotgate_core::fetch::{Access, State};

use super::date::Date;
use super::error::{Error, Fault};
use super::file::Store;
use super::tables::{Columns, Tables, Totals};
use crate::captures::{Body, Reply};
use crate::origin::OriginBuf;

/// What a crawler remembers of an origin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Where the origin stands, and when it is due.
    pub state: State,
    /// When it was fetched, in seconds since 1970.
    pub time: u64,
    /// The last status, if there was a response.
    pub status: Option<u16>,
    /// The last good copy, as it was served.
    pub body: Option<Body>,
    /// Anything else that the crawler wants back, such as validators.
    pub details: Vec<u8>,
}

/// The row of an entry.
struct Row {
    date: i64,
    status: Option<u16>,
    access: String,
    body: Option<i64>,
    state: Vec<u8>,
    details: Vec<u8>,
    /// Whether the capture before it says the same.
    is_repeat: bool,
}

impl Store {
    /// The entry that was last [put](Self::put) for `origin`. Archived captures are not entries.
    ///
    /// # Errors
    /// If the store cannot be read.
    #[doc(hidden)]
    pub fn get(&self, origin: &OriginBuf) -> Result<Option<Entry>, Error> {
        self.read(|tables| {
            let Some(row) = tables.entry(origin.as_str())? else { return Ok(None) };
            let read = |id| tables.body(id, |it| Body::new(it.bytes.into(), it.is_truncated));
            Ok(Some(Entry {
                state: State::from_bytes(&row.state)
                    .map_err(|it| Fault::Damaged(it.to_string()))?,
                time: Date(row.date).to_unix().map_or(0, i64::unsigned_abs),
                status: row.status,
                body: row.body.map(read).transpose()?,
                details: row.details,
            }))
        })
    }

    /// Replaces the entry of `origin`. To a [`Filter`](super::Filter) it is a capture of that time.
    ///
    /// # Errors
    /// If the store cannot be written. It is then unchanged.
    #[doc(hidden)]
    pub fn put(&self, origin: &OriginBuf, entry: &Entry) -> Result<(), Error> {
        let reply = match entry.state.outcome().access() {
            Access::ByRules => Reply::Rules(()),
            Access::AllowAll => Reply::AllowAll,
            Access::DisallowAll => Reply::DisallowAll,
        };
        let date = Date::from_unix(entry.time.try_into().unwrap_or(i64::MAX)).rounded_down();
        self.write(|tables| {
            let (address, mut added) = (origin.as_str(), Totals::default());
            // An outage says nothing that a later reader could use.
            let is_news = |old: &Row| !old.is_repeat && old.access != "disallow_all";
            let last = tables.retire_entry(address, is_news, &mut added)?;
            let columns = Columns {
                address,
                // The order of fetches holds within one second too, and if the clock goes back.
                date: last.map_or(date.0, |last| date.0.max(last + 1)),
                status: entry.status,
                access: reply.as_str(),
                body: tables.add_bodies(entry.body.as_slice())?.pop(),
                state: Some(&entry.state.to_bytes()),
                details: Some(&entry.details),
                ..Columns::default()
            };
            tables.add_capture(&columns, &mut added)?;
            tables.add_to_totals(&added)
        })
    }

    /// Forgets the entry of `origin`. What it said stays, as a capture.
    ///
    /// # Errors
    /// If the store cannot be written. It is then unchanged.
    #[doc(hidden)]
    pub fn remove(&self, origin: &OriginBuf) -> Result<(), Error> {
        self.write(|tables| {
            let mut added = Totals::default();
            tables.retire_entry(origin.as_str(), |_| true, &mut added)?;
            tables.add_to_totals(&added)
        })
    }
}

impl Tables<'_> {
    fn entry(self, address: &str) -> Result<Option<Row>, Fault> {
        let (mut entry, mut before) = (None, None);
        self.each_capture(address, |it| {
            let says = Some((it.reply(), it.body.is_none().then_some(it.status)));
            if let Some(state) = it.state {
                entry = Some(Row {
                    date: it.date,
                    status: it.status,
                    access: it.access.into(),
                    body: it.body,
                    state: state.into(),
                    details: it.details.unwrap_or_default().into(),
                    is_repeat: says == before,
                });
            }
            before = says;
        })?;
        Ok(entry)
    }

    /// Deletes an entry, but leaves a capture in its place if it `is_kept`. Returns its date.
    fn retire_entry(
        self,
        address: &str,
        is_kept: impl FnOnce(&Row) -> bool,
        added: &mut Totals,
    ) -> Result<Option<i64>, Fault> {
        let Some(row) = self.entry(address)? else { return Ok(None) };
        let Row { date, status, ref access, body, ref state, ref details, .. } = row;
        let capture = Columns { address, date, status, access, body, ..Columns::default() };
        self.delete_capture(
            &Columns { state: Some(state), details: Some(details), ..capture },
            added,
        )?;
        if is_kept(&row) {
            self.add_capture(&capture, added)?;
        }
        Ok(Some(date))
    }
}
