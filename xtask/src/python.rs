//! Builds the Python wheel, and tests and times it as a user would install it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{existing, target_dir, tools};

const BUILD_TOOLS: &[&str] = &["maturin==1.16.0", "ruff==0.17.8"];

/// What the tests and the type checker need beside the wheel.
const TEST_TOOLS: &[&str] = &[
    "aiohttp==3.14.5",
    "datatrove[io]==0.10.1",
    "duckdb==2.0.0",
    "fastwarc==2.0.0",
    "httpx==0.29.0",
    "mypy==2.5.0",
    "pandas==3.1.2",
    "polars==2.1.0",
    "protego==0.7.0",
    "pyarrow==27.0.0",
    "pyspark[connect]==4.3.0",
    "pytest==9.2.0",
    "regex==2026.12.32",
    "requests==2.34.2",
    "scrapy==2.19.0",
    "ultimate-sitemap-parser==1.8.1",
    "warcio==1.8.2",
];

/// Run with nothing installed but the wheel.
const FIRST_USE: &str = r#"
import robotgate, sys
assert not robotgate.check("User-agent: *\nDisallow: /private", "ExampleBot", "/private/a")
rows = [row for archive in sys.argv[1:] for row in robotgate.scan(archive, "GPTBot")]
assert rows or not sys.argv[1:]
print(f"robotgate {robotgate.__version__} scanned {len(rows)} responses")
"#;

/// Spark's tests have so few rows that optimising and parallel collection only cost time.
const SHORT_JAVA_RUNS: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

/// Lints the package, then tests its wheel outside the checkout. `archives` holds real WARC files.
pub(crate) fn test(sh: &Shell, archives: Option<&Path>) -> Result<()> {
    let archives = archives.map(existing).transpose()?;
    let package = crate::root().join("std-shim/python");
    let benches = crate::root().join("benches/python");
    let config = package.join("pyproject.toml");

    let ruff = tools::venv(sh, "python-build", BUILD_TOOLS)?.join("bin/ruff");
    cmd!(sh, "{ruff} check --no-cache --config {config} {package} {benches} core/c").run()?;
    cmd!(sh, "{ruff} format --check --no-cache --config {config} {package} {benches} core/c")
        .run()?;

    // This builds the command as `cargo test` does, and so reuses that build.
    cmd!(sh, "cargo test --locked --no-run --test command").run()?;
    let command = target_dir().join("debug/robotgate");

    let outside = sh.create_temp_dir()?;
    let python = install(sh, outside.path(), "dev")?;
    let _outside = sh.push_dir(outside.path());
    let files = archives.as_ref().map_or(Ok(Vec::new()), |folder| sh.read_dir(folder))?;
    cmd!(sh, "{python} -c {FIRST_USE} {files...}").quiet().run()?;

    lend_test_tools(sh, &python)?;
    cmd!(sh, "{python} -m mypy --config-file {config} {package}/python {benches}").run()?;
    cmd!(sh, "{python} -m mypy.stubtest robotgate._native").run()?;
    let pytest = ["-B", "-m", "pytest", "-p", "no:cacheprovider", "--quiet", "--capture=no"];
    cmd!(sh, "{python} {pytest...} {package}/tests --robotgate={command} -rsfE")
        .args(archives.map(|folder| format!("--archives={}", folder.display())))
        .env("JAVA_TOOL_OPTIONS", SHORT_JAVA_RUNS)
        .run()?;
    Ok(())
}

/// Compares the package with its peers, on the `corpus` folder of a data folder.
pub(crate) fn bench_checks(sh: &Shell, data: &Path) -> Result<()> {
    run_bench(sh, &["checks.py", "sitemaps.py", "drop_in.py"], &[existing(&data.join("corpus"))?])
}

/// Times `robotgate scan` on copies of `archive`.
pub(crate) fn bench_archives(sh: &Shell, archive: &Path) -> Result<()> {
    let archive = existing(archive)?;
    tools::apt(sh, &["time"])?;
    cmd!(sh, "cargo build --locked --release -p robotgate-cli -p robotgate-benches")
        .args(["--bin", "robotgate", "--bin", "inflate"])
        .run()?;
    let programs = target_dir().join("release");
    run_bench(
        sh,
        &["archives.py"],
        &[programs.join("robotgate"), programs.join("inflate"), archive],
    )
}

/// Times and weighs `robotgate store` and `filter`, on a crawl made from a data folder's corpus.
pub(crate) fn bench_store(sh: &Shell, data: &Path) -> Result<()> {
    let corpus = existing(&data.join("corpus"))?;
    tools::apt(sh, &["time"])?;
    cmd!(sh, "cargo build --locked --release -p robotgate-cli").run()?;
    let python = tools::venv(sh, "python-test", TEST_TOOLS)?.join("bin/python");
    let paths = [target_dir().join("release/robotgate"), corpus, target_dir().join("stores")];
    Ok(cmd!(sh, "{python} -B -u benches/python/store.py {paths...}").run()?)
}

fn run_bench(sh: &Shell, scripts: &[&str], args: &[PathBuf]) -> Result<()> {
    let folder = sh.create_temp_dir()?;
    let python = install(sh, folder.path(), "release")?;
    lend_test_tools(sh, &python)?;
    for script in scripts {
        cmd!(sh, "{python} -B -u benches/python/{script} {args...}").run()?;
    }
    Ok(())
}

/// Builds the wheel and installs it in a new environment under `folder`. Returns its interpreter.
pub(crate) fn install(sh: &Shell, folder: &Path, profile: &str) -> Result<PathBuf> {
    let maturin = tools::venv(sh, "python-build", BUILD_TOOLS)?.join("bin/maturin");
    let manifest = crate::root().join("std-shim/python/Cargo.toml");
    let wheels = folder.join("wheels");
    cmd!(sh, "{maturin} build --locked --profile {profile} -m {manifest} --out {wheels}").run()?;
    let wheel = sh.read_dir(&wheels)?.pop().context("maturin built no wheel")?;

    let python = folder.join("venv/bin/python");
    cmd!(sh, "python3 -m venv {folder}/venv").run()?;
    cmd!(sh, "{python} -m pip install --quiet --no-index {wheel}").run()?;
    Ok(python)
}

/// Lets `python` import the test tools, which are too large to install on every run.
fn lend_test_tools(sh: &Shell, python: &Path) -> Result<()> {
    // Spark needs it.
    if cmd!(sh, "java -version").quiet().ignore_stderr().run().is_err() {
        tools::apt(sh, &["default-jre-headless"])?;
    }
    let lender = tools::venv(sh, "python-test", TEST_TOOLS)?.join("bin/python");
    let link = site_packages(sh, python)?.join("test-tools.pth");
    Ok(sh.write_file(link, site_packages(sh, &lender)?.as_os_str().as_encoded_bytes())?)
}

/// Where `python` keeps its packages.
pub(crate) fn site_packages(sh: &Shell, python: &Path) -> Result<PathBuf> {
    let script = "import sysconfig; print(sysconfig.get_path('purelib'))";
    Ok(cmd!(sh, "{python} -c {script}").read()?.into())
}
