//! Captures that are kept as a table: a site, its body, and perhaps a status and a date.

use std::io::{self, BufRead, BufReader, Read};

use serde::{Deserialize, Deserializer};

use super::unpack::{Unpacked, unpack};
use crate::origin::OriginBuf;
use crate::store::Date;
use crate::text;
use crate::warc::{BODY_LIMIT, Record, Response};

/// Room for a body in which every byte is escaped.
const MAX_LINE: u64 = 8 * BODY_LIMIT as u64;

/// One row of such a table.
#[derive(Clone, Copy, Debug)]
pub struct TableRow<'a> {
    /// A URL, or a bare host, which stands for both schemes.
    pub site: &'a str,
    /// The file.
    pub body: Option<&'a [u8]>,
    /// With none, the body is the site's file.
    pub status: Option<f64>,
    /// In ISO 8601. With none, the row is older than any other.
    pub date: Option<&'a str>,
}

impl TableRow<'_> {
    /// A record for each origin that it stands for, or else what is wrong with it.
    pub(super) fn to_archived(self) -> Result<Vec<Record>, String> {
        let site = self.site.trim();
        let schemes = if site.contains("://") { &[""][..] } else { &["https://", "http://"] };
        let status = self.status.filter(|status| !status.is_nan()).map(|status| {
            let known = (200..600).find(|&it: &u16| f64::from(it).total_cmp(&status).is_eq());
            known.ok_or_else(|| format!("the status {status} is not that of an HTTP response"))
        });
        let status = status.transpose()?;
        let date = self.date.filter(|date| !date.trim().is_empty()).map(Date::span).transpose();
        let date = date.map_err(|error| error.to_string())?.map(|[start, _]| start.to_string());
        let is_blank = match status {
            None | Some(200..204) => self.body.is_none(),
            Some(status) => (300..400).contains(&status) && status != 304,
        };
        let to_record = |scheme: &&str| {
            let origin = OriginBuf::of(&[scheme, site].concat());
            let url =
                origin.map_err(|error| format!("`{}`: {error}", text::escape(site)))?.robots_url();
            let (date, body) = (date.clone().unwrap_or_default(), self.body.unwrap_or_default());
            Ok(Record::of_row(Response::of_row(url, date, status, body), is_blank))
        };
        schemes.iter().map(to_record).collect()
    }
}

#[derive(Deserialize)]
struct JsonRow {
    site: String,
    /// A body that is null differs from one whose field has another name.
    #[serde(default, deserialize_with = "present")]
    #[expect(clippy::option_option)]
    body: Option<Option<String>>,
    status: Option<Status>,
    date: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`status` is not a number")]
enum Status {
    Number(f64),
    Text(String),
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// Reads JSON Lines, plain or compressed.
pub(super) struct Table<R: Read> {
    /// It is dropped at an error that there is no way past.
    reader: Option<BufReader<Unpacked<R>>>,
    line: Vec<u8>,
    number: u64,
    offset: u64,
    pending: Vec<Record>,
    current: Record,
}

/// Whether a file that starts so is a table. If it could be a robots.txt, a brace is not enough.
pub(super) fn is_table(start: &[u8], may_be_robots_txt: bool) -> bool {
    let mut text = Vec::new();
    // Only the start is here, so decompressing it ends in an error.
    let _ = unpack(start).map(|it| it.take(4096).read_to_end(&mut text));
    text.trim_ascii_start().starts_with(b"{")
        && (!may_be_robots_txt || memchr::memmem::find(&text, b"\"site\"").is_some())
}

impl<R: Read> Table<R> {
    pub(super) fn new(source: R) -> io::Result<Self> {
        let (reader, current) = (Some(BufReader::new(unpack(source)?)), Record::default());
        Ok(Self { reader, line: Vec::new(), number: 0, offset: 0, pending: Vec::new(), current })
    }

    /// The next record, or the offset of a bad row and what is wrong with it.
    pub(super) fn next_record(&mut self) -> Option<Result<&Record, (u64, String)>> {
        while self.pending.is_empty() {
            self.offset += self.line.len() as u64;
            self.number += 1;
            match self.read_row().transpose()? {
                Ok(records) => self.pending = records,
                Err(cause) => {
                    return Some(Err((self.offset, format!("line {}: {cause}", self.number))));
                }
            }
        }
        self.current = self.pending.remove(0);
        Some(Ok(&self.current))
    }

    fn read_row(&mut self) -> Result<Option<Vec<Record>>, String> {
        self.line.clear();
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let read = reader.take(MAX_LINE).read_until(b'\n', &mut self.line);
        if !matches!(read, Ok(len) if (len as u64) < MAX_LINE) {
            self.reader = None;
            return Err(
                read.map_or_else(|it| it.to_string(), |_| format!("it has over {MAX_LINE} bytes"))
            );
        }
        // Files that were joined end to end may each bring a byte-order mark.
        let line = self.line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&self.line);
        let mut records = Vec::new();
        for row in serde_json::Deserializer::from_slice(line).into_iter() {
            let JsonRow { site, body, status, date } = row.map_err(|error| error.to_string())?;
            let status = match status {
                Some(Status::Text(text)) => {
                    Some(text.parse().map_err(|_| "`status` is not a number")?)
                }
                Some(Status::Number(number)) => Some(number),
                None if body.is_none() => return Err("missing field `body`".into()),
                None => None,
            };
            let body = body.flatten();
            let (body, date) = (body.as_deref().map(str::as_bytes), date.as_deref());
            records.extend(TableRow { site: &site, body, status, date }.to_archived()?);
        }
        Ok((!self.line.is_empty()).then_some(records))
    }
}
