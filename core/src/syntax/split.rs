//! Splits any line into field and value, as each dialect does.

use super::field::{Entry, Field, GOOGLE_LINE_LIMIT, Spelling};
use super::space::Space;
use crate::dialect::Dialect;
use crate::util::bytes::{after, before, offset_in, split_at, split_while};
use crate::util::kernels;

const FULL_WIDTH_COLON: &[u8] = "\u{FF1A}".as_bytes();

/// Reads one line, which has no line end in it.
pub(crate) fn read_line(line: &[u8], dialect: Dialect) -> Option<Entry<'_>> {
    let content = content(line, dialect);
    if content.is_empty() {
        return None;
    }
    let entry = match split_at_colon(content, dialect) {
        Some((name, value)) => Some(entry(name, value, dialect)),
        None if dialect.reads_two_words() => read_two_words(content, dialect),
        None => None,
    };
    match entry {
        Some(Entry { field: Field::Unknown, .. }) | None => {
            let mended =
                dialect.mends_missing_colon().then(|| read_without_colon(content, dialect));
            mended.flatten().or(entry.filter(|entry| could_name_a_field(entry.name)))
        }
        known => known,
    }
}

/// The fields whose records can share a line.
pub(crate) const SHARING: [Field; 3] = [Field::UserAgent, Field::Allow, Field::Disallow];

/// Where a line's first record ends, if another follows it.
pub(crate) fn first_record_len(line: &[u8], dialect: Dialect) -> Option<usize> {
    let mut end = 0;
    loop {
        end += kernels::len_before(after(line, end), *b":#");
        line.get(end).filter(|&&byte| byte == b':')?;
        if let Some((first, _)) = split_last_name(before(line, end)) {
            return can_share(first, dialect).then_some(first.len());
        }
        end += 1;
    }
}

/// The field that `text` ends with, after a space or a tab, and what comes before those, if anything.
pub(crate) fn split_last_name(text: &[u8]) -> Option<(&[u8], Field)> {
    SHARING.into_iter().find_map(|field| {
        let name = field.as_str().as_bytes();
        let (earlier, last) = split_at(text, text.len().checked_sub(name.len())?);
        let [earlier @ .., b' ' | b'\t'] = earlier else { return None };
        let is_found =
            last.eq_ignore_ascii_case(name) && !Space::Unicode.trim_start(earlier).is_empty();
        is_found.then_some((earlier, field))
    })
}

/// Whether `text` is a record that another can follow on its line.
pub(crate) fn can_share(text: &[u8], dialect: Dialect) -> bool {
    read_line(text, dialect).is_some_and(|entry| SHARING.contains(&entry.field))
}

/// What the start of a line says about a line that is too long to hold.
pub(crate) enum Head<'a> {
    /// It has this field, and its value starts like this.
    Entry(Entry<'a>),
    /// It has no known field.
    Other,
    /// It depends on the rest.
    Undecided,
}

pub(crate) fn read_head(head: &[u8], dialect: Dialect) -> Head<'_> {
    let content = content(head, dialect);
    if let Some((name, value)) = split_at_colon(content, dialect) {
        let entry = entry(name, value, dialect);
        if entry.field != Field::Unknown {
            return Head::Entry(entry);
        }
    }
    let could_become_a_field = content.len() < Spelling::MAX_LEN
        || Spelling::starting_like(content).any(|spelling| spelling.strip(content).is_some());
    if could_become_a_field { Head::Undecided } else { Head::Other }
}

/// The line without its comment and outer white space.
fn content(line: &[u8], dialect: Dialect) -> &[u8] {
    let (line, ends) = if dialect.cuts_lines() {
        (before(line, GOOGLE_LINE_LIMIT), *b"#\0")
    } else {
        (line, *b"##")
    };
    Space::of(dialect).trim(before(line, kernels::len_before_far(line, ends)))
}

fn entry<'a>(name: &'a [u8], value: &'a [u8], dialect: Dialect) -> Entry<'a> {
    let name = Space::of(dialect).trim(name);
    Entry { field: Field::from_name(name, dialect), name, value: Space::of(dialect).trim(value) }
}

fn split_at_colon(content: &[u8], dialect: Dialect) -> Option<(&[u8], &[u8])> {
    let mut from = 0;
    loop {
        from += kernels::len_before(content.get(from..)?, [b':', FULL_WIDTH_COLON[0]]);
        let (name, rest) = split_at(content, from);
        let wide = rest.strip_prefix(FULL_WIDTH_COLON).filter(|_| dialect.reads_full_width_colon());
        if let Some(value) = rest.strip_prefix(b":").or(wide) {
            return Some((name, value));
        }
        from += 1;
    }
}

/// Google's reading of a line that has no colon: exactly two words.
fn read_two_words(content: &[u8], dialect: Dialect) -> Option<Entry<'_>> {
    let is_blank = |byte| matches!(byte, b' ' | b'\t');
    let (name, rest) = split_while(content, |byte| !is_blank(byte));
    let (_, value) = split_while(rest, is_blank);
    let is_one_word = !value.is_empty() && !value.iter().copied().any(is_blank);
    let entry = is_one_word.then(|| entry(name, value, dialect));
    entry.filter(|entry| entry.field != Field::Unknown)
}

/// The lenient reading of a line whose colon was left out: a known field, and one word.
fn read_without_colon(content: &[u8], dialect: Dialect) -> Option<Entry<'_>> {
    let space = Space::of(dialect);
    Spelling::starting_like(content).find_map(|spelling| {
        let rest = spelling.strip(content)?;
        space.leading(rest)?;
        let (value, more) = space.split_word(space.trim_start(rest));
        let name = before(content, offset_in(content, rest));
        more.is_empty().then_some(Entry { field: spelling.field, name, value })
    })
}

/// Tells a field that we do not know from markup that happens to hold a colon.
fn could_name_a_field(name: &[u8]) -> bool {
    let is_name_byte =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b' ');
    !name.is_empty() && name.iter().all(is_name_byte)
}
