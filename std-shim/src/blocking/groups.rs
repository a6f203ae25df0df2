//! The edits to a file's groups that shut some crawlers out, or let them in.

use std::collections::{BTreeMap, BTreeSet};

use robotgate_core::matching::Pattern;
use robotgate_core::{Agent, Dialect, Field, Options, Record, Selection};

use super::draft::Draft;
use crate::analysis::Reach;
use crate::analysis::change::name_of;
use crate::analysis::owner::Readings;
use crate::crawlers::Crawler;
use crate::robots::Group;
use crate::text;

/// A change for some crawlers. A block is marked, and the removal of the owner's own is not.
pub(super) struct Plan {
    pub(super) targets: Vec<Agent>,
    pub(super) is_block: bool,
}

pub(super) fn read(text: &[u8]) -> Readings {
    Readings::parse(text, None, Options::MAX_SIZE_LIMIT)
}

/// Whether `agent` may fetch nothing, both as it reads the file and as the file was meant.
pub(super) fn is_shut_out(file: &Readings, agent: &Agent) -> bool {
    [file.of(agent), &file.general].iter().all(|it| it.for_agent(agent).reach() == Reach::None)
}

/// The agent as only its own name addresses it.
pub(super) fn without_fallbacks(agent: &Agent) -> Agent {
    Agent::ANY.or(name_of(agent)).unwrap_or(*agent).ignoring_star()
}

pub(super) fn is_among(name: &str, agents: &[Agent]) -> bool {
    agents.iter().any(|it| name_of(it).eq_ignore_ascii_case(name))
}

impl Plan {
    /// The edited file. Taking names out of groups `is_tidy`, and suits parsers that obey only the
    /// first group, but dialects may disagree on where those groups end.
    pub(super) fn apply(&self, text: &[u8], is_tidy: bool) -> Vec<u8> {
        let (text, free) = self.pin_followers(text);
        self.add_groups(&if is_tidy { self.leave_groups(&text) } else { text }, free)
    }

    /// Names the crawlers that fall back to a target in the groups that they obey now, and returns
    /// those that obey none.
    fn pin_followers(&self, text: &[u8]) -> (Vec<u8>, Vec<Agent>) {
        let (file, mut draft, mut free) = (read(text), Draft::new(text, self.is_block), Vec::new());
        let is_target = |name: &str| is_among(name, &self.targets);
        for agent in Crawler::ALL.iter().map(Crawler::agent) {
            if is_target(name_of(&agent)) || !agent.names().any(is_target) {
                continue;
            }
            let reading = file.of(&agent).document();
            if reading.selection(&agent) == Selection::None {
                free.push(agent);
            } else if reading.selection(&without_fallbacks(&agent)) != Selection::Named {
                let lines = reading.records_for(&agent).filter(is_agent);
                lines.for_each(|it| draft.name_below(it.line(), &agent));
            }
        }
        (draft.with_groups(&[]), free)
    }

    /// Takes the targets out of the groups that stand in the way.
    fn leave_groups(&self, text: &[u8]) -> Vec<u8> {
        // A line that names other crawlers too is left as it is.
        let leaves = |record: &Record<'_>| {
            let agent = Agent::exact(&text::to_str(record.value()));
            is_agent(record) && agent.is_ok_and(|it| is_among(&it.to_string(), &self.targets))
        };
        let all_leave = |all: &[Record<'_>]| all.iter().all(|it| !is_agent(it) || leaves(it));
        let says_little = |it: &Record<'_>| {
            is_agent(it) || it.rule().is_some_and(|it| matches_everything(it.pattern()))
        };
        let (robots, mut retired) = (read(text).general, BTreeMap::new());
        for group in robots.groups().filter(|group| self.is_block || blocks_everything(group)) {
            let mut records = group.records().to_vec();
            records.retain(|it| is_agent(it) || it.rule().is_some() || it.field().is_term());
            if all_leave(&records) {
                let says_little = records.iter().all(says_little);
                retired.extend(records.iter().map(|it| (it.line(), says_little)));
                continue;
            }
            // A delay belongs to the run of names above it, and must not pass to the run before.
            for run in records.chunk_by(|above, below| is_agent(above) || !is_agent(below)) {
                let goes =
                    |it: &&Record<'_>| leaves(it) || (it.field().is_term() && all_leave(run));
                retired.extend(run.iter().filter(goes).map(|it| (it.line(), is_agent(it))));
            }
        }
        let mut draft = Draft::new(text, self.is_block);
        for (line, says_little) in retired {
            draft.retire(line, says_little);
        }
        draft.with_groups(&[])
    }

    /// Gives each target that needs it a group, which outranks any that it stays in.
    fn add_groups(&self, text: &[u8], free: Vec<Agent>) -> Vec<u8> {
        let (file, mut draft) = (read(text), Draft::new(text, self.is_block));
        let mut groups = BTreeMap::from([(vec!["Disallow:".into()], free)]);
        for &agent in &self.targets {
            let (robots, own) = (file.of(&agent), without_fallbacks(&agent));
            let obeyed = [robots, &file.general].map(|it| it.for_agent(&own));
            if !self.is_block {
                let star = robots.for_agent(&Agent::ANY);
                if robots.for_agent(&agent).reach() != Reach::None {
                    continue;
                } else if obeyed[0].selection() == Selection::None
                    && star.selection() == Selection::Star
                    && star.reach() != Reach::None
                {
                    let lines = robots.document().records_for(&Agent::ANY).filter(is_agent);
                    lines.for_each(|it| draft.name_below(it.line(), &agent));
                    continue;
                }
            }
            let field = if self.is_block { "Disallow" } else { "Allow" };
            let rules = obeyed.iter().flat_map(|it| it.iter().map(|(rule, _)| rule));
            let opposing = rules.filter(|rule| rule.allows() == self.is_block);
            let patterns = opposing.flat_map(|rule| rule.patterns(Dialect::Google));
            let patterns = patterns.filter_map(|it| self.outrank(it));
            let patterns: BTreeSet<_> = patterns.chain(["/".into()]).collect();
            let lines: Vec<_> = patterns.iter().map(|it| format!("{field}: {it}")).collect();
            groups.entry(lines).or_default().push(agent);
        }
        draft.with_groups(&groups.into_iter().map(|(rules, all)| (all, rules)).collect::<Vec<_>>())
    }

    /// A pattern that wins over an opposing one. A `Disallow` must be longer, an `Allow` as long.
    fn outrank(&self, pattern: Pattern<'_>) -> Option<String> {
        let ends = [self.is_block.then_some('*'), pattern.is_anchored().then_some('$')];
        let pattern: String =
            pattern.canonical().map(char::from).chain(ends.into_iter().flatten()).collect();
        (self.is_block || matches_everything(pattern.as_bytes())).then_some(pattern)
    }
}

fn blocks_everything(group: &Group<'_>) -> bool {
    group.rules().any(|rule| !rule.allows() && matches_everything(rule.pattern()))
}

fn is_agent(record: &Record<'_>) -> bool {
    record.field() == Field::UserAgent
}

fn matches_everything(pattern: &[u8]) -> bool {
    matches!(pattern, b"/" | b"*" | b"/*" | b"*/" | b"/**" | b"/*$" | b"*$")
}
