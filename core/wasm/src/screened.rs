//! What the larger, faster module adds to [packed](crate::packed) rules, so that it looks at few.
//!
//! After the rules come their signatures, padded to whole blocks, then where each rule starts, and
//! then how many there are.

use robotgate_core::Document;
use robotgate_core::matching::{Judge, Rule, Signature};

use crate::packed::{self, Packer};

const BLOCK: usize = 16;
const WORD: usize = size_of::<usize>();

pub(crate) fn finish(packer: &mut Packer<'_>, document: &Document<'_>) {
    let count = packer.rule_count();
    packer.append_for_each(|rule, _| document.signature(rule));
    (count..count.next_multiple_of(BLOCK)).for_each(|_| packer.append(&[u8::MAX; 8]));
    packer.append_for_each(|_, start| start.to_ne_bytes());
    packer.append(&count.to_ne_bytes());
}

#[inline(always)]
pub(crate) fn best<'a>(bytes: &'a [u8], judge: &mut Judge<'_>) -> Option<(Rule<'a>, usize)> {
    let (rest, count) = bytes.split_last_chunk()?;
    let count = usize::from_ne_bytes(*count);
    let (rest, starts) = rest.split_at(rest.len() - WORD * count);
    let (rules, signatures) =
        rest.split_at(rest.len() - size_of::<Signature>() * count.next_multiple_of(BLOCK));
    let at = |place: usize| {
        let start = usize::from_ne_bytes(*starts.as_chunks().0.get(place)?);
        packed::rules(rules.get(start..)?).next()
    };
    at(judge.best_of(signatures.as_chunks().0, |place| Some(at(place)?.0))?)
}
