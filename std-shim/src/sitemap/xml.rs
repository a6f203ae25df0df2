//! The entries of a URL set, an index or a feed, as they are written.

use std::borrow::Cow;
use std::io::BufRead;
use std::mem;

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use robotgate_core::PreparedUrl;

use super::error::{Fault, abridged};

/// How deep elements may nest. The parser keeps the name of each that is open.
const MAX_DEPTH: usize = 64;

/// One entry, as it is written.
#[derive(Default)]
pub(super) struct Item {
    pub(super) address: String,
    /// The `xml:base` values that apply to it, from the outermost.
    pub(super) bases: Vec<String>,
    pub(super) lastmod: String,
    pub(super) is_sitemap: bool,
}

/// Namespaces are not checked, since many sitemaps misspell them.
pub(super) struct Xml<R> {
    parser: quick_xml::Reader<R>,
    buffer: Vec<u8>,
    place: Place,
}

/// Where in the document the parser is.
#[derive(Default)]
struct Place {
    depth: usize,
    root: Option<Root>,
    /// The depth of the open entry, and its prefix. Children with another prefix are extensions.
    entry: Option<(usize, String)>,
    /// Which part of the entry the text belongs to.
    field: Option<Field>,
    /// What stands for the entry's address if it has none: its own text, or a permanent link.
    stand_in: String,
    /// Each `xml:base` that is in force, with its element's depth.
    bases: Vec<(usize, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Sitemap,
    Feed,
}

#[derive(Clone, Copy)]
enum Field {
    Address,
    StandIn,
    Lastmod,
}

impl<R: BufRead> Xml<R> {
    pub(super) fn new(text: R) -> Self {
        let mut parser = quick_xml::Reader::from_reader(text);
        parser.config_mut().expand_empty_elements = true;
        // Many generators forget to escape the `&` in a query.
        parser.config_mut().allow_dangling_amp = true;
        Self { parser, buffer: Vec::new(), place: Place::default() }
    }

    pub(super) fn read(&mut self, item: &mut Item) -> Result<bool, Fault> {
        let Self { parser, buffer, place } = self;
        loop {
            buffer.clear();
            let event = parser.read_event_into(buffer).map_err(|error| match error {
                quick_xml::Error::Io(error) => Fault::from(&*error),
                error => Fault::Xml(
                    parser.error_position(),
                    error.to_string().chars().take(200).collect(),
                ),
            })?;
            match event {
                Event::Start(_) if place.depth == MAX_DEPTH => {
                    return Err(Fault::Xml(parser.buffer_position(), "it nests too deeply".into()));
                }
                Event::Start(tag) if place.start(&tag, item)? => return Ok(true),
                Event::End(_) if place.end(item) => return Ok(true),
                Event::Text(text) => place.push(&text, item),
                Event::CData(text) => place.push(&text, item),
                Event::GeneralRef(name) => {
                    match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                        (Ok(Some(c)), _) => place.push(c.encode_utf8(&mut [0; 4]), item),
                        (_, Some(text)) => place.push(text, item),
                        _ => place.push(&format!("&{};", &*name), item),
                    }
                }
                Event::DocType(text) if text.contains("<!ENTITY") => return Err(Fault::Entities),
                Event::DocType(text)
                    if text.get(..4).is_some_and(|it| it.eq_ignore_ascii_case("html")) =>
                {
                    return Err(Fault::Other("HTML".into()));
                }
                Event::Eof if place.depth > 0 || place.root.is_none() => {
                    return Err(Fault::BrokeOff);
                }
                Event::Eof => return Ok(false),
                _ => {}
            }
        }
    }
}

impl Place {
    /// Enters an element. Returns whether that completes `item`, as an entry's second `loc` does.
    fn start(&mut self, tag: &BytesStart<'_>, item: &mut Item) -> Result<bool, Fault> {
        let name = tag.name().into_inner();
        let (prefix, name) = name.split_once(':').unwrap_or(("", name));
        (self.depth, self.field) = (self.depth + 1, None);
        let attribute = |name| {
            tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Explicit1_0).ok()
        };
        let Some((depth, own)) = &self.entry else {
            self.start_outside(prefix, name, item)?;
            self.note_base(attribute("xml:base"), self.depth);
            return Ok(false);
        };
        let is_feed = self.root == Some(Root::Feed);
        match name {
            _ if self.depth != depth + 1 || prefix != own => {}
            "loc" => {
                self.field = Some(Field::Address);
                return Ok(!item.address.trim().is_empty());
            }
            "link" if item.address.is_empty() => match attribute("href") {
                None if is_feed => self.field = Some(Field::Address),
                None => self.start_stand_in(),
                // In a URL set, this is the page in another language.
                Some(href) if is_feed && attribute("rel").is_none_or(|it| it == "alternate") => {
                    item.address.push_str(&href);
                    self.note_base(attribute("xml:base"), *depth);
                }
                Some(_) => {}
            },
            "guid" if attribute("isPermaLink").is_none_or(|it| it != "false") => {
                self.start_stand_in();
            }
            "lastmod" | "pubDate" | "updated" | "modified" if item.lastmod.is_empty() => {
                self.field = Some(Field::Lastmod);
            }
            _ => {}
        }
        Ok(false)
    }

    fn start_outside(&mut self, prefix: &str, name: &str, item: &mut Item) -> Result<(), Fault> {
        match (self.root, name) {
            (_, "urlset" | "sitemapindex") => self.root = Some(Root::Sitemap),
            (_, "rss" | "RDF" | "feed") => self.root = Some(Root::Feed),
            (None, _) if name.eq_ignore_ascii_case("html") => {
                return Err(Fault::Other("HTML".into()));
            }
            (None, _) => {
                return Err(Fault::Other(format!(
                    "HTML or XML that starts with <{}>",
                    abridged(name)
                )));
            }
            // A channel's image has a `<url>` too.
            (Some(Root::Feed), "url") => {}
            (_, "url" | "sitemap" | "item" | "entry") => {
                item.is_sitemap = name == "sitemap";
                self.entry = Some((self.depth, prefix.to_owned()));
                self.start_stand_in();
            }
            // An address outside any entry is counted as unusable, rather than lost.
            _ if name.eq_ignore_ascii_case("loc") => self.entry = Some((self.depth, String::new())),
            _ => {}
        }
        Ok(())
    }

    /// Each entry gets a copy, so it is cut where no address could be used anyway.
    fn note_base(&mut self, base: Option<Cow<'_, str>>, depth: usize) {
        self.bases.extend(base.map(|it| (depth, it.chars().take(PreparedUrl::MAX_LEN).collect())));
    }

    fn start_stand_in(&mut self) {
        self.stand_in.clear();
        self.field = Some(Field::StandIn);
    }

    /// Leaves an element. Returns whether that completes `item`.
    fn end(&mut self, item: &mut Item) -> bool {
        (self.depth, self.field) = (self.depth.saturating_sub(1), None);
        let is_complete = self.entry.take_if(|(depth, _)| *depth > self.depth).is_some();
        if is_complete {
            if item.address.trim().is_empty() && self.stand_in.contains("://") {
                mem::swap(&mut item.address, &mut self.stand_in);
            }
            self.stand_in.clear();
            item.bases = self.bases.iter().map(|(_, base)| base.clone()).collect();
        }
        self.bases.retain(|(depth, _)| *depth <= self.depth);
        is_complete
    }

    fn push(&mut self, text: &str, item: &mut Item) {
        match self.field {
            Some(Field::Address) => item.address.push_str(text),
            Some(Field::StandIn) => self.stand_in.push_str(text),
            Some(Field::Lastmod) => item.lastmod.push_str(text),
            None => {}
        }
    }
}
