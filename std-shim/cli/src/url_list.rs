//! The URLs that a command answers: its arguments, or a list on standard input.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use robotgate::{Dialect, text};

use crate::list::{Kind, Layout, List};
use crate::output::{self, Output, abridged};

/// Calls `answer` with each of `urls`, or if there are none, with each URL on standard input.
///
/// Output is flushed before waiting for more, so that another program can ask one URL at a time.
pub(crate) fn answer_each(
    urls: &[OsString],
    layout: &Layout,
    dialect: Dialect,
    mut answer: impl FnMut(&[u8], &mut Output) -> Result<()>,
) -> Result<()> {
    let out = RefCell::new(Output::new());
    read_each(urls, layout, dialect, FlushingStdin(&out), |url| {
        answer(url, &mut out.borrow_mut())
    })?;
    Ok(out.into_inner().flush()?)
}

/// Calls `take` with each of `urls`, or if there are none, with each URL in `stdin`.
pub(crate) fn read_each(
    urls: &[OsString],
    layout: &Layout,
    dialect: Dialect,
    stdin: impl Read,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    ensure!(
        urls.is_empty() || !layout.is_table(),
        "--column is for a table on standard input, so give no URL as an argument"
    );
    let mut given = Vec::new();
    let mut ask = |url: &[u8]| {
        // Once is enough for a warning that could hold for a million lines.
        if let Some(doubt) = doubt_about(url, dialect).filter(|doubt| !given.contains(doubt)) {
            output::warn(format_args!("{} {doubt}", abridged(url)));
            given.push(doubt);
        }
        take(url)
    };
    for url in urls {
        if Path::new(url).is_file() {
            let url = url.display();
            output::warn(format_args!("{url} is a file: to read the URLs in it, use `< {url}`"));
        }
        ask(url.as_encoded_bytes())?;
    }
    if urls.is_empty() {
        if io::stdin().is_terminal() {
            output::warn("no URL was given, so they are read from the terminal, one a line");
        }
        let mut list = List::open("standard input", stdin, Kind::Urls, layout)?;
        while let Some(url) = list.next_entry()? {
            ask(url)?;
        }
    }
    Ok(())
}

/// Why the verdict on `url` may not be the one on the URL that its author meant.
pub(crate) fn doubt_about(url: &[u8], dialect: Dialect) -> Option<&'static str> {
    if text::is_plain(url) {
        return None;
    }
    let Ok(url) = str::from_utf8(url) else {
        return Some(
            "is not UTF-8, so rules may miss it and others like it: save the list as UTF-8",
        );
    };
    if dialect == Dialect::Google && !url.is_ascii() {
        Some("is not ASCII, which Google's parser expects: percent-escape it and others like it")
    } else if url.contains(|c| matches!(c, '\u{300}'..='\u{36F}')) {
        Some(
            "has an accent as a separate character (NFD), so a rule with the whole letter misses it",
        )
    } else if url.contains(|c: char| c.is_ascii_whitespace()) {
        Some(
            "has white space, which is taken as part of the URL: in a table, --column chooses the URLs",
        )
    } else {
        None
    }
}

/// Standard input, which flushes the output before each read.
struct FlushingStdin<'a>(&'a RefCell<Output>);

impl Read for FlushingStdin<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().flush()?;
        io::stdin().read(buffer)
    }
}
