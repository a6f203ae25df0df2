//! Which crawlers an edit could affect, and which of them share one answer.
//!
//! This only saves work, since a file may name thousands: core still chooses each agent's rules.

use std::collections::BTreeMap;

use robotgate_core::matching::agent_names;
use robotgate_core::{Agent, Field};

use super::budget::{Budget, OverBudget};
use crate::robots::Robots;

/// What a name costs. It is high so that the budget bounds their memory too.
const NAME_STEPS: usize = 1_000;

/// Gives equal values the same number.
struct Numbering<T>(BTreeMap<T, usize>);

impl<T: Ord> Numbering<T> {
    fn new() -> Self {
        Self(BTreeMap::new())
    }

    fn of(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }
}

/// A run of `user-agent` lines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    line: usize,
    /// The number of its group's rules and terms, and its place among them: a term binds only the
    /// run above it.
    content: (usize, usize),
}

/// The runs that address one name in one file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Obeyed {
    /// The same for names that share all their runs.
    runs: usize,
    /// The same, in either file, wherever the rules and terms are.
    content: usize,
}

/// A name that some crawler could have.
struct Name {
    agent: Agent,
    /// Whether a line has all of it, rather than a longer name that starts with it.
    is_written: bool,
    obeyed: [Option<Obeyed>; 2],
}

/// The names in an old file and a new one, by their lower case. That of the star groups is `*`.
pub(super) struct Names(BTreeMap<String, Name>);

impl Names {
    pub(super) fn new(files: [&Robots; 2], budget: &mut Budget) -> Result<Self, OverBudget> {
        // Every record is held at once, which a raised size limit must not make unbounded.
        files
            .iter()
            .try_for_each(|it| budget.spend(it.document().text().len(), Budget::LOOKUP / 4))?;
        let mut names = BTreeMap::new();
        let (mut groups, mut contents) = (Numbering::new(), Numbering::new());
        for (side, file) in files.into_iter().enumerate() {
            let mut runs_by_name = BTreeMap::<_, Vec<_>>::new();
            for (written, run) in addressed(file, &mut groups) {
                for (agent, is_written) in crawlers_named_by(written) {
                    budget.spend(1, NAME_STEPS)?;
                    let key = agent.to_string().to_ascii_lowercase();
                    let blank = Name { agent, is_written, obeyed: [None; 2] };
                    names.entry(key.clone()).or_insert(blank).is_written |= is_written;
                    runs_by_name.entry(key).or_default().push(run);
                }
            }
            let mut lists = Numbering::new();
            for (key, mut runs) in runs_by_name {
                runs.dedup();
                let content = contents.of(runs.iter().map(|run| run.content).collect::<Vec<_>>());
                let obeyed = Obeyed { runs: lists.of(runs), content };
                names.entry(key).and_modify(|name| name.obeyed[side] = Some(obeyed));
            }
        }
        Ok(Self(names))
    }

    /// [`Agent::ANY`] and each name, taken as given.
    pub(super) fn agents(&self) -> impl Iterator<Item = Agent> {
        let named = self.0.values().map(|name| name.agent).filter(|&agent| agent != Agent::ANY);
        [Agent::ANY].into_iter().chain(named)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Whether a line spells out one of the agent's names, and not only a longer one.
    pub(super) fn is_written(&self, agent: &Agent) -> bool {
        *agent == Agent::ANY || agent.names().filter_map(|it| self.get(it)).any(|it| it.is_written)
    }

    /// Whether both files have the same names, so that every crawler falls back as it did.
    pub(super) fn are_in_both(&self) -> bool {
        self.0.values().all(|it| it.agent == Agent::ANY || it.obeyed.iter().all(Option::is_some))
    }

    /// Gathers the agents that obey the same groups, and leaves out those whose groups are unchanged.
    pub(super) fn classify(&self, agents: impl Iterator<Item = Agent>) -> Vec<Vec<Agent>> {
        let (mut classes, mut numbering) = (Vec::<Vec<_>>::new(), Numbering::new());
        for agent in agents {
            let [old, new] = [0, 1].map(|side| {
                let mut names = agent.names().chain(agent.follows_star().then_some("*"));
                names.find_map(|name| self.get(name)?.obeyed[side])
            });
            if old.map(|it| it.content) != new.map(|it| it.content) {
                match classes.get_mut(numbering.of((old, new))) {
                    Some(class) => class.push(agent),
                    None => classes.push(vec![agent]),
                }
            }
        }
        classes
    }

    fn get(&self, name: &str) -> Option<&Name> {
        self.0.get(&name.to_ascii_lowercase())
    }
}

/// A group's dialect, and its rules and terms, each with whether a `user-agent` line precedes it.
type Content<'a> = (&'static str, Vec<(&'static str, &'a [u8], bool)>);

/// Each name that `file` writes, with its run.
fn addressed<'a>(file: &'a Robots, groups: &mut Numbering<Content<'a>>) -> Vec<(&'a [u8], Run)> {
    let dialect = file.options().dialect();
    let mut addressed = Vec::new();
    for group in file.groups() {
        let (mut records, mut agents, mut run_start) = (Vec::new(), Vec::new(), None);
        for record in group.records() {
            let field = record.field();
            if field == Field::UserAgent {
                let line = *run_start.get_or_insert(record.line());
                agents.push((record.value(), line, records.len()));
            } else if !matches!(field, Field::Sitemap | Field::Unknown) {
                records.push((field.as_str(), record.value(), run_start.take().is_some()));
            }
        }
        let group = groups.of((dialect.as_str(), records));
        for (value, line, place) in agents {
            let run = Run { line, content: (group, place) };
            addressed.extend(agent_names(value, dialect).map(|name| (name, run)));
        }
    }
    addressed
}

/// Every crawler that a written name addresses, and whether that is the whole name.
///
/// `Sogou web spider` also names `Sogou web` and `Sogou`.
fn crawlers_named_by(written: &[u8]) -> impl Iterator<Item = (Agent, bool)> {
    let text = written.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let whole = Agent::ANY.or(text).ok();
    let ends_name = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_');
    let ends = text.match_indices(ends_name).map(|(at, _)| at).chain([text.len()]);
    ends.take_while(|&end| end <= Agent::MAX_BYTES).filter_map(move |end| {
        let agent = Agent::ANY.or(&text[..end]).ok()?;
        let is_named = agent.names().eq([&text[..end]]) || (written == b"*" && end == 1);
        is_named.then_some((agent, whole.is_none_or(|whole| whole == agent)))
    })
}
