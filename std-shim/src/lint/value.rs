//! Faults in a record's value: a crawler's name, a pattern, a sitemap or a term.

use std::ops::Range;

use robotgate_core::fetch::is_public;
use robotgate_core::matching::{Rule, agent_names};
use robotgate_core::origin::{Origin, OriginError};
use robotgate_core::{Agent, AgentError, Dialect, Field, Record, Value};

use super::kind::Kind;
use super::linted::{Linted, Quote, capitalised, has_scheme};
use super::report::Reporter;
use super::signals;

pub(super) fn check_agent(record: &Record<'_>, linted: &Linted<'_>, reporter: &mut Reporter<'_>) {
    let (value, span) = (record.value(), record.value_span());
    let names: Vec<_> =
        agent_names(value, Dialect::Lenient).filter(|name| !name.is_empty()).collect();
    let token = agent_names(value, Dialect::Google).next().unwrap_or_default();
    let (quoted, read) = (Quote(value), Quote(token));
    let is_header =
        Agent::ANY.or(&String::from_utf8_lossy(value)) == Err(AgentError::BrowserHeader);
    let is_list = names.len() > 1 && !names.iter().any(|name| has_remarks(name));

    if value.is_empty() {
        reporter.add(Kind::InvalidAgent, record.name_span(), "this line names no crawler");
    } else if is_header {
        let message = format_args!("{quoted} is a browser-style header, which names only {read}");
        reporter.add(Kind::InvalidAgent, span, message);
    } else if is_list {
        let message = format_args!("most crawlers do not read {quoted} as a list");
        let lines = linted.one_a_line(Field::UserAgent, &names);
        reporter.add(Kind::AgentList, span.clone(), message).fix("give each a line", span, lines);
    } else if token.is_empty() && value.starts_with(b"*") {
        let message = format_args!("{quoted} names no crawler, since `*` works only alone");
        reporter.add(Kind::InvalidAgent, span, message);
    } else if token.is_empty() {
        let message = format_args!("Google's parser finds no name in {quoted}");
        reporter.add(Kind::ShortenedAgent, span, message);
    } else if goes_on(&value[token.len()..]) {
        if token.eq_ignore_ascii_case(b"Googlebot") {
            let message = format_args!("{quoted} names {read} itself");
            reporter.add(Kind::InvalidAgent, span, message);
        } else {
            let message = format_args!("Google's parser reads {quoted} as {read}");
            reporter.add(Kind::ShortenedAgent, span, message);
        }
    }
}

/// A comma in remarks, as in `Bot/1.0 (news, video)`, was not meant to start a name.
fn has_remarks(name: &[u8]) -> bool {
    const MAX_WORDS: usize = 3;
    name.iter().any(|byte| b"([".contains(byte))
        || name.split(|&byte| byte == b' ').count() > MAX_WORDS
}

/// Whether what follows a token is more of the name, rather than a version or a remark.
fn goes_on(rest: &[u8]) -> bool {
    let mut name = rest.iter().take_while(|byte| !matches!(byte, b'/' | b'('));
    rest.first().is_some_and(u8::is_ascii_digit)
        || name.any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}

pub(super) fn check_pattern(record: &Record<'_>, linted: &Linted<'_>, reporter: &mut Reporter<'_>) {
    let (pattern, span) = (record.value(), record.value_span());
    let quoted = Quote(pattern);
    if pattern.is_empty() {
        return;
    }
    if Rule::new(pattern, false).patterns(Dialect::Lenient).next().is_none() {
        return report_unmatchable(record, reporter);
    }
    if let Some(syntax) = regex_syntax(pattern) {
        let span = span.start + syntax.start..span.start + syntax.end;
        let syntax = Quote(&pattern[syntax]);
        let message = format_args!("{syntax} is not read as a regular expression");
        reporter.add(Kind::RegexSyntax, span, message);
        return;
    }
    if let Some(paths) = as_list(pattern) {
        let message = format_args!("{quoted} is read as one path");
        let lines = linted.one_a_line(record.field(), &paths);
        let mut finding = reporter.add(Kind::SeveralPaths, span.clone(), message);
        return finding.fix("give each path a rule", span, lines);
    }
    if pattern.contains(&b' ') {
        let escaped = pattern.split(|&byte| byte == b' ').collect::<Vec<_>>().join(&b"%20"[..]);
        let message = format_args!("{quoted} has a space in it");
        let mut finding = reporter.add(Kind::SpaceInPattern, span.clone(), message);
        finding.fix("write it as `%20`", span.clone(), escaped);
    }
    if let Some(at) = pattern[..pattern.len() - 1].iter().position(|&byte| byte == b'$') {
        let message = format_args!("{quoted} matches only URLs that have a `$` here");
        reporter.add(Kind::MisplacedDollar, span.start + at..span.start + at + 1, message);
    }
    if let [b'#', after @ ..] = &linted.text[span.end..]
        && after.first().is_none_or(|&byte| byte != b' ')
    {
        let message = format_args!("the pattern ends at the `#`, so it is {quoted}");
        reporter.add(Kind::FragmentInPattern, span.end..span.end + 1, message);
    }
}

/// The first part of `pattern` that makes more sense in a regular expression than in a URL.
fn regex_syntax(pattern: &[u8]) -> Option<Range<usize>> {
    // Only so much is searched for a closing bracket, so that a line of `(` stays cheap.
    const MAX_LEN: usize = 80;
    (0..pattern.len()).find_map(|start| {
        let rest = &pattern[start..pattern.len().min(start + MAX_LEN)];
        let up_to = |end| rest.iter().position(|&byte| byte == end).map(|at| &rest[..=at]);
        let is_range = |three: &[u8]| {
            matches!(
                three,
                [b'0'..=b'8', b'-', b'1'..=b'9'] | [b'a' | b'A', b'-', b'f' | b'F' | b'z' | b'Z']
            )
        };
        let len = match rest {
            [b'[', next, ..] => {
                up_to(b']').filter(|class| *next == b'^' || class.windows(3).any(is_range))?.len()
            }
            [b'(', b'.', b'*' | b'+', b')', ..] => 4,
            [b'(', ..] => up_to(b')').filter(|group| group.contains(&b'|'))?.len(),
            [b'\\', b'.' | b'?' | b'/' | b'd' | b'w', ..] | [b'.', b'+', ..] => 2,
            // At the root or after a wildcard, a final `/.*` is the way to name hidden files.
            [b'/', b'.', b'*'] if matches!(pattern[..start], [] | [.., b'*']) => return None,
            [b'/' | b'=' | b'?', b'.', b'*', ..] => return Some(start + 1..start + 3),
            _ => return None,
        };
        Some(start..start + len)
    })
}

fn report_unmatchable(record: &Record<'_>, reporter: &mut Reporter<'_>) {
    let (pattern, span) = (record.value(), record.value_span());
    let is_url = has_scheme(pattern) || pattern.starts_with(b"www.");
    let cause = match pattern {
        _ if is_url => "is a URL, not a path",
        [b'^', ..] => "starts with `^`, as a regular expression would",
        _ => "does not start with `/`",
    };
    let message = format!("{} {cause}, so it matches nothing", Quote(pattern));
    let mut finding = reporter.add(Kind::UnmatchablePattern, span.clone(), message);
    let folder = pattern.iter().position(|&byte| byte == b'/').map(|at| &pattern[..at]);
    let start = span.start..span.start;
    match pattern {
        _ if is_url => {
            let mut slashes = (0..pattern.len()).filter(|&at| pattern[at] == b'/');
            let path =
                slashes.nth(if has_scheme(pattern) { 2 } else { 0 }).map(|at| &pattern[at..]);
            if let Some(path) = path.filter(|path| names_something(path)) {
                finding.fix("keep only the path", span, path);
            }
        }
        [b'"', path @ .., b'"'] | [b'\'', path @ .., b'\''] => {
            finding.fix("remove the quotes", span, path);
        }
        _ if !names_something(pattern) => {}
        [b'^', b'/', ..] => finding.fix("remove the `^`", span.start..span.start + 1, ""),
        [b'.', b'/', ..] => finding.fix("remove the dot", span.start..span.start + 1, ""),
        // It may start with a host or with a script, as `a.example/b` and `index.php/b` do.
        _ if folder.is_some_and(|folder| folder.contains(&b'.')) => {}
        [b'.' | b'?' | b'&', ..] => finding.fix("match it anywhere in a URL", start, "/*"),
        [first, ..] if first.is_ascii_alphanumeric() || *first == b'_' => {
            finding.fix("start it with `/`", start, "/");
        }
        _ => {}
    }
}

/// Whether `pattern` is more than punctuation. A whole site is too much to block on a guess.
fn names_something(pattern: &[u8]) -> bool {
    pattern.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
}

/// The patterns in `value`, if it is several with spaces or commas between them.
fn as_list(value: &[u8]) -> Option<Vec<&[u8]>> {
    let words = value.split(|byte| b" \t,".contains(byte)).filter(|word| !word.is_empty());
    let words: Vec<_> = words.collect();
    // Paths have commas of their own, as `/item,*.html` does, so it takes more to believe in one.
    let has_space = value.iter().any(u8::is_ascii_whitespace);
    let is_pattern = |word: &&[u8]| {
        matches!(word, [b'/', ..] | [b'*', b'.' | b'/', ..])
            && names_something(word)
            && (has_space || word.first() == value.first())
    };
    (words.len() > 1 && words.iter().all(is_pattern)).then_some(words)
}

pub(super) fn check_other(record: &Record<'_>, reporter: &mut Reporter<'_>) {
    match record.parsed() {
        None => report_malformed(record, reporter),
        Some(Value::Signals(pairs)) => {
            if pairs.has_malformed() && !signals::report_too_many(record, &pairs, reporter) {
                report_malformed(record, reporter);
            }
            signals::check_commas(record, pairs.clone(), reporter);
            signals::check_keys(record, pairs, reporter);
        }
        Some(_) if record.field() == Field::Sitemap => check_sitemap(record, reporter),
        Some(_) => {}
    }
}

fn check_sitemap(record: &Record<'_>, reporter: &mut Reporter<'_>) {
    let (url, span) = (record.value(), record.value_span());
    let quoted = Quote(url);
    match Origin::of(url) {
        Ok(origin) if is_local(&origin.host().to_ascii_lowercase()) => {
            reporter.add(
                Kind::LocalSitemap,
                span,
                format_args!("{quoted} is not on a public host"),
            );
            return;
        }
        Ok(_) | Err(OriginError::NonAsciiHost) => return,
        Err(_) => {}
    }
    let message = format_args!("{quoted} is not a whole URL");
    let mut finding = reporter.add(Kind::RelativeSitemap, span.clone(), message);
    if url.starts_with(b"//") {
        finding.fix("add the scheme", span.start..span.start, "https:");
    } else if url.starts_with(b"www.") {
        finding.fix("add the scheme", span.start..span.start, "https://");
    }
}

fn is_local(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse();
    let last_label = host.trim_end_matches('.').rsplit('.').next();
    address.map_or(matches!(last_label, Some("localhost" | "local")), |it| !is_public(it))
}

fn report_malformed(record: &Record<'_>, reporter: &mut Reporter<'_>) {
    let wanted = match record.field() {
        Field::CrawlDelay => "a number of seconds, like `10` or `0.5`",
        Field::RequestRate => "requests per time, like `1/10s`",
        Field::VisitTime => "a range of times in UTC, like `0100-0530`",
        Field::ContentSignal => "pairs like `search=yes, ai-train=no`",
        Field::ContentUsage => "pairs like `search=y, train-ai=n`",
        Field::CleanParam => "parameters and an optional path, like `ref&sid /shop`",
        Field::Host => "a host name",
        _ => "a URL",
    };
    let span = if record.value().is_empty() { record.name_span() } else { record.value_span() };
    let message = format!("`{}` takes {wanted}", capitalised(record.field()));
    reporter.add(Kind::MalformedValue, span, message);
}
