//! A site as an entry of the store.
//!
//! An entry's details are lines of text: the format's version, and then `name value`. Names may be
//! added. The last line may be `detail`, which runs to the end.

use std::sync::Arc;

use robotgate_core::fetch::{Cause, Meaning, Outcome};

use super::site::{File, Redirect, Settings, Site};
use crate::origin::OriginBuf;
use crate::robots::Robots;
use crate::store::Entry;

const VERSION: &str = "1";

impl Site {
    /// The site as the store has it, unless it was kept under settings that make it unusable now.
    pub(super) fn load(origin: &OriginBuf, settings: &Settings) -> Result<Option<Self>, String> {
        let Some(store) = &settings.store else { return Ok(None) };
        let Some(entry) = store.get(origin).map_err(|error| error.to_string())? else {
            return Ok(None);
        };
        let details = String::from_utf8_lossy(&entry.details);
        let (lines, detail) = details.split_once("\ndetail ").unzip();
        let mut lines = lines.unwrap_or(&details).lines();
        if let Some(version) = lines.next().filter(|&it| it != VERSION) {
            return Err(format!(
                "the stored entry of {origin} has format {version:?}, not {VERSION}"
            ));
        }
        let values = |name: &'static str| {
            lines.clone().filter_map(move |it| it.strip_prefix(name)?.strip_prefix(' '))
        };
        let value = |name| values(name).next();

        let copy = entry.body.filter(|_| entry.state.has_copy()).map(|body| File {
            robots: Arc::new(Robots::parse_with(body.bytes(), &settings.options)),
            served: Some(body.into()),
            url: value("url").map_or_else(|| origin.robots_url().into(), Into::into),
            etag: value("etag").map(Into::into),
            last_modified: value("last-modified").map(Into::into),
            is_from_public: value("public") != Some("false"),
        });
        // A copy that a lower size limit cut would now pass for the whole file.
        let is_whole =
            |it: &File| value("truncated") != Some("true") || it.robots.document().is_truncated();
        let is_excused = matches!(entry.state.outcome(), Outcome::Unavailable(Cause::Status(status))
            if (settings.policy)(origin).meaning(status) == Meaning::Unreachable);
        if is_excused || copy.as_ref().is_some_and(is_whole) != entry.state.has_copy() {
            return Ok(None);
        }
        let redirects = values("redirect").filter_map(|value| {
            let (status, url) = value.split_once(' ')?;
            Some(Redirect { status: status.parse().ok()?, url: url.into() })
        });
        Ok(Some(Self {
            origin: origin.clone(),
            state: entry.state,
            copy: copy.map(Box::new),
            redirects: redirects.collect(),
            status: entry.status,
            detail: detail.map(Into::into),
            store_error: None,
        }))
    }

    pub(super) fn save(&self, settings: &Settings) -> Result<(), String> {
        let Some(store) = &settings.store else { return Ok(()) };
        let mut lines = vec![VERSION.to_owned()];
        if let Some(file) = &self.copy {
            lines.push(format!("url {}", file.url));
            lines.push(format!("public {}", file.is_from_public));
            lines.push(format!("truncated {}", file.robots.document().is_truncated()));
            lines.extend(file.etag.iter().map(|it| format!("etag {it}")));
            lines.extend(file.last_modified.iter().map(|it| format!("last-modified {it}")));
        }
        lines.extend(self.redirects.iter().map(|it| format!("redirect {} {}", it.status, it.url)));
        lines.extend(self.detail.iter().map(|it| format!("detail {it}")));
        let entry = Entry {
            state: self.state,
            time: (settings.clock)(),
            status: self.status,
            body: self.copy.as_ref().and_then(|file| file.served.as_deref()).cloned(),
            details: lines.join("\n").into(),
        };
        store.put(&self.origin, &entry).map_err(|error| error.to_string())
    }
}
