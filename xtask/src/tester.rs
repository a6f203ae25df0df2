//! Builds, serves and tests the tester page.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{node, tools};

const TARGET: &str = "wasm32-unknown-unknown";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    instead: Option<Instead>,

    /// The port to serve on, or 0 for any that is free
    #[arg(long, default_value_t = 8309)]
    port: u16,
}

/// What to do with the page in place of serving it.
#[derive(Debug, clap::Subcommand)]
enum Instead {
    /// Only build target/page/index.html
    Build,
    /// Lint and type-check the scripts, and test the page in Chromium and Firefox
    Test,
    /// Fix every real file, block and unblock each purpose in it, and check the edits
    Corpus {
        /// The folder of labelled data
        data: PathBuf,
        /// Take only a seeded sample of this many files
        #[arg(long)]
        sample: Option<usize>,
    },
    /// Take docs/tester.png again
    Screenshot,
}

pub(crate) fn run(sh: &Shell, args: &Args) -> Result<()> {
    let _package = sh.push_dir("std-shim/tester");
    let page = || build(sh, &crate::target_dir());
    match &args.instead {
        None => cmd!(sh, "node scripts/serve.js").arg(page()?).arg(args.port.to_string()).run()?,
        Some(Instead::Build) => drop(page()?),
        Some(Instead::Test) => {
            let _page = sh.push_env("PAGE", page()?);
            cmd!(sh, "npm run --silent check").run()?;
            cmd!(sh, "npm test")
                .env("CHROMIUM", node::chromium(sh)?)
                .env_remove("FIREFOX")
                .run()?;
            cmd!(sh, "npm run test:main").env("FIREFOX", firefox(sh)?).run()?;
        }
        Some(Instead::Corpus { data, sample }) => {
            let archive = crate::root().join(data).join("corpus/robots.tar.gz");
            let (folder, _root) = (sh.create_temp_dir()?, sh.push_dir(crate::root()));
            let files = folder.path();
            cmd!(sh, "tar -xzf {archive} -C {files}").run()?;
            // A sample is over sooner than an optimised build would be.
            let profile = if sample.is_some() { "test" } else { "release" };
            cmd!(
                sh,
                "cargo test --locked --profile {profile} --test analysis -- --ignored --nocapture"
            )
            .env("CORPUS", files)
            .envs(sample.map(|count| ("SAMPLE", count.to_string())))
            .run()?;
        }
        Some(Instead::Screenshot) => {
            let (page, picture) = (page()?, crate::root().join("docs/tester.png"));
            let script = cmd!(sh, "node scripts/screenshot.js {page} {picture}");
            script.env("CHROMIUM", node::chromium(sh)?).run()?;
        }
    }
    Ok(())
}

/// `$FIREFOX`, or conda-forge's. Debian's is too old for Playwright to drive.
fn firefox(sh: &Shell) -> Result<PathBuf> {
    match env::var_os("FIREFOX") {
        Some(path) => Ok(path.into()),
        None => Ok(tools::conda(sh, "firefox", &["firefox=157"])?.join("bin/firefox")),
    }
}

/// Returns the path of the page.
fn build(sh: &Shell, target_dir: &Path) -> Result<PathBuf> {
    tools::rust_target(sh, TARGET)?;
    node::install(sh)?;
    cmd!(sh, "cargo build --locked --profile tester --target {TARGET} --target-dir {target_dir}")
        .run()?;
    let module = target_dir.join(TARGET).join("tester/robotgate_tester.wasm");
    let page = sh.create_dir(target_dir.join("page"))?.join("index.html");
    cmd!(sh, "node scripts/build.js {module} {page}").run()?;
    Ok(page)
}
