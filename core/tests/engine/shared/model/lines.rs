//! The model's reading of lines.

use robotgate_core::{Dialect, Options};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Agent,
    Allow,
    Disallow,
    Other,
}

#[derive(Clone)]
pub(super) struct Record {
    pub(super) kind: Kind,
    pub(super) value: Vec<u8>,
    pub(super) line: usize,
}

/// Each field's correct names, Google's misspellings, and the other misspellings.
const NAMES: [(Kind, [&str; 3]); 4] = [
    (Kind::Agent, ["user-agent", "useragent,user agent", "user_agent,user-agnet,user-agents"]),
    (Kind::Allow, ["allow", "", "allowed"]),
    (
        Kind::Disallow,
        ["disallow", "dissallow,dissalow,disalow,diasllow,disallaw", "disallowed,disllow"],
    ),
    (Kind::Other, ["sitemap", "site-map", "sitemaps"]),
];

fn names(dialect: Dialect) -> impl Iterator<Item = (Kind, &'static [u8])> {
    let lists = match dialect {
        Dialect::Strict => 1,
        Dialect::Google => 2,
        _ => 3,
    };
    NAMES.into_iter().flat_map(move |(kind, names)| {
        let names = names.into_iter().take(lists).flat_map(|list| list.split_terminator(','));
        names.map(move |name| (kind, name.as_bytes()))
    })
}

pub(super) fn spaces(dialect: Dialect) -> impl Iterator<Item = &'static [u8]> {
    let invisible = "\u{A0}|\u{2000}|\u{2001}|\u{2002}|\u{2003}|\u{2004}|\u{2005}|\u{2006}|\u{2007}|\
        \u{2008}|\u{2009}|\u{200A}|\u{200B}|\u{200C}|\u{200D}|\u{200E}|\u{200F}|\u{202F}|\u{205F}|\
        \u{2060}|\u{3000}|\u{FEFF}|ï»¿";
    let invisible = invisible.split('|').filter(move |_| dialect == Dialect::Lenient);
    [" ", "\t", "\x0B", "\x0C"].into_iter().chain(invisible).map(str::as_bytes)
}

pub(super) fn trim(mut bytes: &[u8], dialect: Dialect) -> &[u8] {
    while let Some(rest) = spaces(dialect).find_map(|space| bytes.strip_prefix(space)) {
        bytes = rest;
    }
    while let Some(rest) = spaces(dialect).find_map(|space| bytes.strip_suffix(space)) {
        bytes = rest;
    }
    bytes
}

pub(super) fn is_utf16(text: &[u8], dialect: Dialect) -> bool {
    let zeros: Vec<_> = text.iter().take(4).map(|&byte| byte == 0).collect();
    let is_unmarked = zeros == [true, false, true, false] || zeros == [false, true, false, true];
    text.starts_with(b"\xFF\xFE")
        || text.starts_with(b"\xFE\xFF")
        || (is_unmarked && dialect == Dialect::Lenient)
}

pub(super) fn records(text: &[u8], options: &Options) -> Vec<Record> {
    if is_utf16(text, options.dialect()) {
        return Vec::new();
    }
    let counted = &text[..text.len().min(options.size_limit())];
    let bom_len = counted.iter().zip(b"\xEF\xBB\xBF").take_while(|(a, b)| a == b).count();
    let mut lines = vec![Vec::new()];
    for (at, &byte) in counted.iter().enumerate().skip(bom_len) {
        match byte {
            b'\n' if at > 0 && counted[at - 1] == b'\r' => {}
            b'\n' | b'\r' => lines.push(Vec::new()),
            _ => lines.last_mut().unwrap().push(byte),
        }
    }
    let cut_line = (counted.len() < text.len()).then_some(lines.len());
    let mut records = Vec::new();
    for (line, text) in (1..).zip(&lines) {
        let mut parts = parts(text, options.dialect());
        if cut_line == Some(line) {
            parts.pop();
        }
        let found = parts.into_iter().filter_map(|it| read(it, options.dialect()));
        records.extend(found.map(|(kind, value)| Record { kind, value: value.to_vec(), line }));
    }
    records
}

/// The line, divided before each further record.
fn parts(line: &[u8], dialect: Dialect) -> Vec<&[u8]> {
    let content = line.split(|&byte| byte == b'#').next().unwrap().to_ascii_lowercase();
    let starts_record = |&at: &usize| {
        let names = [&b"user-agent:"[..], b"allow:", b"disallow:"];
        b" \t".contains(&content[at])
            && names.iter().any(|name| content[at + 1..].starts_with(name))
            && !trim(&line[..at], dialect).is_empty()
    };
    let can_share = |&at: &usize| read(&line[..at], dialect).is_some_and(|it| it.0 != Kind::Other);
    match (0..content.len()).find(starts_record).filter(can_share) {
        Some(at) if dialect == Dialect::Lenient => {
            [vec![&line[..at]], parts(&line[at..], dialect)].concat()
        }
        _ => vec![line],
    }
}

fn read(mut line: &[u8], dialect: Dialect) -> Option<(Kind, &[u8])> {
    if dialect == Dialect::Google {
        line = line[..line.len().min(16_663)].split(|&byte| byte == 0).next()?;
    }
    let line = trim(line.split(|&byte| byte == b'#').next()?, dialect);
    let known = |name, value| {
        let name = trim(name, dialect).to_ascii_lowercase();
        let fits = |known| name == known || (dialect == Dialect::Google && name.starts_with(known));
        Some((names(dialect).find(|&(_, known)| fits(known))?.0, trim(value, dialect)))
    };
    let colons: &[&str] = if dialect == Dialect::Lenient { &[":", "\u{FF1A}"] } else { &[":"] };
    let halves = (0..line.len()).find_map(|at| {
        let value = colons.iter().find_map(|colon| line[at..].strip_prefix(colon.as_bytes()))?;
        Some((&line[..at], value))
    });
    match (dialect, halves) {
        (Dialect::Lenient, _) => {
            halves.and_then(|(name, value)| known(name, value)).or_else(|| without_colon(line))
        }
        (_, Some((name, value))) => known(name, value),
        (Dialect::Google, None) => {
            let words = line.split(|byte| b" \t".contains(byte)).filter(|word| !word.is_empty());
            let [name, value] = words.collect::<Vec<_>>()[..] else { return None };
            known(name, value)
        }
        _ => None,
    }
}

fn without_colon(line: &[u8]) -> Option<(Kind, &[u8])> {
    let starts_with_space =
        |bytes: &[u8]| spaces(Dialect::Lenient).any(|space| bytes.starts_with(space));
    names(Dialect::Lenient).find_map(|(kind, name)| {
        let (head, rest) = line.split_at_checked(name.len())?;
        let value = trim(rest, Dialect::Lenient);
        let is_one_word = !(0..value.len()).any(|at| starts_with_space(&value[at..]));
        (head.eq_ignore_ascii_case(name) && starts_with_space(rest) && is_one_word)
            .then_some((kind, value))
    })
}
