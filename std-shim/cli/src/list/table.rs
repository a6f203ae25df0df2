//! A table: finding a column by the header, and reading rows that may span lines.

use std::io::Read;
use std::num::NonZero;

use anyhow::{Result, bail, ensure};
use robotgate::text;

use super::cells::{DELIMITERS, Kind, Quote, closing_quote, has_scheme, split, split_line, value};
use super::lines::{Lines, ensure_text};
use crate::output::{self, abridged};

/// How many lines may stand above the first row that has an entry.
const MAX_HEADINGS: usize = 1000;

pub(super) struct Table {
    delimiter: u8,
    /// The chosen column, from 0, and how many columns there are.
    index: usize,
    width: usize,
    /// The header as it was written. It is empty if there is none.
    pub(super) header: Vec<u8>,
    /// The current row as it was written.
    pub(super) row: Vec<u8>,
    /// The column of dates, and the current row's.
    date_index: Option<usize>,
    pub(super) date: Vec<u8>,
}

impl Table {
    /// Reads past any title and header, which show the delimiter and where `column` is.
    ///
    /// A list with no text at all has no table.
    pub(super) fn open(
        name: &str,
        lines: &mut Lines<impl Read>,
        kind: Kind,
        column: &str,
    ) -> Result<Option<Self>> {
        let index = column.parse::<NonZero<usize>>().ok().map(|number| number.get() - 1);
        let mut above: Vec<Vec<u8>> = Vec::new();
        while above.len() < MAX_HEADINGS && lines.advance()? {
            let line = lines.line();
            ensure_text(line)?;
            let holds_entry = |index: usize| {
                let cells = DELIMITERS.map(|delimiter| split_line(line, delimiter));
                cells.iter().any(|it| it.get(index).is_some_and(|it| kind.is_entry(&value(it))))
            };
            if let Some(index) = index.filter(|&index| holds_entry(index)) {
                above.push(line.into());
                return Self::numbered(name, lines, above, index).map(Some);
            } else if index.is_none()
                && let Some(table) = Self::named(line, column)?
            {
                for title in &above {
                    warn_of_heading(name, title, kind);
                }
                return Ok(Some(table));
            } else if !value(line).is_empty() {
                above.push(line.into());
            }
        }
        let Some(first) = above.first().map(|line| abridged(line)) else { return Ok(None) };
        match (index, kind) {
            (None, _) => bail!("no column is named `{column}`; it starts with `{first}`"),
            (_, Kind::Paths) => bail!("column {column} names no file; it starts with `{first}`"),
            _ => bail!("column {column} holds no URL; it starts with `{first}`"),
        }
    }

    /// The table under `header`, if that names `column`.
    fn named(header: &[u8], column: &str) -> Result<Option<Self>> {
        let is_column = |cell: &&[u8]| names(cell, column);
        let splits = DELIMITERS.into_iter().rev().filter_map(|delimiter| {
            let cells = split_line(header, delimiter);
            Some((delimiter, cells.iter().position(is_column)?, cells))
        });
        // Of equals the last is taken, so a table of one column has tabs, and a URL can hold a comma.
        let Some((delimiter, index, cells)) = splits.max_by_key(|(.., cells)| cells.len()) else {
            return Ok(None);
        };
        let count = cells.iter().filter(|cell| is_column(cell)).count();
        ensure!(count == 1, "{count} columns are named `{column}`: give a number");
        Ok(Some(Self::new(delimiter, index, cells.len(), header.into())))
    }

    fn new(delimiter: u8, index: usize, width: usize, header: Vec<u8>) -> Self {
        Self {
            delimiter,
            index,
            width,
            header,
            row: Vec::new(),
            date_index: None,
            date: Vec::new(),
        }
    }

    /// Also reads the column with this name or number.
    pub(super) fn with_dates(self, column: Option<&str>) -> Result<Self> {
        let Some(column) = column else { return Ok(self) };
        let by_name =
            || split_line(&self.header, self.delimiter).iter().position(|it| names(it, column));
        let date_index =
            column.parse().ok().and_then(|it: usize| it.checked_sub(1)).or_else(by_name);
        ensure!(date_index.is_some(), "no column is named `{column}`");
        Ok(Self { date_index, ..self })
    }

    /// The table whose column has only a number. The last line of `read` is the first with an entry.
    fn numbered(
        name: &str,
        lines: &mut Lines<impl Read>,
        mut read: Vec<Vec<u8>>,
        index: usize,
    ) -> Result<Self> {
        let (first, above) = read.split_last().expect("a row was read");
        let count = |line: &[u8], delimiter| split_line(line, delimiter).len();
        let mut delimiters = DELIMITERS.to_vec();
        delimiters.retain(|&delimiter| count(first, delimiter) > 1);
        // No URL holds a tab. Between the others, the line above decides.
        if delimiters.contains(&b'\t') {
            delimiters.truncate(1);
        } else if delimiters.len() > 1 {
            delimiters.retain(|&it| above.last().is_some_and(|line| count(line, it) > 1));
            ensure!(
                delimiters.len() == 1,
                "either commas or semicolons could divide `{}`: give the table a header",
                abridged(first)
            );
        }
        let delimiter = delimiters.first().copied().unwrap_or(b'\t');
        // Only a word can name a column, and a header has no number. Any other line is a row.
        let is_header = |line: &Vec<u8>| {
            let cells: Vec<_> = split_line(line, delimiter).into_iter().map(value).collect();
            let is_word =
                |cell: &[u8]| !cell.is_empty() && !cell.iter().any(|it| b"./".contains(it));
            let is_number = |cell: &[u8]| text::to_str(cell).parse::<f64>().is_ok();
            cells.get(index).is_some_and(|it| is_word(it)) && !cells.iter().any(|it| is_number(it))
        };
        let width = count(first, delimiter);
        let mut header = Vec::new();
        if let Some(place) =
            above.iter().position(is_header).filter(|&at| at == 0 || at + 1 == above.len())
        {
            for heading in read.drain(..=place) {
                warn_of_heading(name, &heading, Kind::Rows);
                header = heading;
            }
        }
        lines.put_back(read.iter().flat_map(|line| line.iter().chain(b"\n")).copied().collect())?;
        let width = width.max(count(&header, delimiter));
        Ok(Self::new(delimiter, index, width, header))
    }

    /// Reads the next row, and its cell into `entry`, or else says what is wrong with the row.
    ///
    /// Only blank lines and repeated headers are passed over.
    pub(super) fn read(
        &mut self,
        lines: &mut Lines<impl Read>,
        entry: &mut Vec<u8>,
    ) -> Result<Option<Result<(), String>>> {
        while lines.advance()? {
            self.row.clear();
            self.row.extend_from_slice(lines.line());
            if lines.is_cut() {
                self.row.truncate(1000);
                return Ok(Some(Err(format!("has over {} bytes", lines.max_len))));
            }
            let mut cells = split(&self.row, self.delimiter);
            if cells == Err(Quote::Open) {
                self.row = self.rest_of_row(lines)?.unwrap_or_else(|| self.row.clone());
                cells = split(&self.row, self.delimiter);
            }
            let cells = match cells {
                Ok(cells) => cells,
                // In plain TSV, a quote is only text.
                Err(_) if self.delimiter == b'\t' => split_line(&self.row, b'\t'),
                Err(Quote::Open) => return Ok(Some(Err("leaves a quote open".into()))),
                Err(Quote::Stray) => return Ok(Some(Err("has a stray quote".into()))),
            };
            let cell = value(cells.get(self.index).copied().unwrap_or_default());
            entry.clear();
            entry.extend_from_slice(&cell);
            if let Some(index) = self.date_index {
                self.date = value(cells.get(index).copied().unwrap_or_default()).into();
            }
            let is_blank = cells.len() == 1 && value(cells[0]).is_empty();
            // Tables that were joined end to end repeat their header.
            let is_header = || {
                let header = split_line(&self.header, self.delimiter);
                cells.iter().copied().map(value).eq(header.into_iter().map(value))
            };
            if !is_blank && (has_scheme(entry) || !is_header()) {
                return Ok(Some(self.check(&cells, entry)));
            }
        }
        Ok(None)
    }

    fn check(&self, cells: &[&[u8]], entry: &[u8]) -> Result<(), String> {
        if cells.iter().skip(self.width).any(|cell| !value(cell).is_empty()) {
            Err(format!("has more than {} cells, so one may lack its quotes", self.width))
        } else if entry.contains(&b'\n') {
            Err("has several lines in the column".into())
        } else if entry.is_empty() {
            Err(EMPTY_CELL.into())
        } else {
            Ok(())
        }
    }

    /// The current line with those that its open quote takes in, if that is closed as it should be.
    ///
    /// Otherwise the lines are put back. So they are if one of them is itself a row, which two stray
    /// quotes would let pass unjudged.
    fn rest_of_row(&self, lines: &mut Lines<impl Read>) -> Result<Option<Vec<u8>>> {
        let mut row = self.row.clone();
        while row.len() < lines.max_len && lines.advance()? {
            let line = lines.line();
            row.extend(b"\n".iter().chain(line));
            if lines.is_cut() || self.is_row(line) {
                break;
            }
            // The line is read as if the quote had been opened on it.
            match closing_quote(line).map(|_| split(&[b"\"", line].concat(), self.delimiter).err())
            {
                Some(None) => return Ok(Some(row)),
                Some(Some(Quote::Stray)) => break,
                Some(Some(Quote::Open)) | None => {}
            }
        }
        if row.len() > self.row.len() {
            lines.put_back([&row[self.row.len() + 1..], b"\n"].concat())?;
        }
        Ok(None)
    }

    /// Whether `line` has all the cells of a row, with a whole URL in the column.
    fn is_row(&self, line: &[u8]) -> bool {
        let cells = split_line(line, self.delimiter);
        let has_url = || cells.get(self.index).is_some_and(|cell| has_scheme(&value(cell)));
        // In a sound row, this is the line that closes a cell before the column.
        let closes_before =
            |at| cells[..self.index].iter().map(|it| it.len() + 1).sum::<usize>() > at;
        let first_lacks_column = || {
            split_line(&self.row, self.delimiter)
                .get(self.index)
                .is_none_or(|it| !has_scheme(&value(it)))
        };
        cells.len() >= self.width
            && has_url()
            && !(closing_quote(line).is_some_and(closes_before) && first_lacks_column())
    }
}

fn names(cell: &[u8], column: &str) -> bool {
    text::to_str(&value(cell)).to_lowercase() == column.to_lowercase()
}

/// What is wrong with a row that has no entry.
pub(super) const EMPTY_CELL: &str = "has nothing in the column";

/// Where rows are passed on, none may go missing in silence.
fn warn_of_heading(name: &str, line: &[u8], kind: Kind) {
    if kind == Kind::Rows {
        output::warn(format_args!("{name}: `{}` is taken for a heading", abridged(line)));
    }
}
