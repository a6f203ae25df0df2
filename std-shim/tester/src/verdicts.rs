//! Verdicts for the user's agents and for the known crawlers, and where the dialects differ.

use std::collections::BTreeMap;
use std::rc::Rc;

use robotgate::analysis::Reach;
use robotgate::analysis::owner::{Audited, Readings, Standing, check_as_requested};
use robotgate::crawlers::Crawler;
use robotgate::{Agent, Dialect, Options, Reason, Rules, text, user_agent};
use serde::Serialize;

const HAS_SPACE: &str = "this has a space: give each URL a line, and write a space in one as %20";

/// The file that the page asks about.
pub(crate) struct File<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) chosen: Option<Dialect>,
    pub(crate) readings: Readings,
}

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
    #[serde(flatten)]
    standing: Option<Standing>,
    /// What is wrong with the whole file, in its dialect.
    problem: Option<String>,
    /// For each URL, a place in [`Test::answers`].
    answers: Vec<usize>,
}

impl Test {
    pub(crate) fn new(file: &File<'_>, names: &[String], urls: &[String]) -> Self {
        let (mut answers, mut places) = (Vec::new(), BTreeMap::new());
        let mut place_of = |answer: Answer| {
            *places.entry(answer).or_insert_with_key(|answer| {
                answers.push(answer.clone());
                answers.len() - 1
            })
        };
        let agents: Vec<_> = names.iter().map(|it| Agent::new(it).unwrap_or(Agent::ANY)).collect();
        let rows = file.readings.standings(&agents).into_iter().zip(Rivals::of_each(file, &agents));
        let tested =
            names.iter().zip(rows).map(|(names, (standing, rivals))| match Agent::new(names) {
                Err(error) => Tested { error: Some(error.as_str()), ..Tested::default() },
                Ok(agent) => Tested {
                    error: None,
                    looks_like_header: user_agent::doubt(names).is_some(),
                    problem: file.readings.of(&agent).problem().map(|problem| problem.to_string()),
                    answers: urls
                        .iter()
                        .map(|url| place_of(rivals.answer(&standing, url)))
                        .collect(),
                    standing: Some(standing),
                },
            });
        Self { agents: tested.collect(), answers }
    }
}

/// The lines behind one verdict.
#[derive(Default, Serialize)]
pub(crate) struct Explanation {
    obeyed: Vec<usize>,
    answer: Option<Answer>,
}

impl Explanation {
    pub(crate) fn new(file: &File<'_>, names: &str, url: Option<&str>) -> Self {
        let Ok(agent) = Agent::new(names) else { return Self::default() };
        let robots = file.readings.of(&agent);
        Self {
            obeyed: robots.document().records_for(&agent).map(|it| it.line()).collect(),
            answer: url.map(|url| answer(&robots.for_agent(&agent), url)),
        }
    }
}

/// The known crawlers that have one purpose.
#[derive(Serialize)]
pub(crate) struct Survey {
    purpose: String,
    /// Those that its box blocks, which may be listed under another purpose.
    serving: Vec<&'static str>,
    crawlers: Vec<Surveyed>,
}

#[derive(Serialize)]
struct Surveyed {
    #[serde(flatten)]
    row: Audited,
    /// Whether it may fetch nothing as it reads the file itself, whichever dialect is chosen.
    is_blocked: bool,
    home: Answer,
    chosen: Option<Answer>,
}

impl Survey {
    pub(crate) fn all(file: &File<'_>, url: Option<&str>) -> Vec<Self> {
        let rows = file.readings.audit();
        let agents: Vec<_> = rows.iter().flat_map(|row| Agent::new(row.name)).collect();
        let rows: Vec<_> = rows.into_iter().zip(Rivals::of_each(file, &agents)).collect();
        let own = Readings::parse(file.bytes, None, Options::DEFAULT_SIZE_LIMIT);
        let own = own.map_rules(&agents, |rules| rules.reach() == Reach::None);
        let blocked: BTreeMap<_, _> = rows.iter().map(|(row, _)| row.name).zip(own).collect();
        let survey = |(row, rivals): &(Audited, Rivals)| Surveyed {
            is_blocked: blocked[row.name],
            home: rivals.answer(&row.standing, "/"),
            chosen: url.map(|url| rivals.answer(&row.standing, url)),
            row: row.clone(),
        };
        let of_purpose = |rows: &[(Audited, Rivals)]| Self {
            purpose: rows[0].0.purpose.to_string(),
            serving: (Crawler::ALL.iter().filter(|it| it.serves(rows[0].0.purpose)))
                .map(Crawler::name)
                .collect(),
            crawlers: rows.iter().map(survey).collect(),
        };
        rows.chunk_by(|(a, _), (b, _)| a.purpose == b.purpose).map(of_purpose).collect()
    }
}

/// The rules that one agent's verdicts are held against.
struct Rivals {
    in_each_dialect: Vec<Rc<Rules>>,
    /// The rules of the whole file, if it is past the size limit.
    uncut: Option<Rc<Rules>>,
}

impl Rivals {
    fn of_each(file: &File<'_>, agents: &[Agent]) -> Vec<Self> {
        let read =
            |chosen, limit| Readings::parse(file.bytes, chosen, limit).map_rules(agents, Rc::new);
        let dialects = Dialect::ALL.iter().map(|&it| read(Some(it), Options::DEFAULT_SIZE_LIMIT));
        let dialects: Vec<_> = dialects.collect();
        let is_cut = file.readings.general.document().is_truncated();
        let uncut = is_cut.then(|| read(file.chosen, Options::MAX_SIZE_LIMIT));
        let of_agent = |place: usize| Self {
            in_each_dialect: dialects.iter().map(|rules| rules[place].clone()).collect(),
            uncut: uncut.as_ref().map(|rules| rules[place].clone()),
        };
        (0..agents.len()).map(of_agent).collect()
    }

    fn answer(&self, standing: &Standing, url: &str) -> Answer {
        let answer = answer(&standing.rules, url);
        let Some(allowed) = answer.allowed else { return answer };
        let dissent = |rules: &Rules| {
            let verdict = check_as_requested(rules, url.as_bytes());
            (verdict.is_allowed() != allowed).then(|| verdict.line())
        };
        let dissenters = self.in_each_dialect.iter().filter(|rules| dissent(rules).is_some());
        Answer {
            dissenters: dissenters.map(|rules| rules.dialect().as_str()).collect(),
            cut_line: self.uncut.as_deref().and_then(dissent).flatten(),
            ..answer
        }
    }
}

fn answer(rules: &Rules, url: &str) -> Answer {
    let verdict = check_as_requested(rules, url.as_bytes());
    let reason = verdict.reason().to_string();
    match verdict.reason() {
        Reason::UnusableUrl(_) => Answer { reason, ..Answer::default() },
        _ if url.contains([' ', '\t']) => Answer { reason: HAS_SPACE.into(), ..Answer::default() },
        _ => Answer {
            allowed: Some(verdict.is_allowed()),
            reason,
            line: verdict.line(),
            rule: verdict.rule().map(|rule| text::to_str(rule).into()),
            ..Answer::default()
        },
    }
}
