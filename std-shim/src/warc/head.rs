//! The head of a WARC record or an HTTP response: a first line, fields and a blank line.
//!
//! httparse is not used here: it validates every field, and refuses loose heads that archives hold.

use std::sync::LazyLock;

use memchr::{memchr, memmem};

/// How every record starts.
pub(super) const MAGIC: &[u8] = b"WARC/";

/// The two drafts were in wide use, and have the same layout as the standards.
const VERSIONS: [&[u8]; 4] = [b"1.0", b"1.1", b"0.17", b"0.18"];

/// The most bytes in a record's first line.
pub(super) const VERSION_LINE_LIMIT: usize = b"WARC/0.18\r\n".len();

pub(super) fn starts_record(text: &[u8]) -> bool {
    let Some(rest) = text.strip_prefix(MAGIC) else { return false };
    let ends_line = |rest: &[u8]| matches!(rest, [b'\n', ..] | [b'\r', b'\n', ..]);
    VERSIONS.iter().any(|&version| rest.strip_prefix(version).is_some_and(ends_line))
}

/// Every place in `text` that looks like the first line of a record.
pub(super) fn record_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    static FINDER: LazyLock<memmem::Finder<'_>> = LazyLock::new(|| memmem::Finder::new(MAGIC));
    FINDER.find_iter(text).filter(|&start| starts_record(&text[start..]))
}

pub(super) fn find_record(text: &[u8]) -> Option<usize> {
    record_starts(text).next()
}

/// Yields the fields of a head in one pass, which also finds where the head ends.
///
/// Only a few fields matter, so none is parsed or validated until it is asked for by name.
pub(super) struct Fields<'a> {
    rest: &'a [u8],
}

impl<'a> Fields<'a> {
    /// Starts after the first line of `message`.
    pub(super) fn of(message: &'a [u8]) -> Self {
        Self { rest: &message[line_len(message)..] }
    }

    /// What follows the blank line, if the fields have been read up to one.
    pub(super) fn body(&self) -> Option<&'a [u8]> {
        match self.rest {
            [b'\r', b'\n', body @ ..] | [b'\n', body @ ..] => Some(body),
            _ => None,
        }
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    #[inline]
    fn next(&mut self) -> Option<Field<'a>> {
        if self.rest.is_empty() || self.body().is_some() {
            return None;
        }
        let mut len = line_len(self.rest);
        while let [b' ' | b'\t', ..] = self.rest[len..] {
            len += line_len(&self.rest[len..]);
        }
        let field;
        (field, self.rest) = self.rest.split_at(len);
        Some(Field(field.trim_ascii_start()))
    }
}

/// The length of the first line, with its line end.
#[inline]
fn line_len(text: &[u8]) -> usize {
    memchr(b'\n', text).map_or(text.len(), |end| end + 1)
}

/// A line of a head, with any lines that continue it.
pub(super) struct Field<'a>(&'a [u8]);

impl<'a> Field<'a> {
    /// The value, if this is the field `name`.
    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<&'a [u8]> {
        let (found, rest) = self.0.split_at_checked(name.len())?;
        let value = rest.trim_ascii_start().strip_prefix(b":")?;
        found.eq_ignore_ascii_case(name.as_bytes()).then(|| value.trim_ascii())
    }

    /// The name and the value.
    pub(super) fn split(&self) -> Option<(&'a [u8], &'a [u8])> {
        let colon = memchr(b':', self.0)?;
        Some((self.0[..colon].trim_ascii(), &self.0[colon + 1..]))
    }

    /// Whether the field was cut, and ends in the first line of the next record.
    #[inline]
    pub(super) fn runs_into_record(&self) -> bool {
        let ([line @ .., b'\r', b'\n'] | [line @ .., b'\n']) = self.0 else { return false };
        let ends_with = |version| line.strip_suffix(version).is_some_and(|it| it.ends_with(MAGIC));
        VERSIONS.into_iter().any(ends_with)
    }

    /// Whether the field has its line end, and so was not cut.
    pub(super) fn is_whole(&self) -> bool {
        self.0.ends_with(b"\n")
    }
}

/// Stores a value in `text`, reusing its allocation. Bytes that are not UTF-8 are replaced.
pub(super) fn assign(text: &mut String, value: &[u8]) {
    text.clear();
    match str::from_utf8(value) {
        // Much faster than the lossy conversion.
        Ok(valid) => text.push_str(valid),
        Err(_) => text.push_str(&String::from_utf8_lossy(value)),
    }
}

pub(super) fn parse_number<N: std::str::FromStr>(digits: &[u8]) -> Option<N> {
    str::from_utf8(digits).ok()?.parse().ok()
}
