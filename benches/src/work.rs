//! The kinds of work that parsers are timed on.

use robotgate::{Agent, Document, Rules};
use serde::Serialize;

use crate::corpus::{AGENT, Sample};

/// A rule set is large if the agent has more rules than this.
pub const LARGE: usize = 256;

/// One file, and the URLs to check against it.
#[derive(Clone, Debug)]
pub struct Job {
    /// Where the file came from.
    pub name: String,
    /// The file, cut to the size limit and made valid UTF-8, which some parsers need.
    pub text: String,
    /// The URLs or paths.
    pub urls: Vec<String>,
}

impl Job {
    /// The job of checking `urls` against a sample.
    pub fn new<'u>(sample: &Sample, urls: impl Iterator<Item = &'u str>) -> Self {
        let text = String::from_utf8_lossy(Document::new(&sample.text).text()).into_owned();
        Self { name: sample.name.clone(), text, urls: urls.map(str::to_owned).collect() }
    }
}

/// What is timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// Parsing each file, and dropping the result.
    Parse,
    /// The same, with one check in between.
    ParseAndCheck,
    /// A visit: parsing a site's file, checking the first of its own URLs, and dropping the result.
    VisitOfOne,
    /// The same with its first ten URLs.
    VisitOfTen,
    /// The same with its first hundred URLs.
    VisitOfHundred,
    /// Checking each site's own URLs, given as paths.
    CheckPaths,
    /// The same, given as whole URLs.
    CheckUrls,
    /// Checking every site's first URL, then every site's second, as a crawl's queue does.
    Interleaved,
    /// The same, without the files that have [many](LARGE) rules.
    InterleavedSmall,
    /// Checking every path of the files that have [many](LARGE) rules.
    CheckLarge,
}

impl Work {
    /// Every kind.
    pub const ALL: [Self; 10] = [
        Self::Parse,
        Self::ParseAndCheck,
        Self::VisitOfOne,
        Self::VisitOfTen,
        Self::VisitOfHundred,
        Self::CheckPaths,
        Self::CheckUrls,
        Self::Interleaved,
        Self::InterleavedSmall,
        Self::CheckLarge,
    ];

    /// The work whose sites are timed one by one, to give a median. A few sites rule the mean.
    pub const BY_SITE: Self = Self::VisitOfHundred;

    /// A heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Parse => "parse",
            Self::ParseAndCheck => "parse + 1 check",
            Self::VisitOfOne => "visit of 1",
            Self::VisitOfTen => "visit of 10",
            Self::VisitOfHundred => "visit of 100",
            Self::CheckPaths => "check a path",
            Self::CheckUrls => "check a whole URL",
            Self::Interleaved => "interleaved check",
            Self::InterleavedSmall => "interleaved, up to 256 rules",
            Self::CheckLarge => "check, over 256 rules",
        }
    }

    /// Whether only the checks are timed, and counted one by one. Otherwise files are.
    pub fn is_checking(self) -> bool {
        self.is_interleaved()
            || matches!(self, Self::CheckPaths | Self::CheckUrls | Self::CheckLarge)
    }

    /// Whether every file is parsed before the first check.
    pub fn is_interleaved(self) -> bool {
        matches!(self, Self::Interleaved | Self::InterleavedSmall)
    }

    /// How many files or checks `jobs` have.
    pub fn count(self, jobs: &[Job]) -> usize {
        if self.is_checking() { jobs.iter().map(|job| job.urls.len()).sum() } else { jobs.len() }
    }

    /// This work on these files.
    pub fn jobs(self, samples: &[Sample]) -> Vec<Job> {
        let jobs = samples.iter().map(|sample| self.job(sample));
        jobs.filter(|job| self == Self::Parse || !job.urls.is_empty()).collect()
    }

    fn job(self, sample: &Sample) -> Job {
        let all = sample.questions.iter().map(|question| question.url.as_str());
        let real = sample.questions.iter().filter(|it| it.is_real).map(|it| it.url.as_str());
        match self {
            Self::ParseAndCheck => {
                Job::new(sample, real.chain(all).map(path_of).chain(["/"]).take(1))
            }
            Self::VisitOfOne => Job::new(sample, real.take(1)),
            Self::VisitOfTen => Job::new(sample, real.take(10)),
            Self::VisitOfHundred => Job::new(sample, real.take(100)),
            Self::CheckPaths => Job::new(sample, real.map(path_of)),
            Self::CheckUrls | Self::Interleaved => Job::new(sample, real),
            Self::InterleavedSmall if !is_large(sample) => Job::new(sample, real),
            Self::CheckLarge if is_large(sample) => Job::new(sample, all.map(path_of)),
            Self::Parse | Self::InterleavedSmall | Self::CheckLarge => {
                Job::new(sample, std::iter::empty())
            }
        }
    }
}

fn is_large(sample: &Sample) -> bool {
    Agent::new(AGENT).is_ok_and(|agent| Rules::parse(&sample.text, &agent).len() > LARGE)
}

/// The path of a URL, found as cheaply as can be, for the parsers that take nothing else.
#[inline]
pub fn path_of(url: &str) -> &str {
    match url.strip_prefix("https://").or_else(|| url.strip_prefix("http://")) {
        Some(rest) => rest.bytes().position(|byte| byte == b'/').map_or("/", |at| &rest[at..]),
        None => url,
    }
}
