//! Which capture governs a site. This is the one copy of that rule, which docs/store.md explains.
//!
//! A capture is *telling* if it shows the owner's wishes: a whole robots.txt, a 404 or a 410, or
//! something that leads to one. The newest of those governs. With none, the newest of all does.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use robotgate_core::fetch::{Event, MAX_REDIRECTS, Meaning, Policy};
use robotgate_core::{Document, Field, Options, Problem};

use super::date::Date;
use super::error::{Error, Fault};
use super::file::Store;
use super::tables::{Served, Tables, Totals};
use crate::captures::{Reply, is_origin, usable_text};

/// How many addresses a walk over the store reads in one transaction.
const WALK_STEP: u32 = 4096;

/// Enough for an origin and its redirects.
const MAX_HISTORIES: usize = 8;

/// What governs a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Standing {
    /// The body with this number.
    Rules(i64),
    AllowAll,
    /// The site could not answer.
    Outage,
    /// What came was not the site's whole answer: a proxy's refusal, say.
    Broken,
    /// The captures lack the file, a redirect's target or a revisit's original.
    Unknown,
}

/// What governs a site, and the capture that says so, if that is known.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub(crate) standing: Standing,
    pub(crate) source: Option<Source>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    address: Arc<str>,
    pub(crate) status: Option<u16>,
    date: Date,
}

struct Capture {
    source: Source,
    reply: Reply<i64>,
}

/// Resolves sites inside one transaction.
pub(crate) struct Resolver<'a> {
    tables: Tables<'a>,
    as_of: Date,
    options: Options,
    /// The captures of each address that was needed lately, oldest first.
    histories: BTreeMap<Arc<str>, Rc<[Capture]>>,
    is_robots_txt: HashMap<i64, bool>,
}

impl Site {
    const UNKNOWN: Self = Self { standing: Standing::Unknown, source: None };

    fn new(standing: Standing, source: Source) -> Self {
        Self { standing, source: Some(source) }
    }
}

impl Source {
    pub(crate) fn url(&self) -> String {
        [&*self.address, if is_origin(&self.address) { "/robots.txt" } else { "" }].concat()
    }

    pub(crate) fn captured(&self) -> Option<String> {
        (self.date.0 > 0).then(|| self.date.to_string())
    }
}

impl Served<'_> {
    /// Whether some of the part that counts is missing.
    pub(crate) fn is_cut_short(&self, options: &Options) -> bool {
        self.is_truncated && self.bytes.len() < options.size_limit()
    }

    /// Whether it is a whole robots.txt, and not a challenge or other text with no record.
    fn is_robots_txt(&self, options: &Options) -> bool {
        let text = usable_text(self.bytes, self.is_truncated, options);
        let document = Document::new_with(&text, options);
        let is_record = |field: Field| field == Field::UserAgent || field.is_term();
        !self.is_cut_short(options)
            && (matches!(document.problem(), None | Some(Problem::Utf16))
                || document.records().any(|record| is_record(record.field())))
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn new(tables: Tables<'a>, as_of: Date, options: Options) -> Self {
        Self { tables, as_of, options, histories: BTreeMap::new(), is_robots_txt: HashMap::new() }
    }

    pub(crate) fn body<T>(&self, id: i64, read: impl FnOnce(Served<'_>) -> T) -> Result<T, Fault> {
        self.tables.body(id, read)
    }

    /// Whether anything was captured at `address`, up to the last date that counts.
    #[cfg(feature = "warc")]
    pub(crate) fn has_captures(&mut self, address: &str) -> Result<bool, Fault> {
        Ok(!self.history(address)?.is_empty())
    }

    /// What was in effect `at` a date: the last telling capture up to then, or else the first after.
    pub(crate) fn site(&mut self, origin: &str, at: Date) -> Result<Site, Fault> {
        if self.histories.len() > MAX_HISTORIES {
            self.histories.clear();
        }
        let (newest, has_choice) = self.newest(origin)?;
        let telling =
            if has_choice { self.telling(origin, at, 0, &mut BTreeSet::new())? } else { None };
        Ok(telling.unwrap_or(newest))
    }

    /// The dates from which [`site`](Self::site) may change its answer, in order. The first is 0.
    pub(super) fn turning_points(&mut self, origin: &str) -> Result<Vec<Date>, Fault> {
        let mut dates = vec![Date(0)];
        if !self.newest(origin)?.1 {
            return Ok(dates);
        }
        let (mut ahead, mut seen) = (vec![Box::from(origin)], BTreeSet::new());
        for _ in 0..=MAX_REDIRECTS {
            for address in std::mem::take(&mut ahead) {
                for capture in &*self.history(&address)? {
                    dates.push(capture.source.date);
                    if let Reply::Redirect(target) = &capture.reply {
                        ahead.extend(seen.insert(target.clone()).then(|| target.clone()));
                    }
                }
            }
        }
        dates.sort_unstable();
        dates.dedup();
        Ok(dates)
    }

    /// The usual meaning of the newest captures, and whether there are others on their way.
    fn newest(&mut self, origin: &str) -> Result<(Site, bool), Fault> {
        let (mut history, mut redirects, mut has_choice) = (self.history(origin)?, vec![], false);
        while let Some(capture) = history.last() {
            has_choice |= history.len() > 1;
            let Reply::Redirect(target) = &capture.reply else {
                return Ok((self.meaning(&history, history.len() - 1)?, has_choice));
            };
            // Another spelling of the address leads to itself here, and its file was not captured.
            if **target == *capture.source.address {
                break;
            }
            redirects.push(capture.source.clone());
            if redirects.len() > MAX_REDIRECTS.into() {
                return Ok((endless(redirects), has_choice));
            }
            history = self.history(target)?;
        }
        Ok((Site::UNKNOWN, has_choice))
    }

    /// Each address is `tried` once, so a redirect that leads back gives way to an older capture.
    fn telling(
        &mut self,
        address: &str,
        at: Date,
        redirects: u8,
        tried: &mut BTreeSet<Box<str>>,
    ) -> Result<Option<Site>, Fault> {
        if redirects > MAX_REDIRECTS || !tried.insert(address.into()) {
            return Ok(None);
        }
        let history = self.history(address)?;
        let later = history.partition_point(|it| it.source.date <= at);
        // Of one instant's captures the last is preferred, on either side of the date.
        let instants = history[later..].chunk_by(|a, b| a.source.date == b.source.date);
        let after = instants.scan(later, |start, instant| {
            let first = std::mem::replace(start, *start + instant.len());
            Some((first..*start).rev())
        });
        for place in (0..later).rev().chain(after.flatten()) {
            let found = if let Reply::Redirect(target) = &history[place].reply {
                self.telling(target, at, redirects + 1, tried)?
            } else {
                let site = self.meaning(&history, place)?;
                self.tells(&site)?.then_some(site)
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn tells(&mut self, site: &Site) -> Result<bool, Fault> {
        Ok(match (site.standing, site.source.as_ref().and_then(|it| it.status)) {
            // FTP says 550 for a missing file.
            (Standing::AllowAll, status) => matches!(status, Some(404 | 410 | 550)),
            (Standing::Rules(id), Some(202))
                if self.body(id, |it| it.bytes.trim_ascii().is_empty())? =>
            {
                false
            }
            (Standing::Rules(id), _) => match self.is_robots_txt.entry(id) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    *new.insert(self.tables.body(id, |it| it.is_robots_txt(&self.options))?)
                }
            },
            _ => false,
        })
    }

    /// What a capture that is no redirect says, once a 304 or a revisit has been followed.
    fn meaning(&self, history: &[Capture], place: usize) -> Result<Site, Fault> {
        let mut source = history[place].source.clone();
        let is_file = |it: &&Reply<i64>| matches!(it, Reply::Rules(_) | Reply::Revisit(_));
        let reply = match &history[place].reply {
            Reply::NotModified => history[..place].iter().rev().map(|it| &it.reply).find(is_file),
            reply => Some(reply),
        };
        let standing = match reply {
            Some(Reply::Rules(id)) => Standing::Rules(*id),
            Some(Reply::AllowAll) => Standing::AllowAll,
            Some(Reply::DisallowAll) => unreachable_by(source.status),
            Some(Reply::Revisit(names)) => {
                match names.iter().find_map(|&it| self.tables.named(it).transpose()).transpose()? {
                    Some(id @ 1..) => Standing::Rules(id),
                    Some(negated) => {
                        source.status = negated.unsigned_abs().try_into().ok();
                        source.status.map_or(Standing::Unknown, without_file)
                    }
                    None => Standing::Unknown,
                }
            }
            _ => Standing::Unknown,
        };
        Ok(Site::new(standing, source))
    }

    fn history(&mut self, address: &str) -> Result<Rc<[Capture]>, Fault> {
        if let Some(history) = self.histories.get(address) {
            return Ok(Rc::clone(history));
        }
        let (address, mut captures) = (Arc::<str>::from(address), Vec::new());
        self.tables.each_capture(&address, |it| {
            let source =
                Source { address: Arc::clone(&address), status: it.status, date: Date(it.date) };
            captures
                .extend((source.date <= self.as_of).then(|| Capture { source, reply: it.reply() }));
        })?;
        if !captures.is_sorted_by(|a, b| a.source.date < b.source.date) {
            let mut ranked = Vec::new();
            for capture in captures {
                ranked.push((self.rank(&capture)?, capture));
            }
            ranked.sort_by(|a, b| a.0.cmp(&b.0));
            captures = ranked.into_iter().map(|(_, capture)| capture).collect();
        }
        Ok(Rc::clone(self.histories.entry(address).or_insert(captures.into())))
    }

    /// Between captures of one instant, the one that can refuse most wins, and then their content.
    fn rank(&self, capture: &Capture) -> Result<(Date, u8, Option<u16>, Vec<u8>), Fault> {
        let (kind, content) = match &capture.reply {
            Reply::AllowAll => (0, Vec::new()),
            Reply::Unknown => (1, Vec::new()),
            Reply::DisallowAll => (2, Vec::new()),
            Reply::Redirect(target) => (3, target.as_bytes().into()),
            Reply::NotModified => (4, Vec::new()),
            Reply::Revisit(names) => (5, names.iter().flat_map(|it| it.to_be_bytes()).collect()),
            Reply::Rules(id) => (6, self.body(*id, |it| it.hash.into())?),
        };
        Ok((capture.source.date, kind, capture.source.status, content))
    }
}

/// Too many redirects mean that there is no file, but only if they stood at one time.
fn endless(mut redirects: Vec<Source>) -> Site {
    let is_one_day = redirects.iter().all(|it| it.date.day() == redirects[0].date.day());
    redirects
        .pop()
        .filter(|_| is_one_day)
        .map_or(Site::UNKNOWN, |it| Site::new(Standing::AllowAll, it))
}

fn unreachable_by(status: Option<u16>) -> Standing {
    match status {
        Some(status @ 200..500) if status != 429 => Standing::Broken,
        _ => Standing::Outage,
    }
}

/// What the status of a capture that brought no file says, when that is all that is known of it.
fn without_file(status: u16) -> Standing {
    match Policy::new().meaning_of(Event::http(status).cause()) {
        Meaning::Unavailable => Standing::AllowAll,
        Meaning::Unreachable => unreachable_by(Some(status)),
        _ => Standing::Unknown,
    }
}

impl Store {
    /// How many origins have a capture or an entry.
    ///
    /// # Errors
    /// If the store cannot be read.
    #[expect(clippy::redundant_closure_for_method_calls, reason = "it takes any lifetime")]
    pub fn count_origins(&self) -> Result<u64, Error> {
        self.read(|tables| tables.count_origins())
    }

    #[expect(clippy::redundant_closure_for_method_calls, reason = "it takes any lifetime")]
    pub(super) fn totals(&self) -> Result<Totals, Error> {
        self.read(|tables| tables.totals())
    }

    /// Gives `take` what `make` makes of each origin, in order. The store is locked only for `make`.
    pub(crate) fn walk<T, E: From<Error>>(
        &self,
        (as_of, options): (Date, Options),
        mut make: impl FnMut(&mut Resolver<'_>, &str) -> Result<T, Fault>,
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let (at_first, mut last, mut count) = (self.count_origins()?, Some(String::new()), 0);
        while let Some(after) = last {
            let results: Vec<_>;
            (results, last) = self.read(|tables| {
                let mut resolver = Resolver::new(tables, as_of, options);
                let mut addresses = tables.addresses_after(&after, WALK_STEP)?;
                let results = addresses
                    .iter()
                    .filter(|it| is_origin(it))
                    .map(|origin| make(&mut resolver, origin));
                Ok((results.collect::<Result<_, _>>()?, addresses.pop()))
            })?;
            count += results.len() as u64;
            results.into_iter().try_for_each(&mut take)?;
        }
        // Others may add origins meanwhile, but none is ever deleted.
        if !(at_first..=self.count_origins()?).contains(&count) {
            return Err(
                Error::new(self.path(), Fault::Damaged("origins are missing".into())).into()
            );
        }
        Ok(())
    }
}
