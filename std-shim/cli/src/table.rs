//! Writes rows as JSON Lines or CSV.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use crate::output;

/// How rows with some columns are written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Table<'a> {
    columns: &'a [&'static str],
    is_csv: bool,
}

impl<'a> Table<'a> {
    /// Writes the header, if the format has one.
    pub(crate) fn start(
        out: &mut impl Write,
        columns: &'a [&'static str],
        is_csv: bool,
    ) -> io::Result<Self> {
        if is_csv {
            writeln!(out, "{}", columns.join(","))?;
        }
        Ok(Self { columns, is_csv })
    }

    pub(crate) fn write(self, out: &mut impl Write, row: &impl Serialize) -> io::Result<()> {
        if !self.is_csv {
            return output::write_json(out, row);
        }
        let row = serde_json::to_value(row)?;
        for (place, column) in self.columns.iter().enumerate() {
            if place > 0 {
                out.write_all(b",")?;
            }
            write_cell(out, &row[column])?;
        }
        writeln!(out)
    }
}

fn write_cell(out: &mut impl Write, cell: &Value) -> io::Result<()> {
    match cell {
        Value::Null => Ok(()),
        Value::String(text) => write_text(out, &robotgate::text::escape(text).to_string()),
        // No separator is safe between URLs, so a list stays a JSON array.
        Value::Array(texts) => {
            let mut json = Vec::new();
            output::write_json(&mut json, texts)?;
            write_text(out, &String::from_utf8_lossy(json.trim_ascii_end()))
        }
        _ => write!(out, "{cell}"),
    }
}

/// Text is always quoted, and a leading `'` keeps a spreadsheet from taking it for a formula.
fn write_text(out: &mut impl Write, text: &str) -> io::Result<()> {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    write!(out, "\"{guard}{}\"", text.replace('"', "\"\""))
}
