//! The diff of two files, or of two rule sets.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::iter;
use std::sync::Arc;

use robotgate_core::{Agent, Field, Record, Terms};

use super::agents::Names;
use super::budget::{Budget, OverBudget};
use super::change::{Change, Settings};
use super::search;
use crate::crawlers::Crawler;
use crate::robots::Robots;
use crate::rules::Rules;

/// The work that one diff may take.
const STEPS: usize = 300_000_000;

impl Robots {
    /// What changes in effect if `new` replaces this file, for every crawler and every URL.
    ///
    /// The crawlers are `*`, every name in either file, and the known crawlers that fall back to
    /// one of those. Each rule that changes a verdict gets one example. See [`analysis`](super).
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let mut budget = Budget::new(STEPS);
        let Ok(names) = budget.lend(|loan| Names::new([self, new], loan)) else {
            return compare_files([self, new], Vec::new(), vec![Agent::ANY], budget);
        };
        let known = |name: &str| Crawler::find(name).map(Crawler::agent);
        let written = names.agents().map(|it| it.names().find_map(known).unwrap_or(it));
        let falling_back = Crawler::ALL.iter().map(Crawler::agent).filter(|agent| {
            agent.names().position(|name| names.has(name)).is_some_and(|place| place > 0)
        });
        let mut classes = names.classify(written.chain(falling_back));
        // `Sogou` is worth a mention only where it fares differently from `Sogou web spider`.
        for class in classes.iter_mut().filter(|it| it.iter().any(|it| names.is_written(it))) {
            class.retain(|agent| names.is_written(agent));
        }
        compare_files([self, new], classes, Vec::new(), budget)
    }

    /// What changes in effect for `agents` if `new` replaces this file.
    pub fn diff_for(&self, new: &Self, agents: &[Agent]) -> Vec<Change> {
        let mut budget = Budget::new(STEPS);
        let classes = match budget.lend(|loan| Names::new([self, new], loan)) {
            Ok(names) => names.classify(agents.iter().copied()),
            Err(OverBudget) => agents.iter().map(|&agent| vec![agent]).collect(),
        };
        compare_files([self, new], classes, Vec::new(), budget)
    }
}

impl Rules {
    /// What changes in effect if `new` replaces these rules, for every URL.
    ///
    /// Between Google's dialect and another, the list always ends as undecided.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let agents = Arc::default();
        let mut changes = compare_rules([self, new], &agents, &mut Budget::new(STEPS));
        let settings = [self, new].map(|it| Settings::of_terms(&it.terms(), iter::empty()));
        changes.extend(Change::of_settings(&agents, &settings));
        changes
    }
}

/// Whether it is proved that nothing changes in effect, for any crawler with any fallbacks.
pub(crate) fn has_same_effect(files: [&Robots; 2], budget: &mut Budget) -> bool {
    let mut prove = || {
        budget.spend(len_of(files), Budget::LOOKUP / 4)?;
        let names = Names::new(files, budget)?;
        if !names.are_in_both() || !compare_site_records(files, budget)?.is_empty() {
            return Ok(false);
        }
        for class in names.classify(names.agents()) {
            let rules = rules_for(files, &class[0], budget)?;
            let differences = search::compare(rules.each_ref(), 1, budget);
            let is_same = differences.is_complete && differences.examples.is_empty();
            if !is_same
                || !has_same_terms(&rules, budget)?
                || !compare_licences(files, &class.into(), budget)?.is_empty()
            {
                return Ok(false);
            }
        }
        Ok::<_, OverBudget>(true)
    };
    prove().unwrap_or(false)
}

/// Compares the files for each class of agents, and their records that bind every agent.
fn compare_files(
    files: [&Robots; 2],
    classes: Vec<Vec<Agent>>,
    mut undecided: Vec<Agent>,
    mut budget: Budget,
) -> Vec<Change> {
    let site_changes = budget.lend(|loan| compare_site_records(files, loan));
    let mut changes = Vec::new();
    for class in classes {
        match budget.lend(|loan| compare_for(files, &class.as_slice().into(), loan)) {
            Ok(found) => changes.extend(found),
            Err(OverBudget) => undecided.extend(class),
        }
    }
    changes.extend((!undecided.is_empty()).then(|| Change::undecided(undecided.into())));
    changes
        .extend(site_changes.unwrap_or_else(|OverBudget| vec![Change::undecided(Arc::default())]));
    changes
}

/// Whether a record is about the site, and not about how to crawl it.
pub fn is_for_the_site(record: &Record<'_>) -> bool {
    matches!(record.field(), Field::Sitemap | Field::Host | Field::CleanParam | Field::License)
}

fn compare_site_records(
    files: [&Robots; 2],
    budget: &mut Budget,
) -> Result<Vec<Change>, OverBudget> {
    let binds_all = |it: &Record<'_>| is_for_the_site(it) && !is_group_licence(it);
    let records = files.map(|file| file.records().filter(binds_all));
    budget.spend(records.clone().into_iter().flatten().count(), 8 * Budget::LOOKUP)?;
    Ok(Change::of_settings(&Arc::default(), &records.map(Settings::of_file)))
}

fn is_group_licence(record: &Record<'_>) -> bool {
    record.field() == Field::License && record.group().is_some()
}

/// Compares the licences in the groups that `agents` obey.
fn compare_licences(
    files: [&Robots; 2],
    agents: &Arc<[Agent]>,
    budget: &mut Budget,
) -> Result<Vec<Change>, OverBudget> {
    budget.spend(len_of(files), 1)?;
    let settings = files.map(|file| {
        let obeyed = LazyCell::new(|| {
            file.document().records_for(&agents[0]).map(|it| it.group()).collect::<BTreeSet<_>>()
        });
        let licences = file.records().filter(is_group_licence);
        Settings::of_file(licences.filter(|it| obeyed.contains(&it.group())))
    });
    Ok(Change::of_settings(agents, &settings))
}

fn has_same_terms(rules: &[Rules; 2], budget: &mut Budget) -> Result<bool, OverBudget> {
    let terms = rules.each_ref().map(Rules::terms);
    let paths = terms.iter().flat_map(Terms::signals).map(|it| it.path().map_or(0, <[u8]>::len));
    budget.spend(paths.map(|len| 8 * Budget::LOOKUP + len).sum(), 4)?;
    let settings = terms.map(|it| Settings::of_terms(&it, iter::empty()));
    Ok(Change::of_settings(&Arc::default(), &settings).is_empty())
}

fn compare_for(
    files: [&Robots; 2],
    agents: &Arc<[Agent]>,
    budget: &mut Budget,
) -> Result<Vec<Change>, OverBudget> {
    let agent = &agents[0];
    let rules = rules_for(files, agent, budget)?;
    let mut changes = compare_rules(rules.each_ref(), agents, budget);

    // Finding the lines takes two more passes over each file.
    if !has_same_terms(&rules, budget)? {
        budget.spend(len_of(files), 2)?;
        let settings = [0, 1].map(|side| {
            Settings::of_terms(&rules[side].terms(), files[side].document().records_for(agent))
        });
        changes.extend(Change::of_settings(agents, &settings));
    }
    changes.extend(compare_licences(files, agents, budget)?);
    // Whoever prints the changes lists the agents of each.
    budget.spend(changes.len(), agents.len().saturating_mul(Budget::LOOKUP))?;
    Ok(changes)
}

pub(crate) fn compare_rules(
    rules: [&Rules; 2],
    agents: &Arc<[Agent]>,
    budget: &mut Budget,
) -> Vec<Change> {
    let differences = search::compare(rules, usize::MAX, budget);
    let examples = differences.examples.into_iter();
    let mut changes: Vec<_> = examples.map(|it| Change::of_verdict(agents.clone(), it)).collect();
    changes.sort_by_key(|change| (change.kind().as_str(), change.new_line(), change.old_line()));
    changes.extend((!differences.is_complete).then(|| Change::undecided(agents.clone())));
    changes
}

fn rules_for(
    files: [&Robots; 2],
    agent: &Agent,
    budget: &mut Budget,
) -> Result<[Rules; 2], OverBudget> {
    budget.spend(len_of(files), 1)?;
    Ok(files.map(|file| file.for_agent(agent)))
}

fn len_of(files: [&Robots; 2]) -> usize {
    files.iter().map(|file| file.document().text().len()).sum()
}
