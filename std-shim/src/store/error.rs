//! What can go wrong with a store.

use std::path::{Path, PathBuf};
use std::{error, fmt, io};

use rusqlite::ErrorCode;

/// A store or a compiled filter could not be read or written. The message names the file and the cause.
#[derive(Debug)]
pub struct Error {
    path: Option<PathBuf>,
    fault: Fault,
    /// What the file is, in a word or two.
    kind: &'static str,
}

#[derive(Debug)]
pub(crate) enum Fault {
    Io(io::Error),
    Sqlite(rusqlite::Error),
    NotAStore,
    OtherDatabase,
    NotCompiled,
    OtherPolicy,
    Unwritable(io::Error),
    ReadOnly,
    Replaced,
    NewerFormat(i32),
    Damaged(String),
}

impl Error {
    pub(super) fn new(path: Option<&Path>, fault: Fault) -> Self {
        Self { path: path.map(Path::to_owned), fault, kind: "store" }
    }

    pub(super) fn of_compiled(path: &Path, fault: Fault) -> Self {
        Self { kind: "compiled filter", ..Self::new(Some(path), fault) }
    }

    /// Whether the file is no database at all, so that it could be an archive, say.
    #[doc(hidden)]
    pub fn is_not_a_store(&self) -> bool {
        matches!(self.fault, Fault::NotAStore)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.path.as_deref().unwrap_or(Path::new("temporary store")).display())?;
        let kind = self.kind;
        match &self.fault {
            Fault::Io(error) if error.kind() == io::ErrorKind::ResourceBusy => {
                f.write_str("another program has kept the store locked for too long")
            }
            Fault::Io(error) => write!(f, "cannot open the {kind}: {error}"),
            Fault::Unwritable(error) => write!(f, "cannot write the compiled filter: {error}"),
            Fault::NotCompiled => f.write_str("this is not a compiled filter, or its start is damaged"),
            Fault::OtherPolicy => f.write_str(
                "it was compiled with other crawlers, signals, dates or options: leave those out, or use its store",
            ),
            Fault::ReadOnly => f.write_str("the store is read-only"),
            Fault::Replaced => f.write_str("the store was replaced while it was in use"),
            Fault::Sqlite(error) => write!(f, "cannot use the store: {error}"),
            Fault::NotAStore => f.write_str("this is not a store, or its start is damaged"),
            Fault::OtherDatabase => f.write_str("this SQLite database is not a robotgate store"),
            Fault::NewerFormat(version) => {
                write!(f, "the {kind} has format {version}, which needs a newer robotgate")
            }
            Fault::Damaged(detail) => write!(f, "the {kind} is damaged ({detail}): build it again"),
        }
    }
}

impl error::Error for Error {}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::NotAStore,
            Some(ErrorCode::DatabaseBusy) => Self::Io(io::ErrorKind::ResourceBusy.into()),
            // Without a code, it is a value of the wrong type or a row that is missing.
            Some(ErrorCode::DatabaseCorrupt) | None => Self::Damaged(error.to_string()),
            Some(_) => Self::Sqlite(error),
        }
    }
}

impl From<rusqlite::types::FromSqlError> for Fault {
    fn from(error: rusqlite::types::FromSqlError) -> Self {
        Self::Damaged(error.to_string())
    }
}
