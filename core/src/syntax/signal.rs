//! The `content-signal` and `content-usage` records.

use core::{fmt, iter};

use super::field::Field;
use super::space::Space;
use crate::dialect::Dialect;
use crate::util::bytes::{Quoted, split_while};

/// Values that were meant as a yes or a no, and are malformed where they are not this field's own.
const ANSWERS: &[&str] =
    &["yes", "no", "y", "n", "true", "false", "1", "0", "allow", "disallow", "maybe"];

/// Each [`Signal`] repeats its record's path, so a list of them could be far larger than the file.
const MAX_PAIRS_WITH_PATH: usize = 32;

/// One `key=value` pair of a `content-signal` or `content-usage` record.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Signal<'a> {
    field: Field,
    path: Option<&'a [u8]>,
    key: &'a str,
    value: &'a str,
    answer: Option<bool>,
}

impl<'a> Signal<'a> {
    /// The uses that either vocabulary names, or once named. They take only a yes or a no.
    pub const KEYS: &'static [&'static str] = &[
        "search",
        "ai-input",
        "ai-output",
        "ai-use",
        "ai-train",
        "train-ai",
        "train-genai",
        "ai",
        "bots",
    ];

    /// [`Field::ContentSignal`] or [`Field::ContentUsage`].
    pub const fn field(&self) -> Field {
        self.field
    }

    /// The pattern of the pages that it applies to, or `None` for the whole site.
    pub const fn path(&self) -> Option<&'a [u8]> {
        self.path
    }

    /// The use, as written, such as `search`, `ai-input` or `ai-train`.
    pub const fn key(&self) -> &'a str {
        self.key
    }

    /// The value, as written: a yes, a no, or another word, as in `use=reference`.
    pub const fn value(&self) -> &'a str {
        self.value
    }

    /// Whether the value is a yes.
    pub const fn permits(&self) -> bool {
        matches!(self.answer, Some(true))
    }

    /// The one of [`KEYS`](Self::KEYS) that a person means by `key`, such as `AI_training`.
    #[doc(hidden)]
    pub fn known_key(key: &str) -> Option<&'static str> {
        const OTHER_NAMES: [(&str, &str); 3] =
            [("train-ai", "ai-train"), ("ai-training", "ai-train"), ("ai-search", "ai-input")];
        let spelled = key.bytes().map(|it| if it == b'_' { b'-' } else { it.to_ascii_lowercase() });
        let mut names = OTHER_NAMES.into_iter().chain(Self::KEYS.iter().map(|&it| (it, it)));
        names.find(|(name, _)| name.bytes().eq(spelled.clone())).map(|(_, known)| known)
    }

    /// Whether it gives a yes or a no for the use `key`.
    pub(crate) fn answers(&self, key: &str) -> bool {
        let is_same =
            || is_known_use(self.key) && Self::known_key(self.key) == Self::known_key(key);
        self.answer.is_some() && (self.key.eq_ignore_ascii_case(key) || is_same())
    }
}

/// The pair, without its path. A yes or a no is spelled out in either vocabulary: `train-ai=no`.
impl fmt::Display for Signal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.answer.map_or(self.value, |is_yes| if is_yes { "yes" } else { "no" });
        write!(f, "{}={value}", self.key)
    }
}

impl fmt::Debug for Signal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signal")
            .field("field", &self.field)
            .field("path", &self.path.map(Quoted))
            .field("key", &self.key)
            .field("value", &self.value)
            .finish_non_exhaustive()
    }
}

/// Yields the pairs of one record.
///
/// A malformed pair is skipped and the rest are kept, since the vocabulary is still growing.
/// Parameters, as in `train-ai=n;x=1`, are ignored. After a path, pairs past the 32nd are malformed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signals<'a> {
    field: Field,
    path: Option<&'a [u8]>,
    pairs: &'a [u8],
    dialect: Dialect,
    count: usize,
}

impl<'a> Signals<'a> {
    /// Reads a value that has at least one well-formed pair.
    pub(crate) fn parse(field: Field, value: &'a [u8], dialect: Dialect) -> Option<Self> {
        let (path, pairs) = match Space::Ascii.split_word(value) {
            (path @ [b'/', ..], pairs) => (Some(path), pairs),
            _ => (None, value),
        };
        let signals = Self { field, path, pairs, dialect, count: 0 };
        signals.clone().next().map(|_| signals)
    }

    /// Whether any pair still to come is malformed, and will be skipped.
    pub fn has_malformed(&self) -> bool {
        self.clone().each_pair().any(|pair| pair.is_none())
    }

    /// Takes the pairs one by one. A malformed one is `None`, and runs to the next comma.
    fn each_pair(&mut self) -> impl Iterator<Item = Option<Signal<'a>>> {
        iter::from_fn(|| {
            self.pairs = split_while(self.pairs, |it| it == b',' || it.is_ascii_whitespace()).1;
            self.pairs.first()?;
            self.count += 1;
            let Some((key, value, rest)) = self.split_pair() else {
                self.pairs = split_while(self.pairs, |byte| byte != b',').1;
                return Some(None);
            };
            self.pairs = rest;
            Some(self.signal(key, value))
        })
    }

    /// The next key and value, and what follows their parameters.
    fn split_pair(&self) -> Option<(&'a str, &'a str, &'a [u8])> {
        let (key, rest) = split_key(self.pairs)?;
        let (value, mut rest) = split_token(rest)?;
        while let [b';', after @ ..] = rest {
            rest = after.trim_ascii_start();
            // `search=yes; ai-train=no` is two signals. To skip the second would lose an opt-out.
            if split_key(rest).is_some_and(|(key, _)| is_known_use(key)) {
                break;
            }
            let ends = |byte: u8| matches!(byte, b',' | b';') || byte.is_ascii_whitespace();
            rest = split_while(rest, |byte| !ends(byte)).1.trim_ascii_start();
        }
        let is_whole = matches!(rest, [] | [b',', ..])
            || (self.dialect.splits_signals_loosely() && split_key(rest).is_some());
        is_whole.then_some((key, value, rest))
    }

    fn signal(&self, key: &'a str, value: &'a str) -> Option<Signal<'a>> {
        let no_and_yes = match self.field {
            Field::ContentSignal => ["no", "yes"],
            Field::ContentUsage => ["n", "y"],
            _ => return None,
        };
        let answer = no_and_yes.iter().position(|it| it.eq_ignore_ascii_case(value));
        let is_sound = answer.is_some() || !(is_known_use(key) || is_among(value, ANSWERS));
        let is_counted = self.path.is_none() || self.count <= MAX_PAIRS_WITH_PATH;
        let answer = answer.map(|place| place == 1);
        (is_sound && is_counted).then_some(Signal {
            field: self.field,
            path: self.path,
            key,
            value,
            answer,
        })
    }
}

impl<'a> Iterator for Signals<'a> {
    type Item = Signal<'a>;

    fn next(&mut self) -> Option<Signal<'a>> {
        self.each_pair().flatten().next()
    }
}

/// The key that `bytes` starts with, and what follows its `=`.
fn split_key(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (key, rest) = split_token(bytes)?;
    Some((key, rest.strip_prefix(b"=")?.trim_ascii_start()))
}

/// The word that `bytes` starts with, and what follows the spaces after it.
fn split_token(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (token, rest) = split_while(bytes, |it| it.is_ascii_alphanumeric() || b"-_.".contains(&it));
    let token = str::from_utf8(token).ok().filter(|token| !token.is_empty())?;
    Some((token, rest.trim_ascii_start()))
}

fn is_known_use(key: &str) -> bool {
    is_among(key, Signal::KEYS)
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}
