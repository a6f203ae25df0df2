//! Blocks and unblocks crawlers, for the command and the tester. It may change in any release.
//!
//! A block is marked in the file. Each edit first undoes all that is marked, and then blocks those
//! that are to stay blocked. So the owner's own lines come back whole, in whatever order it is asked.

mod draft;
mod groups;

use std::{error, fmt};

use robotgate_core::Agent;

use self::groups::{Plan, is_among, is_shut_out, read, without_fallbacks};
use crate::analysis::Reach;
use crate::analysis::change::name_of;
use crate::analysis::owner::{Readings, Section};
use crate::crawlers::Crawler;
use crate::lint::{FixError, ensure_fixable};
use crate::robots::Robots;

/// What is to become of some crawlers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Wish {
    /// They may fetch nothing.
    Block,
    /// It is as if they had never been blocked here.
    Unblock,
    /// That, and the owner's own lines no longer shut them out either.
    UnblockOwn,
}

/// A file after [`edit`].
#[derive(Clone, Debug)]
pub struct Edited {
    /// All its bytes.
    pub text: Vec<u8>,
    /// After an unblocking, those that the owner's own lines still shut out.
    pub still_blocked: Vec<String>,
}

/// Why a file was left alone. It displays as a sentence about "it".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// No edit to its lines is safe.
    Unfixable(FixError),
    /// No `user-agent` line could have this name.
    BadName(String),
    /// An earlier block has lost the mark at its end.
    Unended,
    /// The result would be past the size limit.
    TooLarge,
    /// No edit was proved to spare the other crawlers.
    Tangled,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unfixable(cause) => return cause.fmt(f),
            Self::BadName(name) => return write!(f, "`{name}` is not one crawler's name"),
            Self::Unended => "the line `# END robotgate block` is missing from below its block",
            Self::TooLarge => "it would be past the size limit, where crawlers stop reading",
            Self::Tangled => "no small edit does that without affecting another crawler: a line of yours may depend on the block above it",
        })
    }
}

impl error::Error for Refusal {}

/// Grants a wish for the crawlers with these `names`, by an edit that is proved to affect no other.
///
/// # Errors
/// If no such edit can be made.
pub fn edit(robots: &Robots, names: &[impl AsRef<str>], wish: Wish) -> Result<Edited, Refusal> {
    ensure_fixable(robots).map_err(Refusal::Unfixable)?;
    let old = robots.document().text();
    let asked = names.iter().map(|it| agent_for(it.as_ref())).collect::<Result<Vec<_>, _>>()?;
    let (own, earlier) = draft::undo(old).ok_or(Refusal::Unended)?;
    let earlier: Vec<_> = earlier.iter().flat_map(|name| agent_for(name)).collect();
    let own_file = read(&own);
    let is_held = |it: &&Agent| own_file.of(it).for_agent(it).reach() == Reach::None;
    let held: Vec<_> = asked.iter().filter(is_held).copied().collect();

    let mut targets = earlier.clone();
    targets.retain(|it| wish == Wish::Block || !is_among(name_of(it), &asked));
    for agent in asked.iter().filter(|_| wish == Wish::Block) {
        // Whoever is blocked only by `*` or a fallback is named too, in case that is opened later.
        if !is_among(name_of(agent), &targets) && !is_shut_out(&own_file, &without_fallbacks(agent))
        {
            targets.push(*agent);
        }
    }
    let freed = if wish == Wish::UnblockOwn { held.clone() } else { Vec::new() };
    let still_blocked = held.iter().filter(|_| wish == Wish::Unblock);
    let still_blocked = still_blocked.map(|it| name_of(it).into()).collect();
    let is_done = |new: &Readings| {
        targets.iter().all(|it| is_shut_out(new, it))
            && freed.iter().all(|it| new.of(it).for_agent(it).reach() != Reach::None)
    };
    let old_file = read(old);
    if targets == earlier && is_done(&old_file) {
        return Ok(Edited { text: old.into(), still_blocked });
    }

    let plans = [(&freed, false), (&targets, true)];
    let plans = plans.map(|(targets, is_block)| Plan { targets: targets.clone(), is_block });
    let mut sound = None;
    for is_tidy in [true, false] {
        let text = plans.iter().fold(own.clone(), |text, plan| plan.apply(&text, is_tidy));
        let new = read(&text);
        if is_done(&new) && affects_only(&old_file.diff(&new), &asked) {
            // It is better still if Google's other crawlers are spared as the file was meant, too.
            let [old, new] = [&old_file, &new].map(|it| Readings::uniform(it.general.clone()));
            if affects_only(&old.diff(&new), &asked) {
                sound = Some(text);
                break;
            }
            sound.get_or_insert(text);
        }
    }
    let text = sound.ok_or(Refusal::Tangled)?;
    if text.len() > robots.options().size_limit() {
        return Err(Refusal::TooLarge);
    }
    Ok(Edited { text, still_blocked })
}

fn agent_for(name: &str) -> Result<Agent, Refusal> {
    let name = Crawler::find(name).map_or(name, |known| known.name());
    let is_plain = !name.contains(|c: char| c.is_control() || "#*".contains(c));
    let agent = Agent::new(name).ok().filter(|it| is_plain && name_of(it) == name);
    agent.ok_or_else(|| Refusal::BadName(name.into()))
}

fn affects_only(sections: &[Section], agents: &[Agent]) -> bool {
    // No line can name `archive.org_bot` without also naming a crawler called `archive`.
    let is_start_of = |name: &str, agent: &Agent| {
        let (start, rest) = name_of(agent).split_at_checked(name.len()).unwrap_or_default();
        start.eq_ignore_ascii_case(name)
            && !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let is_expected = |name: &str| agents.iter().any(|agent| is_start_of(name, agent));
    sections.iter().all(|it| it.names().next().is_some() && it.names().all(is_expected))
}
