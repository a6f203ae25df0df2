//! An index of a large rule set, with which a check hardly grows with the number of rules.
//!
//! Each rule is filed in a radix trie under its *head*, the literal text before its first `*`. One
//! walk down the path finds the best literal rule, and the *families* of wildcard rules whose heads
//! match. A family is screened by the pairs of bytes that its rules need, unless it is large enough
//! for [`Keywords`].

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

use robotgate_core::Dialect;
use robotgate_core::matching::{Priority, Respelled, wildcard_match};

use super::keywords::Keywords;
use super::packed::{Packed, narrow};

/// In a family of more rules than this, searching for keywords beats screening each.
const MAX_SCREENED: usize = 256;

pub(super) struct Index {
    without_query: Trie,
    /// The rules that have a `?` are compared with another spelling of the URL, and most URLs can
    /// match none of them.
    with_query: Trie,
}

impl Index {
    pub(super) fn new(packed: &Packed, dialect: Dialect) -> Self {
        let mut text = Vec::new();
        let has_query = |item: &Item| item.head.contains(&b'?') || item.tail.contains(&b'?');
        let (with, without) = items(packed, dialect, &mut text).partition(has_query);
        Self { without_query: Trie::new(without), with_query: Trie::new(with) }
    }

    /// The place of the best rule that matches `url`.
    #[inline]
    pub(super) fn best(&self, url: Respelled<'_>) -> Option<usize> {
        let mut best = self.without_query.improve(Rank::default(), url.path);
        if url.path.contains(&b'?') {
            best = self.with_query.improve(best, url.query_path);
        }
        (best != Rank::default()).then_some(best.place.0 as usize)
    }

    pub(super) fn heap_size(&self) -> usize {
        self.without_query.heap_size() + self.with_query.heap_size()
    }
}

/// Orders the rules that match, so that the highest decides. The default is below them all.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    priority: Priority,
    place: Reverse<u32>,
}

struct Trie {
    /// The root is first, and each node's children are together.
    nodes: Box<[Node]>,
    /// Each node's label, and directly after it its table of children.
    bytes: Box<[u8]>,
    families: Box<[Family]>,
}

struct Node {
    /// The best literal rule for a path that goes on past this node, and for one that ends here.
    best: [Rank; 2],
    /// The family of the longest head that leads here, or `u32::MAX`.
    family: u32,
    /// The text between the byte that chose this node and the node itself.
    label: Range<u32>,
    first_child: u32,
    /// The table has an entry for each byte from this one on: a child's number from 1, or 0.
    lowest_byte: u8,
    table_len: u8,
}

/// The wildcard rules that share a head.
struct Family {
    head_len: usize,
    /// The highest rank first.
    members: Box<[Member]>,
    /// The [`pairs`] of each member.
    pairs: Box<[u64]>,
    /// The members' tails, end to end.
    tails: Box<[u8]>,
    keywords: Option<Box<Keywords>>,
    /// The family of the longest head that this one's starts with, or `u32::MAX`.
    outer: u32,
}

struct Member {
    rank: Rank,
    tail: Range<u32>,
    is_anchored: bool,
}

/// A pattern in canonical spelling, without final stars that change nothing.
struct Item<'t> {
    head: &'t [u8],
    /// From the first `*` on.
    tail: &'t [u8],
    is_anchored: bool,
    rank: Rank,
}

impl Trie {
    fn new(mut items: Vec<Item<'_>>) -> Self {
        items.sort_unstable_by_key(|item| (item.head, Reverse(item.rank)));
        let (mut nodes, mut bytes, mut families) = (Vec::new(), Vec::new(), Vec::new());
        // Breadth first, so that siblings are neighbours and no rule can make it recurse deeply.
        let mut queue = VecDeque::from([(&items[..], 0, Rank::default(), u32::MAX)]);
        while let Some((items, start, inherited, mut family)) = queue.pop_front() {
            let [first, last] =
                [items.first(), items.last()].map(|it| it.map_or(&[][..], |it| &it.head[start..]));
            let label = &first[..first.iter().zip(last).take_while(|(a, b)| a == b).count()];
            let depth = start + label.len();
            let (here, below) = items.split_at(items.partition_point(|it| it.head.len() == depth));
            let best = [false, true].map(|is_at_end| {
                let matches = |it: &&Item| it.tail.is_empty() && (is_at_end || !it.is_anchored);
                here.iter().filter(matches).map(|item| item.rank).fold(inherited, Rank::max)
            });
            let wildcards: Vec<_> = here.iter().filter(|item| !item.tail.is_empty()).collect();
            if !wildcards.is_empty() {
                families.push(Family::new(&wildcards, depth, family));
                family = narrow(families.len() - 1);
            }

            let table_start = bytes.len() + label.len();
            bytes.extend_from_slice(label);
            let first_child = narrow(nodes.len() + 1 + queue.len());
            let lowest_byte = below.first().map_or(0, |item| item.head[depth]);
            for (number, child) in (1..).zip(below.chunk_by(|a, b| a.head[depth] == b.head[depth]))
            {
                bytes.resize(table_start + usize::from(child[0].head[depth] - lowest_byte), 0);
                bytes.push(number);
                queue.push_back((child, depth + 1, best[0], family));
            }
            let table_len = u8::try_from(bytes.len() - table_start).expect("heads are ASCII");
            bytes.push(0);
            let label = narrow(table_start - label.len())..narrow(table_start);
            nodes.push(Node { best, family, label, first_child, lowest_byte, table_len });
        }
        Self { nodes: nodes.into(), bytes: bytes.into(), families: families.into() }
    }

    /// The higher of `best` and the best of these rules that matches `path`.
    #[inline]
    fn improve(&self, best: Rank, path: &[u8]) -> Rank {
        let (literal, mut next) = self.walk(path);
        let (mut best, mut lacking) = (best.max(literal), None);
        while let Some(family) = self.families.get(next as usize) {
            let lacking = *lacking.get_or_insert_with(|| !pairs(path));
            (best, next) = (family.improve(best, &path[family.head_len..], lacking), family.outer);
        }
        best
    }

    /// The best literal rule for `path`, and the innermost family that it reaches.
    #[inline]
    fn walk(&self, mut path: &[u8]) -> (Rank, u32) {
        let (mut node, mut found) = (&self.nodes[0], (Rank::default(), u32::MAX));
        loop {
            let (label, table) = self.bytes[node.label.start as usize..].split_at(node.label.len());
            // Most labels are tiny or differ at once, so this beats a call to `memcmp`.
            let same = |(head, _): &(&[u8], _)| head.iter().zip(label).all(|(a, b)| a == b);
            let Some((_, rest)) = path.split_at_checked(label.len()).filter(same) else {
                return found;
            };
            let [byte, rest @ ..] = rest else { return (node.best[1], node.family) };
            found = (node.best[0], node.family);
            // A byte outside the table reads the 0 that follows it, which saves a branch.
            let slot = byte.wrapping_sub(node.lowest_byte).min(node.table_len);
            let Some(child) = table[usize::from(slot)].checked_sub(1) else { return found };
            (node, path) = (&self.nodes[node.first_child as usize + usize::from(child)], rest);
        }
    }

    fn heap_size(&self) -> usize {
        let families = self.families.iter().map(Family::heap_size).sum::<usize>();
        size_of_val(&*self.nodes) + self.bytes.len() + size_of_val(&*self.families) + families
    }
}

impl Family {
    fn new(items: &[&Item<'_>], head_len: usize, outer: u32) -> Self {
        let tails = items.iter().map(|item| item.tail);
        let mut end = 0;
        let member = |&&Item { tail, is_anchored, rank, .. }: &&Item| {
            end += narrow(tail.len());
            Member { rank, tail: end - narrow(tail.len())..end, is_anchored }
        };
        let pieces =
            |tail: &[u8]| tail.split(|&byte| byte == b'*').map(pairs).fold(0, |a, b| a | b);
        let keywords = (items.len() > MAX_SCREENED).then(|| Keywords::new(tails.clone())).flatten();
        Self {
            head_len,
            members: items.iter().map(member).collect(),
            pairs: tails.clone().map(pieces).collect(),
            tails: tails.collect::<Vec<_>>().concat().into(),
            keywords: keywords.map(Box::new),
            outer,
        }
    }

    /// Like [`Trie::improve`], given the path after the head and the pairs that it lacks.
    fn improve(&self, mut best: Rank, rest: &[u8], lacking: u64) -> Rank {
        let mut hear = |member: usize| {
            let Member { rank, tail, is_anchored } = &self.members[member];
            let tail = &self.tails[tail.start as usize..tail.end as usize];
            if *rank > best && wildcard_match(tail, *is_anchored, rest) {
                best = *rank;
            }
        };
        let is_admitted = |&member: &usize| self.pairs[member] & lacking == 0;
        match &self.keywords {
            None => (0..self.pairs.len()).filter(is_admitted).for_each(hear),
            Some(keywords) => keywords.nominate(rest, |member| {
                if is_admitted(&member) {
                    hear(member);
                }
            }),
        }
        best
    }

    fn heap_size(&self) -> usize {
        let keywords = self.keywords.as_deref().map_or(0, |it| size_of_val(it) + it.heap_size());
        size_of_val(&*self.members) + size_of_val(&*self.pairs) + self.tails.len() + keywords
    }
}

/// The pairs of adjacent bytes in `text`, as a set of 64 hashes.
#[inline]
fn pairs(text: &[u8]) -> u64 {
    let hash = |pair: &[u8]| pair[0].wrapping_mul(9).wrapping_add(pair[1]) % 64;
    text.windows(2).fold(0, |set, pair| set | 1 << hash(pair))
}

/// Every pattern of every rule, spelled into `text`.
fn items<'t>(
    packed: &Packed,
    dialect: Dialect,
    text: &'t mut Vec<u8>,
) -> impl Iterator<Item = Item<'t>> {
    let mut spelled = Vec::with_capacity(packed.len());
    for (place, (rule, _)) in (0..).map(Reverse).zip(packed.iter()) {
        for pattern in rule.patterns(dialect) {
            let start = text.len();
            match pattern.as_canonical() {
                Some(canonical) => text.extend_from_slice(canonical),
                None => text.extend(pattern.canonical()),
            }
            let priority = Priority::new(text.len() - start, pattern.is_anchored(), rule.allows());
            spelled.push((start..text.len(), pattern.is_anchored(), Rank { priority, place }));
        }
    }
    let text: &[u8] = text;
    let item = |(range, is_anchored, rank): (Range<usize>, bool, Rank)| {
        let pattern = &text[range];
        let len = pattern.iter().rposition(|&byte| byte != b'*').map_or(0, |last| last + 1);
        let head_len = pattern[..len].iter().take_while(|&&byte| byte != b'*').count();
        let (head, tail) = pattern[..len].split_at(head_len);
        Item { head, tail, is_anchored: is_anchored && len == pattern.len(), rank }
    };
    spelled.into_iter().map(item)
}
