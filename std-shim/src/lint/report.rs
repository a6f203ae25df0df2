//! What lint found: each mistake, the edit that mends it, and the count of those that repeat.

use std::collections::BTreeSet;
use std::ops::Range;
use std::{fmt, mem};

use robotgate_core::{Dialect, Line};
#[cfg(feature = "serde")]
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::kind::{Kind, Level};
use super::linted::{Linted, Quote};

/// One mistake in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    kind: Kind,
    level: Level,
    span: Range<usize>,
    line: usize,
    message: String,
    related: Option<Range<usize>>,
    fix: Option<Fix>,
    omitted: usize,
}

impl Finding {
    fn new(kind: Kind, span: Range<usize>, line: usize, message: String) -> Self {
        Self {
            kind,
            level: kind.level(),
            span,
            line,
            message,
            related: None,
            fix: None,
            omitted: 0,
        }
    }

    /// The stable name of its kind, such as `missing-colon`.
    pub fn name(&self) -> &'static str {
        self.kind.as_str()
    }

    /// What it is about, as a value to match on.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// How much it matters.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The same finding, at the level that a user has asked for.
    #[doc(hidden)]
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The bytes at fault, which are on one line. It is empty where something is missing.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The number of that line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What is wrong here. Text from the file is shortened, and its control characters are escaped.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The other record that the message speaks of, such as the first of two duplicates.
    pub fn related_span(&self) -> Option<Range<usize>> {
        self.related.clone()
    }

    /// The edit that makes the file say what its author most likely meant, if one is clear.
    pub fn fix(&self) -> Option<&Fix> {
        self.fix.as_ref()
    }

    /// On the last finding that is listed of its kind, how many more there are. Otherwise 0.
    pub fn omitted(&self) -> usize {
        self.omitted
    }
}

#[cfg(feature = "serde")]
impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Finding", 9)?;
        fields.serialize_field("name", self.name())?;
        fields.serialize_field("level", self.level.as_str())?;
        fields.serialize_field("line", &self.line)?;
        fields.serialize_field("span", &self.span)?;
        fields.serialize_field("message", &self.message)?;
        fields.serialize_field("explanation", self.kind.explanation())?;
        fields.serialize_field("related_span", &self.related)?;
        fields.serialize_field("fix", &self.fix)?;
        fields.serialize_field("omitted", &self.omitted)?;
        fields.end()
    }
}

/// An edit that mends a [`Finding`]. Fixes may overlap, so lint again after applying one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    description: &'static str,
    span: Range<usize>,
    replacement: Vec<u8>,
    is_safe: bool,
}

impl Fix {
    /// What the edit does, such as `add the colon`.
    pub fn description(&self) -> &str {
        self.description
    }

    /// The bytes to replace. It is empty for an insertion.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// What to put in their place.
    pub fn replacement(&self) -> &[u8] {
        &self.replacement
    }

    /// Whether it is proved to change no verdict, delay, signal or sitemap, in the file's dialect.
    pub fn is_safe(&self) -> bool {
        self.is_safe
    }
}

#[cfg(feature = "serde")]
impl Serialize for Fix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Fix", 4)?;
        fields.serialize_field("description", self.description)?;
        fields.serialize_field("span", &self.span)?;
        fields.serialize_field("replacement", &crate::text::to_str(&self.replacement))?;
        fields.serialize_field("safe", &self.is_safe)?;
        fields.end()
    }
}

/// What [`Robots::lint`](crate::robots::Robots::lint) found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Report {
    findings: Vec<Finding>,
    counts: [usize; Kind::ALL.len()],
}

impl Report {
    /// How many findings of one kind are listed. The rest are only counted.
    pub const MAX_PER_KIND: usize = 20;

    /// The findings, in the order of the file.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many findings of `kind` there are, listed or not.
    pub fn count(&self, kind: Kind) -> usize {
        self.counts[kind as usize]
    }

    /// A report of one finding about the whole file.
    pub(super) fn only(kind: Kind, message: String) -> Self {
        let counts = std::array::from_fn(|index| usize::from(index == kind as usize));
        Self { findings: vec![Finding::new(kind, 0..0, 1, message)], counts }
    }

    pub(super) fn mark_safe(&mut self, mut is_safe: impl FnMut(Kind, &Fix) -> bool) {
        for finding in &mut self.findings {
            if let Some(fix) = &mut finding.fix {
                fix.is_safe = is_safe(finding.kind, fix);
            }
        }
    }
}

/// Builds a [`Report`]. Each kind must be added in the order of the file.
pub(super) struct Reporter<'s> {
    linted: &'s Linted<'s>,
    report: Report,
    max_per_kind: usize,
    /// The findings that comments have silenced, by line.
    silenced: BTreeSet<(usize, Kind)>,
}

impl<'s> Reporter<'s> {
    pub(super) fn new(linted: &'s Linted<'s>, max_per_kind: usize) -> Self {
        let report = Report { findings: Vec::new(), counts: [0; Kind::ALL.len()] };
        let mut reporter = Self { linted, report, max_per_kind, silenced: BTreeSet::new() };
        linted.read_as(Dialect::Lenient).lines().for_each(|line| reporter.read_comment(&line));
        reporter
    }

    /// Obeys `# robotgate: allow NAME, NAME`. On a line of its own, it speaks of the next too.
    fn read_comment(&mut self, line: &Line<'_>) {
        let mut comments = line.text()[line.content().len()..].split(|&byte| byte == b'#');
        let Some(order) = comments.find_map(|it| it.trim_ascii().strip_prefix(b"robotgate:"))
        else {
            return;
        };
        let span = line.span().start + line.content().len()..line.span().end;
        let Some(names) = order.trim_ascii().strip_prefix(b"allow ") else {
            self.add(Kind::InvalidComment, span, "write this as `# robotgate: allow NAME`");
            return;
        };
        let last_line = line.number() + usize::from(line.content().trim_ascii().is_empty());
        for name in names.split(|&byte| byte == b',').map(<[u8]>::trim_ascii) {
            if let Some(kind) = Kind::find(&String::from_utf8_lossy(name)) {
                self.silenced.extend([(line.number(), kind), (last_line, kind)]);
            } else {
                let quoted = Quote(name);
                let message = format_args!("no finding is called {quoted}");
                self.add(Kind::InvalidComment, span.clone(), message);
            }
        }
    }

    pub(super) fn has(&self, kind: Kind) -> bool {
        self.report.count(kind) > 0
    }

    pub(super) fn has_errors(&self) -> bool {
        Kind::ALL.iter().any(|&kind| kind.level() == Level::Error && self.has(kind))
    }

    pub(super) fn add(
        &mut self,
        kind: Kind,
        span: Range<usize>,
        message: impl fmt::Display,
    ) -> Draft<'_> {
        let line = self.linted.lines.number_at(span.start);
        if self.silenced.contains(&(line, kind)) {
            return Draft(None);
        }
        self.report.counts[kind as usize] += 1;
        if self.report.count(kind) > self.max_per_kind {
            return Draft(None);
        }
        self.report.findings.push(Finding::new(kind, span, line, message.to_string()));
        Draft(self.report.findings.last_mut())
    }

    pub(super) fn finish(mut self) -> Report {
        self.report.findings.sort_by_key(|finding| (finding.span.start, finding.kind));
        let mut omitted = self.report.counts.map(|count| count.saturating_sub(self.max_per_kind));
        for finding in self.report.findings.iter_mut().rev() {
            finding.omitted = mem::take(&mut omitted[finding.kind as usize]);
        }
        self.report
    }
}

/// The finding that was just added, unless it is silenced or past the cap.
pub(super) struct Draft<'r>(Option<&'r mut Finding>);

impl Draft<'_> {
    pub(super) fn related(&mut self, span: Range<usize>) -> &mut Self {
        if let Some(finding) = &mut self.0 {
            finding.related = Some(span);
        }
        self
    }

    pub(super) fn fix(
        &mut self,
        description: &'static str,
        span: Range<usize>,
        replacement: impl Into<Vec<u8>>,
    ) {
        if let Some(finding) = &mut self.0 {
            finding.fix =
                Some(Fix { description, span, replacement: replacement.into(), is_safe: false });
        }
    }
}
