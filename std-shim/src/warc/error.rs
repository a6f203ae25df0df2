//! What can be wrong with an archive.

use std::{error, fmt, io};

use crate::coding::Undecodable;

/// A part of an archive that could not be read.
#[derive(Debug)]
pub(crate) struct Error {
    pub(super) offset: u64,
    pub(super) fault: Fault,
}

#[derive(Debug)]
pub(super) enum Fault {
    Io(io::Error),
    Empty,
    /// The input is a file of another kind, which this names.
    OtherFormat(&'static str),
    NotText,
    CutMember(&'static str),
    CorruptMember {
        compression: &'static str,
        detail: Option<String>,
        /// Whether the member holds more than one record.
        is_shared: bool,
    },
    NotARecord,
    BadHeader,
    CutRecord,
    WrongLength,
    WrongDigest,
    NotHttp,
    Body(Undecodable),
}

impl Error {
    pub(crate) const EMPTY: Self = Self { offset: 0, fault: Fault::Empty };
    pub(crate) const NOT_TEXT: Self = Self { offset: 0, fault: Fault::NotText };

    pub(crate) fn other_format(name: &'static str) -> Self {
        Self { offset: 0, fault: Fault::OtherFormat(name) }
    }

    pub(crate) fn io(error: io::Error) -> Self {
        Self { offset: 0, fault: Fault::Io(error) }
    }

    /// Where the damaged record starts in the archive, or the compressed member that holds it.
    pub(crate) fn offset(&self) -> u64 {
        self.offset
    }

    /// Takes out the reader's own error.
    ///
    /// # Errors
    /// Gives `self` back if it is the archive that is damaged.
    pub(crate) fn into_io(self) -> Result<io::Error, Self> {
        match self.fault {
            Fault::Io(error) => Ok(error),
            _ => Err(self),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "offset {}: ", self.offset)?;
        match &self.fault {
            Fault::Io(error) => error.fmt(f),
            Fault::Empty => f.write_str("the archive is empty"),
            Fault::OtherFormat("SQLite") => f.write_str(
                "this is SQLite data, not a WARC archive: a store must be the only input",
            ),
            Fault::OtherFormat("compiled filter") => f.write_str(
                "this is a compiled filter, which only `filter` takes, as its one input",
            ),
            Fault::OtherFormat("Parquet") => {
                f.write_str("this is Parquet, which `robotgate.store` reads in Python")
            }
            Fault::OtherFormat(name) => {
                write!(f, "this is {name} data, not a WARC archive or a robots.txt file")
            }
            Fault::NotText => f.write_str("this is binary data, and holds no rules"),
            Fault::CutMember(compression) => write!(f, "the {compression} data is cut short"),
            Fault::CorruptMember { compression, detail, is_shared } => {
                write!(f, "the {compression} data is corrupt")?;
                if let Some(detail) = detail {
                    write!(f, " ({detail})")?;
                }
                if *is_shared {
                    f.write_str(
                        ", and spans many records: any earlier rows from it are unverified",
                    )?;
                }
                Ok(())
            }
            Fault::NotARecord => f.write_str("expected a WARC 1.0 or 1.1 record"),
            Fault::BadHeader => f.write_str("the record's header is cut short or malformed"),
            Fault::CutRecord => f.write_str("the record is shorter than its Content-Length"),
            Fault::WrongLength => f.write_str("the record does not end at its Content-Length"),
            Fault::WrongDigest => f.write_str("the record does not match its digest"),
            Fault::NotHttp => f.write_str("the record does not hold an HTTP response"),
            Fault::Body(cause) => cause.fmt(f),
        }
    }
}

impl error::Error for Error {}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
