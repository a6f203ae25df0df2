//! Finds a crawler's name in its whole `User-Agent` header.

use std::cmp::Reverse;

use robotgate_core::{Agent, Document, Selection};

use crate::crawlers::Crawler;

/// Words that a crawler sends only to pass for a browser.
const BROWSER_WORDS: &[&str] = &[
    "Mozilla",
    "compatible",
    "AppleWebKit",
    "KHTML",
    "like",
    "Gecko",
    "Chrome",
    "Firefox",
    "Safari",
    "Mobile",
    "Version",
];

/// The most words in a name, such as `Screaming Frog SEO Spider`.
const MAX_WORDS: usize = 5;

/// The agent that `document` addresses a crawler as, given the crawler's `User-Agent` header.
///
/// Any word of the header is a name, and so is a run of words. Addresses, versions and browser
/// words such as `Mozilla` are not. The longest name that has a group wins, and after those a known
/// crawler's fallback. If none has a group, the agent has no name.
///
/// The file is read once for each name, so keep the result.
///
/// ```
/// use robotgate::{Robots, user_agent};
///
/// let robots = Robots::parse("User-agent: Slurp\nDisallow: /");
/// let agent = user_agent::resolve("Mozilla/5.0 (compatible; Yahoo! Slurp)", &robots.document());
/// assert_eq!(agent.to_string(), "Slurp");
/// ```
pub fn resolve(header: &str, document: &Document<'_>) -> Agent {
    let mut names = names(header);
    names.sort_by_key(|name| Reverse(name.len()));
    let known: Vec<_> =
        names.iter().flat_map(|name| Agent::new(name).or(Agent::exact(name))).collect();
    let own = known.iter().flat_map(|agent| agent.names().take(1));
    let fallbacks = known.iter().flat_map(|agent| agent.names().skip(1));
    let mut agents = own.chain(fallbacks).filter_map(|name| Agent::exact(name).ok());
    let agent = agents.find(|agent| document.selection(agent) == Selection::Named);
    let agent = agent.unwrap_or(Agent::ANY);
    if known.iter().all(Agent::follows_star) { agent } else { agent.ignoring_star() }
}

/// A warning for a person who gave `names` as an agent, if they probably meant something else.
pub fn doubt(names: &str) -> Option<String> {
    let agent = Agent::exact(names).ok()?;
    if names.trim().is_empty() {
        Some("the agent is empty, so only the * group applies".into())
    } else if looks_like_header(names) {
        Some(format!(
            "the agent looks like a User-Agent header, and was read as `{agent}`: \
             give only the crawler's name"
        ))
    } else {
        let (name, known) =
            agent.names().find_map(|it| Some((it, Crawler::nearest(it)?.name())))?;
        Some(format!("no known crawler is called `{name}`: you may mean `{known}`"))
    }
}

/// Whether what was given as an agent looks like a header, and so may miss the crawler's group.
///
/// [`Agent::new`] takes everything before the first `/` or `(` for one name. That is right for
/// `ExampleBot/2.1 (+https://example.com)`, and wrong for `ExampleBot Crawler libwww/5.0`.
fn looks_like_header(agent: &str) -> bool {
    if !agent.contains([' ', '(', ';', ':']) {
        return false;
    }
    let Ok(parsed) = Agent::exact(agent) else { return true };
    let is_odd = |name: &str| name.contains(':') || name.split(' ').skip(1).any(is_version);
    let is_lost = |word: &String| {
        !word.contains(' ') && !is_version(word) && parsed.names().all(|name| name != word)
    };
    parsed.names().any(is_odd)
        || (agent.contains(['/', '(', ';']) && names(agent).iter().any(is_lost))
}

/// Every word and run of words in `header` that could be a crawler's name.
fn names(header: &str) -> Vec<String> {
    let mut names = Vec::new();
    for part in header.split(['(', ')', ';', ',']) {
        let mut run = Vec::new();
        for word in part.split_whitespace() {
            let is_address = word.contains("://") || word.contains('@');
            let (name, version) =
                word.split_once('/').map_or((word, None), |it| (it.0, Some(it.1)));
            if !is_address {
                run.push(name);
                let endings = (1..=run.len().min(MAX_WORDS)).map(|len| &run[run.len() - len..]);
                names.extend(endings.filter_map(to_name));
            }
            if is_address || version.is_some() {
                run.clear();
            }
        }
    }
    names
}

fn to_name(words: &[&str]) -> Option<String> {
    let is_filler = |word: &&str| {
        // Digits alone may be a name: one crawler is called `008`.
        let is_version = is_version(word) && !word.bytes().all(|byte| byte.is_ascii_digit());
        is_version || BROWSER_WORDS.iter().any(|browser| word.eq_ignore_ascii_case(browser))
    };
    let name = words.join(" ");
    let name = name.trim_matches(|c: char| !c.is_alphanumeric());
    (!name.is_empty() && !words.iter().all(is_filler)).then(|| name.into())
}

fn is_version(word: &str) -> bool {
    let digits = word.strip_prefix('v').unwrap_or(word);
    digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || c == '.')
}
