//! Decides about one URL, from what is known of its site and of that site's twins.

use robotgate_core::PreparedUrl;

use super::decision::{Decision, Reason};
use super::digest::{Digest, Digester};
use crate::rules::Rules;
use crate::store::date::Date;
use crate::store::error::Fault;
use crate::store::resolve::{Site, Standing};

/// A digest's bytes, any large sets that have been made of them, and its file's hash.
pub(super) type Lent<'a> = (&'a [u8], &'a [Rules], Option<[u8; 16]>);

/// Where a filter looks sites up.
pub(super) trait Sites {
    /// What was in effect on `origin` at a date.
    fn site(&mut self, origin: &str, at: Date) -> Result<Site, Fault>;

    /// The digest of a [`Standing::Rules`].
    fn digest(&mut self, id: i64) -> Result<Lent<'_>, Fault>;
}

/// A URL of `origin`, and when its page was fetched.
pub(super) struct Question<'a> {
    pub(super) origin: &'a str,
    pub(super) url: PreparedUrl<'a>,
    pub(super) date: Date,
}

impl Digester {
    #[inline]
    pub(super) fn decide(
        &self,
        sites: &mut impl Sites,
        question: &Question<'_>,
    ) -> Result<Decision<'_>, Fault> {
        let policy = &self.policy;
        if question.url.foregone_verdict().is_some() {
            let reason = question.url.error().map_or(Reason::Allowed, Reason::UnusableUrl);
            return Ok(Decision::because(policy, reason));
        }
        let own = self.on(sites, question.origin, question)?;
        let asks_twins =
            own.reason == Reason::Unknown && (policy.allow_unknown || policy.allow_twins);
        if asks_twins { self.on_twins(sites, own, question) } else { Ok(own) }
    }

    #[inline(never)]
    fn on_twins<'f>(
        &'f self,
        sites: &mut impl Sites,
        own: Decision<'f>,
        question: &Question<'_>,
    ) -> Result<Decision<'f>, Fault> {
        let (mut consent, mut has_doubt) = (None, false);
        for twin in twins(question.origin) {
            let decision = self.on(sites, &twin, question)?;
            match decision.reason {
                Reason::Unknown => {}
                Reason::Allowed | Reason::Unreachable if decision.is_allowed => {
                    consent.get_or_insert(decision);
                }
                Reason::Unreachable => has_doubt = true,
                _ => return Ok(decision),
            }
        }
        Ok(match consent.filter(|_| self.policy.allow_twins && !has_doubt) {
            Some(twin) => Decision { reason: Reason::Unknown, ..twin },
            None => own,
        })
    }

    /// A page is bound by the file of its day, and by any later opt-out.
    #[inline(always)]
    fn on(
        &self,
        sites: &mut impl Sites,
        origin: &str,
        question: &Question<'_>,
    ) -> Result<Decision<'_>, Fault> {
        let newest = sites.site(origin, Date::LATEST)?;
        let standing = newest.standing;
        let now = self.by(sites, newest, &question.url)?;
        if !now.is_allowed || question.date == Date::LATEST {
            return Ok(now);
        }
        let earlier = sites.site(origin, question.date)?;
        if earlier.standing == standing {
            return Ok(now);
        }
        let then = self.by(sites, earlier, &question.url)?;
        Ok(if then.is_allowed { now } else { then })
    }

    #[inline(always)]
    fn by(
        &self,
        sites: &mut impl Sites,
        Site { standing, source }: Site,
        url: &PreparedUrl<'_>,
    ) -> Result<Decision<'_>, Fault> {
        let policy = &self.policy;
        let mut decision = Decision { source, ..Decision::because(policy, Reason::Allowed) };
        (decision.reason, decision.is_allowed) = match standing {
            Standing::AllowAll => (Reason::Allowed, true),
            Standing::Outage => (Reason::Unreachable, policy.allow_unreachable),
            Standing::Broken => (Reason::Unreachable, false),
            Standing::Unknown => (Reason::Unknown, policy.allow_unknown),
            Standing::Rules(id) => {
                let (digest, large, hash) = sites.digest(id)?;
                let has = |flag| digest.first().is_some_and(|flags| flags & flag != 0);
                (decision.hash, decision.is_truncated) = (hash, has(Digest::IS_TRUNCATED));
                match self.refusal((digest, large), url) {
                    Some((reason, refusal)) => {
                        decision.refusal = refusal;
                        (reason, false)
                    }
                    None if has(Digest::IS_CUT_SHORT) => (Reason::Unreachable, false),
                    None => (Reason::Allowed, true),
                }
            }
        };
        Ok(decision)
    }
}

/// The origins that differ from `origin` only in `http` or `https`, a leading `www.` or a final dot.
pub fn twins(origin: &str) -> impl Iterator<Item = String> {
    let authority = origin.strip_prefix("https://").or_else(|| origin.strip_prefix("http://"));
    let parts = authority.map(|authority| {
        let colon = authority.rfind(':').filter(|_| !authority.ends_with(']'));
        let (host, port) = authority.split_at(colon.unwrap_or(authority.len()));
        let host = host.strip_prefix("www.").unwrap_or(host);
        (host.strip_suffix('.').unwrap_or(host), port)
    });
    let all = parts.into_iter().flat_map(|(host, port)| {
        (0..8_usize).map(move |bits| {
            let [scheme, www] = [["https://", "http://"][bits & 1], ["", "www."][bits >> 1 & 1]];
            [scheme, www, host, ["", "."][bits >> 2], port].concat()
        })
    });
    all.filter(move |twin| twin != origin)
}
