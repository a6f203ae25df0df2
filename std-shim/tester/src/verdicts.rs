//! Verdicts for the user's agents and for the known crawlers, and where the dialects differ.

use std::collections::BTreeMap;
use std::rc::Rc;

use robotgate::crawlers::{Crawler, Purpose};
use robotgate::{Agent, Dialect, Reason, Rules, text, user_agent};
use serde::Serialize;

use crate::reading::{Dialects, File, Obeyed, unlimited};

const HAS_SPACE: &str = "this has a space: give each URL a line, and write a space in one as %20";

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Answer {
    /// It is `None` for a URL that cannot be judged.
    allowed: Option<bool>,
    reason: String,
    line: Option<usize>,
    rule: Option<String>,
    /// The dialects that give the opposite verdict.
    dissenters: Vec<&'static str>,
    /// The line that would reverse the verdict, if it were not past the size limit.
    cut_line: Option<usize>,
}

/// Every URL's verdict for every agent that the user typed.
#[derive(Serialize)]
pub(crate) struct Test {
    agents: Vec<Tested>,
    /// Each distinct answer, since thousands of URLs share a few.
    answers: Vec<Answer>,
}

#[derive(Default, Serialize)]
struct Tested {
    /// Why it cannot be an agent.
    error: Option<&'static str>,
    looks_like_header: bool,
    dialect: &'static str,
    /// What is wrong with the whole file, in that dialect.
    problem: Option<String>,
    selection: &'static str,
    /// Where its first group starts.
    line: Option<usize>,
    /// For each URL, a place in [`Test::answers`].
    answers: Vec<usize>,
}

impl Test {
    pub(crate) fn new(
        file: &File<'_>,
        dialects: Dialects,
        agents: &[String],
        urls: &[String],
    ) -> Self {
        let (mut answers, mut places) = (Vec::new(), BTreeMap::new());
        let mut place_of = |answer: Answer| {
            *places.entry(answer).or_insert_with_key(|answer| {
                answers.push(answer.clone());
                answers.len() - 1
            })
        };
        let agents = agents.iter().map(|names| {
            let agent = match Agent::new(names) {
                Ok(agent) => agent,
                Err(error) => return Tested { error: Some(error.as_str()), ..Tested::default() },
            };
            let dialect = dialects.of(&agent);
            let (reading, judge) = (file.read(dialect), Judge::new(file, dialect, &agent));
            Tested {
                error: None,
                looks_like_header: user_agent::doubt(names).is_some(),
                dialect: dialect.as_str(),
                problem: reading.robots.problem().map(|problem| problem.to_string()),
                selection: reading.selection(&agent).as_str(),
                line: reading.lines_addressing(&agent).first().copied(),
                answers: urls.iter().map(|url| place_of(judge.answer(url))).collect(),
            }
        });
        Self { agents: agents.collect(), answers }
    }
}

/// The lines behind one verdict.
#[derive(Default, Serialize)]
pub(crate) struct Explanation {
    obeyed: Vec<usize>,
    answer: Option<Answer>,
}

impl Explanation {
    pub(crate) fn new(file: &File<'_>, dialects: Dialects, names: &str, url: Option<&str>) -> Self {
        let Ok(agent) = Agent::new(names) else { return Self::default() };
        let reading = file.read(dialects.of(&agent));
        Self {
            obeyed: reading.robots.document().records_for(&agent).map(|it| it.line()).collect(),
            answer: url.map(|url| answer(&reading.obeyed_by(&agent).rules, url)),
        }
    }
}

/// The known crawlers that have one purpose.
#[derive(Serialize)]
pub(crate) struct Survey {
    purpose: String,
    crawlers: Vec<Surveyed>,
}

#[derive(Serialize)]
struct Surveyed {
    name: &'static str,
    operator: &'static str,
    selection: &'static str,
    reach: &'static str,
    home: Answer,
    chosen: Option<Answer>,
}

impl Survey {
    pub(crate) fn all(file: &File<'_>, dialects: Dialects, url: Option<&str>) -> Vec<Self> {
        let survey = |crawler: &Crawler| {
            let agent = crawler.agent();
            let judge = Judge::new(file, dialects.of(&agent), &agent);
            Surveyed {
                name: crawler.name(),
                operator: crawler.operator(),
                selection: file.read(dialects.of(&agent)).selection(&agent).as_str(),
                reach: judge.chosen.reach().as_str(),
                home: judge.answer("/"),
                chosen: url.map(|url| judge.answer(url)),
            }
        };
        let of_purpose = |&purpose: &Purpose| Self {
            purpose: purpose.to_string(),
            crawlers: Crawler::ALL
                .iter()
                .filter(|it| it.purpose() == purpose)
                .map(survey)
                .collect(),
        };
        Purpose::ALL.iter().map(of_purpose).collect()
    }
}

/// One agent's rules in the chosen dialect, and those that a verdict is held against.
struct Judge {
    chosen: Rc<Obeyed>,
    other_dialects: Vec<Rc<Obeyed>>,
    /// The rules of the whole file, if it is past the size limit.
    uncut: Option<Rc<Obeyed>>,
}

impl Judge {
    fn new(file: &File<'_>, dialect: Dialect, agent: &Agent) -> Self {
        let chosen = file.read(dialect).obeyed_by(agent);
        let others = Dialect::ALL.iter().filter(|&&other| other != dialect);
        let uncut = || file.read_with(unlimited(dialect)).obeyed_by(agent);
        Self {
            other_dialects: others.map(|&other| file.read(other).obeyed_by(agent)).collect(),
            uncut: chosen.rules.is_truncated().then(uncut),
            chosen,
        }
    }

    fn answer(&self, url: &str) -> Answer {
        let answer = answer(&self.chosen.rules, url);
        let Some(allowed) = answer.allowed else { return answer };
        let dissenters =
            self.other_dialects.iter().filter(|it| it.rules.is_allowed(url) != allowed);
        let uncut = self.uncut.as_ref().map(|uncut| uncut.rules.check(url));
        Answer {
            dissenters: dissenters.map(|it| it.rules.dialect().as_str()).collect(),
            cut_line: uncut.filter(|it| it.is_allowed() != allowed).and_then(|it| it.line()),
            ..answer
        }
    }
}

fn answer(rules: &Rules, url: &str) -> Answer {
    // Google's parser takes any text for a URL, so the default dialect says whether this is one.
    if let reason @ Reason::UnusableUrl(_) = robotgate::check("", &Agent::ANY, url).reason() {
        return Answer { reason: reason.to_string(), ..Answer::default() };
    } else if url.contains([' ', '\t']) {
        return Answer { reason: HAS_SPACE.into(), ..Answer::default() };
    }
    let verdict = rules.check(url);
    Answer {
        allowed: Some(verdict.is_allowed()),
        reason: verdict.reason().to_string(),
        line: verdict.line(),
        rule: verdict.rule().map(|rule| text::to_str(rule).into()),
        ..Answer::default()
    }
}
