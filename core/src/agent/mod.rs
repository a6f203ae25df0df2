//! The crawler that asks: its names, in fallback order.

mod known;

use core::fmt;
use core::str::FromStr;

use crate::syntax::space::Space;
use crate::util::bytes::{before, split_while, strip_prefix_ignore_case, write_at};

/// A crawler's names in fallback order, and whether it obeys the `*` group.
///
/// The crawler obeys all the groups that name it. If there are none its next name is tried, and
/// last the `*` groups. Names are compared without regard to case.
///
/// ```
/// use robotgate_core::{Agent, check};
///
/// let text = "User-agent: ExampleBot\nDisallow: /";
/// let agent = Agent::new("ExampleBot-News/2.1")?.or("ExampleBot")?;
/// assert!(!check(text, &agent, "/today").is_allowed());
/// # Ok::<(), robotgate_core::AgentError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Agent {
    /// The names, end to end.
    bytes: [u8; Self::MAX_BYTES],
    /// Each name's length; 0 after the last.
    lens: [u8; Self::MAX_NAMES],
    ignores_star: bool,
}

impl Agent {
    /// How many names an agent can have.
    pub const MAX_NAMES: usize = 7;

    /// How many bytes its names can take in all.
    pub const MAX_BYTES: usize = 120;

    /// A crawler that no file names, which obeys only the `*` groups.
    pub const ANY: Self =
        Self { bytes: [0; Self::MAX_BYTES], lens: [0; Self::MAX_NAMES], ignores_star: false };

    /// An agent from a name or a comma list of names, with a known crawler's documented habits.
    ///
    /// Each name is cut at its first `/` or `(`, and trimmed. An empty name gives [`Agent::ANY`]. So
    /// does `*`, alone or before a space, as in a file.
    ///
    /// | Crawler | Habit |
    /// |---|---|
    /// | `Googlebot-Image`, `-Video` and `-News`, `Google-InspectionTool`, `Google-CloudVertexBot`, `Applebot` | falls back to `Googlebot` |
    /// | `GoogleOther-Image` and `-Video` | falls back to `GoogleOther` |
    /// | `YandexBot`, `YandexImages` | falls back to `Yandex` |
    /// | `Bingbot` | falls back to `msnbot` |
    /// | `AdsBot-Google`, `AdsBot-Google-Mobile`, `Mediapartners-Google`, `APIs-Google`, `__usage_ai-training` | ignores the `*` group |
    ///
    /// Any other name, and any list, is taken as given.
    ///
    /// # Errors
    /// As for [`or`](Self::or). It also refuses `GPTBot,CCBot`, which is two crawlers, as well as
    /// `Googlebot Smartphone` and `ai_training`, which no group would name.
    pub fn new(names: &str) -> Result<Self, AgentError> {
        Self::exact(names).and_then(known::refuse_slips).and_then(known::add_habits)
    }

    /// An agent from a name or a comma list of names, always taken as given.
    ///
    /// Firmware that calls only this saves the flash of the known crawlers' table.
    ///
    /// # Errors
    /// As for [`or`](Self::or).
    pub fn exact(names: &str) -> Result<Self, AgentError> {
        // A comma in a header's remarks, as in `Bot/1.0 (news, video)`, does not start a name.
        let mut in_remark = false;
        let is_separator = |&byte: &u8| {
            in_remark = byte == b'(' || (in_remark && byte != b')');
            byte == b',' && !in_remark
        };
        names.as_bytes().split(is_separator).try_fold(Self::ANY, Self::push)
    }

    /// Adds a name to try when no group has any of the earlier ones.
    ///
    /// # Errors
    /// If the name is a whole browser-style header, or the agent would pass its limits.
    pub fn or(self, name: &str) -> Result<Self, AgentError> {
        self.push(name.as_bytes())
    }

    /// Makes the agent skip the `*` groups, as advertising crawlers do.
    #[must_use]
    pub const fn ignoring_star(self) -> Self {
        Self { ignores_star: true, ..self }
    }

    /// Whether the agent obeys the `*` groups when no group names it.
    pub const fn follows_star(&self) -> bool {
        !self.ignores_star
    }

    /// The names, in fallback order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.name_bytes().filter_map(|name| core::str::from_utf8(name).ok())
    }

    #[inline]
    pub(crate) fn name_bytes(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = self.bytes.as_slice();
        self.lens.iter().map_while(move |&len| {
            let name;
            (name, rest) = rest.split_at_checked(len.into())?;
            (len > 0).then_some(name)
        })
    }

    fn push(mut self, name: &[u8]) -> Result<Self, AgentError> {
        let name = Space::Unicode.trim(name);
        if strip_prefix_ignore_case(name, b"Mozilla/").is_some() {
            return Err(AgentError::BrowserHeader);
        }
        let (token, _version_or_remark) = split_while(name, |byte| !matches!(byte, b'/' | b'('));
        let token = Space::Unicode.trim(token);
        if token.is_empty() || is_star(token, Space::Unicode) {
            return Ok(self);
        }
        let used = self.lens.iter().map(|&len| usize::from(len)).sum();
        let free = self.lens.iter_mut().find(|len| **len == 0).ok_or(AgentError::TooManyNames)?;
        *free = u8::try_from(token.len()).map_err(|_| AgentError::TooLong)?;
        write_at(&mut self.bytes, used, token).ok_or(AgentError::TooLong)?;
        Ok(self)
    }

    /// The agent's name, if it has exactly one.
    fn only_name(&self) -> Option<&[u8]> {
        let [first, second, ..] = self.lens;
        (first > 0 && second == 0).then(|| before(&self.bytes, first.into()))
    }
}

/// The same as [`Agent::new`].
impl FromStr for Agent {
    type Err = AgentError;

    fn from_str(names: &str) -> Result<Self, AgentError> {
        Self::new(names)
    }
}

/// The names as a comma list, or `*` if there are none.
impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names = self.names();
        f.write_str(names.next().unwrap_or("*"))?;
        names.try_for_each(|name| write!(f, ",{name}"))
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("names", &format_args!("{self}"))
            .field("follows_star", &self.follows_star())
            .finish_non_exhaustive()
    }
}

/// Whether a name stands for every crawler.
#[inline]
pub(crate) fn is_star(value: &[u8], space: Space) -> bool {
    matches!(value, [b'*', rest @ ..] if rest.is_empty() || space.leading(rest).is_some())
}

/// Why a name cannot be an [`Agent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentError {
    /// It starts with `Mozilla/`, so it is a whole `User-Agent` header.
    BrowserHeader,
    /// The names take more than [`Agent::MAX_BYTES`].
    TooLong,
    /// There are more than [`Agent::MAX_NAMES`].
    TooManyNames,
    /// It has two known crawlers, of which neither falls back to the other.
    SeveralCrawlers,
    /// It has a known crawler's name among other words.
    ExtraWords,
    /// It is a purpose.
    Purpose,
}

impl AgentError {
    /// The message, for programs that are too small to link `core::fmt`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::BrowserHeader => {
                "the agent is a whole browser-style header: give its product token, like Googlebot"
            }
            Self::TooLong => "the agent's names take more than 120 bytes",
            Self::TooManyNames => "the agent has more than 7 names",
            Self::SeveralCrawlers => {
                "the agent has several crawlers: give each on its own, or for fallbacks an exact agent"
            }
            Self::ExtraWords => "the agent has extra words: give only the name, like Googlebot",
            Self::Purpose => "the agent is a purpose: give it as one, or name a crawler",
        }
    }
}

impl fmt::Display for AgentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl core::error::Error for AgentError {}
