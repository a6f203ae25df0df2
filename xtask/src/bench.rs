//! Runs the programs of the `benches` package.

use std::env;
use std::ffi::OsString;

use anyhow::Result;
use xshell::{Shell, cmd};

/// Arguments that go to the program as they are.
#[derive(Debug, clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Forwarded {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<OsString>,
}

impl Forwarded {
    /// Whether `flag` is among them, with or without a value.
    pub(crate) fn has(&self, flag: &str) -> bool {
        self.args.iter().any(|arg| arg.to_string_lossy().split('=').next() == Some(flag))
    }
}

/// Names another profile for these programs and the fuzz targets.
pub(crate) const PROFILE: &str = "ROBOTGATE_PROFILE";

pub(crate) fn profile(sh: &Shell, usual: &str) -> String {
    sh.var(PROFILE).unwrap_or(usual.into())
}

/// Builds `program` with optimisation and `features`, and runs it in the caller's folder.
pub(crate) fn run(sh: &Shell, program: &str, features: &str, forwarded: &Forwarded) -> Result<()> {
    let manifest = crate::root().join("benches/Cargo.toml");
    let args = &forwarded.args;
    let _callers_folder = sh.push_dir(env::current_dir()?);
    let profile = profile(sh, "bench");
    let cargo =
        cmd!(sh, "cargo run --quiet --locked --profile {profile} --manifest-path {manifest}");
    Ok(cargo.args(["--features", features, "--bin", program, "--"]).args(args).quiet().run()?)
}
