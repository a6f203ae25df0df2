//! Gets a page from a file or a site.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use robotgate::fetch::{BlockingClient, Request, Response};
use robotgate::tags::Page;
use robotgate::{Agent, text};

use crate::{input, network, output};

/// Reads a file, or standard input for `-`.
pub(super) fn read(path: &Path) -> Result<Page> {
    let read = || {
        let source: Box<dyn Read> =
            if input::is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut html = Vec::new();
        source.take(Page::SIZE_LIMIT as u64 + 1).read_to_end(&mut html).map(|_| html)
    };
    let name = input::name(path);
    let file = read().with_context(|| format!("cannot read {name}"))?;
    let page = Page::read(&file).with_context(|| format!("cannot read {name} as a page"))?;
    if !file.contains(&b'<') && !file.starts_with(b"\x1F\x8B") && !file.starts_with(b"HTTP/") {
        output::warn(format_args!("{name} holds no HTML: for a header, use --header"));
    }
    Ok(page)
}

/// Fetches a page, asking robots.txt at each redirect. Returns it unless it was left alone, and
/// whether robots.txt allowed it.
pub(super) fn fetch(
    client: &BlockingClient,
    agent: &Agent,
    url: &str,
    even_if_disallowed: bool,
) -> Result<(Option<Page>, bool)> {
    let mut request = Request::new(url, Page::SIZE_LIMIT).with_context(|| url.to_owned())?;
    let mut is_allowed = true;
    loop {
        let url = request.url().to_owned();
        let answer = client.check_request(agent, &request).with_context(|| url.clone())?;
        if !answer.is_allowed() {
            let verdict = answer.verdict();
            let why = match verdict.line().zip(verdict.rule()) {
                Some((line, rule)) => format!("line {line} of robots.txt: {}", text::to_str(rule)),
                None => network::with_detail(verdict.reason(), answer.detail()),
            };
            output::warn(format_args!("{url} is disallowed: {why}"));
            is_allowed = false;
            if !even_if_disallowed {
                return Ok((None, is_allowed));
            }
        }
        let response = client.send(&request);
        match request.follow(&response) {
            Ok(Some(target)) => request = target,
            Ok(None) => return Ok((Some(page_of(&response).context(url)?), is_allowed)),
            Err(cause) => bail!("{url}: {cause}"),
        }
    }
}

fn page_of(response: &Response) -> Result<Page> {
    ensure!(
        matches!(response.status(), Some(200..300)),
        network::with_detail(response.cause(), response.detail())
    );
    Ok(response.page()?)
}
