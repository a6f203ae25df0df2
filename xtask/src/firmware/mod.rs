//! Runs the Cortex-M0 programs under QEMU, and holds them to their limits.

mod site;

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use self::site::{DIALECTS, Program, Site};
use crate::board::{MAX_STACK, TARGET, emulate, image_len};
use crate::{target_dir, tools};

/// For the stream, the table, `check` and the crawl delay, in all three dialects.
const MAX_FLASH: u64 = 13_600;

/// For the stream alone, built for each one of the [`DIALECTS`].
const MAX_STREAM_FLASH: [u64; 3] = [9_250, 7_700, 7_850];

pub(crate) fn run(sh: &Shell) -> Result<()> {
    tools::rust_target(sh, TARGET)?;
    cargo(sh, "clippy").args(["--", "-D", "warnings"]).run()?;
    cargo(sh, "build").run()?;
    see_the_link_fail(sh)?;
    println!("panic paths: none, and the link fails when one is added");

    let baseline = image_len(sh, &path_of(Program::Baseline))?;
    try_out(sh, Program::Crawler, 0..DIALECTS.len(), baseline, MAX_FLASH)?;
    for (dialect, name) in DIALECTS.iter().enumerate() {
        let build = cargo(sh, "build").args(["--quiet", "--bin", "streamer"]);
        build.env("RUSTFLAGS", format!("--cfg robotgate_dialect={name:?}")).run()?;
        try_out(sh, Program::Streamer, dialect..dialect + 1, baseline, MAX_STREAM_FLASH[dialect])?;
    }
    test_without_short_cuts(sh)
}

fn path_of(program: Program) -> PathBuf {
    target_dir().join(TARGET).join("firmware").join(format!("{program:?}").to_lowercase())
}

/// Runs `program` on each site in each of `dialects`, and weighs it against the baseline's image.
fn try_out(
    sh: &Shell,
    program: Program,
    dialects: Range<usize>,
    baseline: u64,
    max_flash: u64,
) -> Result<()> {
    let flash = image_len(sh, &path_of(program))? - baseline;
    let mut stack = 0;
    for site in [Site::fitting(), Site::overflowing()] {
        for dialect in dialects.clone() {
            stack = stack.max(crawl(sh, program, &site, dialect)?);
        }
    }
    println!("{program:?} answered right in {}", DIALECTS[dialects].join(", "));
    println!("  flash: {flash} bytes, of at most {max_flash}");
    println!("  stack: {stack} bytes, of under {MAX_STACK}");
    ensure!(flash <= max_flash, "the program takes too much flash");
    ensure!(stack < MAX_STACK, "the program takes too much stack");
    Ok(())
}

/// Runs core's tests on the host, through the code that a microcontroller gets.
fn test_without_short_cuts(sh: &Shell) -> Result<()> {
    let test = cmd!(sh, "cargo test --quiet --locked -p robotgate-core --tests");
    Ok(test.env("RUSTFLAGS", "--cfg robotgate_tiny").run()?)
}

fn cargo<'s>(sh: &'s Shell, verb: &str) -> Cmd<'s> {
    cmd!(sh, "cargo {verb} --locked -p robotgate-firmware --profile firmware --target {TARGET}")
}

/// Shows that a link which succeeds proves something.
fn see_the_link_fail(sh: &Shell) -> Result<()> {
    let build = cargo(sh, "build").args(["--bin", "no-panic", "--features", "stray-panic"]);
    let errors = build.ignore_status().read_stderr()?;
    ensure!(
        errors.contains("undefined symbol: a_panic_path_is_reachable"),
        "the link did not refuse a panic path:\n{errors}"
    );
    Ok(())
}

/// Checks all that the program prints about `site`, and returns its peak stack.
fn crawl(sh: &Shell, program: Program, site: &Site, dialect: usize) -> Result<u64> {
    let folder = sh.create_temp_dir()?;
    let _folder = sh.push_dir(folder.path());
    sh.write_file("robots.txt", &site.robots)?;
    sh.write_file("job.txt", site.job(dialect))?;
    let (answers, stack) = emulate(sh, &path_of(program))?;
    let expected = site.expected_output(program, dialect);
    let name = site.name;
    ensure!(answers == expected, "for {name}, it printed\n{answers}\nin place of\n{expected}");
    Ok(stack)
}
