//! The parsers that are compared, each behind a small adapter.

mod ours;
#[cfg(feature = "peers")]
mod peers;
mod program;

use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use anyhow::Result;
pub use ours::{FLOOR, OURS, RULES, STREAM};
#[cfg(feature = "peers")]
pub use peers::PEERS;
pub use program::{Program, ProgramArgs};
use robotgate::{Agent, Dialect, Options};

use crate::corpus::AGENT;
use crate::heap;
use crate::work::{Job, Work, path_of};

/// A parser that is linked into this program.
#[derive(Clone, Copy, Debug)]
pub struct Adapter {
    /// Its name in tables.
    pub name: &'static str,
    /// Whether it keeps what it parsed. If not, parsing and checking cannot be timed apart.
    pub keeps_rules: bool,
    /// Parses a file and calls [`Trial::ask`], unless it refuses the file.
    pub run: fn(&str, &mut Trial<'_>),
    /// Parses every file and calls [`Trial::ask_in_turn`], if it can hold them all.
    pub interleave: Option<fn(&[Job], &mut Trial<'_>)>,
}

/// Puts URLs to a parser.
#[derive(Debug)]
pub struct Trial<'a> {
    /// The crawler, for robotgate.
    agent: Agent,
    /// The crawler, for the others.
    #[cfg_attr(not(feature = "peers"), expect(dead_code))]
    name: &'a str,
    options: Options,
    urls: &'a [String],
    times_checks: bool,
    outcome: &'a mut Outcome,
}

impl Trial<'_> {
    /// Asks a parser that takes both paths and whole URLs.
    #[inline]
    pub fn ask(&mut self, is_allowed: impl Fn(&str) -> bool) {
        let start = self.times_checks.then(Instant::now);
        let is_allowed = black_box(&is_allowed);
        self.outcome.answers.extend(self.urls.iter().map(|url| is_allowed(url)));
        self.outcome.time += start.map_or(Duration::ZERO, |start| start.elapsed());
        self.outcome.heap += heap::held();
    }

    /// Asks a parser that takes only paths.
    #[inline]
    pub fn ask_paths(&mut self, is_allowed: impl Fn(&str) -> bool) {
        self.ask(|url| is_allowed(path_of(url)));
    }

    /// Asks every job's first URL, then every job's second, and so on. Each job has its `parsed`.
    #[inline]
    pub fn ask_in_turn<T>(
        &mut self,
        jobs: &[Job],
        parsed: &[T],
        is_allowed: impl Fn(&T, &str) -> bool,
    ) {
        let turns = jobs.iter().map(|job| job.urls.len()).max().unwrap_or(0);
        let in_turn = |turn| {
            let sites = parsed.iter().zip(jobs);
            sites.filter_map(move |(parsed, job)| Some((parsed, job.urls.get(turn)?)))
        };
        let queue: Vec<(&T, &String)> = (0..turns).flat_map(in_turn).collect();
        // A crawl's queue has its URLs in order, too.
        let urls: Vec<String> = queue.iter().map(|&(_, url)| url.clone()).collect();
        let start = Instant::now();
        let answers = queue.iter().zip(&urls).map(|(&(parsed, _), url)| is_allowed(parsed, url));
        self.outcome.answers.extend(answers);
        self.outcome.time += start.elapsed();
    }
}

/// What came of some jobs.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The time that the work counts.
    pub time: Duration,
    /// Whether each URL is allowed. A file that was refused, or caused a panic, lacks some.
    pub answers: Vec<bool>,
    /// The bytes held after the checks, summed over the files, inside a [`heap::measure`].
    pub heap: usize,
    /// How many files caused a panic.
    pub panics: usize,
}

/// What came of one question.
#[derive(Debug)]
pub enum Answer {
    /// Whether the URL is allowed.
    Verdict(bool),
    /// Why there is no verdict.
    Failure(String),
}

impl Adapter {
    /// Whether `work` can be timed on it.
    pub fn can_do(&self, work: Work) -> bool {
        if work.is_interleaved() {
            return self.interleave.is_some();
        }
        self.keeps_rules || matches!(work, Work::ParseAndCheck | Work::VisitOfOne)
    }

    /// Does `jobs`. Only robotgate has dialects.
    #[expect(clippy::missing_panics_doc, reason = "the agent is a valid constant")]
    pub fn work(&self, work: Work, jobs: &[Job], dialect: Dialect) -> Outcome {
        self.work_as(AGENT, Agent::new(AGENT).expect("a product token"), work, jobs, dialect)
    }

    /// Asks about one URL, for any crawler.
    pub fn answer(&self, name: &str, text: &str, url: &str, dialect: Dialect) -> Answer {
        let agent = match Agent::ANY.or(name) {
            Ok(agent) => agent,
            Err(error) => return Answer::Failure(error.to_string()),
        };
        let job = Job { name: String::new(), text: text.into(), urls: vec![url.into()] };
        let outcome = self.work_as(name, agent, Work::ParseAndCheck, &[job], dialect);
        match (outcome.answers.first(), outcome.panics) {
            (Some(&is_allowed), 0) => Answer::Verdict(is_allowed),
            (None, 0) => Answer::Failure("it refused the file".into()),
            _ => Answer::Failure("it panicked".into()),
        }
    }

    fn work_as(
        &self,
        name: &str,
        agent: Agent,
        work: Work,
        jobs: &[Job],
        dialect: Dialect,
    ) -> Outcome {
        let answers = Vec::with_capacity(jobs.iter().map(|job| job.urls.len()).sum());
        let mut outcome = Outcome { answers, ..Outcome::default() };
        let mut trial = Trial {
            agent,
            name,
            options: Options::new().with_dialect(dialect),
            urls: &[],
            times_checks: work.is_checking(),
            outcome: &mut outcome,
        };
        if let Some(interleave) = self.interleave.filter(|_| work.is_interleaved()) {
            interleave(jobs, &mut trial);
            return black_box(outcome);
        }
        let start = Instant::now();
        for job in jobs {
            trial.urls = &job.urls;
            let result =
                panic::catch_unwind(AssertUnwindSafe(|| (self.run)(&job.text, &mut trial)));
            trial.outcome.panics += usize::from(result.is_err());
        }
        if !work.is_checking() {
            outcome.time = start.elapsed();
        }
        black_box(outcome)
    }
}

/// A parser in this program or in another.
#[derive(Debug)]
pub enum Parser {
    /// It is linked in.
    Linked(Adapter),
    /// It runs beside this program.
    External(Program),
}

impl Parser {
    /// Its name in tables.
    pub fn name(&self) -> &str {
        match self {
            Self::Linked(adapter) => adapter.name,
            Self::External(program) => &program.name,
        }
    }

    /// Whether it is one of robotgate's entry points or packages.
    pub fn is_ours(&self) -> bool {
        match self {
            Self::Linked(adapter) => OURS.iter().any(|ours| ours.name == adapter.name),
            Self::External(program) => program.is_ours,
        }
    }

    /// Whether `work` can be timed on it.
    pub fn can_do(&self, work: Work) -> bool {
        match self {
            Self::Linked(adapter) => adapter.can_do(work),
            Self::External(_) => !work.is_interleaved(),
        }
    }

    /// Does `jobs`, in the default dialect.
    ///
    /// # Errors
    /// If another program breaks the protocol.
    pub fn work(&mut self, work: Work, jobs: &[Job]) -> Result<Outcome> {
        match self {
            Self::Linked(adapter) => Ok(adapter.work(work, jobs, Dialect::default())),
            Self::External(program) => program.work(work, jobs),
        }
    }

    /// Asks about one URL, for any crawler, in the default dialect.
    ///
    /// # Errors
    /// If another program breaks the protocol before it has ever kept it.
    pub fn answer(&mut self, agent: &str, text: &str, url: &str) -> Result<Answer> {
        match self {
            Self::Linked(adapter) => Ok(adapter.answer(agent, text, url, Dialect::default())),
            Self::External(program) => program.answer(agent, text, url),
        }
    }
}
