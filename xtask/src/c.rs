//! Checks the C library as its users meet it: through its header, CMake and pkg-config.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::cases::Case;
use crate::{board, existing, root, target_dir, tools};

const HEADER: &str = "core/c/include/robotgate.h";
const WARNINGS: [&str; 5] = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"];
const VALGRIND: [&str; 3] = ["--quiet", "--error-exitcode=1", "--leak-check=full"];

/// How many times the instructions of a visit in Rust one through C may take.
const MAX_OVERHEAD: f64 = 1.10;

/// What each example prints.
const EXAMPLE_OUTPUT: &str = "nothing stored\n/hats is allowed\n/cart is disallowed\n\
    loaded\n/hats is allowed\n/cart is disallowed\nwrites to flash:\n4\n";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The data folder that `conform` takes
    data: Option<PathBuf>,
    /// Only rewrite the header, after a change that was meant
    #[arg(long)]
    update: bool,
    /// Also time a visit through C against one in Rust
    #[arg(long, requires = "data")]
    time: bool,
}

pub(crate) fn run(sh: &Shell, args: &Args) -> Result<()> {
    tools::apt(
        sh,
        &["cbindgen-web", "clang", "clang-tidy", "cmake", "g++", "pkgconf", "valgrind"],
    )?;
    let header = generate_header(sh)?;
    if args.update {
        return Ok(sh.write_file(HEADER, header)?);
    }
    ensure!(sh.read_file(HEADER)? == header, "the header is stale: run `cargo xtask c --update`");
    lint(sh)?;

    let outside = sh.create_temp_dir()?;
    let outside = outside.path();
    let prefix = install(sh, outside, None)?;
    run_examples(sh, outside, &prefix)?;
    cmd!(sh, "cp -r core/c/tests {outside}").quiet().run()?;
    let programs = outside.join("programs");
    cmd!(sh, "cmake -S {outside}/tests -B {programs} -DCMAKE_PREFIX_PATH={prefix}").read()?;
    cmd!(sh, "cmake --build {programs}").read()?;
    cmd!(sh, "valgrind {VALGRIND...} {programs}/api").quiet().run()?;
    println!("api: passed, and clean under valgrind");
    run_shared_cases(sh, &programs.join("answer"))?;

    run_on_boards(sh, outside)?;
    run_in_wasmtime(sh)?;
    let Some(data) = &args.data else {
        println!("skipped, since no data folder was given: the labelled verdicts, and the visits");
        return Ok(());
    };
    let data = existing(data)?;
    cmd!(sh, "cargo run --quiet --locked -p robotgate-benches --bin jobs {data} {outside}")
        .run()?;
    let (all, some) = (outside.join("all"), outside.join("some"));
    println!("every case and corpus question:");
    cmd!(sh, "{programs}/verdicts").stdin(sh.read_binary_file(all)?).quiet().run()?;
    println!("every case, and one file in a hundred, under valgrind:");
    let checked = cmd!(sh, "valgrind {VALGRIND...} {programs}/verdicts");
    checked.stdin(sh.read_binary_file(some)?).quiet().run()?;
    compare_visits(sh, outside, &programs.join("visit"), args.time)
}

fn run_shared_cases(sh: &Shell, answer: &Path) -> Result<()> {
    for case in Case::all() {
        let headers = case.headers.iter().flat_map(|(name, value)| [name, value]);
        let (agent, status) = (&case.agent, case.status.to_string());
        let found = cmd!(sh, "{answer} {agent} {status} {headers...}").stdin(case.body()).read()?;
        let (outcome, is_allowed) = case.expected(false);
        let expected =
            if case.error.is_some() { "refused".into() } else { format!("{outcome} {is_allowed}") };
        ensure!(found == expected, "C answers `{found}` to {case:?}");
    }
    println!("the cases of every front end: all {} agree", Case::all().count());
    Ok(())
}

fn generate_header(sh: &Shell) -> Result<String> {
    // Debian's cbindgen knows only the spelling from before Rust 2024.
    let copy = sh.create_temp_dir()?;
    for file in sh.read_dir("core/c/src")? {
        let source = sh.read_file(&file)?.replace("#[unsafe(no_mangle)]", "#[no_mangle]");
        sh.write_file(copy.path().join(file.file_name().context("a file has no name")?), source)?;
    }
    let source = copy.path().join("lib.rs");
    Ok(cmd!(sh, "cbindgen --quiet --config core/c/cbindgen.toml {source}").read()? + "\n")
}

fn lint(sh: &Shell) -> Result<()> {
    for compiler in ["gcc", "clang"] {
        for language in [["-xc", "-std=c99"], ["-xc++", "-std=c++17"]] {
            cmd!(sh, "{compiler} {language...} {WARNINGS...} -fsyntax-only -include {HEADER} -")
                .stdin("")
                .quiet()
                .run()?;
        }
    }
    let _folder = sh.push_dir("core/c");
    let tests = ["answer", "api", "jobs", "verdicts", "visit", "board/start"]
        .map(|it| format!("tests/{it}.c"));
    cmd!(sh, "clang-tidy --quiet examples/device.c {tests...} -- -Iinclude").quiet().run()?;
    println!("header: up to date, and clean as C99 and C++17");
    Ok(())
}

/// Installs the library for `target`, or for this machine, and returns its prefix.
fn install(sh: &Shell, outside: &Path, target: Option<&str>) -> Result<PathBuf> {
    let prefix = outside.join(target.unwrap_or("host"));
    let (build, cargo_dir) = (prefix.join("build"), target_dir());
    let target = target.map(|target| format!("-DROBOTGATE_TARGET={target}"));
    cmd!(sh, "cmake -S core/c -B {build} -DROBOTGATE_CARGO_DIR={cargo_dir} {target...}")
        .arg("-DCMAKE_INSTALL_LIBDIR=lib")
        .read()?;
    cmd!(sh, "cmake --build {build}").read()?;
    cmd!(sh, "cmake --install {build} --prefix {prefix}").read()?;
    Ok(prefix)
}

/// Runs the Rust example, and the C example as C and as C++, built through pkg-config.
fn run_examples(sh: &Shell, outside: &Path, prefix: &Path) -> Result<()> {
    let rust = cmd!(sh, "cargo run --quiet --locked -p robotgate-core --example device");
    expect_example(&(rust.read()? + "\n"))?;
    let libraries = prefix.join("lib");
    let flags = cmd!(sh, "pkg-config --cflags --libs robotgate");
    let flags = flags.env("PKG_CONFIG_PATH", libraries.join("pkgconfig")).read()?;
    for (compiler, standard) in [("gcc", "-std=c99"), ("g++", "-std=c++17")] {
        cmd!(
            sh,
            "{compiler} {standard} {WARNINGS...} core/c/examples/device.c -o {outside}/device"
        )
        .args(flags.split_whitespace())
        .quiet()
        .run()?;
        let example = cmd!(sh, "{outside}/device").env("LD_LIBRARY_PATH", &libraries);
        expect_example(&(example.read()? + "\n"))?;
    }
    println!("examples: the same in Rust, C and C++");
    Ok(())
}

fn expect_example(printed: &str) -> Result<()> {
    ensure!(printed == EXAMPLE_OUTPUT, "an example printed\n{printed}\nand not\n{EXAMPLE_OUTPUT}");
    Ok(())
}

fn run_in_wasmtime(sh: &Shell) -> Result<()> {
    const TARGET: &str = "wasm32-unknown-unknown";
    tools::rust_target(sh, TARGET)?;
    cmd!(sh, "cargo build --quiet --locked -p robotgate-c --profile wasm --target {TARGET}")
        .run()?;
    let module = target_dir().join(TARGET).join("wasm/robotgate_c.wasm");
    let python = tools::venv(sh, "wasmtime", &["wasmtime==51.0.0"])?.join("bin/python");
    cmd!(sh, "{python} core/c/tests/host.py {module}").quiet().read()?;
    println!("wasm: {} bytes, with no imports, ran in wasmtime", module.metadata()?.len());
    Ok(())
}

fn run_on_boards(sh: &Shell, outside: &Path) -> Result<()> {
    let example = link(sh, outside, board::TARGET, &["--target=thumbv6m-none-eabi"])?;
    let (printed, stack) = board::emulate(sh, &example)?;
    expect_example(&printed)?;
    println!("the example ran on the Cortex-M0, with {stack} bytes of stack");
    ensure!(stack < board::MAX_STACK, "the example takes too much stack");
    let riscv = ["--target=riscv32-none-elf", "-march=rv32imc", "-mabi=ilp32"];
    link(sh, outside, "riscv32imc-unknown-none-elf", &riscv).map(drop)
}

/// Links the example for a board, alone and with every function of the library.
///
/// Nothing defines `malloc` or `robotgate_panic`, so a heap or a panic path would fail the link.
fn link(sh: &Shell, outside: &Path, target: &str, c_target: &[&str]) -> Result<PathBuf> {
    tools::rust_target(sh, target)?;
    let prefix = install(sh, outside, Some(target))?;
    let (sources, linker) = (root().join("core/c"), board::rust_tool(sh, "rust-lld")?);
    let _folder = sh.push_dir(&prefix);
    cmd!(sh, "clang {c_target...} -std=c99 {WARNINGS...} -Oz -ffreestanding -Iinclude -c")
        .arg(format!("-I{}/tests/board", sources.display()))
        .args(["examples/device.c", "tests/board/start.c"].map(|file| sources.join(file)))
        .quiet()
        .run()?;
    let header = sh.read_file("include/robotgate.h")?;
    let functions = header.split([' ', '*']).filter_map(|word| word.split_once('('));
    let functions = functions.filter(|(name, _)| name.starts_with("robotgate_"));
    let every_function = functions.map(|(name, _)| format!("--undefined={name}")).collect();
    let mut sizes = Vec::new();
    for (name, more) in [("example", Vec::new()), ("whole", every_function)] {
        cmd!(sh, "{linker} -flavor gnu --gc-sections -T {sources}/tests/board/link.ld {more...}")
            .args(["start.o", "device.o", "lib/librobotgate.a", "-o", name])
            .quiet()
            .run()?;
        sizes.push(board::image_len(sh, &prefix.join(name))?);
    }
    ensure!(sizes[1] > sizes[0], "the linker did not take every function");
    println!("{target}: images of {} bytes for the example, {} with all", sizes[0], sizes[1]);
    Ok(prefix.join("example"))
}

/// Holds a visit of up to 100 URLs through C to the same through `TableStorage`.
fn compare_visits(sh: &Shell, outside: &Path, in_c: &Path, is_timed: bool) -> Result<()> {
    cmd!(sh, "cargo build --quiet --locked -p robotgate-c --profile c --example visit").run()?;
    let in_rust = target_dir().join("c/examples/visit");
    let jobs = sh.read_binary_file(outside.join("visits"))?;
    let count = |program: &Path| {
        let printed = cmd!(sh, "valgrind --quiet --tool=callgrind --toggle-collect=*visit_all*")
            .arg(format!("--callgrind-out-file={}/counts", outside.display()))
            .args([program, Path::new("1")])
            .stdin(&jobs)
            .read()?;
        let counts = sh.read_file(outside.join("counts"))?;
        let total = counts.lines().find_map(|line| line.strip_prefix("totals: "));
        anyhow::Ok((
            figures(&printed)?.0,
            total.context("callgrind gave no total")?.parse::<f64>()?,
        ))
    };
    let ((allowed, c), (allowed_in_rust, rust)) = (count(in_c)?, count(&in_rust)?);
    ensure!(allowed == allowed_in_rust, "the visits in C and Rust had different verdicts");
    println!("visits: {c} instructions through C, {rust} in Rust, a ratio of {:.3}", c / rust);
    ensure!(c > 0.0 && c / rust <= MAX_OVERHEAD, "a visit through C costs too much");

    if is_timed {
        let time = |program| figures(&cmd!(sh, "{program} 20").stdin(&jobs).read()?);
        let (mut c, mut rust) = (f64::MAX, f64::MAX);
        for _ in 0..5 {
            (c, rust) = (c.min(time(in_c)?.1), rust.min(time(&in_rust)?.1));
        }
        println!("visits: {c} ns through C, {rust} in Rust, a ratio of {:.3}", c / rust);
    }
    Ok(())
}

/// How many URLs a program of visits allowed, and its nanoseconds.
fn figures(printed: &str) -> Result<(u64, f64)> {
    let (allowed, nanoseconds) =
        printed.split_once(' ').context("the visits printed no figures")?;
    Ok((allowed.parse()?, nanoseconds.parse()?))
}
