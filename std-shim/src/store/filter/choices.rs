//! A policy as a front end gathers it from flags or keywords.

use std::path::Path;
use std::{fs, io};

use robotgate_core::matching::COMPILED_MAGIC;
use robotgate_core::{Agent, Options};

use super::Filter;
use crate::crawlers::Purpose;
use crate::store::date::Date;

/// What was asked for. Each field is the argument of a [`Filter`]'s method.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "those methods explain them")]
pub struct Choices {
    pub agents: Vec<(String, Agent)>,
    pub purposes: Vec<Purpose>,
    pub signals: Vec<String>,
    pub options: Options,
    pub as_of: Option<Date>,
    pub allow_unknown: bool,
    pub allow_twins: bool,
    pub allow_unreachable: bool,
}

impl Choices {
    /// Fails if there is nobody to judge for, which will not do for a store.
    ///
    /// # Errors
    /// With a message that says so.
    pub fn ensure_crawlers(&self) -> io::Result<()> {
        let error =
            || io::Error::new(io::ErrorKind::InvalidInput, "give at least one agent or purpose");
        self.has_crawlers().then_some(()).ok_or_else(error)
    }

    fn has_crawlers(&self) -> bool {
        !self.agents.is_empty() || !self.purposes.is_empty()
    }

    /// Opens the file at `path` and applies the choices, if it is a compiled filter.
    ///
    /// # Errors
    /// If it is damaged, or was compiled with other choices.
    pub fn open_compiled(&self, path: &Path) -> io::Result<Option<Filter>> {
        let mut start = [0; COMPILED_MAGIC.len()];
        let mut read = |mut file: fs::File| io::Read::read_exact(&mut file, &mut start);
        if !path.is_file()
            || fs::File::open(path).and_then(&mut read).is_err()
            || start != COMPILED_MAGIC
        {
            return Ok(None);
        }
        let filter = self.apply(Filter::open(path)?);
        filter.check_all(&[""; 0])?;
        Ok(Some(filter))
    }

    /// Whatever was not chosen stays as `filter` has it.
    pub fn apply(&self, filter: Filter) -> Filter {
        let filter = filter.changed(|policy| {
            if self.has_crawlers() {
                (policy.crawlers, policy.signals) = Default::default();
            }
            self.agents.iter().for_each(|(label, agent)| policy.add_agent(label.clone(), *agent));
            self.purposes.iter().for_each(|&purpose| policy.add_purpose(purpose));
            if self.options != Options::new() {
                policy.options = self.options;
            }
            policy.as_of = self.as_of.or(policy.as_of);
            policy.allow_unknown |= self.allow_unknown;
            policy.allow_twins |= self.allow_twins;
            policy.allow_unreachable |= self.allow_unreachable;
        });
        self.signals.iter().fold(filter, Filter::with_signal)
    }
}
