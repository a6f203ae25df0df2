//! One agent's rules and terms, by column, in one allocation.
//!
//! | part | holds |
//! |---|---|
//! | entries | where the patterns start, and then each rule's line and where its pattern ends |
//! | signatures | one for each rule, and padding to a whole block |
//! | patterns | as written, end to end |
//! | terms | a small robots.txt for `*`, or nothing |

use std::ops::Range;

use robotgate_core::matching::{Rule, Signature};
use robotgate_core::{Document, Field};

/// The line that the rules and terms belong under, when they are read as text.
pub(super) const HEADER: &[u8] = b"user-agent:*\n";

/// The size of a signature, and of an entry.
const WORD: usize = size_of::<Signature>();

/// How many signatures are screened at once.
const BLOCK: usize = 16;

#[derive(Clone)]
pub(super) struct Packed {
    bytes: Box<[u8]>,
    len: u32,
    terms_start: u32,
}

impl Packed {
    /// Packs `rules`, which are borrowed from `document` and come with their lines.
    pub(super) fn new(document: &Document<'_>, rules: &[(Rule<'_>, usize)], terms: &[u8]) -> Self {
        let signatures = signatures_of(rules.len());
        let mut end = signatures.end;
        let terms_start = end + rules.iter().map(|(rule, _)| rule.pattern().len()).sum::<usize>();
        // No path has all that a signature of ones needs, so what is left unwritten is padding.
        let mut bytes = vec![u8::MAX; terms_start + terms.len()].into_boxed_slice();
        let (columns, mut text) = bytes.split_at_mut(end);
        let (entries, signatures) = columns.split_at_mut(signatures.start);
        if let [first, entries @ ..] = entries.as_chunks_mut().0 {
            *first = entry(end, false, 0);
            let slots = entries.iter_mut().zip(signatures.as_chunks_mut().0);
            for (&(rule, line), (slot, signature)) in rules.iter().zip(slots) {
                copy_short(text, rule.pattern(), document.text());
                (text, end) = (&mut text[rule.pattern().len()..], end + rule.pattern().len());
                (*slot, *signature) = (entry(end, rule.allows(), line), document.signature(rule));
            }
        }
        text.copy_from_slice(terms);
        Self { bytes, len: narrow(rules.len()), terms_start: narrow(terms_start) }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub(super) fn signatures(&self) -> &[Signature] {
        self.bytes[signatures_of(self.len())].as_chunks().0
    }

    /// The rule at `place`, and its line.
    #[inline(always)]
    pub(super) fn get(&self, place: usize) -> Option<(Rule<'_>, usize)> {
        let entries = self.bytes.as_chunks().0.get(place..).filter(|_| place < self.len())?;
        let [previous, entry] = entries.first_chunk()?.map(u64::from_le_bytes);
        let end = |entry: u64| ((entry & 0xFFFF_FFFF) >> 1) as usize;
        let pattern = self.bytes.get(end(previous)..end(entry))?;
        Some((Rule::new(pattern, entry & 1 == 1), (entry >> 32) as usize))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Rule<'_>, usize)> {
        (0..self.len()).map_while(|place| self.get(place))
    }

    /// The terms under [`HEADER`], or nothing if there are none.
    pub(super) fn terms_text(&self) -> &[u8] {
        &self.bytes[self.terms_start as usize..]
    }

    /// All that it holds. The same rules, lines and terms give the same bytes.
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// Adds a term to the text that [`Packed::new`] takes.
pub(super) fn push_term(terms: &mut Vec<u8>, field: Field, value: &[u8]) {
    let header = if terms.is_empty() { HEADER } else { &[] };
    let parts = [header, field.as_str().as_bytes(), b":", value, b"\n"];
    terms.reserve(parts.iter().map(|part| part.len()).sum());
    for part in parts {
        terms.extend_from_slice(part);
    }
}

/// Where the signatures of `len` rules are.
#[inline]
const fn signatures_of(len: usize) -> Range<usize> {
    let start = WORD * (len + (len > 0) as usize);
    start..start + WORD * (len.div_ceil(BLOCK) * BLOCK)
}

#[inline]
fn entry(end: usize, allows: bool, line: usize) -> [u8; WORD] {
    ((line as u64) << 32 | (end as u64) << 1 | u64::from(allows)).to_le_bytes()
}

/// Copies `part` of `text` to the start of `to`, and may overwrite more.
///
/// A copy of a fixed size is two instructions, where `memcpy` would branch on each length.
#[inline(always)]
fn copy_short(to: &mut [u8], part: &[u8], text: &[u8]) {
    let from = text.get(part.as_ptr().addr().wrapping_sub(text.as_ptr().addr())..);
    match (to.first_chunk_mut::<48>(), from.and_then(<[u8]>::first_chunk)) {
        (Some(to), Some(from)) if part.len() <= to.len() => *to = *from,
        _ => to[..part.len()].copy_from_slice(part),
    }
}

/// Narrows a count or an offset that the size limit keeps small.
#[inline]
pub(super) fn narrow(number: usize) -> u32 {
    u32::try_from(number).expect("no text exceeds `Options::MAX_SIZE_LIMIT`")
}
