//! `--allow` and `--deny`.

use anyhow::{Result, bail};
use clap::builder::PossibleValuesParser;
use robotgate::lint::{Kind, Level};

/// Names that stand for every finding of a level.
const WHOLE_LEVELS: [(&str, Level); 2] = [("warnings", Level::Warning), ("notes", Level::Note)];

/// The user's changes to the levels of findings.
#[derive(Debug, clap::Args)]
pub(super) struct Levels {
    /// Do not report these findings: names from --list, `warnings` or `notes`
    #[arg(short = 'A', long, value_name = "NAME", value_delimiter = ',', value_parser = names(), hide_possible_values = true)]
    allow: Vec<String>,

    /// Report these findings as errors: names from --list, `warnings` or `notes`
    #[arg(short = 'D', long, value_name = "NAME", value_delimiter = ',', value_parser = names(), hide_possible_values = true)]
    deny: Vec<String>,
}

fn names() -> PossibleValuesParser {
    let kinds = Kind::ALL.iter().map(|kind| kind.as_str());
    PossibleValuesParser::new(kinds.chain(WHOLE_LEVELS.map(|(name, _)| name)))
}

impl Levels {
    pub(super) fn validate(&self) -> Result<()> {
        match self.allow.iter().find(|name| self.deny.contains(name)) {
            Some(name) => bail!("`{name}` is both allowed and denied"),
            None => Ok(()),
        }
    }

    /// The level to report `kind` at, or `None` if it is allowed. Its own name outranks its level's.
    pub(super) fn of(&self, kind: Kind) -> Option<Level> {
        let level_name = WHOLE_LEVELS.iter().find(|(_, level)| *level == kind.level());
        for name in [kind.as_str()].into_iter().chain(level_name.map(|(name, _)| *name)) {
            if self.allow.iter().any(|allowed| allowed == name) {
                return None;
            }
            if self.deny.iter().any(|denied| denied == name) {
                return Some(Level::Error);
            }
        }
        Some(kind.level())
    }
}
