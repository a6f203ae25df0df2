//! The project's chores, run as `cargo xtask <name>`.

mod adapters;
mod api;
mod bench;
mod board;
mod c;
#[path = "../../core/tests/cases/mod.rs"]
mod cases;
mod coverage;
mod cross;
mod firmware;
mod fuzz;
mod licences;
mod minimum;
mod node;
mod package;
mod python;
mod servers;
mod tester;
mod tidy;
mod tools;
mod wasm;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use xshell::Shell;

/// The crates that go to crates.io, each after those that it depends on.
const PUBLISHED: [&str; 3] = ["robotgate-core", "robotgate", "robotgate-cli"];

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure the cost of a cache hit, and the memory of a million origins
    BenchCache(bench::Forwarded),
    /// Time the diff on real and on costly files, and check `lint --fix` on a data folder
    BenchAnalysis(bench::Forwarded),
    /// Time lint on the 500 KiB files that cost it most
    BenchLint(bench::Forwarded),
    /// Compare robotgate with other parsers for speed, memory, panics and verdicts
    Compare(bench::Forwarded),
    /// Count instructions, to hold costs to their budgets and show how they grow
    Growth(bench::Forwarded),
    /// Time hostile inputs through every entry point and peer
    Worst(bench::Forwarded),
    /// Score any parser on the conformance suite, or hold robotgate to a folder of labelled data
    Conform(bench::Forwarded),
    /// Check the C library's header, and test the library on this machine and on a Cortex-M0
    C(c::Args),
    /// Run core's tests in its wasm forms, and under QEMU on aarch64 and s390x
    Cross,
    /// Run the Cortex-M0 program under QEMU, and hold it to its flash, stack and no-panic limits
    Firmware,
    /// Test the client against nginx and an FTP server, started on loopback
    Servers,
    /// Lint the Python package and test its wheel, with Scrapy and Spark
    Python {
        /// A folder of real WARC archives. Without one, the tests that need it are skipped
        archives: Option<PathBuf>,
    },
    /// Compare the Python package with Protego, urllib and ultimate-sitemap-parser
    BenchPython {
        /// The data folder that `conform` takes
        data: PathBuf,
    },
    /// Time `robotgate scan` against inflating alone and against other readers
    BenchArchives {
        /// A Common Crawl robots.txt archive
        archive: PathBuf,
    },
    /// Time and weigh `robotgate store` and `filter` on 1 and 10 million origins
    BenchStore {
        /// The data folder that `conform` takes
        data: PathBuf,
    },
    /// Build the tester page, and serve it on loopback
    Tester(tester::Args),
    /// Run the fuzz targets
    Fuzz(fuzz::Args),
    /// Measure how many of core's lines the tests run, and fail under 95%
    Coverage,
    /// Check each feature alone on the minimum Rust version
    Minimum,
    /// Compare the public Rust API with its snapshots
    Api(api::Args),
    /// Check the licences of all Rust dependencies
    Licences,
    /// Package the crates, and use them from outside the checkout
    Package,
    /// Run rustfmt, clippy and rustdoc, with warnings denied
    Tidy,
    /// Build, test or time the npm package
    #[command(subcommand)]
    Wasm(wasm::Task),
}

fn main() -> Result<()> {
    let task = Task::parse();
    let sh = Shell::new()?;
    sh.change_dir(root());
    match task {
        Task::BenchCache(args) => bench::run(&sh, "cache", "cache", &args),
        Task::BenchAnalysis(args) => bench::run(&sh, "analysis", "", &args),
        Task::BenchLint(args) => bench::run(&sh, "lint", "", &args),
        Task::C(args) => c::run(&sh, &args),
        Task::Cross => cross::run(&sh),
        Task::Firmware => firmware::run(&sh),
        Task::Servers => servers::run(&sh),
        Task::Python { archives } => python::test(&sh, archives.as_deref()),
        Task::BenchPython { data } => python::bench_checks(&sh, &data),
        Task::BenchArchives { archive } => python::bench_archives(&sh, &archive),
        Task::BenchStore { data } => python::bench_store(&sh, &data),
        Task::Tester(args) => tester::run(&sh, &args),
        Task::Compare(args) => adapters::compare(&sh, &args),
        Task::Growth(args) => {
            tools::apt(&sh, &["valgrind"])?;
            // The counts depend on the compiler, so one fixed release builds it.
            let sh = minimum::shell(&sh)?;
            sh.set_var(bench::PROFILE, "untimed");
            bench::run(&sh, "growth", "", &args)
        }
        Task::Worst(args) => bench::run(&sh, "worst", "peers", &args),
        Task::Conform(args) => adapters::conform(&sh, &args),
        Task::Fuzz(args) => fuzz::run(&sh, &args),
        Task::Coverage => coverage::run(&sh),
        Task::Minimum => minimum::check(&sh),
        Task::Api(args) => api::run(&sh, &args),
        Task::Licences => licences::check(&sh),
        Task::Package => package::run(&sh),
        Task::Tidy => tidy::run(&sh),
        Task::Wasm(task) => wasm::run(&sh, &task),
    }
}

/// The top of the repository.
fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is inside the repository")
}

/// Where cargo builds.
fn target_dir() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// `path` as the caller meant it, for use from any folder.
fn existing(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
}
