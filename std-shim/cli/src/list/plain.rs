//! A list with one entry a line, and the signs that it is really a table.

use std::io::Read;

use anyhow::{Result, ensure};

use super::cells::{DELIMITERS, Kind, split_line, trim, value};
use super::lines::{Lines, ensure_text};
use crate::output::{self, abridged};

const USE_COLUMN: &str = "choose a column with --column NAME or --column NUMBER";

pub(super) struct Plain {
    kind: Kind,
    /// Whether the user has said that it is no table.
    is_declared: bool,
    has_begun: bool,
    has_sure_entry: bool,
}

impl Plain {
    pub(super) fn new(kind: Kind, is_declared: bool) -> Self {
        Self { kind, is_declared, has_begun: false, has_sure_entry: false }
    }

    /// Reads the next line that holds an entry, and that into `entry`.
    pub(super) fn read(
        &mut self,
        lines: &mut Lines<impl Read>,
        entry: &mut Vec<u8>,
    ) -> Result<bool> {
        while lines.advance()? {
            let is_path = self.kind == Kind::Paths;
            ensure!(!is_path || !lines.is_cut(), "a line is too long to be a path");
            // A line that was cut must stay too long.
            let line = if lines.is_cut() { lines.line() } else { trim(lines.line()) };
            entry.clear();
            entry.extend_from_slice(&value(line));
            // A file's name may look like a comment or a row.
            let is_literal = || is_path && self.kind.is_entry(entry);
            if entry.is_empty() || (line.starts_with(b"#") && !is_literal()) {
                continue;
            }
            if !self.has_sure_entry && !is_literal() {
                ensure_text(line)?;
                if !self.has_begun && is_usual_header(entry) {
                    continue;
                }
                let line = line.to_vec();
                self.check_start(&line, lines)?;
            }
            self.has_sure_entry = self.has_sure_entry || self.kind.is_entry(entry);
            self.has_begun = true;
            return Ok(true);
        }
        Ok(false)
    }

    /// Looks for signs of a table or a title in a line that no sure entry has come before.
    fn check_start(&self, line: &[u8], lines: &mut Lines<impl Read>) -> Result<()> {
        let shown = abridged(line);
        let is_table = |delimiter| match split_line(line, delimiter).as_slice() {
            [_, _, ..] if delimiter == b'\t' || !self.kind.is_entry(&value(line)) => Ok(true),
            // A URL may hold a comma or a semicolon, so that is no proof.
            [_, _, ..] => next_lines_hold(lines, delimiter),
            _ => Ok(false),
        };
        let mut signs = DELIMITERS.into_iter().map(is_table);
        ensure!(
            self.is_declared || !signs.try_fold(false, |any, sign| sign.map(|it| any || it))?,
            "`{shown}` looks like a table: {USE_COLUMN}, or pass --plain if each line is one entry"
        );
        if !self.has_begun && !line.iter().any(|byte| b"/\\.".contains(byte)) {
            output::warn(format_args!("if `{shown}` is a title or a header, {USE_COLUMN}"));
        }
        Ok(())
    }
}

/// Whether the next ten lines, or as many as there are, all hold `delimiter`. They are put back.
fn next_lines_hold(lines: &mut Lines<impl Read>, delimiter: u8) -> Result<bool> {
    let (mut read, mut count, mut all_hold) = (Vec::new(), 0, true);
    while all_hold && count < 10 && lines.advance()? {
        let line = trim(lines.line());
        all_hold = line.is_empty() || line.starts_with(b"#") || line.contains(&delimiter);
        read.extend(lines.line().iter().chain(b"\n"));
        count += 1;
        if lines.is_cut() {
            break;
        }
    }
    lines.put_back(read)?;
    Ok(all_hold)
}

fn is_usual_header(line: &[u8]) -> bool {
    let words = ["url", "urls", "address", "link", "links", "path", "paths", "file", "files"];
    words.iter().any(|word| line.eq_ignore_ascii_case(word.as_bytes()))
}
