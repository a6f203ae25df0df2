//! The engine behind the npm package, as a WebAssembly module with no heap and no state.
//!
//! `js/engine.js` writes a call's inputs end to end in the [workspace], and passes their lengths.
//! Results go back through the [host]'s functions. Parsed rules are bytes that JavaScript owns.
//!
//! Node's module is built for WASI, of which it uses nothing: core is then in its full, fast form.

#![cfg(target_arch = "wasm32")]
#![no_std]

mod host;
mod packed;
#[cfg(target_os = "wasi")]
mod screened;
mod workspace;

use robotgate_core::matching::{Selected, decide};
use robotgate_core::{Agent, Dialect, Document, Field, Options, PreparedUrl, Rule, Verdict};

use crate::packed::Packer;

/// That of the one rule that stands for a UTF-16 file, which disallows everything.
const NO_LINE: usize = 0;

/// Refuses an agent's names if they cannot be used.
#[unsafe(no_mangle)]
pub extern "C" fn validate_agent(names_len: usize, exact: bool) {
    workspace::with([names_len], |[names], _| agent(names, exact, false));
}

/// Hands over a file's sitemaps, and returns whether it was cut at the size limit.
#[unsafe(no_mangle)]
pub extern "C" fn list_sitemaps(text_len: usize, dialect: usize, size_limit: usize) -> bool {
    workspace::with([text_len], |[text], _| {
        let document = document(text, dialect, size_limit);
        document.sitemaps().for_each(|sitemap| host::sitemap(sitemap.as_ptr(), sitemap.len()));
        document.is_truncated()
    })
}

/// Packs an agent's rules after the inputs, and returns their length.
///
/// If that runs past the end of memory, the caller must grow it and call again.
#[unsafe(no_mangle)]
pub extern "C" fn parse(
    text_len: usize,
    dialect: usize,
    size_limit: usize,
    names_len: usize,
    exact: bool,
    ignore_star: bool,
) -> usize {
    workspace::with([text_len, names_len], |[text, names], free| {
        let Some(agent) = agent(names, exact, ignore_star) else { return 0 };
        let document = document(text, dialect, size_limit);
        let mut packer = Packer::new(free);
        let mut has_delay = false;
        let mut select = document.select(&agent);
        for selected in &mut select {
            match selected {
                Selected::Rule { rule, line } => packer.push(rule, line),
                Selected::Restart => packer.clear(),
                Selected::Term { field: Field::CrawlDelay, .. } => has_delay = true,
                _ => {}
            }
        }
        if !document.verdict_without_rule().is_allowed() {
            packer.push(Rule::new(b"/", false), NO_LINE);
        }
        #[cfg(target_os = "wasi")]
        screened::finish(&mut packer, &document);
        // Terms take more passes over the text, which most files can be spared.
        let delay = if has_delay { document.terms(&agent).crawl_delay() } else { None };
        let selection = select.selection().as_str();
        host::summary(
            selection.as_ptr(),
            selection.len(),
            packer.rule_count(),
            delay.map_or(f64::NAN, |delay| delay.as_secs_f64()),
            document.is_truncated(),
        );
        packer.len()
    })
}

/// Returns whether packed rules allow a URL, and if `explain` is set tells the host why.
///
/// The `skipped` bytes between the two are a list's earlier URLs.
#[unsafe(no_mangle)]
pub extern "C" fn check(
    rules_len: usize,
    dialect: usize,
    skipped: usize,
    url_len: usize,
    explain: bool,
) -> bool {
    workspace::with([rules_len, skipped, url_len], |[rules, _, url], _| {
        let url = PreparedUrl::new_with(url, dialect_at(dialect));
        let verdict = decide(&url, |judge| {
            #[cfg(target_os = "wasi")]
            let best = screened::best(rules, judge);
            #[cfg(not(target_os = "wasi"))]
            let best = packed::rules(rules).filter(|&(rule, _)| judge.consider(rule)).last();
            match best {
                None | Some((_, NO_LINE)) => {
                    Verdict::without_rule(best.is_some(), dialect_at(dialect))
                }
                Some((rule, line)) => Verdict::by_rule(rule, line),
            }
        });
        if explain {
            let (reason, rule) = (verdict.reason().as_str(), verdict.rule().unwrap_or_default());
            let line = verdict.line().unwrap_or(0);
            host::explanation(reason.as_ptr(), reason.len(), rule.as_ptr(), rule.len(), line);
        }
        verdict.is_allowed()
    })
}

/// The agent, or `None` once the host has been told why there is none.
fn agent(names: &[u8], exact: bool, ignore_star: bool) -> Option<Agent> {
    // SAFETY: a `TextEncoder` wrote the names, whole. Checking them would add 800 bytes of code.
    let names = unsafe { str::from_utf8_unchecked(names) };
    let agent = if exact { Agent::exact(names) } else { Agent::new(names) };
    let refuse = |message: &str| host::refusal(message.as_ptr(), message.len());
    let agent = agent.map_err(|error| refuse(error.as_str())).ok()?;
    Some(if ignore_star { agent.ignoring_star() } else { agent })
}

fn document(text: &[u8], dialect: usize, size_limit: usize) -> Document<'_> {
    let options = Options::new().with_dialect(dialect_at(dialect)).with_size_limit(size_limit);
    Document::new_with(text, &options)
}

fn dialect_at(index: usize) -> Dialect {
    Dialect::ALL.get(index).copied().unwrap_or_default()
}

#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}
