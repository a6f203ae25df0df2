//! Reads the robots.txt that a command was given.

use std::io;
use std::path::Path;

use anyhow::{Result, bail};
use robotgate::{Options, Problem, Robots};

use crate::{network, output};

pub(crate) fn is_stdin(source: &Path) -> bool {
    source.as_os_str() == "-"
}

/// What to call `source` in a message.
pub(crate) fn name(source: &Path) -> String {
    if is_stdin(source) { "<stdin>".into() } else { source.display().to_string() }
}

/// Reads a file, standard input for `-`, or for a URL the robots.txt that governs it.
pub(crate) fn read(source: &Path, options: &Options) -> Result<Robots> {
    if let Some(url) = network::as_url(source) {
        return network::read_robots(url, options);
    }
    let robots = if is_stdin(source) {
        Robots::from_reader_with(io::stdin().lock(), options)?
    } else {
        Robots::from_path_with(source, options)?
    };
    // Such a file may hold many sites' rules, which would be taken for one's.
    if let Some(problem @ Problem::Format(_)) = robots.problem() {
        bail!("{} {problem}", name(source));
    }
    // An empty file is sound, but an empty pipe is more often a download that failed.
    if is_stdin(source) && robots == Robots::parse_with("", options) {
        output::warn("standard input is empty, so everything is allowed");
    }
    Ok(robots)
}

/// Warns of whatever makes `robots` other than the file that its owner meant.
pub(crate) fn warn_about(name: &str, robots: &Robots) {
    if let Some(problem) = robots.problem() {
        output::warn(format_args!("{name} {problem}"));
    }
    if robots.was_converted() {
        output::warn(format_args!(
            "{name} is UTF-16. It was converted here, but Google and most crawlers find no rules in it"
        ));
    }
    if robots.document().is_truncated() {
        let limit = robots.options().size_limit();
        output::warn(format_args!(
            "{name} was cut at the size limit of {limit} bytes; the rest is ignored"
        ));
    }
}
