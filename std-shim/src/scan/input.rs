//! The captures in an archive or a single file, and what each says about its site.

use std::borrow::Cow;
use std::io::{self, Chain, Cursor, Read};
use std::{error, fmt, mem};

use robotgate_core::fetch::{Cause, Meaning, Policy};
use robotgate_core::matching::{ZSTD_MAGIC, format_name};
use robotgate_core::{Document, Options, Problem};
use url::Url;

use super::table::{Table, TableRow, is_table};
use crate::captures::{parse_address, usable_text};
use crate::coding::{self, Decoded, End};
use crate::warc::{self, BODY_LIMIT, Error, Record, Response};

/// How much is read before the kind of input is known. Most single files fit.
const START_SIZE: usize = 4096;

/// A WARC archive, a table of captures in JSON Lines, or a single robots.txt file.
///
/// Unless it is a table, it is an archive if it starts like one, is compressed with gzip or zstd, or is named like one.
/// Any other binary file is an error.
pub struct Input<R: Read> {
    name: String,
    must_be_archive: bool,
    state: State<R>,
    /// The text of a single file, or of a body that was gzipped without saying so.
    text: Vec<u8>,
}

enum State<R: Read> {
    Unread(R),
    Archive(Box<warc::Reader<Chain<Cursor<Vec<u8>>, R>>>),
    Table(Box<Table<Chain<Cursor<Vec<u8>>, R>>>),
    /// A single file, which has had its one capture or error.
    File,
}

impl<R: Read> Input<R> {
    /// Reads from `reader`. Rows give `name` as their source.
    pub fn new(name: impl Into<String>, reader: R) -> Self {
        Self {
            name: name.into(),
            must_be_archive: false,
            state: State::Unread(reader),
            text: Vec::new(),
        }
    }

    /// Reads from `reader`, which must hold an archive or a table. Anything else is reported as damage.
    pub fn archive(name: impl Into<String>, reader: R) -> Self {
        Self { must_be_archive: true, ..Self::new(name, reader) }
    }

    /// Returns the next capture, or `None` after the last.
    ///
    /// Reading can go on after an error, from the next sound record.
    pub fn next_capture(&mut self) -> Option<Result<Capture<'_>, Damage>> {
        let is_first = matches!(self.state, State::Unread(_));
        if is_first && let Err(error) = self.start() {
            return Some(Err(Damage::new(&self.name, error)));
        }
        match &mut self.state {
            State::Archive(reader) => Some(match reader.next_record()? {
                Ok(record) => Ok(Capture::of_record(&self.name, record, &mut self.text)),
                Err(error) => Err(Damage::new(&self.name, error)),
            }),
            State::Table(table) => Some(match table.next_record()? {
                Ok(record) => Ok(Capture::of_record(&self.name, record, &mut self.text)),
                Err((offset, cause)) => {
                    let cause = io::Error::new(io::ErrorKind::InvalidData, cause);
                    Err(Damage { input: self.name.clone(), offset: Some(offset), cause })
                }
            }),
            State::File if is_first => Some(Ok(Capture::of_file(&self.name, &self.text))),
            _ => None,
        }
    }

    fn start(&mut self) -> Result<(), Error> {
        let State::Unread(mut reader) = mem::replace(&mut self.state, State::File) else {
            return Ok(());
        };
        let mut start = Vec::with_capacity(START_SIZE);
        reader.by_ref().take(START_SIZE as u64).read_to_end(&mut start).map_err(Error::io)?;
        // A block of zstd is decoded only once all of it is there.
        if start.starts_with(ZSTD_MAGIC) {
            reader.by_ref().take(1 << 17).read_to_end(&mut start).map_err(Error::io)?;
        }
        if is_table(&start, !self.must_be_archive && !self.name.contains(".jsonl")) {
            let table = Table::new(Cursor::new(start).chain(reader)).map_err(Error::io)?;
            self.state = State::Table(Box::new(table));
            return Ok(());
        }
        if !warc::starts_archive(&start) {
            if let Some(name) = format_name(&start) {
                return Err(Error::other_format(name));
            }
            if !self.must_be_archive && !warc::resembles_archive(&self.name, &start) {
                // With the start, this exceeds the limit, which shows whether the file goes on.
                reader.take(BODY_LIMIT as u64).read_to_end(&mut start).map_err(Error::io)?;
                self.text = start;
                let is_refused = Document::new(&self.text).problem() == Some(Problem::Binary);
                return if is_refused { Err(Error::NOT_TEXT) } else { Ok(()) };
            }
        }
        if start.is_empty() {
            // This is what a failed download leaves.
            return Err(Error::EMPTY);
        }
        self.state = State::Archive(Box::new(warc::Reader::new(Cursor::new(start).chain(reader))));
        Ok(())
    }
}

impl<R: Read> fmt::Debug for Input<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A file or a record that could not be read.
#[derive(Debug)]
pub struct Damage {
    /// The name of the file.
    pub input: String,
    /// Where the damaged record starts, or the compressed member that holds it. There is none if it
    /// was reading itself that failed.
    pub offset: Option<u64>,
    /// What is wrong.
    pub cause: io::Error,
}

impl Damage {
    fn new(input: &str, error: Error) -> Self {
        let (offset, cause) = match error.into_io() {
            Ok(cause) => (None, cause),
            Err(error) => (Some(error.offset()), io::Error::new(io::ErrorKind::InvalidData, error)),
        };
        Self { input: input.into(), offset, cause }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { input, offset, cause } = self;
        write!(f, "{}{input}: {cause}", if offset.is_some() { "" } else { "cannot read " })
    }
}

impl error::Error for Damage {}

/// An archived response, a revisit or a single file, borrowed from an [`Input`].
#[derive(Clone, Copy, Debug)]
pub struct Capture<'a> {
    pub(super) source: &'a str,
    pub(super) record: Option<&'a Record>,
    body: &'a [u8],
    pub(super) is_truncated: bool,
}

/// What a capture says about its site. Only `File` may be parsed, so that whatever was not
/// understood cannot pass for a file with no rules.
#[derive(Clone, Debug)]
pub(super) enum Content<'a> {
    File(File<'a>),
    AllowAll,
    DisallowAll,
    Redirect(Url),
    /// The file is that of an earlier capture.
    Unchanged,
    Unknown,
}

/// The bytes of a robots.txt file.
#[derive(Clone, Copy, Debug)]
pub(super) struct File<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) is_truncated: bool,
}

/// Why a capture may say less than its site meant. It displays as a phrase about many captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    CutShort,
    OverSizeLimit,
    Undecoded,
    MalformedUrl,
    BlankRow,
    File(Problem),
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CutShort => "captures cut short, which let no URL pass",
            Self::OverSizeLimit => "captures cut short by the size limit, which may lack rules",
            Self::Undecoded => "captures whose body cannot be decoded, which count as unreachable",
            Self::MalformedUrl => "captures with a malformed URL, which govern no site",
            Self::BlankRow => "rows with no body, or with a redirect, whose sites count as unknown",
            Self::File(problem) => return write!(f, "captures whose file {problem}"),
        })
    }
}

impl<'a> Capture<'a> {
    fn of_record(source: &'a str, record: &'a Record, buffer: &'a mut Vec<u8>) -> Self {
        let (body, is_truncated) = (record.response.body(), record.response.is_truncated());
        let capture = Self { source, record: Some(record), body, is_truncated };
        // A body that stays compressed is left for `cause` to find.
        let Ok(Decoded { bytes: Cow::Owned(text), end }) =
            coding::decode_text(body, [], BODY_LIMIT)
        else {
            return capture;
        };
        *buffer = text;
        Self { body: buffer, is_truncated: is_truncated || end >= End::Cut, ..capture }
    }

    fn of_file(source: &'a str, text: &'a [u8]) -> Self {
        let body = &text[..text.len().min(BODY_LIMIT)];
        Self { source, record: None, body, is_truncated: body.len() < text.len() }
    }

    /// The response, unless this is a single file.
    pub fn response(&self) -> Option<&'a Response> {
        self.record.map(|record| &record.response)
    }

    /// The body of the response, or the text of the file. A revisit has none.
    pub fn body(&self) -> &'a [u8] {
        self.body
    }

    /// Whether this is a `revisit` record, which stands for the body of another capture.
    pub fn is_revisit(&self) -> bool {
        self.record.is_some_and(Record::is_revisit)
    }

    /// What to warn a user of, when the capture is read with `options`.
    pub(super) fn doubt(&self, options: &Options) -> Option<Doubt> {
        let text = match self.content() {
            _ if self.response().is_some_and(|it| parse_address(it.url()).is_none()) => {
                return Some(Doubt::MalformedUrl);
            }
            _ if self.record.is_some_and(|it| it.is_blank_row) => return Some(Doubt::BlankRow),
            Content::File(_) | Content::Unknown
                if self.is_truncated && self.body.len() < options.size_limit() =>
            {
                return Some(Doubt::CutShort);
            }
            Content::File(file) => file.text(options),
            _ => return (self.cause() == Some(Cause::Undecoded)).then_some(Doubt::Undecoded),
        };
        let document = Document::new_with(&text, options);
        let over_limit =
            (self.is_truncated || document.is_truncated()).then_some(Doubt::OverSizeLimit);
        over_limit.or_else(|| document.problem().map(Doubt::File))
    }

    fn cause(&self) -> Option<Cause> {
        Some(self.response()?.event.with_body(self.body).cause())
    }

    pub(super) fn content(&self) -> Content<'a> {
        let file = Content::File(File { bytes: self.body, is_truncated: self.is_truncated });
        let Some((response, cause)) = self.response().zip(self.cause()) else { return file };
        match Policy::new().meaning_of(cause) {
            _ if self.record.is_some_and(|it| it.is_blank_row) => Content::Unknown,
            _ if cause == Cause::Status(304) => Content::Unchanged,
            Meaning::Found if self.is_revisit() => Content::Unchanged,
            Meaning::Found => file,
            Meaning::Redirect => redirect(response),
            Meaning::Unavailable => Content::AllowAll,
            _ => Content::DisallowAll,
        }
    }
}

impl TableRow<'_> {
    /// Lends `take` a capture for each origin that the row stands for.
    ///
    /// # Errors
    /// If its site, status or date cannot be read.
    pub fn for_each_capture(self, mut take: impl FnMut(&Capture<'_>)) -> Result<(), String> {
        for record in self.to_archived()? {
            take(&Capture::of_record("", &record, &mut Vec::new()));
        }
        Ok(())
    }
}

impl<'a> File<'a> {
    pub(super) fn text(self, options: &Options) -> Cow<'a, [u8]> {
        usable_text(self.bytes, self.is_truncated, options)
    }
}

/// A redirect that leads nowhere allows everything, unless it is the capture that is at fault.
fn redirect(response: &Response) -> Content<'static> {
    match (Url::parse(response.url()), response.location()) {
        (Ok(url), Some(location)) => url
            .join(location)
            .ok()
            .filter(Url::has_host)
            .map_or(Content::AllowAll, Content::Redirect),
        (Ok(_), None) if !response.is_truncated() => Content::AllowAll,
        _ => Content::Unknown,
    }
}
