//! Adds captures in bulk.
//!
//! Addresses arrive in no order, and inserting them so would rewrite a page for each. They wait in
//! memory instead, and go in sorted, a batch at a time. Only then is the store locked.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::error::{Error, Fault};
use super::file::Store;
use super::tables::{Columns, Tables, Totals};
use crate::captures::{Body, Record, Reply};

/// A batch has half as many bytes as came before it, within these bounds. Few commits save
/// rewriting pages, and small ones save work after a crash.
const MIN_BATCH: usize = 8 << 20;
const MAX_BATCH: usize = 160 << 20;

/// What a capture weighs in a batch, with its names, but without its texts.
const CAPTURE_SIZE: usize = 256;

/// Adds captures to a [`Store`], in bounded memory.
///
/// The result does not depend on their order, and adding one twice changes nothing. It commits from
/// time to time. What follows the last commit is lost unless it is [finished](Self::finish).
#[derive(Debug)]
pub struct Writer<'a> {
    store: &'a Store,
    batch: Batch,
    committed: usize,
}

#[derive(Debug, Default)]
struct Batch {
    /// Each with the place of its file among the bodies.
    captures: Vec<(Record<()>, Option<usize>)>,
    bodies: Vec<Body>,
    places: HashMap<[u8; 16], usize>,
    inputs: Vec<String>,
    size: usize,
}

impl Store {
    /// Starts adding captures.
    #[doc(hidden)]
    pub fn writer(&self) -> Writer<'_> {
        Writer { store: self, batch: Batch::default(), committed: 0 }
    }

    /// The names that [`Writer::end_input`] was given, of inputs that need not be read again.
    ///
    /// # Errors
    /// If the store cannot be read.
    #[doc(hidden)]
    pub fn inputs(&self) -> Result<HashSet<String>, Error> {
        self.read(|tables| {
            let mut statement = tables.connection.prepare("SELECT name FROM inputs")?;
            Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }
}

impl Writer<'_> {
    /// Adds a capture.
    ///
    /// # Errors
    /// If the store cannot be written. It keeps what was committed before, so start again from there.
    pub fn add(&mut self, record: Record) -> Result<(), Error> {
        self.batch.add(record);
        if self.batch.size >= (self.committed / 2).clamp(MIN_BATCH, MAX_BATCH) {
            self.commit()?;
        }
        Ok(())
    }

    /// Notes that all of an input has been added. The note is committed with its last captures.
    pub fn end_input(&mut self, name: String) {
        self.batch.inputs.push(name);
    }

    /// Commits the rest.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    pub fn finish(mut self) -> Result<(), Error> {
        self.commit()
    }

    fn commit(&mut self) -> Result<(), Error> {
        let mut batch = mem::take(&mut self.batch);
        self.committed += batch.size;
        batch.captures.sort_unstable_by(|a, b| a.0.address.cmp(&b.0.address));
        self.store.write(|tables| batch.write(tables))
    }
}

impl Batch {
    fn add(&mut self, Record { address, date, status, reply, names }: Record) {
        let mut place = None;
        let reply = reply.map(|body| {
            place = Some(*self.places.entry(body.hash).or_insert_with(|| {
                self.size += body.bytes.len() + CAPTURE_SIZE / 2;
                self.bodies.push(body);
                self.bodies.len() - 1
            }));
        });
        let target = if let Reply::Redirect(target) = &reply { target.len() } else { 0 };
        self.size += CAPTURE_SIZE + address.len() + target;
        self.captures.push((Record { address, date, status, reply, names }, place));
    }

    fn write(&self, tables: Tables<'_>) -> Result<(), Fault> {
        let ids = tables.add_bodies(&self.bodies)?;
        let (mut added, mut meanings) = (Totals::default(), Vec::new());
        for (Record { address, date, status, reply, names }, place) in &self.captures {
            let (date, status, access) = (*date, *status, reply.as_str());
            let body = place.map(|place| ids[place]);
            let mut columns = Columns { address, date, status, access, body, ..Columns::default() };
            let refers_to: Vec<_>;
            match reply {
                Reply::Redirect(target) => columns.target = Some(target),
                Reply::Revisit(names) => {
                    refers_to = names.iter().flat_map(|name| name.to_be_bytes()).collect();
                    columns.refers_to = Some(&refers_to);
                }
                _ => {}
            }
            tables.add_capture(&columns, &mut added)?;
            let meaning = body.unwrap_or(-i64::from(status.unwrap_or(1)));
            meanings.extend(names.iter().map(|&name| (name, meaning)));
        }
        meanings.sort_unstable();
        meanings.dedup();
        tables.add_names(&meanings)?;
        let mut insert = tables.connection.prepare("REPLACE INTO inputs VALUES (?)")?;
        self.inputs.iter().try_for_each(|name| insert.execute([name]).map(drop))?;
        tables.add_to_totals(&added)
    }
}
