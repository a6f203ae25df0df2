//! One connection to a store's file.
//!
//! A store has a rollback journal, not a write-ahead log. So between writes it is one whole file,
//! which can be copied or deleted, and a reader needs no right to write and leaves nothing behind.

use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, OpenFlags};
use url::Url;

use super::error::Fault;
use super::lock::{self, Lock, Mode};
use super::schema::APPLICATION_ID;

/// Where SQLite's header says that the file has a write-ahead log, as a store of format 1 did.
pub(super) const LOG_FLAGS: std::ops::Range<usize> = 18..20;
const APPLICATION_ID_AT: usize = 68;

/// Tells a file from one that takes its name later.
pub(super) type Identity = (u64, u64);

#[derive(Debug)]
pub(super) struct Link {
    connection: Connection,
    file: File,
    journal: PathBuf,
    is_writable: bool,
    is_new: bool,
    /// Whether it will notice what others write between its transactions.
    pub(super) is_reusable: bool,
}

impl Link {
    pub(super) fn open(path: &Path) -> Result<Self, Fault> {
        let (mut file, is_writable) = match File::options().read(true).write(true).open(path) {
            Ok(file) => (file, true),
            Err(_) => (File::open(path)?, false),
        };
        let mut header = Vec::new();
        file.by_ref().take(100).read_to_end(&mut header)?;
        let asks_for_log = header.starts_with(b"SQLite") && header.get(LOG_FLAGS) == Some(&[2, 2]);
        let id = header.get(APPLICATION_ID_AT..).and_then(<[u8]>::first_chunk);
        if asks_for_log && id != Some(&APPLICATION_ID.to_be_bytes()) {
            return Err(Fault::OtherDatabase);
        }
        let has_log = asks_for_log && !(is_writable && give_up_log(path)?);
        let parameters = match has_log {
            // Without a log the file is whole, and our lock keeps it so for one transaction.
            true if !with_suffix(path, "-wal").exists() => "immutable=1",
            false if lock::REPLACES_SQLITES => "nolock=1",
            _ => "",
        };
        let is_writable = is_writable && !has_log;
        let connection = connect(path, parameters, is_writable)?;
        connection.busy_timeout(lock::PATIENCE)?;
        let journal = with_suffix(path, "-journal");
        Ok(Self { connection, file, journal, is_writable, is_new: true, is_reusable: !has_log })
    }

    /// Lends the connection, while nobody else writes, or with [`Mode::Write`] even reads.
    pub(super) fn locked<T>(
        &mut self,
        mode: Mode,
        work: impl FnOnce(&mut Connection) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if mode == Mode::Write && !self.is_writable {
            return Err(Fault::ReadOnly);
        }
        let mut lock = Lock::new(&self.file, mode)?;
        // A writer died, and even a reader will now undo its work.
        if mode == Mode::Read && self.is_writable && self.journal.exists() {
            drop(lock);
            lock = Lock::new(&self.file, Mode::Write)?;
        }
        // Enough for every tree's inner pages. Setting it reads the file, and so needs the lock.
        if std::mem::take(&mut self.is_new) {
            self.connection.pragma_update(None, "cache_size", -12 * 1024)?;
        }
        let outcome = work(&mut self.connection);
        drop(lock);
        outcome
    }
}

fn connect(path: &Path, parameters: &str, is_writable: bool) -> Result<Connection, Fault> {
    let url = Url::from_file_path(path).map_err(|()| Fault::NotAStore)?;
    let access = if is_writable {
        OpenFlags::SQLITE_OPEN_READ_WRITE
    } else {
        OpenFlags::SQLITE_OPEN_READ_ONLY
    };
    let flags = access | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Ok(Connection::open_with_flags(format!("{url}?{parameters}"), flags)?)
}

/// Moves the log into the file for good, once nobody else has it open. It needs a writable folder.
fn give_up_log(path: &Path) -> Result<bool, Fault> {
    let mut is_done = false;
    lock::wait_for(|| {
        let Err(error) = connect(path, "", true)?.pragma_update(None, "journal_mode", "DELETE")
        else {
            is_done = true;
            return Ok(true);
        };
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => Ok(false),
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => Ok(true),
            _ => Err(Fault::from(error)),
        }
    })?;
    Ok(is_done)
}

pub(super) fn identity(path: &Path) -> Result<Identity, Fault> {
    let metadata = fs::metadata(path)?;
    // Opening a pipe could block for ever.
    metadata.is_file().then(|| numbers(&metadata)).ok_or(Fault::NotAStore)
}

#[cfg(unix)]
fn numbers(metadata: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

/// Windows does not let an open store be replaced.
#[cfg(not(unix))]
fn numbers(_: &Metadata) -> Identity {
    (0, 0)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
