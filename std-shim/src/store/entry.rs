//! One site at a time: a crawler's entries, and the walk over every origin.

use robotgate_core::fetch::{Access, State};

use super::error::{Error, Fault};
use super::file::Store;
use super::tables::{Body, Columns, Tables, select_capture};
use crate::captures::{History, Reply};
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
    pub body: Option<Vec<u8>>,
    /// Anything else that the crawler wants back, such as validators.
    pub details: Vec<u8>,
}

/// The last second of the year 9999, which is as far as dates go.
const LAST_TIME: i64 = 253_402_300_799;

impl Store {
    /// The entry that was last [put](Self::put) for `origin`. Archived captures are not entries.
    ///
    /// # Errors
    /// If the store cannot be read.
    #[doc(hidden)]
    pub fn get(&self, origin: &OriginBuf) -> Result<Option<Entry>, Error> {
        self.read(|tables| {
            tables.capture(select_capture!("AND state IS NOT NULL"), origin.as_str(), |row| {
                let state = State::from_bytes(row.state.unwrap_or_default());
                let to_time = "SELECT unixepoch(format('%04d-%02d-%02d %02d:%02d:%02d', \
                    ?1 / 10000000000, ?1 / 100000000 % 100, ?1 / 1000000 % 100, \
                    ?1 / 10000 % 100, ?1 / 100 % 100, ?1 % 100))";
                let time: i64 = tables.0.query_row(to_time, [row.date / 10_000], |it| it.get(0))?;
                Ok(Entry {
                    state: state.map_err(|error| Fault::Damaged(error.to_string()))?,
                    time: time.unsigned_abs(),
                    status: row.status,
                    body: row.body.map(|id| tables.body(id, |it, _| it.into())).transpose()?,
                    details: row.details.unwrap_or_default().into(),
                })
            })
        })
    }

    /// Replaces the entry of `origin`. To a [`Filter`](super::Filter) it is a capture of that time.
    ///
    /// # Errors
    /// If the store cannot be written. It is then unchanged.
    #[doc(hidden)]
    pub fn put(&self, origin: &OriginBuf, entry: &Entry) -> Result<(), Error> {
        let body = entry.body.clone().map(|bytes| Body::new(bytes, false));
        let reply = match entry.state.outcome().access() {
            Access::ByRules => Reply::Rules(()),
            Access::AllowAll => Reply::AllowAll,
            Access::DisallowAll => Reply::DisallowAll,
        };
        let time = entry.time.try_into().map_or(LAST_TIME, |time: i64| time.min(LAST_TIME));
        self.write(|tables| {
            tables.replace_entry(origin.as_str(), || {
                let to_date = "SELECT strftime('%Y%m%d%H%M%S', ?, 'unixepoch') * 10000";
                let it = Columns {
                    address: origin.as_str(),
                    date: tables.0.query_row(to_date, [time], |row| row.get(0))?,
                    status: entry.status,
                    access: reply.as_str(),
                    body: body.map(|body| tables.add_body(&body, false)).transpose()?,
                    state: Some(&entry.state.to_bytes()),
                    details: Some(&entry.details),
                    ..Columns::default()
                };
                let insert = "REPLACE INTO captures VALUES (?, ?, ?, ?, ?, NULL, NULL, ?, ?, ?)";
                let Columns { address, date, status, access, body, state, details, .. } = it;
                let values = (address, date, status, access, body, it.checksum(), state, details);
                Ok(tables.0.prepare_cached(insert)?.execute(values).map(drop)?)
            })
        })
    }

    /// Forgets the entry of `origin`. Its archived captures stay.
    ///
    /// # Errors
    /// If the store cannot be written. It is then unchanged.
    #[doc(hidden)]
    pub fn remove(&self, origin: &OriginBuf) -> Result<(), Error> {
        self.write(|tables| tables.replace_entry(origin.as_str(), || Ok(())))
    }

    /// How many origins have a capture or an entry.
    ///
    /// # Errors
    /// If the store cannot be read.
    pub fn count_origins(&self) -> Result<u64, Error> {
        let query = "SELECT origins FROM totals";
        self.read(|tables| Ok(tables.0.query_row(query, [], |row| row.get(0))?))
            .map(i64::unsigned_abs)
    }

    /// Calls `visit` with what governs each origin, and `read` to reduce each file.
    #[cfg(feature = "warc")]
    pub(crate) fn for_each_site<T: Clone>(
        &self,
        read: impl Fn(&[u8], bool) -> T,
        mut visit: impl FnMut(crate::captures::Resolved<T>),
    ) -> Result<(), Error> {
        use crate::captures::{Resolved, is_origin};

        let common = quick_cache::sync::Cache::new(16 * 1024);
        self.read(|tables| {
            let mut statement = tables.0.prepare("SELECT DISTINCT address FROM captures")?;
            let mut rows = statement.query([])?;
            while let Some(row) = rows.next()? {
                let address = row.get_ref(0)?.as_str()?;
                if is_origin(address) {
                    visit(match tables.resolve(address)?.resolved {
                        Resolved::Rules(id) => Resolved::Rules(
                            common.get_or_insert_with(&id, || tables.body(id, &read))?,
                        ),
                        Resolved::AllowAll => Resolved::AllowAll,
                        Resolved::DisallowAll => Resolved::DisallowAll,
                        Resolved::Unknown => Resolved::Unknown,
                    });
                }
            }
            Ok(())
        })
    }
}

impl Tables<'_> {
    /// Deletes an origin's entry, and after `insert`, its body if nothing else needs that.
    fn replace_entry(
        self,
        origin: &str,
        insert: impl FnOnce() -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let count = || Ok::<_, Fault>(i64::from(self.newest(origin)?.is_some()));
        let before = count()?;
        let old =
            self.capture(select_capture!("AND state IS NOT NULL"), origin, |it| Ok(it.body))?;
        self.0.execute("DELETE FROM captures WHERE address = ? AND state IS NOT NULL", [origin])?;
        insert()?;
        self.0.execute(
            "DELETE FROM bodies WHERE id = ?1 AND NOT archived
                AND NOT EXISTS (SELECT 1 FROM captures WHERE body = ?1 AND state IS NOT NULL)",
            [old.flatten()],
        )?;
        self.0.execute("UPDATE totals SET origins = origins + ?", [count()? - before])?;
        Ok(())
    }
}
