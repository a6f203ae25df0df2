//! Lint, through its public API.

mod comments;
mod findings;
mod fixes;
mod limits;
mod properties;
mod signals;

use robotgate::Robots;
use robotgate::lint::{Finding, Fix, Kind};

/// `lines` as a file, where `¦` stands for a line end.
fn file(lines: &str) -> Vec<u8> {
    lines.replace('¦', "\n").into()
}

/// `lines` in a star group.
fn star(lines: &str) -> Vec<u8> {
    file(&format!("User-agent: *¦{lines}"))
}

/// The kinds of finding in `text`, in order.
fn kinds(text: impl AsRef<[u8]>) -> Vec<Kind> {
    Robots::parse(text).lint().findings().iter().map(Finding::kind).collect()
}

fn apply(fix: &Fix, text: &[u8]) -> Vec<u8> {
    [&text[..fix.span().start], fix.replacement(), &text[fix.span().end..]].concat()
}
