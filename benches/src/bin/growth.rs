//! Shows what the ordinary calls cost and how costs grow, in instructions, which callgrind counts
//! the same on any run.
//!
//! It fails if a count exceeds its budget, or a ratio its bound.

use std::cell::RefCell;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use robotgate::{Agent, Dialect, Options, Rules, TableStorage, check_with};
use robotgate_benches::corpus::{AGENT, Corpus, Sample, synthetic};
use robotgate_benches::heap::{self, Counting};
use robotgate_benches::markdown_table;
use robotgate_benches::work::{Job, Work, path_of};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Count instructions, to show how costs grow with rules, file size and dialect
#[derive(clap::Parser)]
#[command(bin_name = "cargo xtask growth")]
struct Args {
    /// The files on which the dialects are compared [default: synthetic]
    #[arg(long, value_name = "PATH")]
    corpus: Option<PathBuf>,
    /// Be the process that callgrind watches
    #[arg(long, hide = true)]
    watched: bool,
}

/// Two pieces of work, and the most that the second may cost for each unit that the first does.
struct Pair<'a> {
    title: String,
    works: [Box<dyn Fn() + 'a>; 2],
    bound: f64,
}

impl<'a> Pair<'a> {
    fn new<T, F: Fn() + 'a>(
        title: String,
        bound: f64,
        sides: [T; 2],
        work: impl Fn(T) -> F,
    ) -> Self {
        Self { title, bound, works: sides.map(|side| Box::new(work(side)) as _) }
    }
}

type Parse = fn(&Job, &Agent, &Options);
type Pattern = fn(&mut Rng) -> String;

thread_local! {
    /// Callgrind counts an instruction for each byte of a table that is made or moved.
    static STORAGE: RefCell<TableStorage<{ 1 << 15 }>> = const { RefCell::new(TableStorage::new()) };
}

const PARSERS: [(&str, Parse); 3] = [
    ("check", |job, agent, options| {
        black_box(check_with(&job.text, agent, &job.urls[0], options).is_allowed());
    }),
    ("TableStorage::parse", |job, agent, options| {
        STORAGE.with_borrow_mut(|it| _ = black_box(&it.parse_with(&job.text, agent, options)));
    }),
    ("Rules::parse", |job, agent, options| {
        black_box(&Rules::parse_with(&job.text, agent, options));
    }),
];

const INDEXING: (&str, Parse) = ("Rules::parse and prepare", |job, agent, options| {
    black_box(&Rules::parse_with(&job.text, agent, options)).prepare();
});

/// The most instructions that each call may take for a synthetic file, on x86-64 with the minimum
/// Rust version. They are 2% above what was measured.
const BUDGETS: [(&str, Parse, usize); 6] = [
    (PARSERS[0].0, PARSERS[0].1, 6920),
    (PARSERS[1].0, PARSERS[1].1, 7450),
    (PARSERS[2].0, PARSERS[2].1, 10_240),
    ("Rules, a visit of 1", visit::<1>, 10_750),
    ("Rules, a visit of 100", visit::<100>, 81_760),
    ("TableStorage, a visit of 100", visit_by_table, 81_970),
];

fn visit<const URLS: usize>(job: &Job, agent: &Agent, options: &Options) {
    let rules = Rules::parse_with(&job.text, agent, options);
    black_box(job.urls[..URLS].iter().filter(|url| rules.is_allowed(url)).count());
}

fn visit_by_table(job: &Job, agent: &Agent, options: &Options) {
    STORAGE.with_borrow_mut(|storage| {
        let table = storage.parse_with(&job.text, agent, options);
        black_box(job.urls.iter().filter(|url| table.is_allowed(url)).count());
    });
}

fn main() -> Result<()> {
    let args = <Args as clap::Parser>::parse();
    let agent = Agent::new(AGENT)?;
    let samples = Corpus::open(args.corpus.as_deref())?.samples;
    let works = [Work::ParseAndCheck, Work::CheckPaths, Work::CheckUrls];
    let [files, paths, urls] = works.map(|work| work.jobs(&samples));
    // The larger is nearly at the size limit.
    let sizes = [1700, 17_000].map(|count| generated(count, synthetic::pattern));

    let mut pairs = by_rule_count(agent);
    // Building an index sorts the rules, and only the larger file needs an automaton.
    let bounded = PARSERS.map(|parser| (parser, 13.0)).into_iter().chain([(INDEXING, 16.0)]);
    for ((name, parse), bound) in bounded {
        let work = |job| move || parse(job, &agent, &Options::new());
        pairs.push(Pair::new(format!("{name}, ten times the file"), bound, sizes.each_ref(), work));
    }
    for dialect in [Dialect::Strict, Dialect::Google] {
        pairs.extend(by_dialect(agent, dialect, &files, [("paths", &paths), ("URLs", &urls)]));
    }
    let visited = sites()?;
    if args.watched {
        for (_, call, _) in BUDGETS {
            counted(&|| visited.iter().for_each(|job| call(job, &agent, &Options::new())));
        }
        pairs.iter().flat_map(|pair| &pair.works).for_each(|work| counted(work));
        return Ok(());
    }

    let counts = count_instructions()?;
    let (totals, counts) = counts.split_at_checked(BUDGETS.len()).context("too few counts")?;
    let mut results: Vec<_> = pairs
        .iter()
        .zip(counts.as_chunks().0)
        .map(|(pair, &counts)| (pair.title.as_str(), counts, pair.bound))
        .collect();
    ensure!(results.len() == pairs.len(), "callgrind counted too few pieces of work");
    let peaks =
        sizes.each_ref().map(|job| heap::measure(|| INDEXING.1(job, &agent, &Options::new())));
    results.push(("peak heap in bytes, ten times the file", peaks, 12.0));
    report_budgets(totals, visited.len()).and(report_ratios(&results))
}

/// Synthetic files, with a hundred whole URLs each.
fn sites() -> Result<Vec<Job>> {
    let mut rng = Rng::with_seed(3);
    let site = |sample: Sample| synthetic::with_urls(&mut rng, sample.name, sample.text, 100);
    let samples: Vec<_> = Corpus::open(None)?.samples.into_iter().take(500).map(site).collect();
    Ok(Work::VisitOfHundred.jobs(&samples))
}

fn by_rule_count(agent: Agent) -> Vec<Pair<'static>> {
    let kinds: [(_, Pattern); 2] =
        [("literal", synthetic::literal_pattern), ("wildcard", synthetic::wildcard_pattern)];
    let pair = |(kind, pattern)| {
        let title = format!("Rules::is_allowed, 100 to 10,000 {kind} rules");
        let [few, many] = [100, 10_000].map(|count| generated(count, pattern));
        // The smaller file's rules begin the larger one, so its URLs suit both.
        let many = Job { urls: few.urls.clone(), ..many };
        Pair::new(title, 3.0, [few, many], |job| checks(&[job], agent, Options::new()))
    };
    kinds.map(pair).into()
}

fn by_dialect<'a>(
    agent: Agent,
    dialect: Dialect,
    files: &'a [Job],
    questions: [(&str, &[Job]); 2],
) -> Vec<Pair<'a>> {
    let sides = [Options::new(), Options::new().with_dialect(dialect)];
    let parsing = PARSERS.map(|(name, parse)| {
        let work = |options| move || files.iter().for_each(|job| parse(job, &agent, &options));
        Pair::new(format!("{name}, {dialect} dialect"), 1.2, sides, work)
    });
    let checking = questions.map(|(kind, jobs)| {
        let title = format!("Rules::is_allowed on {kind}, {dialect} dialect");
        Pair::new(title, 1.2, sides, |options| checks(jobs, agent, options))
    });
    parsing.into_iter().chain(checking).collect()
}

/// The work of checking each job's URLs against its prepared rules.
fn checks(jobs: &[Job], agent: Agent, options: Options) -> impl Fn() + use<> {
    let prepare = |job: &Job| {
        let rules = Rules::parse_with(&job.text, &agent, &options);
        rules.prepare();
        (rules, job.urls.clone())
    };
    let prepared: Vec<_> = jobs.iter().map(prepare).collect();
    move || {
        for (rules, urls) in &prepared {
            black_box(urls.iter().filter(|url| rules.is_allowed(url)).count());
        }
    }
}

/// A star group of `count` rules, and a thousand paths.
fn generated(count: usize, pattern: Pattern) -> Job {
    let mut rng = Rng::with_seed(1);
    let rules = (0..count).map(|_| format!("Disallow: {}\n", pattern(&mut rng)));
    let text: String = ["User-agent: *\n".to_owned()].into_iter().chain(rules).collect();
    let sample = synthetic::with_urls(&mut Rng::with_seed(2), String::new(), text.into(), 1000);
    Job::new(&sample, sample.questions.iter().map(|question| path_of(&question.url)))
}

/// Callgrind counts inside this function only, and writes a file after each call.
#[inline(never)]
fn counted(work: &dyn Fn()) {
    work();
    // Keeps the call above from becoming a jump, after which callgrind would not see a return.
    black_box(());
}

fn count_instructions() -> Result<Vec<usize>> {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/callgrind");
    if dir.exists() {
        fs::remove_dir_all(&dir)?;
    }
    fs::create_dir_all(&dir)?;
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--toggle-collect=growth::counted"])
        .arg("--dump-after=growth::counted")
        .arg(format!("--callgrind-out-file={}/out", dir.display()))
        .args(env::args_os().chain(["--watched".into()]))
        .status()
        .context("cannot start valgrind")?;
    ensure!(status.success(), "the run under callgrind failed");
    let dumps =
        (1..).map_while(|number| fs::read_to_string(dir.join(format!("out.{number}"))).ok());
    let total = |dump: String| {
        let total = dump.lines().find_map(|line| line.strip_prefix("totals: "));
        Ok(total.context("a callgrind file has no total")?.parse()?)
    };
    dumps.map(total).collect()
}

fn report_budgets(totals: &[usize], files: usize) -> Result<()> {
    let results =
        BUDGETS.iter().zip(totals).map(|(&(name, _, most), all)| (name, all / files, most));
    let row = |(name, count, most): (&str, usize, usize)| {
        vec![name.into(), count.to_string(), most.to_string()]
    };
    let headings = ["instructions for a file", "count", "budget"];
    println!("{}\n", markdown_table(headings, results.clone().map(row)));
    if cfg!(target_arch = "x86_64") {
        ensure!(
            results.clone().all(|(_, count, most)| count <= most),
            "a count exceeds its budget"
        );
    } else {
        println!("Skipped the budgets, which are for x86-64.\n");
    }
    Ok(())
}

#[expect(clippy::cast_precision_loss, reason = "counts stay far below 2^52")]
fn report_ratios(results: &[(&str, [usize; 2], f64)]) -> Result<()> {
    let ratio = |[first, second]: [usize; 2]| second as f64 / first as f64;
    let rows = results.iter().map(|&(title, counts, bound)| {
        let [first, second] = counts.map(|count| count.to_string());
        vec![title.into(), first, second, format!("{:.2}", ratio(counts)), format!("{bound:.1}")]
    });
    println!("{}", markdown_table(["instructions", "from", "to", "ratio", "bound"], rows));
    let is_within = results.iter().all(|&(_, counts, bound)| ratio(counts) <= bound);
    ensure!(is_within, "a ratio exceeds its bound");
    Ok(())
}
