//! Blocks or unblocks known crawlers by a small edit, which is proved to affect no other crawler.
//!
//! A blocked crawler may fetch nothing. An unblocked one goes back to its other groups, or to the
//! `*` groups, and is given a group that allows everything only if those would still block it.

use std::collections::{BTreeMap, BTreeSet};

use robotgate_core::matching::Rule;
use robotgate_core::{Agent, Dialect, Document, Field, Options, Record, Selection};

use super::readings::Readings;
use crate::analysis::change::name_of;
use crate::analysis::reach::Reach;
use crate::crawlers::Crawler;
use crate::robots::{Group, Robots};
use crate::text;

const TOO_LARGE: &str = "the file would be past the size limit, where crawlers stop reading";
const TANGLED: &str = "no small edit does that without affecting another crawler";

/// Returns `text`, whose lines all end in LF or all in CRLF, with `crawlers` blocked or unblocked.
///
/// # Errors
/// With the reason in words, if no such edit can be made.
pub fn set_blocked(
    text: &str,
    crawlers: &[&Crawler],
    is_blocked: bool,
    chosen: Option<Dialect>,
) -> Result<String, &'static str> {
    // Google's parser cannot address a name with a digit, but does not speak for such crawlers.
    let chosen = chosen.filter(|&dialect| dialect != Dialect::Google);
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (given, text) = (text, &text.replace(newline, "\n"));
    let targets = crawlers.iter().map(|crawler| crawler.agent()).collect();
    let wish = Wish { targets, is_blocked, chosen };
    let wish = Wish { targets: wish.unmet_in(text), ..wish };
    if wish.targets.is_empty() {
        return Ok(given.into());
    }
    let pinned = wish.pin_followers(text);
    // Taking names out of groups is tidier, but dialects may disagree on where those groups end.
    for draft in [wish.leave_groups(&pinned), pinned] {
        let edited = wish.add_groups(&draft);
        let served = edited.replace('\n', newline);
        if Robots::parse(&served).document().is_truncated() {
            return Err(TOO_LARGE);
        } else if wish.unmet_in(&edited).is_empty() && wish.spares_others(text, &edited) {
            return Ok(served);
        }
    }
    Err(TANGLED)
}

struct Wish {
    targets: Vec<Agent>,
    is_blocked: bool,
    chosen: Option<Dialect>,
}

impl Wish {
    fn read(&self, text: &str) -> Readings {
        Readings::parse(text, self.chosen, Options::DEFAULT_SIZE_LIMIT)
    }

    /// The targets that `text` does not yet treat as wished.
    fn unmet_in(&self, text: &str) -> Vec<Agent> {
        let is_shut = self.read(text).map_rules(&self.targets, |it| it.reach() == Reach::None);
        let unmet = self.targets.iter().zip(is_shut).filter(|&(_, it)| it != self.is_blocked);
        unmet.map(|(&agent, _)| agent).collect()
    }

    fn is_target(&self, name: &str) -> bool {
        self.targets.iter().any(|target| name_of(target).eq_ignore_ascii_case(name))
    }

    fn spares_others(&self, old: &str, new: &str) -> bool {
        // No line can name `archive.org_bot` without also naming a crawler called `archive`.
        let is_expected = |agent: &Agent| {
            let stems = self.targets.iter().filter_map(|it| name_of(it).split_once('.'));
            self.is_target(name_of(agent))
                || stems.map(|(stem, _)| stem).any(|it| it.eq_ignore_ascii_case(name_of(agent)))
        };
        let sections = self.read(old).diff(&self.read(new));
        sections.iter().all(|it| !it.agents().is_empty() && it.agents().iter().all(is_expected))
    }

    /// Names the crawlers that fall back to a target in the groups that they obey now.
    fn pin_followers(&self, text: &str) -> String {
        let (file, mut draft, mut free) = (self.read(text), Draft::new(text), Vec::new());
        for agent in Crawler::ALL.iter().map(Crawler::agent) {
            if self.is_target(name_of(&agent)) || !agent.names().any(|name| self.is_target(name)) {
                continue;
            }
            let reading = file.of(&agent).document();
            if reading.selection(&agent) == Selection::None {
                free.push(agent);
            } else if reading.selection(&without_fallbacks(&agent)) != Selection::Named {
                draft.join(&agent, &reading, &agent);
            }
        }
        append_group(draft.finish(), &free, &["Disallow:".into()])
    }

    /// Takes the targets out of the groups that stand in the way.
    fn leave_groups(&self, text: &str) -> String {
        // A line that names other crawlers too is left as it is.
        let leaves = |record: &Record<'_>| {
            let agent = Agent::exact(&text::to_str(record.value()));
            is_agent(record) && agent.is_ok_and(|agent| self.is_target(&agent.to_string()))
        };
        let all_leave =
            |records: &[Record<'_>]| records.iter().all(|it| !is_agent(it) || leaves(it));

        let (robots, mut draft) = (self.read(text).general, Draft::new(text));
        for group in robots.groups().filter(|group| self.is_hindered_by(group)) {
            let mut records = group.records().to_vec();
            records.retain(|it| is_agent(it) || is_rule(it) || it.field().is_term());
            if all_leave(&records) {
                draft.retire(&records);
                continue;
            }
            // A delay belongs to the run of names above it, and must not pass to the run before.
            for run in records.chunk_by(|above, below| is_agent(above) || !is_agent(below)) {
                let is_emptied = all_leave(run);
                for record in run {
                    if leaves(record) {
                        draft.line(record.line()).clear();
                    } else if is_emptied && record.field().is_term() {
                        draft.comment_out(record.line());
                    }
                }
            }
        }
        draft.finish()
    }

    /// A group that only disallows is kept when blocking, so that unblocking can return to it.
    fn is_hindered_by(&self, group: &Group<'_>) -> bool {
        let rules: Vec<_> = group.rules().filter(|rule| !rule.pattern().is_empty()).collect();
        if self.is_blocked {
            rules.is_empty() || rules.iter().any(Rule::allows)
        } else {
            rules.iter().any(|rule| !rule.allows() && matches_everything(rule.pattern()))
        }
    }

    /// Gives each target that still needs it a group, which outranks any that it stays in.
    fn add_groups(&self, text: &str) -> String {
        let (file, mut draft) = (self.read(text), Draft::new(text));
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        // Whoever is blocked only by a fallback's group is named too, for all to see.
        let needy = if self.is_blocked { self.targets.clone() } else { self.unmet_in(text) };
        for agent in needy {
            let (robots, own) = (file.of(&agent), without_fallbacks(&agent));
            let obeyed = robots.for_agent(&own);
            if !self.is_blocked
                && obeyed.selection() == Selection::None
                && let star = robots.for_agent(&Agent::ANY)
                && star.selection() == Selection::Star
                && star.reach() != Reach::None
            {
                draft.join(&agent, &robots.document(), &Agent::ANY);
                continue;
            }
            let field = if self.is_blocked { "Disallow" } else { "Allow" };
            let rules = obeyed.iter().filter(|(rule, _)| rule.allows() == self.is_blocked);
            let patterns =
                rules.filter_map(|(rule, _)| self.outrank(&text::to_str(rule.pattern())));
            let patterns: BTreeSet<_> = patterns.chain(["/".into()]).collect();
            let lines: Vec<_> = patterns.iter().map(|it| format!("{field}: {it}")).collect();
            groups.entry(lines).or_default().push(agent);
        }
        groups
            .iter()
            .fold(draft.finish(), |text, (rules, agents)| append_group(text, agents, rules))
    }

    /// A pattern that wins over an opposing rule. A `Disallow` must be longer, an `Allow` as long.
    fn outrank(&self, pattern: &str) -> Option<String> {
        if !self.is_blocked {
            return matches_everything(pattern.as_bytes()).then(|| pattern.into());
        }
        Some(
            pattern.strip_suffix('$').map_or_else(|| format!("{pattern}*"), |it| format!("{it}*$")),
        )
    }
}

/// The agent as only its own name addresses it.
fn without_fallbacks(agent: &Agent) -> Agent {
    Agent::ANY.or(name_of(agent)).unwrap_or(*agent).ignoring_star()
}

fn is_agent(record: &Record<'_>) -> bool {
    record.field() == Field::UserAgent
}

fn is_rule(record: &Record<'_>) -> bool {
    matches!(record.field(), Field::Allow | Field::Disallow)
}

fn matches_everything(pattern: &[u8]) -> bool {
    matches!(pattern, b"/" | b"*" | b"/*" | b"*/" | b"/**" | b"/*$" | b"*$")
}

/// Adds a group at the end, if it has any agents.
fn append_group(mut text: String, agents: &[Agent], rules: &[String]) -> String {
    if agents.is_empty() {
        return text;
    }
    // Names with no rule after them would share the new group's.
    let is_left_open = |&dialect: &Dialect| {
        let robots = Robots::parse_with(&text, &Options::new().with_dialect(dialect));
        robots.groups().last().is_some_and(|group| group.rules().next().is_none())
    };
    if Dialect::ALL.iter().any(is_left_open) {
        text.push_str("Disallow:\n");
    }
    if !text.is_empty() && !text.ends_with("\n\n") {
        text.push('\n');
    }
    text.extend(agents.iter().map(agent_line));
    text.extend(rules.iter().flat_map(|rule| [rule, "\n"]));
    text
}

fn agent_line(agent: &Agent) -> String {
    format!("User-agent: {}\n", name_of(agent))
}

/// A file's lines with their ends, which keep their numbers while they are changed.
struct Draft(Vec<String>);

impl Draft {
    fn new(text: &str) -> Self {
        Self(text.split_terminator('\n').map(|line| format!("{line}\n")).collect())
    }

    fn line(&mut self, number: usize) -> &mut String {
        &mut self.0[number - 1]
    }

    /// Names `agent` right below each `user-agent` line that `leader` obeys in `file`.
    fn join(&mut self, agent: &Agent, file: &Document<'_>, leader: &Agent) {
        for record in file.records_for(leader).filter(is_agent) {
            self.line(record.line()).push_str(&agent_line(agent));
        }
    }

    fn comment_out(&mut self, number: usize) {
        self.line(number).insert_str(0, "# ");
    }

    /// Removes a whole group. If it says more than "all" or "nothing", it stays as comments.
    fn retire(&mut self, records: &[Record<'_>]) {
        let is_plain = |record: &Record<'_>| match record.value() {
            _ if is_agent(record) => true,
            value => is_rule(record) && (value.is_empty() || matches_everything(value)),
        };
        if !records.iter().all(is_plain) {
            return records.iter().for_each(|record| self.comment_out(record.line()));
        }
        for record in records {
            self.line(record.line()).clear();
        }
        // One of the blank lines around it goes too.
        let (first, last) = (records[0].line(), records[records.len() - 1].line());
        if first > 1 && self.line(first - 1) == "\n" && self.0.get(last).is_none_or(|it| it == "\n")
        {
            self.line(first - 1).clear();
        }
    }

    fn finish(self) -> String {
        self.0.concat()
    }
}
