//! The rows of a scan.

use std::sync::Arc;
use std::{io, ptr};

use robotgate_core::{Agent, Options, PreparedUrl, Selection, Terms, UrlError};
use serde::Serialize;

use super::input::{Capture, Content, File};
use super::inputs::Inputs;
use super::record::sortable;
use super::tally::Tally;
use crate::analysis::Reach;
use crate::crawlers::{Crawler, Purpose};
use crate::robots::Robots;
use crate::store::{Choices, Date};
use crate::text;
use crate::warc::Response;

/// The agents and the path to ask each capture about. The [module](super) has an example.
#[derive(Clone, Debug)]
pub struct Scanner {
    pub(super) labels: Vec<Arc<str>>,
    agents: Vec<Agent>,
    path: String,
    pub(super) options: Options,
    pub(super) as_of: Date,
}

/// What one capture means for one agent. Under serde it is a row of `robotgate scan`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The name of the archive or file.
    pub source: Arc<str>,
    /// The address of the response. A single file has none.
    pub url: Option<Arc<str>>,
    /// The status of the response. A single file has none.
    pub status: Option<u16>,
    /// The label of the agent that the row is about.
    pub agent: Arc<str>,
    /// `rules`, `allow_all`, `disallow_all`, `redirect` or `unknown`.
    pub access: &'static str,
    /// Whether the agent has a group of its own.
    pub named: bool,
    /// The verdict on the scanner's path, unless the access is `redirect` or `unknown`.
    pub allowed: Option<bool>,
    /// How many rules the agent obeys.
    pub rules: usize,
    /// How many seconds the agent should wait between requests.
    pub crawl_delay: Option<f64>,
    /// The file's sitemap URLs, with bytes that are not UTF-8 percent-encoded.
    pub sitemaps: Arc<[String]>,
    /// The agent's content signals: `ai-train=no`, or `/blog ai-train=no search=yes` for a path.
    pub signals: Arc<[String]>,
    /// Whether the capture was cut short, or exceeds the size limit.
    pub truncated: bool,
    /// How much of the site the agent may fetch, as [`Reach`] names it, where `allowed` is known.
    pub reach: Option<&'static str>,
}

impl Row {
    /// The names of the fields, in order. Later versions may add more at the end.
    pub const COLUMNS: &[&str] = &[
        "source",
        "url",
        "status",
        "agent",
        "access",
        "named",
        "allowed",
        "rules",
        "crawl_delay",
        "sitemaps",
        "signals",
        "truncated",
        "reach",
    ];
}

impl Scanner {
    /// A scanner with no agents yet, the path `/` and the default options.
    pub fn new() -> Self {
        let (labels, agents, options) = (Vec::new(), Vec::new(), Options::new());
        Self { labels, agents, path: "/".into(), options, as_of: Date::LATEST }
    }

    /// A scanner for the crawlers, date and options of `choices`.
    #[doc(hidden)]
    pub fn chosen(choices: &Choices) -> io::Result<Self> {
        choices.ensure_crawlers()?;
        let scanner = Self::new().with_options(&choices.options);
        let scanner = scanner.with_as_of(choices.as_of.unwrap_or(Date::LATEST));
        let scanner =
            choices.agents.iter().fold(scanner, |all, (label, it)| all.with_agent(label, it));
        Ok(choices.purposes.iter().copied().fold(scanner, Self::with_purpose))
    }

    /// Adds an agent, which rows call `label`.
    #[must_use]
    pub fn with_agent(mut self, label: &str, agent: &Agent) -> Self {
        self.labels.push(label.into());
        self.agents.push(*agent);
        self
    }

    /// Adds every known crawler that [serves](Crawler::serves) `purpose`, and is not there yet.
    #[must_use]
    pub fn with_purpose(self, purpose: Purpose) -> Self {
        Crawler::ALL.iter().filter(|it| it.serves(purpose)).fold(self, |scanner, crawler| {
            let is_new = !scanner.agents.contains(&crawler.agent());
            if is_new { scanner.with_agent(crawler.name(), &crawler.agent()) } else { scanner }
        })
    }

    /// Ignores the captures that are later than `date`.
    #[must_use]
    pub fn with_as_of(self, date: Date) -> Self {
        Self { as_of: date, ..self }
    }

    /// Sets the path that the `allowed` column is about.
    ///
    /// # Errors
    /// If it is neither a path nor a whole URL, or is too long.
    pub fn with_path(self, path: &str) -> Result<Self, UrlError> {
        match PreparedUrl::new(path).error() {
            Some(error) => Err(error),
            None => Ok(Self { path: path.into(), ..self }),
        }
    }

    /// Sets the dialect and size limit.
    #[must_use]
    pub fn with_options(self, options: &Options) -> Self {
        Self { options: *options, ..self }
    }

    /// Gives `take` a row for each capture and agent, in order.
    ///
    /// # Errors
    /// If `take` fails, or at [damage](Inputs::on_damage).
    pub fn scan(
        &self,
        inputs: Inputs<'_>,
        take: impl FnMut(Row) -> io::Result<()>,
    ) -> io::Result<Tally> {
        let rows = |capture: &Capture<'_>| {
            let size = capture.body().len() / self.agents.len().max(1);
            self.rows(capture).into_iter().map(move |row| (row, size))
        };
        inputs.read(&self.options, rows, take)
    }

    /// One row for each agent, in the order in which they were added. A revisit has no rows.
    #[doc(hidden)]
    pub fn rows(&self, capture: &Capture<'_>) -> Vec<Row> {
        let date = capture.response().and_then(Response::date).map_or(0, sortable);
        if capture.is_revisit() || Date(date) > self.as_of {
            return Vec::new();
        }
        let shared = Row {
            source: capture.source.into(),
            url: capture.response().map(|response| response.url().into()),
            status: capture.response().and_then(Response::stated_status),
            truncated: capture.is_truncated,
            ..Row::default()
        };
        let (access, reach) = match capture.content() {
            Content::File(file) => return self.rows_of_file(file, shared),
            Content::AllowAll => ("allow_all", Some(Reach::All)),
            Content::DisallowAll => ("disallow_all", Some(Reach::None)),
            Content::Redirect(_) => ("redirect", None),
            Content::Unchanged | Content::Unknown => ("unknown", None),
        };
        self.rows_without_file(access, reach, shared)
    }

    pub(super) fn rows_without_file(
        &self,
        access: &'static str,
        reach: Option<Reach>,
        shared: Row,
    ) -> Vec<Row> {
        let allowed = reach.map(|reach| reach == Reach::All);
        self.labelled(&Row { access, allowed, reach: reach.map(Reach::as_str), ..shared })
    }

    pub(super) fn rows_of_file(&self, file: File<'_>, shared: Row) -> Vec<Row> {
        let robots = Robots::parse_with(file.text(&self.options), &self.options);
        let mut rows = self.labelled(&Row {
            access: "rules",
            sitemaps: robots.sitemaps().map(|url| text::to_str(url).into_owned()).collect(),
            truncated: file.is_truncated || robots.document().is_truncated(),
            ..shared
        });
        for (rules, places) in robots.for_agents(&self.agents) {
            let (terms, reach) = (rules.terms(), rules.reach());
            let (allowed, signals) = (rules.is_allowed(&self.path), signals(&terms));
            let crawl_delay = terms.crawl_delay().map(|delay| delay.as_secs_f64());
            for place in places {
                let row = &mut rows[place];
                row.named = rules.selection() == Selection::Named;
                (row.allowed, row.reach) = (Some(allowed), Some(reach.as_str()));
                (row.rules, row.crawl_delay) = (rules.len(), crawl_delay);
                row.signals = Arc::clone(&signals);
            }
        }
        rows
    }

    fn labelled(&self, row: &Row) -> Vec<Row> {
        self.labels.iter().map(|label| Row { agent: Arc::clone(label), ..row.clone() }).collect()
    }
}

impl Default for Scanner {
    fn default() -> Self {
        Self::new()
    }
}

/// Pairs that share a path share an entry, or a long path could be repeated beyond all memory.
fn signals(terms: &Terms<'_>) -> Arc<[String]> {
    let signals: Vec<_> = terms.signals().collect();
    let records =
        signals.chunk_by(|a, b| a.path().zip(b.path()).is_some_and(|(a, b)| ptr::eq(a, b)));
    let entries = records.map(|record| {
        let path = record[0].path().map(|path| text::to_str(path).into_owned());
        path.into_iter().chain(record.iter().map(ToString::to_string)).collect::<Vec<_>>().join(" ")
    });
    entries.collect()
}
