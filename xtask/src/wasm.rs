//! Builds, tests and times the npm package.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{existing, node, target_dir, tools};

const TARGET: &str = "wasm32-unknown-unknown";
const FAST_TARGET: &str = "wasm32-wasip1";

/// A WebAssembly module of the package.
struct Module {
    name: &'static str,
    package: &'static str,
    features: &'static str,
    /// Whether it is built for speed, with core in its full form.
    is_fast: bool,
    /// The most that it may weigh, before compression.
    max_bytes: u64,
}

const SMALL: Module = Module {
    name: "simd",
    package: "robotgate-wasm",
    features: "+simd128",
    is_fast: false,
    max_bytes: 23_000,
};

const MODULES: [Module; 4] = [
    SMALL,
    Module { name: "portable", features: "-simd128", ..SMALL },
    Module { name: "fast", is_fast: true, max_bytes: 90_000, ..SMALL },
    Module {
        name: "fetch",
        package: "robotgate-wasm-fetch",
        features: "-simd128",
        max_bytes: 50_000,
        ..SMALL
    },
];

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Task {
    /// Build the package, and pack it under target/npm
    Build,
    /// Lint and test the package, and try its tarball in Node, Chromium, bundlers and workerd
    Test {
        /// The data folder that `conform` takes [default: the conformance suite's cases]
        data: Option<PathBuf>,
    },
    /// Time the package against robots-parser
    Bench {
        /// The data folder that `conform` takes
        data: PathBuf,
    },
}

pub(crate) fn run(sh: &Shell, task: &Task) -> Result<()> {
    let _package = sh.push_dir("core/wasm");
    let tarball = build(sh)?;
    match task {
        Task::Build => println!("{}", tarball.display()),
        Task::Test { data } => {
            let suite = crate::root().join("benches/conformance");
            let cases = data.as_ref().map_or(Ok(suite), |data| existing(&data.join("cases")))?;
            let packages = ["-p", "robotgate-wasm", "-p", "robotgate-wasm-fetch"];
            cmd!(sh, "cargo clippy --locked {packages...} --target {TARGET} -- -D warnings")
                .run()?;
            cmd!(
                sh,
                "cargo clippy --locked -p robotgate-wasm --target {FAST_TARGET} -- -D warnings"
            )
            .run()?;
            cmd!(sh, "npm run --silent check").run()?;
            let _chromium = sh.push_env("CHROMIUM", node::chromium(sh)?);
            let _tarball = sh.push_env("TARBALL", tarball);
            cmd!(sh, "npm test").env("CASES", cases).run()?;
            match data {
                Some(data) => run_on_corpus(sh, "scripts/compare.js", data)?,
                None => {
                    eprintln!("Skipped, for want of a corpus: the comparison with robots-parser.");
                }
            }
            let _bundlers = sh.push_dir("bundlers");
            node::install(sh)?;
            cmd!(sh, "npm test").run()?;
        }
        Task::Bench { data } => run_on_corpus(sh, "scripts/bench.js", data)?,
    }
    Ok(())
}

fn run_on_corpus(sh: &Shell, script: &str, data: &Path) -> Result<()> {
    let corpus = existing(&data.join("corpus"))?;
    let files = sh.create_temp_dir()?;
    let files = files.path();
    cmd!(sh, "tar -xzf {corpus}/robots.tar.gz -C {files}").run()?;
    Ok(cmd!(sh, "node --expose-gc {script} {files} {corpus}/verdicts.tsv.gz").run()?)
}

/// Returns the path of the tarball.
fn build(sh: &Shell) -> Result<PathBuf> {
    node::install(sh)?;
    sh.remove_path("dist")?;
    let dist = sh.create_dir("dist")?;
    for module in &MODULES {
        build_module(sh, module, &dist.join(format!("{}.wasm", module.name)))?;
    }
    cmd!(sh, "node scripts/generate.js").run()?;
    cmd!(sh, "npm run --silent types").run()?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        sh.copy_file(crate::root().join(licence), licence)?;
    }
    let folder = sh.create_dir(target_dir().join("npm"))?;
    Ok(folder.join(cmd!(sh, "npm pack --silent --pack-destination {folder}").read()?))
}

fn build_module(sh: &Shell, module: &Module, path: &Path) -> Result<()> {
    let &Module { package, features, max_bytes, .. } = module;
    let target_dir = target_dir();
    // The default stack of 1 MiB would be most of an instance's memory. Only the full form respells
    // a URL there.
    let (target, profile, stack, goal) = if module.is_fast {
        (FAST_TARGET, "c", 192 << 10, "-O3")
    } else {
        (TARGET, "wasm", 16 << 10, "-Oz")
    };
    tools::rust_target(sh, target)?;
    let flags = format!("-Ctarget-feature={features} -Clink-arg=-zstack-size={stack}");
    cmd!(
        sh,
        "cargo build --locked --profile {profile} --target {target} --target-dir {target_dir}"
    )
    .args(["-p", package])
    .env("RUSTFLAGS", flags)
    .run()?;
    let built =
        target_dir.join(target).join(format!("{profile}/{}.wasm", package.replace('-', "_")));
    let wasm_opt = tools::conda(sh, "binaryen", &["binaryen=121"])?.join("bin/wasm-opt");
    cmd!(sh, "{wasm_opt} {goal} --converge --strip-producers --strip-target-features {built}")
        .arg("--strip-debug")
        .arg("-o")
        .arg(path)
        .run()?;

    let bytes = fs::metadata(path)?.len();
    println!("{}: {bytes} bytes, of at most {max_bytes}", path.display());
    ensure!(bytes <= max_bytes, "{} is too large", path.display());
    Ok(())
}
