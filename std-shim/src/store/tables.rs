//! Reads and writes rows. SQLite does not notice a changed byte, so all that is read is checked.

use rusqlite::{Connection, OptionalExtension, Row};

use super::date::Date;
use super::error::Fault;
use super::schema;
use crate::captures::{Body, Reply, is_origin};

/// A connection, inside a transaction.
#[derive(Clone, Copy)]
pub(super) struct Tables<'a> {
    pub(super) connection: &'a Connection,
    /// A store of format 1 has none.
    pub(super) has_sums: bool,
}

/// The columns of a capture that its checksum covers.
#[derive(Clone, Copy, Default)]
pub(super) struct Columns<'a> {
    pub(super) address: &'a str,
    pub(super) date: i64,
    pub(super) status: Option<u16>,
    pub(super) access: &'a str,
    pub(super) body: Option<i64>,
    pub(super) target: Option<&'a str>,
    pub(super) refers_to: Option<&'a [u8]>,
    pub(super) state: Option<&'a [u8]>,
    pub(super) details: Option<&'a [u8]>,
}

/// A row of `bodies`.
#[derive(Clone, Copy)]
pub(crate) struct Served<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) is_truncated: bool,
    pub(crate) hash: [u8; 16],
}

/// What a store holds in all, or what a transaction adds to that.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) origins: i64,
    /// Of every capture's checksum.
    pub(super) sum: i64,
    pub(super) first: Option<Date>,
    pub(super) last: Option<Date>,
}

impl<'a> Columns<'a> {
    fn read(address: &'a str, row: &'a Row<'_>) -> Result<Self, Fault> {
        Ok(Self {
            address,
            date: row.get(1)?,
            status: row.get(2)?,
            access: row.get_ref(3)?.as_str()?,
            body: row.get(4)?,
            target: row.get_ref(5)?.as_str_or_null()?,
            refers_to: row.get_ref(6)?.as_blob_or_null()?,
            state: row.get_ref(8)?.as_blob_or_null()?,
            details: row.get_ref(9)?.as_blob_or_null()?,
        })
    }

    pub(super) fn checksum(&self) -> i64 {
        let numbers = [self.date, self.status.map_or(0, i64::from), self.body.unwrap_or(0)];
        let texts = [self.address, self.access, self.target.unwrap_or_default()].map(str::as_bytes);
        let blobs = [self.refers_to, self.state, self.details].map(Option::unwrap_or_default);
        let numbers = numbers.map(i64::to_be_bytes);
        checksum([numbers.as_flattened()].into_iter().chain(texts).chain(blobs))
    }

    pub(super) fn reply(&self) -> Reply<i64> {
        let names = self.refers_to.unwrap_or_default().as_chunks().0.iter().copied();
        match Reply::from_columns(
            self.access,
            self.body,
            self.target,
            names.map(i64::from_be_bytes).collect(),
        ) {
            // Format 1 has a proxy's demand for a password as "no file".
            Reply::AllowAll if self.status == Some(407) => Reply::DisallowAll,
            reply => reply,
        }
    }
}

impl Served<'_> {
    /// The low half covers the file. The high half, which format 1 left empty, ties it to its row.
    fn checksum(&self, id: i64) -> i64 {
        let of_row = checksum([&id.to_be_bytes()[..], &self.hash]);
        checksum([self.bytes, &[self.is_truncated.into()]]) | of_row << 32
    }
}

fn checksum<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> i64 {
    let mut hasher = crc32fast::Hasher::new();
    parts.into_iter().filter(|part| !part.is_empty()).for_each(|part| hasher.update(part));
    hasher.finalize().into()
}

/// What a row of `names` adds to the sum of its bucket.
fn weight(name: i64, body: i64) -> i64 {
    (name % 2_147_483_647).wrapping_add(body)
}

fn bucket(name: i64) -> i64 {
    name >> 48
}

impl Tables<'_> {
    /// Lends `visit` each capture of `address`. Trust none of them until this has succeeded.
    pub(super) fn each_capture(
        self,
        address: &str,
        mut visit: impl FnMut(Columns<'_>),
    ) -> Result<(), Fault> {
        let mut statement =
            self.connection.prepare_cached("SELECT * FROM captures WHERE address = ?")?;
        let (mut rows, mut sum, mut is_alone) = (statement.query([address])?, 0, false);
        let damaged = || Fault::Damaged(format!("a capture of {address} has changed"));
        while let Some(row) = rows.next()? {
            let columns = Columns::read(address, row)?;
            let checksum = columns.checksum();
            if row.get::<_, i64>(7)? != checksum {
                return Err(damaged());
            }
            is_alone = sum == 0 && self.has_sums && row.get(10)?;
            sum += checksum;
            visit(columns);
        }
        let query = "SELECT sum FROM capture_sums WHERE address = ?";
        if is_alone || self.is_sum(sum, query, address)? { Ok(()) } else { Err(damaged()) }
    }

    /// Up to `count` addresses that follow `last`, in order.
    pub(super) fn addresses_after(self, last: &str, count: u32) -> Result<Vec<String>, Fault> {
        let query = "SELECT DISTINCT address FROM captures WHERE address > ? ORDER BY 1 LIMIT ?";
        let mut statement = self.connection.prepare_cached(query)?;
        let all: Vec<String> =
            statement.query_map((last, count), |row| row.get(0))?.collect::<Result<_, _>>()?;
        let is_in_order =
            [last].into_iter().chain(all.iter().map(|it| &**it)).is_sorted_by(|a, b| a < b);
        is_in_order.then_some(all).ok_or_else(|| Fault::Damaged("its order is lost".into()))
    }

    pub(super) fn body<T>(self, id: i64, read: impl FnOnce(Served<'_>) -> T) -> Result<T, Fault> {
        let query = "SELECT truncated, checksum, hash, bytes FROM bodies WHERE id = ?";
        let mut statement = self.connection.prepare_cached(query)?;
        let mut rows = statement.query([id])?;
        if let Some(row) = rows.next()? {
            let (is_truncated, hash) = (row.get(0)?, row.get(2)?);
            let served = Served { bytes: row.get_ref(3)?.as_blob()?, is_truncated, hash };
            let checksum = served.checksum(id);
            if [checksum, checksum & 0xFFFF_FFFF].contains(&row.get(1)?) {
                return Ok(read(served));
            }
        }
        Err(Fault::Damaged(format!("body {id} has changed")))
    }

    /// The body of the capture with this name, or if that had none, minus its status.
    pub(super) fn named(self, name: i64) -> Result<Option<i64>, Fault> {
        let query = "SELECT name, body FROM names WHERE name BETWEEN ? AND ?";
        let (mut statement, first) = (self.connection.prepare_cached(query)?, bucket(name) << 48);
        let (mut found, mut sum) = (None, 0_i64);
        let range = [first, first | ((1 << 48) - 1)];
        for row in statement.query_map(range, |row| <(i64, i64)>::try_from(row))? {
            let (other, body) = row?;
            found = found.or((other == name).then_some(body));
            sum = sum.wrapping_add(weight(other, body));
        }
        let is_whole =
            self.is_sum(sum, "SELECT sum FROM name_sums WHERE bucket = ?", bucket(name))?;
        is_whole.then_some(found).ok_or_else(|| Fault::Damaged("a name has changed".into()))
    }

    pub(super) fn totals(self) -> Result<Totals, Fault> {
        let query = if self.has_sums { "SELECT * FROM totals" } else { schema::TOTALS };
        let (origins, sum, first, last): (_, _, Option<_>, Option<_>) =
            self.connection.query_row(query, [], |row| row.try_into())?;
        Ok(Totals { origins, sum, first: first.map(Date), last: last.map(Date) })
    }

    pub(super) fn count_origins(self) -> Result<u64, Fault> {
        let query = "SELECT origins FROM totals";
        Ok(self.connection.query_row(query, [], |row| row.get(0)).map(i64::unsigned_abs)?)
    }

    fn is_sum(self, sum: i64, query: &str, key: impl rusqlite::ToSql) -> Result<bool, Fault> {
        let kept = || self.connection.prepare_cached(query)?.query_row([key], |row| row.get(0));
        Ok(!self.has_sums || kept().optional()?.unwrap_or(0) == sum)
    }

    /// Runs a statement, and says whether it changed a row.
    fn changes(self, statement: &str, values: impl rusqlite::Params) -> Result<bool, Fault> {
        Ok(self.connection.prepare_cached(statement)?.execute(values)? > 0)
    }

    /// Adds a capture, unless the same is there, and notes it in `added`.
    pub(super) fn add_capture(self, it: &Columns<'_>, added: &mut Totals) -> Result<(), Fault> {
        let (Columns { address, date, status, access, body, target, .. }, sum) =
            (*it, it.checksum());
        let values =
            (address, date, status, access, body, target, it.refers_to, sum, it.state, it.details);
        if self.changes("INSERT OR IGNORE INTO capture_sums VALUES (?, ?)", (address, sum))? {
            self.changes("INSERT OR IGNORE INTO captures VALUES (?,?,?,?,?,?,?,?,?,?,1)", values)?;
            added.origins += i64::from(is_origin(address));
        } else if self
            .changes("INSERT OR IGNORE INTO captures VALUES (?,?,?,?,?,?,?,?,?,?,0)", values)?
        {
            self.changes("UPDATE captures SET alone = 0 WHERE address = ? AND alone", [address])?;
            self.changes(
                "UPDATE capture_sums SET sum = sum + ?2 WHERE address = ?1",
                (address, sum),
            )?;
        } else {
            return Ok(());
        }
        let date = (date > 0).then_some(Date(date));
        added.sum += sum;
        (added.first, added.last) =
            (added.first.into_iter().chain(date).min(), added.last.max(date));
        Ok(())
    }

    /// Deletes a capture, whose address must keep another.
    pub(super) fn delete_capture(self, it: &Columns<'_>, added: &mut Totals) -> Result<(), Fault> {
        let (address, sum) = (it.address, it.checksum());
        self.changes("DELETE FROM captures WHERE address = ? AND checksum = ?", (address, sum))?;
        self.changes("UPDATE capture_sums SET sum = sum - ?2 WHERE address = ?1", (address, sum))?;
        added.sum -= sum;
        Ok(())
    }

    pub(super) fn add_to_totals(self, added: &Totals) -> Result<(), Fault> {
        let update = "UPDATE totals SET origins = origins + ?1, sum = sum + ?2,
            first = coalesce(min(first, ?3), first, ?3), last = coalesce(max(last, ?4), last, ?4)";
        let [first, last] = [added.first, added.last].map(|date| date.map(|it| it.0));
        self.changes(update, (added.origins, added.sum, first, last)).map(drop)
    }

    /// The number of each of `bodies`, which is added if it is new.
    pub(super) fn add_bodies(self, bodies: &[Body]) -> Result<Vec<i64>, Fault> {
        let query = "SELECT ifnull(max(id), 0) FROM bodies";
        let mut last: i64 = self.connection.query_row(query, [], |row| row.get(0))?;
        let mut find = self.connection.prepare_cached("SELECT id FROM bodies WHERE hash = ?")?;
        let add = |&Body { ref bytes, is_truncated, hash }: &Body| {
            let checksum = Served { bytes, is_truncated, hash }.checksum(last + 1);
            let values = (last + 1, hash, is_truncated, checksum, bytes);
            if self.changes("INSERT OR IGNORE INTO bodies VALUES (?, ?, 1, ?, ?, ?)", values)? {
                last += 1;
                return Ok(last);
            }
            let id = find.query_row([hash], |row| row.get(0))?;
            // A damaged index could lead to another site's file.
            let is_same = self.body(id, |found| found.hash == hash)?;
            is_same.then_some(id).ok_or_else(|| Fault::Damaged(format!("body {id} is misfiled")))
        };
        bodies.iter().map(add).collect()
    }

    /// Adds what [`named`](Self::named) is to give for each name. They must be in order.
    pub(super) fn add_names(self, names: &[(i64, i64)]) -> Result<(), Fault> {
        // Where captures share a name, their content decides, so that order cannot.
        let rank = |body: i64| match body {
            ..0 => Ok((false, false, -body, [0; 16])),
            _ => self.body(body, |it| (true, !it.is_truncated, 0, it.hash)),
        };
        let mut find = self.connection.prepare_cached("SELECT body FROM names WHERE name = ?")?;
        for names in names.chunk_by(|a, b| bucket(a.0) == bucket(b.0)) {
            let mut sum = 0;
            for &(name, body) in names {
                if self.changes("INSERT OR IGNORE INTO names VALUES (?, ?)", [name, body])? {
                    sum += weight(name, body);
                    continue;
                }
                let old = find.query_row([name], |row| row.get(0))?;
                if old != body && rank(body)? > rank(old)? {
                    self.changes("REPLACE INTO names VALUES (?, ?)", [name, body])?;
                    sum += body - old;
                }
            }
            let add =
                "INSERT INTO name_sums VALUES (?1, ?2) ON CONFLICT DO UPDATE SET sum = sum + ?2";
            self.changes(add, [bucket(names[0].0), sum])?;
        }
        Ok(())
    }
}
