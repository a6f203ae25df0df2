//! Bytes as text: decoding a file, showing its parts safely, and finding its lines.
//!
//! Patterns, sitemaps and other values are bytes, because a site may serve any.
//!
//! ```
//! use robotgate::text;
//!
//! assert_eq!(text::to_str(b"/caf\xE9"), "/caf%E9");
//! assert_eq!(text::escape("/\x1B[2J").to_string(), r"/\u{1b}[2J");
//! ```

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::{self, Read};
use std::ops::Range;

pub use robotgate_core::matching::format_name;
use robotgate_core::{Document, Options};

const UTF16_MARK_LEN: usize = 2;

/// Reads the start of a robots.txt file, as far as [`read_limit`].
pub(crate) fn read(mut reader: impl Read, options: &Options) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    // The first bytes can only raise the limit, and only once.
    while let room @ 1.. = read_limit(&file, options) - file.len() {
        if reader.by_ref().take(room as u64).read_to_end(&mut file)? < room {
            break;
        }
    }
    Ok(file)
}

/// How much to read of a file that begins with `start`: the bytes that count, and one more, which
/// shows whether the file goes on.
pub(crate) fn read_limit(start: &[u8], options: &Options) -> usize {
    if is_utf16(start) { max_read_limit(options) } else { telling_len(options) }
}

/// How many bytes of a text show whether it is cut, and whether it is UTF-16 with no mark.
pub(crate) fn telling_len(options: &Options) -> usize {
    (options.size_limit() + 1).max(4)
}

/// How much to read of a robots.txt file whose first bytes are not known yet.
pub fn max_read_limit(options: &Options) -> usize {
    let limit = telling_len(options);
    // The size limit applies after conversion, where two bytes may have become one.
    if converts_utf16(options) { UTF16_MARK_LEN + 2 * limit } else { limit }
}

fn converts_utf16(options: &Options) -> bool {
    options.dialect().converts_utf16()
}

fn is_utf16(file: &[u8]) -> bool {
    matches!(file, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

/// A robots.txt file as the dialect reads it: [decoded](decode), or as it is.
#[inline]
pub(crate) fn convert<'a>(file: &'a [u8], options: &Options) -> Cow<'a, [u8]> {
    if is_utf16(file) && converts_utf16(options) {
        decode(&file[..file.len().min(max_read_limit(options))])
    } else {
        file.into()
    }
}

/// Converts a file that starts with a UTF-16 byte order mark to UTF-8, and borrows any other.
pub fn decode(file: &[u8]) -> Cow<'_, [u8]> {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match file {
        [0xFF, 0xFE, rest @ ..] => (u16::from_le_bytes, rest),
        [0xFE, 0xFF, rest @ ..] => (u16::from_be_bytes, rest),
        _ => return file.into(),
    };
    let units: Vec<_> = rest.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units).into_bytes().into()
}

/// A URL or a pattern as a string. Invalid UTF-8 is percent-encoded, which keeps its meaning.
pub fn to_str(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text.into()
}

/// Displays bytes safely in a terminal or a log. Invalid UTF-8 and whatever [`needs_escape`] are
/// escaped, and so is the start of a command to a CI runner.
///
/// The format `{:#}` also escapes characters that cannot be seen, such as a no-break space.
pub fn escape(bytes: impl AsRef<[u8]>) -> impl Display {
    Escaped(bytes)
}

/// Whether a terminal would act on `c`, or reorder the line for it, rather than show it.
pub fn needs_escape(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn is_invisible(c: char) -> bool {
    // After a letter, `escape_debug` spares accents and escapes only what has no glyph.
    !c.is_ascii() && format!("a{c}").escape_debug().nth(1) != Some(c)
}

/// GitHub and Azure obey `##[` and `##vso[` anywhere, and `::name` where wrapping could start a line.
fn starts_command(text: &str, at: usize) -> bool {
    match text.as_bytes()[at..] {
        [b'#', b'#', b'[', ..] | [b'#', b'#', b'v', b's', b'o', b'[', ..] => true,
        [b':', b':', b'a'..=b'z' | b'A'..=b'Z', ..] => {
            text[..at].chars().next_back().is_none_or(char::is_whitespace)
        }
        _ => false,
    }
}

/// Whether `bytes` are ASCII with no space, that [`escape`] would leave as they are. Most URLs are.
#[doc(hidden)]
#[expect(clippy::needless_bitwise_bool, reason = "a branch would stop the vectorising")]
#[inline]
pub fn is_plain(bytes: &[u8]) -> bool {
    // With no early exit and no odd length, this is vectorised.
    let are_plain = |bytes: &[u8]| {
        bytes.iter().fold(true, |all, it| all & it.is_ascii_graphic() & (*it != b'#'))
    };
    let blocks = bytes.last_chunk::<16>().map(|last| bytes.as_chunks().0.iter().chain([last]));
    !bytes.starts_with(b"::")
        && blocks.map_or_else(|| are_plain(bytes), |mut all| all.all(|it| are_plain(it)))
}

struct Escaped<T>(T);

impl<T: AsRef<[u8]>> Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bytes, shows_invisible) = (self.0.as_ref(), f.alternate());
        if is_plain(bytes) {
            return f.write_str(str::from_utf8(bytes).unwrap_or_default());
        }
        for chunk in bytes.utf8_chunks() {
            let mut rest = chunk.valid();
            let is_escaped = |text: &str, (at, c): (usize, char)| {
                needs_escape(c) || (shows_invisible && is_invisible(c)) || starts_command(text, at)
            };
            while let Some((at, c)) = rest.char_indices().find(|&it| is_escaped(rest, it)) {
                f.write_str(&rest[..at])?;
                if c.is_ascii_graphic() {
                    write!(f, "{}", c.escape_unicode())?;
                } else {
                    write!(f, "{}", c.escape_default())?;
                }
                rest = &rest[at + c.len_utf8()..];
            }
            write!(f, "{rest}{}", chunk.invalid().escape_ascii())?;
        }
        Ok(())
    }
}

/// Finds the line of any offset in [`Document::text`], such as the start of a finding's span.
///
/// Lines are numbered from 1. An empty line follows a final line end, so every offset has one.
///
/// ```
/// use robotgate::Document;
/// use robotgate::text::LineIndex;
///
/// let lines = LineIndex::new(&Document::new("User-agent: *\r\nAllow: /\n"));
/// assert_eq!(lines.number_at(17), 2);
/// assert_eq!((lines.span(2), lines.span_with_end(2)), (15..23, 15..24));
/// ```
#[derive(Clone, Debug)]
pub struct LineIndex<'a> {
    text: &'a [u8],
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    /// Reads the document once.
    pub fn new(document: &Document<'a>) -> Self {
        let text = document.text();
        let mut parts: Vec<_> = document.lines().map(|it| (it.number(), it.span().start)).collect();
        parts.dedup_by_key(|(number, _)| *number);
        let mut starts: Vec<_> = parts.into_iter().map(|(_, start)| start).collect();
        if starts.is_empty() || text.last().is_some_and(|&byte| is_line_end(byte)) {
            starts.push(text.len());
        }
        Self { text, starts }
    }

    /// The number of the line that holds `offset`. A byte order mark counts as on the first.
    pub fn number_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset).max(1)
    }

    /// Where a line is, without its line end. Past the last line, it is empty.
    pub fn span(&self, number: usize) -> Range<usize> {
        let whole = self.span_with_end(number);
        let ends = self.text[whole.clone()].iter().rev().take_while(|&&byte| is_line_end(byte));
        whole.start..whole.end - ends.count()
    }

    /// Where a line is, with its line end. Past the last line, it is empty.
    pub fn span_with_end(&self, number: usize) -> Range<usize> {
        let start = |index: usize| self.starts.get(index).copied().unwrap_or(self.text.len());
        start(number.saturating_sub(1))..start(number)
    }
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Where `part`, a slice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// Whether `word` can be suggested. One with fewer letters is a slip away from too many others.
pub(crate) fn is_distinct(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_alphabetic).count() > 5
}

/// Whether so many insertions, deletions, changes and swaps can turn `a` into `b`, ignoring case.
pub(crate) fn is_within(edits: usize, a: &[u8], b: &[u8]) -> bool {
    if a.len().abs_diff(b.len()) > edits {
        return false;
    }
    let shared = a.iter().zip(b).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let (a, b) = (&a[shared..], &b[shared..]);
    if a.is_empty() || b.is_empty() {
        return true;
    }
    let is_swap = matches!((a, b), ([a0, a1, ..], [b0, b1, ..]) if [*a1, *a0].eq_ignore_ascii_case(&[*b0, *b1]));
    let rest_fits = |from_a: usize, from_b: usize| is_within(edits - 1, &a[from_a..], &b[from_b..]);
    edits > 0
        && (rest_fits(1, 1) || rest_fits(1, 0) || rest_fits(0, 1) || (is_swap && rest_fits(2, 2)))
}
