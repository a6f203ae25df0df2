//! The rows of a store: one for each origin and agent, by the capture that governs it.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use quick_cache::sync::Cache;
use robotgate_core::matching::agent_names;
use robotgate_core::{Document, Field};
use serde::Serialize;

use super::input::File;
use super::rows::{Row, Scanner};
use crate::analysis::Reach;
use crate::store::{Served, Standing, Store};
use crate::text;

/// How a site treats one agent. Under serde it is a row of `robotgate scan STORE`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SiteRow {
    /// The site's canonical origin.
    pub origin: Arc<str>,
    /// What the governing capture says. Its `url` is where any redirects led.
    #[serde(flatten)]
    pub row: Row,
    /// When that capture was made, if that is known.
    pub captured: Option<Arc<str>>,
    /// The names that the file has groups for, in lower case and in order, without any versions.
    pub names: Arc<[String]>,
}

impl SiteRow {
    /// The names of the fields, in order. Later versions may add more at the end.
    pub fn columns() -> Vec<&'static str> {
        [&["origin"], Row::COLUMNS, &["captured", "names"]].concat()
    }
}

/// What a file, or the lack of one, says to each agent.
#[derive(Clone)]
struct Reading {
    rows: Arc<[Row]>,
    names: Arc<[String]>,
}

impl Scanner {
    /// Gives `take` a row for each origin of a store and each agent, in order.
    ///
    /// # Errors
    /// If `take` fails, or the store cannot be read.
    pub fn scan_store(
        &self,
        store: &Store,
        mut take: impl FnMut(SiteRow) -> io::Result<()>,
    ) -> io::Result<()> {
        let name: Arc<str> = store.path().map_or("".into(), |path| path.to_string_lossy().into());
        let [open, unreachable, unknown] = [
            ("allow_all", Some(Reach::All)),
            ("disallow_all", Some(Reach::None)),
            ("unknown", None),
        ]
        .map(|(access, reach)| Reading {
            rows: self.rows_without_file(access, reach, Row::default()).into(),
            names: Arc::default(),
        });
        let common = Cache::new(4096);
        let read = |file: Served<'_>| {
            if file.is_cut_short(&self.options) { unreachable.clone() } else { self.read(file) }
        };
        store.walk(
            (self.as_of, self.options),
            |resolver, origin| {
                let site = resolver.site(origin, self.as_of)?;
                let reading = match site.standing {
                    Standing::Rules(id) => {
                        common.get_or_insert_with(&id, || resolver.body(id, read))?
                    }
                    Standing::AllowAll => open.clone(),
                    Standing::Outage | Standing::Broken => unreachable.clone(),
                    Standing::Unknown => unknown.clone(),
                };
                Ok(resolver
                    .has_captures(origin)?
                    .then(|| (Arc::from(origin), site.source, reading)))
            },
            |found| {
                let Some((origin, source, Reading { rows, names })) = found else { return Ok(()) };
                let url = source.as_ref().map(|it| Arc::from(it.url()));
                let captured = source.as_ref().and_then(|it| it.captured().map(Arc::from));
                let status = source.and_then(|it| it.status);
                rows.iter().try_for_each(|row| {
                    let row =
                        Row { source: Arc::clone(&name), url: url.clone(), status, ..row.clone() };
                    let (origin, names) = (Arc::clone(&origin), Arc::clone(&names));
                    take(SiteRow { origin, row, captured: captured.clone(), names })
                })
            },
        )
    }

    fn read(&self, Served { bytes, is_truncated, .. }: Served<'_>) -> Reading {
        let file = File { bytes, is_truncated };
        let text = file.text(&self.options);
        let records = Document::new_with(&text, &self.options).records();
        let lines = records.filter(|record| record.field() == Field::UserAgent);
        let names = lines.flat_map(|line| agent_names(line.value(), self.options.dialect()));
        let tokens = names.filter_map(|name| name.split(|&byte| byte == b'/').next());
        let names: BTreeSet<_> =
            tokens.map(|it| text::to_str(it.trim_ascii()).to_lowercase()).collect();
        let names = names.into_iter().filter(|name| !name.is_empty()).collect();
        Reading { rows: self.rows_of_file(file, Row::default()).into(), names }
    }
}
