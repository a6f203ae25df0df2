//! Reads many archives and folders on all cores, in order, past any damage.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{fmt, iter, mem, thread};

use robotgate_core::Options;
use walkdir::WalkDir;

use super::input::{Capture, Damage, Input};
use super::ordered::{self, Emit};
use super::tally::Tally;
use crate::store::Store;

/// How many bytes of files make one job, and the least that a file counts for.
const JOB_SIZE: u64 = 256 * 1024;
const MIN_FILE_SIZE: u64 = 4096;

/// A batch is handed on once it holds about this many bytes.
const BATCH_SIZE: usize = 64 * 1024;

/// What an item counts for in a batch, beyond the size that it reports.
const ITEM_SIZE: usize = 128;

/// A file or a folder, or a reader with its name.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "a reader has none")]
pub enum Source {
    Path(PathBuf),
    Reader(String, Box<dyn Read + Send>),
}

type Sources<'a> = Box<dyn Iterator<Item = Result<Source, Damage>> + Send + 'a>;
type Observer<'a, T> = Box<dyn FnMut(T) -> io::Result<()> + Send + 'a>;

/// WARC archives, single files and folders of them. The [module](super) has an example.
///
/// They are read on all cores, and the results come in their order.
pub struct Inputs<'a> {
    sources: Sources<'a>,
    threads: NonZero<usize>,
    on_damage: Observer<'a, Damage>,
    on_progress: Observer<'a, (u64, u64)>,
}

/// What reading gives, in the order of the inputs.
pub(super) enum Item<T> {
    Made(T),
    /// The file of this [`version`] has been read to its end, without damage.
    End(String),
}

/// How each input is read.
pub(super) struct Reading<'a> {
    pub(super) options: &'a Options,
    /// If there are any such, every input must be an archive, and these versions are passed over.
    pub(super) finished: Option<&'a HashSet<String>>,
}

impl<'a> Inputs<'a> {
    /// The files at `paths`. A folder stands for every file under it, in order of name.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let sources: Vec<_> = paths.into_iter().map(|it| Ok(Source::Path(it.into()))).collect();
        Self::from_sources(sources.into_iter())
    }

    /// Takes the sources only as they are needed.
    #[doc(hidden)]
    pub fn from_sources(sources: impl Iterator<Item = Result<Source, Damage>> + Send + 'a) -> Self {
        Self {
            sources: Box::new(sources),
            threads: thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN),
            on_damage: Box::new(|damage| Err(io::Error::new(damage.cause.kind(), damage))),
            on_progress: Box::new(|_| Ok(())),
        }
    }

    /// Sets how many threads read.
    #[must_use]
    pub fn with_threads(self, threads: NonZero<usize>) -> Self {
        Self { threads, ..self }
    }

    /// Hands over each file or record that cannot be read, and goes on unless that fails.
    ///
    /// Without this, the first is an error.
    #[must_use]
    pub fn on_damage(self, take: impl FnMut(Damage) -> io::Result<()> + Send + 'a) -> Self {
        Self { on_damage: Box::new(take), ..self }
    }

    /// Reports from time to time how many files and captures have been read.
    #[doc(hidden)]
    #[must_use]
    pub fn on_progress(self, take: impl FnMut((u64, u64)) -> io::Result<()> + Send + 'a) -> Self {
        Self { on_progress: Box::new(take), ..self }
    }

    /// How many files there are.
    #[doc(hidden)]
    pub fn count(self) -> usize {
        self.sources.flat_map(expand).count()
    }

    /// Opens the store, if the only input is one.
    #[doc(hidden)]
    pub fn store(&mut self) -> io::Result<Option<Store>> {
        match self.only_file().map(Store::open) {
            Some(Err(error)) if error.is_not_a_store() => Ok(None),
            opened => Ok(opened.transpose()?),
        }
    }

    pub(super) fn only_file(&mut self) -> Option<PathBuf> {
        let first: Vec<_> = self.sources.by_ref().take(2).collect();
        let path = match &first[..] {
            [Ok(Source::Path(path))] if path.is_file() => Some(path.clone()),
            _ => None,
        };
        let rest = mem::replace(&mut self.sources, Box::new(iter::empty()));
        self.sources = Box::new(first.into_iter().chain(rest));
        path
    }

    /// Gives `take` all that `make` makes of each capture. Each thing comes with its size in bytes.
    #[doc(hidden)]
    pub fn read<T: Send, I: IntoIterator<Item = (T, usize)>>(
        self,
        options: &Options,
        make: impl Fn(&Capture<'_>) -> I + Sync,
        mut take: impl FnMut(T) -> io::Result<()>,
    ) -> io::Result<Tally> {
        self.read_items(&Reading { options, finished: None }, make, |item| match item {
            Item::Made(thing) => take(thing),
            Item::End(_) => Ok(()),
        })
    }

    pub(super) fn read_items<T: Send, I: IntoIterator<Item = (T, usize)>>(
        mut self,
        reading: &Reading<'_>,
        make: impl Fn(&Capture<'_>) -> I + Sync,
        mut take: impl FnMut(Item<T>) -> io::Result<()>,
    ) -> io::Result<Tally> {
        let read_job = |job: Vec<_>, emit: Emit<'_, Batch<T>>| {
            let mut batcher = Batcher { batch: Batch::new(), emit };
            job.into_iter().try_for_each(|source| batcher.read(source, reading, &make))?;
            (batcher.emit)(batcher.batch)
        };
        let mut tally = Tally::default();
        ordered::run(self.threads, jobs(self.sources.flat_map(expand)), read_job, |batch| {
            tally.add(batch.tally);
            batch.damage.into_iter().try_for_each(&mut self.on_damage)?;
            (self.on_progress)((tally.files, tally.captures))?;
            batch.items.into_iter().try_for_each(&mut take)
        })?;
        Ok(tally)
    }
}

impl fmt::Debug for Inputs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inputs").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// The files under a folder, or any other source as it is.
fn expand(source: Result<Source, Damage>) -> Sources<'static> {
    let folder = match source {
        Ok(Source::Path(folder)) if folder.is_dir() => folder,
        other => return Box::new(iter::once(other)),
    };
    let entries = WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter();
    Box::new(entries.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) if entry.file_type().is_file() => Some(Ok(Source::Path(entry.into_path()))),
        // Opening a pipe or a device that nobody asked for could block for ever.
        Ok(entry) => Some(Err(unreadable(entry.path(), io::Error::other("not a regular file")))),
        Err(error) => Some(Err(unreadable(&folder, error.into()))),
    }))
}

fn unreadable(path: &Path, cause: io::Error) -> Damage {
    Damage { input: path.display().to_string(), offset: None, cause }
}

/// Bundles small files, so that handing out a job costs little beside doing it.
fn jobs(
    sources: impl Iterator<Item = Result<Source, Damage>>,
) -> impl Iterator<Item = Vec<Result<Source, Damage>>> {
    let mut sources = sources.fuse();
    iter::from_fn(move || {
        let (mut job, mut size) = (Vec::new(), 0);
        while size < JOB_SIZE
            && let Some(source) = sources.next()
        {
            size += match &source {
                Ok(Source::Path(path)) => {
                    path.metadata().map_or(0, |it| it.len()).max(MIN_FILE_SIZE)
                }
                _ => JOB_SIZE,
            };
            job.push(source);
        }
        (!job.is_empty()).then_some(job)
    })
}

/// Names a file as it is now. A pipe has no such name.
fn version(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok().filter(std::fs::Metadata::is_file)?;
    let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    Some(format!("{} {modified} {}", metadata.len(), path.canonicalize().ok()?.display()))
}

/// Some of a job's items, and what happened while they were made.
struct Batch<T> {
    items: Vec<Item<T>>,
    size: usize,
    tally: Tally,
    damage: Vec<Damage>,
}

impl<T> Batch<T> {
    fn new() -> Self {
        Self { items: Vec::new(), size: 0, tally: Tally::default(), damage: Vec::new() }
    }
}

/// Fills a job's batches, and hands each on when it is full. `Break` means that no more are wanted.
struct Batcher<'a, T> {
    batch: Batch<T>,
    emit: Emit<'a, Batch<T>>,
}

impl<T> Batcher<'_, T> {
    fn read<I: IntoIterator<Item = (T, usize)>>(
        &mut self,
        source: Result<Source, Damage>,
        reading: &Reading<'_>,
        make: impl Fn(&Capture<'_>) -> I,
    ) -> ControlFlow<()> {
        self.batch.tally.files += 1;
        let (name, reader, mut version): (_, Box<dyn Read>, _) = match source {
            Err(damage) => return self.fail(damage),
            Ok(Source::Reader(name, reader)) => (name, reader, None),
            Ok(Source::Path(path)) => {
                // Taken first, so that a file that is still growing is read again next time.
                let version = reading.finished.and_then(|_| version(&path));
                if reading.finished.zip(version.as_ref()).is_some_and(|(all, it)| all.contains(it))
                {
                    self.batch.tally.skipped += 1;
                    return ControlFlow::Continue(());
                }
                match File::open(&path) {
                    Ok(file) => (path.display().to_string(), Box::new(file), version),
                    Err(cause) => return self.fail(unreadable(&path, cause)),
                }
            }
        };
        let open = if reading.finished.is_some() { Input::archive } else { Input::new };
        let mut input = open(name, reader);
        while let Some(capture) = input.next_capture() {
            match capture {
                Ok(capture) => {
                    self.batch.tally.note(&capture, reading.options);
                    for (thing, size) in make(&capture) {
                        self.batch.items.push(Item::Made(thing));
                        self.grow(size)?;
                    }
                }
                Err(damage) => {
                    version = None;
                    self.fail(damage)?;
                }
            }
        }
        self.batch.items.extend(version.map(Item::End));
        ControlFlow::Continue(())
    }

    fn fail(&mut self, damage: Damage) -> ControlFlow<()> {
        self.batch.tally.damaged += 1;
        self.batch.damage.push(damage);
        self.grow(0)
    }

    fn grow(&mut self, size: usize) -> ControlFlow<()> {
        self.batch.size += size + ITEM_SIZE;
        if self.batch.size < BATCH_SIZE {
            return ControlFlow::Continue(());
        }
        (self.emit)(mem::replace(&mut self.batch, Batch::new()))
    }
}
