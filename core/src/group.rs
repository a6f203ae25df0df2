//! The group selector: which lines of a file concern one agent.

use crate::agent::{Agent, is_star};
use crate::dialect::Dialect;
use crate::pattern::Rule;
use crate::syntax::field::Field;
use crate::syntax::space::Space;
use crate::syntax::{Entry, Reader};
use crate::util::bytes::{split_while, strip_prefix_ignore_case};
use crate::util::kernels;

/// Which groups of a file an agent obeys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Selection {
    /// Those that have one of its names.
    Named,
    /// The `*` groups, since none has its names.
    Star,
    /// None at all, so everything is allowed.
    None,
}

impl Selection {
    /// A stable name: `named`, `star` or `none`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Named => "named",
            Self::Star => "star",
            Self::None => "none",
        }
    }
}

/// How well a `user-agent` line fits an agent. Lower is better: a name's place, then `*`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit(u8);

impl Fit {
    const STAR: Self = Self(u8::MAX - 1);

    /// The line does not concern the agent.
    pub const NONE: Self = Self(u8::MAX);

    /// The best fit of any name in a `user-agent` line's value.
    #[inline(always)]
    pub fn of_line(value: &[u8], agent: &Agent, dialect: Dialect) -> Self {
        if dialect.splits_agent_lists() && kernels::contains(value, b',') {
            Self::of_list(value, agent, dialect)
        } else {
            Self::of_name(value, agent, dialect)
        }
    }

    /// Which groups an agent obeys, if no line fits it better.
    #[inline]
    pub fn selection(self) -> Selection {
        match self {
            Self::NONE => Selection::None,
            Self::STAR => Selection::Star,
            _ => Selection::Named,
        }
    }

    #[cold]
    fn of_list(value: &[u8], agent: &Agent, dialect: Dialect) -> Self {
        let fits = agent_names(value, dialect).map(|name| Self::of_name(name, agent, dialect));
        fits.fold(Self::NONE, Self::min)
    }

    #[inline]
    fn of_name(value: &[u8], agent: &Agent, dialect: Dialect) -> Self {
        for (place, name) in (0..Self::STAR.0).zip(agent.name_bytes()) {
            if names(value, name, dialect) {
                return Self(place);
            }
        }
        let is_star = agent.follows_star() && is_star(value, Space::of(dialect));
        if is_star { Self::STAR } else { Self::NONE }
    }
}

/// Whether `value` starts with the crawler's `name`, and the name ends there.
#[inline]
fn names(value: &[u8], name: &[u8], dialect: Dialect) -> bool {
    let Some(rest) = strip_prefix_ignore_case(value, name) else { return false };
    if dialect.cuts_agent_names() {
        split_while(value, is_token).0.len() == name.len()
    } else {
        rest.first().is_none_or(|&byte| !is_token(byte) && !byte.is_ascii_digit())
    }
}

#[inline]
fn is_token(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'-' | b'_')
}

fn divides_names(byte: u8, dialect: Dialect) -> bool {
    byte == b',' && dialect.splits_agent_lists()
}

/// The names in a `user-agent` value, as `dialect` reads them. That of a star group is `*`.
///
/// The lenient dialect splits the value at commas. Google's keeps only its leading letters, `-` and
/// `_`, which may leave an empty name.
pub fn agent_names(value: &[u8], dialect: Dialect) -> impl Iterator<Item = &[u8]> {
    let names = value.split(move |&byte| divides_names(byte, dialect));
    names.map(move |name| match Space::of(dialect).trim(name) {
        name if is_star(name, Space::of(dialect)) => b"*",
        name if dialect.cuts_agent_names() => split_while(name, is_token).0,
        name => name,
    })
}

/// `*` if the agent obeys that, and otherwise its first name that a line could have.
///
/// A group under it is the agent's. With none, no file has rules for the agent.
pub(crate) fn address(agent: &Agent, dialect: Dialect) -> Option<&[u8]> {
    let fits_a_line = |&byte: &u8| {
        let ends_name = matches!(byte, b'#' | b'\n' | b'\r') || divides_names(byte, dialect);
        if dialect.cuts_agent_names() { is_token(byte) } else { !ends_name }
    };
    if agent.follows_star() {
        return Some(b"*");
    }
    agent.name_bytes().find(|name| name.iter().all(fits_a_line))
}

/// Whether the start of a `user-agent` value settles how it fits `agent`, if no comma follows.
pub(crate) fn settles_fit(head: &[u8], agent: &Agent, dialect: Dialect) -> bool {
    let mut names = head.rsplit(|&byte| divides_names(byte, dialect));
    let last = Space::of(dialect).trim(names.next().unwrap_or(head));
    let longest = agent.name_bytes().fold("*".len(), |longest, name| longest.max(name.len()));
    last.len() >= longest + Space::MAX_LEN
}

/// What an entry means to the agent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    /// Nothing.
    Skip,
    /// It names the agent better than any line before, so all that was kept is void.
    Restart,
    /// It names the agent as well as the best line so far.
    Rejoin,
    /// It is one of the agent's rules.
    Rule,
    /// It is one of the agent's other records, such as its crawl delay.
    Term,
}

/// Which of the lines below are the agent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Nothing,
    Rules,
    RulesAndTerms,
}

/// Follows the groups of a file, entry by entry, for one agent.
#[derive(Clone, Copy, Debug)]
#[repr(align(4))] // One word, so that copying it is one instruction.
pub(crate) struct Selector {
    /// The best fit in the file so far.
    best: Fit,
    scope: Scope,
    /// The scope that outlasts another crawler's `user-agent` line. A rule ends a run of such lines.
    /// A term ends it only for terms.
    carried: Scope,
}

impl Selector {
    pub(crate) const fn new() -> Self {
        Self { best: Fit::NONE, scope: Scope::Nothing, carried: Scope::Nothing }
    }

    /// A selector for a second pass over the file, which knows the best fit and never restarts.
    pub(crate) const fn rewound(self) -> Self {
        Self { best: self.best, ..Self::new() }
    }

    #[inline(always)]
    pub(crate) fn step(&mut self, entry: &Entry<'_>, agent: &Agent, dialect: Dialect) -> Step {
        if matches!(entry.field, Field::Allow | Field::Disallow) {
            self.carried = Scope::Nothing;
            return if self.scope == Scope::Nothing { Step::Skip } else { Step::Rule };
        }
        // Lending out a copy lets the caller's state stay in registers.
        let mut copy = *self;
        let step = copy.meet_other(entry.field, entry.value, agent, dialect);
        *self = copy;
        step
    }

    /// Four lines in five are rules. The rest are kept out of line, so that the loop stays tight.
    #[inline(never)]
    fn meet_other(&mut self, field: Field, value: &[u8], agent: &Agent, dialect: Dialect) -> Step {
        match field {
            Field::UserAgent => self.meet_agent(Fit::of_line(value, agent, dialect)),
            _ if field.is_term() => {
                self.carried = self.carried.min(Scope::Rules);
                if self.scope == Scope::RulesAndTerms { Step::Term } else { Step::Skip }
            }
            _ => Step::Skip,
        }
    }

    #[inline(always)]
    fn meet_agent(&mut self, fit: Fit) -> Step {
        if fit > self.best || fit == Fit::NONE {
            self.scope = self.carried;
            return Step::Skip;
        }
        let step = if fit < self.best { Step::Restart } else { Step::Rejoin };
        *self = Self { best: fit, scope: Scope::RulesAndTerms, carried: Scope::RulesAndTerms };
        step
    }

    /// Whether nothing but a `user-agent` line can concern the agent.
    #[inline(always)]
    pub(crate) fn is_outside_group(self) -> bool {
        self.scope == Scope::Nothing
    }

    pub(crate) fn selection(self) -> Selection {
        self.best.selection()
    }
}

/// Yields what concerns one agent, in one pass. See [`Document::select`](crate::Document::select).
#[derive(Clone, Debug)]
pub struct Select<'a, 'g> {
    reader: Reader<'a>,
    agent: &'g Agent,
    selector: Selector,
}

/// Something in a file that concerns the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selected<'a> {
    /// A group that fits the agent better begins. All that came before is void.
    Restart,
    /// A rule whose pattern is not empty.
    Rule {
        /// The rule.
        rule: Rule<'a>,
        /// Its line, from 1.
        line: usize,
    },
    /// A record for [`Terms`](crate::Terms), which may be malformed.
    Term {
        /// Its field.
        field: Field,
        /// Its value, as written.
        value: &'a [u8],
    },
}

impl<'a, 'g> Select<'a, 'g> {
    #[inline]
    pub(crate) fn new(reader: Reader<'a>, agent: &'g Agent, selector: Selector) -> Self {
        Self { reader, agent, selector }
    }

    /// Which groups the agent obeys, of those read so far.
    #[inline]
    pub fn selection(&self) -> Selection {
        self.selector.selection()
    }

    pub(crate) fn selector(&self) -> Selector {
        self.selector
    }
}

impl<'a> Iterator for Select<'a, '_> {
    type Item = Selected<'a>;

    // Inlining lets each consumer drop what it does not use, such as the line count. Targets that
    // have no operating system would rather have one copy.
    #[cfg_attr(not(any(target_os = "none", target_os = "unknown")), inline(always))]
    fn next(&mut self) -> Option<Selected<'a>> {
        loop {
            if self.selector.is_outside_group() {
                self.reader.skip_to_agent_line();
            }
            let (_, Some(entry)) = self.reader.next()? else { continue };
            let (field, value) = (entry.field, entry.value);
            match self.selector.step(&entry, self.agent, self.reader.dialect) {
                Step::Rule if !value.is_empty() => {
                    let rule = Rule::new(value, field == Field::Allow);
                    return Some(Selected::Rule { rule, line: self.reader.line });
                }
                Step::Restart => return Some(Selected::Restart),
                Step::Term => return Some(Selected::Term { field, value }),
                Step::Rule | Step::Rejoin | Step::Skip => {}
            }
        }
    }
}
