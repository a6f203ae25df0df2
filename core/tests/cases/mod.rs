//! The cases that every front end runs. README.md beside this file explains them.

use std::collections::BTreeMap;

#[derive(Debug, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[allow(dead_code, reason = "each front end reads what it can show")]
pub(crate) struct Case {
    name: String,
    pub(crate) agent: String,
    pub(crate) status: u16,
    pub(crate) headers: BTreeMap<String, String>,
    body: String,
    body_hex: String,
    pub(crate) outcome: String,
    pub(crate) allowed: bool,
    pub(crate) needs_gzip: bool,
    pub(crate) problem: Option<String>,
    pub(crate) warning: Option<String>,
    pub(crate) error: Option<String>,
}

impl Default for Case {
    fn default() -> Self {
        let (name, headers, body, body_hex, problem, warning, error) = Default::default();
        let (agent, outcome) = ("ExampleBot".into(), "found".into());
        let (status, allowed, needs_gzip) = (200, false, false);
        Self {
            name,
            agent,
            status,
            headers,
            body,
            body_hex,
            outcome,
            allowed,
            needs_gzip,
            problem,
            warning,
            error,
        }
    }
}

#[allow(dead_code, reason = "each front end reads what it can show")]
impl Case {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [include_str!("responses.json"), include_str!("files.json"), include_str!("agents.json")]
            .into_iter()
            .flat_map(|table| serde_json::from_str::<Vec<Self>>(table).unwrap())
    }

    pub(crate) fn body(&self) -> Vec<u8> {
        let byte = |at| u8::from_str_radix(&self.body_hex[at..at + 2], 16).unwrap();
        self.body.bytes().chain((0..self.body_hex.len()).step_by(2).map(byte)).collect()
    }

    /// The status, and then a line for each header.
    pub(crate) fn head(&self) -> String {
        let headers = self.headers.iter().map(|(name, value)| format!("\n{name}: {value}"));
        format!("{} X{}", self.status, headers.collect::<Vec<_>>().concat())
    }

    /// The outcome and the verdict, for a front end that can decompress or not.
    pub(crate) fn expected(&self, has_gzip: bool) -> (&str, bool) {
        if self.needs_gzip && !has_gzip {
            ("unreachable", false)
        } else {
            (&self.outcome, self.allowed)
        }
    }

    /// Asserts that there is a message with these words if they are given, and otherwise none.
    #[track_caller]
    pub(crate) fn assert_message(&self, words: Option<&String>, message: Option<impl ToString>) {
        match (words, message.map(|it| it.to_string())) {
            (Some(words), Some(message)) => assert!(message.contains(words), "{message}: {self:?}"),
            (words, message) => assert_eq!(words, message.as_ref(), "{self:?}"),
        }
    }
}
