//! Reads a list of URLs or paths as people save it: one a line, a table, or JSON Lines.

mod cells;
pub(crate) mod json;
mod lines;
mod plain;
mod table;

use std::io::Read;

use anyhow::{Context, Result, ensure};
use robotgate::PreparedUrl;

pub(crate) use self::cells::Kind;
use self::lines::Lines;
use self::plain::Plain;
use self::table::{EMPTY_CELL, Table};
use crate::output::{self, abridged};

/// The most bytes in a row of a table or of JSON Lines, which may hold a whole document.
const MAX_ROW: usize = 32 << 20;

/// The flags that say how a list is laid out.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Layout {
    /// Read the list as a table (CSV or TSV), and take this column. Numbers start at 1
    #[arg(long, value_name = "NAME|NUMBER")]
    column: Option<String>,

    /// Take each line of the list whole, even if it looks like a row of a table
    #[arg(long, conflicts_with = "column")]
    plain: bool,

    /// The field that holds the URL in JSON Lines, which only `filter` reads.
    #[arg(skip)]
    pub(crate) field: Option<String>,

    /// The field or column that holds each row's date.
    #[arg(skip)]
    pub(crate) date_field: Option<String>,
}

impl Layout {
    pub(crate) fn is_table(&self) -> bool {
        self.column.is_some()
    }
}

/// The rows of a list. It reads no further than it must, so it can follow a pipe.
pub(crate) struct List<R: Read> {
    name: String,
    kind: Kind,
    lines: Lines<R>,
    form: Form,
    entry: Vec<u8>,
    is_empty: bool,
}

enum Form {
    Plain(Plain),
    Table(Table),
    /// With the name of the field that holds the URL.
    Json(String),
}

/// One row, without its last line feed.
pub(crate) struct Row<'a> {
    pub(crate) text: &'a [u8],
    /// Its URL or path, or else what is wrong with it. In JSON Lines, this is the whole row.
    pub(crate) entry: Result<&'a [u8], String>,
    /// The cell of a table that holds its date, if one is wanted.
    pub(crate) date: &'a [u8],
}

impl<R: Read> List<R> {
    /// Starts to read `source`, which messages call `name`.
    pub(crate) fn open(name: &str, source: R, kind: Kind, layout: &Layout) -> Result<Self> {
        let open = || {
            let mut lines = Lines::new(source, MAX_ROW)?;
            let column = layout.column.as_deref().map(str::trim);
            // No URL starts with a brace.
            let is_json = lines.peek()?.trim_ascii_start().starts_with(b"{");
            let form = if layout.field.is_some() || (is_json && kind == Kind::Rows) {
                Form::Json(layout.field.as_deref().or(column).unwrap_or("url").into())
            } else if let Some(column) = column
                && let Some(table) = Table::open(name, &mut lines, kind, column)?
            {
                Form::Table(table.with_dates(layout.date_field.as_deref())?)
            } else {
                ensure!(
                    layout.date_field.is_none() || lines.peek()?.is_empty(),
                    "--date-field is for JSON Lines, or for a table with --column"
                );
                // A line that is cut here is still too long to be used.
                lines.max_len = 2 * PreparedUrl::MAX_LEN;
                Form::Plain(Plain::new(kind, layout.plain))
            };
            anyhow::Ok(Self {
                name: name.into(),
                kind,
                lines,
                form,
                entry: Vec::new(),
                is_empty: true,
            })
        };
        open().with_context(|| format!("cannot read {name} as a list"))
    }

    /// A table's header line, or nothing.
    pub(crate) fn header(&self) -> &[u8] {
        if let Form::Table(table) = &self.form { &table.header } else { &[] }
    }

    /// The field that holds the URL, if the rows are JSON.
    pub(crate) fn field(&self) -> Option<&str> {
        if let Form::Json(field) = &self.form { Some(field) } else { None }
    }

    /// The next row that is not blank. Stop at the first `None` or error.
    pub(crate) fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        let Some(soundness) = self.advance()? else { return Ok(None) };
        let (text, entry) = match &self.form {
            Form::Plain(_) => (&self.entry[..], &self.entry[..]),
            Form::Table(table) => (&table.row[..], &self.entry[..]),
            Form::Json(_) if soundness.is_err() => (&self.lines.line()[..1000], &[][..]),
            Form::Json(_) => (self.lines.line(), self.lines.line()),
        };
        let date = if let Form::Table(table) = &self.form { &table.date[..] } else { &[] };
        Ok(Some(Row { text, entry: soundness.map(|()| entry), date }))
    }

    /// The next entry. A row that has none is reported and passed over.
    pub(crate) fn next_entry(&mut self) -> Result<Option<&[u8]>> {
        while let Some(soundness) = self.advance()? {
            let Form::Table(Table { row, .. }) = &self.form else { return Ok(Some(&self.entry)) };
            let is_comment = row.starts_with(b"#") && !self.kind.is_entry(&self.entry);
            let is_blank = row.iter().all(|byte| b",;\" \t\r".contains(byte));
            let message = |fault| format!("{}: the row `{}` {fault}", self.name, abridged(row));
            match soundness {
                _ if is_comment || is_blank => {}
                Ok(()) => return Ok(Some(&self.entry)),
                Err(fault) if fault == EMPTY_CELL => output::warn(message(fault)),
                Err(fault) => output::error(message(fault)),
            }
        }
        Ok(None)
    }

    /// Reads the next row, and says what is wrong with it, if anything.
    fn advance(&mut self) -> Result<Option<Result<(), String>>> {
        let Self { name, lines, form, entry, is_empty, .. } = self;
        let found = match form {
            Form::Plain(plain) => plain.read(lines, entry).map(|it| it.then_some(Ok(()))),
            Form::Table(table) => table.read(lines, entry),
            Form::Json(_) => read_json_line(lines),
        };
        let found = found.with_context(|| format!("cannot read {name} as a list"))?;
        if std::mem::take(is_empty) && found.is_none() {
            output::warn(format_args!("{name} is an empty list"));
        }
        Ok(found)
    }
}

fn read_json_line(lines: &mut Lines<impl Read>) -> Result<Option<Result<(), String>>> {
    while lines.advance()? {
        if lines.is_cut() {
            return Ok(Some(Err(format!("has over {MAX_ROW} bytes"))));
        } else if !cells::trim(lines.line()).is_empty() {
            return Ok(Some(Ok(())));
        }
    }
    Ok(None)
}
