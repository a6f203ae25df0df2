//! Findings as GitHub's annotations and as SARIF, for showing on a pull request.

use std::io::{self, Write};
use std::path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use robotgate::lint::{Kind, Level};
use robotgate::origin::OriginBuf;
use robotgate::text;
use serde_json::{Value, json};

use super::diagnostic::{Diagnostic, describe_fix};

/// Writes one of GitHub's workflow commands.
pub(super) fn write_annotation(out: &mut impl Write, it: &Diagnostic<'_>) -> io::Result<()> {
    let data = |text: &str| text::escape(text).to_string().replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let level = it.finding.level();
    let command = if level == Level::Note { "notice" } else { level.as_str() };
    let (kind, place) = (it.finding.kind(), it.lines.place(it.finding.span()));
    let (file, line) = (property(it.file), place.line);
    let (column, end) = (place.column(), place.end_column());
    let message = sentences(it).iter().map(|it| data(it)).collect::<Vec<_>>().join("%0A");
    let place = format!("file={file},line={line},col={column},endColumn={end}");
    writeln!(out, "::{command} {place},title={kind}::{message}")
}

/// The message, the explanation, and whatever else there is to say.
fn sentences(it: &Diagnostic<'_>) -> Vec<String> {
    let fix = it.finding.fix().map(|fix| format!("Fix: {}.", describe_fix(fix)));
    let more = it.omission().map(|words| words + ".");
    let start = [it.finding.message(), it.finding.kind().explanation()].map(String::from);
    start.into_iter().chain(fix).chain(more).collect()
}

/// A SARIF 2.1.0 log of one run over all the files.
#[derive(Default)]
pub(super) struct Sarif {
    results: Vec<Value>,
    failures: Vec<Value>,
}

impl Sarif {
    pub(super) fn add(&mut self, it: &Diagnostic<'_>) {
        let artifact = json!({ "uri": uri_of(it.file) });
        let region = |span| {
            let place = it.lines.place(span);
            json!({ "startLine": place.line, "startColumn": place.column(), "endColumn": place.end_column() })
        };
        let location = |span| json!({ "physicalLocation": { "artifactLocation": artifact, "region": region(span) } });
        let fixes = it.finding.fix().map(|fix| {
            let replacement = json!({
                "deletedRegion": { "byteOffset": fix.span().start, "byteLength": fix.span().len() },
                "insertedContent": { "text": text::to_str(fix.replacement()) },
            });
            json!({
                "description": { "text": fix.description() },
                "artifactChanges": [{ "artifactLocation": artifact, "replacements": [replacement] }],
                "properties": { "safe": fix.is_safe() },
            })
        });
        self.results.push(json!({
            "ruleId": it.finding.name(),
            "level": it.finding.level().as_str(),
            "message": plain_message(&sentences(it).join("\n")),
            "locations": [location(it.finding.span())],
            "relatedLocations": Vec::from_iter(it.finding.related_span().map(location)),
            "fixes": Vec::from_iter(fixes),
        }));
    }

    /// Notes that a file could not be read or rewritten, so that the log is not taken for clean.
    pub(super) fn add_failure(&mut self, message: &str) {
        self.failures.push(json!({ "level": "error", "message": plain_message(message) }));
    }

    pub(super) fn finish(self) -> Value {
        let rules = Kind::ALL.iter().map(|kind| {
            json!({
                "id": kind.as_str(),
                "shortDescription": { "text": kind.as_str() },
                "fullDescription": { "text": kind.explanation() },
                "help": { "text": kind.explanation() },
                "defaultConfiguration": { "level": kind.level().as_str() },
            })
        });
        let rules: Vec<_> = rules.collect();
        let driver =
            json!({ "name": "robotgate", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
        let invocation = json!({
            "executionSuccessful": self.failures.is_empty(),
            "toolExecutionNotifications": self.failures,
        });
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": driver },
                "invocations": [invocation],
                "columnKind": "unicodeCodePoints",
                "results": self.results,
            }],
        })
    }
}

/// In a message, brackets could make a link, and braces a placeholder.
fn plain_message(text: &str) -> Value {
    let text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

/// A file's path as a URI reference. GitHub refuses other schemes, so a site's is `HOST/robots.txt`.
fn uri_of(file: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    let path = match OriginBuf::of(file) {
        Ok(origin) => origin.robots_url().splitn(3, '/').skip(2).collect(),
        Err(_) => file.replace(path::MAIN_SEPARATOR, "/"),
    };
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(path.trim_start_matches("./"), ESCAPED))
}
