//! One agent's rules as bytes that can be copied anywhere. They are never stored.
//!
//! A rule is two words and then its pattern. One word is the pattern's length, above a bit that is
//! set for an allow. The other is its line.

use core::iter;

use robotgate_core::matching::Rule;

/// Writes rules while they fit, and counts them whether they do or not.
pub(crate) struct Packer<'b> {
    room: &'b mut [u8],
    len: usize,
    rule_count: usize,
}

impl<'b> Packer<'b> {
    pub(crate) fn new(room: &'b mut [u8]) -> Self {
        Self { room, len: 0, rule_count: 0 }
    }

    pub(crate) fn push(&mut self, rule: Rule<'_>, line: usize) {
        self.append(&(rule.pattern().len() << 1 | usize::from(rule.allows())).to_ne_bytes());
        self.append(&line.to_ne_bytes());
        self.append(rule.pattern());
        self.rule_count += 1;
    }

    pub(crate) fn clear(&mut self) {
        (self.len, self.rule_count) = (0, 0);
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn rule_count(&self) -> usize {
        self.rule_count
    }

    /// Appends what `make` makes of each rule and of where it starts.
    #[cfg(target_os = "wasi")]
    pub(crate) fn append_for_each<const N: usize>(
        &mut self,
        make: impl Fn(Rule<'_>, usize) -> [u8; N],
    ) {
        if let Some((packed, free)) = self.room.split_at_mut_checked(self.len) {
            let mut start = 0;
            for ((rule, _), slot) in rules(packed).take(self.rule_count).zip(free.as_chunks_mut().0)
            {
                *slot = make(rule, start);
                start += 2 * size_of::<usize>() + rule.pattern().len();
            }
        }
        self.len += N * self.rule_count;
    }

    #[inline(always)]
    pub(crate) fn append(&mut self, bytes: &[u8]) {
        if let Some(place) = self.room.get_mut(self.len..).and_then(|it| it.get_mut(..bytes.len()))
        {
            place.copy_from_slice(bytes);
        }
        self.len += bytes.len();
    }
}

/// Each rule with its line.
pub(crate) fn rules(mut packed: &[u8]) -> impl Iterator<Item = (Rule<'_>, usize)> {
    iter::from_fn(move || {
        let (len_and_allows, rest) = split_word(packed)?;
        let (line, rest) = split_word(rest)?;
        let pattern;
        (pattern, packed) = rest.split_at_checked(len_and_allows >> 1)?;
        Some((Rule::new(pattern, len_and_allows & 1 == 1), line))
    })
}

fn split_word(bytes: &[u8]) -> Option<(usize, &[u8])> {
    bytes.split_first_chunk().map(|(word, rest)| (usize::from_ne_bytes(*word), rest))
}
