//! What a file means for one crawler, and for all the known ones.

use std::sync::Arc;

use robotgate_core::matching::agent_names;
use robotgate_core::{Agent, Document, Selection, Terms};
#[cfg(feature = "serde")]
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::readings::Readings;
use crate::analysis::change::path_prefix;
use crate::analysis::reach::Reach;
use crate::crawlers::{Crawler, Purpose};
use crate::rules::Rules;
use crate::text;

/// What a file means for one crawler.
#[derive(Clone, Debug)]
pub struct Standing {
    /// The rules that it obeys, in its dialect.
    pub rules: Arc<Rules>,
    /// How much they leave open.
    pub reach: Reach,
    /// The name by which the file addresses it, and the first line that does.
    pub group: Option<(String, usize)>,
}

/// One row of an audit.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Audited {
    /// The crawler's name.
    pub name: &'static str,
    /// Who runs it.
    pub operator: &'static str,
    /// What it fetches pages for.
    pub purpose: Purpose,
    /// What the file means for it.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub standing: Standing,
}

/// What a file asks of a crawler beside its rules.
///
/// It can be far larger than the file, so it is not part of a [`Standing`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Asked {
    /// In seconds.
    pub crawl_delay: Option<f64>,
    /// Each after its path, if it has one, as in `/blog ai-train=no`.
    pub signals: Vec<String>,
}

impl Readings {
    /// What the file means for each of `agents`.
    pub fn standings(&self, agents: &[Agent]) -> Vec<Standing> {
        let shared = self.map_rules(agents, |rules| (rules.reach(), Arc::new(rules)));
        let standings = agents.iter().zip(shared).map(|(agent, (reach, rules))| {
            let group = group_of(agent, rules.selection(), &self.of(agent).document());
            Standing { rules, reach, group }
        });
        standings.collect()
    }

    /// What the file means for each known crawler, in the order of their purposes.
    pub fn audit(&self) -> Vec<Audited> {
        let agents: Vec<_> = Crawler::ALL.iter().map(Crawler::agent).collect();
        let rows = Crawler::ALL.iter().zip(self.standings(&agents)).map(|(it, standing)| Audited {
            name: it.name(),
            operator: it.operator(),
            purpose: it.purpose(),
            standing,
        });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(|row| row.purpose as u8);
        rows
    }
}

fn group_of(agent: &Agent, selection: Selection, file: &Document<'_>) -> Option<(String, usize)> {
    let record = file.records_for(agent).next()?;
    let is_own = |name: &&[u8]| match selection {
        Selection::Star => *name == b"*",
        _ => agent.names().any(|own| name.eq_ignore_ascii_case(own.as_bytes())),
    };
    let name = agent_names(record.value(), file.dialect()).find(is_own);
    Some((text::to_str(name.unwrap_or(record.value())).into(), record.line()))
}

impl From<Terms<'_>> for Asked {
    fn from(terms: Terms<'_>) -> Self {
        Self {
            crawl_delay: terms.crawl_delay().map(|delay| delay.as_secs_f64()),
            signals: terms.signals().map(|it| format!("{}{it}", path_prefix(&it))).collect(),
        }
    }
}

#[cfg(feature = "serde")]
impl Serialize for Standing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (group, line) = self.group.clone().unzip();
        let mut fields = serializer.serialize_struct("Standing", 5)?;
        fields.serialize_field("dialect", self.rules.dialect().as_str())?;
        fields.serialize_field("reach", self.reach.as_str())?;
        fields.serialize_field("selection", self.rules.selection().as_str())?;
        fields.serialize_field("group", &group)?;
        fields.serialize_field("line", &line)?;
        fields.end()
    }
}
