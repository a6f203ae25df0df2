//! A whole file, owned, and its groups.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{error, fmt};

use robotgate_core::matching::Rule;
use robotgate_core::{Agent, Document, Field, Options, Problem, Record};

use crate::roster::Roster;
use crate::rules::Rules;
use crate::text;

/// A whole robots.txt file: every group and record, for any agent.
///
/// ```
/// use robotgate::{Agent, Robots};
///
/// let robots = Robots::parse("User-agent: GPTBot\nDisallow: /\nSitemap: https://example.com/s.xml");
/// assert!(!robots.for_agent(&Agent::new("GPTBot")?).is_allowed("/"));
/// assert!(robots.for_agent(&Agent::new("ExampleBot")?).is_allowed("/"));
/// assert_eq!(robots.sitemaps().count(), 1);
/// # Ok::<(), robotgate::AgentError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Robots {
    /// At most one byte past the size limit, which is how the cut stays known.
    text: Box<[u8]>,
    options: Options,
    was_converted: bool,
}

impl Robots {
    /// Copies the part of `text` that counts, with the default options.
    pub fn parse(text: impl AsRef<[u8]>) -> Self {
        Self::parse_with(text, &Options::new())
    }

    /// Copies the part of `text` that counts. The lenient dialect converts UTF-16 first.
    pub fn parse_with(text: impl AsRef<[u8]>, options: &Options) -> Self {
        let text = text::convert(text.as_ref(), options);
        let len = text.len().min(text::telling_len(options));
        Self {
            text: text[..len].into(),
            options: *options,
            was_converted: matches!(text, Cow::Owned(_)),
        }
    }

    /// Reads a file, with the default options.
    ///
    /// # Errors
    /// If the file cannot be opened or read.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::from_path_with(path, &Options::new())
    }

    /// Reads a file, stopping at the size limit.
    ///
    /// # Errors
    /// If the file cannot be opened or read.
    pub fn from_path_with(path: impl AsRef<Path>, options: &Options) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let text = File::open(path).and_then(|file| text::read(file, options));
        Ok(Self::parse_with(text.map_err(|cause| ReadError::new(Some(path), cause))?, options))
    }

    /// Reads from any source, with the default options.
    ///
    /// # Errors
    /// If reading fails. A file that broke off is never used as rules.
    pub fn from_reader(reader: impl Read) -> Result<Self, ReadError> {
        Self::from_reader_with(reader, &Options::new())
    }

    /// Reads from any source, even an endless one.
    ///
    /// It takes the bytes that count and one more, which shows whether the last line is whole.
    ///
    /// # Errors
    /// If reading fails. A file that broke off is never used as rules.
    pub fn from_reader_with(reader: impl Read, options: &Options) -> Result<Self, ReadError> {
        let text = text::read(reader, options).map_err(|cause| ReadError::new(None, cause))?;
        Ok(Self::parse_with(text, options))
    }

    /// The rules that `agent` obeys. Keep them for as long as there are URLs to check.
    pub fn for_agent(&self, agent: &Agent) -> Rules {
        Rules::from_document(&self.document(), agent)
    }

    /// Each set of rules that some of `agents` obey, with the places of those agents in the list.
    ///
    /// Most files name few crawlers, so this reads far less than a call for each agent. The sets come
    /// in the order of their first agents.
    ///
    /// ```
    /// use robotgate::{Agent, Robots};
    ///
    /// let robots = Robots::parse("User-agent: a\nUser-agent: c\nDisallow: /");
    /// let agents = [Agent::new("a")?, Agent::new("b")?, Agent::new("c")?];
    /// let sets: Vec<_> = robots.for_agents(&agents).map(|(rules, who)| (rules.len(), who)).collect();
    /// assert_eq!(sets, [(1, vec![0, 2]), (0, vec![1])]);
    /// # Ok::<(), robotgate::AgentError>(())
    /// ```
    pub fn for_agents(&self, agents: &[Agent]) -> impl Iterator<Item = (Rules, Vec<usize>)> {
        let parties = Roster::new(agents).divide(&self.document()).parties;
        parties.into_iter().map(|party| (self.for_agent(&agents[party.agents[0]]), party.agents))
    }

    /// The file as a borrowed view, which also says whether it was cut, or is HTML or UTF-16.
    pub fn document(&self) -> Document<'_> {
        Document::new_with(&self.text, &self.options)
    }

    /// Every group, in order.
    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        gather(self.records())
    }

    /// Every record, known or not.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        self.document().records()
    }

    /// Every sitemap's URL, byte for byte.
    pub fn sitemaps(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.document().sitemaps()
    }

    /// Why the file may allow more than its author meant. It is short for `document().problem()`.
    pub fn problem(&self) -> Option<Problem> {
        self.document().problem()
    }

    /// The options that the file was read with.
    pub fn options(&self) -> Options {
        self.options
    }

    /// Whether the file was UTF-16, and was converted to UTF-8.
    pub fn was_converted(&self) -> bool {
        self.was_converted
    }

    /// Bytes that give an equal file when they are parsed with its options.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        if !self.was_converted {
            return self.text.to_vec();
        }
        // Only a last character that the size limit cut can be malformed, and it does not count.
        let marked = format!("\u{FEFF}{}", String::from_utf8_lossy(&self.text));
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    /// The bytes held on the heap.
    pub fn heap_size(&self) -> usize {
        self.text.len()
    }
}

impl fmt::Debug for Robots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Robots").field(&self.document()).finish()
    }
}

/// A run of `user-agent` lines and the records after them. See [`Robots::groups`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group<'a> {
    records: Vec<Record<'a>>,
}

impl<'a> Group<'a> {
    /// Every record that stands in the group. The first is a `user-agent` line.
    pub fn records(&self) -> &[Record<'a>] {
        &self.records
    }

    /// The values of the `user-agent` lines, as written.
    pub fn agents(&self) -> impl Iterator<Item = &'a [u8]> {
        self.records.iter().filter(|record| record.field() == Field::UserAgent).map(Record::value)
    }

    /// The `allow` and `disallow` lines, empty ones too.
    pub fn rules(&self) -> impl Iterator<Item = Rule<'a>> {
        let rules = self
            .records
            .iter()
            .filter(|record| matches!(record.field(), Field::Allow | Field::Disallow));
        rules.map(|record| Rule::new(record.value(), record.field() == Field::Allow))
    }
}

pub(crate) fn gather<'a>(
    records: impl Iterator<Item = Record<'a>>,
) -> impl Iterator<Item = Group<'a>> {
    let mut records = records.skip_while(|record| record.group().is_none()).peekable();
    std::iter::from_fn(move || {
        let group = records.peek()?.group();
        let members = std::iter::from_fn(|| records.next_if(|record| record.group() == group));
        Some(Group { records: members.collect() })
    })
}

/// A robots.txt could not be read. The message names the file and the cause.
#[derive(Debug)]
pub struct ReadError {
    path: Option<PathBuf>,
    cause: io::Error,
}

impl ReadError {
    fn new(path: Option<&Path>, cause: io::Error) -> Self {
        Self { path: path.map(Path::to_owned), cause }
    }

    /// The file, if it was read from a path.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The cause.
    pub fn io_error(&self) -> &io::Error {
        &self.cause
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path().unwrap_or(Path::new("robots.txt"));
        write!(f, "cannot read {}: {}", path.display(), self.cause)
    }
}

impl error::Error for ReadError {}

impl From<ReadError> for io::Error {
    fn from(error: ReadError) -> Self {
        Self::new(error.cause.kind(), error)
    }
}
