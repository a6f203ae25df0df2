//! All that one file says to a policy, as bytes that are judged where they lie.
//!
//! A digest is a byte of [flags](Digest::IS_TRUNCATED), and then sets. A set is a [`Kind`], a bit for
//! each agent that obeys it, and the length and bytes of its content:
//! - for rules, each one's length above a bit for an allow, its line if lines are kept, and its pattern;
//! - for signals, a robots.txt for `*`, in which a comment gives each record's line.
//!
//! Numbers are in LEB128. A compiled filter stores digests, so a change here changes its format.

use std::iter;

use robotgate_core::matching::{Rule, decide};
use robotgate_core::{
    Agent, Dialect, Document, Field, Options, PreparedUrl, Record, Selection, Signal, Terms, Value,
    Verdict,
};

use super::decision::{Reason, Refusal};
use super::policy::{Policy, Use};
use crate::captures::usable_text;
use crate::roster::Roster;
use crate::rules::Rules;
use crate::store::tables::Served;
use crate::text::{self, offset_in};

/// A pattern can be as long as its file, and every URL that it refuses gets a copy.
const RULE_LIMIT: usize = 1000;

/// A set of more bytes than this is worth screening and indexing as [`Rules`].
pub(super) const LARGE: usize = 2048;

/// How many times its size such a set is weighed at, since it may build an index later.
const INDEX_ALLOWANCE: usize = 6;

/// What a set holds, and for whom.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    StarRules,
    NamedRules,
    StarSignals,
    NamedSignals,
    /// Every signal in the file. It comes last.
    AnySignals,
}

#[derive(Clone, Copy)]
struct Set<'a> {
    kind: Kind,
    agents: &'a [u8],
    content: &'a [u8],
}

/// Makes and judges the digests of one policy.
#[derive(Debug)]
pub(super) struct Digester {
    pub(super) policy: Policy,
    roster: Roster,
    /// How many bytes hold a bit for each agent.
    width: usize,
}

/// A digest that is kept for many URLs.
#[derive(Debug)]
pub(super) struct Digest {
    pub(super) bytes: Box<[u8]>,
    /// The [`LARGE`] sets of rules, in order.
    pub(super) large: Box<[Rules]>,
    pub(super) hash: Option<[u8; 16]>,
}

impl Digest {
    /// The file was cut short, or exceeds the size limit.
    pub(super) const IS_TRUNCATED: u8 = 1;
    /// Some of the part that counts is missing.
    pub(super) const IS_CUT_SHORT: u8 = 2;
    const IS_UTF16: u8 = 4;
    const HAS_LINES: u8 = 8;

    pub(super) fn weight(&self) -> usize {
        let large = self.large.iter().map(|it| INDEX_ALLOWANCE * it.heap_size()).sum::<usize>();
        4 * size_of::<Self>() + self.bytes.len() + large
    }
}

impl Kind {
    const ALL: [Self; 5] = [
        Self::StarRules,
        Self::NamedRules,
        Self::StarSignals,
        Self::NamedSignals,
        Self::AnySignals,
    ];

    fn selection(self) -> Selection {
        match self {
            Self::StarRules | Self::StarSignals => Selection::Star,
            Self::NamedRules | Self::NamedSignals => Selection::Named,
            Self::AnySignals => Selection::None,
        }
    }

    fn has_rules(self) -> bool {
        matches!(self, Self::StarRules | Self::NamedRules)
    }
}

impl Digester {
    pub(super) fn new(policy: Policy) -> Self {
        let agents = policy.agents();
        Self { policy, roster: Roster::new(&agents), width: agents.len().div_ceil(8) }
    }

    /// Digests a file. Without lines, many files give the same bytes.
    pub(super) fn digest(&self, file: Served<'_>, has_lines: bool) -> Vec<u8> {
        let options = &self.policy.options;
        let text = usable_text(file.bytes, file.is_truncated, options);
        let document = Document::new_with(&text, options);
        let flags = [
            (file.is_truncated || document.is_truncated(), Digest::IS_TRUNCATED),
            (file.is_cut_short(options), Digest::IS_CUT_SHORT),
            (!document.verdict_without_rule().is_allowed(), Digest::IS_UTF16),
            (has_lines, Digest::HAS_LINES),
        ];
        let mut digest = Vec::with_capacity(text.len().min(LARGE) + 64);
        digest.push(flags.iter().map(|&(is_set, flag)| u8::from(is_set) * flag).sum());

        let division = self.roster.divide(&document);
        let mut content = Vec::with_capacity(digest.capacity());
        for party in &division.parties {
            let rules = division.rules_of(party);
            if rules.clone().any(|(rule, _)| !rule.allows()) {
                for (rule, line) in rules {
                    push_number(
                        &mut content,
                        rule.pattern().len() << 1 | usize::from(rule.allows()),
                    );
                    if has_lines {
                        push_number(&mut content, line);
                    }
                    content.extend_from_slice(rule.pattern());
                }
                let is_named = party.selection == Selection::Named;
                let kind = if is_named { Kind::NamedRules } else { Kind::StarRules };
                self.push_set(&mut digest, kind, &party.agents, &mut content);
            }
        }
        if division.terms.iter().any(|record| self.may_refuse(record)) {
            for party in &division.parties {
                push_signals(&mut content, division.terms_of(party), has_lines);
                let is_named = party.selection == Selection::Named;
                let kind = if is_named { Kind::NamedSignals } else { Kind::StarSignals };
                self.push_set(&mut digest, kind, &party.agents, &mut content);
            }
            push_signals(&mut content, division.terms.iter(), has_lines);
            let all: Vec<_> = division.parties.iter().flat_map(|it| &it.agents).copied().collect();
            self.push_set(&mut digest, Kind::AnySignals, &all, &mut content);
        }
        digest
    }

    /// Whether `record` says no to anything, if the policy has signals.
    fn may_refuse(&self, record: &Record<'_>) -> bool {
        !self.policy.signals.is_empty()
            && matches!(record.parsed(), Some(Value::Signals(all)) if all.clone().any(|it| !it.permits()))
    }

    /// Moves `content` into a set, which it shares with any that is the same.
    fn push_set(&self, digest: &mut Vec<u8>, kind: Kind, agents: &[usize], content: &mut Vec<u8>) {
        if content.is_empty() {
            return;
        }
        let same = self.sets(digest).find(|set| set.kind == kind && set.content == &content[..]);
        let start = same.map_or(digest.len() + 1, |set| offset_in(digest, set.agents));
        if start > digest.len() {
            digest.extend(iter::once(kind as u8).chain(iter::repeat_n(0, self.width)));
            push_number(digest, content.len());
            digest.extend_from_slice(content);
        }
        for place in agents {
            digest[start + place / 8] |= 1 << (place % 8);
        }
        content.clear();
    }

    pub(super) fn keep(&self, bytes: &[u8], hash: Option<[u8; 16]>) -> Digest {
        let large = self.sets(bytes).filter(Set::is_large).map(|set| {
            let rules: Vec<_> = rules_in(set.content, bytes[0]).collect();
            Rules::from_list(set.content, &rules, self.policy.options.dialect())
        });
        Digest { large: large.collect(), bytes: bytes.into(), hash }
    }

    fn sets<'a>(&self, digest: &'a [u8]) -> impl Iterator<Item = Set<'a>> + Clone + use<'a> {
        let (mut rest, width) = (digest.get(1..).unwrap_or_default(), self.width);
        iter::from_fn(move || {
            let kind = *Kind::ALL.get(usize::from(*rest.split_off_first()?))?;
            let agents = rest.split_off(..width)?;
            let len = take_number(&mut rest)?;
            Some(Set { kind, agents, content: rest.split_off(..len)? })
        })
    }

    /// Why a digest refuses a URL, if it does. A rule comes before a signal.
    pub(super) fn refusal(
        &self,
        (digest, large): (&[u8], &[Rules]),
        url: &PreparedUrl<'_>,
    ) -> Option<(Reason, Option<Refusal>)> {
        let flags = *digest.first()?;
        if flags & Digest::IS_UTF16 != 0 {
            return Some((Reason::Utf16, None));
        }
        let (mut refusal, mut large, mut has_signals) = (None, large.iter(), false);
        for set in self.sets(digest) {
            if !set.kind.has_rules() {
                has_signals = true;
                break;
            }
            let verdict = match set.is_large().then(|| large.next()).flatten() {
                Some(rules) => rules.check(url),
                None => decide(url, |judge| {
                    let best =
                        rules_in(set.content, flags).filter(|it| judge.consider(it.0)).last();
                    best.map_or(Verdict::NO_RULE, |(rule, line)| Verdict::by_rule(rule, line))
                }),
            };
            if !verdict.is_allowed() {
                set.add_to(&mut refusal, || {
                    let rule = verdict.rule().unwrap_or_default();
                    (text::to_str(&rule[..rule.len().min(RULE_LIMIT)]).into(), verdict.line())
                });
            }
        }
        if refusal.is_some() {
            return Some((Reason::Rule, refusal));
        }
        let sets = self.sets(digest).filter(|set| !set.kind.has_rules());
        let mut uses = self.policy.signals.iter().filter(|_| has_signals);
        let refusal = uses.find_map(|usage| self.signal_refusal(sets.clone(), usage, url));
        refusal.map(|refusal| (Reason::Signal, Some(refusal)))
    }

    fn signal_refusal<'a>(
        &self,
        sets: impl Iterator<Item = Set<'a>>,
        usage: &Use,
        url: &PreparedUrl<'_>,
    ) -> Option<Refusal> {
        let (mut refusal, mut is_answered) = (None, false);
        for set in sets {
            // Owners put the line above the first group, or at the foot, and mean it for all.
            if set.kind == Kind::AnySignals && is_answered {
                break;
            }
            let Some(signal) =
                answer(&terms_in(set.content, self.policy.options.dialect()), usage, url)
            else {
                continue;
            };
            is_answered = true;
            if !signal.permits() {
                set.add_to(&mut refusal, || {
                    let rest = &set.content[offset_in(set.content, signal.key().as_bytes())..];
                    let comment = rest.split(|byte| b"#\n".contains(byte)).nth(1);
                    let line = comment.and_then(|it| str::from_utf8(it).ok()?.parse().ok());
                    (format!("{}={}", signal.key(), signal.value()).into(), line)
                });
            }
        }
        refusal
    }
}

impl Set<'_> {
    fn is_large(&self) -> bool {
        self.kind.has_rules() && self.content.len() > LARGE
    }

    /// Adds its agents. The first group that names its agents is quoted, or else the first of all.
    fn add_to(
        &self,
        refusal: &mut Option<Refusal>,
        quote: impl FnOnce() -> (Box<str>, Option<usize>),
    ) {
        let (group, width) = (self.kind.selection(), self.agents.len());
        let is_named = group == Selection::Named;
        if refusal.as_ref().is_none_or(|it| is_named && it.group != group) {
            let (rule, line) = quote();
            let bits = refusal.take().map_or_else(|| vec![0; 2 * width].into(), |it| it.bits);
            *refusal = Some(Refusal { bits, group, rule, line: line.filter(|&line| line > 0) });
        }
        let bits = refusal.iter_mut().flat_map(|it| &mut it.bits[usize::from(is_named) * width..]);
        bits.zip(self.agents).for_each(|(bits, more)| *bits |= more);
    }
}

/// The signal that decides about a use.
fn answer<'a>(terms: &Terms<'a>, usage: &Use, url: &PreparedUrl<'_>) -> Option<Signal<'a>> {
    let signal_for = |key: &String| terms.signal_for(key, url);
    let (own, narrower) = usage.keys.split_first()?;
    let own = signal_for(own).or_else(|| usage.broader.iter().find_map(signal_for));
    own.into_iter().chain(narrower.iter().filter_map(signal_for)).min_by_key(Signal::permits)
}

fn push_signals<'a>(
    content: &mut Vec<u8>,
    terms: impl Iterator<Item = &'a Record<'a>>,
    has_lines: bool,
) {
    for record in
        terms.filter(|it| matches!(it.field(), Field::ContentSignal | Field::ContentUsage))
    {
        let header = if content.is_empty() { "user-agent:*\n" } else { "" };
        let end = format!("#{}\n", if has_lines { record.line() } else { 0 });
        let name = record.field().as_str();
        content.extend(
            [header.as_bytes(), name.as_bytes(), b":", record.value(), end.as_bytes()].concat(),
        );
    }
}

fn terms_in(content: &[u8], dialect: Dialect) -> Terms<'_> {
    let options = Options::new().with_dialect(dialect).with_size_limit(Options::MAX_SIZE_LIMIT);
    Document::new_with(content, &options).terms(&Agent::ANY)
}

#[inline]
fn rules_in(mut content: &[u8], flags: u8) -> impl Iterator<Item = (Rule<'_>, usize)> {
    iter::from_fn(move || {
        let head = take_number(&mut content)?;
        let line = if flags & Digest::HAS_LINES == 0 { 0 } else { take_number(&mut content)? };
        Some((Rule::new(content.split_off(..head >> 1)?, head & 1 == 1), line))
    })
}

#[expect(clippy::cast_possible_truncation, reason = "seven bits are taken at a time")]
pub(super) fn push_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
pub(super) fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0;
    for shift in (0..usize::BITS).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= usize::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
