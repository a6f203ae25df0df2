//! How a batch of URLs finds its sites in a store: captures and then files, each in their own order.

use std::ptr;
use std::sync::Arc;

use super::digest::Digest;
use super::judge::{Lent, Sites};
use super::{Decision, Filter, Run};
use crate::store::date::Date;
use crate::store::error::Fault;
use crate::store::resolve::{Resolver, Site, Standing};
use crate::store::tables::Served;

/// In a batch of more origins than this, a file that only one needs is unlikely to be wanted soon.
const MANY_ORIGINS: usize = 4096;

struct InStore<'a> {
    filter: &'a Filter,
    resolver: Resolver<'a>,
    /// An origin, and what governs it now.
    known: Option<(&'a str, &'a Site)>,
    /// A body that is not worth a place in the cache.
    rare: Option<i64>,
    /// The digest that was lent last, which the next URL may well need too.
    last: Option<(i64, Arc<Digest>)>,
}

/// The `runs` must be in the order of their origins.
pub(super) fn decide_all<'f>(
    filter: &'f Filter,
    mut resolver: Resolver<'_>,
    runs: &[Run<'_>],
    rows: &[(impl AsRef<[u8]>, Date)],
    decisions: &mut [Decision<'f>],
) -> Result<(), Fault> {
    let (mut sites, mut order) = (Vec::with_capacity(runs.len()), Vec::with_capacity(runs.len()));
    for (place, (origin, _)) in runs.iter().enumerate() {
        let site = resolver.site(origin, Date::LATEST)?;
        order.push((if let Standing::Rules(id) = site.standing { id } else { 0 }, place));
        sites.push(site);
    }
    order.sort_unstable();
    let mut store = InStore { filter, resolver, known: None, rare: None, last: None };
    for sharers in order.chunk_by(|a, b| a.0 == b.0) {
        store.rare = (sharers.len() == 1 && runs.len() > MANY_ORIGINS).then_some(sharers[0].0);
        for &(_, place) in sharers {
            store.known = Some((&runs[place].0, &sites[place]));
            filter.decide(&mut store, &runs[place], rows, decisions)?;
        }
    }
    Ok(())
}

impl Sites for InStore<'_> {
    #[inline]
    fn site(&mut self, origin: &str, at: Date) -> Result<Site, Fault> {
        match self.known {
            Some((known, site)) if ptr::eq(known, origin) && at == Date::LATEST => Ok(site.clone()),
            _ => self.resolver.site(origin, at),
        }
    }

    fn digest(&mut self, id: i64) -> Result<Lent<'_>, Fault> {
        let Filter { digester, digests, .. } = self.filter;
        let known = self.last.take().filter(|last| last.0 == id).map(|last| last.1);
        let digest = if let Some(digest) = known.or_else(|| digests.get(&id)) {
            digest
        } else {
            let make =
                |file: Served<'_>| digester.keep(&digester.digest(file, true), Some(file.hash));
            let digest = Arc::new(self.resolver.body(id, make)?);
            if self.rare != Some(id) || !digest.large.is_empty() {
                digests.insert(id, Arc::clone(&digest));
            }
            digest
        };
        let (_, digest) = self.last.insert((id, digest));
        Ok((&digest.bytes, &digest.large, digest.hash))
    }
}
