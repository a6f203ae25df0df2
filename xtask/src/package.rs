//! Packages the published crates, and uses them from outside the checkout as their users would.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::PUBLISHED;

const VERSION: &str = env!("CARGO_PKG_VERSION");

const ROBOTS_TXT: &str = "User-agent: *\nDisallow: /cart\n";

/// A program that takes the arguments of `robotgate check`, and exits as that does.
const PROGRAM: &str = r"
fn main() {
    let args: Vec<_> = std::env::args().collect();
    let rules = robotgate::Robots::from_path(&args[2]).unwrap().for_agent(&args[3].parse().unwrap());
    std::process::exit(i32::from(!rules.is_allowed(&args[4])));
}
";

/// The workspace's own settings, with which its builds of the dependencies can be reused.
const CARGO_CONFIG: &str = concat!(
    include_str!("../../.cargo/config.toml"),
    r#"
[profile.dev]
debug = "line-tables-only"
package."*".debug = false
"#
);

pub(crate) fn run(sh: &Shell) -> Result<()> {
    let packages = PUBLISHED.map(|name| format!("--package={name}"));
    // Building them below verifies them, and more.
    cmd!(sh, "cargo package --quiet --locked --allow-dirty --no-verify {packages...}").run()?;

    let outside = sh.create_temp_dir()?;
    let sh = sh.clone();
    sh.change_dir(outside.path());
    sh.set_var("CARGO_TARGET_DIR", crate::target_dir());
    sh.write_file(".cargo/config.toml", CARGO_CONFIG)?;
    sh.write_file("robots.txt", ROBOTS_TXT)?;
    use_by_git(&sh)?;
    use_packaged(&sh)
}

fn use_by_git(sh: &Shell) -> Result<()> {
    // A new repository holds the changes that are not yet committed, too.
    let root = crate::root();
    cmd!(sh, "git init --quiet repository").run()?;
    cmd!(sh, "git -C repository --work-tree {root} add --all").run()?;
    cmd!(sh, "git -C repository -c user.name=xtask -c user.email= -c commit.gpgsign=false")
        .args(["commit", "--quiet", "--message", "Snapshot"])
        .run()?;
    let url = format!("file://{}/repository", sh.current_dir().display());

    let config = "--config=.cargo/config.toml";
    cmd!(sh, "cargo install --quiet --locked --debug {config} --root . --git {url} robotgate-cli")
        .run()?;
    assert_checks(sh, &sh.current_dir().join("bin/robotgate"))?;

    write_dependent(sh, "by-git", &format!("[dependencies]\nrobotgate.git = {url:?}"))?;
    build_and_check(sh, "by-git", "by-git")
}

fn use_packaged(sh: &Shell) -> Result<()> {
    let mut config = format!("{CARGO_CONFIG}[patch.crates-io]\n");
    for name in PUBLISHED {
        let folder = format!("{name}-{VERSION}");
        let archive = crate::target_dir().join(format!("package/{folder}.crate"));
        // Files in a package all have one old date, so cargo would take an earlier build for fresh.
        cmd!(sh, "tar --extract --touch --gzip --file {archive}").run()?;
        for file in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"] {
            let text = sh.read_file(format!("{folder}/{file}"))?;
            ensure!(text.lines().count() > 1, "{file} in {folder} is an unresolved link");
        }
        if name != "robotgate-cli" {
            config.extend([name, ".path = \"", &folder, "\"\n"]);
        }
    }
    sh.write_file(".cargo/config.toml", config)?;

    write_dependent(sh, "by-version", &format!("[dependencies]\nrobotgate = {VERSION:?}"))?;
    build_and_check(sh, "by-version", "by-version")?;
    build_and_check(sh, &format!("robotgate-cli-{VERSION}"), "robotgate")
}

fn write_dependent(sh: &Shell, name: &str, dependencies: &str) -> Result<()> {
    let manifest = format!("[package]\nname = {name:?}\nedition = \"2024\"\n{dependencies}\n");
    sh.write_file(format!("{name}/Cargo.toml"), manifest)?;
    Ok(sh.write_file(format!("{name}/src/main.rs"), PROGRAM)?)
}

fn build_and_check(sh: &Shell, folder: &str, program: &str) -> Result<()> {
    cmd!(sh, "cargo build --quiet --manifest-path {folder}/Cargo.toml").run()?;
    assert_checks(sh, &Path::new(&sh.var("CARGO_TARGET_DIR")?).join("debug").join(program))
}

/// The main job: `program` allows one URL and disallows another.
fn assert_checks(sh: &Shell, program: &Path) -> Result<()> {
    for (url, expected) in [("https://example.com/shop", 0), ("https://example.com/cart/42", 1)] {
        let check = cmd!(sh, "{program} check robots.txt ExampleBot {url}");
        let status = check.ignore_status().output()?.status;
        ensure!(status.code() == Some(expected), "{} on {url}: {status}", program.display());
    }
    Ok(())
}
