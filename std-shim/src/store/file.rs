//! Opens and makes stores, and lends their connections to threads.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io, path, process};

use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, Transaction, TransactionBehavior};
use url::Url;

use super::error::{Error, Fault};
use super::tables::{APPLICATION_ID, FORMAT, SCHEMA, Tables};

/// How long a writer waits for another.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// An open store, which threads can share. The [module](super) has an example.
#[derive(Debug)]
pub struct Store {
    /// Absolute, since more connections are opened later. A temporary store has none.
    path: Option<PathBuf>,
    first: Mutex<Connection>,
    /// Those that were opened while the first was in use.
    spares: Mutex<Vec<Connection>>,
}

impl Store {
    /// Opens a store that exists.
    ///
    /// # Errors
    /// If the file is missing, no store, damaged, or of a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let open = || {
            let path = path::absolute(path)?;
            Self::checked(connect(&path)?, Some(path))
        };
        open().map_err(|fault| Error::new(Some(path), fault))
    }

    /// Opens a store, and first makes it if the file is missing or empty.
    ///
    /// # Errors
    /// As for [`open`](Self::open), or if it cannot be made. A file of another kind is left alone.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        make(path).map_err(|fault| Error::new(Some(path), fault))?;
        Self::open(path)
    }

    /// An empty store that lasts as long as this value. Past 64 MiB it spills to a hidden file.
    ///
    /// # Errors
    /// If SQLite cannot start.
    pub fn temporary() -> Result<Self, Error> {
        let open = || {
            let connection = Connection::open("")?;
            connection.pragma_update(None, "cache_size", -64 * 1024)?;
            initialise(&connection)?;
            Self::checked(connection, None)
        };
        open().map_err(|fault| Error::new(None, fault))
    }

    /// A temporary store in memory, from the bytes of [`to_bytes`](Self::to_bytes).
    ///
    /// # Errors
    /// If they are no store, damaged, or of a newer format.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let open = || {
            let mut connection = Connection::open_in_memory()?;
            // These two bytes of the header ask for a write-ahead log, which needs a file.
            let (start, rest) = (bytes.get(..18), bytes.get(20..));
            let (start, rest) = start.zip(rest).ok_or(Fault::NotAStore)?;
            let image = io::Read::chain(io::Read::chain(start, &[1, 1][..]), rest);
            connection.deserialize_read_exact(MAIN_DB, image, bytes.len(), false)?;
            Self::checked(connection, None)
        };
        open().map_err(|fault| Error::new(None, fault))
    }

    /// The whole store, as a file would hold it.
    ///
    /// # Errors
    /// If it cannot be read, or does not fit in memory.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let bytes = lock(&self.first).serialize(MAIN_DB).map(|bytes| bytes.to_vec());
        bytes.map_err(|error| Error::new(self.path(), error.into()))
    }

    /// The file's absolute path, unless the store is temporary.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    fn checked(connection: Connection, path: Option<PathBuf>) -> Result<Self, Fault> {
        let number = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        match (number("application_id")?, number("user_version")?) {
            (APPLICATION_ID, FORMAT) => {}
            (APPLICATION_ID, version) => return Err(Fault::NewerFormat(version)),
            _ if is_blank(&connection)? => return Err(Fault::NotAStore),
            _ => return Err(Fault::OtherDatabase),
        }
        Ok(Self { path, first: connection.into(), spares: Mutex::default() })
    }

    /// Runs `work` on the store as it is at one instant.
    pub(super) fn read<T>(
        &self,
        work: impl FnOnce(Tables<'_>) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Commits all of `work`, or none.
    pub(super) fn write<T>(
        &self,
        work: impl FnOnce(Tables<'_>) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    fn transact<T>(
        &self,
        behaviour: TransactionBehavior,
        work: impl FnOnce(Tables<'_>) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let run = |connection: &Connection| {
            let transaction = Transaction::new_unchecked(connection, behaviour)?;
            let result = work(Tables(connection))?;
            transaction.commit()?;
            Ok(result)
        };
        let result = match (self.first.try_lock().ok(), &self.path) {
            (Some(first), _) => run(&first),
            (None, None) => run(&lock(&self.first)),
            (None, Some(path)) => {
                let spare = lock(&self.spares).pop();
                spare.map_or_else(|| connect(path), Ok).and_then(|spare| {
                    let result = run(&spare);
                    lock(&self.spares).push(spare);
                    result
                })
            }
        };
        result.map_err(|fault| Error::new(self.path(), fault))
    }

    pub(super) fn exclusive(&mut self) -> (&mut Connection, Option<&Path>) {
        (self.first.get_mut().unwrap_or_else(PoisonError::into_inner), self.path.as_deref())
    }
}

/// A panic rolls its transaction back, so a poisoned connection is still sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn connect(path: &Path) -> Result<Connection, Fault> {
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::NotAStore);
    }
    let open = |name: &Path, flags| {
        let connection =
            Connection::open_with_flags(name, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        // With a write-ahead log, a power cut then loses the last commits but damages nothing.
        connection.pragma_update(None, "synchronous", "NORMAL").map(|()| connection)
    };
    // Even a reader asks to write, so that the last to leave can remove the log.
    let error = match open(path, OpenFlags::SQLITE_OPEN_READ_WRITE) {
        Ok(connection) => return Ok(connection),
        Err(error) => error,
    };
    // In a read-only folder no log can be made. If none is there, nobody is writing either.
    let is_refused =
        matches!(error.sqlite_error_code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen));
    match Url::from_file_path(path) {
        Ok(url) if is_refused && !with_suffix(path, "-wal").exists() => {
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            Ok(open(format!("{url}?immutable=1").as_ref(), flags)?)
        }
        _ => Err(error.into()),
    }
}

/// A new store appears whole, so that neither a reader nor a crash finds it half made.
fn make(path: &Path) -> Result<(), Fault> {
    let path = &path::absolute(path)?;
    if path.exists() {
        return initialise(&connect(path)?);
    }
    let thread = format!("{:?}", std::thread::current().id()).replace(['(', ')'], "");
    let draft = with_suffix(path, &format!("-new-{}-{thread}", process::id()));
    fs::File::create(&draft)?;
    let made = connect(&draft).and_then(|connection| initialise(&connection)).and_then(|()| {
        // Unlike renaming, linking never replaces a store that another process has just made.
        if fs::hard_link(&draft, path).is_err() && !path.exists() {
            fs::rename(&draft, path)?;
        }
        Ok(())
    });
    // It is gone already if it was renamed.
    let _ = fs::remove_file(draft);
    made
}

fn initialise(connection: &Connection) -> Result<(), Fault> {
    if is_blank(connection)? {
        let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
        if is_blank(connection)? {
            connection.execute_batch(SCHEMA)?;
            connection.pragma_update(None, "application_id", APPLICATION_ID)?;
            connection.pragma_update(None, "user_version", FORMAT)?;
        }
        transaction.commit()?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
    }
    Ok(())
}

fn is_blank(connection: &Connection) -> Result<bool, Fault> {
    Ok(connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
