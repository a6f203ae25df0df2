//! Runs every check on a file.

use super::kind::Kind;
use super::linted::Linted;
use super::report::{Report, Reporter};
use super::{compare, file, line, spelling};
use crate::robots::Robots;

/// The most bytes that lint reads, whatever the size limit. A longer file gets [`Kind::TooLarge`].
pub const MAX_SIZE: usize = 4 << 20;

/// Finds the mistakes, but does not yet prove their fixes safe.
pub(super) fn review(robots: &Robots, max_per_kind: usize) -> Report {
    let document = robots.document();
    if document.text().len() > MAX_SIZE {
        let message = format!("lint reads no file of over {MAX_SIZE} bytes");
        return Report::only(Kind::TooLarge, message);
    }
    let linted = Linted::new(&document);
    let mut reporter = Reporter::new(&linted, max_per_kind);
    if file::check_format(robots, &linted, &mut reporter).is_continue() {
        line::check(&linted, &mut reporter);
        spelling::check_agents(&document, &mut reporter);
        file::check_groups(robots, &linted, &mut reporter);
        // The branches of a conflict or a template would only be found to cancel each other.
        let has_branches = reporter.has(Kind::ConflictMarker) || reporter.has(Kind::Template);
        if !has_branches && linted.has_plain_lines() {
            compare::check(robots, &linted, &mut reporter);
        }
    }
    reporter.finish()
}
