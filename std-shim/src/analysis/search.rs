//! Finds the URLs on which two rule sets disagree, or proves that there are none.
//!
//! Such a URL is decided by two opposite rules, of which at least one is missing from the other
//! set. One of that pair's [common globs](Shape::for_each_common) holds the URL, and when it is
//! filled in, it is decided by the same two rules. So it is enough to ask the engine about those.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use robotgate_core::matching::{Priority, Rule};
use robotgate_core::{Dialect, PreparedUrl, Verdict};

use super::budget::{Budget, OverBudget};
use super::shape::{self, Shape};
use crate::rules::Rules;

/// Bytes that may fill a gap, the most readable first. None is respelled or can end an escape.
const FILLERS: &[u8] = b"xzq~!@',;()+_-=&.ghijklmnoprstuvwyGHIJKLMNOPQRSTUVWXYZ";

/// A URL whose verdict differs, with the old verdict and the new one.
pub(super) struct Example<'a> {
    pub(super) url: String,
    pub(super) verdicts: [Verdict<'a>; 2],
}

/// What a search found.
pub(super) struct Differences<'a> {
    /// One for each rule that makes a difference.
    pub(super) examples: Vec<Example<'a>>,
    /// Whether there is certainly no other such rule.
    pub(super) is_complete: bool,
}

/// Compares two rule sets, and stops after `wanted` examples.
pub(super) fn compare<'a>(
    rules: [&'a Rules; 2],
    wanted: usize,
    budget: &mut Budget,
) -> Differences<'a> {
    let mut examples = Vec::new();
    let Ok(search) = Search::new(rules, budget) else {
        return Differences { examples, is_complete: false };
    };
    // Google's dialect spells URLs differently, so the same rule matches other URLs there.
    let mut is_complete = is_google(rules[0]) == is_google(rules[1]);
    let mut explained = BTreeSet::new();
    for (side, pattern) in search.unshared() {
        if explained.contains(&(side, pattern.rule)) {
            continue;
        }
        match budget.lend(|loan| search.example_for(side, pattern, loan)) {
            Ok(Found::Example(example)) => {
                explained.extend(example.verdicts.iter().map(RuleId::of).enumerate());
                examples.push(example);
                if examples.len() == wanted {
                    break;
                }
            }
            Ok(Found::Nothing) => {}
            Ok(Found::Unsure) | Err(OverBudget) => is_complete = false,
        }
    }
    Differences { examples, is_complete }
}

fn is_google(rules: &Rules) -> bool {
    rules.dialect() == Dialect::Google
}

/// Whether one pattern makes a difference.
enum Found<'a> {
    Example(Example<'a>),
    Nothing,
    /// No example was found, but one that the filled globs do not stand for may exist.
    Unsure,
}

/// What tells a rule from the others. Its line is not enough, since that may hold several.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RuleId<'a> {
    /// `None` for what stands in where no rule decides.
    place: Option<(usize, &'a [u8])>,
    allows: bool,
}

impl<'a> RuleId<'a> {
    fn of(verdict: &Verdict<'a>) -> Self {
        Self { place: verdict.line().zip(verdict.rule()), allows: verdict.is_allowed() }
    }
}

/// One pattern of a rule.
struct Ranked<'a> {
    shape: Shape,
    priority: Priority,
    rule: RuleId<'a>,
    /// Whether the other set has the same pattern, with the same rank.
    is_shared: bool,
}

impl Ranked<'_> {
    fn key(&self) -> (&Shape, Priority) {
        (&self.shape, self.priority)
    }
}

/// A set's patterns, ordered by shape and without repeats.
fn patterns_of(rules: &Rules) -> Vec<Ranked<'_>> {
    let no_rule = (Shape::everything(), Priority::default(), RuleId { place: None, allows: true });
    let patterns = rules.iter().flat_map(|(rule, line)| {
        let place = (!rules.is_utf16()).then_some((line, rule.pattern()));
        let id = RuleId { place, allows: rule.allows() };
        rule.patterns(rules.dialect())
            .map(move |pattern| (Shape::new(&pattern), shape::priority(&pattern, id.allows), id))
    });
    let ranked = |(shape, priority, rule)| Ranked { shape, priority, rule, is_shared: false };
    let mut patterns: Vec<_> = patterns.chain([no_rule]).map(ranked).collect();
    patterns.sort_by(|a, b| a.key().cmp(&b.key()));
    patterns.dedup_by(|later, first| later.key() == first.key());
    patterns
}

/// The runs of `sorted` whose heads are a prefix of `path`, and last those whose heads go on from it.
fn along<'a, T>(
    mut sorted: &'a [T],
    path: &[u8],
    head: impl Fn(&T) -> &[u8],
) -> (Vec<&'a [T]>, &'a [T]) {
    let mut prefixes = Vec::new();
    for depth in 0..=path.len() {
        let (ended, longer) = sorted.split_at(sorted.partition_point(|it| head(it).len() == depth));
        prefixes.extend((!ended.is_empty()).then_some(ended));
        sorted = longer;
        let Some(&byte) = path.get(depth).filter(|_| !sorted.is_empty()) else { break };
        sorted = &sorted[sorted.partition_point(|it| head(it)[depth] < byte)..];
        sorted = &sorted[..sorted.partition_point(|it| head(it)[depth] == byte)];
    }
    (prefixes, sorted)
}

/// The old rules and the new. A *side* is an index into these pairs.
struct Search<'a> {
    rules: [&'a Rules; 2],
    patterns: [Vec<Ranked<'a>>; 2],
    /// How many there are in all the patterns. A check may search once for each.
    stars: usize,
    /// A byte that no pattern has, if there is one.
    filler: Option<u8>,
}

impl<'a> Search<'a> {
    fn new(rules: [&'a Rules; 2], budget: &mut Budget) -> Result<Self, OverBudget> {
        let lens = rules.iter().flat_map(|rules| rules.iter()).map(|(it, _)| it.pattern().len());
        budget.spend(lens.map(|len| 8 * Budget::LOOKUP + 8 * len).sum(), 1)?;

        let [mut old, mut new] = rules.map(patterns_of);
        for pattern in &mut old {
            if let Ok(at) = new.binary_search_by(|other| other.key().cmp(&pattern.key())) {
                (pattern.is_shared, new[at].is_shared) = (true, true);
            }
        }
        let (mut is_used, mut stars) = ([false; 256], 0);
        for byte in old.iter().chain(&new).flat_map(|pattern| pattern.shape.bytes()) {
            is_used[usize::from(byte)] = true;
            stars += usize::from(byte == b'*');
        }
        let filler = FILLERS.iter().copied().find(|&byte| !is_used[usize::from(byte)]);
        Ok(Self { rules, patterns: [old, new], stars, filler })
    }

    /// The patterns that only one side has, the new ones first.
    fn unshared(&self) -> impl Iterator<Item = (usize, &Ranked<'a>)> {
        let of = |side: usize| self.patterns[side].iter().map(move |pattern| (side, pattern));
        of(1).chain(of(0)).filter(|(_, pattern)| !pattern.is_shared)
    }

    /// A URL that `ours` decides on its `side`, and that gets the opposite verdict on the other.
    fn example_for(
        &self,
        side: usize,
        ours: &Ranked<'a>,
        budget: &mut Budget,
    ) -> Result<Found<'a>, OverBudget> {
        let dialect = self.rules[side].dialect();
        budget.spend(1 + ours.shape.len(), Budget::LOOKUP / 2)?;
        let (shorter, longer) =
            along(&self.patterns[1 - side], ours.shape.fixed_head(), |it| it.shape.head());
        let mut is_certain = self.filler.is_some() && ours.shape.is_stable(dialect);
        for theirs in shorter.into_iter().rev().flatten().chain(longer) {
            budget.spend(1, 1)?;
            // A shared rule of higher rank decides on both sides.
            if theirs.rule.allows == ours.rule.allows
                || (theirs.is_shared && theirs.priority > ours.priority)
            {
                continue;
            }
            let visit = |glob: &[u8], budget: &mut Budget| {
                budget.spend(Budget::LOOKUP + glob.len(), 8 + self.stars / 4)?;
                let example = self.judge(glob, self.filler.unwrap_or(FILLERS[0]));
                let [old, new] = example.verdicts;
                if old.is_allowed() != new.is_allowed()
                    && RuleId::of(&example.verdicts[side]) == ours.rule
                {
                    return Ok(ControlFlow::Break(self.tidied(glob, example)));
                }
                is_certain &= self.stands_for_its_glob(&example, [ours, theirs]);
                Ok(ControlFlow::Continue(()))
            };
            if let Some(example) =
                ours.shape.for_each_common(&theirs.shape, dialect, budget, visit)?
            {
                return Ok(Found::Example(example));
            }
        }
        Ok(if is_certain { Found::Nothing } else { Found::Unsure })
    }

    /// Asks the engine about `glob`, with `filler` for each star.
    fn judge(&self, glob: &[u8], filler: u8) -> Example<'a> {
        let path = glob.iter().map(|&byte| char::from(if byte == b'*' { filler } else { byte }));
        // Google's parser takes what follows a leading `//` for a host.
        let needs_origin = glob.starts_with(b"//") && self.rules.into_iter().any(is_google);
        let origin = if needs_origin { "https://example.com" } else { "" };
        let url: String = origin.chars().chain(path).collect();
        Example { verdicts: self.rules.map(|rules| rules.check(&url)), url }
    }

    /// The same example in a plainer spelling, if the same rules decide that.
    fn tidied(&self, glob: &[u8], example: Example<'a>) -> Example<'a> {
        let globs = [glob.strip_suffix(b"*").unwrap_or(glob), glob];
        let mut plainer = globs.into_iter().map(|glob| self.judge(glob, FILLERS[0]));
        plainer.find(|it| it.verdicts == example.verdicts).unwrap_or(example)
    }

    /// Whether the rules that decided `example` match every URL of the glob that it was made from.
    fn stands_for_its_glob(&self, example: &Example<'_>, pair: [&Ranked<'_>; 2]) -> bool {
        // A rule with a `?` sees `%2F` in a query as `/`, and so loses what it matched of it.
        let may_lose_its_match = |side: usize| {
            let verdict = example.verdicts[side];
            let Some(text) = verdict.rule().filter(|text| text.contains(&b'?')) else {
                return false;
            };
            let dialect = self.rules[side].dialect();
            let mut patterns = Rule::new(text, false).patterns(dialect);
            dialect != Dialect::Google
                && patterns.any(|it| Shape::new(&it).may_match_escaped_separator())
        };
        example.url.len() <= PreparedUrl::MAX_LEN
            && !((0..2).any(may_lose_its_match)
                && pair.iter().any(|it| it.shape.may_match_escaped_separator()))
    }
}
