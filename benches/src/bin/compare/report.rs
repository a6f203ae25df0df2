//! The results, and their table.

use std::fmt::{self, Write};
use std::time::Duration;

use robotgate_benches::conformance::{Tally, Verdict};
use robotgate_benches::work::Work;
use robotgate_benches::{excerpt, markdown_table};
use serde::Serialize;

use crate::measure::Method;

#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) corpus: String,
    pub(crate) bytes: usize,
    pub(crate) questions: usize,
    /// Whether the expected verdicts came with the data.
    pub(crate) is_labelled: bool,
    pub(crate) method: Method,
    pub(crate) parsers: Vec<Entry>,
    /// Only its timings mean anything.
    pub(crate) floor: Entry,
}

#[derive(Default, Serialize)]
pub(crate) struct Entry {
    pub(crate) name: String,
    #[serde(skip)]
    pub(crate) is_ours: bool,
    #[serde(skip)]
    pub(crate) is_timed: bool,
    pub(crate) timings: Vec<Timing>,
    pub(crate) mean_heap_bytes: Option<usize>,
    pub(crate) panics: usize,
    pub(crate) unanswered: usize,
    pub(crate) unlike_lenient: usize,
    pub(crate) unlike_google: usize,
    /// On the required cases of the suite.
    pub(crate) conformance: Tally,
    /// The files that caused a panic, or were refused.
    pub(crate) failed_files: Vec<String>,
    pub(crate) differences: Vec<Difference>,
}

/// An answer that is unlike the `lenient` dialect's, the `google` dialect's, or both.
#[derive(PartialEq, Serialize)]
pub(crate) struct Difference {
    pub(crate) file: String,
    pub(crate) url: String,
    pub(crate) answer: Verdict,
    pub(crate) lenient: Verdict,
    pub(crate) google: Verdict,
    /// The line that decides in `lenient`.
    pub(crate) line: Option<usize>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [answer, lenient, google] =
            [self.answer, self.lenient, self.google].map(Verdict::as_str);
        let (file, url) = (excerpt(&self.file), excerpt(&self.url));
        write!(f, "{file}, {url}: {answer}; lenient: {lenient}")?;
        if let Some(line) = self.line {
            write!(f, " by line {line}")?;
        }
        write!(f, "; google: {google}")
    }
}

#[derive(Serialize)]
pub(crate) struct Timing {
    work: Work,
    /// For one file, or one check.
    nanos: f64,
    count: usize,
    /// For the median site, where sites are timed one by one.
    median_nanos: Option<u128>,
}

impl Timing {
    #[expect(clippy::cast_precision_loss, reason = "no corpus has 2^52 questions")]
    pub(crate) fn new(work: Work, mut batches: Vec<Duration>, count: usize) -> Self {
        batches.sort_unstable();
        let nanos = batches.iter().sum::<Duration>().as_secs_f64() * 1e9 / count as f64;
        let median_nanos = (work == Work::BY_SITE).then(|| batches[batches.len() / 2].as_nanos());
        Self { work, nanos, count, median_nanos }
    }
}

impl Entry {
    pub(crate) fn nanos(&self, work: Work) -> Option<f64> {
        self.timings.iter().find(|timing| timing.work == work).map(|timing| timing.nanos)
    }
}

impl Report {
    /// How many times as fast as the fastest peer a parser is.
    pub(crate) fn speed(&self, entry: &Entry, work: Work) -> Option<f64> {
        let peers = self.parsers.iter().filter(|entry| !entry.is_ours);
        Some(peers.filter_map(|peer| peer.nanos(work)).reduce(f64::min)? / entry.nanos(work)?)
    }

    /// The table of the times for either files or checks, unless there are none.
    fn times(&self, of_checks: bool) -> Option<String> {
        let is_timed = |&work: &Work| self.parsers.iter().any(|entry| entry.nanos(work).is_some());
        let works = Work::ALL.into_iter().filter(|work| work.is_checking() == of_checks);
        let works: Vec<_> = works.filter(is_timed).collect();
        let has_median = works.contains(&Work::BY_SITE);
        let row = |entry: &Entry| {
            let time = |&work| match (entry.nanos(work), self.speed(entry, work)) {
                (Some(nanos), Some(speed)) => format!("{nanos:.0} ({speed:.2}×)"),
                (Some(nanos), None) => format!("{nanos:.0}"),
                (None, _) => String::new(),
            };
            let median = entry.timings.iter().find_map(|it| it.median_nanos);
            let median = has_median.then(|| median.map(|it| it.to_string()).unwrap_or_default());
            [entry.name.clone()].into_iter().chain(works.iter().map(time)).chain(median).collect()
        };
        let headings = ["parser"].into_iter().chain(works.iter().map(|work| work.title()));
        let headings = headings.chain(has_median.then_some("its median site"));
        let rows = self.parsers.iter().chain([&self.floor]).map(row);
        (!works.is_empty()).then(|| markdown_table(headings, rows))
    }

    /// The table of everything but speed.
    fn counts(&self) -> String {
        let row = |entry: &Entry| {
            let heap = entry.mean_heap_bytes.map(|bytes| bytes.to_string()).unwrap_or_default();
            let counts =
                [entry.panics, entry.unanswered, entry.unlike_lenient, entry.unlike_google];
            let cells = [entry.name.clone(), entry.conformance.to_string(), heap];
            cells.into_iter().chain(counts.map(|n| n.to_string())).collect()
        };
        let headings = [
            "parser",
            "conformance",
            "heap, B",
            "panics",
            "unanswered",
            "unlike lenient",
            "unlike google",
        ];
        markdown_table(headings, self.parsers.iter().map(row))
    }

    /// Lists up to `most` of each parser's differences, and as many of the files that it failed on.
    pub(crate) fn findings(&self, most: usize) -> Result<String, fmt::Error> {
        let mut text = String::new();
        let are_alike = |a: &Entry, b: &Entry| {
            a.differences == b.differences && a.failed_files == b.failed_files
        };
        for alike in self.parsers.chunk_by(are_alike) {
            let names: Vec<_> = alike.iter().map(|entry| entry.name.as_str()).collect();
            let Entry { differences, failed_files, .. } = &alike[0];
            let failed: Vec<_> = failed_files.iter().map(|name| excerpt(name)).collect();
            let differences: Vec<_> = differences.iter().map(Difference::to_string).collect();
            for (title, items) in [("Files that failed", failed), ("Differences", differences)] {
                let (shown, count) = (most.min(items.len()), items.len());
                if shown > 0 {
                    writeln!(text, "\n{title}, {shown} of {count}, in {}:", names.join("; "))?;
                    items[..shown].iter().try_for_each(|item| writeln!(text, "  {item}"))?;
                }
            }
        }
        if !text.is_empty() {
            text += "\n--differences N lists more, and --print-file NAME prints a file.\n";
        }
        Ok(text)
    }

    /// An entry point of ours that panicked, or did not give the expected verdicts.
    pub(crate) fn wrong_entry(&self) -> Option<&Entry> {
        let mut ours = self.parsers.iter().filter(|entry| entry.is_ours);
        ours.find(|entry| entry.panics + entry.unanswered + entry.unlike_lenient > 0)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { corpus, bytes, questions, method: Method { rounds, is_warm, is_cold }, .. } =
            self;
        writeln!(f, "{corpus}: {bytes} bytes and {questions} questions, best of {rounds} rounds.")?;
        writeln!(
            f,
            "Times are ns for a file or a check, with the speed against the fastest peer."
        )?;
        if *is_warm {
            writeln!(f, "The inputs were in the processor's cache.")?;
        }
        if *is_cold {
            writeln!(f, "The processor's caches were flushed before each pass.")?;
        }
        if !self.is_labelled {
            writeln!(f, "The data has no verdicts, so parsers are compared with robotgate's.")?;
        }
        for Entry { name, panics, .. } in self.parsers.iter().filter(|entry| !entry.is_timed) {
            writeln!(f, "{name} is not timed, since it failed on {panics} of the files.")?;
        }
        let tables = [self.times(false), self.times(true), Some(self.counts())];
        tables.iter().flatten().try_for_each(|table| writeln!(f, "\n{table}"))
    }
}
