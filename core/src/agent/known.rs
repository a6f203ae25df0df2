//! Crawlers whose owners document how they choose a group.

use super::{Agent, AgentError};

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
];

pub(super) fn add_habits(agent: Agent) -> Result<Agent, AgentError> {
    let name = agent.only_name().unwrap_or_default();
    match KNOWN.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name)) {
        Some((_, Habit::FallsBackTo(fallback))) => agent.or(fallback),
        Some((_, Habit::IgnoresStar)) => Ok(agent.ignoring_star()),
        None => Ok(agent),
    }
}
