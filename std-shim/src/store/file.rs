//! Opens and makes stores, and lends their tables to threads.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io, process};

use rusqlite::{Connection, MAIN_DB, TransactionBehavior};

use super::error::{Error, Fault};
use super::link::{self, Identity, LOG_FLAGS, Link};
use super::lock::Mode;
use super::schema;
use super::tables::Tables;

/// An open store, which threads can share. The [module](super) has an example.
#[derive(Debug)]
pub struct Store {
    place: Place,
    /// The format that it had when it was opened.
    format: i32,
}

#[derive(Debug)]
enum Place {
    Temporary(Mutex<Connection>),
    File {
        /// With no link in it, since the journal must be found by any name.
        path: PathBuf,
        identity: Identity,
        /// The links that are not in use, and the process that opened them.
        idle: Mutex<(Vec<Link>, u32)>,
    },
}

impl Store {
    /// Opens a store that exists.
    ///
    /// # Errors
    /// If the file is missing, no store, damaged, or of a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::unread(path.as_ref())?.checked()
    }

    /// Opens a store, and first makes it if the file is missing or empty.
    ///
    /// # Errors
    /// As for [`open`](Self::open), or if it cannot be made. A file of another kind is left alone.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        // SQLite discards any journal or log that it finds beside an empty file, as one that a
        // deleted store left. A store that appeared whole would have that played into it.
        if !path.exists() {
            let made = fs::File::options().append(true).create(true).open(path);
            made.map_err(|error| Error::new(Some(path), error.into()))?;
        }
        Self::unread(path)?.made()
    }

    /// An empty store that lasts as long as this value. Past 64 MiB it spills to a hidden file.
    ///
    /// # Errors
    /// If SQLite cannot start.
    pub fn temporary() -> Result<Self, Error> {
        Self::connected(|| {
            let connection = Connection::open("")?;
            connection.pragma_update(None, "cache_size", -64 * 1024)?;
            Ok(connection)
        })?
        .made()
    }

    /// A temporary store in memory, from the bytes of [`to_bytes`](Self::to_bytes).
    ///
    /// # Errors
    /// If they are no store, damaged, or of a newer format.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::connected(|| {
            let mut connection = Connection::open_in_memory()?;
            let (start, rest) = (bytes.get(..LOG_FLAGS.start), bytes.get(LOG_FLAGS.end..));
            let (start, rest) = start.zip(rest).ok_or(Fault::NotAStore)?;
            let image = io::Read::chain(io::Read::chain(start, &[1, 1][..]), rest);
            connection.deserialize_read_exact(MAIN_DB, image, bytes.len(), false)?;
            Ok(connection)
        })?
        .checked()
    }

    /// The whole store, as a file would hold it.
    ///
    /// # Errors
    /// If it cannot be read, or does not fit in memory.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        self.lend(Mode::Read, |connection| Ok(connection.serialize(MAIN_DB)?.to_vec()))
    }

    /// The file's absolute path, unless the store is temporary.
    pub fn path(&self) -> Option<&Path> {
        match &self.place {
            Place::Temporary(_) => None,
            Place::File { path, .. } => Some(path),
        }
    }

    fn unread(path: &Path) -> Result<Self, Error> {
        let find = || {
            let (identity, path) = (link::identity(path)?, path.canonicalize()?);
            Ok(Self { place: Place::File { path, identity, idle: Mutex::default() }, format: 0 })
        };
        find().map_err(|fault| Error::new(Some(path), fault))
    }

    fn connected(connect: impl FnOnce() -> Result<Connection, Fault>) -> Result<Self, Error> {
        let connection = connect().map_err(|fault| Error::new(None, fault))?;
        Ok(Self { place: Place::Temporary(connection.into()), format: 0 })
    }

    fn made(self) -> Result<Self, Error> {
        if self.lend(Mode::Read, |it| schema::format_of(it))? == 0 {
            self.write(|_| Ok(()))?;
        }
        self.checked()
    }

    fn checked(self) -> Result<Self, Error> {
        match self.lend(Mode::Read, |it| schema::format_of(it))? {
            0 => Err(Error::new(self.path(), Fault::NotAStore)),
            format => Ok(Self { format, ..self }),
        }
    }

    /// Runs `work` on the store as it is at one instant. Writers wait for it, so keep it short.
    pub(super) fn read<T>(
        &self,
        work: impl FnOnce(Tables<'_>) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        self.lend(Mode::Read, |connection| {
            work(Tables { connection: &*connection.transaction()?, has_sums: self.format > 1 })
        })
    }

    /// Commits all of `work`, or none.
    pub(super) fn write<T>(
        &self,
        work: impl FnOnce(Tables<'_>) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        self.lend(Mode::Write, |connection| {
            connection.pragma_update(None, "cache_size", -64 * 1024)?;
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            schema::bring_up_to_date(&transaction)?;
            let result = work(Tables { connection: &transaction, has_sums: true })?;
            transaction.commit()?;
            Ok(result)
        })
    }

    fn lend<T>(
        &self,
        mode: Mode,
        work: impl FnOnce(&mut Connection) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let run = || match &self.place {
            Place::Temporary(connection) => work(&mut lock(connection)),
            Place::File { path, identity, idle } => {
                // The numbers of another store's bodies, and its journal, mean something else.
                if link::identity(path).is_ok_and(|now| now != *identity) {
                    return Err(Fault::Replaced);
                }
                let mut link = take_idle(idle).map_or_else(|| Link::open(path), Ok)?;
                let outcome = link.locked(mode, work);
                lock(idle).0.extend(link.is_reusable.then_some(link));
                outcome
            }
        };
        run().map_err(|fault| Error::new(self.path(), fault))
    }
}

/// After a fork, the links share their locks with the parent's, so the child opens its own.
fn take_idle(idle: &Mutex<(Vec<Link>, u32)>) -> Option<Link> {
    let (links, owner) = &mut *lock(idle);
    if std::mem::replace(owner, process::id()) != *owner {
        links.clear();
    }
    links.pop()
}

/// A panic rolls its transaction back, so what a poisoned mutex holds is still sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
