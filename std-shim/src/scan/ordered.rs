//! Runs jobs on several threads, and hands on their results in the jobs' order.
//!
//! rayon is not used: it cannot stream results in order from an endless list in bounded memory.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

/// How many results a job may get ahead of the consumer. This is what bounds memory.
const BACKLOG: usize = 64;

/// Takes one result of a job. `Break` means that no more are wanted.
pub type Emit<'a, T> = &'a mut dyn FnMut(T) -> ControlFlow<()>;

/// Runs `work` on every job and `consume` on every result, until `consume` fails.
pub fn run<J, T: Send, E>(
    threads: NonZero<usize>,
    mut jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J, Emit<'_, T>) -> ControlFlow<()> + Sync,
    mut consume: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    if threads.get() == 1 {
        let mut outcome = Ok(());
        let mut emit = |result| {
            outcome = consume(result);
            go_on_if(outcome.is_ok())
        };
        let _ = jobs.try_for_each(|job| work(job, &mut emit));
        return outcome;
    }

    // Each job has its own channel, and the channels queue up in the order of the jobs.
    let (queue, channels) = mpsc::sync_channel(2 * threads.get());
    let jobs = Mutex::new(jobs.fuse());
    let (jobs, work) = (&jobs, &work);
    thread::scope(|scope| {
        for queue in vec![queue; threads.get()] {
            let take_job = move || {
                let mut jobs = jobs.lock().ok()?;
                let job = jobs.next()?;
                let (results, channel) = mpsc::sync_channel(BACKLOG);
                queue.send(channel).ok().map(|()| (job, results))
            };
            scope.spawn(move || {
                while let Some((job, results)) = take_job() {
                    work(job, &mut |result| go_on_if(results.send(result).is_ok()))?;
                }
                ControlFlow::Continue(())
            });
        }
        channels.into_iter().flatten().try_for_each(consume)
    })
}

fn go_on_if(is_wanted: bool) -> ControlFlow<()> {
    if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn collect_until(
        threads: usize,
        jobs: impl Iterator<Item = u32> + Send,
        end: usize,
    ) -> Vec<u32> {
        let mut seen = Vec::new();
        let work = |job, emit: Emit<'_, u32>| (job * 50..(job + 1) * 50).try_for_each(emit);
        let outcome = run(NonZero::new(threads).unwrap(), jobs, work, |result| {
            seen.push(result);
            if seen.len() == end { Err(()) } else { Ok(()) }
        });
        assert_eq!(outcome.is_err(), seen.len() == end);
        seen
    }

    #[test]
    fn results_keep_their_order() {
        for threads in [1, 2, 7] {
            assert!(collect_until(threads, 0..40, usize::MAX).into_iter().eq(0..2000));
        }
    }

    #[test]
    fn a_failing_consumer_stops_endless_jobs() {
        for threads in [1, 2, 7] {
            assert!(collect_until(threads, 0.., 120).into_iter().eq(0..120));
        }
    }
}
