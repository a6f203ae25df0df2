//! The `robotgate` command, as its users start it.

mod audit;
mod check;
mod diff;
mod folder;
mod help;
mod lint;
mod lint_ci;
mod lint_fixes;
mod show;
