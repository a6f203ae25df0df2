//! Adds captures in bulk.
//!
//! Addresses arrive in no order, and inserting them so would rewrite a page for each. They wait in
//! a temporary table instead, and are sorted into the store when a transaction ends.

use std::collections::HashSet;
use std::path::Path;

use rusqlite::Connection;

use super::error::{Error, Fault};
use super::file::Store;
use super::tables::{Body, Columns, Tables};
use crate::captures::{Record, Reply};

/// A transaction takes half as many captures as came before it, within these bounds. Few commits
/// save rewriting pages, and small ones save work after a crash.
const MIN_TRANSACTION: usize = 20_000;
const MAX_TRANSACTION: usize = 1_000_000;

const PREPARE: &str = "
PRAGMA cache_size = -65536;
PRAGMA journal_size_limit = 0;
CREATE TEMP TABLE IF NOT EXISTS new_captures (
    address, date, status, access, body, target, refers_to, checksum
);
CREATE TEMP TABLE IF NOT EXISTS new_names (name, body);
";

const COUNT_NEW_ORIGINS: &str = "
UPDATE totals SET origins = origins + (
    SELECT count(*) FROM (SELECT address FROM new_captures GROUP BY address) AS new
    WHERE address NOT GLOB '*/*/*/*'
        AND NOT EXISTS (SELECT 1 FROM captures WHERE captures.address = new.address)
)";

/// Between captures of the same instant, their content decides, so that order cannot.
const MERGE_CAPTURES: &str = "
INSERT INTO captures SELECT *, NULL, NULL FROM new_captures WHERE true ORDER BY address, date, rowid
ON CONFLICT DO UPDATE SET
    status = excluded.status, access = excluded.access, body = excluded.body,
    target = excluded.target, refers_to = excluded.refers_to, checksum = excluded.checksum
WHERE state IS NULL AND (
    excluded.access, ifnull(excluded.status, 0),
    coalesce((SELECT hash FROM bodies WHERE id = excluded.body), excluded.target, excluded.refers_to)
) > (
    access, ifnull(status, 0),
    coalesce((SELECT hash FROM bodies WHERE id = captures.body), target, refers_to)
)";

const MERGE_NAMES_AND_COMMIT: &str = "
INSERT INTO names SELECT * FROM new_names WHERE true ORDER BY name
ON CONFLICT DO UPDATE SET body = excluded.body
WHERE body != excluded.body
    AND (SELECT NOT truncated, hash FROM bodies WHERE id = excluded.body)
        > (SELECT NOT truncated, hash FROM bodies WHERE id = names.body);
DELETE FROM new_captures;
DELETE FROM new_names;
COMMIT;
";

/// Adds captures to a [`Store`], in bounded memory. The [module](super) has an example.
///
/// The result does not depend on their order, and adding one twice changes nothing. It commits from
/// time to time. What follows the last commit is lost unless it is [finished](Self::finish).
#[derive(Debug)]
pub struct Writer<'a> {
    connection: &'a mut Connection,
    path: Option<&'a Path>,
    committed: usize,
    pending: usize,
}

impl Store {
    /// Starts adding captures.
    ///
    /// # Errors
    /// If the store cannot be written.
    #[doc(hidden)]
    pub fn writer(&mut self) -> Result<Writer<'_>, Error> {
        let (connection, path) = self.exclusive();
        connection.execute_batch(PREPARE).map_err(|error| Error::new(path, error.into()))?;
        Ok(Writer { connection, path, committed: 0, pending: 0 })
    }

    /// The names that [`Writer::end_input`] was given, of inputs that need not be read again.
    ///
    /// # Errors
    /// If the store cannot be read.
    #[doc(hidden)]
    pub fn inputs(&self) -> Result<HashSet<String>, Error> {
        self.read(|tables| {
            let mut statement = tables.0.prepare("SELECT name FROM inputs")?;
            Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }
}

impl Writer<'_> {
    /// Adds a capture.
    ///
    /// # Errors
    /// If the store cannot be written. It keeps what was committed before, so start again from there.
    pub fn add(&mut self, record: &Record<Body>) -> Result<(), Error> {
        self.pending += 1;
        self.run(|tables| stage(tables, record))?;
        if self.pending >= (self.committed / 2).clamp(MIN_TRANSACTION, MAX_TRANSACTION) {
            self.commit()?;
        }
        Ok(())
    }

    /// Notes that all of an input has been added. The note is committed with its last captures.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    pub fn end_input(&mut self, name: &str) -> Result<(), Error> {
        self.run(|tables| {
            Ok(tables.0.execute("REPLACE INTO inputs VALUES (?)", [name]).map(drop)?)
        })
    }

    /// Commits the rest.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    pub fn finish(mut self) -> Result<(), Error> {
        self.commit()
    }

    fn commit(&mut self) -> Result<(), Error> {
        self.committed += std::mem::take(&mut self.pending);
        self.run(|Tables(connection)| {
            connection.execute(COUNT_NEW_ORIGINS, [])?;
            connection.execute(MERGE_CAPTURES, [])?;
            Ok(connection.execute_batch(MERGE_NAMES_AND_COMMIT)?)
        })
    }

    fn run(&mut self, work: impl FnOnce(Tables<'_>) -> Result<(), Fault>) -> Result<(), Error> {
        let run = || {
            if self.connection.is_autocommit() {
                self.connection.execute_batch("BEGIN IMMEDIATE")?;
            }
            work(Tables(self.connection))
        };
        run().map_err(|fault| Error::new(self.path, fault))
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        // This fails if all was committed, or if an error has rolled it back already.
        let _ = self.connection.execute_batch("ROLLBACK");
    }
}

fn stage(tables: Tables<'_>, record: &Record<Body>) -> Result<(), Fault> {
    let Record { address, date, status, reply, names } = record;
    let (mut body, mut target, mut refers_to) = (None, None, None::<Vec<u8>>);
    match reply {
        Reply::Rules(file) => {
            let id = *body.insert(tables.add_body(file, true)?);
            let mut insert = tables.0.prepare_cached("INSERT INTO new_names VALUES (?, ?)")?;
            names.iter().try_for_each(|name| insert.execute((name, id)).map(drop))?;
        }
        Reply::Redirect(address) => target = Some(&**address),
        Reply::Revisit(names) => {
            refers_to = Some(names.iter().flat_map(|name| name.to_be_bytes()).collect());
        }
        _ => {}
    }
    let (date, status, access, refers_to) = (*date, *status, reply.as_str(), refers_to.as_deref());
    let columns =
        Columns { address, date, status, access, body, target, refers_to, ..Columns::default() };
    let values = (address, date, status, access, body, target, refers_to, columns.checksum());
    let insert = "INSERT INTO new_captures VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    Ok(tables.0.prepare_cached(insert)?.execute(values).map(drop)?)
}
