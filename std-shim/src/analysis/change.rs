//! One difference between two files, and how changed delays, signals and sitemaps are found.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use robotgate_core::{Agent, Field, Record, Signal, Terms, Value, Verdict};
#[cfg(feature = "serde")]
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::search::Example;
use crate::text;

/// What a [`Change`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// URLs that were allowed are now disallowed.
    Blocked,
    /// URLs that were disallowed are now allowed.
    Allowed,
    /// The bound on work was reached, so there may be changes that are not listed.
    Undecided,
    /// A delay, a signal, a sitemap or another such record has changed.
    Record(Field),
}

impl ChangeKind {
    /// A stable name: `blocked`, `allowed`, `undecided`, or the record's field.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Blocked => "blocked",
            Self::Allowed => "allowed",
            Self::Undecided => "undecided",
            Self::Record(field) => field.as_str(),
        }
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// One difference in effect between an old file and a new one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub(super) agents: Arc<[Agent]>,
    kind: ChangeKind,
    url: Option<String>,
    old: Option<Stated>,
    new: Option<Stated>,
}

/// A rule's pattern or a record's value, with its line if that is known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Stated {
    value: String,
    line: Option<usize>,
}

impl Change {
    /// The crawlers that it affects. [`Agent::ANY`] stands for all that neither file names.
    ///
    /// It is empty for a record of the whole file, such as a sitemap, and between two rule sets.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// What it does.
    pub fn kind(&self) -> ChangeKind {
        self.kind
    }

    /// A path whose verdict changes.
    ///
    /// Google's dialect cannot read a bare path that starts with `//`, so there it is a whole URL.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// The line of the old rule that decided the URL, or of the old record.
    pub fn old_line(&self) -> Option<usize> {
        self.old.as_ref()?.line
    }

    /// The line of the new rule that decides the URL, or of the new record.
    pub fn new_line(&self) -> Option<usize> {
        self.new.as_ref()?.line
    }

    /// The old rule's pattern, or the old record's value. It is `None` if there was none.
    pub fn old_value(&self) -> Option<&str> {
        Some(&self.old.as_ref()?.value)
    }

    /// The new rule's pattern, or the new record's value. It is `None` if there is none.
    pub fn new_value(&self) -> Option<&str> {
        Some(&self.new.as_ref()?.value)
    }

    pub(super) fn undecided(agents: Arc<[Agent]>) -> Self {
        Self { agents, kind: ChangeKind::Undecided, url: None, old: None, new: None }
    }

    pub(super) fn of_verdict(agents: Arc<[Agent]>, example: Example<'_>) -> Self {
        let Example { url, verdicts } = example;
        let kind = if verdicts[1].is_allowed() { ChangeKind::Allowed } else { ChangeKind::Blocked };
        let [old, new] = verdicts.map(|verdict: Verdict<'_>| {
            Some(Stated { value: text::to_str(verdict.rule()?).into(), line: verdict.line() })
        });
        Self { agents, kind, url: Some(url), old, new }
    }

    /// The settings that differ. A setting that both sides have, with two values, is one change.
    pub(super) fn of_settings(agents: &Arc<[Agent]>, sides: &[Settings; 2]) -> Vec<Self> {
        let names: BTreeSet<_> = sides.iter().flat_map(|side| side.0.keys()).collect();
        let changes = names.into_iter().filter_map(|name| {
            let [old, new] = sides.each_ref().map(|side| side.0.get(name));
            let kind = ChangeKind::Record(old.or(new)?.0);
            let [old, new] = [old, new].map(|it| it.map(|(_, stated)| stated.clone()));
            let change = Self { agents: agents.clone(), kind, url: None, old, new };
            (change.old_value() != change.new_value()).then_some(change)
        });
        changes.collect()
    }
}

#[cfg(feature = "serde")]
impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Change", 7)?;
        fields.serialize_field("agents", &self.agents.iter().map(name_of).collect::<Vec<_>>())?;
        fields.serialize_field("change", self.kind.as_str())?;
        fields.serialize_field("url", &self.url)?;
        fields.serialize_field("old_line", &self.old_line())?;
        fields.serialize_field("new_line", &self.new_line())?;
        fields.serialize_field("old_value", &self.old_value())?;
        fields.serialize_field("new_value", &self.new_value())?;
        fields.end()
    }
}

/// An agent's own name, or `*`.
pub(crate) fn name_of(agent: &Agent) -> &str {
    agent.names().next().unwrap_or("*")
}

/// What records say in effect, whatever their order and spelling, by field and subject.
#[derive(Default)]
pub(super) struct Settings(BTreeMap<(&'static str, String), (Field, Stated)>);

/// A field, what it speaks of, and its value in one spelling.
struct Setting(Field, String, String);

impl Settings {
    /// Records that hold for every crawler, such as sitemaps.
    pub(super) fn of_file<'a>(records: impl Iterator<Item = Record<'a>>) -> Self {
        let mut settings = Self::default();
        for record in records.filter(|record| record.parsed().is_some()) {
            let value = text::to_str(record.value());
            settings.add(Some(record.line()), Setting::listed(record.field(), value));
        }
        settings
    }

    /// One agent's terms. `records` are those that it obeys, and only supply the lines.
    pub(super) fn of_terms<'a>(
        terms: &Terms<'_>,
        records: impl Iterator<Item = Record<'a>>,
    ) -> Self {
        let delay = terms.crawl_delay().map(Value::CrawlDelay);
        let rates = terms.request_rates().map(Value::RequestRate);
        let times = terms.visit_times().map(Value::VisitTime);
        let others = delay.into_iter().chain(rates).chain(times).flat_map(Setting::all_in);

        let mut lines = BTreeMap::new();
        for record in records {
            for Setting(field, _, value) in record.parsed().into_iter().flat_map(Setting::all_in) {
                lines.entry((field.as_str(), value)).or_insert(record.line());
            }
        }
        let line_of = |it: &Setting| lines.get(&(it.0.as_str(), it.2.clone())).copied();

        let mut settings = Self::default();
        for setting in others {
            settings.add(line_of(&setting), setting);
        }
        // Of a yes and a no for the same use and path, the no holds. Other values hold side by side.
        let mut signals: Vec<_> = terms.signals().map(Setting::signal).collect();
        let is_answer = |it: &Setting| it.2.ends_with("=no") || it.2.ends_with("=yes");
        signals.sort_by(|a, b| (!is_answer(a), &a.2).cmp(&(!is_answer(b), &b.2)));
        for mut setting in signals {
            let held = settings.0.get(&(setting.0.as_str(), setting.1.clone()));
            if !is_answer(&setting) && held.is_some_and(|it| it.1.value != setting.2) {
                setting = Setting::listed(setting.0, setting.2);
            }
            settings.add(line_of(&setting), setting);
        }
        settings
    }

    fn add(&mut self, line: Option<usize>, Setting(field, subject, value): Setting) {
        self.0.entry((field.as_str(), subject)).or_insert((field, Stated { value, line }));
    }
}

impl Setting {
    /// One of several values that hold side by side.
    fn listed(field: Field, value: impl fmt::Display) -> Self {
        Self(field, value.to_string(), value.to_string())
    }

    fn signal(signal: Signal<'_>) -> Self {
        let key = signal.key().to_ascii_lowercase();
        let subject = path_prefix(&signal) + own_key(signal.field(), &key);
        let value = signal.to_string().replacen(signal.key(), &subject, 1);
        Self(signal.field(), subject, value)
    }

    fn all_in(value: Value<'_>) -> Vec<Self> {
        match value {
            Value::CrawlDelay(delay) => {
                vec![Self(Field::CrawlDelay, String::new(), delay.as_secs_f64().to_string())]
            }
            Value::RequestRate(rate) => vec![Self::listed(Field::RequestRate, rate)],
            Value::VisitTime(window) => vec![Self::listed(Field::VisitTime, window)],
            Value::Signals(signals) => signals.map(Self::signal).collect(),
            _ => Vec::new(),
        }
    }
}

/// What goes before a signal as text: its path and a space, if it has one.
pub(super) fn path_prefix(signal: &Signal<'_>) -> String {
    signal.path().map(|path| format!("{} ", text::to_str(path))).unwrap_or_default()
}

/// A lower-case `key` as `field` spells it. The two fields have different keys for training.
pub(crate) fn own_key(field: Field, key: &str) -> &str {
    match (field, key) {
        (Field::ContentSignal, "train-ai") => "ai-train",
        (Field::ContentUsage, "ai-train") => "train-ai",
        _ => key,
    }
}
