//! Known crawlers: how they choose a group, and the slips that people make in naming them.

use super::{Agent, AgentError};

/// The names in `robotgate::crawlers`. A program holds only their hashes.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "__usage_ai-training", "Googlebot", "Googlebot-Image", "Googlebot-Video", "Googlebot-News",
    "Storebot-Google", "Google-Extended", "Google-CloudVertexBot", "Google-InspectionTool",
    "GoogleOther", "GoogleOther-Image", "GoogleOther-Video", "AdsBot-Google",
    "AdsBot-Google-Mobile", "Mediapartners-Google", "APIs-Google", "Bingbot", "AdIdxBot",
    "Applebot", "Applebot-Extended", "YandexBot", "YandexImages", "Baiduspider", "DuckDuckBot",
    "DuckAssistBot", "Slurp", "Yeti", "SeznamBot", "PetalBot", "PanguBot", "MojeekBot", "GPTBot",
    "OAI-SearchBot", "ChatGPT-User", "OAI-AdsBot", "ClaudeBot", "Claude-SearchBot", "Claude-User",
    "anthropic-ai", "Claude-Web", "PerplexityBot", "Perplexity-User", "Meta-ExternalAgent",
    "Meta-WebIndexer", "Meta-ExternalFetcher", "facebookexternalhit", "Meta-ExternalAds",
    "FacebookBot", "Amazonbot", "Amzn-SearchBot", "Amzn-User", "MistralAI-Training",
    "MistralAI-Index", "MistralAI-User", "Bytespider", "AI2Bot", "AI2Bot-Dolma",
    "cohere-training-data-crawler", "cohere-ai", "Webzio-Extended", "omgili", "Omgilibot",
    "Diffbot", "Timpibot", "ICC-Crawler", "VelenPublicWebCrawler", "img2dataset", "FriendlyCrawler",
    "YouBot", "ImagesiftBot", "aiHitBot", "wpbot", "AwarioRssBot", "AwarioSmartBot", "CCBot",
    "archive.org_bot",
];

const PURPOSES: &[&str] = &["ai_training", "ai-training", "ai-train", "ai_search", "user_fetch"];

enum Habit {
    FallsBackTo(&'static str),
    IgnoresStar,
}

const KNOWN: &[(&str, Habit)] = &[
    ("Googlebot-Image", Habit::FallsBackTo("Googlebot")),
    ("Googlebot-Video", Habit::FallsBackTo("Googlebot")),
    ("Googlebot-News", Habit::FallsBackTo("Googlebot")),
    ("Google-InspectionTool", Habit::FallsBackTo("Googlebot")),
    ("Google-CloudVertexBot", Habit::FallsBackTo("Googlebot")),
    ("Applebot", Habit::FallsBackTo("Googlebot")),
    ("GoogleOther-Image", Habit::FallsBackTo("GoogleOther")),
    ("GoogleOther-Video", Habit::FallsBackTo("GoogleOther")),
    ("YandexBot", Habit::FallsBackTo("Yandex")),
    ("YandexImages", Habit::FallsBackTo("Yandex")),
    ("Bingbot", Habit::FallsBackTo("msnbot")),
    ("AdsBot-Google", Habit::IgnoresStar),
    ("AdsBot-Google-Mobile", Habit::IgnoresStar),
    ("Mediapartners-Google", Habit::IgnoresStar),
    ("APIs-Google", Habit::IgnoresStar),
    ("__usage_ai-training", Habit::IgnoresStar),
];

pub(super) fn add_habits(agent: Agent) -> Result<Agent, AgentError> {
    match agent.only_name().and_then(habit_of) {
        Some(Habit::FallsBackTo(fallback)) => agent.or(fallback),
        Some(Habit::IgnoresStar) => Ok(agent.ignoring_star()),
        None => Ok(agent),
    }
}

fn habit_of(name: &[u8]) -> Option<&'static Habit> {
    let found = KNOWN.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name));
    found.map(|(_, habit)| habit)
}

/// Refuses names that would miss the groups that they were meant for, and so allow too much.
pub(super) fn refuse_slips(agent: Agent) -> Result<Agent, AgentError> {
    let falls_back = |from, to: &[u8]| matches!(habit_of(from), Some(Habit::FallsBackTo(it)) if it.as_bytes().eq_ignore_ascii_case(to));
    let (mut last, mut has_extra_words) = (None, false);
    for name in agent.name_bytes() {
        if const { hashes::<{ PURPOSES.len() }>(PURPOSES) }.contains(&hash(name)) {
            return Err(AgentError::Purpose);
        }
        for word in name.split(|byte| b" ;|+".contains(byte)).filter(|word| is_known(word)) {
            let is_related = |other| {
                hash(other) == hash(word) || falls_back(other, word) || falls_back(word, other)
            };
            if !last.replace(word).is_none_or(is_related) {
                return Err(AgentError::SeveralCrawlers);
            }
            has_extra_words |= word.len() < name.len();
        }
    }
    if has_extra_words { Err(AgentError::ExtraWords) } else { Ok(agent) }
}

fn is_known(name: &[u8]) -> bool {
    static HASHES: [u32; NAMES.len()] = hashes(NAMES);
    HASHES.contains(&hash(name))
}

#[expect(clippy::indexing_slicing, reason = "it runs only while compiling")]
const fn hashes<const N: usize>(names: &[&str]) -> [u32; N] {
    let (mut hashes, mut at) = ([0; N], 0);
    while at < N {
        hashes[at] = hash(names[at].as_bytes());
        at += 1;
    }
    hashes
}

/// FNV-1a, in any letter case.
const fn hash(mut name: &[u8]) -> u32 {
    let mut hash = 0x811C_9DC5_u32;
    while let [byte, rest @ ..] = name {
        hash = (hash ^ (*byte | 0x20) as u32).wrapping_mul(0x0100_0193);
        name = rest;
    }
    hash
}
