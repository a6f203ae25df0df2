//! Gathers the rows on standard input into batches, and sorts each batch into kept and rejected.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{self, IsTerminal, Read, Write};
use std::ops::Range;
use std::sync::mpsc::{self, SyncSender};
use std::{iter, mem, ptr, thread};

use anyhow::Result;
use robotgate::store::{Date, Decision, Filter, Reason, Report};
use robotgate::{Dialect, text};
use serde::Serialize;

use super::counts::{Counts, MAX_ERRORS};
use crate::list::{Kind, Layout, List, Row, json};
use crate::output::{self, abridged};
use crate::url_list::doubt_about;

/// A chunk is handed on at this size, or sooner if the next row has yet to arrive.
const CHUNK_SIZE: usize = 64 * 1024;

/// A batch is as many chunks as are waiting, up to this. The store is read once for each batch.
const BATCH_CHUNKS: usize = 48;

/// Consecutive rows.
#[derive(Default)]
pub(super) struct Chunk {
    /// The table's header, in the first chunk.
    header: Vec<u8>,
    /// The field that holds each URL, in JSON Lines.
    field: Option<String>,
    bytes: Vec<u8>,
    rows: Vec<Spans>,
}

/// Where a row is in its chunk, where its URL is or why it has none, and where any date cell is.
type Spans = (Range<usize>, Result<Range<usize>, String>, Range<usize>);

/// Reads standard input on a thread of its own, so that a batch never waits for more rows.
pub(super) fn read_stdin(layout: Layout) -> impl Iterator<Item = Result<Vec<Chunk>>> + Send {
    let (sender, chunks) = mpsc::sync_channel(BATCH_CHUNKS);
    let mut reader = Some(thread::spawn(move || {
        let gatherer = RefCell::new(Gatherer { chunk: Chunk::default(), sender });
        let outcome = gather(&layout, &gatherer);
        outcome.and(gatherer.borrow_mut().hand_on().map_err(Into::into))
    }));
    iter::from_fn(move || match chunks.recv() {
        Ok(first) => {
            Some(Ok(iter::once(first).chain(chunks.try_iter()).take(BATCH_CHUNKS).collect()))
        }
        Err(_) => reader.take()?.join().expect("the reader does not panic").err().map(Err),
    })
}

struct Gatherer {
    chunk: Chunk,
    sender: SyncSender<Chunk>,
}

impl Gatherer {
    fn hand_on(&mut self) -> io::Result<()> {
        if self.chunk.rows.is_empty() && self.chunk.header.is_empty() {
            return Ok(());
        }
        let next = Chunk { field: self.chunk.field.clone(), ..Chunk::default() };
        self.sender
            .send(mem::replace(&mut self.chunk, next))
            .or(Err(io::ErrorKind::BrokenPipe.into()))
    }
}

/// Standard input, which hands on the rows so far before each read.
struct Stdin<'a>(&'a RefCell<Gatherer>);

impl Read for Stdin<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().hand_on()?;
        io::stdin().read(buffer)
    }
}

fn gather(layout: &Layout, gatherer: &RefCell<Gatherer>) -> Result<()> {
    if io::stdin().is_terminal() {
        output::warn("the URLs are read from the terminal, one a line");
    }
    let mut rows = List::open("standard input", Stdin(gatherer), Kind::Rows, layout)?;
    gatherer.borrow_mut().chunk = Chunk {
        header: rows.header().into(),
        field: rows.field().map(Into::into),
        ..Chunk::default()
    };
    while let Some(Row { text, entry, date }) = rows.next_row()? {
        let gatherer = &mut *gatherer.borrow_mut();
        let Chunk { bytes, rows, .. } = &mut gatherer.chunk;
        let mut append = |part: &[u8]| {
            bytes.extend_from_slice(part);
            bytes.len() - part.len()..bytes.len()
        };
        let row = append(text);
        rows.push((
            row.clone(),
            entry.map(|url| if ptr::eq(url, text) { row } else { append(url) }),
            append(date),
        ));
        if gatherer.chunk.bytes.len() >= CHUNK_SIZE {
            gatherer.hand_on()?;
        }
    }
    Ok(())
}

/// What every batch is sorted with.
pub(super) struct Judge<'a> {
    pub(super) filter: &'a Filter,
    pub(super) dialect: Dialect,
    pub(super) date_field: Option<&'a str>,
    pub(super) is_for_terminal: bool,
    pub(super) wants_rejects: bool,
    pub(super) wants_report: bool,
}

/// What became of a batch.
#[derive(Default)]
pub(super) struct Sorted {
    pub(super) kept: Vec<u8>,
    pub(super) rejects: Vec<u8>,
    pub(super) counts: Counts,
    pub(super) report: Option<Report>,
}

/// A line of the rejects.
#[derive(Serialize)]
pub(crate) struct Explained<'a> {
    url: Cow<'a, str>,
    #[serde(flatten)]
    decision: &'a Decision<'a>,
}

impl<'a> Explained<'a> {
    pub(crate) fn new(url: &'a [u8], decision: &'a Decision<'a>) -> Self {
        Self { url: text::to_str(url), decision }
    }
}

#[derive(Serialize)]
struct UnreadableRow<'a> {
    url: (),
    allowed: bool,
    reason: &'static str,
    error: &'a str,
    row: Cow<'a, str>,
}

/// A row's URL and date, or what is wrong with it.
type Question<'a> = Result<(Cow<'a, [u8]>, Date), String>;

impl Judge<'_> {
    pub(super) fn sort(&self, batch: Result<Vec<Chunk>>) -> Result<Sorted> {
        let (batch, mut sorted) = (
            batch?,
            Sorted { report: self.wants_report.then(|| self.filter.tally()), ..Sorted::default() },
        );
        let rows: Vec<_> = batch.iter().flat_map(|chunk| self.rows(chunk)).collect();
        let asked =
            rows.iter().filter_map(|(_, it)| it.as_ref().ok()).map(|(url, date)| (url, *date));
        let mut decisions = self.filter.check_dated(&asked.collect::<Vec<_>>())?.into_iter();
        for chunk in batch.iter().filter(|chunk| !chunk.header.is_empty()) {
            self.keep(&chunk.header, &mut sorted)?;
        }
        for (row, question) in &rows {
            match question {
                Ok((url, _)) => {
                    let decision = decisions.next().expect("each URL has a decision");
                    self.place(row, url, &decision, &mut sorted)?;
                }
                Err(error) => self.reject_unreadable(row, error, &mut sorted)?,
            }
        }
        Ok(sorted)
    }

    /// JSON is parsed here and not by the reader, so that all threads share it.
    fn rows<'a>(&self, chunk: &'a Chunk) -> impl Iterator<Item = (&'a [u8], Question<'a>)> {
        chunk.rows.iter().map(|(row, url, date)| {
            let (row, date) = (&chunk.bytes[row.clone()], &chunk.bytes[date.clone()]);
            let ask = |url: Range<usize>| {
                let url = match chunk.field.as_deref().map(|it| json::text(row, it)).transpose()? {
                    Some(Cow::Borrowed(url)) => url.as_bytes().into(),
                    Some(Cow::Owned(url)) => url.into_bytes().into(),
                    None => chunk.bytes[url].into(),
                };
                let Some(name) = self.date_field else { return Ok((url, Date::LATEST)) };
                let date =
                    if chunk.field.is_some() { json::text(row, name)? } else { text::to_str(date) };
                Ok((url, date.parse().map_err(|error| format!("has a bad `{name}`: {error}"))?))
            };
            (row, url.clone().and_then(ask))
        })
    }

    fn place(
        &self,
        row: &[u8],
        url: &[u8],
        decision: &Decision<'_>,
        sorted: &mut Sorted,
    ) -> io::Result<()> {
        let (counts, reason) = (&mut sorted.counts, decision.reason());
        counts.count(decision);
        if let Some(report) = &mut sorted.report {
            report.add(url, decision);
        }
        if let Some(doubt) = doubt_about(url, self.dialect)
            && counts.doubts.iter().all(|(given, _)| *given != doubt)
        {
            counts.doubts.push((doubt, abridged(url)));
        }
        if decision.is_allowed() {
            return self.keep(row, sorted);
        }
        if matches!(reason, Reason::NoOrigin(_) | Reason::UnusableUrl(_))
            && counts.errors.len() < MAX_ERRORS
        {
            counts.errors.push(format!("{}: {reason}", abridged(url)));
        }
        if self.wants_rejects {
            output::write_json(&mut sorted.rejects, &Explained::new(url, decision))?;
        }
        Ok(())
    }

    fn keep(&self, row: &[u8], sorted: &mut Sorted) -> io::Result<()> {
        if self.is_for_terminal {
            return writeln!(sorted.kept, "{}", text::escape(row.trim_ascii_end()));
        }
        // The next program must get the very row that was judged.
        sorted.kept.extend_from_slice(row);
        sorted.kept.write_all(b"\n")
    }

    fn reject_unreadable(&self, row: &[u8], error: &str, sorted: &mut Sorted) -> io::Result<()> {
        sorted.counts.unreadable += 1;
        if let Some(report) = &mut sorted.report {
            report.add("", &self.filter.unreadable_row());
        }
        if sorted.counts.errors.len() < MAX_ERRORS {
            sorted.counts.errors.push(format!("the row `{}` {error}", abridged(row.trim_ascii())));
        }
        if self.wants_rejects {
            let row = String::from_utf8_lossy(row);
            let reject =
                UnreadableRow { url: (), allowed: false, reason: "unreadable_row", error, row };
            output::write_json(&mut sorted.rejects, &reject)?;
        }
        Ok(())
    }
}
