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

    /// Adds `groups`, each with its agents and its rules.
    pub(super) fn with_groups(mut self, groups: &[(Vec<Agent>, Vec<String>)]) -> Vec<u8> {
        let (text, newline) = (self.lines.concat(), self.newline);
        let groups = groups.iter().filter(|(agents, _)| !agents.is_empty());
        let lines =
            groups.map(|(agents, rules)| agents.iter().map(agent_line).chain(rules.clone()));
        let mut body: Vec<_> = lines.map(|it| it.collect::<Vec<_>>().join(newline)).collect();
        if body.is_empty() {
            return text;
        }
        // Names with no rule after them would share the first new group's.
        let is_left_open = |&dialect: &Dialect| {
            let records = read(&text, dialect).records();
            let last = records.filter(|it| it.field() == Field::UserAgent || it.rule().is_some());
            last.last().is_some_and(|it| it.field() == Field::UserAgent)
        };
        let top = self.top(&text).filter(|_| self.is_marked);
        if top.is_none() && Dialect::ALL.iter().any(is_left_open) {
            body.insert(0, "Disallow:".into());
        }
        let body = body.join(&newline.repeat(2));
        let lines = if self.is_marked { vec![BEGIN, &body, END] } else { vec!["", &body] };
        let section = lines.join(newline);
        let added = match (top, self.lines[1..].last().map(|it| end_of(it))) {
            (Some(_), _) => [&section, newline, newline].concat(),
            // A file that lacks its last line end still does, so that undoing can tell.
            (_, Some("")) => [newline, &section].concat(),
            _ => [&section, newline].concat(),
        };
        self.lines.insert(top.unwrap_or(self.lines.len()), added.into());
        self.lines.concat()
    }

    /// The line where the first group starts, with its comments, if the dialects agree on it.
    ///
    /// A block goes there, since a rule that the owner later adds at the end would join one below.
    fn top(&self, text: &[u8]) -> Option<usize> {
        let mut firsts = Dialect::ALL.iter().map(|&dialect| {
            read(text, dialect)
                .records()
                .find(|it| it.field() == Field::UserAgent)
                .map(|it| it.line())
        });
        let first = firsts.next()?.filter(|&first| firsts.all(|it| it == Some(first)))?;
        let comments = self.lines.get(1..first)?.iter().rev().take_while(|it| it.starts_with(b"#"));
        Some(first - comments.count())
    }
}

/// The owner's own file, and the names that marked edits to it have blocked.
///
/// It is `None` if a block has no end, since the owner's later groups would pass for ours.
pub(super) fn undo(text: &[u8]) -> Option<(Vec<u8>, Vec<String>)> {
    let (mut own, mut blocked) = (Vec::<Vec<u8>>::new(), Vec::new());
    let (mut is_inside, mut names) = (false, Vec::new());
    let mut lines = Draft::new(text, true).lines.into_iter().peekable();
    while let Some(line) = &lines.next() {
        let content = line.trim_ascii();
        let record = read(content, Dialect::Strict).records().next();
        match record.map(|it| (it.field(), it.value())) {
            _ if content.starts_with(b"# BEGIN robotgate block") => is_inside = true,
            _ if content == END.as_bytes() && mem::take(&mut is_inside) => {
                lines.next_if(|it| it.trim_ascii().is_empty());
            }
            Some((Field::UserAgent, _)) if content.ends_with(ADDED.as_bytes()) => {}
            Some((Field::UserAgent, name)) if is_inside => names.push(text::to_str(name).into()),
            Some((Field::Disallow, b"")) if is_inside => names.clear(),
            // Any other rule is one that the owner put here.
            Some((Field::Disallow, b"/" | [.., b'*'] | [.., b'*', b'$'])) if is_inside => {
                blocked.append(&mut names);
            }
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
    (!is_inside).then(|| (own.concat(), blocked))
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
