//! The tables of a store, and how an older store gets them. docs/store.md explains each column.

use rusqlite::Connection;

use super::error::Fault;

/// `RbGt`, in the file's header.
pub(super) const APPLICATION_ID: i32 = 0x5262_4774;
pub(super) const FORMAT: i32 = 2;

const TABLES_OF_EVERY_FORMAT: &str = "
CREATE TABLE bodies (
    id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, archived INTEGER NOT NULL,
    truncated INTEGER NOT NULL, checksum INTEGER NOT NULL, bytes BLOB NOT NULL
);
CREATE TABLE inputs (name TEXT PRIMARY KEY) WITHOUT ROWID;
";

/// A checksum shows that a row has changed, but not that one is missing, as a flipped bit in a key or
/// a page's header can make it. So a second tree holds the sum of each address's checksums, and a
/// third that of each bucket of names. A capture that is `alone` spares a reader the second tree.
const TABLES_OF_FORMAT_2: &str = "
CREATE TABLE captures (
    address TEXT NOT NULL, date INTEGER NOT NULL, status INTEGER, access TEXT NOT NULL,
    body INTEGER, target TEXT, refers_to BLOB, checksum INTEGER NOT NULL, state BLOB, details BLOB,
    alone INTEGER NOT NULL, PRIMARY KEY (address, date, checksum)
) WITHOUT ROWID;
CREATE TABLE names (name INTEGER PRIMARY KEY, body INTEGER NOT NULL);
CREATE TABLE capture_sums (address TEXT PRIMARY KEY, sum INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE name_sums (bucket INTEGER PRIMARY KEY, sum INTEGER NOT NULL);
CREATE TABLE totals (origins INTEGER NOT NULL, sum INTEGER NOT NULL, first INTEGER, last INTEGER);
CREATE VIEW newest AS
    SELECT address, max(date) AS date, status, access, body, target FROM captures GROUP BY address;
";

const SET_ASIDE_FORMAT_1: &str = "
DROP VIEW newest;
DROP TABLE totals;
ALTER TABLE captures RENAME TO old_captures;
ALTER TABLE names RENAME TO old_names;
";

/// The sum of names is the one that `tables::weight` makes.
const TAKE_OVER_FORMAT_1: &str = "
INSERT INTO captures SELECT *, count(*) OVER (PARTITION BY address) = 1 FROM old_captures;
INSERT INTO names SELECT * FROM old_names;
INSERT INTO capture_sums SELECT address, sum(checksum) FROM captures GROUP BY address;
INSERT INTO name_sums SELECT name >> 48, sum(name % 2147483647 + body) FROM names GROUP BY 1;
DROP TABLE old_captures;
DROP TABLE old_names;
";

/// Works out the row of `totals`, which format 1 does not keep.
pub(super) const TOTALS: &str = "
SELECT count(DISTINCT address) FILTER (WHERE address NOT GLOB '*/*/*/*'), ifnull(sum(checksum), 0),
    min(nullif(date, 0)), max(nullif(date, 0))
FROM captures";

/// The store's format, or 0 for a database with nothing in it.
pub(super) fn format_of(connection: &Connection) -> Result<i32, Fault> {
    let number = |query| connection.prepare_cached(query)?.query_row([], |row| row.get(0));
    match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
        (APPLICATION_ID, format @ 1..=FORMAT) => Ok(format),
        (APPLICATION_ID, format) => Err(Fault::NewerFormat(format)),
        (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(0),
        _ => Err(Fault::OtherDatabase),
    }
}

/// Makes the tables, or brings them to the newest format, inside the caller's transaction.
pub(super) fn bring_up_to_date(connection: &Connection) -> Result<(), Fault> {
    let steps: &[_] = match format_of(connection)? {
        0 => &[TABLES_OF_EVERY_FORMAT, TABLES_OF_FORMAT_2],
        1 => &[SET_ASIDE_FORMAT_1, TABLES_OF_FORMAT_2, TAKE_OVER_FORMAT_1],
        _ => return Ok(()),
    };
    steps.iter().try_for_each(|step| connection.execute_batch(step))?;
    connection.execute(&format!("INSERT INTO totals {TOTALS}"), [])?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(connection.pragma_update(None, "user_version", FORMAT)?)
}
