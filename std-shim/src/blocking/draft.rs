//! A file's lines while they are edited, and the marks by which a block is undone.
//!
//! Owners' files hold these marks, so every later release must still read them.

use std::mem;

use robotgate_core::{Agent, Dialect, Document, Field, Options};

use crate::analysis::change::name_of;
use crate::text::{self, LineIndex};

const BEGIN: &str = "# BEGIN robotgate block. `robotgate unblock` takes names out again.";
const END: &str = "# END robotgate block";
/// What goes before a line of the owner's, and after one of ours that is not between those two.
const SET_ASIDE: &str = "# set aside by robotgate block: ";
const ADDED: &str = " # added by robotgate block";

/// Lines keep their numbers and their own line ends.
pub(super) struct Draft {
    /// Any byte order mark, and then each line with its end.
    lines: Vec<Vec<u8>>,
    /// That of the last line that has one.
    newline: &'static str,
    /// Whether edits are marked, so that they can be undone.
    is_marked: bool,
}

impl Draft {
    pub(super) fn new(text: &[u8], is_marked: bool) -> Self {
        let index = LineIndex::new(&read(text, Dialect::Strict));
        let spans = (1..=index.number_at(text.len())).map(|number| index.span_with_end(number));
        let all = std::iter::once(0..index.span(1).start).chain(spans.filter(|it| !it.is_empty()));
        let lines: Vec<Vec<u8>> = all.map(|span| text[span].into()).collect();
        let newline = lines.iter().map(|it| end_of(it)).rfind(|it| !it.is_empty());
        Self { lines, newline: newline.unwrap_or("\n"), is_marked }
    }

    /// Names `agent` right below a line.
    pub(super) fn name_below(&mut self, number: usize, agent: &Agent) {
        let (line, mark) = (&mut self.lines[number], if self.is_marked { ADDED } else { "" });
        let end = end_of(line);
        let start = if end.is_empty() { self.newline } else { "" };
        line.extend([start, &agent_line(agent), mark, end].concat().as_bytes());
    }

    /// Makes a line a comment. If it `says_little` and need never come back, it is deleted.
    pub(super) fn retire(&mut self, number: usize, says_little: bool) {
        let line = &mut self.lines[number];
        match (self.is_marked, says_little) {
            (true, _) => drop(line.splice(..0, SET_ASIDE.bytes())),
            (_, true) => line.clear(),
            _ => drop(line.splice(..0, *b"# ")),
        }
    }

    /// Adds `groups` at the end, each with its agents and its rules.
    pub(super) fn with_groups(self, groups: &[(Vec<Agent>, Vec<String>)]) -> Vec<u8> {
        let mut text = self.lines.concat();
        // Names with no rule after them would share the first new group's.
        let is_left_open = |&dialect: &Dialect| {
            let records = read(&text, dialect).records();
            let last = records.filter(|it| it.field() == Field::UserAgent || it.rule().is_some());
            last.last().is_some_and(|it| it.field() == Field::UserAgent)
        };
        let closing = Dialect::ALL.iter().any(is_left_open).then(|| "Disallow:".into());
        let groups = groups.iter().filter(|(agents, _)| !agents.is_empty());
        let groups = groups.map(|(agents, rules)| {
            agents
                .iter()
                .map(agent_line)
                .chain(rules.clone())
                .collect::<Vec<_>>()
                .join(self.newline)
        });
        let body: Vec<_> = closing.iter().cloned().chain(groups).collect();
        if body.len() == closing.iter().len() {
            return text;
        }
        let body = body.join(&self.newline.repeat(2));
        let section = if self.is_marked { [BEGIN, &body, END].join(self.newline) } else { body };
        // A file that lacks its last line end still does, so that undoing can tell.
        let (before, after) = match self.lines[1..].last().map(|it| end_of(it)) {
            None => (0, 1),
            Some("") => (2, 0),
            Some(_) => (1, 1),
        };
        text.extend(
            [self.newline.repeat(before), section, self.newline.repeat(after)].concat().bytes(),
        );
        text
    }
}

/// The owner's own file, and the names that marked edits to it have blocked.
pub(super) fn undo(text: &[u8]) -> (Vec<u8>, Vec<String>) {
    let (mut own, mut blocked) = (Vec::<Vec<u8>>::new(), Vec::new());
    let (mut is_inside, mut names) = (false, Vec::new());
    let lines = Draft::new(text, true).lines;
    // With no end, the owner's later groups would pass for ours.
    let last_end = lines.iter().rposition(|it| it.trim_ascii() == END.as_bytes()).unwrap_or(0);
    for (number, line) in lines.iter().enumerate() {
        let content = line.trim_ascii();
        let record = read(content, Dialect::Strict).records().next();
        match record.map(|it| (it.field(), it.value())) {
            _ if content.starts_with(b"# BEGIN robotgate block") && number < last_end => {
                own.pop_if(|it| number > 1 && it.trim_ascii().is_empty());
                is_inside = true;
            }
            _ if content == END.as_bytes() && mem::take(&mut is_inside) => {}
            Some((Field::UserAgent, _)) if content.ends_with(ADDED.as_bytes()) => {}
            Some((Field::UserAgent, name)) if is_inside => names.push(text::to_str(name).into()),
            Some((Field::Disallow, b"")) if is_inside => names.clear(),
            Some((Field::Disallow, _)) if is_inside => blocked.append(&mut names),
            _ if is_inside && content.is_empty() => {}
            _ => {
                own.push(line.strip_prefix(SET_ASIDE.as_bytes()).unwrap_or(line).into());
                continue;
            }
        }
        if let Some(last) = own.last_mut().filter(|_| end_of(line).is_empty()) {
            last.truncate(last.len() - end_of(last).len());
        }
    }
    (own.concat(), blocked)
}

fn read(text: &[u8], dialect: Dialect) -> Document<'_> {
    let options = Options::new().with_dialect(dialect).with_size_limit(Options::MAX_SIZE_LIMIT);
    Document::new_with(text, &options)
}

fn agent_line(agent: &Agent) -> String {
    format!("User-agent: {}", name_of(agent))
}

fn end_of(line: &[u8]) -> &'static str {
    ["\r\n", "\n", "\r"].into_iter().find(|end| line.ends_with(end.as_bytes())).unwrap_or("")
}
