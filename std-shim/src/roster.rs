//! Finds in one pass what each of many agents obeys, where core's selector takes a pass for each.

use std::ops::Range;

use robotgate_core::matching::{Fit, Rule, agent_names};
use robotgate_core::{Agent, Dialect, Document, Field, Record, Selection};

/// Agents, and a way to find those that a line may name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    agents: Vec<Agent>,
    /// The [`stem_hash`] of each name, with its agent's place, in order.
    by_stem: Vec<(u32, usize)>,
}

/// A file, divided among the agents.
#[derive(Debug, Default)]
pub(crate) struct Division<'a> {
    /// In the order of their first agents.
    pub(crate) parties: Vec<Party>,
    /// Every term in the file, whoever it is for.
    pub(crate) terms: Vec<Record<'a>>,
    /// Every rule that has a pattern, with its line.
    rules: Vec<(Rule<'a>, usize)>,
    runs: Vec<Run>,
}

/// The agents that obey the same lines.
#[derive(Debug)]
pub(crate) struct Party {
    pub(crate) selection: Selection,
    /// Their places in the roster, in order.
    pub(crate) agents: Vec<usize>,
    runs: Vec<usize>,
}

/// What follows `user-agent` lines that have no rule or term between them.
#[derive(Debug)]
struct Run {
    /// Those of its group, which later runs may share.
    rules: Range<usize>,
    terms: Range<usize>,
}

impl Roster {
    pub(crate) fn new(agents: &[Agent]) -> Self {
        let stems = agents.iter().enumerate().flat_map(|(place, agent)| {
            agent.names().map(move |name| (stem_hash(name.as_bytes()), place))
        });
        let mut by_stem: Vec<_> = stems.collect();
        by_stem.sort_unstable();
        Self { agents: agents.into(), by_stem }
    }

    pub(crate) fn divide<'a>(&self, document: &Document<'a>) -> Division<'a> {
        let (mut all, dialect) = (Division::default(), document.dialect());
        all.rules.reserve((document.text().len() / 24).min(4096));
        let (mut star_runs, mut fits) = (Vec::new(), Vec::new());
        let (mut group, mut group_start, mut is_in_run) = (None, 0, false);
        for record in document.records() {
            match record.field() {
                Field::UserAgent => {
                    if std::mem::replace(&mut group, record.group()) != group {
                        group_start = all.close_group(group_start);
                    }
                    if !std::mem::replace(&mut is_in_run, true) {
                        let (rules, terms) = (all.rules.len(), all.terms.len());
                        all.runs.push(Run { rules: rules..rules, terms: terms..terms });
                    }
                    let run = all.runs.len() - 1;
                    for name in agent_names(record.value(), dialect) {
                        star_runs.extend((name == b"*").then_some(run));
                        fits.extend(
                            self.named(name, dialect).map(|(place, fit)| (place, fit, run)),
                        );
                    }
                }
                field @ (Field::Allow | Field::Disallow) => {
                    is_in_run = false;
                    let rule = Rule::new(record.value(), field == Field::Allow);
                    all.rules.extend((!record.value().is_empty()).then(|| (rule, record.line())));
                }
                field if field.is_term() => {
                    is_in_run = false;
                    all.terms.push(record);
                    if let Some(run) = all.runs.last_mut() {
                        run.terms.end += 1;
                    }
                }
                _ => {}
            }
        }
        all.close_group(group_start);
        all.parties = self.parties(fits, star_runs);
        all
    }

    /// The place of each agent that has `name`, and how well that fits it.
    fn named(&self, name: &[u8], dialect: Dialect) -> impl Iterator<Item = (usize, Fit)> {
        let stem = stem_hash(name);
        let from = &self.by_stem[self.by_stem.partition_point(|it| it.0 < stem)..];
        let places = from.iter().take_while(move |it| it.0 == stem).map(|it| it.1);
        let fits = places.map(move |it| (it, Fit::of_line(name, &self.agents[it], dialect)));
        fits.filter(|(_, fit)| fit.selection() == Selection::Named)
    }

    /// Takes each agent's place, fit and run, for the lines that name it.
    fn parties(&self, mut fits: Vec<(usize, Fit, usize)>, mut star_runs: Vec<usize>) -> Vec<Party> {
        fits.sort_unstable();
        fits.dedup();
        star_runs.dedup();
        let mut parties = Vec::<Party>::new();
        let (mut by_agent, mut named_runs) = (fits.chunk_by(|a, b| a.0 == b.0).peekable(), vec![]);
        for (place, agent) in self.agents.iter().enumerate() {
            let (selection, runs) = match by_agent.next_if(|fits| fits[0].0 == place) {
                Some(fits) => {
                    named_runs.clear();
                    named_runs.extend(fits.iter().filter(|it| it.1 == fits[0].1).map(|it| it.2));
                    (Selection::Named, &named_runs[..])
                }
                None if agent.follows_star() && !star_runs.is_empty() => {
                    (Selection::Star, &star_runs[..])
                }
                None => (Selection::None, &[][..]),
            };
            let is_same = |party: &&mut Party| {
                party.selection == selection
                    && (selection != Selection::Named || party.runs == runs)
            };
            if let Some(party) = parties.iter_mut().find(is_same) {
                party.agents.push(place);
            } else {
                let mut agents = Vec::with_capacity(self.agents.len() - place);
                agents.push(place);
                parties.push(Party { selection, agents, runs: runs.into() });
            }
        }
        parties
    }
}

impl<'a> Division<'a> {
    /// Gives the rules that were read last to the runs from `first` on. Returns where those end.
    fn close_group(&mut self, first: usize) -> usize {
        self.runs[first..].iter_mut().for_each(|run| run.rules.end = self.rules.len());
        self.runs.len()
    }

    #[cfg(feature = "store")]
    pub(crate) fn rules_of(
        &self,
        party: &Party,
    ) -> impl Iterator<Item = (Rule<'a>, usize)> + Clone {
        let groups = party.runs.chunk_by(|&a, &b| self.runs[a].rules == self.runs[b].rules);
        groups.flat_map(|runs| &self.rules[self.runs[runs[0]].rules.clone()]).copied()
    }

    #[cfg(feature = "store")]
    pub(crate) fn terms_of(&self, party: &Party) -> impl Iterator<Item = &Record<'a>> {
        party.runs.iter().flat_map(|&run| &self.terms[self.runs[run].terms.clone()])
    }
}

/// A hash of a name's leading letters, in any case. A line that names an agent starts with the same.
fn stem_hash(name: &[u8]) -> u32 {
    let stem = name.iter().take_while(|it| it.is_ascii_alphabetic() || matches!(it, b'-' | b'_'));
    stem.fold(0, |hash, byte| hash.rotate_left(5) ^ u32::from(byte | 0x20))
}
