//! What a file asks of one agent beyond its rules.

use core::fmt;
use core::time::Duration;

use crate::agent::Agent;
use crate::dialect::Dialect;
use crate::group::{Select, Selected, Selector};
use crate::pattern::Rule;
use crate::pattern::judge::Judge;
use crate::syntax::field::Field;
use crate::syntax::signal::{Signal, Signals};
use crate::syntax::value::{RequestRate, TimeWindow};
use crate::syntax::{Reader, value};
use crate::url::{AsUrl, PreparedUrl};

/// The crawl delay, request rate, visit time and content signals that a file sets for one agent.
///
/// They never change a verdict, and malformed ones are skipped. Each belongs to the nearest run of
/// `user-agent` lines above it, and a crawler with a group of its own takes nothing from `*`.
///
/// ```
/// use robotgate_core::{Agent, Document};
///
/// let text = "User-agent: *\nCrawl-delay: 0.5\nContent-Signal: search=yes, ai-train=no";
/// let terms = Document::new(text).terms(&Agent::ANY);
/// assert_eq!(terms.crawl_delay().unwrap().as_millis(), 500);
/// assert_eq!(terms.permits("ai-train", "/news"), Some(false));
/// ```
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    text: &'a [u8],
    dialect: Dialect,
    agent: Agent,
    selector: Selector,
}

impl fmt::Debug for Terms<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terms").field("agent", &self.agent).finish_non_exhaustive()
    }
}

impl<'a> Terms<'a> {
    pub(crate) fn new(text: &'a [u8], dialect: Dialect, agent: &Agent, selector: Selector) -> Self {
        Self { text, dialect, agent: *agent, selector }
    }

    /// How long to wait between requests. Of several delays, the longest.
    pub fn crawl_delay(&self) -> Option<Duration> {
        self.values(Field::CrawlDelay).map(value::parse_delay).fold(None, Option::max)
    }

    /// Every request rate. There can be one for each part of the day.
    pub fn request_rates(&self) -> impl Iterator<Item = RequestRate> {
        self.values(Field::RequestRate).filter_map(RequestRate::parse)
    }

    /// The slowest request rate, which is safe at any hour.
    pub fn request_rate(&self) -> Option<RequestRate> {
        self.request_rates().max_by_key(RequestRate::interval)
    }

    /// Every part of the day in which visits are welcome.
    pub fn visit_times(&self) -> impl Iterator<Item = TimeWindow> {
        self.values(Field::VisitTime).filter_map(TimeWindow::parse)
    }

    /// Every pair of the `content-signal` and `content-usage` records, in order.
    pub fn signals(&self) -> impl Iterator<Item = Signal<'a>> {
        self.signal_records().flatten()
    }

    /// Whether the signals permit the use `key`, such as `ai-train`, of the content at `url`.
    ///
    /// If several signals match, the one with the longest path applies. If two are equally long,
    /// `no` overrides `yes`. `ai-train`, `train-ai` and `ai_training` are the same use, and a comma list
    /// needs a yes for all that have an answer. It is `None` where no signal
    /// says yes or no, and `Some(false)` for a URL that [cannot be judged](crate::UrlError).
    pub fn permits(&self, key: &str, url: impl AsUrl) -> Option<bool> {
        let url = url.prepare(self.dialect);
        if url.error().is_some() {
            return Some(false);
        }
        // `str::split` has a panic path.
        let keys = key.as_bytes().split(|&byte| byte == b',').flat_map(str::from_utf8);
        keys.filter_map(|key| Some(self.signal_for(key.trim_ascii(), &url)?.permits())).min()
    }

    /// The signal that decides about one use of a URL that can be judged.
    #[doc(hidden)]
    pub fn signal_for(&self, key: &str, url: &PreparedUrl<'_>) -> Option<Signal<'a>> {
        Judge::lend(url, |judge| {
            let (mut general, mut by_path) = (None::<Signal<'a>>, None);
            for signals in self.signal_records() {
                let answers = signals.filter(|signal| signal.answers(key));
                let Some(signal) = answers.min_by_key(Signal::permits) else { continue };
                match signal.path() {
                    None if general.is_none_or(|it| it.permits()) => general = Some(signal),
                    // Between equal rules allow wins, so a "no" is put to the judge as an allow.
                    Some(path) if judge.consider(Rule::new(path, !signal.permits())) => {
                        by_path = Some(signal);
                    }
                    _ => {}
                }
            }
            by_path.or(general)
        })
    }

    fn signal_records(&self) -> impl Iterator<Item = Signals<'a>> {
        self.all().filter_map(|(field, value)| Signals::parse(field, value, self.dialect))
    }

    fn all(&self) -> impl Iterator<Item = (Field, &'a [u8])> {
        Select::new(Reader::new(self.text, self.dialect), &self.agent, self.selector).filter_map(
            |selected| match selected {
                Selected::Term { field, value } => Some((field, value)),
                Selected::Restart | Selected::Rule { .. } => None,
            },
        )
    }

    fn values(&self, wanted: Field) -> impl Iterator<Item = &'a [u8]> {
        self.all().filter(move |&(field, _)| field == wanted).map(|(_, value)| value)
    }
}
