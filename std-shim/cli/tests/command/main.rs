//! The `robotgate` command, as its users start it.

mod agreement;
#[allow(dead_code)]
#[path = "../../../tests/warc/archive.rs"]
mod archive;
mod audit;
mod block;
#[path = "../../../../core/tests/cases/mod.rs"]
mod cases;
mod check;
mod diff;
mod fetch;
mod folder;
mod help;
mod lint;
mod lint_ci;
mod lint_fixes;
mod lists;
mod pipelines;
mod scan;
#[path = "../../../tests/fetch/server.rs"]
mod server;
mod show;
mod sitemap;
mod tags;

const RULES: &str = "User-agent: *\nDisallow: /private\nCrawl-delay: 2\n";
