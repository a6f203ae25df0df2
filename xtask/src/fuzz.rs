//! Builds and runs the fuzz targets as cargo-fuzz would, without the wait to install it.

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use xshell::{Shell, cmd};

use crate::cross::Form;

const TARGETS: [&str; 9] =
    ["agreement", "bytes", "compiled", "diff", "fetch", "lint", "sitemap", "tags", "warc"];

/// What `cargo fuzz build --sanitizer none` gives rustc. The crates have no `unsafe` to sanitise.
const RUSTFLAGS: &str = "--cfg fuzzing -Cdebug-assertions -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The targets to run, one after another
    #[arg(value_parser = PossibleValuesParser::new(TARGETS), default_values = TARGETS)]
    targets: Vec<String>,

    /// How long to run each
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,

    /// Try this many inputs from a fixed seed, however long that takes
    #[arg(long, conflicts_with = "seconds")]
    runs: Option<u32>,

    /// Fuzz one of the engine's smaller forms
    #[arg(long)]
    form: Option<Form>,
}

pub(crate) fn run(sh: &Shell, args: &Args) -> Result<()> {
    // Naming the host keeps the flags away from build scripts and macros.
    let host = cmd!(sh, "rustc --print host-tuple").read()?;
    let (target_dir, profile) = (crate::target_dir(), crate::bench::profile(sh, "release"));
    cmd!(sh, "cargo build --locked --profile {profile} --package robotgate-fuzz --target {host}")
        .args(args.targets.iter().map(|target| format!("--bin={target}")))
        .env("RUSTFLAGS", format!("{RUSTFLAGS} {}", args.form.map_or("", Form::rustflags)))
        .run()?;

    let limit = match args.runs {
        Some(runs) => vec![format!("-runs={runs}"), "-seed=1".to_owned()],
        None => vec![format!("-max_total_time={}", args.seconds)],
    };
    for target in &args.targets {
        let program = target_dir.join(&host).join(&profile).join(target);
        let corpus = sh.create_dir(format!("fuzz/corpus/{target}"))?;
        let artifacts = sh.create_dir(format!("fuzz/artifacts/{target}"))?;
        let seeds = Some(format!("fuzz/seeds/{target}")).filter(|seeds| sh.path_exists(seeds));
        cmd!(sh, "{program} {corpus} {seeds...} -artifact_prefix={artifacts}/")
            // A structured input takes hundreds of bytes, which a slow ramp would never reach.
            .args(["-dict=fuzz/words.dict", "-timeout=20", "-len_control=0"])
            .args(["-verbosity=0", "-print_funcs=0", "-print_final_stats=1"])
            .args(&limit)
            .run()
            .with_context(|| format!("to see it again, run `{} FILE`", program.display()))?;
    }
    Ok(())
}
