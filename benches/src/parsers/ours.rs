//! robotgate's entry points.

use std::cell::RefCell;
use std::hint::black_box;

use robotgate::{Rules, Stream, Table, TableStorage, check_with};

use super::{Adapter, Trial};
use crate::work::{Job, LARGE};

thread_local! {
    /// Room for the rules of any file within the size limit.
    static STORAGE: RefCell<TableStorage<{ 1 << 16 }>> = const { RefCell::new(TableStorage::new()) };
}

/// robotgate's entry points.
pub const OURS: [Adapter; 5] = [
    Adapter {
        name: "robotgate check",
        keeps_rules: false,
        run: |text, trial| {
            let (agent, options) = (trial.agent, trial.options);
            trial.ask(|url| check_with(text, &agent, url, &options).is_allowed());
        },
        interleave: None,
    },
    // One real file in a hundred has more rules, and is read again for each check.
    Adapter {
        name: "robotgate Table<256>",
        keeps_rules: true,
        run: |text, trial| {
            let table = Table::<256>::parse_with(text, &trial.agent, &trial.options);
            trial.ask(|url| table.is_allowed(url));
        },
        interleave: Some(|jobs, trial| {
            let tables: Vec<_> = jobs
                .iter()
                .map(|job| Table::<256>::parse_with(&job.text, &trial.agent, &trial.options))
                .collect();
            trial.ask_in_turn(jobs, &tables, |table, url| table.is_allowed(url));
        }),
    },
    Adapter {
        name: "robotgate TableStorage",
        keeps_rules: true,
        run: |text, trial| {
            STORAGE.with_borrow_mut(|storage| {
                let table = storage.parse_with(text, &trial.agent, &trial.options);
                trial.ask(|url| table.is_allowed(url));
            });
        },
        interleave: Some(|jobs, trial| {
            // One for each site cannot have room for any file. 1,024 is enough for all but a few.
            if parse_all(jobs, trial).iter().all(|rules| rules.len() <= LARGE) {
                interleave_storages::<LARGE>(jobs, trial);
            } else {
                interleave_storages::<1024>(jobs, trial);
            }
        }),
    },
    RULES,
    Adapter {
        name: "robotgate Rules, prepared",
        keeps_rules: true,
        run: |text, trial| {
            let rules = Rules::parse_with(text, &trial.agent, &trial.options);
            rules.prepare();
            trial.ask(|url| rules.is_allowed(url));
        },
        interleave: Some(|jobs, trial| {
            let rules = parse_all(jobs, trial);
            rules.iter().for_each(Rules::prepare);
            trial.ask_in_turn(jobs, &rules, |rules, url| rules.is_allowed(url));
        }),
    },
];

/// The ordinary entry point. Its index is built during the checks, and is timed with them.
pub const RULES: Adapter = Adapter {
    name: "robotgate Rules",
    keeps_rules: true,
    run: |text, trial| {
        let rules = Rules::parse_with(text, &trial.agent, &trial.options);
        trial.ask(|url| rules.is_allowed(url));
    },
    interleave: Some(|jobs, trial| {
        let rules = parse_all(jobs, trial);
        trial.ask_in_turn(jobs, &rules, |rules, url| rules.is_allowed(url));
    }),
};

fn interleave_storages<const N: usize>(jobs: &[Job], trial: &mut Trial<'_>) {
    let mut storages = vec![TableStorage::<N>::new(); jobs.len()];
    let tables: Vec<_> = (storages.iter_mut().zip(jobs))
        .map(|(storage, job)| storage.parse_with(&job.text, &trial.agent, &trial.options))
        .collect();
    trial.ask_in_turn(jobs, &tables, |table, url| table.is_allowed(url));
}

fn parse_all(jobs: &[Job], trial: &Trial<'_>) -> Vec<Rules> {
    jobs.iter().map(|job| Rules::parse_with(&job.text, &trial.agent, &trial.options)).collect()
}

/// The stream, with a buffer that holds any file's rules. It is made for small devices, not speed.
pub const STREAM: Adapter = Adapter {
    name: "robotgate Stream",
    keeps_rules: true,
    run: |text, trial| {
        let mut buffer = vec![0; text.len() + Stream::MIN_BUFFER];
        if let Ok(mut stream) = Stream::new_with(&mut buffer, &trial.agent, &trial.options) {
            stream.feed(text, |_| {});
            let kept = stream.finish(|_| {});
            trial.ask(|url| kept.is_allowed(url));
        }
    },
    interleave: None,
};

/// No parser, but the least that one could do: it finds each line's end, and reads each URL once.
pub const FLOOR: Adapter = Adapter {
    name: "floor: lines and URLs only",
    keeps_rules: true,
    run: |text, trial| {
        memchr::memchr_iter(b'\n', text.as_bytes()).for_each(|end| _ = black_box(end));
        trial.ask(|url| memchr::memchr(b'#', url.as_bytes()).is_none());
    },
    interleave: None,
};
