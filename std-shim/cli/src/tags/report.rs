//! A page's tags, for people and as JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use robotgate::tags::{Directive, Effect, Flag, ImagePreview, Page};
use robotgate::{Agent, text};
use serde::Serialize;

use crate::output::{self, BAD, FAINT, GOOD, Output};

/// How many ignored directives are listed. A page can hold millions.
const MAX_IGNORED: usize = 1000;

#[derive(Serialize)]
pub(super) struct Report<'a> {
    may_index: bool,
    may_follow: bool,
    flags: Vec<&'static str>,
    max_snippet: Option<u32>,
    max_video_preview: Option<u32>,
    max_image_preview: Option<&'static str>,
    unavailable_after: Option<u64>,
    tdm_policy: Option<Cow<'a, str>>,
    signals: Vec<Signal<'a>>,
    ignored: Vec<Ignored<'a>>,
    links: Option<Vec<Link<'a>>>,
    /// The winning `unavailable_after` as written, which people read more easily than seconds.
    #[serde(skip)]
    expiry: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
struct Ignored<'a> {
    directive: Cow<'a, str>,
    reason: &'static str,
}

#[derive(Serialize)]
struct Link<'a> {
    href: &'a str,
    may_follow: bool,
    ugc: bool,
    sponsored: bool,
}

#[derive(Serialize)]
struct Signal<'a> {
    field: &'static str,
    key: &'a str,
    value: &'a str,
    permits: bool,
}

impl<'a> Report<'a> {
    pub(super) fn new(page: &'a Page, agent: &Agent, has_links: bool) -> Self {
        let tags = page.tags(agent);
        let ignore =
            |it: Directive<'a>, reason| Ignored { directive: text::to_str(it.text()), reason };
        let void = page.directives(agent).filter_map(|it| match it.effect() {
            Effect::Unknown => Some(ignore(it, "unknown")),
            Effect::BadValue => Some(ignore(it, "bad_value")),
            _ => None,
        });
        let misplaced = page.misplaced(agent).map(|it| ignore(it, "outside_head"));
        let malformed = page
            .malformed_signals()
            .map(|it| Ignored { directive: text::to_str(it), reason: "bad_value" });
        let mut all_ignored = void.chain(misplaced).chain(malformed);
        let ignored = all_ignored.by_ref().take(MAX_IGNORED).collect();
        if let more @ 1.. = all_ignored.count() {
            output::warn(format_args!("{more} more ignored directives are not listed"));
        }
        let signals = page.signals().map(|it| Signal {
            field: it.field().as_str(),
            key: it.key(),
            value: it.value(),
            permits: it.permits(),
        });
        let links = page.links(agent).map(|it| Link {
            href: it.href(),
            may_follow: it.may_follow(),
            ugc: it.is_ugc(),
            sponsored: it.is_sponsored(),
        });
        let expiry = tags.unavailable_after().map(Effect::UnavailableAfter);
        let expiry = page.directives(agent).find(|it| Some(it.effect()) == expiry);
        Self {
            may_index: tags.may_index(),
            may_follow: tags.may_follow(),
            flags: tags.flags().map(Flag::as_str).collect(),
            max_snippet: tags.max_snippet(),
            max_video_preview: tags.max_video_preview(),
            max_image_preview: tags.max_image_preview().map(ImagePreview::as_str),
            unavailable_after: tags.unavailable_after(),
            tdm_policy: page.tdm_policy().map(text::to_str),
            signals: signals.collect(),
            ignored,
            links: has_links.then(|| links.collect()),
            expiry: expiry.map(|it| text::to_str(it.text())),
        }
    }

    pub(super) fn write(&self, out: &mut Output) -> io::Result<()> {
        for (label, may) in [("index", self.may_index), ("follow", self.may_follow)] {
            let (word, style) = if may { ("yes", out.style(GOOD)) } else { ("no", out.style(BAD)) };
            writeln!(out, "{label:10}{style}{word}{style:#}")?;
        }
        let limits = [
            self.max_snippet.map(|it| format!("max-snippet:{it}")),
            self.max_video_preview.map(|it| format!("max-video-preview:{it}")),
            self.max_image_preview.map(|it| format!("max-image-preview:{it}")),
            self.expiry.as_deref().map(str::to_owned),
        ];
        for rule in self.flags.iter().copied().chain(limits.iter().flatten().map(String::as_str)) {
            writeln!(out, "{:10}{}", "applies", text::escape(rule))?;
        }
        if let Some(policy) = &self.tdm_policy {
            writeln!(out, "{:10}{}", "policy", text::escape(&**policy))?;
        }
        for Signal { key, value, .. } in &self.signals {
            writeln!(out, "{:10}{key}={}", "signal", text::escape(value))?;
        }
        let faint = out.style(FAINT);
        for Ignored { directive, reason } in &self.ignored {
            let (directive, reason) = (text::escape(&**directive), reason.replace('_', " "));
            writeln!(out, "{:10}{directive}  {faint}({reason}){faint:#}", "ignored")?;
        }
        for link in self.links.iter().flatten() {
            let marks =
                [(!link.may_follow, "nofollow"), (link.ugc, "ugc"), (link.sponsored, "sponsored")];
            let marks: Vec<_> =
                marks.into_iter().filter_map(|(has, mark)| has.then_some(mark)).collect();
            let remark =
                if marks.is_empty() { String::new() } else { format!("  ({})", marks.join(", ")) };
            writeln!(out, "{:10}{}{faint}{remark}{faint:#}", "link", text::escape(link.href))?;
        }
        Ok(())
    }
}
