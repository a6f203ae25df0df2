//! `robotgate fetch`: verdicts from the sites themselves.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::Result;
use robotgate::fetch::{Answer, BlockingClient, Cache};
use robotgate::origin::OriginBuf;
use robotgate::store::Store;
use robotgate::{Agent, Reason, text};
use serde::Serialize;

use crate::args::{AgentFlags, Reading};
use crate::list::Layout;
use crate::network::{self, Network};
use crate::output::{self, FAINT, Output, Status};
use crate::{check, input, url_list};

/// How many URLs are read ahead of the output, in search of other origins to ask.
const READ_AHEAD: usize = 4096;

const EXAMPLES: &str = "\
Examples:
  robotgate fetch ExampleBot https://example.com/cart
  robotgate fetch ExampleBot --user-agent 'ExampleBot/1.0' --json < urls.txt
  robotgate fetch ExampleBot --store robots.db < urls.txt

Exit status: 0 if every URL is allowed, 1 if any is disallowed, 2 on an error.
A site that cannot be reached disallows everything, which is not an error.";

/// Fetch each URL's robots.txt, and say whether a crawler may fetch the URL
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The crawler's name, or a comma list of names in fallback order
    agent: String,

    /// Whole http, https or ftp URLs. Without any, one a line from standard input
    #[arg(value_name = "URL")]
    urls: Vec<OsString>,

    /// Print one JSON object a line
    #[arg(long)]
    json: bool,

    /// Keep what is fetched in this file, and ask a site again only when its answer is due
    #[arg(long, value_name = "STORE")]
    store: Option<PathBuf>,

    /// How many origins to ask at once
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: u16,

    #[command(flatten)]
    layout: Layout,

    #[command(flatten)]
    agent_flags: AgentFlags,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    network: Network,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let agent = args.agent_flags.agent(&args.agent)?;
    let options = args.reading.options();
    let mut cache = Cache::default().with_options(&options);
    if let Some(path) = &args.store {
        cache = cache.with_store(Store::create(path)?);
    }
    let client = args.network.client_around(cache, &agent)?;

    // These threads are not joined, so that a closed pipe ends the command whatever they wait for.
    let (sender, urls) = mpsc::sync_channel(READ_AHEAD);
    let mut ahead = Prefetch::new(&client, &agent, args.jobs);
    let (given, layout) = (args.urls.clone(), args.layout.clone());
    thread::spawn(move || {
        let read = url_list::read_each(&given, &layout, options.dialect(), io::stdin(), |url| {
            ahead.start(url);
            Ok(sender.send(Ok(url.to_vec()))?)
        });
        if let Err(error) = read {
            let _ = sender.send(Err(error));
        }
    });

    let (mut out, mut last_origin) = (Output::new(), None);
    for url in urls {
        write_answer(&mut out, &url?, args.json, &mut last_origin, |url| {
            client.check(&agent, url)
        })?;
        // The next answer may be a long time coming.
        out.flush()?;
    }
    Ok(Status::Success)
}

/// Fills the cache ahead of the output, which then finds each answer there or under way.
struct Prefetch {
    client: BlockingClient,
    agent: Agent,
    queue: SyncSender<OriginBuf>,
    origins: Arc<Mutex<mpsc::Receiver<OriginBuf>>>,
    /// How many more threads may be started.
    spare_threads: u16,
    is_wanted: bool,
    recent: HashSet<OriginBuf>,
}

impl Prefetch {
    fn new(client: &BlockingClient, agent: &Agent, jobs: u16) -> Self {
        let (queue, origins) = mpsc::sync_channel(READ_AHEAD);
        Self {
            client: client.clone(),
            agent: *agent,
            queue,
            origins: Arc::new(Mutex::new(origins)),
            spare_threads: jobs,
            is_wanted: jobs > 1,
            recent: HashSet::new(),
        }
    }

    fn start(&mut self, url: &[u8]) {
        if self.recent.len() == READ_AHEAD {
            self.recent.clear();
        }
        let Ok(origin) = OriginBuf::of(url) else { return };
        if !self.is_wanted || !self.recent.insert(origin.clone()) {
            return;
        }
        // Whatever fails here is done, or reported, when the output reaches the URL.
        let _ = self.queue.try_send(origin);
        if self.spare_threads > 0 {
            self.spare_threads -= 1;
            let (client, agent, origins) =
                (self.client.clone(), self.agent, Arc::clone(&self.origins));
            let next = move || origins.lock().ok()?.recv().ok();
            let _ = thread::Builder::new().spawn(move || {
                std::iter::from_fn(next)
                    .for_each(|origin| drop(client.check(&agent, origin.as_str())));
            });
        }
    }
}

/// Writes the verdict on `url`, and for people, the fetch of an origin other than the last.
fn write_answer(
    out: &mut Output,
    url: &[u8],
    is_json: bool,
    last_origin: &mut Option<OriginBuf>,
    check: impl FnOnce(&str) -> Result<Answer, robotgate::fetch::ClientError>,
) -> io::Result<()> {
    let answer = check(&text::to_str(url)).map_err(|error| ("unfetchable_url", error.to_string()));
    let answer = answer.and_then(|answer| match answer.verdict().reason() {
        reason @ Reason::UnusableUrl(_) => Err((reason.as_str(), reason.to_string())),
        _ => Ok(answer),
    });
    let answer = match answer {
        Ok(answer) => answer,
        Err((reason, cause)) => {
            output::error(format_args!("{}: {cause}", output::abridged(url)));
            let refusal = Refusal { verdict: check::Answer::refusal(url, reason), cause };
            return if is_json { out.json(&refusal) } else { Ok(()) };
        }
    };
    if !answer.is_allowed() {
        output::record(Status::Negative);
    }
    let is_new_origin = last_origin.as_ref() != Some(answer.origin());
    if is_new_origin {
        *last_origin = Some(answer.origin().clone());
        if let Some(robots) = answer.robots() {
            input::warn_about(&answer.origin().robots_url(), robots);
        }
        if let Some(error) = answer.store_error() {
            output::error(error);
        }
    }
    if is_json {
        return out.json(&Json::new(url, &answer));
    }
    check::write_verdict(out, url, &answer.verdict())?;
    if is_new_origin { write_fetch(out, &answer) } else { Ok(()) }
}

/// Writes each request that the answer rests on, and what came of it.
fn write_fetch(out: &mut Output, answer: &Answer) -> io::Result<()> {
    let faint = out.style(FAINT);
    let mut write_line = |label: &str, value: &str| {
        writeln!(out, "{faint}{label:>10}  {}{faint:#}", text::escape(value))
    };
    let first_url = answer.origin().robots_url();
    let mut url = first_url.as_str();
    for redirect in answer.redirects() {
        write_line(&redirect.status().to_string(), url)?;
        url = redirect.url();
    }
    let status = answer.status().map_or_else(|| "failed".into(), |status| status.to_string());
    write_line(&status, &network::with_detail(url, answer.detail()))?;
    if let Some(delay) = answer.delay() {
        write_line("wait", &format!("{} s between requests", delay.as_secs_f64()))?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    verdict: check::Answer<'a>,
    robots_url: String,
    redirects: Vec<Redirect<'a>>,
    status: Option<u16>,
    outcome: &'static str,
    cause: Option<String>,
    delay: Option<f64>,
    expires_in: u64,
}

#[derive(Serialize)]
struct Redirect<'a> {
    status: u16,
    url: &'a str,
}

impl<'a> Json<'a> {
    fn new(url: &'a [u8], answer: &'a Answer) -> Self {
        let redirects = answer.redirects().iter();
        Self {
            verdict: check::Answer::new(url, &answer.verdict()),
            robots_url: answer.origin().robots_url(),
            redirects: redirects
                .map(|it| Redirect { status: it.status(), url: it.url() })
                .collect(),
            status: answer.status(),
            outcome: answer.outcome().as_str(),
            cause: answer.outcome().cause().map(|it| network::with_detail(it, answer.detail())),
            delay: answer.delay().map(|delay| delay.as_secs_f64()),
            expires_in: answer.expires_in().as_secs(),
        }
    }
}

/// Stands in for a URL that has no answer, so that lines of input and output still pair up.
#[derive(Serialize)]
struct Refusal<'a> {
    #[serde(flatten)]
    verdict: check::Answer<'a>,
    cause: String,
}
