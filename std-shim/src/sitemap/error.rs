//! Why a sitemap could not be read to its end.

use std::{error, fmt, io};

/// The protocol's limit on a sitemap, in bytes after inflating.
pub const SIZE_LIMIT: usize = 50 << 20;

/// Why a sitemap could not be read to its end. The entries before the fault are sound.
#[derive(Debug)]
pub struct Error {
    pub(crate) url: Option<Box<str>>,
    pub(crate) fault: Fault,
}

impl Error {
    /// The address of the sitemap, if it is known. The message starts with it.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.url().map_or(Ok(()), |url| write!(f, "{url}: "))?;
        self.fault.fmt(f)
    }
}

impl error::Error for Error {}

#[derive(Debug)]
pub(crate) enum Fault {
    TooLarge,
    Entities,
    /// It is this, where a sitemap should be.
    Other(String),
    /// The XML is malformed at this offset.
    Xml(u64, String),
    BrokeOff,
    Unreadable(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "the sitemap exceeds the limit of {} MB", SIZE_LIMIT >> 20),
            Self::Entities => f.write_str("the sitemap declares XML entities, which are refused"),
            Self::Other(what) => write!(f, "this is {what}, not a sitemap"),
            Self::Xml(offset, why) => write!(f, "the XML is malformed near byte {offset}: {why}"),
            Self::BrokeOff => f.write_str("the sitemap breaks off before its end"),
            Self::Unreadable(why) => write!(f, "the sitemap cannot be read: {why}"),
        }
    }
}

impl From<&io::Error> for Fault {
    fn from(error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::FileTooLarge => Self::TooLarge,
            io::ErrorKind::UnexpectedEof => Self::BrokeOff,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::from(&error)
    }
}

pub(super) fn abridged(text: &str) -> String {
    text.chars().take(40).collect()
}
