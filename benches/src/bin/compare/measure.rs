//! Takes the measurements.

use std::hint::black_box;
use std::panic;
use std::time::Duration;

use anyhow::Result;
use robotgate_benches::conformance::Suite;
use robotgate_benches::corpus::Corpus;
use robotgate_benches::parsers::{FLOOR, Parser};
use robotgate_benches::work::{Job, Work};

use crate::examine::{Answered, examine};
use crate::report::{Entry, Report, Timing};

/// A program is not timed if it fails on more than one file in this many.
const FILES_PER_FAILURE: usize = 100;

/// Files are timed in batches of this many. A batch is short enough that, in some round, nothing
/// else on the machine disturbs it.
const BATCH: usize = 32;

/// Reading this many bytes drives everything else out of the processor's caches.
const FLUSH_LEN: usize = 256 << 20;

#[derive(Clone, Copy, serde::Serialize)]
pub(crate) struct Method {
    pub(crate) rounds: u32,
    /// Whether the inputs are in the processor's cache, as a file that has just arrived is.
    pub(crate) is_warm: bool,
    /// Whether they are in main memory only.
    pub(crate) is_cold: bool,
}

pub(crate) fn everything(
    corpus: &Corpus,
    parsers: &mut [Parser],
    works: &[Work],
    method: Method,
) -> Result<Report> {
    // Panics are counted, not printed.
    panic::set_hook(Box::new(|_| {}));
    let answered = corpus.samples.iter().map(Answered::new).collect::<Result<Vec<_>>>()?;
    let suite = Suite::ours()?;
    let entries = parsers.iter_mut().map(|parser| examine(parser, &answered, &suite));
    let mut entries = entries.collect::<Result<Vec<_>>>()?;
    for (entry, parser) in entries.iter_mut().zip(&*parsers) {
        let is_failing = entry.panics * FILES_PER_FAILURE > answered.len();
        entry.is_timed = !(is_failing && matches!(parser, Parser::External(_)));
    }
    let timed = entries.iter_mut().zip(parsers).filter(|(entry, _)| entry.is_timed);
    let (mut timed_entries, mut parsers): (Vec<_>, Vec<_>) = timed.unzip();
    let mut floor = (Entry { name: FLOOR.name.into(), ..Entry::default() }, Parser::Linked(FLOOR));
    timed_entries.push(&mut floor.0);
    parsers.push(&mut floor.1);
    for &work in works {
        let jobs = work.jobs(&corpus.samples);
        if jobs.is_empty() {
            continue;
        }
        let durations = time(work, &jobs, &mut parsers, method)?;
        for (entry, batches) in timed_entries.iter_mut().zip(durations) {
            // A program that replies with zeros has not timed this work.
            let batches = batches.filter(|all| !all.iter().all(Duration::is_zero));
            entry.timings.extend(batches.map(|all| Timing::new(work, all, work.count(&jobs))));
        }
    }
    drop(panic::take_hook());

    let questions = || corpus.samples.iter().flat_map(|sample| &sample.questions);
    Ok(Report {
        corpus: corpus.description.clone(),
        bytes: answered.iter().map(|file| file.job.text.len()).sum(),
        questions: questions().count(),
        is_labelled: questions().all(|question| question.expected.is_some()),
        method,
        parsers: entries,
        floor: floor.0,
    })
}

/// Each parser's best round for each batch.
fn time(
    work: Work,
    jobs: &[Job],
    parsers: &mut [&mut Parser],
    method: Method,
) -> Result<Vec<Option<Vec<Duration>>>> {
    let batches =
        jobs.chunks(match (work.is_interleaved(), work.is_checking() || work == Work::BY_SITE) {
            (true, _) => jobs.len(),
            (_, true) => 1,
            _ => BATCH,
        });
    let flusher = vec![1; if method.is_cold { FLUSH_LEN } else { 0 }];
    let unmeasured =
        |parser: &&mut Parser| parser.can_do(work).then(|| vec![Duration::MAX; batches.len()]);
    let mut bests: Vec<_> = parsers.iter().map(unmeasured).collect();
    for _ in 0..method.rounds {
        for (parser, bests) in parsers.iter_mut().zip(&mut bests) {
            touch_bytes(&flusher);
            for (batch, best) in batches.clone().zip(bests.iter_mut().flatten()) {
                if method.is_warm {
                    batch.iter().for_each(touch);
                }
                *best = parser.work(work, batch)?.time.min(*best);
            }
        }
    }
    Ok(bests)
}

fn touch(job: &Job) {
    job.urls.iter().chain([&job.text]).for_each(|text| touch_bytes(text.as_bytes()));
}

fn touch_bytes(bytes: &[u8]) {
    black_box(black_box(bytes).iter().step_by(16).fold(0, |all, byte| all ^ byte));
}
